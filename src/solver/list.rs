//! Visits the solutions, in an order that does not depend on the number of threads.
//!
//! Every visit starts on the calling thread: `auto` with its portfolio, the others with restarts. A long one is
//! then cut, and the cubes' solutions are shown in the order of the cubes, less those that have been shown already.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::context::Context;
use super::model::Search;
use super::plan::{Extent, Method};
use super::portfolio::{self, Kind, Portfolio, Race, Restarts, Style, restart_for_sums};
use super::report::Findings;
use super::root::{self, Purpose, Root};
use super::shortcuts::Shortcut;
use super::{Effort, Engine, Settings};
use crate::engine::links::Links;
use crate::engine::sparse::{Heuristic, Status};
use crate::engine::{Budget, Flow, Halt, Refutation, Run, Visitor, backtrack};
use crate::presolve::Presolved;
use crate::problem::OptionId;
use crate::split::{Cursor, Event, Listing};

/// How far a visit has come on the calling thread.
enum Start {
    /// There is no solution but those that have been shown.
    Exhausted(Refutation),
    Shortcut(Shortcut),
    /// The tree is to be walked, which is expected to take so many steps.
    Walk(f64),
}

/// The solutions that have been shown and will be met again, each ascending.
struct Shown(FxHashSet<Vec<OptionId>>);

impl Shown {
    fn is_new(&mut self, options: &[OptionId]) -> bool {
        self.0.is_empty() || !self.0.remove(&as_set(options))
    }
}

pub fn visit(context: &mut Context, presolved: &Presolved, visitor: Visitor) -> Flow<Findings> {
    let engine = context.settings.engine;
    if engine.is_on_bitsets() {
        return root::presolve(context, presolved, Purpose::Visit, |context, root| {
            let presolved = root.presolved;
            visit_root(context, root, &mut presolved.lifting(visitor))
        });
    }
    // The reference and the baseline keep their own order, which no cut follows, so they use one thread.
    let problem = presolved.problem();
    let visitor = &mut presolved.lifting(visitor);
    if engine == Engine::Backtrack {
        return by(context, visitor, &mut |run| backtrack::search(problem, None, run));
    }
    let links = Links::new(problem);
    let onward = context.settings.budget_after_solution();
    let attempt = &mut |seed, run: &mut Run| links.search(Some(seed), run);
    restart_for_sums(context, problem, onward, Budget::Unlimited, visitor, attempt).map(Findings::of_visit)
}

/// A visit by a search that runs on the calling thread from start to end.
pub fn by(context: &mut Context, visitor: Visitor, search: Search) -> Flow<Findings> {
    let onward = context.settings.budget_after_solution();
    let tally = context.tally(Budget::Unlimited, Some(visitor), &mut |run| {
        run.budget_after_solution = Some(onward);
        search(run)
    });
    tally.is_exhausted.map(Findings::of_visit)
}

fn visit_root(context: &mut Context, mut root: Root, visitor: Visitor) -> Flow<Findings> {
    match root.status {
        Status::Conflict => Ok(Findings::default()),
        Status::Solved => by(context, visitor, &mut |run| run.solution(&root.state.trail.chosen)),
        Status::Open if context.settings.engine == Engine::Auto => {
            visit_with_portfolio(context, root, visitor)
        }
        Status::Open => match start_with_restarts(context, &mut root, visitor)? {
            Some(shown) => walk(context, root, shown, None, visitor),
            None => Ok(Findings::default()),
        },
    }
}

