//! The incumbents: the cheapest solutions that have been met and not yet shown. Meeting one again does no harm.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::problem::{OptionId, Problem};

/// A list that was not enough is followed by one this many times as long.
const LENGTHENING: usize = 4;

pub struct Shortlist<'a> {
    problem: &'a Problem,
    /// Whether an offer must pass the checker.
    checks_offers: bool,
    /// Each with its cost, and its options ascending.
    entries: BTreeSet<(i64, Vec<OptionId>)>,
    pub room: usize,
    most_room: usize,
    /// All the solutions below this cost have been shown, and those that cost just that and are in `ties`.
    floor: i64,
    ties: Arc<FxHashSet<Vec<OptionId>>>,
    /// Only solutions that cost less are wanted.
    ceiling: i64,
}

impl<'a> Shortlist<'a> {
    /// With room for the solutions wanted, as far as so many bytes allow.
    pub fn new(problem: &'a Problem, wanted: u64, bytes: usize) -> Self {
        let most_room = (bytes / (128 + 8 * problem.longest_solution())).max(1);
        let room = usize::try_from(wanted).unwrap_or(most_room).clamp(1, most_room);
        Self {
            problem,
            checks_offers: false,
            entries: BTreeSet::new(),
            room,
            most_room,
            floor: i64::MIN,
            ties: Arc::default(),
            ceiling: i64::MAX,
        }
    }

    /// An empty list, for a search elsewhere, that takes what could get on this one and costs less than `ceiling`.
    pub fn fork(&self, ceiling: i64) -> Self {
        Self {
            entries: BTreeSet::new(),
            ties: self.ties.clone(),
            ceiling: ceiling.min(self.cutoff()),
            ..*self
        }
    }

    pub fn absorb(&mut self, fork: Self) {
        fork.entries.into_iter().for_each(|(cost, options)| self.offer(cost, options));
    }

    /// Lends the list to a heuristic, whose offers are dropped unless they pass the checker.
    pub fn checking<T>(&mut self, heuristic: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.checks_offers, true);
        let result = heuristic(self);
        self.checks_offers = before;
        result
    }

    pub fn lengthen(&mut self) {
        self.room = (self.room * LENGTHENING).min(self.most_room);
    }

    pub fn best_cost(&self) -> Option<i64> {
        self.entries.first().map(|entry| entry.0)
    }

    pub fn has_shown(&self) -> bool {
        !self.ties.is_empty()
    }

    /// A solution must cost less than this to get on the list.
    pub fn cutoff(&self) -> i64 {
        self.entries.last().filter(|_| self.entries.len() >= self.room).map_or(self.ceiling, |entry| entry.0)
    }

    pub fn offer(&mut self, cost: i64, options: impl IntoIterator<Item = OptionId>) {
        if (self.floor..self.cutoff()).contains(&cost) {
            let options = options.into_iter().sorted_unstable().collect_vec();
            let is_new = cost > self.floor || !self.ties.contains(&options);
            if is_new && (!self.checks_offers || self.problem.check(&options).is_ok()) {
                self.entries.insert((cost, options));
            }
            if self.entries.len() > self.room {
                self.entries.pop_last();
            }
        }
    }

    /// Cheapest first.
    pub fn solutions(&self) -> impl Iterator<Item = &[OptionId]> {
        self.entries.iter().map(|entry| &entry.1[..])
    }

    /// The next to show, where no solution that is missing from the list costs less than `bound`.
    pub fn take_proved(&mut self, bound: i64) -> Option<Vec<OptionId>> {
        self.entries.first().filter(|entry| entry.0 <= bound)?;
        let (cost, options) = self.entries.pop_first()?;
        if std::mem::replace(&mut self.floor, cost) < cost {
            self.ties = Arc::default();
        }
        Arc::make_mut(&mut self.ties).insert(options.clone());
        Some(options)
    }
}

#[test]
fn a_heuristic_gets_only_solutions_on_the_list() {
    let problem: Problem = "A B\nA |1\nB |1\nA B |5".parse().unwrap();
    let mut shortlist = Shortlist::new(&problem, 1, 1 << 20);
    shortlist.checking(|shortlist| {
        shortlist.offer(5, [OptionId::new(2)]);
        shortlist.offer(1, [OptionId::new(0)]);
    });
    assert_eq!(shortlist.best_cost(), Some(5));
}
