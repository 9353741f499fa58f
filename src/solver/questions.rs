//! The ways in: from a question about a puzzle to one about a matrix, or to a search of the puzzle's own.

use std::sync::atomic::Ordering::Relaxed;

use super::context::Context;
use super::count::{Assignment, Glance};
use super::keeper::Keeper;
use super::model::Posed;
use super::plan::Method;
use super::report::Findings;
use super::root::{self, Purpose};
use super::{Engine, Report, Settings, classify, conflict, list, optimise, sample};
use crate::count::Count;
use crate::engine::{Budget, Flow, Halt, Visitor};
use crate::presolve::{Presolved, Prover};
use crate::problem::{Assumptions, OptionId, Proof};
use crate::split::Backlog;

/// A look for a proof after the fact gets some steps, and more for each entry of the matrix, up to a limit.
const STEPS_FOR_A_PROOF: u64 = 1 << 24;
const PROOF_STEPS_PER_ENTRY: u64 = 2000;
const MOST_STEPS_FOR_A_PROOF: u64 = 1 << 28;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Solutions,
    Count,
    Frequencies,
    /// So many draws.
    Sample(u64),
    Estimate,
}

pub fn answer(puzzle: &dyn Posed, question: Question, settings: &Settings) -> Report {
    let report = Context::report(settings, &mut |context| {
        let mut findings = match question {
            Question::Solutions if settings.is_distinct => {
                classify::visit(context, puzzle, &Keeper::new(context, puzzle))
            }
            Question::Solutions => {
                let keeper = &Keeper::new(context, puzzle);
                let findings =
                    keeper.begin().map_or_else(Findings::from, |()| visit(context, puzzle, keeper));
                keeper.conclude(findings, &|_| ())
            }
            Question::Count if settings.is_distinct => classify::count(context, puzzle),
            Question::Count => count(context, puzzle, None),
            // The page must stay small, and its build leaves out what it never asks.
            _ if cfg!(gavotte_page) => unreachable!("the page only lists and counts"),
            Question::Frequencies => frequencies(context, puzzle),
            Question::Sample(draws) => sample(context, puzzle, draws),
            Question::Estimate => {
                let glance = Glance::new();
                glance.conclude(count(context, puzzle, Some(glance)))
            }
        };
        let has_no_solution = findings.stop.is_none() && findings.found.is_zero();
        if (settings.wants_proof || settings.wants_conflict) && has_no_solution && findings.proof.is_none() {
            findings.proof = look_for_proof(context, puzzle);
        }
        if settings.wants_conflict && has_no_solution && !cfg!(gavotte_page) {
            findings.conflict = Some(conflict::find(context, puzzle.problem(), findings.proof.as_ref()));
        }
        findings
    });
    Report { has_partial_count: matches!(question, Question::Solutions | Question::Count), ..report }
}

/// Answers a question about another problem as part of this one: in the time that is left, and without its assumptions.
pub fn answer_within(
    context: &mut Context,
    puzzle: &dyn Posed,
    question: Question,
    settings: &Settings,
) -> Report {
    let settings =
        Settings { time_limit: context.signals.time_left(), assumptions: Assumptions::none(), ..*settings };
    let report = answer(puzzle, question, &settings);
    context.work.absorb(&report.work);
    report
}

/// Shows the puzzle's visitor all its solutions.
pub fn visit(context: &mut Context, puzzle: &dyn Posed, keeper: &Keeper) -> Findings {
    let Settings { engine, assumptions, seed, .. } = *context.settings;
    if puzzle.is_refuted() {
        return Findings::default();
    }
    if let Some(findings) = seed.is_none().then(|| visit_in_fields(context, puzzle)).flatten() {
        return findings;
    }
    // A puzzle's own searches know nothing of options.
    if assumptions.is_empty() && seed.is_none() && prefers_backtracker(puzzle, engine) {
        let findings = puzzle.with_backtracker(&mut |search, visitor| {
            context.plan.method = Method::Search(Engine::Backtrack);
            counting_visits(context, visitor, |context, visitor| list::by(context, visitor, search))
        });
        if let Some(findings) = findings {
            return findings;
        }
    }
    on_matrix(context, puzzle, &mut |context, presolved| {
        // A seed shuffles the options, which varies every method.
        let shuffled = seed.map(|seed| presolved.shuffled(seed));
        let presolved = shuffled.as_ref().unwrap_or(presolved);
        context.plan.presolve = presolved.step_names();
        Ok(counting_visits(context, &mut |solution| keeper.show(solution), |context, visitor| {
            if context.settings.orders_by_cost(presolved.given()) {
                optimise::visit(
                    context,
                    presolved,
                    &keeper.start(),
                    &mut |standing| keeper.hear(standing),
                    visitor,
                )
            } else {
                list::visit(context, presolved, visitor)
            }
        }))
    })
}

