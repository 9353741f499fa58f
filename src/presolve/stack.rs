//! A problem as a stack of steps from the user's, and the one way back down.
//!
//! Each step makes a problem whose solutions match those of the problem before it, one to one. A solution, the
//! frequencies of the options and a proof all go back through the same steps, the last first.

use std::borrow::Cow;

use itertools::Itertools;

use super::map::Map;
use super::{residual, tables};
use crate::count::Count;
use crate::engine::sparse::State;
use crate::engine::{Flow, Visitor};
use crate::problem::{Assumptions, OptionId, Problem, Proof};
use crate::scramble::noise;

pub struct Presolved<'a> {
    problem: Cow<'a, Problem>,
    /// The step that made it, and what that was applied to. `None` for the user's problem.
    origin: Option<(Step<'a>, &'a Presolved<'a>)>,
}

enum Step<'a> {
    /// The options keep their numbers.
    Assumptions(&'a Assumptions),
    /// By option, the number that it had before.
    Shuffle(Vec<OptionId>),
    /// The options keep their numbers, and those of the tables follow.
    Tables,
    Reduction(Map),
}

impl Step<'_> {
    /// What an option is in the problem before the step, if anything.
    fn lift(&self, option: OptionId, before: &Problem) -> Option<OptionId> {
        match self {
            Self::Assumptions(_) => Some(option),
            Self::Shuffle(order) => Some(order[option.index()]),
            Self::Tables => (option.index() < before.options().len()).then_some(option),
            Self::Reduction(map) => Some(map.original_option(option)),
        }
    }

    /// The options that the step took out because every solution has them.
    fn forced(&self) -> &[OptionId] {
        if let Self::Reduction(map) = self { map.forced() } else { &[] }
    }
}

