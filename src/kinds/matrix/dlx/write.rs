//! A problem as DLX text, which reads back with the same options and solutions.

use std::fmt;

use itertools::Itertools;

use crate::limits;
use crate::problem::{ItemId, OptionId, Problem, SumId};

/// Writes Knuth's DLX format.
impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut head = self.primary_items().map(|item| self.declaration(item)).collect_vec();
        // The format has no empty lines and no line without a primary item; one never covered stands in.
        let is_blank = |option| self.entries(option).is_empty() && self.amounts(option).is_empty();
        let filler = (head.is_empty() || self.options().any(is_blank)).then(|| self.unused_name());
        head.extend(filler.iter().map(|name| bounded("0", "0", name)));
        if self.has_sums() || self.secondary_items().next().is_some() {
            head.push("|".to_owned());
            head.extend(self.secondary_items().map(|item| self.item_name(item).to_owned()));
        }
        head.extend(self.has_sums().then(|| "|".to_owned()));
        head.extend(self.sums().map(|sum| self.sum_declaration(sum)));
        writeln!(out, "{}", head.join(" "))?;
        self.options().try_for_each(|option| match filler.as_ref().filter(|_| is_blank(option)) {
            Some(name) => writeln!(out, "{}", format!("{name} {}", self.describe(option)).trim_end()),
            None => writeln!(out, "{}", self.describe(option)),
        })
    }
}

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

    fn unused_name(&self) -> String {
        let names =
            self.items().map(|item| self.item_name(item)).chain(self.sums().map(|sum| self.sum_name(sum)));
        let longest = names.filter(|name| name.starts_with("never")).map(str::len).max();
        "never".to_owned() + &"_".repeat(longest.map_or(0, |length| length + 1 - "never".len()))
    }
}

fn bounded(low: &str, high: &str, name: &str) -> String {
    if low == high && !low.is_empty() { format!("{low}|{name}") } else { format!("{low}:{high}|{name}") }
}
