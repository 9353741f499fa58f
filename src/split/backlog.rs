//! What is left of a count, and what it has found.
//!
//! At every moment each solution is either in the count, or in one cube that is waiting or in some thread's hands.
//! So a snapshot can be taken at any time, and resumed.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::Cube;
use super::threads::lock;
use crate::count::Count;
use crate::presolve::Part;
use crate::presolve::symmetry::Permutation;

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
    /// A count of classes has no cubes of its own, but these. The last is the next, and `count` includes what each has found.
    pub terms: Vec<Term>,
    /// In a count of classes, what `count` is to be divided by.
    pub symmetries: Option<Count>,
}

/// A part of the sum that counts classes.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub summand: Summand,
    pub weight: Count,
    pub left: Snapshot,
}

/// What the cubes of a term count.
#[derive(Clone, Debug, PartialEq)]
pub enum Summand {
    Solutions,
    /// The solutions that a symmetry fixes. The cubes are those of its [quotient](crate::presolve::symmetry::quotient).
    FixedBy(Arc<Permutation>),
    /// Each solution, as often as there are symmetries that fix it.
    Stabilisers,
}

impl Snapshot {
    pub fn is_complete(&self) -> bool {
        self.cubes.is_empty() && self.terms.is_empty()
    }

    /// Its own and those of its asides.
    pub fn all_cubes(&self) -> impl Iterator<Item = &Cube> {
        self.asides.values().chain([self]).flat_map(|own| &own.cubes)
    }

    /// With its cubes in the numbers of a part, unless one has a decision about another.
    pub fn within(&self, part: &Part) -> Option<Self> {
        let cubes = self.cubes.iter().map(|cube| cube.within(part)).collect::<Option<_>>()?;
        Some(Self {
            cubes,
            count: self.count.clone(),
            remainder: self.remainder,
            done: self.done,
            ..Self::default()
        })
    }

    pub fn lifted(self, part: &Part) -> Self {
        Self { cubes: self.cubes.iter().map(|cube| cube.lifted(part)).collect(), ..self }
    }
}

/// The whole count, before it has begun.
impl Default for Snapshot {
    fn default() -> Self {
        Self {
            cubes: vec![Cube::ROOT],
            count: Count::ZERO,
            remainder: 0,
            done: 0.0,
            asides: BTreeMap::new(),
            terms: Vec::new(),
            symmetries: None,
        }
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

    /// The solutions or the whole classes counted, and the share done.
    pub fn standing(&self) -> (Count, f64) {
        let snapshot = &lock(&self.shared).snapshot;
        (snapshot.count.div_rem_by(snapshot.symmetries.as_ref().unwrap_or(&Count::ONE)).0, snapshot.done)
    }

    pub fn symmetries(&self) -> Option<Count> {
        lock(&self.shared).snapshot.symmetries.clone()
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
