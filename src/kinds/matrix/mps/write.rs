//! A problem in free MPS format. With names of up to eight characters, and short numbers, it keeps the fixed columns too.

use crate::jagged::Jagged;
use crate::kinds::matrix::linear::{Linear, Row};
use crate::problem::{Decimal, Problem};

impl Problem {
    /// A model in MPS format whose variables are 0 or 1 and whose solutions are this problem's, one for one.
    ///
    /// Variable N is option N. Any further ones say which colour an item has. The costs are minimised.
    pub fn to_mps(&self) -> String {
        let (mut linear, _) = Linear::of_problem(self);
        let objective = linear.rename();
        let mut text = format!("NAME          gavotte\nROWS\n N  {objective}\n");
        for row in &linear.rows {
            text += &format!(" {}  {}\n", kind(row), row.name);
        }
        text += "COLUMNS\n    MARKER    'MARKER'                 'INTORG'\n";
        let entries = linear.rows.iter().flat_map(|row| {
            row.terms.iter().map(|&(variable, coefficient)| (variable, (row.name.as_str(), coefficient)))
        });
        let columns = Jagged::grouped(linear.variables.len(), entries);
        for (variable, column) in linear.variables.iter().zip(columns.rows()) {
            let cost = variable.cost.map(|cost| (objective.as_str(), cost));
            text.extend(
                cost.iter().chain(column).map(|&(row, coefficient)| entry(&variable.name, row, coefficient)),
            );
        }
        text += "    MARKER    'MARKER'                 'INTEND'\nRHS\n";
        text.extend(
            linear.rows.iter().filter_map(|row| Some(entry("rhs", &row.name, row.low.or(row.high)?))),
        );
        let ranges = linear.rows.iter().filter_map(|row| {
            let width = row.high?.plus(row.low?.negated()).expect("the bounds of a sum are within the limit");
            (width != Decimal::ZERO).then(|| entry("range", &row.name, width))
        });
        let ranges: String = ranges.collect();
        if !ranges.is_empty() {
            text.extend(["RANGES\n", &ranges]);
        }
        text += "BOUNDS\n";
        text.extend(linear.variables.iter().map(|variable| format!(" BV bound     {}\n", variable.name)));
        text + "ENDATA\n"
    }
}

fn kind(row: &Row) -> char {
    match row.low {
        None => 'L',
        low if low == row.high => 'E',
        Some(_) => 'G',
    }
}

fn entry(owner: &str, row: &str, number: Decimal) -> String {
    format!("    {owner:8}  {row:8}  {number:>12}\n")
}
