//! Why a problem or a board was refused.

use std::fmt::Display;
use std::ops::Range;

use itertools::Itertools;

/// Why a problem, a board or a claimed solution was refused, or why a search gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .0.position.map(|(line, column)| format!("{line}:{column}: ")).unwrap_or_default(), .0.message)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    remedy: String,
    position: Option<(usize, usize)>,
    /// The line at `position`, and the bytes of it that are wrong.
    excerpt: Option<(String, Range<usize>)>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input breaks a rule of its format or contradicts itself.
    Invalid,
    /// The input is past a stated limit.
    TooLarge,
    /// A claimed solution breaks a rule of its puzzle.
    WrongAnswer,
    /// A search was [stopped](crate::Stop) before it had an answer.
    Stopped,
    /// A [certificate](crate::Request::certificate) could not be written to its file.
    Unwritten,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A user's text with its control characters escaped, since they could command the terminal. XML takes
/// neither them nor the two noncharacters.
pub fn printable(text: &str) -> String {
    text.chars().fold(String::new(), |mut shown, c| {
        match c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') {
            true => shown.extend(c.escape_default()),
            false => shown.push(c),
        }
        shown
    })
}

/// Tabs lay out a line of input, and stay.
fn quotable(text: &str) -> String {
    text.split('\t').map(printable).join("\t")
}

impl Error {
    fn new(kind: ErrorKind, message: impl Display, remedy: impl Display) -> Self {
        let (message, remedy) = (quotable(&message.to_string()), quotable(&remedy.to_string()));
        Self(Box::new(Details { kind, message, remedy, position: None, excerpt: None }))
    }

    pub(crate) fn invalid(message: impl Display, remedy: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, message, remedy)
    }

    pub(crate) fn too_large(what: impl Display, limit: impl Display) -> Self {
        Self::new(ErrorKind::TooLarge, format!("{what} is past the limit of {limit}"), "use a smaller one")
    }

    pub(crate) fn wrong_answer(message: impl Display) -> Self {
        Self::new(ErrorKind::WrongAnswer, message, "")
    }

    pub(crate) fn stopped(message: impl Display) -> Self {
        Self::new(ErrorKind::Stopped, message, "")
    }

    pub(crate) fn unwritten(message: impl Display, remedy: impl Display) -> Self {
        Self::new(ErrorKind::Unwritten, message, remedy)
    }

    pub(crate) fn at(mut self, line: usize, column: usize) -> Self {
        self.0.position = Some((line, column));
        self
    }

    pub(crate) fn quoting(mut self, line: &str, wrong: Range<usize>) -> Self {
        let [start, end] = [wrong.start, wrong.end].map(|byte| quotable(&line[..byte]).len());
        self.0.excerpt = Some((quotable(line), start..end));
        self
    }

    /// Adds to the remedy.
    pub(crate) fn advising(mut self, advice: &str) -> Self {
        self.0.remedy = format!("{}; {}", self.0.remedy, quotable(advice));
        self
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong, without the position.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it, where there is something to suggest.
    pub fn remedy(&self) -> Option<&str> {
        Some(&*self.0.remedy).filter(|remedy| !remedy.is_empty())
    }

    /// The line and column, both from 1, if the error is in a text.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.position
    }

    /// That line, with its control characters escaped, and the bytes of it that are wrong. A very long line is left out.
    pub fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.0.excerpt.as_ref().map(|(line, wrong)| (line.as_str(), wrong.clone()))
    }
}
