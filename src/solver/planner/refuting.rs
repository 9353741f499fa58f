//! The portfolio in a count: until there is one solution, there may be none.

use super::portfolio::Portfolio;
use super::{Planner, Root};
use crate::engine::{Budget, Flow, Halt};

/// It is set up only if it gets any work.
pub struct Refuter<'a> {
    portfolio: Option<Portfolio<'a>>,
    pub has_solution: bool,
    /// The most steps that it may take in all.
    most: u64,
}

impl<'a> Refuter<'a> {
    pub fn new(has_solution: bool, most: u64) -> Self {
        Self { portfolio: None, has_solution, most }
    }

    /// Goes on until it has spent so many steps in all. True if it has shown that there is no solution.
    pub fn refutes(&mut self, planner: &mut Planner, root: &Root<'a>, steps: u64) -> Flow<bool> {
        let (settings, method) = (planner.settings, planner.method);
        if self.has_solution || steps < settings.tuning.first_turn {
            return Ok(false);
        }
        let portfolio =
            self.portfolio.get_or_insert_with(|| Portfolio::new(root, Budget::Steps(0), settings));
        let flow = portfolio.hunt(planner, 1, steps.min(self.most), &mut |_| Err(Halt::Budget));
        if !portfolio.found.is_empty() {
            (self.portfolio, self.has_solution, planner.method) = (None, true, method);
            return Ok(false);
        }
        flow
    }
}
