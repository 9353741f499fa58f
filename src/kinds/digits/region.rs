//! A region of a grid with all its rules, and what a player calls it.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::grid::Frame;
use super::tables::Table;
use super::{Cell, Rule};
use crate::kinds::rules::RegionName;
use crate::text::Size;

/// Told from its cells, so that it does not matter how a file names them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Line(RegionName),
    Box(usize),
    Whole,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// Distinct, and in reading order unless its one rule is [`Rule::Increasing`].
    pub cells: Vec<Cell>,
    /// Ascending.
    pub rules: Vec<Rule>,
    pub shape: Shape,
    /// As a drawing has it, after "region" or "cage".
    pub label: Option<String>,
    /// What its shared sum must come to, if that is known without a search.
    pub implied_sum: Option<i64>,
    pub table: Option<Arc<Table>>,
}

/// The rows and the columns of a Sudoku's box, which is as square as can be, and no taller than wide.
pub fn box_size(digits: usize) -> Option<Size> {
    let rows = (2..=digits.isqrt()).rev().find(|&rows| digits.is_multiple_of(rows))?;
    Some(Size { rows, columns: digits / rows })
}

impl Frame {
    /// Without the holes, in reading order.
    pub fn line(&self, name: &RegionName) -> Vec<Cell> {
        name.line(self.rows, self.columns).into_iter().filter(|&cell| self.has(cell)).collect()
    }

    /// Those that have any cell, in reading order. There are none if the digits or the sides do not divide so.
    pub fn boxes(&self) -> Vec<Vec<Cell>> {
        let fits =
            |size: &Size| self.rows.is_multiple_of(size.rows) && self.columns.is_multiple_of(size.columns);
        let Some(Size { rows, columns }) = box_size(self.digits.len()).filter(fits) else {
            return Vec::new();
        };
        let mut boxes = vec![Vec::new(); self.is_hole.len() / (rows * columns)];
        for cell in self.cells() {
            boxes[cell.row() / rows * (self.columns / columns) + cell.column() / columns].push(cell);
        }
        boxes.retain(|cells| !cells.is_empty());
        boxes
    }

    /// The cells of every region that has a name of its own. Where two are the same, the later name is the better.
    pub fn shapes(&self) -> impl Iterator<Item = (Vec<Cell>, Shape)> {
        let diagonals = [RegionName::Antidiagonal, RegionName::Diagonal]
            .into_iter()
            .filter(|_| self.rows == self.columns);
        let lines = diagonals
            .chain((0..self.columns).map(RegionName::Column))
            .chain((0..self.rows).map(RegionName::Row));
        let boxes = self.boxes().into_iter().zip(0..).map(|(cells, place)| (cells, Shape::Box(place)));
        let whole = (self.cells().collect(), Shape::Whole);
        boxes.chain([whole]).chain(lines.map(|line| (self.line(&line), Shape::Line(line))))
    }
}

impl Region {
    pub fn has(&self, rule: Rule) -> bool {
        self.rules.contains(&rule)
    }

    /// Whether its own rules let no digit stand twice.
    pub fn is_different(&self) -> bool {
        self.has(Rule::Different) || self.has(Rule::OneToN)
    }

    /// The rules that its digits keep or break by arithmetic, in any order.
    pub fn arithmetic(&self) -> Vec<Rule> {
        use Rule::{Difference, Greater, Less, Product, Quotient, Sum};
        let is_arithmetic = |rule: &Rule| {
            matches!(rule, Sum(_) | Less(_) | Greater(_) | Product(_) | Difference(_) | Quotient(_))
        };
        self.rules.iter().copied().filter(is_arithmetic).chain(self.implied_sum.map(Sum)).collect()
    }

    pub fn has_sets(&self) -> bool {
        self.table.as_ref().is_some_and(|table| table.is_of_sets)
    }

    /// A row of its table.
    pub fn combination(&self, row: usize) -> &[u8] {
        self.table.as_ref().map_or(&[], |table| &table.rows[row])
    }

    /// Whether its cells are in one row, or in one column.
    pub fn is_straight(&self) -> bool {
        [Cell::row, Cell::column].into_iter().any(|line| self.cells.iter().copied().map(line).all_equal())
    }

    /// Whether it is straight and unbroken from hole to hole, across or else down.
    pub fn is_run(&self, frame: &Frame, is_across: bool) -> bool {
        let (first, last) = (self.cells[0], self.cells[self.cells.len() - 1]);
        let next = if is_across { Cell::right } else { Cell::below };
        self.cells.array_windows().all(|&[one, other]| next(one) == other)
            && !frame.has(first.neighbours()[usize::from(is_across)])
            && !frame.has(next(last))
    }

    /// What its digits add up to, if its rules leave no choice.
    pub fn total(&self, frame: &Frame) -> Option<i64> {
        let cells = self.cells.len() as i64;
        let stated = self.rules.iter().find_map(|rule| match *rule {
            Rule::Sum(total) => Some(total),
            Rule::OneToN => Some(cells * (cells + 1) / 2),
            Rule::Different if self.cells.len() == frame.digits.len() => {
                Some(frame.digits.clone().map(i64::from).sum())
            }
            _ => None,
        });
        stated.or(self.implied_sum)
    }

    /// For the names of items, if it is at this place among the regions.
    pub fn tag(&self, place: usize) -> String {
        match self.shape {
            Shape::Line(RegionName::Row(row)) => format!("row{}", row + 1),
            Shape::Line(RegionName::Column(column)) => format!("col{}", column + 1),
            Shape::Line(ref diagonal) => diagonal.to_string(),
            Shape::Box(place) => format!("box{}", place + 1),
            Shape::Whole => "all".to_owned(),
            Shape::Other => match self.label.as_ref().filter(|_| !self.has(Rule::Increasing)) {
                Some(label) => label.replace(' ', "-"),
                None => format!("region{}", place + 1),
            },
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.shape, &self.label, &self.cells[..]) {
            (Shape::Line(diagonal @ (RegionName::Diagonal | RegionName::Antidiagonal)), ..) => {
                write!(out, "the {diagonal}")
            }
            (Shape::Line(line), ..) => line.fmt(out),
            (Shape::Box(place), ..) => write!(out, "box {}", place + 1),
            (Shape::Whole, ..) => out.write_str("the grid"),
            // Pictures do not show labels.
            (_, Some(label), cells) => write!(out, "{label} at {}", cells[0]),
            (_, _, [first, _, _, .., last]) => write!(out, "the region from {first} to {last}"),
            (_, _, cells) => write!(out, "the region {}", cells.iter().join(" ")),
        }
    }
}
