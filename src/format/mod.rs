//! The files that are read and stored. Readers take any bytes, and never panic.

pub mod answer;
mod caption;
mod dlx;
mod grid;
mod input;
mod json;
mod matrix;
mod orlib;
mod piece_map;
pub mod pips;
pub mod proof;
mod puzzle_file;
mod reader;
pub mod records;
mod row;
mod sniff;
mod tatham;
#[cfg(test)]
mod tests;
mod text;

pub use answer::{Verdict, check_answers};
pub use grid::Size;
pub use input::Input;
pub use pips::Level;
#[cfg(feature = "cli")]
pub use puzzle_file::placed_bone;
pub use reader::{Contents, Found, Reader};
pub use sniff::Format;

pub use crate::puzzle::Puzzle;

/// Takes what a reader finds, and breaks to stop it.
type Sink<'a> = &'a mut dyn FnMut(Found) -> std::ops::ControlFlow<()>;
