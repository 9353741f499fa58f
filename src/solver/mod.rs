//! Runs an engine on a problem: chooses the method, shares the work among threads, keeps the limits.

mod counting;
mod cut;
mod deduce;
mod listing;
mod ordered;
mod plan;
mod progress;
mod report;
mod restarts;
#[cfg(test)]
pub(crate) mod tests;

use std::fmt;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

pub(crate) use counting::Assignment;
pub(crate) use cut::STORED_CUT_VERSION;
pub(crate) use deduce::{Deducer, Depth, Step};
pub(crate) use progress::Progress;
pub(crate) use report::Outcome;
pub use report::{Report, Stop};

use crate::engine::sparse::Index;
use crate::engine::{Budget, Flow, Halt, Run, Signals};
use crate::limits;
use crate::problem::{OptionId, Problem};

/// A way of searching. All engines find the same solutions, each in its own order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Engine {
    /// Whatever is fastest; counts without visiting the solutions where it can
    #[default]
    Auto,
    /// Dancing Links, the reference
    Links,
    /// The same search over bitsets; visits every solution
    Bits,
    /// Plain backtracking, the baseline
    Backtrack,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Auto, Self::Links, Self::Bits, Self::Backtrack];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Links => "links",
            Self::Bits => "bits",
            Self::Backtrack => "backtrack",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Finds or counts the solutions of a [`Problem`] or of a [`Board`](crate::domino::Board).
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
pub struct Solver<'a, Puzzle = Problem> {
    pub(crate) puzzle: &'a Puzzle,
    pub(crate) settings: Settings<'a>,
}

/// Everything about a search but the puzzle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings<'a> {
    pub engine: Engine,
    pub threads: usize,
    pub time_limit: Option<Duration>,
    pub memory: usize,
    pub interrupt: Option<&'a AtomicBool>,
    pub progress: Option<&'a Progress>,
    pub effort: Effort,
}

/// When a visit of the solutions gives up by itself. It counts work, so it gives up repeatably.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    Exhaustive,
    /// Soon after the first solution, whether or not there are more.
    UniquenessCheck,
    /// Also if the first does not come soon. Only `auto` heeds this.
    Bounded,
}

/// How long a glance goes on after the first solution.
const GLANCE: Budget = Budget::Steps(1 << 22);

impl Default for Settings<'_> {
    fn default() -> Self {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
        Self::on_threads(*CORES)
    }
}

impl<'a> Settings<'a> {
    pub fn on_threads(threads: usize) -> Self {
        let (engine, effort) = (Engine::Auto, Effort::Exhaustive);
        Self { engine, threads, time_limit: None, memory: 1 << 30, interrupt: None, progress: None, effort }
    }

    /// For a search on one thread, inside one that these signals stop.
    pub fn within(signals: &Signals<'a>, engine: Engine) -> Self {
        Self { engine, time_limit: signals.time_left(), interrupt: signals.interrupt, ..Self::on_threads(1) }
    }

    pub fn solver<Puzzle>(self, puzzle: &'a Puzzle) -> Solver<'a, Puzzle> {
        Solver { puzzle, settings: self }
    }

    /// Whether a long search is cut into pieces: for threads to share, or to tell how far it has come.
    pub fn wants_pieces(&self) -> bool {
        self.threads > 1 || self.progress.is_some()
    }

    /// The work allowed after the first solution, for a search that runs to its end on one thread.
    pub fn budget_after_solution(&self) -> Budget {
        if self.effort == Effort::Exhaustive { Budget::Unlimited } else { GLANCE }
    }

    /// What stops a search that starts now.
    fn signals(&self) -> Signals<'a> {
        Signals::new(self.time_limit.and_then(|limit| Instant::now().checked_add(limit)), self.interrupt)
    }

    /// Starts the clock, runs a search, and reports on it.
    pub fn timed(&self, search: impl FnOnce(&Signals) -> Outcome) -> Report {
        let start = Instant::now();
        search(&self.signals()).into_report(start.elapsed())
    }
}

impl<Puzzle> Clone for Solver<'_, Puzzle> {
    fn clone(&self) -> Self {
        self.settings.solver(self.puzzle)
    }
}

impl<'a, Puzzle> Solver<'a, Puzzle> {
    /// A solver with the `auto` engine, all cores and no time limit.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Settings::default().solver(puzzle)
    }

    /// Chooses the engine.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.settings.engine = engine;
        self
    }

    /// Uses up to this many threads, and at least one. Short searches start none.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads.clamp(1, limits::THREADS);
        self
    }

    /// Stops each search after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self
    }

    /// Bounds the cache of counts, in bytes (1 GiB by default). When it is full, counting slows and goes on.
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
}

impl Solver<'_, Problem> {
    /// Shows `visitor` each solution, as its options in ascending order, until it breaks.
    ///
    /// The visitor runs on the calling thread.
    pub fn for_each(&self, mut visitor: impl FnMut(&[OptionId]) -> ControlFlow<()>) -> Report {
        let mut sorted = Vec::new();
        self.visit_unsorted(|options| {
            options.clone_into(&mut sorted);
            sorted.sort_unstable();
            visitor(&sorted)
        })
    }

    pub(crate) fn visit_unsorted(&self, mut visitor: impl FnMut(&[OptionId]) -> ControlFlow<()>) -> Report {
        let mut visitor = |options: &[OptionId]| visitor(options).continue_value().ok_or(Halt::Enough);
        self.settings.timed(|signals| listing::list(self.puzzle, &self.settings, signals, &mut visitor))
    }

    /// One solution, `None` if there is none, or what stopped the search before it knew.
    pub fn first(&self) -> Result<Option<Vec<OptionId>>, Stop> {
        let mut first = None;
        let report = self.for_each(|options| {
            first = Some(options.to_vec());
            ControlFlow::Break(())
        });
        report.unless_stopped(first)
    }

    /// Counts the solutions.
    pub fn count(&self) -> Report {
        self.settings.timed(|signals| counting::count(self.puzzle, &self.settings, signals))
    }

    /// Shows each step of solving as a person would, and says whether there is a solution.
    pub(crate) fn explain(&self, show: impl FnMut(Step) -> Flow) -> Flow<bool> {
        let signals = self.settings.signals();
        let solution = self.first()?;
        let index = Index::new(self.puzzle);
        Deducer::new(&index).explain(solution.as_deref(), &mut Run::new(&signals, None), show)?;
        Ok(solution.is_some())
    }

    /// Counts the pieces of the stored cut that an assignment asks for.
    pub(crate) fn count_assigned(&self, assignment: &dyn Assignment) -> Report {
        self.settings
            .timed(|signals| counting::count_assigned(self.puzzle, &self.settings, signals, assignment))
    }
}
