//! The kinds of puzzle. Each is turned into a [`Problem`], and its solutions back.

mod cell;
pub mod domino;
mod grid;
mod motion;
pub mod packing;
#[cfg(test)]
mod tests;

pub(crate) use cell::Cell;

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
    /// Shows `visit` the problem that it is, or encodes to.
    pub(crate) fn with_problem<T>(&self, visit: impl FnOnce(&Problem) -> T) -> T {
        match self {
            Self::Board(board) => visit(board.encode().problem()),
            Self::Packing(packing) => visit(packing.encode().problem()),
            Self::Matrix(problem) => visit(problem),
        }
    }
}
