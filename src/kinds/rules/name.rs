//! The names of regions.

use std::fmt;

use crate::geometry::Cell;

/// What a region is called. Pictures show the totals of lines in the margin.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RegionName {
    Row(usize),
    Column(usize),
    Diagonal,
    Antidiagonal,
    /// On a board for bones, its letters. In a grid of digits, its label after "region" or "cage".
    Lettered(String),
}

impl RegionName {
    /// The cells of this line across a rectangle; none if it is no line.
    pub fn line(&self, rows: usize, columns: usize) -> Vec<Cell> {
        let diagonal = 0..rows.min(columns);
        match *self {
            Self::Row(row) => (0..columns).map(|column| Cell::new(row, column)).collect(),
            Self::Column(column) => (0..rows).map(|row| Cell::new(row, column)).collect(),
            Self::Diagonal => diagonal.map(|step| Cell::new(step, step)).collect(),
            Self::Antidiagonal => diagonal.map(|step| Cell::new(step, columns - 1 - step)).collect(),
            Self::Lettered(_) => Vec::new(),
        }
    }

    /// A, B … Z, AA, AB and so on.
    pub fn nth_lettered(index: usize) -> Self {
        let digits = std::iter::successors(Some(index), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<_> = digits.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        Self::Lettered(letters.iter().rev().collect())
    }
}

impl fmt::Display for RegionName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(row) => write!(out, "row {}", row + 1),
            Self::Column(column) => write!(out, "column {}", column + 1),
            Self::Diagonal => write!(out, "diagonal"),
            Self::Antidiagonal => write!(out, "antidiagonal"),
            Self::Lettered(letters) => write!(out, "region {letters}"),
        }
    }
}
