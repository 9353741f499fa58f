//! Translates the sparse state's sets into the numbering of the outermost frame.

use super::kernel::Kernel;
use crate::engine::sets::Word;
use crate::engine::sparse::Trail;
use crate::problem::{ItemId, OptionId};

/// The open items and live options of the residual problem being searched, numbered in ascending order.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub items: Vec<ItemId>,
    /// Each open item's number; the others' are stale.
    item_numbers: Vec<u8>,
    /// For each word of the live set, the number of live options before it; stale for empty words.
    words_before: Vec<u32>,
    words: Vec<usize>,
    /// The live set when it was loaded.
    live: Vec<u64>,
}

impl Source {
    pub fn load(&mut self, trail: &Trail, items: Vec<ItemId>) {
        self.items = items;
        self.item_numbers.resize(trail.index.problem.items().len(), 0);
        self.items
            .iter()
            .zip(0..=u8::MAX)
            .for_each(|(item, number)| self.item_numbers[item.index()] = number);

        let live = trail.live();
        self.live.resize(live.len(), 0);
        self.words.drain(..).for_each(|at| self.live[at] = 0);
        if live.len() <= 16 * self.items.len() {
            self.words.extend((0..live.len()).filter(|&at| live[at] != 0));
        } else {
            let words = self.items.iter().flat_map(|&item| trail.index.column(item));
            self.words.extend(words.map(|word| word.at).filter(|&at| live[at] != 0));
            self.words.sort_unstable();
            self.words.dedup();
        }
        self.words_before.resize(live.len(), 0);
        self.words.iter().fold(0, |before, &at| {
            (self.words_before[at], self.live[at]) = (before, live[at]);
            before + live[at].count_ones()
        });
    }

    pub fn options(&self) -> impl Iterator<Item = OptionId> {
        self.words.iter().flat_map(|&at| Word { at, bits: self.live[at] }.options())
    }

    pub fn item_number(&self, item: ItemId) -> usize {
        self.item_numbers[item.index()].into()
    }

    /// Hands the live part of a sparse set to `put`, renumbered, as words with their places.
    #[inline(always)]
    pub fn translate(
        &self,
        kernel: impl Kernel,
        set: impl Iterator<Item = Word>,
        mut put: impl FnMut(usize, u64),
    ) {
        let live = &self.live[..];
        for word in set.filter(|word| word.within(live).bits != 0) {
            let start = self.words_before[word.at] as usize;
            let bits = u128::from(kernel.squeeze(word.bits, live[word.at])) << (start % 64);
            put(start / 64, bits as u64);
            if bits >> 64 != 0 {
                put(start / 64 + 1, (bits >> 64) as u64);
            }
        }
    }
}
