//! The sum filter: removes, during the search, the options that no longer fit some sum.
//!
//! It never removes an option that is part of a solution, and once no option is live it accepts exactly
//! the sums that hold. It sees an engine only as a bitset of live options, so all engines share it.

mod bounds;
mod ledger;

use bounds::{Reach, Worksheet};
use itertools::Itertools;
use ledger::{Ledger, Planner, SCALE};

use super::sets::{Word, bitset};
use crate::jagged::Jagged;
use crate::problem::{OptionId, Problem, SumId};
use crate::scramble::noise;

/// The part of the filter that never changes.
#[derive(Debug, Default)]
pub struct Books {
    /// Each sum's first ledger, in the order of the sums, then the second ledgers that are worth keeping.
    ledgers: Vec<Ledger>,
    /// For each option and sum, how many carriers of the first ledger share the amount.
    sharers: Jagged<u32>,
}

impl Books {
    pub fn new(problem: &Problem, columns: &Jagged<OptionId>) -> Self {
        if !problem.has_sums() {
            return Self::default();
        }
        let usable = problem.usable_options();
        let amounts =
            usable.clone().flat_map(|option| problem.amounts(option).iter().map(move |a| (option, a)));
        let mentions = amounts.map(|(option, amount)| (amount.sum.index(), (option, amount.value)));
        let mentions = Jagged::grouped(problem.sums().len(), mentions);

        let (live, covers) = (bitset(usable, problem.options().len()), vec![0; problem.items().len()]);
        let mut sheet = Worksheet::default();
        let mut planner = Planner::new(problem, columns);
        let (mut ledgers, mut seconds) = (Vec::new(), Vec::new());
        for sum in problem.sums() {
            let mut planned = planner.ledgers(sum, &mentions[sum.index()]);
            let reaches =
                planned.iter().filter_map(|ledger| sheet.reach(ledger, &live, &covers)).collect_vec();
            let covers = |a: Reach, b: Reach| a.least <= b.least && a.most >= b.most;
            ledgers.push(match reaches[..] {
                [first, second] if covers(second, first) => planned.remove(0),
                [first, second] if covers(first, second) => planned.remove(1),
                _ => {
                    seconds.extend(planned.split_off(1));
                    planned.remove(0)
                }
            });
        }

        let mut sharers = Jagged::default();
        for option in problem.options() {
            sharers.push(problem.amounts(option).iter().map(|amount| {
                let carriers = &ledgers[amount.sum.index()].carriers;
                let carries = |item: &_| carriers.binary_search_by_key(item, |carrier| carrier.item).is_ok();
                problem.items_of(option).filter(carries).count() as u32
            }));
        }
        ledgers.append(&mut seconds);
        Self { ledgers, sharers }
    }
}

/// The state of the sums along one path of a search.
#[derive(Clone, Debug)]
pub struct Filter<'a> {
    problem: &'a Problem,
    books: &'a Books,
    covers: Vec<u32>,
    totals: Vec<i64>,
    /// By each sum's first ledger, as of the last pruning.
    reaches: Vec<Reach>,
    sheet: Worksheet,
    /// Work done and not yet accounted for.
    pub steps: u64,
}

impl<'a> Filter<'a> {
    /// `None` if the problem has no sums.
    pub fn new(problem: &'a Problem, books: &'a Books) -> Option<Self> {
        problem.has_sums().then(|| Self {
            problem,
            books,
            covers: vec![0; problem.items().len()],
            totals: vec![0; problem.sums().len()],
            reaches: vec![Reach::default(); problem.sums().len()],
            sheet: Worksheet::default(),
            steps: 0,
        })
    }

    pub fn choose(&mut self, option: OptionId) {
        self.problem.items_of(option).for_each(|item| self.covers[item.index()] += 1);
        self.problem
            .amounts(option)
            .iter()
            .for_each(|amount| self.totals[amount.sum.index()] += amount.value);
    }

    pub fn unchoose(&mut self, option: OptionId) {
        self.problem.items_of(option).for_each(|item| self.covers[item.index()] -= 1);
        self.problem
            .amounts(option)
            .iter()
            .for_each(|amount| self.totals[amount.sum.index()] -= amount.value);
    }

