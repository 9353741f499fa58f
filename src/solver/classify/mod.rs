//! The classes of solutions under a puzzle's symmetries.
//!
//! [`symmetries`] finds the group. A [`listing`] cuts by it, and tells the solutions of the cubes apart by their canonical
//! forms. A [`count`](mod@count) does the same, or uses Burnside's lemma and meets no solution at all. [`stored`] is that count in
//! shards and checkpoints.
//!
//! Each of them checks itself at its end, and gives [`Stop::Mismatch`](super::Stop::Mismatch) and no total if the check fails.

mod count;
mod cubes;
mod ledger;
mod listing;
mod stabilisers;
mod stored;
mod symmetries;
#[cfg(test)]
mod tests;

pub use count::count;
pub use listing::visit;
pub use stored::{Deal, StoredClasses};
pub use symmetries::unused_group;
