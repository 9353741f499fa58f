//! Whether a file is a table. Grids and Sudokus come from spreadsheets too, so it takes something that they never have.

use super::cells::{is_value, tick};
use super::sheet::{DELIMITERS, Record, records};
use super::words::{self, Bound};
use crate::error::Result;
use crate::text::{Input, row};

/// The first row of values decides, so that grids still stream.
pub fn is_table(input: &mut Input) -> Result<bool> {
    let mut header: Option<Record> = None;
    let verdict = input.peek_until(|line| {
        let fitting = DELIMITERS.into_iter().filter(|&delimiter| line.contains(char::from(delimiter)));
        let Some(record) = fitting.filter_map(|delimiter| records(line, delimiter).next()).next() else {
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

/// A column of costs shows a table, and so does a row of bounds, or of ticks after a label.
fn fits(header: &Record, first: &Record) -> bool {
    let label = first.filled().next().map_or("", |(_, cell)| cell);
    let has_ticks =
        first.filled().skip(1).all(|(_, cell)| tick(cell).is_some()) && header.filled().count() > 2;
    header.cells().any(words::is_cost) || Bound::of(label).is_some() || (!is_value(label) && has_ticks)
}
