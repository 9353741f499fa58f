//! Shows the solutions of cubes in the order of the cubes, while threads search ahead.
//!
//! The cubes do not depend on the threads, and each starts from the same weights, so neither does the order.

use std::cell::{Cell, RefCell};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::threads::{self, OnExit, lock};
use super::{Cube, Cursor};
use crate::engine::dense::Dense;
use crate::engine::search::search;
use crate::engine::sparse::{Selection, Status};
use crate::engine::{Budgeted, Flow, Halt, Run, Signals, Work};
use crate::jagged::Jagged;
use crate::problem::OptionId;

/// Solutions pass between threads in parcels of about so many options, and a batch of cubes may hold back so many
/// parcels while earlier ones are shown.
const OPTIONS_IN_A_PARCEL: usize = 1 << 9;
const PARCELS_AHEAD: usize = 1 << 8;
const BATCHES_AHEAD_PER_THREAD: usize = 16;
/// A wide fork makes very many tiny cubes, which then go in batches of up to this many.
const LARGEST_BATCH: usize = 4096;

/// Each cube has a cost to set up, so a large problem gets fewer: this many entries in all.
const ENTRIES_IN_ALL_CUBES: usize = 1 << 27;
const FEWEST_CUBES: usize = 32;
const FINEST_GRAIN: f64 = 1e-19;

/// The solutions of one batch. A halt is sent too, so that nothing after a gap is shown.
type Stream = Receiver<Flow<Parcel>>;

/// Some solutions, and the steps that were told of after them.
#[derive(Default)]
struct Parcel {
    solutions: Jagged<OptionId>,
    steps: u64,
}

/// What a listing tells of, in an order that does not depend on the threads.
pub enum Event<'a> {
    Solution(&'a [OptionId]),
    /// So many more steps have been taken. They are 0 unless the listing is raced.
    Steps(u64),
}

pub type Listener<'a> = &'a mut dyn FnMut(Event) -> Flow;

/// The top of a search tree, handed out in order as cubes of no more than a given share.
struct Cut {
    stack: Vec<Cube>,
    grain: f64,
}

impl Cut {
    fn new(grain: f64) -> Self {
        Self { stack: vec![Cube::ROOT], grain }
    }

    /// Cuts finer and finer, until about `wanted` cubes are open or the tree has no more.
    fn of_about(wanted: usize, cursor: &mut Cursor, run: &mut Run) -> Budgeted<Self> {
        let problem = cursor.state.trail.index.problem;
        let size = problem.entry_count() + problem.items().len() + 1;
        let wanted = wanted.min((ENTRIES_IN_ALL_CUBES / size).max(FEWEST_CUBES));
        let mut grain = 1.0 / wanted as f64;
        loop {
            let (mut cut, mut cubes, mut open) = (Self::new(grain), 0, 0);
            while open < wanted
                && cubes < 8 * wanted
                && let Some(cube) = cut.next(cursor, run)?
            {
                cubes += 1;
                open += usize::from(cursor.assume(&cube, run)? == Status::Open);
            }
            if open == 0 || open == wanted || cubes == 8 * wanted || grain < FINEST_GRAIN {
                return Ok(Self::new(grain));
            }
            grain /= (2 * wanted / open).clamp(2, 16) as f64;
        }
    }

    fn next(&mut self, cursor: &mut Cursor, run: &mut Run) -> Budgeted<Option<Cube>> {
        while let Some(cube) = self.stack.pop() {
            if cube.share <= self.grain || cursor.assume(&cube, run)? != Status::Open {
                return Ok(Some(cube));
            }
            self.stack.extend(cursor.split(&cube, 0.0, run).into_iter().rev());
        }
        Ok(None)
    }

    fn next_batch(&mut self, cursor: &mut Cursor, run: &mut Run) -> Budgeted<Vec<Cube>> {
        let (mut batch, mut share) = (Vec::new(), 0.0);
        while share < self.grain / 4.0
            && batch.len() < LARGEST_BATCH
            && let Some(cube) = self.next(cursor, run)?
        {
            share += cube.share;
            batch.push(cube);
        }
        Ok(batch)
    }
}

/// What one thread searches with.
struct Searcher<'a> {
    cursor: Cursor<'a>,
    dense: Dense,
}

pub struct Listing<'a> {
    pub dense: &'a Dense,
    /// About how many cubes to make.
    pub cubes: usize,
    pub threads: usize,
    pub signals: &'a Signals<'a>,
    /// Is told the share of each cube that has been searched.
    pub advance: &'a (dyn Fn(f64) + Sync),
    /// The listener may clear it, and must then ignore steps.
    pub is_raced: &'a AtomicBool,
}

