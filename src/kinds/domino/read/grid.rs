//! Layouts as rows of pips, any number of them in a file.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};

use itertools::Itertools;

use super::caption::Captions;
use crate::domino::{Board, Spot};
use crate::error::{Error, Result};
use crate::kinds::{Found, Puzzle, Reader, Sink, Syntax};
use crate::limits;
use crate::text::line::Line;
use crate::text::{Input, Size, row};

pub fn pips(word: &str) -> Result<u8> {
    match row::whole(word) {
        Some(pips) if pips <= limits::PIPS.into() => Ok(pips as u8),
        Some(_) => Err(Error::too_large(format!("a cell with {word} pips"), limits::PIPS)),
        _ => Err(Error::invalid(
            format!("`{word}` is not a number of pips"),
            "write a whole number from 0, or `.` for a hole",
        )),
    }
}

enum Content {
    Row(Vec<Spot>),
    Size(Size),
    Wrong(Error),
}

/// A row or a size, and where it stood.
struct Entry {
    content: Content,
    number: usize,
    text: String,
    gaps: Vec<usize>,
}

impl Entry {
    fn line(&self) -> Line<'_> {
        Line { number: self.number, text: &self.text }
    }

    fn locate(&self, error: Error) -> Error {
        self.line().locate(error, self.text.trim())
    }

    fn spots(&self) -> Option<&[Spot]> {
        if let Content::Row(spots) = &self.content { Some(spots) } else { None }
    }
}

struct Grids<'a, 'i> {
    input: &'a mut Input<'i>,
    reader: &'a Reader,
    /// The latest line with its number, and the bytes of it whose rows are not yet in `ahead`.
    line: (usize, String),
    unread: Range<usize>,
    ahead: VecDeque<Entry>,
    captions: Captions,
    /// The width of the last layout, if it was taller than wide.
    tall_width: Option<usize>,
}

pub const SYNTAX: Syntax = Syntax {
    if_misread: Some(
        "if this is not a grid of pips, name the format, as with --input sudoku, --input dlx, --input table, --input matrix or --input orlib",
    ),
    ..Syntax::new("grid", "a grid of pips", read)
};

/// So many layouts with the wrong pips may wait for one that shows that the file is of layouts at all.
const MOST_IN_DOUBT: usize = 1 << 16;

fn read(input: &mut Input, reader: &Reader, sink: Sink) -> Result<()> {
    match reader {
        Reader { as_judge: true, .. } => read_as_judge(input, sink),
        Reader { format: None, size: None, set: None, .. } => read_in_doubt(input, reader, sink),
        _ => read_layouts(input, reader, sink),
    }
}

/// Any numbers can be cut into layouts with the wrong pips. Those wait, so that a file of another format gets
/// its error and no result.
fn read_in_doubt(input: &mut Input, reader: &Reader, sink: Sink) -> Result<()> {
    let (mut waiting, mut is_first, mut is_believed) = (Vec::new(), true, false);
    read_layouts(input, reader, &mut |found| {
        if !is_believed && let Found::Puzzle(Puzzle::Board(board)) = &found {
            if std::mem::take(&mut is_first) && board.cells().all(|cell| board.given(cell) <= Some(1)) {
                let doubt = "this is read as a layout of pips; for a matrix of 0 and 1, give --input matrix";
                waiting.push(Found::Note(doubt.to_owned()));
            }
            is_believed = board.obstacle().is_none() || waiting.len() >= MOST_IN_DOUBT;
        }
        waiting.push(found);
        if is_believed { waiting.drain(..).try_for_each(&mut *sink) } else { ControlFlow::Continue(()) }
    })?;
    let _ = waiting.into_iter().try_for_each(sink);
    Ok(())
}

fn read_layouts(input: &mut Input, reader: &Reader, sink: Sink) -> Result<()> {
    let (line, ahead, captions) = Default::default();
    let mut grids = Grids { input, reader, line, unread: 0..0, ahead, captions, tall_width: None };
    while grids.has(0)? {
        if hand_over(Some(grids.layout()?), &mut grids.captions, sink)?.is_break() {
            return Ok(());
        }
    }
    hand_over(None, &mut grids.captions, sink).map(drop)
}

/// Passes on a layout that ends on some line, or at the end of the file only what is left to say.
fn hand_over(layout: Option<(Board, usize)>, captions: &mut Captions, sink: Sink) -> Result<ControlFlow<()>> {
    let note = captions.settle(layout.as_ref().map(|(board, line)| (board, *line)))?;
    Ok(note
        .into_iter()
        .chain(layout.map(|(board, _)| Found::Puzzle(Puzzle::Board(board))))
        .try_for_each(sink))
}

