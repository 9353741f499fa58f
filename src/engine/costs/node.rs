//! The branches that are still to come.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::branching::{Decision, decide};
use super::lp::Basis;
use crate::engine::sets::{Word, sparse};
use crate::engine::sparse::{State, Trail};
use crate::problem::OptionId;

/// A branch as its parent left it. It names all that was decided there, so it rests on no other node.
pub struct Node {
    pub chosen: Vec<OptionId>,
    pub live: Vec<Word>,
    pub decision: Decision,
    /// No solution below costs less.
    pub bound: i64,
    /// The objective that its relaxation is likely to have.
    pub expected: f64,
    pub basis: Arc<Basis>,
    pub parent: Option<Parent>,
}

/// What a pseudocost is measured from: a branch, and the fraction and the objective above it.
#[derive(Clone, Copy)]
pub struct Parent {
    pub decision: Decision,
    pub fraction: f64,
    pub objective: f64,
}

impl Node {
    pub fn new(trail: &Trail, decision: Decision, bound: i64, basis: Arc<Basis>) -> Self {
        let (chosen, live) = (trail.chosen.clone(), sparse(trail.live_options()).collect());
        Self { chosen, live, decision, bound, expected: bound as f64, basis, parent: None }
    }

    /// Takes a state from the root of its tree to this branch. False if that shows it to have no solution.
    pub fn restore(&self, state: &mut State) -> bool {
        let trail = &mut state.trail;
        for &option in &self.chosen[trail.chosen.len()..] {
            trail.choose_thoroughly(option);
        }
        let mut gone = trail.live().to_vec();
        self.live.iter().for_each(|word| gone[word.at] &= !word.bits);
        trail.rule_out_all(gone);
        let is_open = trail.conflict().is_none();
        if is_open {
            decide(state, self.decision);
        }
        is_open
    }

    fn bytes(&self) -> usize {
        2 * size_of::<Self>()
            + size_of_val(&self.chosen[..])
            + size_of_val(&self.live[..])
            + self.basis.bytes()
    }

    /// The order in which to prove: by the expected objective, or the bound if that is higher, and the latest of equals.
    fn rank(&self, number: u64) -> Rank {
        let beyond = (self.expected - self.bound as f64).max(0.0);
        (self.bound.saturating_add(beyond as i64), u64::MAX - number)
    }
}

type Rank = (i64, u64);

/// Nodes that can be taken by their promise or by their age.
#[derive(Default)]
pub struct OpenNodes {
    by_age: BTreeMap<u64, Node>,
    by_promise: BTreeSet<Rank>,
    by_bound: BTreeSet<Rank>,
    added: u64,
    bytes: usize,
    /// Beyond this, the latest is always taken, which keeps their number from growing.
    pub most_bytes: usize,
}

impl OpenNodes {
    /// With no nodes, and no limit on their memory.
    pub fn unlimited() -> Self {
        Self { most_bytes: usize::MAX, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.by_age.is_empty()
    }

    pub fn len(&self) -> usize {
        self.by_age.len()
    }

    pub fn bound(&self) -> Option<i64> {
        self.by_bound.first().map(|rank| rank.0)
    }

    pub fn push(&mut self, node: Node) {
        self.added += 1;
        self.bytes += node.bytes();
        self.by_promise.insert(node.rank(self.added));
        self.by_bound.insert((node.bound, self.added));
        self.by_age.insert(self.added, node);
    }

    pub fn pop(&mut self, by_promise: bool) -> Option<Node> {
        let number = match by_promise && self.bytes <= self.most_bytes {
            true => u64::MAX - self.by_promise.first()?.1,
            false => *self.by_age.last_key_value()?.0,
        };
        let node = self.by_age.remove(&number)?;
        self.bytes -= node.bytes();
        self.by_promise.remove(&node.rank(number));
        self.by_bound.remove(&(node.bound, number));
        Some(node)
    }
}
