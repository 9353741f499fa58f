//! Results without visiting: residual problems are counted once, and components are multiplied.

mod cache;
mod components;
mod counter;
mod estimate;
mod fingerprint;
mod frontier;
mod sweep;
#[cfg(test)]
mod tests;
mod totals;

pub use counter::{Counter, Memory};
pub use estimate::estimate_nodes;
pub use frontier::{count_by_frontier, takes_frontier};
pub use sweep::Sweep;