fn content(line: Line, text: &str) -> Content {
    // Most rows are single digits with single spaces.
    let (bytes, pips_at) = (text.as_bytes(), |byte: &u8| Spot::Given(byte - b'0'));
    if bytes.len() > 4 && bytes.chunks(2).all(|pair| matches!(pair, [b'0'..=b'9'] | [b'0'..=b'9', b' '])) {
        return Content::Row(bytes.iter().step_by(2).map(pips_at).collect());
    }
    if let Some(size) = Size::of_line(text) {
        return Content::Size(size);
    }
    let spot = |word| {
        if word == "." {
            Ok(Spot::Hole)
        } else {
            pips(word).map(Spot::Given).map_err(|error| line.locate(error, word))
        }
    };
    row::entries(text)
        .take(limits::SIDE + 1)
        .map(spot)
        .try_collect()
        .map_or_else(Content::Wrong, Content::Row)
}

impl Grids<'_, '_> {
    /// Reads ahead, and says whether there is an entry at this place.
    fn has(&mut self, place: usize) -> Result<bool> {
        while self.ahead.len() <= place {
            let line = Line { number: self.line.0, text: &self.line.1 };
            if let Some(text) = row::split_rows(&line.text[self.unread.clone()]).next() {
                self.unread.start = line.span(text).end;
                // A line of many rows is not copied for each.
                let shown = if line.text.len() <= 4 * text.len() + 80 { line.text } else { "" };
                self.ahead.push_back(Entry {
                    content: content(line, text),
                    number: line.number,
                    text: shown.to_owned(),
                    gaps: row::gaps(shown),
                });
                continue;
            }
            let Some(line) = self.input.next_line()? else { return Ok(false) };
            self.unread = line.span(row::table(line.text));
            self.line.0 = line.number;
            line.text.clone_into(&mut self.line.1);
            // Refused in its turn, so that the layouts before it are still handed over.
            if self.unread.is_empty()
                && let Err(error) = self.captions.pass_over(line)
            {
                let (text, gaps) = Default::default();
                self.ahead.push_back(Entry {
                    content: Content::Wrong(error),
                    number: line.number,
                    text,
                    gaps,
                });
            }
        }
        Ok(true)
    }

    /// Takes the next layout, and gives the number of its last line. There must be an entry.
    fn layout(&mut self) -> Result<(Board, usize)> {
        let (mut size, mut start) = (self.reader.size, 0);
        if let Content::Size(own) = self.ahead[0].content {
            own.check().map_err(|error| self.ahead[0].locate(error))?;
            (size, start) = (Some(own), 1);
        }
        let first_row = self.row(start, None, || "a size is not followed by a layout".to_owned())?.len();
        let columns = size.map_or(first_row, |size| size.columns);
        if first_row != columns {
            let message = format!("this row has {first_row} entries, but the size says {columns} columns");
            return Err(
                self.ahead[start].locate(Error::invalid(message, "give the size as rows, then columns"))
            );
        }
        Size { rows: 1, columns }.check().map_err(|error| self.ahead[start].locate(error))?;
        let cells = self.reader.set.map(|top| (usize::from(top) + 1) * (usize::from(top) + 2));
        let rows = match size {
            Some(size) => Some(size.rows),
            None if cells.is_some() => None,
            None => Some(self.likely_rows(columns)?),
        };

        let (mut spots, mut taken) = (Vec::with_capacity(columns * (columns + 1)), 0);
        let filled = |spots: &[Spot]| spots.iter().filter(|&&spot| spot != Spot::Hole).count();
        while rows.map_or_else(|| taken <= limits::SIDE && Some(filled(&spots)) < cells, |rows| taken < rows)
        {
            let cut_short = || match rows {
                Some(rows) => format!("this layout is cut short after {taken} of its {rows} rows"),
                None => format!("this layout is cut short after {taken} rows"),
            };
            spots.extend_from_slice(self.row(start + taken, Some(start), cut_short)?);
            taken += 1;
        }
        let board = match (self.reader.set, cells) {
            _ if size.is_none() && cells.is_none() && spots.contains(&Spot::Hole) => Err(Error::invalid(
                "a layout with holes needs a size",
                "put a line such as `7 8` above it, or give --size or --set",
            )),
            (Some(top), Some(cells)) if cells != filled(&spots) => {
                let message = format!(
                    "this layout has {} cells, but the double-{top} set covers {cells}",
                    filled(&spots)
                );
                Err(Error::invalid(message, "check --set"))
            }
            _ => Board::layout_of(columns, spots),
        };
        let board = board.map_err(|error| self.ahead[0].locate(error))?;
        let last_line = self.ahead.drain(..start + taken).next_back().map_or(0, |entry| entry.number);
        Ok((board, last_line))
    }

