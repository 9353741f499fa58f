//! How a search went. A search cut short has no total, so it cannot pass for "no solution".

use std::time::Duration;

use crate::count::Count;
use crate::engine::{Flow, Halt, Work};

/// Why a search ended before it was exhausted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The visitor broke off.
    #[error("the visitor stopped the search")]
    Visitor,
    /// The [time limit](crate::Solver::time_limit) ran out.
    #[error("the time limit ran out")]
    TimeLimit,
    /// The [interrupt flag](crate::Solver::interrupt_on) was set.
    #[error("the search was interrupted")]
    Interrupt,
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Enough | Halt::Budget => Self::Visitor,
            Halt::TimeLimit => Self::TimeLimit,
            Halt::Interrupt => Self::Interrupt,
        }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Visitor => Self::Enough,
            Stop::TimeLimit => Self::TimeLimit,
            Stop::Interrupt => Self::Interrupt,
        }
    }
}

/// What a search found, and what it cost.
#[derive(Clone, Debug)]
pub struct Report {
    found: Count,
    stop: Option<Stop>,
    method: &'static str,
    work: Work,
    elapsed: Duration,
}

impl Report {
    /// The number of solutions, if the search was exhausted.
    pub fn total(&self) -> Option<&Count> {
        self.stop.is_none().then_some(&self.found)
    }

    /// The solutions found so far: a lower bound if the search was stopped.
    pub fn found(&self) -> &Count {
        &self.found
    }

    /// Why the search ended early, if it did.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// The options tried. This may vary with the number of threads.
    pub fn nodes(&self) -> u64 {
        self.work.nodes
    }

    /// The time taken, set-up included.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The engine that searched, or the method that `auto` chose.
    pub(crate) fn method(&self) -> &'static str {
        self.method
    }

    pub(crate) fn work(&self) -> &Work {
        &self.work
    }

    pub(crate) fn with_found(self, found: Count) -> Self {
        Self { found, ..self }
    }

    pub(crate) fn with_elapsed(self, elapsed: Duration) -> Self {
        Self { elapsed, ..self }
    }

    pub(crate) fn unless_stopped<T>(&self, first: Option<T>) -> Result<Option<T>, Stop> {
        self.stop.filter(|_| first.is_none()).map_or(Ok(first), Err)
    }
}

/// A report in the making.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub found: Count,
    pub flow: Flow,
    pub method: &'static str,
    pub work: Work,
}

impl Outcome {
    pub fn new(method: &'static str) -> Self {
        Self { found: Count::ZERO, flow: Ok(()), method, work: Work::default() }
    }

    /// Adds another thread's share. A thread that halts cancels the others, and its reason counts.
    pub fn merged(mut self, other: Self) -> Self {
        self.found += &other.found;
        self.work.absorb(&other.work);
        if other.flow.is_err() && matches!(self.flow, Ok(()) | Err(Halt::Enough)) {
            self.flow = other.flow;
        }
        self
    }

    pub fn into_report(self, elapsed: Duration) -> Report {
        let stop = self.flow.err().map(Stop::from);
        Report { found: self.found, stop, method: self.method, work: self.work, elapsed }
    }
}
