//! A problem as DLX text, which reads back with the same options and solutions.

use std::fmt;

use itertools::Itertools;

use crate::problem::Problem;
use crate::text::dlx::bounded;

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
    fn unused_name(&self) -> String {
        let names =
            self.items().map(|item| self.item_name(item)).chain(self.sums().map(|sum| self.sum_name(sum)));
        let longest = names.filter(|name| name.starts_with("never")).map(str::len).max();
        "never".to_owned() + &"_".repeat(longest.map_or(0, |length| length + 1 - "never".len()))
    }
}
