//! Visiting solutions, in an order that does not depend on the number of threads.
//!
//! Every search opens on the calling thread. A long one is then cut, and the pieces' solutions are
//! shown in the order of the pieces, less those that the opening has shown already.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::cut::{Cut, Dealer, Piece};
use super::opening::{Restarts, shuffled_items};
use super::plan::simplify;
use super::{Engine, Outcome, Settings, Stamina};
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
/// The options that one piece may hold back while earlier pieces are shown.
const OPTIONS_AHEAD: usize = 1 << 17;
const PIECES_AHEAD_PER_THREAD: usize = 16;

type Solution = Vec<OptionId>;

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
    let mut preparation = Run::new(signals, None);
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
    if settings.stamina == Stamina::Brief {
        restarts.allowance = BRIEF_STEPS;
    }
    let glances = settings.stamina != Stamina::Full;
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
    let (top, mut opener) = (state.mark(), dense.clone());
    let flow = restarts.run(problem, onward, opening, &mut run, |seed, run| {
        state.undo(&top);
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
    if flow != Err(Halt::Budget) || settings.stamina == Stamina::Brief || (glances && found > 0) {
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
    let flow = Cut::new(state, PIECES, &mut run).and_then(|cut| {
        settings.progress.inspect(|progress| progress.divide(cut.pieces));
        let pieces = Pieces { cut, dense, learns, settings, signals };
        pieces.show_in_order(problem, &mut show_if_new, &mut work)
    });
    work.absorb(&run.work);
    (flow, work)
}

fn as_set(options: &[OptionId]) -> Solution {
    let mut set = options.to_vec();
    set.sort_unstable();
    set
}

struct Pieces<'a> {
    cut: Cut<'a>,
    dense: Dense,
    learns: bool,
    settings: &'a Settings<'a>,
    signals: &'a Signals<'a>,
}

impl Pieces<'_> {
    fn show_in_order(&self, problem: &Problem, visitor: Visitor, work: &mut Work) -> Flow {
        if self.settings.threads == 1 {
            let (mut run, mut dense) = (Run::new(self.signals, Some(visitor)), self.dense.clone());
            let flow = self.cut.walk(&mut run, |piece, run| self.search(piece, &mut dense, run));
            work.absorb(&run.work);
            return flow;
        }
        let capacity = (OPTIONS_AHEAD / problem.longest_solution().max(32)).max(1);
        let (queue, streams) = sync_channel(PIECES_AHEAD_PER_THREAD * self.settings.threads);
        let dealer = Dealer::default();
        std::thread::scope(|scope| {
            let queue = std::sync::Arc::new(Mutex::new(queue));
            let producers = std::iter::repeat_n(queue, self.settings.threads).map(|queue| {
                let dealer = &dealer;
                scope.spawn(move || self.produce(dealer, &queue, capacity))
            });
            let producers: Vec<_> = producers.collect();
            let flow = streams.into_iter().flatten().try_for_each(|solution: Flow<Solution>| {
                self.signals.check()?;
                visitor(&solution?)
            });
            self.signals.cancel();
            producers.into_iter().fold(flow, |flow, producer| {
                let (halt, done) = producer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                work.absorb(&done);
                flow.and(halt.or_else(|halt| if halt == Halt::Enough { Ok(()) } else { Err(halt) }))
            })
        })
    }

    /// Claims pieces, and sends each one's solutions down a channel of its own. A halt is sent too, so
    /// that nothing after a gap is shown.
    fn produce(
        &self,
        dealer: &Dealer,
        queue: &Mutex<SyncSender<Receiver<Flow<Solution>>>>,
        capacity: usize,
    ) -> (Flow, Work) {
        let (mut run, mut dense, mut work) =
            (Run::new(self.signals, None), self.dense.clone(), Work::default());
        let flow = self.cut.walk(&mut run, |piece, _| {
            // Claiming and queueing under one lock keeps the channels in the order of the pieces.
            let queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            if !dealer.claim(piece.number) {
                return Ok(());
            }
            let (sender, receiver) = sync_channel(capacity);
            queue.send(receiver).map_err(|_| Halt::Enough)?;
            drop(queue);
            let mut send = |options: &[OptionId]| sender.send(Ok(options.to_vec())).map_err(|_| Halt::Enough);
            let mut run = Run::new(self.signals, Some(&mut send));
            let flow = self.search(piece, &mut dense, &mut run);
            work.absorb(&run.work);
            flow.inspect_err(|&halt| drop(sender.send(Err(halt))))
        });
        work.absorb(&run.work);
        (flow, work)
    }

    fn search(&self, piece: Piece, dense: &mut Dense, run: &mut Run) -> Flow {
        if let Some(mut state) = piece.open(run)? {
            state.set_learning(self.learns);
            search(&mut state, dense, run)?;
        }
        self.settings.progress.inspect(|progress| progress.advance(None));
        Ok(())
    }
}
