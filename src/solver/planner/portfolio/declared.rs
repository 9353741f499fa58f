//! The member that searches the tree as it is declared, with a state of its own.

use crate::engine::dense::Dense;
use crate::engine::search::search_on;
use crate::engine::sparse::{Fork, Heuristic, Selection, State, Status};
use crate::engine::{Budget, Flow, Run};
use crate::presolve::Map;
use crate::solver::Tuning;
use crate::split::{Cube, Cursor};

static UNREDUCED: Map = Map::UNREDUCED;

/// Searches cube after cube in the order of declaration. Only the dense search begins anew after a turn.
pub struct Declared<'a> {
    cursor: Cursor<'a>,
    dense: Dense,
    /// Those that are left, the next last.
    cubes: Vec<Cube>,
    /// Those of the cube that it is in, if any.
    forks: Option<Vec<Fork>>,
}

impl<'a> Declared<'a> {
    pub fn new(root: &State<'a>, dense: &Dense, tuning: &Tuning) -> Self {
        let mut state = root.clone();
        state.adopt(heuristic(root, dense));
        Self {
            cursor: Cursor::new(state, &UNREDUCED, tuning.widest_fork),
            dense: dense.for_finding(),
            cubes: vec![Cube::ROOT],
            forks: None,
        }
    }

    pub fn begin(&mut self, cubes: &[Cube]) {
        (self.cubes, self.forks) = (cubes.iter().rev().cloned().collect(), None);
    }

    /// Ends without a halt once every cube is exhausted.
    pub fn search(&mut self, steps: u64, run: &mut Run) -> Flow {
        let last_step = run.steps().saturating_add(steps);
        while let Some(cube) = self.cubes.last() {
            if self.forks.is_none() {
                // A move that is cut short would leave the cursor nowhere.
                run.allow(Budget::Unlimited);
                self.forks = (self.cursor.assume(cube, run)? != Status::Conflict).then(Vec::new);
                run.allow(Budget::Steps(last_step.saturating_sub(run.steps())));
            }
            if let Some(forks) = &mut self.forks {
                search_on(forks, &mut self.cursor.state, &mut self.dense, run)?;
            }
            self.forks = None;
            self.cubes.pop();
        }
        Ok(())
    }
}

/// The order in which `auto` lists: by conflicts unless the dense search does it all.
pub fn heuristic(root: &State, dense: &Dense) -> Heuristic {
    let selection = if dense.suits(&root.trail) { Selection::FewestBranches } else { Selection::Weighted };
    Heuristic { selection, balances_sums: true, ..Heuristic::default() }
}