    /// The least and the most that the options yet to be chosen may add to a sum.
    pub fn wanted(&self, sum: SumId) -> (i64, i64) {
        let (range, total) = (self.problem.range(sum), self.totals[sum.index()]);
        (range.low - total, range.high - total)
    }

    /// Moves the options that do not fit from `live` to `struck`, until all that are left do; or names a
    /// sum that can no longer hold. It starts with the sums that the `last` option changed.
    pub fn prune(
        &mut self,
        last: Option<OptionId>,
        live: &mut [u64],
        struck: &mut Vec<Word>,
    ) -> Result<(), SumId> {
        let ledgers = self.books.ledgers.len();
        for amount in last.map_or(&[][..], |option| self.problem.amounts(option)) {
            self.prune_once(amount.sum.index(), live, struck)?;
        }
        let mut unchanged = 0;
        for ledger in (0..ledgers).cycle() {
            let before = struck.len();
            self.prune_once(ledger, live, struck)?;
            unchanged = if struck.len() == before { unchanged + 1 } else { 0 };
            if unchanged == ledgers {
                break;
            }
        }
        Ok(())
    }

    /// Like [`Self::prune`], but stops at the first sum that removes anything, and names it.
    pub fn prune_by_one_sum(
        &mut self,
        live: &mut [u64],
        struck: &mut Vec<Word>,
    ) -> Result<Option<SumId>, SumId> {
        for (place, ledger) in self.books.ledgers.iter().enumerate() {
            self.prune_once(place, live, struck)?;
            if !struck.is_empty() {
                return Ok(Some(ledger.sum));
            }
        }
        Ok(None)
    }

    fn prune_once(&mut self, place: usize, live: &mut [u64], struck: &mut Vec<Word>) -> Result<(), SumId> {
        let ledger = &self.books.ledgers[place];
        self.steps += 8 * ledger.groups.len() as u64 + 8;
        let reach = self.sheet.reach(ledger, live, &self.covers).ok_or(ledger.sum)?;
        let (low, high) = self.wanted(ledger.sum);
        let headroom = i128::from(high) * i128::from(SCALE) - reach.least;
        let surplus = reach.most - i128::from(low) * i128::from(SCALE);
        if headroom < 0 || surplus < 0 {
            return Err(ledger.sum);
        }
        if let Some(recorded) = self.reaches.get_mut(place) {
            *recorded = reach;
        }
        if headroom.min(surplus) < reach.most - reach.least {
            self.sheet.strike(ledger, headroom, surplus, live, struck);
        }
        Ok(())
    }

    /// [`Self::wanted`] cut down to what is within reach, so that equivalent states look alike.
    /// Valid straight after a pruning.
    pub fn outlook(&self, sum: SumId) -> (i64, i64) {
        let ((low, high), (least, most)) = (self.wanted(sum), self.reaches[sum.index()].whole());
        (least.max(low.into()) as i64, most.min(high.into()) as i64)
    }

    /// How far an option's amounts are from the average that their sums still need: the nearest is the
    /// likeliest to lead to a solution. The seed breaks near ties. Valid straight after a pruning.
    pub fn misfit(&self, option: OptionId, seed: u64) -> f32 {
        let amounts = self.problem.amounts(option).iter().zip(&self.books.sharers[option.index()]);
        let distances = amounts.map(|(amount, &sharers)| {
            let (reach, (low, high)) = (self.reaches[amount.sum.index()], self.wanted(amount.sum));
            if reach.covers == 0 {
                return 0.0;
            }
            let middle = (reach.least + reach.most) as i64 as f32 / (2 * SCALE) as f32;
            let average = middle.clamp(low as f32, high as f32) / reach.covers as f32;
            (amount.value as f32 - average * sharers as f32).abs()
        });
        let jitter = if seed == 0 { 0.0 } else { noise(seed, option.index()) as u16 as f32 / 65536.0 };
        distances.sum::<f32>() * (1.0 + jitter / 4.0) + jitter
    }
}
