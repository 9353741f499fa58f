//! How hard a puzzle is.

use std::fmt;
use std::ops::ControlFlow;

use crate::engine::{Budget, Budgeted, Flow, Run};
use crate::solver::{Effort, Model, Settings, Solver};

/// After this much reasoning, or a short search, a puzzle stays ungraded.
const PATIENCE: Budget = Budget::Steps(1 << 28);

/// The hardest kind of reason that a puzzle needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Grade {
    /// One cell, bone or region at a time. In a Sudoku, naked and hidden singles.
    Easy,
    /// Also counting halves, a bone that is spoken for, or an odd area. In a Sudoku, locked candidates.
    Medium,
    /// Also a bone that would strand another, or several regions at once. In a Sudoku, pairs and X-wings.
    Hard,
    /// At least one what-if: a supposition, followed until it fails.
    Expert,
}

impl fmt::Display for Grade {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["easy", "medium", "hard", "expert"][*self as usize])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difficulty {
    /// It has one solution.
    Graded(Grade),
    SeveralAnswers,
    NoAnswer,
}

impl Difficulty {
    /// `grade` reasons about a puzzle that has a solution, and gives [`Grade::Expert`] if it does not get there.
    pub fn of<M: Model>(
        solver: &Solver<M>,
        grade: impl FnOnce(&mut Run) -> Budgeted<Grade>,
    ) -> Flow<Option<Self>> {
        if !solver.puzzle.is_cheap_to_encode() {
            return Ok(None);
        }
        let (signals, mut found) = (solver.settings.signals(), 0);
        let report =
            Settings { effort: Effort::BRIEF, ..solver.settings }.solver(solver.puzzle).for_each(|_| {
                found += 1;
                if found < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        signals.check()?;
        Ok(match (found, report.total().is_some()) {
            (0, is_certain) => is_certain.then_some(Self::NoAnswer),
            (1, is_unique) => {
                let grade = Run::new(&signals, None).unlimited(|run| run.within(PATIENCE, grade))?;
                grade.filter(|&grade| is_unique || grade < Grade::Expert).map(Self::Graded)
            }
            _ => Some(Self::SeveralAnswers),
        })
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Graded(grade) => grade.fmt(out),
            Self::SeveralAnswers => out.write_str("several answers"),
            Self::NoAnswer => out.write_str("no solution"),
        }
    }
}
