//! The bound that some prices give, worked out exactly.

use itertools::Itertools;

use super::Programme;
use super::relaxation::Relaxation;
use crate::engine::sets::bitset;
use crate::engine::sparse::{State, Trail};
use crate::engine::{Budgeted, Run, Technique};

/// In the bound's binary places. With the limits on costs and terms, no total then passes 2¹²².
const HIGHEST_PRICE: f64 = (1_u128 << 92) as f64;

pub struct Bound {
    /// No solution costs less.
    pub least: i128,
    /// By place in the relaxation. Taking an option adds at least this much, and leaving it out at least the negative.
    pub reduced_costs: Vec<i128>,
    pub prices: Vec<i128>,
    /// All these count in so many binary places.
    binary_places: u32,
}

impl Bound {
    /// The relaxation below a trail, and its bound. `None` if some constraint is out of reach.
    pub fn below(
        programme: &Programme,
        trail: &Trail,
        prices: &[f64],
        run: &mut Run,
    ) -> Budgeted<Option<(Relaxation, Self)>> {
        let Some(relaxation) = programme.whole.below(trail, &[]) else { return Ok(None) };
        run.pace(6 * relaxation.size() + 2 * prices.len() as u64)?;
        let bound = Self::new(programme, &relaxation, programme.cost_of(&trail.chosen), prices);
        Ok(Some((relaxation, bound)))
    }

    /// For solutions that have `spent` so much already. The prices, by number of the constraints, may be any numbers at all.
    pub fn new(programme: &Programme, relaxation: &Relaxation, spent: i64, prices: &[f64]) -> Self {
        let Relaxation { costs, constraints, covers, amounts, .. } = relaxation;
        let binary_places = programme.binary_places;
        let exact = |cost: i64| i128::from(cost) << binary_places;
        let prices = constraints.iter().map(|own| {
            let price =
                (prices[own.number] * (1_u128 << binary_places) as f64).clamp(-HIGHEST_PRICE, HIGHEST_PRICE);
            let price = if own.unit == 1 { price as i128 } else { price as i128 / i128::from(own.unit) };
            if own.is_count && own.low == 0 { price.min(0) } else { price }
        });
        let mut prices: Vec<_> = prices.collect();
        let reduced = |place: usize, prices: &[i128]| {
            let left = covers[place].iter().fold(exact(costs[place]), |left, &at| left - prices[at as usize]);
            amounts[place]
                .iter()
                .fold(left, |left, &(at, amount)| left - prices[at as usize] * i128::from(amount))
        };
        // Lowering the price of an item with room for one loses no more than it gains, and may help other options too.
        for place in 0..costs.len() {
            let lack = reduced(place, &prices).min(0);
            let single =
                covers[place].iter().filter(|_| lack < 0).find(|&&at| constraints[at as usize].high == 1);
            if let Some(price) = single.map(|&at| &mut prices[at as usize]) {
                *price = (*price + lack).max(-(HIGHEST_PRICE as i128));
            }
        }
        let reduced_costs: Vec<_> = (0..costs.len()).map(|place| reduced(place, &prices)).collect();
        let priced = constraints
            .iter()
            .zip(&prices)
            .map(|(own, &price)| price * i128::from(if price < 0 { own.high } else { own.low }));
        let least = priced.chain(reduced_costs.iter().map(|&cost| cost.min(0))).sum::<i128>();
        Self { least: exact(spent) + least, reduced_costs, prices, binary_places }
    }

    /// Reduced-cost fixing: rules out an option if no solution within the allowance has it, and takes it if each has.
    /// False at a conflict.
    pub fn fix(&self, state: &mut State, relaxation: &Relaxation, allowance: i64, run: &mut Run) -> bool {
        let (trail, gap) = (&mut state.trail, self.gap(allowance));
        let priced = || relaxation.options.iter().copied().zip(&self.reduced_costs);
        let (live, dear) = (trail.live_count(), priced().filter(|&(_, &cost)| cost > gap).map(|dear| dear.0));
        if gap < 0 || trail.conflict().is_some() {
            return false;
        }
        trail.rule_out_all(bitset(dear, trail.index.problem.options().len()));
        // Sorted only if an option is no longer live, which is rare at a node.
        let mut chosen = None;
        for (option, _) in priced().filter(|&(_, &cost)| -cost > gap) {
            if trail.conflict().is_some() {
                return false;
            }
            if trail.is_live(option) {
                trail.choose(option);
                continue;
            }
            let chosen =
                chosen.get_or_insert_with(|| trail.chosen.iter().copied().sorted_unstable().collect_vec());
            if chosen.binary_search(&option).is_err() {
                return false;
            }
        }
        if trail.live_count() < live {
            run.work.note(Technique::CostFixing);
        }
        true
    }

    /// How far an allowance is above it.
    pub fn gap(&self, allowance: i64) -> i128 {
        (i128::from(allowance) << self.binary_places) - self.least
    }

    /// The bound, a price or a reduced cost, in units of cost.
    pub fn roughly(&self, exact: i128) -> f64 {
        exact as f64 / (1_u128 << self.binary_places) as f64
    }

    /// The least whole cost, or near enough if it is beyond all costs.
    pub fn rounded_up(&self) -> i64 {
        (-(-self.least >> self.binary_places)).clamp(-1 << 62, 1 << 62) as i64
    }
}
