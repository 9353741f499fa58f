//! Plans a visit of the solutions in the order of their costs.
//!
//! The search goes in passes under a rising ceiling. A low ceiling rules out most options from the start, and a pass
//! that finds nothing proves its ceiling to be a bound. Meanwhile [`Scouts`] look for any solution, and for better ones.

use itertools::Itertools;

use super::scouts::Scouts;
use super::{Planner, Root, search_in_own_order};
use crate::engine::costs::{Cutoff, Pricer, Shortlist};
use crate::engine::sparse::Status;
use crate::engine::{Flow, Halt, Run, Visitor};
use crate::problem::{OptionId, Problem};
use crate::solver::{Engine, Settings};

/// Each pass should take about this many times the work of the last.
const GROWTH: f64 = 4.0;
/// A shortlist that was not enough is followed by one this many times as long.
const LENGTHENING: usize = 4;

impl Planner<'_> {
    fn shortlist(&self, problem: &Problem) -> (Shortlist, usize) {
        let longest = (self.settings.memory / (128 + 8 * problem.longest_solution())).max(1);
        (Shortlist::new(usize::try_from(self.settings.wanted).unwrap_or(longest).clamp(1, longest)), longest)
    }

    /// Shows what a finished pass has proved, below `ceiling`. Returns the least that any other solution can cost.
    fn show_proved(
        &mut self,
        (shortlist, longest): (&mut Shortlist, usize),
        ceiling: i64,
        visitor: Visitor,
    ) -> Flow<i64> {
        let (bound, was_short) =
            (ceiling.min(shortlist.cutoff()), shortlist.cutoff() <= ceiling && shortlist.is_full());
        while let Some(solution) = shortlist.take_proved(bound) {
            visitor(&solution)?;
            self.signals.check()?;
        }
        if was_short {
            shortlist.room = (shortlist.room * LENGTHENING).min(longest);
        }
        Ok(bound)
    }

    /// Leaves the report the best so far, if the search was stopped.
    fn leave_unproved(
        &mut self,
        flow: Flow,
        shortlist: &Shortlist,
        bound: i64,
        original: impl Fn(&[OptionId]) -> Vec<OptionId>,
    ) -> Flow {
        if matches!(flow, Err(Halt::TimeLimit | Halt::Interrupt)) {
            self.bound = shortlist.entries().map(|entry| entry.0).take(1).chain([bound]).min();
            self.unproved = shortlist.entries().map(|(_, solution)| original(solution)).collect();
        }
        flow
    }

    /// For the reference and the baseline.
    pub(super) fn cheapest_by_cutoff(&mut self, problem: &Problem, visitor: Visitor) -> Flow {
        let ((mut shortlist, longest), cutoff) = (self.shortlist(problem), Cutoff::new(problem));
        let (mut bound, progress) = (cutoff.bound(&[]), self.progress);
        let mut passes = || {
            while bound < i64::MAX {
                cutoff.cost.set(i64::MAX);
                let mut offer = |options: &[OptionId]| {
                    shortlist.offer(problem.cost_of(options), options.iter().copied());
                    cutoff.cost.set(shortlist.cutoff());
                    progress.set_costs(shortlist.entries().next().map(|entry| entry.0), bound);
                    Ok(())
                };
                let mut run = Run::new(self.signals, Some(&mut offer));
                let flow = search_in_own_order(problem, self.settings.engine, Some(&cutoff), &mut run);
                self.work.absorb(&run.work);
                flow?;
                bound = self.show_proved((&mut shortlist, longest), i64::MAX, visitor)?;
            }
            Ok(())
        };
        let flow = passes();
        self.leave_unproved(flow, &shortlist, bound, <[_]>::to_vec)
    }

    pub(super) fn cheapest_presolved(&mut self, root: Root, visitor: Visitor) -> Flow {
        let (Root { stated, map, .. }, Settings { engine, tuning, .. }) = (&root, *self.settings);
        let problem = root.state.trail.index.problem;
        match root.status {
            Status::Conflict => return Ok(()),
            Status::Solved => return visitor(&root.state.trail.chosen),
            Status::Open => self.method = "bounds",
        }
        let costs = problem.options().map(|option| stated.cost(map.original_option(option))).collect_vec();
        let mut pricer =
            Pricer::new(&root.state, &costs, stated.cost_of(map.forced()), tuning.priced_options);
        let ((mut shortlist, longest), mut state) = (self.shortlist(problem), root.state.clone());
        let (mut scouts, mut bound) = (Scouts::new(&root, engine == Engine::Auto), pricer.cheapest);
        let (top, mut run) = (state.trail.mark(), Run::new(self.signals, None));
        let mut passes = || {
            let mut pause = |shortlist: &mut Shortlist, pricer: &Pricer, steps| {
                bound = pricer.cheapest;
                scouts.take_turns(self, shortlist, pricer, bound, steps)
            };
            pricer.price_root(&state, &mut shortlist, &mut pause, &mut run)?;
            let mut ceiling = Ceiling::new(&pricer, state.trail.live_options(), state.trail.open_count());
            while bound <= pricer.dearest {
                let (first_step, height) =
                    (run.steps(), pricer.rounded_up(ceiling.above(bound, shortlist.cutoff())));
                let mut pause = |shortlist: &mut Shortlist, pricer: &Pricer, steps| {
                    scouts.take_turns(self, shortlist, pricer, bound, steps)
                };
                pricer.search(&mut state, height, &mut shortlist, &mut pause, &mut run)?;
                state.undo(&top);
                bound = self.show_proved((&mut shortlist, longest), height, visitor)?;
                ceiling.passed(run.steps() - first_step);
            }
            Ok(())
        };
        let flow = passes();
        self.work.absorb(&run.work);
        let original = |solution: &[OptionId]| {
            let is_own = |option: &OptionId| option.index() < stated.options().len();
            map.original_solution(solution, &mut Vec::new()).iter().copied().filter(is_own).collect()
        };
        self.leave_unproved(if scouts.have_refuted { Ok(()) } else { flow }, &shortlist, bound, original)
    }
}

/// How far each pass goes beyond the last.
struct Ceiling {
    rise: f64,
    granule: f64,
    last_steps: f64,
    /// The passes in a row whose work has hardly grown.
    idle_passes: i32,
}

impl Ceiling {
    /// The first pass keeps hardly more options than there are items.
    fn new(pricer: &Pricer, options: impl Iterator<Item = OptionId>, items: usize) -> Self {
        let costs = options.map(|option| pricer.reduced_costs[option.index()]);
        let rise = costs.k_smallest_by(items + items / 2, f64::total_cmp).next_back().unwrap_or(0.0);
        let granule = pricer.granule as f64;
        Self { rise: (rise / 4.0).max(granule), granule, last_steps: 0.0, idle_passes: 0 }
    }

    /// It goes straight to the cost of a known solution that is not much further.
    fn above(&self, bound: i64, cutoff: i64) -> i64 {
        let is_near = bound.saturating_add((1.5 * self.rise) as i64) >= cutoff;
        if is_near { cutoff } else { bound.saturating_add(self.rise as i64) }
    }

    fn passed(&mut self, steps: u64) {
        let growth =
            (steps as f64 / std::mem::replace(&mut self.last_steps, steps as f64).max(1.0)).max(1.01);
        self.idle_passes = if growth < 1.2 { self.idle_passes + 1 } else { 0 };
        let factor = (GROWTH.ln() / growth.ln()).clamp(0.7, 1.5 + f64::from(self.idle_passes));
        self.rise = (self.rise * factor).max(self.granule);
    }
}
