//! Solving boards: through the encoder, or by one of the two searches that know about boards.

use std::ops::ControlFlow;
use std::time::Instant;

use super::stages::census;
use super::{Board, Placement, backtrack};
use crate::engine::{Halt, Run};
use crate::problem::OptionId;
use crate::solver::{Engine, Outcome, Report, Settings, Solver, Stop};

/// Up to this size a layout is cut by backtracking before its matrix could even be built.
const CELLS_FOR_BACKTRACKING: usize = 56;

type Visitor<'a> = &'a mut dyn FnMut(&[Placement]) -> ControlFlow<()>;

impl Board {
    pub(crate) fn is_counted_in_stages(&self) -> bool {
        self.square.as_ref().is_some_and(census::suits)
    }
}

impl Solver<'_, Board> {
    /// Shows `visitor` each solution, as its bones in reading order, until it breaks.
    ///
    /// The visitor runs on the calling thread.
    pub fn for_each(&self, mut visitor: impl FnMut(&[Placement]) -> ControlFlow<()>) -> Report {
        self.search(Some(&mut visitor))
    }

    /// One solution, `None` if there is none, or what stopped the search before it knew.
    pub fn first(&self) -> Result<Option<Vec<Placement>>, Stop> {
        let mut first = None;
        let report = self.for_each(|bones| {
            first = Some(bones.to_vec());
            ControlFlow::Break(())
        });
        report.unless_stopped(first)
    }

    /// Counts the solutions.
    pub fn count(&self) -> Report {
        self.search(None)
    }

    fn search(&self, visitor: Option<Visitor>) -> Report {
        let (board, settings) = (self.puzzle, &self.settings);
        let is_auto = settings.engine == Engine::Auto;
        if board.obstacle().is_some() {
            return settings.timed(|_| Outcome::new(settings.engine.name()));
        }
        if let Some(square) =
            board.square.filter(|square| is_auto && visitor.is_none() && census::suits(square))
        {
            return settings.timed(|signals| census::count(&square, settings, signals));
        }
        let is_small_layout =
            board.spots.len() <= CELLS_FOR_BACKTRACKING && board.is_layout() && board.set.is_some();
        if settings.engine == Engine::Backtrack || (is_auto && is_small_layout) {
            return self.backtrack(visitor);
        }
        let start = Instant::now();
        let encoding = board.encode_nameless();
        let time_limit = settings.time_limit.map(|limit| limit.saturating_sub(start.elapsed()));
        let solver = Settings { time_limit, ..*settings }.solver(encoding.problem());
        let report = match visitor {
            Some(visitor) => solver.visit_unsorted(|options| visitor(&encoding.decode(options))),
            None => solver.count(),
        };
        report.with_elapsed(start.elapsed())
    }

    fn backtrack(&self, visitor: Option<Visitor>) -> Report {
        self.settings.timed(|signals| {
            let (moves, mut bones) = (self.puzzle.moves(), Vec::new());
            let mut decoder = visitor.map(|visitor| {
                |chosen: &[OptionId]| {
                    bones.clear();
                    bones.extend(chosen.iter().map(|place| moves[place.index()].placement));
                    visitor(&bones).continue_value().ok_or(Halt::Enough)
                }
            });
            let mut run = Run::new(signals, decoder.as_mut().map(|decoder| decoder as _));
            run.budget_after_solution = Some(self.settings.budget_after_solution());
            run.gauge = self.settings.progress.map(|progress| &progress.visited);
            let flow = backtrack::search(self.puzzle, &moves, &mut run);
            Outcome { found: run.found.into(), flow, method: Engine::Backtrack.name(), work: run.work }
        })
    }
}
