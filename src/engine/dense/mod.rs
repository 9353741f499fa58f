//! The search over dense bitsets, for residual problems of a few hundred items.
//!
//! A node is two bitsets, the live options and the items that still need covering, so going down is an
//! AND and going back costs nothing. As the sets thin out, the matrix is packed again into fewer words.

mod frame;
mod kernel;
mod source;
mod walk;

use frame::{MOST_ITEMS, Tables};
pub use kernel::Processor;
use kernel::with_kernel;

use super::sparse::{State, Trail};
use super::{Flow, Run, Technique};
use crate::problem::Problem;

/// The table of which options agree takes this many squared bits at most.
const MOST_OPTIONS: usize = 16_384;
/// The walk recurses.
const MOST_DEPTH: usize = 400;

/// Searches residual problems of one problem, reusing its memory from one to the next.
#[derive(Clone, Debug)]
pub struct Dense {
    pub processor: Processor,
    /// Above this many open items, updating counts is cheaper than counting afresh.
    pub(super) most_items: usize,
    is_bounded: bool,
    tables: Tables,
}

impl Dense {
    pub fn new(problem: &Problem) -> Self {
        // Counting afresh costs items × options / 64, and updating about width³ × options / items.
        let width = problem.entry_count() as f64 / problem.options().len().max(1) as f64;
        let break_even = (400.0 * width * width * width).sqrt() as usize;
        Self {
            processor: Processor::available().next().unwrap_or(Processor::Portable),
            most_items: if problem.has_sums() { 0 } else { break_even.clamp(64, MOST_ITEMS) },
            is_bounded: problem.has_bounds(),
            tables: Tables::default(),
        }
    }

    /// Takes no more than this many open items from now on.
    pub fn cap(&mut self, items: usize) {
        self.most_items = self.most_items.min(items);
    }

    pub fn suits(&self, trail: &Trail) -> bool {
        trail.open_count() <= self.most_items
            && trail.live_count() <= MOST_OPTIONS
            && trail.depth_left() <= MOST_DEPTH
    }

    /// Reports every solution below a state that has propagated as open, and that this search suits.
    pub fn search(&mut self, state: &mut State, run: &mut Run) -> Flow {
        run.work.note(Technique::Dense);
        let (tables, items, trail) = (&mut self.tables, state.open_items(), &mut state.trail);
        with_kernel!(self.processor, kernel => match self.is_bounded {
            true => walk::walk::<_, true>(kernel, tables, trail, items, run),
            false => walk::walk::<_, false>(kernel, tables, trail, items, run),
        })
    }
}
