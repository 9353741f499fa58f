//! Counts each solution of a cube as often as there are symmetries that fix it. Over a whole class that makes the order
//! of the group, so cubes can be counted apart, and nothing need be remembered.

use std::cell::{Cell, RefCell};

use super::symmetries::stabiliser;
use crate::count::Count;
use crate::engine::dense::Dense;
use crate::engine::search::search;
use crate::engine::sparse::Status;
use crate::engine::{Break, Budgeted, Halt, Run, Technique, Visitor};
use crate::presolve::symmetry::Graph;
use crate::split::{Cube, CubeCounter, Cursor, Divisible, Shape};

#[derive(Clone)]
pub struct Stabilisers<'a> {
    pub graph: &'a Graph,
    pub cursor: Cursor<'a>,
    pub status: Status,
    pub dense: Dense,
}

impl Divisible for Stabilisers<'_> {
    fn counter(&self) -> Box<dyn CubeCounter + '_> {
        Box::new(self.clone())
    }
}

impl CubeCounter for Stabilisers<'_> {
    fn enter(&mut self, cube: &Cube, run: &mut Run) -> Budgeted<Shape> {
        self.status = self.cursor.assume(cube, run)?;
        Ok(if self.status == Status::Open { Shape::Tree } else { Shape::Leaf })
    }

    fn count(&mut self, run: &mut Run) -> Budgeted<Count> {
        if self.status == Status::Conflict {
            return Ok(Count::ZERO);
        }
        run.work.note(Technique::Stabiliser);
        // A search with a visitor needs a run of its own. All its work is charged to this one, which has the budget.
        let (signals, outer, cause) = (run.signals(), RefCell::new(run), Cell::new(None));
        let halt = |own: Break| {
            cause.set(Some(own));
            Halt::Enough
        };
        let mut sum = Count::ZERO;
        let add: Visitor = &mut |solution| {
            sum += &stabiliser(self.graph, solution, &mut outer.borrow_mut()).map_err(halt)?.group.order;
            Ok(())
        };
        let pacer = |steps| outer.borrow_mut().pace(steps).map_err(halt);
        let mut inner = Run::new(signals, Some(add));
        inner.pacer = Some(&pacer);
        let flow = inner.unlimited(|run| search(&mut self.cursor.state, &mut self.dense, run));
        let flow = flow.and_then(|()| inner.tell_pacer());
        outer.borrow_mut().work.absorb(&inner.work);
        flow.map_err(|halt| cause.get().unwrap_or(halt.into()))?;
        Ok(sum)
    }

    fn split(&mut self, cube: &Cube, grain: f64, run: &mut Run) -> Vec<Cube> {
        self.cursor.split(cube, grain, run)
    }
}
