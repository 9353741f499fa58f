//! Packing puzzles: pieces of squares, cubes, triangles, hexagons or balls, in a box or any other shape.
//!
//! A [`Packing`] becomes a [`Problem`](crate::Problem) with an item per cell, an item per piece, and an option
//! per way to lay a piece. A [`Solver`](crate::Solver) takes a packing directly.
//!
//! ```
//! use gavotte::Solver;
//! use gavotte::packing::{Packing, PieceSet};
//!
//! let packing = Packing::builder(3, 20).pieces(PieceSet::Pentominoes.pieces()).build()?;
//! let pieces = Solver::new(&packing).first()?.expect("it has a solution");
//! assert!(pieces.len() == 12 && packing.check(&pieces).is_ok());
//! # Ok::<(), gavotte::Error>(())
//! ```

mod board;
mod builder;
mod check;
pub(crate) mod draw;
mod encode;
mod kind;
mod model;
mod motions;
mod obstacle;
mod pieces;
mod plan;
pub(crate) mod read;
mod sets;
mod shape;
#[cfg(test)]
mod tests;
mod validate;
mod words;

pub use board::Packing;
pub use builder::PackingBuilder;
pub(crate) use draw::PackingDrawing;
pub use encode::Encoding;
pub(crate) use encode::Meaning;
pub use pieces::{Cell, Piece, Placement};
pub use sets::PieceSet;

pub use crate::geometry::lattice::Lattice;
