//! Fixed sequences, for tie-breaks, hashes and restarts that are the same on every machine.

/// A one-to-one map under which nearby inputs give unrelated outputs (the SplitMix64 step).
#[inline]
pub fn scramble(value: u64) -> u64 {
    let spread = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
    let once = spread(value.wrapping_add(0x9e37_79b9_7f4a_7c15), 30, 0xbf58_476d_1ce4_e5b9);
    spread(spread(once, 27, 0x94d0_49bb_1331_11eb), 31, 1)
}

/// An unrelated value for each `index` within each `stream`.
#[inline]
pub fn noise(stream: u64, index: usize) -> u64 {
    scramble(scramble(stream) ^ index as u64)
}

/// The same with 128 bits, as a key for Zobrist hashing.
pub fn wide_noise(stream: u64, index: usize) -> u128 {
    u128::from(noise(2 * stream, index)) << 64 | u128::from(noise(2 * stream + 1, index))
}

/// A hash of 128 bits. The hash of a set is the sum of its members' hashes.
#[derive(Clone, Copy)]
pub struct WideHash(pub u128);

impl WideHash {
    pub fn of(value: u64) -> Self {
        Self(u128::from(scramble(value)) << 64 | u128::from(scramble(!value)))
    }
}

impl std::iter::Sum for WideHash {
    fn sum<I: Iterator<Item = Self>>(hashes: I) -> Self {
        Self(hashes.map(|hash| hash.0).fold(0, u128::wrapping_add))
    }
}

/// 1, 1, 2, 1, 1, 2, 4, 1, ... for `n` from 1: lengths for restarts that are never far from the best fixed one.
pub fn luby(n: u64) -> u64 {
    let block = (n + 1).next_power_of_two();
    if n + 1 == block { block / 2 } else { luby(n + 1 - block / 2) }
}

#[test]
fn luby_doubles_after_repeating_itself() {
    assert_eq!((1..=15).map(luby).collect::<Vec<_>>(), [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
}
