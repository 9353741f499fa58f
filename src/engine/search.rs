//! The search that reaches every solution: sparse at the top, dense once what is left is small.

use super::dense::Dense;
use super::sparse::{State, Status};
use super::tree::{Explorer, explore};
use super::{Flow, Run};

struct Search<'a>(&'a mut Dense);

impl Explorer for Search<'_> {
    #[inline]
    fn meet(&mut self, status: Status, state: &mut State, run: &mut Run) -> Flow<bool> {
        match status {
            Status::Conflict => {}
            Status::Solved => run.solution(&state.trail.chosen)?,
            Status::Open if self.0.suits(&state.trail) => self.0.search(state, run)?,
            Status::Open => return Ok(true),
        }
        Ok(false)
    }
}

/// Reports every solution below `state`, which is left somewhere below where it started.
pub fn search(state: &mut State, dense: &mut Dense, run: &mut Run) -> Flow {
    explore(&mut Search(dense), state, run)
}
