//! Deductions as sentences, in the vocabulary of their puzzle.

use std::fmt::Write;

use itertools::Itertools;

use crate::explain::{Depth, Step};
use crate::problem::{ItemId, OptionId};
use crate::sorting::InOrder;
use crate::text::vocabulary::Vocabulary;
use crate::text::words::{counted, counted_as, spelled};

/// Options ruled out by one step are spelled out, or else numbered, up to this many.
const NAMED: usize = 3;
const NUMBERED: usize = 12;

pub struct Narrator<'a> {
    words: &'a dyn Vocabulary,
    has_colour: bool,
    chosen: Vec<OptionId>,
    /// How many were chosen before the last guess, and when the board was last drawn.
    before_guess: usize,
    drawn: usize,
    steps: usize,
    guesses: usize,
}

impl<'a> Narrator<'a> {
    pub fn new(words: &'a dyn Vocabulary, has_colour: bool) -> Self {
        Self { words, has_colour, chosen: Vec::new(), before_guess: 0, drawn: 0, steps: 0, guesses: 0 }
    }

    /// A step as a numbered line, after a picture of the board if this is where forced moves ran out.
    pub fn tell(&mut self, step: &Step) -> String {
        if let Some(option) = self.unsaid(step) {
            self.chosen.push(option);
            return String::new();
        }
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
            Step::Forced { option, .. } | Step::Assumed { option, is_in: true } => self.chosen.push(option),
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

    /// The option of a step that is not worth telling.
    pub fn unsaid(&self, step: &Step) -> Option<OptionId> {
        let &Step::Forced { option, .. } = step else { return None };
        self.words.goes_without_saying(option).then_some(option)
    }

    fn picture(&mut self) -> String {
        self.drawn = self.chosen.len();
        self.words.picture(&self.chosen, self.has_colour)
    }

    pub fn sentence(&self, step: &Step) -> String {
        let words = self.words;
        match step {
            &Step::Assumed { option, is_in } => {
                format!("Given: {}{}.", if is_in { "" } else { "not " }, words.option(option))
            }
            &Step::Unassumable { option: Some(option) } => {
                format!("Contradiction: {} is given too, and does not fit.", words.option(option))
            }
            Step::Unassumable { option: None } => {
                "Contradiction: something is given that fits nowhere.".to_owned()
            }
            &Step::Forced { item, option, of: 1 } => format!("{}.", words.last_way(item, option)),
            &Step::Forced { item, option, of } => format!(
                "{} needs all of its {} {}s, among them: {}.",
                words.item(item),
                spelled(of),
                words.way(item),
                words.option(option)
            ),
            Step::Sum { sum, wanted, removed } => {
                format!("{}, {}.", words.wants(*sum, *wanted), self.ruling_out(removed))
            }
            Step::Shared { item, others, removed } => match words.every_way(*item, others) {
                Some(reason) => format!("{reason}, {}.", self.ruling_out(removed)),
                None => self.sentence(&Step::Blocked { item: *item, removed: removed.clone() }),
            },
            Step::Paired { items, others, removed } => {
                let [items, others] =
                    [items, others].map(|pair| pair.map(|item| words.item(item)).join(" and "));
                format!("between them, {items} use up {others}, {}.", self.ruling_out(removed))
            }
            Step::Blocked { item, removed } => format!(
                "{} would leave {} no {}: ruled out.",
                self.options(removed),
                words.item(*item),
                words.way(*item)
            ),
            &Step::Guess { item, option, of } => {
                let choice = option.map_or("no more of it".to_owned(), |option| words.option(option));
                format!(
                    "No reason applies, so guess, from {of} ways to go on with {}: {choice}.",
                    words.item(item)
                )
            }
            &Step::Retraction { option } => {
                format!("So the guess was wrong: undo it, and rule out {}.", words.option(option))
            }
            &Step::Searched { option } => format!(
                "Guess {}: only a full search shows that it fails, so rule it out.",
                words.option(option)
            ),
            &Step::Conflict { item, options: 0 } => {
                format!("Contradiction: {} has no {} left.", words.item(item), words.way(item))
            }
            &Step::Conflict { item, options } => format!(
                "Contradiction: {} needs more than its {}.",
                words.item(item),
                counted(options, words.way(item))
            ),
            &Step::SumFails { sum, wanted } => {
                format!("Contradiction: {}, and nothing left gives that.", words.wants(sum, wanted))
            }
            Step::Solved => {
                let guesses = match self.guesses {
                    0 => "no guess, so this is the only solution".to_owned(),
                    1 => "one guess".to_owned(),
                    guesses => format!("{} guesses", spelled(guesses)),
                };
                let listed = self.chosen.iter().in_order().filter(|_| words.is_numbered());
                let options = listed.map(|&option| format!("\n  {}", words.option(option))).join("");
                format!("Solved in {}, with {guesses}.{options}", counted(self.steps - 1, "step"))
            }
        }
    }

    /// Says what an item can choose from.
    pub fn choice(&self, item: ItemId, options: &[OptionId]) -> String {
        let ways = counted_as(options.len(), "possibility", "possibilities");
        format!("{} has {ways} left: {}.", self.words.item(item), self.options(options))
    }

    fn options(&self, options: &[OptionId]) -> String {
        if let Some(named) = self.words.any_of(options) {
            return named;
        }
        let named = options.iter().take(NAMED).map(|&option| self.words.option(option)).join(" or ");
        if options.len() > NAMED { format!("{named} or {} more", options.len() - NAMED) } else { named }
    }

    fn ruling_out(&self, options: &[OptionId]) -> String {
        match (options.len(), self.words.is_numbered()) {
            (many, _) if many <= NAMED || self.words.any_of(options).is_some() => {
                format!("so not {}", self.options(options))
            }
            (many, false) => format!("which rules out {many} placements"),
            (many, true) => {
                let numbers = options.iter().take(NUMBERED).map(|option| option.index() + 1).join(", ");
                format!(
                    "which rules out {many} options: {numbers}{}",
                    if many > NUMBERED { " and more" } else { "" }
                )
            }
        }
    }
}