/// Hunts for as long as solutions are rare, and the tree is too large to be walked.
fn visit_with_portfolio(context: &mut Context, mut root: Root, visitor: Visitor) -> Flow<Findings> {
    let settings = context.settings;
    let tuning = settings.tuning;
    let onward = match settings.effort {
        Effort::Exhaustive if root.is_dense() => Budget::Steps(tuning.steps_before_cutting),
        Effort::Exhaustive => Budget::Steps(tuning.steps_before_cutting_when_sparse),
        _ => settings.budget_after_solution(),
    };
    let mut portfolio = Portfolio::new(&root, onward, settings);
    let start = hunt(context, &mut portfolio, &root, visitor);
    if let Some(method) = portfolio.winner {
        context.plan.method = method;
    }
    let mut start = start?;
    let has_many = settings.effort == Effort::Exhaustive && portfolio.has_many();
    if matches!(start, Start::Walk(_))
        && has_many
        && Kind::of(&root.state, tuning).is_sparse(root.is_dense())
        && root.fix_backbone(context, portfolio.spent())?
        && root.status == Status::Open
    {
        start = Shortcut::certain(context, &root, false).map_or(start, Start::Shortcut);
    }
    match start {
        Start::Exhausted(refutation) => Ok(refutation.into()),
        Start::Shortcut(shortcut) => {
            let mut shown = Shown(portfolio.found);
            shortcut
                .visit(context, &mut |options| if shown.is_new(options) { visitor(options) } else { Ok(()) })
        }
        Start::Walk(expected) => {
            root.state.adopt(portfolio::heuristic(&root.state, &root.dense));
            let shown = Shown(portfolio.found.clone());
            let rival = (!has_many).then(|| (portfolio, Race::new(expected)));
            walk(context, root, shown, rival, visitor)
        }
    }
}

/// Hunts for the first solution, and then for as many more as the effort asks for.
fn hunt(context: &mut Context, portfolio: &mut Portfolio, root: &Root, visitor: Visitor) -> Flow<Start> {
    let Settings { effort, tuning, .. } = *context.settings;
    let shortcut = |portfolio: &Portfolio, context: &mut Context| {
        let wants_more = portfolio.found.is_empty() || effort == Effort::Exhaustive;
        wants_more.then(|| Shortcut::certain(context, root, false))?
    };
    if let Some(end) = portfolio.begin(context, visitor, shortcut)? {
        return Ok(end.either(Start::Exhausted, Start::Shortcut));
    }
    let allowance = match effort {
        Effort::Bounded(steps) => steps,
        _ if root.is_dense() => tuning.hunting_steps_when_dense,
        _ => tuning.hunting_steps_when_sparse,
    };
    let patience = Shortcut::steps_before_separating(root, context.settings);
    if patience < effort.most_steps() {
        if let Some(refutation) = portfolio.hunt(context, 1, patience.min(allowance), visitor)? {
            return Ok(Start::Exhausted(refutation));
        }
        if portfolio.found.is_empty()
            && let Some(shortcut) = Shortcut::by_separator(context, root, false)?
        {
            return Ok(Start::Shortcut(shortcut));
        }
    }
    let start = hunt_for_fair_share(context, portfolio, root, 1, allowance, visitor)?;
    if matches!(start, Start::Exhausted(_)) || portfolio.found.is_empty() {
        return Ok(start);
    }
    if let Budget::Steps(steps) = context.settings.budget_after_solution() {
        return Ok(portfolio
            .hunt(context, 2, portfolio.spent() + steps, visitor)?
            .map_or(start, Start::Exhausted));
    }
    let allowance = if root.is_dense() { 0 } else { allowance };
    hunt_for_fair_share(context, portfolio, root, tuning.few_solutions, allowance, visitor)
}

/// Hunts within an allowance. Unless the effort is bounded, it goes on within a share of what a walk is expected to take.
fn hunt_for_fair_share(
    context: &mut Context,
    portfolio: &mut Portfolio,
    root: &Root,
    wanted: usize,
    allowance: u64,
    visitor: Visitor,
) -> Flow<Start> {
    let refutation = portfolio.hunt(context, wanted, allowance, visitor)?;
    if refutation.is_some()
        || portfolio.found.len() >= wanted
        || matches!(context.settings.effort, Effort::Bounded(_))
    {
        return Ok(refutation.map_or(Start::Walk(0.0), Start::Exhausted));
    }
    let extent = Run::new(context.signals, None).unlimited(|run| Extent::of(&mut root.state.clone(), run))?;
    let share = extent.steps * context.settings.tuning.share_for_hunting;
    Ok(portfolio
        .hunt(context, wanted, share as u64, visitor)?
        .map_or(Start::Walk(extent.steps), Start::Exhausted))
}

