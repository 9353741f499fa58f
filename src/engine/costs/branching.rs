//! Where to part the solutions so that the cheapest fractions are in neither half, and which half to search first.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::descent::Point;
use super::relaxation::Relaxation;
use crate::engine::sparse::Trail;
use crate::problem::{ItemId, OptionId};

/// Smaller fractions are taken for none.
const NEGLIGIBLE: f64 = 0.02;
/// The pairs of a longer option are too many to weigh.
const MOST_PAIRED: usize = 16;

/// Something that a solution does or does not do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    Takes(OptionId),
    /// One option covers both these items, which each need just one (Ryan and Foster).
    Joins(ItemId, ItemId),
}

impl Choice {
    pub fn impose(self, holds: bool, trail: &mut Trail) {
        match self {
            Self::Takes(option) if holds => trail.choose(option),
            Self::Takes(option) => trail.rule_out(option),
            Self::Joins(one, other) => {
                let sides = trail.options(one).merge_join_by(trail.options(other), OptionId::cmp);
                let barred = sides.filter(|side| side.is_both() != holds).map(|side| side.into_left());
                barred.collect_vec().into_iter().for_each(|option| trail.rule_out(option));
            }
        }
    }
}

/// The most promising choices first, each with the fraction by which it holds. There is at least one.
pub fn candidates(relaxation: &Relaxation, point: &Point, reduced_costs: &[f64], most: usize) -> Vec<(Choice, f64)> {
    let Relaxation { options, constraints, covers, .. } = relaxation;
    let fraction = |place: usize| point.fractions[options[place].index()];
    let is_partial = |fraction: f64| (NEGLIGIBLE..1.0 - NEGLIGIBLE).contains(&fraction);
    let mut shares = FxHashMap::<Choice, (f64, f64)>::default();
    let mut lengths = vec![0_u32; constraints.len()];
    covers.values().iter().for_each(|&at| lengths[at as usize] += 1);
    for place in (0..options.len()).filter(|&place| is_partial(fraction(place))) {
        let singles = covers[place].iter().map(|&at| at as usize).filter(|&at| (constraints[at].low, constraints[at].high) == (1, 1));
        let singles = singles.take(MOST_PAIRED).sorted_unstable();
        if singles.len() <= crate::knob(1, 2.0) as usize {
            let reach: u32 = covers[place].iter().map(|&at| lengths[at as usize]).sum();
            shares.insert(Choice::Takes(options[place]), (fraction(place), f64::from(reach)));
            continue;
        }
        for [one, other] in singles.array_combinations() {
            let choice = Choice::Joins(ItemId::new(constraints[one].number), ItemId::new(constraints[other].number));
            shares.entry(choice).or_insert((0.0, f64::from(lengths[one] + lengths[other]))).0 += fraction(place);
        }
    }
    let score = |&(_, (share, reach)): &(Choice, (f64, f64))| share * (1.0 - share) * reach.powf(crate::knob(2, 1.0));
    let partial = shares.into_iter().filter(|(_, (share, _))| is_partial(*share));
    let best = partial.k_largest_by(most, |one, other| score(one).total_cmp(&score(other)));
    let mut best = best.map(|(choice, (share, _))| (choice, share)).collect_vec();
    if best.is_empty() {
        let cheapest = (0..options.len()).min_by_key(|&place| (fraction(place) < 0.5, reduced_costs[options[place].index()] as i64));
        best.extend(cheapest.map(|place| (Choice::Takes(options[place]), 1.0)));
    }
    best
}
