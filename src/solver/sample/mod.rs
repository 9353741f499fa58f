//! Frequencies and samples. They execute the plan of a count, and cost a few counts.
//!
//! Where the count is cut by symmetry, so are they: an option is as frequent as the mean of its orbit, and a draw
//! from the cubes is moved by a symmetry that is drawn too.

mod route;

use itertools::Itertools;
use route::Route;

use super::context::Context;
use super::plan::{self, Choice, Cut, Method, Plan, Prospects, Scope, are_few};
use super::questions::Question;
use super::report::Findings;
use super::root::{self, Root};
use super::{Engine, Settings, shortcuts};
use crate::compile::{Draws, Frequencies};
use crate::count::Count;
use crate::engine::sparse::{Selection, Status};
use crate::engine::{Budget, Flow, Technique, Visitor};
use crate::presolve::Map;
use crate::presolve::symmetry::{Graph, WholeGroup};
use crate::problem::{ItemId, OptionId};
use crate::scramble::{noise, scramble};
use crate::split::{Cube, Cursor, orbits};

/// What a draw takes in memory besides its options.
const BYTES_PER_DRAW: usize = 256;

/// The plan of a count, made ready to be read.
struct Reading<'a> {
    route: Route<'a>,
    /// If the plan's trials have settled the count, and the route is just the root.
    findings: Option<Findings>,
    /// If the route has one cube of each class.
    group: Option<WholeGroup<'a>>,
}

pub fn frequencies(context: &mut Context, mut root: Root) -> Flow<Findings> {
    let presolved = root.presolved;
    let problem = root.problem();
    let quick_total = quick_total(context, &root)?;
    if quick_total.is_none()
        && let Some(findings) = shortcuts::answer(context, &mut root, Question::Frequencies, &mut |_| Ok(()))?
    {
        let by_option =
            findings.by_option.map(|frequencies| presolved.lift_frequencies(frequencies, &findings.found));
        return Ok(Findings { by_option, ..findings });
    }
    prepare(context, root, quick_total, |context, Reading { route, findings, group }| {
        let frequencies = Frequencies::new(problem.options().len());
        route.read(context, &frequencies, route.cubes.iter().map(|cube| cube.weight.clone()).collect())?;
        let mut frequencies = frequencies.into_vec();
        if let Some(mut group) = group {
            group.level_out(&mut frequencies);
        }
        let is_covered_once = |&item: &ItemId| problem.is_primary(item) && problem.bounds(item) == (1..=1);
        let findings = match (findings, problem.items().find(is_covered_once)) {
            (Some(findings), _) => findings,
            (None, Some(item)) => {
                let covering = problem.options().filter(|&option| problem.items_of(option).contains(&item));
                Findings::total(Count::sum(covering.map(|option| frequencies[option.index()].clone())))
            }
            (None, None) => Findings::total(Count::sum(route.weighted(&route.count_each(context)?))),
        };
        Ok(Findings { by_option: Some(presolved.lift_frequencies(frequencies, &findings.found)), ..findings })
    })
}

/// Shows `visitor` so many draws. Each depends only on the seed and on its number.
pub fn draw(context: &mut Context, mut root: Root, draws: u64, visitor: Visitor) -> Flow<Findings> {
    let settings = context.settings;
    let problem = root.problem();
    let mut visitor = root.presolved.lifting(visitor);
    let quick_total = quick_total(context, &root)?;
    if quick_total.is_none()
        && let Some(findings) = shortcuts::answer(context, &mut root, Question::Sample(draws), &mut visitor)?
    {
        return Ok(findings);
    }
    prepare(context, root, quick_total, |context, Reading { route, findings, group }| {
        let counts = match findings {
            Some(findings) if findings.found.is_zero() => return Ok(findings),
            Some(findings) => vec![findings.found],
            None => route.count_each(context)?,
        };
        let ends = running_totals(route.weighted(&counts));
        let Some(total) = ends.last().filter(|total| !total.is_zero()) else {
            return Ok(Findings::default());
        };
        let chain = group.as_ref().map(WholeGroup::chain);
        if chain.is_some() {
            context.work.note(Technique::RandomSymmetry);
        }
        for batch in
            &(0..draws).chunks(draws_in_a_batch(settings, problem.longest_solution(), total.heap_bytes()))
        {
            let mut streams = batch.map(|draw| stream(settings, draw)).collect_vec();
            let mut requests = vec![Vec::new(); counts.len()];
            for (draw, stream) in streams.iter_mut().enumerate() {
                let (place, rank) = place_drawn(&ends, stream);
                // Each of a cube's solutions has as many ranks as the cube weighs.
                requests[place].push((rank.div_rem_by(&counts[place]).1, draw));
            }
            let solutions = Draws::new(streams.len());
            route.read(context, &solutions, requests)?;
            for (mut solution, mut stream) in solutions.into_vec().into_iter().zip(streams) {
                if let Some(chain) = &chain {
                    chain.move_at_random(&mut solution, &mut stream);
                }
                context.signals.check()?;
                visitor(&solution)?;
            }
        }
        Ok(Findings::total(total.clone()))
    })
}

