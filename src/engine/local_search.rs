//! Local search with weights on broken constraints, after the breakout method (Morris, 1993), and a short tabu list.
//! It keeps a set of options that agree, and covers one more item at the cost of those in the way.
//!
//! Items that stay uncovered grow heavier, until covering them is worth more than what it undoes. It can find a
//! solution, and never shows that there is none. It knows nothing of sums.

use std::cmp::Reverse;

use super::sparse::Trail;
use super::{Budgeted, Run, Technique};
use crate::jagged::Jagged;
use crate::problem::{Entry, ItemId, OptionId, Problem};
use crate::scramble::noise;

const NOBODY: u32 = u32::MAX;
/// What an item weighs at first, and fades back to. It gains 1 for each move that it lacks a cover.
const BASE_WEIGHT: i64 = 30;
/// An option that was dropped stays out for at least one move, and up to this many.
const LONGEST_BAN: u64 = 4;

#[derive(Clone, Copy)]
struct ItemState {
    low: u32,
    high: u32,
    covers: u32,
    /// That of its holders.
    colour_code: u32,
    /// What it costs to lack a cover; 0 if it needs none.
    weight: i64,
    /// Its holder, if it has just one and no room for another.
    sole_holder: u32,
    /// Where it is in the list of those that lack a cover.
    place: u32,
}

#[derive(Clone, Copy, Default)]
struct OptionState {
    is_chosen: bool,
    /// The move in which it was last dropped.
    dropped: u64,
    /// The last look at a candidate that found it in the way.
    look: u64,
    /// While it is chosen: the weight of its items that take exactly one cover.
    worth: i64,
}

pub struct LocalSearch<'a> {
    problem: &'a Problem,
    columns: Jagged<OptionId>,
    /// By option: its items whose lack of a cover depends on other options too.
    shared: Jagged<ItemId>,
    items: Vec<ItemState>,
    options: Vec<OptionState>,
    holders: Vec<Vec<OptionId>>,
    short: Vec<ItemId>,
    /// The options in the way of the last candidate.
    in_the_way: Vec<OptionId>,
    moves: u64,
    looks: u64,
}

impl<'a> LocalSearch<'a> {
    /// Searches among a trail's live and chosen options. Every item must have as many as it needs.
    pub fn new(trail: &Trail<'a>) -> Self {
        let (problem, options) =
            (trail.index.problem, trail.chosen.iter().copied().chain(trail.live_options()));
        let entries =
            options.flat_map(|option| problem.items_of(option).map(move |item| (item.index(), option)));
        let mut short = Vec::new();
        let items = problem.items().map(|item| {
            let (bounds, place) = (problem.item(item), short.len() as u32);
            short.extend((bounds.low > 0).then_some(item));
            let weight = if bounds.low > 0 { BASE_WEIGHT } else { 0 };
            ItemState {
                low: bounds.low,
                high: bounds.high,
                covers: 0,
                colour_code: 0,
                weight,
                sole_holder: NOBODY,
                place,
            }
        });
        let (items, mut shared) = (items.collect(), Jagged::default());
        for option in problem.options() {
            shared.push(
                problem
                    .items_of(option)
                    .filter(|&item| problem.item(item).low > 0 && problem.item(item).high > 1),
            );
        }
        Self {
            problem,
            columns: Jagged::grouped(problem.items().len(), entries),
            shared,
            items,
            options: vec![OptionState::default(); problem.options().len()],
            holders: vec![Vec::new(); problem.items().len()],
            short,
            in_the_way: Vec::new(),
            moves: LONGEST_BAN,
            looks: 0,
        }
    }

    /// Goes on until every item is covered.
    pub fn search(&mut self, run: &mut Run) -> Budgeted<Vec<OptionId>> {
        while !self.short.is_empty() {
            self.moves += 1;
            let item = self.short[(noise(self.moves, 0) % self.short.len() as u64) as usize];
            if let Some(option) = self.best_option(item) {
                self.exchange(option);
                run.work.nodes += 1;
            }
            self.reweigh();
            let width = self.problem.entry_count() / self.options.len();
            run.pace((100 + self.short.len() + self.columns[item.index()].len() * (8 + 4 * width)) as u64)?;
        }
        run.work.note(Technique::LocalSearch);
        Ok(self.problem.options().filter(|option| self.options[option.index()].is_chosen).collect())
    }

    /// The option that gains most, or loses least; of equals, the one that has been out longest.
    fn best_option(&mut self, item: ItemId) -> Option<OptionId> {
        let (column, ban) = (self.columns.span(item.index()), 1 + noise(self.moves, 1) % LONGEST_BAN);
        let (first, mut best) = (column.start + (noise(self.moves, 2) % column.len() as u64) as usize, None);
        for place in (first..column.end).chain(column.start..first) {
            let option = self.columns.values()[place];
            let OptionState { is_chosen, dropped, .. } = self.options[option.index()];
            if !is_chosen && dropped + ban < self.moves {
                let rank = (self.gain(option), Reverse(dropped));
                best = best.filter(|&(best, _)| best >= rank).or(Some((rank, option)));
            }
        }
        best.map(|(_, option)| option)
    }

