//! How far a search has come, for another thread to show.

use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use web_time::Instant;

use crate::count::Count;
use crate::problem::Decimal;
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
    figures: Mutex<Figures>,
    /// While one part of a problem is counted: how many solutions of the whole each of its own stands for.
    factors: Mutex<Vec<Count>>,
    listener: Option<Listener>,
}

struct Listener(Box<dyn Fn(&Progress) + Send + Sync>);

impl fmt::Debug for Listener {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Listener")
    }
}

#[derive(Clone, Debug, Default)]
struct Figures {
    /// Solutions counted in bulk.
    counted: Count,
    share: Option<f64>,
    forecast: Option<Forecast>,
    best_cost: Option<Decimal>,
    bound: Option<Decimal>,
    conflict: Option<(usize, usize)>,
}

/// When the work is expected to end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forecast {
    /// When it began, and the share that was done before.
    pub start: Instant,
    pub share_before: f64,
    pub seconds: f64,
}

impl Forecast {
    /// One that is overdue is off by some part of its time, not by nothing.
    fn seconds_left(self) -> f64 {
        let elapsed = self.start.elapsed().as_secs_f64();
        (self.seconds - elapsed).max(elapsed / 50.0)
    }

    fn share(self) -> f64 {
        let elapsed = self.start.elapsed().as_secs_f64();
        self.share_before
            + (1.0 - self.share_before) * elapsed / (elapsed + self.seconds_left()).max(f64::MIN_POSITIVE)
    }
}

impl Progress {
    /// Progress on no search yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a program with no other thread to read it from: a count calls `listener` each time that it has finished a share
    /// of its work. That may be thousands of times a second, and on any of its threads.
    ///
    /// ```
    /// use gavotte::{Problem, Progress, Solver};
    ///
    /// let (sender, counts) = std::sync::mpsc::channel();
    /// let progress = Progress::with_listener(move |progress| drop(sender.send(progress.solutions())));
    /// let problem: Problem = "A B\nA\nA\nB".parse()?;
    /// let report = Solver::new(&problem).progress(&progress).count();
    /// assert_eq!(counts.try_iter().last().as_ref(), report.total());
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn with_listener(listener: impl Fn(&Self) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Listener(Box::new(listener))), ..Self::default() }
    }

    /// No lock may be held, since the listener reads.
    fn tell_listener(&self) {
        if let Some(Listener(listener)) = &self.listener {
            listener(self);
        }
    }

    /// Roughly how much of the search is done, from 0 to 1; `None` while there is no telling.
    pub fn share_done(&self) -> Option<f64> {
        let figures = lock(&self.figures);
        figures.forecast.map(Forecast::share).or(figures.share)
    }

    /// How much longer a count is expected to take, once it has gone on for a second or so. Possibly infinite.
    pub fn seconds_left(&self) -> Option<f64> {
        lock(&self.figures).forecast.map(Forecast::seconds_left)
    }

    /// The solutions so far.
    pub fn solutions(&self) -> Count {
        let mut solutions = Count::from(self.visited.load(Relaxed));
        solutions += &lock(&self.figures).counted;
        solutions.times(&Count::product(lock(&self.factors).clone()))
    }

    /// With costs: that of the cheapest solution that has been met and not yet shown.
    pub fn best_cost(&self) -> Option<Decimal> {
        lock(&self.figures).best_cost
    }

    /// With costs: the least that a solution not yet shown can cost.
    pub fn bound(&self) -> Option<Decimal> {
        lock(&self.figures).bound
    }

    /// While a conflict is being shrunk: how many constraints it has, and how many of them are known to be needed.
    pub(crate) fn conflict(&self) -> Option<(usize, usize)> {
        lock(&self.figures).conflict
    }

    pub(crate) fn set_conflict(&self, kept: usize, needed: usize) {
        *lock(&self.figures) = Figures { conflict: Some((kept, needed)), ..Figures::default() };
    }

    pub(crate) fn reset(&self) {
        self.visited.store(0, Relaxed);
        *lock(&self.figures) = Figures::default();
    }

    /// Does `work`, whose solutions each stand for so many.
    pub(crate) fn scaled<T>(&self, factor: Count, work: impl FnOnce() -> T) -> T {
        self.set(Count::ZERO, None);
        lock(&self.factors).push(factor);
        let result = work();
        let solutions = self.solutions();
        let mut factors = lock(&self.factors);
        let solutions = solutions.divided_by(&Count::product(factors[..factors.len() - 1].to_vec()));
        self.visited.store(0, Relaxed);
        factors.pop();
        lock(&self.figures).counted = solutions;
        result
    }

    pub(crate) fn copy(&self, other: &Self) {
        let factors = lock(&other.factors).clone();
        *lock(&self.factors) = factors;
        self.visited.store(other.visited.load(Relaxed), Relaxed);
        let figures = lock(&other.figures).clone();
        *lock(&self.figures) = figures;
    }

    pub(crate) fn set(&self, counted: Count, share: Option<f64>) {
        self.visited.store(0, Relaxed);
        *lock(&self.figures) = Figures { counted, share, ..Figures::default() };
        self.tell_listener();
    }

    pub(crate) fn set_costs(&self, best_cost: Option<Decimal>, bound: Decimal) {
        let figures = &mut lock(&self.figures);
        (figures.best_cost, figures.bound) =
            (best_cost, Some(best_cost.map_or(bound, |best| best.min(bound))));
    }

    pub(crate) fn set_forecast(&self, forecast: Forecast) {
        lock(&self.figures).forecast = Some(forecast);
    }

    pub(crate) fn follow(&self, backlog: &Backlog) {
        let (counted, done) = backlog.standing();
        let mut figures = lock(&self.figures);
        self.visited.store(0, Relaxed);
        (figures.counted, figures.share) = (counted, Some(done));
        drop(figures);
        self.tell_listener();
    }

    pub(crate) fn begin_pass(&self) {
        lock(&self.figures).share = None;
    }

    pub(crate) fn advance(&self, share: f64) {
        let mut figures = lock(&self.figures);
        figures.share = Some((figures.share.unwrap_or(0.0) + share).min(1.0));
        drop(figures);
        self.tell_listener();
    }
}
