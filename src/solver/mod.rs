//! The public [`Solver`], and how its questions are answered.
//!
//! 1. [`questions`] hands a question to a search of the puzzle's own, or else takes its matrix under the assumptions.
//! 2. [`root`] presolves that.
//! 3. [`count`](mod@count) and [`sample`] choose a [`plan`] and execute it. [`list`] and [`optimise`] visit the solutions,
//!    and start with the [`portfolio`]. [`classify`] asks several such questions.
//! 4. If a short try has not settled it, each of them looks for [`shortcuts`], which ask it again of smaller problems.
//! 5. In a visit by cost, they all tell a [`keeper`] of their incumbents and bounds. If there is no solution, [`conflict`]
//!    asks again with fewer constraints.
//!
//! Each of these returns what it found. They decide by counted work, so their output is repeatable. The clock decides only an
//! estimate, and how long some tries go on that cannot change a result.

mod classify;
mod conflict;
mod context;
mod count;
mod estimate;
mod keeper;
mod list;
pub(crate) mod model;
mod optimise;
mod plan;
mod portfolio;
mod progress;
mod questions;
mod report;
mod root;
mod sample;
mod settings;
mod shortcuts;
mod solutions;
#[cfg(test)]
mod tests;
mod trace;
mod tuning;
mod watch;

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub(crate) use classify::{Deal, StoredClasses};
pub use conflict::Conflict;
pub(crate) use count::{Assignment, Subject};
pub use estimate::Estimate;
pub(crate) use estimate::Magnitude;
pub use model::Model;
use model::{Decode, Posing};
pub(crate) use plan::Method;
pub use progress::Progress;
use questions::Question;
pub use report::{Report, Stop};
pub use settings::Engine;
pub(crate) use settings::{Effort, Settings};
pub use solutions::Solutions;
pub use trace::Trace;
pub(crate) use tuning::Tuning;
use watch::CostStanding;
pub(crate) use watch::Improvement;

use crate::count::Count;
use crate::engine::{Flow, Halt};
use crate::problem::{Assumptions, OptionId, Problem};
use crate::split::threads;

/// Finds or counts the solutions of a [`Problem`], a [`Board`](crate::domino::Board) or a
/// [`Packing`](crate::packing::Packing).
///
/// The order of solutions depends on the puzzle and the engine, never on the threads or the processor.
///
/// ```
/// use std::ops::ControlFlow;
/// use std::time::Duration;
/// use gavotte::{Engine, Problem, Solver};
///
/// let problem: Problem = "A B C\n A B\n C\n A\n B C".parse()?;
/// let solver = Solver::new(&problem).engine(Engine::Links).time_limit(Duration::from_secs(5));
/// let report = solver.for_each(|options| {
///     assert!(problem.check(options).is_ok());
///     ControlFlow::Continue(())
/// });
/// assert_eq!(report.total(), Some(&2.into()));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a solver does nothing until it is asked for solutions or their count"]
pub struct Solver<'a, M = Problem> {
    pub(crate) puzzle: &'a M,
    pub(crate) settings: Settings<'a>,
}

impl<M> Clone for Solver<'_, M> {
    fn clone(&self) -> Self {
        self.settings.solver(self.puzzle)
    }
}

impl<'a, M> Solver<'a, M> {
    /// A solver with the `auto` engine, all cores and no time limit.
    pub fn new(puzzle: &'a M) -> Self {
        Settings::default().solver(puzzle)
    }

