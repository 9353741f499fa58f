//! The squares of a flat board, or of one layer of a solid.

use std::fmt;

use super::cuboid::Point;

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

    /// The cell that is displayed so, in any letter case.
    pub(crate) fn named(word: &str) -> Option<Self> {
        let (row, column) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
        let index = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
        Some(Self::new(index(row)?, index(column)?))
    }

    /// Its row, from the top.
    pub fn row(self) -> usize {
        self.row as usize
    }

    /// Its column, from the left.
    pub fn column(self) -> usize {
        self.column as usize
    }

    pub(crate) fn point(self) -> Point {
        [0, self.row, self.column]
    }

    /// The square that a point has in its layer.
    pub(crate) fn at([_, row, column]: Point) -> Self {
        Self { row, column }
    }

    pub(crate) fn touches(self, other: Self) -> bool {
        self.row.abs_diff(other.row).saturating_add(self.column.abs_diff(other.column)) == 1
    }

    pub(crate) fn right(self) -> Self {
        Self { column: self.column.saturating_add(1), ..self }
    }

    pub(crate) fn below(self) -> Self {
        Self { row: self.row.saturating_add(1), ..self }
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
