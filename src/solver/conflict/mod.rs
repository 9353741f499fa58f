//! Shrinks a problem without a solution to a minimal set of constraints that clash: a minimal unsatisfiable subset
//! (MUS), or irreducible infeasible subsystem (IIS).
//!
//! The kept constraints never have a solution. They are dropped in halves, as in QuickXplain (Junker, 2004). A proof by
//! weights drops at once all that it does not weigh, and a solution of the rest shows, by [`rotation`], which are needed.
//! The tests go in rounds of growing effort, so a hard one waits until the easy ones have made it smaller.

mod constraints;
mod rotation;

use constraints::{Constraint, Constraints, Weights};
use itertools::Itertools;

use super::context::Context;
use super::model::Posing;
use super::questions::{self, Question};
use super::{Effort, Engine, Settings, Stop};
use crate::engine::{Flow, Halt};
use crate::presolve::Prover;
use crate::problem::{ItemId, OptionId, Problem, Proof, SumId};

/// Each round gives a test this many times the steps of the last.
const GROWTH: u64 = 4;
/// A round ends once it has so many more tests that ran out than tests that did not.
const MOST_UNDECIDED: isize = 16;

/// Items and sums that have no solution by themselves, under the search's assumptions.
///
/// Every other item may be covered any number of times, in any colours, and every other sum may have any value.
///
/// ```
/// use gavotte::{Problem, Solver};
///
/// let problem: Problem = "A B C | x \n A x:red \n B x:blue \n C".parse()?;
/// let report = Solver::new(&problem).conflict(true).count();
/// let conflict = report.conflict().expect("there is no solution");
/// let names: Vec<_> = conflict.items().iter().map(|&item| problem.item_name(item)).collect();
/// assert_eq!((names, conflict.is_minimal()), (vec!["A", "B", "x"], true));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    items: Vec<ItemId>,
    sums: Vec<SumId>,
    is_minimal: bool,
}

impl Conflict {
    /// In the order of declaration. Those of a board, a grid or a packing are of the problem that it encodes to.
    pub fn items(&self) -> &[ItemId] {
        &self.items
    }

    /// In the order of declaration.
    pub fn sums(&self) -> &[SumId] {
        &self.sums
    }

    /// Whether it is shown that there is a solution if any one of them is dropped too. Only the time limit or an
    /// interrupt leaves that open.
    pub fn is_minimal(&self) -> bool {
        self.is_minimal
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Undecided,
    /// The other kept constraints have a solution.
    Needed,
    Dropped,
}

struct Shrinking<'a> {
    constraints: Constraints<'a>,
    /// By constraint.
    roles: Vec<Role>,
    /// The latest proof. If it has room to spare, it holds without some of its constraints, which saves a search.
    weights: Option<Weights>,
}

/// For a problem that is known to have no solution under the assumptions, perhaps by this proof.
pub fn find(context: &mut Context, problem: &Problem, proof: Option<&Proof>) -> Conflict {
    let constraints = Constraints::new(problem, context.settings.assumptions);
    let mut shrinking =
        Shrinking { roles: vec![Role::Undecided; constraints.len()], constraints, weights: None };
    if let Some(proof) = proof {
        shrinking.adopt(shrinking.constraints.weights(proof));
    }
    let is_minimal = shrinking.run(context).is_ok();
    let (items, sums) =
        shrinking.kept().partition_map(|constraint| shrinking.constraints.meaning(constraint));
    Conflict { items, sums, is_minimal }
}

