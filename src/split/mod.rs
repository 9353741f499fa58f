//! Dividing a search. Threads, shards and checkpoints all work on [`Cube`]s.
//!
//! This is cube and conquer: a [`Cursor`] splits a cube by the solver's own heuristic, and any engine counts the parts.
//! Checkpoints list their cubes in full, so no stored file depends on how they were made.

mod backlog;
mod counting;
mod cube;
mod cursor;
pub mod dives;
mod grain;
pub mod levels;
mod listing;
pub mod orbits;
pub mod shards;
#[cfg(test)]
mod tests;
pub mod threads;
mod ways;

pub use backlog::{Backlog, Snapshot, Summand, Term};
pub use counting::{Counting, CubeCounter, Divisible, Shape};
pub use cube::{Cube, Decision};
pub use cursor::Cursor;
pub use grain::Grain;
pub use listing::{Event, Listing};
pub use shards::Shard;
