//! The cheapest solutions that have been met and not yet shown. Meeting one again does no harm.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::problem::OptionId;

pub struct Shortlist {
    /// Each with its cost, and its options ascending.
    entries: BTreeSet<(i64, Vec<OptionId>)>,
    pub room: usize,
    /// All the solutions below this cost have been shown, and those that cost just that and are in `ties`.
    floor: i64,
    ties: FxHashSet<Vec<OptionId>>,
}

impl Shortlist {
    pub fn new(room: usize) -> Self {
        Self { entries: BTreeSet::new(), room, floor: i64::MIN, ties: FxHashSet::default() }
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() >= self.room
    }

    pub fn has_shown(&self) -> bool {
        !self.ties.is_empty()
    }

    /// A solution must cost less than this to get on the list.
    pub fn cutoff(&self) -> i64 {
        self.entries.last().filter(|_| self.is_full()).map_or(i64::MAX, |entry| entry.0)
    }

    pub fn offer(&mut self, cost: i64, options: impl IntoIterator<Item = OptionId>) {
        if (self.floor..self.cutoff()).contains(&cost) {
            let options = options.into_iter().sorted_unstable().collect_vec();
            if cost > self.floor || !self.ties.contains(&options) {
                self.entries.insert((cost, options));
            }
            if self.entries.len() > self.room {
                self.entries.pop_last();
            }
        }
    }

    /// Cheapest first, each with its cost.
    pub fn entries(&self) -> impl Iterator<Item = &(i64, Vec<OptionId>)> {
        self.entries.iter()
    }

    /// The next to show, where no solution that is missing from the list costs less than `bound`.
    pub fn take_proved(&mut self, bound: i64) -> Option<Vec<OptionId>> {
        self.entries.first().filter(|entry| entry.0 <= bound)?;
        let (cost, options) = self.entries.pop_first()?;
        if std::mem::replace(&mut self.floor, cost) < cost {
            self.ties = FxHashSet::default();
        }
        self.ties.insert(options.clone());
        Some(options)
    }
}
