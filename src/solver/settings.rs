//! Everything about a search but the puzzle and the question.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use web_time::Instant;

use super::{Progress, Solver, Tuning};
use crate::engine::{Budget, Signals};
use crate::problem::{Assumptions, OptionId, Problem};
use crate::split::threads;

/// A way of searching. All engines find the same solutions, each in its own order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

    /// Whether it is the sparse and the dense search, and so starts from a presolved root.
    pub(crate) fn is_on_bitsets(self) -> bool {
        matches!(self, Self::Auto | Self::Bits)
    }

    /// As `--engine` takes it.
    pub fn name(self) -> &'static str {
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

#[derive(Clone, Copy, Debug)]
pub struct Settings<'a> {
    pub engine: Engine,
    pub threads: usize,
    pub time_limit: Option<Duration>,
    pub memory: usize,
    pub interrupt: Option<&'a AtomicBool>,
    pub progress: Option<&'a Progress>,
    pub effort: Effort,
    /// Whether the question is about classes of solutions.
    pub is_distinct: bool,
    /// Whether to look for a proof, and for a conflict, once there is known to be no solution.
    pub wants_proof: bool,
    pub wants_conflict: bool,
    pub assumptions: &'a Assumptions,
    /// Varies the order of the solutions, and decides the draws of a sample.
    pub seed: Option<u64>,
    /// Whether costs decide the order of a visit, and how many of the cheapest to look for at first.
    pub heeds_costs: bool,
    pub wanted: u64,
    /// Options for a visit by cost to begin from: a solution, or some of one.
    pub start: Option<&'a [OptionId]>,
    /// A visit by cost ends once the solutions wanted are within this share of their costs from the bound.
    pub gap: f64,
    /// How many incumbents a watcher must hear of to tell whether the gap is met.
    pub watched: usize,
    /// How many times as large the problem may still grow by being split into cases.
    pub growth: f64,
    pub tuning: &'a Tuning,
}

/// When a visit of the solutions gives up by itself. It counts work, so it gives up repeatably.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Exhaustive,
    /// Soon after the first solution, whether or not there are more.
    UniquenessCheck,
    /// Also if the first does not come within so many steps. A count then gets only its quick try. Only `auto` heeds this.
    Bounded(u64),
}

impl Effort {
    /// A fraction of a second.
    pub const BRIEF: Self = Self::Bounded(1 << 27);

    /// For a look for a solution that may take so many steps, where `u64::MAX` is no limit.
    pub fn within(steps: u64) -> Self {
        if steps == u64::MAX { Self::UniquenessCheck } else { Self::Bounded(steps) }
    }

    /// What the first solution may take.
    pub fn most_steps(self) -> u64 {
        if let Self::Bounded(steps) = self { steps } else { u64::MAX }
    }
}

/// A visit that wants more solutions than this heeds its gap only for the last.
const MOST_WATCHED: u64 = 1000;
/// How long the look for a second solution goes on.
const UNIQUENESS_CHECK: Budget = Budget::Steps(1 << 22);

impl Default for Settings<'_> {
    fn default() -> Self {
        Self::on_threads(threads::cores())
    }
}

impl<'a> Settings<'a> {
    pub fn on_threads(threads: usize) -> Self {
        Self {
            engine: Engine::Auto,
            threads: threads::usable(threads),
            time_limit: None,
            memory: 1 << 30,
            interrupt: None,
            progress: None,
            effort: Effort::Exhaustive,
            is_distinct: false,
            wants_proof: false,
            wants_conflict: false,
            assumptions: Assumptions::none(),
            seed: None,
            heeds_costs: true,
            wanted: 1,
            start: None,
            gap: 0.0,
            watched: 1,
            growth: 64.0,
            tuning: Tuning::in_force(),
        }
    }

    /// For a search on one thread, inside one that these signals stop.
    pub fn within(signals: &Signals<'a>, engine: Engine) -> Self {
        Self { engine, time_limit: signals.time_left(), interrupt: signals.interrupt, ..Self::on_threads(1) }
    }

    /// The same for another thread: with these assumptions and this tuning, and without all else that is borrowed.
    pub fn lending<'b>(&self, assumptions: &'b Assumptions, tuning: &'b Tuning) -> Settings<'b> {
        Settings { interrupt: None, progress: None, start: None, assumptions, tuning, ..*self }
    }

    pub fn solver<M>(self, puzzle: &'a M) -> Solver<'a, M> {
        Solver { puzzle, settings: self }
    }

    /// Whether a long search is cut into cubes: for threads to share, or to tell how far it has come.
    pub fn wants_cubes(&self) -> bool {
        self.threads > 1 || self.progress.is_some()
    }

    pub fn orders_by_cost(&self, problem: &Problem) -> bool {
        self.heeds_costs && problem.has_costs()
    }

    /// For a visit that will show no more than so many solutions.
    pub fn wanting(self, wanted: u64) -> Self {
        let watched = if self.gap > 0.0 && wanted <= MOST_WATCHED { wanted.max(1) as usize } else { 1 };
        Self { wanted: wanted.max(1), watched, ..self }
    }

    /// The work allowed after the first solution, for a search that runs to its end on one thread.
    pub fn budget_after_solution(&self) -> Budget {
        if self.effort == Effort::Exhaustive { Budget::Unlimited } else { UNIQUENESS_CHECK }
    }

    /// The same settings, for what is left after some time has been spent.
    pub fn after(&self, spent: Duration) -> Self {
        Self { time_limit: self.time_limit.map(|limit| limit.saturating_sub(spent)), ..*self }
    }

    /// What stops a search that starts now.
    pub fn signals(&self) -> Signals<'a> {
        Signals::new(self.time_limit.and_then(|limit| Instant::now().checked_add(limit)), self.interrupt)
    }
}
