//! Options that are copies of others: equal ones, and those that differ only in a colour that renames another.
//!
//! One of each kind is kept. A solution of those stands for as many as its *dials* have settings: a dial for each of its
//! options that has equals, and one for each of its colours that has other names.

use std::cmp::Reverse;

use itertools::Itertools;
use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::parts::Costs;
use crate::count::Count;
use crate::jagged::Jagged;
use crate::problem::{Entry, ItemId, OptionId, Problem};
use crate::scramble::{noise, scramble};
use crate::sorting::{self, InOrder};

/// A choice among copies. Those of later items are turned first, and that among equal options last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dial {
    Equals(OptionId),
    Colour(ItemId),
}

pub struct Copies {
    /// By option: the one that it was found to be a copy of, or itself.
    originals: Vec<OptionId>,
    /// By option and by the item whose colour they rename, if any: its copies. The option may be a copy itself, of a later item.
    copies: FxHashMap<(OptionId, Option<ItemId>), Vec<OptionId>>,
}

/// What must be the same in two options for one to be a copy.
#[derive(PartialEq, Eq)]
struct Likeness {
    entries: Vec<(ItemId, u32)>,
    amounts: Vec<(usize, i64)>,
    cost: i64,
    equals: usize,
}

impl Copies {
    /// Equal options alone. They are copies only if they rule each other out.
    pub fn of_equal_options(problem: &Problem, costs: Costs) -> Self {
        let mut copies = Self { originals: problem.options().collect(), copies: FxHashMap::default() };
        let is_exclusive = |entry: &Entry| entry.colour_code == 0 && problem.item(entry.item).high == 1;
        let mut firsts = FxHashMap::default();
        for option in
            problem.usable_options().filter(|&option| problem.entries(option).iter().any(is_exclusive))
        {
            let likeness = |option| Likeness { equals: 0, ..copies.likeness(option, None, problem, costs) };
            let first = *firsts.entry(hash(option, problem, costs)).or_insert(option);
            if first != option && likeness(first) == likeness(option) {
                copies.add(first, None, option);
            }
        }
        copies
    }

    pub fn of(problem: &Problem, costs: Costs) -> Self {
        let mut copies = Self::of_equal_options(problem, costs);
        if !problem.has_colours() {
            return copies;
        }
        let hashes = problem.options().map(|option| hash(option, problem, costs)).collect_vec();
        let uses = problem.usable_options().flat_map(|option| {
            problem
                .colours_of(option)
                .map(move |(item, colour)| (item.index(), (colour.index() as u32 + 1, option)))
        });
        let columns = Jagged::grouped(problem.items().len(), uses);
        for (item, column) in problem.items().zip(columns.rows()) {
            let apart = |&(colour_code, option): &(u32, OptionId)| {
                let rest = hashes[option.index()].wrapping_sub(hash_of_entry(Entry { item, colour_code }));
                (colour_code, rest, option)
            };
            let kept = column.iter().filter(|used| copies.is_kept(used.1));
            copies.merge_colours(item, &kept.map(apart).in_order().collect_vec(), problem, costs);
        }
        copies
    }

    /// Takes the kept options of an item in order: each with its colour, and the hash of all the rest of it.
    fn merge_colours(
        &mut self,
        item: ItemId,
        uses: &[(u32, u64, OptionId)],
        problem: &Problem,
        costs: Costs,
    ) {
        let mut firsts = FxHashMap::default();
        for colour in uses.chunk_by(|one, other| one.0 == other.0) {
            let hash = colour.iter().fold(0, |hash, used| scramble(hash ^ used.1));
            let first = *firsts.entry((hash, colour.len())).or_insert(colour);
            let pairs = first.iter().zip(colour).map(|(original, copy)| (original.2, copy.2));
            let likeness = |option| self.likeness(option, Some(item), problem, costs);
            if first != colour && pairs.clone().all(|(original, copy)| likeness(original) == likeness(copy)) {
                pairs.for_each(|(original, copy)| self.add(original, Some(item), copy));
            }
        }
    }

    fn add(&mut self, original: OptionId, item: Option<ItemId>, copy: OptionId) {
        self.originals[copy.index()] = original;
        self.copies.entry((original, item)).or_default().push(copy);
    }

    fn likeness(
        &self,
        option: OptionId,
        ignored: Option<ItemId>,
        problem: &Problem,
        costs: Costs,
    ) -> Likeness {
        let entries = problem.entries(option).iter().filter(|entry| Some(entry.item) != ignored);
        let amounts = problem.amounts_of(option).filter(|amount| amount.1 != 0);
        Likeness {
            entries: entries.map(|entry| (entry.item, entry.colour_code)).in_order().collect(),
            amounts: amounts.map(|(sum, amount)| (sum.index(), amount)).in_order().collect(),
            cost: costs.map_or(0, |costs| costs[option.index()]),
            equals: self.settings(option, None),
        }
    }

