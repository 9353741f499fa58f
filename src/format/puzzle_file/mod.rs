//! Puzzle files in TOML, for people to write by hand. `docs/formats.md` describes them.

mod bones;
mod drawing;
mod packing;
mod rules;
mod shape;

use std::collections::BTreeMap;
use std::ops::Range;

use drawing::Drawing;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::{Spanned, Value};
use toml_parser::lexer::TokenKind;

use super::{Found, Input, Puzzle, Sink, grid};
use crate::domino::{Board, BoardBuilder, Cell, Placement, Tiling};
use crate::error::{Error, Result};
use crate::format::text::locate_in;
use crate::limits;
use crate::puzzle::Heading;

const VERSION: f64 = 1.0;

/// What decides how the rest is read.
#[derive(Deserialize)]
struct Head {
    version: Option<Spanned<Value>>,
    pieces: Option<IgnoredAny>,
    r#box: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    title: String,
    board: Spanned<String>,
    set: Option<Spanned<u8>>,
    bones: Option<Spanned<bones::Listed>>,
    #[serde(rename = "use")]
    usage: Option<Spanned<String>>,
    tiling: Option<Spanned<String>>,
    ends: Option<Spanned<String>>,
    #[serde(default)]
    placed: Vec<Spanned<String>>,
    #[serde(default)]
    rules: BTreeMap<Spanned<String>, Spanned<Value>>,
}

/// An error, and the bytes of the file that it is about.
type Mistake = (Error, Range<usize>);
type Reading<T> = std::result::Result<T, Mistake>;

fn at<T>(spot: &Spanned<T>) -> impl Fn(Error) -> Mistake {
    |error| (error, spot.span())
}

pub fn read(input: &mut Input, sink: Sink) -> Result<()> {
    let text = input.rest_up_to(limits::PUZZLE_FILE)?;
    let puzzle = puzzle(&text).map_err(|(error, bytes)| locate_in(&text, error, bytes))?;
    let _ = sink(Found::Puzzle(puzzle));
    Ok(())
}

fn puzzle(text: &str) -> Reading<Puzzle> {
    check_tables(text)?;
    let head: Head = toml::from_str(text).map_err(unparsed)?;
    check_version(head.version)?;
    match head.pieces.or(head.r#box) {
        Some(_) => packing::read(text).map(Puzzle::Packing),
        None => board(text).map(Puzzle::Board),
    }
}

fn unparsed(error: toml::de::Error) -> Mistake {
    let remedy = "a puzzle file has `version`, `board`, then any of `title`, `set`, `bones`, `use`, `tiling`, `ends`, `placed` and `[rules]`; \
                  a packing has `version`, `box` or `board`, and `pieces`; text goes in quotes";
    (Error::invalid(error.message(), remedy), error.span().unwrap_or(0..0))
}

fn check_tables(text: &str) -> Reading<()> {
    let (mut openers, mut braces, mut dots) = (0, 0_usize, 0);
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => (openers, dots) = (openers + 1, dots + 1),
            TokenKind::LeftCurlyBracket => (openers, braces) = (openers + 1, braces + 1),
            TokenKind::RightCurlyBracket => braces = braces.saturating_sub(1),
            TokenKind::Equals | TokenKind::Comma | TokenKind::Newline => dots = 0,
            _ => {}
        }
        let error = if openers > limits::TOML_TABLES {
            Error::too_large("the number of dots and braces outside strings", limits::TOML_TABLES)
        } else if braces.max(dots) > limits::TOML_DEPTH {
            Error::too_large("the nesting of tables, by braces or by dots,", limits::TOML_DEPTH)
                .advising("text, such as a board, goes in quotes")
        } else {
            continue;
        };
        return Err((error, token.span().start()..token.span().end()));
    }
    Ok(())
}

