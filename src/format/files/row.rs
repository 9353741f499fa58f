//! Rows of a table as people paste them, from a spreadsheet, a web page or source code.

use crate::error::Error;
use crate::format::text::Line;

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

/// The line without a comment, and without code such as `grid = np.array(` before its first bracket.
fn content(text: &str) -> &str {
    let text = &text[..text.find('#').into_iter().chain(text.find("//")).min().unwrap_or(text.len())];
    let value = text.split_once('=').map_or(text, |(_, value)| value);
    match value.find(['[', '{']) {
        Some(bracket) if value.len() < text.len() || value[..bracket].ends_with(['!', '(']) => {
            &value[bracket..]
        }
        _ => text,
    }
}

/// Whether a line is mostly words. A row with one stray letter is not.
pub fn is_title(text: &str) -> bool {
    let text = content(text);
    let is_value =
        |word: &&str| word.parse::<f64>().is_ok_and(f64::is_finite) || *word == "." || truth(word).is_some();
    let (values, others) = (words(text).filter(is_value).count(), words(text).filter(|word| !is_value(word)));
    let letters = others.clone().flat_map(str::chars).filter(|c| c.is_alphabetic()).count();
    let others = others.count();
    let is_ruler = !text.contains(|c: char| c.is_alphanumeric() || c == '.' || c == '?');
    let digits = text.chars().filter(char::is_ascii_digit).count();
    is_ruler || letters > digits.max(values) || (letters >= 2 && others >= values.max(2))
}

pub fn truth(word: &str) -> Option<bool> {
    ["false", "true"].iter().position(|name| name.eq_ignore_ascii_case(word)).map(|place| place == 1)
}

/// The rows on a line: usually one, none on a title or a blank line, and several in a nested list.
pub fn rows(text: &str) -> impl Iterator<Item = &str> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ');
    let text = if is_plain {
        text
    } else if is_title(text) {
        ""
    } else {
        content(text)
    };
    text.split(is_closer).filter(|row| words(row).next().is_some())
}

/// The entries of a row: its words, or the characters of its only word.
pub fn entries(row: &str) -> impl Iterator<Item = &str> {
    let is_run_together = words(row).nth(1).is_none() && words(row).all(|word| truth(word).is_none());
    // Spreadsheets save whole numbers as `5.0`.
    let whole = |word| str::strip_suffix(word, ".0").filter(|whole| !whole.is_empty()).unwrap_or(word);
    match is_run_together {
        true => itertools::Either::Left(words(row).flat_map(|word| word.split_inclusive(|_| true))),
        false => itertools::Either::Right(words(row).map(whole)),
    }
}

/// The error for a row that is longer or shorter than the first.
pub fn ragged(line: Line, length: usize, first_line: usize, first_length: usize) -> Error {
    let message =
        format!("this row has {length} entries, but the one on line {first_line} has {first_length}");
    line.locate(Error::invalid(message, "make the rows equally long"), line.text.trim())
}
