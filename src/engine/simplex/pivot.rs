//! One pivot: a basic variable that is outside its bounds leaves, and the prices move until another can take its place.

use super::markowitz::NONE;
use super::ratio::{RatioTest, Step};
use super::vector::Nonzero;
use super::{Basic, MOST_UPDATES, Matrices, PRIMAL_TOLERANCE, Simplex, Vector};
use crate::engine::sets::ones;

/// The pivot is worked out by row and by column. If the two differ by more than this part, the factors have decayed.
const LARGEST_DRIFT: f64 = 1e-7;
const LEAST_WEIGHT: f64 = 1e-4;
/// A vector with more than this share of nonzeros is treated as dense.
const DENSE: f64 = 0.2;

/// Room to work in. Between pivots the vectors are zero.
#[derive(Clone)]
pub struct Scratch {
    /// These two are by position.
    pub vector: Vector,
    inverse_row: Vector,
    by_column: Vector,
    /// The nonzeros of the pivot row, by variable.
    pivot_row: Vec<Nonzero>,
    spike: Vec<Nonzero>,
    combination: Vec<Nonzero>,
    ratio_test: RatioTest,
    /// The share of nonzeros in recent rows of the inverse, and in recent columns.
    densities: [f64; 2],
    /// Work that has not been accounted for.
    pub work: usize,
}

impl Scratch {
    pub fn new(rows: usize, columns: usize) -> Self {
        Self {
            vector: Vector::zero(rows + MOST_UPDATES),
            inverse_row: Vector::zero(rows + MOST_UPDATES),
            by_column: Vector::zero(columns),
            pivot_row: Vec::new(),
            spike: Vec::new(),
            combination: Vec::new(),
            ratio_test: RatioTest::default(),
            densities: [0.0; 2],
            work: 0,
        }
    }
}

impl Simplex {
    /// Dual steepest edge: the position whose variable is furthest outside its bounds, for the length of its row.
    pub(super) fn most_infeasible(&mut self) -> Option<usize> {
        let (mut best, mut best_merit) = (None, 0.0);
        for (at, &word) in self.infeasible.iter().enumerate() {
            for position in ones(word).map(|bit| 64 * at + bit) {
                let basic = &self.basis[position];
                let square = basic.excess() * basic.excess();
                if square > best_merit * basic.weight {
                    (best, best_merit) = (Some(position), square / basic.weight);
                }
            }
            self.scratch.work += 1 + 2 * word.count_ones() as usize;
        }
        best
    }

    /// False if the factors must be made anew. If nothing can enter, the prices go on until the objective is past `cutoff`.
    pub(super) fn pivot(&mut self, position: usize, cutoff: f64) -> bool {
        let leaving = self.basis[position];
        let (excess, sign) = (leaving.excess(), leaving.excess().signum());
        let weight = self.find_pivot_row(position);
        let Step { entering, length, gain, slope } = self.test_ratios(excess);
        let Some(entering) = entering.map(|variable| variable as usize) else {
            self.scratch.inverse_row.drain(|_, _| ());
            let rise = 2.0 * (cutoff - self.objective - gain).max(0.0) + 1.0;
            self.move_prices(sign * (length + rise / slope));
            self.reduced_costs[leaving.variable as usize] = -sign * (length + rise / slope);
            self.objective += gain + rise;
            return true;
        };
        let by_row = self.scratch.pivot_row.iter().find(|nonzero| nonzero.0 as usize == entering);
        let by_row = by_row.expect("it was found in the pivot row").1;

        self.move_prices(sign * length);
        self.objective += gain;
        // Whatever a tolerance has left of its reduced cost is shifted away.
        self.costs[entering] -= std::mem::take(&mut self.reduced_costs[entering]);
        self.reduced_costs[leaving.variable as usize] = -sign * length;
        self.factors.is_dense = self.scratch.densities[1] > DENSE;
        self.flip();

        self.load(entering, 1.0);
        let (mut column, mut overlaps) =
            (std::mem::take(&mut self.scratch.vector), std::mem::take(&mut self.scratch.inverse_row));
        self.scratch.work += self.factors.solve(&mut column, Some(&mut self.scratch.spike));
        self.scratch.work += self.factors.solve(&mut overlaps, None) + 6 * column.marked();
        self.scratch.densities[1] +=
            (column.marked() as f64 / self.rows() as f64 - self.scratch.densities[1]) / 8.0;
        let by_column = column.values[position];
        let is_sound = (by_column - by_row).abs() <= LARGEST_DRIFT * by_row.abs();
        let is_abandoned = !is_sound && self.factors.has_updates();

        let bound = if sign > 0.0 { leaving.bounds.1 } else { leaving.bounds.0 };
        let (inverse, value) = (1.0 / by_row, self.value(entering));
        let change = (self.basis[position].value - bound) * inverse;
        column.drain(|other, entry| {
            if !is_abandoned {
                let (ratio, own) = (entry * inverse, &mut self.basis[other].weight);
                *own = (*own + ratio * (ratio * weight - 2.0 * overlaps.values[other])).max(LEAST_WEIGHT);
                self.move_basic(other, -change * entry);
            }
        });
        overlaps.drain(|_, _| ());
        (self.scratch.vector, self.scratch.inverse_row) = (column, overlaps);
        if is_abandoned {
            return false;
        }

        self.factors.update(position, by_row, &self.scratch.spike, &self.scratch.combination);
        self.basis[position] = Basic::GONE;
        self.move_basic(position, 0.0);
        self.positions[leaving.variable as usize] = NONE;
        self.directions[leaving.variable as usize] =
            if leaving.bounds.0 < leaving.bounds.1 { -sign } else { 0.0 };
        (self.positions[entering], self.directions[entering]) = (self.basis.len() as u32, 0.0);
        let (variable, weight) = (entering as u32, (weight * inverse * inverse).max(LEAST_WEIGHT));
        self.basis.push(Basic { variable, value, bounds: self.bounds[entering], weight });
        self.move_basic(self.basis.len() - 1, change);
        is_sound
    }

