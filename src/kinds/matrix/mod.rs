//! Plain exact-cover problems, and the files that hold them.

pub mod bits;
mod cover;
pub mod dlx;
mod kind;
mod linear;
pub mod mps;
pub mod opb;
pub mod orlib;
pub mod table;

pub use cover::Cover;

use crate::problem::{OptionId, Problem};

/// Whether a line looks like a comment of MPS or OPB, and not like a row of a Sudoku that starts with a blank.
fn is_starred_comment(line: &str) -> bool {
    line.starts_with('*') && (line.contains(char::is_alphabetic) || !line.contains(char::is_numeric))
}

/// The options that are in no solution, by Knuth's rule.
fn without_primary_item(problem: &Problem) -> impl Iterator<Item = OptionId> {
    problem.options().filter(|&option| !problem.items_of(option).any(|item| problem.is_primary(item)))
}

/// A warning if some options have no primary item. The file calls each a `noun`.
fn ignored_options(problem: &Problem, noun: &str) -> Option<String> {
    let mut ignored = without_primary_item(problem);
    let first = ignored.next()?.index() + 1;
    Some(match ignored.count() {
        0 => format!("{noun} {first} has no primary item and is ignored"),
        more => format!(
            "{} {noun}s have no primary item and are ignored, the first being {noun} {first}",
            more + 1
        ),
    })
}
