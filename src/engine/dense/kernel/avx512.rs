//! The kernel for AVX-512.

use std::arch::x86_64::*;

use super::{Kernel, Pick, Scan, next_group};

/// Proof that the processor has AVX-512 with its population count, and all that the AVX2 kernel needs.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let is_supported = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vpopcntdq")
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        is_supported.then_some(Self(()))
    }
}

impl Kernel for Avx512 {
    const BATCH_WORDS: usize = 8;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512vl,avx512vpopcntdq,avx2,bmi1,bmi2,popcnt")]
        fn compiled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists, so `detect` found every feature that `compiled` enables.
        unsafe { compiled(work) }
    }

    #[inline(always)]
    fn squeeze(self, bits: u64, mask: u64) -> u64 {
        // SAFETY: `self` exists, so the processor has BMI2.
        unsafe { _pext_u64(bits, mask) }
    }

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
                let items = _mm512_add_epi64(
                    _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7),
                    _mm512_set1_epi64(first as i64),
                );
                best = _mm512_mask_min_epu64(
                    best,
                    open,
                    best,
                    _mm512_or_si512(_mm512_slli_epi64::<8>(branches), items),
                );
                if _mm512_mask_cmpeq_epi64_mask(open, branches, zero) != 0 {
                    break;
                }
            }
            Pick(_mm512_reduce_min_epu64(best) as u32)
        }
    }
}
