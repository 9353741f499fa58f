//! Two words in a vector of WebAssembly SIMD. `neon.rs` has the same operations.

use std::arch::wasm32::*;

/// Batches need loops that the compiler vectorises, and the page is compiled for size.
pub const BATCH_WORDS: usize = 0;

#[derive(Clone, Copy)]
pub struct Vector(v128);

/// Defines each operation on two vectors by an expression.
macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident($one:ident, $other:ident) = $body:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, other: Self) -> Self {
            let ($one, $other) = (self.0, other.0);
            Self($body)
        }
    )*};
}

impl Vector {
    #[inline(always)]
    pub fn load(words: &[u64; 2]) -> Self {
        // SAFETY: The array has the 16 bytes that are read, and the load needs no alignment.
        Self(unsafe { v128_load(words.as_ptr().cast()) })
    }

    #[inline(always)]
    pub fn splat(word: u64) -> Self {
        Self(u64x2_splat(word))
    }

    #[inline(always)]
    pub fn words(self) -> [u64; 2] {
        [u64x2_extract_lane::<0>(self.0), u64x2_extract_lane::<1>(self.0)]
    }

    #[inline(always)]
    pub fn shift_right<const BITS: i32>(self) -> Self {
        Self(u64x2_shr(self.0, BITS as u32))
    }

    /// The least of the 16 bytes, in each of them.
    #[inline(always)]
    pub fn least_byte(self) -> Self {
        let eight = self.min_bytes(self.second_words(self));
        let four = eight.min_bytes(eight.shift_right::<32>());
        let two = four.min_bytes(four.shift_right::<16>());
        Self(u8x16_swizzle(two.min_bytes(two.shift_right::<8>()).0, u8x16_splat(0)))
    }

    operations! {
        and(a, b) = v128_and(a, b);
        or(a, b) = v128_or(a, b);
        first_words(a, b) = u64x2_shuffle::<0, 2>(a, b);
        second_words(a, b) = u64x2_shuffle::<1, 3>(a, b);
        /// The words that share no bit with the other's, and zero in place of the rest.
        apart_from(a, b) = v128_and(a, u64x2_eq(v128_and(a, b), u64x2_splat(0)));
        /// Adds to each 16 bits the number of ones in the other's.
        add_ones(a, b) = u16x8_add(a, u16x8_extadd_pairwise_u8x16(u8x16_popcnt(b)));
        wrapping_add_bytes(a, b) = u8x16_add(a, b);
        saturating_add_bytes(a, b) = u8x16_add_sat(a, b);
        min_bytes(a, b) = u8x16_min(a, b);
        /// All ones in each byte that is equal, and zero in the rest.
        equal_bytes(a, b) = u8x16_eq(a, b);
    }
}
