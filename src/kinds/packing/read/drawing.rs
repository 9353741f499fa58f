//! A piece, a board or its labels as they are drawn: a mark for each cell, `.` for none, and a blank line between layers.
//!
//! Squares and balls follow each other in a row, and spaces are passed over where they cannot be meant as gaps in the
//! shape. Triangles and hexagons are placed by where their marks stand in the line.

use std::ops::Range;

use itertools::Itertools;

use super::ruler::Ruler;
use crate::error::Error;
use crate::geometry::cuboid::Cuboid;
use crate::geometry::lattice::Frame;
use crate::limits;
use crate::packing::{Cell, Lattice};
use crate::text::row::characters;
use crate::text::toml::{Mistake, Reading};

pub struct Drawing<'a> {
    pub frame: Frame,
    /// Layers, rows and columns, with those that hold only dots.
    pub sides: [usize; 3],
    /// In reading order, without the dots. A triangle that shows which way it points has become `#`.
    pub marks: Vec<Mark<'a>>,
    /// Among squares or in one layer of balls, the first row or layer that is not as large as the first.
    pub unevenness: Option<Mistake>,
}

pub struct Mark<'a> {
    pub text: &'a str,
    pub cell: Cell,
    /// Where its row stands in the file.
    pub bytes: Range<usize>,
}

impl Mark<'_> {
    pub fn mistake(&self, message: impl std::fmt::Display, remedy: &str) -> Mistake {
        (Error::invalid(message, remedy), self.bytes.clone())
    }
}

struct Row<'a> {
    text: &'a str,
    /// Each with the number of characters before it in the line.
    marks: Vec<(&'a str, usize)>,
    /// Its first cell.
    start: Cell,
    bytes: Range<usize>,
}

impl Row<'_> {
    fn indent(&self) -> &str {
        &self.text[..self.text.len() - self.text.trim_start().len()]
    }

    fn mistake(&self, message: impl std::fmt::Display, remedy: &str) -> Mistake {
        (Error::invalid(message, remedy), self.bytes.clone())
    }
}

impl<'a> Drawing<'a> {
    /// `bytes` is where the `drawing` stands in the `file`. A word that `is_name` is one mark, and any other is a mark
    /// for each character.
    pub fn read(
        drawing: &'a str,
        bytes: Range<usize>,
        file: &str,
        lattice: Lattice,
        is_name: &dyn Fn(&str) -> bool,
    ) -> Reading<Self> {
        let rows = rows(drawing, bytes.clone(), file, is_name)?;
        if rows.is_empty() {
            return Err((Error::invalid("the drawing is empty", "draw each cell as `#`"), bytes));
        }
        let ruler = Ruler::of(&rows.iter().map(|row| &row.marks[..]).collect_vec(), lattice);
        let (mut marks, mut sides, mut has_dots) = (Vec::new(), [1; 3], false);
        for row in &rows {
            if lattice.is_staggered() && row.start.layer() > 0 {
                return Err(
                    row.mistake(format!("{} have no layers", lattice.name()), "remove the blank line")
                );
            }
            for (place, &(text, before)) in row.marks.iter().enumerate() {
                let column = ruler.as_ref().map_or(place, |ruler| ruler.column((text, before)));
                let cell = Cell::new(row.start.row(), column).in_layer(row.start.layer());
                sides = [0, 1, 2].map(|axis| sides[axis].max(cell.0[axis] as usize + 1));
                has_dots |= text == ".";
                if text == "\\" {
                    let remedy = r###"`\n` starts a row only between double quotes, as in "##\n#.""###;
                    return Err(row.mistake("`\\` is not a cell", remedy));
                }
                marks.extend((text != ".").then(|| Mark { text, cell, bytes: row.bytes.clone() }));
            }
        }
        let unevenness = uneven_row(&rows).or_else(|| uneven_layer(&rows));
        let has_words = marks.iter().any(|mark| mark.text.chars().nth(1).is_some());
        // A mark that means nothing is the more telling mistake, and the caller names it.
        let has_strays = marks.iter().any(|mark| !["#", "?"].contains(&mark.text) && !is_name(mark.text));
        let may_hide_gaps = !has_strays && !has_words && (unevenness.is_some() || !has_dots);
        match lattice {
            Lattice::Squares if may_hide_gaps => check_spaces(&rows)?,
            // Each layer of balls may be set in, as it lies.
            Lattice::Spheres if may_hide_gaps => layers(&rows).try_for_each(check_spaces)?,
            _ => {}
        }
        if lattice == Lattice::Spheres && centre_layers(&mut marks) {
            sides = [0, 1, 2]
                .map(|axis| marks.iter().map(|mark| mark.cell.0[axis] as usize + 1).max().unwrap_or(1));
        }
        let is_box = lattice == Lattice::Squares || (lattice == Lattice::Spheres && sides[0] == 1);
        let frame = frame(&mut marks, lattice, is_name)?;
        Ok(Self { frame, sides, marks, unevenness: unevenness.filter(|_| is_box) })
    }
}

