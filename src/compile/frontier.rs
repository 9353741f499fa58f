//! Counts along a sweep with one table per item: how many ways lead to each pattern on the frontier.
//!
//! This meets the same residual problems as the caching search, but a pattern is one number, updated by
//! one addition, and only two tables are ever kept. It takes narrow frontiers without colours or sums.

use rustc_hash::FxHashMap;

use super::sweep::Places;
use crate::count::Count;
use crate::engine::sparse::Trail;
use crate::engine::{Flow, Run, Technique};
use crate::jagged::Jagged;
use crate::problem::{ItemId, Problem};

/// A counter of covers for each item on the frontier, each with a spare bit on top to catch overflow.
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
#[derive(Clone, Copy, Default)]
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
    transitions: Vec<Transition>,
    /// The counters that matter no longer afterwards.
    leaving: Pattern,
}

pub fn takes_frontier(problem: &Problem) -> bool {
    !problem.has_sums() && !problem.has_colours()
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
    for (place, Layer { field, need, transitions, leaving }) in layers.into_iter().enumerate() {
        advance(place as f64 / order.len() as f64);
        let counter = field.spare - field.one;
        let is_full = |pattern: Pattern| pattern & counter == field.room * field.one;
        let most =
            bytes / (BYTES_PER_PATTERN + table.values().next().map_or(0, |count| 2 * count.heap_bytes()));
        for (pattern, count) in table.drain() {
            if is_full(pattern) {
                add(&mut next, pattern & !leaving, &count)
            } else {
                roomy.push((pattern, count))
            }
        }
        for option in transitions {
            for chunk in roomy.chunks(1024) {
                for (pattern, count) in
                    chunk.iter().filter(|(pattern, _)| (pattern + option.tests) & option.spares == 0)
                {
                    let pattern = pattern + option.adds;
                    if is_full(pattern) {
                        add(&mut next, pattern & !leaving, count)
                    } else {
                        add(&mut grown, pattern, count)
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
            add(&mut next, pattern & !leaving, &count);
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
            transitions.push(effect);
        }
        taken &= !leaving;
        Some(Layer { field, need: trail.need(item).into(), transitions, leaving })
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
