//! What every search reports to and is stopped by.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::Work;
use crate::problem::OptionId;

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The visitor has seen enough, or another thread has halted.
    Enough,
    TimeLimit,
    Interrupt,
    /// A trial used up its budget.
    Budget,
    /// Classes were asked for, and the whole group is out of reach.
    SymmetryLimit,
}

pub type Flow<T = ()> = Result<T, Halt>;

/// Receives each solution's options, in the order in which they were chosen.
pub type Visitor<'a> = &'a mut dyn FnMut(&[OptionId]) -> Flow;

/// What the threads of one search share.
#[derive(Debug, Default)]
pub struct Signals<'a> {
    deadline: Option<Instant>,
    pub interrupt: Option<&'a AtomicBool>,
    cancelled: AtomicBool,
    outer: Option<&'a Signals<'a>>,
}

impl<'a> Signals<'a> {
    pub fn new(deadline: Option<Instant>, interrupt: Option<&'a AtomicBool>) -> Self {
        Self { deadline, interrupt, ..Self::default() }
    }

    /// For a part of the search that has only so long, and can be cancelled alone.
    pub fn within(&'a self, time: Duration) -> Self {
        Self { outer: Some(self), ..Self::new(Instant::now().checked_add(time), self.interrupt) }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn check(&self) -> Flow {
        if self.interrupt.is_some_and(|flag| flag.load(Relaxed)) {
            Err(Halt::Interrupt)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Halt::TimeLimit)
        } else if self.cancelled.load(Relaxed) {
            Err(Halt::Enough)
        } else {
            self.outer.map_or(Ok(()), Signals::check)
        }
    }
}

/// An allowance of work. It is counted, not timed, so that results never depend on the clock.
///
/// A step is about one memory update: a nanosecond or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    Nodes(u64),
    Steps(u64),
    Unlimited,
}

const STEPS_BETWEEN_CHECKS: u64 = 1 << 17;

/// One thread's side of a search: its tallies, its budget and its visitor.
pub struct Run<'a> {
    pub work: Work,
    /// Solutions reached so far.
    pub found: u64,
    /// Whether nodes are also counted by depth. A run with a visitor does so.
    pub keeps_profile: bool,
    /// Replaces the budget once a solution is visited.
    pub budget_after_solution: Option<Budget>,
    /// Is told of `found` now and then, for showing progress.
    pub gauge: Option<&'a AtomicU64>,
    signals: &'a Signals<'a>,
    visitor: Option<Visitor<'a>>,
    steps: u64,
    next_check: u64,
    step_limit: u64,
    node_limit: u64,
    gauged: u64,
}

impl<'a> Run<'a> {
    /// A run that only counts, or also shows its solutions to `visitor`.
    pub fn new(signals: &'a Signals<'a>, visitor: Option<Visitor<'a>>) -> Self {
        Self {
            work: Work::default(),
            found: 0,
            keeps_profile: visitor.is_some(),
            budget_after_solution: None,
            gauge: None,
            signals,
            visitor,
            steps: 0,
            next_check: STEPS_BETWEEN_CHECKS,
            step_limit: u64::MAX,
            node_limit: u64::MAX,
            gauged: 0,
        }
    }

    pub fn signals(&self) -> &'a Signals<'a> {
        self.signals
    }

    /// Sets how much more work may be done from here on.
    pub fn allow(&mut self, budget: Budget) {
        (self.node_limit, self.step_limit) = match budget {
            Budget::Nodes(nodes) => (self.work.nodes.saturating_add(nodes), u64::MAX),
            Budget::Steps(steps) => (u64::MAX, self.steps.saturating_add(steps)),
            Budget::Unlimited => (u64::MAX, u64::MAX),
        };
        self.next_check = self.next_check.min(self.step_limit);
    }

    /// Does `work` within a budget; `None` if that was not enough. The run is unlimited afterwards.
    pub fn within<T>(&mut self, budget: Budget, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Option<T>> {
        self.allow(budget);
        let flow = work(self);
        self.allow(Budget::Unlimited);
        match flow {
            Err(Halt::Budget) => Ok(None),
            flow => flow.map(Some),
        }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    #[inline(always)]
    pub fn is_visiting(&self) -> bool {
        self.visitor.is_some()
    }

    /// Records that an option is tried on top of `depth` others.
    #[inline(always)]
    pub fn node(&mut self, depth: usize) {
        self.work.nodes += 1;
        if self.keeps_profile {
            match self.work.profile.get_mut(depth) {
                Some(nodes) => *nodes += 1,
                None => self.deepen(depth),
            }
        }
    }

    #[cold]
    fn deepen(&mut self, depth: usize) {
        self.work.profile.resize(depth, 0);
        self.work.profile.push(1);
    }

    #[inline(always)]
    pub fn solution(&mut self, options: &[OptionId]) -> Flow {
        self.found += 1;
        if self.is_visiting() { self.visit(options) } else { Ok(()) }
    }

    fn visit(&mut self, options: &[OptionId]) -> Flow {
        if let Some(budget) = self.budget_after_solution.take() {
            self.allow(budget);
        }
        self.visitor.as_mut().map_or(Ok(()), |visitor| visitor(options))?;
        // A visitor may be slow, and the time limit has to hold all the same.
        self.pace(STEPS_BETWEEN_CHECKS / 512 + options.len() as u64)
    }

    /// Accounts for work done, and says whether to go on.
    #[inline(always)]
    pub fn pace(&mut self, steps: u64) -> Flow {
        self.steps += steps;
        if self.steps >= self.next_check || self.work.nodes > self.node_limit { self.check() } else { Ok(()) }
    }

    #[cold]
    fn check(&mut self) -> Flow {
        self.next_check = (self.steps + STEPS_BETWEEN_CHECKS).min(self.step_limit);
        if let Some(gauge) = self.gauge {
            gauge.fetch_add(self.found - std::mem::replace(&mut self.gauged, self.found), Relaxed);
        }
        self.signals.check()?;
        if self.steps >= self.step_limit || self.work.nodes > self.node_limit {
            Err(Halt::Budget)
        } else {
            Ok(())
        }
    }
}
