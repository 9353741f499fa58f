//! The only way to make a [`Problem`]. A call that fails leaves the builder as it was.

use std::fmt::Display;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::names::{self, Kind};
use super::scale::{self, Magnitude};
use super::{Amount, ColourId, Decimal, Entry, Item, ItemId, OptionId, Part, Problem, SumId, Term};
use crate::error::{Error, Result};
use crate::limits;

/// Collects the items, sums and options of a [`Problem`], refusing whatever is malformed.
///
/// The names of items and sums must be distinct and without spaces, `|` or `:`, so that every problem can
/// be written in the DLX format. Ids are plain numbers, and mean something only to the builder that gave
/// them out.
///
/// ```
/// use gavotte::{Problem, Solver};
///
/// // Two or three coins that make 7.
/// let mut builder = Problem::builder();
/// let coins = builder.primary_between("coins", 2..=3)?;
/// let value = builder.sum("value", 7..=7)?;
/// for coin in 1..=6 {
///     builder.option([coins.into(), value.adding(coin)])?;
/// }
/// let report = Solver::new(&builder.build()).count();
/// assert_eq!(report.total(), Some(&4.into()));
/// # Ok::<(), gavotte::Error>(())
/// ```
///
/// # Without names
///
/// Anything may be left unnamed, beside things with names. The finished problem labels the third item
/// `_i3`, and likewise sums `_s3` and colours `_c3`, with more underscores if a name has that shape.
///
/// ```
/// let mut builder = gavotte::Problem::builder();
/// let (first, second) = (builder.primary("first")?, builder.unnamed_primary()?);
/// builder.option([first, second])?;
/// assert_eq!(builder.build().to_string(), "first _i2\nfirst _i2\n");
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ProblemBuilder {
    problem: Problem,
    nameless: bool,
    declared: FxHashMap<Box<str>, Named>,
    colours: FxHashMap<Box<str>, ColourId>,
    /// The last call of `option` that mentioned each item and each sum, to notice repeats.
    item_seen: Vec<u64>,
    sum_seen: Vec<u64>,
    calls: u64,
    sums: Vec<OpenSum>,
    cost_magnitude: Magnitude,
    /// The places of each amount in `problem`, which has only their digits until it is built. Any past the end are 0.
    amount_places: Vec<u8>,
    entries: Vec<Entry>,
    /// Those of the option in hand, each with its sum's magnitude if the option is taken.
    amounts: Vec<(SumId, Decimal, Magnitude)>,
}

/// A sum whose last decimal place is not known yet.
#[derive(Clone, Copy, Debug)]
struct OpenSum {
    bounds: [Decimal; 2],
    magnitude: Magnitude,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Named {
    Item(ItemId),
    Sum(SumId),
}

type Name<'a> = Option<&'a dyn Display>;

const SECONDARY: Item = Item { primary: false, low: 0, high: 1 };

impl ProblemBuilder {
    /// A builder that never formats the names it is given, for problems that nobody will see.
    pub(crate) fn nameless() -> Self {
        Self { nameless: true, ..Self::default() }
    }

    /// A nameless builder that knows the colours of another problem.
    pub(crate) fn nameless_like(other: &Problem) -> Self {
        let mut builder = Self::nameless();
        other.colours().for_each(|_| builder.problem.names.push(Kind::Colour, None));
        builder
    }

    pub(crate) fn find(&self, name: &str) -> Option<Named> {
        self.declared.get(name).copied()
    }

    pub(crate) fn is_primary(&self, item: ItemId) -> bool {
        self.problem.item(item).primary
    }

    /// Declares an item that every solution covers exactly once.
    pub fn primary(&mut self, name: impl Display) -> Result<ItemId> {
        self.primary_between(name, 1..=1)
    }

    /// Declares an item that every solution covers a number of times within `times`.
    pub fn primary_between(&mut self, name: impl Display, times: RangeInclusive<u32>) -> Result<ItemId> {
        self.add_primary(Some(&name), times)
    }

    /// Declares an item that a solution covers at most once, or any number of times in one colour.
    pub fn secondary(&mut self, name: impl Display) -> Result<ItemId> {
        self.add_item(Some(&name), SECONDARY)
    }

