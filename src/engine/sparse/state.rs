//! Propagation: keeps a trail, the sum filter and the branching heuristic in step.

use super::{Branching, Heuristic, Index, Mark, Trail};
use crate::engine::sums::Filter;
use crate::engine::{Flow, Run};
use crate::problem::{ItemId, OptionId, SumId};
use crate::scramble::noise;

/// Where a search stands once nothing is forced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Conflict,
    Solved,
    Open,
}

/// Moves are made on the trail, and taken back with [`Self::undo`].
#[derive(Clone, Debug)]
pub struct State<'a> {
    pub trail: Trail<'a>,
    /// Knows the options chosen as of the last propagation. `None` without sums.
    pub sums: Option<Filter<'a>>,
    pub branching: Branching,
}

impl<'a> State<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self {
            trail: Trail::new(index),
            sums: Filter::new(index.problem, &index.sums),
            branching: Branching::new(index.problem.items().len()),
        }
    }

    pub fn undo(&mut self, mark: &Mark) {
        if let Some(sums) = &mut self.sums {
            sums.follow(&self.trail.chosen[..mark.chosen.min(sums.depth())]);
        }
        self.trail.undo(mark);
    }

    /// Makes every forced move and filters by the sums, until neither changes anything.
    pub fn propagate(&mut self, run: &mut Run) -> Flow<Status> {
        let depth = self.trail.chosen.len();
        let status = self.propagate_without_blame(run)?;
        if status == Status::Conflict {
            self.branching.blame(depth.saturating_sub(1), &mut self.trail);
        }
        Ok(status)
    }

    pub fn propagate_without_blame(&mut self, run: &mut Run) -> Flow<Status> {
        let trail = &mut self.trail;
        loop {
            let filter_steps = self.sums.as_mut().map_or(0, |sums| std::mem::take(&mut sums.steps));
            run.pace(std::mem::take(&mut trail.steps) + filter_steps + 8)?;
            if trail.conflict().is_some() {
                return Ok(Status::Conflict);
            }
            if trail.propagate_unit(run) {
                continue;
            }
            if let Some(sums) = &mut self.sums {
                sums.follow(&trail.chosen);
                if trail.prune_with(|live, pruned| sums.prune(live, pruned)).is_err() {
                    return Ok(Status::Conflict);
                }
            }
            if trail.is_quiet() {
                return Ok(if trail.open_count() == 0 { Status::Solved } else { Status::Open });
            }
        }
    }

    /// Lets the first sum that can remove options do so, and names it; or names one that cannot hold.
    pub fn prune_by_one_sum(&mut self) -> Result<Option<SumId>, SumId> {
        let Some(sums) = &mut self.sums else { return Ok(None) };
        sums.follow(&self.trail.chosen);
        self.trail.prune_with(|live, pruned| sums.prune_by_one_sum(live, pruned))
    }

    pub fn adopt(&mut self, heuristic: Heuristic) {
        self.branching.adopt(heuristic, &mut self.trail);
    }

    /// The open item that the heuristic prefers.
    pub fn best_item(&mut self) -> Option<ItemId> {
        self.trail.steps += 32;
        self.branching.best(&mut self.trail)
    }

    /// The open items in focus, ascending: all of them, outside a component.
    pub fn open_items(&mut self) -> Vec<ItemId> {
        self.branching.candidates(&mut self.trail)
    }

    /// An item's live options in the order in which to try them, unless that is ascending.
    /// Valid straight after a propagation.
    pub fn reordered_options(&self, item: ItemId) -> Option<Vec<OptionId>> {
        let &Heuristic { seed, balances_sums, .. } = self.branching.heuristic();
        let sums = self.sums.as_ref().filter(|_| balances_sums);
        (sums.is_some() || seed != 0).then(|| {
            let mut options: Vec<_> = self.trail.options(item).collect();
            options.sort_by_cached_key(|&option| match sums {
                Some(sums) => sums.misfit(option, seed).to_bits().into(),
                None => noise(seed, option.index()),
            });
            options
        })
    }
}
