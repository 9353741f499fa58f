//! The classes of solutions under a puzzle's symmetries. Each step is a question of its own.
//!
//! A small group is listed. Its classes number the mean of the solutions that each symmetry fixes
//! (Burnside's lemma), which are counted by any method. For a large group they are the sum, over the
//! solutions of its cubes, of the weight times the share of the symmetries that fix the solution.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::context::Context;
use super::keeper::Keeper;
use super::model::Posed;
use super::plan::Method;
use super::questions::{self, Question};
use super::report::Findings;
use super::{Effort, Engine, Report, Settings, Stop, shortcuts};
use crate::count::Count;
use crate::engine::sparse::{Index, State, Status};
use crate::engine::{Budget, Flow, Halt, Run, Technique, Visitor};
use crate::presolve::symmetry::{Classes, Graph, Partition, Permutation, WholeGroup, quotient};
use crate::presolve::{Copies, Map, Presolved};
use crate::problem::{Assumptions, OptionId, Problem};
use crate::split::{Cursor, orbits};

/// The most images of options that a listed group may take to write out.
const LARGEST_LIST: usize = 1 << 25;
/// For a group that no result depends on. A puzzle's own symmetries cut its listing only if they prove to be
/// those of its matrix.
const STEPS_FOR_A_LOOK: u64 = 1 << 26;
/// Telling classes apart may take this long in a look for a second one.
const STEPS_FOR_A_SECOND_CLASS: u64 = 1 << 26;

type WeightedVisitor<'a> = &'a mut dyn FnMut(&[OptionId], &Count) -> Flow;

/// What classes are under.
enum Symmetries<'a> {
    /// With the partition of the matrix if they are just its symmetries, so that it may cut a listing.
    Listed(Vec<Permutation>, Option<Partition<'a>>),
    Large(WholeGroup<'a>),
}

/// The matrix under the assumptions, and its symmetries.
struct Classed<'a> {
    /// Of equal options it has only the first. That leaves the classes as they are, and a far smaller group.
    problem: &'a Problem,
    has_copies: bool,
    symmetries: Symmetries<'a>,
    order: Count,
}

/// Counts the classes.
pub fn count(context: &mut Context, puzzle: &dyn Posed) -> Findings {
    with_symmetries(
        context,
        puzzle,
        Question::Count,
        &mut |context, Classed { problem, symmetries, order, has_copies }| {
            let findings = match symmetries {
                Symmetries::Listed(listed, _) => {
                    let all = if has_copies {
                        ask(context, problem, None)
                    } else {
                        questions::count(context, puzzle, None)
                    };
                    count_fixed_solutions(context, all, problem, &listed)
                }
                Symmetries::Large(group) => count_stabilisers(context, problem, group),
            };
            // What was added up until a stop is a lower bound too.
            Findings { found: findings.found.divided_by(&order), ..findings }
        },
    )
}

