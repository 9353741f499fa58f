//! Options that a question takes for granted, or does without.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::names::Kind;
use super::{Entry, Item, ItemId, OptionId, Problem};
use crate::cached::Cached;
use crate::error::{Error, Result};
use crate::jagged::Jagged;

/// Options that must be in a solution, and options that must not. They change no option's number.
///
/// Those of a board or a packing are options of the problem that it encodes to. No solution has an option that its
/// problem lacks.
///
/// ```
/// use gavotte::{Assumptions, Problem, Solver};
///
/// let problem: Problem = "A B \n A \n B \n B \n A B".parse()?;
/// let [a, b, other_b, _] = problem.options().collect::<Vec<_>>()[..] else { unreachable!() };
/// let assumptions = Assumptions::new().with(a).without(b);
/// assert_eq!(Solver::new(&problem).assuming(&assumptions).first()?, Some(vec![a, other_b]));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Assumptions {
    pub(crate) with: BTreeSet<OptionId>,
    pub(crate) without: BTreeSet<OptionId>,
}

impl Assumptions {
    /// None yet.
    pub const fn new() -> Self {
        Self { with: BTreeSet::new(), without: BTreeSet::new() }
    }

    pub(crate) fn none() -> &'static Self {
        static NONE: Assumptions = Assumptions::new();
        &NONE
    }

    /// Keeps only the solutions that have this option.
    pub fn with(mut self, option: OptionId) -> Self {
        self.with.insert(option);
        self
    }

    /// Keeps only the solutions that lack this option.
    pub fn without(mut self, option: OptionId) -> Self {
        self.without.insert(option);
        self
    }

    /// Whether nothing is assumed.
    pub fn is_empty(&self) -> bool {
        self.with.is_empty() && self.without.is_empty()
    }

    /// Whether an option is assumed in, and whether out.
    pub(crate) fn of(&self, option: OptionId) -> [bool; 2] {
        [self.with.contains(&option), self.without.contains(&option)]
    }

    /// Names the first assumption that a solution breaks.
    pub(crate) fn check(&self, has: impl Fn(OptionId) -> bool) -> Result<()> {
        let lacking = self.with.iter().find(|&&option| !has(option)).map(|option| (option, "lacks", "in"));
        let extra = self.without.iter().find(|&&option| has(option)).map(|option| (option, "has", "out"));
        lacking.or(extra).map_or(Ok(()), |(option, verb, side)| {
            Err(Error::wrong_answer(format!(
                "it {verb} option {}, which is assumed {side}",
                option.index() + 1
            )))
        })
    }
}

impl Problem {
    /// The problem whose solutions are those that keep the assumptions. An option that is out loses its primary
    /// items, and one that is in gets a new item that nothing else covers.
    ///
    /// Stored files hash this problem, so a change here would make them all foreign.
    pub(crate) fn assuming(&self, assumptions: &Assumptions) -> Cow<'_, Self> {
        if assumptions.is_empty() {
            return Cow::Borrowed(self);
        }
        let (mut items, mut usable, mut names) =
            (self.items.clone(), self.usable.clone(), self.names.clone());
        let mut entries = Jagged::with_capacity(usable.len(), self.entry_count() + assumptions.with.len());
        let mut own_items = assumptions.with.iter().zip(items.len()..).peekable();
        for option in self.options() {
            let is_out = assumptions.without.contains(&option);
            usable[option.index()] &= !is_out;
            let own =
                own_items.next_if(|(assumed, _)| **assumed == option).filter(|_| usable[option.index()]);
            let kept = self.entries(option).iter().filter(|entry| !is_out || !self.is_primary(entry.item));
            entries.push(
                kept.copied().chain(own.map(|(_, item)| Entry { item: ItemId::new(item), colour_code: 0 })),
            );
        }
        for _ in &assumptions.with {
            items.push(Item { primary: true, low: 1, high: 1 });
            names.push(Kind::Item, None);
        }
        let (sums, amounts, costs) = (self.sums.clone(), self.amounts.clone(), self.costs.clone());
        let (places, labels, fields) = (self.places.clone(), self.labels.clone(), Cached::default());
        let is_maximised = self.is_maximised;
        Cow::Owned(Self {
            items,
            sums,
            entries,
            amounts,
            costs,
            places,
            usable,
            names,
            labels,
            is_maximised,
            fields,
        })
    }
}
