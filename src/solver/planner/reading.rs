//! Goes through the solutions of some cubes for a [`Reader`], by the method that suits their count.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;

use super::{Planner, search_in_own_order};
use crate::compile::{
    Circuit, Counter, Counts, Memory, Reader, Semiring, count_by_frontier, read_by_frontier,
};
use crate::count::Count;
use crate::engine::dense::Dense;
use crate::engine::search::search;
use crate::engine::sparse::Status;
use crate::engine::{Budget, Flow, Halt, Run, Technique, Visitor, Work};
use crate::presolve::{Map, residual};
use crate::problem::{ItemId, OptionId};
use crate::solver::{Engine, Settings};
use crate::split::{Cube, Cursor, threads};

/// A circuit gets at least this much memory for each entry of the matrix, so that a small enough cube always fits.
const LEAST_BYTES_PER_ENTRY: usize = 128;

pub enum Method {
    /// Along this order, and with the cache where that does not fit.
    Frontier(Vec<ItemId>),
    Cache,
    Visit,
}

/// How to go through the solutions. Nothing in it depends on the threads.
pub struct Route<'a> {
    pub cursor: Cursor<'a>,
    pub dense: Dense,
    pub cubes: Vec<Cube>,
    pub method: Method,
}

impl Route<'_> {
    /// Splits the cubes until there are so many, or none is open. A cache needs every fork finished.
    pub fn refine(&mut self, wanted: usize, run: &mut Run) -> Flow {
        let (mut waiting, cursor) =
            (std::collections::VecDeque::from(std::mem::take(&mut self.cubes)), &mut self.cursor);
        while let Some(cube) = waiting.pop_front() {
            let is_wanted = 1 + waiting.len() + self.cubes.len() < wanted;
            match cursor.assume(&cube, run)? {
                Status::Conflict => {}
                Status::Open if is_wanted || cursor.unfinished_fork(&cube).is_some() => {
                    waiting.extend(cursor.split(&cube, 0.0, run))
                }
                _ => self.cubes.push(cube),
            }
        }
        Ok(())
    }

    /// Searches one cube from a fresh state, so that its order does not depend on what a thread did before.
    fn search(
        &self,
        cube: &Cube,
        engine: Engine,
        dense: &mut Dense,
        visitor: Option<Visitor>,
        own: &mut Run,
    ) -> Flow<u64> {
        let mut cursor = self.cursor.clone();
        let (status, state) = (cursor.assume(cube, own)?, &mut cursor.state);
        let is_on_bitsets = matches!(engine, Engine::Auto | Engine::Bits) || status != Status::Open;
        let (map, mut buffer) =
            (if is_on_bitsets { Map::UNREDUCED } else { Map::of(&state.trail) }, Vec::new());
        let mut visitor = visitor
            .map(|visitor| move |options: &[OptionId]| visitor(map.original_solution(options, &mut buffer)));
        let mut run = Run::new(own.signals(), visitor.as_mut().map(|visitor| visitor as Visitor));
        run.keeps_profile = false;
        let flow = match status {
            Status::Conflict => Ok(()),
            _ if is_on_bitsets => search(state, dense, &mut run),
            _ => search_in_own_order(&residual(state), engine, None, &mut run),
        };
        own.work.absorb(&run.work);
        flow.map(|()| run.found)
    }
}