fn rows<'a>(
    drawing: &'a str,
    bytes: Range<usize>,
    file: &str,
    is_name: &dyn Fn(&str) -> bool,
) -> Reading<Vec<Row<'a>>> {
    let (mut rows, mut next, mut cursor) = (Vec::new(), Cell::new(0, 0), bytes.start);
    for text in drawing.lines().map(str::trim_end) {
        if text.is_empty() {
            next = Cell::new(0, 0).in_layer(next.layer() + usize::from(next.row() > 0));
            continue;
        }
        // The parser hands over the string unescaped, so each row is looked for again in the file.
        let written = text.trim_start();
        let found = file.get(cursor..bytes.end).and_then(|rest| rest.find(written));
        let start = found.map(|skipped| cursor + skipped);
        cursor = start.map_or(bytes.end, |start| start + written.len());
        let bytes = start.map_or(bytes.clone(), |start| start..cursor);
        let marks = marks(text, is_name);
        if marks.len() > limits::SIDE || next.row().max(next.layer()) == limits::SIDE {
            return Err((Error::too_large("the length of a side", limits::SIDE), bytes));
        }
        rows.push(Row { text, marks, start: next, bytes });
        next = Cell::new(next.row() + 1, 0).in_layer(next.layer());
    }
    Ok(rows)
}

/// It gives up soon after the longest side that there may be.
fn marks<'a>(row: &'a str, is_name: &dyn Fn(&str) -> bool) -> Vec<(&'a str, usize)> {
    let (mut marks, mut before) = (Vec::new(), 0);
    for word in row.split(char::is_whitespace) {
        let length = word.chars().count();
        if word.contains(|mark| !"#.?".contains(mark)) && is_name(word) {
            marks.push((word, before));
        } else {
            marks.extend(characters(word).zip(before..).take(limits::SIDE + 1));
        }
        before += length + 1;
        if marks.len() > limits::SIDE {
            break;
        }
    }
    marks
}

/// People draw a pyramid from either end, and may centre its layers. So if there are three layers or more, each a full
/// rectangle with one ball more or less each way than the last, each is moved onto the middle of the last.
fn centre_layers(marks: &mut [Mark]) -> bool {
    let extent = |layer: &[Mark]| Cuboid::around(layer.iter().map(|mark| mark.cell.0));
    let is_same_layer = |one: &Mark, other: &Mark| one.cell.layer() == other.cell.layer();
    let extents = marks.chunk_by(is_same_layer).map(extent).collect_vec();
    let is_step = |[below, above]: [Cuboid; 2]| {
        let growth = [1, 2].map(|axis| i64::from(above.sides[axis]) - i64::from(below.sides[axis]));
        above.corner[0] == below.corner[0] + 1 && [[1, 1], [-1, -1]].contains(&growth)
    };
    let are_full = extents.iter().map(|extent| extent.volume()).sum::<usize>() == marks.len();
    if extents.len() < 3 || !are_full || !extents.windows(2).all(|pair| is_step([pair[0], pair[1]])) {
        return false;
    }
    // A layer that is larger than the one below starts a row and a column earlier.
    let grows = |pair: &[Cuboid]| u32::from(pair[1].sides[1] > pair[0].sides[1]);
    for (place, layer) in marks.chunk_by_mut(is_same_layer).enumerate() {
        let start: u32 = extents[place..].windows(2).map(grows).sum();
        for mark in layer {
            let [_, row, column] = extents[place].offset(mark.cell.0);
            mark.cell.0 = [mark.cell.0[0], start + row, start + column];
        }
    }
    true
}

