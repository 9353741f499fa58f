//! Split 1. **Frozen:** stored files number its pieces, so no result of this folder may ever change.
//!
//! It reads the problem and writes cubes, and uses nothing else of the solver. The matrix that it is given
//! for a board is frozen too, in `puzzle/domino/stored.rs`.

mod hash;
pub mod tree;

pub use hash::{digest, hash};
use tree::{Fork, Tree};

use super::{Cube, Shard};
use crate::engine::{Flow, Signals};
use crate::problem::Problem;

pub(super) const PIECES: u64 = 8192;
/// Each piece has a cost to set up, so a large problem gets fewer: this many entries in all.
const ENTRIES_IN_ALL_PIECES: u64 = 1 << 27;
const FEWEST_PIECES: u64 = 32;

/// A walk over the top of the tree, from piece to piece. Dead ends and solutions up there are pieces too.
#[derive(Clone)]
pub struct Cut<'a> {
    pub pieces: u64,
    tree: Tree<'a>,
    /// A branch is a piece once the widths of the forks above it multiply to this.
    fineness: u64,
    /// Each with that product.
    forks: Vec<(Fork, u64)>,
    is_started: bool,
}

pub fn cut<'a>(problem: &'a Problem, signals: &Signals) -> Flow<Cut<'a>> {
    Cut::new(Tree::new(problem), PIECES, signals)
}

pub(super) fn most_pieces(problem: &Problem) -> u64 {
    let entries: usize = problem.options().map(|option| problem.entries(option).len()).sum();
    (ENTRIES_IN_ALL_PIECES / (entries + problem.items().len() + 1) as u64).max(FEWEST_PIECES)
}

/// Each run of as many pieces as shards is dealt round from another shard, so that patterns even out.
pub fn is_dealt(piece: u64, shard: Shard) -> bool {
    (piece % shard.of + split_mix(piece / shard.of) % shard.of) % shard.of + 1 == shard.number
}

pub(super) fn split_mix(value: u64) -> u64 {
    let bits = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

impl<'a> Cut<'a> {
    /// Cuts finer and finer, until about `wanted` pieces are still open or the tree has no more.
    pub(super) fn new(tree: Tree<'a>, wanted: u64, signals: &Signals) -> Flow<Self> {
        let wanted = wanted.min(most_pieces(tree.problem));
        let mut cut = Self { pieces: 0, tree, fineness: wanted, forks: Vec::new(), is_started: false };
        loop {
            let (mut pieces, mut open) = (0, 0);
            while let Some(is_branch) = cut.advance() {
                signals.check()?;
                pieces += 1;
                open += u64::from(open < wanted && is_branch && cut.enter());
            }
            (cut.pieces, cut.is_started) = (pieces, false);
            let finer = cut.fineness.saturating_mul((2 * wanted / open.max(1)).clamp(2, 16));
            if open == 0 || open == wanted || pieces >= 8 * wanted || finer == u64::MAX {
                return Ok(cut);
            }
            cut.fineness = finer;
        }
    }

    pub fn skip_to_next(&mut self) {
        self.advance();
    }

    /// The piece that the walk has come to.
    pub fn cube(&self) -> Cube {
        self.forks.iter().fold(Cube::ROOT, |cube, (fork, _)| fork.restricted(cube))
    }

    /// Goes to the next piece, and says whether it is a branch not yet entered.
    fn advance(&mut self) -> Option<bool> {
        let mut is_entered = !std::mem::replace(&mut self.is_started, true);
        if is_entered {
            self.tree.undo_to_root();
        }
        loop {
            if is_entered {
                if !self.tree.propagate() {
                    return Some(false);
                }
                let fork = self.tree.fork();
                let parts = self.forks.last().map_or(1, |above| above.1).saturating_mul(fork.width as u64);
                self.forks.push((fork, parts));
            }
            let (fork, parts) = self.forks.last_mut()?;
            is_entered = self.tree.line_up(fork);
            match is_entered {
                true if *parts >= self.fineness => return Some(true),
                true => self.tree.enter(fork),
                false => drop(self.forks.pop()),
            }
        }
    }

    /// Goes down the branch that is lined up, and says whether it is open.
    fn enter(&mut self) -> bool {
        self.forks.last().inspect(|(fork, _)| self.tree.enter(fork));
        self.tree.propagate()
    }
}
