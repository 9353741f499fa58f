//! One fork of the search tree.
//!
//! Each branch takes one of an item's options after ruling out those tried before it, so no set of
//! options is reached twice. If the item needs no more covering, a last branch closes it.

use super::state::{Mark, State};
use crate::engine::Run;
use crate::problem::{ItemId, OptionId};
use crate::scramble::noise;

#[derive(Debug)]
pub struct Branch {
    item: ItemId,
    /// The number of branches, and how many have been entered.
    pub width: usize,
    pub entered: usize,
    /// The state before the current branch.
    mark: Mark,
    current: Option<OptionId>,
    /// The options still to try, last first; `None` for ascending order.
    queue: Option<Vec<OptionId>>,
}

/// Longer queues would cost too much memory in a deep search.
const LONGEST_QUEUE: usize = 4096;

impl Branch {
    /// Forks on the best item of a state that has settled as open.
    pub fn new(state: &mut State) -> Self {
        let item = state.best_item().expect("an open state has an open item");
        let width = state.branches(item);
        let queue =
            (width + state.need(item) as usize <= LONGEST_QUEUE).then(|| queue(state, item)).flatten();
        Self { item, width, entered: 0, mark: state.mark(), current: None, queue }
    }

    /// Leaves the current branch and lines up the next, if there is one.
    pub fn advance(&mut self, state: &mut State) -> bool {
        state.undo(&self.mark);
        if self.entered == self.width {
            return false;
        }
        if let Some(option) = self.current {
            state.rule_out(option);
            self.mark = state.mark();
        }
        self.entered += 1;
        self.current = match &mut self.queue {
            Some(queue) => queue.pop(),
            None => state.options(self.item).next(),
        };
        true
    }

    /// The option of the branch that is lined up; `None` if it closes the item.
    pub fn option(&self) -> Option<OptionId> {
        self.current
    }

    /// Goes down the branch that is lined up.
    pub fn enter(&self, state: &mut State, run: &mut Run) {
        match self.current {
            Some(option) => {
                run.node(state.chosen.len());
                state.choose(option);
            }
            None => state.close(self.item),
        }
    }
}

fn queue(state: &State, item: ItemId) -> Option<Vec<OptionId>> {
    let seed = state.tactic.seed;
    let filter = state.filter.as_ref().filter(|_| state.tactic.balances);
    (filter.is_some() || seed != 0).then(|| {
        let mut options: Vec<_> = state.options(item).collect();
        options.sort_by_cached_key(|&option| match filter {
            Some(filter) => filter.misfit(option, seed).to_bits().into(),
            None => noise(seed, option.index()),
        });
        options.reverse();
        options
    })
}
