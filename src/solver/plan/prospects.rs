//! What a count is expected to take by a plain search and by a sweep, and what a trial of the cache says.

use crate::compile::{Counter, Counts, Memory, Sweep, estimate_nodes, takes_frontier};
use crate::count::Count;
use crate::engine::dense::Dense;
use crate::engine::sparse::{Selection, State};
use crate::engine::{Budget, Budgeted, Run};
use crate::solver::Tuning;
use crate::solver::root::Root;

/// The trial of the cache gets this many steps for each node that a plain search is expected to take.
const TRIAL_STEPS_PER_NODE: f64 = 0.5;
/// A node of the dense search takes about this many steps.
const DENSE_STEPS_PER_NODE: f32 = 12.0;
/// What the cache must save to make up for its own upkeep.
const LEAST_GAIN: f32 = 1.03;
/// With sums it must also make up for the knapsacks, which it does without.
const LEAST_GAIN_WITH_SUMS: f32 = 8.0;
/// A table of the frontier that is expected to have this many patterns for each byte of memory will hardly fit.
const DOUBTFUL_TABLE: f64 = 4.0;
/// One that has this many bytes for each pattern expected will surely fit.
const AMPLE_BYTES: f64 = 64.0;

/// What a plain search is expected to take. Possibly infinite.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub nodes: f64,
    pub steps: f64,
}

impl Extent {
    /// The state must have propagated as open.
    pub fn of(state: &mut State, run: &mut Run) -> Budgeted<Self> {
        let (first_node, first_step) = (run.work.nodes, run.steps());
        let nodes = estimate_nodes(state, run)?;
        let steps_per_node = (run.steps() - first_step) as f64 / (run.work.nodes - first_node).max(1) as f64;
        Ok(Self { nodes, steps: nodes * steps_per_node })
    }
}

/// A plain search beside the best sweep.
#[derive(Default)]
pub struct Prospects {
    pub extent: Extent,
    pub sweep: Sweep,
    pub favours_sweep: bool,
    takes_frontier: bool,
    /// The nodes of a plain search that would take as long as the sweep.
    break_even: f64,
}

pub enum Trial {
    Finished(Count),
    CachePays,
    CacheDoesNotPay,
}

impl Prospects {
    pub fn of(state: &mut State, extent: Extent, tuning: &Tuning) -> Self {
        let sweep = Sweep::best(state);
        let is_thin = sweep.states < tuning.thin_states_per_item * state.trail.open_count() as f64;
        let break_even = if is_thin { f64::NEG_INFINITY } else { sweep.states * tuning.sweep_lead };
        Self {
            extent,
            sweep,
            favours_sweep: break_even < extent.nodes,
            takes_frontier: takes_frontier(state.trail.index.problem),
            break_even,
        }
    }

    pub fn suits_frontier(&self) -> bool {
        self.favours_sweep && self.takes_frontier
    }

    /// Whether the sweep promises to beat a plain search of so many nodes.
    pub fn beats(&self, nodes: f64) -> bool {
        self.break_even < nodes
    }

    pub fn sweep_surely_fits(&self, bytes: usize) -> bool {
        self.sweep.widest_table * AMPLE_BYTES < bytes as f64
    }

    /// Whether the sweep's table will hardly fit, or lacks so much room that doing work again would cost it its lead.
    pub fn doubts_sweep(&self, bytes: usize) -> bool {
        let patterns_per_byte = self.sweep.widest_table / bytes as f64;
        let shortfall = (patterns_per_byte * AMPLE_BYTES).max(1.0);
        patterns_per_byte > DOUBTFUL_TABLE || !self.beats(self.extent.nodes / (shortfall * shortfall))
    }

    /// What the better of the two is expected to take.
    pub fn steps(&self) -> f64 {
        self.extent.steps.min(self.break_even.max(0.0) * f64::from(DENSE_STEPS_PER_NODE))
    }

    /// The same, allowing for how much cheaper the nodes of the dense search are than those of the dives.
    pub fn steps_if(&self, is_dense: bool) -> f64 {
        if is_dense {
            self.steps().min(self.extent.nodes * f64::from(DENSE_STEPS_PER_NODE))
        } else {
            self.steps()
        }
    }

    /// Allows for a cut that leaves a plain search this many times less work.
    pub fn shorten(&mut self, gain: f64) {
        self.extent = Extent { nodes: self.extent.nodes / gain, steps: self.extent.steps / gain };
        self.favours_sweep = self.beats(self.extent.nodes);
    }

    /// Gives the state the heuristic to count with.
    pub fn prepare(&self, state: &mut State, dense: &Dense) {
        state.adopt(self.sweep.heuristic(match (self.favours_sweep, dense.suits(&state.trail)) {
            (true, _) => Selection::InOrder,
            (false, true) => Selection::FewestBranches,
            (false, false) => Selection::Weighted,
        }));
    }

    pub fn trial_steps(&self, root: &Root, tuning: &Tuning, longest: u64) -> u64 {
        let steps = ((self.extent.nodes * TRIAL_STEPS_PER_NODE) as u64)
            .min(tuning.longest_trial.min(longest))
            .max(tuning.shortest_trial);
        let reading = tuning.cube_steps_per_entry * root.problem().entry_count() as u64;
        if root.is_dense() { steps } else { steps.max(tuning.shortest_sparse_trial) + reading }
    }

    /// Counts with the cache for a while. The root and the memory keep what they learn.
    pub fn try_cache(&self, root: &mut Root, memory: &Memory, steps: u64, run: &mut Run) -> Budgeted<Trial> {
        let mut counter = Counter::new(root.problem(), memory, Counts);
        let (start, first_node, first_step) = (root.state.trail.mark(), run.work.nodes, run.steps());
        let total = run.within(Budget::Steps(steps), |run| counter.count(&mut root.state, run))?;
        root.state.undo(&start);
        let (nodes, steps) = ((run.work.nodes - first_node) as f32, (run.steps() - first_step) as f32);
        let pays = match root.is_dense() {
            true => counter.nodes_stood_for * DENSE_STEPS_PER_NODE > steps,
            false if root.state.sums.is_some() => counter.nodes_stood_for > nodes * LEAST_GAIN_WITH_SUMS,
            false => counter.nodes_stood_for > nodes * LEAST_GAIN,
        };
        Ok(match total {
            Some(total) => Trial::Finished(total),
            None if pays || self.favours_sweep => Trial::CachePays,
            None => Trial::CacheDoesNotPay,
        })
    }
}
