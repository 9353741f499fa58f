//! The one planner. Every question takes this way, with or without threads, shards or a checkpoint:
//!
//! 1. A search of the puzzle's own, if it has one that suits; else its matrix.
//! 2. For a count, a quick try, which is all that most puzzles need.
//! 3. Presolve.
//! 4. Plan and run: see [`counting`] and [`listing`].
//!
//! Classes under symmetry take several such questions: see [`classes`].
//!
//! It decides by counted work and never by the clock, so its output is repeatable.

mod classes;
mod counters;
mod counting;
mod listing;
mod narrowing;
mod portfolio;
mod refuting;
mod restarts;
mod shortcuts;
mod survey;

use std::cell::LazyCell;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

#[cfg(feature = "cli")]
pub use classes::unused_group;
pub use counting::Assignment;

use super::model::{Backtracker, Decode, Matrix, OwnCount};
use super::{Engine, Model, Progress, Report, Settings};
use crate::count::Count;
use crate::engine::dense::Dense;
use crate::engine::links::Links;
use crate::engine::search::search;
use crate::engine::sparse::{Index, State, Status};
use crate::engine::{Budget, Flow, Run, Signals, Technique, Visitor, Work, backtrack};
use crate::presolve::{self, Map, Prover};
use crate::problem::{OptionId, Problem, Proof};
use crate::split::{Backlog, Shard};

/// A look for a proof after the fact gets the first, and the second for each entry of the matrix.
const STEPS_FOR_A_PROOF: (u64, u64) = (1 << 24, 2000);
const MOST_STEPS_FOR_A_PROOF: u64 = 1 << 28;

pub type PartVisitor<'a, Part> = &'a mut dyn FnMut(&[Part]) -> Flow;

