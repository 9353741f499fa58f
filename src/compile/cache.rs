//! Counts of residual problems by their Zobrist hashes, shared by all threads, in bounded memory.
//!
//! Each stripe has a lock of its own. When one is full, the half that was cheapest to compute goes. Survivors age, because newcomers
//! start from the worth of the last entries dropped.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::semiring::Value;
use super::zobrist::Key;

/// The solutions below a node, and the nodes that a search without a cache would spend there.
#[derive(Clone, Debug)]
pub struct Subtree<V> {
    pub solutions: V,
    pub size: f32,
}

#[derive(Debug)]
struct Entry<V> {
    solutions: V,
    size: f32,
    worth: f32,
}

/// A key in a form that needs no padding.
type Label = [u64; 2];

#[derive(Debug)]
struct Stripe<V> {
    entries: FxHashMap<Label, Entry<V>>,
    heap_bytes: usize,
    floor: f32,
}

const STRIPES: usize = 64;

#[derive(Debug)]
pub struct Cache<V> {
    stripes: Vec<Mutex<Stripe<V>>>,
    bytes_per_stripe: usize,
}

impl<V: Value> Cache<V> {
    pub fn new(bytes: usize) -> Self {
        // The reserve covers a stripe being rebuilt and what the allocator holds back.
        Self {
            stripes: (0..STRIPES)
                .map(|_| Mutex::new(Stripe { entries: FxHashMap::default(), heap_bytes: 0, floor: 0.0 }))
                .collect(),
            bytes_per_stripe: bytes / (STRIPES + 8),
        }
    }

    pub fn get(&self, key: Key) -> Option<Subtree<V>> {
        let (stripe, label) = self.stripe(key);
        stripe
            .entries
            .get(&label)
            .map(|entry| Subtree { solutions: entry.solutions.clone(), size: entry.size })
    }

    /// Remembers a subtree that took `steps` to find.
    pub fn put(&self, key: Key, subtree: &Subtree<V>, steps: u64) {
        let (mut stripe, label) = self.stripe(key);
        let heap_bytes = subtree.solutions.heap_bytes();
        while stripe.bytes_after_insertion() + heap_bytes > self.bytes_per_stripe {
            if stripe.entries.is_empty() {
                return;
            }
            stripe.halve();
        }
        let entry = Entry {
            solutions: subtree.solutions.clone(),
            size: subtree.size,
            worth: stripe.floor + steps as f32,
        };
        if stripe.entries.insert(label, entry).is_none() {
            stripe.heap_bytes += heap_bytes;
        }
    }

    fn stripe(&self, key: Key) -> (MutexGuard<'_, Stripe<V>>, Label) {
        let stripe =
            self.stripes[(key >> 96) as usize % STRIPES].lock().unwrap_or_else(PoisonError::into_inner);
        (stripe, [key as u64, (key >> 64) as u64])
    }
}

impl<V: Value> Stripe<V> {
    /// A table keeps one control byte per entry, and an eighth of its places free.
    const BYTES_PER_ENTRY: usize = (size_of::<(Label, Entry<V>)>() + 1) * 8 / 7;

    fn bytes_after_insertion(&self) -> usize {
        let capacity = self.entries.capacity();
        let places = if self.entries.len() < capacity { capacity } else { 2 * capacity + 3 };
        places * Self::BYTES_PER_ENTRY + self.heap_bytes
    }

    fn halve(&mut self) {
        let mut entries: Vec<_> = self.entries.drain().collect();
        let (dropped, room) = (entries.len().div_ceil(2), entries.len());
        self.floor =
            entries.select_nth_unstable_by(dropped - 1, |a, b| a.1.worth.total_cmp(&b.1.worth)).1.1.worth;
        if self.entries.capacity() > 2 * room {
            self.entries = FxHashMap::with_capacity_and_hasher(room, FxBuildHasher);
        }
        self.entries.extend(entries.drain(dropped..));
        self.heap_bytes = self.entries.values().map(|entry| entry.solutions.heap_bytes()).sum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::count::Count;
    use crate::scramble::wide_noise;

    #[test]
    fn a_full_cache_stays_within_its_bytes_and_keeps_what_was_dear() {
        let (cache, bytes) = (Cache::new(1 << 20), 1 << 20);
        let key = |index| wide_noise(1, index);
        cache.put(key(0), &Subtree { solutions: Count::from(7), size: 1.0 }, 1 << 30);
        (1..200_000)
            .for_each(|index| cache.put(key(index), &Subtree { solutions: Count::ZERO, size: 0.0 }, 10));
        let places: usize =
            cache.stripes.iter().map(|stripe| stripe.lock().unwrap().entries.capacity()).sum();
        assert!(places * Stripe::<Count>::BYTES_PER_ENTRY <= bytes);
        assert_eq!(cache.get(key(0)).unwrap().solutions, 7.into());
        assert!(cache.get(key(199_999)).is_some());
    }
}
