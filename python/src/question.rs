//! Asks one question on the thread of its search, and turns the answer into Python's values.

use std::ops::ControlFlow;

use gavotte::{
    Answer, Count, Error, ErrorKind, Finding, OptionId, Puzzle, Question, Request, Solution, Stop,
};
use num_bigint::BigUint;
use pyo3::prelude::*;

type Weights = Vec<(usize, i128)>;
/// The number, its interval and the seconds, and the exact number if it is known.
type Figures = (Option<f64>, f64, f64, Option<f64>, Option<BigUint>);

/// How a search ended. Each question fills in its own fields.
#[pyclass(frozen, get_all, module = "gavotte._core")]
#[derive(Default)]
pub struct Outcome {
    /// Whether it was the time limit, and what it was in words.
    stop: Option<(bool, String)>,
    /// Why a certificate could not be written, and the remedy.
    unwritten: Option<String>,
    total: BigUint,
    by_option: Vec<BigUint>,
    /// The solutions that are not proved to be the next cheapest: those within the gap, unless the search was stopped.
    best_so_far: Vec<Vec<usize>>,
    bound: Option<String>,
    /// The items and the sums, and whether they are minimal.
    conflict: Option<(Vec<usize>, Vec<usize>, bool)>,
    /// The modulus, and the weights of items and of sums.
    proof: Option<(u64, Weights, Weights)>,
    estimate: Option<Figures>,
    text: String,
    /// Of a hint.
    json: String,
}

/// The options of a better solution, and the digits of the bound at that time.
pub type Incumbent = (Vec<usize>, Option<String>);

/// Sends the options of each solution, until `send` breaks. In a distinct search, the size of its class is noted first.
pub fn ask(
    puzzle: &Puzzle,
    request: &Request,
    mut improve: impl FnMut(Incumbent),
    mut note_orbit: impl FnMut(Option<BigUint>),
    mut send: impl FnMut(Vec<usize>) -> ControlFlow<()>,
) -> Outcome {
    let (mut text, mut bound, mut best_so_far) = (String::new(), None, Vec::new());
    let mut options_of = |solution: &Solution| {
        if request.distinct {
            note_orbit(solution.orbit().map(integer));
        }
        indices(&solution.options())
    };
    let answer = puzzle.ask(request, |finding| match finding {
        Finding::Solution(solution) if solution.is_optimal() == Some(false) => {
            best_so_far.push(options_of(&solution));
            Ok(())
        }
        Finding::Solution(solution) => {
            let flow = send(options_of(&solution));
            flow.continue_value().ok_or(Error::from(Stop::Interrupt))
        }
        Finding::Incumbent(best) => {
            improve((indices(&best.options()), bound.clone()));
            Ok(())
        }
        Finding::Bound(higher) => {
            bound = Some(higher.to_string());
            Ok(())
        }
        Finding::Lines(lines) => {
            text.push_str(lines);
            Ok(())
        }
        _ => Ok(()),
    });
    match answer {
        Ok(answer) if request.question == Question::Hint => {
            Outcome { text: answer.to_text(), json: answer.to_json(), ..Outcome::default() }
        }
        Ok(answer) => {
            // `Question::Each` shows no best so far, so then it is taken from the report.
            let best = answer
                .report()
                .and_then(|report| report.best_so_far().next())
                .filter(|_| best_so_far.is_empty());
            best_so_far.extend(best.map(indices));
            Outcome { text, best_so_far, ..outcome(puzzle, &answer) }
        }
        Err(error) if error.kind() == ErrorKind::Unwritten => {
            let unwritten = format!("{}; {}", error.message(), error.remedy().unwrap_or_default());
            Outcome { unwritten: Some(unwritten), ..Outcome::default() }
        }
        Err(error) => {
            let stop = (error.stop() == Some(Stop::TimeLimit), error.to_string());
            Outcome { stop: Some(stop), ..Outcome::default() }
        }
    }
}

fn indices(options: &[OptionId]) -> Vec<usize> {
    options.iter().map(|option| option.index()).collect()
}

fn integer(count: &Count) -> BigUint {
    count.to_u128().map_or_else(|| count.to_string().parse().expect("a count is digits"), BigUint::from)
}

fn outcome(puzzle: &Puzzle, answer: &Answer) -> Outcome {
    let Some(report) = answer.report() else { return Outcome::default() };
    let estimate = answer.estimate().map(|estimate| {
        let ((low, high), exact) = (estimate.interval().into_inner(), estimate.exact().map(integer));
        (estimate.solutions(), low, high, estimate.seconds(), exact)
    });
    let proof = report.proof().map(|proof| {
        let items = proof.item_weights().map(|(item, weight)| (item.index(), weight.into()));
        // The library weighs the last decimal place of a sum, and Python its amounts as they were given.
        let encoded = puzzle.encode();
        let unit = |sum| 10_i128.pow(encoded.problem().sum_places(sum));
        let sums = proof.sum_weights().map(|(sum, weight)| (sum.index(), i128::from(weight) * unit(sum)));
        (proof.modulus(), items.collect(), sums.collect())
    });
    let conflict = report.conflict().map(|conflict| {
        let items = conflict.items().iter().map(|item| item.index()).collect();
        (items, conflict.sums().iter().map(|sum| sum.index()).collect(), conflict.is_minimal())
    });
    Outcome {
        stop: answer
            .stop()
            .filter(|_| estimate.is_none())
            .map(|stop| (stop == Stop::TimeLimit, stop.to_string())),
        total: integer(report.found()),
        by_option: report.by_option().unwrap_or_default().iter().map(integer).collect(),
        bound: answer.bound().map(|bound| bound.to_string()),
        conflict,
        proof,
        estimate,
        ..Outcome::default()
    }
}
