//! The one splitter: cuts the top of the search tree into numbered pieces.
//!
//! Pieces are never stored. Everyone who shares a search walks the same top, meets the same pieces in the
//! same order, and goes down only into those that are theirs.

use crate::engine::sparse::{Branch, Index, State, Status, Tactic};
use crate::engine::{Flow, Run};
use crate::problem::Problem;

/// Shards and checkpoints name pieces of [`Cut::stored`] by number. Any change to that cut, or to the
/// default tactic that it follows, needs a new version, and the old cut must be kept for old files.
pub const STORED_CUT_VERSION: u32 = 1;
const STORED_PIECES: u64 = 8192;

/// Each piece has a cost to set up, so a large problem gets fewer: this many entries in all.
const ENTRIES_IN_ALL_PIECES: u64 = 1 << 27;
const FEWEST_PIECES: u64 = 32;

pub struct Cut<'a> {
    top: State<'a>,
    /// A node is a piece once the widths of the forks above it multiply to this.
    fineness: u64,
    pub pieces: u64,
}

/// A piece that a walk has come to.
pub struct Piece<'p, 'a> {
    pub number: u64,
    state: &'p mut State<'a>,
    /// The branch that leads to it, unless the state is there already.
    way: Result<&'p Branch, Status>,
}

impl<'a> Piece<'_, 'a> {
    fn enter(&mut self, run: &mut Run) -> Flow<Status> {
        match self.way {
            Ok(branch) => {
                branch.enter(self.state, run);
                self.state.settle(run)
            }
            Err(position) => Ok(position),
        }
    }

    /// Lets `search` loose on this piece with a tactic. The cut's own comes back afterwards,
    /// so that what one piece learns cannot affect another. A dead piece gives the default.
    pub fn search<'r, T: Default>(
        mut self,
        tactic: &Tactic,
        run: &mut Run<'r>,
        search: impl FnOnce(&mut State<'a>, &mut Run<'r>) -> Flow<T>,
    ) -> Flow<T> {
        let position = self.enter(run)?;
        if position == Status::Conflict {
            return Ok(T::default());
        }
        let (mark, state) = (self.state.mark(), &mut *self.state);
        let (prunes, habits) =
            (std::mem::replace(&mut state.prunes, true), (position == Status::Open).then(|| state.habits()));
        if habits.is_some() {
            state.adopt(tactic.clone());
        }
        let outcome = search(state, run)?;
        state.undo(&mark);
        state.prunes = prunes;
        habits.into_iter().for_each(|habits| state.resume(habits));
        Ok(outcome)
    }
}

impl<'a> Cut<'a> {
    /// The cut for shards and checkpoints. It depends on the problem alone, and not on the sum filter.
    pub fn stored(index: &'a Index<'a>, run: &mut Run) -> Flow<Self> {
        let mut top = State::new(index);
        top.prunes = false;
        Self::new(top, STORED_PIECES, run)
    }

    /// Cuts finer and finer, until about `wanted` pieces are still open or the tree has no more.
    pub fn new(mut top: State<'a>, wanted: u64, run: &mut Run) -> Flow<Self> {
        top.stop_learning();
        let size = (top.index.problem.entry_count() + top.index.problem.items().len() + 1) as u64;
        let wanted = wanted.min((ENTRIES_IN_ALL_PIECES / size).max(FEWEST_PIECES));
        let mut cut = Self { top, fineness: wanted, pieces: 0 };
        loop {
            let (mut pieces, mut open) = (0, 0);
            cut.walk(run, |mut piece, run| {
                pieces += 1;
                if open < wanted && piece.enter(run)? == Status::Open {
                    open += 1;
                }
                Ok(())
            })?;
            cut.pieces = pieces;
            let finer = cut.fineness.saturating_mul((2 * wanted / open.max(1)).clamp(2, 16));
            if open == 0 || open == wanted || pieces >= 8 * wanted || finer == u64::MAX {
                return Ok(cut);
            }
            cut.fineness = finer;
        }
    }

    pub fn problem(&self) -> &Problem {
        self.top.index.problem
    }

    /// Hands each piece in turn to `meet`.
    pub fn walk<'r>(
        &self,
        run: &mut Run<'r>,
        mut meet: impl FnMut(Piece<'_, 'a>, &mut Run<'r>) -> Flow,
    ) -> Flow {
        let state = &mut self.top.clone();
        let mut numbers = 0..;
        let mut number = || numbers.next().unwrap_or_default();
        let mut forks: Vec<(Branch, u64)> = Vec::new();
        loop {
            match state.settle(run)? {
                Status::Open => {
                    let branch = Branch::new(state);
                    let parts = forks.last().map_or(1, |fork| fork.1).saturating_mul(branch.width as u64);
                    forks.push((branch, parts));
                }
                position => meet(Piece { number: number(), state, way: Err(position) }, run)?,
            }
            loop {
                let Some((branch, parts)) = forks.last_mut() else { return Ok(()) };
                if !branch.advance(state) {
                    forks.pop();
                } else if *parts >= self.fineness {
                    run.pace(16)?;
                    meet(Piece { number: number(), state, way: Ok(branch) }, run)?;
                } else {
                    branch.enter(state, run);
                    break;
                }
            }
        }
    }
}

/// Deals pieces to the threads that ask, each to one.
#[derive(Default)]
pub struct Dealer(std::sync::atomic::AtomicU64);

impl Dealer {
    /// Whether the caller gets this piece. Each thread must ask for every number, in order.
    pub fn claim(&self, number: u64) -> bool {
        use std::sync::atomic::Ordering::Relaxed;
        self.0.load(Relaxed) == number
            && self.0.compare_exchange(number, number + 1, Relaxed, Relaxed).is_ok()
    }
}
