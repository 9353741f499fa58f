//! Plans a count. `auto` cuts it by its symmetries, and tries in turn the frontier, the cache and restarts;
//! any of them may settle it. What is left goes to the threads as cubes.

use super::counters::Plan;
use super::restarts::Restarts;
use super::survey::{Estimate, Survey, Trial};
use super::{Planner, Question, Root, Subject};
use crate::compile::{Memory, count_by_frontier, takes_frontier};
use crate::count::Count;
use crate::engine::sparse::{Selection, Status};
use crate::engine::{Budget, Flow, Run};
use crate::problem::Problem;
use crate::solver::{Engine, Settings};
use crate::split::{Backlog, Counting, Cursor, Divisible, Grain, Pieces, orbits};

const FRONTIER: &str = "fronts";
const CACHE: &str = "cache";

/// The frontier is about this many times as fast as the cache, but does each cube from scratch.
const MOST_CUBES_FOR_FRONTIER: u64 = 16;
/// A table that is expected to have this many patterns for each byte of memory will hardly fit.
const DOUBTFUL_TABLE: f64 = 4.0;
/// Nothing is saved during a pass of the frontier, so a stored count gives a doubtful one only this. So
/// does a count with stored cubes, which has been past the frontier before.
const STEPS_FOR_A_GLANCE: u64 = 1 << 24;
/// A model's own count gives no estimate, so its grain starts fine and grows.
const STEPS_OF_AN_OWN_COUNT: f64 = 1e15;
const FEWEST_CUBES_PER_THREAD: f64 = 16.0;
const CACHED_CUBES_PER_THREAD: f64 = 48.0;

/// Some pieces of a count, and what is left of them.
pub struct Assignment<'a> {
    pub pieces: Pieces<'a>,
    pub backlog: &'a Backlog,
    /// Is called whenever the backlog has changed, and may halt the count.
    pub save: Option<&'a (dyn Fn() -> Flow + Sync)>,
}

impl<'a> Assignment<'a> {
    pub(super) fn whole(backlog: &'a Backlog) -> Self {
        backlog.set_pieces(Pieces::WHOLE.total);
        Self { pieces: Pieces::WHOLE, backlog, save: None }
    }
}