fn check_version(version: Option<Spanned<Value>>) -> Reading<()> {
    let Some(version) = version else {
        let remedy = format!("start it with `version = {VERSION}`");
        return Err((Error::invalid("the file has no version", remedy), 0..0));
    };
    let value = version.get_ref();
    let remedy = match value.as_str().map_or_else(|| value.to_string(), str::to_owned).trim().parse() {
        Ok(VERSION) => return Ok(()),
        Ok(VERSION..) => {
            format!("this release reads `version = {VERSION}`; a later version needs a newer gavotte")
        }
        _ => format!("write `version = {VERSION}`"),
    };
    Err((Error::invalid(format!("unknown format version {value}"), remedy), version.span()))
}

fn board(text: &str) -> Reading<Board> {
    let file: File = toml::from_str(text).map_err(unparsed)?;
    let drawing = Drawing::read(&file.board, text)?;
    let mut builder = with_bones(BoardBuilder::from_spots(drawing.columns, drawing.spots.clone()), &file)?;
    if let Some(name) = &file.tiling {
        builder = builder.tiling(tiling(name.get_ref()).map_err(at(name))?);
    }
    if let Some(ends) = &file.ends {
        builder = match ends.get_ref().trim().to_ascii_lowercase().as_str() {
            "match" => builder.matching_ends(),
            "any" => builder,
            _ => {
                return Err((
                    Error::invalid("unknown value of `ends`", r#"use "match" or "any""#),
                    ends.span(),
                ));
            }
        };
    }
    for placed in &file.placed {
        builder = placed_bone(placed.get_ref())
            .and_then(|bone| builder.placed(bone).checked())
            .map_err(at(placed))?;
    }
    let mut board = rules::apply(&file.rules, &drawing, builder)?.build().map_err(at(&file.board))?;
    board.heading = Heading::titled(&file.title);
    Ok(board)
}

fn with_bones(builder: BoardBuilder, file: &File) -> Reading<BoardBuilder> {
    let builder = match (&file.set, &file.bones) {
        (Some(set), Some(_)) => {
            return Err((Error::invalid("both `set` and `bones` are given", "keep one of them"), set.span()));
        }
        (Some(set), None) => builder.set(grid::pips(&set.get_ref().to_string()).map_err(at(set))?),
        (None, Some(listed)) => builder.bones(bones::read(listed)?),
        (None, None) => builder,
    };
    let Some(usage) = &file.usage else { return Ok(builder) };
    match usage.get_ref().trim().to_ascii_lowercase().as_str() {
        "all" => Ok(builder),
        "some" => Ok(builder.allow_spare_bones()),
        _ => Err((Error::invalid("unknown value of `use`", r#"use "all" or "some""#), usage.span())),
    }
}

fn tiling(name: &str) -> Result<Tiling> {
    match name.trim().to_ascii_lowercase().as_str() {
        "any" => Ok(Tiling::Any),
        "vertical" => Ok(Tiling::Vertical),
        "horizontal" => Ok(Tiling::Horizontal),
        _ => Err(Error::invalid("unknown tiling", r#"use "any", "vertical" or "horizontal""#)),
    }
}

/// `r2c3`, counted from 1.
fn cell(word: &str) -> Option<Cell> {
    let (row, column) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    Some(Cell::new(row.parse::<usize>().ok()?.checked_sub(1)?, column.parse::<usize>().ok()?.checked_sub(1)?))
}

/// `3-5 on r1c1 r1c2`, the first pips on the first cell.
pub fn placed_bone(text: &str) -> Result<Placement> {
    let words =
        text.split([' ', '\t', ',']).filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("on"));
    let parts = words.collect_tuple().and_then(|(bone, one, other)| Some((bone, [cell(one)?, cell(other)?])));
    let (bone, cells) =
        parts.ok_or_else(|| Error::invalid("this is not a placed bone", r#"write "3-5 on r1c1 r1c2""#))?;
    Ok(Placement::new(cells, bones::ends(bone)?))
}
