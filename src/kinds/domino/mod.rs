//! Domino puzzles: layouts, magic squares, Pips, and boards of your own.
//!
//! Each is a [`Board`], and one encoder turns any board into a [`Problem`](crate::Problem): an item per
//! cell, an item per bone, an option per placement. A [`Solver`](crate::Solver) takes a board directly.
//!
//! ```
//! use gavotte::Solver;
//! use gavotte::domino::{Board, MagicSquare, Tiling};
//!
//! let layout = Board::layout(&[[0, 0, 1, 2], [1, 1, 0, 2], [2, 0, 2, 1]])?;
//! let bones = Solver::new(&layout).first()?.expect("it has a solution");
//! assert_eq!(bones.len(), 6);
//!
//! let square = MagicSquare::new(4).sum(5).tiling(Tiling::Vertical).board()?;
//! assert_eq!(Solver::new(&square).count().total(), Some(&56.into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backtrack;
mod board;
mod builder;
mod check;
pub(crate) mod draw;
mod encode;
pub(crate) mod generate;
mod kind;
mod magic;
mod model;
mod motions;
mod obstacle;
mod pieces;
mod placed;
pub(crate) mod play;
pub(crate) mod read;
pub(crate) mod reasoning;
mod region;
pub(crate) mod stages;
#[cfg(test)]
mod tests;
mod totals;
mod words;

pub use board::Board;
pub(crate) use board::Spot;
pub use builder::BoardBuilder;
pub use encode::Encoding;
pub use generate::Generator;
pub use magic::MagicSquare;
pub use pieces::{Bone, Placement, Tiling};
pub use region::{Region, Rule};
pub use stages::staging::Staging;

pub use crate::explain::Grade;
pub use crate::geometry::Cell;
pub(crate) use crate::kinds::rules::RegionName;
