//! Makes a problem smaller before it is searched, and keeps the way back to the user's options.
//!
//! Nothing here changes the set of solutions.

mod map;
mod probe;
mod residual;
pub mod symmetry;
mod tables;
#[cfg(test)]
mod tests;
mod weights;

pub use map::Map;
pub use probe::probe;
pub use residual::residual;
pub use tables::tabulated;
pub use weights::Prover;
