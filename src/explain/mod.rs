//! Deductions, in the matrix's terms: what `explain` tells, and what grades a generated puzzle.

mod agenda;
mod clashes;
mod deduce;
mod step;

pub use deduce::Deducer;
pub use step::{Depth, Step};

use crate::engine::sparse::Index;
use crate::engine::{Flow, Run};
use crate::solver::Solver;

/// Shows each step of solving as a person would, and says whether there is a solution.
pub fn explain(solver: &Solver, show: impl FnMut(Step) -> Flow) -> Flow<bool> {
    let signals = solver.settings.signals();
    let solution = solver.first()?;
    let index = Index::new(solver.puzzle);
    Deducer::new(&index).explain(solution.as_deref(), &mut Run::new(&signals, None), show)?;
    Ok(solution.is_some())
}
