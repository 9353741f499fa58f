//! The registry of the kinds of puzzle and of their formats. No other file lists either.
//!
//! A kind is a folder with an implementation of [`Kind`], and a line each in [`Puzzle`] and in [`with_kind`].

mod advice;
pub mod digits;
pub mod domino;
mod explanation;
mod format;
mod heading;
mod kind;
pub mod matrix;
pub mod packing;
mod puzzle_file;
mod random;
mod reader;
#[cfg(test)]
mod reader_tests;
mod rules;
#[cfg(test)]
mod tests;

pub(crate) use advice::{Advice, Counsel, Terms, Told};
pub use explanation::Explanation;
use format::Syntax;
pub(crate) use heading::Heading;
pub(crate) use kind::{Encodes, Kind};
pub use reader::{Contents, Found, Reader};
use reader::{Sink, hand_over};

use crate::problem::Problem;
use crate::text::toml::Reading;

/// A puzzle of any kind, as a [`Reader`](crate::Reader) finds it. [Ask](Self::ask) it any question, or give what is inside
/// to a [`Solver`](crate::Solver).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Puzzle {
    /// A domino puzzle.
    Board(domino::Board),
    /// A Sudoku, or another grid of digits.
    Digits(digits::Grid),
    /// A plain exact-cover problem.
    Matrix(Box<Problem>),
    /// Pieces to pack.
    Packing(packing::Packing),
}

/// Evaluates an expression for the [`Kind`] in a `&Puzzle`. A closure could not be generic.
macro_rules! with_kind {
    ($puzzle:expr, |$kind:ident| $body:expr) => {
        match $puzzle {
            $crate::Puzzle::Board($kind) => $body,
            $crate::Puzzle::Digits($kind) => $body,
            $crate::Puzzle::Packing($kind) => $body,
            $crate::Puzzle::Matrix(problem) => {
                let $kind = &**problem;
                $body
            }
        }
    };
}
pub(crate) use with_kind;

/// Declares [`Format`], with a variant for each syntax.
macro_rules! formats {
    ($($(#[$doc:meta])* $variant:ident => $syntax:expr,)*) => {
        /// A way to write puzzles down. `docs/formats.md` describes each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$doc])* $variant,)*
        }

        impl Format {
            /// Every format, in the order in which each is tried on a file's content.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            fn syntax(self) -> &'static Syntax {
                match self {
                    $(Self::$variant => &$syntax,)*
                }
            }
        }
    };
}

formats! {
    /// The JSON of the daily Pips.
    Pips => domino::read::pips::SYNTAX,
    /// A linear model in MPS format, fixed or free, whose variables are 0 or 1.
    Mps => matrix::mps::SYNTAX,
    /// A linear pseudo-Boolean formula in OPB format.
    Opb => matrix::opb::SYNTAX,
    /// Plain Sudokus: a line each, or rows.
    Sudoku => digits::read::sudoku::SYNTAX,
    /// Knuth's format: a line of items, then a line per option.
    Dlx => matrix::dlx::SYNTAX,
    /// A puzzle file written by hand.
    Toml => puzzle_file::SYNTAX,
    /// The `.xmpuzzle` files of BurrTools, on the grid of cubes.
    Burrtools => packing::read::burrtools::SYNTAX,
    /// A spreadsheet of options under a header of items, as CSV.
    Table => matrix::table::SYNTAX,
    /// Dominosa game IDs, one a line.
    Tatham => domino::read::tatham::SYNTAX,
    /// Layouts, as rows of pips. A file that looks like nothing else is taken for this.
    Grid => domino::read::grid::SYNTAX,
    /// Rows of 0 and 1, one option a row. It looks like a grid, so it must be named.
    Matrix => matrix::bits::SYNTAX,
    /// OR-Library's files for set partitioning and covering. They look like grids, so they must be named.
    Orlib => matrix::orlib::SYNTAX,
}

/// Reads a puzzle file as the kind that its keys show.
fn of_puzzle_file(text: &str, has_key: &dyn Fn(&str) -> bool, reader: &Reader) -> Reading<Puzzle> {
    if !has_key("digits") && ["pieces", "box", "pyramid", "labels"].into_iter().any(has_key) {
        packing::read::puzzle_file::read(text, &reader.leave).map(Puzzle::Packing)
    } else if !reader.leave.is_empty() {
        Err((reader::nothing_to_leave("a puzzle without `pieces`"), 0..0))
    } else if has_key("digits") {
        digits::read::puzzle_file::read(text).map(Puzzle::Digits)
    } else {
        domino::read::puzzle_file::read(text).map(Puzzle::Board)
    }
}

impl Puzzle {
    /// What its file calls it: the `title` of a puzzle file, or the date and the level of a day of Pips.
    pub fn title(&self) -> Option<String> {
        with_kind!(self, |kind| kind.heading()?.full_title())
    }
}
