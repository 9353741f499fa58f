//! The symmetries of a matrix, found as the automorphisms of its graph by individualisation and refinement (McKay,
//! "Practical graph isomorphism", 1981).
//!
//! [`Graph`] is the matrix as a coloured graph, [`Partition`] does colour refinement, and [`automorphisms`] searches for
//! the generators of a [`Group`]. A [`Stabiliser`] is the group of a graph with marks, and gives its canonical form. The
//! other files use a group: to draw from it, and to count the classes of solutions by Burnside's lemma.

mod canonical;
mod chain;
mod colouring;
mod conjugacy;
mod graph;
mod group;
mod partition;
mod quotient;
mod search;
#[cfg(test)]
mod tests;
mod whole;

pub use canonical::Stabiliser;
pub use colouring::Colouring;
pub use conjugacy::Conjugacy;
pub use graph::{Graph, Permutation, Vertex};
pub use group::{Group, Orbits};
pub use partition::Partition;
pub use quotient::quotient;
pub use search::automorphisms;
pub use whole::WholeGroup;
