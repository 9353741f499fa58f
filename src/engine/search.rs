//! The search that reaches every solution: sparse at the top, dense once what is left is small.

use super::dense::Dense;
use super::sparse::{Branch, State, Status};
use super::{Flow, Run};

/// Reports every solution below `state`, which is left somewhere below where it started.
pub fn search(state: &mut State, dense: &mut Dense, run: &mut Run) -> Flow {
    let mut forks: Vec<Branch> = Vec::new();
    loop {
        match state.settle(run)? {
            Status::Conflict => {}
            Status::Solved => run.solution(&state.chosen)?,
            Status::Open if dense.suits(state) => dense.search(state, run)?,
            Status::Open => forks.push(Branch::new(state)),
        }
        loop {
            let Some(fork) = forks.last_mut() else { return Ok(()) };
            if fork.advance(state) {
                fork.enter(state, run);
                break;
            }
            forks.pop();
        }
    }
}
