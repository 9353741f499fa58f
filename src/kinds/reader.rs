//! The one way in for puzzles in any format.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use super::domino::read::Level;
use super::matrix::Cover;
use super::{Format, Puzzle};
use crate::error::{Error, Result};
use crate::text::words::listed;
use crate::text::{Input, Size};

/// Reads puzzles in any [`Format`], as the `gavotte` command does.
///
/// Input is UTF-8, or UTF-16 with a byte-order mark, and may be gzipped. Input without a puzzle is an error. Errors in the text
/// have a [position](Error::position), and where a remedy names a flag of the command, there is a method of
/// that name here; `--input` is [`format`](Self::format).
///
/// ```
/// use gavotte::{Format, Puzzle, Reader, Solver};
///
/// let contents = Reader::new().read("2 0 1 0\n1 2 1 2\n1 2 0 0\n".as_bytes())?;
/// let [Puzzle::Board(board)] = &contents.puzzles[..] else { panic!("this is one layout") };
/// assert_eq!(Solver::new(board).count().total(), Some(&1.into()));
///
/// let contents = Reader::new().format(Format::Matrix).secondary(1).read("101\n010\n".as_bytes())?;
/// let [Puzzle::Matrix(problem)] = &contents.puzzles[..] else { panic!("this is one matrix") };
/// assert_eq!(problem.to_string(), "c1 c2 | c3\nc1 c3\nc2\n");
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    pub(crate) format: Option<Format>,
    pub(crate) size: Option<Size>,
    pub(crate) set: Option<u8>,
    pub(crate) secondary: usize,
    pub(crate) level: Option<Level>,
    pub(crate) cover: Option<Cover>,
    pub(crate) as_judge: bool,
    pub(crate) leave: Vec<String>,
}

/// Takes what a reader finds, and breaks to stop it.
pub type Sink<'a> = &'a mut dyn FnMut(Found) -> ControlFlow<()>;

/// What a [`Reader`] comes across.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "nearly all are puzzles, and each is handed over at once")]
pub enum Found {
    /// The next puzzle.
    Puzzle(Puzzle),
    /// A warning: something that the user should know, but that is no error.
    Note(String),
}

/// All that a [`Reader`] found, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contents {
    /// At least one puzzle.
    pub puzzles: Vec<Puzzle>,
    /// The [warnings](Found::Note).
    pub notes: Vec<String>,
}

impl Contents {
    fn add(&mut self, found: Found) -> ControlFlow<()> {
        match found {
            Found::Puzzle(puzzle) => self.puzzles.push(puzzle),
            Found::Note(note) => self.notes.push(note),
        }
        ControlFlow::Continue(())
    }
}

impl Reader {
    /// A reader that tells the format from a file's extension, or else from the content.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the format.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Gives the size of each grid that has no line with its own.
    pub fn size(self, rows: usize, columns: usize) -> Self {
        Self { size: Some(Size { rows, columns }), ..self }
    }

    /// Says that each grid is a layout of the double-`top` set.
    pub fn set(self, top: u8) -> Self {
        Self { set: Some(top), ..self }
    }

    /// Makes this many of the last columns of a [`Format::Matrix`] secondary.
    pub fn secondary(self, columns: usize) -> Self {
        Self { secondary: columns, ..self }
    }

    /// Says how often the items of a [`Format::Matrix`], a [`Format::Orlib`] or a [`Format::Table`] are covered. Other formats refuse it.
    pub fn cover(self, cover: Cover) -> Self {
        Self { cover: Some(cover), ..self }
    }

    /// Reads grids as the judge of UVa 211 does: every 56 numbers are a 7×8 layout, whatever the line breaks.
    pub fn as_judge(self, as_judge: bool) -> Self {
        Self { as_judge, ..self }
    }

