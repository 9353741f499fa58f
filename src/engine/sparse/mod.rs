//! A search state whose cost per node follows what changed, not the size of the matrix.
//!
//! Live options are one bitset, each item's options a sparse bitset, and each item keeps its number of
//! branches up to date. Changes go on a trail and are undone from there, so nothing recurses.

mod branching;
mod fork;
mod index;
mod ranking;
mod stale;
mod state;
mod trail;

pub use branching::{Branching, Heuristic, Selection};
pub use fork::Fork;
pub use index::Index;
pub use state::{State, Status};
pub use trail::{Mark, Resize, Trail};
