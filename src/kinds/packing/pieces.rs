//! Cells in space, pieces, and a piece laid on cells.

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use itertools::Itertools;

use super::PieceSet;
use crate::geometry;
use crate::geometry::cuboid::Point;
use crate::geometry::lattice::Frame;
use crate::geometry::motion::Vector;
use crate::sorting::InOrder;

/// A cell of a packing or of a piece. Rows, columns and layers count from 0, and cells sort in reading order,
/// layer by layer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub(super) Point);

impl Cell {
    /// The cell at this row and column of a flat board, or of the first layer.
    pub fn new(row: usize, column: usize) -> Self {
        Self(geometry::Cell::new(row, column).point())
    }

    /// The same row and column in another layer.
    #[must_use]
    pub fn in_layer(self, layer: usize) -> Self {
        Self([u32::try_from(layer).unwrap_or(u32::MAX), self.0[1], self.0[2]])
    }

    /// Its row, from the top.
    pub fn row(self) -> usize {
        self.square().row()
    }

    /// Its column, from the left.
    pub fn column(self) -> usize {
        self.square().column()
    }

    /// Its layer, which is 0 on a flat board.
    pub fn layer(self) -> usize {
        self.0[0] as usize
    }

    /// Where it is within its layer.
    pub(crate) fn square(self) -> geometry::Cell {
        geometry::Cell::at(self.0)
    }

    /// The cells that touch it, given the `steps` of the lattice.
    pub(super) fn neighbours(self, frame: Frame, steps: &[Vector]) -> impl Iterator<Item = Self> {
        let centre = frame.centre(self.0);
        steps
            .iter()
            .filter_map(move |step| frame.point([0, 1, 2].map(|axis| centre[axis] + step[axis])).map(Self))
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Cell {{ row: {}, column: {}, layer: {} }}", self.row(), self.column(), self.layer())
    }
}

/// How many of a piece a solution uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Copies {
    pub least: u32,
    /// `None` is no limit.
    pub most: Option<u32>,
}

impl Copies {
    pub const ANY: Self = Self { least: 0, most: None };

    pub fn exactly(copies: u32) -> Self {
        Self { least: copies, most: Some(copies) }
    }

    /// The number, if there is no choice.
    pub fn exact(self) -> Option<u32> {
        self.most.filter(|&most| most == self.least)
    }

    /// What is left when so many are laid.
    pub fn less(self, laid: u32) -> Self {
        Self { least: self.least.saturating_sub(laid), most: self.most.map(|most| most.saturating_sub(laid)) }
    }
}

impl fmt::Display for Copies {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.least, self.most) {
            (0, None) => write!(out, "any number"),
            (least, None) => write!(out, "at least {least}"),
            (least, Some(most)) if least == most => write!(out, "{least}"),
            (0, Some(most)) => write!(out, "at most {most}"),
            (least, Some(most)) => write!(out, "{least} to {most}"),
        }
    }
}

/// A named shape, and how many of it a solution uses.
///
/// A piece may be turned, and on a flat board turned over, but a solid is never replaced by its mirror image.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Piece {
    pub(crate) name: Arc<str>,
    /// Distinct and ascending.
    pub(crate) cells: Vec<Cell>,
    /// By cell.
    pub(crate) colours: Vec<Option<char>>,
    pub(crate) copies: Copies,
    pub(crate) is_one_sided: bool,
    /// The set that it comes from, which suits only some lattices.
    pub(super) set: Option<PieceSet>,
}

impl Piece {
    /// One piece with the shape of these cells, wherever they lie. They need not touch.
    pub fn new(name: &str, cells: impl IntoIterator<Item = Cell>) -> Self {
        let cells = cells.into_iter().in_order().dedup().collect_vec();
        let colours = vec![None; cells.len()];
        Self { name: name.into(), cells, colours, copies: Copies::exactly(1), is_one_sided: false, set: None }
    }

    /// Uses exactly this many copies, which are interchangeable.
    pub fn copies(self, copies: u32) -> Self {
        Self { copies: Copies::exactly(copies), ..self }
    }

    /// Uses any number of copies, or none.
    pub fn any_copies(self) -> Self {
        Self { copies: Copies::ANY, ..self }
    }

    /// Uses a number of copies in a range, such as `0..=1` or `2..`.
    pub fn copies_between(self, range: impl RangeBounds<u32>) -> Self {
        let least = match range.start_bound() {
            Bound::Included(&least) => least,
            Bound::Excluded(before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let copies = match range.end_bound() {
            Bound::Included(&most) => Copies { least, most: Some(most) },
            Bound::Excluded(0) => Copies { least: least.max(1), most: Some(0) },
            Bound::Excluded(after) => Copies { least, most: Some(after - 1) },
            Bound::Unbounded => Copies { least, most: None },
        };
        Self { copies, ..self }
    }

    /// Gives those of its cells a colour, on every side. They may then lie only on cells of that colour or of none.
    pub fn coloured(mut self, colour: char, cells: impl IntoIterator<Item = Cell>) -> Self {
        for place in cells.into_iter().filter_map(|cell| self.cells.binary_search(&cell).ok()) {
            self.colours[place] = Some(colour);
        }
        self
    }

    /// Forbids turning it over on a flat board. In a solid this changes nothing.
    pub fn one_sided(self) -> Self {
        Self { is_one_sided: true, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its cells, as it was drawn.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

/// A piece laid on some cells.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    pub(super) cells: Vec<Cell>,
    pub(super) name: Arc<str>,
}

impl Placement {
    /// The piece of this name on these cells.
    pub fn new(name: &str, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { cells: cells.into_iter().in_order().collect(), name: name.into() }
    }

    /// The name of its piece.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its cells, in ascending order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}
