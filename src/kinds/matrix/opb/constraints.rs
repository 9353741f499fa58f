//! A problem's linear model in whole numbers. An OPB file holds these constraints, and a certificate cites them by number.

use crate::kinds::matrix::linear::{Layout, Linear, Row};
use crate::problem::{Decimal, Problem};

pub struct Constraints {
    pub variables: usize,
    pub rows: Vec<WholeRow>,
    pub layout: Layout,
}

pub struct WholeRow {
    pub name: String,
    pub terms: Vec<(usize, i128)>,
    pub low: Option<i128>,
    pub high: Option<i128>,
    /// Its numbers count in the last of so many decimal places.
    pub places: u32,
}

impl Constraints {
    pub fn new(problem: &Problem) -> Self {
        let (Linear { variables, rows }, layout) = Linear::of_problem(problem);
        Self { variables: variables.len(), rows: rows.into_iter().map(WholeRow::new).collect(), layout }
    }
}

impl WholeRow {
    fn new(Row { name, terms, low, high, .. }: Row) -> Self {
        let numbers = terms.iter().map(|&(_, coefficient)| coefficient).chain(low).chain(high);
        let places = numbers.map(Decimal::places).max().unwrap_or(0);
        let whole = |number: Decimal| number.scaled(places);
        let terms = terms.into_iter().map(|(variable, coefficient)| (variable, whole(coefficient))).collect();
        Self { name, terms, low: low.map(whole), high: high.map(whole), places }
    }

    /// The constraints that it takes: for each, the sign that the row is multiplied by, the relation and the bound.
    pub fn sides(&self) -> impl Iterator<Item = (i128, &'static str, i128)> {
        let is_equation = self.low == self.high;
        let from_below = self.low.map(|low| (1, if is_equation { "=" } else { ">=" }, low));
        from_below.into_iter().chain(self.high.filter(|_| !is_equation).map(|high| (-1, ">=", high)))
    }
}
