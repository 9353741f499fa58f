//! Counts along a sweep with one table per item: how many ways lead to each pattern on the frontier.
//!
//! This meets the same residual problems as the caching search, but a pattern is one number, updated by
//! one addition, and only two tables are ever kept. It takes narrow frontiers without colours.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::sweep::Places;
use super::totals::{RunningTotal, Window};
use crate::count::Count;
use crate::engine::sparse::Trail;
use crate::engine::{Flow, Run, Technique};
use crate::jagged::Jagged;
use crate::problem::{ItemId, Problem};

/// A counter of covers for each item on the frontier, each with a spare bit on top to catch overflow, and the
/// running total of each sum there.
type Pattern = u128;
type Table = FxHashMap<Pattern, Count>;

/// Tables grow by doubling, and hold their old places while they move.
const BYTES_PER_PATTERN: usize = 4 * size_of::<(Pattern, Count)>();

/// Where an item's counter lies in a pattern.
#[derive(Clone, Copy, Default)]
struct Field {
    one: Pattern,
    spare: Pattern,
    room: Pattern,
}

impl Field {
    fn bits(self) -> Pattern {
        (self.spare - self.one) | self.spare
    }
}

/// What an option does to a pattern.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Transition {
    adds: Pattern,
    /// Carries into a spare bit just if that item has no room for one more cover.
    tests: Pattern,
    spares: Pattern,
}

/// The work at one item of the sweep.
struct Layer {
    field: Field,
    need: Pattern,
    /// Each with the number of options that have it, and exclude one another.
    transitions: Vec<(Transition, Count)>,
    /// The counters that matter no longer afterwards.
    leaving: Pattern,
    /// The totals of the sums that begin here.
    entering: Pattern,
    /// What the sums that change here may then have come to.
    windows: Vec<(Field, Window)>,
}

impl Layer {
    /// Passes a pattern on to the next layer, unless a sum can no longer hold.
    #[inline]
    fn pass_on(&self, mut pattern: Pattern, count: &Count, next: &mut Table) {
        for (field, window) in &self.windows {
            let start = field.one.trailing_zeros();
            let Some(total) = window.admit(((pattern & field.bits()) >> start) as i64) else { return };
            pattern = pattern & !field.bits() | (total as Pattern) << start;
        }
        add(next, pattern & !self.leaving, count)
    }
}

pub fn takes_frontier(problem: &Problem) -> bool {
    !problem.has_colours()
}

/// The solutions below a trail that has propagated as open, or `None` if the frontier is too wide or too
/// rich for `bytes`. `advance` is told the share of the sweep that is done.
pub fn count_by_frontier(
    trail: &Trail,
    order: &[ItemId],
    bytes: usize,
    run: &mut Run,
    mut advance: impl FnMut(f64),
) -> Flow<Option<Count>> {
    let order = order.iter().copied().filter(|&item| trail.room(item) > 0).collect::<Vec<_>>();
    let Some(layers) = layers(trail, &order) else { return Ok(None) };
    let (mut table, mut next) = (Table::from_iter([(0, Count::ONE)]), Table::default());
    let (mut factors, mut roomy, mut grown) = (Vec::new(), Vec::new(), Table::default());
    for (place, layer) in layers.iter().enumerate() {
        let &Layer { field, need, entering, .. } = layer;
        advance(place as f64 / order.len() as f64);
        let counter = field.spare - field.one;
        let is_full = |pattern: Pattern| pattern & counter == field.room * field.one;
        let most =
            bytes / (BYTES_PER_PATTERN + table.values().next().map_or(0, |count| 2 * count.heap_bytes()));
        for (pattern, count) in table.drain().map(|(pattern, count)| (pattern | entering, count)) {
            if is_full(pattern) {
                layer.pass_on(pattern, &count, &mut next)
            } else {
                roomy.push((pattern, count))
            }
        }
        for (option, times) in &layer.transitions {
            for chunk in roomy.chunks(1024) {
                for (pattern, count) in
                    chunk.iter().filter(|(pattern, _)| (pattern + option.tests) & option.spares == 0)
                {
                    let (pattern, mut count) = (pattern.wrapping_add(option.adds), Cow::Borrowed(count));
                    if *times != Count::ONE {
                        *count.to_mut() *= times;
                    }
                    if is_full(pattern) {
                        layer.pass_on(pattern, &count, &mut next)
                    } else {
                        add(&mut grown, pattern, &count)
                    }
                    run.work.nodes += 1;
                }
                run.pace(16 * chunk.len() as u64)?;
                if roomy.len() + grown.len() + next.len() > most {
                    return Ok(None);
                }
            }
            if !grown.is_empty() {
                roomy.drain(..).for_each(|(pattern, count)| add(&mut grown, pattern, &count));
                roomy.extend(grown.drain());
            }
        }
        for (pattern, count) in roomy.drain(..).filter(|(pattern, _)| pattern & counter >= need * field.one) {
            layer.pass_on(pattern, &count, &mut next);
        }
        std::mem::swap(&mut table, &mut next);
        if table.len() == 1 {
            // All that follows is independent of what went before, and small numbers add faster.
            factors.extend(table.values_mut().map(|count| std::mem::replace(count, Count::ONE)));
            table.shrink_to_fit();
            next.shrink_to_fit();
        }
    }
    run.work.note(Technique::Frontier);
    if layers.iter().any(|layer| !layer.windows.is_empty()) {
        run.work.note(Technique::RunningTotals);
    }
    Ok(Some(if table.is_empty() { Count::ZERO } else { Count::product(factors) }))
}

