//! Independent jobs side by side.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;

use crate::split::threads;

/// The result for each input, in their order.
pub fn map<T: Sync, R: Send>(threads: usize, inputs: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let results = threads::together(threads.min(inputs.len()), || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        places.map_while(|place| Some((place, job(inputs.get(place)?)))).collect_vec()
    });
    results.into_iter().kmerge_by(|a, b| a.0 < b.0).map(|(_, result)| result).collect()
}
