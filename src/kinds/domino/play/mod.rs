//! A board's reasons in a player's words: one hint, or all the steps.

mod cells;
mod hint;
mod phrases;
mod regions;
mod sentences;
mod steps;
mod walkthrough;

pub use hint::Hint;
pub use walkthrough::walk_through;
