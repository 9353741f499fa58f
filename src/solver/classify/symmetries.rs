//! What classes are under, and the class of a solution.

use itertools::Itertools;

use crate::count::Count;
use crate::engine::{Budget, Budgeted, Run, Technique};
use crate::presolve::Copies;
use crate::presolve::symmetry::{Colouring, Graph, Partition, Permutation, Stabiliser, WholeGroup};
use crate::problem::{Assumptions, OptionId, Problem};
use crate::scramble::WideHash;
use crate::solver::context::Context;
use crate::solver::model::Posed;
use crate::solver::questions::Question;
use crate::solver::report::Findings;
use crate::solver::{Engine, Report, Settings, Stop};

/// The most images of options that a listed group may take to write out.
const LARGEST_LIST: usize = 1 << 25;
/// For a group that no result depends on. A puzzle's own symmetries cut its listing only if they prove to be
/// those of its matrix.
const STEPS_FOR_A_LOOK: u64 = 1 << 26;

pub enum Symmetries<'a> {
    /// With the partition of the matrix if they are just its symmetries, so that it may cut a listing.
    Listed(Vec<Permutation>, Option<Partition<'a>>),
    Large(WholeGroup<'a>),
}

impl Symmetries<'_> {
    /// `None` if they are not the symmetries of the matrix.
    pub fn graph(&self) -> Option<&Graph> {
        match self {
            Self::Listed(_, partition) => partition.as_ref().map(|partition| partition.graph),
            Self::Large(group) => Some(group.partition.graph),
        }
    }
}

/// The matrix under the assumptions, and its symmetries.
pub struct Classed<'a> {
    /// Of equal options that rule each other out it has only the first. That leaves the classes as they are, and a far smaller group.
    pub problem: &'a Problem,
    /// `None` if there are no equal options.
    pub copies: Option<&'a Copies>,
    pub symmetries: Symmetries<'a>,
    pub order: Count,
    /// That of the group that also exchanges equal options.
    pub whole_order: Count,
}

/// A class of the problem without equal options.
pub struct Class {
    /// A hash that its solutions share.
    pub form: u128,
    pub size: Count,
}

impl Classed<'_> {
    pub fn class_of(&self, solution: &[OptionId], run: &mut Run) -> Budgeted<Class> {
        let (form, fixing) = match &self.symmetries {
            Symmetries::Listed(permutations, _) => {
                run.pace((4 * permutations.len() * solution.len()) as u64)?;
                let image = |permutation: &Permutation| {
                    let images = solution.iter().filter_map(|option| permutation[option.index()]);
                    images.map(|image| WideHash::of(image.index() as u64)).sum::<WideHash>().0
                };
                // The symmetries that lead to any one image are as many as those that fix the solution.
                let least = permutations.iter().map(image).min_set();
                (least[0], (least.len() as u64).into())
            }
            Symmetries::Large(group) => {
                let (fixing, form) = stabiliser(group.partition.graph, solution, run)?.with_form(run)?;
                (form, fixing.order)
            }
        };
        Ok(Class { form, size: self.order.divided_by(&fixing) })
    }

    /// How many of the puzzle's solutions a class stands for, given one of its own.
    pub fn orbit(&self, solution: &[OptionId], class: &Class) -> Count {
        let equals =
            self.copies.iter().flat_map(|copies| solution.iter().map(|&option| copies.equals(option)));
        equals.fold(class.size.clone(), |orbit, equals| orbit.times(&(equals as u64).into()))
    }
}

/// The symmetries that map a solution to itself.
pub fn stabiliser<'a>(graph: &'a Graph, solution: &[OptionId], run: &mut Run) -> Budgeted<Stabiliser<'a>> {
    let mut colouring = Colouring::new(graph);
    solution.iter().for_each(|&option| colouring.mark(graph.vertex(option), 1));
    Stabiliser::of(colouring, run)
}

