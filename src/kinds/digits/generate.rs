//! Makes Sudokus with exactly one solution. The same seed gives the same puzzles on every machine.
//!
//! A full grid loses its digits, two opposite ones at a time, wherever the solution stays unique. If what is left has not the wanted
//! grade, another full grid is tried.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::read::sudoku;
use super::{Grade, Grid};
use crate::engine::{Flow, Halt, Run, Signals};
use crate::error::Result;
use crate::kinds::random::{Random, random, seed_for_grade};
use crate::solver::{Engine, Settings, Stop};

const SIDE: usize = 9;

/// Makes 9×9 Sudokus with exactly one solution, as `gavotte generate --kind sudoku` does. They are the same on every machine,
/// but may change between releases.
///
/// ```
/// use gavotte::Solver;
/// use gavotte::digits::{Generator, Grade};
///
/// let sudoku = Generator::sudokus().grade(Grade::Medium).seed(7).grid(0)?;
/// assert_eq!(Solver::new(&sudoku).count().total(), Some(&1.into()));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator<'a> {
    grade: Option<Grade>,
    seed: u64,
    settings: Settings<'a>,
}

impl<'a> Generator<'a> {
    /// Of Sudokus whose givens lie symmetrically.
    pub fn sudokus() -> Self {
        Self { grade: None, seed: 0, settings: Settings::on_threads(1) }
    }

    /// Asks for the hardest reason that an [`Explanation`](crate::Explanation) needs. By default it is at most [`Grade::Hard`].
    pub fn grade(self, grade: Grade) -> Self {
        Self { grade: Some(grade), ..self }
    }

    /// Chooses the series of grids. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Gives up on each grid after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self
    }

    /// Gives up soon after `flag` is set.
    pub fn interrupt_on(mut self, flag: &'a AtomicBool) -> Self {
        self.settings.interrupt = Some(flag);
        self
    }

    /// The grid at this place in the series, from 0. It fails only if it is stopped.
    pub fn grid(&self, index: usize) -> Result<Grid> {
        let random = &mut random(seed_for_grade(self.seed, self.grade), index);
        let signals = &self.settings.signals();
        loop {
            let grid = sparse_grid(random, signals).map_err(Stop::from)?;
            let grade =
                Run::new(signals, None).unlimited(|run| grid.hardest_reason(run)).map_err(Stop::from)?;
            if self.grade.map_or(grade <= Grade::Hard, |wanted| grade == wanted) {
                return Ok(grid);
            }
        }
    }
}

fn sparse_grid(random: &mut Random, signals: &Signals) -> Flow<Grid> {
    let (mut grid, settings) = (sudoku::empty(SIDE, 1), Settings::within(signals, Engine::Auto));
    let full = settings.solver(&grid).seed(random.random()).first().map_err(Halt::from)?;
    grid.givens = grid.filled(&full.unwrap_or_default());
    let mut positions = (0..=SIDE * SIDE / 2).collect_vec();
    positions.shuffle(random);
    for position in positions {
        let (mut sparser, mut found) = (grid.clone(), 0);
        sparser.givens[position] = None;
        sparser.givens[SIDE * SIDE - 1 - position] = None;
        let report = settings.solver(&sparser).for_each(|_| {
            found += 1;
            if found < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        signals.check()?;
        if report.total().is_some() {
            grid = sparser;
        }
    }
    Ok(grid)
}
