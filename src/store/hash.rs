//! The hashes in stored files. They are part of the formats, so they cannot change within a version.

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::presolve::symmetry::Permutation;
use crate::problem::Problem;
use crate::split::{Cube, Summand, Term};

/// Of a problem's structure, without its names.
pub fn of_problem(problem: &Problem) -> String {
    let mut hash = Sha256::new();
    let mut feed = |numbers: &[i64]| numbers.iter().for_each(|number| hash.update(number.to_le_bytes()));
    feed(&[problem.items().len(), problem.sums().len(), problem.options().len()].map(|length| length as i64));
    for item in problem.items().map(|item| problem.item(item)) {
        feed(&[item.primary.into(), item.low.into(), item.high.into()]);
    }
    problem.sums().map(|sum| problem.range(sum)).for_each(|range| feed(&[range.low, range.high]));
    for option in problem.options() {
        let (entries, amounts) = (problem.entries(option), problem.amounts(option));
        feed(&[entries.len() as i64, amounts.len() as i64]);
        for entry in entries {
            feed(&[entry.item.index() as i64, entry.colour().map_or(0, |colour| colour.index() as i64 + 1)]);
        }
        amounts.iter().for_each(|amount| feed(&[amount.sum.index() as i64, amount.value]));
    }
    hexadecimal(&hash.finalize()[..16])
}

/// Of the cubes of a whole count, each with the shard that it is dealt to. Shares do not count, since no total depends
/// on them.
pub fn of_cut(dealt: &[(u64, Cube)]) -> String {
    let mut hash = Sha256::new();
    for (shard, cube) in dealt {
        let decisions = cube.decisions.iter().map(|decision| decision.numbers().iter().join(",")).join(" ");
        hash.update(format!("{shard} {} {decisions}\n", cube.weight));
    }
    hexadecimal(&hash.finalize()[..16])
}

/// Of a puzzle whose classes are counted: its own hash, and its motions unless it has the symmetries of its matrix.
pub fn of_classes(puzzle: &str, motions: Option<&[Permutation]>) -> String {
    let motions = motions.into_iter().flatten().map(text_of).sorted().join("\n");
    of_bytes(format!("classes of {puzzle}\n{motions}").as_bytes(), 16)
}

/// Of the terms of a whole count of classes, given the digest of the main one's cubes.
pub fn of_terms(cubes: &str, main: &Term, others: &[(u64, Term)]) -> String {
    let mut hash = Sha256::new_with_prefix(cubes);
    for (shard, term) in others.iter().map(|(shard, term)| (*shard, term)).chain([(0, main)]) {
        let summand = match &term.summand {
            Summand::Solutions => "solutions".to_owned(),
            Summand::Stabilisers => "stabilisers".to_owned(),
            Summand::FixedBy(symmetry) => text_of(symmetry),
        };
        hash.update(format!("{shard} {} {summand}\n", term.weight));
    }
    hexadecimal(&hash.finalize()[..16])
}

fn text_of(symmetry: &Permutation) -> String {
    symmetry.iter().map(|image| image.map_or(0, |image| image.index() + 1)).join(",")
}

/// The first `length` bytes of a hash of some bytes.
pub fn of_bytes(bytes: &[u8], length: usize) -> String {
    hexadecimal(&Sha256::digest(bytes)[..length])
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).join("")
}
