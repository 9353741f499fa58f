//! The words in which results about a matrix are told. A plain problem has only its own names; each kind of puzzle has more.

use std::fmt::Debug;

use super::words::listed;
use crate::error::printable;
use crate::limits;
use crate::problem::{Decimal, ItemId, OptionId, Problem, SumId};

/// Where a cell is drawn. All count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Place {
    /// It is 0 on a flat board.
    pub layer: usize,
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

/// Its defaults are the words for a plain problem.
pub trait Vocabulary: Debug + Send + Sync {
    fn problem(&self) -> &Problem;

    fn option(&self, option: OptionId) -> String {
        let label = self.problem().option_label(option).filter(|label| !label.is_empty());
        let meaning = label.map_or_else(|| self.problem().describe(option), printable);
        format!("option {} ({meaning})", option.index() + 1)
    }

    /// What stands beside an option's row in a drawing of the matrix.
    fn row_name(&self, _option: OptionId) -> String {
        String::new()
    }

    /// `None` unless the item is a cell.
    fn place(&self, _item: ItemId) -> Option<Place> {
        None
    }

    /// What an option puts on one of its cells, in a few characters.
    fn mark(&self, _option: OptionId, _cell: ItemId) -> String {
        String::new()
    }

    /// An arrow to where the option goes on from this cell, if its marks do not show that.
    fn arrow(&self, _option: OptionId, _cell: ItemId) -> Option<char> {
        None
    }

    /// The empty puzzle, and what there is to know about it.
    fn opening(&self, _has_colour: bool) -> String {
        String::new()
    }

    /// Why there is no solution, if that needs no deductions.
    fn obstacle(&self) -> Option<String> {
        None
    }

    fn picture(&self, _chosen: &[OptionId], _has_colour: bool) -> String {
        String::new()
    }

    /// Whether options are known by their numbers, for want of pictures.
    fn is_numbered(&self) -> bool {
        true
    }

    fn item(&self, item: ItemId) -> String {
        self.problem().item_name(item).to_owned()
    }

    /// What one of an item's options is called.
    fn way(&self, _item: ItemId) -> &'static str {
        "option"
    }

    /// The options that the puzzle starts with, ascending. They are taken without a word.
    fn givens(&self) -> Vec<OptionId> {
        Vec::new()
    }

    /// Whether a player would not bother to write it down, as with the empty cells around a star.
    fn goes_without_saying(&self, _option: OptionId) -> bool {
        false
    }

    /// Several options with "or" between them, if there is a shorter way than to name each.
    fn any_of(&self, _options: &[OptionId]) -> Option<String> {
        None
    }

    /// Says that an item has only this option left.
    fn last_way(&self, item: ItemId, option: OptionId) -> String {
        format!("{} has one {} left: {}", self.item(item), self.way(item), self.option(option))
    }

    /// Says that all of an item's options cover some others. `None` if those are nothing that a player sees.
    fn every_way(&self, item: ItemId, others: &[ItemId]) -> Option<String> {
        let others = listed(others.iter().map(|&other| self.item(other)), "and");
        Some(format!("every {} for {} covers {others}", self.way(item), self.item(item)))
    }

    /// Says what a sum still needs.
    fn wants(&self, sum: SumId, wanted: (i64, i64)) -> String {
        let (name, places) = (self.problem().sum_name(sum), self.problem().sum_places(sum));
        format!("the options to come must add {} to {name}", amount(wanted, places))
    }
}

/// A range in words, from bounds that count in the last of these decimal places. A sum without a bound on one side has the limit there.
pub fn amount((low, high): (i64, i64), places: u32) -> String {
    let are_open = (low <= -limits::SUM / 2, high >= limits::SUM / 2);
    let [low, high] = [low, high].map(|bound| Decimal::new(bound, places));
    match are_open {
        _ if low == high => low.to_string(),
        (false, true) => format!("at least {low}"),
        (true, false) => format!("at most {high}"),
        _ => format!("between {low} and {high}"),
    }
}

impl Vocabulary for &Problem {
    fn problem(&self) -> &Problem {
        self
    }
}
