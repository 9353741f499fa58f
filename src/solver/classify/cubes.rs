//! Weighted cubes that hold every class, and their solutions in an order that does not depend on the threads.

use super::symmetries::{Classed, Symmetries};
use crate::count::Count;
use crate::engine::search::search;
use crate::engine::sparse::{Index, State, Status};
use crate::engine::{Budget, Flow, Halt, Run, Visitor};
use crate::jagged::Jagged;
use crate::presolve::symmetry::WholeGroup;
use crate::presolve::{Map, Presolved};
use crate::problem::{OptionId, Problem};
use crate::solver::context::Context;
use crate::solver::plan::{Cut, Extent, Method};
use crate::solver::questions::Question;
use crate::solver::{Settings, root, shortcuts};
use crate::split::levels::{Allowance, Levels, Likeness};
use crate::split::threads::map_in_order;
use crate::split::{Cube, Cursor, orbits};

/// About a minute.
const MOST_STEPS_FOR_LEVELS: u64 = 1 << 36;
/// The share of the nodes that are taken to be solutions. A solution's canonical form costs as much as a look at a cube.
const LOOKS_PER_NODE: f64 = 1.0 / 4.0;
/// So many cubes are searched at once.
const CUBES_AT_ONCE: usize = 32;

pub type WeightedVisitor<'a> = &'a mut dyn FnMut(&[OptionId], &Count) -> Flow;

/// The levels of a problem under a large group. `None` if it needs no branching.
pub fn levels<'a>(
    context: &mut Context,
    index: &'a Index,
    group: &WholeGroup<'a>,
) -> Flow<Option<Levels<'a>>> {
    context.run(|context, run| {
        let Settings { tuning, threads, .. } = *context.settings;
        let mut state = State::new(index);
        if state.propagate(run)? != Status::Open {
            return Ok(None);
        }
        let Extent { nodes, steps } = Extent::of(&mut state, run)?;
        let [steps, looks] =
            [steps, nodes * LOOKS_PER_NODE].map(|work| work.min(f64::MAX) * tuning.share_for_rejection);
        let allowance = Allowance { steps, looks, most: MOST_STEPS_FOR_LEVELS, threads };
        Ok(Levels::new(index, Likeness::Image(group.partition.graph), allowance, run)?)
    })
}

pub fn finished(context: &mut Context, levels: Option<Levels>) -> Flow<Vec<Cube>> {
    context.run(|_, run| Ok(levels.map_or(Ok(vec![Cube::ROOT]), |levels| levels.finish(run))?))
}

pub fn cut(context: &mut Context, Classed { problem, symmetries, .. }: &Classed) -> Flow<Vec<Cube>> {
    match symmetries {
        Symmetries::Listed(_, None) => Ok(vec![Cube::ROOT]),
        Symmetries::Listed(_, Some(partition)) => {
            let steps = context.settings.tuning.steps_for_cutting_classes;
            Ok(context.run(|_, run| orbits::cut_by(problem, partition.clone(), steps, run))?.cubes)
        }
        Symmetries::Large(group) => {
            let index = Index::new(problem);
            let levels = levels(context, &index, group)?;
            finished(context, levels)
        }
    }
}

/// Shows each solution of each cube with its weight. Small cubes are searched side by side, and any other is a question of its own.
pub fn visit(context: &mut Context, classed: &Classed, cubes: &[Cube], visitor: WeightedVisitor) -> Flow {
    let Context { settings: &Settings { engine, tuning, threads, .. }, signals, progress, .. } = *context;
    let problem = classed.problem;
    context.plan.method = Method::plain(engine);
    context.plan.cut = Some(Cut { symmetries: classed.whole_order.clone(), cubes: cubes.into() });
    let index = Index::new(problem);
    let mut state = State::new(&index);
    if context.run(|_, run| state.propagate(run))? == Status::Conflict {
        return Ok(());
    }
    let root = Cursor::new(state, &Map::UNREDUCED, usize::MAX);
    let budget = Budget::Steps(if engine.is_on_bitsets() { tuning.steps_before_cutting } else { 0 });
    let search_briefly = |cube: &Cube| {
        let (mut cursor, mut solutions) = (root.clone(), Jagged::default());
        let keep: Visitor = &mut |solution| {
            solutions.push(solution.iter().copied());
            Ok(())
        };
        let mut run = Run::new(signals, Some(keep));
        let is_done = run.unlimited(|run| match cursor.assume(cube, run)? {
            Status::Conflict => Ok(Some(())),
            _ => run.within(budget, |run| search(&mut cursor.state, &mut root::dense(problem, tuning), run)),
        })?;
        let work = run.work;
        Ok::<_, Halt>((is_done.map(|()| solutions), work))
    };
    for cubes in cubes.chunks(CUBES_AT_ONCE) {
        signals.check()?;
        for (cube, (solutions, work)) in cubes.iter().zip(map_in_order(threads, cubes, &search_briefly)?) {
            context.work.absorb(&work);
            let visitor: Visitor = &mut |solution| visitor(solution, &cube.weight);
            match solutions {
                Some(solutions) => solutions.rows().try_for_each(visitor)?,
                None => visit_large(context, problem, root.clone(), cube, visitor)?,
            }
            progress.advance(cube.share);
        }
    }
    Ok(())
}

fn visit_large(
    context: &mut Context,
    problem: &Problem,
    mut cursor: Cursor,
    cube: &Cube,
    visitor: Visitor,
) -> Flow {
    match context.run(|_, run| cursor.assume(cube, run))? {
        Status::Conflict => Ok(()),
        Status::Solved => visitor(&cursor.state.trail.chosen),
        Status::Open => {
            let whole = Presolved::new(problem);
            let (rest, settings) = (whole.reduced(&cursor.state), context.inner_settings());
            let visitor: Visitor = &mut rest.lifting(visitor);
            let report =
                shortcuts::ask(context, rest.problem(), Question::Solutions, &settings, Some(visitor));
            report.stop().map_or(Ok(()), |stop| Err(stop.into()))
        }
    }
}
