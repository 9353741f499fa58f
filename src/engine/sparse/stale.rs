//! Which groups of a list have changed since they were last looked at.

use crate::engine::sets::ones;

/// Entries in a group.
pub const GROUP: usize = 16;

/// A bit for each group, and a bit for each word of those that has any.
#[derive(Clone, Debug)]
pub struct Stale {
    groups: Vec<u64>,
    words: Vec<u64>,
}

impl Stale {
    /// Every group of a list of this length starts stale.
    pub fn new(length: usize) -> Self {
        let groups = length.div_ceil(GROUP).max(1);
        let mut stale =
            Self { groups: vec![0; groups.div_ceil(64)], words: vec![0; groups.div_ceil(64 * 64)] };
        (0..length).step_by(GROUP).for_each(|entry| stale.touch(entry));
        stale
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
