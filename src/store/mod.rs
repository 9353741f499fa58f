//! Counts that outlast a process: shards, checkpoints, and the rules of both.

mod decimal;
mod file;
mod hash;
mod journal;
mod legacy;
mod merge;
pub mod records;
mod snapshots;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use journal::Journal;
pub use merge::Merge;
use records::{Checkpoint, Job, Record, ShardRecord};
use web_time::Instant;

use crate::engine::{Flow, Halt, Run, Signals};
use crate::error::{Error, Result};
use crate::problem::{Assumptions, Problem};
use crate::solver::model::{Matrix, OwnCount};
use crate::solver::{Assignment, Deal, Model, Report, Settings, Solver, StoredClasses, Subject};
use crate::split::{Cube, Shard, Snapshot, shards};

/// A way to cut a count into shards. All the shards of one count must have the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Split {
    /// For finishing a count whose records say `"split":1`.
    V1 = 1,
    /// For finishing a count whose records say `"split":2`.
    V2 = 2,
    /// The cut of the release that runs the shard. Its records have a digest, so that a [`Merge`] can refuse shards that
    /// two releases cut differently.
    #[default]
    V3 = 3,
}

impl Split {
    /// The split that records know by this number.
    pub fn of_version(version: u32) -> Option<Self> {
        [Self::V1, Self::V2, Self::V3].into_iter().find(|split| split.version() == version)
    }

    /// Its number in records.
    pub fn version(self) -> u32 {
        self as u32
    }
}

/// A count that is shared among processes, or saved as it goes, or both.
///
/// ```
/// use gavotte::{LongCount, Merge, Problem, Shard, Solver};
///
/// let problem: Problem = "2|A\nA\nA\nA\nA".parse()?;
/// let mut merge = Merge::new();
/// for number in 1..=3 {
///     let (_report, record) = LongCount::new().shard(Shard::new(number, 3)?).run(&Solver::new(&problem))?;
///     merge.add("this machine", &record.to_string())?;
/// }
/// merge.check(&problem)?;
/// assert_eq!(merge.total()?, 6.into());
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct LongCount {
    shard: Shard,
    split: Option<Split>,
    checkpoint: Option<PathBuf>,
    interval: Duration,
}

impl Default for LongCount {
    fn default() -> Self {
        Self { shard: Shard::WHOLE, split: None, checkpoint: None, interval: Duration::from_secs(5) }
    }
}

impl LongCount {
    /// The whole count, without a checkpoint.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts only this shard.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Cuts the count this way, and not as its checkpoint does or else in the newest way.
    pub fn split(self, split: Split) -> Self {
        Self { split: Some(split), ..self }
    }

    /// Saves the count to this file, and resumes from it if it exists.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Saves this often (every five seconds by default), and on stopping.
    pub fn save_every(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// Counts the solver's puzzle. What the report and the record found includes the earlier runs.
    ///
    /// It fails if the checkpoint is another count's, is damaged or in use, or cannot be written. A
    /// [distinct](Solver::distinct) solver counts classes, which only the newest [`Split`] can.
    pub fn run<Puzzle: Model>(&self, solver: &Solver<Puzzle>) -> Result<(Report, ShardRecord)> {
        let start = Instant::now();
        let opened = self.open(solver.puzzle, &solver.settings)?;
        let report = opened.count(&solver.settings.after(start.elapsed()))?;
        Ok((report, opened.journal.record()))
    }

    /// Takes hold of the checkpoint. From then on there is a record to give, however the count ends.
    pub(crate) fn open<'a>(&self, puzzle: &'a impl Model, settings: &Settings) -> Result<Opened<'a>> {
        if settings.is_distinct && self.split.is_some_and(|split| split != Split::V3) {
            return Err(Error::invalid("classes cannot be counted in splits 1 and 2", "leave out the split"));
        }
        let (file, checkpoint) = self.checkpoint.as_deref().map(journal::open).transpose()?.unzip();
        let checkpoint = checkpoint.flatten();
        let split =
            self.split.or(checkpoint.as_ref().map(|checkpoint| checkpoint.job.split())).unwrap_or_default();
        let stored = Stored::of(puzzle, settings.assumptions, split);
        let job = match settings.is_distinct {
            true => Job::of_classes(stored.hash_of_classes(puzzle, settings.assumptions), self.shard),
            false => Job::new(stored.hash(), split, self.shard),
        };
        let start = match &checkpoint {
            Some(checkpoint) => resumed(checkpoint, &job, &stored)?,
            None => Snapshot { cubes: Vec::new(), ..Snapshot::default() },
        };
        // Writing at once shows a full or closed folder before any work is at stake.
        if let (Some(file), None) = (&file, &checkpoint) {
            journal::write(file, &Checkpoint::uncut(job.clone()))?;
        }
        let journal = Arc::new(Journal::new(job, start, file, self.interval));
        if let Some(checkpoint) = checkpoint.as_ref().filter(|checkpoint| checkpoint.lists_all_cubes()) {
            journal.begin(checkpoint.job.cut.clone(), Vec::new());
        }
        let drawn = checkpoint.and_then(|checkpoint| checkpoint.drawn).unwrap_or_default();
        let classes = settings.is_distinct.then(|| StoredClasses::new(puzzle));
        Ok(Opened { stored, classes, is_refuted: puzzle.is_refuted(), drawn, journal })
    }
}

