//! Options, items and sums as the DLX format spells them. Drawings and messages name them so too.

use itertools::Itertools;

use crate::limits;
use crate::problem::{ItemId, OptionId, Problem, SumId};

impl Problem {
    /// An option as its line in the DLX format.
    ///
    /// # Panics
    /// If this problem has no such option.
    pub fn describe(&self, option: OptionId) -> String {
        let entries = self.entries(option).iter().map(|entry| match entry.colour() {
            Some(colour) => format!("{}:{}", self.item_name(entry.item), self.colour_name(colour)),
            None => self.item_name(entry.item).to_owned(),
        });
        let amounts = self
            .amounts_of(option)
            .map(|(sum, amount)| format!("{}:{}", self.sum_name(sum), self.in_sum_units(sum, amount)));
        let cost = self.has_costs().then(|| format!("|{}", self.in_cost_units(self.cost(option))));
        entries.chain(amounts).chain(cost).join(" ")
    }

    /// An item as the first line of the DLX format declares it.
    pub(crate) fn declaration(&self, id: ItemId) -> String {
        match (self.item(id), self.item_name(id)) {
            (item, name) if item.is_bounded() => bounded(&item.low.to_string(), &item.high.to_string(), name),
            (_, name) => name.to_owned(),
        }
    }

    pub(crate) fn sum_declaration(&self, sum: SumId) -> String {
        // With decimals, the limit that stands for an open end would look like a bound that somebody chose.
        let end = |bound: i64, open: i64| match bound == open && self.sum_places(sum) > 0 {
            true => String::new(),
            false => self.in_sum_units(sum, bound).to_string(),
        };
        let range = self.range(sum);
        bounded(&end(range.low, -limits::SUM), &end(range.high, limits::SUM), self.sum_name(sum))
    }
}

/// A name after its bounds, as in `2|A` or `1:3|A`.
pub fn bounded(low: &str, high: &str, name: &str) -> String {
    if low == high && !low.is_empty() { format!("{low}|{name}") } else { format!("{low}:{high}|{name}") }
}
