//! The residual problem, and the moves that change it and take it back.
//!
//! An option is *live* while it agrees with every chosen one and has not been ruled out. A primary item
//! is *open* while it has room to be covered again. Every live option's primary items are open.

use super::index::Index;
use super::ranking::{Ranking, Tactic};
use crate::engine::sets::{Word, bitset};
use crate::engine::sums::Filter;
use crate::engine::{Flow, Run};
use crate::problem::{ItemId, OptionId, SumId};

/// Added to the branches of an open item that needs no more covering.
pub(super) const OPTIONAL: i32 = 1 << 28;
/// Added to the branches of a closed item, and of every secondary one.
pub(super) const CLOSED: i32 = 1 << 30;

/// Where a search stands once nothing is forced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Conflict,
    Solved,
    Open,
}

/// The totals of a state, cheap to save and to restore.
#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    open: usize,
    room: u64,
    live: usize,
    /// How many of the urgent items have been dealt with.
    handled: usize,
    /// An item with fewer options than it needs.
    starved: Option<ItemId>,
}

/// A change in how many more times an item may be covered.
#[derive(Clone, Copy, Debug)]
pub struct Resize {
    pub item: ItemId,
    pub before: u32,
    pub after: u32,
}

/// A state's tactic, and what it has learnt.
#[derive(Debug)]
pub struct Habits {
    pub tactic: Tactic,
    ranking: Ranking,
}

/// A point that a state can go back to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    removed: usize,
    resized: usize,
    chosen: usize,
    urgent: usize,
    totals: Totals,
}

#[derive(Clone, Debug)]
pub struct State<'a> {
    pub index: &'a Index<'a>,
    pub chosen: Vec<OptionId>,
    pub filter: Option<Filter<'a>>,
    /// While false, sums are tracked but remove nothing and fail nothing.
    pub prunes: bool,
    pub(super) tactic: Tactic,
    pub(super) ranking: Ranking,
    live: Vec<u64>,
    /// The number of ways to branch on each item, plus [`OPTIONAL`] or [`CLOSED`].
    branches: Vec<i32>,
    room: Vec<u32>,
    totals: Totals,
    removed: Vec<OptionId>,
    resized: Vec<Resize>,
    /// Items that came down to one branch.
    urgent: Vec<ItemId>,
    pruned: Vec<Word>,
    steps: u64,
}

