//! How a search went. A search cut short has no total, so it cannot pass for "no solution".

use std::fmt;
use std::time::Duration;

use super::plan::{Method, Plan};
use super::{Conflict, Engine, Estimate};
use crate::count::Count;
use crate::engine::{Halt, Refutation, Work};
use crate::error::Error;
use crate::problem::{OptionId, Proof};
use crate::split::Backlog;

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
    /// [`Solver::solutions`](crate::Solver::solutions) could not start its thread.
    #[error("a thread could not be started")]
    NoThread,
    /// A [distinct](crate::Solver::distinct) search could not find all the symmetries within its limit.
    #[error("the symmetries could not all be found within the limit on that search")]
    SymmetryLimit,
    /// The [best so far](Report::best_so_far) is within the [gap](crate::Solver::gap).
    #[error("the best so far is within the gap")]
    Gap,
    /// A [distinct](crate::Solver::distinct) search failed its own check. That is a fault in Gavotte.
    #[error("the sizes of the classes do not add up to the number of solutions")]
    Mismatch,
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Enough => Self::Visitor,
            Halt::TimeLimit => Self::TimeLimit,
            Halt::Interrupt => Self::Interrupt,
        }
    }
}

/// So that `first()?` works in a function that returns this crate's error.
impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::stopped(stop)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Visitor | Stop::SymmetryLimit | Stop::Gap | Stop::Mismatch => Self::Enough,
            Stop::TimeLimit => Self::TimeLimit,
            Stop::Interrupt | Stop::NoThread => Self::Interrupt,
        }
    }
}

/// What a search found. The default is a finished search that found nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    /// Unless this is `None`, `found` is only a lower bound.
    pub stop: Option<Stop>,
    pub found: Count,
    /// The order of the group that classes are under.
    pub symmetries: Option<Count>,
    /// The user's problem has accepted it.
    pub proof: Option<Proof>,
    pub conflict: Option<Conflict>,
    /// If a visit by cost was stopped: the cheapest solutions met and not shown, and the least that any of the others can cost.
    pub incumbents: Vec<Vec<OptionId>>,
    pub bound: Option<i64>,
    pub by_option: Option<Vec<Count>>,
    pub estimate: Option<Estimate>,
}

impl Findings {
    pub fn total(found: Count) -> Self {
        Self { found, ..Self::default() }
    }

    pub fn stopped(stop: Stop) -> Self {
        Self { stop: Some(stop), ..Self::default() }
    }

    /// Those of a visit, for a problem whose solutions cost so much more.
    pub fn lifted(self, more: i64, lift: &dyn Fn(&[OptionId]) -> Vec<OptionId>) -> Self {
        let incumbents = self.incumbents.iter().map(|solution| lift(solution)).collect();
        Self { incumbents, bound: self.bound.map(|bound| bound.saturating_add(more)), ..self }
    }

    /// A visit that gives up for its [effort](super::Effort) has ended as its caller asked, so it counts as broken off.
    pub fn of_visit(is_exhausted: bool) -> Self {
        if is_exhausted { Self::default() } else { Self::stopped(Stop::Visitor) }
    }
}

impl From<Halt> for Findings {
    fn from(halt: Halt) -> Self {
        Self::stopped(halt.into())
    }
}

impl From<Refutation> for Findings {
    fn from(Refutation { proof }: Refutation) -> Self {
        Self { proof, ..Self::default() }
    }
}

/// What a search found, and what it cost.
#[derive(Clone, Debug)]
#[must_use = "only the report says whether the search was stopped"]
pub struct Report {
    pub(super) findings: Findings,
    /// Whether `found` says anything if the search was stopped.
    pub(crate) has_partial_count: bool,
    pub(super) share_done: Option<f64>,
    pub(super) plan: Plan,
    pub(super) work: Work,
    pub(super) elapsed: Duration,
}

