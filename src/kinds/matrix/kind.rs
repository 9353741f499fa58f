//! A plain problem as a kind of puzzle: its parts are its options.

use std::num::NonZeroU32;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::draw::MatrixDrawing;
use crate::draw::svg::{self, Figure};
use crate::error::{Result, printable};
use crate::kinds::{Encodes, Explanation, Kind, Terms, Told};
use crate::problem::{Decimal, OptionId, Problem};
use crate::solver::Solver;
use crate::text::vocabulary::Vocabulary;

/// Labels are padded to a common width, but to no more than this.
const WIDEST_LABELS: usize = 40;

/// Numbered from 1.
#[derive(Deserialize, Serialize)]
pub struct Options {
    options: Option<Vec<NonZeroU32>>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    labels: Option<Vec<String>>,
    /// Of a file that maximises it, and so has its negative for a cost.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    objective: Option<Decimal>,
}

impl Kind for Problem {
    type Json = Options;

    const TERMS: Terms = Terms { verb: "take", noun: "option", is_nested: true };

    fn encoding(&self) -> impl Encodes<OptionId> {
        self
    }

    fn check(&self, options: &[OptionId]) -> Result<()> {
        Self::check(self, options)
    }

    fn text(&self, solution: Option<&[OptionId]>, _: bool) -> String {
        let Some(options) = solution else { return MatrixDrawing::new(self).to_text() };
        let digits = self.options().len().to_string().len() + 2;
        let label = |option| self.option_label(option).map(printable);
        let widest = options.iter().filter_map(|&option| Some(label(option)?.chars().count())).max();
        let width = widest.unwrap_or(0).min(WIDEST_LABELS);
        let line = |&option: &OptionId| {
            let label = label(option).map(|label| format!("{label:width$}  ")).unwrap_or_default();
            format!("{:digits$}: {label}{}\n", option.index() + 1, self.describe(option))
        };
        let objective = self
            .maximised_value(options)
            .map(|value| format!("The objective, which is maximised, is {value}.\n"));
        options.iter().map(line).chain(objective).collect()
    }

    fn figure(&self, solution: Option<&[OptionId]>, _: &str) -> Figure {
        svg::matrix::figure(&solution.into_iter().fold(MatrixDrawing::new(self), MatrixDrawing::solution))
    }

    fn to_json(&self, options: &[OptionId]) -> Options {
        let number = |option: &OptionId| NonZeroU32::MIN.saturating_add(option.index() as u32);
        let labels = options.iter().filter_map(|&option| self.option_label(option)).map(str::to_owned);
        let labels = self.option_label(OptionId::new(0)).map(|_| labels.collect());
        Options {
            options: Some(options.iter().map(number).collect()),
            labels,
            objective: self.maximised_value(options),
        }
    }

    fn parts_in(&self, json: Options) -> Option<Vec<OptionId>> {
        Some(json.options?.into_iter().map(|number| OptionId::new(number.get() as usize - 1)).collect())
    }

    fn tell(&self, &option: &OptionId) -> Told {
        Told(Vocabulary::option(&self, option), (option.index() + 1).into())
    }

    fn has_costs(&self) -> bool {
        Self::has_costs(self)
    }

    fn why_unsolvable(&self) -> Option<String> {
        let item = self.item_short_of_options()?;
        Some(format!("too few options cover `{}`", printable(self.item_name(item))))
    }
}

impl Encodes<OptionId> for &Problem {
    fn parts(&self, options: &[OptionId]) -> Vec<OptionId> {
        options.iter().copied().sorted_unstable().collect()
    }

    fn option_for(&self, option: &OptionId) -> Option<OptionId> {
        Some(*option)
    }
}

impl<'a> Explanation<'a> {
    /// Explains the solver's problem in its own names, whatever its costs. The solver's time limit and interrupt hold.
    pub fn of_problem(solver: &Solver<'a, Problem>) -> Self {
        Self::of(solver)
    }
}
