//! An order of items that keeps the frontier between decided and undecided narrow.
//!
//! Residual problems in a sweep differ only along the frontier, so a narrow one means few of them, however
//! many solutions there are. The order in the file may be anything, so a breadth-first one is tried too.

use itertools::Itertools;

use crate::engine::sparse::{Heuristic, Selection, State, Trail};
use crate::problem::{ItemId, OptionId};
use crate::sorting::InOrder;

#[derive(Debug, Default)]
pub struct Sweep {
    /// Every item of the problem, the open ones first.
    pub order: Vec<ItemId>,
    /// Roughly how many residual problems the sweep meets in all, and at its widest.
    pub states: f64,
    pub widest_table: f64,
}

/// Only some of the patterns that a frontier could hold occur: this share of its bits.
const FRONTIER_DENSITY: f64 = 0.8;
/// An item with this many times the usual number of options links everything, and says nothing of nearness.
const HUB: usize = 3;

impl Sweep {
    pub fn best(state: &mut State) -> Self {
        let (open, trail) = (state.open_items(), &state.trail);
        let lengths = open.iter().map(|&item| trail.options(item).count()).collect_vec();
        let usual = lengths.iter().in_order().nth(lengths.len() / 2).map_or(0, |&length| length);
        let mut is_hub = vec![false; trail.index.problem.items().len()];
        open.iter().zip(&lengths).for_each(|(item, &length)| is_hub[item.index()] = length > HUB * usual);

        let by_length = open.iter().zip(&lengths).in_order_by(|&(_, length)| length);
        let outward = breadth_first(trail, &by_length.map(|(&item, _)| item).collect_vec(), &is_hub);
        let inward = breadth_first(trail, &outward.iter().rev().copied().collect_vec(), &is_hub);
        let declared = open.iter().copied().in_order_by(|item| is_hub[item.index()]).collect_vec();

        let costed = [declared, outward, inward].into_iter().map(|order| (states(trail, &order), order));
        let ((states, widest_table), mut order) =
            costed.min_by(|a, b| a.0.0.total_cmp(&b.0.0)).unwrap_or_default();
        order.extend(trail.index.problem.items().filter(|&item| trail.room(item) == 0));
        Self { order, states, widest_table }
    }

    /// Roughly how many residual problems this sweep meets below another node.
    pub fn states_below(&self, trail: &Trail) -> f64 {
        states(trail, &self.order).0
    }

    /// Selects in this order, or breaks ties by it.
    pub fn heuristic(&self, selection: Selection) -> Heuristic {
        Heuristic { selection, order: self.order.clone(), ..Heuristic::default() }
    }
}

/// Where a sweep over the open items meets each item and each live option.
pub(super) struct Places {
    /// By item; `usize::MAX` for those that are not in the order.
    pub of_items: Vec<usize>,
    /// Each live option, with the place of the first of its items.
    pub of_options: Vec<(usize, OptionId)>,
}

impl Places {
    pub fn new(trail: &Trail, order: &[ItemId]) -> Self {
        let mut of_items = vec![usize::MAX; trail.index.problem.items().len()];
        order.iter().enumerate().for_each(|(place, item)| of_items[item.index()] = place);
        let place = |option| trail.index.primaries(option).iter().map(|item| of_items[item.index()]).min();
        let of_options = trail.live_options().map(|option| (place(option).unwrap_or(0), option)).collect();
        Self { of_items, of_options }
    }
}

/// The open items, each group of linked ones by distance from its first seed, and the hubs last.
fn breadth_first(trail: &Trail, seeds: &[ItemId], is_hub: &[bool]) -> Vec<ItemId> {
    let problem = trail.index.problem;
    let (mut is_reached, mut order, mut next) = (is_hub.to_vec(), Vec::new(), 0);
    let mut is_crossed = vec![false; problem.options().len()];
    let is_new = |flag: &mut bool| !std::mem::replace(flag, true);
    for &seed in seeds {
        order.extend(is_new(&mut is_reached[seed.index()]).then_some(seed));
        while let Some(&item) = order.get(next) {
            next += 1;
            let options = trail.options(item).filter(|option| is_new(&mut is_crossed[option.index()]));
            let neighbours = options.flat_map(|option| problem.items_of(option));
            order.extend(neighbours.filter(|other| is_new(&mut is_reached[other.index()])));
        }
    }
    order.retain(|&item| trail.room(item) > 0);
    order.extend(seeds.iter().filter(|item| is_hub[item.index()]));
    order
}

/// The interval of a sweep during which an item or a sum is partly decided, and what it can hold then.
#[derive(Clone, Copy)]
struct Interval {
    first: usize,
    last: usize,
    values: f64,
}

/// In all, and at the widest.
fn states(trail: &Trail, order: &[ItemId]) -> (f64, f64) {
    let tables = expected_tables(trail, order).into_iter();
    tables.fold((0.0, 0.0), |(all, widest), table| (all + table, table.max(widest)))
}

/// Roughly how many patterns a sweep has at each open item, and at its end.
pub(super) fn expected_tables(trail: &Trail, order: &[ItemId]) -> Vec<f64> {
    let order = &order.iter().copied().filter(|&item| trail.room(item) > 0).collect_vec();
    let (problem, places) = (trail.index.problem, Places::new(trail, order));
    let untouched = Interval { first: usize::MAX, last: 0, values: 1.0 };
    let (mut items, mut sums) =
        (vec![untouched; problem.items().len()], vec![untouched; problem.sums().len()]);
    let mut colours = rustc_hash::FxHashSet::default();
    for (place, option) in places.of_options {
        let extend = |interval: &mut Interval, values: f64| {
            *interval = Interval { first: interval.first.min(place), last: interval.last.max(place), values };
        };
        for &entry in problem.entries(option) {
            let interval = &mut items[entry.item.index()];
            let values = match entry.colour_code {
                0 => interval.values.max(f64::from(trail.room(entry.item).max(1)) + 1.0),
                _ => interval.values + f64::from(colours.insert(entry)),
            };
            extend(interval, values);
        }
        for amount in problem.amounts(option) {
            let interval = &mut sums[amount.sum.index()];
            extend(interval, interval.values.max(2.0 * amount.value.abs() as f64));
        }
    }
    let mut changes = vec![0.0; order.len() + 1];
    let unplaced = std::iter::repeat(usize::MAX);
    for (interval, place) in items.iter().zip(places.of_items).chain(sums.iter().zip(unplaced)) {
        if interval.first != usize::MAX {
            let end = if place == usize::MAX { interval.last } else { place };
            // Whole sixteenths, so that the choice does not hang on how a library rounds logarithms.
            let bits = (interval.values.log2() * 16.0).round() / 16.0;
            changes[interval.first] += bits;
            changes[end] -= bits;
        }
    }
    let widths = changes.iter().scan(0.0, |bits, change| {
        *bits += change;
        Some(*bits)
    });
    widths.map(|bits: f64| (bits * FRONTIER_DENSITY).exp2()).collect()
}
