//! Visits the solutions in the order of their costs.
//!
//! Branch and bound goes in passes under a rising ceiling, as iterative deepening does. A low ceiling rules out most
//! options from the start, and a pass that finds nothing proves its ceiling to be a bound. Meanwhile the
//! [`PrimalHeuristics`] look for an incumbent, and then for better ones.

mod heuristics;
mod lookout;

use std::ops::ControlFlow;

use heuristics::PrimalHeuristics;
use itertools::Itertools;
use lookout::{Exit, Lookout};

use super::Settings;
use super::context::Context;
use super::plan::{Extent, Method};
use super::report::Findings;
use super::root::{self, Purpose, Root};
use super::shortcuts::Shortcut;
use super::watch::{Reporter, Watcher};
use crate::engine::costs::{BranchAndBound, Cutoff, Shortlist};
use crate::engine::sparse::Status;
use crate::engine::{Budget, Budgeted, Flow, Halt, Run, Signals, Visitor};
use crate::presolve::Presolved;
use crate::problem::OptionId;
use crate::sorting::InOrder;

/// Each pass should take about this many times the work of the last.
const GROWTH: f64 = 4.0;
/// Few enough to be printed in the moment that is left after a stop.
const MOST_INCUMBENTS: usize = 1000;
/// A plain search is used if it should take no more than so many quick tries, and one more for so many solutions wanted.
const QUICK_TRIES: f64 = 64.0;
const SOLUTIONS_PER_QUICK_TRY: f64 = 32.0;

/// How far a visit has come.
struct Standing<'a> {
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
    let Settings { engine, wanted, memory, .. } = *context.settings;
    let problem = presolved.problem();
    let mut reporter = Reporter::new(presolved, context.settings, watcher);
    let cutoff = Cutoff::new(problem);
    let mut standing =
        Standing { shortlist: Shortlist::new(problem, wanted, memory), bound: cutoff.bound(&[]) };
    let mut passes = || {
        while standing.bound < i64::MAX {
            cutoff.cost.set(i64::MAX);
            let mut offer = |options: &[OptionId]| {
                standing.shortlist.offer(problem.cost_of(options), options.iter().copied());
                cutoff.cost.set(standing.shortlist.cutoff());
                reporter.tell(&standing.shortlist, standing.bound)
            };
            let search = &mut |run: &mut Run| root::search_in_own_order(problem, engine, Some(&cutoff), run);
            context.tally(Budget::Unlimited, Some(&mut offer), search).is_exhausted?;
            standing.show_proved(i64::MAX, context.signals, visitor)?;
        }
        Ok(Findings::default())
    };
    passes().or_else(|halt| standing.stopped(halt, presolved))
}

fn by_bounds(
    context: &mut Context,
    root: &Root,
    start: &[OptionId],
    watcher: Watcher,
    visitor: Visitor,
) -> Flow<Findings> {
    let Settings { tuning, wanted, memory, .. } = *context.settings;
    context.plan.method = Method::BranchAndBound;
    let (costs, base) = root.presolved.costs();
    let search = BranchAndBound::new(&root.state, &costs, base, tuning.priced_options);
    let mut standing =
        Standing { shortlist: Shortlist::new(root.problem(), wanted, memory), bound: search.lower_bound };
    let mut lookout = Lookout::new(root, context.settings);
    let mut reporter = Reporter::new(root.presolved, context.settings, watcher);
    let flow = context.run(|context, run| {
        standing.run_passes(context, root, search, &mut lookout, &mut reporter, visitor, run)
    });
    match (flow, lookout.exit) {
        (_, Some(Exit::Shortcut(shortcut))) => {
            let own = standing.incumbents(Halt::TimeLimit, root.presolved);
            let best = standing.shortlist.solutions().next().map(<[_]>::to_vec);
            let start = best.unwrap_or_else(|| root.presolved.lowered(start));
            by_shortcut(context, root, &shortcut, own, &start, &mut reporter, visitor)
        }
        (_, Some(Exit::EffortSpent)) => Ok(standing.incumbents(Halt::Enough, root.presolved)),
        (flow, None) => flow.or_else(|halt| standing.stopped(halt, root.presolved)),
    }
}

/// `start` is in the options of the root. If it is stopped before its first solution, it reports no less than was `known` without it.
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

