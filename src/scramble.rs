//! A fixed mixing function, for tie-breaks and fingerprints that are the same on every machine.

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