/// Shows the puzzle's visitor one solution of each class.
pub fn visit(context: &mut Context, puzzle: &dyn Posed, keeper: &Keeper) -> Findings {
    with_symmetries(
        context,
        puzzle,
        Question::Solutions,
        &mut |context, Classed { problem, symmetries, order, has_copies }| {
            if order == Count::ONE && !has_copies {
                return questions::visit(context, puzzle, keeper);
            }
            questions::counting_visits(context, &mut |solution| keeper.show(solution), |context, visitor| {
                visit_classes(context, problem, symmetries, keeper, visitor)
            })
        },
    )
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
fn with_symmetries(
    context: &mut Context,
    puzzle: &dyn Posed,
    question: Question,
    search: &mut dyn FnMut(&mut Context, Classed) -> Findings,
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
    let classed = Classed { problem, has_copies, symmetries, order };
    let findings = if puzzle.is_refuted() { Findings::default() } else { search(context, classed) };
    Findings { symmetries: Some(whole_order), ..findings }
}

/// Visits or counts all the solutions of another problem, in the time that is left.
fn ask(context: &mut Context, problem: &Problem, visitor: Option<Visitor>) -> Findings {
    let question = if visitor.is_some() { Question::Solutions } else { Question::Count };
    let report = shortcuts::ask(context, problem, question, &context.inner_settings(), visitor);
    if question == Question::Solutions {
        context.plan.method = report.plan.method;
    }
    report.findings
}

/// The sum over the symmetries of the solutions that each fixes, from the count of all solutions.
fn count_fixed_solutions(
    context: &mut Context,
    mut findings: Findings,
    problem: &Problem,
    permutations: &[Permutation],
) -> Findings {
    let is_identity = |permutation: &Permutation| {
        problem.options().zip(permutation).all(|(option, &image)| image == Some(option))
    };
    for permutation in permutations.iter().filter(|permutation| !is_identity(permutation)) {
        findings.stop = findings.stop.or_else(|| context.signals.check().err().map(Stop::from));
        if findings.stop.is_some() {
            break;
        }
        match quotient(problem, permutation) {
            // The builder refuses a quotient only if it is past a limit.
            Err(_) => findings.stop = Some(Stop::SymmetryLimit),
            Ok(None) => {}
            Ok(Some(fixed)) => {
                context.work.note(Technique::Quotient);
                let fixed = ask(context, &fixed, None);
                findings.found += &fixed.found;
                findings.stop = fixed.stop;
            }
        }
    }
    findings
}

/// The same sum, over the solutions, of the symmetries that fix each.
fn count_stabilisers(context: &mut Context, problem: &Problem, mut group: WholeGroup) -> Findings {
    let Context { settings, signals, progress, .. } = *context;
    let budget = Budget::Steps(settings.tuning.steps_for_whole_group);
    let order = group.order().clone();
    let mut run = Run::new(signals, None);
    let mut total = Count::ZERO;
    let mut is_past_limit = false;
    context.work.note(Technique::Stabiliser);
    let flow = visit_cubes(context, problem, group.partition.clone(), &mut |solution, weight| {
        let stabiliser =
            run.unlimited(|run| run.within(budget, |run| group.stabiliser_order(solution, run)))?;
        is_past_limit = stabiliser.is_none();
        total += &stabiliser.ok_or(Halt::Enough)?.times(weight);
        progress.set(total.divided_by(&order), progress.share_done());
        Ok(())
    });
    let findings = if is_past_limit {
        Findings::stopped(Stop::SymmetryLimit)
    } else {
        flow.unwrap_or_else(Findings::from)
    };
    Findings { found: total, ..findings }
}

fn visit_classes(
    context: &mut Context,
    problem: &Problem,
    symmetries: Symmetries,
    keeper: &Keeper,
    visitor: Visitor,
) -> Flow<Findings> {
    let is_exhaustive = context.settings.effort == Effort::Exhaustive;
    let (partition, mut classes) = match symmetries {
        Symmetries::Listed(listed, partition) => {
            (partition, Classes::OfListedGroup(listed, FxHashSet::default()))
        }
        Symmetries::Large(group) => {
            (Some(group.partition.clone()), Classes::OfLargeGroup(group, Default::default()))
        }
    };
    let mut run = Run::new(context.signals, None);
    let mut last_step: Option<u64> = None;
    let mut is_past_limit = false;
    let mut show_if_new = |solution: &[OptionId]| {
        let budget =
            last_step.map_or(Budget::Unlimited, |last| Budget::Steps(last.saturating_sub(run.steps())));
        let is_new = run.unlimited(|run| run.within(budget, |run| classes.insert(solution, run)))?;
        is_past_limit = is_new.is_none() && last_step.is_none();
        if !is_exhaustive {
            last_step.get_or_insert(run.steps() + STEPS_FOR_A_SECOND_CLASS);
        }
        if is_new.ok_or(Halt::Enough)? { visitor(solution) } else { Ok(()) }
    };
    // The search of the whole finds a first solution soonest, since one cube may have none and be hard.
    let partition = partition.filter(|_| is_exhaustive && !context.settings.orders_by_cost(problem));
    let mut goes_on_by_cubes = false;
    let mut until_cut = |solution: &[OptionId]| {
        show_if_new(solution)?;
        goes_on_by_cubes = partition.is_some();
        if goes_on_by_cubes { Err(Halt::Enough) } else { Ok(()) }
    };
    let settings = Settings { start: context.settings.start, ..context.inner_settings() };
    let Report { mut findings, plan, .. } = shortcuts::visit_watched(
        context,
        problem,
        &settings,
        &mut |standing| keeper.hear(standing),
        &mut until_cut,
    )?;
    context.plan.method = plan.method;
    // Telling the classes of the incumbents apart could take long, and time is up.
    findings.incumbents.truncate(usize::from(findings.found.is_zero()));
    if let Some(partition) = partition.filter(|_| goes_on_by_cubes) {
        findings = visit_cubes(context, problem, partition, &mut |solution, _| show_if_new(solution))?;
    }
    Ok(if is_past_limit { Findings::stopped(Stop::SymmetryLimit) } else { findings })
}

/// Cuts by the symmetries of a partition, and visits the solutions of each cube with its weight.
fn visit_cubes(
    context: &mut Context,
    problem: &Problem,
    partition: Partition,
    visitor: WeightedVisitor,
) -> Flow<Findings> {
    context.plan.method = Method::plain(context.settings.engine);
    let whole = Presolved::new(problem);
    let index = Index::new(problem);
    let mut state = State::new(&index);
    if context.run(|_, run| state.propagate(run))? == Status::Conflict {
        return Ok(Findings::default());
    }
    let steps = context.settings.tuning.steps_for_cutting_classes;
    let cubes = context.run(|_, run| orbits::cut_by(problem, partition, steps, run))?.cubes;
    let mut cursor = Cursor::new(state, &Map::UNREDUCED, usize::MAX);
    for cube in cubes {
        context.signals.check()?;
        let mut visitor = |solution: &[OptionId]| visitor(solution, &cube.weight);
        let stop = match context.run(|_, run| cursor.assume(&cube, run))? {
            Status::Conflict => None,
            Status::Solved => visitor(&cursor.state.trail.chosen).err().map(Stop::from),
            Status::Open => {
                let rest = whole.reduced(&cursor.state);
                ask(context, rest.problem(), Some(&mut rest.lifting(&mut visitor))).stop
            }
        };
        if let Some(stop) = stop {
            return Ok(Findings::stopped(stop));
        }
        context.progress.advance(cube.share);
    }
    Ok(Findings::default())
}
