//! The only way to make a [`Problem`]. A call that fails leaves the builder as it was.

mod options;

use std::fmt::Display;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::names::{self, Kind};
use super::scale::{self, Magnitude};
use super::{ColourId, Decimal, Entry, Item, ItemId, OptionId, Problem, SumId, Term};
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

    /// Declares an item of the same kind and bounds as one of another problem.
    pub(crate) fn item_like(&mut self, other: &Problem, item: ItemId) -> Result<ItemId> {
        self.add_item(None, other.item(item))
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
