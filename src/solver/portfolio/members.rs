//! The members that are an engine, or a step of presolve, given a budget.

use std::sync::Arc;

use super::Position;
use super::turn::{Brief, Ending, Member};
use crate::count::Count;
use crate::engine::cdcl::{Cdcl, Formula, Literal};
use crate::engine::costs::{FinishLimit, Manner, Programme, Pseudocosts, RootSolver, Shortlist, Tree};
use crate::engine::local_search::LocalSearch;
use crate::engine::sparse::State;
use crate::engine::{Budget, Budgeted, Run, Technique, backtrack};
use crate::presolve::Prover;
use crate::split::{Cube, Decision, orbits};

/// A new cut makes CDCL start again, so it must gain this many times more than the last.
const LEAST_IMPROVEMENT: f64 = 1.5;
const MOST_STEPS_FOR_A_CUT: u64 = 1 << 30;

/// Plain backtracking, which suits options that are listed in a good order.
pub struct FileOrder;

impl Member<'_> for FileOrder {
    fn take_turn(
        &mut self,
        position: &Position,
        &Brief { steps, .. }: &Brief,
        run: &mut Run,
    ) -> Budgeted<Ending> {
        let problem = position.presolved.problem();
        let finished = run.within(Budget::Steps(steps), |run| backtrack::search(problem, None, run));
        if run.found > 0 {
            run.work.note(Technique::FileOrder);
        }
        finished.map(Ending::of_search)
    }
}

impl Member<'_> for Prover<'_> {
    fn take_turn(&mut self, _: &Position, &Brief { steps, .. }: &Brief, run: &mut Run) -> Budgeted<Ending> {
        Ok(match self.look(steps, run)? {
            Some(proof) => Ending::Proof(proof),
            None if self.is_spent() => Ending::Retired,
            None => Ending::Unfinished,
        })
    }
}

impl Member<'_> for LocalSearch<'_> {
    fn take_turn(&mut self, _: &Position, &Brief { steps, .. }: &Brief, run: &mut Run) -> Budgeted<Ending> {
        Ok(run
            .within(Budget::Steps(steps), |run| self.search(run))?
            .map_or(Ending::Unfinished, Ending::Solution))
    }
}

/// CDCL on the cubes of the cut, without the solutions that are known.
#[derive(Default)]
pub struct ClauseLearning {
    cdcl: Option<Cdcl>,
    /// How many of the known solutions it has excluded.
    excluded: usize,
}

impl<'a> Member<'a> for ClauseLearning {
    fn take_turn(
        &mut self,
        Position { root, settings, .. }: &Position,
        brief: &Brief,
        run: &mut Run,
    ) -> Budgeted<Ending> {
        let cdcl = match &mut self.cdcl {
            Some(cdcl) => cdcl,
            None => {
                let mut formula = Formula::new(root);
                formula.require_any(brief.cubes.iter().map(|cube| literals(cube, root)));
                // Setting up takes long, and the turn may have been dropped by now.
                run.signals().check()?;
                self.cdcl.insert(Cdcl::new(formula, settings.tuning.conflicts_before_restarting))
            }
        };
        brief.solutions[self.excluded..].iter().for_each(|solution| cdcl.exclude(solution));
        self.excluded = brief.solutions.len();
        brief.lessons.iter().for_each(|lessons| cdcl.hear(lessons));
        Ok(match run.within(Budget::Steps(brief.steps), |run| cdcl.next_solution(run))? {
            None => Ending::Learnt(cdcl.take_lessons()),
            Some(None) => Ending::Exhausted,
            Some(Some(solution)) => Ending::Solution(solution),
        })
    }

    fn twin(&self, number: usize) -> Option<Box<dyn Member<'a> + 'a>> {
        Some(Box::new(Self { cdcl: Some(self.cdcl.as_ref()?.twin(number as u64)), excluded: self.excluded }))
    }
}

/// What holds in a cube.
fn literals(cube: &Cube, root: &State) -> Vec<Literal> {
    let literals = cube.decisions.iter().flat_map(|decision| match decision {
        Decision::Take { option, .. } => vec![Literal::of(*option)],
        Decision::LeaveOut { item, options } => {
            let column = root.trail.index.column(*item).iter().flat_map(|word| word.options());
            column.filter(|option| options.contains(option)).map(|option| !Literal::of(option)).collect()
        }
    });
    literals.collect()
}

/// Branch and cut without costs. Counting arguments that need a rounding or a few cases are beyond a proof by weights,
/// and tight rotas rest on those.
#[derive(Default)]
pub struct BranchAndCut<'a> {
    root: Option<RootSolver>,
    tree: Option<Tree<'a>>,
}

impl<'a> Member<'a> for BranchAndCut<'a> {
    fn take_turn(
        &mut self,
        Position { root: state, .. }: &Position<'a>,
        brief: &Brief,
        run: &mut Run,
    ) -> Budgeted<Ending> {
        let (problem, until) = (state.trail.index.problem, run.steps() + brief.steps);
        // Where each item is covered once, the other members do better.
        if !problem.has_bounds() {
            return Ok(Ending::Retired);
        }
        let free_of_charge = || Arc::new(Programme::new(state, vec![0; problem.options().len()], 0));
        let root = self.root.get_or_insert_with(|| RootSolver::new(free_of_charge()));
        while !root.is_done && run.steps() < until {
            root.advance(state, until, run)?;
        }
        if root.bound <= 0 {
            let Some(survey) = root.survey.as_ref().filter(|_| root.is_done) else {
                return Ok(Ending::Unfinished);
            };
            let tree = self.tree.get_or_insert_with(|| {
                let mut tree = Tree::new(state.clone(), Manner::DIVING, FinishLimit::new(0));
                tree.begin(0, survey.basis.clone());
                tree
            });
            let mut shortlist = Shortlist::new(problem, 1, 0);
            tree.search(&survey.programme, &Pseudocosts::default(), &mut shortlist, until, run)?;
            if let Some(solution) = shortlist.solutions().next() {
                return Ok(Ending::Solution(solution.to_vec()));
            }
            if !tree.is_idle() {
                return Ok(Ending::Unfinished);
            }
        }
        run.work.note(Technique::RefutationByBounds);
        Ok(Ending::Exhausted)
    }
}

/// Cuts by symmetry, so that others need refute only one cube of each class.
pub struct Symmetry {
    /// That of its last cut.
    pub gain: f64,
}

impl Member<'_> for Symmetry {
    fn take_turn(
        &mut self,
        position: &Position,
        &Brief { steps, .. }: &Brief,
        run: &mut Run,
    ) -> Budgeted<Ending> {
        let first_step = run.steps();
        let cut =
            orbits::cut_within(position.presolved.problem(), f64::MAX, steps.min(MOST_STEPS_FOR_A_CUT), run)?;
        let had_steps_to_spare = run.steps() - first_step < steps / 2;
        let is_final = cut.symmetries.is_some_and(|order| had_steps_to_spare || order == Count::ONE);
        let gain = orbits::gain(&cut.cubes);
        let is_better = cut.cubes.is_empty() || gain > LEAST_IMPROVEMENT * self.gain;
        if is_better {
            self.gain = gain;
        }
        Ok(match (is_better, is_final) {
            (true, _) => Ending::Cut { cubes: cut.cubes, is_final },
            (false, true) => Ending::Retired,
            (false, false) => Ending::Unfinished,
        })
    }
}