    /// Declares a sum: the amounts of a solution's options add up to a value within `range`.
    pub fn sum(&mut self, name: impl Display, range: RangeInclusive<i64>) -> Result<SumId> {
        self.add_sum(Some(&name), [*range.start(), *range.end()].map(Decimal::from))
    }

    /// Like [`Self::sum`], with bounds that need not be whole. Any sum takes [decimal amounts](SumId::adding_decimal).
    pub fn decimal_sum(&mut self, name: impl Display, range: RangeInclusive<Decimal>) -> Result<SumId> {
        self.add_sum(Some(&name), range.into_inner().into())
    }

    /// The colour of this name, declared at its first use.
    pub fn colour(&mut self, name: impl Display) -> Result<ColourId> {
        self.colour_named(&name.to_string())
    }

    pub(crate) fn colour_named(&mut self, name: &str) -> Result<ColourId> {
        if let Some(&colour) = self.colours.get(name) {
            return Ok(colour);
        }
        names::validate(Kind::Colour, name)?;
        let colour = self.add_colour(Some(name.into()))?;
        self.colours.insert(name.into(), colour);
        Ok(colour)
    }

    /// Like [`Self::primary`], without a name.
    pub fn unnamed_primary(&mut self) -> Result<ItemId> {
        self.add_primary(None, 1..=1)
    }

    /// Like [`Self::primary_between`], without a name.
    pub fn unnamed_primary_between(&mut self, times: RangeInclusive<u32>) -> Result<ItemId> {
        self.add_primary(None, times)
    }

    /// Like [`Self::secondary`], without a name.
    pub fn unnamed_secondary(&mut self) -> Result<ItemId> {
        self.add_item(None, SECONDARY)
    }

    /// Like [`Self::sum`], without a name.
    pub fn unnamed_sum(&mut self, range: RangeInclusive<i64>) -> Result<SumId> {
        self.add_sum(None, [*range.start(), *range.end()].map(Decimal::from))
    }

    /// Like [`Self::decimal_sum`], without a name.
    pub fn unnamed_decimal_sum(&mut self, range: RangeInclusive<Decimal>) -> Result<SumId> {
        self.add_sum(None, range.into_inner().into())
    }

    /// Declares a colour that differs from every other.
    pub fn unnamed_colour(&mut self) -> Result<ColourId> {
        self.add_colour(None)
    }

    /// Adds an option. Each item and each sum may appear in it once. Equal options are distinct.
    ///
    /// It must have a primary item, since a search finds options only through those. An option that needs none
    /// takes one of its own, which may stay uncovered:
    ///
    /// ```
    /// let mut builder = gavotte::Problem::builder();
    /// let donor = builder.secondary("donor")?;
    /// assert!(builder.option([donor]).is_err());
    /// let own = builder.unnamed_primary_between(0..=1)?;
    /// builder.option([donor, own])?;
    /// assert_eq!(gavotte::Solver::new(&builder.build()).count().total(), Some(&2.into()));
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn option<T: Into<Term>>(&mut self, terms: impl IntoIterator<Item = T>) -> Result<OptionId> {
        self.add_option(terms, true)
    }

    /// Like [`Self::option`], under Knuth's rule: one without a primary item keeps its number, and is in no solution.
    pub(crate) fn option_or_ignored<T: Into<Term>>(
        &mut self,
        terms: impl IntoIterator<Item = T>,
    ) -> Result<OptionId> {
        self.add_option(terms, false)
    }

    /// Finishes the problem.
    pub fn build(mut self) -> Problem {
        let places = &self.problem.places.sums;
        if places.iter().any(|&places| places > 0) {
            self.amount_places.resize(self.problem.amounts.values().len(), 0);
            for (amount, own) in self.problem.amounts.values_mut().iter_mut().zip(self.amount_places) {
                amount.value *= 10_i64.pow((places[amount.sum.index()] - own).into());
            }
        }
        self.problem
    }

