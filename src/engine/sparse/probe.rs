//! Looking ahead: an option whose forced consequences end in a contradiction is in no solution.

use super::state::{State, Status};
use crate::engine::{Flow, Run};

impl State<'_> {
    /// Settles, then tries each option and rules out those that fail, round after round.
    ///
    /// It gives up after `patience` steps without a failure, and each failure earns as many again.
    pub fn probe(&mut self, patience: u64, run: &mut Run) -> Flow<Status> {
        let mut position = self.settle(run)?;
        let (learns, mut deadline) = (self.tactic.learns, run.steps() + patience);
        // An option forced by one that passed would pass too, until something changes.
        let mut passed_in = vec![0_u32; self.index.problem.options().len()];
        let (mut era, mut is_changed) = (1, true);
        while std::mem::take(&mut is_changed) {
            for option in self.index.problem.options() {
                if position != Status::Open || run.steps() > deadline {
                    return Ok(position);
                }
                if !self.is_live(option) || passed_in[option.index()] == era {
                    continue;
                }
                let (mark, depth) = (self.mark(), self.chosen.len());
                run.node(depth);
                self.choose(option);
                self.tactic.learns = false;
                let outcome = self.settle(run);
                self.tactic.learns = learns;
                if outcome? != Status::Conflict {
                    self.chosen[depth..].iter().for_each(|forced| passed_in[forced.index()] = era);
                    self.undo(&mark);
                    continue;
                }
                self.undo(&mark);
                self.rule_out(option);
                position = self.settle(run)?;
                (is_changed, deadline) = (true, run.steps() + patience);
            }
            era += 1;
        }
        Ok(position)
    }
}
