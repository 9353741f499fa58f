//! The exact-cover problem: immutable, and valid because only its builder can make one.

mod builder;
mod check;
mod ids;

pub(crate) use builder::Named;
pub use builder::ProblemBuilder;
pub(crate) use ids::{Amount, Entry, Part};
pub use ids::{ColourId, ItemId, OptionId, SumId, Term};

use crate::jagged::Jagged;

/// Items to cover, and options that cover them.
///
/// A solution is a set of options such that
/// - each *primary* item is covered a number of times within its bounds (once, unless stated);
/// - each *secondary* item is covered at most once, or any number of times in one colour;
/// - each *sum* of the options' amounts lies within its range.
///
/// An option without a primary item is never part of a solution.
///
/// Make one with [`Problem::builder`], or [parse](str::parse) Knuth's DLX format, which is also how a
/// problem is displayed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    items: Vec<Item>,
    sums: Vec<SumRange>,
    entries: Jagged<Entry>,
    amounts: Jagged<Amount>,
    usable: Vec<bool>,
    names: Names,
}

/// How often an item may be covered. A secondary item has the bounds 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Item {
    pub primary: bool,
    pub low: u32,
    pub high: u32,
}

impl Item {
    /// Whether this is a primary item with bounds other than "exactly once".
    pub fn is_bounded(self) -> bool {
        self.primary && (self.low, self.high) != (1, 1)
    }
}

/// The least and the greatest value that a sum may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SumRange {
    pub low: i64,
    pub high: i64,
}

/// Empty for problems that are solved without ever being shown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Names {
    items: Vec<Box<str>>,
    sums: Vec<Box<str>>,
    colours: Vec<Box<str>>,
}

fn name_in(names: &[Box<str>], index: usize) -> &str {
    names.get(index).map_or("", |name| name)
}

impl Problem {
    /// Starts an empty problem.
    pub fn builder() -> ProblemBuilder {
        ProblemBuilder::default()
    }

    /// The items, primary and secondary, in the order of declaration.
    pub fn items(&self) -> impl ExactSizeIterator<Item = ItemId> + Clone + use<> {
        (0..self.items.len()).map(ItemId::new)
    }

    /// The options, in the order of declaration.
    pub fn options(&self) -> impl ExactSizeIterator<Item = OptionId> + Clone + use<> {
        (0..self.entries.len()).map(OptionId::new)
    }

    /// The items that an option covers.
    ///
    /// # Panics
    /// If this problem has no such option.
    pub fn items_of(&self, option: OptionId) -> impl ExactSizeIterator<Item = ItemId> + Clone {
        self.entries(option).iter().map(|entry| entry.item)
    }

    /// The name that an item was declared with.
    pub fn item_name(&self, item: ItemId) -> &str {
        name_in(&self.names.items, item.index())
    }

    pub(crate) fn sum_name(&self, sum: SumId) -> &str {
        name_in(&self.names.sums, sum.index())
    }

    pub(crate) fn colour_name(&self, colour: ColourId) -> &str {
        name_in(&self.names.colours, colour.index())
    }

    #[inline]
    pub(crate) fn item(&self, item: ItemId) -> Item {
        self.items[item.index()]
    }

    pub(crate) fn primary_items(&self) -> impl Iterator<Item = ItemId> + Clone {
        self.items().filter(|&item| self.item(item).primary)
    }

    pub(crate) fn secondary_items(&self) -> impl Iterator<Item = ItemId> + Clone {
        self.items().filter(|&item| !self.item(item).primary)
    }

    pub(crate) fn sums(&self) -> impl ExactSizeIterator<Item = SumId> + Clone + use<> {
        (0..self.sums.len()).map(SumId::new)
    }

    pub(crate) fn range(&self, sum: SumId) -> SumRange {
        self.sums[sum.index()]
    }

    #[inline]
    pub(crate) fn entries(&self, option: OptionId) -> &[Entry] {
        &self.entries[option.index()]
    }

    #[inline]
    pub(crate) fn amounts(&self, option: OptionId) -> &[Amount] {
        &self.amounts[option.index()]
    }

    /// The options that have a primary item, and no item that must stay uncovered.
    pub(crate) fn usable_options(&self) -> impl Iterator<Item = OptionId> + Clone {
        self.options().filter(|option| self.usable[option.index()])
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.entries.values().len()
    }

    pub(crate) fn has_sums(&self) -> bool {
        !self.sums.is_empty()
    }

    pub(crate) fn has_bounds(&self) -> bool {
        self.items.iter().any(|item| item.is_bounded())
    }

    pub(crate) fn has_colours(&self) -> bool {
        self.entries.values().iter().any(|entry| entry.colour_code != 0)
    }

    /// A primary item that cannot be covered as often as it must be.
    pub(crate) fn item_short_of_options(&self) -> Option<ItemId> {
        let mut options = vec![0; self.items.len()];
        self.usable_options()
            .flat_map(|option| self.items_of(option))
            .for_each(|item| options[item.index()] += 1);
        self.items().find(|&item| options[item.index()] < self.item(item).low)
    }

    /// No solution has more options than this.
    pub(crate) fn longest_solution(&self) -> usize {
        let covers: usize =
            self.items.iter().filter(|item| item.primary).map(|item| item.high as usize).sum();
        covers.min(self.entries.len())
    }
}
