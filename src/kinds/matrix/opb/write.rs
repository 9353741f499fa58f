//! A problem in OPB format, in the strict form that every pseudo-Boolean solver reads: whole numbers, `>=` and `=`.

use super::Constraints;
use crate::problem::Problem;

impl Problem {
    /// A formula in OPB format whose solutions are this problem's, one for one.
    ///
    /// Variable N is option N. Any further ones say which colour an item has. The format has no decimals, so the objective
    /// counts in the [last place](Self::cost_places) of the costs.
    pub fn to_opb(&self) -> String {
        let Constraints { variables, rows, .. } = Constraints::new(self);
        // A constraint must have a term.
        let nothing = if variables == 0 { "" } else { "+0 x1 " };
        let (mut body, mut constraints) = (String::new(), 0);
        if self.has_costs() {
            if self.cost_places() > 0 {
                body += &format!("* The objective counts in units of {}.\n", self.in_cost_units(1));
            }
            body += "min: ";
            body.extend(self.options().map(|option| term(self.cost(option).into(), option.index())));
            body += ";\n";
        }
        for row in &rows {
            body += &format!("* {}\n", row.name);
            for (sign, relation, bound) in row.sides() {
                body.extend(row.terms.iter().map(|&(variable, by)| term(sign * by, variable)));
                body.extend(row.terms.is_empty().then_some(nothing));
                body += &format!("{relation} {} ;\n", sign * bound);
                constraints += 1;
            }
        }
        format!("* #variable= {variables} #constraint= {constraints}\n{body}")
    }
}

fn term(coefficient: i128, variable: usize) -> String {
    format!("{coefficient:+} x{} ", variable + 1)
}
