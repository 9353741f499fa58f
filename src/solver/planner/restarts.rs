//! The hunt for a first solution: short attempts in different orders.
//!
//! An early wrong choice can cost a search hours that a fresh start would not. Restarting ends with the
//! first solution, or with an attempt that exhausts the tree, or when its allowance is spent.

use super::{Planner, Root};
use crate::engine::dense::Dense;
use crate::engine::search::search;
use crate::engine::sparse::{Heuristic, Mark, Selection, State};
use crate::engine::{Budget, Flow, Halt, Run, Technique};
use crate::problem::{OptionId, Problem};
use crate::scramble::noise;
use crate::solver::Tuning;

/// Restarts shuffle only the sparse search, so it keeps all but the very end to itself.
const DENSE_ITEMS_IN_RESTARTS: usize = 24;

/// When to start again, and for how many steps in all.
#[derive(Clone, Copy, Debug)]
pub struct Restarts<'a> {
    tuning: &'a Tuning,
    /// Very short attempts in Luby's sequence, rather than ever longer ones.
    is_frequent: bool,
    allowance: u64,
}

impl<'a> Restarts<'a> {
    pub fn never(tuning: &'a Tuning) -> Self {
        Self { tuning, is_frequent: false, allowance: 0 }
    }

    /// Searches with sums tend to succeed at once or not at all.
    pub fn for_sums(tuning: &'a Tuning) -> Self {
        Self { tuning, is_frequent: true, allowance: tuning.restart_steps_with_sums }
    }

    pub fn before_counting(tuning: &'a Tuning) -> Self {
        Self { tuning, is_frequent: true, allowance: tuning.restart_steps_before_counting }
    }

    pub fn for_sparse(tuning: &'a Tuning) -> Self {
        Self { allowance: tuning.restart_steps_when_sparse, ..Self::never(tuning) }
    }

    pub fn for_dense(tuning: &'a Tuning) -> Self {
        Self { allowance: tuning.restart_steps_when_dense, ..Self::never(tuning) }
    }

    pub fn within(self, allowance: u64) -> Self {
        Self { allowance, ..self }
    }

    /// Runs `attempt` with the seeds 0, 1, 2 and so on. The attempt that finds a solution goes on within
    /// `onward`; once the allowance is spent, one more runs within `last`.
    pub fn run(
        self,
        problem: &Problem,
        onward: Budget,
        last: Budget,
        run: &mut Run,
        mut attempt: impl FnMut(u64, &mut Run) -> Flow,
    ) -> Flow {
        let unit = self.tuning.restart_nodes
            + self.tuning.restart_nodes_per_option * problem.longest_solution() as u64;
        run.budget_after_solution = Some(onward);
        for seed in 0.. {
            let units = match seed {
                _ if self.is_frequent => luby(seed + 1) * (1 + seed / 64),
                0 => self.tuning.first_restart,
                _ => (4 + seed % 4) << (seed / 4).min(32),
            };
            let is_last = run.steps() >= self.allowance;
            run.allow(if is_last { last } else { Budget::Nodes(unit.saturating_mul(units)) });
            match attempt(seed, run) {
                Err(Halt::Budget) if run.found == 0 && !is_last => run.work.note(Technique::Restart),
                flow => return flow,
            }
        }
        Ok(())
    }
}

/// The attempts of `sparse` and `dense`, each from the same root.
pub struct Attempts {
    root: Mark,
    dense: Dense,
    selection: Selection,
}

impl Attempts {
    pub fn new(state: &State, dense: &Dense, selection: Selection) -> Self {
        Self { root: state.trail.mark(), dense: dense.clone(), selection }
    }

    pub fn rewind(&self, state: &mut State) {
        state.undo(&self.root);
    }

    /// Searches in an order of the seed's making, or as declared for the seed 0.
    pub fn search(&mut self, seed: u64, state: &mut State, run: &mut Run) -> Flow {
        self.rewind(state);
        let mut order: Vec<_> = state.trail.index.problem.items().filter(|_| seed != 0).collect();
        order.sort_by_cached_key(|item| noise(!seed, item.index()));
        state.adopt(Heuristic { selection: self.selection, order, balances_sums: true, seed });
        if seed != 0 {
            self.dense.cap(DENSE_ITEMS_IN_RESTARTS);
        }
        search(state, &mut self.dense, run)
    }
}

impl Planner<'_> {
    /// Restarts until there is a solution. The state is left as it was: weights learnt in other
    /// orders slow a count down.
    pub(super) fn is_refuted_by_restarts(&mut self, root: &mut Root, restarts: Restarts) -> Flow<bool> {
        let (state, none) = (&mut root.state, Budget::Steps(0));
        let branching = state.branching.saved(&mut state.trail);
        let (mut attempts, problem) =
            (Attempts::new(state, &root.dense, Selection::Weighted), state.trail.index.problem);
        let mut stop_at_first = |_: &[OptionId]| Err(Halt::Budget);
        let mut run = Run::new(self.signals, Some(&mut stop_at_first));
        run.keeps_profile = false;
        let exhausted = run.within(none, |run| {
            restarts.run(problem, none, none, run, |seed, run| attempts.search(seed, state, run))
        });
        attempts.rewind(state);
        state.branching = branching;
        self.work.absorb(&run.work);
        let is_refuted = exhausted?.is_some();
        if is_refuted {
            self.work.note(Technique::Refutation);
        }
        Ok(is_refuted)
    }
}

/// 1, 1, 2, 1, 1, 2, 4, 1, ... for `n` from 1.
fn luby(n: u64) -> u64 {
    let block = (n + 1).next_power_of_two();
    if n + 1 == block { block / 2 } else { luby(n + 1 - block / 2) }
}

#[test]
fn luby_doubles_after_repeating_itself() {
    assert_eq!((1..=15).map(luby).collect::<Vec<_>>(), [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
}
