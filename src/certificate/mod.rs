//! A proof that a problem has no solution, for VeriPB (Bogaerts, Gocht, McCreesh and Nordström, 2023) to check against the
//! problem's OPB formula.
//!
//! A plain search has found out already. If it did so by [`weights`], those are the proof. Otherwise a second [`search`]
//! uses only the methods that can log: weights with [`cuts`], [`learning`] (CDCL), a plain [`tree`], and branching by
//! [`symmetry`].

mod combination;
mod cuts;
mod destination;
mod learning;
mod log;
mod rows;
mod search;
mod sums;
mod symmetry;
#[cfg(test)]
pub mod tests;
mod tree;
mod weights;

pub use destination::Destination;
use log::Log;
use rows::Rows;
use search::{Approach, Search};

use crate::engine::sparse::{Index, State, Status};
use crate::engine::{Break, Run};
use crate::error::{Error, Result};
use crate::problem::{Problem, Proof};
use crate::solver::{Method, Report, Settings, Stop};

/// Takes the report of a search that has found no solution under the settings' assumptions. What won there is favoured here.
pub fn write(
    problem: &Problem,
    report: &Report,
    settings: &Settings,
    destination: &Destination,
) -> Result<()> {
    let mut approach = Approach::DEFAULT;
    match report.winner() {
        Method::Weights | Method::BranchAndBound => approach.share_for_weights *= 4.0,
        // A tree that can log knows nothing of sums.
        Method::Search(_) => approach.favours_tree = !problem.has_sums(),
        _ => approach.favours_tree = false,
    }
    write_by(approach, problem, report.proof(), settings, destination)
}

fn write_by(
    approach: Approach,
    problem: &Problem,
    weights: Option<&Proof>,
    settings: &Settings,
    destination: &Destination,
) -> Result<()> {
    let signals = settings.signals();
    let problem = problem.assuming(settings.assumptions);
    let (rows, index) = (Rows::new(&problem), Index::new(&problem));
    let mut root = State::new(&index);
    // What is left is unit propagation, which the checker repeats by itself.
    root.sums = None;

    let mut draft = destination.draft()?;
    let mut log = Log::new(&mut draft, rows.inequalities());
    let mut run = Run::new(&signals, None);
    let mut refute = |log: &mut Log| {
        if root.propagate_without_blame(&mut run)? == Status::Conflict
            || weights.is_some_and(|proof| weights::derive(proof, &[], &rows, &root.trail, log))
        {
            return Ok(());
        }
        Search::refute_root(approach, settings.tuning, &root, &rows, log, &mut run)
    };
    match refute(&mut log) {
        Ok(()) => log.conclude(problem.has_costs()).map_err(|error| destination.failure(&error))?,
        Err(Failure::Unwritten(error)) => return Err(destination.failure(&error)),
        Err(Failure::Stopped(stop)) => return Err(stop.into()),
        Err(Failure::Solvable) => {
            return Err(Error::wrong_answer(
                "the search for a certificate found a solution: this is a fault in Gavotte",
            ));
        }
    }
    draft.publish()
}

/// Why a proof was not finished.
enum Failure {
    Stopped(Stop),
    Unwritten(std::io::Error),
    Solvable,
}

impl From<Break> for Failure {
    fn from(cause: Break) -> Self {
        match cause {
            Break::Halt(halt) => Self::Stopped(halt.into()),
            Break::Spent => unreachable!("whatever can run out of steps is inside `within`"),
        }
    }
}
