//! What every kind of puzzle needs to read text and to write it. Readers take any bytes, and never panic.

pub mod dlx;
pub mod drawn;
mod input;
pub mod json;
pub mod line;
pub mod named_proof;
pub mod proof;
pub mod row;
mod size;
pub mod toml;
pub mod vocabulary;
pub mod words;
pub mod xml;

pub use input::{Input, LINES_OF_PREAMBLE, read_text};
pub use size::Size;
