//! Magic squares, as boards.

use super::{Board, Cell, RegionName, Rule, Tiling};
use crate::error::Result;
use crate::text::Size;

/// A square of distinct bones whose rows, columns and both diagonals share one sum.
///
/// An odd square has one more column on the right, all blanks and in no line, so that whole bones fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct MagicSquare {
    pub(crate) side: usize,
    pub(crate) sum: Option<i64>,
    pub(crate) set: u8,
    pub(crate) tiling: Tiling,
    pub(crate) diagonals: bool,
}

impl MagicSquare {
    /// A square of `side` × `side` cells, from the double-six set, with any sum and any tiling.
    pub fn new(side: usize) -> Self {
        Self { side, sum: None, set: 6, tiling: Tiling::Any, diagonals: true }
    }

    /// Fixes the pips in each line.
    pub fn sum(self, sum: i64) -> Self {
        Self { sum: Some(sum), ..self }
    }

    /// Takes the bones from the double-`top` set.
    pub fn set(self, top: u8) -> Self {
        Self { set: top, ..self }
    }

    /// Restricts the directions in which bones lie.
    pub fn tiling(self, tiling: Tiling) -> Self {
        Self { tiling, ..self }
    }

    /// Whether the diagonals must have the sum too, as they do by default.
    pub fn diagonals(self, diagonals: bool) -> Self {
        Self { diagonals, ..self }
    }

    /// The board of this square.
    pub fn board(self) -> Result<Board> {
        let side = self.side;
        Size { rows: side, columns: side }.check()?;
        let mut builder =
            Board::builder(side, side + side % 2).set(self.set).allow_spare_bones().tiling(self.tiling);
        if side % 2 == 1 {
            builder = (0..side).fold(builder, |builder, row| builder.given(Cell::new(row, side), 0));
        }
        let diagonals =
            [RegionName::Diagonal, RegionName::Antidiagonal].into_iter().filter(|_| self.diagonals);
        for name in (0..side).map(RegionName::Row).chain((0..side).map(RegionName::Column)).chain(diagonals) {
            let cells = name.line(side, side);
            builder = builder.named_region(name, cells, self.sum.map_or(Rule::SharedSum(0), Rule::Sum));
        }
        Ok(Board { square: Some(self), ..builder.build()? })
    }
}