    /// Takes only this level of each day of Pips.
    pub fn level(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Keeps the cell of a packing open that has this label, in place of those that its file names. It may be called again.
    pub fn leave(mut self, label: &str) -> Self {
        self.leave.push(label.to_owned());
        self
    }

    /// Reads a stream to its end. For a text, pass [its bytes](str::as_bytes).
    pub fn read(&self, source: impl Read) -> Result<Contents> {
        let mut contents = Contents::default();
        self.visit(source, |found| contents.add(found)).map(|()| contents)
    }

    /// Reads a whole file.
    pub fn read_file(&self, path: impl AsRef<Path>) -> Result<Contents> {
        let mut contents = Contents::default();
        self.visit_file(path, |found| contents.add(found)).map(|()| contents)
    }

    /// Hands over each puzzle and note as it is read, until the visitor breaks. Puzzles that come before
    /// an error are still handed over, unless nothing has shown yet that the format was guessed right.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use gavotte::{Found, Reader};
    ///
    /// let mut puzzles = 0;
    /// let outcome = Reader::new().visit("1:001011\n1:011001\n1:0110\n".as_bytes(), |found| {
    ///     puzzles += usize::from(matches!(found, Found::Puzzle(_)));
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!((puzzles, outcome.unwrap_err().position()), (2, Some((3, 3))));
    /// ```
    pub fn visit(&self, source: impl Read, mut visitor: impl FnMut(Found) -> ControlFlow<()>) -> Result<()> {
        self.visit_input(&mut Input::new(source)?, self.format, &mut visitor)
    }

    /// Like [`Self::visit`], for text that is already decoded. A program that reads no other way does without the
    /// decoder and its tables.
    pub fn visit_text(&self, text: &str, mut visitor: impl FnMut(Found) -> ControlFlow<()>) -> Result<()> {
        self.visit_input(&mut Input::of_text(text), self.format, &mut visitor)
    }

    /// Like [`Self::visit`], for a file.
    pub fn visit_file(
        &self,
        path: impl AsRef<Path>,
        mut visitor: impl FnMut(Found) -> ControlFlow<()>,
    ) -> Result<()> {
        let named = self.format.or_else(|| Format::of_extension(path.as_ref()));
        self.visit_input(&mut Input::of_file(path.as_ref())?, named, &mut visitor)
    }

    fn visit_input(&self, input: &mut Input, named: Option<Format>, visitor: Sink) -> Result<()> {
        let syntax = named.map_or_else(|| Format::of_content(input, self), Ok)?.syntax();
        if self.cover.is_some() && !syntax.takes_cover {
            let formats = Format::ALL.iter().filter(|format| format.syntax().takes_cover);
            let flags = listed(formats.map(|format| format!("--input {}", format.name())), "or");
            let message = format!("--cover does not apply to {}", syntax.content);
            return Err(Error::invalid(message, format!("leave it out, or use it with {flags}")));
        }
        if !self.leave.is_empty() && !syntax.takes_leave {
            return Err(nothing_to_leave(syntax.content));
        }
        let (mut is_empty, mut flow) = (true, ControlFlow::Continue(()));
        let outcome = (syntax.read)(input, &Self { format: named, ..self.clone() }, &mut |found| {
            is_empty &= !matches!(found, Found::Puzzle(_));
            flow = visitor(found);
            flow
        });
        let outcome = outcome.and_then(|()| match is_empty && flow.is_continue() {
            true => {
                Err(Error::invalid("there is no puzzle here", format!("put in {}", syntax.content)).at(1, 1))
            }
            false => Ok(()),
        });
        outcome.map_err(|error| match syntax.if_misread {
            Some(advice) if named.is_none() && error.position().is_some() => error.advising(advice),
            _ => error,
        })
    }
}

pub fn nothing_to_leave(content: &str) -> Error {
    Error::invalid(format!("--leave does not apply to {content}"), "use it with a packing that has `labels`")
}

/// Hands over the one puzzle of a file, after the notes on it.
pub fn hand_over(notes: impl IntoIterator<Item = String>, puzzle: Puzzle, sink: Sink) -> Result<()> {
    let _ = notes.into_iter().map(Found::Note).chain([Found::Puzzle(puzzle)]).try_for_each(sink);
    Ok(())
}
