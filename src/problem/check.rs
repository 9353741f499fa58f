//! Checks a claimed solution straight from the definition. No engine shares this code.

use itertools::Itertools;

use super::{OptionId, Problem};
use crate::error::{Error, Result};

impl Problem {
    /// Accepts a solution, or names the first rule that it breaks. Messages number options from 1.
    pub fn check(&self, solution: &[OptionId]) -> Result<()> {
        let wrong = |message: String| Err(Error::wrong_answer(message));
        if let Some(option) = solution.iter().duplicates().next() {
            return wrong(format!("option {} is chosen twice", option.index() + 1));
        }
        let mut colours = vec![Vec::new(); self.items.len()];
        let mut totals = vec![0; self.sums.len()];
        for &option in solution {
            if option.index() >= self.entries.len() {
                return wrong(format!("there is no option {}", option.index() + 1));
            }
            if !self.items_of(option).any(|item| self.item(item).primary) {
                return wrong(format!("option {} has no primary item", option.index() + 1));
            }
            self.entries(option).iter().for_each(|entry| colours[entry.item.index()].push(entry.colour_code));
            self.amounts(option).iter().for_each(|amount| totals[amount.sum.index()] += amount.value);
        }
        for (item, colours) in self.items().zip(&colours) {
            let (bounds, times) = (self.item(item), colours.len());
            let one_colour = colours.iter().all_equal_value().is_ok_and(|&code| code != 0);
            if !one_colour && !(bounds.low as usize..=bounds.high as usize).contains(&times) {
                let allowed = match bounds.primary {
                    true => span(bounds.low, bounds.high),
                    false => "at most 1, or any number in one colour".to_owned(),
                };
                let name = self.item_name(item);
                return wrong(format!("`{name}` is covered by {times} of the options; it takes {allowed}"));
            }
        }
        for (sum, total) in self.sums().zip(totals) {
            let range = self.range(sum);
            if !(range.low..=range.high).contains(&total) {
                let name = self.sum_name(sum);
                let [total, low, high] = [total, range.low, range.high].map(|at| self.in_sum_units(sum, at));
                return wrong(format!("`{name}` adds up to {total}, not {}", span(low, high)));
            }
        }
        Ok(())
    }
}

fn span<T: PartialEq + std::fmt::Display>(low: T, high: T) -> String {
    if low == high { low.to_string() } else { format!("{low} to {high}") }
}
