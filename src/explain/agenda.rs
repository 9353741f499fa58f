//! The items at which a reason may have newly appeared, so that a step need not look at them all.
//!
//! An item that gave no reason gives none until it loses an option, or until another item of one of its
//! options comes down to its last cover. Any other change only leaves fewer options to rule out.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::engine::sparse::{Mark, Trail};
use crate::problem::ItemId;

/// The items still to examine for one kind of reason.
pub struct Agenda {
    /// With their branches at the time. An entry is stale if those have changed.
    items: BTreeSet<(usize, ItemId)>,
    /// How much of the trail has been taken in; `None` before the first look.
    seen: Option<Mark>,
}

impl Agenda {
    pub fn new() -> Self {
        Self { items: BTreeSet::new(), seen: None }
    }

    /// For a point on the trail at which no item gives a reason.
    pub fn empty_at(mark: Mark) -> Self {
        Self { items: BTreeSet::new(), seen: Some(mark) }
    }

    /// The item with the fewest branches, then the earliest. It stays until it is dismissed.
    pub fn first(&mut self, trail: &Trail) -> Option<ItemId> {
        self.catch_up(trail);
        loop {
            let &(branches, item) = self.items.first()?;
            if trail.need(item) > 0 && trail.branches(item) == branches {
                return Some(item);
            }
            self.dismiss_first();
        }
    }

    pub fn dismiss_first(&mut self) {
        self.items.pop_first();
    }

    fn catch_up(&mut self, trail: &Trail) {
        let touched = match self.seen.replace(trail.mark()) {
            None => trail.index.problem.primary_items().collect_vec(),
            Some(seen) => {
                let nearly_full = trail.resized_since(&seen).iter().filter(|resize| resize.after == 1);
                let tightened = nearly_full.flat_map(|resize| trail.options(resize.item)).unique();
                let options = trail.removed_since(&seen).iter().copied().chain(tightened);
                options.flat_map(|option| trail.index.primaries(option)).copied().collect_vec()
            }
        };
        let needy = touched.into_iter().filter(|&item| trail.need(item) > 0);
        self.items.extend(needy.map(|item| (trail.branches(item), item)));
    }
}
