//! Whether a file is a table. Grids and Sudokus come from spreadsheets too, so it takes something that they never have.

use super::cells::{is_value, tick};
use super::sheet::{DELIMITERS, Record, records};
use super::words::{self, Bound};
use crate::error::Result;
use crate::text::{Input, row};

/// Whether a header with a column of costs comes after nothing but titles. A mark of another format ends the look.
pub fn has_costs(input: &mut Input) -> Result<bool> {
    let verdict = input.peek_until(|line| {
        if line.contains('|') || line.starts_with(['*', '{', '[', '<']) || line.starts_with("//") {
            return Some(false);
        }
        let is_header = |record: &Record| record.filled().count() > 1 && record.cells().any(words::is_cost);
        match record_in(line).filter(|_| !line.starts_with("# ")) {
            Some(record) if is_header(&record) => Some(true),
            _ => (!row::is_title(line) || line.starts_with("version")).then_some(false),
        }
    })?;
    Ok(verdict == Some(true))
}

/// `None` unless it has a delimiter, and a cell that is not empty.
fn record_in(line: &str) -> Option<Record> {
    records(line, DELIMITERS.into_iter().find(|&delimiter| line.contains(char::from(delimiter)))?).next()
}

/// The first row of values decides, so that grids still stream.
pub fn is_table(input: &mut Input) -> Result<bool> {
    let mut header: Option<Record> = None;
    let verdict = input.peek_until(|line| {
        let Some(record) = record_in(line) else {
            return (!row::is_title(line)).then_some(false);
        };
        let names = record.filled().filter(|(_, cell)| !is_value(cell)).count();
        let is_title = names > 0 && record.filled().count() == 1;
        let has_values = !is_title && record.filled().skip(1).all(|(_, cell)| is_value(cell));
        match &header {
            Some(header) if has_values => Some(fits(header, &record)),
            _ if names == 0 => Some(false),
            _ => {
                header = (names > 1).then_some(record).or(header.take());
                None
            }
        }
    })?;
    Ok(verdict == Some(true))
}

/// Whether the first row under a header has bounds, or ticks after a label.
fn fits(header: &Record, first: &Record) -> bool {
    let label = first.filled().next().map_or("", |(_, cell)| cell);
    let cells = || first.filled().skip(1).map(|(_, cell)| cell);
    let is_mark = |cell: &str| tick(cell) == Some(true) && !cell.starts_with('1');
    let has_ticks =
        (cells().all(|cell| tick(cell).is_some()) || cells().any(is_mark)) && header.filled().count() > 2;
    Bound::of(label).is_some() || (!is_value(label) && has_ticks)
}
