//! What every search for the cheapest works on: the whole relaxation, and what is known of the costs that solutions can have.

use itertools::Itertools;
use num_integer::Integer;

use super::Shortlist;
use super::relaxation::{Cut, Relaxation};
use crate::engine::sparse::State;
use crate::problem::OptionId;

/// The simplex sees a typical cost as no more than this.
const LARGEST_TYPICAL_COST: f64 = 1e5;
/// A price needs so many binary places for a constraint's largest amount, and more for each digit of that amount.
const LEAST_BINARY_PLACES: u32 = 32;
/// The costs together may take up so many bits with their places. That leaves room for prices 65,000 times as high.
const BITS_FOR_COSTS: u32 = 76;

pub struct Programme {
    pub whole: Relaxation,
    /// What every solution costs besides its options.
    base: i64,
    /// Two solutions differ by a multiple of this.
    pub granule: i64,
    /// The cost of every solution is within these two.
    pub lower_bound: i64,
    pub upper_bound: i64,
    /// The simplex counts costs in these.
    pub unit: f64,
    /// Exact bounds are fixed-point numbers, with so many bits after the point.
    pub binary_places: u32,
}

impl Programme {
    /// For a root that has propagated as open. The costs are by option.
    pub fn new(State { trail, .. }: &State, costs: Vec<i64>, base: i64) -> Self {
        let mut live = trail.live_options().map(|option| costs[option.index()]).collect_vec();
        let spent = base + trail.chosen.iter().map(|option| costs[option.index()]).sum::<i64>();
        let granule = live.iter().fold(0, |divisor: i64, cost| divisor.gcd(cost)).max(1);
        let lower_bound = spent + live.iter().map(|&cost| cost.min(0)).sum::<i64>();
        live.sort_unstable();
        let dearest = live.iter().rev().take(trail.depth_left()).map(|&cost| cost.max(0));
        let upper_bound = spent + dearest.sum::<i64>();
        live.retain(|&cost| cost != 0);
        let typical = live.get(live.len() / 2).map_or(0.0, |cost| cost.abs() as f64);
        let unit = (typical / LARGEST_TYPICAL_COST).max(granule as f64);
        let whole = Relaxation::of(trail.index.problem, costs);
        Self {
            binary_places: binary_places(&whole, base),
            whole,
            base,
            granule,
            lower_bound,
            upper_bound,
            unit,
        }
    }

    /// The least difference in cost that matters, and that floating point can still tell.
    pub fn resolution(&self) -> f64 {
        (self.granule as f64).max(1e-6 * self.unit)
    }

    pub fn with_cuts(&self, cuts: &[Cut]) -> Self {
        Self { whole: self.whole.with_cuts(cuts), ..*self }
    }

    pub fn cost_of<'o>(&self, options: impl IntoIterator<Item = &'o OptionId>) -> i64 {
        self.base + options.into_iter().map(|option| self.whole.costs[option.index()]).sum::<i64>()
    }

    pub fn offer(&self, solution: &[OptionId], shortlist: &mut Shortlist) {
        shortlist.offer(self.cost_of(solution), solution.iter().copied());
    }

    /// The least cost that a solution can have, if it is at least this. Beyond all solutions, it is just beyond.
    pub fn attainable(&self, cost: i64) -> i64 {
        let cost = cost.min(self.upper_bound + 1);
        cost + (self.upper_bound - cost).rem_euclid(self.granule)
    }

    /// The most that a solution may cost, to get on the list.
    pub fn allowance(&self, shortlist: &Shortlist) -> i64 {
        self.attainable(shortlist.cutoff()) - self.granule
    }

    /// A bound in floating point that is likely to pass an allowance when it is worked out exactly.
    pub fn enough(&self, allowance: i64) -> f64 {
        allowance as f64 + (0.05 * self.resolution()).max(1e-14 * allowance.abs() as f64)
    }
}

fn binary_places(whole: &Relaxation, base: i64) -> u32 {
    let largest_amount = whole.constraints.iter().map(|own| own.unit).max().unwrap_or(1);
    let all_costs = whole.costs.iter().fold(base.abs() + 1, |total, cost| total + cost.abs());
    let wanted = LEAST_BINARY_PLACES + largest_amount.ilog2();
    wanted.min(BITS_FOR_COSTS - all_costs.ilog2()).max(LEAST_BINARY_PLACES)
}
