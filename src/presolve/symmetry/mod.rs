//! The symmetries of a matrix, found as the automorphisms of its graph by individualisation and refinement (McKay,
//! "Practical graph isomorphism", 1981).
//!
//! [`Graph`] is the matrix as a coloured graph, [`Partition`] does colour refinement, and [`automorphisms`] searches for
//! the generators of a [`Group`]. The other files use a group: to draw from it, to tell classes of solutions apart, and
//! to count them by Burnside's lemma.

mod canonical;
mod chain;
mod classes;
mod colouring;
mod conjugacy;
mod graph;
mod group;
mod partition;
mod quotient;
mod search;
#[cfg(test)]
mod tests;

pub use canonical::Stabiliser;
pub use classes::{Classes, WholeGroup};
pub use colouring::Colouring;
pub use conjugacy::Conjugacy;
pub use graph::{Graph, Permutation, Vertex};
pub use group::{Group, Orbits};
pub use partition::Partition;
pub use quotient::quotient;
pub use search::automorphisms;
