//! The member that counts along a narrow frontier. It settles in moments some problems without a solution on which a
//! search would spend years.

use super::super::survey::{Estimate, Survey, Trial};
use super::Turn;
use crate::compile::{Memory, count_by_frontier};
use crate::engine::dense::Dense;
use crate::engine::sparse::{Heuristic, State, Status};
use crate::engine::{Budget, Flow, Run, Technique};
use crate::solver::Settings;

/// Counts for so many steps on `counting`, a run without a visitor, and books its work to `run`.
pub(super) fn refute(
    state: State,
    dense: &Dense,
    steps: u64,
    settings: &Settings,
    counting: &mut Run,
    run: &mut Run,
) -> Flow<Turn> {
    let turn = count(state, dense, steps, settings, counting)?;
    if let Turn::Exhausted = turn {
        run.work.note(Technique::Refutation);
    }
    run.allow(Budget::Unlimited);
    run.pace(counting.steps()).map(|()| turn)
}

fn count(mut state: State, dense: &Dense, steps: u64, settings: &Settings, run: &mut Run) -> Flow<Turn> {
    state.adopt(Heuristic::default());
    if state.propagate(run)? != Status::Open {
        return Ok(Turn::Retired);
    }
    let estimate = Estimate::of(&mut state, run)?;
    let survey = Survey::of(&mut state, estimate, settings.tuning);
    if !survey.favours_sweep {
        return Ok(Turn::Retired);
    }
    let by_frontier =
        |run: &mut Run| count_by_frontier(&state.trail, &survey.sweep.order, settings.memory, run, drop);
    let total = match run.within(Budget::Steps(steps), by_frontier)? {
        None => None,
        Some(Some(total)) => Some(total),
        Some(None) => {
            survey.prepare(&mut state, dense);
            let memory = Memory::new(state.trail.index.problem, settings.memory);
            match survey.try_cache(&mut state, dense, &memory, steps, run)? {
                Trial::Finished(total) => Some(total),
                Trial::CachePays | Trial::CacheDoesNotPay => None,
            }
        }
    };
    Ok(total.map_or(Turn::Unfinished, |total| if total.is_zero() { Turn::Exhausted } else { Turn::Retired }))
}
