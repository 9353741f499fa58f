//! The choices that lead to one upright square of each class. Checkpoints store such paths, and shards
//! are dealt by them, so neither may change unless the `stored_name` of the count does.
//!
//! A path is the sum; the weights column by column, ascending within a column and from one column to the
//! next; the same weights band by band, ascending from one band to the next; and for each of those the
//! lighter end of its bone. Up to its bones, it names a *class* of squares.

use itertools::Itertools;

use crate::domino::MagicSquare;
use crate::problem::{ItemId, OptionId};
use crate::scramble::scramble;
use crate::sorting::InOrder;
use crate::split::{Cube, Decision, Shard};

#[derive(Clone)]
pub struct Path<'a> {
    square: &'a MagicSquare,
    shard: Shard,
    pub steps: Vec<i64>,
}

impl<'a> Path<'a> {
    pub fn new(square: &'a MagicSquare, shard: Shard) -> Self {
        Self { square, shard, steps: Vec::new() }
    }

    /// A cube holds each step as taking the option of that value for the item of that place.
    pub fn go_to(&mut self, cube: &Cube) {
        self.steps.clear();
        self.steps.extend(cube.decisions.iter().map(|decision| match decision {
            Decision::Take { option, .. } => option.index() as i64,
            Decision::LeaveOut { .. } => -1,
        }));
    }

    pub fn child(&self, cube: &Cube, step: i64, share: f64) -> Cube {
        cube.taking(ItemId::new(self.steps.len()), OptionId::new(step as usize), share)
    }

    fn slots(&self) -> usize {
        self.square.side * self.square.side / 2
    }

    fn stage(&self, stage: usize) -> &[i64] {
        let rest = self.steps.get(1 + stage * self.slots()..).unwrap_or_default();
        &rest[..rest.len().min(self.slots())]
    }

    pub fn sum(&self) -> i64 {
        self.steps[0]
    }

    pub fn grouping(&self) -> &[i64] {
        self.stage(0)
    }

    pub fn bands(&self) -> &[i64] {
        self.stage(1)
    }

    pub fn lighter_ends(&self) -> &[i64] {
        self.stage(2)
    }

    pub fn has_class(&self) -> bool {
        self.bands().len() == self.slots()
    }

    pub fn is_complete(&self) -> bool {
        self.lighter_ends().len() == self.slots()
    }

    /// The lighter ends of the bones of a weight.
    pub fn ends_of(&self, weight: i64) -> std::ops::Range<i64> {
        (weight - i64::from(self.square.set)).max(0)..weight / 2 + 1
    }

    /// The steps that may come next, ascending.
    pub fn choices(&self) -> Vec<i64> {
        let (side, set) = (self.square.side as i64, i64::from(self.square.set));
        match self.steps.len().checked_sub(1).map(|steps| steps / self.slots()) {
            None => {
                (0..=side * set).filter(|&sum| self.square.sum.is_none_or(|wanted| wanted == sum)).collect()
            }
            Some(0) => self.weights_for_column(),
            Some(1) => self.weights_for_band(),
            Some(2) => {
                let (bands, ends) = (self.bands(), self.lighter_ends());
                let weight = bands[ends.len()];
                self.ends_of(weight).filter(|end| !bands.iter().zip(ends).contains(&(&weight, end))).collect()
            }
            Some(_) => Vec::new(),
        }
    }

    fn weights_for_column(&self) -> Vec<i64> {
        let (placed, height, heaviest) =
            (self.grouping(), self.square.side / 2, 2 * i64::from(self.square.set));
        let (column, before) = last_line(placed, height);
        let unused =
            |weight: i64| self.ends_of(weight).count() - placed.iter().filter(|&&own| own == weight).count();
        let lightest_left = column.first().or(before.first()).copied().unwrap_or(0);
        let stock =
            || (lightest_left..=heaviest).flat_map(|weight| std::iter::repeat_n(weight, unused(weight)));
        let (left, total) =
            (self.slots() - placed.len(), self.square.side as i64 * self.sum() - placed.iter().sum::<i64>());
        if column.is_empty()
            && !(stock().take(left).sum::<i64>()..=stock().rev().take(left).sum()).contains(&total)
        {
            return Vec::new();
        }
        let (wanted, after) = (self.sum() - column.iter().sum::<i64>(), (height - 1 - column.len()) as i64);
        let least = least_after(column, before)
            .max(column.last().copied().unwrap_or(0))
            .max(wanted - after * heaviest);
        (least..=heaviest.min(wanted / (after + 1))).filter(|&weight| unused(weight) > 0).collect()
    }

    fn weights_for_band(&self) -> Vec<i64> {
        let (placed, side) = (self.bands(), self.square.side);
        let (band, before) = last_line(placed, side);
        let mut weights = self.grouping().chunks(side / 2).nth(band.len()).unwrap_or_default().to_vec();
        for used in placed.iter().skip(band.len()).step_by(side) {
            if let Some(place) = weights.iter().position(|weight| weight == used) {
                weights.remove(place);
            }
        }
        let wanted = 2 * self.sum() - band.iter().sum::<i64>();
        let allowed = least_after(band, before).max(if band.len() + 1 == side { wanted } else { 0 })..=wanted;
        weights.dedup();
        weights.retain(|&weight| {
            allowed.contains(&weight) && (placed.len() + 1 < self.slots() || self.is_dealt(weight))
        });
        weights
    }

    /// Classes are dealt by what reordering columns and bands keeps, so each shard has whole squares.
    fn is_dealt(&self, last_weight: i64) -> bool {
        let name = || {
            let weights = [self.bands(), &[last_weight]].concat();
            let bands = weights
                .chunks(self.square.side)
                .map(|band| band.iter().copied().sorted_unstable().collect_vec());
            self.grouping().iter().copied().chain(bands.in_order().flatten()).map(|weight| weight as u64)
        };
        self.shard == Shard::WHOLE
            || name().fold(0, |hash, weight| scramble(hash ^ weight)) % self.shard.of + 1 == self.shard.number
    }
}

/// The unfinished line at the end of some lines of one length, and the line before it if there is one.
fn last_line(placed: &[i64], length: usize) -> (&[i64], &[i64]) {
    let (whole, last) = placed.split_at(placed.len() / length * length);
    (last, &whole[whole.len().saturating_sub(length)..])
}

/// The least that can come next in a line, if the lines are to ascend as words do.
fn least_after(line: &[i64], before: &[i64]) -> i64 {
    before.strip_prefix(line).and_then(<[_]>::first).copied().unwrap_or(0)
}
