//! A solution of a puzzle of any kind.

use std::any::Any;
use std::fmt;

use super::{Request, json};
use crate::count::Count;
use crate::draw::svg::Figure;
use crate::kinds::{Encodes, Kind, Puzzle};
use crate::problem::{Decimal, OptionId};

/// One solution, while it is being shown.
#[derive(Clone, Copy)]
pub struct Solution<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) request: &'a Request<'a>,
    pub(super) parts: &'a dyn AnyParts,
    pub(super) number: u64,
    pub(super) is_optimal: Option<bool>,
    pub(super) orbit: Option<&'a Count>,
}

impl Solution<'_> {
    /// Its place among those shown, from 1. An [incumbent](crate::Finding::Incumbent) has 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The options of the puzzle's [matrix](Puzzle::encode) that stand for its parts, in their order.
    pub fn options(&self) -> Vec<OptionId> {
        self.parts.options()
    }

    /// Its bones, pieces or options, if they are of this type: see [`Model::Part`](crate::Model::Part).
    pub fn parts<Part: Clone + 'static>(&self) -> Option<Vec<Part>> {
        (0..).map_while(|place| self.parts.get(place)).map(|part| part.downcast_ref().cloned()).collect()
    }

    /// In the units of the costs that were given. `None` if the puzzle has none.
    pub fn cost(&self) -> Option<Decimal> {
        self.parts.cost()
    }

    /// Whether it is proved to be the next cheapest, or is only the best so far. `None` without costs, and for a draw.
    pub fn is_optimal(&self) -> Option<bool> {
        self.is_optimal
    }

    /// For a [distinct](Request::distinct) request: how many solutions its class has. An incumbent has none.
    pub fn orbit(&self) -> Option<&Count> {
        self.orbit
    }

    /// Such as "Puzzle 1, solution 2, cost 90".
    pub fn caption(&self) -> String {
        let cost = self.cost().map(|cost| format!(", cost {cost}")).unwrap_or_default();
        let doubt = if self.is_optimal == Some(false) { " (the best so far)" } else { "" };
        let class = self.orbit.map(|orbit| format!(", in a class of {orbit}")).unwrap_or_default();
        format!("{}, solution {}{class}{cost}{doubt}", self.puzzle.heading(self.request.number), self.number)
    }

    /// Lines for a font of fixed width. The look may change between releases.
    pub fn to_text(&self) -> String {
        self.parts.text(self.request.colour)
    }

    /// A picture, under a caption that may be empty.
    pub fn figure(&self, caption: &str) -> Figure {
        self.parts.figure(caption)
    }

    /// The line that `gavotte solve --output json` prints.
    pub fn to_json(&self) -> String {
        self.parts.json(self)
    }
}

impl fmt::Debug for Solution<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.to_json().trim_end())
    }
}

/// A solution in its own kind's terms. Most are only drawn, so the puzzle is encoded only on demand.
pub struct Parts<'a, K: Kind> {
    pub kind: &'a K,
    pub parts: &'a [K::Part],
    pub encoding: &'a dyn Fn() -> &'a dyn Encodes<K::Part>,
}

/// [`Parts`] of any kind.
pub trait AnyParts {
    fn get(&self, place: usize) -> Option<&dyn Any>;
    fn options(&self) -> Vec<OptionId>;
    fn cost(&self) -> Option<Decimal>;
    fn text(&self, has_colour: bool) -> String;
    fn figure(&self, caption: &str) -> Figure;
    fn json(&self, solution: &Solution) -> String;
}

impl<K: Kind> AnyParts for Parts<'_, K> {
    fn get(&self, place: usize) -> Option<&dyn Any> {
        self.parts.get(place).map(|part| part as _)
    }

    fn options(&self) -> Vec<OptionId> {
        self.parts.iter().filter_map(|part| (self.encoding)().option_for(part)).collect()
    }

    fn cost(&self) -> Option<Decimal> {
        let encoding = self.kind.has_costs().then(self.encoding)?;
        let problem = encoding.problem();
        Some(problem.in_cost_units(problem.cost_of(&encoding.all_options(self.parts))))
    }

    fn text(&self, has_colour: bool) -> String {
        self.kind.text(Some(self.parts), has_colour)
    }

    fn figure(&self, caption: &str) -> Figure {
        self.kind.figure(Some(self.parts), caption)
    }

    fn json(&self, solution: &Solution) -> String {
        json::solution(solution, self.kind.to_json(self.parts))
    }
}
