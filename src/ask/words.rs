//! What is said to people about a search.

use itertools::Itertools;

use super::numbers::{duration, long_duration, percent};
use crate::count::Count;
use crate::error::printable;
use crate::kinds::Puzzle;
use crate::problem::Decimal;
use crate::solver::{Estimate, Magnitude, Progress, Report, Stop};
use crate::text::words::{counted, counted_as};

impl Puzzle {
    /// Such as "Puzzle 3 (Soma)": a number, and the title on one line without control characters.
    pub fn heading(&self, number: usize) -> String {
        let title = self.title().map(|title| printable(&title.split_whitespace().join(" ")));
        format!("Puzzle {number}{}", title.map(|title| format!(" ({title})")).unwrap_or_default())
    }
}

impl Progress {
    /// How far the search has come, in one line. `seconds_left` is told if the search has no forecast of its own.
    pub fn to_text(&self, seconds_left: Option<f64>) -> String {
        if let Some((kept, needed)) = self.conflict() {
            return format!("no solution: {kept} constraints clash, with {needed} so far known to be needed");
        }
        let standing = match (self.best_cost(), self.bound()) {
            (Some(best), Some(bound)) => {
                let gap = (best.to_f64() - bound.to_f64()) / best.to_f64().abs();
                let gap = if 0.0 < gap && gap < 1.0 {
                    format!(": a gap of {}", percent(gap))
                } else {
                    String::new()
                };
                format!("the best so far costs {best}, and none less than {bound}{gap}")
            }
            (None, Some(bound)) => format!("no solution so far, and none costs less than {bound}"),
            _ => format!("{} so far", counted(self.solutions(), "solution")),
        };
        let Some(share) = self.share_done() else { return standing };
        let left = self.seconds_left().or(seconds_left).filter(|&left| left > 0.0 && left.is_finite());
        let left = left.map(|left| format!(", about {} left", long_duration(Magnitude(left.max(1.0).ln()))));
        format!("{} done, {standing}{}", percent(share), left.unwrap_or_default())
    }
}

pub fn caption_of_unsolvable(number: usize, puzzle: &Puzzle) -> String {
    format!("{}: no solution", puzzle.heading(number))
}

/// What is known when the cheapest solutions have been printed, and the search has not shown that they are all.
pub fn closing_with_costs(report: &Report, bound: Option<Decimal>) -> String {
    match (bound, report.found().to_u64()) {
        (Some(bound), Some(0)) => format!("No solution costs less than {bound}.\n"),
        (Some(bound), Some(proved)) => {
            format!("After the first {proved}, no solution costs less than {bound}.\n")
        }
        (None, Some(1)) => "No solution is cheaper.\n".to_owned(),
        (None, Some(2..)) => "No other solution is cheaper than any of these.\n".to_owned(),
        _ => String::new(),
    }
}

pub fn closing_of_sample(total: &Count) -> String {
    format!("Drawn at random from {}.\n", found(total, false))
}

/// The number of solutions, in words that cannot be taken for a count's.
pub fn estimate(estimate: &Estimate) -> String {
    let time = match (estimate.seconds.map(long_duration), estimate.exact()) {
        (Some(time), Some(_)) => format!("Counting them took {time}"),
        (Some(time), None) => format!("Counting them would take roughly {time}"),
        (None, _) => "How long counting them would take is unknown".to_owned(),
    };
    format!("Solutions: {estimate}. {time}.\n")
}

/// So many solutions, or so many classes if the report is of those.
fn found(count: &Count, are_classes: bool) -> String {
    match are_classes {
        true => counted_as(count, "class of solutions", "classes of solutions"),
        false => counted(count, "solution"),
    }
}

fn symmetries(order: &Count) -> String {
    counted_as(order, "symmetry", "symmetries")
}

/// What is known of further solutions, when up to `limit` were printed.
pub fn closing(number: usize, puzzle: &Puzzle, report: &Report, limit: u64) -> String {
    let (count, group) = (report.found().to_u64().unwrap_or(u64::MAX), report.symmetries());
    let thing = if group.is_some() { "class of solutions" } else { "solution" };
    match (report.total(), group) {
        (Some(_), _) if count == 0 => {
            format!("{}.\n", caption_of_unsolvable(number, puzzle))
        }
        (Some(_), None) if count == 1 => "This is the only solution: it is unique.\n".to_owned(),
        (Some(total), None) => format!("That is all: {}.\n", found(total, false)),
        (Some(total), Some(order)) => {
            format!("That is all: {}, under {}.\n", found(total, true), symmetries(order))
        }
        (None, _) if count > limit => {
            let them = if group.is_some() { "one of each" } else { "them" };
            format!("There is more than one {thing}; --all prints {them}.\n")
        }
        (None, _) if (count, limit) == (1, 1) => {
            let why = match report.stop() {
                Some(Stop::TimeLimit) => "in the time allowed",
                Some(Stop::Interrupt | Stop::NoThread) => "before the search was stopped",
                _ => "from a short search",
            };
            format!("Could not tell {why} whether there is another {thing}; --limit 2 finds out.\n")
        }
        (None, _) => String::new(),
    }
}

/// How a search went, and the order of a group that it did not use, if that is known.
pub fn statistics(number: usize, report: &Report, unused_group: Option<Count>) -> String {
    let group = match (report.group(), unused_group) {
        (Some(order), _) => format!(", {}", symmetries(order)),
        (None, Some(order)) if order == Count::ONE => ", no symmetry".to_owned(),
        (None, Some(order)) => format!(", {} (not used)", symmetries(&order)),
        (None, None) => String::new(),
    };
    let (nodes, time) = (counted(report.nodes(), "node"), duration(report.elapsed().as_secs_f64()));
    let plan = if report.has_long_plan() { format!("; plan: {}", report.plan()) } else { String::new() };
    format!("puzzle {number}: engine {}{group}, {nodes}, {time}{plan}", report.method())
}

/// What to tell the user beside the results: that a search was cut short, or why it found nothing.
pub fn remark(number: usize, puzzle: &Puzzle, report: &Report) -> Option<String> {
    match report.stop() {
        Some(Stop::Visitor | Stop::Gap) => None,
        Some(stop @ Stop::SymmetryLimit) => {
            Some(format!("puzzle {number}: {stop}, so the classes are unknown; leave out --distinct"))
        }
        Some(stop @ Stop::Mismatch) => Some(format!(
            "puzzle {number}: {stop}, so the classes are unknown; this is a fault in gavotte: please report it with the puzzle"
        )),
        Some(stop) if report.bound().is_some() => {
            let lack = if report.best_so_far().len() == 0 {
                "a solution was found"
            } else {
                "the cheapest was proved"
            };
            Some(format!("puzzle {number}: {stop} before {lack}"))
        }
        Some(stop) if !report.has_partial_count => {
            Some(format!("puzzle {number}: {stop} before the answer was complete"))
        }
        Some(stop) => {
            let share = report.share_done().map(|share| format!(", about {} done", percent(share)));
            let found = found(report.found(), report.symmetries().is_some());
            // A count of classes adds up fractions of them, and has met none in particular.
            let words = if report.symmetries().is_some() {
                "the partial count is at least"
            } else {
                "the partial count is"
            };
            Some(format!("puzzle {number}: {stop}{}; {words} {found}", share.unwrap_or_default()))
        }
        None => {
            let reason = report.why_unsolvable(puzzle)?;
            let is_assumed = report.proof().is_some_and(|proof| !proof.assumptions().is_empty());
            Some(format!(
                "puzzle {number} has no solution{}: {reason}",
                if is_assumed { " under the assumptions" } else { "" }
            ))
        }
    }
}
