//! The next move from some position, with only the steps that it needs; or else the fewest moves to take back.

use itertools::Itertools;

use super::Step;
use super::deduce::Deducer;
use super::narrator::Narrator;
use crate::engine::sets::bitset;
use crate::engine::sparse::{Index, Mark};
use crate::engine::{Budgeted, Flow, Halt, Run};
use crate::problem::{Assumptions, ItemId, OptionId, Problem};
use crate::solver::Settings;
use crate::text::vocabulary::Vocabulary;
use crate::text::words::capitalised;

/// More steps than this are no hint.
const MOST_TOLD: usize = 40;
/// So many may be taken, in the hope that most turn out not to be needed.
const MOST_TAKEN: usize = 400;

pub enum Hint {
    Move {
        option: OptionId,
        is_forced: bool,
        reasons: Vec<String>,
    },
    /// The options to take back, which may be none: some of what was laid may have no option.
    Stuck(Vec<OptionId>),
    Solved,
    Unsolvable,
}

/// `settings` assume what must hold, and the player has laid the options `laid`. `is_move` tells the options that a player lays.
pub fn hint(
    words: &dyn Vocabulary,
    settings: Settings,
    laid: &[OptionId],
    is_move: &dyn Fn(OptionId) -> bool,
) -> Flow<Hint> {
    let (problem, signals) = (words.problem(), settings.signals());
    let first = |problem: &Problem, assumptions: &Assumptions, heeds_costs| {
        let settings = Settings { time_limit: signals.time_left(), assumptions, heeds_costs, ..settings };
        settings.solver(problem).first().map_err(Halt::from)
    };
    let position = laid.iter().copied().fold(settings.assumptions.clone(), Assumptions::with);
    let Some(solution) = first(problem, &position, false)? else {
        let nearest = first(&problem.preferring(laid.iter().copied()), settings.assumptions, true)?;
        let wrong = |kept: Vec<_>| {
            laid.iter().copied().filter(|option| kept.binary_search(option).is_err()).collect()
        };
        return Ok(nearest.map_or(Hint::Unsolvable, |kept| Hint::Stuck(wrong(kept))));
    };
    let (givens, is_move) = (words.givens(), &|option| is_move(option) && !words.goes_without_saying(option));
    // Where items may be covered more often, a solution can be a part of another.
    if problem.check(&position.with.iter().copied().collect_vec()).is_ok() {
        return Ok(Hint::Solved);
    }
    let is_new = |option| {
        is_move(option) && !position.with.contains(&option) && givens.binary_search(&option).is_err()
    };
    let Some(any_move) = solution.iter().copied().find(|&option| is_new(option)) else {
        return Ok(Hint::Solved);
    };

    let index = Index::new(problem);
    let mut deducer = Deducer::new(&index, &givens);
    deducer.assume(&position, |_| Ok(()))?;
    let chosen = bitset(solution.into_iter(), problem.options().len());
    let narrator = Narrator::new(words, false);
    let start = deducer.mark();
    let (mut steps, end) =
        Run::new(&signals, None).unlimited(|run| steps_to_move(&mut deducer, &chosen, is_move, run))?;
    steps.retain(|step| narrator.unsaid(step).is_none());
    let is_short = steps.len() <= MOST_TOLD;
    let told = || steps.iter().map(|step| capitalised(&narrator.sentence(step))).collect_vec();
    let option = match end {
        End::Forced(option) if is_short => {
            return Ok(Hint::Move { option, is_forced: true, reasons: told() });
        }
        End::Forced(option) | End::Choice { option, .. } => option,
        End::Lost => any_move,
    };
    let Some(other) = first(problem, &position.without(option), false)? else {
        let reasons = vec!["No short reason shows it: only a search does.".to_owned()];
        return Ok(Hint::Move { option, is_forced: true, reasons });
    };

    // Steps are told only if they narrow the choice beyond what a glance at the position does.
    deducer.undo(&start);
    let (mut reasons, choice) = match end {
        End::Choice { item, left, .. } if is_short && left.len() < deducer.options(item).len() => {
            (told(), Some((item, left)))
        }
        _ => (Vec::new(), deducer.narrowest_item(option).map(|item| (item, deducer.options(item)))),
    };
    reasons.extend(choice.as_ref().map(|(item, left)| capitalised(&narrator.choice(*item, left))));
    let rival = choice.and_then(|(_, left)| left.into_iter().find(|way| other.contains(way)));
    reasons.push(match rival.map(|rival| [rival, option].map(|way| words.option(way))) {
        Some([rival, own]) => format!("There are several answers: one has {rival}, and another {own}."),
        None => "There are several answers from here, and this is in one of them.".to_owned(),
    });
    Ok(Hint::Move { option, is_forced: false, reasons })
}

/// What the steps of a hint lead to.
enum End {
    /// The last step forces this move.
    Forced(OptionId),
    /// The steps leave the item these options, of which `option` is in the solution.
    Choice { option: OptionId, item: ItemId, left: Vec<OptionId> },
    /// The reasons ran out, or took too long, before any move.
    Lost,
}

fn steps_to_move(
    deducer: &mut Deducer,
    solution: &[u64],
    is_move: &dyn Fn(OptionId) -> bool,
    run: &mut Run,
) -> Budgeted<(Vec<Step>, End)> {
    // What comes after the mark can be taken again, and so be tested for whether it is needed.
    let (mut settled, mut mark, mut recent) = (Vec::new(), deducer.mark(), Vec::new());
    while settled.len() + recent.len() < MOST_TAKEN {
        let before = deducer.mark();
        let next = deducer.next(solution, true, run)?;
        match next[..] {
            [Step::Forced { option, .. }] if is_move(option) => {
                recent.extend(next);
                settled.extend(needed(deducer, &mark, recent, &|deducer| deducer.has_chosen(option), run)?);
                return Ok((settled, End::Forced(option)));
            }
            [Step::Guess { item, option: Some(option), .. }] if is_move(option) => {
                deducer.undo(&before);
                let left = deducer.options(item);
                settled.extend(needed(
                    deducer,
                    &mark,
                    recent,
                    &|deducer| deducer.options(item) == left,
                    run,
                )?);
                return Ok((settled, End::Choice { option, item, left }));
            }
            [Step::Forced { .. } | Step::Shared { .. } | Step::Blocked { .. } | Step::Paired { .. }] => {
                recent.extend(next);
            }
            [] | [Step::Guess { .. } | Step::Solved] => break,
            _ => {
                settled.extend(recent.drain(..).chain(next));
                mark = deducer.mark();
            }
        }
    }
    Ok((Vec::new(), End::Lost))
}

/// Drops each of the steps since the mark, from the last to the first, if the others reach the goal without it.
fn needed(
    deducer: &mut Deducer,
    mark: &Mark,
    mut steps: Vec<Step>,
    is_reached: &dyn Fn(&Deducer) -> bool,
    run: &mut Run,
) -> Budgeted<Vec<Step>> {
    for place in (0..steps.len()).rev() {
        run.pace(1024 * steps.len() as u64)?;
        deducer.undo(mark);
        let rest = steps.iter().enumerate().filter(|&(at, _)| at != place);
        let again = rest.map(|(_, step)| deducer.take_again(step)).collect::<Option<Vec<_>>>();
        steps = again.filter(|_| is_reached(deducer)).unwrap_or(steps);
    }
    Ok(steps)
}
