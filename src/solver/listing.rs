//! Visiting solutions, in an order that does not depend on the number of threads.
//!
//! Every search opens on the calling thread. A long one is then cut, and the pieces' solutions are
//! shown in the order of the pieces, less those that the opening has shown already.

use rustc_hash::FxHashSet;

use super::cut::Cut;
use super::ordered::Pieces;
use super::plan::{is_refuted, simplify};
use super::restarts::{Restarts, shuffled_items};
use super::{Effort, Engine, Outcome, Settings};
use crate::engine::dense::Dense;
use crate::engine::links::Links;
use crate::engine::search::search;
use crate::engine::sparse::{Index, State, Tactic};
use crate::engine::{Budget, Flow, Halt, Run, Signals, Visitor, Work, backtrack};
use crate::problem::{OptionId, Problem};

const PIECES: u64 = if cfg!(test) { 4 } else { 512 };
/// How long an opening goes on: longer where a cut would lose what the search has learnt.
const OPENING: Budget = Budget::Steps(if cfg!(test) { 300 } else { 1 << 20 });
const LEARNING_OPENING: Budget = Budget::Steps(if cfg!(test) { 600 } else { 1 << 25 });
const BRIEF_STEPS: u64 = 1 << 26;
/// Restarts shuffle only the sparse search, so it keeps all but the very end to itself.
const DENSE_ITEMS_IN_RESTARTS: usize = 24;
/// Before this many steps, an attempt to refute the problem would cost more than searching on.
const STEPS_BEFORE_REFUTING: u64 = if cfg!(test) { 50 } else { 1 << 23 };

pub fn list(problem: &Problem, settings: &Settings, signals: &Signals, visitor: Visitor) -> Outcome {
    let mut shown = 0;
    let mut show = |options: &[OptionId]| {
        shown += 1;
        settings.progress.inspect(|progress| progress.visit());
        visitor(options)
    };
    let (engine, (flow, work)) = match settings.engine {
        Engine::Auto | Engine::Bits => (Engine::Bits, list_by_bits(problem, settings, signals, &mut show)),
        engine => (engine, list_directly(problem, settings, signals, &mut show)),
    };
    Outcome { found: shown.into(), flow, method: engine.name(), work }
}

/// The reference and the baseline keep their own order, which no cut follows, so they use one thread.
fn list_directly(
    problem: &Problem,
    settings: &Settings,
    signals: &Signals,
    visitor: Visitor,
) -> (Flow, Work) {
    let (mut run, onward) = (Run::new(signals, Some(visitor)), settings.budget_after_solution());
    let flow = if settings.engine == Engine::Links {
        let (links, restarts) =
            (Links::new(problem), if problem.has_sums() { Restarts::FOR_SUMS } else { Restarts::NEVER });
        restarts.run(problem, onward, Budget::Unlimited, &mut run, |seed, run| links.search(Some(seed), run))
    } else {
        run.budget_after_solution = Some(onward);
        backtrack::search(problem, &mut run)
    };
    (flow, run.work)
}

fn list_by_bits(problem: &Problem, settings: &Settings, signals: &Signals, visitor: Visitor) -> (Flow, Work) {
    let index = Index::new(problem);
    let (mut state, dense) = (State::new(&index), Dense::new(problem));
    let is_auto = settings.engine == Engine::Auto;
    // Nothing is visited yet, but only a run with a visitor records its nodes by depth.
    let mut nobody = |_: &[OptionId]| Ok(());
    let mut preparation = Run::new(signals, Some(&mut nobody));
    if is_auto && let Err(halt) = simplify(&mut state, &dense, &mut preparation) {
        return (Err(halt), preparation.work);
    }
    let learns = is_auto && !dense.suits(&state);
    let mut restarts = match (problem.has_sums(), is_auto, learns) {
        (true, ..) => Restarts::FOR_SUMS,
        (_, true, true) => Restarts::FOR_SPARSE,
        (_, true, false) => Restarts::FOR_DENSE,
        (_, false, _) => Restarts::NEVER,
    };
    if settings.effort == Effort::Bounded {
        restarts.allowance = BRIEF_STEPS;
    }
    let glances = settings.effort != Effort::Exhaustive;
    // What `auto` learns shapes its tree, so it cuts whatever the threads; `bits` has one tree, cut or not.
    let cuts = is_auto || settings.wants_pieces();
    let opening = match (cuts, learns || problem.has_sums()) {
        (false, _) => Budget::Unlimited,
        (true, false) => OPENING,
        (true, true) => LEARNING_OPENING,
    };
    let onward = if glances { settings.budget_after_solution() } else { opening };

    let mut shown = FxHashSet::default();
    let mut show_and_note = |options: &[OptionId]| {
        visitor(options)?;
        shown.extend((cuts && !glances).then(|| as_set(options)));
        Ok(())
    };
    let mut run = Run::new(signals, Some(&mut show_and_note));
    run.work = preparation.work;
    let (top, mut opener, mut may_refute) = (state.mark(), dense.clone(), is_auto);
    let flow = restarts.run(problem, onward, opening, &mut run, |seed, run| {
        state.undo(&top);
        if run.steps() > STEPS_BEFORE_REFUTING
            && std::mem::take(&mut may_refute)
            && is_refuted(state.clone(), settings.memory, signals)?
        {
            return Ok(());
        }
        state.adopt(Tactic {
            order: shuffled_items(problem, seed),
            learns,
            balances: true,
            seed,
            sweeps: false,
        });
        if seed != 0 {
            opener.most_items = dense.most_items.min(DENSE_ITEMS_IN_RESTARTS);
        }
        search(&mut state, &mut opener, run)
    });
    let (found, mut work) = (run.found, run.work);
    if flow != Err(Halt::Budget) || settings.effort == Effort::Bounded || (glances && found > 0) {
        return (flow, work);
    }

    state.undo(&top);
    let mut show_if_new = |options: &[OptionId]| {
        if !shown.is_empty() && shown.remove(&as_set(options)) {
            return Ok(());
        }
        visitor(options)?;
        if glances { Err(Halt::Budget) } else { Ok(()) }
    };
    let mut run = Run::new(signals, None);
    let tactic = state.habits().tactic;
    let flow = Cut::new(state, PIECES, &mut run).and_then(|cut| {
        settings.progress.inspect(|progress| progress.divide(cut.pieces));
        let pieces = Pieces { cut, dense, tactic, settings, signals };
        pieces.show_in_order(&mut show_if_new, &mut work)
    });
    work.absorb(&run.work);
    (flow, work)
}

fn as_set(options: &[OptionId]) -> Vec<OptionId> {
    let mut set = options.to_vec();
    set.sort_unstable();
    set
}