impl Listing<'_> {
    /// Shows every solution below the cursor's root, in the numbers of the cursor's own problem.
    pub fn run(&self, mut cursor: Cursor, listener: Listener, work: &mut Work) -> Flow {
        let mut run = Run::new(self.signals, None);
        let cut = run.unlimited(|run| Cut::of_about(self.cubes, &mut cursor, run));
        work.absorb(&run.work);
        let (streams, queue) = {
            let (queue, streams) = sync_channel(BATCHES_AHEAD_PER_THREAD * self.threads);
            (streams, Mutex::new(Some((cut?, queue))))
        };
        let helpers = if self.threads > 1 { self.threads } else { 0 };
        let produce = || self.produce(&cursor, &queue);
        let (flow, results) = threads::beside(helpers, produce, |started| {
            let _others_stop = OnExit(|| self.signals.cancel());
            if started == 0 {
                let cut = lock(&queue).take().map(|(cut, _)| cut);
                return cut.map_or(Ok(()), |cut| self.run_alone(cut, &cursor, listener, work));
            }
            streams.into_iter().flatten().try_for_each(|parcel| {
                let Parcel { solutions, steps } = parcel?;
                for solution in solutions.rows() {
                    self.signals.check()?;
                    listener(Event::Solution(solution))?;
                }
                listener(Event::Steps(steps))
            })
        });
        results.into_iter().fold(flow, |flow, (produced, done)| {
            work.absorb(&done);
            flow.and(produced.or_else(|halt| if halt == Halt::Enough { Ok(()) } else { Err(halt) }))
        })
    }

    fn run_alone(&self, mut cut: Cut, root: &Cursor, listener: Listener, work: &mut Work) -> Flow {
        let mut searcher = Searcher { cursor: root.clone(), dense: self.dense.clone() };
        let mut cutting = Run::new(self.signals, None);
        cutting.keeps_profile = true;
        let mut search_all = || loop {
            let batch = cutting.unlimited(|run| cut.next_batch(&mut searcher.cursor, run))?;
            if batch.is_empty() {
                return Ok(());
            }
            self.search_batch(&batch, root, &mut searcher, listener, work)?;
        };
        let flow = search_all();
        work.absorb(&cutting.work);
        flow
    }

    fn search_batch<'a>(
        &self,
        batch: &[Cube],
        root: &Cursor<'a>,
        searcher: &mut Searcher<'a>,
        listener: Listener,
        work: &mut Work,
    ) -> Flow {
        let is_raced = self.is_raced.load(Relaxed);
        if is_raced {
            // The steps must not depend on what this thread did before.
            *searcher = Searcher { cursor: root.clone(), dense: self.dense.clone() };
        }
        let listener = RefCell::new(listener);
        let mut visitor = |solution: &[OptionId]| listener.borrow_mut()(Event::Solution(solution));
        // Steps are told at growing intervals, or a long batch would use up its parcels and have to wait.
        let (taken, told) = (Cell::new(0), Cell::new(0));
        let tell = || listener.borrow_mut()(Event::Steps(taken.get() - told.replace(taken.get())));
        let pacer = |steps| {
            taken.update(|taken| taken + if is_raced { steps } else { 0 });
            if taken.get() - told.get() > told.get() / 8 {
                tell()
            } else {
                listener.borrow_mut()(Event::Steps(0))
            }
        };
        let mut run = Run::new(self.signals, Some(&mut visitor));
        run.pacer = Some(&pacer);
        let flow = run.unlimited(|run| batch.iter().try_for_each(|cube| self.search(cube, searcher, run)));
        work.absorb(&run.work);
        flow.and_then(|()| run.tell_pacer()).and_then(|()| tell())
    }

    /// Takes batches, and sends each one's solutions down a stream of its own.
    fn produce(&self, root: &Cursor, queue: &Mutex<Option<(Cut, SyncSender<Stream>)>>) -> (Flow, Work) {
        // However one producer ends, there are no more batches.
        let _closes_queue = OnExit(|| *lock(queue) = None);
        let mut searcher = Searcher { cursor: root.clone(), dense: self.dense.clone() };
        let (mut cutting, mut work) = (Run::new(self.signals, None), Work::default());
        cutting.keeps_profile = true;
        let mut produce = || loop {
            // Cutting and queueing under one lock keeps the streams in the order of the cubes.
            let mut guard = lock(queue);
            let Some((cut, streams)) = &mut *guard else { return Ok(()) };
            let batch = cutting.unlimited(|run| cut.next_batch(&mut searcher.cursor, run));
            if batch.as_ref().is_ok_and(Vec::is_empty) {
                return Ok(());
            }
            let (sender, stream) = sync_channel(PARCELS_AHEAD);
            streams.send(stream).map_err(|_| Halt::Enough)?;
            drop(guard);

            let mut parcel = Parcel::default();
            let mut send = |event: Event| {
                let is_due = match event {
                    Event::Solution(solution) => {
                        parcel.solutions.push(solution.iter().copied());
                        parcel.solutions.len() + parcel.solutions.values().len() >= OPTIONS_IN_A_PARCEL
                    }
                    Event::Steps(steps) => {
                        parcel.steps = steps;
                        steps > 0 || parcel.solutions.len() > 0
                    }
                };
                if is_due {
                    sender.send(Ok(std::mem::take(&mut parcel))).map_err(|_| Halt::Enough)
                } else {
                    Ok(())
                }
            };
            let flow =
                batch.and_then(|batch| self.search_batch(&batch, root, &mut searcher, &mut send, &mut work));
            flow.inspect_err(|&halt| drop(sender.send(Err(halt))))?;
        };
        let flow = produce();
        work.absorb(&cutting.work);
        (flow, work)
    }

    fn search(&self, cube: &Cube, Searcher { cursor, dense }: &mut Searcher, run: &mut Run) -> Budgeted {
        let status = cursor.assume(cube, run)?;
        let state = &mut cursor.state;
        let learns = status == Status::Open && state.branching.heuristic().selection == Selection::Weighted;
        let weights = learns.then(|| state.branching.saved(&mut state.trail));
        if status != Status::Conflict {
            search(state, dense, run)?;
        }
        if let Some(weights) = weights {
            cursor.rewind();
            cursor.state.branching = weights;
        }
        (self.advance)(cube.share);
        Ok(())
    }
}
