//! Knuth's estimate of a search tree's size: random dives, each node standing for its siblings.

use crate::engine::sparse::{Branch, State, Status};
use crate::engine::{Flow, Run};
use crate::scramble::noise;

const MOST_DIVES: u64 = 48;
const STEPS_FOR_DIVES: u64 = 200_000;

/// Roughly how many nodes lie below a settled state. Possibly infinite.
pub fn estimate_nodes(state: &mut State, run: &mut Run) -> Flow<f64> {
    let (top, last_step) = (state.mark(), run.steps() + STEPS_FOR_DIVES);
    let (mut total, mut dives) = (0.0, 0);
    while dives < MOST_DIVES && run.steps() < last_step {
        dives += 1;
        let mut cousins = 1.0;
        loop {
            let mut branch = Branch::new(state);
            cousins *= branch.width as f64;
            for _ in 0..=noise(dives, state.chosen.len()) % branch.width as u64 {
                branch.advance(state);
            }
            let first_node = run.work.nodes;
            branch.enter(state, run);
            let position = state.settle(run)?;
            total += cousins * (run.work.nodes - first_node).max(1) as f64;
            if position != Status::Open {
                break;
            }
        }
        state.undo(&top);
    }
    Ok(total / dives as f64)
}