    pub fn is_kept(&self, option: OptionId) -> bool {
        self.originals[option.index()] == option
    }

    /// For a kept option, how many are equal to it, itself too. 0 for a copy.
    pub fn equals(&self, option: OptionId) -> usize {
        if self.is_kept(option) { self.settings(option, None) } else { 0 }
    }

    /// The kept option that stands for this one.
    pub fn kept_for(&self, mut option: OptionId) -> OptionId {
        while !self.is_kept(option) {
            option = self.originals[option.index()];
        }
        option
    }

    /// How many options a kept one stands for by its colour on an item, or else by being equal.
    fn settings(&self, option: OptionId, item: Option<ItemId>) -> usize {
        1 + self.copies.get(&(option, item)).map_or(0, Vec::len)
    }

    /// The dials of a solution of kept options, ascending, each with the number of its settings.
    pub fn dials(&self, solution: &[OptionId], problem: &Problem) -> Vec<(Dial, usize)> {
        let mut dials = Vec::new();
        for &option in solution {
            dials.push((Dial::Equals(option), self.settings(option, None)));
            dials.extend(
                problem
                    .colours_of(option)
                    .map(|(item, _)| (Dial::Colour(item), self.settings(option, Some(item)))),
            );
        }
        dials.retain(|&(_, settings)| settings > 1);
        sorting::sort(&mut dials);
        dials.dedup();
        dials
    }

    /// How many solutions one of kept options stands for.
    pub fn weight(&self, solution: &[OptionId], problem: &Problem) -> Count {
        Count::product(
            self.dials(solution, problem).into_iter().map(|(_, settings)| (settings as u64).into()).collect(),
        )
    }

    /// The weight of every solution of these options, which are the kept ones, if it is easily seen to be the same.
    pub fn common_weight(&self, kept: &[OptionId], problem: &Problem) -> Option<Count> {
        if self.copies.keys().any(|(_, item)| item.is_some()) {
            return None;
        }
        let is_exact = |item: &ItemId| problem.is_primary(*item) && problem.bounds(*item) == (1..=1);
        let mut weights = problem.options().map(|option| self.equals(option)).collect_vec();
        // If every option covers as many of those items, every solution has as many options.
        let shapes = kept
            .iter()
            .map(|option| (weights[option.index()], problem.items_of(*option).filter(is_exact).count()));
        if let Ok((weight, covered @ 1..)) = { shapes }.all_equal_value() {
            let length = problem.items().filter(is_exact).count() / covered;
            return Some(Count::product(vec![(weight as u64).into(); length]));
        }
        // Every solution has one option of an item, so what all of those weigh is a factor. A symmetric piece is like that.
        let uses = kept
            .iter()
            .flat_map(|&option| problem.items_of(option).map(move |item| (item.index(), option.index())));
        let columns = Jagged::grouped(problem.items().len(), uses);
        let common = |item: &ItemId, weights: &[usize]| {
            columns[item.index()].iter().fold(0, |common, &option| gcd(common, weights[option]))
        };
        let mut factors = Vec::new();
        for item in problem.items().filter(is_exact).in_order_by(|item| Reverse(common(item, &weights))) {
            let factor = common(&item, &weights).max(1);
            columns[item.index()].iter().for_each(|&option| weights[option] /= factor);
            factors.push((factor as u64).into());
        }
        kept.iter().all(|option| weights[option.index()] == 1).then(|| Count::product(factors))
    }

    /// What a kept option becomes when each dial has the setting that `setting` gives it, from 0.
    pub fn turned(&self, kept: OptionId, problem: &Problem, setting: &dyn Fn(Dial) -> usize) -> OptionId {
        let items = problem.colours_of(kept).map(|(item, _)| item).sorted_unstable().rev();
        let dials = items.map(|item| (Dial::Colour(item), Some(item))).chain([(Dial::Equals(kept), None)]);
        dials.fold(kept, |option, (dial, item)| {
            setting(dial).checked_sub(1).map_or(option, |place| self.copies[&(option, item)][place])
        })
    }
}

/// The same for equal options, and a sum over their terms.
fn hash(option: OptionId, problem: &Problem, costs: Costs) -> u64 {
    let entries = problem.entries(option).iter().map(|&entry| hash_of_entry(entry));
    let amounts = problem.amounts_of(option).filter(|amount| amount.1 != 0);
    let amounts = amounts.map(|(sum, amount)| !noise(amount as u64, sum.index()));
    entries
        .chain(amounts)
        .fold(scramble(costs.map_or(0, |costs| costs[option.index()]) as u64), u64::wrapping_add)
}

fn hash_of_entry(entry: Entry) -> u64 {
    noise(entry.colour_code.into(), entry.item.index())
}
