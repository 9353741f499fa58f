//! The sum filter: removes, during the search, the options that no longer fit some sum.
//!
//! It never removes an option that is part of a solution, and once no option is live it accepts exactly
//! the sums that hold. It sees an engine only as a bitset of live options, so all engines share it.
//! Its work follows what changed since it last looked.

mod agenda;
mod bounds;
mod decomposition;
mod index;
#[cfg(test)]
mod oracle;
#[cfg(test)]
mod tests;

use agenda::Agenda;
pub use bounds::Margin;
use bounds::{Bounds, Change, Summary};
use decomposition::SCALE;
pub use index::SumIndex;

use super::sets::Word;
use crate::problem::{ItemId, OptionId, Problem, SumId};
use crate::scramble::noise;

/// The state of the sums along one path of a search.
#[derive(Clone, Debug)]
pub struct Filter<'a> {
    problem: &'a Problem,
    sums: &'a SumIndex,
    chosen: Vec<OptionId>,
    covers: Vec<u32>,
    totals: Vec<i64>,
    /// By decomposition.
    bounds: Vec<Bounds<'a>>,
    changed_bounds: Agenda,
    /// The options that have gone since the bounds last heard, and the words that hold them.
    gone: Vec<u64>,
    changed_words: Agenda,
    /// Each update of some bounds: their place, their summary before, and where their changes start.
    updates: Vec<(u32, Summary, usize)>,
    changes: Vec<Change>,
    /// By sum: whether it is taken for granted, and how many reasons there are that it cannot fail.
    is_suspended: Vec<bool>,
    assurances: Vec<u8>,
    unsettled: usize,
    /// Work done and not yet accounted for.
    pub steps: u64,
}

