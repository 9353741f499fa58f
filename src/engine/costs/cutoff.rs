//! The plain cut-off of the reference and the baseline: a branch ends once its options cost too much already.

use std::cell::Cell;

use crate::problem::{OptionId, Problem};

pub struct Cutoff<'a> {
    problem: &'a Problem,
    /// What the options of negative cost come to. Any branch might still take them all.
    rebates: i64,
    /// Only solutions that cost less are wanted. A visitor may lower it.
    pub cost: Cell<i64>,
}

impl<'a> Cutoff<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let rebates = problem.usable_options().map(|option| problem.cost(option).min(0)).sum();
        Self { problem, rebates, cost: Cell::new(i64::MAX) }
    }

    /// No solution with these options costs less.
    pub fn bound(&self, chosen: &[OptionId]) -> i64 {
        self.rebates + chosen.iter().map(|&option| self.problem.cost(option).max(0)).sum::<i64>()
    }

    pub fn ends(&self, chosen: &[OptionId]) -> bool {
        self.bound(chosen) >= self.cost.get()
    }
}