    /// Chooses the engine.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.settings.engine = engine;
        self
    }

    /// Uses up to this many threads, at least one and at most four for each core. Short searches start none.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads::usable(threads);
        self
    }

    /// Stops each search after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self
    }

    /// Bounds the tables of a count, in bytes (1 GiB by default). When they are full, counting slows and goes on.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.settings.memory = bytes;
        self
    }

    /// Stops each search soon after `flag` is set, for instance from another thread. A very short search
    /// may finish without looking at it.
    pub fn interrupt_on(mut self, flag: &'a AtomicBool) -> Self {
        self.settings.interrupt = Some(flag);
        self
    }

    /// Counts, or shows one solution of, each class of solutions under the puzzle's symmetries.
    ///
    /// A symmetry of a problem renames items, sums and each item's colours so that the options stay the
    /// same options. One of a board or a packing is a turn or a reflection. A visit remembers a hash of each
    /// class for a while, within the [memory](Self::memory). [`Solution::orbit`](crate::Solution::orbit) gives their sizes.
    ///
    /// ```
    /// use gavotte::{Problem, Solver};
    ///
    /// // The ways to split three things: all apart, all together, or one from two.
    /// let problem: Problem = "A B C \n A \n B \n C \n A B \n A C \n B C \n A B C".parse()?;
    /// let report = Solver::new(&problem).distinct(true).count();
    /// assert_eq!((report.total(), report.symmetries()), (Some(&3.into()), Some(&6.into())));
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn distinct(mut self, is_distinct: bool) -> Self {
        self.settings.is_distinct = is_distinct;
        self
    }

    /// Looks for a [`Proof`](crate::Proof) whenever there turns out to be no solution. Without this, a report has one
    /// only if that is how `auto` found out. The look is short, and not every such problem has a proof by weights.
    pub fn prove(mut self, wants_proof: bool) -> Self {
        self.settings.wants_proof = wants_proof;
        self
    }

    /// Looks for a minimal [`Conflict`] whenever there turns out to be no solution. That takes many more searches, which
    /// share the time limit.
    pub fn conflict(mut self, wants_conflict: bool) -> Self {
        self.settings.wants_conflict = wants_conflict;
        self
    }

    /// With costs, makes do with a solution that is proved to be close to the cheapest: its cost less the
    /// [bound](Report::bound) is at most this share of its cost, without the sign. It is the last that is shown, and the
    /// search ends with [`Stop::Gap`].
    ///
    /// ```
    /// use gavotte::{Problem, Solver};
    ///
    /// let problem: Problem = "A B \n A |50 \n B |50 \n A B |101".parse()?;
    /// let good = Solver::new(&problem).gap(0.02).first()?.expect("there is a solution");
    /// assert!(problem.cost_of(&good) <= 102);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn gap(mut self, share: f64) -> Self {
        self.settings.gap = share;
        self
    }

    /// With costs, begins from these options of the puzzle's matrix. If they are a solution that keeps the assumptions,
    /// the [best so far](Report::best_so_far) is never worse, however soon the search is stopped. Otherwise they are only a hint.
    pub fn start(mut self, options: &'a [OptionId]) -> Self {
        self.settings.start = Some(options);
        self
    }

    /// Answers every question for the solutions that keep these assumptions. The symmetries of a
    /// [distinct](Self::distinct) search are then those that keep them too.
    pub fn assuming(mut self, assumptions: &'a Assumptions) -> Self {
        self.settings.assumptions = assumptions;
        self
    }

    /// Varies the order of the solutions, the same way for the same seed, and decides the draws of a
    /// [sample](Self::sample). Only those are uniform.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = Some(seed);
        self
    }

    /// Keeps `progress` up to date during each search.
    pub fn progress(mut self, progress: &'a Progress) -> Self {
        self.settings.progress = Some(progress);
        self
    }
}

impl<'a, M: Model> Solver<'a, M> {
    /// Shows `visitor` each solution until it breaks: a problem's options in ascending order, or a
    /// puzzle's bones or pieces in reading order.
    ///
    /// The visitor runs on the calling thread. If the options have costs, the cheapest solution comes first, and
    /// each is shown only once that is proved; if time runs out, the report has the [best so far](Report::best_so_far).
    pub fn for_each(&self, mut visitor: impl FnMut(&[M::Part]) -> ControlFlow<()>) -> Report {
        let mut visitor = |parts: &[M::Part]| visitor(parts).continue_value().ok_or(Halt::Enough);
        let report = self.answer(Question::Solutions, Some(&mut visitor));
        if let Some(good) = report.best_so_far().next().filter(|_| report.stop() == Some(Stop::Gap)) {
            let mut parts = Vec::new();
            self.puzzle.matrix().decode_into(good, &mut parts);
            let _ = visitor(&parts);
        }
        report
    }

    /// Shows `visitor` only the solutions that are proved. Until the first, it tells `watcher` of each improvement. In
    /// a distinct search, `orbit` has the size of the class that is being shown, and at the end that of the best so far.
    pub(crate) fn for_each_watched(
        &self,
        watcher: &mut dyn FnMut(Improvement) -> Flow,
        orbit: &RefCell<Option<Count>>,
        visitor: model::PartVisitor<M::Part>,
    ) -> Report {
        let (has_shown, mut told) =
            (Cell::new(false), CostStanding { incumbents: Vec::new(), bound: i64::MIN });
        let mut tell =
            |standing: &CostStanding| if has_shown.get() { Ok(()) } else { told.catch_up(standing, watcher) };
        let mut show = |parts: &[M::Part]| {
            has_shown.set(true);
            visitor(parts)
        };
        let posing = Posing::new(self.puzzle, Some(&mut show)).watched_by(&mut tell).noting_orbits_in(orbit);
        questions::answer(&posing, Question::Solutions, &self.settings)
    }

