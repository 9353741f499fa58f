//! What an objective has beside its coefficients: a direction, and a constant.

use super::{Linear, Row, Variable};
use crate::error::Result;
use crate::kinds::{Puzzle, Sink, hand_over};
use crate::problem::Decimal;

#[derive(Default)]
pub struct Objective {
    pub is_maximised: bool,
    pub constant: Decimal,
    /// The byte of its file at which an error about the constant points.
    pub at: usize,
}

impl Linear {
    /// Hands over a model whose variables' costs are the coefficients of this objective, and whose names are labels.
    ///
    /// Costs are always minimised, so those of a maximised objective are its negative. The constant is the cost of one more
    /// option that every solution has, which makes bounds and gaps right with no further care.
    pub fn hand_over(
        mut self,
        objective: Objective,
        text: &str,
        mut notes: Vec<String>,
        sink: Sink,
    ) -> Result<()> {
        let Objective { is_maximised, constant, at } = objective;
        if constant != Decimal::ZERO {
            let (index, name) = (self.variables.len(), "constant".to_owned());
            notes.push(format!(
                "the objective's constant, {constant}, is option {}, which every solution has",
                index + 1
            ));
            self.fix(index, name.clone(), true, at);
            self.variables.push(Variable { name, cost: Some(constant), is_ignored: false, at });
        }
        let is_maximised = is_maximised && self.variables.iter().any(|variable| variable.cost.is_some());
        if is_maximised {
            self.variables
                .iter_mut()
                .for_each(|variable| variable.cost = variable.cost.map(Decimal::negated));
            notes.push(
                "the objective is maximised, so each cost and bound is the negative of its value".to_owned(),
            );
        }
        let problem = self.problem(text)?.labelled(self.variables.into_iter().map(|variable| variable.name));
        hand_over(notes, Puzzle::Matrix(Box::new(problem.maximising(is_maximised))), sink)
    }

    /// Adds a row that gives a variable its value.
    pub fn fix(&mut self, variable: usize, name: String, is_one: bool, at: usize) {
        let (terms, value) = (vec![(variable, Decimal::ONE)], Some(i64::from(is_one).into()));
        self.rows.push(Row { name, terms, low: value, high: value, keeps_units: false, at });
    }
}
