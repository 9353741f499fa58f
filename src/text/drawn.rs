//! A board that is drawn in a string of a puzzle file: a word for each cell, or else a character.

use std::ops::Range;

use itertools::Itertools;
use toml::Spanned;

use super::Size;
use super::row::characters;
use super::toml::{Reading, at};
use crate::error::Error;
use crate::geometry::Cell;

/// A cell's word, and its bytes in the file.
pub type Word<'a> = (Cell, &'a str, Range<usize>);

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|')).filter(|word| !word.is_empty())
}

fn is_ruler(line: &str) -> bool {
    words(line).all(|word| word.chars().all(|c| matches!(c, '-' | '+' | '=')))
}

/// The words in reading order. Rulers between them, of `|`, `-` and `+`, are passed over. With `has_long_numbers`, two
/// figures side by side are one number, and never two cells.
pub fn read<'a>(
    drawing: &'a Spanned<String>,
    file: &str,
    has_long_numbers: bool,
) -> Reading<(Size, Vec<Word<'a>>)> {
    let lines = drawing.get_ref().lines().filter(|line| !is_ruler(line)).collect_vec();
    let has_number = |line: &str| line.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit));
    let is_run_together =
        lines.iter().all(|line| words(line).count() == 1 && !(has_long_numbers && has_number(line)));
    let entries = |line| match is_run_together {
        true => words(line).flat_map(characters).collect_vec(),
        false => words(line).collect_vec(),
    };
    let size = Size { rows: lines.len(), columns: lines.first().map_or(0, |line| entries(line).len()) };
    size.check().map_err(at(drawing))?;

    // The parser hands over the string unescaped, so each word is looked for again in the file.
    let mut cursor = drawing.span().start;
    let mut find = |word: &str| {
        let Some(skipped) = file.get(cursor..drawing.span().end).and_then(|rest| rest.find(word)) else {
            return drawing.span();
        };
        cursor += skipped + word.len();
        cursor - word.len()..cursor
    };
    let mut found = Vec::with_capacity(size.rows * size.columns);
    for (row, entries) in lines.into_iter().map(entries).enumerate() {
        if entries.len() != size.columns {
            let message =
                format!("this row has {} entries, but the first has {}", entries.len(), size.columns);
            let remedy = "put spaces between the cells, and `.` for each hole";
            return Err((Error::invalid(message, remedy), find(entries[0])));
        }
        found.extend(
            entries.into_iter().zip(0..).map(|(word, column)| (Cell::new(row, column), word, find(word))),
        );
    }
    Ok((size, found))
}
