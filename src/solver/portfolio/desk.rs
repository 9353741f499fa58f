//! Lets helper threads take turns before they are due.
//!
//! Each member has at most one turn on the desk. What that turn begins from was fixed when it was put there, so its
//! outcome is the same whoever takes it, and whenever.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::Position;
use super::turn::{Outcome, Turn};
use crate::engine::{Flow, Halt, Signals, Visitor};
use crate::split::threads::{OnExit, lock};

#[derive(Default)]
enum Slot<'a> {
    #[default]
    Empty,
    Waiting(Turn<'a>),
    /// With the flag that tells its helper to drop it.
    Running(Arc<AtomicBool>),
    Done(Outcome<'a>),
}

#[derive(Default)]
struct Slots<'a> {
    /// By seat.
    slots: Vec<Slot<'a>>,
    /// The seats whose turns helpers may take, the most urgent first.
    agenda: Vec<usize>,
    is_open: bool,
}

#[derive(Default)]
pub struct Desk<'a> {
    slots: Mutex<Slots<'a>>,
    has_work: Condvar,
    has_outcome: Condvar,
}

impl<'a> Desk<'a> {
    /// Replaces a seat's turn, however far that has come.
    pub fn put(&self, seat: usize, turn: Option<Turn<'a>>) {
        let slots = &mut lock(&self.slots).slots;
        if slots.len() <= seat {
            slots.resize_with(seat + 1, Slot::default);
        }
        if let Slot::Running(is_dropped) = &slots[seat] {
            is_dropped.store(true, Relaxed);
        }
        slots[seat] = turn.map_or(Slot::Empty, Slot::Waiting);
    }

    /// Takes a seat's turn on this thread, unless a helper has done so before. No helper may have it in hand.
    pub fn take_here(
        &self,
        seat: usize,
        position: &Position<'a>,
        signals: &Signals,
        visitor: Visitor,
    ) -> Outcome<'a> {
        let slot = std::mem::take(&mut lock(&self.slots).slots[seat]);
        match slot {
            Slot::Waiting(turn) => turn.take(position, signals, Some(visitor)),
            Slot::Done(outcome) => outcome,
            Slot::Empty | Slot::Running(_) => {
                unreachable!("a seat that is due has a turn, and helpers finish theirs")
            }
        }
    }

    /// Gives the helpers an agenda, which must have this seat, and waits for the seat's outcome.
    pub fn wait_for(&self, seat: usize, agenda: Vec<usize>) -> Flow<Outcome<'a>> {
        let mut slots = lock(&self.slots);
        slots.agenda = agenda;
        self.has_work.notify_all();
        loop {
            match std::mem::take(&mut slots.slots[seat]) {
                Slot::Done(outcome) => return Ok(outcome),
                slot => slots.slots[seat] = slot,
            }
            // Only a helper's panic closes it now, and that is passed on when the helper is joined.
            if !slots.is_open {
                return Err(Halt::Interrupt);
            }
            slots = wait(&self.has_outcome, slots);
        }
    }

    pub fn open(&self, agenda: Vec<usize>) {
        let mut slots = lock(&self.slots);
        slots.agenda = agenda;
        slots.is_open = true;
    }

    /// Helpers start no turn until they get another agenda.
    pub fn pause(&self) {
        lock(&self.slots).agenda.clear();
    }

    /// Helpers finish the turns that they are in, and leave.
    pub fn close(&self) {
        lock(&self.slots).is_open = false;
        self.has_work.notify_all();
        self.has_outcome.notify_all();
    }

    /// Drops all the turns.
    pub fn clear(&self) {
        let seats = lock(&self.slots).slots.len();
        (0..seats).for_each(|seat| self.put(seat, None));
    }

    /// Takes turns until the desk is closed.
    pub fn help(&self, position: &Position<'a>, signals: &Signals) {
        let _closes = OnExit(|| self.close());
        let mut slots = lock(&self.slots);
        while slots.is_open {
            let waiting =
                slots.agenda.iter().copied().find(|&seat| matches!(slots.slots[seat], Slot::Waiting(_)));
            let Some(seat) = waiting else {
                slots = wait(&self.has_work, slots);
                continue;
            };
            let is_dropped = Arc::new(AtomicBool::new(false));
            if let Slot::Waiting(turn) =
                std::mem::replace(&mut slots.slots[seat], Slot::Running(is_dropped.clone()))
            {
                drop(slots);
                let outcome = turn.take(position, &signals.until(&is_dropped), None);
                slots = lock(&self.slots);
                if !is_dropped.load(Relaxed) {
                    slots.slots[seat] = Slot::Done(outcome);
                    self.has_outcome.notify_all();
                }
            }
        }
    }
}

fn wait<'g, T>(condition: &Condvar, guard: MutexGuard<'g, T>) -> MutexGuard<'g, T> {
    condition.wait(guard).unwrap_or_else(PoisonError::into_inner)
}
