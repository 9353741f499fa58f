//! The search that logs. At each node CDCL and a plain tree take turns of growing length, and between the turns it looks
//! for symmetries to branch by. One CDCL serves all the nodes, so a needless branch costs little.
//!
//! A node is known by the options that were taken to get there. Whatever else is settled there, the checker gets by unit
//! propagation.

use std::cell::OnceCell;

use super::combination::Combination;
use super::learning::Learning;
use super::log::{Exclusion, Id, Log};
use super::rows::Rows;
use super::symmetry::{self, Branching};
use super::tree::Tree;
use super::{Failure, cuts, weights};
use crate::engine::sparse::{State, Status};
use crate::engine::{Budget, Run};
use crate::presolve::Prover;
use crate::presolve::symmetry::Graph;
use crate::problem::OptionId;
use crate::solver::Tuning;

/// A turn is cut into slices no longer than this, after each of which a full disk is noticed.
const LONGEST_SLICE: u64 = 1 << 24;
/// The favourite of CDCL and the tree has this many times the steps of the other.
const LEAD: u64 = 8;
/// Nodes are nested calls, so there is a limit to their depth.
const DEEPEST_BRANCHING: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Approach {
    pub favours_tree: bool,
    /// The first turn at a node, for each entry of the matrix.
    pub first_steps_per_entry: f64,
    /// What the look for symmetries, and that for weights, get for each step of a turn.
    pub share_for_symmetry: f64,
    pub share_for_weights: f64,
}

impl Approach {
    pub const DEFAULT: Self = Self {
        favours_tree: false,
        first_steps_per_entry: 128.0,
        share_for_symmetry: 2.0,
        share_for_weights: 0.25,
    };
}

pub struct Search<'a, 'b> {
    approach: Approach,
    rows: &'a Rows<'a>,
    log: &'a mut Log<'b>,
    root: &'a State<'a>,
    /// The node that it is at.
    state: State<'a>,
    taken: Vec<OptionId>,
    learning: Learning,
    cuts: &'a [Combination],
    prover: Prover<'a>,
    /// The steps of the run at the end of the prover's last turn.
    last_proving: u64,
    /// Whether weights have refuted the root, and so every node.
    is_outweighed: bool,
    graph: &'a OnceCell<Option<Graph>>,
}

impl<'a, 'b> Search<'a, 'b> {
    /// Logs until the root, which must have been propagated, propagates to a conflict.
    pub fn refute_root(
        approach: Approach,
        tuning: &Tuning,
        root: &State,
        rows: &Rows,
        log: &mut Log,
        run: &mut Run,
    ) -> Result<(), Failure> {
        let cuts = cuts::of_sums(rows, &root.trail, run)?;
        let strengthened = weights::strengthened(&root.trail, &cuts);
        let mut search = Search {
            approach,
            learning: Learning::new(root, rows, tuning.conflicts_before_restarting, log),
            rows,
            log,
            root,
            state: root.clone(),
            taken: Vec::new(),
            cuts: &cuts,
            prover: Prover::new(strengthened.as_ref().unwrap_or(rows.problem)),
            last_proving: 0,
            is_outweighed: false,
            graph: &OnceCell::new(),
        };
        search.refute(true, run).map(drop)
    }

    /// Logs until the node propagates to a conflict. Returns the constraints that serve only for that.
    fn refute(&mut self, mut may_branch: bool, run: &mut Run) -> Result<Vec<Id>, Failure> {
        may_branch &= self.taken.len() < DEEPEST_BRANCHING;
        if self.state.propagate_without_blame(run)? == Status::Conflict {
            return Ok(Vec::new());
        }
        self.learning.cdcl.start_over();
        let mut tree = Tree::new(self.state.clone(), &self.taken);
        let mut steps =
            1 + (self.approach.first_steps_per_entry * self.rows.problem.entry_count() as f64) as u64;
        while !self.is_refuted_within(steps, &mut tree, run)? {
            if may_branch {
                let (graph, trail) =
                    (self.graph.get_or_init(|| symmetry::graph(self.rows)), &self.state.trail);
                let look = |run: &mut Run| {
                    graph.as_ref().map_or(Ok(None), |graph| Branching::find(graph, trail, run))
                };
                match run
                    .within(Budget::Steps((self.approach.share_for_symmetry * steps as f64) as u64), look)?
                {
                    Some(Some(branching)) => {
                        // CDCL's clauses do not rest on the tree's.
                        self.log.delete(&tree.clauses);
                        return self.branch(&branching, run);
                    }
                    Some(None) => may_branch = false,
                    None => {}
                }
            }
            steps = steps.saturating_mul(2);
        }
        Ok(tree.clauses)
    }

    /// Gives each method its turn.
    fn is_refuted_within(&mut self, steps: u64, tree: &mut Tree, run: &mut Run) -> Result<bool, Failure> {
        let slice = steps.min(LONGEST_SLICE);
        let lesser = slice.div_ceil(LEAD);
        let (for_tree, for_learning) =
            if self.approach.favours_tree { (slice, lesser) } else { (lesser, slice) };
        for _ in 0..steps / slice {
            self.log.check().map_err(Failure::Unwritten)?;
            if self.try_weights(run)?
                || run.within(Budget::Steps(for_tree), |run| tree.refutes(self.log, run))? == Some(true)
                || self.learning.refutes(&self.taken, for_learning, self.log, run)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The prover may have to begin anew, so it has a turn only when the work so far has doubled.
    fn try_weights(&mut self, run: &mut Run) -> Result<bool, Failure> {
        if !self.is_outweighed && !self.prover.is_spent() && run.steps() > 2 * self.last_proving {
            let found =
                self.prover.look((self.approach.share_for_weights * run.steps() as f64) as u64, run)?;
            self.last_proving = run.steps();
            self.is_outweighed = found.is_some_and(|proof| {
                weights::derive(&proof, self.cuts, self.rows, &self.root.trail, self.log)
            });
        }
        Ok(self.is_outweighed)
    }

    /// Refutes the leader of each orbit, and then rules out the whole orbit.
    fn branch(&mut self, branching: &Branching, run: &mut Run) -> Result<Vec<Id>, Failure> {
        let mut constraints = Vec::new();
        for orbit in &branching.orbits {
            let leader = orbit.options[0];
            // Propagation treats an orbit's options alike.
            if !self.state.trail.is_live(leader) {
                continue;
            }
            constraints.extend(branching.log_leader(orbit, &self.taken, self.log));
            let node = self.state.trail.mark();
            self.taken.push(leader);
            self.state.trail.choose(leader);
            let below = self.refute(orbit.has_stabiliser, run)?;
            let nogood = self.log.nogood(&self.taken);
            self.log.supersede(&below, nogood);
            self.taken.pop();
            self.state.undo(&node);

            let premises = &self.taken;
            constraints.extend([
                nogood,
                self.log.exclusion(&Exclusion { premises, unless: &[], excluded: &orbit.options }),
            ]);
            for &option in &orbit.options {
                self.state.trail.rule_out(option);
                self.learning.cdcl.forbid(premises.iter().copied().chain([option]));
            }
            if self.is_outweighed
                || self.state.propagate_without_blame(run)? == Status::Conflict
                || self.learning.refutes(premises, self.rows.problem.entry_count() as u64, self.log, run)?
            {
                return Ok(constraints);
            }
        }
        // The item's last orbits were taken whole by propagation.
        constraints.extend(self.refute(false, run)?);
        Ok(constraints)
    }
}
