//! Lays each sum out over the items that carry it, so that the filter can bound it item by item.
//!
//! A *decomposition* picks *carriers*: items such that every option with an amount covers at least one. An
//! option's amount is shared evenly among the carriers it covers. Any choice of carriers is sound; a
//! good one gives tight bounds.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::sets::{Word, sparse};
use crate::jagged::Jagged;
use crate::problem::{ItemId, OptionId, Problem, SumId};
use crate::sorting::InOrder;

/// Shares are kept in twelfths, so that halves, thirds and quarters are exact.
pub const SCALE: i64 = 12;

#[derive(Clone, Debug)]
pub struct Decomposition {
    pub sum: SumId,
    pub carriers: Vec<Carrier>,
    pub groups: Vec<Group>,
    /// The carriers of each group, as places in `carriers`.
    pub members: Jagged<u32>,
    /// The groups of each carrier.
    pub memberships: Jagged<u32>,
    pub classes: Vec<Class>,
    /// The options of each class.
    pub options: Jagged<Word>,
    /// The class of each of those words.
    pub owners: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Carrier {
    pub item: ItemId,
    pub low: u32,
    pub high: u32,
    /// Few of its options add to the sum. The rest are not listed, and taken to be available.
    pub loose: bool,
}

/// The options that cover the same carriers.
#[derive(Clone, Debug)]
pub struct Group {
    /// Where the words of its classes lie among all, in ascending order of amount.
    pub words: Range<usize>,
}

/// The options of a group that add the same amount. All three numbers are scaled.
#[derive(Clone, Copy, Debug)]
pub struct Class {
    pub amount: i64,
    pub share_down: i64,
    pub share_up: i64,
}

/// What the options of one item add to the sum at hand.
#[derive(Clone, Copy, Default)]
struct Tally {
    mentions: usize,
    least: i64,
    most: i64,
}

/// Plans decompositions one sum after another, in time that follows the size of each.
pub struct Decomposer<'a> {
    problem: &'a Problem,
    columns: &'a Jagged<OptionId>,
    coloured: Vec<bool>,
    tallies: Vec<Tally>,
    amounts: Vec<i64>,
    places: Vec<Option<u32>>,
}

impl<'a> Decomposer<'a> {
    pub fn new(problem: &'a Problem, columns: &'a Jagged<OptionId>) -> Self {
        let items = problem.items().len();
        let coloured = problem.coloured_by(problem.usable_options());
        let (tallies, places) = (vec![Tally::default(); items], vec![None; items]);
        Self { problem, columns, coloured, tallies, amounts: vec![0; problem.options().len()], places }
    }

    /// Two decompositions for the sum that these options mention, or one if the two would be the same.
    ///
    /// The first is carried by the items most devoted to the sum, such as the cells of a row. The second
    /// is carried by the items that fix the amount best, such as the bones for a total of pips.
    pub fn decompositions(&mut self, sum: SumId, mentions: &[(OptionId, i64)]) -> Vec<Decomposition> {
        let mut touched = Vec::new();
        for &(option, amount) in mentions {
            self.amounts[option.index()] = amount;
            for item in self.problem.items_of(option).filter(|item| !self.coloured[item.index()]) {
                let tally = &mut self.tallies[item.index()];
                if tally.mentions == 0 {
                    touched.push(item);
                    (tally.least, tally.most) = (amount, amount);
                }
                *tally = Tally {
                    mentions: tally.mentions + 1,
                    least: tally.least.min(amount),
                    most: tally.most.max(amount),
                };
            }
        }
        let options = mentions.iter().map(|&(option, _)| option);
        let candidates = |option| self.problem.items_of(option).filter(|item| !self.coloured[item.index()]);
        let primary = |item: &ItemId| self.problem.item(*item).primary;

        let best_devotion = |option| candidates(option).filter(primary).map(|item| self.devotion(item)).max();
        let needed = options.clone().filter_map(best_devotion).min().unwrap_or(0);
        let devoted = touched.iter().copied().filter(primary).filter(|&item| self.devotion(item) >= needed);
        let steadiest =
            |option| candidates(option).min_by_key(|&item| (self.spread(item), Reverse(self.devotion(item))));
        let steady = options.clone().filter_map(steadiest).sorted_unstable().dedup().collect_vec();

        let plans = [devoted.sorted_unstable().collect_vec(), steady];
        let decompositions =
            plans.iter().dedup().map(|items| self.decomposition(sum, items, options.clone())).collect();
        touched.iter().for_each(|item| self.tallies[item.index()] = Tally::default());
        options.for_each(|option| self.amounts[option.index()] = 0);
        decompositions
    }

