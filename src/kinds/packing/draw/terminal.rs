//! A packing in a terminal: outlines around the pieces, with layers side by side.

use textwrap::core::display_width;

use super::arrangement::{Arrangement, Spare};
use crate::draw::outline::{Outline, Owner, colour, painted};
use crate::geometry::cuboid::Point;
use crate::geometry::lattice::Frame;
use crate::packing::Lattice;
use crate::text::words::LINE;

/// The characters that a triangle or a hexagon has room for.
const ROOM: usize = 3;

pub struct Terminal<'a> {
    pub arrangement: &'a Arrangement<'a>,
    pub has_colour: bool,
}

impl Terminal<'_> {
    pub fn board(&self) -> Vec<String> {
        let arrangement = self.arrangement;
        let texts = arrangement.layers.iter().flatten().filter_map(|&point| arrangement.text(point));
        let width = texts.map(|text| display_width(&text)).max().unwrap_or(1) + 2;
        let pictures = arrangement.layers.iter().map(|layer| {
            let lines = match arrangement.packing.lattice().is_staggered() {
                true => self.staggered(layer),
                false => self.squares(layer, width),
            };
            arrangement.heading(layer).into_iter().chain(lines).collect()
        });
        side_by_side(pictures, 2)
    }

    /// The pieces under their names.
    pub fn tray(&self) -> Vec<String> {
        let picture = |Spare { name, frame, cells, colour: own }| {
            let mut lines = vec![String::new(); 1 + cells.last().map_or(0, |(point, _)| point[1] as usize)];
            for (point @ [_, row, column], mark) in cells {
                let (usual, width) = match frame.lattice {
                    Lattice::Squares => ("██", 2),
                    Lattice::Spheres => ("●", 2),
                    Lattice::Triangles => (if frame.is_odd(point) { "▼" } else { "▲" }, 1),
                    Lattice::Hexagons => ("●", 1),
                };
                let line = &mut lines[row as usize];
                *line += &" ".repeat((width * column as usize).saturating_sub(display_width(line)));
                *line += &mark.map_or(usual.to_owned(), String::from);
            }
            [name].into_iter().chain(lines).map(|line| painted(line, colour(own), self.has_colour)).collect()
        };
        side_by_side(self.arrangement.tray().map(picture), 3)
    }

    /// What a cell shows, in the middle of so many columns.
    fn content(&self, point: Point, width: usize) -> String {
        let (arrangement, owner) = (self.arrangement, self.arrangement.owner(point));
        let to_fill = (owner == Owner::Bare && !arrangement.is_gap(point)).then(|| "·".to_owned());
        let mut text = arrangement.text(point).or(to_fill).unwrap_or_default();
        while display_width(&text) > width {
            text.pop();
        }
        let room = width - display_width(&text);
        let text = " ".repeat(room / 2) + &text + &" ".repeat(room - room / 2);
        match owner {
            Owner::Laid(place) => painted(text, colour(arrangement.laid[place].colour), self.has_colour),
            _ => text,
        }
    }

    fn squares(&self, layer: &[Point], width: usize) -> Vec<String> {
        let extent = |axis: usize| layer.iter().map(|point| point[axis] as usize + 1).max().unwrap_or(0);
        let point = |square: crate::geometry::Cell| [layer[0][0], square.point()[1], square.point()[2]];
        let outline =
            Outline { columns: 0..extent(2), width, owner: |square| self.arrangement.owner(point(square)) };
        let content = |square| Some(self.content(point(square), width));
        let lines = (0..extent(1)).flat_map(|row| [outline.border(row), outline.row(row, content)]);
        lines.chain([outline.border(extent(1))]).collect()
    }

    fn staggered(&self, layer: &[Point]) -> Vec<String> {
        let (frame, mut canvas) = (self.arrangement.packing.frame, Vec::<Vec<String>>::new());
        let mut put = |[x, y]: [u32; 2], text: String| {
            canvas.resize(canvas.len().max(y as usize + 1), Vec::new());
            let line = &mut canvas[y as usize];
            line.resize(line.len().max(x as usize + 1), " ".to_owned());
            line[x as usize] = text;
        };
        let owner = |point| self.arrangement.owner(point);
        let on_board = layer.iter().copied().filter(|&point| owner(point) != Owner::Outside);
        for side in super::borders(frame, on_board, owner) {
            strokes(frame, side).into_iter().for_each(|(place, stroke)| put(place, stroke.to_string()));
        }
        for &point @ [_, row, column] in layer {
            let [x, y] = match frame.lattice {
                Lattice::Triangles => [3 * column + 3, 3 * row + 2 - u32::from(frame.is_odd(point))],
                _ => [2 * column + 2, 2 * row + 1],
            };
            put([x - 1, y], self.content(point, ROOM));
            put([x, y], String::new());
            put([x + 1, y], String::new());
        }
        canvas.into_iter().map(|line| line.concat()).collect()
    }
}

/// The characters that draw the side of a cell, each with its column and its line.
fn strokes(frame: Frame, [from, to]: [[u32; 2]; 2]) -> Vec<([u32; 2], char)> {
    let stroke = match (from[0] == to[0], from[1].cmp(&to[1])) {
        (true, _) => '│',
        (_, std::cmp::Ordering::Equal) => '─',
        (_, std::cmp::Ordering::Less) => '╲',
        (_, std::cmp::Ordering::Greater) => '╱',
    };
    if frame.lattice == Lattice::Hexagons {
        return vec![([from[0] + to[0], (from[1] + to[1] - 1) / 3], stroke)];
    }
    let length = 3 * (to[0] - from[0]);
    let place = |step: u32| [3 * from[0] + step, 3 * (from[1] * (length - step) + to[1] * step) / length];
    (0..=length).map(|step| (place(step), if step % length == 0 { '·' } else { stroke })).collect()
}

/// As many pictures in a row as a line has room for, `gap` columns apart.
fn side_by_side(pictures: impl Iterator<Item = Vec<String>>, gap: usize) -> Vec<String> {
    let (mut lines, mut top, mut left) = (Vec::<String>::new(), 0, LINE);
    for picture in pictures {
        let width = picture.iter().map(|line| display_width(line)).max().unwrap_or(0) + gap;
        if left + width > LINE {
            (top, left) = (lines.len(), 0);
        }
        lines.resize(lines.len().max(top + picture.len()), String::new());
        for (line, text) in lines[top..].iter_mut().zip(picture) {
            *line += &(" ".repeat(left - display_width(line)) + &text);
        }
        left += width;
    }
    lines
}
