//! Deductions in cells, digits and regions.

use itertools::Itertools;

use super::encode::{Addend, Extra, Meaning};
use super::model::Encoded;
use super::region::Region;
use super::{Cell, Grid};
use crate::kinds::{Encodes, Kind};
use crate::problem::{ItemId, OptionId, Problem, SumId};
use crate::text::vocabulary::{Place, Vocabulary, amount};
use crate::text::words::listed;

/// So many digits in cells are named in one step.
const MOST_NAMED: usize = 24;

impl Grid {
    /// "a 7", "an 8".
    fn one(&self, digit: u8) -> String {
        let symbol = self.symbol(digit);
        let has_vowel =
            symbol.starts_with('8') || ["11", "18"].contains(&&*symbol) || "AEFHILMNORSX".contains(&symbol);
        format!("{} {symbol}", if has_vowel { "an" } else { "a" })
    }
}

impl Encoded<'_> {
    fn meaning(&self, item: ItemId) -> Meaning {
        self.encoding.items[item.index()]
    }

    fn region(&self, place: usize) -> &Region {
        &self.grid.frame.regions[place]
    }

    fn combination(&self, region: usize, row: usize) -> String {
        let region = self.region(region);
        let digits = region.combination(row).iter().map(|&digit| self.grid.symbol(digit)).join(" ");
        if region.has_sets() { format!("{{{digits}}}") } else { format!("({digits})") }
    }
}

