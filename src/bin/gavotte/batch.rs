//! Runs a command over a stream of puzzles on all cores, with the output in order.
//!
//! Puzzles are tried side by side, each on one thread with its output held back. One that takes long or
//! prints much is done again in its turn, with every thread. Both ways print the same.

use std::io;
use std::ops::ControlFlow;
use std::sync::mpsc::sync_channel;
use std::time::{Duration, Instant};

use gavotte::{Puzzle, Request, Stop};

use crate::console::Console;
use crate::failure::{Failure, Status};
use crate::parallel;
use crate::source::{Numbered, SourceArgs};

const LONGEST_TRY: Duration = Duration::from_millis(100);
const MOST_BYTES_HELD: usize = 1 << 20;
const LARGEST_BATCH: usize = 1024;

/// Where the work on one puzzle writes.
pub enum Output<'a> {
    Direct(&'a Console),
    Held { text: String, notes: Vec<String> },
}

impl Output<'_> {
    pub fn print(&mut self, result: &str) -> io::Result<()> {
        match self {
            Self::Direct(console) => console.print(result),
            Self::Held { text, .. } if text.len() > MOST_BYTES_HELD => Err(io::ErrorKind::OutOfMemory.into()),
            Self::Held { text, .. } => {
                text.push_str(result);
                Ok(())
            }
        }
    }

    pub fn note(&mut self, note: Option<String>) {
        let Some(note) = note else { return };
        match self {
            Self::Direct(console) => console.note(&note),
            Self::Held { notes, .. } => notes.push(note),
        }
    }

    /// The request for this puzzle, with any warning about its assumptions noted.
    pub fn prepared<'r>(
        &mut self,
        mut request: Request<'r>,
        (number, puzzle): &Numbered,
    ) -> Result<Request<'r>, Failure> {
        request.number = *number;
        self.note(request.validate(puzzle)?.map(|warning| format!("warning: {warning}")));
        Ok(request)
    }
}

/// The work on one puzzle.
pub type Job<'a> = &'a (dyn Fn(&Puzzle, Request, &mut Output) -> Result<Status, Failure> + Sync);

struct Batch<'a> {
    console: &'a Console,
    request: Request<'a>,
    job: Job<'a>,
    status: Status,
}

pub fn run(
    source: &SourceArgs,
    request: Request,
    console: &'static Console,
    job: Job,
) -> Result<Status, Failure> {
    if request.threads == 1 {
        return run_in_turn(source, request, console, job);
    }
    let mut batch = Batch { console, request, job, status: Status::Done };
    let outcome = batch.run_in_parallel(source, console);
    batch.conclude(outcome)
}

/// Runs the job exactly once for each puzzle, one puzzle at a time.
pub fn run_in_turn(
    source: &SourceArgs,
    request: Request,
    console: &Console,
    job: Job,
) -> Result<Status, Failure> {
    let mut batch = Batch { console, request, job, status: Status::Done };
    let outcome = source.try_for_each(console, |puzzle| batch.run_alone(&puzzle));
    batch.conclude(outcome)
}

/// For a job that takes all the time it is given, and always has a result. Each puzzle gets its share of the time that is left.
pub fn run_sharing_time(
    source: &SourceArgs,
    request: Request,
    console: &Console,
    job: Job,
) -> Result<Status, Failure> {
    let (puzzles, reading) = source.all(console);
    let mut batch = Batch { console, request, job, status: Status::Done };
    let outcome = puzzles.iter().zip((1..=puzzles.len()).rev()).try_for_each(|(puzzle, left)| {
        batch.run_within(
            puzzle,
            console.time_left().map(|time| time / u32::try_from(left).unwrap_or(u32::MAX)),
        )
    });
    batch.conclude(outcome.and(reading))
}

/// The job is begun even if no time is left.
pub fn run_on(puzzle: &Numbered, request: Request, console: &Console, job: Job) -> Result<Status, Failure> {
    let mut batch = Batch { console, request, job, status: Status::Done };
    let outcome = batch.run_within(puzzle, console.time_left());
    batch.conclude(outcome)
}

impl Batch<'_> {
    fn conclude(&self, outcome: Result<(), Failure>) -> Result<Status, Failure> {
        match outcome {
            // The job has said what it found before it was stopped.
            Err(Failure::Stopped(_)) if self.status.is_stopped() => Ok(self.status),
            outcome => outcome.map(|()| self.status),
        }
    }

    fn run_alone(&mut self, numbered: &Numbered) -> Result<(), Failure> {
        // Very short searches never look at the clock, and there may be millions of them.
        if numbered.0 > 1 {
            self.console.check()?;
        }
        self.run_within(numbered, self.console.time_left())
    }

    fn run_within(&mut self, numbered: &Numbered, time: Option<Duration>) -> Result<(), Failure> {
        let (progress, out) = (self.console.bar.begin(), &mut Output::Direct(self.console));
        let mut request = out.prepared(self.request, numbered)?;
        request.time_limit = time;
        request.progress = progress.as_deref();
        let status = (self.job)(&numbered.1, request, out);
        self.console.bar.clear();
        self.status = self.status.max(status?);
        if self.status.is_stopped() { Err(Failure::Stopped(Stop::Visitor)) } else { Ok(()) }
    }

    fn run_in_parallel(&mut self, source: &SourceArgs, console: &'static Console) -> Result<(), Failure> {
        let ((sender, puzzles), copy) = (sync_channel(LARGEST_BATCH), source.clone());
        // Not scoped: it may be waiting for input when the command is over.
        let reader = std::thread::Builder::new().spawn(move || {
            copy.for_each(console, |puzzle| {
                sender.send(puzzle).map_or(ControlFlow::Break(()), ControlFlow::Continue)
            })
        });
        let Ok(reader) = reader else {
            return source.try_for_each(console, |puzzle| self.run_alone(&puzzle));
        };
        let threads = self.request.threads;
        let mut size = 2 * threads;
        while let Ok(first) = puzzles.recv() {
            let (batch, started): (Vec<_>, _) =
                ([first].into_iter().chain(puzzles.try_iter()).take(size).collect(), Instant::now());
            match &batch[..] {
                [puzzle] => self.run_alone(puzzle)?,
                _ => self.run_side_by_side(&batch)?,
            }
            size = if started.elapsed() < LONGEST_TRY { (2 * size).min(LARGEST_BATCH) } else { size / 2 }
                .max(2 * threads);
        }
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn run_side_by_side(&mut self, batch: &[Numbered]) -> Result<(), Failure> {
        let (job, console, all) = (self.job, self.console, self.request);
        let attempt = |numbered: &Numbered| {
            console.check().ok()?;
            let (mut output, started) =
                (Output::Held { text: String::new(), notes: Vec::new() }, Instant::now());
            let mut request = output.prepared(all, numbered).ok()?;
            request.threads = 1;
            request.time_limit = Some(LONGEST_TRY);
            request.memory = all.memory / all.threads;
            let status = job(&numbered.1, request, &mut output).ok()?;
            // Even a job that is content may have cut a glance short, and then printed something else.
            (!status.is_stopped() && started.elapsed() < LONGEST_TRY).then_some((status, output))
        };
        let attempts = parallel::map(all.threads, batch, attempt);
        for (puzzle, attempt) in batch.iter().zip(attempts) {
            let Some((status, Output::Held { text, notes })) = attempt else {
                self.run_alone(puzzle)?;
                continue;
            };
            console.print(&text)?;
            notes.iter().for_each(|note| console.note(note));
            self.status = self.status.max(status);
        }
        Ok(())
    }
}
