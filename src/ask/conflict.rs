//! A conflict in the user's names, and in words.

use itertools::Itertools;

use crate::error::printable;
use crate::limits;
use crate::problem::{ItemId, Problem};
use crate::solver::Conflict;
use crate::text::vocabulary::{Vocabulary, amount};
use crate::text::words::wrapped;

/// Those of the items, and then of the sums.
pub fn names(conflict: &Conflict, problem: &Problem) -> Vec<String> {
    let sums = conflict.sums().iter().map(|&sum| problem.sum_name(sum));
    conflict.items().iter().map(|&item| problem.item_name(item)).chain(sums).map(str::to_owned).collect()
}

/// Whole lines: what it shows, and then the constraints, with those together that ask the same.
pub fn text(conflict: &Conflict, words: &dyn Vocabulary, is_assumed: bool) -> String {
    let problem = words.problem();
    let under = if is_assumed { " under the assumptions" } else { "" };
    let heading = match (conflict.items().len() + conflict.sums().len(), conflict.is_minimal()) {
        (0, _) => "The assumptions cannot hold, whatever the constraints.".to_owned(),
        (1, true) => format!("This constraint cannot be kept{under}, even alone:"),
        (count, true) => {
            format!("These {count} constraints clash{under}. Without any one of them, the rest do not:")
        }
        (_, false) => {
            format!("These constraints clash{under}. The search was stopped, so fewer of them may clash too:")
        }
    };
    let is_coloured = problem.coloured_by(problem.options());
    let items = conflict.items().iter().map(|&item| match is_coloured[item.index()] {
        true => ("covered in one colour, or at most once".to_owned(), words.item(item)),
        false => (covered(problem, item), words.item(item)),
    });
    let sums = conflict.sums().iter().map(|&sum| {
        let range = problem.sum_range(sum).into_inner();
        match words.is_numbered() {
            true => (
                format!("adding up to {}", total(range, problem.sum_places(sum))),
                problem.sum_name(sum).to_owned(),
            ),
            false => ("with a total".to_owned(), words.wants(sum, range)),
        }
    });
    let constraints = items.chain(sums).collect_vec();
    let line = |demand: &String| {
        let mut names = constraints.iter().filter(|own| own.0 == *demand).map(|own| printable(&own.1));
        wrapped(&format!("{demand}: {}", names.join(", ")), "  ", "    ")
    };
    wrapped(&heading, "", "") + &constraints.iter().map(|own| &own.0).unique().map(line).join("")
}

fn total(range: (i64, i64), places: u32) -> String {
    let exactly = if range.0 == range.1 { "exactly " } else { "" };
    format!("{exactly}{}", amount(range, places))
}

fn covered(problem: &Problem, item: ItemId) -> String {
    let times = |count| if count == 1 { "once".to_owned() } else { format!("{count} times") };
    match problem.bounds(item).into_inner() {
        (_, 0) => "never covered".to_owned(),
        (low, high) if low == high => format!("covered exactly {}", times(low)),
        (0, high) => format!("covered at most {}", times(high)),
        (low, limits::MULTIPLICITY) => format!("covered at least {}", times(low)),
        (low, high) => format!("covered {low} to {high} times"),
    }
}
