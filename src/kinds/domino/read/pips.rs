//! The JSON of the daily Pips: a day with its three levels, or levels one after another.

use std::str::FromStr;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::domino::{Board, BoardBuilder, Bone, Cell, Rule, Spot};
use crate::error::{Error, Result};
use crate::kinds::{Found, Heading, Puzzle, Reader, Sink, Syntax};
use crate::limits;
use crate::text::line::locate_in;
use crate::text::words::named;
use crate::text::{Input, Size, json};

/// One of the puzzles in a day of Pips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// The first of the day.
    Easy,
    /// The second.
    Medium,
    /// The third.
    Hard,
}

impl Level {
    /// The levels of a day, in order.
    pub const ALL: &[Self] = &[Self::Easy, Self::Medium, Self::Hard];

    /// As a day's file has it, and `parse` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        }
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        named(name, Self::ALL, Self::name)
    }
}

/// A day has levels, and a level has the rest. A stored solution is never read.
#[derive(Default, Deserialize, Serialize)]
struct Document {
    /// Any other value than text is passed over.
    #[serde(rename = "printDate", default, skip_serializing)]
    date: serde_json::Value,
    #[serde(skip_serializing)]
    easy: Option<Box<Document>>,
    #[serde(skip_serializing)]
    medium: Option<Box<Document>>,
    #[serde(skip_serializing)]
    hard: Option<Box<Document>>,
    dominoes: Option<Vec<[u8; 2]>>,
    regions: Option<Vec<Region>>,
}

#[derive(Deserialize, Serialize)]
struct Region {
    indices: Vec<[u64; 2]>,
    #[serde(rename = "type")]
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<i64>,
}

impl Region {
    fn cells(&self) -> impl Iterator<Item = [usize; 2]> + Clone {
        self.indices.iter().map(|index| index.map(|place| usize::try_from(place).unwrap_or(usize::MAX)))
    }
}

const REMEDY: &str = r#"a level is {"dominoes": [[1, 2], …], "regions": [{"indices": [[0, 0], …], "type": "sum", "target": 3}, …]}"#;

pub const SYNTAX: Syntax =
    Syntax { extension: Some("json"), recognises, ..Syntax::new("pips", "a Pips level", read) };

/// Whether the file opens as a JSON object does. Rows of pips may be in braces too.
fn recognises(input: &mut Input, _: &Reader) -> Result<bool> {
    let mut is_open = false;
    let verdict = input.peek_until(|line| {
        let inside = if std::mem::replace(&mut is_open, true) { Some(line) } else { line.strip_prefix('{') };
        match inside.map(str::trim_start) {
            Some("") => None,
            inside => Some(inside.is_some_and(|inside| inside.starts_with(['"', '}']))),
        }
    });
    verdict.map(Option::unwrap_or_default)
}

