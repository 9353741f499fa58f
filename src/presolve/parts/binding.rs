//! Which items and sums can fail while all the others hold, and which colours are more than a name.

use rustc_hash::FxHashMap;

use crate::jagged::Jagged;
use crate::problem::{Entry, ItemId, OptionId, Problem};

/// An item is compared with so many of those after it in its first option. With all, very long options would take quadratic time.
const MOST_COMPARED: usize = 64;

pub struct Binding<'a> {
    pub problem: &'a Problem,
    /// By column: the items, and then the sums.
    binds: Vec<bool>,
    /// How many options have each coloured entry.
    users: FxHashMap<Entry, u32>,
}

impl<'a> Binding<'a> {
    /// Takes every column for binding.
    pub fn all(problem: &'a Problem) -> Self {
        let mut users = FxHashMap::default();
        for option in problem.usable_options() {
            let coloured = problem.entries(option).iter().filter(|entry| entry.colour_code != 0);
            coloured.for_each(|&entry| *users.entry(entry).or_default() += 1);
        }
        Self { problem, binds: vec![true; problem.items().len() + problem.sums().len()], users }
    }

    pub fn of(problem: &'a Problem) -> Self {
        let mut binding = Self::all(problem);
        let entries = problem.usable_options().flat_map(|option| {
            problem.entries(option).iter().map(move |&entry| (entry.item.index(), (option, entry)))
        });
        let columns = Jagged::grouped(problem.items().len(), entries);
        let mut places = vec![None; problem.items().len()];
        for option in problem.usable_options() {
            for (place, item) in problem.items_of(option).enumerate() {
                places[item.index()].get_or_insert(place);
            }
        }
        for (item, uses) in problem.items().zip(columns.rows()) {
            let bounds = problem.item(item);
            let has_one_colour = uses.iter().all(|used| used.1.colour_code != 0 && used.1 == uses[0].1);
            let can_fail = bounds.low > 0 || (uses.len() > bounds.high as usize && !has_one_colour);
            binding.binds[item.index()] =
                can_fail && !binding.is_dominated(item, places[item.index()].unwrap_or(0), &columns);
        }
        let mut reaches = vec![(0, 0); problem.sums().len()];
        for amount in problem.usable_options().flat_map(|option| problem.amounts(option)) {
            let (least, most) = &mut reaches[amount.sum.index()];
            (*least, *most) = (*least + amount.value.min(0), *most + amount.value.max(0));
        }
        for (sum, (least, most)) in problem.sums().zip(reaches) {
            let range = problem.range(sum);
            binding.binds[problem.items().len() + sum.index()] = least < range.low || most > range.high;
        }
        binding
    }

    /// Whether another item, which is not left out so far, holds only if this one does. An equal item is one such.
    /// The item has this place in its first option.
    fn is_dominated(&self, item: ItemId, place: usize, columns: &Jagged<(OptionId, Entry)>) -> bool {
        let (problem, uses) = (self.problem, &columns[item.index()]);
        let (Some(&(first, _)), own) = (uses.first(), problem.item(item)) else { return false };
        let (before, after) = problem.entries(first).split_at(place);
        after.iter().chain(before).take(MOST_COMPARED).any(|&other| {
            let (bounds, other_uses) = (problem.item(other.item), &columns[other.item.index()]);
            let is_as_strict = bounds.high <= own.high
                && (own.low == 0 || (bounds.low >= own.low && other_uses.len() == uses.len()));
            let is_used_plainly = |&(option, _): &(OptionId, Entry)| {
                let place = other_uses.binary_search_by_key(&option, |used| used.0);
                place.is_ok_and(|place| !self.shares_colour(other_uses[place].1))
            };
            other.item != item
                && self.binds(other.item.index())
                && is_as_strict
                && uses.iter().rev().all(is_used_plainly)
        })
    }

    pub fn binds(&self, column: usize) -> bool {
        self.binds[column]
    }

    /// A colour that only one option gives an item is as good as none.
    pub fn shares_colour(&self, entry: Entry) -> bool {
        entry.colour_code != 0 && self.users[&entry] > 1
    }

    /// The columns of the binding sums that an option changes, each with the amount.
    pub fn sums_of(&self, option: OptionId) -> impl Iterator<Item = (usize, i64)> + Clone {
        let amounts = self.problem.amounts(option).iter().filter(|amount| amount.value != 0);
        let columns = amounts.map(|amount| (self.problem.items().len() + amount.sum.index(), amount.value));
        columns.filter(|&(column, _)| self.binds(column))
    }

    pub fn columns_of(&self, option: OptionId) -> impl Iterator<Item = usize> + Clone {
        let items = self.problem.items_of(option).map(ItemId::index).filter(|&item| self.binds(item));
        items.chain(self.sums_of(option).map(|(column, _)| column))
    }
}
