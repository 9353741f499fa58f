//! The kernel for AVX2.

use std::arch::x86_64::*;
use std::sync::LazyLock;

use super::{Kernel, Pick, Portable, Scan, lists, next_group};

/// Proof that the processor has AVX2, BMI1, BMI2 and POPCNT.
#[derive(Clone, Copy, Debug)]
pub struct Avx2 {
    /// A flag and no kernel of its own, which would compile the walk once more.
    has_fast_pext: bool,
    /// Skylake has vectors of 512 bits, but cannot count bits in them.
    wider: Option<lists::Avx512>,
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        // In a virtual machine, CPUID takes longer than a small search.
        static HAS_FAST_PEXT: LazyLock<bool> = LazyLock::new(|| {
            let vendor = __cpuid(0);
            let vendor = [vendor.ebx, vendor.edx, vendor.ecx].map(u32::to_le_bytes);
            !has_slow_pext(vendor.as_flattened(), family(__cpuid(1).eax))
        });
        let is_supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        is_supported.then(|| Self { has_fast_pext: *HAS_FAST_PEXT, wider: lists::Avx512::detect() })
    }

    #[cfg(test)]
    pub fn on_another_processor(self) -> Self {
        Self { has_fast_pext: !self.has_fast_pext, wider: None }
    }
}

/// The family in a processor's signature. The extended field counts only once the base field is full.
fn family(signature: u32) -> u32 {
    match signature >> 8 & 0xf {
        0xf => 0xf + (signature >> 20 & 0xff),
        base => base,
    }
}

/// Excavator, Zen 1 and 2, and Hygon's Zen run `pext` in microcode, for up to hundreds of cycles.
fn has_slow_pext(vendor: &[u8], family: u32) -> bool {
    matches!((vendor, family), (b"AuthenticAMD", 0x15 | 0x17) | (b"HygonGenuine", 0x18))
}

impl Kernel for Avx2 {
    const BATCH_WORDS: usize = 4;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn compiled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists, so `detect` found every feature that `compiled` enables.
        unsafe { compiled(work) }
    }

    #[inline(always)]
    fn enter_widest<R>(self, work: impl FnOnce() -> R) -> R {
        match self.wider {
            Some(wider) => lists::ListKernel::enter(wider, work),
            None => self.enter(work),
        }
    }

    #[inline(always)]
    fn squeeze(self, bits: u64, mask: u64) -> u64 {
        if self.has_fast_pext {
            // SAFETY: `self` exists, so the processor has BMI2.
            unsafe { _pext_u64(bits, mask) }
        } else {
            Portable.squeeze(bits, mask)
        }
    }

    #[inline(always)]
    fn fewest(self, scan: Scan) -> Pick {
        let columns = &scan.columns[..scan.live.len()];
        // SAFETY: `self` exists, so the processor has AVX2. `first` is a multiple of 8 below 64, so
        // the loads at `first` and `first + 4` each read 4 of the 64 numbers in a `Lanes`.
        unsafe {
            // 4 plus and 4 minus the bits in a nibble: the distance of two look-ups is their total.
            let bits =
                _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let (plus, minus) =
                (_mm256_add_epi8(_mm256_set1_epi8(4), bits), _mm256_sub_epi8(_mm256_set1_epi8(4), bits));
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
                        let down = _mm256_shuffle_epi8(
                            minus,
                            _mm256_and_si256(_mm256_srli_epi64::<4>(options), high),
                        );
                        halves[half] = _mm256_add_epi64(halves[half], _mm256_sad_epu8(up, down));
                    }
                }
                let mut branches = _mm256_packus_epi32(halves[0], halves[1]);
                if let Some(needs) = scan.needs {
                    let needs = needs.0.as_ptr().add(first);
                    let needs = _mm256_packus_epi32(
                        _mm256_loadu_si256(needs.cast()),
                        _mm256_loadu_si256(needs.add(4).cast()),
                    );
                    let spare = _mm256_sub_epi32(_mm256_set1_epi32(1), needs);
                    branches = _mm256_max_epi32(_mm256_add_epi32(branches, spare), zero);
                }
                let closed = _mm256_sllv_epi32(_mm256_set1_epi32((!scan.open >> first) as i32), to_none);
                let marks = _mm256_or_si256(
                    _mm256_and_si256(closed, none),
                    _mm256_add_epi32(items, _mm256_set1_epi32(first as i32)),
                );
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

#[test]
fn pext_is_avoided_only_where_it_is_microcode() {
    let processors = [
        ("Excavator", "AuthenticAMD", 0x0066_0f01, true),
        ("Zen 1", "AuthenticAMD", 0x0080_0f11, true),
        ("Zen 2", "AuthenticAMD", 0x0087_0f10, true),
        ("Dhyana", "HygonGenuine", 0x0090_0f01, true),
        ("Zen 3", "AuthenticAMD", 0x00a2_0f10, false),
        ("Zen 5", "AuthenticAMD", 0x00b4_0f40, false),
        ("Haswell", "GenuineIntel", 0x0003_06c3, false),
        ("another vendor's family 0x17", "GenuineIntel", 0x0080_0f11, false),
    ];
    for (name, vendor, signature, is_slow) in processors {
        assert_eq!(has_slow_pext(vendor.as_bytes(), family(signature)), is_slow, "{name}");
    }
}
