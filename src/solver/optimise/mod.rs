//! Visits the solutions in the order of their costs.
//!
//! `auto` and `bits` do that by a [`Search`], and the other engines by a plain cut-off.

mod ceiling;
mod heuristics;
mod lookout;
mod proof;
mod round;
mod search;

use itertools::Itertools;
use lookout::Exit;
use search::Search;

use super::Settings;
use super::context::Context;
use super::plan::Method;
use super::report::Findings;
use super::root::{self, Purpose, Root};
use super::shortcuts::Shortcut;
use super::watch::{Reporter, Watcher};
use crate::engine::costs::{Cutoff, Shortlist};
use crate::engine::sparse::Status;
use crate::engine::{Budget, Flow, Halt, Run, Signals, Visitor};
use crate::presolve::Presolved;
use crate::problem::{OptionId, Problem};
use crate::sorting::InOrder;

/// Few enough to be printed in the moment that is left after a stop.
const MOST_INCUMBENTS: usize = 1000;

/// The cheapest solutions that a visit has met and not shown, and the bound that will prove them.
struct Candidates<'a> {
    shortlist: Shortlist<'a>,
    /// No solution that is missing from the list, and has not been shown, costs less.
    bound: i64,
}

/// `start` has options of the given problem to begin from. They may be none, a solution, or only a part of one.
pub fn visit(
    context: &mut Context,
    presolved: &Presolved,
    start: &[OptionId],
    watcher: Watcher,
    visitor: Visitor,
) -> Flow<Findings> {
    if !context.settings.engine.is_on_bitsets() {
        return by_cutoff(context, presolved, watcher, &mut presolved.lifting(visitor));
    }
    root::presolve(context, presolved, Purpose::Visit, |context, root| {
        let visitor = &mut root.presolved.lifting(visitor);
        match root.status {
            Status::Conflict => Ok(Findings::default()),
            Status::Solved => visitor(&root.state.trail.chosen).map(|()| Findings::default()),
            Status::Open => by_bounds(context, &root, start, watcher, visitor),
        }
    })
}

/// For the reference and the baseline.
fn by_cutoff(
    context: &mut Context,
    presolved: &Presolved,
    watcher: Watcher,
    visitor: Visitor,
) -> Flow<Findings> {
    let engine = context.settings.engine;
    let problem = presolved.problem();
    let mut reporter = Reporter::new(presolved, context.settings, watcher);
    let cutoff = Cutoff::new(problem);
    let mut candidates = Candidates::new(problem, context.settings, cutoff.bound(&[]));
    let mut passes = || {
        while candidates.bound < i64::MAX {
            cutoff.cost.set(i64::MAX);
            let mut offer = |options: &[OptionId]| {
                candidates.shortlist.offer(problem.cost_of(options), options.iter().copied());
                cutoff.cost.set(candidates.shortlist.cutoff());
                reporter.tell(&candidates.shortlist, candidates.bound)
            };
            let search = &mut |run: &mut Run| root::search_in_own_order(problem, engine, Some(&cutoff), run);
            context.tally(Budget::Unlimited, Some(&mut offer), search).is_exhausted?;
            candidates.show_proved(i64::MAX, context.signals, visitor)?;
        }
        Ok(Findings::default())
    };
    passes().or_else(|halt| candidates.stopped(halt, presolved))
}

fn by_bounds(
    context: &mut Context,
    root: &Root,
    start: &[OptionId],
    watcher: Watcher,
    visitor: Visitor,
) -> Flow<Findings> {
    context.plan.method = Method::BranchAndBound;
    let mut reporter = Reporter::new(root.presolved, context.settings, watcher);
    let mut search = Search::new(context, root);
    let begun =
        if start.is_empty() { Ok(()) } else { search.start_from(context, &root.presolved.lowered(start)) };
    let flow = begun.and_then(|()| search.visit(context, &mut reporter, visitor));
    let (candidates, lookout) = search.into_results();
    match (flow, lookout.exit) {
        (_, Some(Exit::Shortcut(shortcut))) => {
            let own = candidates.known(root.presolved);
            let best = candidates.shortlist.solutions().next().map(<[_]>::to_vec);
            let start = best.unwrap_or_else(|| root.presolved.lowered(start));
            by_shortcut(context, root, &shortcut, own, &start, &mut reporter, visitor)
        }
        (_, Some(Exit::EffortSpent)) => Ok(candidates.incumbents(Halt::Enough, root.presolved)),
        (flow, None) => flow.or_else(|halt| candidates.stopped(halt, root.presolved)),
    }
}

/// `start` is in the options of the root. A shortcut that is stopped before its first solution still reports the incumbents
/// and the bound that were `known` before it began.
fn by_shortcut(
    context: &mut Context,
    root: &Root,
    shortcut: &Shortcut,
    known: Findings,
    start: &[OptionId],
    reporter: &mut Reporter,
    visitor: Visitor,
) -> Flow<Findings> {
    let mut has_shown = false;
    let mut findings = shortcut.visit_by_cost(
        context,
        start,
        &mut |standing| reporter.pass_on(standing),
        &mut |solution| {
            has_shown = true;
            visitor(solution)
        },
    )?;
    findings.incumbents.iter_mut().for_each(|solution| *solution = root.presolved.lifted(solution));
    if findings.stop.is_some() && !has_shown {
        let incumbents = findings.incumbents.drain(..).chain(known.incumbents).unique();
        findings.incumbents =
            incumbents.in_order_by(|solution| root.presolved.given().cost_of(solution)).collect();
        findings.bound = findings.bound.max(known.bound);
    }
    Ok(findings)
}

impl<'a> Candidates<'a> {
    fn new(problem: &'a Problem, settings: &Settings, bound: i64) -> Self {
        Self { shortlist: Shortlist::new(problem, settings.wanted, settings.memory), bound }
    }

    /// Shows what is proved once every solution below `ceiling` has been offered, and raises the bound.
    fn show_proved(&mut self, ceiling: i64, signals: &Signals, visitor: Visitor) -> Flow {
        let cutoff = self.shortlist.cutoff();
        while let Some(solution) = self.shortlist.take_proved(ceiling.min(cutoff)) {
            visitor(&solution)?;
            signals.check()?;
        }
        if cutoff <= ceiling {
            self.shortlist.lengthen();
        }
        self.bound = ceiling.min(cutoff);
        Ok(())
    }

    /// Unless it was the visitor that stopped the search, the report gets the incumbents and the bound.
    fn stopped(&self, halt: Halt, presolved: &Presolved) -> Flow<Findings> {
        if halt == Halt::Enough { Err(halt) } else { Ok(self.incumbents(halt, presolved)) }
    }

    fn incumbents(&self, halt: Halt, presolved: &Presolved) -> Findings {
        Findings { stop: Some(halt.into()), ..self.known(presolved) }
    }

    /// Only the incumbents and the bound.
    fn known(&self, presolved: &Presolved) -> Findings {
        let cheapest = self.shortlist.solutions().take(MOST_INCUMBENTS);
        Findings {
            bound: Some(self.shortlist.best_cost().map_or(self.bound, |best| best.min(self.bound))),
            incumbents: cheapest.map(|solution| presolved.lifted(solution)).collect(),
            ..Findings::default()
        }
    }
}