/// A point that a filter can go back to: its start, or straight after a pruning that left nothing to remove.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fixpoint {
    pub depth: usize,
    updates: usize,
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
            bounds: sums.decompositions.iter().map(Bounds::new).collect(),
            changed_bounds: Agenda::of_all(sums.decompositions.len()),
            gone: vec![0; sums.watchers.len()],
            changed_words: Agenda::none_of(sums.watchers.len()),
            updates: Vec::new(),
            changes: Vec::new(),
            is_suspended: vec![false; problem.sums().len()],
            assurances: vec![0; problem.sums().len()],
            unsettled: problem.sums().len(),
            steps: 0,
        })
    }

    pub fn fixpoint(&self) -> Fixpoint {
        Fixpoint { depth: self.chosen.len(), updates: self.updates.len() }
    }

    /// Forgets every option that it has been told of since, chosen or gone.
    pub fn back_to(&mut self, fixpoint: Fixpoint) {
        while let Some(option) = (self.chosen.len() > fixpoint.depth).then(|| self.chosen.pop()).flatten() {
            self.problem.items_of(option).for_each(|item| self.covers[item.index()] -= 1);
            self.problem
                .amounts(option)
                .iter()
                .for_each(|amount| self.totals[amount.sum.index()] -= amount.value);
        }
        while let Some((place, summary, first)) =
            (self.updates.len() > fixpoint.updates).then(|| self.updates.pop()).flatten()
        {
            let bounds = &mut self.bounds[place as usize];
            self.changes.drain(first..).rev().for_each(|change| bounds.revert(change));
            let (sum, was_safe) =
                (bounds.decomposition.sum, std::mem::replace(&mut bounds.summary, summary).is_safe);
            if fixpoint.updates == 0 {
                // At the start everything is due.
                *bounds = Bounds::new(bounds.decomposition);
                self.changed_bounds.add(place);
            }
            if was_safe {
                self.assure(sum, false);
            }
        }
    }

    /// Must be told of all the options that leave the live set, but for those that it prunes itself.
    #[inline]
    pub fn note_gone(&mut self, options: Word) {
        self.gone[options.at] |= options.bits;
        self.changed_words.add(options.at as u32);
    }

    /// Catches up with a path that is the filter's own, made longer.
    pub fn follow(&mut self, path: &[OptionId]) {
        path[self.chosen.len()..].iter().for_each(|&option| self.choose(option));
    }

    pub fn choose(&mut self, option: OptionId) {
        self.chosen.push(option);
        for amount in self.problem.amounts(option) {
            self.totals[amount.sum.index()] += amount.value;
            self.sums.of_sums[amount.sum.index()].iter().for_each(|&place| self.changed_bounds.add(place));
        }
        for item in self.problem.items_of(option) {
            self.covers[item.index()] += 1;
            for &(place, carrier) in &self.sums.carried[item.index()] {
                self.bounds[place as usize].changed_carriers.add(carrier);
                self.changed_bounds.add(place);
            }
        }
    }

    /// The least and the most that the options yet to be chosen may add to a sum.
    pub fn wanted(&self, sum: SumId) -> (i64, i64) {
        let (range, total) = (self.problem.range(sum), self.totals[sum.index()]);
        (range.low - total, range.high - total)
    }

    /// Moves the options that do not fit from `live` to `pruned`, until all that are left do; or names a
    /// sum that can no longer hold, and is then good only for going back.
    pub fn prune(&mut self, live: &mut [u64], pruned: &mut Vec<Word>) -> Result<(), SumId> {
        // The sums that the last option changed are the likeliest to fail.
        for amount in self.chosen.last().map_or(&[][..], |&option| self.problem.amounts(option)) {
            self.prune_once(amount.sum.index(), live, pruned)?;
        }
        loop {
            self.catch_up();
            let Some(due) = self.changed_bounds.take_word() else { return Ok(()) };
            let verdict = due.members().try_for_each(|place| self.prune_once(place, live, pruned));
            verdict.inspect_err(|_| self.changed_bounds.add_all(due))?;
        }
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

    /// Tells the bounds which of their groups have lost options.
    #[inline]
    fn catch_up(&mut self) {
        while let Some(words) = self.changed_words.take_word() {
            for at in words.members() {
                let (gone, watchers) = (std::mem::take(&mut self.gone[at]), &self.sums.watchers[at]);
                self.steps += 2 + 2 * watchers.len() as u64;
                for watcher in watchers.iter().filter(|watcher| watcher.bits & gone != 0) {
                    self.bounds[watcher.decomposition as usize].changed_groups.add_all(watcher.groups);
                    self.changed_bounds.add(watcher.decomposition);
                }
            }
        }
    }

    fn prune_once(&mut self, place: usize, live: &mut [u64], pruned: &mut Vec<Word>) -> Result<(), SumId> {
        let (Bounds { decomposition, summary, .. }, first) = (&self.bounds[place], pruned.len());
        let sum = decomposition.sum;
        if summary.is_safe || self.is_suspended[sum.index()] {
            return Ok(());
        }
        self.steps += 16;
        self.updates.push((place as u32, *summary, self.changes.len()));
        self.catch_up();
        let is_fed = self.bounds[place].update(live, &self.covers, &mut self.changes, &mut self.steps);
        let (margin, bounds) = (self.margin(place), &mut self.bounds[place]);
        if !is_fed || margin.up < 0 || margin.down < 0 {
            return Err(sum);
        }
        if margin.up.min(margin.down) >= bounds.summary.reach.most - bounds.summary.reach.least {
            bounds.summary.is_safe = true;
            self.assure(sum, true);
        } else {
            bounds.prune(margin, live, pruned, &mut self.steps);
            pruned[first..].iter().for_each(|&options| self.note_gone(options));
        }
        Ok(())
    }

    fn margin(&self, place: usize) -> Margin {
        let Bounds { decomposition, summary: Summary { reach, .. }, .. } = self.bounds[place];
        let ((low, high), scale) = (self.wanted(decomposition.sum), i128::from(SCALE));
        Margin { up: i128::from(high) * scale - reach.least, down: reach.most - i128::from(low) * scale }
    }

    /// Adds a reason why a sum cannot fail, or takes one back.
    fn assure(&mut self, sum: SumId, is_added: bool) {
        let assurances = &mut self.assurances[sum.index()];
        self.unsettled -= usize::from(*assurances == 0);
        *assurances = if is_added { *assurances + 1 } else { *assurances - 1 };
        self.unsettled += usize::from(*assurances == 0);
    }

    /// Whether a sum holds however the items are covered. Valid at a fixpoint, like all below.
    pub fn is_settled(&self, sum: SumId) -> bool {
        self.assurances[sum.index()] != 0
    }

    pub fn unsettled_count(&self) -> usize {
        self.unsettled
    }

    /// Takes a sum for granted, or no longer. Returns whether that is a change.
    pub fn suspend(&mut self, sum: SumId, is_suspended: bool) -> bool {
        let is_change = std::mem::replace(&mut self.is_suspended[sum.index()], is_suspended) != is_suspended;
        if is_change {
            self.assure(sum, is_suspended);
        }
        is_change
    }

    /// The sums whose bounds rest on an item.
    pub fn sums_carried_by(&self, item: ItemId) -> impl Iterator<Item = SumId> + use<'a> {
        let sums = self.sums;
        sums.carried[item.index()].iter().map(|&(place, _)| sums.decompositions[place as usize].sum)
    }

    /// The items that a sum's bounds rest on. Every option that adds to it covers one.
    pub fn carriers(&self, sum: SumId) -> impl Iterator<Item = ItemId> + use<'a> {
        let sums = self.sums;
        let decompositions =
            sums.of_sums[sum.index()].iter().map(|&place| &sums.decompositions[place as usize]);
        decompositions.flat_map(|decomposition| &decomposition.carriers).map(|carrier| carrier.item)
    }

    /// The unsettled sums as pairs of knapsacks: each margin, with what sets of options, live or not, use of it.
    /// Every solution fits in them all.
    pub fn knapsacks(&self) -> impl Iterator<Item = (Margin, impl Iterator<Item = (&'a [Word], Margin)>)> {
        let unsettled =
            self.bounds.iter().enumerate().filter(|(_, bounds)| !self.is_settled(bounds.decomposition.sum));
        unsettled.map(|(place, bounds)| (self.margin(place), bounds.uses()))
    }

    /// [`Self::wanted`] cut down to what is within reach, so that equivalent states look alike.
    pub fn outlook(&self, sum: SumId) -> (i64, i64) {
        let ((low, high), (least, most)) = (self.wanted(sum), self.bounds[sum.index()].summary.reach.whole());
        (least.max(low.into()) as i64, most.min(high.into()) as i64)
    }

    /// How far an option's amounts are from the average that their sums still need: the nearest is the
    /// likeliest to lead to a solution. The seed breaks near ties.
    pub fn misfit(&self, option: OptionId, seed: u64) -> f32 {
        let amounts = self.problem.amounts(option).iter().zip(&self.sums.sharers[option.index()]);
        let distances = amounts.map(|(amount, &sharers)| {
            let (reach, (low, high)) =
                (self.bounds[amount.sum.index()].summary.reach, self.wanted(amount.sum));
            if reach.covers == 0 || self.is_settled(amount.sum) {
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
