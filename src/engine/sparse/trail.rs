//! The residual problem, and the moves that change it and take it back. It knows nothing of sums.
//!
//! An option is *live* while it agrees with every chosen one and has not been ruled out. A primary item
//! is *open* while it has room to be covered again. Every live option's primary items are open.

use super::index::Index;
use super::stale::Stale;
use crate::engine::Run;
use crate::engine::sets::{Word, bitset, options_in};
use crate::problem::{ItemId, OptionId};

/// Added to the branches of an open item that needs no more covering.
pub(super) const OPTIONAL: i32 = 1 << 28;
/// Added to the branches of a closed item, and of every secondary one.
pub(super) const CLOSED: i32 = 1 << 30;

/// Taking an option stops at a conflict, which is looked for whenever so many words of options have gone.
const WORDS_BETWEEN_LOOKS: usize = 16;

/// The totals of a trail, cheap to save and to restore.
#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    open: usize,
    room: u64,
    live: usize,
    /// The units, and how many of them have been propagated.
    units: usize,
    propagated: usize,
    /// An item with fewer options than it needs.
    conflict: Option<ItemId>,
}

/// A change in how many more times an item may be covered.
#[derive(Clone, Copy, Debug)]
pub struct Resize {
    pub item: ItemId,
    pub before: u32,
    pub after: u32,
    /// What that added to its branches.
    change: i32,
}

/// A point that a trail can go back to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    pub(super) removed: usize,
    resized: usize,
    pub(super) chosen: usize,
    totals: Totals,
}

impl Mark {
    /// Grows with every move along a path, even one that removes nothing.
    pub(super) fn moves(&self) -> usize {
        self.removed + self.resized + self.chosen
    }
}

#[derive(Clone, Debug)]
pub struct Trail<'a> {
    pub index: &'a Index<'a>,
    pub chosen: Vec<OptionId>,
    /// The number of ways to branch on each item, plus [`OPTIONAL`] or [`CLOSED`].
    pub(super) branches: Vec<i32>,
    /// The items whose branches changed, for the heuristic to catch up on.
    pub(super) stale: Stale,
    /// How many removals and resizes `stale` has heard of. Many are undone before anyone asks.
    reported: (usize, usize),
    /// Work done and not yet accounted for.
    pub(super) steps: u64,
    live: Vec<u64>,
    room: Vec<u32>,
    totals: Totals,
    removed: Vec<OptionId>,
    resized: Vec<Resize>,
    /// Items that came down to one branch, up to `totals.units`. The rest is room to write without a test.
    units: Vec<ItemId>,
    /// Options that have left the live set, and are not yet accounted for.
    leaving: Vec<Word>,
}

