//! The search for the cheapest solutions: branch and bound, with bounds from the linear relaxation.
//!
//! Put any price on each item and each sum, and take from each option's cost the prices of what it covers. A solution
//! then costs what those prices come to, plus the *reduced costs* of its options (Lagrange). Floating point only
//! suggests the prices; the bound that follows from them, and so all that prunes, is in whole numbers.

mod bound;
mod branching;
mod cutoff;
mod descent;
mod finish;
mod relaxation;
mod search;
mod shortlist;
mod sifting;

pub use cutoff::Cutoff;
pub use search::Pricer;
pub use shortlist::Shortlist;
