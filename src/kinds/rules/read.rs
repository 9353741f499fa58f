//! The `[rules]` of a puzzle file: each key lists regions, and its value is their rule, or several.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::{Either, Itertools, iproduct};
use toml::{Spanned, Value};

use super::{RegionName, Rule};
use crate::error::{Error, Result};
use crate::geometry::Cell;
use crate::limits;
use crate::sorting::InOrder;
use crate::text::Size;
use crate::text::toml::{Reading, at};

pub type Table = BTreeMap<Spanned<String>, Spanned<Value>>;

/// A region that is a list of cells has no name.
pub type Named = (Option<RegionName>, Vec<Cell>);

/// A board that rules are stated about.
pub trait Atlas {
    /// Its own names for regions, and all its rules, as a remedy lists them.
    const NAMES: &str;
    const RULES: &str;

    fn size(&self) -> Size;

    fn has(&self, cell: Cell) -> bool;

    /// The regions that one of its own names stands for, given in lower case. An error says what is wrong with the name.
    fn regions(&self, name: &str) -> Option<std::result::Result<Vec<Named>, &'static str>>;

    fn takes(_rule: Rule) -> bool {
        true
    }
}

/// One key and its value. Every rule holds for every region.
pub struct Statement {
    pub regions: Vec<Named>,
    pub rules: Vec<Rule>,
    pub bytes: Range<usize>,
}

/// In the order of the file.
pub fn statements<A: Atlas>(table: &Table, atlas: &A) -> Reading<Vec<Statement>> {
    let (mut groups, mut ruled_cells) = (0.., 0_usize);
    let statement = |(key, value): (&Spanned<String>, &Spanned<Value>)| {
        let names = key.get_ref().trim_end_matches([',', ';', ' ']).split([',', ';']);
        let several = value.get_ref().as_array().filter(|rules| !rules.is_empty());
        let stated = several.map_or(std::slice::from_ref(value.get_ref()), Vec::as_slice);
        // A few words can name any number of cells, so they are counted as they come.
        let counted = |region: Result<Named>| {
            let region = region?;
            ruled_cells = ruled_cells.saturating_add(region.1.len().saturating_mul(stated.len()));
            match ruled_cells <= limits::RULED_CELLS {
                true => Ok(region),
                false => Err(Error::too_large("the number of cells in all rules", limits::RULED_CELLS)),
            }
        };
        let regions = names.map(|name| regions(name.trim(), atlas)).flatten_ok().map(counted);
        let regions: Vec<_> = regions.try_collect().map_err(at(key))?;
        let rules = stated.iter().map(|stated| {
            let text = stated.as_str().map_or_else(|| stated.to_string(), str::to_owned);
            let rule = rule(&text, &mut groups).ok().filter(|rule| rule.is_none_or(A::takes));
            rule.ok_or_else(|| Error::invalid(format!("{stated} is not a rule"), A::RULES))
        });
        let rules: Vec<_> = rules.flatten_ok().try_collect().map_err(at(value))?;
        if regions.len() < 2 && rules.iter().any(|rule| matches!(rule, Rule::SharedSum(_))) {
            let remedy = r#"list them in one key, as in "A, B" = "same sum""#;
            return Err((Error::invalid("a shared sum needs two regions or more", remedy), key.span()));
        }
        Ok(Statement { regions, rules, bytes: key.span() })
    };
    table.iter().in_order_by(|(key, _)| key.span().start).map(statement).collect()
}

fn regions<A: Atlas>(name: &str, atlas: &A) -> Result<Vec<Named>> {
    let lower = name.to_lowercase();
    let regions = match atlas.regions(&lower) {
        _ if name.is_empty() => Err("is not a region"),
        Some(own) => own,
        None => match lower.split_whitespace().map(corners).collect::<Option<Vec<_>>>() {
            Some(blocks) => listed(&blocks, atlas).map(|cells| vec![(None, cells)]),
            None => lines(&lower, atlas),
        },
    };
    regions.map_err(|why| {
        let remedy = format!(
            "name {}, `row 1`, `column 1`, `rows`, `columns`, `diagonal`, `antidiagonal`, `diagonals`, \
             or cells as in `r1c1 r1c2` or `r1c1-r1c4`, with commas between; other settings go above [rules]",
            A::NAMES
        );
        Error::invalid(format!("`{name}` {why}"), remedy)
    })
}

/// Of `r1c1-r3c3`, or twice the same of `r1c1`.
fn corners(word: &str) -> Option<[Cell; 2]> {
    let (first, last) = word.split_once(['-', '–', ':']).unwrap_or((word, word));
    Some([Cell::named(first)?, Cell::named(last)?])
}

