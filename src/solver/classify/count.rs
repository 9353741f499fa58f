//! Counts the classes.
//!
//! By Burnside's lemma they number the mean of the solutions that each symmetry fixes, and those are plain counts. Conjugate
//! symmetries fix equally many, so a large group needs one count for each conjugacy class. If there are too many of those,
//! the classes are listed instead.

use std::time::Duration;

use super::symmetries::{Classed, Symmetries, with_symmetries};
use super::{cubes, listing};
use crate::count::Count;
use crate::engine::sparse::Index;
use crate::engine::{Budget, Flow, Technique, Work};
use crate::presolve::symmetry::{Conjugacy, Permutation, WholeGroup, quotient};
use crate::problem::Problem;
use crate::solver::context::Context;
use crate::solver::model::Posed;
use crate::solver::plan::Method;
use crate::solver::questions::{self, Question};
use crate::solver::report::Findings;
use crate::solver::{Settings, Stop, shortcuts};
use crate::split::Cube;
use crate::split::threads::map_in_order;

/// Threads take a term each for up to this long. A longer one is begun again, on all of them.
const SHORT_TERM: Duration = Duration::from_millis(500);
const TERMS_PER_THREAD_AT_ONCE: usize = 64;

pub enum Route {
    /// Symmetries other than the identity, each with the number that it stands for.
    Burnside(Vec<(Count, Permutation)>),
    /// Cubes whose solutions are to be looked at one by one.
    Rejection(Vec<Cube>),
}

pub fn count(context: &mut Context, puzzle: &dyn Posed) -> Findings {
    with_symmetries(context, puzzle, Question::Count, &mut |context, classed| {
        if puzzle.is_refuted() {
            return Findings::default();
        }
        match route(context, classed) {
            Ok(Route::Burnside(others)) => {
                let sum = fixed_solutions(context, puzzle, classed, &others);
                divided(sum, &classed.order)
            }
            Ok(Route::Rejection(cubes)) => listing::count(context, puzzle, classed, &cubes),
            Err(halt) => halt.into(),
        }
    })
}

/// A sum that is complete must be a multiple of the order. What was added up until a stop gives a lower bound.
pub fn divided(sum: Findings, order: &Count) -> Findings {
    let (found, remainder) = sum.found.div_rem_by(order);
    Findings { found, stop: sum.stop.or((!remainder.is_zero()).then_some(Stop::Mismatch)), ..sum }
}

pub fn route(context: &mut Context, classed: &Classed) -> Flow<Route> {
    match &classed.symmetries {
        Symmetries::Listed(listed, _) => {
            let is_identity = |permutation: &Permutation| {
                classed.problem.options().zip(permutation).all(|(option, &image)| image == Some(option))
            };
            let others = listed.iter().filter(|permutation| !is_identity(permutation));
            Ok(Route::Burnside(others.map(|permutation| (Count::ONE, permutation.clone())).collect()))
        }
        Symmetries::Large(group) => race(context, classed.problem, group),
    }
}

/// Merges cubes and looks for conjugacy classes side by side, until the classes are all found, or listing would take no
/// longer than the look has.
fn race(context: &mut Context, problem: &Problem, group: &WholeGroup) -> Flow<Route> {
    let (tuning, index) = (context.settings.tuning, Index::new(problem));
    let Some(mut levels) = cubes::levels(context, &index, group)? else {
        return Ok(Route::Rejection(vec![Cube::ROOT]));
    };
    let (mut conjugacy, mut spent) = (Conjugacy::new(group), 0);
    let budget = Budget::Steps(tuning.steps_for_whole_group);
    let is_found = context.run(|_, run| {
        while (spent as f64) < levels.steps_left() * tuning.share_for_conjugacy && !conjugacy.has_too_many() {
            let first_step = run.steps();
            if run.within(budget, |run| conjugacy.step(run))?.is_none() || conjugacy.is_complete() {
                break;
            }
            spent += run.steps() - first_step;
            levels.go_on(spent / 2, run)?;
        }
        Ok(conjugacy.is_complete())
    })?;
    if !is_found {
        return cubes::finished(context, Some(levels)).map(Route::Rejection);
    }
    let others = conjugacy.others(problem);
    if problem.has_bounds() && others.iter().any(|(_, symmetry)| makes_sums(problem, symmetry)) {
        context.run(|_, run| Ok(levels.go_on(u64::MAX, run)?))?;
        if levels.steps_left() < tuning.rejection_before_sums {
            return cubes::finished(context, Some(levels)).map(Route::Rejection);
        }
    }
    context.work.note(Technique::Conjugacy);
    Ok(Route::Burnside(others))
}

