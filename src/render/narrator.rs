//! Deductions in words: of bones, cells and regions for a board, and in a problem's own names otherwise.

use std::fmt::Write;

use itertools::Itertools;

use super::{board, counted};
use crate::domino::{Board, Encoding, Meaning, Placement, Rule, spelled};
use crate::explain::{Depth, Step};
use crate::problem::{ItemId, OptionId, Problem, SumId};

/// Options ruled out by one step are spelled out, or else numbered, up to this many.
const NAMED: usize = 3;
const NUMBERED: usize = 12;

pub struct Narrator<'a> {
    problem: &'a Problem,
    board: Option<(&'a Board, &'a Encoding)>,
    has_colour: bool,
    chosen: Vec<OptionId>,
    /// How many were chosen before the last guess, and when the board was last drawn.
    before_guess: usize,
    drawn: usize,
    steps: usize,
    guesses: usize,
}

impl<'a> Narrator<'a> {
    pub fn new(problem: &'a Problem, board: Option<(&'a Board, &'a Encoding)>, has_colour: bool) -> Self {
        Self {
            problem,
            board,
            has_colour,
            chosen: Vec::new(),
            before_guess: 0,
            drawn: 0,
            steps: 0,
            guesses: 0,
        }
    }

    pub fn opening(&self) -> String {
        self.board.map_or_else(String::new, |(board, _)| board::draw(board, &[], self.has_colour, true))
    }

    /// A step as a numbered line, after a picture of the board if this is where forced moves ran out.
    pub fn tell(&mut self, step: &Step) -> String {
        let is_turning_point =
            !matches!(step, Step::Retraction { .. }) && (step.depth() > Depth::Forced || step.is_final());
        let mut text =
            if is_turning_point && self.chosen.len() > self.drawn { self.picture() } else { String::new() };
        self.steps += 1;
        let _ = match step {
            Step::Solved => writeln!(text, "{}", self.sentence(step)),
            _ => writeln!(text, "{:4}. {}", self.steps, self.sentence(step)),
        };
        match *step {
            Step::Forced { option, .. } => self.chosen.push(option),
            Step::Guess { option, .. } => {
                (self.before_guess, self.guesses) = (self.chosen.len(), self.guesses + 1);
                self.chosen.extend(option);
            }
            Step::Searched { .. } => self.guesses += 1,
            Step::Retraction { .. } => {
                self.chosen.truncate(self.before_guess);
                self.drawn = self.chosen.len();
            }
            _ => {}
        }
        text
    }

    fn picture(&mut self) -> String {
        self.drawn = self.chosen.len();
        self.board.map_or_else(String::new, |(board, encoding)| {
            board::draw(board, &encoding.decode(&self.chosen), self.has_colour, false)
        })
    }

    fn sentence(&self, step: &Step) -> String {
        match step {
            &Step::Forced { item, option, of } => {
                format!("{}: {}.", self.why_forced(item, of), self.option(option))
            }
            Step::Sum { sum, wanted, removed } => {
                format!("{}, {}.", self.wants(*sum, *wanted), self.ruling_out(removed))
            }
            Step::Shared { item, other, removed } => {
                format!("{}, {}.", self.why_shared(*item, *other), self.ruling_out(removed))
            }
            Step::Blocked { item, removed } => format!(
                "{} would leave {} no {}: ruled out.",
                self.options(removed),
                self.item(*item),
                self.way(*item)
            ),
            &Step::Guess { item, option, of } => {
                let choice = option.map_or("no more of it".to_owned(), |option| self.option(option));
                format!(
                    "No reason applies, so guess, from {of} ways to go on with {}: {choice}.",
                    self.item(item)
                )
            }
            &Step::Retraction { option } => {
                format!("So the guess was wrong: undo it, and rule out {}.", self.option(option))
            }
            &Step::Searched { option } => format!(
                "Guess {}: only a full search shows that it fails, so rule it out.",
                self.option(option)
            ),
            &Step::Conflict { item, options: 0 } => {
                format!("Contradiction: {} has no {} left.", self.item(item), self.way(item))
            }
            &Step::Conflict { item, options } => format!(
                "Contradiction: {} needs more than its {}.",
                self.item(item),
                counted(options, self.way(item))
            ),
            &Step::SumFails { sum, wanted } => {
                format!("Contradiction: {}, and nothing left gives that.", self.wants(sum, wanted))
            }
            Step::Solved => {
                let guesses = match self.guesses {
                    0 => "no guess, so this is the only solution".to_owned(),
                    1 => "one guess".to_owned(),
                    guesses => format!("{} guesses", spelled(guesses)),
                };
                let listed = self.chosen.iter().sorted().filter(|_| self.board.is_none());
                let options = listed.map(|&option| format!("\n  {}", self.option(option))).join("");
                format!("Solved in {}, with {guesses}.{options}", counted(self.steps - 1, "step"))
            }
        }
    }

