//! Puzzle files in TOML, for people to write by hand. `docs/formats.md` describes them.

mod drawing;
mod rules;

use std::collections::BTreeMap;
use std::ops::Range;

use clap::ValueEnum;
use drawing::Drawing;
use itertools::Itertools;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::grid;
use crate::domino::{Board, BoardBuilder, Bone, Cell, Placement, Tiling};
use crate::error::{Error, Result};
use crate::format::text::locate_in;

const VERSION: i64 = 1;

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: i64,
    #[serde(rename = "title")]
    _title: Option<String>,
    board: Spanned<String>,
    set: Option<Spanned<u8>>,
    bones: Option<Spanned<Vec<Spanned<Value>>>>,
    #[serde(rename = "use")]
    usage: Option<Spanned<String>>,
    tiling: Option<Spanned<String>>,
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

pub fn read(text: &str) -> Result<Board> {
    board(text).map_err(|(error, bytes)| locate_in(text, error, bytes))
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Reading<T> {
    let remedy = "a puzzle file has `version`, `board`, then any of `title`, `set`, `bones`, `use`, `tiling`, `placed` and `[rules]`";
    toml::from_str(text)
        .map_err(|error| (Error::invalid(error.message(), remedy), error.span().unwrap_or(0..0)))
}

fn board(text: &str) -> Reading<Board> {
    match parse::<Versioned>(text)?.version {
        Some(version) if version.get_ref().as_integer() == Some(VERSION) => {}
        Some(version) => {
            let remedy =
                format!("this release reads `version = {VERSION}`; a later version needs a newer gavotte");
            return Err((
                Error::invalid(format!("unknown format version {}", version.get_ref()), remedy),
                version.span(),
            ));
        }
        None => {
            return Err((
                Error::invalid("the file has no version", format!("start it with `version = {VERSION}`")),
                0..0,
            ));
        }
    }
    let file: File = parse(text)?;
    let drawing = Drawing::read(&file.board, text)?;
    let mut builder = with_bones(BoardBuilder::from_spots(drawing.columns, drawing.spots.clone()), &file)?;
    if let Some(tiling) = &file.tiling {
        let unknown = |_| Error::invalid("unknown tiling", r#"use "any", "vertical" or "horizontal""#);
        builder = builder
            .tiling(Tiling::from_str(tiling.get_ref().trim(), true).map_err(unknown).map_err(at(tiling))?);
    }
    for placed in &file.placed {
        builder = placement(placed.get_ref())
            .and_then(|bone| builder.placed(bone).checked())
            .map_err(at(placed))?;
    }
    rules::apply(&file.rules, &drawing, builder)?.build().map_err(at(&file.board))
}

fn with_bones(builder: BoardBuilder, file: &File) -> Reading<BoardBuilder> {
    let builder = match (&file.set, &file.bones) {
        (Some(set), Some(_)) => {
            return Err((Error::invalid("both `set` and `bones` are given", "keep one of them"), set.span()));
        }
        (Some(set), None) => builder.set(grid::pips(&set.get_ref().to_string()).map_err(at(set))?),
        (None, Some(bones)) => {
            let bones: Vec<_> =
                bones.get_ref().iter().map(|value| bone(value.get_ref()).map_err(at(value))).try_collect()?;
            builder.bones(bones)
        }
        (None, None) => builder,
    };
    let Some(usage) = &file.usage else { return Ok(builder) };
    match usage.get_ref().trim().to_ascii_lowercase().as_str() {
        "all" => Ok(builder),
        "some" => Ok(builder.allow_spare_bones()),
        _ => Err((Error::invalid("unknown value of `use`", r#"use "all" or "some""#), usage.span())),
    }
}

fn ends(text: &str) -> Result<[u8; 2]> {
    let numbers = text.split(['-', '–', '|', ':', ',', '/']).map(str::trim);
    let [one, other] = numbers
        .collect_array()
        .ok_or_else(|| Error::invalid("this is not a bone", r#"write "3-5" or [3, 5]"#))?;
    Ok([grid::pips(one)?, grid::pips(other)?])
}

fn bone(value: &Value) -> Result<Bone> {
    let [one, other] = match value {
        Value::Array(ends) if ends.len() == 2 => {
            [grid::pips(&ends[0].to_string())?, grid::pips(&ends[1].to_string())?]
        }
        other => ends(other.as_str().unwrap_or_default())?,
    };
    Ok(Bone::new(one, other))
}

/// `r2c3`, counted from 1.
fn cell(word: &str) -> Option<Cell> {
    let (row, column) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    Some(Cell::new(row.parse::<usize>().ok()?.checked_sub(1)?, column.parse::<usize>().ok()?.checked_sub(1)?))
}

/// `3-5 on r1c1 r1c2`, the first pips on the first cell.
fn placement(text: &str) -> Result<Placement> {
    let words =
        text.split([' ', '\t', ',']).filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("on"));
    let parts = words.collect_tuple().and_then(|(bone, one, other)| Some((bone, [cell(one)?, cell(other)?])));
    let (bone, cells) =
        parts.ok_or_else(|| Error::invalid("this is not a placed bone", r#"write "3-5 on r1c1 r1c2""#))?;
    Ok(Placement::new(cells, ends(bone)?))
}
