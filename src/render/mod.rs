//! Results as text and pictures. Nothing here prints: each function returns a string or hands one on.

#[cfg(feature = "cli")]
pub mod advice;
mod arrangement;
mod board;
#[cfg(feature = "cli")]
pub mod comparison;
mod drawing;
mod explanation;
#[cfg(feature = "cli")]
pub mod files;
#[cfg(feature = "cli")]
pub mod frequencies;
#[cfg(feature = "cli")]
pub mod json;
mod legend;
mod matrix;
mod narrator;
#[cfg(feature = "cli")]
mod numbers;
mod outline;
mod packing;
mod play;
mod proof;
#[cfg(feature = "cli")]
pub mod solution;
#[cfg(feature = "cli")]
pub mod stages;
pub mod svg;
mod unsolvable;
#[cfg(feature = "cli")]
pub mod uva;
pub mod vocabulary;

pub use drawing::BoardDrawing;
pub use explanation::Explanation;
use itertools::Itertools;
pub use matrix::MatrixDrawing;
#[cfg(feature = "cli")]
pub use numbers::{duration, long_duration, percent};
pub use packing::PackingDrawing;
pub use play::Hint;

/// The columns of a terminal.
const LINE: usize = 80;

/// Whole lines, of which the first starts with `first` and the others with `indent`. They break only at spaces.
pub fn wrapped(text: &str, first: &str, indent: &str) -> String {
    let options = textwrap::Options::new(LINE).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text.trim_end(), options.initial_indent(first).subsequent_indent(indent)) + "\n"
}

/// "a, b and c", with this conjunction.
fn listed(things: impl IntoIterator<Item = impl std::fmt::Display>, conjunction: &str) -> String {
    let things = things.into_iter().collect_vec();
    match things.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {conjunction} {last}", others.iter().join(", ")),
        _ => things.iter().join(""),
    }
}

/// "1 bone", "2 bones".
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    counted_as(count, noun, &format!("{noun}s"))
}

fn counted_as(count: impl std::fmt::Display, one: &str, several: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { one } else { several })
}

/// A user's name for something, cut to what a table or a picture has room for.
fn shortened(name: &str) -> String {
    const LONGEST_NAME: usize = 40;
    name.chars().take(LONGEST_NAME).chain(name.chars().nth(LONGEST_NAME).map(|_| '…')).collect()
}