fn read(input: &mut Input, reader: &Reader, sink: Sink) -> Result<()> {
    let (text, wanted) = (&input.rest()?, reader.level);
    for document in json::values_up_to::<Document>(limits::PIPS_DAY, text, REMEDY) {
        let (start, day) = document?;
        let levels = [(Level::Easy, &day.easy), (Level::Medium, &day.medium), (Level::Hard, &day.hard)];
        let heading = |level| Heading { level, ..Heading::titled(day.date.as_str().unwrap_or_default()) };
        let mut found = Vec::new();
        if levels.iter().all(|(.., level)| level.is_none()) {
            let board = board(&day, heading(None)).map_err(|error| locate_in(text, error, start..start + 1));
            found.push(board.map(|board| Found::Puzzle(Puzzle::Board(board))));
        } else if day.dominoes.is_some() && day.regions.is_some() {
            let error = Error::invalid("this is both a day with levels and a level", "make it two objects");
            return Err(locate_in(text, error, start..start + 1));
        }
        for (which, level) in levels.iter().filter(|(level, _)| wanted.is_none_or(|wanted| wanted == *level))
        {
            let name = which.name();
            let at_key = |error| {
                let key = start + text[start..].find(&format!("\"{name}\"")).unwrap_or(0);
                locate_in(text, error, key..key + name.len() + 2)
            };
            found.extend(level.as_ref().map(|level| {
                match level.dominoes {
                    None => Ok(Found::Note(format!("the {name} level is empty and is skipped"))),
                    Some(_) => board(level, heading(Some(name)))
                        .map(|board| Found::Puzzle(Puzzle::Board(board)))
                        .map_err(at_key),
                }
            }));
        }
        for found in found {
            if sink(found?).is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn board(level: &Document, heading: Heading) -> Result<Board> {
    let (Some(dominoes), Some(regions)) = (&level.dominoes, &level.regions) else {
        return Err(Error::invalid("this level lacks `dominoes` or `regions`", REMEDY));
    };
    let indices = regions.iter().flat_map(Region::cells);
    let [rows, columns] =
        [0, 1].map(|axis| indices.clone().map(|index| index[axis].saturating_add(1)).max().unwrap_or(0));
    Size { rows, columns }.check()?;
    let mut spots = vec![Spot::Hole; rows * columns];
    indices.for_each(|[row, column]| spots[row * columns + column] = Spot::Blank);

    let mut builder = BoardBuilder::from_spots(columns, spots)
        .bones(dominoes.iter().map(|&[one, other]| Bone::new(one, other)));
    for (region, number) in regions.iter().zip(1..) {
        if let Some(rule) = rule(region, number)? {
            builder = builder.region(region.cells().map(|[row, column]| Cell::new(row, column)), rule);
        }
    }
    let mut board = builder.build()?;
    board.heading = heading;
    Ok(board)
}

fn rule(region: &Region, number: usize) -> Result<Option<Rule>> {
    let kind = &region.kind;
    let target = || {
        region.target.ok_or_else(|| {
            Error::invalid(format!("region {number}, of type `{kind}`, has no `target`"), "add one")
        })
    };
    Ok(Some(match kind.trim().to_ascii_lowercase().as_str() {
        "sum" => Rule::Sum(target()?),
        "less" => Rule::Less(target()?),
        "greater" => Rule::Greater(target()?),
        "equals" => Rule::Equal,
        "unequal" => Rule::Different,
        "empty" => return Ok(None),
        _ => {
            let remedy = "use sum, less, greater, equals, unequal or empty";
            return Err(Error::invalid(format!("region {number} has the unknown type `{kind}`"), remedy));
        }
    }))
}

/// A level on one line. The board must have no given pips and no shared sums, which the format lacks.
pub fn write(board: &Board) -> String {
    let region = |cells: &[Cell], kind: &str, target| Region {
        indices: cells.iter().map(|cell| [cell.row() as u64, cell.column() as u64]).collect(),
        kind: kind.to_owned(),
        target,
    };
    let ruled = board.regions().iter().map(|ruled| match ruled.rule {
        Rule::Sum(target) => region(&ruled.cells, "sum", Some(target)),
        Rule::Less(target) => region(&ruled.cells, "less", Some(target)),
        Rule::Greater(target) => region(&ruled.cells, "greater", Some(target)),
        Rule::Equal => region(&ruled.cells, "equals", None),
        Rule::Different => region(&ruled.cells, "unequal", None),
        Rule::SharedSum(_) => region(&ruled.cells, "empty", None),
    });
    let taken: FxHashSet<_> = board.regions().iter().flat_map(|region| &region.cells).collect();
    let free = board.cells().filter(|cell| !taken.contains(cell)).map(|cell| region(&[cell], "empty", None));
    let dominoes = board.bones().map(Bone::pips).collect();
    let level = Document {
        dominoes: Some(dominoes),
        regions: Some(ruled.chain(free).collect()),
        ..Document::default()
    };
    json::line(&level)
}