impl<'a> State<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        let problem = index.problem;
        let live = bitset(problem.usable_options(), problem.options().len());
        let mut state = Self {
            index,
            chosen: Vec::new(),
            filter: Filter::new(problem, &index.sums),
            prunes: true,
            tactic: Tactic::default(),
            ranking: Ranking::new(problem.items().len()),
            totals: Totals {
                live: live.iter().map(|word| word.count_ones() as usize).sum(),
                ..Totals::default()
            },
            live,
            branches: problem.items().map(|item| CLOSED + index.length(item) as i32).collect(),
            room: vec![0; problem.items().len()],
            removed: Vec::new(),
            resized: Vec::new(),
            urgent: Vec::new(),
            pruned: Vec::new(),
            steps: 0,
        };
        for item in problem.primary_items() {
            state.resize(item, problem.item(item).high);
            alert(item, state.branches[item.index()], &mut state.urgent, &mut state.totals);
        }
        state.resized.clear();
        state
    }

    pub fn adopt(&mut self, tactic: Tactic) {
        self.ranking.adopt(&tactic);
        self.tactic = tactic;
    }

    /// Keeps what was learnt, and learns no more.
    pub fn stop_learning(&mut self) {
        self.tactic.learns = false;
    }

    pub fn habits(&self) -> Habits {
        Habits { tactic: self.tactic.clone(), ranking: self.ranking.clone() }
    }

    /// Goes back to the habits that this state had when it last stood where it stands now.
    pub fn resume(&mut self, habits: Habits) {
        Habits { tactic: self.tactic, ranking: self.ranking } = habits;
    }

    pub fn open_items(&self) -> usize {
        self.totals.open
    }

    pub fn live_options(&self) -> usize {
        self.totals.live
    }

    /// No more options than this can still be chosen.
    pub fn depth_left(&self) -> usize {
        self.totals.room.min(self.totals.live as u64) as usize
    }

    pub fn live(&self) -> &[u64] {
        &self.live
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

    /// The ways to branch on an open item: each option that can be the first of those chosen, and
    /// closing it if it needs none.
    pub fn branches(&self, item: ItemId) -> usize {
        (self.branches[item.index()] & !OPTIONAL).max(0) as usize
    }

    /// An item's live options, ascending.
    pub fn options(&self, item: ItemId) -> impl Iterator<Item = OptionId> + Clone {
        self.index.column(item).iter().flat_map(|word| word.within(&self.live).options())
    }

    /// The open item that the tactic prefers.
    pub fn best_item(&mut self) -> Option<ItemId> {
        self.steps += 32;
        let rank = self.ranking.best(&self.branches)?;
        Some(self.tactic.order.get(rank).copied().unwrap_or(ItemId::new(rank)))
    }

    /// The open items of the innermost part, or all of them if there is none.
    pub fn scope(&mut self) -> Vec<ItemId> {
        self.ranking.contenders(&self.branches)
    }

    /// Confines branching to a part that shares nothing with the other open items.
    pub fn enter_part(&mut self, part: &[ItemId]) {
        part.iter().for_each(|&item| self.ranking.nest(item));
    }

    pub fn leave_part(&mut self, part: &[ItemId]) {
        part.iter().for_each(|&item| self.ranking.unnest(item));
    }

    /// An item that has fewer options than it needs. From then on the state is only good for undoing.
    pub fn starved(&self) -> Option<ItemId> {
        self.totals.starved
    }

    pub fn mark(&self) -> Mark {
        Mark {
            removed: self.removed.len(),
            resized: self.resized.len(),
            chosen: self.chosen.len(),
            urgent: self.urgent.len(),
            totals: self.totals,
        }
    }

    pub fn removed_since(&self, mark: &Mark) -> &[OptionId] {
        &self.removed[mark.removed..]
    }

    pub fn resized_since(&self, mark: &Mark) -> &[Resize] {
        &self.resized[mark.resized..]
    }

    pub fn undo(&mut self, mark: &Mark) {
        for option in self.removed.drain(mark.removed..) {
            let word = Word::of(option);
            self.live[word.at] |= word.bits;
            for &item in self.index.primaries(option) {
                self.branches[item.index()] += 1;
                self.ranking.touch(item);
            }
        }
        for place in (mark.resized..self.resized.len()).rev() {
            let Resize { item, before, .. } = self.resized[place];
            self.set_room(item, before);
        }
        self.resized.truncate(mark.resized);
        if let Some(filter) = &mut self.filter {
            self.chosen[mark.chosen..].iter().for_each(|&option| filter.unchoose(option));
        }
        self.chosen.truncate(mark.chosen);
        self.urgent.truncate(mark.urgent);
        self.totals = mark.totals;
    }

    /// Takes a live option, and removes those that disagree with it, or enough of them to starve an item.
    pub fn choose(&mut self, option: OptionId) {
        self.choose_after_clearing(option, None);
    }

    /// The same, or for one of the options that went when the `cleared` item was closed in a settled state.
    pub(super) fn choose_after_clearing(&mut self, option: OptionId, cleared: Option<ItemId>) {
        self.choose_until(option, cleared, |state| state.totals.starved.is_some());
    }

    /// Takes a live option, and removes all those that disagree with it.
    pub fn choose_thoroughly(&mut self, option: OptionId) {
        self.choose_until(option, None, |_| false);
    }

    #[inline]
    fn choose_until(&mut self, option: OptionId, cleared: Option<ItemId>, is_enough: impl Fn(&Self) -> bool) {
        let index = self.index;
        self.chosen.push(option);
        if let Some(filter) = &mut self.filter {
            filter.choose(option);
        }
        for &item in index.primaries(option).iter().filter(|&&item| Some(item) != cleared) {
            self.resize(item, self.room(item) - 1);
        }
        self.rule_out(option);
        if cleared.is_some() {
            // This option may cover an item that the clearing starved. All those are among the urgent.
            self.totals.starved =
                self.urgent[self.totals.handled..].iter().copied().find(|&item| self.branches(item) == 0);
            self.steps += (self.urgent.len() - self.totals.handled) as u64;
        }
        for &entry in index.problem.entries(option) {
            if self.room(entry.item) == 0 && Some(entry.item) != cleared && !is_enough(self) {
                self.steps += index.column(entry.item).len() as u64;
                match entry.colour_code {
                    0 => self.remove(index.column(entry.item).iter().copied()),
                    _ => self.remove(index.conflicting(entry)),
                }
            }
        }
    }

    /// Covers an open item no further.
    pub fn close(&mut self, item: ItemId) {
        self.close_part(&[item]);
    }

    /// Closes a part that has been dealt with separately.
    pub fn close_part(&mut self, part: &[ItemId]) {
        // All first, or an item would starve when its neighbour's options go.
        part.iter().for_each(|&item| self.resize(item, 0));
        let index = self.index;
        part.iter().for_each(|&item| self.remove(index.column(item).iter().copied()));
    }

    pub fn rule_out(&mut self, option: OptionId) {
        self.remove([Word::of(option)]);
    }

    /// Makes every forced move and filters by the sums, until neither changes anything.
    pub fn settle(&mut self, run: &mut Run) -> Flow<Status> {
        let depth = self.chosen.len();
        let position = self.propagate(run)?;
        if position == Status::Conflict && self.tactic.learns {
            // The last choice and all that it forced share the blame.
            let chain = self.chosen[depth.saturating_sub(1)..]
                .iter()
                .flat_map(|&option| self.index.primaries(option));
            chain.copied().chain(self.totals.starved).for_each(|item| self.ranking.blame(item));
        }
        Ok(position)
    }

    fn propagate(&mut self, run: &mut Run) -> Flow<Status> {
        loop {
            let filter_steps = self.filter.as_mut().map_or(0, |filter| std::mem::take(&mut filter.steps));
            run.pace(std::mem::take(&mut self.steps) + filter_steps + 8)?;
            if self.totals.starved.is_some() {
                return Ok(Status::Conflict);
            }
            if let Some(&item) = self.urgent.get(self.totals.handled) {
                self.totals.handled += 1;
                self.force(item, run);
                continue;
            }
            let before = self.totals.live;
            let last = self.chosen.last().copied();
            if self.prunes
                && self.filter_with(|filter, live, pruned| filter.prune(last, live, pruned)).is_err()
            {
                return Ok(Status::Conflict);
            }
            let is_quiet = self.totals.handled == self.urgent.len() && self.totals.starved.is_none();
            if self.totals.live == before || is_quiet {
                return Ok(if self.totals.open == 0 { Status::Solved } else { Status::Open });
            }
        }
    }

    /// Lets the first sum that can remove options do so, and names it; or names one that cannot hold.
    pub fn prune_by_one_sum(&mut self) -> Result<Option<SumId>, SumId> {
        self.filter_with(Filter::prune_by_one_sum)
    }

    fn filter_with<T: Default>(
        &mut self,
        prune: impl FnOnce(&mut Filter<'a>, &mut [u64], &mut Vec<Word>) -> Result<T, SumId>,
    ) -> Result<T, SumId> {
        let Some(filter) = &mut self.filter else { return Ok(T::default()) };
        let verdict = prune(filter, &mut self.live, &mut self.pruned);
        if verdict.is_ok() {
            self.forget_struck();
        }
        // At a dead end, putting options back is cheaper than accounting for them.
        self.pruned.drain(..).for_each(|word| self.live[word.at] |= word.bits);
        verdict
    }

    fn force(&mut self, item: ItemId, run: &mut Run) {
        while self.room(item) > 0 && self.branches(item) == 1 && self.totals.starved.is_none() {
            let only = self.options(item).next();
            match only {
                Some(option) => {
                    run.node(self.chosen.len());
                    self.choose(option);
                }
                None => self.close(item),
            }
        }
    }

    #[inline]
    fn remove(&mut self, words: impl IntoIterator<Item = Word>) {
        for word in words {
            let word = word.within(&self.live);
            self.live[word.at] &= !word.bits;
            push_if(&mut self.pruned, word, word.bits != 0);
        }
        self.forget_struck();
    }

    /// Accounts for the options that have just left the live set.
    fn forget_struck(&mut self) {
        let Self { index, pruned, removed, branches, ranking, urgent, totals, .. } = self;
        let (first, mut updates) = (removed.len(), 0);
        for word in pruned.iter() {
            for option in word.options() {
                removed.push(option);
                for &item in index.primaries(option) {
                    branches[item.index()] -= 1;
                    ranking.touch(item);
                    alert(item, branches[item.index()], urgent, totals);
                    updates += 2;
                }
            }
        }
        pruned.clear();
        totals.live -= removed.len() - first;
        self.steps += updates + 2 * (removed.len() - first) as u64;
    }

    fn resize(&mut self, item: ItemId, room: u32) {
        let before = self.room(item);
        self.resized.push(Resize { item, before, after: room });
        self.totals.room = self.totals.room + u64::from(room) - u64::from(before);
        self.totals.open = self.totals.open + usize::from(room > 0) - usize::from(before > 0);
        self.set_room(item, room);
    }

    fn set_room(&mut self, item: ItemId, room: u32) {
        let bias = |room: u32| match self.need_with(item, room) {
            _ if room == 0 => CLOSED,
            0 => OPTIONAL + 1,
            need => 1 - need as i32,
        };
        let change = bias(room) - bias(self.room(item));
        self.branches[item.index()] += change;
        self.room[item.index()] = room;
        self.ranking.touch(item);
    }

    fn need_with(&self, item: ItemId, room: u32) -> u32 {
        let bounds = self.index.problem.item(item);
        room.saturating_sub(bounds.high - bounds.low)
    }
}

#[inline]
fn alert(item: ItemId, branches: i32, urgent: &mut Vec<ItemId>, totals: &mut Totals) {
    push_if(urgent, item, branches & !OPTIONAL == 1);
    if branches <= 0 {
        totals.starved = totals.starved.or(Some(item));
    }
}

/// Has no jump for the processor to guess wrong.
#[inline]
fn push_if<T: Copy>(list: &mut Vec<T>, value: T, is_wanted: bool) {
    list.push(value);
    list.truncate(list.len() - usize::from(!is_wanted));
}
