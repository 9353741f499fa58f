//! What is left of a count, and what it has found.
//!
//! At every moment each solution is either in the count, or in one cube that is waiting or in some thread's hands.
//! So a snapshot can be taken at any time, and resumed.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use super::Cube;
use super::threads::lock;
use crate::count::Count;
use crate::presolve::Part;

/// A count at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// What is left to count. The last is the next.
    pub cubes: Vec<Cube>,
    pub count: Count,
    /// A fraction of a solution more, in the [units](super::Divisible::scale) of the counter.
    pub remainder: u64,
    /// The share of the work that is done.
    pub done: f64,
    /// The counts of independent parts that its cubes wait for, each by a hash of the part's options.
    pub asides: BTreeMap<u64, Snapshot>,
}

impl Snapshot {
    pub fn is_complete(&self) -> bool {
        self.cubes.is_empty()
    }

    /// With its cubes in the numbers of a part, unless one has a decision about another.
    pub fn within(&self, part: &Part) -> Option<Self> {
        let cubes = self.cubes.iter().map(|cube| cube.within(part)).collect::<Option<_>>()?;
        Some(Self { cubes, count: self.count.clone(), asides: BTreeMap::new(), ..*self })
    }

    pub fn lifted(self, part: &Part) -> Self {
        Self { cubes: self.cubes.iter().map(|cube| cube.lifted(part)).collect(), ..self }
    }
}

/// The whole count, before it has begun.
impl Default for Snapshot {
    fn default() -> Self {
        Self { cubes: vec![Cube::ROOT], count: Count::ZERO, remainder: 0, done: 0.0, asides: BTreeMap::new() }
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
    /// The threads waiting for a cube. If there are none, the system call that would wake them is skipped.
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

    /// The solutions counted, and the share done.
    pub fn standing(&self) -> (Count, f64) {
        let snapshot = &lock(&self.shared).snapshot;
        (snapshot.count.clone(), snapshot.done)
    }

    /// Replaces everything by a total that was found some other way. No thread may be counting.
    pub fn conclude(&self, count: Count) {
        let mut shared = lock(&self.shared);
        shared.snapshot = Snapshot { cubes: Vec::new(), count, done: 1.0, ..Snapshot::default() };
        shared.in_hand.clear();
    }

    /// No thread may be counting its cubes.
    pub fn edit(&self, edit: impl FnOnce(&mut Snapshot)) {
        edit(&mut lock(&self.shared).snapshot);
    }

    /// Replaces the cubes, before any is handed out, by these in the order in which to count them.
    pub fn begin_with(&self, mut cubes: Vec<Cube>) {
        cubes.reverse();
        lock(&self.shared).snapshot.cubes = cubes;
    }

    /// The next cube, once there is one. `None` if the count is complete or halted.
    pub(super) fn take(&self) -> Option<Cube> {
        let mut shared = lock(&self.shared);
        while !shared.is_halted {
            let cube = shared.snapshot.cubes.pop();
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