/// Shows the solutions of the cubes. A rival races it until many are known.
fn walk(
    context: &mut Context,
    root: Root,
    mut shown: Shown,
    mut rival: Option<(Portfolio, Race)>,
    visitor: Visitor,
) -> Flow<Findings> {
    let settings = context.settings;
    let Settings { effort, tuning, threads, .. } = *settings;
    if matches!(effort, Effort::Bounded(_)) || (effort != Effort::Exhaustive && !shown.0.is_empty()) {
        return Ok(Findings::of_visit(false));
    }
    context.plan.method = Method::BITS;
    let mut show = |options: &[OptionId]| {
        visitor(options)?;
        if effort == Effort::Exhaustive { Ok(()) } else { Err(Halt::Enough) }
    };
    let is_raced = &AtomicBool::new(rival.is_some());
    let mut allowance = rival.as_ref().map_or(0, |(portfolio, _)| portfolio.spent());
    let (mut racing, mut refutation) = (context.apart(), None);
    let mut listen = |event: Event| {
        match (event, &mut rival) {
            (Event::Solution(options), None) => {
                return if shown.is_new(options) { show(options) } else { Ok(()) };
            }
            (Event::Solution(options), Some((portfolio, _))) => {
                if shown.is_new(options) {
                    show(options)?;
                    portfolio.hear_of(options);
                }
            }
            (Event::Steps(0), _) | (Event::Steps(_), None) => {}
            (Event::Steps(steps), Some((portfolio, race))) => {
                allowance += race.earned(steps, settings).unwrap_or(0);
                refutation = portfolio.keep_up(&mut racing, allowance, &mut |options| {
                    shown.0.insert(as_set(options));
                    show(options)
                })?;
                if refutation.is_some() {
                    return Err(Halt::Enough);
                }
            }
        }
        if rival.take_if(|(portfolio, _)| portfolio.has_many()).is_some() {
            is_raced.store(false, Relaxed);
        }
        Ok(())
    };
    // A listing cancels its signals when it ends, and a look for a proof may follow.
    let signals = &context.signals.within(Duration::MAX);
    let advance = &|share| context.progress.advance(share);
    let listing =
        Listing { dense: &root.dense, cubes: tuning.listing_cubes, threads, signals, advance, is_raced };
    let cursor = Cursor::new(root.state, root.presolved.unreduced().1, tuning.widest_fork);
    let flow = listing.run(cursor, &mut listen, &mut context.work);
    context.work.absorb(&racing.work);
    if let Some(method) = rival.and_then(|(portfolio, _)| portfolio.winner) {
        context.plan.method = method;
    }
    refutation.map_or(flow.map(|()| Findings::default()), |refutation| Ok(refutation.into()))
}

/// Returns the solutions that it has shown, unless they are all.
///
/// Sums shape the tree, so with them it is cut whatever the threads. Without them every cut leaves the same tree.
fn start_with_restarts(context: &mut Context, root: &mut Root, visitor: Visitor) -> Flow<Option<Shown>> {
    let settings = context.settings;
    // Where a brief visit gives up must not depend on the threads either.
    let is_cut = settings.wants_cubes() || settings.effort != Effort::Exhaustive;
    let uncut = match (root.problem().has_sums(), is_cut) {
        (true, _) => Budget::Steps(settings.tuning.steps_before_cutting_when_sparse),
        (false, true) => Budget::Steps(settings.tuning.steps_before_cutting),
        (false, false) => Budget::Unlimited,
    };
    let onward = if settings.effort == Effort::Exhaustive { uncut } else { settings.budget_after_solution() };
    let mut shown = FxHashSet::default();
    let mut remember = |options: &[OptionId]| {
        if onward != Budget::Unlimited {
            shown.insert(as_set(options));
        }
        visitor(options)
    };
    let mut restarts = Restarts::new(&root.state, &root.dense, Style::Plain);
    let attempt = &mut |seed, run: &mut Run| restarts.attempt(seed, run);
    if restart_for_sums(context, root.problem(), onward, uncut, &mut remember, attempt)? {
        return Ok(None);
    }
    root.state.adopt(Heuristic { balances_sums: true, ..Heuristic::default() });
    Ok(Some(Shown(shown)))
}

fn as_set(options: &[OptionId]) -> Vec<OptionId> {
    options.iter().copied().sorted_unstable().collect()
}
