//! Has VeriPB check that a case has no solution.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::questions::Question;
use crate::certificate::tests::certified;
use crate::solver::Settings;
use crate::{Assumptions, Problem};

/// The checker is a process, and so is asked only once for the same assumptions. False if these are `refuted` already.
pub fn check(problem: &Problem, question: &Question, refuted: &mut Vec<Assumptions>) -> bool {
    let assumptions = question.assumptions(problem);
    if refuted.contains(&assumptions) {
        return false;
    }
    let settings =
        Settings { assumptions: &assumptions, tuning: &question.tuning, ..Settings::on_threads(1) };
    let seed = FxBuildHasher.hash_one(format!("{question:?}"));
    // Half the time it is the plain search's weights that are checked, if there are any.
    let report = seed.is_multiple_of(2).then(|| settings.solver(problem).prove(true).count());
    let weights = report.as_ref().and_then(|report| report.proof());
    assert!(
        certified(problem, weights, &settings, seed).is_some(),
        "the search for a certificate found a solution"
    );
    refuted.push(assumptions);
    true
}
