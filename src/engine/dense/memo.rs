//! The counts of small residual problems, by the Zobrist hashes of their needy items. A new one replaces whatever has its place.
//!
//! Small pieces fill the same region in many ways, so the same rest is met again and again. The table grows only while that is so.

use crate::scramble::wide_noise;

pub type Key = u128;

/// An entry is a hash with a count in place of its lowest bits. Larger counts are rare, and could overflow a total.
const COUNT_BITS: u32 = 16;
const FEWEST_ENTRIES: usize = 1 << 12;
const MOST_ENTRIES: usize = 1 << 20;
/// It grows if more than one look in so many finds a count.
const LOOKS_PER_HIT: usize = 32;

#[derive(Clone, Debug)]
pub struct Memo {
    entries: Vec<Key>,
    most_entries: usize,
    /// Since it last thought of growing.
    looks: usize,
    hits: usize,
    /// By item of the pinned frame.
    keys: Vec<Key>,
    /// The items that have other keys in this search than in any other, and the number of searches so far.
    set_apart: Vec<usize>,
    searches: u64,
}

impl Memo {
    pub fn new(items: usize, bytes: usize) -> Self {
        Self {
            entries: vec![0; FEWEST_ENTRIES],
            most_entries: (bytes / size_of::<Key>() / 2).min(MOST_ENTRIES),
            looks: 0,
            hits: 0,
            keys: (0..items).map(|item| wide_noise(0, item)).collect(),
            set_apart: Vec::new(),
            searches: 0,
        }
    }

    /// Begins a search below the pinned frame. If a cube has left options out, each of them must have one of these items.
    /// Those get keys of their own, so a count that could depend on such an option is not shared with other searches.
    pub fn begin(&mut self, set_apart: Vec<usize>) {
        self.set_apart.iter().for_each(|&item| self.keys[item] = wide_noise(0, item));
        self.searches += 1;
        set_apart.iter().for_each(|&item| self.keys[item] = wide_noise(self.searches, item));
        self.set_apart = set_apart;
    }

    pub fn key_of(&self, item: usize) -> Key {
        self.keys[item]
    }

    #[inline(always)]
    fn place(&self, key: Key) -> usize {
        (key >> 64) as usize & (self.entries.len() - 1)
    }

    #[inline(always)]
    pub fn get(&mut self, key: Key) -> Option<u64> {
        let rest = self.entries[self.place(key)] ^ (key >> COUNT_BITS << COUNT_BITS);
        let is_hit = rest >> COUNT_BITS == 0;
        self.looks += 1;
        self.hits += usize::from(is_hit);
        is_hit.then_some(rest as u64)
    }

    #[inline(always)]
    pub fn put(&mut self, key: Key, count: u64) {
        if self.looks > self.entries.len() {
            self.grow_if_useful();
        }
        if count >> COUNT_BITS == 0 {
            let place = self.place(key);
            self.entries[place] = key >> COUNT_BITS << COUNT_BITS | Key::from(count);
        }
    }

    #[cold]
    fn grow_if_useful(&mut self) {
        if self.hits * LOOKS_PER_HIT > self.looks && 2 * self.entries.len() <= self.most_entries {
            // One of the two copies of each entry is then in its place.
            self.entries.extend_from_within(..);
        }
        (self.looks, self.hits) = (0, 0);
    }
}
