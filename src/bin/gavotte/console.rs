//! Standard output and error, requests to stop, and the watch that is kept while a command runs.
//!
//! Output is buffered and only ever added in whole results, so however the process ends, none is torn.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use gavotte::Stop;

use crate::failure::{Failure, Status};
use crate::parallel::lock;
use crate::progress::Bar;
use crate::signals;

const TICK: Duration = Duration::from_millis(100);
/// Searches stop by themselves. Reading and setting up do not, and are cut off after this long.
const GRACE: Duration = Duration::from_millis(500);

pub struct Console {
    out: Mutex<BufWriter<Stdout>>,
    pub has_colour: bool,
    pub bar: Bar,
    pub interrupt: AtomicBool,
    started: Instant,
    deadline: OnceLock<Instant>,
    /// Set by a command that is writing its last results, and so is not cut off.
    is_saving: AtomicBool,
    last_words: Mutex<Option<LastWords>>,
}

/// Saves what it can when the process is cut off, and gives a result to print.
type LastWords = Box<dyn FnOnce(Stop) -> String + Send>;

impl Console {
    pub fn start() -> &'static Self {
        static CONSOLE: LazyLock<Console> = LazyLock::new(|| Console {
            out: Mutex::new(BufWriter::with_capacity(1 << 16, io::stdout())),
            has_colour: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
            bar: Bar::new(),
            interrupt: AtomicBool::new(false),
            started: Instant::now(),
            deadline: OnceLock::new(),
            is_saving: AtomicBool::new(false),
            last_words: Mutex::new(None),
        });
        let console = &*CONSOLE;
        signals::on_stop_request(|| console.on_interrupt());
        // Without a watch the command still works, and only its set-up cannot be cut off.
        let _ = thread::Builder::new().spawn(|| console.watch());
        console
    }

    fn on_interrupt(&self) {
        let is_second = self.interrupt.swap(true, Relaxed);
        thread::sleep(GRACE);
        if is_second || !self.is_saving.load(Relaxed) {
            self.cut_off(Stop::Interrupt);
        }
    }

    fn watch(&self) {
        // Counted in ticks, so that time spent waiting for a slow reader uses up no grace.
        let mut overdue = Duration::ZERO;
        loop {
            thread::sleep(TICK);
            // A failure stays in the buffer, for the command to meet.
            let _ = self.flush();
            self.bar.tick();
            if self.time_left() == Some(Duration::ZERO) {
                overdue += TICK;
            }
            if overdue > GRACE && !self.is_saving.load(Relaxed) {
                self.cut_off(Stop::TimeLimit);
            }
        }
    }

    fn cut_off(&self, stop: Stop) {
        // Held to the end, so that the command cannot give its result as well.
        let mut last_words = lock(&self.last_words);
        let result = last_words.take().map(|last_words| last_words(stop));
        // Holding the lock keeps a result from being half written; a reader that has stalled is not waited for.
        let attempts = (0..20).map(|_| self.out.try_lock().inspect_err(|_| thread::sleep(TICK / 20)));
        let mut held = attempts.flatten().next();
        self.bar.clear();
        if let Some((out, result)) = held.as_mut().zip(result) {
            let _ = out.write_all(result.as_bytes()).and_then(|()| out.flush());
        }
        let _ = writeln!(io::stderr(), "{stop}");
        std::process::exit(Status::of_stop(Some(stop)).code().into());
    }

    /// Limits the whole run, from the start of the process.
    pub fn limit_time(&self, limit: Option<Duration>) {
        if let Some(deadline) = limit.and_then(|limit| self.started.checked_add(limit)) {
            self.deadline.get_or_init(|| deadline);
        }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.get().map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Fails if the run should stop.
    pub fn check(&self) -> Result<(), Stop> {
        if self.interrupt.load(Relaxed) {
            return Err(Stop::Interrupt);
        }
        if self.time_left() == Some(Duration::ZERO) { Err(Stop::TimeLimit) } else { Ok(()) }
    }

    /// From now on only a second interrupt cuts the command off.
    pub fn begin_saving(&self) {
        self.is_saving.store(true, Relaxed);
    }

    pub fn set_last_words(&self, last_words: impl FnOnce(Stop) -> String + Send + 'static) {
        *lock(&self.last_words) = Some(Box::new(last_words));
    }

    pub fn clear_last_words(&self) {
        *lock(&self.last_words) = None;
    }

    fn out(&self) -> MutexGuard<'_, BufWriter<Stdout>> {
        lock(&self.out)
    }

    fn flush(&self) -> io::Result<()> {
        let mut out = self.out();
        if out.buffer().is_empty() { Ok(()) } else { self.bar.hidden(|| out.flush()) }
    }

    /// Adds a whole result to standard output.
    pub fn print(&self, text: &str) -> io::Result<()> {
        let mut out = self.out();
        let spills = out.buffer().len() + text.len() >= out.capacity();
        if spills {
            self.bar.hidden(|| out.write_all(text.as_bytes()))
        } else {
            out.write_all(text.as_bytes())
        }
    }

    /// Writes a line to standard error, after the results so far.
    pub fn note(&self, line: &str) {
        let _ = self.flush();
        let _ = self.bar.hidden(|| writeln!(anstream::stderr(), "{line}"));
    }

    /// Writes out what is left, reports a failure, and gives the exit status.
    pub fn finish(&self, outcome: Result<Status, Failure>) -> Status {
        self.begin_saving();
        self.bar.clear();
        let flushed = match outcome {
            Err(Failure::Unwritten(_)) => Ok(()),
            _ => self.flush().and_then(|()| io::stdout().flush()),
        };
        let status = *outcome.as_ref().unwrap_or(&Status::Done);
        let failures = outcome.err().into_iter().chain(flushed.err().map(Failure::from));
        failures.fold(status, |status, failure| {
            if let Some(message) = failure.message() {
                self.note(&message);
            }
            status.max(failure.status())
        })
    }
}
