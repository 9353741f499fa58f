//! The portfolio beside a walk of the whole tree, for as long as few solutions are known.
//!
//! The walk was chosen by an estimate, and random dives can miss a tree's size by any factor. So the portfolio gets a
//! small share of the work while the estimate holds, and a large and growing one of all that goes beyond it.

use super::Portfolio;
use crate::engine::{Flow, Refutation, Technique, Visitor};
use crate::solver::Settings;
use crate::solver::context::Context;

const MOST_DOUBLINGS: u32 = 8;

pub struct Race {
    /// The steps of the walk.
    expected: f64,
    walked: f64,
    /// What the portfolio has been allowed for them.
    allowed: u64,
}

impl Race {
    pub fn new(expected: f64) -> Self {
        Self { expected, walked: 0.0, allowed: 0 }
    }

    /// Notes more steps of the walk. Returns those that the portfolio has earned, once they are worth a turn.
    pub fn earned(&mut self, steps: u64, &Settings { tuning, .. }: &Settings) -> Option<u64> {
        self.walked += steps as f64;
        let raced = (self.walked - tuning.steps_before_racing as f64).max(0.0);
        let surprise = (raced - self.expected).max(0.0);
        // The further the estimate is off, the less likely the walk is ever to end.
        let doublings = ((surprise / self.expected) as u64).max(2).ilog2().min(MOST_DOUBLINGS);
        let share = tuning.share_beyond_estimate * f64::from(doublings);
        let due = (raced * tuning.share_for_hunting + surprise * share) as u64;
        (due >= self.allowed + tuning.first_turn).then(|| due - std::mem::replace(&mut self.allowed, due))
    }
}

impl Portfolio<'_> {
    pub fn has_many(&self) -> bool {
        self.found.len() >= self.shared.0.settings.tuning.few_solutions
    }

    /// Hunts until it has spent so much in all, on this thread, since the others are walking.
    pub fn keep_up(
        &mut self,
        context: &mut Context,
        allowance: u64,
        visitor: Visitor,
    ) -> Flow<Option<Refutation>> {
        let few = context.settings.tuning.few_solutions;
        let refutation = self.take_turns(context, 0, few, allowance, visitor)?;
        if refutation.is_some() {
            context.work.note(Technique::Overtaking);
        }
        Ok(refutation)
    }
}