/// The first hexagon fixes where the others may be. So does the first triangle that shows which way it points, or
/// else the very first, which then points up.
fn frame(marks: &mut [Mark], lattice: Lattice, is_name: &dyn Fn(&str) -> bool) -> Reading<Frame> {
    let is_odd = |mark: &Mark| match (lattice, mark.text) {
        (Lattice::Hexagons, _) | (Lattice::Triangles, "^" | "▲" | "△") => Some(false),
        (Lattice::Triangles, "v" | "▼" | "▽") => Some(true),
        (Lattice::Triangles, "V") if !is_name("V") => Some(true),
        _ => None,
    };
    let first = marks.iter().find(|mark| is_odd(mark).is_some()).or(marks.first());
    let is_shifted = |mark: &Mark| Frame::of(lattice).is_odd(mark.cell.0) != is_odd(mark).unwrap_or(false);
    let frame = Frame { lattice, is_shifted: first.is_some_and(is_shifted) };
    let mut previous = None;
    for mark in marks {
        let is_crowded = previous.replace(mark.cell) == Some(mark.cell);
        if is_crowded || is_odd(mark).is_some_and(|is_odd| is_odd != frame.is_odd(mark.cell.0)) {
            let remedy = match lattice {
                Lattice::Triangles => {
                    "let `^` and `v` take turns along each row and each column, with `.` for a gap"
                }
                _ => {
                    "space the hexagons evenly, single marks with one space, and shift each row by half a cell against the one above"
                }
            };
            return Err(mark.mistake(format!("the {} of this row are out of line", lattice.name()), remedy));
        }
        if lattice == Lattice::Triangles && is_odd(mark).is_some() {
            mark.text = "#";
        }
    }
    Ok(frame)
}

fn layers<'a>(rows: &'a [Row]) -> impl Iterator<Item = &'a [Row<'a>]> {
    rows.chunk_by(|one, other| one.start.layer() == other.start.layer())
}

fn uneven_row(rows: &[Row]) -> Option<Mistake> {
    let first = rows[0].marks.len();
    let row = rows.iter().find(|row| row.marks.len() != first)?;
    Some(row.mistake(
        format!("this row is {} long, but the first is {first}", row.marks.len()),
        "fill it up with `.`",
    ))
}

fn uneven_layer(rows: &[Row]) -> Option<Mistake> {
    let mut layers = layers(rows);
    let first = layers.next()?.len();
    let layer = layers.find(|layer| layer.len() != first)?;
    let message = format!("this layer is {} high, but the first is {first}", layer.len());
    Some(layer[0].mistake(message, "a blank line starts a new layer: remove it, or add rows of `.`"))
}

/// Where dots do not fill out the drawing, all rows must be indented alike, and spaced alike.
fn check_spaces(rows: &[Row]) -> Reading<()> {
    let is_spaced = rows.iter().any(|row| row.text.trim().contains(char::is_whitespace));
    let is_regular = |row: &Row| {
        let spaces = row.text.trim().split(char::is_whitespace).count() - 1;
        let is_even = spaces + 1 == row.marks.len() && row.text.split_whitespace().count() == row.marks.len();
        row.indent() == rows[0].indent() && (!is_spaced || is_even)
    };
    rows.iter().find(|row| !is_regular(row)).map_or(Ok(()), |row| {
        let remedy = r#"draw every gap as `.`, and indent and space all rows alike; for hexagons add `grid = "hexagons"`"#;
        Err(row.mistake("the spaces in this drawing could be gaps in the shape", remedy))
    })
}
