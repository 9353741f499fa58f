//! One turn of one member: all that it begins from, and all that comes of it.

use std::sync::Arc;

use super::Position;
use super::roster::Start;
use crate::engine::cdcl::Lessons;
use crate::engine::{Budget, Budgeted, Flow, Run, Signals, Visitor, Work};
use crate::problem::{OptionId, Proof};
use crate::split::Cube;

/// A method that works a turn at a time, with a state of its own.
pub trait Member<'a>: Send {
    /// Works for about so many steps. A search of the tree shows `run` its solutions as it meets them.
    fn take_turn(&mut self, position: &Position<'a>, brief: &Brief, run: &mut Run) -> Budgeted<Ending>;

    /// A copy that goes on from here in another manner, if it has one to offer. No two copies have the same number.
    fn twin(&self, _number: usize) -> Option<Box<dyn Member<'a> + 'a>> {
        None
    }
}

/// What a member is told for a turn.
#[derive(Clone)]
pub struct Brief {
    pub steps: u64,
    /// All that it need search. A member starts anew if these change.
    pub cubes: Arc<[Cube]>,
    /// The first few solutions, in the order in which they were found.
    pub solutions: Vec<Arc<[OptionId]>>,
    /// What its twins have learnt since its last turn.
    pub lessons: Vec<Arc<Lessons>>,
    /// The budget that replaces its own once it meets a solution, if any.
    pub after_solution: Option<Budget>,
    pub keeps_profile: bool,
}

/// How a turn ended.
pub enum Ending {
    Unfinished,
    /// The same, with clauses for its twins.
    Learnt(Lessons),
    /// The member has nothing more to offer.
    Retired,
    /// It has met every solution.
    Exhausted,
    /// Options, ascending, that it holds to be a solution.
    Solution(Vec<OptionId>),
    /// Weights on the [provable](crate::presolve::Presolved::provable) problem.
    Proof(Proof),
    /// A better cut by symmetry. The member retires if it can do no better still.
    Cut {
        cubes: Vec<Cube>,
        is_final: bool,
    },
}

impl Ending {
    /// For a search of the tree, from whether it finished within its budget.
    pub fn of_search(finished: Option<()>) -> Self {
        if finished.is_some() { Self::Exhausted } else { Self::Unfinished }
    }
}

pub struct Turn<'a> {
    /// `None` before its first turn. Easy problems end before most members are set up.
    pub member: Option<Box<dyn Member<'a> + 'a>>,
    pub start: Start,
    pub brief: Brief,
}

pub struct Outcome<'a> {
    pub member: Box<dyn Member<'a> + 'a>,
    pub ending: Flow<Ending>,
    /// Those that it met, if it had no visitor to show them to.
    pub solutions: Vec<Vec<OptionId>>,
    pub steps: u64,
    pub work: Work,
}

impl<'a> Turn<'a> {
    pub fn take(
        self,
        position: &Position<'a>,
        signals: &Signals,
        mut visitor: Option<Visitor>,
    ) -> Outcome<'a> {
        let Self { member, start, brief } = self;
        let mut member = member.unwrap_or_else(|| start(position, &brief));
        let mut solutions = Vec::new();
        let mut meet = |solution: &[OptionId]| match &mut visitor {
            Some(visitor) => visitor(solution),
            None => {
                solutions.push(solution.to_vec());
                Ok(())
            }
        };
        let mut run = Run::new(signals, Some(&mut meet));
        run.keeps_profile = brief.keeps_profile;
        run.budget_after_solution = brief.after_solution;
        let ending = run.unlimited(|run| match member.take_turn(position, &brief, run)? {
            Ending::Solution(options) if position.presolved.problem().check(&options).is_err() => {
                Ok(Ending::Retired)
            }
            Ending::Solution(options) => run.solution(&options).map(|()| Ending::Unfinished),
            ending => Ok(ending),
        });
        let (steps, work) = (run.steps(), run.work);
        Outcome { member, ending, solutions, steps, work }
    }
}
