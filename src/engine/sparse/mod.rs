//! A search state whose cost per node follows what changed, not the size of the matrix.
//!
//! Live options are one bitset, each item's options a sparse bitset, and each item keeps its number of
//! branches up to date. Changes go on trails and are undone from there, so nothing recurses.

mod branch;
mod index;
mod probe;
mod ranking;
mod residual;
mod state;

pub use branch::Branch;
pub use index::Index;
pub use ranking::Tactic;
pub use state::{Mark, Resize, State, Status};
