//! Knuth's estimate of a search tree's size: random dives, each node standing for its siblings.

use crate::engine::sparse::{Fork, State, Status};
use crate::engine::{Flow, Run};
use crate::scramble::noise;

const MOST_DIVES: u64 = 48;
const STEPS_FOR_DIVES: u64 = 200_000;

/// Roughly how many nodes lie below a state that has propagated as open. Possibly infinite.
pub fn estimate_nodes(state: &mut State, run: &mut Run) -> Flow<f64> {
    let (top, last_step) = (state.trail.mark(), run.steps() + STEPS_FOR_DIVES);
    let (mut total, mut dives) = (0.0, 0);
    while dives < MOST_DIVES && run.steps() < last_step {
        dives += 1;
        let (mut level_width, mut status) = (1.0, Status::Open);
        while status == Status::Open {
            let mut fork = Fork::new(state);
            level_width *= fork.width as f64;
            for _ in 0..=noise(dives, state.trail.chosen.len()) % fork.width as u64 {
                fork.advance(state);
            }
            let first_node = run.work.nodes;
            fork.enter(state, run);
            status = state.propagate_without_blame(run)?;
            total += level_width * (run.work.nodes - first_node).max(1) as f64;
        }
        state.undo(&top);
    }
    Ok(total / dives as f64)
}
