//! One file for each command, and one for what depends on the kind of puzzle.

pub mod check;
pub mod compare;
pub mod count;
pub mod encode;
pub mod explain;
pub mod generate;
pub mod hint;
mod kinds;
pub mod manual;
pub mod merge;
pub mod show;
pub mod solve;
pub mod stages;
