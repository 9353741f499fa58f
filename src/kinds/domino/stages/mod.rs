//! The upright magic square, solved in stages as a person would.
//!
//! Bones stand in *bands* of two rows. A bone's *weight* is its two ends added. The stages (a) choose the
//! weights, (b) group them into columns, (c) order each column so that the bands balance, (d) pick and flip
//! bones so that the rows do, and (e) rearrange everything until the diagonals do too.

pub(super) mod census;
mod diagonals;
mod filler;
mod grouping;
mod path;
pub mod staging;
mod steps;
#[cfg(test)]
mod tests;
mod worked;
#[cfg(test)]
mod worked_tests;

pub use steps::{Columns, Stages};
pub use worked::{Listed, Worked};
