//! What one line of a file of plain Sudokus holds.

use itertools::Itertools;

use crate::digits::region::box_size;
use crate::error::Error;
use crate::text::Size;
use crate::text::row::{self, characters};

pub const LONGEST_SIDE: usize = 25;
/// A run of so many cells is a whole puzzle, since no row is that long.
const SHORTEST_LINE: usize = 30;
/// No puzzle takes a longer line, and the long lines of other formats are not worth reading through.
const MOST_BYTES: usize = 20_000;
/// The blanks that also make rulers.
const STROKES: [char; 3] = ['-', '_', '*'];

/// A cell as it is written. What a letter or a 0 means shows only in the whole puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Blank,
    Number(u8),
    /// From 0 for A.
    Letter(u8),
}

#[derive(Debug)]
pub enum Content<'a> {
    /// A comment or a ruler.
    Nothing,
    BlankLine,
    Title,
    /// All the cells of a puzzle, though perhaps not as many as a square has.
    Puzzle(Vec<Symbol>),
    Row(Row),
    /// This word is no cell.
    Wrong(&'a str),
    /// It is surely meant as a whole puzzle, and this word is the mistake.
    Spoilt(Error, &'a str),
}

#[derive(Clone, Debug)]
pub struct Row {
    pub symbols: Vec<Symbol>,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Typed,
    /// It has one of [`STROKES`] for a blank. With nothing else it may be a ruler.
    Stroked(char),
    /// From a spreadsheet, with empty fields. It may have a margin, or be no row of the puzzle.
    Gapped,
}

impl Row {
    pub fn is_blank(&self) -> bool {
        self.symbols.iter().all(|&symbol| symbol == Symbol::Blank)
    }

    /// Whether it may be a ruler, or an empty row of a spreadsheet, and no row of a puzzle.
    pub fn is_doubtful(&self) -> bool {
        self.form != Form::Typed && self.is_blank()
    }
}

pub fn is_side(side: usize) -> bool {
    side <= LONGEST_SIDE && box_size(side).is_some()
}

fn is_line_drawing(c: char) -> bool {
    matches!(c, '\u{2500}'..='\u{257f}')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    row::words(text)
        .flat_map(|word| word.split(|c| is_line_drawing(c) || c == '!'))
        .filter(|word| !word.is_empty())
}

pub fn is_blank(word: &str) -> bool {
    matches!(word, "" | "." | "_" | "-" | "?" | "*" | "·")
}

/// Strokes alone are left to the reader, who knows whether they are this file's blanks.
pub fn is_ruler(text: &str) -> bool {
    let is_typed = text.chars().all(|c| c.is_whitespace() || "-=+*|:.'".contains(c));
    // A row of blanks has one kind of them, so stars or dots among dashes are joints.
    let has_joints =
        text.contains(['+', '=', ':', '\'']) || (text.contains('-') && text.contains(['*', '.']));
    text.contains(['─', '━', '═', '┄']) || (is_typed && has_joints)
}

fn symbol(word: &str) -> Option<Symbol> {
    match *word.as_bytes() {
        [digit @ b'0'..=b'9'] => Some(Symbol::Number(digit - b'0')),
        [letter] if letter.is_ascii_alphabetic() => Some(Symbol::Letter(letter.to_ascii_uppercase() - b'A')),
        _ if is_blank(word) => Some(Symbol::Blank),
        _ => row::whole(word)
            .filter(|&number| number <= LONGEST_SIDE as f64)
            .map(|number| Symbol::Number(number as u8)),
    }
}

/// Letters are cells only where digits do not suffice. An X that is no digit is a blank.
fn symbols<'a>(words: impl Iterator<Item = &'a str> + Clone) -> Result<Vec<Symbol>, &'a str> {
    let cells = words.clone().count();
    // A line that is a little short should be told so, and not be blamed for its letters.
    let side = if cells > LONGEST_SIDE { (cells + 10).isqrt() } else { cells };
    let letters = if side > 9 { side } else { 0 };
    let known = |word: &'a str| match symbol(word) {
        Some(Symbol::Letter(letter)) if usize::from(letter) >= letters => {
            word.eq_ignore_ascii_case("x").then_some(Symbol::Blank)
        }
        symbol => symbol,
    };
    words.map(|word| known(word).ok_or(word)).collect()
}

pub fn no_cell(word: &str) -> Error {
    Error::invalid(
        format!("`{word}` is not a cell of a Sudoku"),
        "write a digit, or `.` or `0` for an empty cell",
    )
}