impl<'a> Presolved<'a> {
    /// The user's problem, with no step yet.
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem: Cow::Borrowed(problem), origin: None }
    }

    pub fn assuming(&'a self, assumptions: &'a Assumptions) -> Self {
        Self {
            problem: self.problem.assuming(assumptions),
            origin: Some((Step::Assumptions(assumptions), self)),
        }
    }

    /// With the options in an order of the seed's making.
    pub fn shuffled(&'a self, seed: u64) -> Self {
        let order =
            self.problem.options().sorted_by_cached_key(|option| noise(seed, option.index())).collect_vec();
        self.push(self.problem.reordered(&order), Step::Shuffle(order))
    }

    /// With short sums as tables, if there are any.
    pub fn tabulated(&'a self) -> Option<Self> {
        Some(self.push(tables::tabulated(&self.problem)?, Step::Tables))
    }

    /// What is left below a state of this problem that has just propagated as open.
    pub fn reduced(&'a self, state: &State) -> Self {
        self.push(residual(state), Step::Reduction(Map::of(&state.trail)))
    }

    fn push(&'a self, problem: Problem, step: Step<'a>) -> Self {
        Self { problem: Cow::Owned(problem), origin: Some((step, self)) }
    }

    /// From the last to the first, each with the problem before it.
    fn steps(&self) -> impl Iterator<Item = (&Step<'a>, &Problem)> {
        let origins = std::iter::successors(self.origin.as_ref(), |(_, before)| before.origin.as_ref());
        origins.map(|(step, before)| (step, before.problem()))
    }

    /// The steps that changed anything, from the first to the last.
    pub fn step_names(&self) -> Vec<&'static str> {
        let names = self.steps().filter_map(|(step, _)| match step {
            Step::Assumptions(assumptions) => (!assumptions.is_empty()).then_some("assumptions"),
            Step::Shuffle(_) => Some("shuffle"),
            Step::Tables => Some("tables"),
            Step::Reduction(_) => Some("reduction"),
        });
        names.collect_vec().into_iter().rev().collect()
    }

    /// The problem after all the steps.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The user's problem.
    pub fn given(&self) -> &Problem {
        self.steps().last().map_or(self.problem(), |(_, before)| before)
    }

    /// The problem to look for a proof in: the last one that still has the user's items and sums.
    pub fn provable(&self) -> &Problem {
        let rebuilding = self.steps().filter(|(step, _)| matches!(step, Step::Tables | Step::Reduction(_)));
        rebuilding.last().map_or(self.problem(), |(_, before)| before)
    }

    /// The problem that cubes speak of, and the map to it. A reduction depends on how far probing got, so no cube does.
    pub fn unreduced(&self) -> (&Problem, &Map) {
        match self.steps().next() {
            Some((Step::Reduction(map), before)) => (before, map),
            _ => (self.problem(), &Map::UNREDUCED),
        }
    }

    pub fn lift_solution(&self, solution: &mut Vec<OptionId>) {
        for (step, before) in self.steps() {
            solution.retain_mut(|option| step.lift(*option, before).map(|lifted| *option = lifted).is_some());
            solution.extend(step.forced());
        }
    }

    /// One of the user's solutions, with its options ascending.
    pub fn lifted(&self, solution: &[OptionId]) -> Vec<OptionId> {
        let mut solution = solution.to_vec();
        self.lift_solution(&mut solution);
        solution.sort_unstable();
        solution
    }

    /// What is left in this problem of some of the user's options. A solution lacks the options of the tables.
    pub fn lowered(&self, options: &[OptionId]) -> Vec<OptionId> {
        let mut is_among = vec![false; self.given().options().len()];
        options.iter().for_each(|option| is_among[option.index()] = true);
        let is_left = |&option: &OptionId| self.lift(option).is_some_and(|given| is_among[given.index()]);
        self.problem.options().filter(is_left).collect()
    }

    fn lift(&self, option: OptionId) -> Option<OptionId> {
        self.steps().try_fold(option, |option, (step, before)| step.lift(option, before))
    }

    /// A visitor of this problem's solutions that shows `visitor` the user's.
    pub fn lifting<'v>(&'v self, visitor: Visitor<'v>) -> impl FnMut(&[OptionId]) -> Flow + use<'v, 'a> {
        let keeps_numbers = self.steps().all(|(step, _)| matches!(step, Step::Assumptions(_)));
        let mut lifted = Vec::new();
        move |solution| {
            if keeps_numbers {
                return visitor(solution);
            }
            solution.clone_into(&mut lifted);
            self.lift_solution(&mut lifted);
            visitor(&lifted)
        }
    }

    /// From the solutions that have each option of this problem, out of `total`, to those that have each of the user's.
    pub fn lift_frequencies(&self, frequencies: Vec<Count>, total: &Count) -> Vec<Count> {
        self.steps().fold(frequencies, |frequencies, (step, before)| {
            let mut lifted = vec![Count::ZERO; before.options().len()];
            for (index, frequency) in frequencies.into_iter().enumerate() {
                if let Some(option) = step.lift(OptionId::new(index), before) {
                    lifted[option.index()] = frequency;
                }
            }
            step.forced().iter().for_each(|option| lifted[option.index()] = total.clone());
            lifted
        })
    }

    /// Makes a proof of the [provable](Self::provable) problem one of the user's. `None` unless the checker accepts it.
    pub fn lift_proof(&self, proof: Proof) -> Option<Proof> {
        let proof = self.steps().try_fold(proof, |proof, (step, before)| match step {
            Step::Assumptions(assumptions) => proof.under(assumptions, before),
            _ => Some(proof),
        })?;
        self.given().check_proof(&proof).is_ok().then_some(proof)
    }

    /// The user's cost of each option of this problem, and what every solution costs besides its options.
    pub fn costs(&self) -> (Vec<i64>, i64) {
        let given = self.given();
        let costs =
            self.problem.options().map(|option| self.lift(option).map_or(0, |option| given.cost(option)));
        let mut forced = Vec::new();
        self.lift_solution(&mut forced);
        (costs.collect(), given.cost_of(&forced))
    }
}
