//! What a stored file calls its problem. **Frozen.**

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::problem::Problem;

/// A hash of a problem's structure, without its names.
pub fn hash(problem: &Problem) -> String {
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

/// The first `length` bytes of a hash of some bytes.
pub fn digest(bytes: &[u8], length: usize) -> String {
    hexadecimal(&Sha256::digest(bytes)[..length])
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).join("")
}
