//! About how many solutions there are, from the rounds of a population of dives.

use std::f64::consts::LN_10;
use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::count::Count;
use crate::split::dives::{Round, log_sum};

/// About how many solutions a puzzle has, and how long counting them would take; see
/// [`Solver::estimate`](crate::Solver::estimate). A figure past 10³⁰⁸ is infinite as a float, but is still displayed.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    pub(crate) solutions: Magnitude,
    pub(crate) low: Magnitude,
    pub(crate) high: Magnitude,
    pub(crate) seconds: Magnitude,
    exact: Option<Count>,
}

/// A number of any size, as its natural logarithm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Magnitude(pub f64);

impl Magnitude {
    /// In so many significant digits, which `round` makes whole.
    pub fn to_digits(self, digits: usize, round: fn(f64) -> f64) -> String {
        if !self.0.is_finite() {
            return self.0.exp().to_string();
        }
        let (mut exponent, scale) = ((self.0 / LN_10).floor(), 10_f64.powi(digits as i32 - 1));
        let mut leading = round((self.0 - exponent * LN_10).exp() * scale) / scale;
        if leading >= 10.0 {
            (leading, exponent) = (leading / 10.0, exponent + 1.0);
        }
        match exponent {
            -3.0..4.0 => format!(
                "{:.*}",
                (digits as f64 - 1.0 - exponent).max(0.0) as usize,
                leading * 10_f64.powf(exponent)
            ),
            _ => format!("{leading:.*}e{exponent}", digits - 1),
        }
    }
}

impl Estimate {
    pub(super) fn of_count(count: &Count, seconds: f64) -> Self {
        let solutions = Magnitude(count.ln());
        Self {
            solutions,
            low: solutions,
            high: solutions,
            seconds: Magnitude(seconds.ln()),
            exact: Some(count.clone()),
        }
    }

    /// From at least two rounds, whose solutions count in units of 1 over `scale` and come on top of those `counted`.
    pub(super) fn of_rounds(rounds: &[Round], scale: u64, counted: &Count, seconds: Magnitude) -> Self {
        let middle = mean(rounds, |round| round.solutions);
        let (total, degrees) =
            (rounds.iter().map(|round| round.population as f64).sum::<f64>(), rounds.len() as f64 - 1.0);
        let squares =
            rounds.iter().map(|round| round.population as f64 * (round.solutions - middle).exp_m1().powi(2));
        // Student's quantile for 95%, to within a few hundredths from three degrees of freedom on.
        let quantile = 1.96 + 2.4 / degrees + 3.6 / (degrees * degrees);
        let margin = quantile * (squares.sum::<f64>() / (degrees * total)).sqrt();

        // If rounds differ by whole factors, most of the mean is in ones too rare to have been met. Their logarithms
        // are about normal, so the spread of the upper half says how much that may be (Cox).
        let logarithms = rounds.iter().map(|round| round.solutions).sorted_by(f64::total_cmp).collect_vec();
        let upper = &logarithms[(rounds.len() - 1) / 2..];
        let variance =
            upper.iter().map(|own| (own - upper[0]).powi(2)).sum::<f64>() / (upper.len() - 1) as f64;
        let skewed =
            upper[0] + variance / 2.0 + quantile * ((variance + variance * variance / 2.0) / degrees).sqrt();
        let (low, high) = match logarithms.iter().filter(|own| own.is_finite()).count() {
            0 | 1 => (f64::NEG_INFINITY, f64::INFINITY),
            _ if variance > 1.0 && variance.is_finite() => {
                (middle - margin * variance.sqrt(), skewed.max(middle + margin))
            }
            _ => (middle - margin, middle + margin),
        };
        let [solutions, low, high] =
            [middle, low, high].map(|left| Magnitude(log_sum(counted.ln(), left - (scale as f64).ln())));
        Self { solutions, low, high, seconds, exact: None }
    }

    /// The best guess at the number of solutions.
    pub fn solutions(&self) -> f64 {
        self.exact.as_ref().and_then(Count::to_u128).map_or(self.solutions.0.exp(), |count| count as f64)
    }

    /// An interval that holds the number about 95 times in 100. It has no upper end if hardly any dive met a solution.
    pub fn interval(&self) -> RangeInclusive<f64> {
        if self.exact.is_some() {
            self.solutions()..=self.solutions()
        } else {
            self.low.0.exp()..=self.high.0.exp()
        }
    }

    /// Roughly how long the same solver would take to [count](crate::Solver::count).
    pub fn seconds(&self) -> f64 {
        self.seconds.0.exp()
    }

    /// The number itself, if there was time to count.
    pub fn exact(&self) -> Option<&Count> {
        self.exact.as_ref()
    }

    /// The guess, and the ends of the interval rounded outwards.
    pub(crate) fn figures(&self) -> [String; 3] {
        match &self.exact {
            Some(count) => std::array::from_fn(|_| count.to_string()),
            None => [
                self.solutions.to_digits(3, f64::round),
                self.low.to_digits(3, f64::floor),
                self.high.to_digits(3, f64::ceil),
            ],
        }
    }
}

/// The number of solutions and the interval, as in `about 1.48e7 (95%: 1.45e7 to 1.51e7)`.
impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [solutions, low, high] = self.figures();
        match self.exact {
            Some(_) => write!(out, "exactly {solutions}"),
            None if self.high.0.is_finite() => write!(out, "about {solutions} (95%: {low} to {high})"),
            None => write!(out, "unknown (too few dives met a solution)"),
        }
    }
}

/// The logarithm of the mean of one figure, in which each round counts by its population.
pub(super) fn mean(rounds: &[Round], figure: impl Fn(&Round) -> f64) -> f64 {
    let total = rounds
        .iter()
        .map(|round| figure(round) + (round.population as f64).ln())
        .fold(f64::NEG_INFINITY, log_sum);
    total - (rounds.iter().map(|round| round.population).sum::<usize>() as f64).ln()
}

#[test]
fn magnitudes_round_as_asked_at_any_size() {
    let shown =
        |log: f64| [f64::floor, f64::round, f64::ceil].map(|round| Magnitude(log).to_digits(3, round));
    assert_eq!(shown(14_772_512_f64.ln()), ["1.47e7", "1.48e7", "1.48e7"]);
    assert_eq!(shown(9996.0_f64.ln()), ["9990", "1.00e4", "1.00e4"]);
    assert_eq!(shown(0.02341_f64.ln()), ["0.0234", "0.0234", "0.0235"]);
    assert_eq!(shown(1000.5 * LN_10)[1], "3.16e1000");
    assert_eq!([f64::NEG_INFINITY, f64::INFINITY].map(|log| shown(log)[1].clone()), ["0", "inf"]);
}

#[test]
fn intervals_hold_the_mean_about_as_often_as_they_say() {
    use crate::scramble::noise;

    for spread in [0.2, 1.0, 3.0_f64] {
        let holds = |trial: &u64| {
            let normal = |round: usize| {
                (0..12).map(|term| (noise(*trial, 12 * round + term) % 1000) as f64 / 999.0).sum::<f64>()
                    - 6.0
            };
            let round = |round| Round {
                population: 1,
                solutions: spread * normal(round) - spread * spread / 2.0,
                nodes: 0.0,
            };
            Estimate::of_rounds(&(0..14).map(round).collect_vec(), 1, &Count::ZERO, Magnitude(0.0))
                .interval()
                .contains(&1.0)
        };
        let held = (0..1000).filter(holds).count();
        assert!((880..1000).contains(&held), "{held} of 1000 at {spread}");
    }
}
