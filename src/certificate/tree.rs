//! The sparse search with proof logging: each failed branch is a clause, that its decisions are not all taken.
//!
//! Where items are few and options many, as in packings and designs, it needs far fewer steps than CDCL.

use super::log::{Id, Log};
use crate::engine::sparse::{Mark, State, Status};
use crate::engine::{Budgeted, Run};
use crate::problem::OptionId;

/// What writing one literal costs.
const STEPS_PER_LITERAL: u64 = 8;

/// A search below one node. It can be stopped for its budget, and goes on where it was.
pub struct Tree<'a> {
    state: State<'a>,
    /// The options that lead to the node, and then the decisions.
    taken: Vec<OptionId>,
    /// For each decision: the trail before it, and how many clauses there were.
    levels: Vec<(Mark, usize)>,
    /// Those that the checker needs to get to where the search is.
    pub clauses: Vec<Id>,
}

impl<'a> Tree<'a> {
    pub fn new(state: State<'a>, taken: &[OptionId]) -> Self {
        Self { state, taken: taken.to_vec(), levels: Vec::new(), clauses: Vec::new() }
    }

    /// True once the node propagates to a conflict. False if all the items can be covered, so that only sums could refute it.
    pub fn refutes(&mut self, log: &mut Log, run: &mut Run) -> Budgeted<bool> {
        loop {
            if self.state.propagate(run)? != Status::Conflict {
                let item = self.state.best_item();
                let Some(option) = item.and_then(|item| self.state.trail.options(item).next()) else {
                    return Ok(false);
                };
                self.levels.push((self.state.trail.mark(), self.clauses.len()));
                self.taken.push(option);
                self.state.trail.choose(option);
                continue;
            }
            let Some((mark, earlier)) = self.levels.pop() else { return Ok(true) };
            let clause = log.nogood(&self.taken);
            log.delete(&self.clauses[earlier..]);
            self.clauses.truncate(earlier);
            self.clauses.push(clause);
            self.state.undo(&mark);
            self.state.trail.rule_out(self.taken.pop().expect("each level has its decision"));
            run.pace(STEPS_PER_LITERAL * self.taken.len() as u64)?;
        }
    }
}
