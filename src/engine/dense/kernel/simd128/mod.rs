//! The kernel for vectors of 128 bits, written once over a thin layer for NEON and one for WebAssembly SIMD.
//!
//! The page is compiled for size, which unrolls no loop and inlines few iterator adaptors. So the loops here are
//! plain, and what should be unrolled is written out.

#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
#[cfg_attr(target_feature = "simd128", path = "wasm.rs")]
mod layer;
mod lists;

use layer::Vector;

use super::{Kernel, Pick, Scan};

/// There is nothing to detect: it is compiled only for targets that always have these vectors.
#[derive(Clone, Copy, Debug)]
pub struct Simd128;

impl Kernel for Simd128 {
    const BATCH_WORDS: usize = layer::BATCH_WORDS;

    #[inline(always)]
    fn fewest(self, scan: Scan) -> Pick {
        let (columns, mut best) = (&scan.columns[..scan.live.len()], Pick::NONE);
        let mut rest = scan.open;
        while rest != 0 && best.branches() > 0 {
            let pair = rest.trailing_zeros() as usize % 64 / 2;
            rest &= !(0b11 << (2 * pair));
            let mut counts = Vector::splat(0);
            for at in 0..columns.len() {
                let options = Vector::load(&columns[at].0.as_chunks().0[pair]);
                counts = counts.add_ones(options.and(Vector::splat(scan.live[at])));
            }
            let [first, second] = counts.words();
            best = lesser(lesser(best, scan, 2 * pair, first), scan, 2 * pair + 1, second);
        }
        best
    }
}

/// The lesser of `best` and an item, if that is open. The item's options are the sum of four counts of 16 bits.
#[inline(always)]
fn lesser(best: Pick, scan: Scan, item: usize, counts: u64) -> Pick {
    let options = (counts.wrapping_mul(0x0001_0001_0001_0001) >> 48) as u32;
    let closed = (!scan.open >> item & 1) as u32 * Pick::NONE.0;
    Pick(best.0.min(Pick::new(scan.branches(item, options), item).0 | closed))
}
