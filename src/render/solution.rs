//! Solutions for people, and what is said about the search that found them.

use super::{counted, percent};
use crate::error::printable;
use crate::problem::{OptionId, Problem};
use crate::puzzle::Puzzle;
use crate::solver::{Report, Stop};

pub fn caption(puzzle: usize, solution: u64) -> String {
    format!("Puzzle {puzzle}, solution {solution}")
}

pub fn caption_of_unsolvable(puzzle: usize) -> String {
    format!("Puzzle {puzzle}: no solution")
}

/// A solution under its caption, set apart from the one before.
pub fn captioned(puzzle: usize, solution: u64, body: &str) -> String {
    format!("{}{}\n{body}", if (puzzle, solution) == (1, 1) { "" } else { "\n" }, caption(puzzle, solution))
}

/// The options chosen, one a line with its number.
pub fn options(problem: &Problem, options: &[OptionId]) -> String {
    let digits = problem.options().len().to_string().len() + 2;
    options
        .iter()
        .map(|&option| format!("{:digits$}: {}\n", option.index() + 1, problem.describe(option)))
        .collect()
}

/// What is known of further solutions, when up to `limit` were printed.
pub fn closing(puzzle: usize, report: &Report, limit: u64) -> String {
    match (report.total().is_some(), report.found().to_u64().unwrap_or(u64::MAX)) {
        (true, 0) => format!("{}{}.\n", if puzzle == 1 { "" } else { "\n" }, caption_of_unsolvable(puzzle)),
        (true, 1) => "This is the only solution: it is unique.\n".to_owned(),
        (true, found) => format!("That is all: {}.\n", counted(found, "solution")),
        (false, found) if found > limit => "There is more than one solution; --all prints them.\n".to_owned(),
        (false, 1) if limit == 1 => {
            let why = match report.stop() {
                Some(Stop::TimeLimit) => "in the time allowed",
                Some(Stop::Interrupt | Stop::NoThread) => "before the search was stopped",
                _ => "from a short search",
            };
            format!("Could not tell {why} whether there is another solution; --limit 2 finds out.\n")
        }
        (false, _) => String::new(),
    }
}

/// What to tell the user beside the results: that a search was cut short, or why it found nothing.
pub fn remark(number: usize, puzzle: &Puzzle, report: &Report) -> Option<String> {
    match report.stop() {
        Some(Stop::Visitor) => None,
        Some(stop) => {
            let share = report.share_done().map(|share| format!(", about {} done", percent(share)));
            let (share, found) = (share.unwrap_or_default(), counted(report.found(), "solution"));
            Some(format!("puzzle {number}: {stop}{share}; the partial count is {found}"))
        }
        None if !report.found().is_zero() => None,
        None => why_unsolvable(puzzle).map(|reason| format!("puzzle {number} has no solution: {reason}")),
    }
}

fn why_unsolvable(puzzle: &Puzzle) -> Option<String> {
    match puzzle {
        Puzzle::Board(board) => board.why_unsolvable(),
        Puzzle::Packing(packing) => packing.obstacle(),
        Puzzle::Matrix(problem) => {
            let item = problem.item_short_of_options()?;
            Some(format!("too few options cover `{}`", printable(problem.item_name(item))))
        }
    }
}