    /// The row at a place, which must be as long as the one at `first`.
    fn row(
        &mut self,
        place: usize,
        first: Option<usize>,
        missing: impl FnOnce() -> String,
    ) -> Result<&[Spot]> {
        self.has(place)?;
        let width =
            first.and_then(|first| Some((self.ahead[first].number, self.ahead[first].spots()?.len())));
        match (self.ahead.get(place).map(|entry| (entry, &entry.content)), width) {
            (Some((_, Content::Wrong(error))), _) => Err(error.clone()),
            (Some((entry, Content::Row(spots))), Some((number, width))) if spots.len() != width => {
                Err(row::ragged(entry.line(), spots.len(), number, width))
            }
            (Some((entry, _)), Some((number, _)))
                if first.is_some_and(|first| self.ahead[first].gaps != entry.gaps) =>
            {
                Err(row::uneven_gaps(entry.line(), number))
            }
            (Some((_, Content::Row(spots))), _) => Ok(spots),
            _ => {
                let remedy = "add the missing rows, or put the size above the layout, as in `7 8`";
                Err(self.ahead[0].locate(Error::invalid(missing(), remedy)))
            }
        }
    }

    /// One row fewer than columns, unless one more makes a full set, or the file has been going that way.
    fn likely_rows(&mut self, columns: usize) -> Result<usize> {
        if columns < 3 {
            let error = Error::invalid(
                "a layout this narrow needs a size",
                "put a line such as `3 2` above it, or give --size",
            );
            return Err(self.ahead[0].locate(error));
        }
        let is_tall = self.is_full_set(columns + 1, columns)?
            || (self.tall_width == Some(columns) && !self.is_full_set(columns - 1, columns)?);
        self.tall_width = is_tall.then_some(columns);
        Ok(if is_tall { columns + 1 } else { columns - 1 })
    }

    /// Reads no further than the first row that rules it out.
    fn is_full_set(&mut self, rows: usize, columns: usize) -> Result<bool> {
        let (values, copies) = (rows.min(columns), rows.max(columns));
        let mut seen = [0_u16; 256];
        for place in 0..rows {
            self.has(place)?;
            let Some(spots) =
                self.ahead.get(place).and_then(Entry::spots).filter(|spots| spots.len() == columns)
            else {
                return Ok(false);
            };
            for &spot in spots {
                match spot {
                    Spot::Given(pips)
                        if usize::from(pips) < values && usize::from(seen[usize::from(pips)]) < copies =>
                    {
                        seen[usize::from(pips)] += 1
                    }
                    _ => return Ok(false),
                }
            }
        }
        Ok(true)
    }
}

/// Every 56 numbers are a 7×8 layout, whatever the line breaks.
fn read_as_judge(input: &mut Input, sink: Sink) -> Result<()> {
    let (mut spots, mut first_line) = (Vec::new(), 1);
    let mut captions = Captions::default();
    while let Some(line) = input.next_line()? {
        let mut words = row::rows(line.text).flat_map(row::entries).peekable();
        if words.peek().is_none() {
            captions.pass_over(line)?;
        }
        for word in words {
            if spots.is_empty() {
                first_line = line.number;
            }
            spots.push(Spot::Given(pips(word).map_err(|error| line.locate(error, word))?));
            if spots.len() == 56 {
                let layout = (Board::layout_of(8, std::mem::take(&mut spots))?, line.number);
                if hand_over(Some(layout), &mut captions, sink)?.is_break() {
                    return Ok(());
                }
            }
        }
    }
    if spots.is_empty() {
        return hand_over(None, &mut captions, sink).map(drop);
    }
    let message = format!("the last layout is cut short after {} of its 56 numbers", spots.len());
    Err(Error::invalid(message, "--output uva takes only whole 7×8 layouts, without size lines")
        .at(first_line, 1))
}

/// A layout as rows of pips.
pub fn write(board: &Board) -> String {
    let width = board.highest_pips().to_string().len();
    let pips = board.cells().filter_map(|cell| board.given(cell)).map(|pips| format!("{pips:width$}"));
    pips.chunks(board.columns()).into_iter().map(|mut row| row.join(" ") + "\n").collect()
}
