//! A count of stored pieces, kept in a checkpoint.
//!
//! The file is only ever replaced whole, and only by a state of the same job, so no crash can lose it.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use itertools::Itertools;

use crate::cli::failure::Failure;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::records::{Checkpoint, Job, Record};
use crate::solver::{Assignment, Progress, Report, Solver};

const SHORTEST_INTERVAL: Duration = Duration::from_millis(10);

struct Books<'a> {
    job: &'a Job,
    path: Option<&'a Path>,
    progress: Option<&'a Progress>,
    state: Mutex<State>,
}

struct State {
    /// As loaded, until the pieces are known.
    checkpoint: Option<Checkpoint>,
    /// By piece: whether it is counted, or is not this shard's. Empty until the pieces are known.
    is_settled: Vec<bool>,
    count: Count,
    new_pieces: u64,
    is_saved: bool,
    fault: Option<Error>,
}

/// Counts a job's pieces, going on from the checkpoint in `file` and saving to it this often. What the
/// report found includes the earlier runs, and only whole pieces. With it comes the number of new pieces.
pub fn count(
    solver: &Solver,
    job: &Job,
    file: Option<(&Path, Duration)>,
) -> std::result::Result<(Report, u64), Failure> {
    let (path, interval) =
        (file.map(|file| file.0), file.map_or(Duration::MAX, |file| file.1.max(SHORTEST_INTERVAL)));
    let name = path.map(Input::name_of).unwrap_or_default();
    let checkpoint = path.map_or(Ok(None), |path| load(path, job)).map_err(Failure::in_file(&name))?;
    let count = checkpoint.as_ref().map(|checkpoint| checkpoint.count.clone()).unwrap_or_default();
    let state = Mutex::new(State {
        checkpoint,
        is_settled: Vec::new(),
        count,
        new_pieces: 0,
        is_saved: true,
        fault: None,
    });
    let books = &Books { job, path, progress: solver.settings.progress, state };
    let report = std::thread::scope(|scope| {
        let (_running, timer) = channel::<()>();
        scope.spawn(move || {
            while timer.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                books.save();
            }
        });
        solver.count_assigned(books)
    });
    books.save();
    let mut state = books.state();
    state.fault.take().map_or_else(
        || Ok((report.with_found(state.count.clone()), state.new_pieces)),
        |fault| Err(Failure::in_file(&name)(fault)),
    )
}

fn load(path: &Path, job: &Job) -> Result<Option<Checkpoint>> {
    if path == "-" {
        return Err(Error::invalid("a checkpoint cannot be kept here", "name a file"));
    }
    if path.try_exists().is_ok_and(|exists| !exists) {
        return Ok(None);
    }
    let checkpoints = Checkpoint::read_all(&Input::open(path)?.rest()?)?;
    let remedy = "run the command that wrote it, or name a new file to start afresh";
    match checkpoints.into_iter().exactly_one() {
        Ok(checkpoint) if checkpoint.job == *job => Ok(Some(checkpoint)),
        Ok(Checkpoint { job: other, .. }) if other.problem == job.problem => Err(Error::invalid(
            format!("this checkpoint is of shard {}, not {}", other.shard, job.shard),
            remedy,
        )),
        Ok(_) => Err(Error::invalid("this checkpoint is of another problem", remedy)),
        Err(_) => Err(Error::invalid("there are several checkpoints in this file", Checkpoint::REMEDY)),
    }
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    // Created the ordinary way, so that it gets the user's usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(io::Error::from)
}

impl Books<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes the checkpoint if anything changed. A failure stops the count.
    fn save(&self) {
        let (mut state, Some(path)) = (self.state(), self.path) else { return };
        if std::mem::replace(&mut state.is_saved, true) {
            return;
        }
        let settled = state
            .is_settled
            .iter()
            .positions(|&is_settled| is_settled)
            .map(|piece| [piece as u64, piece as u64 + 1]);
        let finished =
            settled.coalesce(|a, b| if a[1] == b[0] { Ok([a[0], b[1]]) } else { Err((a, b)) }).collect();
        let checkpoint = Checkpoint {
            job: self.job.clone(),
            pieces: state.is_settled.len() as u64,
            finished,
            count: state.count.clone(),
        };
        let (done, own) = self.own_pieces(&state);
        drop(state);
        if let Err(error) =
            replace(path, &checkpoint.write(Some(if own == 0 { 1.0 } else { done as f64 / own as f64 })))
        {
            let remedy = "check that its folder exists and has room; the last checkpoint is intact";
            self.state().fault =
                Some(Error::invalid(format!("the checkpoint could not be written: {error}"), remedy));
        }
    }

    /// How many of this shard's pieces are counted, and how many it has.
    fn own_pieces(&self, state: &State) -> (u64, u64) {
        let own = (0..).zip(&state.is_settled).filter(|&(piece, _)| self.job.shard.has(piece));
        own.fold((0, 0), |(done, all), (_, &is_settled)| (done + u64::from(is_settled), all + 1))
    }
}

impl Assignment for Books<'_> {
    fn begin(&self, pieces: u64) -> bool {
        let mut state = self.state();
        let mut is_settled = (0..pieces).map(|piece| !self.job.shard.has(piece)).collect_vec();
        if let Some(checkpoint) = state.checkpoint.take() {
            let mut settle = |&[start, end]: &[u64; 2]| {
                is_settled.get_mut(start as usize..end as usize).map(|range| range.fill(true))
            };
            if checkpoint.pieces != pieces || !checkpoint.finished.iter().all(|range| settle(range).is_some())
            {
                state.fault = Some(Error::invalid(
                    "this checkpoint does not fit the problem's pieces",
                    Checkpoint::REMEDY,
                ));
                return false;
            }
        }
        (state.is_settled, state.is_saved) = (is_settled, false);
        let (done, own) = self.own_pieces(&state);
        self.progress.inspect(|progress| progress.resume(done, own, &state.count));
        drop(state);
        // Saving at once shows a bad path before any work is at stake.
        self.save();
        self.state().fault.is_none()
    }

    fn wants(&self, piece: u64) -> bool {
        !self.state().is_settled[piece as usize]
    }

    fn record(&self, piece: u64, count: &Count) -> bool {
        let mut state = self.state();
        state.count += count;
        state.new_pieces += 1;
        (state.is_settled[piece as usize], state.is_saved) = (true, false);
        state.fault.is_none()
    }
}
