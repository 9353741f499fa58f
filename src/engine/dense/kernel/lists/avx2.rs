//! Lists of options in AVX2.

use std::arch::x86_64::*;

use super::super::Kernel;
use super::{Avx2, BLOCK, Block, ListKernel};

impl ListKernel for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        Kernel::enter(self, work)
    }

    #[inline(always)]
    fn sieve<const MEETING: bool>(self, options: &[Block], items: u64, kept: &mut [u64]) -> usize {
        let (kept, mut length) = (&mut kept[..BLOCK * options.len()], 0);
        for four in options.as_flattened().as_chunks::<4>().0 {
            // SAFETY: `self` exists, so the processor has AVX2. Each load reads one array of 32 bytes.
            // `length` grows by at most 4 for each 4 options, so the store ends within `kept`.
            unsafe {
                let four = _mm256_loadu_si256(four.as_ptr().cast());
                let shared = _mm256_and_si256(four, _mm256_set1_epi64x(items as i64));
                let apart = _mm256_castsi256_pd(_mm256_cmpeq_epi64(shared, _mm256_setzero_si256()));
                let wanted = _mm256_movemask_pd(apart) as usize ^ if MEETING { 15 } else { 0 };
                let order = _mm256_loadu_si256(COMPRESSIONS[wanted].as_ptr().cast());
                _mm256_storeu_si256(
                    kept.as_mut_ptr().add(length).cast(),
                    _mm256_permutevar8x32_epi32(four, order),
                );
                length += wanted.count_ones() as usize;
            }
        }
        length
    }

    #[inline(always)]
    fn union_apart(self, options: &[Block], items: u64) -> u64 {
        // SAFETY: `self` exists, so the processor has AVX2. Each load reads one array of 32 bytes.
        unsafe {
            let (items, zero) = (_mm256_set1_epi64x(items as i64), _mm256_setzero_si256());
            let mut union = zero;
            for four in options.as_flattened().as_chunks::<4>().0 {
                let four = _mm256_loadu_si256(four.as_ptr().cast());
                let apart = _mm256_cmpeq_epi64(_mm256_and_si256(four, items), zero);
                union = _mm256_or_si256(union, _mm256_and_si256(four, apart));
            }
            let two = _mm_or_si128(_mm256_castsi256_si128(union), _mm256_extracti128_si256::<1>(union));
            (_mm_cvtsi128_si64(two) | _mm_extract_epi64::<1>(two)) as u64
        }
    }

    #[inline(always)]
    fn rarest(self, options: &[Block]) -> u32 {
        const EACH: i64 = 0x0101_0101_0101_0101;
        // SAFETY: `self` exists, so the processor has AVX2.
        unsafe {
            // Byte `i` of the two halves looks at bit `i` of an option.
            let bytes = [0, 4]
                .map(|at| _mm256_setr_epi64x(at * EACH, (at + 1) * EACH, (at + 2) * EACH, (at + 3) * EACH));
            let (bits, one) = (_mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64), _mm256_set1_epi8(1));
            let mut counts = [_mm256_setzero_si256(); 2];
            for &option in options.as_flattened() {
                for half in 0..2 {
                    let spread = _mm256_shuffle_epi8(_mm256_set1_epi64x(option as i64), bytes[half]);
                    let is_in = _mm256_min_epu8(_mm256_and_si256(spread, bits), one);
                    counts[half] = _mm256_adds_epu8(counts[half], is_in);
                }
            }
            let (low, high) = (_mm256_sub_epi8(counts[0], one), _mm256_sub_epi8(counts[1], one));
            let least = _mm256_broadcastb_epi8(least_byte(_mm256_min_epu8(low, high)));
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(low, least)) as u32;
            let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(high, least)) as u32;
            (u64::from(low) | u64::from(high) << 32).trailing_zeros()
        }
    }
}

/// For each choice among four words, the halves of those chosen, moved to the front.
static COMPRESSIONS: [[u32; 8]; 16] = {
    let (mut table, mut at) = ([[0; 8]; 16], 0);
    while at < 16 * 8 {
        let (choice, half) = (at / 8, at % 8);
        let before = (choice & ((1 << (half / 2)) - 1_usize)).count_ones() as usize;
        table[choice][2 * before + half % 2] = half as u32;
        at += 1;
    }
    table
};

/// A vector whose first byte is the least of these.
#[inline]
#[target_feature(enable = "avx2")]
pub fn least_byte(bytes: __m256i) -> __m128i {
    let half = _mm_min_epu8(_mm256_castsi256_si128(bytes), _mm256_extracti128_si256::<1>(bytes));
    _mm_minpos_epu16(_mm_min_epu8(half, _mm_srli_epi16::<8>(half)))
}