/// What a count is of.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// The backlog is complete.
    Settled,
    Own(&'a dyn OwnCount, Shard),
    Matrix(&'a Problem),
}

#[expect(clippy::large_enum_variant, reason = "there is one for each search")]
enum Question<'a, 'v> {
    Solutions(Visitor<'v>),
    Count(Assignment<'a>),
}

/// A presolved problem, at the root of its tree.
struct Root<'a> {
    state: State<'a>,
    status: Status,
    dense: Dense,
    map: &'a Map,
    /// The problem that cubes speak of: the user's, or the same with tables for some sums.
    given: &'a Problem,
    /// The user's, which a proof speaks of.
    stated: &'a Problem,
}

struct Planner<'a> {
    settings: &'a Settings<'a>,
    signals: &'a Signals<'a>,
    progress: &'a Progress,
    /// The method at work, which a report names.
    method: &'static str,
    found: Count,
    /// The order of the group that classes are under.
    symmetries: Option<Count>,
    proof: Option<Proof>,
    work: Work,
}

/// Shows `visitor` a puzzle's solutions, or counts them if there is none.
pub fn answer<M: Model>(puzzle: &M, visitor: Option<PartVisitor<M::Part>>, settings: &Settings) -> Report {
    Planner::report(settings, |planner| {
        match settings.is_distinct {
            true => planner.answer_for_classes(puzzle, visitor)?,
            false => planner.answer_for_all(puzzle, visitor)?,
        }
        if settings.wants_proof && planner.found.is_zero() && planner.proof.is_none() {
            planner.look_for_proof(puzzle);
        }
        Ok(())
    })
}

/// Goes on with a stored count.
pub fn count(subject: Subject, assignment: Assignment, settings: &Settings) -> Report {
    // A stored matrix need not be the one whose names a proof is told in.
    Report { proof: None, ..Planner::report(settings, |planner| planner.count(subject, assignment)) }
}

impl Planner<'_> {
    /// Starts the clock, runs a search, and reports on it.
    fn report(settings: &Settings, search: impl FnOnce(&mut Planner) -> Flow) -> Report {
        let (start, signals, unwatched) = (Instant::now(), &settings.signals(), Progress::new());
        let progress = settings.progress.unwrap_or(&unwatched);
        progress.set(Count::ZERO, None);
        let method = settings.engine.name();
        let mut planner = Planner {
            settings,
            signals,
            progress,
            method,
            found: Count::ZERO,
            symmetries: None,
            proof: None,
            work: Work::default(),
        };
        let flow = search(&mut planner);
        let Planner { method, found, symmetries, proof, work, .. } = planner;
        let share_done = if flow.is_ok() { Some(1.0) } else { progress.share_done() };
        progress.set(found.clone(), share_done);
        Report {
            found,
            symmetries,
            proof,
            stop: flow.err().map(Into::into),
            share_done,
            method,
            work,
            elapsed: start.elapsed(),
        }
    }

    fn answer_for_all<M: Model>(&mut self, puzzle: &M, visitor: Option<PartVisitor<M::Part>>) -> Flow {
        let (engine, backlog) = (self.settings.engine, Backlog::default());
        if puzzle.is_refuted() {
            return Ok(());
        }
        if let Some(own) = puzzle.own_count().filter(|_| engine == Engine::Auto && visitor.is_none()) {
            return self.count(Subject::Own(own, Shard::WHOLE), Assignment::whole(&backlog));
        }
        let backtracks = engine == Engine::Backtrack || (engine == Engine::Auto && puzzle.is_tiny());
        if let Some(backtracker) = backtracks.then(|| puzzle.backtracker()).flatten() {
            return self.backtrack(&*backtracker, visitor);
        }
        let matrix = puzzle.matrix();
        match visitor {
            Some(visitor) => self.show(&matrix, visitor, |planner, visitor| {
                planner.search_matrix(matrix.problem(), Question::Solutions(visitor))
            }),
            None => self.count(Subject::Matrix(matrix.problem()), Assignment::whole(&backlog)),
        }
    }

    /// For a puzzle that is known to have no solution. Whatever stops the look, that stands.
    fn look_for_proof(&mut self, puzzle: &impl Model) {
        if puzzle.is_cheap_to_encode() {
            let matrix = puzzle.matrix();
            let steps = STEPS_FOR_A_PROOF.0 + STEPS_FOR_A_PROOF.1 * matrix.problem().entry_count() as u64;
            let look = |_: &mut Self, run: &mut Run| {
                Prover::new(matrix.problem()).look(steps.min(MOST_STEPS_FOR_A_PROOF), run)
            };
            self.proof = self.with_run(look).unwrap_or_default();
        }
    }

    /// Does `work` on a run of its own, and adds up what that cost.
    fn with_run<T>(&mut self, work: impl FnOnce(&mut Self, &mut Run) -> Flow<T>) -> Flow<T> {
        let mut run = Run::new(self.signals, None);
        let flow = work(self, &mut run);
        self.work.absorb(&run.work);
        flow
    }

    /// Lets `search` visit lists of options, which `visitor` sees as solutions of the puzzle.
    fn show<Part>(
        &mut self,
        decoder: &(impl Decode<Part> + ?Sized),
        visitor: PartVisitor<Part>,
        search: impl FnOnce(&mut Self, Visitor) -> Flow,
    ) -> Flow {
        let (mut parts, mut shown, progress) = (Vec::new(), 0, self.settings.progress);
        let flow = search(self, &mut |options: &[OptionId]| {
            shown += 1;
            progress.inspect(|progress| progress.visited.store(shown, Relaxed));
            decoder.decode_into(options, &mut parts);
            visitor(&parts)
        });
        self.found = shown.into();
        flow
    }

    fn backtrack<Part>(
        &mut self,
        backtracker: &dyn Backtracker<Part>,
        visitor: Option<PartVisitor<Part>>,
    ) -> Flow {
        self.method = Engine::Backtrack.name();
        match visitor {
            Some(visitor) => self.show(backtracker, visitor, |planner, visitor| {
                planner.list_on_one_thread(visitor, |run| backtracker.search(run))
            }),
            None => self.count_on_one_thread(Budget::Unlimited, |run| backtracker.search(run)).map(drop),
        }
    }

    fn search_matrix(&mut self, stated: &Problem, question: Question) -> Flow {
        // Stored cubes must speak of the user's options alone.
        let is_stored =
            matches!(&question, Question::Count(count) if count.save.is_some() || !count.pieces.are_whole());
        let may_tabulate =
            self.settings.engine == Engine::Auto && self.settings.tuning.tabulates && !is_stored;
        let Some(tabulated) = may_tabulate.then(|| presolve::tabulated(stated)).flatten() else {
            return self.search_as(stated, stated, question);
        };
        self.work.note(Technique::Tabulation);
        let Question::Solutions(visitor) = question else {
            return self.search_as(&tabulated, stated, question);
        };
        let is_own = |option: &&OptionId| option.index() < stated.options().len();
        let mut visitor =
            |options: &[OptionId]| visitor(&options.iter().filter(is_own).copied().collect::<Vec<_>>());
        self.search_as(&tabulated, stated, Question::Solutions(&mut visitor))
    }

    fn search_as(&mut self, problem: &Problem, stated: &Problem, question: Question) -> Flow {
        let (engine, tuning) = (self.settings.engine, self.settings.tuning);
        let is_on_bitsets = matches!(engine, Engine::Auto | Engine::Bits);
        self.method = if is_on_bitsets { Engine::Bits } else { engine }.name();
        let index = LazyCell::new(|| Index::new(problem));
        let (mut state, mut dense) = (is_on_bitsets.then(|| State::new(&index)), self.dense(problem));
        match question {
            Question::Solutions(visitor) if !is_on_bitsets => {
                return self.list_in_own_order(problem, visitor);
            }
            Question::Count(ref assignment) if assignment.pieces.are_whole() => {
                let steps = tuning.quick_steps + tuning.quick_steps_per_entry * problem.entry_count() as u64;
                // The reference and the baseline are left to themselves, unless a share done may be wanted.
                let is_planned = is_on_bitsets
                    || self.settings.wants_cubes()
                    || assignment.save.is_some()
                    || self.settings.time_limit.is_some();
                let budget = if is_planned { Budget::Steps(steps) } else { Budget::Unlimited };
                let is_done = self.count_on_one_thread(budget, |run| match &mut state {
                    Some(state) => {
                        let root = state.trail.mark();
                        search(state, &mut dense, run).inspect_err(|_| state.undo(&root))
                    }
                    None => search_in_own_order(problem, engine, run),
                })?;
                if is_done {
                    assignment.backlog.conclude(self.found.clone());
                    return Ok(());
                }
            }
            _ => {}
        }
        if let Question::Count(assignment) = &question {
            self.progress.follow(assignment.backlog);
        }
        self.presolve(state.unwrap_or_else(|| State::new(&index)), dense, stated, question)
    }

    fn dense(&self, problem: &Problem) -> Dense {
        let mut dense = Dense::new(problem);
        dense.cap(self.settings.tuning.dense_items);
        dense.knapsack_depth = self.settings.tuning.knapsack_depth;
        dense
    }

    fn presolve(&mut self, mut state: State, dense: Dense, stated: &Problem, question: Question) -> Flow {
        let (problem, tuning) = (state.trail.index.problem, self.settings.tuning);
        let (is_auto, is_count) =
            (self.settings.engine == Engine::Auto, matches!(question, Question::Count(_)));
        let status = self.with_run(|_, run| {
            run.keeps_profile = !is_count;
            match state.propagate(run)? {
                // In a large sparse problem, a few doomed options can hide a conflict that the search
                // would run into again and again.
                Status::Open if is_auto && !dense.suits(&state.trail) && state.sums.is_none() => {
                    presolve::probe(&mut state, tuning.probing_steps, run)
                }
                status => Ok(status),
            }
        })?;
        // Shorter columns make every later step cheaper, and so do fewer sums.
        let is_halved = 2 * state.trail.live_count() < problem.options().len();
        let has_settled_sums =
            state.sums.as_ref().is_some_and(|sums| sums.unsettled_count() < problem.sums().len());
        let shrinks = is_auto && status == Status::Open && (is_halved || (is_count && has_settled_sums));
        if !shrinks || (!is_count && problem.entry_count() < tuning.entries_to_reduce) {
            return self.plan_and_run(
                Root { state, status, dense, map: &Map::UNREDUCED, given: problem, stated },
                question,
            );
        }
        let (reduced, map) = (presolve::residual(&state), Map::of(&state.trail));
        drop(state);
        let index = Index::new(&reduced);
        let (mut state, mut work_above) = (State::new(&index), std::mem::take(&mut self.work));
        let flow = self.with_run(|_, run| state.propagate(run)).and_then(|status| {
            self.plan_and_run(
                Root { state, status, dense: self.dense(&reduced), map: &map, given: problem, stated },
                question,
            )
        });
        work_above.note(Technique::Reduction);
        work_above.absorb_below(map.forced().len(), &self.work);
        self.work = work_above;
        flow
    }

    fn plan_and_run(&mut self, root: Root, question: Question) -> Flow {
        match question {
            Question::Count(assignment) => self.count_presolved(root, assignment),
            Question::Solutions(visitor) => {
                let (map, mut buffer) = (root.map, Vec::new());
                self.list_presolved(root, &mut |options| visitor(map.original_solution(options, &mut buffer)))
            }
        }
    }
}

/// The search of the reference or of the baseline.
fn search_in_own_order(problem: &Problem, engine: Engine, run: &mut Run) -> Flow {
    match engine {
        Engine::Links => Links::new(problem).search(None, run),
        _ => backtrack::search(problem, run),
    }
}
