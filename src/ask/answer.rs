//! What a request comes to, and the ways to tell it.

use super::{Question, Request, conflict, json, words};
use crate::count::Count;
use crate::draw::frequencies::{self, HeatMap};
use crate::draw::svg::{Figure, heat_map};
use crate::kinds::{Advice, Kind, Puzzle, with_kind};
use crate::problem::{Assumptions, Decimal};
use crate::solver::{Estimate, Report, Stop};
use crate::text::words::{counted, wrapped};

/// How a [`Request`] ended. Its texts are those that the `gavotte` command prints, and their wording may change between releases.
#[derive(Clone, Debug)]
#[must_use = "only the answer says whether the search was stopped"]
pub struct Answer<'a> {
    pub(super) request: Request<'a>,
    /// A count that was cut off has let go of it.
    pub(super) puzzle: Option<&'a Puzzle>,
    pub(super) content: Content,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "there is one for each request")]
pub enum Content {
    Search(Report, Assumptions),
    Hint(Advice),
    Grade(Option<String>),
    /// The findings were all.
    Told,
}

impl Answer<'_> {
    /// That of the search. An explanation, a hint and a grade have none.
    pub fn report(&self) -> Option<&Report> {
        if let Content::Search(report, _) = &self.content { Some(report) } else { None }
    }

    /// What [`Question::Estimate`] gives.
    pub fn estimate(&self) -> Option<&Estimate> {
        self.report()?.estimate()
    }

    /// What stopped the search before it had all that was asked for. A look for more may end early without one, and so does a
    /// search that has met its gap.
    pub fn stop(&self) -> Option<Stop> {
        let report = self.report()?;
        let has_enough =
            matches!(self.request.question, Question::Solve(limit) if *report.found() >= limit.into());
        report.stop().filter(|&stop| !matches!(stop, Stop::Visitor | Stop::Gap) && !has_enough)
    }

    /// The report's [bound](Report::bound), in the units of the costs that were given.
    pub fn bound(&self) -> Option<Decimal> {
        self.report()?.bound_of(self.puzzle?)
    }

    /// Whether the puzzle is shown to have no solution under the assumptions. For a hint, whatever is taken back.
    pub fn is_unsolvable(&self) -> bool {
        match &self.content {
            Content::Search(report, _) => report.total().is_some_and(Count::is_zero),
            Content::Hint(advice) => advice.is_unsolvable,
            Content::Grade(_) | Content::Told => false,
        }
    }

    /// For people, after any solutions: whether they are all, or any conflict, or else the count, the estimate, the hint, or the puzzle
    /// unsolved. It is whole lines, and empty if there is nothing to say.
    pub fn to_text(&self) -> String {
        let Some(puzzle) = self.puzzle else { return String::new() };
        let Request { number, colour, .. } = self.request;
        match &self.content {
            Content::Search(report, assumptions) => {
                let told = |own| conflict::text(own, puzzle.encode().words(), !assumptions.is_empty());
                self.conclusion(puzzle, report) + &report.conflict().map(told).unwrap_or_default()
            }
            Content::Hint(Advice { verdict, reasons, .. }) => {
                wrapped(&format!("{}: {verdict}.", puzzle.heading(number)), "", "") + reasons
            }
            Content::Grade(grade) => {
                wrapped(&graded(puzzle, number, grade), "", "")
                    + &with_kind!(puzzle, |kind| kind.text(None, colour))
            }
            Content::Told => String::new(),
        }
    }

    fn conclusion(&self, puzzle: &Puzzle, report: &Report) -> String {
        let Request { number, colour, question, .. } = self.request;
        let has_costs = with_kind!(puzzle, |kind| Kind::has_costs(kind));
        if let Some(estimate) = self.estimate() {
            return words::estimate(estimate);
        }
        match (question, report.total()) {
            (Question::Solve(_) | Question::Each, None) if has_costs => {
                words::closing_with_costs(report, self.bound())
            }
            (Question::Solve(limit), _) => words::closing(number, puzzle, report, limit),
            (Question::Sample(_), Some(total)) if !total.is_zero() => words::closing_of_sample(total),
            (Question::Each | Question::Sample(_), Some(_)) => {
                words::closing(number, puzzle, report, u64::MAX)
            }
            (_, Some(total)) => {
                let shares = |counts| frequencies::text(puzzle.encode().words(), total, counts, colour);
                format!("{total}\n{}", report.by_option().map(shares).unwrap_or_default())
            }
            (_, None) => String::new(),
        }
    }

    /// The closing line of `--output json`, or that of a hint. It is empty for an explanation and a grade.
    pub fn to_json(&self) -> String {
        match &self.content {
            Content::Search(report, _) => {
                json::closing(self.request.number, self.puzzle, report.method(), report)
            }
            Content::Hint(advice) => advice.json.clone(),
            Content::Grade(_) | Content::Told => String::new(),
        }
    }

    /// The puzzle unsolved, if it was graded or has no solution; or else a heat map of frequencies, if it has cells.
    pub fn figure(&self) -> Option<Figure> {
        let (puzzle, number) = (self.puzzle?, self.request.number);
        let unsolved = |caption: String| Some(with_kind!(puzzle, |kind| kind.figure(None, &caption)));
        match &self.content {
            Content::Grade(grade) => unsolved(graded(puzzle, number, grade)),
            _ if self.is_unsolvable() => unsolved(words::caption_of_unsolvable(number, puzzle)),
            _ => {
                let (total, counts) = (self.report()?.total()?, self.report()?.by_option()?);
                let caption = format!("{}: {}", puzzle.heading(number), counted(total, "solution"));
                Some(heat_map::figure(&caption, &HeatMap::new(puzzle.encode().words(), total, counts)?))
            }
        }
    }

    /// What to say beside the results: that the search was cut short, or why there is no solution.
    pub fn remark(&self) -> Option<String> {
        let is_notable = self.stop().is_some() || self.is_unsolvable();
        is_notable.then(|| words::remark(self.request.number, self.puzzle?, self.report()?)).flatten()
    }

    /// The method, the symmetries, the nodes, the time and the plan, in one line. After a count this may take a short
    /// look for symmetries that it did without.
    pub fn statistics(&self) -> Option<String> {
        let Content::Search(report, assumptions) = &self.content else { return None };
        let settings = self.request.settings(assumptions);
        let look = |puzzle: &Puzzle| with_kind!(puzzle, |kind| settings.solver(kind).unused_group(report));
        let unused_group = self.puzzle.filter(|_| self.request.is_count()).and_then(look);
        Some(words::statistics(self.request.number, report, unused_group))
    }
}

impl Report {
    pub(super) fn bound_of(&self, puzzle: &Puzzle) -> Option<Decimal> {
        self.bound().map(|bound| puzzle.encode().problem().in_cost_units(bound))
    }
}

fn graded(puzzle: &Puzzle, number: usize, grade: &Option<String>) -> String {
    puzzle.heading(number) + &grade.as_ref().map(|grade| format!(": {grade}")).unwrap_or_default()
}
