//! Hands what is left to the dense search, with reduced costs for costs and the prices as they stand.

use itertools::Either::{Left, Right};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::bound::Bound;
use super::relaxation::Relaxation;
use crate::engine::dense::Priced;
use crate::engine::sparse::State;
use crate::engine::{Budgeted, Run};
use crate::jagged::Jagged;
use crate::problem::{ItemId, OptionId};

const MOST_OPTIONS: f64 = 1e5;
const MOST_BITS: usize = 1 << 24;

pub struct Finish<'b> {
    priced: Priced,
    /// By option of the dense search, that of the problem. `None` for a slack, which leaves an item uncovered.
    options: Vec<Option<OptionId>>,
    /// The binary places that were dropped from the reduced costs, which only lowers them.
    shift: u32,
    bound: &'b Bound,
}

impl<'b> Finish<'b> {
    /// Takes the options whose reduced cost is within `gap`. `None` if there are sums, room for several covers, or
    /// too many items.
    pub fn new(state: &State, relaxation: &Relaxation, bound: &'b Bound, gap: i128) -> Option<Self> {
        let (problem, options) = (state.trail.index.problem, &relaxation.options);
        // What the other constraints add to the cost is never negative, and is left out.
        let items = relaxation.constraints.partition_point(|own| own.number < problem.items().len());
        let constraints = &relaxation.constraints[..items];
        let is_plain = state.are_sums_settled() && constraints.iter().all(|own| own.high == 1);
        (is_plain && bound.reduced_costs.iter().all(|&cost| cost >= 0)).then_some(())?;
        let priced = || constraints.iter().zip(&bound.prices);
        let mut is_required = priced()
            .map(|(own, &price)| price < 0 || problem.is_primary(ItemId::new(own.number)))
            .collect_vec();
        let slacks = priced().enumerate().filter(|&(at, (own, _))| own.low == 0 && is_required[at]);
        let slacks = slacks.map(|(at, (_, price))| (-price, Right(at as u32)));
        let sorted = bound.reduced_costs.iter().copied().zip(options.iter().copied().map(Left)).chain(slacks);
        let sorted = sorted.filter(|&(cost, _)| cost <= gap).sorted_unstable().collect_vec();
        let fits = |items: usize| (sorted.len().saturating_mul(items) <= MOST_BITS).then_some(());
        fits(constraints.len())?;

        let mut places: FxHashMap<_, _> = constraints.iter().map(|own| own.number).zip(0..).collect();
        let mut entries = Jagged::default();
        for &(_, option) in &sorted {
            match option {
                Right(place) => entries.push([(place, 0)]),
                Left(option) => entries.push(problem.entries(option).iter().map(|entry| {
                    let next = places.len() as u32;
                    (*places.entry(entry.item.index()).or_insert(next), entry.colour_code)
                })),
            }
        }
        fits(places.len())?;
        is_required.resize(places.len(), false);
        let shift = gap.max(1).ilog2().saturating_sub(60);
        let costs = sorted.iter().map(|(cost, _)| (cost >> shift) as i64).collect();
        let options = sorted.into_iter().map(|(_, option)| option.left()).collect();
        Some(Self { priced: Priced { costs, entries, is_required }, options, shift, bound })
    }

    /// Shows `offer` every way to finish a solution that costs no more than the allowance, and perhaps a few others.
    /// `offer` returns the allowance from then on.
    pub fn search(
        &self,
        allowance: i64,
        offer: &mut dyn FnMut(&[OptionId]) -> i64,
        run: &mut Run,
    ) -> Budgeted {
        let budget = |allowance| (self.bound.gap(allowance) >> self.shift).max(-1) as i64;
        let mut appraise = |places: &[usize]| {
            budget(offer(&places.iter().filter_map(|&place| self.options[place]).collect_vec()))
        };
        self.priced.search(budget(allowance), &mut appraise, run)
    }
}

/// The most options that the dense search is tried on. It grows until about one try is lost for every ten forks.
#[derive(Clone)]
pub struct FinishLimit {
    options: f64,
    has_failed: bool,
}

impl FinishLimit {
    pub fn new(options: usize) -> Self {
        Self { options: options as f64, has_failed: false }
    }

    pub fn covers(&self, options: f64) -> bool {
        options <= self.options
    }

    pub fn note_try(&mut self, options: f64, is_finished: bool) {
        self.has_failed |= !is_finished;
        self.options *= match is_finished {
            true if options > 0.7 * self.options => 1.01,
            true => 1.0,
            false => 0.9,
        };
    }

    pub fn note_fork(&mut self) {
        self.options = (self.options * if self.has_failed { 1.01 } else { 1.5 }).min(MOST_OPTIONS);
    }
}
