//! The OPB format of the pseudo-Boolean competitions, without products of variables or soft constraints.

mod constraints;
mod parser;
mod tokens;
mod write;

pub use constraints::{Constraints, WholeRow};

use crate::error::Result;
use crate::kinds::{Reader, Sink, Syntax};
use crate::limits;
use crate::text::Input;

pub const SYNTAX: Syntax = Syntax {
    extension: Some("opb"),
    is_unmistakable: is_opb,
    ..Syntax::new("opb", "a 0/1 model in OPB format", read)
};

fn read(input: &mut Input, _: &Reader, sink: Sink) -> Result<()> {
    parser::read(&input.rest_up_to(limits::MODEL)?, sink)
}

/// Whether it opens with the header, an objective or a constraint.
fn is_opb(input: &mut Input) -> Result<bool> {
    let verdict = input.peek_until(|line| {
        if super::is_starred_comment(line) {
            return line.contains("#variable=").then_some(true);
        }
        let is_objective = line.starts_with("min:") || line.starts_with("max:");
        let is_constraint =
            line.starts_with(|c: char| matches!(c, '+' | '-' | '0'..='9')) && line.contains('=');
        Some((is_objective || is_constraint) && line.contains('x') && line.ends_with(';'))
    })?;
    Ok(verdict == Some(true))
}
