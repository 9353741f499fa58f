//! How far a search has come, for another thread to show.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::count::Count;
use crate::split::Backlog;
use crate::split::threads::lock;

/// How far a search has come. [Give it to a solver](crate::Solver::progress), and read it from another
/// thread or from a visitor. Each search starts it afresh.
///
/// ```
/// use gavotte::{Problem, Progress, Solver};
///
/// let (problem, progress): (Problem, _) = ("A B\nA\nA\nB".parse()?, Progress::new());
/// let report = Solver::new(&problem).progress(&progress).count();
/// assert_eq!((progress.share_done(), Some(&progress.solutions())), (Some(1.0), report.total()));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Progress {
    /// Solutions reached one by one.
    pub(crate) visited: AtomicU64,
    /// Solutions counted in bulk, and the share done.
    standing: Mutex<(Count, Option<f64>)>,
}

impl Progress {
    /// Progress on no search yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Roughly how much of the search is done, from 0 to 1; `None` while there is no telling.
    pub fn share_done(&self) -> Option<f64> {
        lock(&self.standing).1
    }

    /// The solutions so far.
    pub fn solutions(&self) -> Count {
        let mut solutions = Count::from(self.visited.load(Relaxed));
        solutions += &lock(&self.standing).0;
        solutions
    }

    pub(crate) fn set(&self, solutions: Count, share: Option<f64>) {
        self.visited.store(0, Relaxed);
        *lock(&self.standing) = (solutions, share);
    }

    pub(crate) fn follow(&self, backlog: &Backlog) {
        let (count, done) = backlog.standing();
        self.set(count, Some(done));
    }

    pub(crate) fn advance(&self, share: f64) {
        let done = &mut lock(&self.standing).1;
        *done = Some((done.unwrap_or(0.0) + share).min(1.0));
    }
}
