//! Plans a visit of the solutions, in an order that does not depend on the number of threads.
//!
//! Every search starts on the calling thread, with restarts. A long one is then cut, and the cubes'
//! solutions are shown in the order of the cubes, less those that have been shown already.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::restarts::{Attempts, Restarts};
use super::survey::{Estimate, Survey, Trial};
use super::{Planner, Root};
use crate::compile::{Memory, count_by_frontier};
use crate::engine::dense::Dense;
use crate::engine::links::Links;
use crate::engine::sparse::{Heuristic, Selection, State, Status};
use crate::engine::{Budget, Flow, Halt, Run, Signals, Technique, Visitor, backtrack};
use crate::problem::{OptionId, Problem};
use crate::solver::{Effort, Engine, Settings};
use crate::split::{Cursor, Listing};

const STEPS_OF_A_BOUNDED_EFFORT: u64 = 1 << 26;
const STEPS_FOR_REFUTING: u64 = 1 << 28;

impl Planner<'_> {
    pub(super) fn list_on_one_thread(
        &mut self,
        visitor: Visitor,
        search: impl FnOnce(&mut Run) -> Flow,
    ) -> Flow {
        let mut run = Run::new(self.signals, Some(visitor));
        run.budget_after_solution = Some(self.settings.budget_after_solution());
        let flow = search(&mut run);
        self.work.absorb(&run.work);
        flow
    }

    /// The reference and the baseline keep their own order, which no cut follows, so they use one thread.
    pub(super) fn list_in_own_order(&mut self, problem: &Problem, visitor: Visitor) -> Flow {
        let (Settings { engine, tuning, .. }, onward) =
            (*self.settings, self.settings.budget_after_solution());
        self.list_on_one_thread(visitor, |run| {
            if engine != Engine::Links {
                return backtrack::search(problem, run);
            }
            let links = Links::new(problem);
            let restarts =
                if problem.has_sums() { Restarts::for_sums(tuning) } else { Restarts::never(tuning) };
            restarts.run(problem, onward, Budget::Unlimited, run, |seed, run| links.search(Some(seed), run))
        })
    }

    pub(super) fn list_presolved(&mut self, mut root: Root, visitor: Visitor) -> Flow {
        let Settings { effort, tuning, threads, .. } = *self.settings;
        let wants_all = effort == Effort::Exhaustive;
        let (mut shown, mut has_solution) = (FxHashSet::default(), false);
        let will_cut = self.will_cut(&root);
        let flow = self.list_with_restarts(&mut root, &mut |options| {
            has_solution = true;
            shown.extend((will_cut && wants_all).then(|| as_set(options)));
            visitor(options)
        });
        if flow != Err(Halt::Budget) || effort == Effort::Bounded || (has_solution && !wants_all) {
            return flow;
        }
        let mut show_if_new = |options: &[OptionId]| {
            if !shown.is_empty() && shown.remove(&as_set(options)) {
                return Ok(());
            }
            visitor(options)?;
            if wants_all { Ok(()) } else { Err(Halt::Budget) }
        };
        let (progress, signals) = (self.progress, self.signals);
        let advance = &|share| progress.advance(share);
        let listing = Listing { dense: &root.dense, cubes: tuning.listing_cubes, threads, signals, advance };
        listing.run(Cursor::new(root.state, root.map, tuning.widest_fork), &mut show_if_new, &mut self.work)
    }

    /// Weights and sums shape the tree, so then it is cut whatever the threads. Else there is one tree.
    fn will_cut(&self, root: &Root) -> bool {
        self.settings.engine == Engine::Auto || root.state.sums.is_some() || self.settings.wants_cubes()
    }

    /// Halts for its budget if the search should go on in cubes. The state is left at its root.
    fn list_with_restarts(&mut self, root: &mut Root, visitor: Visitor) -> Flow {
        let (settings, signals, will_cut) = (self.settings, self.signals, self.will_cut(root));
        let (Root { state, dense, .. }, tuning) = (root, settings.tuning);
        let (problem, is_auto) = (state.trail.index.problem, settings.engine == Engine::Auto);
        let learns = is_auto && !dense.suits(&state.trail);
        let mut restarts = match (problem.has_sums(), is_auto, learns) {
            (true, ..) => Restarts::for_sums(tuning),
            (_, true, true) => Restarts::for_sparse(tuning),
            (_, true, false) => Restarts::for_dense(tuning),
            (_, false, _) => Restarts::never(tuning),
        };
        if settings.effort == Effort::Bounded {
            restarts = restarts.within(STEPS_OF_A_BOUNDED_EFFORT);
        }
        let uncut = match (will_cut, learns || problem.has_sums()) {
            (false, _) => Budget::Unlimited,
            (true, false) => Budget::Steps(tuning.steps_before_cutting),
            (true, true) => Budget::Steps(tuning.steps_before_cutting_when_learning),
        };
        let onward =
            if settings.effort == Effort::Exhaustive { uncut } else { settings.budget_after_solution() };
        let selection = if learns { Selection::Weighted } else { Selection::FewestBranches };
        let mut attempts = Attempts::new(state, dense, selection);
        let mut next_refutation = is_auto.then_some(tuning.steps_before_refuting);
        let flow = self.list_on_one_thread(visitor, |run| {
            restarts.run(problem, onward, uncut, run, |seed, run| {
                if next_refutation.is_some_and(|steps| run.steps() > steps) {
                    // With sums a sweep often promises too much, so it gets no more than the search has had.
                    let steps =
                        STEPS_FOR_REFUTING.min(if problem.has_sums() { run.steps() } else { u64::MAX });
                    next_refutation = (steps < STEPS_FOR_REFUTING).then_some(4 * steps);
                    attempts.rewind(state);
                    if is_refuted_by_sweep(state.clone(), dense, steps, settings, signals)? {
                        run.work.note(Technique::Refutation);
                        return Ok(());
                    }
                }
                attempts.search(seed, state, run)
            })
        });
        if flow == Err(Halt::Budget) {
            attempts.rewind(state);
        }
        flow
    }
}

/// Whether a bounded sweep counts no solution. It settles in moments some problems, such as more pigeons
/// than holes, on which a search would spend years.
fn is_refuted_by_sweep(
    mut state: State,
    dense: &Dense,
    steps: u64,
    settings: &Settings,
    signals: &Signals,
) -> Flow<bool> {
    let run = &mut Run::new(signals, None);
    state.adopt(Heuristic::default());
    if state.propagate(run)? != Status::Open {
        return Ok(false);
    }
    let estimate = Estimate::of(&mut state, run)?;
    let survey = Survey::of(&mut state, estimate, settings.tuning);
    if !survey.favours_sweep {
        return Ok(false);
    }
    let by_frontier =
        |run: &mut Run| count_by_frontier(&state.trail, &survey.sweep.order, settings.memory, run, drop);
    match run.within(Budget::Steps(steps), by_frontier)? {
        None => Ok(false),
        Some(Some(count)) => Ok(count.is_zero()),
        Some(None) => {
            survey.prepare(&mut state, dense);
            let memory = Memory::new(state.trail.index.problem, settings.memory);
            let trial = survey.try_cache(&mut state, dense, &memory, steps, run)?;
            Ok(matches!(trial, Trial::Finished(count) if count.is_zero()))
        }
    }
}

fn as_set(options: &[OptionId]) -> Vec<OptionId> {
    options.iter().copied().sorted_unstable().collect()
}
