//! Bones, cells, and a bone laid on two cells.

use std::fmt;

/// A domino. Its ends have no order: 3-5 and 5-3 are one bone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bone([u8; 2]);

impl Bone {
    /// The bone with these pips on its ends.
    pub fn new(one: u8, other: u8) -> Self {
        Self([one.min(other), one.max(other)])
    }

    /// The pips on its ends, the smaller first.
    pub fn pips(self) -> [u8; 2] {
        self.0
    }

    pub(crate) fn weight(self) -> i64 {
        i64::from(self.0[0]) + i64::from(self.0[1])
    }

    /// The ways to lay it on two given cells: one for a double, else two.
    pub(crate) fn turns(self) -> impl Iterator<Item = [u8; 2]> + Clone {
        let [low, high] = self.0;
        [[low, high], [high, low]].into_iter().take(if low == high { 1 } else { 2 })
    }

    /// The double-`top` set, in the order 0-0, 0-1 … 1-1 … that numbers its bones.
    pub(crate) fn set(top: u8) -> impl Iterator<Item = Self> + Clone {
        (0..=top).flat_map(move |low| (low..=top).map(move |high| Self([low, high])))
    }

    /// Its place, from 0, in the double-`top` set.
    pub(crate) fn place_in_set(self, top: u8) -> Option<usize> {
        let [low, high, top] = [self.0[0], self.0[1], top].map(usize::from);
        (high <= top).then(|| low * (2 * top + 1 - low) / 2 + high)
    }
}

impl fmt::Display for Bone {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}-{}", self.0[0], self.0[1])
    }
}

/// A square of a board. Rows and columns count from 0, but are displayed from 1, as in `r1c1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    row: u32,
    column: u32,
}

impl Cell {
    /// The cell at this row and column.
    pub fn new(row: usize, column: usize) -> Self {
        let narrowed = |index: usize| u32::try_from(index).unwrap_or(u32::MAX);
        Self { row: narrowed(row), column: narrowed(column) }
    }

    /// Its row, from the top.
    pub fn row(self) -> usize {
        self.row as usize
    }

    /// Its column, from the left.
    pub fn column(self) -> usize {
        self.column as usize
    }

    pub(crate) fn touches(self, other: Self) -> bool {
        self.row().abs_diff(other.row()) + self.column().abs_diff(other.column()) == 1
    }

    pub(crate) fn right(self) -> Self {
        Self::new(self.row(), self.column() + 1)
    }

    pub(crate) fn below(self) -> Self {
        Self::new(self.row() + 1, self.column())
    }

    /// The cells above, left, right and below. Those off the top or the left come out far off any board.
    pub(crate) fn neighbours(self) -> [Self; 4] {
        let above = Self { row: self.row.wrapping_sub(1), ..self };
        [above, Self { column: self.column.wrapping_sub(1), ..self }, self.right(), self.below()]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "r{}c{}", u64::from(self.row) + 1, u64::from(self.column) + 1)
    }
}

/// A bone laid on two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    cells: [Cell; 2],
    pips: [u8; 2],
}

impl Placement {
    /// The bone that puts these pips on these cells.
    pub fn new(cells: [Cell; 2], pips: [u8; 2]) -> Self {
        match cells[0] <= cells[1] {
            true => Self { cells, pips },
            false => Self { cells: [cells[1], cells[0]], pips: [pips[1], pips[0]] },
        }
    }

    /// Its cells, in reading order.
    pub fn cells(self) -> [Cell; 2] {
        self.cells
    }

    /// Its pips, in the order of its cells.
    pub fn pips(self) -> [u8; 2] {
        self.pips
    }

    /// The bone that it uses.
    pub fn bone(self) -> Bone {
        Bone::new(self.pips[0], self.pips[1])
    }

    pub(crate) fn ends(self) -> [(Cell, u8); 2] {
        [(self.cells[0], self.pips[0]), (self.cells[1], self.pips[1])]
    }

    pub(crate) fn is_upright(self) -> bool {
        self.cells[0].column == self.cells[1].column
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] =
            if self.pips[0] <= self.pips[1] { self.cells } else { [self.cells[1], self.cells[0]] };
        write!(out, "{} on {low} {high}", self.bone())
    }
}

/// The directions in which bones may lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Tiling {
    /// Either way
    #[default]
    Any,
    /// Every bone upright
    Vertical,
    /// Every bone flat
    Horizontal,
}

impl Tiling {
    pub(crate) fn allows(self, is_upright: bool) -> bool {
        self == Self::Any || (self == Self::Vertical) == is_upright
    }
}
