//! Cells, boxes and lattices of them, and their turns and reflections.

mod cell;
pub mod cuboid;
pub mod lattice;
pub mod motion;

pub use cell::Cell;
