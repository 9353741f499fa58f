//! Rows of a table as people paste them, from a spreadsheet, a web page or source code.

use itertools::Itertools;

use super::line::Line;
use crate::error::Error;

fn is_separator(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, ',' | ';' | '|' | '"' | '\'' | '“' | '”' | '‘' | '’' | '\u{200b}' | '[' | '{' | '(')
        || is_closer(c)
}

fn is_closer(c: char) -> bool {
    matches!(c, ']' | '}' | ')')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Each character as a slice of the word, so that an error can point at it.
pub fn characters(word: &str) -> impl Iterator<Item = &str> + Clone {
    word.split_inclusive(|_| true)
}

/// The line without a comment, and without code such as `grid = np.array(` or `dtype=int8` around its rows.
pub fn content(text: &str) -> &str {
    // `#N/A` and the like are a spreadsheet's errors, not comments.
    let hash =
        text.match_indices('#').map(|(at, _)| at).find(|at| !text[at + 1..].starts_with(char::is_uppercase));
    let end = ["//", "dtype="].iter().filter_map(|mark| text.find(mark)).chain(hash).min();
    let text = &text[..end.unwrap_or(text.len())];
    let value = text.split_once('=').map_or(text, |(_, value)| value);
    match value.find(['[', '{']) {
        Some(bracket) if value.len() < text.len() || value[..bracket].ends_with(['!', '(']) => {
            &value[bracket..]
        }
        _ => text,
    }
}

/// Whether a line is mostly words, or has nothing to read. A row with some stray letters is no title:
/// passing over it would change the puzzle without a word.
pub fn is_title(text: &str) -> bool {
    let text = content(text);
    let is_value = |word: &str| word.parse::<f64>().is_ok() || word == "." || truth(word).is_some();
    let letters = |word: &str| word.chars().filter(|c| c.is_alphabetic()).count();
    let values = words(text).filter(|word| is_value(word)).count();
    let others = words(text).filter(|word| !is_value(word));
    let longest = others.clone().map(letters).max().unwrap_or(0);
    let starts_as_row = text.trim_start_matches(is_separator).starts_with(|c: char| c.is_ascii_digit());
    let truths = words(text).filter_map(truth).count();
    match (values, others.count()) {
        _ if !text.contains(|c: char| c.is_alphanumeric() || c == '.' || c == '?') => true,
        (0, 1) => !starts_as_row && 2 * letters(text) > text.chars().filter(|c| c.is_alphanumeric()).count(),
        (0, _) => longest > 0,
        (1, _) => longest >= 2 && truths == 0,
        (_, others) => longest >= 3 && !starts_as_row && others > truths && 2 * others + 1 >= values,
    }
}

/// Whether a title ends in exactly the pips of a full set from double-two up, and so is a labelled layout.
pub fn has_full_set(title: &str) -> bool {
    let mut numbers = content(title)
        .rsplit(|c| is_separator(c) || c == ':')
        .take_while(|word| word.bytes().all(|b| b.is_ascii_digit()));
    let mut seen = [0_usize; 10];
    numbers.any(|number| {
        number.bytes().for_each(|digit| seen[usize::from(digit - b'0')] += 1);
        let values = seen[0].saturating_sub(1);
        (3..=10).contains(&values)
            && (0..10).all(|pips| seen[pips] == if pips < values { seen[0] } else { 0 })
    })
}

/// Whether a line that holds no row has words of its own, outside any comment.
pub fn has_words(text: &str) -> bool {
    content(text).contains(char::is_alphanumeric)
}

/// The places of the empty cells before the last entry of a row from a spreadsheet. They are passed over,
/// which is right only if every row has the same ones.
pub fn gaps(text: &str) -> Vec<usize> {
    let delimiter = [',', ';', '\t'].into_iter().find(|&delimiter| text.contains(delimiter));
    let Some(delimiter) = delimiter.filter(|_| !text.contains(['[', ']', '{', '}', '(', ')'])) else {
        return Vec::new();
    };
    content(text)
        .trim_end_matches(is_separator)
        .split(delimiter)
        .positions(|cell| words(cell).next().is_none())
        .collect()
}

pub fn uneven_gaps(line: Line, first_line: usize) -> Error {
    let message = format!("this row has its empty cells in other places than the one on line {first_line}");
    line.locate(
        Error::invalid(message, "fill every cell: a grid has `.` for a hole, and a matrix has 0"),
        line.text.trim(),
    )
}

/// A number of any spelling that is whole and not negative, such as `5.0`, or NumPy's `5.` and `5.000e+00`.
pub fn whole(word: &str) -> Option<f64> {
    let number = word.parse::<f64>().ok().filter(|_| word.starts_with(|c: char| c.is_ascii_digit()));
    number.filter(|number| number.fract() == 0.0 || number.is_infinite())
}

pub fn truth(word: &str) -> Option<bool> {
    ["false", "true"].iter().position(|name| name.eq_ignore_ascii_case(word)).map(|place| place == 1)
}

/// The rows on a line: usually one, none on a title or a blank line, and several in a nested list.
pub fn rows(text: &str) -> impl Iterator<Item = &str> {
    split_rows(table(text))
}

/// The part of a line that holds its rows.
pub fn table(text: &str) -> &str {
    if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ') {
        text
    } else if is_title(text) {
        &text[..0]
    } else {
        content(text)
    }
}

/// The rows in a [`table`], or in what follows one of its rows.
pub fn split_rows(table: &str) -> impl Iterator<Item = &str> {
    table.split(is_closer).filter(|row| words(row).next().is_some())
}

/// The entries of a row: its words, or the characters of its only word.
pub fn entries(row: &str) -> impl Iterator<Item = &str> {
    let is_run_together = words(row).nth(1).is_none() && words(row).all(|word| truth(word).is_none());
    match is_run_together {
        true => itertools::Either::Left(words(row).flat_map(characters)),
        false => itertools::Either::Right(words(row)),
    }
}

/// The error for a row that is longer or shorter than the first.
pub fn ragged(line: Line, length: usize, first_line: usize, first_length: usize) -> Error {
    let message =
        format!("this row has {length} entries, but the one on line {first_line} has {first_length}");
    line.locate(Error::invalid(message, "make the rows equally long"), line.text.trim())
}
