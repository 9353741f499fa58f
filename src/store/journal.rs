//! The backlog of a stored count, and the checkpoint that it is saved to.
//!
//! The file is only ever replaced by a later state of the same job, so no crash can lose it.

use std::io;
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use itertools::Itertools;
use web_time::Instant;

use super::file::HeldFile;
use super::records::{Checkpoint, Job, Record, ShardRecord, ShardResult};
use crate::engine::{Flow, Halt};
use crate::error::{Error, Result};
use crate::split::threads::lock;
use crate::split::{Backlog, Cube, Snapshot};
use crate::text::read_text;

const SHORTEST_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Debug)]
pub struct Journal {
    pub job: Job,
    pub backlog: Backlog,
    /// Until this is set, the backlog may lack cubes, so it is neither saved nor taken for complete.
    start: OnceLock<Start>,
    saver: Option<Mutex<Saver>>,
}

/// The digest of the count's cut, and all that was left when this run began.
#[derive(Debug)]
struct Start {
    cut: Option<String>,
    left: Snapshot,
}

#[derive(Debug)]
struct Saver {
    file: HeldFile,
    interval: Duration,
    last_save: Instant,
    fault: Option<Error>,
}

/// Takes hold of a checkpoint's file, and reads it if it exists.
pub fn open(path: &Path) -> Result<(HeldFile, Option<Checkpoint>)> {
    if path == "-" {
        return Err(Error::invalid("a checkpoint cannot be kept here", "name a file"));
    }
    let held = HeldFile::hold(path).map_err(|error| failure("written", &error))?;
    let Some(file) = held.open().map_err(|error| failure("opened", &error))? else { return Ok((held, None)) };
    let checkpoints = Checkpoint::read_all(&read_text(&file)?)?;
    let several = |_| Error::invalid("there are several checkpoints in this file", Checkpoint::REMEDY);
    let checkpoint = checkpoints.into_iter().exactly_one().map_err(several)?;
    Ok((held, Some(checkpoint)))
}

pub fn write(file: &HeldFile, checkpoint: &Checkpoint) -> Result<()> {
    file.replace(&(checkpoint.line() + "\n")).map_err(|error| failure("written", &error))
}

fn failure(action: &str, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::WouldBlock => Error::invalid(
            "this checkpoint is in use by another process",
            "wait for that count to end, or give each count a file of its own",
        ),
        _ => Error::invalid(
            format!("the checkpoint could not be {action}: {error}"),
            "check that its folder exists, has room and may be written; any earlier checkpoint is intact",
        ),
    }
}

impl Journal {
    pub fn new(job: Job, start: Snapshot, file: Option<HeldFile>, interval: Duration) -> Self {
        let interval = interval.max(SHORTEST_INTERVAL);
        let saver =
            file.map(|file| Mutex::new(Saver { file, interval, last_save: Instant::now(), fault: None }));
        Self { job, backlog: Backlog::new(start), start: OnceLock::new(), saver }
    }

    /// Completes the backlog with the cubes that it lacks, which come after those that it has.
    pub fn begin(&self, cut: Option<String>, lacking: Vec<Cube>) {
        self.backlog.begin_with(self.backlog.snapshot().cubes.into_iter().rev().chain(lacking).collect());
        self.start.get_or_init(|| Start { cut, left: self.backlog.snapshot() });
    }

    pub fn has_begun(&self) -> bool {
        self.start.get().is_some()
    }

    /// Whether nothing was left to count when this run began.
    pub fn began_complete(&self) -> bool {
        self.start.get().is_some_and(|start| start.left.is_complete())
    }

    /// Whether this run has counted anything that the next need not.
    pub fn has_advanced(&self) -> bool {
        let now = self.backlog.snapshot();
        let asides = |left: &Snapshot| {
            left.asides
                .values()
                .map(|aside| aside.cubes.clone())
                .filter(|cubes| cubes != &[Cube::ROOT])
                .collect::<Vec<_>>()
        };
        self.start.get().is_some_and(|Start { left, .. }| {
            left.cubes != now.cubes || asides(left) != asides(&now) || left.terms != now.terms
        })
    }

    /// The job with its cut, and where it stands. `None` until it has begun.
    fn standing(&self) -> Option<(Job, Snapshot)> {
        let mut job = self.job.clone();
        job.cut = self.start.get()?.cut.clone();
        Some((job, self.backlog.snapshot()))
    }

    pub fn record(&self) -> ShardRecord {
        ShardRecord(match self.standing() {
            Some((job, snapshot)) => ShardResult {
                job,
                complete: snapshot.is_complete(),
                count: snapshot.count,
                symmetries: snapshot.symmetries,
            },
            None => ShardResult {
                job: self.job.clone(),
                complete: false,
                count: self.backlog.standing().0,
                symmetries: None,
            },
        })
    }

    /// Fails if this or any earlier save did.
    pub fn save(&self) -> Result<()> {
        self.saver.as_ref().map_or(Ok(()), |saver| self.write(&mut lock(saver)))
    }

    /// A failure halts the count. A thread that finds another one saving does not wait for it.
    pub fn save_if_due(&self) -> Flow {
        match self.saver.as_ref().and_then(|saver| saver.try_lock().ok()) {
            Some(mut saver) if saver.last_save.elapsed() >= saver.interval => {
                self.write(&mut saver).map_err(|_| Halt::Enough)
            }
            _ => Ok(()),
        }
    }

    fn write(&self, saver: &mut Saver) -> Result<()> {
        let Some((job, snapshot)) = self.standing() else { return Ok(()) };
        if let Err(fault) = write(&saver.file, &Checkpoint::new(job, &snapshot)) {
            saver.fault = Some(fault);
        }
        saver.last_save = Instant::now();
        saver.fault.clone().map_or(Ok(()), Err)
    }
}
