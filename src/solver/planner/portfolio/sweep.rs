//! The member that counts along a narrow frontier. It settles in moments some problems without a solution on which a
//! search would spend years.

use super::super::survey::{Extent, Survey, Trial};
use super::members::Turn;
use crate::compile::{Memory, count_by_frontier};
use crate::engine::dense::Dense;
use crate::engine::sparse::{Heuristic, State, Status};
use crate::engine::{Budget, Flow, Run, Signals, Technique};
use crate::solver::Settings;

/// Counts for so many steps on a run without a visitor, and books its work to `run`.
pub(super) fn refute(
    state: State,
    dense: &Dense,
    steps: u64,
    settings: &Settings,
    signals: &Signals,
    run: &mut Run,
) -> Flow<Turn> {
    let counting = &mut Run::new(signals, None);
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
    let estimate = Extent::of(&mut state, run)?;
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

#[test]
fn it_refutes_only_what_has_no_solution() {
    use crate::engine::sparse::Index;
    use crate::testing::{Drawn, for_all, oracle, problems, tunings};

    for_all(
        1000,
        (problems(5..18, 12..40, 3), tunings()),
        &[Technique::Refutation],
        |(Drawn(problem), tuning), work| {
            let (index, signals) = (Index::new(&problem), Signals::default());
            let tuning = crate::solver::Tuning { sweep_lead: 0.0, ..tuning };
            let (settings, mut run) =
                (Settings { tuning: &tuning, ..Settings::on_threads(1) }, Run::new(&signals, None));
            let turn =
                refute(State::new(&index), &Dense::new(&problem), 1 << 16, &settings, &signals, &mut run);
            if let Ok(Turn::Exhausted) = turn {
                assert_eq!(oracle(&problem), Some(Vec::new()));
            }
            work.absorb(&run.work);
        },
    );
}
