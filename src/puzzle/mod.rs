//! The kinds of puzzle. Each is turned into a [`Problem`], and its solutions back.

mod cell;
pub mod domino;
mod grid;
mod heading;
mod motion;
pub mod packing;
#[cfg(test)]
mod tests;

pub(crate) use cell::Cell;
pub(crate) use heading::Heading;

use crate::problem::Problem;

/// A puzzle of any kind, as a [`Reader`](crate::Reader) finds it. A [`Solver`](crate::Solver) takes
/// what is inside.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Puzzle {
    /// A domino puzzle.
    Board(domino::Board),
    /// A plain exact-cover problem.
    Matrix(Box<Problem>),
    /// Polyominoes or polycubes to pack.
    Packing(packing::Packing),
}

impl Puzzle {
    /// What its file calls it: the `title` of a puzzle file, or the date and the level of a day of Pips.
    pub fn title(&self) -> Option<String> {
        let Heading { title, level } = match self {
            Self::Board(board) => &board.heading,
            Self::Packing(packing) => &packing.heading,
            Self::Matrix(_) => return None,
        };
        let parts = [title.as_str()].into_iter().filter(|title| !title.is_empty()).chain(*level);
        Some(parts.collect::<Vec<_>>().join(", ")).filter(|title| !title.is_empty())
    }

    /// Shows `visit` the problem that it is, or encodes to.
    pub(crate) fn with_problem<T>(&self, visit: impl FnOnce(&Problem) -> T) -> T {
        match self {
            Self::Board(board) => visit(board.encode().problem()),
            Self::Packing(packing) => visit(packing.encode().problem()),
            Self::Matrix(problem) => visit(problem),
        }
    }
}
