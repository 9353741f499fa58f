//! Gomory's mixed-integer cuts (1960), worked out in whole numbers. Add up whole multiples of some constraints, and
//! look at the result modulo a divisor: since options are whole, the totals cannot all be at their nearest bounds.
//!
//! Any multiples give a true cut, so floating point may suggest them.

use itertools::Itertools;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::Point;
use crate::engine::costs::relaxation::{Cut, Relaxation};
use crate::engine::{Budgeted, Run};
use crate::jagged::Jagged;
use crate::sorting::InOrder;

/// Multiples from the tableau must have a common denominator no larger than this.
const LARGEST_DENOMINATOR: i64 = 64;
/// And their constraints must have no more terms than this, or the cut would hardly be short.
const MOST_TERMS: usize = 1 << 14;
/// No product of three of these overflows, even added up over all the terms.
const LARGEST_AMOUNT: i64 = 1 << 24;
/// A sum is tried modulo so many of its amounts, each with up to so many other constraints.
const DIVISORS: usize = 4;
const HELPERS: usize = 3;
/// How far a cut must be from the fractions.
const LEAST_DISTANCE: f64 = 0.01;

/// Whole multiples of constraints, by their places. Those of the problem's own are the same in every round.
#[derive(PartialEq, Eq, Hash, Clone)]
pub struct Combination {
    multiples: Vec<(usize, i64)>,
    divisor: i64,
}

pub struct Rounder<'r> {
    relaxation: &'r Relaxation,
    /// By place of a constraint.
    pub terms: Jagged<(u32, i64)>,
    /// By place of an option, and of a constraint.
    pub fractions: Vec<f64>,
    totals: Vec<f64>,
}

impl<'r> Rounder<'r> {
    pub fn new(relaxation: &'r Relaxation, point: &Point) -> Self {
        let mut fractions = vec![0.0; relaxation.options.len()];
        let mut totals = vec![0.0; relaxation.constraints.len()];
        for &(option, fraction) in point.support {
            let place = relaxation.options.partition_point(|&other| other < option);
            fractions[place] = fraction;
            relaxation.for_each_term(place, |at, amount| totals[at] += fraction * amount as f64);
        }
        Self { relaxation, terms: relaxation.by_constraint(), fractions, totals }
    }

    /// `None` unless the multiples, which are by number, have a small common denominator.
    pub fn of_tableau(&self, multiples: &[(usize, f64)]) -> Option<Combination> {
        let is_whole = |value: f64| (value - value.round()).abs() < 1e-7;
        let mut divisor = 1;
        for &(_, multiple) in multiples {
            divisor *= (1..=LARGEST_DENOMINATOR / divisor)
                .find(|factor| is_whole(multiple * (factor * divisor) as f64))?;
        }
        let multiples = multiples.iter().filter_map(|&(number, multiple)| {
            let at = self.relaxation.constraints.binary_search_by_key(&number, |own| own.number).ok()?;
            Some((at, ((multiple * divisor as f64).round() as i64).rem_euclid(divisor)))
                .filter(|term| term.1 != 0)
        });
        let multiples = multiples.collect_vec();
        let terms: usize = multiples.iter().map(|&(at, _)| self.terms[at].len()).sum();
        (terms <= MOST_TERMS).then_some(Combination { multiples, divisor })
    }

    /// A sum modulo each of its commonest amounts, with the counts that cancel most of the remainders. So hours in shifts
    /// of 8 and 10, and a limit on the long ones, tell how many shifts there must be.
    pub fn of_sum(&self, at: usize, run: &mut Run) -> Budgeted<Vec<Combination>> {
        let amounts = self.terms[at].iter().map(|term| term.1.abs()).filter(|&amount| amount > 1).in_order();
        let divisors = amounts.dedup_with_count().in_order_by(|&(count, _)| !count).take(DIVISORS);
        let mut combinations = Vec::new();
        for (_, divisor) in divisors {
            let mut combination = Combination { multiples: vec![(at, 1)], divisor };
            for _ in 0..HELPERS {
                let Some(helper) = self.best_helper(&combination, run)? else { break };
                combination.multiples.push(helper);
            }
            combinations.push(combination);
        }
        Ok(combinations)
    }

    /// The multiple of another constraint, with amounts of 1 and -1, that leaves the fewest options with a remainder, if that is
    /// fewer than now.
    fn best_helper(&self, combination: &Combination, run: &mut Run) -> Budgeted<Option<(usize, i64)>> {
        let mut cancellations = Vec::new();
        for (place, amount) in self.added_up(&combination.multiples, run)? {
            let remainder = amount.rem_euclid(combination.divisor.into()) as i64;
            self.relaxation.for_each_term(place, |at, own| {
                if remainder != 0 && own != 0 && self.relaxation.constraints[at].unit == 1 {
                    cancellations.push((at, -remainder * own));
                }
            });
        }
        run.pace(32 * cancellations.len() as u64)?;
        let gains = cancellations.into_iter().in_order().dedup_with_count();
        let gains = gains
            .map(|(cancelled, helper)| (2 * cancelled as i64 - self.terms[helper.0].len() as i64, helper));
        Ok(gains.filter(|gain| gain.0 > 0).max().map(|(_, helper)| helper))
    }

