//! How far a search has come, for another thread to show.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::count::Count;

#[derive(Debug, Default)]
pub struct Progress {
    pieces: AtomicU64,
    finished: AtomicU64,
    /// Solutions reached one by one.
    pub visited: AtomicU64,
    /// Solutions counted in bulk.
    counted: Mutex<Count>,
}

impl Progress {
    /// Starts afresh, on a search that has not been cut.
    pub fn reset(&self) {
        self.divide(0);
        self.finished.store(0, Relaxed);
        self.visited.store(0, Relaxed);
        *self.counted.lock().unwrap_or_else(PoisonError::into_inner) = Count::ZERO;
    }

    pub fn divide(&self, pieces: u64) {
        self.pieces.store(pieces, Relaxed);
    }

    /// Goes on from an earlier run.
    pub fn resume(&self, finished: u64, pieces: u64, counted: &Count) {
        self.finished.store(finished, Relaxed);
        self.divide(pieces);
        counted.clone_into(&mut self.counted.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub fn visit(&self) {
        self.visited.fetch_add(1, Relaxed);
    }

    /// Notes a finished piece, and its count if its solutions were not visited.
    pub fn advance(&self, counted: Option<&Count>) {
        self.finished.fetch_add(1, Relaxed);
        if let Some(counted) = counted {
            *self.counted.lock().unwrap_or_else(PoisonError::into_inner) += counted;
        }
    }

    /// The pieces finished, and their total.
    pub fn pieces(&self) -> (u64, u64) {
        (self.finished.load(Relaxed), self.pieces.load(Relaxed))
    }

    pub fn solutions(&self) -> Count {
        let mut solutions = Count::from(self.visited.load(Relaxed));
        solutions += &self.counted.lock().unwrap_or_else(PoisonError::into_inner);
        solutions
    }
}
