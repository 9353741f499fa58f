//! Tells by counting whether an option clashes with all of many others, without trying each of them.

use rustc_hash::FxHashMap;

use crate::engine::sparse::Trail;
use crate::problem::{Entry, ItemId};

/// What the live options of one item cover, of the items that a single cover fills.
pub struct Clashes {
    options: usize,
    by_item: FxHashMap<ItemId, usize>,
    by_colour: FxHashMap<(ItemId, u32), usize>,
}

impl Clashes {
    pub fn with_options_of(item: ItemId, trail: &Trail) -> Self {
        let mut counts = Self { options: 0, by_item: FxHashMap::default(), by_colour: FxHashMap::default() };
        for option in trail.options(item) {
            counts.options += 1;
            for entry in
                trail.index.problem.entries(option).iter().filter(|entry| trail.room(entry.item) <= 1)
            {
                *counts.by_item.entry(entry.item).or_default() += 1;
                if entry.colour_code != 0 {
                    *counts.by_colour.entry((entry.item, entry.colour_code)).or_default() += 1;
                }
            }
        }
        counts
    }

    /// Whether an option with these entries clashes with them all; `None` if counting cannot tell.
    pub fn is_with_all(&self, entries: &[Entry]) -> Option<bool> {
        let clashes = entries.iter().map(|entry| {
            let agreeing = self.by_colour.get(&(entry.item, entry.colour_code)).unwrap_or(&0);
            self.by_item.get(&entry.item).unwrap_or(&0) - agreeing
        });
        match clashes.clone().any(|clashes| clashes == self.options) {
            true => Some(true),
            false => (clashes.sum::<usize>() < self.options).then_some(false),
        }
    }
}
