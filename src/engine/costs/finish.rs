//! Hands what is left to the dense search, with reduced costs for costs and the prices as they stand.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::bound::Bound;
use super::relaxation::Relaxation;
use crate::engine::dense::Priced;
use crate::jagged::Jagged;
use crate::problem::{ItemId, OptionId, Problem};

pub struct Finish {
    pub priced: Priced,
    /// By option there; `None` for one that stands for leaving an item uncovered.
    pub options: Vec<Option<OptionId>>,
    /// The binary places that were dropped from the reduced costs, which only lowers them.
    pub shift: u32,
}

impl Finish {
    /// Takes the options whose reduced cost is within `gap`. `None` if there are sums, or room for several covers.
    pub fn new(problem: &Problem, relaxation: &Relaxation, bound: &Bound, gap: i128) -> Option<Self> {
        let Relaxation { options, constraints, amounts, .. } = relaxation;
        let is_plain = amounts.values().is_empty() && constraints.iter().all(|own| own.high == 1);
        (is_plain && bound.reduced_costs.iter().all(|&cost| cost >= 0)).then_some(())?;
        let priced = || constraints.iter().zip(&bound.prices);
        let mut is_required =
            priced().map(|(own, &price)| price < 0 || problem.is_primary(ItemId::new(own.number))).collect_vec();
        let slacks = priced().enumerate().filter(|&(at, (own, _))| own.low == 0 && is_required[at]);
        let slacks = slacks.map(|(at, (_, price))| (-price, Err(at as u32)));
        let sorted = bound.reduced_costs.iter().copied().zip(options.iter().copied().map(Ok)).chain(slacks);
        let sorted = sorted.filter(|&(cost, _)| cost <= gap).sorted_unstable().collect_vec();

        let mut places: FxHashMap<_, _> = constraints.iter().map(|own| own.number).zip(0..).collect();
        let mut entries = Jagged::default();
        for &(_, option) in &sorted {
            match option {
                Err(place) => entries.push([(place, 0)]),
                Ok(option) => entries.push(problem.entries(option).iter().map(|entry| {
                    let next = places.len() as u32;
                    (*places.entry(entry.item.index()).or_insert(next), entry.colour_code)
                })),
            }
        }
        is_required.resize(places.len(), false);
        let shift = gap.max(1).ilog2().saturating_sub(60);
        let costs = sorted.iter().map(|(cost, _)| (cost >> shift) as i64).collect();
        let options = sorted.into_iter().map(|(_, option)| option.ok()).collect();
        Some(Self { priced: Priced { costs, entries, is_required }, options, shift })
    }
}
