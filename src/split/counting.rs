//! Counts a backlog on any number of threads: each takes a cube, and counts it or splits it.

use std::sync::Mutex;

use super::threads::{self, OnExit, lock};
use super::{Backlog, Cube, Grain};
use crate::count::Count;
use crate::engine::{Budget, Budgeted, Flow, Halt, Run, Signals, Technique, Work};

/// What can be done with a cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// It can only be counted.
    Leaf,
    /// It can only be split.
    Fork,
    Tree,
}

/// One thread's way of counting.
pub trait CubeCounter {
    /// Moves to a cube. It must be called before each call of `count` or `split`.
    fn enter(&mut self, cube: &Cube, run: &mut Run) -> Budgeted<Shape>;
    /// Its solutions, without its weight.
    fn count(&mut self, run: &mut Run) -> Budgeted<Count>;
    /// Cubes that hold each of its solutions once. Branches may be grouped into cubes of up to the share `grain`.
    fn split(&mut self, cube: &Cube, grain: f64, run: &mut Run) -> Vec<Cube>;

    /// A rough guess at the logarithm of its solutions, if there is one. It only steers dives.
    fn promise(&self) -> Option<f64> {
        None
    }
}

/// A count that can be divided into cubes.
pub trait Divisible: Sync {
    fn counter(&self) -> Box<dyn CubeCounter + '_>;

    /// Its counters count fractions of a solution, with this denominator.
    fn scale(&self) -> u64 {
        1
    }
}

pub struct Counting<'a> {
    pub backlog: &'a Backlog,
    pub threads: usize,
    pub signals: &'a Signals<'a>,
    /// Is called after each cube, and may halt the count.
    pub on_progress: &'a (dyn Fn() -> Flow + Sync),
    /// Is told of the steps of each thread, and may halt the count too.
    pub pacer: &'a (dyn Fn(u64) -> Flow + Sync),
}

impl Counting<'_> {
    pub fn run(&self, divisible: &dyn Divisible, grain: Grain, work: &mut Work) -> Flow {
        let grain = Mutex::new(grain);
        let results = threads::together(self.threads, || {
            let (mut run, _others_stop) = (Run::new(self.signals, None), OnExit(|| self.backlog.halt()));
            run.pacer = Some(self.pacer);
            let flow =
                run.unlimited(|run| self.work(divisible, &grain, run)).inspect_err(|_| self.signals.cancel());
            (flow, run.work)
        });
        results.iter().for_each(|(_, done)| work.absorb(done));
        // A thread that halts cancels the others, and its reason is the one that counts.
        let halts = results.iter().filter_map(|(flow, _)| flow.err());
        halts.min_by_key(|&halt| halt == Halt::Enough).map_or(Ok(()), Err)
    }

    fn work(&self, divisible: &dyn Divisible, grain: &Mutex<Grain>, run: &mut Run) -> Budgeted {
        let mut counter = divisible.counter();
        while let Some(cube) = self.backlog.take() {
            self.signals.check()?;
            let first_step = run.steps();
            let (shape, budget) = (counter.enter(&cube, run)?, lock(grain).budget(cube.share));
            let count = match budget.filter(|_| shape == Shape::Tree) {
                Some(budget) => try_whole(&mut *counter, &cube, budget, grain, run)?,
                None => {
                    let count = (shape == Shape::Leaf).then(|| counter.count(run)).transpose()?;
                    lock(grain).passed(run.steps() - first_step);
                    count
                }
            };
            match count {
                Some(count) => self.backlog.add(&cube, count, divisible.scale()),
                None => {
                    let grain = lock(grain).share();
                    self.backlog.replace(&cube, counter.split(&cube, grain, run));
                }
            }
            (self.on_progress)()?;
            run.tell_pacer()?;
        }
        Ok(())
    }
}

/// `None` if the cube is too large; it has then just been entered.
fn try_whole(
    counter: &mut dyn CubeCounter,
    cube: &Cube,
    budget: Budget,
    grain: &Mutex<Grain>,
    run: &mut Run,
) -> Budgeted<Option<Count>> {
    let first_step = run.steps();
    let count = run.within(budget, |run| counter.count(run))?;
    if count.is_some() {
        lock(grain).counted(cube.share, run.steps() - first_step);
    } else {
        run.work.note(Technique::Resplit);
        lock(grain).overran(cube.share);
        counter.enter(cube, run)?;
    }
    Ok(count)
}
