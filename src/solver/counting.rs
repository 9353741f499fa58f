//! Counting: a short try on one thread, then the pieces of a cut on all of them.

use std::cell::LazyCell;
use std::sync::{Mutex, PoisonError};

use super::cut::{Cut, Dealer};
use super::plan::{Memory, Plan, Survey, plan, simplify};
use super::{Engine, Outcome, Settings};
use crate::compile::Counter;
use crate::count::Count;
use crate::engine::dense::Dense;
use crate::engine::links::Links;
use crate::engine::search::search;
use crate::engine::sparse::{Index, State, Status, Tactic};
use crate::engine::{Budget, Flow, Halt, Run, Signals, backtrack};
use crate::problem::Problem;

/// Which pieces of the stored cut to count, and where their counts go.
pub trait Assignment: Sync {
    /// Is told the number of pieces, before any is counted. False calls the count off.
    fn begin(&self, pieces: u64) -> bool;
    fn wants(&self, piece: u64) -> bool;
    /// Is told of each wanted piece once it is counted in full. False stops the count.
    fn record(&self, piece: u64, count: &Count) -> bool;
}

struct Everything;

impl Assignment for Everything {
    fn begin(&self, _: u64) -> bool {
        true
    }

    fn wants(&self, _: u64) -> bool {
        true
    }

    fn record(&self, _: u64, _: &Count) -> bool {
        true
    }
}

/// A search shorter than this is over before threads or a cache could help.
const SHORT_SEARCH_STEPS: u64 = if cfg!(test) { 60 } else { 1 << 17 };
const CACHE: &str = "cache";
const PIECES_PER_THREAD: u64 = 96;
const PIECES_FOR_PROGRESS: u64 = 1024;

fn short_search(problem: &Problem) -> Budget {
    Budget::Steps(SHORT_SEARCH_STEPS + if cfg!(test) { 0 } else { 12 * problem.entry_count() as u64 })
}

/// How each piece is counted.
struct Method {
    engine: Engine,
    tactic: Tactic,
    memory: Option<Memory>,
}

impl Method {
    fn plain(engine: Engine) -> Self {
        let engine = if engine == Engine::Auto { Engine::Bits } else { engine };
        Self { engine, tactic: Tactic::default(), memory: None }
    }

    fn planned(plan: Plan) -> Self {
        Self { engine: Engine::Bits, tactic: plan.tactic, memory: plan.memory }
    }

    fn name(&self) -> &'static str {
        if self.memory.is_some() { CACHE } else { self.engine.name() }
    }
}

/// One thread's means of counting.
struct Worker<'a> {
    engine: Engine,
    dense: Dense,
    counter: Option<Counter<'a>>,
    /// Solutions counted by the cache, and so not in the run's tally.
    counted: Count,
}

impl<'a> Worker<'a> {
    fn new(problem: &Problem, method: &'a Method) -> Self {
        let counter = method.memory.as_ref().map(|memory| Counter::new(problem, &memory.keys, &memory.cache));
        Self { engine: method.engine, dense: Dense::new(problem), counter, counted: Count::ZERO }
    }

    fn count(&mut self, state: &mut State, run: &mut Run) -> Flow<Count> {
        let before = run.found;
        match (state.settle(run)?, &mut self.counter, self.engine) {
            (Status::Conflict, ..) => {}
            (Status::Solved, ..) => run.solution(&[])?,
            (_, Some(counter), _) => {
                let count = counter.count(state, run);
                self.counted += count.as_ref().unwrap_or(&counter.partial);
                return count;
            }
            (_, _, Engine::Links | Engine::Backtrack) => count_directly(&state.residual(), self.engine, run)?,
            _ => search(state, &mut self.dense, run)?,
        }
        Ok((run.found - before).into())
    }

    fn outcome(mut self, method: &Method, flow: Flow, run: Run) -> Outcome {
        self.counted += &run.found.into();
        Outcome { found: self.counted, flow, method: method.name(), work: run.work }
    }
}

fn count_directly(problem: &Problem, engine: Engine, run: &mut Run) -> Flow {
    match engine {
        Engine::Links => Links::new(problem).search(None, run),
        _ => backtrack::search(problem, run),
    }
}

pub fn count(problem: &Problem, settings: &Settings, signals: &Signals) -> Outcome {
    let mut run = Run::new(signals, None);
    let mut outcome = count_on(problem, settings, signals, &mut run).unwrap_or_else(|halt| Outcome {
        found: run.found.into(),
        flow: Err(halt),
        ..Outcome::new(Method::plain(settings.engine).name())
    });
    outcome.work.absorb(&run.work);
    outcome
}

