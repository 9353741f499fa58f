//! The searches. Each takes a valid problem and reports to a [`Run`]; none starts a thread.
//!
//! `sparse` and `dense` are the two halves of the `bits` engine and walk the same tree in the same order:
//! forced options first, then the item with the fewest branches (the earliest on a tie), its options
//! in ascending order. That is what lets threads share a search without changing its output.

pub mod backtrack;
pub mod cdcl;
pub mod costs;
pub mod dense;
pub mod links;
pub mod local_search;
mod run;
pub mod search;
pub mod sets;
pub mod simplex;
pub mod sparse;
pub mod sums;
#[cfg(test)]
mod tests;
pub mod trace;
pub mod tree;
mod work;

pub use run::{Break, Budget, Budgeted, Flow, Halt, Refutation, Run, Signals, Visitor};
pub use work::{Technique, Work};