impl Shrinking<'_> {
    fn kept(&self) -> impl Iterator<Item = Constraint> {
        self.roles.iter().positions(|&role| role != Role::Dropped)
    }

    fn keep_only(&mut self, clashing: Vec<Constraint>) {
        let before = std::mem::replace(&mut self.roles, vec![Role::Dropped; self.constraints.len()]);
        clashing.into_iter().for_each(|constraint| self.roles[constraint] = before[constraint]);
    }

    fn adopt(&mut self, weights: Weights) {
        self.keep_only(weights.by_constraint.iter().map(|&(constraint, _)| constraint).collect());
        self.weights = Some(weights);
    }

    fn run(&mut self, context: &mut Context) -> Flow {
        let mut undecided = self.kept().collect_vec();
        let mut steps = context.settings.tuning.first_round.max(1);
        while !undecided.is_empty() {
            undecided = self.round(context, undecided, steps)?;
            steps = steps.saturating_mul(GROWTH);
        }
        Ok(())
    }

    /// Returns those that are still undecided. The ones that it has tried in vain come last.
    fn round(
        &mut self,
        context: &mut Context,
        undecided: Vec<Constraint>,
        steps: u64,
    ) -> Flow<Vec<Constraint>> {
        let (mut groups, mut hard, mut patience) = (vec![undecided], Vec::new(), MOST_UNDECIDED);
        while let Some(mut group) = groups.pop_if(|_| patience > 0) {
            group.retain(|&constraint| self.roles[constraint] == Role::Undecided);
            if group.is_empty() {
                continue;
            }
            patience += if self.try_without(context, &group, steps)? { 1 } else { -1 };
            if group.len() == 1 {
                hard.extend(group);
            } else {
                let second_half = group.split_off(group.len() / 2);
                groups.extend([second_half, group]);
            }
        }
        let left = groups.into_iter().rev().flatten().chain(hard);
        Ok(left.filter(|&constraint| self.roles[constraint] == Role::Undecided).collect())
    }

    /// Drops the group if the others clash without it. False if so many steps cannot tell.
    fn try_without(&mut self, context: &mut Context, group: &[Constraint], steps: u64) -> Flow<bool> {
        context.signals.check()?;
        let needed = self.roles.iter().filter(|&&role| role == Role::Needed).count();
        context.progress.set_conflict(self.kept().count(), needed);
        let mut roles = self.roles.clone();
        group.iter().for_each(|&constraint| roles[constraint] = Role::Dropped);
        let rest = roles.iter().positions(|&role| role != Role::Dropped).collect_vec();
        let relaxation = self.constraints.relaxation(&rest);
        if self
            .weights
            .as_ref()
            .is_some_and(|weights| relaxation.is_refuted_by(weights, self.constraints.assumptions))
        {
            self.keep_only(rest);
            return Ok(true);
        }
        let settings = Settings {
            engine: Engine::Auto,
            effort: Effort::within(steps),
            seed: None,
            ..context.inner_settings()
        };
        let mut solution = None;
        let mut keep = |options: &[OptionId]| {
            solution = Some(relaxation.lifted(options));
            Err(Halt::Enough)
        };
        let report = questions::answer_within(
            context,
            &Posing::new(&relaxation.problem, Some(&mut keep)),
            Question::Solutions,
            &settings,
        );
        match (solution, report.stop()) {
            (Some(solution), _) => {
                let is_kept = self.roles.iter().map(|&role| role != Role::Dropped).collect_vec();
                for constraint in rotation::needed(&self.constraints, &is_kept, &solution) {
                    self.roles[constraint] = Role::Needed;
                }
            }
            (None, None) => match report.proof() {
                Some(proof) => self.adopt(relaxation.weights(proof)),
                None => self.keep_only(rest),
            },
            // The portfolio gives weights only a small share, and where they showed one clash they often show the next.
            (None, Some(Stop::Visitor)) if self.weights.is_some() => {
                let proof = context.run(|_, run| Prover::new(&relaxation.problem).look(steps, run))?;
                let Some(proof) = proof.filter(|proof| relaxation.problem.check_proof(proof).is_ok()) else {
                    return Ok(false);
                };
                self.adopt(relaxation.weights(&proof));
            }
            (None, Some(Stop::Visitor)) => return Ok(false),
            (None, Some(stop)) => return Err(stop.into()),
        }
        Ok(true)
    }
}