/// Counts all the solutions, or with a glance estimates them if there is no time for that.
pub fn count(context: &mut Context, puzzle: &dyn Posed, glance: Option<Glance>) -> Findings {
    let Settings { engine, assumptions, .. } = *context.settings;
    if puzzle.is_refuted() {
        return Findings::default();
    }
    if let Some(findings) = count_in_fields(context, puzzle) {
        return findings;
    }
    let backlog = Backlog::default();
    let assignment = Assignment::whole(&backlog, glance);
    if assumptions.is_empty() {
        if let Some(own) = puzzle.own_count().filter(|_| engine == Engine::Auto) {
            return assignment.count_own(context, own);
        }
        // A backtracker has no cubes to estimate from.
        if prefers_backtracker(puzzle, engine) && (engine == Engine::Auto || glance.is_none()) {
            let findings = puzzle.with_backtracker(&mut |search, _| {
                context.plan.method = Method::Search(Engine::Backtrack);
                let tally = context.tally(Budget::Unlimited, None, search);
                Findings {
                    stop: tally.is_exhausted.err().map(Into::into),
                    ..Findings::total(tally.found.into())
                }
            });
            if let Some(findings) = findings {
                return findings;
            }
        }
    }
    on_matrix(context, puzzle, &mut |context, presolved| Ok(assignment.count_matrix(context, presolved)))
}

/// `None` if the puzzle has no fields, or their short search does not get to the end. Nothing has been shown then.
fn visit_in_fields(context: &mut Context, puzzle: &dyn Posed) -> Option<Findings> {
    let Settings { engine, assumptions, tuning, .. } = *context.settings;
    if engine != Engine::Auto {
        return None;
    }
    puzzle.with_fields(assumptions, &mut |search, visitor| {
        let mut found = Vec::new();
        let keep: Visitor = &mut |solution| {
            found.push(solution.to_vec());
            if found.len() <= tuning.few_solutions { Ok(()) } else { Err(Halt::Enough) }
        };
        let tally = context.tally(Budget::Steps(tuning.steps_in_fields), Some(keep), search);
        (tally.is_exhausted == Ok(true)).then(|| {
            context.plan.method = Method::Fields;
            counting_visits(context, visitor, |_, visitor| {
                found.iter().try_for_each(|solution| visitor(solution)).map(|()| Findings::default())
            })
        })
    })
}

fn count_in_fields(context: &mut Context, puzzle: &dyn Posed) -> Option<Findings> {
    let Settings { engine, assumptions, tuning, .. } = *context.settings;
    if engine != Engine::Auto {
        return None;
    }
    puzzle.with_fields(assumptions, &mut |search, _| {
        let tally = context.tally(Budget::Steps(tuning.steps_in_fields), None, search);
        (tally.is_exhausted == Ok(true)).then(|| {
            context.plan.method = Method::Fields;
            Findings::total(tally.found.into())
        })
    })
}

fn frequencies(context: &mut Context, puzzle: &dyn Posed) -> Findings {
    if puzzle.is_refuted() {
        let by_option = Some(vec![Count::ZERO; puzzle.problem().options().len()]);
        return Findings { by_option, ..Findings::default() };
    }
    on_matrix(context, puzzle, &mut |context, presolved| {
        root::presolve(context, presolved, Purpose::Sample, sample::frequencies)
    })
}

fn sample(context: &mut Context, puzzle: &dyn Posed, draws: u64) -> Findings {
    if puzzle.is_refuted() {
        return Findings::default();
    }
    let mut shown = 0;
    let mut show = |solution: &[OptionId]| {
        shown += 1;
        puzzle.show(solution)
    };
    let findings = on_matrix(context, puzzle, &mut |context, presolved| {
        root::presolve(context, presolved, Purpose::Sample, |context, root| {
            sample::draw(context, root, draws, &mut show)
        })
    });
    if findings.stop.is_some() { Findings { found: shown.into(), ..findings } } else { findings }
}

fn prefers_backtracker(puzzle: &dyn Posed, engine: Engine) -> bool {
    engine == Engine::Backtrack || (engine == Engine::Auto && puzzle.is_tiny())
}

/// Lets `search` work on the puzzle's matrix under the assumptions.
fn on_matrix(
    context: &mut Context,
    puzzle: &dyn Posed,
    search: &mut dyn FnMut(&mut Context, &Presolved) -> Flow<Findings>,
) -> Findings {
    let given = Presolved::new(puzzle.problem());
    let presolved = given.assuming(context.settings.assumptions);
    context.plan.presolve = presolved.step_names();
    context.plan.method = Method::plain(context.settings.engine);
    search(context, &presolved).unwrap_or_else(Findings::from)
}

/// Runs a visit. What it has found is what `visitor` has been shown.
fn counting_visits(
    context: &mut Context,
    visitor: Visitor,
    visit: impl FnOnce(&mut Context, Visitor) -> Flow<Findings>,
) -> Findings {
    let progress = context.settings.progress;
    let mut shown = 0;
    let flow = visit(context, &mut |solution| {
        shown += 1;
        if let Some(progress) = progress {
            progress.visited.store(shown, Relaxed);
        }
        visitor(solution)
    });
    Findings { found: shown.into(), ..flow.unwrap_or_else(Findings::from) }
}

/// For a puzzle that is known to have no solution. That stands, whatever stops the look.
fn look_for_proof(context: &mut Context, puzzle: &dyn Posed) -> Option<Proof> {
    if !puzzle.is_cheap_to_encode() {
        return None;
    }
    let given = Presolved::new(puzzle.problem());
    let presolved = given.assuming(context.settings.assumptions);
    let problem = presolved.provable();
    let steps = STEPS_FOR_A_PROOF + PROOF_STEPS_PER_ENTRY * problem.entry_count() as u64;
    let proof = context.run(|_, run| Prover::new(problem).look(steps.min(MOST_STEPS_FOR_A_PROOF), run));
    presolved.lift_proof(proof.ok()??)
}
