//! An option that only fills one exact count is a slack: it stands for a gap. Folding it into the count's range, and its
//! cost into the other options', gives the same model whether a gap was written as an option or as a bound.

use itertools::Itertools;

use crate::engine::costs::relaxation::{Constraint, Relaxation};
use crate::jagged::Jagged;
use crate::problem::OptionId;

pub struct Folded {
    /// Without the slacks. Its own costs are as they were.
    pub relaxation: Relaxation,
    /// By place: the cost, less that of the slacks that the option makes needless.
    pub costs: Vec<f64>,
    /// By constraint: its slacks, which all cost the same.
    slacks: Jagged<OptionId>,
    /// What every solution costs besides its options.
    pub base: f64,
}

impl Folded {
    /// Keeps only the options that are `in_core`, by place, beside the slacks.
    pub fn new(whole: &Relaxation, in_core: &[bool]) -> Self {
        let constraints = &whole.constraints;
        let filled = |place: usize| {
            let counts = whole.covers[place].iter().filter(|&&at| !constraints[at as usize].is_redundant);
            let at = *counts.exactly_one().ok()? as usize;
            (constraints[at].low == constraints[at].high && whole.amounts[place].is_empty()).then_some(at)
        };
        let mut prices = vec![i64::MAX; constraints.len()];
        for place in 0..whole.options.len() {
            if let Some(at) = filled(place) {
                prices[at] = prices[at].min(whole.costs[place]);
            }
        }
        let as_slack = |place: usize| filled(place).filter(|&at| whole.costs[place] == prices[at]);
        let slacks =
            (0..whole.options.len()).filter_map(|place| Some((as_slack(place)?, whole.options[place])));
        let slacks = Jagged::grouped(constraints.len(), slacks);
        let price = |at: usize| if slacks[at].is_empty() { 0.0 } else { prices[at] as f64 };

        let mut relaxation = whole.restricted(
            (0..whole.options.len()).filter(|&place| in_core[place] && as_slack(place).is_none()),
        );
        for (Constraint { low, .. }, slacks) in relaxation.constraints.iter_mut().zip(slacks.rows()) {
            *low -= slacks.len() as i64;
        }
        let costs = relaxation.costs.iter().zip(relaxation.covers.rows());
        let costs = costs
            .map(|(&cost, covers)| covers.iter().fold(cost as f64, |left, &at| left - price(at as usize)));
        let base = constraints.iter().enumerate().map(|(at, own)| own.high as f64 * price(at)).sum();
        Self { costs: costs.collect(), relaxation, slacks, base }
    }

    /// The options at these places, which keep every constraint, with the slacks that go with them.
    pub fn unfolded(&self, places: &[u32]) -> Vec<OptionId> {
        let Relaxation { options, constraints, covers, .. } = &self.relaxation;
        let mut gaps = constraints.iter().map(|own| own.high.max(0) as usize).collect_vec();
        places.iter().flat_map(|&place| &covers[place as usize]).for_each(|&at| gaps[at as usize] -= 1);
        let slacks = self.slacks.rows().zip(gaps).flat_map(|(slacks, gap)| slacks.iter().take(gap).copied());
        places.iter().map(|&place| options[place as usize]).chain(slacks).collect()
    }
}
