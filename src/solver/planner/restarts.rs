//! Short attempts in different orders. An early wrong choice can cost a search hours that a fresh start would not.

use crate::engine::dense::Dense;
use crate::engine::search::search;
use crate::engine::sparse::{Heuristic, Mark, Selection, State};
use crate::engine::{Budget, Flow, Halt, Run, Technique};
use crate::problem::Problem;
use crate::scramble::{luby, noise};
use crate::solver::Tuning;

/// What an item gains in urgency for being left over, and what it keeps of that from one attempt to the next.
const URGENCY: f32 = 0.5;
const URGENCY_KEPT: f32 = 0.9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// The tree of `bits`, shuffled.
    Plain,
    Weighted,
    Urgent,
}

/// The nodes that the attempt with a seed gets, in Luby's sequence. Searches with sums tend to succeed at once or not
/// at all, so theirs are the shortest.
fn nodes(problem: &Problem, style: Style, seed: u64, tuning: &Tuning) -> Budget {
    let unit = tuning.restart_nodes + tuning.restart_nodes_per_option * problem.longest_solution() as u64;
    let units = match style {
        _ if problem.has_sums() => 1 + seed / 64,
        Style::Plain | Style::Weighted => 4,
        Style::Urgent => 16,
    };
    Budget::Nodes(unit.saturating_mul(units * luby(seed + 1)))
}

/// For the engines that `auto` is compared with: runs `attempt` with the seeds 0, 1, 2 and so on if there are sums. The
/// attempt that finds a solution goes on within `onward`; once the allowance is spent, one more runs within `last`.
pub fn restart_for_sums(
    problem: &Problem,
    [onward, last]: [Budget; 2],
    tuning: &Tuning,
    run: &mut Run,
    mut attempt: impl FnMut(u64, &mut Run) -> Flow,
) -> Flow {
    run.budget_after_solution = Some(onward);
    for seed in 0.. {
        let is_last = !problem.has_sums() || run.steps() >= tuning.restart_steps_with_sums;
        run.allow(if is_last { last } else { nodes(problem, Style::Plain, seed, tuning) });
        match attempt(seed, run) {
            Err(Halt::Budget) if run.found == 0 && !is_last => run.work.note(Technique::Restart),
            flow => return flow,
        }
    }
    Ok(())
}

/// The attempts of `sparse` and `dense`, each from the same root.
pub struct Attempts<'a> {
    state: State<'a>,
    root: Mark,
    dense: Dense,
    style: Style,
    tuning: Tuning,
    seed: u64,
    urgencies: Vec<f32>,
}

impl<'a> Attempts<'a> {
    pub fn new(root: &State<'a>, dense: &Dense, style: Style, tuning: &Tuning) -> Self {
        let items = if style == Style::Urgent { root.trail.index.problem.items().len() } else { 0 };
        Self {
            state: root.clone(),
            root: root.trail.mark(),
            dense: dense.for_finding(),
            style,
            tuning: tuning.clone(),
            seed: 0,
            urgencies: vec![0.0; items],
        }
    }

    /// Begins attempts for so many steps, and none after a solution. Ends without a halt if one exhausts the tree.
    pub fn search(&mut self, steps: u64, run: &mut Run) -> Flow {
        let last_step = run.steps().saturating_add(steps);
        loop {
            self.seed += 1;
            run.allow(nodes(self.state.trail.index.problem, self.style, self.seed - 1, &self.tuning));
            match self.attempt(self.seed, run) {
                Err(Halt::Budget) if run.found == 0 && run.steps() < last_step => {
                    run.work.note(Technique::Restart)
                }
                flow => return flow,
            }
        }
    }

    /// Searches in an order of the seed's making, or as declared for the seed 0.
    pub fn attempt(&mut self, seed: u64, run: &mut Run) -> Flow {
        let (problem, state) = (self.state.trail.index.problem, &mut self.state);
        for (item, urgency) in problem.items().zip(&mut self.urgencies) {
            let is_left_over = seed > 1 && state.trail.room(item) > 0;
            *urgency = *urgency * URGENCY_KEPT + if is_left_over { URGENCY } else { 0.0 };
        }
        state.undo(&self.root);
        // Ties in the order of declaration keep a search compact, where that order follows a board.
        let is_shuffled = seed != 0 && (self.style != Style::Weighted || problem.has_sums() || seed % 2 == 1);
        let mut order: Vec<_> = problem.items().filter(|_| is_shuffled).collect();
        order.sort_by_cached_key(|item| noise(!seed, item.index()));
        let selection =
            if self.style == Style::Weighted { Selection::Weighted } else { Selection::FewestBranches };
        state.adopt(Heuristic {
            selection,
            order,
            balances_sums: true,
            seed,
            urgencies: self.urgencies.clone(),
        });
        if seed != 0 {
            // Only the sparse search is shuffled, so it keeps the top of the tree to itself.
            self.dense.cap(if self.style == Style::Urgent { 128 } else { 24 });
        }
        run.pace(16 * problem.items().len() as u64)?;
        search(state, &mut self.dense, run)
    }
}
