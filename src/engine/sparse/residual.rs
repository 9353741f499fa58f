//! What is left of a problem, as a problem of its own: how `links` and `backtrack` get their pieces.

use super::state::State;
use crate::error::Result;
use crate::limits;
use crate::problem::{Problem, ProblemBuilder, Term};

impl State<'_> {
    /// A problem with as many solutions as lie below this state, which must have settled as open.
    pub fn residual(&self) -> Problem {
        self.try_residual().expect("a part of a valid problem is valid")
    }

    fn try_residual(&self) -> Result<Problem> {
        let problem = self.index.problem;
        let mut builder = ProblemBuilder::nameless_like(problem);
        let mut items = Vec::new();
        for item in problem.items() {
            items.push(match (problem.item(item).primary, self.room(item)) {
                (false, _) => Some(builder.secondary("")?),
                (true, 0) => None,
                (true, room) => Some(builder.primary_between("", self.need(item)..=room)?),
            });
        }
        for (sum, filter) in problem.sums().zip(self.filter.iter().cycle()) {
            // Whenever a bound passes the limit, the amounts left add up to less than the limit.
            let (low, high) = filter.wanted(sum);
            builder.sum("", low.clamp(-limits::SUM, limits::SUM)..=high.clamp(-limits::SUM, limits::SUM))?;
        }
        for option in problem.options().filter(|&option| self.is_live(option)) {
            let entries = problem.entries(option).iter().filter_map(|entry| {
                let item = items[entry.item.index()]?;
                Some(entry.colour().map_or(Term::from(item), |colour| item.coloured(colour)))
            });
            builder.option(
                entries.chain(problem.amounts(option).iter().map(|amount| amount.sum.adding(amount.value))),
            )?;
        }
        Ok(builder.build())
    }
}
