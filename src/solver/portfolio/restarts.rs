//! Randomised restarts (Gomes, Selman and Kautz, 1998), of lengths in the sequence of Luby, Sinclair and Zuckerman (1993).
//!
//! An early wrong choice can cost a search hours that a fresh start would not.

use super::Position;
use super::turn::{Brief, Ending, Member};
use crate::engine::dense::Dense;
use crate::engine::search::search;
use crate::engine::sparse::{Heuristic, Mark, Selection, State};
use crate::engine::{Budget, Budgeted, Flow, Run, Technique, Visitor};
use crate::problem::Problem;
use crate::scramble::{luby, noise};
use crate::solver::Tuning;
use crate::solver::context::Context;

/// What an item gains in urgency for being left over, and what it keeps of that from one attempt to the next.
const URGENCY: f32 = 0.5;
const URGENCY_KEPT: f32 = 0.9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// The tree of `bits`, shuffled.
    Plain,
    /// Short attempts that branch first on the items that have had conflicts.
    Weighted,
    /// Longer ones that end in the dense search, and try first the options of the items that earlier ones left over.
    Urgent,
}

/// The nodes of an attempt, by its number from 0. Searches with sums tend to succeed at once or not at all, so theirs
/// are the shortest.
fn nodes(problem: &Problem, style: Style, number: u64, tuning: &Tuning) -> Budget {
    let unit = tuning.restart_nodes + tuning.restart_nodes_per_option * problem.longest_solution() as u64;
    let units = match style {
        _ if problem.has_sums() => 1 + number / 64,
        Style::Plain | Style::Weighted => 4,
        Style::Urgent => 16,
    };
    Budget::Nodes(unit.saturating_mul(units * luby(number + 1)))
}

/// For the engines that `auto` is compared with: runs `attempt` with the seeds 0, 1, 2 and so on if there are sums. The
/// attempt that finds a solution goes on within `onward`; once the time for restarts is over, one more runs within `last`.
/// Returns whether an attempt exhausted the tree.
pub fn restart_for_sums(
    context: &mut Context,
    problem: &Problem,
    onward: Budget,
    last: Budget,
    visitor: Visitor,
    attempt: &mut dyn FnMut(u64, &mut Run) -> Budgeted,
) -> Flow<bool> {
    let tuning = context.settings.tuning;
    let mut run = Run::new(context.signals, Some(visitor));
    run.budget_after_solution = Some(onward);
    let mut seed = 0;
    let is_exhausted = run.unlimited(|run| {
        loop {
            let is_last = !problem.has_sums() || run.steps() >= tuning.restart_steps_with_sums;
            let budget = if is_last { last } else { nodes(problem, Style::Plain, seed, tuning) };
            let is_exhausted = run.within(budget, |run| attempt(seed, run))?.is_some();
            if is_exhausted || is_last || run.found > 0 {
                return Ok(is_exhausted);
            }
            run.work.note(Technique::Restart);
            seed += 1;
        }
    });
    context.work.absorb(&run.work);
    is_exhausted
}

/// Attempts of `sparse` and `dense`, each from the same root.
pub struct Restarts<'a> {
    state: State<'a>,
    root: Mark,
    dense: Dense,
    style: Style,
    /// The attempts so far.
    attempts: u64,
    urgencies: Vec<f32>,
}

impl Member<'_> for Restarts<'_> {
    /// The steps only decide whether another attempt begins. None does after a solution.
    fn take_turn(
        &mut self,
        position: &Position,
        &Brief { steps, .. }: &Brief,
        run: &mut Run,
    ) -> Budgeted<Ending> {
        let last_step = run.steps().saturating_add(steps);
        loop {
            let budget =
                nodes(position.presolved.problem(), self.style, self.attempts, position.settings.tuning);
            self.attempts += 1;
            let finished = run.within(budget, |run| self.attempt(self.attempts, run))?;
            if finished.is_some() || run.found > 0 || run.steps() >= last_step {
                return Ok(Ending::of_search(finished));
            }
            run.work.note(Technique::Restart);
        }
    }
}

impl<'a> Restarts<'a> {
    pub fn new(root: &State<'a>, dense: &Dense, style: Style) -> Self {
        let items = if style == Style::Urgent { root.trail.index.problem.items().len() } else { 0 };
        Self {
            state: root.clone(),
            root: root.trail.mark(),
            dense: dense.for_finding(),
            style,
            attempts: 0,
            urgencies: vec![0.0; items],
        }
    }

    /// Searches in an order of the seed's making, or as declared for the seed 0.
    pub fn attempt(&mut self, seed: u64, run: &mut Run) -> Budgeted {
        let state = &mut self.state;
        let problem = state.trail.index.problem;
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