    fn add_option<T: Into<Term>>(
        &mut self,
        terms: impl IntoIterator<Item = T>,
        needs_primary: bool,
    ) -> Result<OptionId> {
        let option = OptionId::new(next_index(self.problem.entries.len(), limits::OPTIONS, "options")?);
        self.calls += 1;
        self.entries.clear();
        self.amounts.clear();
        let (mut cost, mut cost_magnitude) = (None, self.cost_magnitude);
        for term in terms {
            match term.into().0 {
                Part::Entry(entry) => self.add_entry(entry)?,
                Part::Amount { sum, digits, places } => self.add_amount(sum, Decimal { digits, places })?,
                Part::Cost { digits, places } => {
                    let (added, earlier_places) = (Decimal { digits, places }, cost_magnitude.places());
                    cost_magnitude = (cost_magnitude.adding(added))
                        .map_err(|finest| scale::too_large("the total of the costs", finest))?;
                    let earlier = cost.unwrap_or(0) * 10_i64.pow(cost_magnitude.places() - earlier_places);
                    cost = Some(earlier + added.scaled(cost_magnitude.places()) as i64);
                }
            }
        }
        self.finish_option(option, cost, cost_magnitude, needs_primary).map(|()| option)
    }

    /// Takes the entries and amounts in hand. The cost is counted in the last place of the magnitude, which includes it.
    fn finish_option(
        &mut self,
        option: OptionId,
        cost: Option<i64>,
        cost_magnitude: Magnitude,
        needs_primary: bool,
    ) -> Result<()> {
        let problem = &mut self.problem;
        let earlier = problem.entry_count() + problem.amounts.values().len();
        next_index(earlier + self.entries.len() + self.amounts.len(), limits::TERMS, "terms in all options")?;

        let items = self.entries.iter().map(|entry| problem.items[entry.item.index()]);
        let has_primary = items.clone().any(|item| item.primary);
        if needs_primary && !has_primary {
            let remedy = "give it one of its own, declared with `unnamed_primary_between(0..=1)`";
            return Err(Error::invalid("an option has no primary item", remedy));
        }
        let usable = has_primary && items.into_iter().all(|item| item.high > 0);
        problem.usable.push(usable);
        if cost.is_some() || problem.has_costs() {
            if cost_magnitude.places() > problem.places.costs {
                let factor = 10_i64.pow(cost_magnitude.places() - problem.places.costs);
                problem.costs.iter_mut().for_each(|cost| *cost *= factor);
                problem.places.costs = cost_magnitude.places();
            }
            problem.costs.resize(option.index(), 0);
            problem.costs.push(cost.unwrap_or(0));
            self.cost_magnitude = cost_magnitude;
        }
        problem.entries.push(self.entries.iter().copied());
        for (&(sum, amount, magnitude), place) in self.amounts.iter().zip(problem.amounts.values().len()..) {
            let open = &mut self.sums[sum.index()];
            open.magnitude = magnitude;
            if amount.places > 0 {
                self.amount_places.resize(place, 0);
                self.amount_places.push(amount.places);
                problem.places.sums[sum.index()] = magnitude.finest.places;
                problem.sums[sum.index()] =
                    scale::range(open.bounds, magnitude.places()).expect("`add_amount` has tried it");
            }
        }
        problem
            .amounts
            .push(self.amounts.iter().map(|&(sum, amount, _)| Amount { sum, value: amount.digits }));
        Ok(())
    }

    fn add_primary(&mut self, name: Name, times: RangeInclusive<u32>) -> Result<ItemId> {
        let ((low, high), mention) = (times.into_inner(), mention(name, self.problem.items.len()));
        if high > limits::MULTIPLICITY {
            return Err(Error::too_large(
                format!("the upper bound of `{}`", mention()),
                limits::MULTIPLICITY,
            ));
        }
        ordered(mention, [low, high].map(|bound| i64::from(bound).into()))?;
        self.add_item(name, Item { primary: true, low, high })
    }

    fn add_item(&mut self, name: Name, bounds: Item) -> Result<ItemId> {
        let item = ItemId::new(next_index(self.problem.items.len(), limits::ITEMS, "items")?);
        self.declare(Kind::Item, name, Named::Item(item))?;
        self.problem.items.push(bounds);
        self.item_seen.push(0);
        Ok(item)
    }

