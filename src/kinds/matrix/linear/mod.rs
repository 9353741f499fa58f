//! Linear constraints on variables that are 0 or 1: what a spreadsheet, an MPS file and an OPB file have in common.
//!
//! Variable N is option N, in either direction. A row is an item where it can be, and else a sum.

mod from_problem;
mod names;
mod objective;
#[cfg(test)]
mod tests;
mod to_problem;

pub use from_problem::Layout;
pub use objective::Objective;

use crate::problem::Decimal;

#[derive(Default)]
pub struct Linear {
    pub variables: Vec<Variable>,
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct Variable {
    /// Any text.
    pub name: String,
    pub cost: Option<Decimal>,
    /// Whether it gets no primary item, and so is in no solution. It must then be in no row.
    pub is_ignored: bool,
    /// The byte of its file at which an error about it points.
    pub at: usize,
}

#[derive(Default)]
pub struct Row {
    /// Any text.
    pub name: String,
    /// Distinct variables by their indices, each with its coefficient.
    pub terms: Vec<(usize, Decimal)>,
    pub low: Option<Decimal>,
    pub high: Option<Decimal>,
    /// Whether it stays a sum even if its coefficients are equal, so that messages speak in its units.
    pub keeps_units: bool,
    /// The byte of its file at which an error about it points.
    pub at: usize,
}