/// Cycles that cover an item unequally often make it a sum, which a count can neither branch on nor cut by.
fn makes_sums(problem: &Problem, symmetry: &Permutation) -> bool {
    matches!(quotient(problem, symmetry), Ok(Some(fixed)) if fixed.sums().len() > problem.sums().len())
}

/// The sum over the symmetries of the solutions that each fixes.
fn fixed_solutions(
    context: &mut Context,
    puzzle: &dyn Posed,
    classed: &Classed,
    others: &[(Count, Permutation)],
) -> Findings {
    let mut findings = match classed.copies {
        Some(_) => ask(context, classed.problem),
        None => questions::count(context, puzzle, None),
    };
    // With no solution at all, none is fixed.
    if findings.stop.is_none() && !findings.found.is_zero() {
        findings.stop = add_terms(context, classed, others, &mut findings.found).err();
    }
    if matches!(classed.symmetries, Symmetries::Large(_)) {
        context.plan.method = Method::Burnside { terms: others.len() + 1 };
    }
    findings
}

fn add_terms(
    context: &mut Context,
    classed: &Classed,
    terms: &[(Count, Permutation)],
    sum: &mut Count,
) -> Result<(), Stop> {
    let threads = context.settings.threads;
    for terms in terms.chunks(TERMS_PER_THREAD_AT_ONCE * threads) {
        let (settings, shared) = (&Settings { threads: 1, ..context.inner_settings() }, &*context);
        let try_briefly = |(_, symmetry): &(Count, Permutation)| -> Result<(Option<Count>, Work), Stop> {
            shared.signals.check()?;
            let signals = &shared.signals.within(SHORT_TERM);
            let mut own = Context { settings, signals, ..shared.apart() };
            let fixed = count_fixed_by(&mut own, classed.problem, symmetry);
            Ok((fixed.stop.is_none().then_some(fixed.found), own.work))
        };
        let mut tries =
            if threads > 1 { map_in_order(threads, terms, &try_briefly)? } else { Vec::new() }.into_iter();
        for (weight, symmetry) in terms {
            context.signals.check()?;
            context.progress.set(sum.divided_by(&classed.order), None);
            let known =
                tries.next().inspect(|(_, work)| context.work.absorb(work)).and_then(|(known, _)| known);
            let fixed =
                known.map_or_else(|| count_fixed_by(context, classed.problem, symmetry), Findings::total);
            *sum += &fixed.found.times(weight);
            fixed.stop.map_or(Ok(()), Err)?;
        }
    }
    Ok(())
}

fn count_fixed_by(context: &mut Context, problem: &Problem, symmetry: &Permutation) -> Findings {
    match fixed_by(context, problem, symmetry) {
        Ok(fixed) => fixed.map_or_else(Findings::default, |fixed| ask(context, &fixed)),
        Err(stop) => Findings::stopped(stop),
    }
}

/// The solutions that a symmetry fixes, as a problem. `None` if there plainly are none.
pub fn fixed_by(
    context: &mut Context,
    problem: &Problem,
    permutation: &Permutation,
) -> Result<Option<Problem>, Stop> {
    context.work.note(Technique::Quotient);
    // The builder refuses a quotient only if it is past a limit.
    quotient(problem, permutation).map_err(|_| Stop::SymmetryLimit)
}

fn ask(context: &mut Context, problem: &Problem) -> Findings {
    shortcuts::ask(context, problem, Question::Count, &context.inner_settings(), None).findings
}
