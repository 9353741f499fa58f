//! The search over dense bitsets, for residual problems of a few hundred items.
//!
//! A node is two bitsets, the live options and the items that still need covering, so going down is an
//! AND and going back costs nothing. As the sets thin out, the matrix is packed again into fewer words.

mod batch;
pub mod fields;
mod frame;
mod kernel;
mod knapsacks;
mod memo;
mod method;
mod priced;
mod sieve;
mod source;
mod walk;

use frame::{Frame, MOST_ITEMS, Tables};
pub use kernel::Processor;
#[cfg(test)]
pub use kernel::lists::ListProcessor;
use kernel::{Kernel, with_kernel};
use knapsacks::Knapsacks;
use memo::Memo;
use method::Chooser;
pub use priced::Priced;

use super::sparse::{State, Trail};
use super::{Budgeted, Run, Technique};
use crate::problem::Problem;

/// The table of which options clash has a bit for each pair of them.
const MOST_OPTIONS: usize = 16_384;
/// The walk recurses.
const MOST_DEPTH: usize = 400;

/// Searches residual problems of one problem, reusing its memory from one to the next.
#[derive(Clone, Debug)]
pub struct Dense {
    pub processor: Processor,
    /// Above this many open items, updating counts is cheaper than counting afresh.
    pub(super) most_items: usize,
    /// With unsettled sums, it takes over when about this many options are still to be chosen.
    pub knapsack_depth: usize,
    is_bounded: bool,
    tables: Tables,
    chooser: Chooser,
    pinned: Option<Frame<'static>>,
}

impl Dense {
    pub fn new(problem: &Problem) -> Self {
        // Counting afresh costs items × options / 64, and updating about width³ × options / items.
        let width = problem.entry_count() as f64 / problem.options().len().max(1) as f64;
        let break_even = (400.0 * width * width * width).sqrt() as usize;
        Self {
            processor: Processor::best(),
            most_items: break_even.clamp(64, MOST_ITEMS),
            knapsack_depth: 0,
            is_bounded: problem.has_bounds(),
            tables: Tables::default(),
            chooser: Chooser::new(problem),
            pinned: None,
        }
    }

    #[cfg(test)]
    pub fn sieve_on(&mut self, processor: ListProcessor) {
        self.tables.sieve.processor = processor;
    }

    /// Takes no more than this many open items from now on.
    pub fn cap(&mut self, items: usize) {
        self.most_items = self.most_items.min(items);
    }

    /// A copy that leaves unsettled sums to the sparse search, which tries first the options that suit them.
    pub fn for_finding(&self) -> Self {
        Self { knapsack_depth: 0, ..self.clone() }
    }

    /// Whether a problem is searched here from its top.
    pub fn suits(&self, trail: &Trail) -> bool {
        !trail.index.problem.has_sums() && self.holds(trail)
    }

    fn holds(&self, trail: &Trail) -> bool {
        trail.open_count() <= self.most_items
            && trail.live_count() <= MOST_OPTIONS
            && trail.depth_left() <= MOST_DEPTH
    }

    /// Keeps the frame of an open state, if it suits, so that the rows filled in one search serve the next.
    /// Every later search must be below that state.
    pub fn pin(&mut self, state: &mut State) {
        if !self.is_bounded && self.suits(&state.trail) {
            self.pinned = Some(self.load(state));
        }
    }

    /// Lets a count below the pinned frame, if there is one, remember residual problems in up to so many bytes.
    pub fn remember(&mut self, bytes: usize) {
        self.tables.sieve.memo = self.pinned.map(|frame| Memo::new(frame.items, bytes));
    }

    fn load(&mut self, state: &mut State) -> Frame<'static> {
        let (tables, items) = (&mut self.tables, state.open_items());
        with_kernel!(self.processor, kernel => kernel.enter(#[inline(always)] || tables.load(kernel, &state.trail, items)))
    }

    /// Reports every solution below a state that has propagated as open. False if it is not yet small enough.
    #[inline]
    pub fn take_over(&mut self, state: &mut State, run: &mut Run) -> Budgeted<bool> {
        if !self.holds(&state.trail) {
            return Ok(false);
        }
        if state.are_sums_settled() {
            if state.sums.is_some() {
                run.work.note(Technique::SettledSums);
            }
            return self.search(state, run).map(|()| true);
        }
        let Some(mut knapsacks) = Knapsacks::of(state, self.knapsack_depth) else { return Ok(false) };
        run.work.note(Technique::Knapsacks);
        with_kernel!(self.processor, kernel => knapsacks.search(kernel, run)).map(|()| true)
    }

    fn search(&mut self, state: &mut State, run: &mut Run) -> Budgeted {
        run.work.note(Technique::Dense);
        let frame = self.pinned.unwrap_or_else(|| self.load(state));
        let start = self.pinned.map(|_| {
            run.work.note(Technique::PinnedFrame);
            let items = state.open_items();
            with_kernel!(self.processor, kernel => self.tables.locate(kernel, &frame, &state.trail, &items))
        });
        if let Some(start) = &start
            && let Some(mut memo) = self.tables.sieve.memo.take()
        {
            memo.begin(self.tables.items_of_missing(&frame, start));
            self.tables.sieve.memo = Some(memo);
        }
        let (tables, chooser, trail) = (&mut self.tables, &mut self.chooser, &mut state.trail);
        run.pace((4 * trail.live_count() + 8 * trail.open_count()) as u64)?;
        with_kernel!(self.processor, kernel => match self.is_bounded {
            true => walk::walk::<_, true>(kernel, tables, chooser, trail, &frame, start, run),
            false => walk::walk::<_, false>(kernel, tables, chooser, trail, &frame, start, run),
        })
    }
}