/// A puzzle as a split knows it.
#[expect(clippy::large_enum_variant, reason = "there is one for each count")]
enum Stored<'a> {
    Matrix(Problem),
    Own(&'a dyn OwnCount),
}

impl<'a> Stored<'a> {
    fn of(puzzle: &'a impl Model, assumptions: &Assumptions, split: Split) -> Self {
        if let Some(own) = puzzle.own_count().filter(|_| split != Split::V1 && assumptions.is_empty()) {
            return Self::Own(own);
        }
        let assuming = |problem: &Problem| Self::Matrix(problem.assuming(assumptions).into_owned());
        match (split != Split::V3).then(|| legacy::matrix(puzzle)).flatten() {
            Some(old) => assuming(&old),
            None => assuming(puzzle.matrix().problem()),
        }
    }

    fn hash(&self) -> String {
        match self {
            Self::Matrix(problem) => hash::of_problem(problem),
            Self::Own(own) => hash::of_bytes(own.stored_name().as_bytes(), 16),
        }
    }

    /// It must tell apart whatever has other symmetries: a puzzle and its matrix, and two matrices that differ only in an
    /// option that is assumed out.
    fn hash_of_classes(&self, puzzle: &impl Model, assumptions: &Assumptions) -> String {
        let matrix = puzzle.matrix();
        let given = if assumptions.is_empty() { String::new() } else { hash::of_problem(matrix.problem()) };
        hash::of_classes(&(self.hash() + &given), matrix.motions().as_deref())
    }
}

fn resumed(checkpoint: &Checkpoint, job: &Job, stored: &Stored) -> Result<Snapshot> {
    let saved = &checkpoint.job;
    let refuse = |mismatch: String| {
        let remedy = "run the command that wrote it, in the `release` that it names, or name a new file to start afresh";
        Err(Error::invalid(format!("this checkpoint is of {mismatch}"), remedy))
    };
    if saved.distinct != job.distinct {
        return refuse(format!("{}, not of {}", saved.things(), job.things()));
    }
    if saved.split() != job.split() {
        return refuse(format!("split {}, not {}", saved.split().version(), job.split().version()));
    }
    if saved.problem != job.problem {
        return refuse("another problem".to_owned());
    }
    if saved.shard() != job.shard() {
        return refuse(format!("shard {}, not {}", saved.shard(), job.shard()));
    }
    let fits = |cube: &Cube| match stored {
        Stored::Matrix(problem) => cube.fits(problem),
        Stored::Own(own) => own.accepts(cube),
    };
    checkpoint.snapshot().filter(|whole| whole.all_cubes().all(fits)).ok_or_else(misfit)
}

fn misfit() -> Error {
    Error::invalid("this checkpoint does not fit the problem", Checkpoint::REMEDY)
}

/// A long count that is ready to go on.
pub(crate) struct Opened<'a> {
    stored: Stored<'a>,
    classes: Option<StoredClasses<'a>>,
    is_refuted: bool,
    drawn: legacy::Drawn,
    pub journal: Arc<Journal>,
}

