//! Lists of options in vectors of 128 bits.

use super::super::lists::{BLOCK, Block, ListKernel};
use super::{Simd128, Vector};

/// Times a byte, it is a word with that byte in each place.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// A block adds at most 4 to a count, so those of three blocks fit in 4 bits.
const BLOCKS_PER_NIBBLE: usize = 3;

/// Repeats a statement for each of some constants.
macro_rules! unrolled {
    ($name:ident in [$($value:literal),*] $body:block) => {
        $({
            const $name: usize = $value;
            $body
        })*
    };
}

// A browser optimises each of these sooner and better as a function of its own.
impl ListKernel for Simd128 {
    /// With only two options to a vector, a shuffle would save little, so they move one by one.
    #[inline(never)]
    fn sieve<const MEETING: bool>(self, options: &[Block], items: u64, kept: &mut [u64]) -> usize {
        let (kept, mut length) = (&mut kept[..BLOCK * options.len()], 0);
        for block in options {
            unrolled!(AT in [0, 1, 2, 3, 4, 5, 6, 7] {
                let option = block[AT];
                // SAFETY: `length` is at most the number of options before this one, and `kept` has room for all.
                unsafe { kept.as_mut_ptr().add(length).write(option) };
                length += usize::from((option & items != 0) == MEETING);
            });
        }
        length
    }

    #[inline(never)]
    fn union_apart(self, options: &[Block], items: u64) -> u64 {
        let (items, mut union) = (Vector::splat(items), Vector::splat(0));
        for block in options {
            let [a, b, c, d] = vectors(block);
            let front = a.apart_from(items).or(b.apart_from(items));
            let back = c.apart_from(items).or(d.apart_from(items));
            union = union.or(front.or(back));
        }
        let [first, second] = union.words();
        first | second
    }

    #[inline(never)]
    fn rarest(self, options: &[Block]) -> u32 {
        // One less, so that an item in no option comes last.
        let mut keys = counts(options);
        unrolled!(BIT in [0, 1, 2, 3] {
            keys[BIT] = keys[BIT].wrapping_add_bytes(Vector::splat(u64::MAX));
        });
        let least = keys[0].min_bytes(keys[1]).min_bytes(keys[2].min_bytes(keys[3])).least_byte();
        let mut rarest = Vector::splat(0);
        unrolled!(BIT in [0, 1, 2, 3] {
            rarest = rarest.or(keys[BIT].equal_bytes(least).and(Vector::splat(EACH_BYTE << BIT)));
        });
        let [low, high] = rarest.words();
        (low | high << 4).trailing_zeros()
    }
}

/// `[zero; 4]` would be filled by a loop.
#[inline(always)]
fn zeros() -> [Vector; 4] {
    let zero = Vector::splat(0);
    [zero, zero, zero, zero]
}

#[inline(always)]
fn vectors(block: &Block) -> [Vector; 4] {
    let pairs = block.as_chunks().0;
    [Vector::load(&pairs[0]), Vector::load(&pairs[1]), Vector::load(&pairs[2]), Vector::load(&pairs[3])]
}

/// How many options have each item, up to 255: a positional population count.
/// In vector `bit`, byte `b` of the first word is for item `8 * b + bit`, and of the second for `8 * b + bit + 4`.
#[inline(always)]
fn counts(mut options: &[Block]) -> [Vector; 4] {
    let (mut bytes, low_nibbles) = (zeros(), Vector::splat(0x0f * EACH_BYTE));
    while !options.is_empty() {
        let part;
        (part, options) = options.split_at(options.len().min(BLOCKS_PER_NIBBLE));
        let nibbles = nibble_counts(part);
        unrolled!(BIT in [0, 1, 2, 3] {
            let (low, high) = (nibbles[BIT].and(low_nibbles), nibbles[BIT].shift_right::<4>().and(low_nibbles));
            let sum = low.first_words(high).wrapping_add_bytes(low.second_words(high));
            bytes[BIT] = bytes[BIT].saturating_add_bytes(sum);
        });
    }
    bytes
}

/// In vector `bit`, nibble `n` counts item `4 * n + bit`: in the first word for the even options, in the second for the odd.
#[inline(always)]
fn nibble_counts(options: &[Block]) -> [Vector; 4] {
    let mut nibbles = zeros();
    for block in options {
        let [a, b, c, d] = vectors(block);
        let [even_front, odd_front] = add_fields::<1>(a, b, 0x55);
        let [even_back, odd_back] = add_fields::<1>(c, d, 0x55);
        let [zeroth, second] = add_fields::<2>(even_front, even_back, 0x33);
        let [first, third] = add_fields::<2>(odd_front, odd_back, 0x33);
        let more = [zeroth, first, second, third];
        unrolled!(BIT in [0, 1, 2, 3] {
            nibbles[BIT] = nibbles[BIT].wrapping_add_bytes(more[BIT]);
        });
    }
    nibbles
}

/// Adds two vectors of counts of so many bits, into counts twice as wide: those from the even places, and those
/// from the odd. `even` marks the even places in a byte.
#[inline(always)]
fn add_fields<const BITS: i32>(one: Vector, other: Vector, even: u8) -> [Vector; 2] {
    let even = Vector::splat(u64::from(even) * EACH_BYTE);
    [
        one.and(even).wrapping_add_bytes(other.and(even)),
        one.shift_right::<BITS>().and(even).wrapping_add_bytes(other.shift_right::<BITS>().and(even)),
    ]
}
