//! Plain Sudokus as people keep them: a line each, or rows, with titles, rulers and comments between.

use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::OnceLock;

use itertools::Itertools;

use super::recognise::is_sudoku;
use super::rows::{self, Content, LONGEST_SIDE, Symbol};
use super::squares::{self, Numbered, SIDES, Square};
use crate::digits::{Grid, Rule};
use crate::error::{Error, Result};
use crate::kinds::rules::RegionName;
use crate::kinds::{Format, Found, Puzzle, Reader, Sink, Syntax};
use crate::text::Input;

pub const SYNTAX: Syntax = Syntax {
    extension: Some("sdk"),
    recognises: is_sudoku,
    if_misread: Some("if this is not a Sudoku, name the format with --input"),
    ..Syntax::new("sudoku", "a Sudoku", read)
};

const HEXADECIMAL: &str = "0123456789ABCDEF";
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXY";
const DIGITS_THEN_LETTERS: &str = "123456789ABCDEFGHIJKLMNOP";

/// All Sudokus of one side share a frame, and so the matrix of the empty grid. The `lowest` digit is 0 or 1.
pub fn empty(side: usize, lowest: u8) -> Grid {
    static EMPTY: [[OnceLock<Grid>; 2]; LONGEST_SIDE + 1] =
        [const { [const { OnceLock::new() }; 2] }; LONGEST_SIDE + 1];
    let build = || {
        let builder = Grid::builder(side, side, lowest..=lowest + side as u8 - 1);
        let frame = builder.bare_frame()?;
        let lines = (0..side)
            .map(RegionName::Row)
            .chain((0..side).map(RegionName::Column))
            .map(|line| frame.line(&line));
        lines
            .chain(frame.boxes())
            .fold(builder, |builder, cells| builder.region(cells, Rule::Different))
            .build()
    };
    EMPTY[side][usize::from(lowest)].get_or_init(|| build().expect("a Sudoku is within the limits")).clone()
}

fn read(input: &mut Input, _: &Reader, sink: Sink) -> Result<()> {
    let mut hand_over = |squares: &mut dyn Iterator<Item = Square>| -> Result<ControlFlow<()>> {
        for (line, symbols) in squares {
            if sink(Found::Puzzle(Puzzle::Digits(grid(&symbols).map_err(|error| error.at(line, 1))?)))
                .is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    };
    let (mut waiting, mut is_after_blank_line) = (Vec::new(), false);
    while let Some(line) = input.next_line()? {
        let content = rows::content(line.text);
        let ends_rows = match content {
            Content::Row(_) | Content::Wrong(_) => false,
            Content::Nothing | Content::BlankLine => {
                waiting.len() <= LONGEST_SIDE && squares::are_whole(&waiting)
            }
            _ => !waiting.is_empty(),
        };
        if ends_rows && hand_over(&mut squares::cut(std::mem::take(&mut waiting))?.into_iter())?.is_break() {
            return Ok(());
        }
        let mut flow = ControlFlow::Continue(());
        match content {
            Content::Nothing | Content::Title => {}
            Content::BlankLine => is_after_blank_line = true,
            Content::Wrong(word) => return Err(line.locate(rows::no_cell(word), word)),
            Content::Spoilt(error, word) => return Err(line.locate(error, word)),
            Content::Row(row) => waiting.push(Numbered {
                line: line.number,
                is_after_blank_line: std::mem::take(&mut is_after_blank_line),
                row,
            }),
            Content::Puzzle(symbols) => flow = hand_over(&mut [(line.number, symbols)].into_iter())?,
        }
        if flow.is_break() {
            return Ok(());
        }
    }
    hand_over(&mut squares::cut(waiting)?.into_iter()).map(drop)
}

fn grid(symbols: &[Symbol]) -> Result<Grid> {
    let side = symbols.len().isqrt();
    if side * side != symbols.len() || !rows::is_side(side) {
        let sides = [6, 9, 12, 16, 25].into_iter();
        let wanted = sides
            .map(|side| side * side)
            .min_by_key(|cells: &usize| cells.abs_diff(symbols.len()))
            .unwrap_or(81);
        let fault = if symbols.len() < wanted { "short" } else { "long" };
        return Err(Error::invalid(
            format!("this line is too {fault}: it has {} cells, not {wanted}", symbols.len()),
            SIDES,
        ));
    }
    let alphabet = (side > 9).then(|| alphabet(symbols, side)).flatten();
    let mut grid = Grid { alphabet, ..empty(side, u8::from(alphabet != Some(HEXADECIMAL))) };
    let (digits, first_letter) = (grid.frame.digits.clone(), if alphabet == Some(LETTERS) { 1 } else { 10 });
    for (position, (given, symbol)) in grid.givens.iter_mut().zip(symbols).enumerate() {
        *given = match *symbol {
            Symbol::Blank => None,
            Symbol::Number(digit) => Some(digit).filter(|digit| digit >= digits.start()),
            Symbol::Letter(letter) => Some(first_letter + letter),
        };
        if given.is_some_and(|digit| digit > *digits.end()) {
            let message = format!(
                "the digit in r{}c{} is too high for a Sudoku of {side}×{side}",
                position / side + 1,
                position % side + 1
            );
            return Err(Error::invalid(
                message,
                format!("use {side} different digits, and `.` for an empty cell"),
            ));
        }
    }
    Ok(grid)
}

/// `None` if the digits are written as numbers.
fn alphabet(symbols: &[Symbol], side: usize) -> Option<&'static str> {
    let count = |wanted: Symbol| symbols.iter().filter(|&&symbol| symbol == wanted).count();
    let highest = symbols
        .iter()
        .filter_map(|symbol| if let &Symbol::Number(digit) = symbol { Some(digit) } else { None })
        .max();
    let has_letters = symbols.iter().any(|symbol| matches!(symbol, Symbol::Letter(_)));
    // A 0 is a digit if the blanks are written otherwise, or if there are as many as a full grid has.
    let zeros = count(Symbol::Number(0));
    let is_zero_a_digit =
        zeros > 0 && count(Symbol::Letter(6)) == 0 && (count(Symbol::Blank) > 0 || zeros == side);
    has_letters.then_some(match highest {
        _ if side == 16 && is_zero_a_digit => HEXADECIMAL,
        None | Some(0) => LETTERS,
        Some(_) => DIGITS_THEN_LETTERS,
    })
}

/// One plain Sudoku, in any of the forms that [`Format::Sudoku`] takes.
impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut grids = Vec::new();
        Reader::new().format(Format::Sudoku).visit_text(text, |found| {
            if let Found::Puzzle(Puzzle::Digits(grid)) = found {
                grids.push(grid);
            }
            if grids.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        grids
            .into_iter()
            .exactly_one()
            .map_err(|_| Error::invalid("there are several Sudokus here", "read them with a `Reader`"))
    }
}