    fn meaning(&self, item: ItemId) -> Option<Meaning> {
        self.board.map(|(_, encoding)| encoding.item_meaning(item))
    }

    fn item(&self, item: ItemId) -> String {
        match self.meaning(item) {
            Some(Meaning::SharedSum) => "the shared sum".to_owned(),
            _ => self.problem.item_name(item).to_owned(),
        }
    }

    /// What one of an item's options is called.
    fn way(&self, item: ItemId) -> &'static str {
        match (self.meaning(item), self.board) {
            (Some(Meaning::Cell(_)), Some((board, _))) if board.is_layout() => "partner",
            (Some(Meaning::Cell(_)), _) => "bone",
            (Some(Meaning::Bone(_)), _) => "place",
            (Some(_), _) => "value",
            (None, _) => "option",
        }
    }

    fn option(&self, option: OptionId) -> String {
        match self.board.map(|(_, encoding)| (encoding.placement(option), encoding.shared_value(option))) {
            Some((Some(placement), _)) => placement.to_string(),
            Some((_, Some(value))) => format!("a shared sum of {value}"),
            _ => format!("option {} ({})", option.index() + 1, self.problem.describe(option)),
        }
    }

    fn options(&self, options: &[OptionId]) -> String {
        let named = options.iter().take(NAMED).map(|&option| self.option(option)).join(" or ");
        if options.len() > NAMED { format!("{named} or {} more", options.len() - NAMED) } else { named }
    }

    fn ruling_out(&self, options: &[OptionId]) -> String {
        match (options.len(), self.board) {
            (..=NAMED, _) => format!("so not {}", self.options(options)),
            (many, Some(_)) => format!("which rules out {many} placements"),
            (many, None) => {
                let numbers = options.iter().take(NUMBERED).map(|option| option.index() + 1).join(", ");
                format!(
                    "which rules out {many} options: {numbers}{}",
                    if many > NUMBERED { " and more" } else { "" }
                )
            }
        }
    }

    fn why_forced(&self, item: ItemId, of: usize) -> String {
        match (of, self.way(item)) {
            (1, "place") => format!("{} fits in one place only", self.item(item)),
            (1, "bone") => format!("only one bone fits on {}, and in one way", self.item(item)),
            (1, way) => format!("{} has one {way} left", self.item(item)),
            (_, way) => format!("{} needs all of its {} {way}s, among them", self.item(item), spelled(of)),
        }
    }

    fn why_shared(&self, item: ItemId, other: ItemId) -> String {
        let effect = match (self.meaning(other), self.board) {
            (Some(Meaning::Bone(bone)), _) => format!("uses {bone}"),
            (Some(Meaning::Region(place)), Some((board, _))) => {
                format!("puts the same number into {}", board.regions()[place].place)
            }
            _ => format!("covers {}", self.item(other)),
        };
        match self.meaning(item) {
            Some(Meaning::Cell(cell)) => format!("every way to cover {cell} {effect}"),
            _ => format!("every {} for {} {effect}", self.way(item), self.item(item)),
        }
    }

    fn wants(&self, sum: SumId, (low, high): (i64, i64)) -> String {
        let Some((board, encoding)) = self.board else {
            let amount = if low == high { low.to_string() } else { format!("{low} to {high}") };
            return format!("the options to come must add {amount} to {}", self.problem.sum_name(sum));
        };
        let region = match encoding.sum_meaning(sum) {
            Meaning::Region(place) => &board.regions()[place],
            Meaning::Rest => {
                return "the cells outside the exact sums must take all the other pips".to_owned();
            }
            _ => return "the bones used must carry just the pips that the sums need".to_owned(),
        };
        let covered =
            self.chosen.iter().filter_map(|&option| encoding.placement(option)).flat_map(Placement::cells);
        let open =
            region.cells.len() - covered.filter(|cell| region.cells.binary_search(cell).is_ok()).count();
        let is_sum_chosen = || {
            self.chosen.iter().any(|&option| {
                encoding.shared_value(option).is_some()
                    && self.problem.amounts(option).iter().any(|amount| amount.sum == sum)
            })
        };
        let amount = match region.rule {
            Rule::SharedSum(_) if !is_sum_chosen() => {
                return format!("{} must have the shared sum", region.place);
            }
            Rule::Less(_) => format!("at most {high}"),
            Rule::Greater(_) => format!("at least {low}"),
            _ => low.to_string(),
        };
        format!(
            "{} needs {amount} from {}",
            region.place,
            if open == 1 { "one cell".to_owned() } else { format!("{} cells", spelled(open)) }
        )
    }
}
