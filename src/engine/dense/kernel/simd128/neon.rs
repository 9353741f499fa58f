//! Two words in a vector of NEON, which every 64-bit Arm system has. `wasm.rs` has the same operations.

use std::arch::aarch64::*;

/// As on x86, the words in a vector. No measurement on Arm has confirmed it.
pub const BATCH_WORDS: usize = 2;

const _: () = assert!(cfg!(target_feature = "neon"), "the calls below are sound only with NEON");

#[derive(Clone, Copy)]
pub struct Vector(uint64x2_t);

/// Defines each operation on two vectors by an expression.
macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident($one:ident, $other:ident) = $body:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, other: Self) -> Self {
            let ($one, $other) = (self.0, other.0);
            // SAFETY: The target has NEON, and these operations touch no memory.
            Self(unsafe { $body })
        }
    )*};
}

/// Applies an operation on bytes to vectors of words.
macro_rules! bytewise {
    ($operation:ident($($words:expr),*)) => {
        vreinterpretq_u64_u8($operation($(vreinterpretq_u8_u64($words)),*))
    };
}

impl Vector {
    #[inline(always)]
    pub fn load(words: &[u64; 2]) -> Self {
        // SAFETY: The target has NEON, and the array has the two words that are read.
        Self(unsafe { vld1q_u64(words.as_ptr()) })
    }

    #[inline(always)]
    pub fn splat(word: u64) -> Self {
        // SAFETY: The target has NEON.
        Self(unsafe { vdupq_n_u64(word) })
    }

    #[inline(always)]
    pub fn words(self) -> [u64; 2] {
        // SAFETY: The target has NEON.
        unsafe { [vgetq_lane_u64::<0>(self.0), vgetq_lane_u64::<1>(self.0)] }
    }

    #[inline(always)]
    pub fn shift_right<const BITS: i32>(self) -> Self {
        // SAFETY: The target has NEON.
        Self(unsafe { vshrq_n_u64::<BITS>(self.0) })
    }

    /// The least of the 16 bytes, in each of them.
    #[inline(always)]
    pub fn least_byte(self) -> Self {
        // SAFETY: The target has NEON.
        Self(unsafe { vreinterpretq_u64_u8(vdupq_n_u8(vminvq_u8(vreinterpretq_u8_u64(self.0)))) })
    }

    operations! {
        and(a, b) = vandq_u64(a, b);
        or(a, b) = vorrq_u64(a, b);
        first_words(a, b) = vzip1q_u64(a, b);
        second_words(a, b) = vzip2q_u64(a, b);
        /// The words that share no bit with the other's, and zero in place of the rest.
        apart_from(a, b) = vbicq_u64(a, vtstq_u64(a, b));
        /// Adds to each 16 bits the number of ones in the other's.
        add_ones(a, b) =
            vreinterpretq_u64_u16(vpadalq_u8(vreinterpretq_u16_u64(a), vcntq_u8(vreinterpretq_u8_u64(b))));
        wrapping_add_bytes(a, b) = bytewise!(vaddq_u8(a, b));
        saturating_add_bytes(a, b) = bytewise!(vqaddq_u8(a, b));
        min_bytes(a, b) = bytewise!(vminq_u8(a, b));
        /// All ones in each byte that is equal, and zero in the rest.
        equal_bytes(a, b) = bytewise!(vceqq_u8(a, b));
    }
}