impl Vocabulary for Encoded<'_> {
    fn problem(&self) -> &Problem {
        &self.encoding.problem
    }

    fn option(&self, option: OptionId) -> String {
        match self.encoding.extra(option) {
            Some(Extra::Combination { region, row }) => {
                format!("{} in {}", self.combination(region, row), self.region(region))
            }
            Some(Extra::SharedSum { value, .. }) => format!("a shared sum of {value}"),
            None => self.grid.describe(self.encoding.placements.values()[option.index()]),
        }
    }

    fn row_name(&self, option: OptionId) -> String {
        self.option(option)
    }

    fn place(&self, item: ItemId) -> Option<Place> {
        let Meaning::Cell(cell) = self.meaning(item) else { return None };
        Some(Place { layer: 0, row: cell.row(), column: cell.column() })
    }

    fn mark(&self, option: OptionId, _: ItemId) -> String {
        self.encoding.placement(option).map(|own| self.grid.symbol(own.digit)).unwrap_or_default()
    }

    fn opening(&self, has_colour: bool) -> String {
        self.grid.text(None, has_colour)
    }

    fn obstacle(&self) -> Option<String> {
        self.grid.why_unsolvable()
    }

    fn picture(&self, chosen: &[OptionId], has_colour: bool) -> String {
        self.grid.text(Some(&self.parts(chosen)), has_colour)
    }

    fn is_numbered(&self) -> bool {
        false
    }

    fn item(&self, item: ItemId) -> String {
        match self.meaning(item) {
            Meaning::Cell(cell) => cell.to_string(),
            Meaning::Count(region, _) if *self.problem().bounds(item).end() > 1 => {
                self.region(region).to_string()
            }
            Meaning::Digit(region, digit) | Meaning::Count(region, digit) => {
                format!("the {} of {}", self.grid.symbol(digit), self.region(region))
            }
            Meaning::Combination(region) => self.region(region).to_string(),
            Meaning::SharedSum => "the shared sum".to_owned(),
            Meaning::Guard(region) => format!("what the rules of {} allow", self.region(region)),
        }
    }

    fn way(&self, item: ItemId) -> &'static str {
        match self.meaning(item) {
            Meaning::Cell(_) => "digit",
            Meaning::Digit(..) | Meaning::Count(..) | Meaning::Guard(_) => "place",
            Meaning::Combination(_) => "combination",
            Meaning::SharedSum => "value",
        }
    }

    fn givens(&self) -> Vec<OptionId> {
        let givens = self.grid.givens.iter().enumerate();
        givens.filter_map(|(position, given)| self.encoding.option_at(position, (*given)?)).collect()
    }

    fn goes_without_saying(&self, option: OptionId) -> bool {
        self.grid.frame.has_stars && self.encoding.placement(option).is_some_and(|own| own.digit == 0)
    }

    fn any_of(&self, options: &[OptionId]) -> Option<String> {
        let placements = options.iter().filter_map(|&option| self.encoding.placement(option)).collect_vec();
        if placements.is_empty() || placements.len() > MOST_NAMED {
            return None;
        }
        // Cells that lose the same digits share a phrase.
        let mut groups: Vec<(Vec<u8>, Vec<Cell>)> = Vec::new();
        for own in placements.chunk_by(|one, other| one.cell == other.cell) {
            let digits = own.iter().map(|own| own.digit).collect_vec();
            match groups.iter_mut().find(|group| group.0 == digits) {
                Some(group) => group.1.push(own[0].cell),
                None => groups.push((digits, vec![own[0].cell])),
            }
        }
        let phrases = groups.into_iter().map(|(digits, cells)| {
            format!(
                "{} in {}",
                listed(digits.into_iter().map(|digit| self.grid.symbol(digit)), "or"),
                listed(cells, "or")
            )
        });
        let others = options.iter().filter(|&&option| self.encoding.placement(option).is_none());
        let others = match others.at_most_one() {
            Ok(other) => other.map(|&other| self.option(other)),
            Err(others) => Some(format!("{} of the cages' combinations", others.count())),
        };
        Some(phrases.chain(others).join(", or "))
    }

    fn last_way(&self, item: ItemId, option: OptionId) -> String {
        match (self.meaning(item), self.encoding.placement(option)) {
            (Meaning::Cell(cell), Some(own)) => format!("{cell} can take only {}", self.grid.one(own.digit)),
            (Meaning::Digit(region, digit) | Meaning::Count(region, digit), Some(own)) => {
                format!("in {}, only {} can take {}", self.region(region), own.cell, self.grid.one(digit))
            }
            (Meaning::Digit(region, digit), None) => {
                format!(
                    "no cell of {} can take {}, which leaves {}",
                    self.region(region),
                    self.grid.one(digit),
                    self.option(option)
                )
            }
            (Meaning::Combination(_), _)
                if let Some(Extra::Combination { region, row }) = self.encoding.extra(option) =>
            {
                format!("{} can hold only {}", self.region(region), self.combination(region, row))
            }
            _ => format!("{} has one {} left: {}", self.item(item), self.way(item), self.option(option)),
        }
    }

    fn every_way(&self, item: ItemId, others: &[ItemId]) -> Option<String> {
        let digit_of = |item| match self.meaning(item) {
            Meaning::Digit(region, digit) | Meaning::Count(region, digit) => Some((region, digit)),
            _ => None,
        };
        let digits = others.iter().copied().filter_map(digit_of).collect_vec();
        let any_digit = listed(digits.iter().map(|&(_, digit)| self.grid.one(digit)), "or");
        match (self.meaning(item), digit_of(item)) {
            (Meaning::Combination(cage), _) if digits.len() == others.len() => {
                Some(format!("no combination for {} has {any_digit}", self.region(cage)))
            }
            // All that is left to cover the digit are the combinations that lack it.
            (_, Some((cage, digit)))
                if others.iter().any(|&other| matches!(self.meaning(other), Meaning::Combination(_))) =>
            {
                let further = if digits.is_empty() {
                    String::new()
                } else {
                    format!(", and no combination without it has {any_digit}")
                };
                Some(format!("no cell of {} can take {}{further}", self.region(cage), self.grid.one(digit)))
            }
            (_, Some((region, digit)))
                if digits.len() == others.len() && digits.iter().all(|other| other.1 == digit) =>
            {
                let regions = listed(digits.iter().map(|&(other, _)| self.region(other)), "and");
                Some(format!("in {}, {} must be in {regions}", self.region(region), self.grid.one(digit)))
            }
            _ => None,
        }
    }

    fn wants(&self, sum: SumId, wanted: (i64, i64)) -> String {
        let ((region, addend), wanted) = (self.encoding.sums[sum.index()], amount(wanted, 0));
        let region = self.region(region);
        match addend {
            Addend::Digits => match region.total(&self.grid.frame) {
                Some(total) => format!("{region} needs {wanted} more to make {total}"),
                None => format!("the empty cells of {region} must add up to {wanted}"),
            },
            Addend::Excess => format!("{region} must come to the shared sum"),
            Addend::Factors(prime) => {
                format!("the empty cells of {region} must have the factor {prime} {wanted} times")
            }
        }
    }
}
