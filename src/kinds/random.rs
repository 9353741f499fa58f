//! The random numbers from which puzzles are generated.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::explain::Grade;
use crate::scramble::noise;

pub type Random = Xoshiro256PlusPlus;

/// Each puzzle of a series has numbers of its own, so that threads cannot change the output.
pub fn random(seed: u64, puzzle: usize) -> Random {
    Random::seed_from_u64(noise(seed, puzzle))
}

/// Each grade has a series of its own, or the easy and the hard puzzle of one seed would share their answer.
pub fn seed_for_grade(seed: u64, grade: Option<Grade>) -> u64 {
    grade.map_or(seed, |grade| noise(!seed, grade as usize))
}