/// The random words of a draw, by its number.
pub fn stream(settings: &Settings, draw: u64) -> impl Iterator<Item = u64> + use<> {
    let source = scramble(settings.seed.unwrap_or(0)) ^ draw;
    (0..).map(move |index| noise(source, index))
}

pub fn running_totals(counts: impl Iterator<Item = Count>) -> Vec<Count> {
    let totals = counts.scan(Count::ZERO, |total, count| {
        *total += &count;
        Some(total.clone())
    });
    totals.collect()
}

/// Draws a rank below the last of some running totals, which must not be 0. Returns the place that has it, and the rank.
pub fn place_drawn(ends: &[Count], stream: &mut impl Iterator<Item = u64>) -> (usize, Count) {
    let rank = ends[ends.len() - 1].drawn_below(stream);
    (ends.partition_point(|end| *end <= rank), rank)
}

/// As many as fit in memory, of up to so many options each and with ranks of so many bytes.
pub fn draws_in_a_batch(
    &Settings { memory, tuning, .. }: &Settings,
    options: usize,
    rank_bytes: usize,
) -> usize {
    let bytes = BYTES_PER_DRAW + 2 * rank_bytes + 2 * size_of::<OptionId>() * options;
    (memory.max(tuning.least_bytes_for_draws) / 4 / bytes).max(1)
}

/// The solutions, if a quick try finds them all. It visits, since the steps of a count depend on the processor, and a
/// sample must not.
fn quick_total(context: &mut Context, root: &Root) -> Flow<Option<u64>> {
    if root.status != Status::Open {
        return Ok(Some(u64::from(root.status == Status::Solved)));
    }
    let steps = context.settings.tuning.quick_steps_for(root.problem());
    let tally = root::quick_try(
        context,
        &mut root.state.clone(),
        &mut root.dense.clone(),
        steps,
        Some(&mut |_| Ok(())),
    );
    Ok(tally.is_exhausted?.then_some(tally.found))
}

/// Plans as a count would, and lets `read` go through the solutions that way.
fn prepare(
    context: &mut Context,
    mut root: Root,
    quick_total: Option<u64>,
    read: impl FnOnce(&mut Context, Reading) -> Flow<Findings>,
) -> Flow<Findings> {
    let Settings { engine, tuning, .. } = *context.settings;
    let problem = root.problem();
    let dense = root.dense.clone();
    let (Plan { cut, method, .. }, prospects, findings) = if quick_total.is_none() && engine == Engine::Auto {
        let Choice { plan, prospects, findings, .. } = plan::choose(context, &mut root, &Scope::default())?;
        (plan, prospects, findings)
    } else {
        (
            Plan::new(Method::plain(engine)),
            Prospects::default(),
            quick_total.map(|total| Findings::total(total.into())),
        )
    };
    let has_solutions = findings.as_ref().is_none_or(|findings| !findings.found.is_zero());
    let is_swept = has_solutions && method == Method::Frontier;
    if is_swept {
        root.state.adopt(prospects.sweep.heuristic(Selection::InOrder));
    }
    let gain = cut.as_ref().map_or(1.0, |cut| orbits::gain(&cut.cubes));
    let steps_for_symmetry =
        tuning.share_for_symmetry * if is_swept { prospects.steps() } else { prospects.extent.steps * gain };
    let mut route = Route {
        cursor: Cursor::new(root.state, &Map::UNREDUCED, tuning.widest_fork),
        dense,
        cubes: if has_solutions { vec![Cube::ROOT] } else { Vec::new() },
        method,
        order: prospects.sweep.order,
    };
    context.progress.set(Count::ZERO, None);
    let is_swept_by_class = is_swept && cut.as_ref().is_some_and(|cut| are_few(&cut.cubes));
    if findings.is_some() && !is_swept_by_class {
        return read(context, Reading { route, findings, group: None });
    }

    // The plan has only the cubes of its cut. Reading them takes the group as well, so the cut is made anew with that.
    let graph = cut.map(|_| Graph::whole(problem));
    let group = context.run(|context, run| {
        let group = match &graph {
            Some(graph) => {
                run.within(Budget::Steps(steps_for_symmetry as u64), |run| WholeGroup::of(graph, run))?
            }
            None => None,
        };
        if let Some(group) = &group {
            let cubes = orbits::cut_by(problem, group.partition.clone(), steps_for_symmetry, run)?.cubes;
            if !is_swept || are_few(&cubes) {
                route.cubes = cubes;
            }
            context.plan.cut = Some(Cut { symmetries: group.order().clone(), cubes: route.cubes[..].into() });
        }
        route.refine(if route.visits() { tuning.listing_cubes } else { 0 }, run)?;
        Ok(group)
    })?;
    read(context, Reading { route, findings: None, group })
}
