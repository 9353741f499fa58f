//! The vector kernel: the two operations that depend on the processor, and the only `unsafe` code.
//!
//! [`Portable`] defines the results; the other kernels return exactly the same. A value of an x86 kernel
//! exists only if its `detect` found the processor's features, which is what makes its calls sound.
#![allow(unsafe_code)]
// Iterator adaptors are not reliably inlined into code compiled for other processor features.
#![allow(clippy::needless_range_loop)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dispatch;
pub mod lists;
#[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
mod simd128;

use self::dispatch::processor;
pub(super) use self::dispatch::with_kernel;
#[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
use self::simd128::Simd128;
#[cfg(target_arch = "x86_64")]
use self::{avx2::Avx2, avx512::Avx512};
use crate::engine::sets::ones;

/// One number for each of 64 items.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Lanes(pub [u64; 64]);

/// An item with its number of branches. Fewer branches are less, then the earlier item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pick(u32);

impl Pick {
    pub const NONE: Self = Self(1 << 30);

    #[inline(always)]
    pub fn new(branches: u32, item: usize) -> Self {
        Self(branches << 8 | item as u32)
    }

    #[inline(always)]
    pub fn branches(self) -> u32 {
        self.0 >> 8
    }

    #[inline(always)]
    pub fn item(self) -> usize {
        self.0 as usize & 0xff
    }

    #[inline(always)]
    pub fn offset(self, items: usize) -> Self {
        Self(self.0 + items as u32)
    }
}

/// Up to 64 items to choose from.
///
/// An item has a branch per live option, less one for each cover that it needs beyond the first.
#[derive(Clone, Copy, Debug)]
pub struct Scan<'a> {
    /// For each word of `live`, that word of each item's options.
    pub columns: &'a [Lanes],
    pub live: &'a [u64],
    pub open: u64,
    /// `None` if every item needs one cover.
    pub needs: Option<&'a Lanes>,
}

impl Scan<'_> {
    /// The branches of an item with so many live options.
    #[inline(always)]
    fn branches(self, item: usize, options: u32) -> u32 {
        match self.needs {
            Some(needs) => (options + 1).saturating_sub(needs.0[item] as u32),
            None => options,
        }
    }

    /// The first open item with at most `enough` branches, or else the least.
    #[inline(always)]
    pub fn first_with_at_most(self, enough: u32) -> Pick {
        let (columns, mut best) = (&self.columns[..self.live.len()], Pick::NONE);
        for item in ones(self.open) {
            let (item, mut options) = (item % 64, 0);
            for at in 0..columns.len() {
                options += (columns[at].0[item] & self.live[at]).count_ones();
            }
            let branches = self.branches(item, options);
            if branches <= enough {
                return Pick::new(branches, item);
            }
            best = best.min(Pick::new(branches, item));
        }
        best
    }
}

pub trait Kernel: Copy {
    /// Up to this many words of options, counting several nodes at a time is faster than one.
    const BATCH_WORDS: usize = 0;

    /// Runs `work`, which must be inlined, compiled for this kernel's processor.
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// The same for plain loops that the compiler vectorises, which gain from the widest vectors there are.
    #[inline(always)]
    fn enter_widest<R>(self, work: impl FnOnce() -> R) -> R {
        self.enter(work)
    }

    /// The bits of `bits` that `mask` selects, moved to the low end.
    #[inline(always)]
    fn squeeze(self, bits: u64, mask: u64) -> u64 {
        ones(bits & mask).fold(0, |packed, bit| packed | 1 << (mask & ((1 << bit) - 1)).count_ones())
    }

    /// The least of a scan's open items; [`Pick::NONE`] if there are none.
    #[inline(always)]
    fn fewest(self, scan: Scan) -> Pick {
        scan.first_with_at_most(0)
    }
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(test), allow(dead_code, reason = "some targets always have a better one"))]
pub struct Portable;

impl Kernel for Portable {}

/// Removes the lowest group of 8 items that has any from `open`, and returns its first item.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn next_group(open: &mut u64) -> Option<usize> {
    let first = (open.trailing_zeros() & 56) as usize;
    (*open != 0).then(|| *open &= !(0xff << first)).map(|()| first)
}

processor! {
    /// A kernel that this processor can run.
    Processor
}

impl Processor {
    /// Also with the choices that other processors would make.
    #[cfg(test)]
    pub fn every_variant() -> impl Iterator<Item = Self> {
        let processors = Self::available();
        #[cfg(target_arch = "x86_64")]
        let processors = processors.chain(Avx2::detect().map(Avx2::on_another_processor).map(Self::Avx2));
        processors
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scramble::noise;

    #[test]
    fn every_kernel_matches_the_portable_one() {
        for (processor, seed) in Processor::every_variant().flat_map(|p| (0..2000).map(move |seed| (p, seed)))
        {
            let mut draws = (0..).map(|index| noise(seed, index));
            let mut draw = || draws.next().unwrap();
            // Now and then as many words as a frame can have, where a narrow counter would overflow.
            let words = if seed % 97 == 0 { 256 } else { 1 + seed as usize % 9 };
            let thinning = seed % 5;
            let live: Vec<_> =
                (0..words).map(|_| (0..thinning).fold(draw(), |bits, _| bits & draw())).collect();
            let columns: Vec<_> = (0..words).map(|_| Lanes(std::array::from_fn(|_| draw()))).collect();
            let (open, needs) = (draw() >> (seed % 64), Lanes(std::array::from_fn(|_| 1 + draw() % 4)));
            for needs in [None, Some(&needs)] {
                let scan = Scan { columns: &columns, live: &live, open, needs };
                let got = with_kernel!(processor, kernel => kernel.enter(|| kernel.fewest(scan)));
                assert_eq!(got, Portable.fewest(scan), "{processor:?}, seed {seed}");
            }
            let squeezed = with_kernel!(processor, k => k.squeeze(live[0], open));
            assert_eq!(squeezed, Portable.squeeze(live[0], open), "{processor:?}, seed {seed}");
        }
    }
}
