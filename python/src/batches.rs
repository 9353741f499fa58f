//! A channel that hands solutions over in batches, since waking a thread costs far more than finding most solutions.
//!
//! A receiver that has waited a moment takes whatever there is, so a rare solution is not held back.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The numbers in a full batch. The sender waits for that to be taken.
const FULL: usize = 1 << 13;
const MOMENT: Duration = Duration::from_micros(500);

#[derive(Default)]
struct State {
    /// Each solution's length, and then its options.
    batch: Vec<usize>,
    is_awaited: bool,
    is_closed: bool,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

pub struct Sender(Arc<Shared>);

pub struct Receiver {
    shared: Arc<Shared>,
    batch: Vec<usize>,
    next: usize,
}

pub fn channel() -> (Sender, Receiver) {
    let shared = Arc::<Shared>::default();
    (Sender(shared.clone()), Receiver { shared, batch: Vec::new(), next: 0 })
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn close(&self) {
        self.lock().is_closed = true;
        self.changed.notify_all();
    }

    /// Waits for the other end, for as long as it is there and the batch has fewer numbers than `wanted`.
    fn wait_for<'a>(
        &self,
        state: MutexGuard<'a, State>,
        wanted: usize,
        time: Duration,
    ) -> MutexGuard<'a, State> {
        let is_short = |state: &mut State| state.batch.len() < wanted && !state.is_closed;
        self.changed.wait_timeout_while(state, time, is_short).unwrap_or_else(PoisonError::into_inner).0
    }
}

impl Sender {
    /// False once the receiver is gone.
    pub fn send(&self, solution: &[usize]) -> bool {
        let mut state = self.0.lock();
        state.batch.push(solution.len());
        state.batch.extend(solution);
        if std::mem::take(&mut state.is_awaited) || state.batch.len() >= FULL {
            self.0.changed.notify_all();
        }
        let is_full = |state: &mut State| state.batch.len() >= FULL && !state.is_closed;
        !self.0.changed.wait_while(state, is_full).unwrap_or_else(PoisonError::into_inner).is_closed
    }
}

impl Receiver {
    /// The next solution of the batch that it has fetched.
    pub fn take(&mut self) -> Option<&[usize]> {
        let (length, rest) = self.batch[self.next..].split_first()?;
        self.next += 1 + length;
        Some(&rest[..*length])
    }

    /// Fetches a full batch, if there is one. The last must be used up.
    pub fn try_fetch(&mut self) -> bool {
        let is_full = self.shared.lock().batch.len() >= FULL;
        is_full && self.fetch(Duration::ZERO)
    }

    /// Fetches what comes within about this time, which may be nothing. False if nothing more will ever come.
    pub fn fetch(&mut self, time: Duration) -> bool {
        let mut state = self.shared.lock();
        // Only where solutions have just come is a full batch likely.
        if !self.batch.is_empty() {
            state = self.shared.wait_for(state, FULL, MOMENT);
        }
        state.is_awaited = state.batch.is_empty();
        state = self.shared.wait_for(state, 1, time);
        self.batch.clear();
        self.next = 0;
        std::mem::swap(&mut self.batch, &mut state.batch);
        self.shared.changed.notify_all();
        !(self.batch.is_empty() && state.is_closed)
    }
}

impl Drop for Sender {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        self.shared.close();
    }
}