    /// Lists the options in the way of one, and returns by how much the exchange would lighten what is lacking.
    #[inline]
    fn gain(&mut self, option: OptionId) -> i64 {
        self.looks += 1;
        self.in_the_way.clear();
        let mut gain = 0;
        for &entry in self.problem.entries(option) {
            let item = self.items[entry.item.index()];
            gain += if item.high == 1 { item.weight } else { 0 };
            if item.covers >= item.high && (entry.colour_code == 0 || entry.colour_code != item.colour_code) {
                gain -= match item.sole_holder {
                    NOBODY => self.make_room(entry),
                    holder => self.note_in_the_way(OptionId::new(holder as usize)),
                };
            }
        }
        if !self.shared.values().is_empty() {
            gain += self.gain_on_shared_items(option);
        }
        gain
    }

    /// Returns its worth, the first time.
    #[inline]
    fn note_in_the_way(&mut self, holder: OptionId) -> i64 {
        let state = &mut self.options[holder.index()];
        if std::mem::replace(&mut state.look, self.looks) == self.looks {
            return 0;
        }
        self.in_the_way.push(holder);
        state.worth
    }

    /// Of several holders, all must go if they have another colour, and otherwise any one.
    fn make_room(&mut self, entry: Entry) -> i64 {
        let holders = std::mem::take(&mut self.holders[entry.item.index()]);
        let worth = match self.items[entry.item.index()].high {
            1 => holders.iter().map(|&holder| self.note_in_the_way(holder)).sum(),
            _ if holders.iter().any(|holder| self.options[holder.index()].look == self.looks) => 0,
            _ => self.note_in_the_way(
                holders[(noise(self.moves, entry.item.index()) % holders.len() as u64) as usize],
            ),
        };
        self.holders[entry.item.index()] = holders;
        worth
    }

    fn gain_on_shared_items(&mut self, option: OptionId) -> i64 {
        let (items, mut gain) = (&mut self.items, 0);
        let lack = |item: &ItemState| if item.covers < item.low { item.weight } else { 0 };
        let losing = || self.in_the_way.iter().flat_map(|holder| &self.shared[holder.index()]);
        for item in losing() {
            items[item.index()].covers -= 1;
            gain -= lack(&items[item.index()]);
        }
        gain += self.shared[option.index()].iter().map(|item| lack(&items[item.index()])).sum::<i64>();
        losing().for_each(|item| items[item.index()].covers += 1);
        gain
    }

    fn exchange(&mut self, option: OptionId) {
        self.gain(option);
        while let Some(holder) = self.in_the_way.pop() {
            self.options[holder.index()] = OptionState { dropped: self.moves, ..OptionState::default() };
            for item in self.problem.items_of(holder) {
                self.holders[item.index()].retain(|&other| other != holder);
                if self.recount(item) + 1 == self.items[item.index()].low {
                    self.items[item.index()].place = self.short.len() as u32;
                    self.short.push(item);
                }
            }
        }
        for &Entry { item, colour_code } in self.problem.entries(option) {
            self.holders[item.index()].push(option);
            self.items[item.index()].colour_code = colour_code;
            if self.recount(item) == self.items[item.index()].low {
                let place = self.items[item.index()].place;
                self.short.swap_remove(place as usize);
                if let Some(moved) = self.short.get(place as usize) {
                    self.items[moved.index()].place = place;
                }
            }
        }
        self.options[option.index()].is_chosen = true;
        self.appraise(option);
    }

    fn recount(&mut self, item: ItemId) -> u32 {
        let (state, holders) = (&mut self.items[item.index()], &self.holders[item.index()]);
        state.covers = holders.len() as u32;
        state.sole_holder =
            if (state.covers, state.high) == (1, 1) { holders[0].index() as u32 } else { NOBODY };
        state.covers
    }

    fn appraise(&mut self, option: OptionId) {
        let items = self.problem.items_of(option).map(|item| self.items[item.index()]);
        self.options[option.index()].worth =
            items.filter(|item| item.high == 1).map(|item| item.weight).sum();
    }

    /// Makes the lacking items heavier, and now and then lets all weights fade.
    fn reweigh(&mut self) {
        self.short.iter().for_each(|item| self.items[item.index()].weight += 1);
        if self.moves.is_multiple_of(self.items.len() as u64) {
            self.items
                .iter_mut()
                .filter(|item| item.low > 0)
                .for_each(|item| item.weight = (item.weight + BASE_WEIGHT) / 2);
            let holders = self.items.iter().filter(|item| item.low > 0 && item.sole_holder != NOBODY);
            let holders: Vec<_> = holders.map(|item| OptionId::new(item.sole_holder as usize)).collect();
            holders.into_iter().for_each(|holder| self.appraise(holder));
        }
    }
}
