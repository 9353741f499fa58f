//! A problem in OPB format, in the strict form that every pseudo-Boolean solver reads: whole numbers, `>=` and `=`.

use crate::kinds::matrix::linear::{Linear, Row};
use crate::problem::{Decimal, Problem};

impl Problem {
    /// A formula in OPB format whose solutions are this problem's, one for one.
    ///
    /// Variable N is option N. Any further ones say which colour an item has. The format has no decimals, so the objective
    /// counts in the [last place](Self::cost_places) of the costs.
    pub fn to_opb(&self) -> String {
        let linear = Linear::of_problem(self);
        // A constraint must have a term.
        let nothing = if linear.variables.is_empty() { "" } else { "+0 x1 " };
        let (mut body, mut constraints) = (String::new(), 0);
        if self.has_costs() {
            if self.cost_places() > 0 {
                body += &format!("* The objective counts in units of {}.\n", self.in_cost_units(1));
            }
            body += "min: ";
            body.extend(self.options().map(|option| term(self.cost(option).into(), option.index())));
            body += ";\n";
        }
        for row in &linear.rows {
            body += &format!("* {}\n", row.name);
            let numbers =
                row.terms.iter().map(|&(_, coefficient)| coefficient).chain(row.low).chain(row.high);
            let places = numbers.map(Decimal::places).max().unwrap_or(0);
            for (sign, relation, bound) in sides(row) {
                body.extend(row.terms.iter().map(|&(variable, by)| term(sign * by.scaled(places), variable)));
                body.extend(row.terms.is_empty().then_some(nothing));
                body += &format!("{relation} {} ;\n", sign * bound.scaled(places));
                constraints += 1;
            }
        }
        format!("* #variable= {} #constraint= {constraints}\n{body}", linear.variables.len())
    }
}

fn term(coefficient: i128, variable: usize) -> String {
    format!("{coefficient:+} x{} ", variable + 1)
}

/// The constraints that a row takes: for each, the sign that the row is multiplied by, the relation and the bound.
fn sides(row: &Row) -> impl Iterator<Item = (i128, &'static str, Decimal)> {
    let is_equation = row.low == row.high;
    let from_below = row.low.map(|low| (1, if is_equation { "=" } else { ">=" }, low));
    from_below.into_iter().chain(row.high.filter(|_| !is_equation).map(|high| (-1, ">=", high)))
}
