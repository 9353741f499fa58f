//! Solutions as an iterator. A search calls its visitor and cannot be left, so it gets a thread.

use std::iter::FusedIterator;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{Model, Progress, Settings, Solver, Stop, Tuning};
use crate::problem::{Assumptions, Problem};

const SOLUTIONS_AHEAD: usize = 256;
/// How often a waiting iterator passes the interrupt flag and the progress on.
const RELAY_INTERVAL: Duration = Duration::from_millis(20);

/// The iterator that [`Solver::solutions`] returns.
#[derive(Debug)]
#[must_use = "an iterator does nothing until it is asked for solutions"]
pub struct Solutions<'a, M: Model = Problem> {
    solver: Solver<'a, M>,
    stage: Stage<M::Part>,
    relay: Arc<Relay>,
}

#[derive(Debug)]
enum Stage<Part> {
    Unstarted,
    Running(Receiver<Vec<Part>>, JoinHandle<Option<Stop>>),
    Over,
}

/// Stands in for the flag and the progress that the thread cannot borrow.
#[derive(Debug, Default)]
struct Relay {
    interrupt: AtomicBool,
    progress: Progress,
}

impl<'a, M: Model> Solutions<'a, M> {
    pub(super) fn new(solver: Solver<'a, M>) -> Self {
        Self { solver, stage: Stage::Unstarted, relay: Arc::default() }
    }

    fn start(&self) -> std::io::Result<Stage<M::Part>> {
        let Settings { assumptions, progress, start, tuning, .. } = self.solver.settings;
        let settings = self.solver.settings.lending(Assumptions::none(), &Tuning::DEFAULT);
        let (puzzle, relay) = (self.solver.puzzle.clone(), self.relay.clone());
        let (assumptions, start, tuning) = (assumptions.clone(), start.map(<[_]>::to_vec), tuning.clone());
        let ((sender, solutions), has_progress) = (sync_channel(SOLUTIONS_AHEAD), progress.is_some());
        let search = thread::Builder::new().spawn(move || {
            let (interrupt, progress) = (Some(&relay.interrupt), has_progress.then_some(&relay.progress));
            let settings = Settings {
                interrupt,
                progress,
                wants_proof: false,
                wants_conflict: false,
                start: start.as_deref(),
                ..settings.lending(&assumptions, &tuning)
            };
            let send = |parts: &[_]| {
                sender.send(parts.to_vec()).map_or(ControlFlow::Break(()), ControlFlow::Continue)
            };
            settings.solver(&puzzle).for_each(send).stop()
        })?;
        Ok(Stage::Running(solutions, search))
    }

    fn relay(&self) {
        let (Settings { interrupt, progress, .. }, relay) = (self.solver.settings, &self.relay);
        if interrupt.is_some_and(|flag| flag.load(Relaxed)) {
            relay.interrupt.store(true, Relaxed);
        }
        if let Some(progress) = progress {
            progress.copy(&relay.progress);
        }
    }

    /// Ends the search, and says what had stopped it.
    fn finish(&mut self) -> Option<Stop> {
        let Stage::Running(solutions, search) = std::mem::replace(&mut self.stage, Stage::Over) else {
            return None;
        };
        self.relay.interrupt.store(true, Relaxed);
        drop(solutions);
        search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl<M: Model> Iterator for Solutions<'_, M> {
    type Item = Result<Vec<M::Part>, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.relay();
            match &self.stage {
                Stage::Over => return None,
                Stage::Unstarted => {
                    self.stage = self.start().unwrap_or(Stage::Over);
                    if matches!(self.stage, Stage::Over) {
                        return Some(Err(Stop::NoThread));
                    }
                }
                Stage::Running(solutions, _) => match solutions.recv_timeout(RELAY_INTERVAL) {
                    Ok(solution) => return Some(Ok(solution)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => {
                        self.relay();
                        return self.finish().map(Err);
                    }
                },
            }
        }
    }
}

impl<M: Model> FusedIterator for Solutions<'_, M> {}

impl<M: Model> Drop for Solutions<'_, M> {
    fn drop(&mut self) {
        self.finish();
    }
}
