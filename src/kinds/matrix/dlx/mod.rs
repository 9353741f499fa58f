//! Knuth's DLX format, with our sums after a second `|`.
//!
//! `//` starts a comment in other programs' files, but is also a legal name. It is a name wherever the
//! file can be read that way, so a file that opens with `//` is read both ways until one of them fails.

mod parser;
mod recognise;
mod write;

use std::str::FromStr;

use parser::Parser;

use crate::error::{Error, Result};
use crate::kinds::{Puzzle, Reader, Sink, Syntax, hand_over};
use crate::problem::{Decimal, Problem};
use crate::text::Input;
use crate::text::line::{Line, lines};

#[derive(Default)]
struct Readings {
    main: Parser,
    /// The reading in which an opening `//` line declares the items, and that line's number.
    literal: Option<(Parser, usize)>,
    /// Why `main` failed, while `literal` goes on.
    failure: Option<Error>,
    has_begun: bool,
    /// The first comment that looks like an option with its cost in front.
    cost_first: Option<usize>,
}

impl Readings {
    fn read(&mut self, line: Line) -> Result<()> {
        let text = line.text.trim_start();
        if text.is_empty() || text.starts_with('|') {
            let (mark, rest) = text.split_once(char::is_whitespace).unwrap_or_default();
            if mark.get(1..).is_some_and(|cost| cost.parse::<Decimal>().is_ok())
                && self.main.starts_with_name(rest)
            {
                self.cost_first.get_or_insert(line.number);
            }
            return Ok(());
        }
        let has_slashes = text.starts_with("//");
        if !std::mem::replace(&mut self.has_begun, true) && has_slashes {
            self.literal = Some((Parser::default(), line.number));
        }
        if let Some((parser, _)) = &mut self.literal
            && let Err(error) = parser.read(line)
        {
            self.literal = None;
            // The reading that came further is the one that was meant.
            if self.failure.is_some() {
                return Err(error);
            }
        }
        if self.failure.is_some() || (has_slashes && !self.main.starts_with_name(text)) {
            return Ok(());
        }
        self.main.read(line).or_else(|error| match self.literal {
            Some(_) => {
                self.failure = Some(error);
                Ok(())
            }
            None => Err(error),
        })
    }

    /// The problem, and the notes on it.
    fn finish(self) -> Result<(Problem, Vec<String>)> {
        let is_ambiguous = self.failure.is_none() && self.main.has_items();
        let doubt = self.literal.as_ref().filter(|_| is_ambiguous).map(|(_, line)| {
            format!(
                "line {line} is read as the items, since `//` can be a name; for a comment, start it with `|`"
            )
        });
        let parser = self.literal.map_or(self.main, |(parser, _)| parser);
        let cost_first = self
            .cost_first
            .map(|line| format!("line {line} is read as a comment; a cost goes after the items"));
        let notes = doubt.into_iter().chain(cost_first).chain(parser.note()).collect();
        Ok((parser.finish()?, notes))
    }
}

pub const SYNTAX: Syntax = Syntax {
    extension: Some("dlx"),
    is_unmistakable: recognise::is_surely_dlx,
    recognises: |input, _| recognise::is_dlx(input),
    if_misread: Some("if this is not a problem in DLX format, name the format with --input"),
    ..Syntax::new("dlx", "a problem in DLX format", read)
};

fn read(input: &mut Input, _: &Reader, sink: Sink) -> Result<()> {
    let mut readings = Readings::default();
    while let Some(line) = input.next_line()? {
        readings.read(line)?;
    }
    let (problem, notes) = readings.finish()?;
    hand_over(notes, Puzzle::Matrix(Box::new(problem)), sink)
}

/// Reads Knuth's DLX format. Errors have a [position](Error::position).
impl FromStr for Problem {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut readings = Readings::default();
        lines(text).try_for_each(|line| readings.read(line))?;
        readings.finish().map(|(problem, _)| problem)
    }
}
