//! From a problem to the root of its search tree: the steps of presolve that a question is worth.

use super::context::{Context, Tally};
use super::{Engine, Tuning};
use crate::compile::ComponentFinder;
use crate::engine::costs::Cutoff;
use crate::engine::dense::Dense;
use crate::engine::links::Links;
use crate::engine::search::search;
use crate::engine::sparse::{Index, State, Status};
use crate::engine::{Budget, Budgeted, Flow, Run, Technique, Visitor, backtrack};
use crate::presolve::{self, Presolved};
use crate::problem::Problem;
use crate::split::Cursor;

/// A presolved problem that has propagated. Its state keeps the heuristic and the weights that trials leave.
#[derive(Clone)]
pub struct Root<'a> {
    pub presolved: &'a Presolved<'a>,
    pub state: State<'a>,
    pub status: Status,
    pub dense: Dense,
}

/// What a root is wanted for, which decides whether a reduction pays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Count,
    Visit,
    /// Samples and frequencies.
    Sample,
}

impl<'a> Root<'a> {
    pub fn problem(&self) -> &'a Problem {
        self.presolved.problem()
    }

    pub fn is_dense(&self) -> bool {
        self.dense.suits(&self.state.trail)
    }

    /// A cursor on a copy of the state.
    pub fn cursor(&self, tuning: &Tuning) -> Cursor<'a> {
        Cursor::new(self.state.clone(), self.presolved.unreduced().1, tuning.widest_fork)
    }

    /// Rules out the options that are in no solution, if so many steps can tell. Returns whether there were any.
    pub fn fix_backbone(&mut self, context: &mut Context, steps: u64) -> Flow<bool> {
        let patience = context.settings.tuning.conflicts_before_restarting;
        let status = context.run(|_, run| presolve::fix_backbone(&mut self.state, steps, patience, run))?;
        self.status = status.unwrap_or(self.status);
        Ok(status.is_some())
    }
}

/// Presolves a problem, and lets `work` start from its root.
pub fn presolve<T>(
    context: &mut Context,
    presolved: &Presolved,
    purpose: Purpose,
    work: impl FnOnce(&mut Context, Root) -> Flow<T>,
) -> Flow<T> {
    let tabulated = tabulate(context, presolved);
    let presolved = tabulated.as_ref().unwrap_or(presolved);
    let index = Index::new(presolved.problem());
    let dense = dense(presolved.problem(), context.settings.tuning);
    reduce(context, presolved, State::new(&index), dense, purpose, work)
}

/// The first half of presolve: `auto` makes tables of short sums.
pub fn tabulate<'a>(context: &mut Context, presolved: &'a Presolved) -> Option<Presolved<'a>> {
    if context.settings.engine != Engine::Auto || !context.settings.tuning.tabulates {
        return None;
    }
    let tabulated = presolved.tabulated()?;
    context.work.note(Technique::Tabulation);
    context.plan.presolve = tabulated.step_names();
    Some(tabulated)
}

/// The second half: propagates and probes, and rebuilds the problem if it has shrunk enough.
pub fn reduce<T>(
    context: &mut Context,
    presolved: &Presolved,
    mut state: State,
    dense: Dense,
    purpose: Purpose,
    work: impl FnOnce(&mut Context, Root) -> Flow<T>,
) -> Flow<T> {
    let tuning = context.settings.tuning;
    let is_auto = context.settings.engine == Engine::Auto;
    let status = context.run(|_, run| {
        run.keeps_profile = purpose == Purpose::Visit;
        match state.propagate(run)? {
            // In a large sparse problem, a few failed options can hide a conflict that the search would run into
            // again and again.
            Status::Open if is_auto && !dense.suits(&state.trail) && state.sums.is_none() => {
                // The parts of a count probe for themselves, if they are large enough to need it.
                if purpose == Purpose::Count && tuning.takes_shortcuts && is_mostly_small_parts(&mut state) {
                    return Ok(Status::Open);
                }
                presolve::probe(&mut state, tuning.probing_steps, run)
            }
            status => Ok(status),
        }
    })?;
    if !is_auto || status != Status::Open || !is_worth_rebuilding(&state, purpose, tuning) {
        return work(context, Root { presolved, state, status, dense });
    }
    let presolved = &presolved.reduced(&state);
    let depth = state.trail.chosen.len();
    drop(state);
    context.work.note(Technique::Reduction);
    context.plan.presolve = presolved.step_names();

    let index = Index::new(presolved.problem());
    let mut state = State::new(&index);
    let dense = self::dense(presolved.problem(), tuning);
    // The profile counts depth from the root of the user's problem.
    let mut work_above = std::mem::take(&mut context.work);
    let status = context.run(|_, run| state.propagate(run));
    let flow = status.and_then(|status| work(context, Root { presolved, state, status, dense }));
    work_above.absorb_below(depth, &context.work);
    context.work = work_above;
    flow
}

fn is_mostly_small_parts(state: &mut State) -> bool {
    let others = ComponentFinder::new(state.trail.index.problem).all_but_largest(state, 0);
    2 * others.iter().map(|part| part.open.len()).sum::<usize>() >= state.trail.open_count()
}

/// Shorter columns make every later step cheaper, and so do fewer sums.
fn is_worth_rebuilding(state: &State, purpose: Purpose, tuning: &Tuning) -> bool {
    let problem = state.trail.index.problem;
    let is_halved = 2 * state.trail.live_count() < problem.options().len();
    let has_settled_sums =
        state.sums.as_ref().is_some_and(|sums| sums.unsettled_count() < problem.sums().len());
    match purpose {
        Purpose::Count => is_halved || has_settled_sums,
        Purpose::Visit => is_halved && problem.entry_count() >= tuning.entries_to_reduce,
        // Draws are moved by the symmetries of what is left, which show only in a problem of its own.
        Purpose::Sample => true,
    }
}

pub fn dense(problem: &Problem, tuning: &Tuning) -> Dense {
    let mut dense = Dense::new(problem);
    dense.cap(tuning.dense_items);
    dense.knapsack_depth = tuning.knapsack_depth;
    dense
}

/// A plain search of so many steps, which is all that most puzzles need. If it is not, the state is back where it was.
pub fn quick_try(
    context: &mut Context,
    state: &mut State,
    dense: &mut Dense,
    steps: u64,
    visitor: Option<Visitor>,
) -> Tally {
    let start = state.trail.mark();
    context.tally(Budget::Steps(steps), visitor, &mut |run| {
        search(state, dense, run).inspect_err(|_| state.undo(&start))
    })
}

/// The search of the reference or of the baseline.
pub fn search_in_own_order(
    problem: &Problem,
    engine: Engine,
    cutoff: Option<&Cutoff>,
    run: &mut Run,
) -> Budgeted {
    if engine != Engine::Links {
        return backtrack::search(problem, cutoff, run);
    }
    let mut links = Links::new(problem);
    links.cutoff = cutoff;
    links.search(None, run)
}
