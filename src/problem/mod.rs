//! The exact-cover problem: immutable, and valid because only its builder can make one.

mod assumptions;
mod builder;
mod check;
mod decimal;
pub(crate) mod fields;
mod ids;
mod names;
mod proof;
mod scale;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use assumptions::Assumptions;
pub(crate) use builder::Named;
pub use builder::ProblemBuilder;
pub use decimal::Decimal;
pub(crate) use decimal::with_point;
pub(crate) use ids::{Amount, Entry, Part};
pub use ids::{ColourId, ItemId, OptionId, SumId, Term};
pub(crate) use names::check_decoded;
use names::{Kind, Names};
pub use proof::Proof;
pub(crate) use proof::Weighed;

use crate::cached::Cached;
use crate::jagged::Jagged;

/// Items to cover, and options that cover them.
///
/// A solution is a set of options such that
/// - each *primary* item is covered a number of times within its bounds (once, unless stated);
/// - each *secondary* item is covered at most once, or any number of times in one colour;
/// - each *sum* of the options' amounts lies within its range.
///
/// The builder refuses an option without a primary item; one in a file is never part of a solution. If options have
/// [costs](Term::cost), a solver shows the cheapest solutions first.
///
/// Costs and amounts may be [decimals](Decimal). Methods that return an `i64` then count in the last decimal place that
/// is used; see [`cost_places`](Self::cost_places) and [`sum_places`](Self::sum_places).
///
/// Make one with [`Problem::builder`], or [parse](str::parse) Knuth's DLX format, which is also how a
/// problem is displayed. Everything that was declared can be read back:
///
/// ```
/// let problem: gavotte::Problem = "1:2|A | x | 0:9|total \n A x:red total:4".parse()?;
/// let (item, option) = (problem.items().next().unwrap(), problem.options().next().unwrap());
/// assert!(problem.is_primary(item) && problem.bounds(item) == (1..=2));
///
/// let (x, colour) = problem.colours_of(option).next().unwrap();
/// assert_eq!((problem.item_name(x), problem.colour_name(colour)), ("x", "red"));
///
/// let (sum, amount) = problem.amounts_of(option).next().unwrap();
/// assert_eq!((problem.sum_name(sum), problem.sum_range(sum), amount), ("total", 0..=9, 4));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    items: Vec<Item>,
    sums: Vec<SumRange>,
    entries: Jagged<Entry>,
    amounts: Jagged<Amount>,
    /// By option; empty if none has a cost.
    costs: Vec<i64>,
    places: scale::Places,
    usable: Vec<bool>,
    names: Names,
    /// By option; empty unless its file names the options.
    labels: Arc<[Box<str>]>,
    /// Whether the costs are the negative of an objective that its file maximises.
    is_maximised: bool,
    fields: Cached<Option<fields::Fields>>,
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

    /// The items that an option covers in a colour, each with that colour.
    ///
    /// # Panics
    /// If this problem has no such option.
    pub fn colours_of(&self, option: OptionId) -> impl Iterator<Item = (ItemId, ColourId)> + Clone {
        self.entries(option).iter().filter_map(|entry| Some((entry.item, entry.colour()?)))
    }

    /// The sums that an option adds to, each with the amount, counted in the sum's [last place](Self::sum_places).
    ///
    /// # Panics
    /// If this problem has no such option.
    pub fn amounts_of(&self, option: OptionId) -> impl ExactSizeIterator<Item = (SumId, i64)> + Clone {
        self.amounts(option).iter().map(|amount| (amount.sum, amount.value))
    }

    /// Whether any option was given a cost, be it 0.
    pub fn has_costs(&self) -> bool {
        !self.costs.is_empty()
    }

    /// What some distinct options, such as a solution, cost together. An option without a cost has the cost 0.
    ///
    /// If costs have decimals, this counts in their last place; [`in_cost_units`](Self::in_cost_units) puts the point back.
    pub fn cost_of(&self, options: &[OptionId]) -> i64 {
        options.iter().map(|&option| self.cost(option)).fold(0, i64::saturating_add)
    }

    #[inline]
    pub(crate) fn cost(&self, option: OptionId) -> i64 {
        self.costs.get(option.index()).copied().unwrap_or(0)
    }

    /// The same problem with other costs: its cheapest solutions have the most of these options.
    pub(crate) fn preferring(&self, options: impl Iterator<Item = OptionId>) -> Self {
        let mut costs = vec![0; self.entries.len()];
        options.for_each(|option| costs[option.index()] = -1);
        Self { costs, places: scale::Places { costs: 0, ..self.places.clone() }, ..self.clone() }
    }

    /// The same problem with its options in another order.
    pub(crate) fn reordered(&self, options: &[OptionId]) -> Self {
        let (mut entries, mut amounts) = (Jagged::default(), Jagged::default());
        for &option in options {
            entries.push(self.entries(option).iter().copied());
            amounts.push(self.amounts(option).iter().copied());
        }
        let costs = options.iter().filter_map(|option| self.costs.get(option.index()).copied()).collect();
        let usable = options.iter().map(|&option| self.is_usable(option)).collect();
        let (items, sums, names) = (self.items.clone(), self.sums.clone(), self.names.clone());
        let places = self.places.clone();
        Self { items, sums, entries, amounts, costs, places, usable, names, ..Self::default() }
    }

    /// The sums, in the order of declaration.
    pub fn sums(&self) -> impl ExactSizeIterator<Item = SumId> + Clone + use<> {
        (0..self.sums.len()).map(SumId::new)
    }

    /// The colours, in the order of declaration.
    pub fn colours(&self) -> impl ExactSizeIterator<Item = ColourId> + Clone + use<> {
        (0..self.names.count(Kind::Colour)).map(ColourId::new)
    }

    /// Whether an item is primary rather than secondary.
    ///
    /// # Panics
    /// If this problem has no such item.
    pub fn is_primary(&self, item: ItemId) -> bool {
        self.item(item).primary
    }

    /// How often a solution covers an item. A secondary item has `0..=1`, which one colour may exceed.
    ///
    /// # Panics
    /// If this problem has no such item.
    pub fn bounds(&self, item: ItemId) -> RangeInclusive<u32> {
        self.item(item).low..=self.item(item).high
    }

    /// The values that a sum may have, counted in its [last place](Self::sum_places).
    ///
    /// # Panics
    /// If this problem has no such sum.
    pub fn sum_range(&self, sum: SumId) -> RangeInclusive<i64> {
        self.range(sum).low..=self.range(sum).high
    }

    /// The name that an item was declared with, or else its [label](ProblemBuilder#without-names).
    pub fn item_name(&self, item: ItemId) -> &str {
        self.names.get(Kind::Item, item.index())
    }

    /// What the file calls an option: its label in a table, or its variable in an MPS or OPB file. It may be any text.
    pub fn option_label(&self, option: OptionId) -> Option<&str> {
        self.labels.get(option.index()).map(|label| &**label)
    }

    /// The same problem with a label for each option.
    pub(crate) fn labelled(self, labels: impl Iterator<Item = String>) -> Self {
        Self { labels: labels.map(String::into_boxed_str).collect(), ..self }
    }

    /// The same problem, knowing whether its costs are the negative of an objective that its file maximises.
    pub(crate) fn maximising(self, is_maximised: bool) -> Self {
        Self { is_maximised, ..self }
    }

    /// The value of that objective for these options, if there is one.
    pub(crate) fn maximised_value(&self, options: &[OptionId]) -> Option<Decimal> {
        self.is_maximised.then(|| self.in_cost_units(self.cost_of(options)).negated())
    }

    /// The name that a sum was declared with, or else its label.
    pub fn sum_name(&self, sum: SumId) -> &str {
        self.names.get(Kind::Sum, sum.index())
    }

    /// The name that a colour was declared with, or else its label.
    pub fn colour_name(&self, colour: ColourId) -> &str {
        self.names.get(Kind::Colour, colour.index())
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

    /// Whether this is an option that has a primary item, and no item that must stay uncovered.
    pub(crate) fn is_usable(&self, option: OptionId) -> bool {
        self.usable.get(option.index()) == Some(&true)
    }

    pub(crate) fn usable_options(&self) -> impl Iterator<Item = OptionId> + Clone {
        self.options().filter(|&option| self.is_usable(option))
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

    /// By item, whether any of these options gives it a colour.
    pub(crate) fn coloured_by(&self, options: impl Iterator<Item = OptionId>) -> Vec<bool> {
        let mut is_coloured = vec![false; self.items.len()];
        for (item, _) in options.flat_map(|option| self.colours_of(option)) {
            is_coloured[item.index()] = true;
        }
        is_coloured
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
        let covers = self.items.iter().filter(|item| item.primary).map(|item| item.high as usize);
        covers.fold(0, usize::saturating_add).min(self.entries.len())
    }
}
