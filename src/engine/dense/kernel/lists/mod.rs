//! The operations on lists of options. They count no bits, so more processors have them in 512 bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;

use super::Portable;
#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::dispatch::processor;
#[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
use super::simd128::Simd128;
#[cfg(target_arch = "x86_64")]
pub use avx512::Avx512;

pub const BLOCK: usize = 8;

/// Some options, each as the set of its items.
pub type Block = [u64; BLOCK];

pub trait ListKernel: Copy {
    /// Runs `work`, which must be inlined, compiled for this kernel's processor.
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Copies the options that meet `items`, or those that do not, to the start of `kept`, and returns how
    /// many they are. `kept` has room for all, and the rest of that room is spoilt.
    #[inline(always)]
    fn sieve<const MEETING: bool>(self, options: &[Block], items: u64, kept: &mut [u64]) -> usize {
        options.as_flattened().iter().fold(0, |length, &option| {
            kept[length] = option;
            length + usize::from((option & items != 0) == MEETING)
        })
    }

    /// The items of the options that do not meet `items`.
    #[inline(always)]
    fn union_apart(self, options: &[Block], items: u64) -> u64 {
        let apart = options.as_flattened().iter().map(|&option| if option & items == 0 { option } else { 0 });
        apart.fold(0, |union, option| union | option)
    }

    /// The first of the items that are in the fewest options, but in some. Counting stops at 255.
    #[inline(always)]
    fn rarest(self, options: &[Block]) -> u32 {
        let mut counts = [0_u8; 64];
        for part in options.as_flattened().chunks(u8::MAX.into()) {
            // Byte `b` of the word for `shift` counts item `8 * b + shift`.
            for shift in 0..8 {
                let bytes: u64 = part.iter().map(|option| option >> shift & 0x0101_0101_0101_0101).sum();
                for (count, more) in counts[shift..].iter_mut().step_by(8).zip(bytes.to_le_bytes()) {
                    *count = count.saturating_add(more);
                }
            }
        }
        (0..)
            .zip(counts)
            .fold(u32::MAX, |best, (item, count)| best.min(u32::from(count.wrapping_sub(1)) << 6 | item))
            % 64
    }
}

impl ListKernel for Portable {}

processor! {
    /// A kernel for lists that this processor can run.
    ListProcessor
}

#[cfg(test)]
mod tests {
    use super::super::with_kernel;
    use super::*;
    use crate::scramble::noise;

    #[test]
    fn every_kernel_matches_the_portable_one() {
        for (processor, seed) in ListProcessor::available().flat_map(|p| (0..1000).map(move |seed| (p, seed)))
        {
            let mut draws = (0..).map(|index| noise(seed, index));
            let mut draw = || draws.next().unwrap();
            let open = draw() >> (seed % 64);
            // Some lists are mostly ones, where a narrow counter would overflow.
            let flip = if seed % 3 == 0 { u64::MAX } else { 0 };
            let mut option = |_| ((0..seed % 5).fold(draw(), |bits, _| bits & draw()) ^ flip) & open;
            let options: Vec<Block> = (0..seed % 91).map(|_| std::array::from_fn(&mut option)).collect();
            let items = option(0) & option(0);
            let got =
                with_kernel!(ListProcessor: processor, k => k.enter(|| sieve_all_ways(k, &options, items)));
            assert_eq!(got, sieve_all_ways(Portable, &options, items), "{processor:?}, seed {seed}");
        }
    }

    fn sieve_all_ways(kernel: impl ListKernel, options: &[Block], items: u64) -> ([Vec<u64>; 2], u64, u32) {
        let [mut meeting, mut apart] = [(); 2].map(|()| vec![0; BLOCK * options.len()]);
        let lengths = (
            kernel.sieve::<true>(options, items, &mut meeting),
            kernel.sieve::<false>(options, items, &mut apart),
        );
        meeting.truncate(lengths.0);
        apart.truncate(lengths.1);
        ([meeting, apart], kernel.union_apart(options, items), kernel.rarest(options))
    }
}
