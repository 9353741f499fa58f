//! Counts the cubes of a matrix with the engine, or the cache, that the plan names.

use crate::compile::{Counter, Counts, Memory, entropy};
use crate::count::Count;
use crate::engine::dense::Dense;
use crate::engine::search::search;
use crate::engine::sparse::Status;
use crate::engine::{Budgeted, Run};
use crate::presolve::residual;
use crate::solver::Engine;
use crate::solver::root::search_in_own_order;
use crate::split::{Cube, CubeCounter, Cursor, Divisible, Shape};

pub struct Cubes<'a> {
    pub cursor: Cursor<'a>,
    pub dense: Dense,
    pub engine: Engine,
    /// `None` if the cache does not pay.
    pub memory: Option<Memory>,
}

struct MatrixCounter<'a> {
    cursor: Cursor<'a>,
    status: Status,
    dense: Dense,
    engine: Engine,
    caching: Option<Counter<'a>>,
    /// With colours or sums, the primary items alone are a misleading guide.
    has_entropy: bool,
}

impl Divisible for Cubes<'_> {
    fn counter(&self) -> Box<dyn CubeCounter + '_> {
        let problem = self.cursor.state.trail.index.problem;
        Box::new(MatrixCounter {
            cursor: self.cursor.clone(),
            status: Status::Open,
            dense: self.dense.clone(),
            engine: self.engine,
            has_entropy: !problem.has_colours() && !problem.has_sums(),
            caching: self.memory.as_ref().map(|memory| Counter::new(problem, memory, Counts)),
        })
    }
}

impl CubeCounter for MatrixCounter<'_> {
    fn enter(&mut self, cube: &Cube, run: &mut Run) -> Budgeted<Shape> {
        self.status = self.cursor.assume(cube, run)?;
        Ok(match self.status {
            Status::Conflict | Status::Solved => Shape::Leaf,
            Status::Open if self.caching.is_some() && self.cursor.unfinished_fork(cube).is_some() => {
                Shape::Fork
            }
            Status::Open => Shape::Tree,
        })
    }

    fn count(&mut self, run: &mut Run) -> Budgeted<Count> {
        let (state, before) = (&mut self.cursor.state, run.found);
        match (self.status, &mut self.caching, self.engine) {
            (Status::Conflict, ..) => {}
            (Status::Solved, ..) => return Ok(Count::ONE),
            (_, Some(caching), _) => return caching.count(state, run),
            (_, _, Engine::Auto | Engine::Bits) => search(state, &mut self.dense, run)?,
            (_, _, engine) => search_in_own_order(&residual(state), engine, None, run)?,
        }
        // A thread's total could overflow.
        Ok((std::mem::replace(&mut run.found, before) - before).into())
    }

    fn promise(&self) -> Option<f64> {
        self.has_entropy.then(|| entropy(&self.cursor.state.trail))
    }

    fn split(&mut self, cube: &Cube, grain: f64, run: &mut Run) -> Vec<Cube> {
        // The cache would only split groups again.
        self.cursor.split(cube, if self.caching.is_some() { 0.0 } else { grain }, run)
    }
}
