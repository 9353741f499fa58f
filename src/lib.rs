//! Gavotte.
// Shards, progress, explanations and generators are reached only from the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod count;
pub mod domino;
mod engine;
mod error;
mod format;
mod jagged;
mod limits;
mod problem;
#[cfg(feature = "cli")]
mod render;
mod scramble;
mod solver;

pub use count::Count;
pub use error::{Error, ErrorKind};
pub use problem::{ColourId, ItemId, OptionId, Problem, ProblemBuilder, SumId, Term};
pub use solver::{Engine, Report, Solver, Stop};