    /// Works out a position's row of the inverse and of the tableau. Returns its true weight.
    fn find_pivot_row(&mut self, position: usize) -> f64 {
        let Matrices { columns, rows } = &*self.matrices;
        let Scratch { inverse_row, by_column, pivot_row, combination, densities, work, .. } =
            &mut self.scratch;
        self.factors.is_dense = densities[0] > DENSE;
        inverse_row.add(position, 1.0);
        *work += self.factors.solve_transposed(inverse_row, Some(combination));

        pivot_row.clear();
        inverse_row.copy_to(pivot_row);
        densities[0] += (pivot_row.len() as f64 / rows.lines() as f64 - densities[0]) / 8.0;
        let (mut weight, mut terms) = (0.0, 0);
        for (at, value) in pivot_row.iter_mut() {
            let row = self.factors.row_at(*at as usize);
            *at = (columns.lines() + row) as u32;
            weight += *value * *value;
            terms += rows.length(row);
        }
        let is_dense = terms as f64 > DENSE * columns.lines() as f64;
        for &(logical, factor) in pivot_row.iter() {
            let row = logical as usize - columns.lines();
            if is_dense {
                let values = &mut by_column.values[..];
                rows.for_each(row, |column, value| values[column] += factor * value);
            } else {
                rows.for_each(row, |column, value| by_column.add(column, factor * value));
            }
        }
        *work += 8 * pivot_row.len() + terms + if is_dense { columns.lines() } else { 2 * terms };
        let directions = &self.directions[..columns.lines()];
        if is_dense {
            by_column.drain_dense(directions, pivot_row);
        } else {
            by_column.drain(|column, value| {
                if directions[column] != 0.0 {
                    pivot_row.push((column as u32, value));
                }
            });
        }
        weight
    }

    fn test_ratios(&mut self, excess: f64) -> Step {
        let Scratch { pivot_row, ratio_test, work, .. } = &mut self.scratch;
        let sign = excess.signum();
        ratio_test.begin(excess.abs());
        for &(variable, entry) in pivot_row.iter() {
            let (at, direction) = (variable as usize, self.directions[variable as usize]);
            let range = || self.bounds[at].1 - self.bounds[at].0;
            ratio_test.consider(
                variable,
                sign * direction * entry,
                direction * self.reduced_costs[at],
                range,
            );
        }
        *work += 200 + 3 * pivot_row.len() + ratio_test.work();
        ratio_test.finish(PRIMAL_TOLERANCE / 2.0)
    }

    fn move_prices(&mut self, step: f64) {
        let reduced_costs = &mut self.reduced_costs[..];
        self.scratch
            .pivot_row
            .iter()
            .for_each(|&(variable, entry)| reduced_costs[variable as usize] -= step * entry);
    }

    /// Moves the variables that the ratio test has passed to their other bounds.
    fn flip(&mut self) {
        if self.scratch.ratio_test.flips.is_empty() {
            return;
        }
        while let Some(variable) = self.scratch.ratio_test.flips.pop().map(|variable| variable as usize) {
            let (low, high) = self.bounds[variable];
            self.load(variable, self.directions[variable] * (high - low));
            self.directions[variable] *= -1.0;
        }
        self.absorb_load();
    }
}