    fn add_sum(&mut self, name: Name, bounds: [Decimal; 2]) -> Result<SumId> {
        let mention = mention(name, self.problem.sums.len());
        let too_large = |finest| scale::too_large(&format!("a bound of `{}`", mention()), finest);
        if bounds.iter().any(|bound| !((-limits::SUM).into()..=limits::SUM.into()).contains(bound)) {
            return Err(too_large(Decimal::ZERO));
        }
        ordered(&mention, bounds)?;
        let finest = std::cmp::max_by_key(bounds[0], bounds[1], |bound| bound.places());
        let range = scale::range(bounds, finest.places()).ok_or_else(|| too_large(finest))?;
        let sum = SumId::new(next_index(self.problem.sums.len(), limits::ITEMS, "sums")?);
        self.declare(Kind::Sum, name, Named::Sum(sum))?;
        self.problem.sums.push(range);
        self.problem.places.sums.push(finest.places);
        self.sum_seen.push(0);
        self.sums.push(OpenSum { bounds, magnitude: Magnitude::as_fine_as(finest) });
        Ok(sum)
    }

    fn add_colour(&mut self, name: Option<Box<str>>) -> Result<ColourId> {
        let colour = ColourId::new(next_index(self.problem.colours().len(), limits::ITEMS, "colours")?);
        self.problem.names.push(Kind::Colour, name);
        Ok(colour)
    }

    fn declare(&mut self, kind: Kind, name: Name, named: Named) -> Result<()> {
        let name: Option<Box<str>> = name.filter(|_| !self.nameless).map(|name| name.to_string().into());
        if let Some(name) = &name {
            names::validate(kind, name)?;
            if self.declared.contains_key(name) {
                return Err(Error::invalid(format!("`{name}` is declared twice"), "give each its own name"));
            }
            self.declared.insert(name.clone(), named);
        }
        self.problem.names.push(kind, name);
        Ok(())
    }

    #[inline]
    fn add_entry(&mut self, entry: Entry) -> Result<()> {
        let seen = self.item_seen.get_mut(entry.item.index()).ok_or_else(foreign)?;
        if std::mem::replace(seen, self.calls) == self.calls {
            return Err(repeated(&self.problem.names.mention(Kind::Item, entry.item.index())));
        }
        if entry.colour_code as usize > self.problem.names.count(Kind::Colour) {
            return Err(foreign());
        }
        if entry.colour_code != 0 && self.is_primary(entry.item) {
            let name = self.problem.names.mention(Kind::Item, entry.item.index());
            let remedy = "drop the colour, or declare the item as secondary";
            return Err(Error::invalid(format!("the primary item `{name}` has a colour"), remedy));
        }
        self.entries.push(entry);
        Ok(())
    }

    fn add_amount(&mut self, sum: SumId, amount: Decimal) -> Result<()> {
        let seen = self.sum_seen.get_mut(sum.index()).ok_or_else(foreign)?;
        let name = || self.problem.names.mention(Kind::Sum, sum.index());
        if std::mem::replace(seen, self.calls) == self.calls {
            return Err(repeated(&name()));
        }
        let too_large = |what: &str, finest| scale::too_large(&format!("{what} `{}`", name()), finest);
        let OpenSum { bounds, magnitude } = self.sums[sum.index()];
        let magnitude =
            magnitude.adding(amount).map_err(|finest| too_large("the total of the amounts for", finest))?;
        if amount.places > 0 && scale::range(bounds, magnitude.places()).is_none() {
            return Err(too_large("a bound of", magnitude.finest));
        }
        self.amounts.push((sum, amount, magnitude));
        Ok(())
    }
}

fn next_index(used: usize, limit: usize, what: &str) -> Result<usize> {
    if used < limit { Ok(used) } else { Err(Error::too_large(format!("the number of {what}"), limit)) }
}

fn ordered(name: impl Fn() -> String, [low, high]: [Decimal; 2]) -> Result<()> {
    if low <= high {
        return Ok(());
    }
    let message = format!("the lower bound of `{}`, {low}, is above its upper bound, {high}", name());
    Err(Error::invalid(message, "put the smaller bound first"))
}

/// What a message calls the item or the sum that is about to be declared.
fn mention(name: Name, index: usize) -> impl Fn() -> String {
    move || name.map_or_else(|| names::unnamed(index), ToString::to_string)
}

fn repeated(name: &str) -> Error {
    Error::invalid(format!("`{name}` appears twice in one option"), "name it once")
}

fn foreign() -> Error {
    Error::invalid("an option uses an id from another builder", "declare it with this builder first")
}
