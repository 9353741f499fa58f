//! The vector kernel: the two operations that depend on the processor, and the only `unsafe` code.
//!
//! [`Portable`] defines the results; the other kernels return exactly the same. A value of an x86 kernel
//! exists only if its `detect` found the processor's features, which is what makes its calls sound.
#![allow(unsafe_code)]
// Iterator adaptors are not reliably inlined into code compiled for other processor features.
#![allow(clippy::needless_range_loop)]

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
    /// The first open item with at most `enough` branches, or else the least.
    #[inline(always)]
    pub fn first_with_at_most(self, enough: u32) -> Pick {
        let (columns, mut best) = (&self.columns[..self.live.len()], Pick::NONE);
        for item in ones(self.open) {
            let (item, mut options) = (item % 64, 0);
            for at in 0..columns.len() {
                options += (columns[at].0[item] & self.live[at]).count_ones();
            }
            let branches =
                self.needs.map_or(options, |needs| (options + 1).saturating_sub(needs.0[item] as u32));
            if branches <= enough {
                return Pick::new(branches, item);
            }
            best = best.min(Pick::new(branches, item));
        }
        best
    }
}

pub trait Kernel: Copy {
    /// Runs `work`, which must be inlined, compiled for this kernel's processor.
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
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
pub struct Portable;

impl Kernel for Portable {}

#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512};

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Kernel, Pick, Scan};

    /// Declares a kernel whose values prove that the processor has these features.
    macro_rules! kernel {
        ($name:ident, $($feature:tt),+; $($methods:item)*) => {
            #[derive(Clone, Copy, Debug)]
            pub struct $name(());

            impl $name {
                pub fn detect() -> Option<Self> {
                    ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
                }
            }

            impl Kernel for $name {
                #[inline(always)]
                fn enter<R>(self, work: impl FnOnce() -> R) -> R {
                    $(#[target_feature(enable = $feature)])+
                    fn compiled<R>(work: impl FnOnce() -> R) -> R {
                        work()
                    }
                    // SAFETY: `self` exists, so `detect` found every feature that `compiled` enables.
                    unsafe { compiled(work) }
                }

                #[inline(always)]
                fn squeeze(self, bits: u64, mask: u64) -> u64 {
                    // SAFETY: `self` exists, and both kernels require BMI2.
                    unsafe { _pext_u64(bits, mask) }
                }

                $($methods)*
            }
        };
    }

    /// Removes the lowest group of 8 items that has any from `open`, and returns its first item.
    #[inline(always)]
    fn next_group(open: &mut u64) -> Option<usize> {
        let first = (open.trailing_zeros() & 56) as usize;
        (*open != 0).then(|| *open &= !(0xff << first)).map(|()| first)
    }

    kernel! {
           Avx2, "avx2", "bmi1", "bmi2", "popcnt";

           #[inline(always)]
           fn fewest(self, scan: Scan) -> Pick {
               let columns = &scan.columns[..scan.live.len()];
               // SAFETY: `self` exists, so the processor has AVX2. `first` is a multiple of 8 below 64, so
               // the loads at `first` and `first + 4` each read 4 of the 64 numbers in a `Lanes`.
               unsafe {
                   // 4 plus and 4 minus the bits in a nibble: the distance of two look-ups is their total.
                   let bits = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
                   let (plus, minus) = (_mm256_add_epi8(_mm256_set1_epi8(4), bits), _mm256_sub_epi8(_mm256_set1_epi8(4), bits));
                   let (zero, none) = (_mm256_setzero_si256(), _mm256_set1_epi32(Pick::NONE.0 as i32));
                   // The order in which packing interleaves two vectors of 4 items.
                   let items = _mm256_setr_epi32(0, 1, 4, 5, 2, 3, 6, 7);
                   let to_none = _mm256_sub_epi32(_mm256_set1_epi32(30), items);
                   let mut best = none;
                   let mut rest = scan.open;
    while let Some(first) = next_group(&mut rest) {
                       let mut halves = [zero; 2];
                       for at in 0..columns.len() {
                           let live = _mm256_set1_epi64x(scan.live[at] as i64);
                           let low = _mm256_and_si256(live, _mm256_set1_epi8(0xf));
                           let high = _mm256_and_si256(_mm256_srli_epi64::<4>(live), _mm256_set1_epi8(0xf));
                           for half in 0..2 {
                               let options = _mm256_loadu_si256(columns[at].0.as_ptr().add(first + 4 * half).cast());
                               let up = _mm256_shuffle_epi8(plus, _mm256_and_si256(options, low));
                               let down = _mm256_shuffle_epi8(minus, _mm256_and_si256(_mm256_srli_epi64::<4>(options), high));
                               halves[half] = _mm256_add_epi64(halves[half], _mm256_sad_epu8(up, down));
                           }
                       }
                       let mut branches = _mm256_packus_epi32(halves[0], halves[1]);
                       if let Some(needs) = scan.needs {
                           let needs = needs.0.as_ptr().add(first);
                           let needs = _mm256_packus_epi32(_mm256_loadu_si256(needs.cast()), _mm256_loadu_si256(needs.add(4).cast()));
                           let spare = _mm256_sub_epi32(_mm256_set1_epi32(1), needs);
                           branches = _mm256_max_epi32(_mm256_add_epi32(branches, spare), zero);
                       }
                       let closed = _mm256_sllv_epi32(_mm256_set1_epi32((!scan.open >> first) as i32), to_none);
                       let marks = _mm256_or_si256(_mm256_and_si256(closed, none), _mm256_add_epi32(items, _mm256_set1_epi32(first as i32)));
                       let picks = _mm256_or_si256(_mm256_slli_epi32::<8>(branches), marks);
                       best = _mm256_min_epu32(best, picks);
                       if _mm256_movemask_epi8(_mm256_cmpgt_epi32(_mm256_set1_epi32(256), picks)) != 0 {
                           break;
                       }
                   }
                   let four = _mm_min_epu32(_mm256_castsi256_si128(best), _mm256_extracti128_si256::<1>(best));
                   let two = _mm_min_epu32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
                   Pick(_mm_cvtsi128_si32(_mm_min_epu32(two, _mm_shuffle_epi32::<0b10_11_00_01>(two))) as u32)
               }
           }
       }

    kernel! {
           Avx512, "avx512f", "avx512vl", "avx512vpopcntdq", "avx2", "bmi1", "bmi2", "popcnt";

           #[inline(always)]
           fn fewest(self, scan: Scan) -> Pick {
               let columns = &scan.columns[..scan.live.len()];
               // SAFETY: `self` exists, so the processor has AVX-512F and VPOPCNTDQ. `first` is a multiple
               // of 8 below 64, so each load reads 8 of the 64 numbers in a `Lanes`.
               unsafe {
                   let zero = _mm512_setzero_si512();
                   let mut best = _mm512_set1_epi64(Pick::NONE.0.into());
                   let mut rest = scan.open;
    while let Some(first) = next_group(&mut rest) {
                       let mut branches = zero;
                       for at in 0..columns.len() {
                           let options = _mm512_loadu_epi64(columns[at].0.as_ptr().add(first).cast());
                           let options = _mm512_and_si512(options, _mm512_set1_epi64(scan.live[at] as i64));
                           branches = _mm512_add_epi64(branches, _mm512_popcnt_epi64(options));
                       }
                       if let Some(needs) = scan.needs {
                           let needs = _mm512_loadu_epi64(needs.0.as_ptr().add(first).cast());
                           let spare = _mm512_sub_epi64(_mm512_set1_epi64(1), needs);
                           branches = _mm512_max_epi64(_mm512_add_epi64(branches, spare), zero);
                       }
                       let open = (scan.open >> first) as u8;
                       let items = _mm512_add_epi64(_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7), _mm512_set1_epi64(first as i64));
                       best = _mm512_mask_min_epu64(best, open, best, _mm512_or_si512(_mm512_slli_epi64::<8>(branches), items));
                       if _mm512_mask_cmpeq_epi64_mask(open, branches, zero) != 0 {
                           break;
                       }
                   }
                   Pick(_mm512_reduce_min_epu64(best) as u32)
               }
           }
       }
}

