//! Zobrist hashing (1970) of residual problems.
//!
//! A residual problem is its open items with their room, its live options, and what its unsettled sums still want.
//! Its hash is a sum of one 128-bit key for each of these, so it is updated by subtraction. The keys come from a fixed
//! mixing function: they look random, but are the same in every run. So two problems that shared a hash would do so every
//! time, and someone who knows the keys could build such a pair.

use crate::engine::sparse::{Mark, Resize, State, Trail};
use crate::problem::{ItemId, OptionId, Problem};
use crate::scramble::wide_noise;

pub type Key = u128;

#[derive(Debug)]
pub struct Keys {
    items: Vec<Key>,
    /// Empty when the open items decide which options are live.
    options: Vec<Key>,
    sums: Vec<[Key; 3]>,
}

impl Keys {
    pub fn new(problem: &Problem) -> Self {
        let is_plain =
            !problem.has_sums() && !problem.has_bounds() && problem.secondary_items().next().is_none();
        Self {
            items: problem.items().map(|item| wide_noise(1, item.index())).collect(),
            options: problem
                .options()
                .filter(|_| !is_plain)
                .map(|option| wide_noise(2, option.index()))
                .collect(),
            sums: problem.sums().map(|sum| [3, 4, 5].map(|stream| wide_noise(stream, sum.index()))).collect(),
        }
    }

    /// Whether [`Self::after`] may be used: only for problems of primary items covered once.
    pub fn can_foresee(&self) -> bool {
        self.options.is_empty() && self.sums.is_empty()
    }

    /// The key of these open items and their live options, without the sums.
    pub fn of(&self, trail: &Trail, items: &[ItemId]) -> Key {
        let rooms = items.iter().map(|&item| self.of_item(trail, item, trail.room(item)));
        let first_of =
            |item: ItemId| trail.options(item).filter(move |&o| trail.index.primaries(o)[0] == item);
        let options = items.iter().filter(|_| !self.options.is_empty()).flat_map(|&item| first_of(item));
        rooms.chain(options.map(|option| self.options[option.index()])).fold(0, Key::wrapping_add)
    }

    #[inline]
    fn of_item(&self, trail: &Trail, item: ItemId, room: u32) -> Key {
        let high = trail.index.problem.item(item).high;
        // Room for all its options never runs out, so then only what it still needs tells states apart.
        let is_roomy = room > 0 && high > 1 && high >= trail.index.length(item);
        let level = if is_roomy { 1 + trail.need_with(item, room) } else { room };
        self.items[item.index()].wrapping_mul(level.into())
    }

    /// The key now, from the key at `mark`.
    pub fn updated(&self, key: Key, trail: &Trail, mark: &Mark) -> Key {
        let rooms = trail.resized_since(mark).iter().map(|&Resize { item, before, after, .. }| {
            self.of_item(trail, item, before).wrapping_sub(self.of_item(trail, item, after))
        });
        let options =
            trail.removed_since(mark).iter().map_while(|option| self.options.get(option.index()).copied());
        rooms.chain(options).fold(key, Key::wrapping_sub)
    }

    /// The key that choosing an option would lead to.
    pub fn after(&self, key: Key, trail: &Trail, option: OptionId) -> Key {
        trail.index.primaries(option).iter().map(|item| self.items[item.index()]).fold(key, Key::wrapping_sub)
    }

    /// Completes a key with the sums of a state that has just propagated.
    pub fn with_sums(&self, key: Key, state: &State) -> Key {
        let Some(filter) = &state.sums else { return key };
        let unsettled =
            state.trail.index.problem.sums().zip(&self.sums).filter(|(sum, _)| !filter.is_settled(*sum));
        unsettled.fold(key, |key, (sum, [own, lower, upper])| {
            let (low, high) = filter.outlook(sum);
            let outlook = lower.wrapping_mul(low as Key).wrapping_add(upper.wrapping_mul(high as Key));
            key.wrapping_add(*own).wrapping_add(outlook)
        })
    }
}
