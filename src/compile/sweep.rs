//! An order of items that keeps the front between decided and undecided narrow.
//!
//! Residual problems in a sweep differ only along the front, so a narrow one means few of them, however
//! many solutions there are. The order in the file may be anything, so a breadth-first one is tried too.

use itertools::Itertools;

use crate::engine::sparse::State;
use crate::problem::ItemId;

#[derive(Debug)]
pub struct Sweep {
    /// Every item of the problem, the open ones first.
    pub order: Vec<ItemId>,
    /// Roughly how many residual problems the sweep meets.
    pub states: f64,
}

/// Only some of the patterns that a front could hold occur: this share of its bits.
const FRONT_DENSITY: f64 = 0.8;
/// An item with this many times the usual number of options links everything, and says nothing of nearness.
const HUB: usize = 3;

impl Sweep {
    pub fn best(state: &mut State) -> Self {
        let open = state.scope();
        let lengths = open.iter().map(|&item| state.options(item).count()).collect_vec();
        let usual = lengths.iter().sorted_unstable().nth(lengths.len() / 2).map_or(0, |&length| length);
        let mut is_hub = vec![false; state.index.problem.items().len()];
        open.iter().zip(&lengths).for_each(|(item, &length)| is_hub[item.index()] = length > HUB * usual);

        let seeds = open
            .iter()
            .zip(&lengths)
            .sorted_by_key(|&(_, length)| length)
            .map(|(&item, _)| item)
            .collect_vec();
        let outward = breadth_first(state, &seeds, &is_hub);
        let far_first = outward.iter().rev().copied().collect_vec();
        let inward = breadth_first(state, &far_first, &is_hub);
        let declared = open.iter().copied().sorted_by_key(|item| is_hub[item.index()]).collect_vec();

        let costed = [declared, outward, inward].into_iter().map(|order| (states(state, &order), order));
        let (states, mut order) = costed.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        order.extend(state.index.problem.items().filter(|&item| state.room(item) == 0));
        Self { order, states }
    }
}

/// The open items, each group of linked ones by distance from its first seed, and the hubs last.
fn breadth_first(state: &State, seeds: &[ItemId], is_hub: &[bool]) -> Vec<ItemId> {
    let (mut is_reached, mut order, mut next) = (is_hub.to_vec(), Vec::new(), 0);
    for &seed in seeds {
        if !std::mem::replace(&mut is_reached[seed.index()], true) {
            order.push(seed);
        }
        while let Some(&item) = order.get(next) {
            next += 1;
            let neighbours = state.options(item).flat_map(|option| state.index.problem.items_of(option));
            order.extend(neighbours.filter(|other| !std::mem::replace(&mut is_reached[other.index()], true)));
        }
    }
    order.retain(|&item| state.room(item) > 0);
    order.extend(seeds.iter().filter(|item| is_hub[item.index()]));
    order
}

/// The stretch of a sweep during which an item or a sum is partly decided, and what it can hold then.
#[derive(Clone, Copy)]
struct Stretch {
    first: usize,
    last: usize,
    values: f64,
}

fn states(state: &State, order: &[ItemId]) -> f64 {
    let problem = state.index.problem;
    let mut places = vec![usize::MAX; problem.items().len()];
    order.iter().enumerate().for_each(|(place, item)| places[item.index()] = place);
    let untouched = Stretch { first: usize::MAX, last: 0, values: 1.0 };
    let (mut items, mut sums) = (vec![untouched; places.len()], vec![untouched; problem.sums().len()]);
    let mut colours = rustc_hash::FxHashSet::default();
    for option in problem.options().filter(|&option| state.is_live(option)) {
        let place = problem.items_of(option).map(|item| places[item.index()]).min().unwrap_or(0);
        let extend = |stretch: &mut Stretch, values: f64| {
            *stretch = Stretch { first: stretch.first.min(place), last: stretch.last.max(place), values };
        };
        for &entry in problem.entries(option) {
            let stretch = &mut items[entry.item.index()];
            let values = match entry.colour_code {
                0 => stretch.values.max(f64::from(state.room(entry.item).max(1)) + 1.0),
                _ => stretch.values + f64::from(colours.insert(entry)),
            };
            extend(stretch, values);
        }
        for amount in problem.amounts(option) {
            let stretch = &mut sums[amount.sum.index()];
            extend(stretch, stretch.values.max(2.0 * amount.value.abs() as f64));
        }
    }
    let mut changes = vec![0.0; order.len() + 1];
    for (stretch, place) in items.iter().zip(places).chain(sums.iter().zip(std::iter::repeat(usize::MAX))) {
        if stretch.first != usize::MAX {
            let end = if place == usize::MAX { stretch.last } else { place };
            // Whole sixteenths, so that the choice does not hang on how a library rounds logarithms.
            let bits = (stretch.values.log2() * 16.0).round() / 16.0;
            changes[stretch.first] += bits;
            changes[end] -= bits;
        }
    }
    let fronts = changes.iter().scan(0.0, |bits, change| {
        *bits += change;
        Some(*bits)
    });
    fronts.map(|bits: f64| (bits * FRONT_DENSITY).exp2()).sum()
}