/// The work done on `run` is left out of the outcome.
fn count_on(problem: &Problem, settings: &Settings, signals: &Signals, run: &mut Run) -> Flow<Outcome> {
    let mut method = Method::plain(settings.engine);
    if settings.wants_pieces() || settings.engine == Engine::Auto {
        run.allow(short_search(problem));
    }
    let index = LazyCell::new(|| Index::new(problem));
    let (mut state, mut dense) = (LazyCell::new(|| State::new(&index)), Dense::new(problem));
    let flow = if method.engine == Engine::Bits {
        let top = state.mark();
        search(&mut state, &mut dense, run).inspect_err(|_| state.undo(&top))
    } else {
        count_directly(problem, method.engine, run)
    };
    if flow != Err(Halt::Budget) {
        return flow.map(|()| Outcome { found: run.found.into(), ..Outcome::new(method.name()) });
    }
    run.found = 0;
    run.allow(Budget::Unlimited);

    if settings.engine == Engine::Auto && simplify(&mut state, &dense, run)? == Status::Open {
        if 2 * state.live_options() < problem.options().len() {
            // Shorter columns make every later step cheaper.
            return count_on(&state.residual(), settings, signals, run);
        }
        let survey = Survey::of(&mut state, run)?;
        if let Some(found) = survey.count_by_fronts(&state, settings.memory, run)? {
            return Ok(Outcome { found, ..Outcome::new("fronts") });
        }
        match plan(survey, &mut state, &dense, settings.memory, run)? {
            Plan { total: Some(found), .. } => return Ok(Outcome { found, ..Outcome::new(CACHE) }),
            plan => method = Method::planned(plan),
        }
    }
    if settings.wants_pieces() {
        let wanted = settings
            .progress
            .map_or(0, |_| PIECES_FOR_PROGRESS)
            .max(PIECES_PER_THREAD * settings.threads as u64);
        let cut = Cut::new(state.clone(), wanted, run)?;
        settings.progress.inspect(|progress| progress.divide(cut.pieces));
        return Ok(count_pieces(&cut, &method, settings, signals, &Everything));
    }
    let (mut worker, mut run) = (Worker::new(problem, &method), Run::new(signals, None));
    let flow = worker.count(&mut state, &mut run).map(drop);
    Ok(worker.outcome(&method, flow, run))
}

pub fn count_assigned(
    problem: &Problem,
    settings: &Settings,
    signals: &Signals,
    assignment: &dyn Assignment,
) -> Outcome {
    let (index, run) = (Index::new(problem), &mut Run::new(signals, None));
    let mut method = Method::plain(settings.engine);
    let cut = Cut::stored(&index, run).and_then(|cut| {
        let mut state = State::new(&index);
        if !assignment.begin(cut.pieces) {
            return Err(Halt::Enough);
        }
        if settings.engine == Engine::Auto && state.settle(run)? == Status::Open {
            let survey = Survey::of(&mut state, run)?;
            method = Method::planned(plan(survey, &mut state, &Dense::new(problem), settings.memory, run)?);
        }
        Ok(cut)
    });
    let mut outcome = match cut {
        Ok(cut) => count_pieces(&cut, &method, settings, signals, assignment),
        Err(halt) => Outcome { flow: Err(halt), ..Outcome::new(method.name()) },
    };
    outcome.work.absorb(&run.work);
    outcome
}

fn count_pieces(
    cut: &Cut,
    method: &Method,
    settings: &Settings,
    signals: &Signals,
    assignment: &dyn Assignment,
) -> Outcome {
    let (dealer, total) = (Dealer::default(), Mutex::new(Vec::new()));
    let work = || {
        let (mut worker, mut run) = (Worker::new(cut.problem(), method), Run::new(signals, None));
        run.gauge = settings.progress.map(|progress| &progress.visited);
        let flow = cut.walk(&mut run, |piece, run| {
            let number = piece.number;
            if !dealer.claim(number) || !assignment.wants(number) {
                return Ok(());
            }
            let visited = run.found;
            let count = piece.search(&method.tactic, run, |state, run| worker.count(state, run))?;
            if let Some(progress) = settings.progress {
                progress.advance((run.found == visited).then_some(&count));
            }
            if assignment.record(number, &count) { Ok(()) } else { Err(Halt::Enough) }
        });
        let flow = flow.inspect_err(|_| signals.cancel());
        total.lock().unwrap_or_else(PoisonError::into_inner).push(worker.outcome(method, flow, run));
    };
    std::thread::scope(|scope| {
        // A thread that cannot be started only leaves more pieces for the others.
        (1..settings.threads).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
    let outcomes = total.into_inner().unwrap_or_else(PoisonError::into_inner);
    outcomes.into_iter().fold(Outcome::new(method.name()), Outcome::merged)
}
