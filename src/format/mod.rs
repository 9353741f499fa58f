//! The files that the command reads and stores. Readers take any bytes, and never panic.

pub mod answer;
mod dlx;
mod grid;
mod input;
mod json;
mod matrix;
pub mod pips;
mod puzzle_file;
pub mod records;
mod row;
mod sniff;
mod tatham;
#[cfg(test)]
mod tests;
mod text;

use std::ops::ControlFlow;

pub use grid::Size;
pub use input::Input;
pub use pips::Level;
pub use sniff::Format;

use crate::domino::Board;
use crate::error::{Error, Result};
use crate::problem::Problem;

#[derive(Clone, Debug, PartialEq)]
pub enum Puzzle {
    Board(Board),
    Matrix(Box<Problem>),
}

/// What a reader comes across.
#[derive(Debug, PartialEq)]
pub enum Found {
    Puzzle(Puzzle),
    /// Something that the user should know, but that is no error.
    Note(String),
}

/// Takes what a reader finds, and breaks to stop it.
pub type Sink<'a> = &'a mut dyn FnMut(Found) -> ControlFlow<()>;

/// What the user said about the input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    pub format: Option<Format>,
    pub size: Option<Size>,
    pub set: Option<u8>,
    pub secondary: Option<usize>,
    pub level: Option<Level>,
    /// Read grids as the judge's programs do.
    pub as_judge: bool,
}

/// Hands the puzzles of a file to `sink` as they are read.
pub fn read(input: &mut Input, hints: &Hints, sink: Sink) -> Result<()> {
    let named = hints.format.or_else(|| Format::of_extension(input.name()));
    let format = named.map_or_else(|| Format::of_content(input), Ok)?;
    let mut is_empty = true;
    let sink: Sink = &mut |found| {
        is_empty &= !matches!(found, Found::Puzzle(_));
        sink(found)
    };
    let outcome = match format {
        Format::Grid if hints.as_judge => grid::read_as_judge(input, sink),
        Format::Grid => grid::read(input, hints, sink),
        Format::Tatham => tatham::read(input, sink),
        Format::Dlx => read_dlx(input, sink),
        Format::Matrix => matrix::read(input, hints.secondary.unwrap_or(0), sink),
        Format::Pips => pips::read(&input.rest()?, hints.level, sink),
        Format::Toml => puzzle_file::read(&input.rest()?).map(|board| {
            let _ = sink(Found::Puzzle(Puzzle::Board(board)));
        }),
    };
    let outcome = outcome.and_then(|()| match is_empty {
        true => {
            Err(Error::invalid("there is no puzzle here", format!("put in {}", format.description()))
                .at(1, 1))
        }
        false => Ok(()),
    });
    let is_guess = named.is_none() && matches!(format, Format::Grid | Format::Dlx);
    outcome.map_err(|error| match is_guess && error.position().is_some() {
        true => {
            error.advising(&format!("if this is not {}, name the format with --input", format.description()))
        }
        false => error,
    })
}

fn read_dlx(input: &mut Input, sink: Sink) -> Result<()> {
    let mut reader = dlx::Reader::default();
    while let Some(line) = input.next_line()? {
        reader.read(line)?;
    }
    let note = reader.ignored.first().map(|line| match reader.ignored.len() {
        1 => format!("the option on line {line} has no primary item and is ignored"),
        options => {
            format!("{options} options have no primary item and are ignored, the first on line {line}")
        }
    });
    let puzzle = Found::Puzzle(Puzzle::Matrix(Box::new(reader.finish()?)));
    let _ = note.map(Found::Note).into_iter().chain([puzzle]).try_for_each(sink);
    Ok(())
}
