//! Clique cuts (Padberg, 1973): of options that clash with one another, a solution has at most one.

use itertools::Itertools;

use super::Point;
use crate::engine::costs::lp::is_fractional;
use crate::engine::costs::relaxation::Cut;
use crate::engine::sets::{Word, bitset, lowest, options_in};
use crate::engine::sparse::Trail;
use crate::engine::{Budgeted, Run};
use crate::problem::OptionId;
use crate::sorting::{InOrder, largest_first};

/// Cliques are looked for among so many options with the largest fractions.
const MOST_OPTIONS: usize = 2048;
const LEAST_VIOLATION: f64 = 0.03;

/// Grows a clique greedily from each option, and keeps those whose fractions add up to more than one.
pub fn separate(point: &Point, trail: &Trail, most: usize, run: &mut Run) -> Budgeted<Vec<Cut>> {
    // The relaxation knows nothing of colours, so with those even whole options may clash.
    let fractional =
        point.support.iter().copied().filter(|taken| is_fractional(taken.1) || trail.index.has_colours());
    let fractional = fractional.in_order_by(|taken| largest_first(taken.1)).take(MOST_OPTIONS).collect_vec();
    let words = fractional.len().div_ceil(64);
    let mut places = vec![usize::MAX; trail.index.problem.options().len()];
    let mut among = vec![0; trail.live().len()];
    for (place, &(option, _)) in fractional.iter().enumerate() {
        places[option.index()] = place;
        among[Word::of(option).at] |= Word::of(option).bits;
    }
    let mut neighbours = vec![0_u64; fractional.len() * words];
    for (&(option, _), own) in fractional.iter().zip(neighbours.chunks_mut(words.max(1))) {
        let mut work = 0;
        for word in clashing(option, trail).inspect(|_| work += 2) {
            for other in word.within(&among).members().filter(|&other| other != option.index()) {
                own[places[other] / 64] |= 1 << (places[other] % 64);
            }
        }
        run.pace(work)?;
    }

    let mut cliques = Vec::new();
    for first in 0..fractional.len() {
        let mut candidates = (0..words).map(|at| lowest(fractional.len(), at)).collect_vec();
        let (mut next, mut members) = (Some(first), Vec::new());
        while let Some(place) = next {
            members.push(place);
            candidates.iter_mut().zip(&neighbours[place * words..]).for_each(|(own, other)| *own &= other);
            next = candidates.iter().enumerate().find_map(|(at, &bits)| Word { at, bits }.members().next());
        }
        run.pace((32 + 2 * words * members.len()) as u64)?;
        members.sort_unstable();
        let total: f64 = members.iter().map(|&place| fractional[place].1).sum();
        if total > 1.0 + LEAST_VIOLATION {
            cliques.push((largest_first(total), members));
        }
    }
    let cliques = cliques.into_iter().in_order().dedup().take(most);
    let near = trail.live_options().filter(|option| point.reduced_costs[option.index()] <= point.horizon);
    let near = bitset(near, places.len());
    cliques
        .map(|(_, members)| {
            extend(members.iter().map(|&place| fractional[place].0), &near, point, trail, run)
        })
        .collect()
}

/// Adds every `near` option that it can to a clique, the cheapest first, so that the relaxation cannot just switch to those.
fn extend(
    members: impl Iterator<Item = OptionId>,
    near: &[u64],
    point: &Point,
    trail: &Trail,
    run: &mut Run,
) -> Budgeted<Cut> {
    let (mut candidates, mut amounts) = (near.to_vec(), Vec::new());
    let mut add = |option: OptionId, candidates: &mut Vec<u64>| {
        let (mut kept, mut work) = (vec![0; candidates.len()], candidates.len() as u64);
        for word in clashing(option, trail).inspect(|_| work += 2) {
            kept[word.at] |= word.within(candidates).bits;
        }
        kept[Word::of(option).at] &= !Word::of(option).bits;
        *candidates = kept;
        amounts.push((option, 1));
        run.pace(work)
    };
    for option in members {
        add(option, &mut candidates)?;
    }
    let others = options_in(&candidates);
    for option in others.in_order_by(|option| point.reduced_costs[option.index()].max(0.0).to_bits()) {
        if Word::of(option).within(&candidates).bits != 0 {
            add(option, &mut candidates)?;
        }
    }
    Ok(Cut { amounts: amounts.into_iter().in_order().collect(), high: 1 })
}

/// The options that cannot be in a solution with this one, some more than once, and perhaps itself.
fn clashing<'t>(option: OptionId, trail: &'t Trail) -> impl Iterator<Item = Word> + 't {
    let entries = trail.index.problem.entries(option).iter();
    entries.filter(|entry| trail.room(entry.item) <= 1).flat_map(|&entry| trail.index.conflicting(entry))
}
