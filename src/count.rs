//! Numbers of solutions, of any size.
//!
//! A value is on the heap only if it does not fit in 128 bits, so equal counts have equal forms.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{AddAssign, MulAssign};

use itertools::Itertools;
use num_bigint::BigUint;

/// A number of solutions. It never overflows.
///
/// ```
/// let mut count = gavotte::Count::from(u64::MAX);
/// count *= &count.clone();
/// count *= &count.clone();
/// assert_eq!(count.to_u128(), None);
/// assert_eq!(count.to_string().len(), 78);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Count(Form);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    // Two halves, because the alignment of a u128 would make cache entries a third larger.
    Small { low: u64, high: u64 },
    Big(Box<BigUint>),
}

impl Count {
    pub(crate) const ZERO: Self = Self::small(0);
    pub(crate) const ONE: Self = Self::small(1);

    pub(crate) const fn small(value: u128) -> Self {
        Self(Form::Small { low: value as u64, high: (value >> 64) as u64 })
    }

    fn normalised(value: BigUint) -> Self {
        u128::try_from(&value).map_or_else(|_| Self(Form::Big(Box::new(value))), Self::small)
    }

    fn widened(&self) -> BigUint {
        match &self.0 {
            Form::Big(value) => (**value).clone(),
            Form::Small { .. } => self.to_u128().unwrap_or_default().into(),
        }
    }

    pub(crate) fn from_decimal(digits: &str) -> Option<Self> {
        let plain = digits.bytes().all(|byte| byte.is_ascii_digit());
        digits.parse().ok().filter(|_| plain).map(Self::normalised)
    }

    /// Multiplies as a tree, which keeps the operands balanced: that matters with thousands of them.
    pub(crate) fn product(factors: Vec<Self>) -> Self {
        let product = factors.into_iter().tree_reduce(|mut product, factor| {
            product *= &factor;
            product
        });
        product.unwrap_or(Self::ONE)
    }

    pub(crate) fn div_rem(&self, divisor: u64) -> (Self, u64) {
        let value = self.widened();
        (Self::normalised(&value / divisor), u64::try_from(value % divisor).unwrap_or_default())
    }

    #[inline]
    pub(crate) fn times(&self, other: &Self) -> Self {
        let mut product = self.clone();
        product *= other;
        product
    }

    pub(crate) fn sum(terms: impl Iterator<Item = Self>) -> Self {
        terms.fold(Self::ZERO, |mut sum, term| {
            sum += &term;
            sum
        })
    }

    /// `other` must be no greater.
    pub(crate) fn minus(&self, other: &Self) -> Self {
        match (self.to_u128(), other.to_u128()) {
            (Some(value), Some(other)) => Self::small(value - other),
            _ => Self::normalised(self.widened() - other.widened()),
        }
    }

    pub(crate) fn div_rem_by(&self, divisor: &Self) -> (Self, Self) {
        if *divisor == Self::ONE {
            return (self.clone(), Self::ZERO);
        }
        let quotient = self.divided_by(divisor);
        let remainder = self.minus(&quotient.times(divisor));
        (quotient, remainder)
    }

    /// A smaller number, each equally likely, from random words. This must not be 0.
    pub(crate) fn drawn_below(&self, words: &mut impl Iterator<Item = u64>) -> Self {
        let bound = self.widened();
        let length = bound.bits().div_ceil(32);
        loop {
            let digits = words.by_ref().take(length as usize).map(|word| word as u32).collect();
            let drawn = BigUint::new(digits) >> (32 * length - bound.bits());
            if drawn < bound {
                return Self::normalised(drawn);
            }
        }
    }

    /// The natural logarithm.
    pub(crate) fn ln(&self) -> f64 {
        let Form::Big(value) = &self.0 else { return self.to_f64().ln() };
        let dropped = value.bits() - 64;
        Self::normalised(&**value >> dropped).ln() + dropped as f64 * std::f64::consts::LN_2
    }

    /// Rounds down.
    pub(crate) fn divided_by(&self, divisor: &Self) -> Self {
        match (self.to_u128(), divisor.to_u128()) {
            (Some(value), Some(divisor)) => Self::small(value / divisor),
            _ => Self::normalised(self.widened() / divisor.widened()),
        }
    }

    /// Roughly, and no more than 2¹²⁸.
    pub(crate) fn to_f64(&self) -> f64 {
        self.to_u128().unwrap_or(u128::MAX) as f64
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        const ALLOCATIONS: usize = 64;
        match &self.0 {
            Form::Big(value) => ALLOCATIONS + value.bits() as usize / 8,
            Form::Small { .. } => 0,
        }
    }

    /// Whether there are no solutions.
    pub fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    /// The value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        match self.0 {
            Form::Small { low, high } => Some(u128::from(high) << 64 | u128::from(low)),
            Form::Big(_) => None,
        }
    }
}

impl Default for Count {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<u64> for Count {
    fn from(value: u64) -> Self {
        Self::small(value.into())
    }
}

impl AddAssign<&Count> for Count {
    #[inline]
    fn add_assign(&mut self, other: &Count) {
        let small = self.to_u128().zip(other.to_u128()).and_then(|(a, b)| a.checked_add(b));
        match (small, &mut self.0, &other.0) {
            (Some(sum), ..) => *self = Self::small(sum),
            (None, Form::Big(own), Form::Big(added)) => **own += &**added,
            _ => *self = Self::normalised(self.widened() + other.widened()),
        }
    }
}

impl MulAssign<&Count> for Count {
    #[inline]
    fn mul_assign(&mut self, other: &Count) {
        if *other != Self::ONE {
            let small = self.to_u128().zip(other.to_u128()).and_then(|(a, b)| a.checked_mul(b));
            *self = small.map_or_else(|| Self::normalised(self.widened() * other.widened()), Self::small);
        }
    }
}

impl Ord for Count {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.to_u128(), other.to_u128()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.widened().cmp(&other.widened()),
        }
    }
}

impl PartialOrd for Count {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_u128() {
            Some(value) => value.fmt(formatter),
            None => self.widened().fmt(formatter),
        }
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_crosses_128_bits_both_ways() {
        let mut count = Count::small(u128::MAX);
        count += &Count::ONE;
        assert_eq!(Some(&count), Count::from_decimal("340282366920938463463374607431768211456").as_ref());
        assert!(count > Count::small(u128::MAX));
        count *= &Count::ZERO;
        assert!(count.is_zero());
    }

    #[test]
    fn only_plain_digits_are_a_count() {
        for text in ["", "+1", "-1", "1_000", "1e3"] {
            assert_eq!(Count::from_decimal(text), None, "{text}");
        }
    }
}
