//! Probing for failed options (Savelsbergh, 1994): one whose forced consequences end in a conflict is in no solution.

use crate::engine::sparse::{State, Status};
use crate::engine::{Budgeted, Run, Technique};

const MOST_EARNINGS: u64 = 256;

/// Propagates, then tries each option and rules out those that fail, round after round.
///
/// It gives up after `patience` steps without a failure, and each failure earns as many again, up to a limit. Without
/// that, a large problem with many failures would take quadratic time.
pub fn probe(state: &mut State, patience: u64, run: &mut Run) -> Budgeted<Status> {
    let (problem, mut status) = (state.trail.index.problem, state.propagate(run)?);
    let mut deadline = run.steps() + patience;
    let last_step = run.steps() + MOST_EARNINGS * patience.max(problem.entry_count() as u64);
    // An option forced by one that passed would pass too, until something changes.
    let mut passed_in = vec![0_u32; problem.options().len()];
    let (mut round, mut is_changed) = (1, true);
    while std::mem::take(&mut is_changed) {
        for option in problem.options() {
            if status != Status::Open || run.steps() > deadline {
                return Ok(status);
            }
            if !state.trail.is_live(option) || passed_in[option.index()] == round {
                continue;
            }
            let (mark, depth) = (state.trail.mark(), state.trail.chosen.len());
            run.node(depth);
            state.trail.choose(option);
            if state.propagate_without_blame(run)? != Status::Conflict {
                state.trail.chosen[depth..].iter().for_each(|forced| passed_in[forced.index()] = round);
                state.undo(&mark);
                continue;
            }
            run.work.note(Technique::Probing);
            state.undo(&mark);
            state.trail.rule_out(option);
            status = state.propagate(run)?;
            (is_changed, deadline) = (true, last_step.min(run.steps() + patience));
        }
        round += 1;
    }
    Ok(status)
}
