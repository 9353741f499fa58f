//! The text of a spreadsheet as rows of cells under a header, without titles and empty rows.

use itertools::Itertools;

use super::cells::{is_value, tick};
use crate::error::{Error, Result};
use crate::text::LINES_OF_PREAMBLE;
use crate::text::line::locate_in;

/// The earlier is taken where two fit as well, since a comma may also be a decimal mark.
pub const DELIMITERS: [u8; 3] = *b"\t;,";

pub struct Record {
    cells: csv::StringRecord,
    /// The byte of the text at which it starts.
    pub at: usize,
}

pub struct Sheet<'a> {
    pub text: &'a str,
    pub delimiter: u8,
    /// It has a name for every column that is in use below it, but perhaps for the first.
    pub header: Record,
    pub body: Vec<Record>,
}

impl Record {
    /// Without the spaces around them, nor the quotes of a cell that starts with a space.
    pub fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.cells.len()).map(|column| self.cell(column))
    }

    /// It is empty past the end.
    pub fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default();
        let unquoted = cell.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"'));
        unquoted.unwrap_or(cell).trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}')
    }

    /// The cells that are not empty, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.cells().enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// Places an error at a cell.
    pub fn locate(&self, text: &str, column: usize, error: Error) -> Error {
        let mut span = self.at..self.at;
        for cell in self.cells().take(column + 1).filter(|cell| !cell.is_empty()) {
            // A quote in a cell is doubled in the text.
            let cell = cell.split('"').next().unwrap_or_default();
            let start = span.end + text[span.end..].find(cell).unwrap_or(0);
            span = start..text.floor_char_boundary(start + cell.len());
        }
        locate_in(text, error, span)
    }
}

/// The rows that are not empty.
pub fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let mut cells = csv::StringRecord::new();
    let records = std::iter::from_fn(move || {
        let start = text.floor_char_boundary(reader.position().byte() as usize);
        let at = text.len() - text[start..].trim_start_matches('\n').len();
        // Text in memory, with rows of any length, cannot fail to be read. A clone would be as large as the longest row so far.
        reader.read_record(&mut cells).ok()?.then(|| Record { cells: cells.iter().collect(), at })
    });
    records.filter(|record| record.filled().next().is_some())
}

/// The one that brings the most ticks and numbers to light in the first rows, and then the most cells.
fn delimiter(text: &str) -> u8 {
    let yield_of = |&delimiter: &u8| {
        records(text, delimiter).take(LINES_OF_PREAMBLE).fold((0, 0), |(values, cells), record| {
            (
                values + record.cells().skip(1).filter(|cell| is_value(cell)).count(),
                cells + record.cells.len(),
            )
        })
    };
    DELIMITERS.into_iter().rev().max_by_key(yield_of).unwrap_or(b',')
}

impl<'a> Sheet<'a> {
    /// `None` if there is no word and no number.
    pub fn read(text: &'a str) -> Result<Option<Self>> {
        let delimiter = delimiter(text);
        let is_comment =
            |record: &Record| record.cell(0).starts_with("# ") || record.cell(0).starts_with("sep=");
        let mut body = records(text, delimiter).skip_while(is_comment).collect_vec();
        if body.is_empty() || !text.contains(char::is_alphanumeric) {
            return Ok(None);
        }
        let titles = count_titles(text, &body)?;
        let Some(header) = body.drain(..=titles).next_back() else { return Ok(None) };
        let is_cut_short = |record: &&Record| {
            record.cells.len() < header.cells.len() && record.cells.as_slice().contains('\n')
        };
        if let Some(record) = body.iter().find(is_cut_short) {
            let error = Error::invalid("a quote in this row is not closed", "close it, or remove it");
            return Err(record.locate(text, 0, error));
        }
        Ok(Some(Self { text, delimiter, header, body }))
    }
}

/// The header is the first row that names all the columns in use below it. Only rows with few cells can be titles above it.
fn count_titles(text: &str, records: &[Record]) -> Result<usize> {
    let mut last_uses = Vec::new();
    for (row, record) in records.iter().enumerate() {
        last_uses.resize(last_uses.len().max(record.cells.len()), None);
        record.filled().for_each(|(column, _)| last_uses[column] = Some(row));
    }
    let mut doubt = None;
    for (row, record) in records.iter().enumerate().take(LINES_OF_PREAMBLE) {
        let used = last_uses.iter().positions(|&last| last >= Some(row)).collect_vec();
        let filled = record.filled().count();
        let unnamed = used.iter().skip(1).find(|&&column| record.cell(column).is_empty());
        let mut names = record.filled().skip(usize::from(filled > 1));
        let is_data = names.all(|(_, cell)| tick(cell).is_some());
        match unnamed.and_then(|&column| Some((column, &records[last_uses[column]?]))) {
            None if !is_data => return Ok(row),
            None => {
                let error =
                    Error::invalid("this row is no header", "put a row above it that names the columns");
                return Err(doubt.unwrap_or_else(|| record.locate(text, 0, error)));
            }
            Some((column, user)) if filled > 1 => {
                let message = format!("`{}` is in a column that has no name", user.cell(column));
                let remedy = "name every column in one row above the options, or remove the cell";
                let error = user.locate(text, column, Error::invalid(message, remedy));
                if filled > 2 && 2 * filled > used.len() {
                    return Err(error);
                }
                doubt = Some(error);
            }
            Some(_) => {}
        }
    }
    let error = Error::invalid("there is no header", "start with a row that names every column");
    Err(doubt.unwrap_or_else(|| error.at(1, 1)))
}
