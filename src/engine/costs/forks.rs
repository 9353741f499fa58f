//! The ways to pick a fork that need no trials.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::bound::Bound;
use super::branching::Decision;
use super::lp::is_fractional;
use super::relaxation::Relaxation;
use crate::engine::sparse::Trail;
use crate::problem::OptionId;
use crate::scramble::noise;

/// For a dive. Any seed but 0 blurs the fractions.
pub fn nearest_to_whole(support: &[(OptionId, f64)], seed: u64) -> Option<OptionId> {
    let blur = |option: OptionId| {
        if seed == 0 { 1.0 } else { 1.0 + f64::from(noise(seed, option.index()) as u8) / 512.0 }
    };
    let candidates = support.iter().filter(|taken| is_fractional(taken.1));
    candidates.max_by_key(|&&(option, fraction)| (fraction * blur(option)).to_bits()).map(|taken| taken.0)
}

/// An option that the relaxation takes whole, although it takes some of another that has the same item in another
/// colour. No fork on a fraction would end that.
pub fn clashing_in_colour(support: &[(OptionId, f64)], trail: &Trail) -> Option<OptionId> {
    trail.index.has_colours().then_some(())?;
    let (problem, live) = (trail.index.problem, || support.iter().filter(|taken| trail.is_live(taken.0)));
    // By secondary item: the colour of its first option, and whether a later one disagrees.
    let mut uses = FxHashMap::default();
    for entry in
        live().flat_map(|taken| problem.entries(taken.0)).filter(|entry| !problem.is_primary(entry.item))
    {
        let disagree =
            |(first, clashes): &mut (u32, bool)| *clashes |= *first == 0 || *first != entry.colour_code;
        uses.entry(entry.item).and_modify(disagree).or_insert((entry.colour_code, false));
    }
    let clashes = |option| problem.items_of(option).any(|item| uses.get(&item).is_some_and(|used| used.1));
    live().find(|&&(option, fraction)| !is_fractional(fraction) && clashes(option)).map(|taken| taken.0)
}

/// For a node at which the simplex has failed.
pub fn cheapest(relaxation: &Relaxation, bound: &Bound) -> Decision {
    let place = bound.reduced_costs.iter().position_min().expect("an open state has an option");
    (relaxation.options[place], true)
}
