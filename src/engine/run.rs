//! What every search reports to and is stopped by.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::Work;
use crate::problem::{OptionId, Proof};

/// A stop from outside. It ends the whole question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The visitor has seen enough, or another thread has halted.
    Enough,
    TimeLimit,
    Interrupt,
}

pub type Flow<T = ()> = Result<T, Halt>;

/// Why work on a [`Run`] was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Break {
    Halt(Halt),
    /// The work has run out of its budget, or of memory. It ends at the [`Run::within`] that it was given to.
    Spent,
}

impl From<Halt> for Break {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

/// The result of work that may be given a budget. It is no [`Flow`], so a spent budget cannot pass for a halt.
pub type Budgeted<T = ()> = Result<T, Break>;

/// The finding that there is no solution, or none but those already shown.
pub struct Refutation {
    /// Weights that the checker has accepted, if that is how it was found.
    pub proof: Option<Proof>,
}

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

    /// For a part of the search that is dropped once this flag is set.
    pub fn until(&'a self, is_dropped: &'a AtomicBool) -> Self {
        Self { outer: Some(self), ..Self::new(None, Some(is_dropped)) }
    }

    pub fn time_left(&self) -> Option<Duration> {
        let own = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        own.into_iter().chain(self.outer.and_then(Signals::time_left)).min()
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

/// The steps and the nodes of a run at which a budget is spent.
#[derive(Clone, Copy)]
struct Limits {
    steps: u64,
    nodes: u64,
}

const STEPS_BETWEEN_CHECKS: u64 = 1 << 17;
const STEPS_BETWEEN_PACINGS: u64 = 1 << 22;

/// One thread's side of a search: its tallies, its budget and its visitor.
pub struct Run<'a> {
    pub work: Work,
    /// Solutions reached so far.
    pub found: u64,
    /// Whether nodes are also counted by depth. A run with a visitor does so.
    pub keeps_profile: bool,
    /// Replaces the innermost budget, if there is one, when the first solution is visited.
    pub budget_after_solution: Option<Budget>,
    /// Is told of `found` now and then, for showing progress.
    pub gauge: Option<&'a AtomicU64>,
    /// Is told now and then how many more steps have been taken. It may halt the run.
    pub pacer: Option<&'a dyn Fn(u64) -> Flow>,
    signals: &'a Signals<'a>,
    visitor: Option<Visitor<'a>>,
    steps: u64,
    next_check: u64,
    /// Those of the innermost budget, or of one around it that ends sooner.
    limits: Limits,
    /// Those of the budgets around the innermost. `None` if no budget is in force.
    outer_limits: Option<Limits>,
    gauged: u64,
    paced: u64,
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
            limits: Limits { steps: u64::MAX, nodes: u64::MAX },
            outer_limits: None,
            gauged: 0,
            pacer: None,
            paced: 0,
        }
    }

    pub fn signals(&self) -> &'a Signals<'a> {
        self.signals
    }

    /// Does `work` within a budget, and within those that are in force already. `None` if this budget was not enough.
    /// If an outer one was not, that passes on to its own call.
    pub fn within<T>(
        &mut self,
        budget: Budget,
        work: impl FnOnce(&mut Self) -> Budgeted<T>,
    ) -> Budgeted<Option<T>> {
        let limits = self.limits;
        let outer_limits = self.outer_limits.replace(limits);
        self.set_innermost(budget);
        let result = work(self);
        (self.limits, self.outer_limits) = (limits, outer_limits);
        match result {
            Err(Break::Spent) if !self.is_spent() => Ok(None),
            result => result.map(Some),
        }
    }

    /// Does `work` on a run that has no budget, so that only a halt can cut it short.
    pub fn unlimited<T>(&mut self, work: impl FnOnce(&mut Self) -> Budgeted<T>) -> Flow<T> {
        debug_assert!(self.outer_limits.is_none());
        work(self).map_err(|cause| match cause {
            Break::Halt(halt) => halt,
            Break::Spent => unreachable!("whatever can run out of steps or memory is inside `within`"),
        })
    }

    fn set_innermost(&mut self, budget: Budget) {
        let Some(outer) = self.outer_limits else { return };
        self.limits = match budget {
            Budget::Nodes(nodes) => {
                Limits { nodes: outer.nodes.min(self.work.nodes.saturating_add(nodes)), ..outer }
            }
            Budget::Steps(steps) => {
                Limits { steps: outer.steps.min(self.steps.saturating_add(steps)), ..outer }
            }
            Budget::Unlimited => outer,
        };
        self.next_check = self.next_check.min(self.limits.steps);
    }

    fn is_spent(&self) -> bool {
        self.steps >= self.limits.steps || self.work.nodes > self.limits.nodes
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
    pub fn solution(&mut self, options: &[OptionId]) -> Budgeted {
        self.found += 1;
        if self.is_visiting() { self.visit(options) } else { Ok(()) }
    }

    fn visit(&mut self, options: &[OptionId]) -> Budgeted {
        if let Some(budget) = self.budget_after_solution.take() {
            self.set_innermost(budget);
        }
        self.visitor.as_mut().map_or(Ok(()), |visitor| visitor(options))?;
        // A visitor may be slow, and the time limit has to hold all the same.
        self.pace(STEPS_BETWEEN_CHECKS / 512 + options.len() as u64)
    }

    /// Accounts for work done, and says whether to go on.
    #[inline(always)]
    pub fn pace(&mut self, steps: u64) -> Budgeted {
        self.steps += steps;
        if self.steps >= self.next_check || self.work.nodes > self.limits.nodes {
            self.check()
        } else {
            Ok(())
        }
    }

    pub fn tell_pacer(&mut self) -> Flow {
        let steps = self.steps - std::mem::replace(&mut self.paced, self.steps);
        self.pacer.map_or(Ok(()), |pacer| pacer(steps))
    }

    #[cold]
    fn check(&mut self) -> Budgeted {
        self.next_check = (self.steps + STEPS_BETWEEN_CHECKS).min(self.limits.steps);
        if let Some(gauge) = self.gauge {
            gauge.fetch_add(self.found - std::mem::replace(&mut self.gauged, self.found), Relaxed);
        }
        self.signals.check()?;
        if self.steps - self.paced >= STEPS_BETWEEN_PACINGS {
            self.tell_pacer()?;
        }
        if self.is_spent() { Err(Break::Spent) } else { Ok(()) }
    }
}

#[test]
fn each_budget_ends_at_its_own_call() {
    let spin = |run: &mut Run| -> Budgeted {
        loop {
            run.pace(1)?
        }
    };
    let signals = Signals::default();
    let nested = |outer, inner| {
        let mut run = Run::new(&signals, None);
        let result = run.within(Budget::Steps(outer), |run| run.within(inner, spin));
        (result, run.steps())
    };
    assert_eq!(nested(100, Budget::Steps(10)), (Ok(Some(None)), 10));
    assert_eq!(nested(100, Budget::Steps(1000)), (Ok(None), 100));
    assert_eq!(nested(100, Budget::Unlimited), (Ok(None), 100));

    let mut run = Run::new(&signals, None);
    let after_inner =
        run.within(Budget::Steps(100), |run| run.within(Budget::Steps(10), spin).and_then(|_| spin(run)));
    assert_eq!((after_inner, run.steps()), (Ok(None), 100));
}
