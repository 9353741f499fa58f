//! A search on a thread of its own. Python's thread waits for it without the interpreter lock, and looks for signals.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gavotte::{Question, Request};
use num_bigint::BigUint;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::batches::{self, Receiver};
use crate::matrix::mistake;
use crate::model::Model;
use crate::question::{Incumbent, Outcome, ask};

const BETWEEN_SIGNALS: Duration = Duration::from_millis(20);
/// That of a main thread.
const STACK: usize = 8 << 20;

/// An iterator of solutions, which ends when the search does.
#[pyclass(module = "gavotte._core")]
pub struct Search {
    running: Option<(Receiver, JoinHandle<Outcome>)>,
    /// Is called with each incumbent, on the thread that waits. The lock only lets Python share this among threads.
    watcher: Option<(Py<PyAny>, Mutex<mpsc::Receiver<Incumbent>>)>,
    /// In a distinct search, one for each solution.
    orbits: Mutex<mpsc::Receiver<Option<BigUint>>>,
    interrupt: Arc<AtomicBool>,
    /// Many callers want one solution, so the search rests after its first until this is dropped.
    brake: Option<Sender<()>>,
    is_first_taken: bool,
    /// The one that has the thread; a fork has not.
    process: u32,
}

#[pymethods]
impl Search {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        model: &Model,
        question: &str,
        limit: Option<u64>,
        distinct: bool,
        include: Vec<usize>,
        exclude: Vec<usize>,
        placed: Vec<String>,
        threads: Option<usize>,
        time_limit: Option<f64>,
        seed: Option<u64>,
        gap: f64,
        start: Option<Vec<usize>>,
        certificate: Option<PathBuf>,
        watcher: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let (prove, conflict) = (question == "proof", question == "conflict");
        let question = match question {
            "solutions" => limit.map_or(Question::Each, Question::Solve),
            "sample" => Question::Sample(limit.unwrap_or(1)),
            "count" => Question::Count,
            "frequencies" => Question::Frequencies,
            "estimate" => Question::Estimate,
            "proof" | "conflict" | "certificate" => Question::Solve(1),
            "hint" => Question::Hint,
            "explanation" => Question::Explain,
            _ => return Err(PyValueError::new_err(format!("unknown question {question:?}"))),
        };
        let mut assumed = Request::new(question);
        (assumed.with, assumed.without, assumed.placed) = (&include, &exclude, &placed);
        assumed.start = start.as_deref();
        assumed.validate(model.loaded.borrow_owner()).map_err(mistake)?;
        let (interrupt, (sender, solutions)) = (Arc::<AtomicBool>::default(), batches::channel());
        let (loaded, flag) = (model.loaded.clone(), interrupt.clone());
        let (brake, braking) = channel();
        let (improvements, incumbents) = channel();
        let (sizes, orbits) = channel();
        let search = thread::Builder::new().stack_size(STACK).spawn(move || {
            let mut braking = Some(braking);
            let mut send = |solution: Vec<usize>| {
                let is_wanted = sender.send(&solution)
                    && braking.take().is_none_or(|braking| braking.recv().is_err())
                    && !flag.load(Relaxed);
                if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let mut request = Request::new(question);
            request.prove = prove;
            request.conflict = conflict;
            request.certificate = certificate.as_deref();
            request.gap = gap;
            request.start = start.as_deref();
            request.distinct = distinct;
            (request.with, request.without, request.placed) = (&include, &exclude, &placed);
            request.threads = threads.unwrap_or(request.threads);
            request.time_limit =
                time_limit.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
            request.seed = seed;
            request.interrupt = Some(&flag);
            // A solution only shows that there is no proof, no conflict and no certificate.
            let is_refuting = prove || conflict || certificate.is_some();
            ask(
                loaded.borrow_owner(),
                &request,
                |incumbent| drop(improvements.send(incumbent)),
                |orbit| drop(sizes.send(orbit)),
                |solution| {
                    if is_refuting { ControlFlow::Continue(()) } else { send(solution) }
                },
            )
        })?;
        Ok(Self {
            running: Some((solutions, search)),
            watcher: watcher.map(|watcher| (watcher, Mutex::new(incumbents))),
            orbits: Mutex::new(orbits),
            interrupt,
            brake: Some(brake),
            is_first_taken: false,
            process: process::id(),
        })
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyList>>> {
        if self.is_first_taken {
            self.brake = None;
        }
        let Some((solutions, _)) = &mut self.running else { return Ok(None) };
        let mut is_over = false;
        loop {
            py.check_signals()?;
            // They were all sent before the first solution, and before the end.
            if let Some((watcher, incumbents)) = &mut self.watcher {
                for incumbent in incumbents.get_mut().into_iter().flat_map(|incumbents| incumbents.try_iter())
                {
                    watcher.call1(py, incumbent)?;
                }
            }
            if is_over {
                return Ok(None);
            }
            if let Some(solution) = solutions.take() {
                self.is_first_taken = true;
                return PyList::new(py, solution).map(Some);
            }
            if self.process != process::id() {
                return Err(PyRuntimeError::new_err("this search was started before a fork; start it again"));
            }
            // Giving up the lock for each batch would hand other threads a whole turn.
            is_over = !solutions.try_fetch() && !py.detach(|| solutions.fetch(BETWEEN_SIGNALS));
        }
    }

    /// In a distinct search, each call gives the size of the class of one more solution, in their order.
    fn orbit(&mut self) -> Option<BigUint> {
        self.orbits.get_mut().ok()?.try_recv().ok()?
    }

    /// Stops the search if it still runs, and waits for its threads.
    fn finish(&mut self, py: Python) -> Outcome {
        let ended = py.detach(|| self.stop()).transpose();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).unwrap_or_default()
    }
}

impl Search {
    fn stop(&mut self) -> Option<thread::Result<Outcome>> {
        if self.process != process::id() {
            std::mem::forget((self.running.take(), self.brake.take()));
        }
        let (solutions, search) = self.running.take()?;
        self.interrupt.store(true, Relaxed);
        drop((solutions, self.brake.take()));
        Some(search.join())
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.stop();
    }
}
