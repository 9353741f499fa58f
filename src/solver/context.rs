//! What all the parts of one search share: its settings, what stops it, and the record of what it did.

use web_time::Instant;

use super::model::Search;
use super::plan::{Method, Plan};
use super::report::Findings;
use super::{Progress, Report, Settings};
use crate::engine::{Budget, Budgeted, Flow, Run, Signals, Visitor, Work};

pub struct Context<'a> {
    pub settings: &'a Settings<'a>,
    pub signals: &'a Signals<'a>,
    pub progress: &'a Progress,
    /// The plan so far and the work so far, which a report tells of however the search ends. No decision reads them.
    pub plan: Plan,
    pub work: Work,
}

/// How a search on one thread went.
pub struct Tally {
    pub found: u64,
    /// False if its budget ran out first.
    pub is_exhausted: Flow<bool>,
}

impl<'a> Context<'a> {
    /// For work that goes on beside this, and is absorbed afterwards.
    pub fn apart(&self) -> Self {
        Self { plan: self.plan.clone(), work: Work::default(), ..*self }
    }

    /// For a plain question about another problem, which nobody watches.
    pub fn inner_settings(&self) -> Settings<'a> {
        Settings {
            is_distinct: false,
            wants_proof: false,
            wants_conflict: false,
            progress: None,
            start: None,
            gap: 0.0,
            ..*self.settings
        }
    }

    /// Starts the clock, runs a search, and reports on it.
    pub fn report(settings: &Settings, search: &mut dyn FnMut(&mut Context) -> Findings) -> Report {
        let start = Instant::now();
        let unwatched = Progress::new();
        let progress = settings.progress.unwrap_or(&unwatched);
        progress.reset();
        let plan = Plan::new(Method::Search(settings.engine));
        let mut context =
            Context { settings, signals: &settings.signals(), progress, plan, work: Work::default() };
        let findings = search(&mut context);
        let share_done = if findings.stop.is_none() { Some(1.0) } else { progress.share_done() };
        progress.set(findings.found.clone(), share_done);
        let Context { plan, work, .. } = context;
        Report { findings, has_partial_count: true, share_done, plan, work, elapsed: start.elapsed() }
    }

    /// Does `work` on a run of its own, without a budget, and records what that cost.
    pub fn run<T>(&mut self, work: impl FnOnce(&mut Self, &mut Run) -> Budgeted<T>) -> Flow<T> {
        let mut run = Run::new(self.signals, None);
        let flow = run.unlimited(|run| work(self, run));
        self.work.absorb(&run.work);
        flow
    }

    /// Runs a search within a budget. It shows its solutions to `visitor`, or else only counts them.
    pub fn tally(&mut self, budget: Budget, visitor: Option<Visitor>, search: Search) -> Tally {
        let mut run = Run::new(self.signals, visitor.map(|visitor| visitor as Visitor));
        // What a limited search finds may be counted again, and a visitor does its own counting.
        if budget == Budget::Unlimited && !run.is_visiting() {
            run.gauge = self.settings.progress.map(|progress| &progress.visited);
        }
        let finished = run.unlimited(|run| run.within(budget, search));
        self.work.absorb(&run.work);
        Tally { found: run.found, is_exhausted: finished.map(|finished| finished.is_some()) }
    }
}