impl Standing<'_> {
    #[expect(clippy::too_many_arguments)]
    fn run_passes(
        &mut self,
        context: &mut Context,
        root: &Root,
        mut search: BranchAndBound,
        lookout: &mut Lookout,
        reporter: &mut Reporter,
        visitor: Visitor,
        run: &mut Run,
    ) -> Budgeted<Findings> {
        let settings = context.settings;
        let mut state = root.state.clone();
        let top = state.trail.mark();
        let mut heuristics = PrimalHeuristics::new(root, settings);
        let mut plain_steps = Extent::of(&mut state, run)?.steps;
        let mut ceiling: Option<Ceiling> = None;
        while self.bound <= search.upper_bound {
            let first_step = run.steps();
            let tries = QUICK_TRIES + self.shortlist.room as f64 / SOLUTIONS_PER_QUICK_TRY;
            let allowed = tries * settings.tuning.quick_steps as f64;
            // Bounds are wasted on a small tree, and if most of its solutions are wanted.
            if plain_steps < allowed + first_step as f64 && allowed > 0.0 {
                let steps = 4.0 * plain_steps.max(allowed);
                if self.offer_all(context, root, &search, steps as u64)? {
                    self.show_proved(i64::MAX, context.signals, visitor)?;
                    continue;
                }
                plain_steps = 4.0 * steps;
            }
            let height = ceiling
                .as_ref()
                .map(|ceiling| search.attainable(ceiling.above(self.bound, self.shortlist.cutoff())));
            let mut pause = |shortlist: &mut Shortlist, search: &BranchAndBound, steps| {
                self.bound = self.bound.max(search.lower_bound);
                reporter.tell(shortlist, self.bound)?;
                if !shortlist.has_shown() {
                    lookout.look(context, root, steps)?;
                }
                heuristics.catch_up(context, shortlist, search, steps)
            };
            let end = match height {
                None => search.solve_root(&state, &mut self.shortlist, &mut pause, run)?,
                Some(height) => search.search(&mut state, height, &mut self.shortlist, &mut pause, run)?,
            };
            if let ControlFlow::Break(refutation) = end {
                return Ok(refutation.into());
            }
            if let Some((ceiling, height)) = ceiling.as_mut().zip(height) {
                state.undo(&top);
                self.show_proved(height, context.signals, visitor)?;
                ceiling.passed(run.steps() - first_step);
            } else {
                lookout.note_root(run.steps(), root, settings);
                ceiling = Some(Ceiling::new(&search, state.trail.live_options(), state.trail.open_count()));
            }
        }
        Ok(Findings::default())
    }

    /// Offers every solution to the shortlist. False if so many steps are not enough.
    fn offer_all(
        &mut self,
        context: &mut Context,
        root: &Root,
        search: &BranchAndBound,
        steps: u64,
    ) -> Flow<bool> {
        let mut offer = |solution: &[OptionId]| {
            search.offer(solution, &mut self.shortlist);
            Ok(())
        };
        root::quick_try(context, &mut root.state.clone(), &mut root.dense.clone(), steps, Some(&mut offer))
            .is_exhausted
    }

    /// Shows what a finished pass below `ceiling` has proved, and raises the bound.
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
        let cheapest = self.shortlist.solutions().take(MOST_INCUMBENTS);
        Findings {
            bound: Some(self.shortlist.best_cost().map_or(self.bound, |best| best.min(self.bound))),
            incumbents: cheapest.map(|solution| presolved.lifted(solution)).collect(),
            ..halt.into()
        }
    }
}

/// How far each pass goes beyond the last.
struct Ceiling {
    rise: f64,
    granule: f64,
    last_steps: f64,
    /// The passes in a row whose work has hardly grown.
    idle_passes: i32,
}

impl Ceiling {
    /// The first pass keeps hardly more options than there are items.
    fn new(search: &BranchAndBound, options: impl Iterator<Item = OptionId>, items: usize) -> Self {
        let costs = options.map(|option| search.reduced_costs[option.index()]);
        let rise = costs.k_smallest_by(items + items / 2, f64::total_cmp).next_back().unwrap_or(0.0);
        let granule = search.granule as f64;
        Self { rise: (rise / 4.0).max(granule), granule, last_steps: 0.0, idle_passes: 0 }
    }

    /// It goes straight to the cost of a known solution that is not much further.
    fn above(&self, bound: i64, cutoff: i64) -> i64 {
        let is_near = bound.saturating_add((1.5 * self.rise) as i64) >= cutoff;
        if is_near { cutoff } else { bound.saturating_add(self.rise as i64) }
    }

    fn passed(&mut self, steps: u64) {
        let growth =
            (steps as f64 / std::mem::replace(&mut self.last_steps, steps as f64).max(1.0)).max(1.01);
        self.idle_passes = if growth < 1.2 { self.idle_passes + 1 } else { 0 };
        let factor = (libm::log(GROWTH) / libm::log(growth)).clamp(0.7, 1.5 + f64::from(self.idle_passes));
        self.rise = (self.rise * factor).max(self.granule);
    }
}
