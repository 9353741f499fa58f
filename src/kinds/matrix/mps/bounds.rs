//! The values that a variable of an MPS file may take.

use super::fields::Extended;
use crate::error::{Error, Result};
use crate::problem::Decimal;

const ZERO: Extended = Extended::Finite(Decimal::ZERO);
const ONE: Extended = Extended::Finite(Decimal::ONE);

pub struct Domain {
    is_integer: bool,
    low: Extended,
    high: Extended,
    /// The byte of the file at which it was last bounded.
    pub bounded_at: Option<usize>,
}

impl Domain {
    pub fn new(is_integer: bool) -> Self {
        Self { is_integer, low: ZERO, high: Extended::Infinity, bounded_at: None }
    }

    /// Whether a bound of this kind, in capitals, has a value. `None` if there is no such kind.
    pub fn takes_value(kind: &str) -> Option<bool> {
        match kind {
            "UP" | "LO" | "FX" | "UI" | "LI" | "SC" | "SI" => Some(true),
            "BV" | "FR" | "MI" | "PL" => Some(false),
            _ => None,
        }
    }

    /// `value` is `None` only if the kind takes none.
    pub fn bound(&mut self, kind: &str, value: Option<Extended>, name: &str) -> Result<()> {
        self.is_integer |= matches!(kind, "UI" | "LI" | "BV");
        match (kind, value) {
            ("UP" | "UI", Some(value)) => self.high = value,
            ("LO" | "LI", Some(value)) => self.low = value,
            ("FX", Some(value)) => (self.low, self.high) = (value, value),
            ("BV", _) => (self.low, self.high) = (ZERO, ONE),
            ("FR", _) => (self.low, self.high) = (Extended::MinusInfinity, Extended::Infinity),
            ("MI", _) => self.low = Extended::MinusInfinity,
            ("PL", _) => self.high = Extended::Infinity,
            _ => return Err(refusal(name, "is semi-continuous")),
        }
        Ok(())
    }

    /// `None` if it may be 0 or 1, and else whether it must be 1. An integer without bounds is 0 or 1, as most solvers have it.
    pub fn fixed_value(&self, name: &str) -> Result<Option<bool>> {
        let may_be = |value: i64| (self.low..=self.high).contains(&Extended::Finite(value.into()));
        match (may_be(0), may_be(1)) {
            _ if self.is_integer && self.bounded_at.is_none() => Ok(None),
            _ if !self.is_integer && self.low < self.high => Err(refusal(name, "is continuous")),
            _ if may_be(-1) || may_be(2) => Err(refusal(name, "may be a whole number other than 0 and 1")),
            (false, false) => Err(refusal(name, "can be neither 0 nor 1")),
            (true, true) => Ok(None),
            (_, is_one) => Ok(Some(is_one)),
        }
    }
}

fn refusal(name: &str, fault: &str) -> Error {
    Error::invalid(
        format!("the variable `{name}` {fault}"),
        "every variable must be 0 or 1: give it a `BV` bound if it is, and otherwise use a general MIP solver",
    )
}
