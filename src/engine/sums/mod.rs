//! The sum filter: removes, during the search, the options that no longer fit some sum.
//!
//! It never removes an option that is part of a solution, and once no option is live it accepts exactly
//! the sums that hold. It sees an engine only as a bitset of live options, so all engines share it.

mod bounds;
mod decomposition;

use bounds::{BoundsPass, Reach};
use decomposition::{Decomposer, Decomposition, SCALE};
use itertools::Itertools;

use super::sets::{Word, bitset};
use crate::jagged::Jagged;
use crate::problem::{OptionId, Problem, SumId};
use crate::scramble::noise;

/// The part of the filter that never changes.
#[derive(Debug, Default)]
pub struct SumIndex {
    /// Each sum's first decomposition, in the order of the sums, then the second decompositions that are worth keeping.
    decompositions: Vec<Decomposition>,
    /// For each option and sum, how many carriers of the first decomposition share the amount.
    sharers: Jagged<u32>,
}

impl SumIndex {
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
        let mut pass = BoundsPass::default();
        let mut decomposer = Decomposer::new(problem, columns);
        let (mut decompositions, mut seconds) = (Vec::new(), Vec::new());
        for sum in problem.sums() {
            let mut planned = decomposer.decompositions(sum, &mentions[sum.index()]);
            let reaches = planned
                .iter()
                .filter_map(|decomposition| pass.reach(decomposition, &live, &covers))
                .collect_vec();
            let covers = |a: Reach, b: Reach| a.least <= b.least && a.most >= b.most;
            decompositions.push(match reaches[..] {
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
                let carriers = &decompositions[amount.sum.index()].carriers;
                let carries = |item: &_| carriers.binary_search_by_key(item, |carrier| carrier.item).is_ok();
                problem.items_of(option).filter(carries).count() as u32
            }));
        }
        decompositions.append(&mut seconds);
        Self { decompositions, sharers }
    }
}

/// The state of the sums along one path of a search.
#[derive(Clone, Debug)]
pub struct Filter<'a> {
    problem: &'a Problem,
    sums: &'a SumIndex,
    chosen: Vec<OptionId>,
    covers: Vec<u32>,
    totals: Vec<i64>,
    /// By each sum's first decomposition, as of the last pruning.
    reaches: Vec<Reach>,
    pass: BoundsPass,
    /// Work done and not yet accounted for.
    pub steps: u64,
}

impl<'a> Filter<'a> {
    /// `None` if the problem has no sums.
    pub fn new(problem: &'a Problem, sums: &'a SumIndex) -> Option<Self> {
        problem.has_sums().then(|| Self {
            problem,
            sums,
            chosen: Vec::new(),
            covers: vec![0; problem.items().len()],
            totals: vec![0; problem.sums().len()],
            reaches: vec![Reach::default(); problem.sums().len()],
            pass: BoundsPass::default(),
            steps: 0,
        })
    }

    /// The number of options chosen.
    pub fn depth(&self) -> usize {
        self.chosen.len()
    }

    /// Catches up with a path that is the filter's own, made longer or shorter.
    pub fn follow(&mut self, path: &[OptionId]) {
        (path.len()..self.depth()).for_each(|_| self.unchoose());
        path[self.depth()..].iter().for_each(|&option| self.choose(option));
    }

    pub fn choose(&mut self, option: OptionId) {
        self.chosen.push(option);
        self.problem.items_of(option).for_each(|item| self.covers[item.index()] += 1);
        self.problem
            .amounts(option)
            .iter()
            .for_each(|amount| self.totals[amount.sum.index()] += amount.value);
    }

    pub fn unchoose(&mut self) {
        let Some(option) = self.chosen.pop() else { return };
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

    /// Moves the options that do not fit from `live` to `pruned`, until all that are left do; or names a
    /// sum that can no longer hold. It starts with the sums that the last option changed.
    pub fn prune(&mut self, live: &mut [u64], pruned: &mut Vec<Word>) -> Result<(), SumId> {
        let decompositions = self.sums.decompositions.len();
        for amount in self.chosen.last().map_or(&[][..], |&option| self.problem.amounts(option)) {
            self.prune_once(amount.sum.index(), live, pruned)?;
        }
        let mut unchanged = 0;
        for decomposition in (0..decompositions).cycle() {
            let before = pruned.len();
            self.prune_once(decomposition, live, pruned)?;
            unchanged = if pruned.len() == before { unchanged + 1 } else { 0 };
            if unchanged == decompositions {
                break;
            }
        }
        Ok(())
    }

    /// Like [`Self::prune`], but stops at the first sum that removes anything, and names it.
    pub fn prune_by_one_sum(
        &mut self,
        live: &mut [u64],
        pruned: &mut Vec<Word>,
    ) -> Result<Option<SumId>, SumId> {
        for (place, decomposition) in self.sums.decompositions.iter().enumerate() {
            self.prune_once(place, live, pruned)?;
            if !pruned.is_empty() {
                return Ok(Some(decomposition.sum));
            }
        }
        Ok(None)
    }

    fn prune_once(&mut self, place: usize, live: &mut [u64], pruned: &mut Vec<Word>) -> Result<(), SumId> {
        let decomposition = &self.sums.decompositions[place];
        self.steps += 8 * decomposition.groups.len() as u64 + 8;
        let reach = self.pass.reach(decomposition, live, &self.covers).ok_or(decomposition.sum)?;
        let (low, high) = self.wanted(decomposition.sum);
        let headroom = i128::from(high) * i128::from(SCALE) - reach.least;
        let surplus = reach.most - i128::from(low) * i128::from(SCALE);
        if headroom < 0 || surplus < 0 {
            return Err(decomposition.sum);
        }
        if let Some(recorded) = self.reaches.get_mut(place) {
            *recorded = reach;
        }
        if headroom.min(surplus) < reach.most - reach.least {
            self.pass.prune(decomposition, headroom, surplus, live, pruned);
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
        let amounts = self.problem.amounts(option).iter().zip(&self.sums.sharers[option.index()]);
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
