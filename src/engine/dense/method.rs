//! Chooses how to search below a fork, by the size of the subtrees that came before it.
//!
//! A listing always walks, and packing does not change its tree. A count may take any method.

use super::frame::{Frame, MOST_ITEMS, population};
use super::kernel::Kernel;
use crate::problem::Problem;

/// The nodes that must follow to repay packing, before a walk and before a batch.
const NODES_TO_REPAY_PACKING: u32 = 40;
const NODES_TO_REPAY_PACKING_A_BATCH: u32 = 250;
/// A smaller subtree leaves a batch half empty, and a larger one gains more from being packed on the way.
const LEAST_BATCH: u32 = 20;
const MOST_BATCH: u32 = 2000;
/// A sieve takes many options with a tree of about their own size: then each of them rules out most others.
const LEAST_OPTIONS_TO_SIEVE: u32 = 200;
const MOST_OPTIONS_PER_SIEVED_NODE: u32 = 8;
const MOST_SIEVED_NODES_PER_OPTION: u32 = 16;

#[derive(Clone, Copy, Debug)]
pub enum Method {
    Walk,
    Batch,
    Sieve,
}

#[derive(Clone, Debug)]
pub struct Chooser {
    /// Eight times a running mean of the nodes below a fork, by its number of needy items.
    means: [u32; MOST_ITEMS + 1],
    may_sieve: bool,
    /// Twice the dead ends so far, less the solutions.
    failure_lead: i64,
}

impl Chooser {
    pub fn new(problem: &Problem) -> Self {
        Self {
            means: [0; MOST_ITEMS + 1],
            may_sieve: problem.secondary_items().next().is_none(),
            failure_lead: 0,
        }
    }

    /// Without dead ends a walk is mostly forced moves, which the processor guesses rightly.
    #[inline(always)]
    pub fn favours_batches<K: Kernel>(&self, words: usize) -> bool {
        words <= K::BATCH_WORDS && self.failure_lead > 0
    }

    #[inline(always)]
    pub fn record_leaves(&mut self, dead_ends: u64, solutions: u64) {
        self.failure_lead += 2 * dead_ends as i64 - solutions as i64;
    }

    /// The method, and whether packing first would pay. A plain count has no bounds.
    #[inline(always)]
    pub fn choose<K: Kernel>(
        &self,
        frame: &Frame,
        live: &[u64],
        needy: usize,
        is_plain_count: bool,
    ) -> (Method, bool) {
        // A mean of 0 says that nothing is known yet, and wraps round to the largest size.
        let (nodes, words) = ((self.means[needy] / 8).wrapping_sub(1), live.len());
        if is_plain_count && self.may_sieve && needy <= 64 {
            let options = population(live) as u32;
            let suitable = options / MOST_OPTIONS_PER_SIEVED_NODE..options * MOST_SIEVED_NODES_PER_OPTION;
            if options >= LEAST_OPTIONS_TO_SIEVE && suitable.contains(&nodes) {
                return (Method::Sieve, false);
            }
        }
        let may_batch = is_plain_count && frame.item_words == 1 && self.favours_batches::<K>(words);
        if may_batch && nodes >= LEAST_BATCH && (words == 1 || nodes < MOST_BATCH) {
            return (Method::Batch, words > 1 && nodes >= NODES_TO_REPAY_PACKING_A_BATCH);
        }
        (Method::Walk, words > 1 && nodes >= NODES_TO_REPAY_PACKING)
    }

    #[inline(always)]
    pub fn record(&mut self, needy: usize, nodes: u64) {
        let (mean, nodes) = (&mut self.means[needy], 1 + nodes.min(1 << 20) as u32);
        *mean = if *mean == 0 { 8 * nodes } else { *mean - *mean / 8 + nodes };
    }
}
