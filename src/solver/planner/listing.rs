//! Plans a visit of the solutions, in an order that does not depend on the number of threads.
//!
//! Every search starts on the calling thread: `auto` with its portfolio, the others with restarts. A long one is
//! then cut, and the cubes' solutions are shown in the order of the cubes, less those that have been shown already.

use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::portfolio::{self, Kind, Portfolio};
use super::restarts::{Attempts, Style, restart_for_sums};
use super::survey::Extent;
use super::{Planner, Root};
use crate::engine::links::Links;
use crate::engine::sparse::{Heuristic, Status};
use crate::engine::{Budget, Flow, Halt, Run, Visitor, backtrack};
use crate::problem::{OptionId, Problem};
use crate::solver::{Effort, Engine, Settings};
use crate::split::{Cursor, Listing};

const STEPS_OF_A_BOUNDED_EFFORT: u64 = 1 << 27;

/// The solutions that have been shown, each ascending; `None` if they are all.
type Shown = Option<FxHashSet<Vec<OptionId>>>;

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
        let Settings { engine, tuning, .. } = *self.settings;
        let budgets = [self.settings.budget_after_solution(), Budget::Unlimited];
        self.list_on_one_thread(visitor, |run| {
            if engine != Engine::Links {
                return backtrack::search(problem, None, run);
            }
            let links = Links::new(problem);
            restart_for_sums(problem, budgets, tuning, run, |seed, run| links.search(Some(seed), run))
        })
    }

    pub(super) fn list_presolved(&mut self, mut root: Root, visitor: Visitor) -> Flow {
        let Settings { engine, effort, tuning, threads, .. } = *self.settings;
        let shown = match (root.status, engine) {
            (Status::Conflict, _) => None,
            (Status::Solved, _) => {
                return self.list_on_one_thread(visitor, |run| run.solution(&root.state.trail.chosen));
            }
            (Status::Open, Engine::Auto) => self.list_by_portfolio(&mut root, visitor)?,
            (Status::Open, _) => self.list_with_restarts(&mut root, visitor)?,
        };
        let (Some(mut shown), wants_all) = (shown, effort == Effort::Exhaustive) else { return Ok(()) };
        if effort == Effort::Bounded || (!shown.is_empty() && !wants_all) {
            return Err(Halt::Budget);
        }
        let mut show_if_new = |options: &[OptionId]| {
            if !shown.is_empty() && shown.remove(&as_set(options)) {
                return Ok(());
            }
            visitor(options)?;
            if wants_all { Ok(()) } else { Err(Halt::Budget) }
        };
        self.method = Engine::Bits.name();
        // A listing cancels its signals when it ends, and a look for a proof may follow.
        let (progress, signals) = (self.progress, &self.signals.within(Duration::MAX));
        let advance = &|share| progress.advance(share);
        let listing = Listing { dense: &root.dense, cubes: tuning.listing_cubes, threads, signals, advance };
        listing.run(Cursor::new(root.state, root.map, tuning.widest_fork), &mut show_if_new, &mut self.work)
    }

    /// Hunts for as long as solutions are rare, and the tree is too large to be walked.
    fn list_by_portfolio(&mut self, root: &mut Root, visitor: Visitor) -> Flow<Shown> {
        let (Settings { effort, tuning, .. }, is_dense) =
            (*self.settings, root.dense.suits(&root.state.trail));
        let (uncut, allowance) = match is_dense {
            true => (tuning.steps_before_cutting, tuning.hunting_steps_when_dense),
            false => (tuning.steps_before_cutting_when_sparse, tuning.hunting_steps_when_sparse),
        };
        let wants_all = effort == Effort::Exhaustive;
        let onward = if wants_all { Budget::Steps(uncut) } else { self.settings.budget_after_solution() };
        let mut portfolio = Portfolio::new(root, onward, self.settings);

        let mut is_exhausted = match effort {
            Effort::Bounded => portfolio.hunt(self, 1, STEPS_OF_A_BOUNDED_EFFORT, visitor)?,
            _ => self.hunt_for_fair_share(&mut portfolio, root, 1, allowance, visitor)?,
        };
        if !is_exhausted && !portfolio.found.is_empty() {
            is_exhausted = match onward {
                Budget::Steps(steps) if !wants_all => {
                    portfolio.hunt(self, 2, portfolio.spent() + steps, visitor)?
                }
                _ => {
                    let allowance = if is_dense { 0 } else { allowance };
                    self.hunt_for_fair_share(&mut portfolio, root, tuning.few_solutions, allowance, visitor)?
                }
            };
        }
        if is_exhausted {
            return Ok(None);
        }
        // With solutions to keep, narrowing cannot end in a conflict.
        if wants_all
            && portfolio.found.len() >= tuning.few_solutions
            && Kind::of(&root.state, tuning) == Kind::Sparse
        {
            self.narrow(root, portfolio.spent())?;
        }
        root.state.adopt(portfolio::heuristic(&root.state, &root.dense));
        Ok(Some(portfolio.found))
    }

    /// Hunts within an allowance, and then within a share of what walking the tree is expected to take.
    fn hunt_for_fair_share(
        &mut self,
        portfolio: &mut Portfolio,
        root: &Root,
        wanted: usize,
        allowance: u64,
        visitor: Visitor,
    ) -> Flow<bool> {
        let is_exhausted = portfolio.hunt(self, wanted, allowance, visitor)?;
        if is_exhausted || portfolio.found.len() >= wanted {
            return Ok(is_exhausted);
        }
        let estimate = Extent::of(&mut root.state.clone(), &mut Run::new(self.signals, None))?;
        portfolio.hunt(
            self,
            wanted,
            (estimate.steps * self.settings.tuning.share_for_hunting) as u64,
            visitor,
        )
    }

    /// Sums shape the tree, so then it is cut whatever the threads. Else there is one tree.
    fn list_with_restarts(&mut self, root: &mut Root, visitor: Visitor) -> Flow<Shown> {
        let (settings, problem) = (self.settings, root.state.trail.index.problem);
        let uncut = match (problem.has_sums(), settings.wants_cubes()) {
            (true, _) => Budget::Steps(settings.tuning.steps_before_cutting_when_sparse),
            (false, true) => Budget::Steps(settings.tuning.steps_before_cutting),
            (false, false) => Budget::Unlimited,
        };
        let onward =
            if settings.effort == Effort::Exhaustive { uncut } else { settings.budget_after_solution() };
        let (mut shown, mut attempts) =
            (FxHashSet::default(), Attempts::new(&root.state, &root.dense, Style::Plain, settings.tuning));
        let mut remember = |options: &[OptionId]| {
            shown.extend((onward != Budget::Unlimited).then(|| as_set(options)));
            visitor(options)
        };
        let flow = self.list_on_one_thread(&mut remember, |run| {
            restart_for_sums(problem, [onward, uncut], settings.tuning, run, |seed, run| {
                attempts.attempt(seed, run)
            })
        });
        root.state.adopt(Heuristic { balances_sums: true, ..Heuristic::default() });
        if flow == Err(Halt::Budget) { Ok(Some(shown)) } else { flow.map(|()| None) }
    }
}

fn as_set(options: &[OptionId]) -> Vec<OptionId> {
    options.iter().copied().sorted_unstable().collect()
}
