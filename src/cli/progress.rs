//! The line that shows how far a search has come: on a terminal only, and only after a second.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::render::counted;
use crate::solver::Progress;

const PATIENCE: Duration = Duration::from_secs(1);

pub struct Bar {
    /// `None` if standard error is not a terminal.
    progress: Option<Progress>,
    search: Mutex<Option<Search>>,
}

struct Search {
    started: Instant,
    /// When pieces were first seen and how many were finished then, since a resumed count starts ahead.
    baseline: Option<(Instant, u64)>,
    line: Option<ProgressBar>,
}

impl Bar {
    pub fn new() -> Self {
        Self { progress: io::stderr().is_terminal().then(Progress::default), search: Mutex::new(None) }
    }

    fn search(&self) -> MutexGuard<'_, Option<Search>> {
        self.search.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts on a new search, which should report to what this returns.
    pub fn begin(&self) -> Option<&Progress> {
        let progress = self.progress.as_ref()?;
        self.clear();
        progress.reset();
        *self.search() = Some(Search { started: Instant::now(), baseline: None, line: None });
        Some(progress)
    }

    pub fn clear(&self) {
        if let Some(line) = self.search().take().and_then(|search| search.line) {
            line.finish_and_clear();
        }
    }

    /// Runs `write` with the line out of the way.
    pub fn hidden<T>(&self, write: impl FnOnce() -> T) -> T {
        let line = self.search().as_ref().and_then(|search| search.line.clone());
        match line {
            Some(line) => line.suspend(write),
            None => write(),
        }
    }

    pub fn tick(&self) {
        let mut search = self.search();
        let (Some(search), Some(progress)) = (search.as_mut(), &self.progress) else { return };
        let (finished, pieces) = progress.pieces();
        let baseline = (pieces > 0).then(|| *search.baseline.get_or_insert((Instant::now(), finished)));
        if search.started.elapsed() < PATIENCE {
            return;
        }
        let mut message = format!("{} so far", counted(progress.solutions(), "solution"));
        if let Some((since, before)) = baseline {
            let left = since.elapsed().as_secs_f64() * pieces.saturating_sub(finished) as f64
                / finished.saturating_sub(before) as f64;
            let left = Duration::try_from_secs_f64(left)
                .map_or("time left unknown".to_owned(), |left| format!("about {} left", HumanDuration(left)));
            message = format!("{:.1}% done, {message}, {left}", 100.0 * finished as f64 / pieces as f64);
        }
        let line = search.line.get_or_insert_with(ProgressBar::no_length);
        let template = if pieces > 0 { "{bar:20} {wide_msg}" } else { "{spinner} {wide_msg}" };
        line.set_style(
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner()),
        );
        line.update(|state| {
            state.set_len(pieces);
            state.set_pos(finished);
        });
        line.set_message(message);
    }
}
