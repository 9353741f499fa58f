//! Makes puzzles with exactly one solution. The same seed gives the same puzzles on every machine.
//!
//! A puzzle starts from a planted solution. While reasons of the wanted grade leave cells in doubt, or the solver
//! finds another solution, it is changed there.

mod layouts;
mod pips;

use std::ops::ControlFlow;

pub use layouts::layout;
pub use pips::pips_board;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Board, Bone, Placement};
use crate::engine::{Flow, Signals};
use crate::scramble::noise;
use crate::solver::{Engine, Settings};

pub type Random = Xoshiro256PlusPlus;

/// A generator of its own for each puzzle, so that threads cannot change the output.
pub fn random(seed: u64, puzzle: usize) -> Random {
    Random::seed_from_u64(noise(seed, puzzle))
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