/// A puzzle that is one word. Collections put names, ratings and solutions beside it, and links end in it.
fn in_one_word(text: &str) -> Option<Content<'_>> {
    let is_cell =
        |own: &&str| own.starts_with(char::is_numeric) || is_blank(own) || own.eq_ignore_ascii_case("x");
    let is_run = |word: &&str| {
        characters(word).filter(is_cell).count() >= SHORTEST_LINE && word.contains(|c| !STROKES.contains(&c))
    };
    let mut runs = text.split(|c: char| c.is_whitespace() || ",;:\"'=/".contains(c)).filter(is_run);
    let first = runs.next()?;
    let is_unsolved =
        |run: &&str| run.len() == first.len() && characters(run).any(|own| own == "0" || is_blank(own));
    Some(match (symbols(words(first).flat_map(characters)), runs.find(is_unsolved)) {
        (Ok(symbols), None) => Content::Puzzle(symbols),
        (Err(word), _) => Content::Spoilt(no_cell(word), word),
        (_, Some(second)) => Content::Spoilt(
            Error::invalid("this line has a second puzzle", "give each a line of its own"),
            second,
        ),
    })
}

/// A size or a date, which could pass for cells.
fn is_numeric_title(text: &str) -> bool {
    let parts = text
        .trim()
        .split('-')
        .map(|part| part.bytes().all(|byte| byte.is_ascii_digit()).then_some(part.len()));
    parts.collect_array() == Some([4, 2, 2].map(Some))
        || text.parse::<Size>().is_ok_and(|size| size.rows.max(size.columns) <= LONGEST_SIDE)
}

/// The cells of a spreadsheet's row, or of a table with a bar after every cell, if any is empty.
fn fields(text: &str) -> Option<impl Iterator<Item = &str> + Clone> {
    let barred =
        text.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|')).map(|inside| (inside, '|'));
    let delimited =
        || [',', ';', '\t'].into_iter().find(|&mark| text.contains(mark)).map(|mark| (text, mark));
    let (inside, mark) = delimited().or(barred).filter(|_| !text.contains(['[', ']', '{', '}', '(', ')']))?;
    let fields = inside.split(mark).map(|field| field.trim().trim_matches('"').trim());
    let is_cell = |field| symbol(field).is_some();
    (fields.clone().nth(3).is_some() && fields.clone().any(str::is_empty) && fields.clone().all(is_cell))
        .then_some(fields)
}

/// The one field that keeps a spreadsheet's row from being cells, such as `#N/A`. That row is no title.
fn stray_field(text: &str) -> Option<&str> {
    let fields = text.split([',', ';', '\t']).map(|field| field.trim().trim_matches('"'));
    let digits = fields.clone().filter(|field| matches!(symbol(field), Some(Symbol::Number(_))));
    let is_row = digits.count() > 1 && fields.clone().nth(3).is_some();
    fields.filter(|field| symbol(field).is_none()).exactly_one().ok().filter(|_| is_row)
}

pub fn content(line: &str) -> Content<'_> {
    // Most lines of a large file. Only here is `#` a blank, and no comment.
    if line.len() == 81
        && line.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.' || byte == b'#')
        && line.contains(|c| c != '#')
    {
        let symbol =
            |byte: u8| if byte.is_ascii_digit() { Symbol::Number(byte - b'0') } else { Symbol::Blank };
        return Content::Puzzle(line.bytes().map(symbol).collect());
    }
    if line.len() > MOST_BYTES {
        return Content::Wrong(&line[..line.floor_char_boundary(SHORTEST_LINE)]);
    }
    let text = row::content(line);
    if line.trim_matches(' ').is_empty() {
        return Content::BlankLine;
    } else if is_ruler(text) || line.trim_start().starts_with('#') {
        return Content::Nothing;
    } else if is_numeric_title(text) {
        return Content::Title;
    } else if let Some(content) = in_one_word(if text.ends_with(':') { line } else { text }) {
        return content;
    }
    let (symbols, form) = match fields(text) {
        Some(fields) => (symbols(fields), Form::Gapped),
        None => {
            // Cells may stand apart, run together, or come in groups such as `53. .7. ...`.
            let is_cell =
                |word: &str| symbol(word).is_some() && (word.len() <= 2 || word.contains(['.', '+']));
            let symbols = match words(text).nth(3).is_some() && words(text).all(is_cell) {
                true => symbols(words(text)),
                false => symbols(words(text).flat_map(characters)),
            };
            (symbols, text.chars().find(|c| STROKES.contains(c)).map_or(Form::Typed, Form::Stroked))
        }
    };
    match symbols.map(|symbols| Row { symbols, form }) {
        Ok(row) if row.symbols.is_empty() => Content::Nothing,
        Ok(row) if row.is_blank() && form != Form::Typed => Content::Row(row),
        // Such as the number of the puzzle.
        Ok(row) if row.symbols.len() < 4 => Content::Title,
        Ok(row) if row.symbols.len() >= SHORTEST_LINE && !row.is_blank() => Content::Puzzle(row.symbols),
        Ok(row) => Content::Row(row),
        Err(word) => stray_field(text)
            .or((!row::is_title(text)).then_some(word))
            .map_or(Content::Title, Content::Wrong),
    }
}