/// Row by row, from the first corner to the last.
fn block([first, last]: [Cell; 2]) -> impl Iterator<Item = Cell> {
    let span = |from: usize, to: usize| match from <= to {
        true => Either::Left(from..=to),
        false => Either::Right((to..=from).rev()),
    };
    iproduct!(span(first.row(), last.row()), span(first.column(), last.column()))
        .map(|(row, column)| Cell::new(row, column))
}

fn listed(blocks: &[[Cell; 2]], atlas: &impl Atlas) -> std::result::Result<Vec<Cell>, &'static str> {
    let cells = blocks.iter().copied().flat_map(block).take(limits::RULED_CELLS + 1);
    cells.map(|cell| if atlas.has(cell) { Ok(cell) } else { Err("is not all on the board") }).collect()
}

/// Those of the board, or with `in r1c1-r9c9` those of a part of it.
fn lines(name: &str, atlas: &impl Atlas) -> std::result::Result<Vec<Named>, &'static str> {
    let (name, size, corner) = match name.split_once(" in ") {
        None => (name, atlas.size(), None),
        Some((name, part)) => {
            let cells = listed(&[corners(part.trim()).ok_or("is not a region")?], atlas)?;
            let (first, last) = cells.into_iter().minmax().into_option().ok_or("is not a region")?;
            let size =
                Size { rows: last.row() - first.row() + 1, columns: last.column() - first.column() + 1 };
            (name.trim_end(), size, Some(first))
        }
    };
    let kind = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let index = Size::side(&name[kind.len()..]).map(|number| number.wrapping_sub(1));
    let names = match (kind.trim_end(), index) {
        ("rows", None) => (0..size.rows).map(RegionName::Row).collect(),
        ("columns", None) => (0..size.columns).map(RegionName::Column).collect(),
        ("row", Some(row)) => Vec::from_iter((row < size.rows).then_some(RegionName::Row(row))),
        ("column", Some(column)) => {
            Vec::from_iter((column < size.columns).then_some(RegionName::Column(column)))
        }
        ("diagonal" | "antidiagonal" | "diagonals", None) if size.rows != size.columns => {
            return Err("needs a square board");
        }
        ("diagonal", None) => vec![RegionName::Diagonal],
        ("antidiagonal", None) => vec![RegionName::Antidiagonal],
        ("diagonals", None) => vec![RegionName::Diagonal, RegionName::Antidiagonal],
        _ => return Err("is not a region"),
    };
    let line = |name: RegionName| {
        let by = corner.unwrap_or(Cell::new(0, 0));
        let moved = |cell: Cell| Cell::new(cell.row() + by.row(), cell.column() + by.column());
        let cells = name.line(size.rows, size.columns).into_iter().map(moved);
        let cells = cells.filter(|&cell| atlas.has(cell)).collect_vec();
        (!cells.is_empty()).then_some((corner.is_none().then_some(name), cells))
    };
    let lines = names.into_iter().filter_map(line).collect_vec();
    if lines.is_empty() { Err("has no cell on the board") } else { Ok(lines) }
}

pub struct Unknown;

/// `None` for the rule that anything keeps. A shared sum takes the next of the `groups`.
pub fn rule(
    text: &str,
    groups: &mut impl Iterator<Item = u32>,
) -> std::result::Result<Option<Rule>, Unknown> {
    let text = text.to_lowercase().replace(char::is_whitespace, "");
    let (word, rest) =
        text.split_at(text.find(|c: char| c.is_ascii_digit() || c == '-').unwrap_or(text.len()));
    let (number, sign) = rest.split_at(rest.trim_end_matches(|c: char| !c.is_ascii_digit()).len());
    Ok(Some(match (word, number.parse::<i64>().ok(), sign) {
        ("" | "=" | "sum", Some(target), "") | ("", Some(target), "+") => Rule::Sum(target),
        ("<" | "less", Some(target), "") => Rule::Less(target),
        (">" | "greater", Some(target), "") => Rule::Greater(target),
        ("<=", Some(target), "") => Rule::Less(target.saturating_add(1)),
        (">=", Some(target), "") => Rule::Greater(target.saturating_sub(1)),
        ("product", Some(target), "") | ("", Some(target), "x" | "×" | "*") => Rule::Product(target),
        ("difference", Some(target), "") | ("", Some(target), "-" | "−" | "–") => {
            Rule::Difference(target)
        }
        ("quotient", Some(target), "") | ("", Some(target), "/" | "÷") => Rule::Quotient(target),
        _ => match text.trim_start_matches("all") {
            "equal" | "equals" | "=" => Rule::Equal,
            "different" | "unequal" | "≠" | "!=" => Rule::Different,
            "1ton" | "1-n" => Rule::OneToN,
            "increasing" | "<" => Rule::Increasing,
            "apart" | "notwotouch" => Rule::Apart,
            "samesum" => Rule::SharedSum(groups.next().unwrap_or_default()),
            "any" | "empty" => return Ok(None),
            _ => return Err(Unknown),
        },
    }))
}
