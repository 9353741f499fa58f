//! The trial of the frontier. A sweep cannot be divided or saved, so if its tables fit, the trial is the whole count.

use super::{Prospects, Scope};
use crate::compile::count_by_frontier;
use crate::count::Count;
use crate::engine::sparse::Status;
use crate::engine::{Budget, Budgeted, Flow, Run, Technique};
use crate::solver::context::Context;
use crate::solver::root::Root;
use crate::split::Cube;

/// The frontier is about this many times as fast as the cache, but does each cube from scratch.
const MOST_CUBES: usize = 16;
/// A doubtful sweep gets only a short trial when time is short. So does a resumed count, unless memory is ample, since an
/// earlier run may have tried the frontier in vain.
const STEPS_OF_A_SHORT_TRIAL: u64 = 1 << 24;
const BYTES_OF_A_SHORT_TRIAL: usize = 1 << 25;

/// Whether the frontier can afford to do each of these from scratch.
pub fn are_few(cubes: &[Cube]) -> bool {
    cubes.len() <= MOST_CUBES
}

/// How many times fewer states the frontier promises in these cubes than in the root; at least 1.
pub fn gain(context: &mut Context, root: &Root, prospects: &Prospects, cubes: &[Cube]) -> Flow<f64> {
    if !are_few(cubes) || !prospects.suits_frontier() {
        return Ok(1.0);
    }
    let mut cursor = root.cursor(context.settings.tuning);
    let mut states = 1.0;
    for cube in cubes {
        if context.run(|_, run| cursor.assume(cube, run))? == Status::Open {
            states += prospects.sweep.states_below(&cursor.state.trail);
        }
    }
    Ok((prospects.sweep.states / states).max(1.0))
}

/// The cubes hold all the solutions, or for a shard all those that it has not counted yet. `None` if the tables
/// do not fit, or a short trial is not enough.
pub fn try_frontier(
    context: &mut Context,
    root: &Root,
    prospects: &Prospects,
    cubes: &[Cube],
    scope: &Scope,
) -> Flow<Option<Count>> {
    let memory = context.settings.memory;
    let is_short = (scope.is_resumed() && !prospects.sweep_surely_fits(memory))
        || (scope.is_hurried() && prospects.doubts_sweep(memory));
    let budget = if is_short { Budget::Steps(STEPS_OF_A_SHORT_TRIAL) } else { Budget::Unlimited };
    let bytes = if is_short { memory.min(BYTES_OF_A_SHORT_TRIAL) } else { memory };
    let before = &scope.left.count;
    let finished = context.run(|context, run| {
        run.within(budget, |run| count(context, root, prospects, cubes, bytes, before, run))
    })?;
    let Some(mut total) = finished.flatten() else {
        context.progress.set(before.clone(), Some(scope.left.done));
        return Ok(None);
    };
    if cubes.iter().any(|cube| cube.weight != Count::ONE) {
        context.work.note(Technique::SymmetricSweep);
    }
    if scope.is_shard {
        total += before;
    }
    Ok(Some(total))
}

/// `None` if the frontier cannot hold one of the cubes. Progress shows `before` until the end.
fn count(
    context: &Context,
    root: &Root,
    prospects: &Prospects,
    cubes: &[Cube],
    bytes: usize,
    before: &Count,
    run: &mut Run,
) -> Budgeted<Option<Count>> {
    let mut cursor = root.cursor(context.settings.tuning);
    let mut total = Count::ZERO;
    for (place, cube) in cubes.iter().enumerate() {
        let advance =
            |share| context.progress.set(before.clone(), Some((place as f64 + share) / cubes.len() as f64));
        let count = match cursor.assume(cube, run)? {
            Status::Conflict => Some(Count::ZERO),
            Status::Solved => Some(Count::ONE),
            Status::Open => {
                count_by_frontier(&cursor.state.trail, &prospects.sweep.order, bytes, run, advance)?
            }
        };
        let Some(count) = count else { return Ok(None) };
        total += &count.times(&cube.weight);
    }
    Ok(Some(total))
}