impl<'a> Trail<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        let problem = index.problem;
        let live = bitset(problem.usable_options(), problem.options().len());
        let mut trail = Self {
            index,
            chosen: Vec::new(),
            branches: problem.items().map(|item| CLOSED + index.length(item) as i32).collect(),
            stale: Stale::new(problem.items().len()),
            reported: (0, 0),
            steps: 0,
            totals: Totals {
                live: live.iter().map(|word| word.count_ones() as usize).sum(),
                ..Totals::default()
            },
            live,
            room: vec![0; problem.items().len()],
            removed: Vec::new(),
            resized: Vec::new(),
            units: vec![ItemId::new(0); problem.items().len()],
            leaving: Vec::new(),
        };
        for item in problem.primary_items() {
            trail.resize(item, problem.item(item).high);
            watch(item, trail.branches[item.index()], &mut trail.units, &mut trail.totals);
        }
        trail.resized.clear();
        trail
    }

    pub fn open_count(&self) -> usize {
        self.totals.open
    }

    pub fn live_count(&self) -> usize {
        self.totals.live
    }

    /// No more options than this can still be chosen.
    pub fn depth_left(&self) -> usize {
        self.totals.room.min(self.totals.live as u64) as usize
    }

    pub fn live(&self) -> &[u64] {
        &self.live
    }

    /// Ascending.
    pub fn live_options(&self) -> impl Iterator<Item = OptionId> + Clone {
        options_in(&self.live)
    }

    pub fn is_live(&self, option: OptionId) -> bool {
        Word::of(option).within(&self.live).bits != 0
    }

    /// How many more times a primary item may be covered.
    pub fn room(&self, item: ItemId) -> u32 {
        self.room[item.index()]
    }

    /// How many more times a primary item must be covered.
    pub fn need(&self, item: ItemId) -> u32 {
        self.need_with(item, self.room(item))
    }

    /// The same if it had this much room.
    #[inline]
    pub fn need_with(&self, item: ItemId, room: u32) -> u32 {
        let bounds = self.index.problem.item(item);
        room.saturating_sub(bounds.high - bounds.low)
    }

    /// The ways to branch on an open item: each option that can be the first of those chosen, and
    /// closing it if it needs none.
    pub fn branches(&self, item: ItemId) -> usize {
        (self.branches[item.index()] & !OPTIONAL).max(0) as usize
    }

    /// An item's live options, ascending.
    pub fn options(&self, item: ItemId) -> impl Iterator<Item = OptionId> + Clone {
        self.index.column(item).iter().flat_map(|word| word.within(&self.live).options())
    }

    /// The chosen options that cover a primary item.
    pub fn covering(&self, item: ItemId) -> impl Iterator<Item = OptionId> {
        let is_untouched = self.room(item) == self.index.problem.item(item).high;
        let chosen = if is_untouched { &[][..] } else { &self.chosen };
        chosen.iter().copied().filter(move |&option| self.index.primaries(option).contains(&item))
    }

    /// An item that has fewer options than it needs. From then on the trail is only good for undoing.
    pub fn conflict(&self) -> Option<ItemId> {
        self.totals.conflict
    }

    pub fn mark(&self) -> Mark {
        Mark {
            removed: self.removed.len(),
            resized: self.resized.len(),
            chosen: self.chosen.len(),
            totals: self.totals,
        }
    }

    /// The options that are no longer live, in the order in which they went.
    pub(super) fn removed(&self) -> &[OptionId] {
        &self.removed
    }

    pub fn removed_since(&self, mark: &Mark) -> &[OptionId] {
        &self.removed[mark.removed..]
    }

    pub fn resized_since(&self, mark: &Mark) -> &[Resize] {
        &self.resized[mark.resized..]
    }

    pub(super) fn undo(&mut self, mark: &Mark) {
        self.report(mark.removed.min(self.reported.0), mark.resized.min(self.reported.1));
        let Self { index, live, branches, room, .. } = self;
        let (live, branches) = (&mut live[..], &mut branches[..]);
        for option in self.removed.drain(mark.removed..) {
            let word = Word::of(option);
            live[word.at] |= word.bits;
            index.primaries(option).iter().for_each(|item| branches[item.index()] += 1);
        }
        for Resize { item, before, change, .. } in self.resized.drain(mark.resized..).rev() {
            branches[item.index()] -= change;
            room[item.index()] = before;
        }
        self.chosen.truncate(mark.chosen);
        self.totals = mark.totals;
    }

    /// Makes `stale` hold every item whose branches have changed.
    pub(super) fn report_changes(&mut self) {
        self.report(self.removed.len(), self.resized.len());
    }

    /// Moves `reported` to these numbers, either way, past changes whose items are then stale.
    #[inline]
    fn report(&mut self, removed: usize, resized: usize) {
        let between = |one: usize, other: usize| one.min(other)..one.max(other);
        let before = std::mem::replace(&mut self.reported, (removed, resized));
        let (removed, resized) =
            (&self.removed[between(before.0, removed)], &self.resized[between(before.1, resized)]);
        if removed.len() > self.stale.groups() {
            return self.stale.touch_all();
        }
        let covered = removed.iter().flat_map(|&option| self.index.primaries(option).iter().copied());
        covered
            .chain(resized.iter().map(|resize| resize.item))
            .for_each(|item| self.stale.touch(item.index()));
    }

    /// Takes a live option, and removes those that disagree with it, or enough of them for a conflict.
    pub fn choose(&mut self, option: OptionId) {
        self.choose_after_closing(option, None);
    }

    /// The same, for a fork that has closed its item once for all its branches, and so has removed this option too.
    /// The item must have had room for one, and there must have been nothing to propagate.
    pub fn choose_after_closing(&mut self, option: OptionId, closed: Option<ItemId>) {
        self.choose_until(option, closed, |trail| trail.totals.conflict.is_some());
    }

    /// Takes a live option, and removes all those that disagree with it.
    pub fn choose_thoroughly(&mut self, option: OptionId) {
        self.choose_until(option, None, |_| false);
    }

    #[inline]
    fn choose_until(&mut self, option: OptionId, closed: Option<ItemId>, is_enough: impl Fn(&Self) -> bool) {
        let index = self.index;
        self.chosen.push(option);
        for &item in index.primaries(option).iter().filter(|&&item| Some(item) != closed) {
            self.resize(item, self.room(item) - 1);
        }
        self.remove([Word::of(option)]);
        if closed.is_some() {
            // This option may cover an item that the closing left short. All those are among the units.
            let units = &self.units[self.totals.propagated..self.totals.units];
            self.totals.conflict = units.iter().copied().find(|&item| self.branches(item) == 0);
            self.steps += units.len() as u64;
        }
        for &entry in index.problem.entries(option) {
            if self.room(entry.item) == 0 && Some(entry.item) != closed && !is_enough(self) {
                self.steps += index.column(entry.item).len() as u64;
                match entry.colour_code {
                    0 => self.remove(index.column(entry.item).iter().copied()),
                    _ => self.remove(index.conflicting(entry)),
                }
                if self.leaving.len() >= WORDS_BETWEEN_LOOKS {
                    self.account_for_leaving();
                }
            }
        }
        self.account_for_leaving();
    }

    /// Covers these open items no further.
    pub fn close(&mut self, items: &[ItemId]) {
        // All first, or one would be in conflict when its neighbour's options go.
        items.iter().for_each(|&item| self.resize(item, 0));
        let index = self.index;
        items.iter().for_each(|&item| self.remove(index.column(item).iter().copied()));
        self.account_for_leaving();
    }

    pub fn rule_out(&mut self, option: OptionId) {
        self.remove([Word::of(option)]);
        self.account_for_leaving();
    }

    /// Rules out the options of a full-width set.
    pub fn rule_out_all(&mut self, options: Vec<u64>) {
        self.remove(options.into_iter().enumerate().map(|(at, bits)| Word { at, bits }));
        self.account_for_leaving();
    }

    /// Whether there is no conflict, and no unit to propagate.
    pub(super) fn is_quiet(&self) -> bool {
        self.totals.propagated == self.totals.units && self.totals.conflict.is_none()
    }

    /// Makes the moves that the next unit forces. False if there is none.
    #[inline]
    pub(super) fn propagate_unit(&mut self, run: &mut Run) -> bool {
        let Some(&item) = self.units[..self.totals.units].get(self.totals.propagated) else { return false };
        self.totals.propagated += 1;
        while self.room(item) > 0 && self.branches(item) == 1 && self.totals.conflict.is_none() {
            let only = self.options(item).next();
            match only {
                Some(option) => {
                    run.node(self.chosen.len());
                    self.choose(option);
                }
                None => self.close(&[item]),
            }
        }
        true
    }

    /// Lets `prune` move options from the live set to a list. They stay out unless it fails.
    pub(super) fn prune_with<T, E>(
        &mut self,
        prune: impl FnOnce(&mut [u64], &mut Vec<Word>) -> Result<T, E>,
    ) -> Result<T, E> {
        let verdict = prune(&mut self.live, &mut self.leaving);
        if verdict.is_ok() {
            self.account_for_leaving();
        }
        // At a dead end, putting options back is cheaper than accounting for them.
        self.leaving.drain(..).for_each(|word| self.live[word.at] |= word.bits);
        verdict
    }

    /// Takes options out of the live set. They must then be accounted for.
    #[inline]
    fn remove(&mut self, words: impl IntoIterator<Item = Word>) {
        for word in words {
            let word = word.within(&self.live);
            self.live[word.at] &= !word.bits;
            push_if(&mut self.leaving, word, word.bits != 0);
        }
    }

    fn account_for_leaving(&mut self) {
        let Self { index, leaving, removed, branches, units, .. } = self;
        let (first, branches, mut totals, mut updates) = (removed.len(), &mut branches[..], self.totals, 0);
        for word in leaving.drain(..) {
            word.options().for_each(|option| removed.push(option));
        }
        for &option in &removed[first..] {
            let items = index.primaries(option);
            if units.len() < totals.units + items.len() {
                units.resize(2 * (totals.units + items.len()), ItemId::new(0));
            }
            let units = &mut units[..];
            for &item in items {
                branches[item.index()] -= 1;
                watch(item, branches[item.index()], units, &mut totals);
            }
            updates += items.len() + 1;
        }
        totals.live -= removed.len() - first;
        (self.totals, self.steps) = (totals, self.steps + 2 * updates as u64);
    }

    #[inline(always)]
    fn resize(&mut self, item: ItemId, room: u32) {
        let (before, bounds) =
            (std::mem::replace(&mut self.room[item.index()], room), self.index.problem.item(item));
        let bias = |room: u32| match room.saturating_sub(bounds.high - bounds.low) {
            _ if room == 0 => CLOSED,
            0 => OPTIONAL + 1,
            need => 1 - need as i32,
        };
        let change = bias(room) - bias(before);
        self.branches[item.index()] += change;
        self.resized.push(Resize { item, before, after: room, change });
        self.totals.room = self.totals.room + u64::from(room) - u64::from(before);
        self.totals.open = self.totals.open + usize::from(room > 0) - usize::from(before > 0);
    }
}

/// Notes an item that has become a unit, or a conflict.
#[inline]
fn watch(item: ItemId, branches: i32, units: &mut [ItemId], totals: &mut Totals) {
    units[totals.units] = item;
    totals.units += usize::from(branches & !OPTIONAL == 1);
    if branches <= 0 {
        totals.conflict = totals.conflict.or(Some(item));
    }
}

/// Has no jump for the processor to guess wrong.
#[inline]
fn push_if<T: Copy>(list: &mut Vec<T>, value: T, is_wanted: bool) {
    list.push(value);
    list.truncate(list.len() - usize::from(!is_wanted));
}
