//! How `auto` decides to count: by the problem's shape and by short trials, never by the clock.

use crate::compile::{Cache, Counter, Keys, Sweep, count_by_fronts, estimate_nodes};
use crate::count::Count;
use crate::engine::dense::Dense;
use crate::engine::sparse::{State, Status, Tactic};
use crate::engine::{Budget, Flow, Halt, Run, Signals};

/// What the caching counters of one search share.
pub struct Memory {
    pub keys: Keys,
    pub cache: Cache,
}

pub struct Plan {
    pub tactic: Tactic,
    /// `None` if caching does not pay.
    pub memory: Option<Memory>,
    /// The count, if the trial got to the end.
    pub total: Option<Count>,
}

/// The trial of the cache gets this many steps for each node that a plain search is expected to take.
const TRIAL_STEPS_PER_NODE: f64 = 0.5;
const SHORTEST_TRIAL: f64 = 4e5;
const LONGEST_TRIAL: f64 = 1e8;
/// A node of the dense search takes about this many steps.
const DENSE_STEPS_PER_NODE: f32 = 12.0;
/// What the cache must save to make up for its own upkeep.
const LEAST_GAIN: f32 = 1.03;

const PROBING_PATIENCE: u64 = 1 << 19;

/// Settles a state, and looks ahead if it is large and sparse: there a few blocked options can hide a
/// contradiction that the search would run into again and again.
pub fn simplify(state: &mut State, dense: &Dense, run: &mut Run) -> Flow<Status> {
    match state.settle(run)? {
        Status::Open if !dense.suits(state) && state.filter.is_none() => state.probe(PROBING_PATIENCE, run),
        position => Ok(position),
    }
}

/// A sweep must promise this many times fewer residual problems than a plain search has nodes, since
/// each has several branches and each branch costs a look-up.
const SWEEP_LEAD: f64 = if cfg!(test) { 0.5 } else { 30.0 };
const THIN_STATES_PER_ITEM: f64 = if cfg!(test) { 1.5 } else { 16.0 };
const STEPS_FOR_REFUTING: u64 = 1 << 28;

/// The shape of the search below a state that has settled as open.
pub struct Survey {
    /// What a plain search is expected to take.
    nodes: f64,
    sweep: Sweep,
    /// The front is so narrow that a sweep takes about as long as reading the problem.
    is_thin: bool,
}

impl Survey {
    pub fn of(state: &mut State, run: &mut Run) -> Flow<Self> {
        let (nodes, sweep) = (estimate_nodes(state, run)?, Sweep::best(state));
        let is_thin =
            state.filter.is_none() && sweep.states < THIN_STATES_PER_ITEM * state.open_items() as f64;
        Ok(Self { nodes, sweep, is_thin })
    }

    fn favours_sweep(&self) -> bool {
        self.is_thin || self.sweep.states * SWEEP_LEAD < self.nodes
    }

    /// The whole count, if the problem is narrow enough to be done with tables.
    pub fn count_by_fronts(&self, state: &State, memory_bytes: usize, run: &mut Run) -> Flow<Option<Count>> {
        if self.favours_sweep() {
            count_by_fronts(state, &self.sweep.order, memory_bytes, run)
        } else {
            Ok(None)
        }
    }
}

/// Whether a bounded sweep counts no solution. It settles in moments some problems, such as more pigeons
/// than holes, on which a search would spend years.
pub fn is_refuted(mut state: State, memory_bytes: usize, signals: &Signals) -> Flow<bool> {
    let (problem, run) = (state.index.problem, &mut Run::new(signals, None));
    state.adopt(Tactic::default());
    if state.settle(run)? != Status::Open {
        return Ok(false);
    }
    let survey = Survey::of(&mut state, run)?;
    if !survey.favours_sweep() {
        return Ok(false);
    }
    run.allow(Budget::Steps(STEPS_FOR_REFUTING));
    let count = survey.count_by_fronts(&state, memory_bytes, run).transpose().unwrap_or_else(|| {
        state.adopt(Tactic { order: survey.sweep.order, sweeps: true, ..Tactic::default() });
        Counter::new(problem, &Keys::new(problem), &Cache::new(memory_bytes)).count(&mut state, run)
    });
    if count == Err(Halt::Budget) { Ok(false) } else { count.map(|count| count.is_zero()) }
}

/// Tries the cache, and plans the count by how it fared. The state keeps what the trial learnt.
pub fn plan(
    survey: Survey,
    state: &mut State,
    dense: &Dense,
    memory_bytes: usize,
    run: &mut Run,
) -> Flow<Plan> {
    let (problem, sweeps) = (state.index.problem, survey.favours_sweep());
    let Survey { nodes, sweep, .. } = survey;
    let tactic =
        Tactic { order: sweep.order, sweeps, learns: !sweeps && !dense.suits(state), ..Tactic::default() };
    state.adopt(tactic.clone());

    let memory = Memory { keys: Keys::new(problem), cache: Cache::new(memory_bytes) };
    let mut counter = Counter::new(problem, &memory.keys, &memory.cache);
    let (top, first_node, first_step) = (state.mark(), run.work.nodes, run.steps());
    let steps = (nodes * TRIAL_STEPS_PER_NODE).clamp(SHORTEST_TRIAL, LONGEST_TRIAL) as u64;
    let steps =
        if dense.suits(state) { steps } else { steps.max(1 << 24) + 64 * problem.entry_count() as u64 };
    run.allow(Budget::Steps(steps));
    let trial = counter.count(state, run);
    run.allow(Budget::Unlimited);
    state.undo(&top);

    let (spent_nodes, spent_steps) =
        ((run.work.nodes - first_node) as f32, (run.steps() - first_step) as f32);
    let pays = match dense.suits(state) {
        true => counter.nodes_stood_for * DENSE_STEPS_PER_NODE > spent_steps,
        false => counter.nodes_stood_for > spent_nodes * LEAST_GAIN,
    };
    match trial {
        Ok(total) => Ok(Plan { tactic, memory: Some(memory), total: Some(total) }),
        Err(Halt::Budget) => Ok(Plan { tactic, memory: (sweeps || pays).then_some(memory), total: None }),
        Err(halt) => Err(halt),
    }
}
