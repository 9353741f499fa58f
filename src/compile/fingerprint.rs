//! Fingerprints of residual problems.
//!
//! A residual problem is its open items with their room, its live options, and what its sums still want.
//! The fingerprint is a sum of one fixed random 128-bit number for each of these, so it is updated by
//! subtraction. Two given problems share one with a chance of 2^-128, and of 2^-70 at the very worst,
//! when they differ only in a sum and by a huge power of two.

use crate::engine::sparse::{Mark, Resize, State};
use crate::problem::{ItemId, OptionId, Problem};
use crate::scramble::noise;

pub type Key = u128;

#[derive(Debug)]
pub struct Keys {
    items: Vec<Key>,
    /// Empty when the open items decide which options are live.
    options: Vec<Key>,
    sums: Vec<[Key; 2]>,
}

fn random(stream: u64, index: usize) -> Key {
    Key::from(noise(2 * stream, index)) << 64 | Key::from(noise(2 * stream + 1, index))
}

impl Keys {
    pub fn new(problem: &Problem) -> Self {
        let is_plain =
            !problem.has_sums() && !problem.has_bounds() && problem.secondary_items().next().is_none();
        Self {
            items: problem.items().map(|item| random(1, item.index())).collect(),
            options: problem
                .options()
                .filter(|_| !is_plain)
                .map(|option| random(2, option.index()))
                .collect(),
            sums: problem.sums().map(|sum| [random(3, sum.index()), random(4, sum.index())]).collect(),
        }
    }

    /// Whether [`Self::after`] may be used: only for problems of primary items covered once.
    pub fn can_foresee(&self) -> bool {
        self.options.is_empty() && self.sums.is_empty()
    }

    /// The key of these open items and their live options, without the sums.
    pub fn of(&self, state: &State, items: &[ItemId]) -> Key {
        let rooms = items.iter().map(|&item| self.of_item(state, item, state.room(item)));
        let first_of =
            |item: ItemId| state.options(item).filter(move |&o| state.index.primaries(o)[0] == item);
        let options = items.iter().filter(|_| !self.options.is_empty()).flat_map(|&item| first_of(item));
        rooms.chain(options.map(|option| self.options[option.index()])).fold(0, Key::wrapping_add)
    }

    #[inline]
    fn of_item(&self, state: &State, item: ItemId, room: u32) -> Key {
        let bounds = state.index.problem.item(item);
        // Room for all its options never runs out, so then only what it still needs tells states apart.
        let is_roomy = room > 0 && bounds.high > 1 && bounds.high >= state.index.length(item);
        let level = if is_roomy { 1 + room.saturating_sub(bounds.high - bounds.low) } else { room };
        self.items[item.index()].wrapping_mul(level.into())
    }

    /// The key now, from the key at `mark`.
    pub fn updated(&self, key: Key, state: &State, mark: &Mark) -> Key {
        let rooms = state.resized_since(mark).iter().map(|&Resize { item, before, after }| {
            self.of_item(state, item, before).wrapping_sub(self.of_item(state, item, after))
        });
        let options =
            state.removed_since(mark).iter().map_while(|option| self.options.get(option.index()).copied());
        rooms.chain(options).fold(key, Key::wrapping_sub)
    }

    /// The key that choosing an option would lead to.
    pub fn after(&self, key: Key, state: &State, option: OptionId) -> Key {
        state.index.primaries(option).iter().map(|item| self.items[item.index()]).fold(key, Key::wrapping_sub)
    }

    /// Completes a key with the sums of a state that has just settled.
    pub fn with_sums(&self, key: Key, state: &State) -> Key {
        let Some(filter) = &state.filter else { return key };
        state.index.problem.sums().zip(&self.sums).fold(key, |key, (sum, [lower, upper])| {
            let (low, high) = filter.outlook(sum);
            key.wrapping_add(lower.wrapping_mul(low as Key)).wrapping_add(upper.wrapping_mul(high as Key))
        })
    }
}
