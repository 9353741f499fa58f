//! The MPS format of linear programs, fixed or free, for models whose variables are all 0 or 1.

mod bounds;
mod fields;
mod parser;
mod write;

use fields::Layout;
use parser::Parser;

use crate::error::Result;
use crate::kinds::{Reader, Sink, Syntax};
use crate::limits;
use crate::text::Input;

pub const SYNTAX: Syntax = Syntax {
    extension: Some("mps"),
    is_unmistakable: is_mps,
    ..Syntax::new("mps", "a 0/1 model in MPS format", read)
};

/// Only the fixed layout has names with spaces, and only the free one has long names. A file that neither can read
/// gets the error of the one that came further.
fn read(input: &mut Input, _: &Reader, sink: Sink) -> Result<()> {
    let text = input.rest_up_to(limits::MODEL)?;
    if text.trim().is_empty() {
        return Ok(());
    }
    let parser = Parser::read(&text, Layout::Free).or_else(|free| {
        Parser::read(&text, Layout::Fixed).map_err(|fixed| {
            let [free_line, fixed_line] = [&free, &fixed].map(|error| error.position().map(|(line, _)| line));
            if fixed_line > free_line { fixed } else { free }
        })
    })?;
    parser.finish(sink)
}

/// Whether a section of rows opens, after nothing but what may come before it.
fn is_mps(input: &mut Input) -> Result<bool> {
    let (mut has_opening, mut has_rows) = (false, false);
    let verdict = input.peek_until(|line| {
        let mut words = line.split_whitespace().map(str::to_ascii_uppercase);
        match words.next()?.as_str() {
            _ if super::is_starred_comment(line) => {}
            "N" | "E" | "L" | "G" if has_rows => return Some(words.next().is_some()),
            "ROWS" if words.next().is_none() => has_rows = true,
            "NAME" | "OBJSENSE" | "OBJNAME" => has_opening = true,
            _ if has_opening && !has_rows && words.next().is_none() => {}
            _ => return Some(false),
        }
        None
    })?;
    Ok(verdict == Some(true))
}
