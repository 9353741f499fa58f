//! Regions of a flat board and the rules on their numbers, for every kind of puzzle that has them.

mod name;
pub mod read;

use std::fmt;

pub use name::RegionName;

/// What the digits in a region must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Add up to exactly this.
    Sum(i64),
    /// Add up to less than this.
    Less(i64),
    /// Add up to more than this.
    Greater(i64),
    /// Multiply to this.
    Product(i64),
    /// Give this when all the others are taken from the largest.
    Difference(i64),
    /// Give this when the largest is divided by all the others.
    Quotient(i64),
    /// All be equal.
    Equal,
    /// All be different.
    Different,
    /// Be 1 to the number of the cells, each once.
    OneToN,
    /// Increase, in the order in which the cells are listed.
    Increasing,
    /// Not touch an equal digit, even at a corner. Zeros may touch.
    Apart,
    /// Add up to the same as every other region whose rule has this number.
    SharedSum(u32),
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sum(target) => write!(out, "sum {target}"),
            Self::Less(target) => write!(out, "less than {target}"),
            Self::Greater(target) => write!(out, "more than {target}"),
            Self::Product(target) => write!(out, "product {target}"),
            Self::Difference(target) => write!(out, "difference {target}"),
            Self::Quotient(target) => write!(out, "quotient {target}"),
            Self::Equal => write!(out, "all equal"),
            Self::Different => write!(out, "all different"),
            Self::OneToN => write!(out, "1 to n"),
            Self::Increasing => write!(out, "increasing"),
            Self::Apart => write!(out, "no two touch"),
            Self::SharedSum(_) => write!(out, "same sum"),
        }
    }
}
