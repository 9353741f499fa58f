//! Reading and writing puzzles. The library needs only the DLX format; the rest serves the command.

mod dlx;
#[cfg(feature = "cli")]
pub mod files;
mod text;