impl Planner<'_> {
    /// Does `work` for each cube, by its place, on all the threads.
    fn for_each_cube<T: Send>(
        &mut self,
        route: &Route,
        work: impl Fn(usize, &mut Dense, &mut Run) -> Flow<T> + Sync,
    ) -> Flow<Vec<T>> {
        let (next, signals, progress) = (AtomicUsize::new(0), self.signals, self.progress);
        let results =
            threads::together(self.settings.threads.min(route.cubes.len()), || -> (Flow<Vec<_>>, Work) {
                let (mut dense, mut run) = (route.dense.clone(), Run::new(signals, None));
                let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .take_while(|&place| place < route.cubes.len());
                let done = places.map(|place| {
                    signals.check()?;
                    let result = work(place, &mut dense, &mut run)?;
                    progress.advance(1.0 / route.cubes.len() as f64);
                    Ok((place, result))
                });
                (done.collect(), run.work)
            });
        results.iter().for_each(|(_, done)| self.work.absorb(done));
        let done: Vec<_> = results.into_iter().map(|(done, _)| done).flatten_ok().try_collect()?;
        Ok(done.into_iter().sorted_by_key(|done| done.0).map(|done| done.1).collect())
    }

    /// The solutions of each cube, without its weight.
    pub(super) fn count_each(&mut self, route: &Route) -> Flow<Vec<Count>> {
        let (engine, problem) = (self.settings.engine, route.cursor.state.trail.index.problem);
        let Settings { memory: bytes, threads, .. } = *self.settings;
        let memory = (!matches!(route.method, Method::Visit)).then(|| Memory::new(problem, bytes));
        self.for_each_cube(route, |place, dense, run| {
            let Some(memory) = &memory else {
                return Ok(route.search(&route.cubes[place], engine, dense, None, run)?.into());
            };
            let mut cursor = route.cursor.clone();
            let known = match (cursor.assume(&route.cubes[place], run)?, &route.method) {
                (Status::Open, Method::Frontier(order)) => {
                    count_by_frontier(&cursor.state.trail, order, bytes / threads, run, |_| {})?
                }
                (Status::Open, _) => None,
                (status, _) => Some(u64::from(status == Status::Solved).into()),
            };
            known.map_or_else(|| Counter::new(problem, memory, Counts).count(&mut cursor.state, run), Ok)
        })
    }

    /// Meets a request of each cube.
    pub(super) fn read<R: Reader>(
        &mut self,
        route: &Route,
        reader: &R,
        mut requests: Vec<R::Request>,
    ) -> Flow {
        let (engine, bytes) = (self.settings.engine, self.settings.memory);
        if let Method::Visit = route.method {
            let read = |place: usize, dense: &mut Dense, run: &mut Run| {
                let mut search = |visitor: Visitor| {
                    route.search(&route.cubes[place], engine, dense, Some(visitor), run).map(drop)
                };
                if R::is_void(&requests[place]) {
                    Ok(())
                } else {
                    reader.read_visit(&requests[place], &mut search)
                }
            };
            return self.for_each_cube(route, read).map(drop);
        }
        self.with_run(|_, run| {
            let (mut cursor, mut left) = (route.cursor.clone(), Vec::new());
            for (place, cube) in route
                .cubes
                .iter()
                .enumerate()
                .filter(|(place, _)| !R::is_void(&requests[*place]))
                .collect_vec()
            {
                let is_read = match &route.method {
                    Method::Frontier(order) if cursor.assume(cube, run)? == Status::Open => read_by_frontier(
                        &cursor.state.trail,
                        order,
                        bytes,
                        reader,
                        &mut requests[place],
                        run,
                    )?,
                    _ => false,
                };
                left.extend((!is_read).then(|| (place, cube.clone())));
            }
            read_by_cache(&route.cursor, left, bytes, reader, &mut requests, run)
        })
    }
}

/// Compiles as many cubes as fit into one circuit, reads that, and so on. A cube that does not fit alone is split.
/// Each comes with the place of its request.
fn read_by_cache<R: Reader>(
    root: &Cursor,
    mut cubes: Vec<(usize, Cube)>,
    bytes: usize,
    reader: &R,
    requests: &mut [R::Request],
    run: &mut Run,
) -> Flow {
    let problem = root.state.trail.index.problem;
    let room = (bytes / 2).max(problem.entry_count().saturating_mul(LEAST_BYTES_PER_ENTRY));
    while !cubes.is_empty() {
        let (memory, mut cursor, mut tops) = (Memory::new(problem, bytes / 2), root.clone(), Vec::new());
        let mut counter = Counter::new(problem, &memory, Circuit::new(problem.options().len(), room));
        while let Some((place, cube)) = cubes.pop() {
            let status =
                if R::is_void(&requests[place]) { Status::Conflict } else { cursor.assume(&cube, run)? };
            let chosen = cursor.state.trail.chosen.clone();
            let below = match status {
                Status::Conflict => continue,
                Status::Solved => Some(counter.semiring.all_of(&[])),
                Status::Open if cursor.unfinished_fork(&cube).is_some() => {
                    cubes.extend(cursor.split(&cube, 0.0, run).into_iter().map(|part| (place, part)));
                    continue;
                }
                Status::Open => run.within(Budget::Unlimited, |run| counter.count(&mut cursor.state, run))?,
            };
            let Some(below) = below else {
                run.work.note(Technique::Overflow);
                cursor = root.clone();
                let is_alone = tops.is_empty() && cursor.assume(&cube, run)? == Status::Open;
                let parts = if is_alone { cursor.split(&cube, 0.0, run) } else { vec![cube] };
                cubes.extend(parts.into_iter().map(|part| (place, part)));
                break;
            };
            let circuit = &mut counter.semiring;
            let chosen = circuit.all_of(&chosen);
            let top = circuit.product(vec![chosen, below]);
            tops.push((top, R::share(&mut requests[place], circuit.count(&top))));
        }
        reader.read(&counter.semiring, tops, &[], run)?;
    }
    Ok::<_, Halt>(())
}
