//! Sets of options as bits: option `n` is bit `n % 64` of word `n / 64`.

use itertools::Itertools;

use crate::problem::OptionId;

/// One word of a sparse set, which lists its non-zero words in ascending order.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub at: usize,
    pub bits: u64,
}

impl Word {
    #[inline]
    pub fn of(option: OptionId) -> Self {
        Self { at: option.index() / 64, bits: 1 << (option.index() % 64) }
    }

    /// The part of this word that is in `set`.
    #[inline]
    pub fn within(self, set: &[u64]) -> Self {
        Self { bits: self.bits & set[self.at], ..self }
    }

    #[inline]
    pub fn members(self) -> impl Iterator<Item = usize> + Clone {
        ones(self.bits).map(move |bit| self.at * 64 + bit)
    }

    #[inline]
    pub fn options(self) -> impl Iterator<Item = OptionId> + Clone {
        self.members().map(OptionId::new)
    }
}

/// The sparse set of these options, which must be ascending.
pub fn sparse(options: impl Iterator<Item = OptionId>) -> impl Iterator<Item = Word> {
    options
        .map(Word::of)
        .coalesce(|a, b| if a.at == b.at { Ok(Word { bits: a.bits | b.bits, ..a }) } else { Err((a, b)) })
}

/// The full-width set of these options, out of `total`.
pub fn bitset(options: impl Iterator<Item = OptionId>, total: usize) -> Vec<u64> {
    let mut set = vec![0; total.div_ceil(64)];
    options.map(Word::of).for_each(|word| set[word.at] |= word.bits);
    set
}

/// The options of a full-width set, ascending.
#[inline]
pub fn options_in(set: &[u64]) -> impl Iterator<Item = OptionId> + Clone {
    set.iter().enumerate().flat_map(|(at, &bits)| Word { at, bits }.options())
}

/// The positions of the set bits, ascending.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Word `at` of the set of the numbers below `end`.
#[inline(always)]
pub fn lowest(end: usize, at: usize) -> u64 {
    u64::MAX.unbounded_shr(64 - end.saturating_sub(at * 64).min(64) as u32)
}