    /// The amounts by place of an option, ascending.
    fn added_up(&self, multiples: &[(usize, i64)], run: &mut Run) -> Budgeted<Vec<(usize, i128)>> {
        let mut amounts = FxHashMap::<usize, i128>::default();
        for &(at, multiple) in multiples {
            run.pace(24 * self.terms[at].len() as u64)?;
            for &(place, amount) in &self.terms[at] {
                *amounts.entry(place as usize).or_default() += i128::from(multiple) * i128::from(amount);
            }
        }
        Ok(amounts.into_iter().filter(|term| term.1 != 0).in_order().collect())
    }

    /// The cut of a combination, and its distance from the fractions, if it cuts them off.
    pub fn cut(
        &self,
        Combination { multiples, divisor }: &Combination,
        run: &mut Run,
    ) -> Budgeted<Option<(f64, Cut)>> {
        let Relaxation { constraints, options, .. } = self.relaxation;
        if *divisor > LARGEST_AMOUNT || multiples.iter().any(|&(at, _)| constraints[at].unit > LARGEST_AMOUNT)
        {
            return Ok(None);
        }
        // Each option and each total is its nearest bound, plus or minus a whole offset that is not negative.
        let of_options = self.added_up(multiples, run)?.into_iter().map(|(place, amount)| Offset {
            variable: Variable::Option(place),
            amount,
            bound: (self.fractions[place] > 0.5).into(),
            sign: if self.fractions[place] > 0.5 { -1 } else { 1 },
            value: self.fractions[place],
        });
        let of_totals = multiples.iter().map(|&(at, multiple)| {
            let (own, value) = (constraints[at], self.totals[at]);
            let (bound, sign) =
                if 2.0 * value > own.low as f64 + own.high as f64 { (own.high, -1) } else { (own.low, 1) };
            let sign = if own.low == own.high { 0 } else { sign };
            Offset {
                variable: Variable::Total(at),
                amount: (-multiple).into(),
                bound: bound.into(),
                sign,
                value,
            }
        });
        let offsets = of_options.chain(of_totals).collect_vec();

        // The offsets must make up the remainder `wanted`, by going up to it or down to it. So the sum of each offset times its
        // `weight` is at least `wanted * (divisor - wanted)`, and that is the cut.
        let divisor = i128::from(*divisor);
        let wanted =
            (-offsets.iter().map(|offset| offset.amount * offset.bound).sum::<i128>()).rem_euclid(divisor);
        let weight = |offset: &Offset| {
            let remainder = (offset.amount * offset.sign).rem_euclid(divisor);
            (remainder * (divisor - wanted)).min((divisor - remainder) * wanted)
        };
        let size = |offset: &Offset| weight(offset) as f64 * (offset.value - offset.bound as f64).abs();
        let violation = (wanted * (divisor - wanted)) as f64 - offsets.iter().map(size).sum::<f64>();
        if violation <= 0.0 {
            return Ok(None);
        }

        let (mut amounts, mut high) = (FxHashMap::<usize, i128>::default(), -wanted * (divisor - wanted));
        for offset in &offsets {
            let factor = -weight(offset) * offset.sign;
            high += factor * offset.bound;
            match offset.variable {
                Variable::Option(place) => *amounts.entry(place).or_default() += factor,
                Variable::Total(at) => self.terms[at].iter().for_each(|&(place, amount)| {
                    *amounts.entry(place as usize).or_default() += factor * i128::from(amount);
                }),
            }
        }
        let amounts = amounts.into_iter().filter(|term| term.1 != 0).in_order().collect_vec();
        let common = amounts.iter().fold(0, |common: i128, term| common.gcd(&term.1)).max(1);
        let length = amounts.iter().map(|term| term.1 as f64 * term.1 as f64).sum::<f64>().sqrt();
        let narrow = |value: i128, limit: i64| i64::try_from(value).ok().filter(|value| value.abs() <= limit);
        let amounts = amounts
            .iter()
            .map(|&(place, amount)| Some((options[place], narrow(amount / common, LARGEST_AMOUNT)?)));
        let cut = amounts
            .collect::<Option<_>>()
            .zip(narrow(high.div_euclid(common), LARGEST_AMOUNT * LARGEST_AMOUNT));
        let cut = cut.map(|(amounts, high)| (violation / length, Cut { amounts, high }));
        Ok(cut.filter(|(distance, _)| *distance >= LEAST_DISTANCE))
    }
}

enum Variable {
    Option(usize),
    Total(usize),
}

/// One term of an equation whose terms add up to nothing.
struct Offset {
    variable: Variable,
    amount: i128,
    bound: i128,
    /// The way that the variable can leave the bound, or 0.
    sign: i128,
    value: f64,
}
