//! Adds an option. Its terms are checked and collected first, so that one that is refused changes nothing in the problem.

use super::{OpenSum, ProblemBuilder, next_index};
use crate::error::{Error, Result};
use crate::limits;
use crate::problem::names::Kind;
use crate::problem::scale::{self, Magnitude};
use crate::problem::{Amount, Decimal, Entry, OptionId, Part, SumId, Term};

impl ProblemBuilder {
    pub(super) fn add_option<T: Into<Term>>(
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

fn repeated(name: &str) -> Error {
    Error::invalid(format!("`{name}` appears twice in one option"), "name it once")
}

fn foreign() -> Error {
    Error::invalid("an option uses an id from another builder", "declare it with this builder first")
}
