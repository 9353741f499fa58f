//! Tells a listing which classes are new, and checks it: the weights with which a class is met must add up to its size.
//!
//! A class is remembered only by its form, and only until its weights do add up. If even that takes too much memory, half
//! of all forms are put off to another pass over the same solutions, in the same order.

use std::cmp::Ordering;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::symmetries::Class;
use crate::count::Count;
use crate::solver::Stop;

/// An entry, with the room that its table needs to grow.
const BYTES_PER_CLASS: usize = 160;

/// The forms that have these `bits` under this `mask`.
#[derive(Clone, Copy, Default)]
struct Pass {
    mask: u128,
    bits: u128,
    /// Those of its classes that come among the first so many solutions have been shown.
    shown_until: u64,
}

#[derive(Default)]
pub struct Ledger {
    /// By form: the weight that is still to come.
    open: FxHashMap<u128, Count>,
    room: usize,
    solutions: u64,
    pass: Pass,
    put_off: Vec<Pass>,
}

impl Ledger {
    pub fn new(bytes: usize) -> Self {
        Self { room: (bytes / BYTES_PER_CLASS).max(1), ..Self::default() }
    }

    /// Enters the next solution, and says whether its class is to be shown now.
    pub fn enter(&mut self, class: &Class, weight: &Count) -> Result<bool, Stop> {
        self.solutions += 1;
        if class.form & self.pass.mask != self.pass.bits {
            return Ok(false);
        }
        let (is_new, mut entry) = match self.open.entry(class.form) {
            Entry::Occupied(entry) => (false, entry),
            Entry::Vacant(entry) => (true, entry.insert_entry(class.size.clone())),
        };
        match weight.cmp(entry.get()) {
            Ordering::Less => drop(entry.insert(entry.get().minus(weight))),
            Ordering::Equal => drop(entry.remove()),
            Ordering::Greater => return Err(Stop::Mismatch),
        }
        while self.open.len() > self.room {
            self.put_off_half();
        }
        Ok(is_new && self.solutions > self.pass.shown_until)
    }

    /// Ends a pass, and says whether another must follow.
    pub fn next_pass(&mut self) -> Result<bool, Stop> {
        if !self.open.is_empty() {
            return Err(Stop::Mismatch);
        }
        let Some(pass) = self.put_off.pop() else { return Ok(false) };
        (self.pass, self.solutions) = (pass, 0);
        Ok(true)
    }

    fn put_off_half(&mut self) {
        let (bit, Pass { mask, bits, shown_until }) = (self.pass.mask + 1, self.pass);
        self.pass.mask |= bit;
        self.put_off.push(Pass {
            mask: mask | bit,
            bits: bits | bit,
            shown_until: shown_until.max(self.solutions),
        });
        self.open.retain(|form, _| form & bit == 0);
    }
}
