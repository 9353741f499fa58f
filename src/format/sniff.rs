//! Which format a file is in, when the user has not said.

use std::path::Path;

use super::{Input, row, tatham};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Layouts, as rows of pips
    Grid,
    /// Knuth's format: a line of items, then a line per option
    Dlx,
    /// Rows of 0 and 1, one option a row
    Matrix,
    /// The JSON of the daily Pips
    Pips,
    /// Dominosa game IDs, one a line
    Tatham,
    /// A puzzle file written by hand
    Toml,
}

/// Blank lines, comments and titles are looked past for this long.
const LINES_OF_PREAMBLE: usize = 200;

impl Format {
    pub fn of_extension(name: &str) -> Option<Self> {
        match Path::new(name).extension()?.to_ascii_lowercase().to_str()? {
            "dlx" => Some(Self::Dlx),
            "json" => Some(Self::Pips),
            "toml" => Some(Self::Toml),
            _ => None,
        }
    }

    pub fn of_content(input: &mut Input) -> Result<Self> {
        let (mut is_first, mut after_brace) = (true, false);
        for skipped in 0..LINES_OF_PREAMBLE {
            let Some(line) = input.peek(skipped)?.map(str::trim) else { break };
            let opened = if after_brace { Some(line) } else { line.strip_prefix('{').filter(|_| is_first) };
            let setting = line.split_once('=').map(|(key, _)| key.trim_end());
            match opened.map(str::trim_start) {
                _ if line.is_empty() => continue,
                Some("") => after_brace = true,
                Some(inside) if inside.starts_with(['"', '}']) => return Ok(Self::Pips),
                _ if setting == Some("version") => return Ok(Self::Toml),
                _ if tatham::game_id(line).is_some() => return Ok(Self::Tatham),
                _ if is_first
                    && line.contains('|')
                    && line.contains(char::is_alphabetic)
                    && !line.starts_with("# ") =>
                {
                    return Ok(Self::Dlx);
                }
                _ if !row::is_title(line) => break,
                _ => {}
            }
            is_first = false;
        }
        Ok(Self::Grid)
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Grid => "a grid of pips",
            Self::Dlx => "a problem in DLX format",
            Self::Matrix => "a matrix of 0 and 1",
            Self::Pips => "a Pips level",
            Self::Tatham => "a Dominosa game ID",
            Self::Toml => "a puzzle file",
        }
    }
}
