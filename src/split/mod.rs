//! Dividing a search. Threads, shards and checkpoints all work on [`Cube`]s.
//!
//! A stored [`Split`] cuts a problem into numbered *pieces* and deals them to shards. It is frozen code,
//! though the planner also uses its tree and its cut by symmetry. Each piece is a cube, which a [`Cursor`] splits further with the
//! live heuristic; those cubes are stored in full, so no file depends on the heuristic either.

mod backlog;
mod counting;
mod cube;
mod cursor;
pub mod dives;
mod grain;
mod listing;
pub mod orbits;
mod pieces;
#[cfg(test)]
mod tests;
pub mod threads;
pub mod v1;
pub mod v2;

pub use backlog::{Backlog, Snapshot};
pub use counting::{Counting, CubeCounter, Divisible, Shape};
pub use cube::{Cube, Decision};
pub use cursor::Cursor;
pub use grain::Grain;
pub use listing::Listing;
pub use pieces::{Pieces, Shard, Split};