impl Planner<'_> {
    pub(super) fn count(&mut self, subject: Subject, assignment: Assignment) -> Flow {
        let (backlog, is_stored) = (assignment.backlog, assignment.save.is_some());
        let (count, done) = backlog.standing();
        self.progress.set(count, is_stored.then_some(done));
        let flow = match subject {
            Subject::Settled => Ok(()),
            Subject::Matrix(problem) => self.search_matrix(problem, Question::Count(assignment)),
            Subject::Own(own, shard) => {
                self.method = own.method();
                let divisible = own.divisible(shard, self.settings.memory / self.settings.threads);
                let grain = self.steered_grain(self.settings.tuning.cube_steps, STEPS_OF_AN_OWN_COUNT);
                self.count_cubes(&*divisible, assignment, grain)
            }
        };
        // A search on one thread that was stopped has found more than the backlog knows.
        let counted = backlog.standing().0;
        if is_stored || flow.is_ok() || counted > self.found {
            self.found = counted;
        }
        flow
    }

    /// False if the budget was not enough.
    pub(super) fn count_on_one_thread(
        &mut self,
        budget: Budget,
        search: impl FnOnce(&mut Run) -> Flow,
    ) -> Flow<bool> {
        let mut run = Run::new(self.signals, None);
        run.gauge =
            self.settings.progress.filter(|_| budget == Budget::Unlimited).map(|progress| &progress.visited);
        let flow = run.within(budget, search);
        self.found = run.found.into();
        self.work.absorb(&run.work);
        flow.map(|done| done.is_some())
    }

    pub(super) fn count_presolved(&mut self, mut root: Root, assignment: Assignment) -> Flow {
        let Settings { engine, tuning, .. } = *self.settings;
        let (mut estimate, mut memory) = (Estimate::default(), None);
        let total = self.with_run(|planner, run| {
            if root.status != Status::Open {
                return Ok((root.status == Status::Conflict).then_some(Count::ZERO));
            }
            estimate = Estimate::of(&mut root.state, run)?;
            if engine != Engine::Auto {
                return Ok(None);
            }
            planner.take_shortcuts(&mut root, &mut estimate, &assignment, &mut memory, run)
        })?;
        if let Some(total) = total {
            assignment.backlog.conclude(total);
            return Ok(());
        }
        let (entries, pieces) = (root.state.trail.index.problem.entry_count() as u64, &assignment.pieces);
        let aim = tuning.cube_steps + tuning.cube_steps_per_entry * entries;
        // Shares are of this shard's pieces, and the estimate is of them all.
        let steps = estimate.steps * pieces.own.max(1) as f64 / pieces.total as f64;
        // What lies above the cubes is never cached, so the cache gets them as large as can be afforded.
        let coarse = Grain::fixed(1.0 / (CACHED_CUBES_PER_THREAD * self.settings.threads as f64));
        let grain = match (&memory, assignment.save) {
            (None, _) => self.steered_grain(aim, steps),
            (Some(_), None) => coarse,
            (Some(_), Some(_)) => {
                let limit = aim * tuning.cube_overrun;
                coarse.steered(aim as f64 / steps, limit / 2, 4 * limit)
            }
        };
        let cursor = Cursor::new(root.state, root.map, tuning.widest_fork);
        self.count_cubes(&Plan { cursor, dense: root.dense, engine, memory }, assignment, grain)
    }

    /// The assignment's total, or else a state that is ready for its cubes, and a memory if the cache pays.
    fn take_shortcuts(
        &mut self,
        root: &mut Root,
        estimate: &mut Estimate,
        assignment: &Assignment,
        memory: &mut Option<Memory>,
        run: &mut Run,
    ) -> Flow<Option<Count>> {
        let (tuning, plain) = (self.settings.tuning, self.method);
        let snapshot = assignment.backlog.snapshot();
        let is_resumed = !snapshot.cubes.is_empty();
        let mut survey = Survey::of(&mut root.state, *estimate, tuning);
        let gain = match assignment.pieces.are_whole() && snapshot.finished.is_empty() {
            true => self.cut_by_symmetry(root.given, &survey, assignment.backlog, run)?,
            false => assignment.pieces.gain().max(orbits::gain(&snapshot.cubes)),
        };
        survey = survey.shortened(gain);
        *estimate = survey.estimate;
        if survey.favours_sweep && takes_frontier(root.state.trail.index.problem) {
            self.method = FRONTIER;
            let is_doubtful = survey.sweep.widest_table > DOUBTFUL_TABLE * self.settings.memory as f64;
            let must_get_on = is_resumed || (is_doubtful && assignment.save.is_some());
            let budget = if must_get_on { Budget::Steps(STEPS_FOR_A_GLANCE) } else { Budget::Unlimited };
            let total = run.within(budget, |run| self.count_by_frontier(root, &survey, assignment, run))?;
            if let Some(total) = total.flatten() {
                return Ok(Some(total));
            }
            self.progress.set(snapshot.count.clone(), Some(snapshot.done));
            // The cache could not hold such a sweep either.
            survey.favours_sweep = !is_doubtful;
        }

        self.method = CACHE;
        let Root { state, dense, .. } = root;
        survey.prepare(state, dense);
        let tried = Memory::new(state.trail.index.problem, self.settings.memory);
        match survey.try_cache(state, dense, &tried, survey.trial_steps(state, dense, tuning), run)? {
            Trial::Finished(total) if assignment.pieces.are_whole() => return Ok(Some(total)),
            Trial::Finished(_) | Trial::CachePays => *memory = Some(tried),
            Trial::CacheDoesNotPay => self.method = plain,
        }

        // Another order may refute a sparse problem at once.
        let selection = state.branching.heuristic().selection;
        if selection == Selection::Weighted && !is_resumed && snapshot.count.is_zero() {
            if self.is_refuted_by_restarts(root, Restarts::before_counting(tuning))? {
                return Ok(Some(Count::ZERO));
            }
        }
        Ok(None)
    }

    /// Begins the backlog with one cube for each class of branches, unless a sweep is faster. Returns the gain.
    fn cut_by_symmetry(
        &self,
        problem: &Problem,
        survey: &Survey,
        backlog: &Backlog,
        run: &mut Run,
    ) -> Flow<f64> {
        let cut = orbits::cut(problem, survey.steps() * self.settings.tuning.share_for_symmetry, run)?;
        let gain = orbits::gain(&cut.cubes);
        if gain == 1.0 || survey.beats(survey.estimate.nodes / gain) {
            return Ok(1.0);
        }
        run.work.symmetries = cut.symmetries;
        backlog.begin_with(cut.cubes);
        Ok(gain)
    }

    /// `None` if there are too many pieces, or the frontier cannot hold one of them.
    fn count_by_frontier(
        &self,
        root: &Root,
        survey: &Survey,
        assignment: &Assignment,
        run: &mut Run,
    ) -> Flow<Option<Count>> {
        let Some(cubes) = assignment.pieces.as_few_cubes(MOST_CUBES_FOR_FRONTIER) else { return Ok(None) };
        let mut cursor = Cursor::new(root.state.clone(), root.map, self.settings.tuning.widest_fork);
        let (mut total, before) = (Count::ZERO, assignment.backlog.standing().0);
        for (place, cube) in cubes.iter().enumerate() {
            let advance =
                |share| self.progress.set(before.clone(), Some((place as f64 + share) / cubes.len() as f64));
            let count = match cursor.assume(cube, run)? {
                Status::Conflict => Some(Count::ZERO),
                Status::Solved => Some(Count::ONE),
                Status::Open => count_by_frontier(
                    &cursor.state.trail,
                    &survey.sweep.order,
                    self.settings.memory,
                    run,
                    advance,
                )?,
            };
            let Some(mut count) = count else { return Ok(None) };
            count *= &cube.weight;
            total += &count;
        }
        Ok(Some(total))
    }

    /// Aims at cubes of `aim` steps, in a count that is expected to take `steps`.
    fn steered_grain(&self, aim: u64, steps: f64) -> Grain {
        let Settings { threads, tuning, .. } = *self.settings;
        let coarsest = if threads > 1 { 1.0 / (FEWEST_CUBES_PER_THREAD * threads as f64) } else { 1.0 };
        Grain::fixed(coarsest).steered(aim as f64 / steps, aim, aim * tuning.cube_overrun)
    }

    fn count_cubes(&mut self, divisible: &dyn Divisible, assignment: Assignment, grain: Grain) -> Flow {
        let (Assignment { pieces, backlog, save }, progress) = (assignment, self.progress);
        let on_progress = &|| {
            let (count, done) = backlog.standing();
            progress.set(count, Some(done));
            save.map_or(Ok(()), |save| save())
        };
        let counting =
            Counting { backlog, threads: self.settings.threads, signals: self.signals, on_progress };
        counting.run(divisible, pieces, grain, &mut self.work)
    }
}
