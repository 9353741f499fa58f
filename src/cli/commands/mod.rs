//! One file for each command.

pub mod check;
pub mod compare;
pub mod count;
pub mod encode;
pub mod explain;
pub mod generate;
pub mod manual;
pub mod merge;
pub mod solve;
pub mod stages;

use std::ops::ControlFlow;

use crate::domino::Placement;
use crate::error::Error;
use crate::format::Puzzle;
use crate::format::answer::Claim;
use crate::problem::OptionId;
use crate::render::solution::remark;
use crate::solver::{Report, Settings};

/// A solution of either kind of puzzle.
#[derive(Clone, Copy, Hash)]
enum Solution<'a> {
    Bones(&'a [Placement]),
    Options(&'a [OptionId]),
}

impl Solution<'_> {
    fn to_claim(self) -> Claim {
        match self {
            Self::Bones(bones) => Claim::Bones(bones.to_vec()),
            Self::Options(options) => Claim::Options(options.to_vec()),
        }
    }
}

fn for_each_solution(
    puzzle: &Puzzle,
    settings: Settings,
    mut visit: impl FnMut(Solution) -> ControlFlow<()>,
) -> Report {
    match puzzle {
        Puzzle::Board(board) => settings.solver(board).for_each(|bones| visit(Solution::Bones(bones))),
        Puzzle::Matrix(problem) => {
            settings.solver(&**problem).for_each(|options| visit(Solution::Options(options)))
        }
    }
}

/// Asks the checker, which shares no code with the engines.
fn check(puzzle: &Puzzle, claim: &Claim) -> Result<(), Error> {
    claim.check(puzzle)
}
