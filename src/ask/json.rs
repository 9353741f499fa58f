//! Solutions and closing lines as JSON Lines.

use serde::Serialize;

use super::{Solution, conflict};
use crate::kinds::Puzzle;
use crate::problem::Decimal;
use crate::solver::{Conflict, Estimate, Report};
use crate::text::json::line;
use crate::text::named_proof::NamedProof;

#[derive(Serialize)]
struct Numbered<Parts> {
    puzzle: usize,
    solution: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    orbit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal: Option<bool>,
    #[serde(flatten)]
    parts: Parts,
}

#[derive(Serialize)]
struct Guess {
    solutions: Option<String>,
    low: String,
    high: String,
    seconds: Option<String>,
}

impl From<&Estimate> for Guess {
    fn from(estimate: &Estimate) -> Self {
        let (solutions, low, high) = estimate.figures();
        Self {
            solutions,
            low,
            high,
            seconds: estimate.seconds.map(|seconds| seconds.to_digits(2, f64::round)),
        }
    }
}

#[derive(Serialize)]
struct Closing<'a> {
    puzzle: usize,
    solutions: String,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetries: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<NamedProof>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conflict: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minimal: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_option: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<Guess>,
    engine: &'a str,
    nodes: u64,
    seconds: f64,
}

pub fn solution(solution: &Solution, parts: impl Serialize) -> String {
    let (cost, optimal) = (solution.cost(), solution.is_optimal());
    let orbit = solution.orbit().map(ToString::to_string);
    line(&Numbered {
        puzzle: solution.request.number,
        solution: solution.number(),
        orbit,
        cost,
        optimal,
        parts,
    })
}

/// A proof, a conflict and a bound are left out unless the puzzle is given, whose names and units they need.
pub fn closing(number: usize, puzzle: Option<&Puzzle>, engine: &str, report: &Report) -> String {
    let (solutions, complete) = (report.found().to_string(), report.total().is_some());
    let proof = report.proof().zip(puzzle);
    line(&Closing {
        puzzle: number,
        solutions,
        complete,
        symmetries: report.symmetries().map(ToString::to_string),
        proof: proof.map(|(proof, puzzle)| NamedProof::new(proof, puzzle.encode().problem())),
        conflict: report
            .conflict()
            .zip(puzzle)
            .map(|(own, puzzle)| conflict::names(own, puzzle.encode().problem())),
        minimal: report.conflict().map(Conflict::is_minimal),
        bound: puzzle.and_then(|puzzle| report.bound_of(puzzle)),
        by_option: report.by_option().map(|counts| counts.iter().map(ToString::to_string).collect()),
        estimate: report.estimate().map(Guess::from),
        engine,
        nodes: report.nodes(),
        seconds: report.elapsed().as_secs_f64(),
    })
}
