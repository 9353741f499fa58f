//! Makes a problem smaller before it is searched, and keeps the way back to the user's options: see [`Presolved`].
//!
//! No step of that stack changes the set of solutions. [Parts](Part) and [copies](Copies) make other problems, from whose
//! solutions those of the whole are put together.

mod backbone;
mod copies;
mod map;
mod parts;
mod probe;
mod recast;
mod residual;
mod stack;
pub mod symmetry;
mod tables;
#[cfg(test)]
mod tests;
mod weights;

pub use backbone::fix_backbone;
pub use copies::{Copies, Dial};
pub use map::Map;
pub use parts::{Case, Decomposition, Part};
pub use probe::probe;
pub use residual::residual;
pub use stack::Presolved;
pub use weights::Prover;