    /// The share of an item's options that mention the sum, in fixed point.
    fn devotion(&self, item: ItemId) -> u64 {
        ((self.tallies[item.index()].mentions as u64) << 32) / self.columns[item.index()].len() as u64
    }

    fn spread(&self, item: ItemId) -> i64 {
        let Tally { mentions, least, most } = self.tallies[item.index()];
        if mentions < self.columns[item.index()].len() { most.max(0) - least.min(0) } else { most - least }
    }

    fn carrier(&self, item: ItemId) -> Carrier {
        let (bounds, options) = (self.problem.item(item), self.columns[item.index()].len());
        let loose = options > 16 * self.tallies[item.index()].mentions + 64;
        Carrier { item, low: bounds.low, high: bounds.high.min(options as u32), loose }
    }

    fn decomposition(
        &mut self,
        sum: SumId,
        items: &[ItemId],
        mentions: impl Iterator<Item = OptionId>,
    ) -> Decomposition {
        let carriers = items.iter().map(|&item| self.carrier(item)).collect_vec();
        items.iter().zip(0..).for_each(|(item, place)| self.places[item.index()] = Some(place));
        let tight = carriers.iter().filter(|carrier| !carrier.loose);
        let listed = tight.flat_map(|carrier| &self.columns[carrier.item.index()]).copied().chain(mentions);
        let listed = listed.sorted_unstable().dedup().collect_vec();
        let mut covered = Jagged::with_capacity(listed.len(), 2 * listed.len());
        for &option in &listed {
            covered.push(self.problem.items_of(option).filter_map(|item| self.places[item.index()]));
        }
        items.iter().for_each(|item| self.places[item.index()] = None);

        let mut rows = FxHashMap::<_, Vec<_>>::default();
        for (own, option) in covered.rows().zip(listed) {
            rows.entry(own).or_default().push((self.amounts[option.index()], option));
        }
        let (mut groups, mut classes) = (Vec::new(), Vec::new());
        let (mut members, mut options) = (Jagged::default(), Jagged::default());
        for (own, mut group) in rows.into_iter().in_order_by(|&(own, _)| own) {
            let (first, sharers) = (classes.len(), own.len() as i64);
            group.sort_unstable();
            for class in group.chunk_by(|a, b| a.0 == b.0) {
                let amount = class[0].0 * SCALE;
                let (share_down, share_up) = (amount.div_euclid(sharers), -(-amount).div_euclid(sharers));
                classes.push(Class { amount, share_down, share_up });
                options.push(sparse(class.iter().map(|row| row.1)));
            }
            members.push(own.iter().copied());
            let words = options.span(first).start..options.values().len();
            groups.push(Group { words });
        }
        let pairs = (0..)
            .zip(members.rows())
            .flat_map(|(group, row)| row.iter().map(move |&at| (at as usize, group)));
        let memberships = Jagged::grouped(carriers.len(), pairs);
        let owners =
            (0..).zip(options.rows()).flat_map(|(class, words)| words.iter().map(move |_| class)).collect();
        Decomposition { sum, carriers, groups, members, memberships, classes, options, owners }
    }
}
