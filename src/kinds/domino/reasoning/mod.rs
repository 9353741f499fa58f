//! Reasoning about what a player sees: the pips that a cell can hold, the cells that must pair up, and the tray.
//!
//! A [`Look`] at one of these yields [`Finding`]s, which go into the [`Notes`]. Every finding holds in all the
//! solutions that agree with the notes. Hints, explanations and grades are made of nothing else.

mod agenda;
mod answers;
mod choice;
mod difficulty;
mod look;
mod notes;
mod pairs;
mod pip_set;
mod reasoner;
mod regions;
#[cfg(test)]
mod tests;
mod tray;
mod what_if;

pub use answers::{Answers, Leap};
pub use choice::{Choice, MOST_LISTED};
pub use look::{Finding, Look, Need, Pair};
pub use notes::Notes;
pub use pip_set::PipSet;
pub use reasoner::{Next, Reasoner};

pub(crate) use super::Grade;
pub(crate) use super::pieces::pair_of;
