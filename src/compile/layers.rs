//! A sweep as arithmetic: a pattern on the frontier is one number, and an option one addition to it.

use itertools::Itertools;

use super::sweep::Places;
use super::totals::{RunningTotal, Window};
use crate::engine::sparse::Trail;
use crate::jagged::Jagged;
use crate::problem::{ItemId, OptionId, Problem};

/// A counter of covers for each item on the frontier, each with a spare bit on top to catch overflow, and the
/// running total of each sum there.
pub type Pattern = u128;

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
pub struct Transition {
    adds: Pattern,
    /// Carries into a spare bit just if that item has no room for one more cover.
    tests: Pattern,
    spares: Pattern,
}

/// The work at one item of the sweep.
pub struct Layer {
    field: Field,
    need: Pattern,
    /// Each with the options that have it, and exclude one another.
    pub transitions: Vec<(Transition, Vec<OptionId>)>,
    /// The counters that matter no longer afterwards.
    leaving: Pattern,
    /// The totals of the sums that begin here.
    pub entering: Pattern,
    /// What the sums that change here may then have come to.
    windows: Vec<(Field, Window)>,
}

impl Layer {
    /// A pattern as the next layer gets it, unless a sum can no longer hold.
    #[inline]
    pub fn passed_on(&self, mut pattern: Pattern) -> Option<Pattern> {
        for (field, window) in &self.windows {
            let start = field.one.trailing_zeros();
            let total = window.admit(((pattern & field.bits()) >> start) as i64)?;
            pattern = pattern & !field.bits() | (total as Pattern) << start;
        }
        Some(pattern & !self.leaving)
    }

    /// Whether the layer's item has no room left in a pattern.
    #[inline]
    pub fn is_full(&self, pattern: Pattern) -> bool {
        pattern & (self.field.spare - self.field.one) == self.field.room * self.field.one
    }

    pub fn is_content(&self, pattern: Pattern) -> bool {
        pattern & (self.field.spare - self.field.one) >= self.need * self.field.one
    }

    pub fn has_sums(&self) -> bool {
        !self.windows.is_empty()
    }
}

impl Transition {
    /// The pattern with the option, if it fits.
    #[inline]
    pub fn applied_to(self, pattern: Pattern) -> Option<Pattern> {
        ((pattern + self.tests) & self.spares == 0).then(|| pattern.wrapping_add(self.adds))
    }
}

pub fn takes_frontier(problem: &Problem) -> bool {
    !problem.has_colours()
}

/// A layer for each open item. Files each option under its first, and gives each item a field while it is on the frontier.
pub fn layers(trail: &Trail, order: &[ItemId]) -> Option<Vec<Layer>> {
    let problem = trail.index.problem;
    if !takes_frontier(problem) {
        return None;
    }
    let order = &order.iter().copied().filter(|&item| trail.room(item) > 0).collect_vec();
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
            transitions.push((effect, option));
        }
        taken &= !leaving;
        transitions.sort_unstable();
        let alike = transitions.chunk_by(|one, other| field.room == 1 && one.0 == other.0);
        let transitions = alike.map(|alike| (alike[0].0, alike.iter().map(|own| own.1).collect())).collect();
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