/// The order of the matrix's group, if a finished count had no use for it and a short look finds it.
pub fn unused_group(puzzle: &dyn Posed, report: &Report, settings: &Settings) -> Option<Count> {
    if report.group().is_some() || report.stop().is_some() || settings.engine != Engine::Auto {
        return None;
    }
    let signals = settings.after(report.elapsed).signals();
    let graph = Graph::whole(puzzle.problem()).keeping(settings.assumptions, |_| 0);
    let group = Run::new(&signals, None)
        .unlimited(|run| run.within(Budget::Steps(STEPS_FOR_A_LOOK), |run| WholeGroup::of(&graph, run)));
    Some(group.ok()??.order().clone())
}

/// Finds the puzzle's own symmetries if it has them, or else those of its matrix. Then `search` works with them.
pub fn with_symmetries(
    context: &mut Context,
    puzzle: &dyn Posed,
    question: Question,
    search: &mut dyn FnMut(&mut Context, &Classed) -> Findings,
) -> Findings {
    let Settings { assumptions, tuning, .. } = *context.settings;
    let given = puzzle.problem();
    let keeps_assumptions = |images: &Permutation| {
        let mut moves = given.options().zip(images).filter_map(|(option, &image)| Some((option, image?)));
        assumptions.is_empty() || moves.all(|(option, image)| assumptions.of(option) == assumptions.of(image))
    };
    let own = puzzle.motions().map(|own| own.into_iter().filter(keeps_assumptions).unique().collect_vec());
    let is_visit = question == Question::Solutions;
    let keeps_costs = is_visit && context.settings.orders_by_cost(given);
    let cost = |option| if keeps_costs { given.cost(option) } else { 0 };
    let assumed = given.assuming(assumptions);
    let costs = given.options().map(cost).collect_vec();
    let copies = own.is_none().then(|| Copies::of_equal_options(&assumed, Some(&costs)));
    let equals = |option| copies.as_ref().map_or(1, |copies| copies.equals(option));
    let without_copies =
        given.options().filter(|&option| equals(option) == 0).fold(Assumptions::new(), Assumptions::without);
    let (problem, has_copies) = (&*assumed.assuming(&without_copies), !without_copies.is_empty());
    if has_copies {
        context.work.note(Technique::Copies);
    }
    let graph = (own.is_none() || is_visit).then(|| Graph::merged(given, &equals).keeping(assumptions, cost));
    let budget = Budget::Steps(if own.is_some() { STEPS_FOR_A_LOOK } else { tuning.steps_for_whole_group });
    let group = graph
        .as_ref()
        .map_or(Ok(None), |graph| context.run(|_, run| run.within(budget, |run| WholeGroup::of(graph, run))));

    let (order, symmetries) = match (own, group) {
        (_, Err(halt)) => return halt.into(),
        (None, Ok(None)) => return Findings::stopped(Stop::SymmetryLimit),
        (Some(own), Ok(group)) => {
            let has_own =
                |listed: Vec<Permutation>| own.iter().all(|permutation| listed.contains(permutation));
            let group = group.filter(|group| group.permutations(problem, own.len()).is_some_and(has_own));
            ((own.len() as u64).into(), Symmetries::Listed(own, group.map(|group| group.partition)))
        }
        (None, Ok(Some(group))) => {
            let most = tuning.listed_symmetries.min(LARGEST_LIST / (1 + problem.options().len())).max(1);
            match group.permutations(problem, most) {
                Some(listed) => {
                    ((listed.len() as u64).into(), Symmetries::Listed(listed, Some(group.partition)))
                }
                None => (group.order().clone(), Symmetries::Large(group)),
            }
        }
    };
    let orders_of_copies = given.options().flat_map(|option| 2..=equals(option) as u64).map(Count::from);
    let whole_order = Count::product(orders_of_copies.chain([Count::clone(&order)]).collect());
    let classed =
        Classed { problem, copies: copies.as_ref().filter(|_| has_copies), symmetries, order, whole_order };
    let findings = search(context, &classed);
    Findings { symmetries: Some(classed.whole_order), ..findings }
}
