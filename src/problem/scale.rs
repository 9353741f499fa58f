//! How decimals become whole numbers: the costs, and each sum, are counted in the last decimal place that they use.

use super::{Decimal, Problem, SumId, SumRange};
use crate::error::Error;
use crate::limits;

/// The places of a finished problem.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Places {
    pub costs: u32,
    /// By sum.
    pub sums: Vec<u8>,
}

/// Numbers added without their signs, in the last place that any of them has. It is never past [`limits::SUM`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Magnitude {
    total: i64,
    /// The first number that has that place.
    pub finest: Decimal,
}

const _: () = assert!(limits::SUM as u64 == limits::COST);

impl Magnitude {
    /// Nothing yet, in the last place of this number.
    pub fn as_fine_as(finest: Decimal) -> Self {
        Self { total: 0, finest }
    }

    pub fn places(self) -> u32 {
        self.finest.places()
    }

    /// If the total is past the limit, the error is the number that sets the last place.
    #[inline]
    pub fn adding(self, number: Decimal) -> Result<Self, Decimal> {
        let finest = if number.places() > self.places() { number } else { self.finest };
        let earlier = i128::from(self.total) * i128::from(10_i64.pow(finest.places() - self.places()));
        let total = earlier + number.scaled(finest.places()).abs();
        if total > limits::SUM.into() { Err(finest) } else { Ok(Self { total: total as i64, finest }) }
    }
}

/// Says that something is past the limit when it is counted in the last place of this number.
pub fn too_large(what: &str, finest: Decimal) -> Error {
    let limit = Decimal::new(limits::SUM, finest.places());
    match finest.places() {
        0 => Error::too_large(what, limit),
        places => Error::too_large(format!("with {places} decimal places, as in {finest}, {what}"), limit)
            .advising("or round to fewer places"),
    }
}

/// The bounds of a sum, counted in this place. No total is past the limit, so a bound that leaves even more room is
/// drawn in to it, and an open end stays open. `None` if a bound asks for a total past the limit.
pub fn range([low, high]: [Decimal; 2], places: u32) -> Option<SumRange> {
    let limit = i128::from(limits::SUM);
    let (low, high) = (low.scaled(places).max(-limit), high.scaled(places).min(limit));
    (low <= high).then_some(SumRange { low: low as i64, high: high as i64 })
}

impl Problem {
    /// The most decimal places that any cost has. [`cost_of`](Self::cost_of) and a report's bound count in the last of
    /// them: in cents if there are two.
    pub fn cost_places(&self) -> u32 {
        self.places.costs
    }

    /// A cost or a bound in the units in which the costs were given.
    ///
    /// ```
    /// let problem: gavotte::Problem = "A B \n A |0.1 \n B |0.25".parse()?;
    /// let scaled = problem.cost_of(&problem.options().collect::<Vec<_>>());
    /// assert_eq!((scaled, problem.cost_places()), (35, 2));
    /// assert_eq!(problem.in_cost_units(scaled).to_string(), "0.35");
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn in_cost_units(&self, scaled: i64) -> Decimal {
        Decimal::new(scaled, self.cost_places())
    }

    /// The most decimal places that a sum's bounds and amounts have. [`sum_range`](Self::sum_range) and
    /// [`amounts_of`](Self::amounts_of) count in the last of them.
    ///
    /// # Panics
    /// If this problem has no such sum.
    pub fn sum_places(&self, sum: SumId) -> u32 {
        self.places.sums[sum.index()].into()
    }

    /// An amount or a bound of a sum in the units in which they were given.
    ///
    /// # Panics
    /// If this problem has no such sum.
    pub fn in_sum_units(&self, sum: SumId, scaled: i64) -> Decimal {
        Decimal::new(scaled, self.sum_places(sum))
    }
}
