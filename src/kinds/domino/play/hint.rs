//! The public way to ask for one bone.

use super::cells;
use super::steps::{
    Sentence, Step, tell_all, tell_choice, tell_forbidden, tell_leap, tell_wrong_premise, text_of,
};
use crate::domino::reasoning::{Answers, Grade, Leap, Next, Reasoner};
use crate::domino::{Board, Cell, Placement};
use crate::engine::{Budgeted, Run};
use crate::solver::{Solver, Stop};

/// A longer way to a contradiction helps nobody, and may give much away.
const LONGEST_REFUTATION: usize = 8;

/// What to do next on a board, and nothing more of the answer. Each reason is one step on one line, but a what-if has
/// a line for the supposition, for each consequence and for the conclusion. The reasons and the bone that is chosen may
/// change between releases.
///
/// ```
/// use gavotte::domino::Board;
/// use gavotte::{Hint, Solver};
///
/// let (board, mut placed) = (Board::layout(&[[2, 0, 1, 0], [1, 2, 1, 2], [1, 2, 0, 0]])?, Vec::new());
/// while let Hint::Move { bone, is_forced, .. } = Hint::of(&Solver::new(&board), &placed)? {
///     assert!(is_forced);
///     placed.push(bone);
/// }
/// assert!(board.check(&placed).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// The board can be finished.
    #[non_exhaustive]
    Move {
        /// The easiest to see.
        bone: Placement,
        /// Whether every solution has it. If any bone is forced, this one is.
        is_forced: bool,
        /// The steps that lead to it. If it is not forced, they narrow one cell or bone down to the ways that are left.
        reasons: Vec<String>,
        /// For each line of the reasons in turn, the cells that it is about.
        cells: Vec<Vec<Cell>>,
    },
    /// The board cannot be finished with all the placed bones.
    #[non_exhaustive]
    Stuck {
        /// A smallest list of them without which it can.
        take_back: Vec<Placement>,
        /// A rule that one of those breaks outright. It gives nothing of the answer away.
        broken_rule: Option<String>,
        /// What goes wrong, if that is short to tell: that rule, or steps that may name bones of the answer. Before
        /// any steps comes a line that says which wrong bones they rest on.
        reasons: Vec<String>,
        /// For each line of the reasons in turn, the cells that it is about.
        cells: Vec<Vec<Cell>>,
    },
    /// The placed bones are a solution.
    Solved,
    /// The board has no solution, whatever is taken back.
    #[non_exhaustive]
    Unsolvable {
        /// Why, if that is short to tell.
        reasons: Vec<String>,
        /// For each line of the reasons in turn, the cells that it is about.
        cells: Vec<Vec<Cell>>,
    },
}

impl Hint {
    /// The hint for a player who has laid these bones, which may break any rule. Bones that the solver assumes
    /// count as laid too, and its time limit and interrupt hold.
    pub fn of(solver: &Solver<Board>, placed: &[Placement]) -> Result<Self, Stop> {
        let (board, signals) = (solver.puzzle, solver.settings.signals());
        let answers = &mut Answers::new(board, placed, solver.settings, &signals);
        Run::new(&signals, None).unlimited(|run| Self::work_out(answers, run)).map_err(Stop::from)
    }

    fn work_out(answers: &mut Answers, run: &mut Run) -> Budgeted<Self> {
        if let Ok(mut reasoner) = answers.reasoner()
            && answers.finish(false)?.is_ok()
        {
            return if reasoner.notes.is_finished() {
                Ok(Self::Solved)
            } else {
                next_move(&mut reasoner, answers, run)
            };
        }
        let take_back = answers.take_back()?;
        let (broken_rule, steps) = match answers.reasoner() {
            Err(reason) => {
                let blamed = cells::of_bones(take_back.as_deref().unwrap_or_default());
                (Some(Sentence::new(&reason, blamed)), Vec::new())
            }
            Ok(mut reasoner) => {
                let looks =
                    reasoner.refutation(Grade::Hard, run)?.filter(|looks| looks.len() <= LONGEST_REFUTATION);
                (None, tell_all(&mut reasoner.notes, &looks.unwrap_or_default()))
            }
        };
        let premise = take_back.as_deref().filter(|_| !steps.is_empty()).map(tell_wrong_premise);
        let opening = premise.into_iter().chain(tell_forbidden(answers)).chain(broken_rule.clone());
        let (reasons, cells) =
            reasons_and_cells(opening.map(|sentence| vec![sentence]).chain(steps).collect());
        let broken_rule = broken_rule.map(|sentence| sentence.text);
        Ok(match take_back {
            Some(take_back) => Self::Stuck { take_back, broken_rule, reasons, cells },
            None => Self::Unsolvable { reasons, cells },
        })
    }
}

fn next_move(reasoner: &mut Reasoner, answers: &mut Answers, run: &mut Run) -> Budgeted<Hint> {
    let (next, notes) = (reasoner.next_bone(answers, run)?, &mut reasoner.notes);
    let (steps, bone, is_forced) = match next {
        Next::Looks(looks) => {
            (tell_all(notes, &looks), *notes.laid().last().expect("the looks lay a bone"), true)
        }
        Next::Leap(leap) => (vec![vec![tell_leap(leap)]], leap.bone(), matches!(leap, Leap::Searched(_))),
        Next::Choice(choice) => (tell_choice(notes, &choice), choice.bone(), false),
    };
    let (reasons, cells) = reasons_and_cells(steps);
    Ok(Hint::Move { bone, is_forced, reasons, cells })
}

fn reasons_and_cells(steps: Vec<Step>) -> (Vec<String>, Vec<Vec<Cell>>) {
    let reasons = steps.iter().map(|step| text_of(step)).collect();
    (reasons, steps.into_iter().flatten().map(|sentence| sentence.cells).collect())
}
