//! What is left of a count, and what it has found.
//!
//! At every moment each solution is in exactly one of three: the count, a cube that is waiting or in some
//! thread's hands, or a piece not yet drawn. So a snapshot can be taken at any time, and resumed.

use std::sync::{Condvar, Mutex, PoisonError};

use super::threads::lock;
use super::{Cube, Pieces};
use crate::count::Count;

/// A count at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    /// The pieces of the whole split, this shard's or not; 0 until they are known.
    pub pieces: u64,
    /// Ascending, disjoint ranges of pieces, each without its end, that need no work but for `cubes`.
    pub finished: Vec<[u64; 2]>,
    /// The last is the next.
    pub cubes: Vec<Cube>,
    pub count: Count,
    /// A fraction of a solution more, in the [units](super::Divisible::scale) of the counter.
    pub remainder: u64,
    /// The share of the work that is done.
    pub done: f64,
}

impl Snapshot {
    pub fn is_complete(&self) -> bool {
        self.cubes.is_empty() && self.finished == [[0, self.pieces]] && self.pieces > 0
    }

    fn has_finished(&self, piece: u64) -> bool {
        let after = self.finished.partition_point(|range| range[1] <= piece);
        self.finished.get(after).is_some_and(|range| range[0] <= piece)
    }

    fn finish_up_to(&mut self, end: u64) {
        let joined = self.finished.partition_point(|range| range[0] <= end);
        let end = self.finished[..joined].last().map_or(end, |range| range[1].max(end));
        self.finished.splice(..joined, [[0, end]]);
    }
}

#[derive(Debug, Default)]
pub struct Backlog {
    shared: Mutex<Shared>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct Shared {
    snapshot: Snapshot,
    in_hand: Vec<Cube>,
    /// Threads waiting for a cube. Waking nobody costs a system call too.
    idle: usize,
    is_halted: bool,
}

impl Backlog {
    pub fn new(snapshot: Snapshot) -> Self {
        Self { shared: Mutex::new(Shared { snapshot, ..Shared::default() }), ..Self::default() }
    }

    pub fn snapshot(&self) -> Snapshot {
        let shared = lock(&self.shared);
        let mut snapshot = shared.snapshot.clone();
        snapshot.cubes.extend(shared.in_hand.iter().cloned());
        if snapshot.is_complete() {
            snapshot.done = 1.0;
        }
        snapshot
    }

    /// The cubes that are left, with those of `pieces` that have not been drawn, and the solutions of the rest.
    pub fn remainder(&self, mut pieces: Pieces) -> (Vec<Cube>, Count) {
        let snapshot = self.snapshot();
        let undrawn = std::iter::from_fn(|| pieces.next(|number| !snapshot.has_finished(number)));
        (
            snapshot.cubes.iter().cloned().chain(undrawn.map(|(_, cube)| cube)).collect(),
            snapshot.count.clone(),
        )
    }

    /// The solutions counted, and the share done.
    pub fn standing(&self) -> (Count, f64) {
        let snapshot = &lock(&self.shared).snapshot;
        (snapshot.count.clone(), snapshot.done)
    }

    pub fn set_pieces(&self, pieces: u64) {
        lock(&self.shared).snapshot.pieces = pieces;
    }

    /// Replaces everything by a total that was found some other way.
    pub fn conclude(&self, count: Count) {
        let snapshot = &mut lock(&self.shared).snapshot;
        let (pieces, finished) = (snapshot.pieces, vec![[0, snapshot.pieces]]);
        *snapshot = Snapshot { pieces, finished, count, done: 1.0, ..Snapshot::default() };
    }

    /// Replaces all the pieces, of which none has been drawn, by these cubes.
    pub fn begin_with(&self, mut cubes: Vec<Cube>) {
        let snapshot = &mut lock(&self.shared).snapshot;
        cubes.reverse();
        (snapshot.finished, snapshot.cubes) = (vec![[0, snapshot.pieces]], cubes);
    }

    /// The next cube, once there is one. `None` if the count is complete or halted.
    pub(super) fn take(&self, pieces: &Mutex<Pieces>) -> Option<Cube> {
        let mut shared = lock(&self.shared);
        while !shared.is_halted {
            let snapshot = &mut shared.snapshot;
            let cube = snapshot.cubes.pop().or_else(|| {
                let piece = lock(pieces).next(|number| !snapshot.has_finished(number));
                snapshot.finish_up_to(piece.as_ref().map_or(snapshot.pieces, |(number, _)| number + 1));
                piece.map(|(_, cube)| cube)
            });
            if cube.is_some() || shared.in_hand.is_empty() {
                shared.in_hand.extend(cube.clone());
                return cube;
            }
            shared.idle += 1;
            shared = self.changed.wait(shared).unwrap_or_else(PoisonError::into_inner);
            shared.idle -= 1;
        }
        None
    }

    /// Hands a cube back as counted, in units of 1 over `scale`.
    pub(super) fn add(&self, cube: &Cube, mut count: Count, scale: u64) {
        count *= &cube.weight;
        self.hand_back(cube, |snapshot| {
            if scale > 1 {
                count += &snapshot.remainder.into();
                (count, snapshot.remainder) = count.div_rem(scale);
            }
            snapshot.count += &count;
            // Only a complete count is all done, however the shares round.
            snapshot.done = (snapshot.done + cube.share).min(1.0_f64.next_down());
        });
    }

    /// Hands a cube back as split into these.
    pub(super) fn replace(&self, cube: &Cube, parts: Vec<Cube>) {
        self.hand_back(cube, |snapshot| {
            snapshot.done += if parts.is_empty() { cube.share } else { 0.0 };
            snapshot.cubes.extend(parts.into_iter().rev());
        });
    }

    fn hand_back(&self, cube: &Cube, update: impl FnOnce(&mut Snapshot)) {
        let mut shared = lock(&self.shared);
        let place = shared.in_hand.iter().position(|held| held == cube).expect("the cube was taken");
        shared.in_hand.swap_remove(place);
        update(&mut shared.snapshot);
        if shared.idle > 0 {
            self.changed.notify_all();
        }
    }

    /// Hands out no more cubes. Those in hand stay in every snapshot.
    pub(super) fn halt(&self) {
        lock(&self.shared).is_halted = true;
        self.changed.notify_all();
    }
}
