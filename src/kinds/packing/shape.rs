//! Sets of cells apart from where they lie, and the ways to turn them.

use itertools::Itertools;

use super::{Cell, Piece};
use crate::geometry::cuboid::Point;
use crate::geometry::lattice::{Frame, Lattice};
use crate::geometry::motion::{Motion, Vector};
use crate::sorting::InOrder;

/// Ascending points, pushed against the first layer, row and column.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    pub points: Vec<Point>,
    pub sides: [u32; 3],
    /// As in a [`Frame`]. The shape fits only where the board is shifted alike.
    pub is_shifted: bool,
}

/// A shape, and the colour of each of its points.
pub type Painted = (Shape, Vec<Option<char>>);

impl Shape {
    /// The shape that a motion makes of some cells, and for each of its points the place of the cell that went there.
    pub fn moved(frame: Frame, points: &[Point], motion: Motion) -> (Self, Vec<usize>) {
        let images: Vec<Vector> =
            points.iter().map(|&point| frame.lattice.coordinates(motion.of(frame.centre(point)))).collect();
        let span = |axis: usize| images.iter().map(|image| image[axis]).minmax().into_option();
        let spans = [0, 1, 2].map(|axis| span(axis).unwrap_or_default());
        let sources = (0..points.len()).in_order_by(|&place| images[place]).collect_vec();
        let point = |&place: &usize| [0, 1, 2].map(|axis| (images[place][axis] - spans[axis].0) as u32);
        let shape = Self {
            points: sources.iter().map(point).collect(),
            sides: spans.map(|(least, most)| (most - least + 1) as u32),
            is_shifted: frame.lattice.is_staggered() && (spans[1].0 + spans[2].0) % 2 != 0,
        };
        (shape, sources)
    }

    pub fn frame(&self, lattice: Lattice) -> Frame {
        Frame { lattice, is_shifted: self.is_shifted }
    }
}

impl Piece {
    /// How its rows and columns lie on a lattice. Hexagons are wherever the first one is.
    pub(super) fn frame(&self, lattice: Lattice) -> Frame {
        let frame = Frame::of(lattice);
        match (lattice, self.cells.first()) {
            (Lattice::Hexagons, Some(first)) => frame.starting_at(first.0),
            _ => frame,
        }
    }

    pub(super) fn moved(&self, lattice: Lattice, motion: Motion) -> Painted {
        let points = self.cells.iter().map(|cell| cell.0).collect_vec();
        let (shape, sources) = Shape::moved(self.frame(lattice), &points, motion);
        (shape, sources.into_iter().map(|place| self.colours[place]).collect())
    }

    /// The distinct shapes that it can be turned into, ascending; with `as_mirror_image`, those of its mirror image.
    pub(super) fn orientations(
        &self,
        lattice: Lattice,
        is_solid: bool,
        as_mirror_image: bool,
    ) -> Vec<Painted> {
        let mirror = lattice.motions().find(|&motion| lattice.mirrors(motion) && lattice.is_level(motion));
        let turns = lattice.turns(self.is_one_sided && !is_solid);
        let motions =
            turns.map(|turn| mirror.filter(|_| as_mirror_image).map_or(turn, |mirror| turn.then(mirror)));
        motions.map(|motion| self.moved(lattice, motion)).in_order().dedup().collect()
    }
}

/// The sets of these ascending cells that hang together. Each starts with its first cell.
pub fn joined_parts(frame: Frame, cells: &[Cell]) -> Vec<Vec<Cell>> {
    let (mut is_seen, steps, mut parts) = (vec![false; cells.len()], frame.lattice.steps(), Vec::new());
    for first in 0..cells.len() {
        let (mut part, mut fresh) = (Vec::new(), vec![first]);
        while let Some(place) = fresh.pop() {
            if !std::mem::replace(&mut is_seen[place], true) {
                part.push(cells[place]);
                fresh.extend(
                    cells[place].neighbours(frame, &steps).filter_map(|cell| cells.binary_search(&cell).ok()),
                );
            }
        }
        parts.extend((!part.is_empty()).then_some(part));
    }
    parts
}
