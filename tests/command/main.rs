//! The command, run as people run it. All its tests are one program, which is linked once.

mod certificates;
mod commands;
mod common;
mod control;
mod digits;
#[cfg(unix)]
mod docs;
mod long_runs;
mod models;
mod owned_packings;
mod packing;
mod players;
mod questions;
mod reasoning;
mod stored;
mod symmetry;
