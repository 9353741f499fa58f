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
    entered: usize,
    /// The state before the current branch.
    mark: Mark,
    current: Option<OptionId>,
    /// The options still to try, last first; `None` to take the lowest live one each time.
    queue: Option<Vec<OptionId>>,
    /// Every branch closes the item, so its options were removed once for all of them.
    is_cleared: bool,
}

/// For an item that stays open, longer queues would cost too much memory in a deep search.
const LONGEST_QUEUE: usize = 4096;

impl Branch {
    /// Forks on the best item of a state that has settled as open. From then on the state is
    /// good only for entering a branch, and for undoing.
    pub fn new(state: &mut State) -> Self {
        let item = state.best_item().expect("an open state has an open item");
        let (width, is_cleared) = (state.branches(item), state.room(item) == 1);
        let is_shuffled = state.tactic.seed != 0 || (state.tactic.balances && state.filter.is_some());
        let is_short = width + state.need(item) as usize <= LONGEST_QUEUE;
        let queue = (is_cleared || (is_shuffled && is_short)).then(|| queue(state, item));
        if is_cleared {
            state.close(item);
        }
        Self { item, width, entered: 0, mark: state.mark(), current: None, queue, is_cleared }
    }

    /// Leaves the current branch and lines up the next, if there is one.
    pub fn advance(&mut self, state: &mut State) -> bool {
        state.undo(&self.mark);
        if self.entered == self.width {
            return false;
        }
        if let Some(option) = self.current.filter(|_| !self.is_cleared) {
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
                state.choose_after_clearing(option, self.is_cleared.then_some(self.item));
            }
            None if self.is_cleared => {}
            None => state.close(self.item),
        }
    }
}

fn queue(state: &State, item: ItemId) -> Vec<OptionId> {
    let (seed, mut options) = (state.tactic.seed, state.options(item).collect::<Vec<_>>());
    match state.filter.as_ref().filter(|_| state.tactic.balances) {
        Some(filter) => options.sort_by_cached_key(|&option| filter.misfit(option, seed).to_bits()),
        None if seed != 0 => options.sort_by_cached_key(|option| noise(seed, option.index())),
        None => {}
    }
    options.reverse();
    options
}
