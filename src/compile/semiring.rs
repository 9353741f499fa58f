//! What the cache and the frontier work out for a set of solutions: its size, or a [circuit](super::Circuit) that has them all.

use crate::count::Count;
use crate::engine::Budgeted;
use crate::problem::OptionId;

/// Stands for a set of partial solutions.
pub trait Value: Clone + PartialEq {
    /// The set without any.
    const ZERO: Self;
    /// The set of just the empty one.
    const ONE: Self;

    fn heap_bytes(&self) -> usize {
        0
    }
}

pub trait Semiring {
    type Value: Value;

    /// Whether the order of the terms shows in the result, so that it must not be a hash table's.
    const IS_ORDERED: bool = false;

    fn count<'a>(&'a self, value: &'a Self::Value) -> &'a Count;

    /// The one way to take all these options.
    fn all_of(&mut self, options: &[OptionId]) -> Self::Value;

    /// The ways to take one of these options.
    fn any_of(&mut self, options: &[OptionId]) -> Self::Value;

    /// Adds the ways to join one of each of two sets. A total must have all its terms before it is a factor.
    fn add_product(&mut self, total: &mut Self::Value, one: &Self::Value, other: &Self::Value);

    /// A total with one term so far.
    fn new_total(&mut self, one: &Self::Value, other: &Self::Value) -> Self::Value {
        let mut total = Self::Value::ZERO;
        self.add_product(&mut total, one, other);
        total
    }

    /// The ways to join one of each of these sets. The result may be one of them, so nothing may be added to it.
    fn product(&mut self, factors: Vec<Self::Value>) -> Self::Value;

    /// Breaks off, as if its budget were spent, once it has outgrown its memory.
    fn check_room(&self) -> Budgeted {
        Ok(())
    }
}

pub struct Counts;

impl Value for Count {
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;

    fn heap_bytes(&self) -> usize {
        self.heap_bytes()
    }
}

impl Semiring for Counts {
    type Value = Count;

    fn count<'a>(&'a self, value: &'a Count) -> &'a Count {
        value
    }

    #[inline]
    fn all_of(&mut self, _: &[OptionId]) -> Count {
        Count::ONE
    }

    fn any_of(&mut self, options: &[OptionId]) -> Count {
        (options.len() as u64).into()
    }

    #[inline]
    fn add_product(&mut self, total: &mut Count, one: &Count, other: &Count) {
        if *other == Count::ONE { *total += one } else { *total += &one.times(other) }
    }

    #[inline]
    fn new_total(&mut self, one: &Count, other: &Count) -> Count {
        one.times(other)
    }

    fn product(&mut self, factors: Vec<Count>) -> Count {
        Count::product(factors)
    }
}
