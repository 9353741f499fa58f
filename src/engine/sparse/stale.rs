//! Which groups of a list have changed since they were last looked at.

use crate::engine::sets::{lowest, ones};

/// Entries in a group.
pub const GROUP: usize = 16;

/// A bit for each group, and a bit for each word of those that has any.
#[derive(Clone, Debug)]
pub struct Stale {
    count: usize,
    groups: Vec<u64>,
    words: Vec<u64>,
}

impl Stale {
    /// Every group of a list of this length starts stale.
    pub fn new(length: usize) -> Self {
        let count = length.div_ceil(GROUP);
        let mut stale =
            Self { count, groups: vec![0; count.div_ceil(64)], words: vec![0; count.div_ceil(64 * 64)] };
        stale.touch_all();
        stale
    }

    pub fn groups(&self) -> usize {
        self.count
    }

    pub fn touch_all(&mut self) {
        for (members, set) in [(self.groups.len(), &mut self.words), (self.count, &mut self.groups)] {
            set.iter_mut().enumerate().for_each(|(at, word)| *word = lowest(members, at));
        }
    }

    #[inline]
    pub fn touch(&mut self, entry: usize) {
        let group = entry / GROUP;
        self.groups[group / 64] |= 1 << (group % 64);
        self.words[group / (64 * 64)] |= 1 << (group / 64 % 64);
    }

    /// Hands each stale group to `refresh`, and forgets it.
    #[inline]
    pub fn drain(&mut self, mut refresh: impl FnMut(usize)) {
        for (block, words) in self.words.iter_mut().enumerate() {
            for word in ones(std::mem::take(words)).map(|word| 64 * block + word) {
                ones(std::mem::take(&mut self.groups[word])).for_each(|group| refresh(64 * word + group));
            }
        }
    }
}
