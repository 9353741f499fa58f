//! Makes puzzles with exactly one solution. The same seed gives the same puzzles on every machine.
//!
//! A puzzle starts from a planted solution. While reasons of the wanted grade leave cells in doubt, or the solver
//! finds another solution, it is changed there.

mod layouts;
mod pips;

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use layouts::layout;
pub use pips::pips_board;
use rand::RngExt;

use super::{Board, Bone, Grade, Placement, read};
use crate::engine::{Flow, Signals};
use crate::error::{Error, Result};
use crate::kinds::random::{Random, random, seed_for_grade};
use crate::solver::{Engine, Settings, Stop};

const SETS: RangeInclusive<u8> = 2..=40;
const TRAYS: RangeInclusive<usize> = 4..=20;

/// Makes boards with exactly one solution, as `gavotte generate` does. They are the same on every machine, but may
/// change between releases.
///
/// ```
/// use gavotte::Solver;
/// use gavotte::domino::{Generator, Grade};
///
/// let board = Generator::pips(6).grade(Grade::Easy).seed(7).board(0)?;
/// assert_eq!((board.bones().count(), board.cells().count()), (6, 12));
/// assert_eq!(Solver::new(&board).count().total(), Some(&1.into()));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator<'a> {
    /// The bones of a Pips board; a layout has none to choose.
    tray: Option<usize>,
    top: u8,
    grade: Option<Grade>,
    seed: u64,
    settings: Settings<'a>,
}

impl<'a> Generator<'a> {
    /// Of layouts, the puzzles of Dominosa.
    pub fn layouts() -> Self {
        Self { tray: None, top: 6, grade: None, seed: 0, settings: Settings::on_threads(1) }
    }

    /// Of Pips boards with this many bones, from 4 to 20.
    pub fn pips(bones: usize) -> Self {
        Self { tray: Some(bones), ..Self::layouts() }
    }

    /// Uses the double-`top` set, from 2 to 40. The default is 6. A tray larger than the set has equal bones.
    pub fn set(self, top: u8) -> Self {
        Self { top, ..self }
    }

    /// Asks for the hardest reason that an [`Explanation`](crate::Explanation) needs. By default any will do, but for
    /// Pips at most [`Grade::Hard`].
    pub fn grade(self, grade: Grade) -> Self {
        Self { grade: Some(grade), ..self }
    }

    /// Chooses the series of boards. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Gives up on each board after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self
    }

    /// Gives up soon after `flag` is set.
    pub fn interrupt_on(mut self, flag: &'a AtomicBool) -> Self {
        self.settings.interrupt = Some(flag);
        self
    }

    /// The board at this place in the series, from 0. It fails if a size is out of range, if the set seems too small
    /// for what is asked, or if it is stopped.
    pub fn board(&self, index: usize) -> Result<Board> {
        if !SETS.contains(&self.top) || self.tray.is_some_and(|bones| !TRAYS.contains(&bones)) {
            let ([least, most], [fewest, fullest]) =
                ([SETS.start(), SETS.end()], [TRAYS.start(), TRAYS.end()]);
            let remedy =
                format!("use a set from {least} to {most}, and for Pips {fewest} to {fullest} bones");
            return Err(Error::invalid("no puzzle of this size can be made", remedy));
        }
        let made = self.make(index, &self.settings.signals()).map_err(Stop::from)?;
        let message = format!("no such puzzle turned up with the double-{} set", self.top);
        made.ok_or_else(|| Error::invalid(message, "try a larger --set, or another size or difficulty"))
    }

    /// That board as a file: rows of pips for a layout, and a line of JSON for Pips.
    pub fn text(&self, index: usize) -> Result<String> {
        self.board(index).map(|board| {
            if self.tray.is_some() { read::pips::write(&board) } else { read::grid::write(&board) }
        })
    }

    /// The sizes must be in range.
    fn make(&self, index: usize, signals: &Signals) -> Flow<Option<Board>> {
        let random = &mut random(seed_for_grade(self.seed, self.grade), index);
        match self.tray {
            Some(bones) => pips_board(self.top, bones, self.grade, random, signals),
            None => layout(self.top, self.grade, random, signals),
        }
    }
}

/// Some bones of another solution that are not in `planted`; none if the solver proves there is no other.
fn ambiguity(board: &Board, planted: &[Placement], signals: &Signals) -> Flow<Vec<Placement>> {
    let (mut planted, mut others) = (planted.to_vec(), Vec::new());
    planted.sort_unstable();
    let _ = Settings::within(signals, Engine::Auto).solver(board).for_each(|bones| {
        others.extend(bones.iter().filter(|bone| planted.binary_search(bone).is_err()));
        if others.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    signals.check().map(|()| others)
}

fn turned(bone: Bone, random: &mut Random) -> [u8; 2] {
    let [low, high] = bone.pips();
    if random.random_bool(0.5) { [low, high] } else { [high, low] }
}