/// A kernel that this processor can run.
#[derive(Clone, Copy, Debug)]
pub enum Processor {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    Portable,
}

impl Processor {
    /// Fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let vector = [Avx512::detect().map(Self::Avx512), Avx2::detect().map(Self::Avx2)];
        #[cfg(not(target_arch = "x86_64"))]
        let vector: [Option<Self>; 0] = [];
        vector.into_iter().flatten().chain([Self::Portable])
    }
}

/// Evaluates `$body` with `$kernel` bound to the kernel of a [`Processor`].
macro_rules! with_kernel {
    ($processor:expr, $kernel:ident => $body:expr) => {
        match $processor {
            #[cfg(target_arch = "x86_64")]
            Processor::Avx512($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            Processor::Avx2($kernel) => $body,
            Processor::Portable => {
                let $kernel = $crate::engine::dense::kernel::Portable;
                $body
            }
        }
    };
}
pub(super) use with_kernel;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scramble::noise;

    #[test]
    fn every_kernel_matches_the_portable_one() {
        for (processor, seed) in Processor::available().flat_map(|p| (0..2000).map(move |seed| (p, seed))) {
            let mut draws = (0..).map(|index| noise(seed, index));
            let mut draw = || draws.next().unwrap();
            let words = 1 + seed as usize % 9;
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