    /// Like [`Self::for_each`], with a visitor that can fail. Its first error ends the search.
    ///
    /// ```
    /// use std::io::Write;
    /// use gavotte::{Problem, Solver};
    ///
    /// let (problem, mut file): (Problem, _) = ("A B\nA B\nA\nB".parse()?, Vec::new());
    /// let report = Solver::new(&problem).try_for_each(|options| writeln!(file, "{}", options.len()))?;
    /// assert_eq!((report.total(), &file[..]), (Some(&2.into()), &b"1\n2\n"[..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn try_for_each<E>(&self, mut visitor: impl FnMut(&[M::Part]) -> Result<(), E>) -> Result<Report, E> {
        let mut outcome = Ok(());
        let report = self.for_each(|parts| {
            outcome = visitor(parts);
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome.map(|()| report)
    }

    /// The solutions, in the order of [`Self::for_each`]. If the search is stopped, the last item says why.
    ///
    /// The search runs a little ahead on a thread of its own, with a copy of the puzzle. It starts with
    /// the first call of `next`, and ends when the iterator is dropped. Where there are no threads, as in a browser,
    /// its one item is [`Stop::NoThread`]: use [`Self::for_each`].
    ///
    /// ```
    /// use gavotte::{Problem, Solver};
    ///
    /// let problem: Problem = "0:3|A\nA\nA\nA".parse()?;
    /// let mut pairs = 0;
    /// for solution in Solver::new(&problem).solutions() {
    ///     pairs += usize::from(solution?.len() == 2);
    /// }
    /// assert_eq!(pairs, 3);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn solutions(&self) -> Solutions<'a, M> {
        Solutions::new(self.clone())
    }

    /// One solution (with costs, the cheapest), `None` if there is none, or what stopped the search before it knew.
    pub fn first(&self) -> Result<Option<Vec<M::Part>>, Stop> {
        match self.try_for_each(|parts| Err(parts.to_vec())) {
            Err(first) => Ok(Some(first)),
            Ok(report) => report.stop().map_or(Ok(None), Err),
        }
    }

    /// Counts the solutions.
    pub fn count(&self) -> Report {
        self.answer(Question::Count, None)
    }

    /// Counts all the solutions, and [those that have each option](Report::by_option) of the puzzle's matrix. It takes
    /// as long as a few counts, and ignores [`Self::distinct`].
    ///
    /// ```
    /// use gavotte::{Problem, Solver};
    ///
    /// let problem: Problem = "A B \n A \n B \n B \n A B".parse()?;
    /// let report = Solver::new(&problem).count_by_option();
    /// assert_eq!(report.by_option(), Some(&[2, 1, 1, 1].map(Into::into)[..]));
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn count_by_option(&self) -> Report {
        self.answer(Question::Frequencies, None)
    }

    /// Shows `visitor` so many independent draws, in each of which every solution is equally likely. The report's total
    /// is the number that they are drawn from. It takes as long as a few counts, and ignores costs and [`Self::distinct`].
    ///
    /// The draws are the same each time, unless the [seed](Self::seed) differs.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use gavotte::{Problem, Solver};
    ///
    /// let (problem, mut single): (Problem, _) = ("A B \n A \n B \n B \n A B".parse()?, 0);
    /// let report = Solver::new(&problem).seed(7).sample(3000, |options| {
    ///     single += usize::from(options.len() == 1);
    ///     ControlFlow::Continue(())
    /// });
    /// assert!(report.total() == Some(&3.into()) && (900..1100).contains(&single));
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn sample(&self, draws: u64, mut visitor: impl FnMut(&[M::Part]) -> ControlFlow<()>) -> Report {
        self.answer(
            Question::Sample(draws),
            Some(&mut |parts| visitor(parts).continue_value().ok_or(Halt::Enough)),
        )
    }

    /// Estimates the number of all the solutions, and the time that counting them would take. It takes about a second,
    /// or else the [time limit](Self::time_limit), and counts them if that is enough. It goes by the clock, so it varies.
    /// However short the limit, it gives what it has; only an interrupt is an error.
    ///
    /// ```
    /// use gavotte::{Problem, Solver};
    ///
    /// let problem: Problem = "A B \n A \n B \n B \n A B".parse()?;
    /// assert!(Solver::new(&problem).estimate()?.interval().contains(&3.0));
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn estimate(&self) -> Result<Estimate, Stop> {
        let findings = self.estimate_report().findings;
        findings.estimate.ok_or(findings.stop.unwrap_or(Stop::TimeLimit))
    }

    /// The report has an estimate unless the search was interrupted, and a total only if there was time to count.
    pub(crate) fn estimate_report(&self) -> Report {
        self.answer(Question::Estimate, None)
    }

    /// For the statistics of a finished count that had no use for symmetries: how many a short look finds.
    pub(crate) fn unused_group(&self, report: &Report) -> Option<Count> {
        classify::unused_group(&Posing::new(self.puzzle, None), report, &self.settings)
    }

    fn answer<'v>(&'v self, question: Question, visitor: Option<model::PartVisitor<'v, M::Part>>) -> Report {
        questions::answer(&Posing::new(self.puzzle, visitor), question, &self.settings)
    }
}
