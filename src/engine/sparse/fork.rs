//! One fork of the search tree.
//!
//! Each branch takes one of an item's options after ruling out those tried before it, so no set of
//! options is reached twice. If the item needs no more covering, a last branch closes it.

use super::{Mark, State};
use crate::engine::Run;
use crate::problem::{ItemId, OptionId};

#[derive(Debug)]
pub struct Fork {
    item: ItemId,
    /// The number of branches, and how many have been lined up.
    pub width: usize,
    lined_up: usize,
    /// The state before the current branch.
    mark: Mark,
    current: Option<OptionId>,
    /// The options still to try; `None` to take the lowest live one each time.
    queue: Option<std::vec::IntoIter<OptionId>>,
    /// Every branch closes the item, so it was closed once for all of them.
    is_closed: bool,
}

/// For an item that stays open, longer queues would cost too much memory in a deep search.
const LONGEST_QUEUE: usize = 4096;

impl Fork {
    /// Forks on the best item of a state that has just propagated as open. From then on the state is
    /// good only for entering a branch, and for undoing.
    pub fn new(state: &mut State) -> Self {
        let item = state.best_item().expect("an open state has an open item");
        let (width, is_closed) = (state.trail.branches(item), state.trail.room(item) == 1);
        let may_queue = is_closed || width + state.trail.need(item) as usize <= LONGEST_QUEUE;
        let mut queue = may_queue.then(|| state.reordered_options(item)).flatten();
        if is_closed {
            queue.get_or_insert_with(|| state.trail.options(item).collect());
            state.trail.close(&[item]);
        }
        let (mark, queue) = (state.trail.mark(), queue.map(Vec::into_iter));
        Self { item, width, lined_up: 0, mark, current: None, queue, is_closed }
    }

    /// Leaves the current branch and lines up the next, if there is one.
    pub fn advance(&mut self, state: &mut State) -> bool {
        state.undo(&self.mark);
        if self.lined_up == self.width {
            return false;
        }
        if let Some(option) = self.current.filter(|_| !self.is_closed) {
            state.trail.rule_out(option);
            self.mark = state.trail.mark();
        }
        self.lined_up += 1;
        self.current = match &mut self.queue {
            Some(queue) => queue.next(),
            None => state.trail.options(self.item).next(),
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
                run.node(state.trail.chosen.len());
                state.trail.choose_after_closing(option, self.is_closed.then_some(self.item));
            }
            None if self.is_closed => {}
            None => state.trail.close(&[self.item]),
        }
    }
}