impl Report {
    /// For a count that was stopped before it could report: what it has in its backlog.
    pub(crate) fn of_backlog(backlog: &Backlog, stop: Stop, engine: Engine, elapsed: Duration) -> Self {
        let (found, done) = backlog.standing();
        Self {
            findings: Findings { found, symmetries: backlog.symmetries(), ..Findings::stopped(stop) },
            has_partial_count: true,
            share_done: Some(done),
            plan: Plan::new(Method::Search(engine)),
            work: Work::default(),
            elapsed,
        }
    }

    /// The number of solutions, if the search was exhausted.
    pub fn total(&self) -> Option<&Count> {
        self.findings.stop.is_none().then_some(&self.findings.found)
    }

    /// The solutions found so far: a lower bound if the search was stopped. A stopped [sample](crate::Solver::sample)
    /// has instead the number of its draws, among which a solution may be twice.
    pub fn found(&self) -> &Count {
        &self.findings.found
    }

    /// For a [distinct](crate::Solver::distinct) search: how many permutations of the options the symmetries
    /// make. `None` for any other, and if it was stopped before it knew.
    pub fn symmetries(&self) -> Option<&Count> {
        self.findings.symmetries.as_ref()
    }

    /// Weights that show that there is no solution, if any were found; see [`Solver::prove`](crate::Solver::prove).
    /// They have passed [`Problem::check_proof`](crate::Problem::check_proof). Those of a board or a packing are on the
    /// items and sums of the problem that it encodes to.
    pub fn proof(&self) -> Option<&Proof> {
        self.findings.proof.as_ref()
    }

    /// Constraints that clash, if there is no solution and [they were asked for](crate::Solver::conflict).
    pub fn conflict(&self) -> Option<&Conflict> {
        self.findings.conflict.as_ref()
    }

    /// If the time limit, an interrupt or the gap stopped a visit of a problem with costs: up to 1,000 of the cheapest solutions that it had
    /// met and not proved, cheapest first. There may be cheaper ones.
    pub fn best_so_far(&self) -> impl ExactSizeIterator<Item = &[OptionId]> + Clone {
        self.findings.incumbents.iter().map(Vec::as_slice)
    }

    /// In that case, it is proved that no other solution costs less than this, but for those
    /// that were proved. It counts in the [last place](crate::Problem::cost_places) of the costs.
    pub fn bound(&self) -> Option<i64> {
        self.findings.bound
    }

    /// For a finished [`Solver::count_by_option`](crate::Solver::count_by_option): by each option's
    /// [index](OptionId::index), the solutions that have it.
    pub fn by_option(&self) -> Option<&[Count]> {
        self.findings.by_option.as_deref()
    }

    /// Why the search ended early, if it did.
    pub fn stop(&self) -> Option<Stop> {
        self.findings.stop
    }

    /// Roughly how much of the search was done, from 0 to 1; `None` if there is no telling.
    pub fn share_done(&self) -> Option<f64> {
        self.share_done
    }

    /// The options tried. This may vary with the number of threads.
    pub fn nodes(&self) -> u64 {
        self.work.nodes
    }

    /// The time taken, set-up included.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The engine that searched, or the method that `auto` chose. The names may change between releases.
    pub fn method(&self) -> &'static str {
        self.plan.method.name()
    }

    /// The steps of presolve, any cut by symmetry and the [method](Self::method), in a line for people. The wording may
    /// change between releases.
    pub fn plan(&self) -> impl fmt::Display {
        &self.plan
    }

    pub(crate) fn winner(&self) -> Method {
        self.plan.method
    }

    /// Whether the plan has more to it than its method.
    pub(crate) fn has_long_plan(&self) -> bool {
        self.plan != Plan::new(self.plan.method)
    }

    /// The order of the group that classes are under, or that a count was cut by.
    pub(crate) fn group(&self) -> Option<&Count> {
        self.symmetries().or(self.plan.cut.as_ref().map(|cut| &cut.symmetries))
    }

    pub(crate) fn estimate(&self) -> Option<&Estimate> {
        self.findings.estimate.as_ref()
    }

    pub(crate) fn work(&self) -> &Work {
        &self.work
    }
}
