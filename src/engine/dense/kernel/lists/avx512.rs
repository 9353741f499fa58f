//! Lists of options in AVX-512.

use std::arch::x86_64::*;

use super::avx2::least_byte;
use super::{BLOCK, Block, ListKernel};

/// Proof that the processor has AVX-512F, BW and VL, and all that the AVX2 kernel needs.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let is_supported = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        is_supported.then_some(Self(()))
    }
}

impl ListKernel for Avx512 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx2,bmi1,bmi2,popcnt")]
        fn compiled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists, so `detect` found every feature that `compiled` enables.
        unsafe { compiled(work) }
    }

    #[inline(always)]
    fn sieve<const MEETING: bool>(self, options: &[Block], items: u64, kept: &mut [u64]) -> usize {
        let (kept, mut length) = (&mut kept[..BLOCK * options.len()], 0);
        for block in options {
            // SAFETY: `self` exists, so the processor has AVX-512F. The load reads one block. `length` grows
            // by at most a block for each, so the store ends within `kept`.
            unsafe {
                let block = _mm512_loadu_epi64(block.as_ptr().cast());
                let meets = _mm512_test_epi64_mask(block, _mm512_set1_epi64(items as i64));
                let wanted = if MEETING { meets } else { !meets };
                // Compressing straight to memory is microcode on Zen 4.
                _mm512_storeu_epi64(
                    kept.as_mut_ptr().add(length).cast(),
                    _mm512_maskz_compress_epi64(wanted, block),
                );
                length += wanted.count_ones() as usize;
            }
        }
        length
    }

    #[inline(always)]
    fn union_apart(self, options: &[Block], items: u64) -> u64 {
        // SAFETY: `self` exists, so the processor has AVX-512F. Each load reads one block.
        unsafe {
            let (items, mut union) = (_mm512_set1_epi64(items as i64), _mm512_setzero_si512());
            for block in options {
                let block = _mm512_loadu_epi64(block.as_ptr().cast());
                union = _mm512_mask_or_epi64(union, _mm512_testn_epi64_mask(block, items), union, block);
            }
            _mm512_reduce_or_epi64(union) as u64
        }
    }

    #[inline(always)]
    fn rarest(self, options: &[Block]) -> u32 {
        // SAFETY: `self` exists, so the processor has AVX-512F, BW and AVX2.
        unsafe {
            let (one, mut counts) = (_mm512_set1_epi8(1), [_mm512_setzero_si512(); 2]);
            for block in options {
                for at in 0..BLOCK {
                    counts[at % 2] = _mm512_mask_adds_epu8(counts[at % 2], block[at], counts[at % 2], one);
                }
            }
            let keys = _mm512_sub_epi8(_mm512_adds_epu8(counts[0], counts[1]), one);
            let least = least_byte(_mm256_min_epu8(
                _mm512_castsi512_si256(keys),
                _mm512_extracti64x4_epi64::<1>(keys),
            ));
            _mm512_cmpeq_epi8_mask(keys, _mm512_broadcastb_epi8(least)).trailing_zeros()
        }
    }
}