#[inline]
fn add(table: &mut Table, pattern: Pattern, count: &Count) {
    table.entry(pattern).and_modify(|total| *total += count).or_insert_with(|| count.clone());
}

/// Files each option under its first item, and gives each item a field while it is on the frontier.
fn layers(trail: &Trail, order: &[ItemId]) -> Option<Vec<Layer>> {
    let problem = trail.index.problem;
    if !takes_frontier(problem) {
        return None;
    }
    let places = Places::new(trail, order).of_options;
    let filed = Jagged::grouped(order.len(), places.iter().copied());
    let mut last_places = vec![0; problem.items().len()];
    for &(place, option) in &places {
        problem
            .items_of(option)
            .for_each(|item| last_places[item.index()] = place.max(last_places[item.index()]));
    }

    let totals = RunningTotal::of_sums(trail, order, &filed)?;
    let stops = totals
        .iter()
        .enumerate()
        .flat_map(|(sum, total)| (total.windows.iter()).map(move |&(place, window)| (place, (sum, window))));
    let (stops, mut sum_fields) = (Jagged::grouped(order.len(), stops), vec![Field::default(); totals.len()]);

    let (mut fields, mut taken) = (vec![None; last_places.len()], 0);
    let mut field_of = |item: ItemId, taken: &mut Pattern| -> Option<Field> {
        let field = &mut fields[item.index()];
        if field.is_none() {
            *field = Some(allot(trail.room(item).max(1).into(), taken)?);
        }
        *field
    };
    let layer = |(place, &item): (usize, &ItemId)| {
        let field = field_of(item, &mut taken)?;
        let (mut transitions, mut leaving) = (Vec::new(), field.bits());
        let (mut entering, mut windows) = (0, Vec::new());
        for &(sum, window) in &stops[place] {
            let (total, own) = (&totals[sum], &mut sum_fields[sum]);
            if total.windows[0].0 == place {
                *own = allot(total.highest.max(1) as Pattern, &mut taken)?;
                entering |= total.start as Pattern * own.one;
            }
            leaving |= if total.windows[total.windows.len() - 1].0 == place { own.bits() } else { 0 };
            windows.push((*own, window));
        }
        for &option in &filed[place] {
            let mut effect = Transition::default();
            for covered in problem.items_of(option) {
                let own = field_of(covered, &mut taken)?;
                effect.adds |= own.one;
                effect.tests |= own.spare - own.room * own.one;
                effect.spares |= own.spare;
                if !problem.item(covered).primary && last_places[covered.index()] == place {
                    leaving |= own.bits();
                }
            }
            for amount in problem.amounts(option) {
                let added = (amount.value as Pattern).wrapping_mul(sum_fields[amount.sum.index()].one);
                effect.adds = effect.adds.wrapping_add(added);
            }
            transitions.push(effect);
        }
        taken &= !leaving;
        let alike = transitions
            .into_iter()
            .sorted_unstable()
            .dedup_by_with_count(|one, other| field.room == 1 && one == other);
        let transitions = alike.map(|(times, transition)| (transition, Count::from(times as u64))).collect();
        Some(Layer { field, need: trail.need(item).into(), transitions, leaving, entering, windows })
    };
    order.iter().enumerate().map(layer).collect()
}

/// Takes the lowest free bits that can count up to `room`.
fn allot(room: Pattern, taken: &mut Pattern) -> Option<Field> {
    let width = room.ilog2() + 1;
    let mut fields =
        (0..Pattern::BITS - width).map(|start| Field { one: 1 << start, spare: 1 << (start + width), room });
    fields.find(|field| field.bits() & *taken == 0).inspect(|field| *taken |= field.bits())
}