/// One shard's cubes, and the digest of all the shards'.
struct Cut {
    cubes: Vec<Cube>,
    digest: Option<String>,
}

impl Cut {
    fn of(dealt: Vec<(u64, Cube)>, shard: Shard) -> Self {
        let digest = Some(hash::of_cut(&dealt));
        let own = dealt.into_iter().filter(|&(number, _)| number == shard.number);
        let mut cubes: Vec<Cube> = own.map(|(_, cube)| cube).collect();
        let total = cubes.iter().map(|cube| cube.share).sum::<f64>().max(f64::MIN_POSITIVE);
        cubes.iter_mut().for_each(|cube| cube.share /= total);
        Self { cubes, digest }
    }
}

/// Gives a count of classes its own terms. The main one is counted last, so that the share done is of that.
fn begin_classes(journal: &Journal, Deal { symmetries, mut main, cubes, others }: Deal) {
    let shard = journal.job.shard();
    let Cut { mut cubes, digest } = Cut::of(cubes, shard);
    let digest = digest.map(|of_cubes| hash::of_terms(&of_cubes, &main, &others));
    cubes.reverse();
    main.left.cubes = cubes;
    let own = others.into_iter().filter(|&(number, _)| number == shard.number).map(|(_, term)| term);
    let terms = [main].into_iter().chain(own).collect();
    journal.backlog.edit(|whole| (whole.terms, whole.symmetries) = (terms, Some(symmetries)));
    journal.begin(digest, Vec::new());
}

impl Opened<'_> {
    pub fn count(&self, settings: &Settings) -> Result<Report> {
        let (journal, start) = (&*self.journal, Instant::now());
        let (backlog, shard) = (&journal.backlog, journal.job.shard());
        // A finished checkpoint is only read.
        let is_finished = journal.began_complete();
        let save = || if is_finished { Ok(()) } else { journal.save() };
        if let Some(classes) = &self.classes {
            let begin: &dyn Fn(Deal) -> Flow = &|deal| {
                begin_classes(journal, deal);
                journal.save().map_err(|_| Halt::Enough)
            };
            let begin = (!journal.has_begun()).then_some(begin);
            let report = classes
                .count(shard, backlog, begin, &|| journal.save_if_due(), settings)
                .map_err(|_| misfit())?;
            return save().map(|()| report);
        }
        if !journal.has_begun() {
            match self.cut(&settings.signals(), settings.threads) {
                Ok(Some(cut)) => journal.begin(cut.digest, cut.cubes),
                Ok(None) => return Err(misfit()),
                Err(halt) => {
                    return Ok(Report::of_backlog(backlog, halt.into(), settings.engine, start.elapsed()));
                }
            }
        }
        save()?;
        let subject = match &self.stored {
            _ if journal.began_complete() => Subject::Settled,
            Stored::Own(own) => Subject::Own(*own),
            Stored::Matrix(problem) => Subject::Matrix(problem),
        };
        let settings = &settings.after(start.elapsed());
        let report = Assignment::stored(shard, backlog, &|| journal.save_if_due()).count(subject, settings);
        save().map(|()| report)
    }

    /// The cubes that the checkpoint, if any, does not list. `None` if it names pieces that the problem lacks.
    fn cut(&self, signals: &Signals, threads: usize) -> Flow<Option<Cut>> {
        let (split, shard) = (self.journal.job.split(), self.journal.job.shard());
        let dealt = match &self.stored {
            _ if self.is_refuted => Vec::new(),
            // Such a count deals by itself, so each shard starts from the root.
            Stored::Own(_) => (1..=shard.of).map(|number| (number, Cube::ROOT)).collect(),
            Stored::Matrix(problem) if split == Split::V3 => {
                Run::new(signals, None).unlimited(|run| shards::deal(problem, shard.of, threads, run))?
            }
            Stored::Matrix(problem) => {
                let cubes = self.drawn.rest(problem, split, shard, signals)?;
                return Ok(cubes.map(|cubes| Cut { cubes, digest: None }));
            }
        };
        let Cut { cubes, digest } = Cut::of(dealt, shard);
        Ok(Some(Cut { cubes, digest: digest.filter(|_| split == Split::V3) }))
    }
}
