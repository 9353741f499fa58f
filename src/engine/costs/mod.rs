//! The search for the cheapest solutions: branch and cut, with bounds from the linear relaxation.
//!
//! Put any price on each item and each sum, and take from each option's cost the prices of what it covers. A solution
//! then costs what those prices come to, plus the *reduced costs* of its options. That is the Lagrangian bound, and
//! the prices are dual values. Floating point only suggests them; the bound, and so all that prunes, is in whole numbers.

mod bound;
mod branching;
mod cutoff;
mod cuts;
mod finish;
mod forks;
mod lp;
mod node;
mod pdhg;
pub mod primal;
mod programme;
mod relaxation;
mod root;
mod shortlist;
mod sifting;
#[cfg(test)]
mod tests;
mod tree;
mod visit;

pub use branching::Pseudocosts;
pub use cutoff::Cutoff;
pub use finish::FinishLimit;
pub use node::OpenNodes;
pub use programme::Programme;
pub use root::{RootSolver, Survey};
pub use shortlist::Shortlist;
pub use sifting::Sifting;
pub use tree::{Manner, Tree, complete};
