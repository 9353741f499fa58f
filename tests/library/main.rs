//! The library, through its public API.

mod asking;
mod decimals;
mod inputs;
mod large;
mod models;
mod solver;
mod sudokus;
mod tables;
