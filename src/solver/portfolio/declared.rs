//! The member that searches the tree as it is declared, and never restarts.

use super::Position;
use super::turn::{Brief, Ending, Member};
use crate::engine::dense::Dense;
use crate::engine::search::search_on;
use crate::engine::sparse::{Fork, Heuristic, Selection, State, Status};
use crate::engine::{Budget, Budgeted, Run};
use crate::presolve::Map;
use crate::split::{Cube, Cursor};

/// Searches cube after cube. Only the dense search begins anew after a turn.
pub struct Declared<'a> {
    cursor: Cursor<'a>,
    dense: Dense,
    /// Those that are left, the next last.
    cubes: Vec<Cube>,
    /// Those of the cube that it is in, if any.
    forks: Option<Vec<Fork>>,
}

impl<'a> Declared<'a> {
    pub(super) fn new(Position { root, dense, settings, .. }: &Position<'a>, cubes: &[Cube]) -> Self {
        let mut state = root.clone();
        state.adopt(heuristic(root, dense));
        Self {
            cursor: Cursor::new(state, &Map::UNREDUCED, settings.tuning.widest_fork),
            dense: dense.for_finding(),
            cubes: cubes.iter().rev().cloned().collect(),
            forks: None,
        }
    }
}

impl Member<'_> for Declared<'_> {
    fn take_turn(&mut self, _: &Position, &Brief { steps, .. }: &Brief, run: &mut Run) -> Budgeted<Ending> {
        let last_step = run.steps().saturating_add(steps);
        while let Some(cube) = self.cubes.last() {
            // The move has no budget, since one that is cut short would leave the cursor nowhere.
            if self.forks.is_none() && self.cursor.assume(cube, run)? != Status::Conflict {
                self.forks = Some(Vec::new());
            }
            if let Some(forks) = &mut self.forks {
                let budget = Budget::Steps(last_step.saturating_sub(run.steps()));
                let search = |run: &mut Run| search_on(forks, &mut self.cursor.state, &mut self.dense, run);
                if run.within(budget, search)?.is_none() {
                    return Ok(Ending::Unfinished);
                }
            }
            self.forks = None;
            self.cubes.pop();
        }
        Ok(Ending::Exhausted)
    }
}

/// The order in which `auto` lists: by conflicts unless the dense search does it all.
pub fn heuristic(root: &State, dense: &Dense) -> Heuristic {
    let selection = if dense.suits(&root.trail) { Selection::FewestBranches } else { Selection::Weighted };
    Heuristic { selection, balances_sums: true, ..Heuristic::default() }
}
