//! The symmetries of a matrix, found as the automorphisms of its graph.
//!
//! Split 2 cuts by them, so `graph`, `partition`, `search` and `group` are **frozen** with it: the
//! generators that they find, and the steps that they count, must not change.

mod chain;
mod classes;
mod graph;
mod group;
mod partition;
mod quotient;
mod search;
#[cfg(test)]
mod tests;

pub use classes::{Classes, Permutation, WholeGroup};
pub use graph::{Graph, Vertex};
pub use group::{Group, Orbits};
pub use partition::Partition;
pub use quotient::quotient;
pub use search::automorphisms;
