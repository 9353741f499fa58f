//! The dual simplex method (Lemke, 1954), for linear programmes in which every variable has two bounds.
//!
//! Each row has a *logical* variable, which is minus the row's total, and comes after the columns' own. Because all
//! are bounded, any basis is dual feasible once the others sit at the right bounds. So there is no first phase, the
//! objective only rises, and the method can stop after any pivot with prices that give a bound. It works in floating
//! point, and nothing may rest on it that has not been checked exactly.

mod factors;
mod markowitz;
mod matrix;
mod pivot;
mod ratio;
#[cfg(test)]
mod tests;
mod vector;

use std::sync::Arc;

use factors::{Factors, MOST_UPDATES};
use markowitz::NONE;
pub use matrix::Matrix;
use pivot::Scratch;
use ratio::DUAL_TOLERANCE;
use vector::Vector;

use crate::engine::{Budgeted, Run};

/// A variable may be outside its bounds by this much.
const PRIMAL_TOLERANCE: f64 = 1e-7;
/// A reduced cost that is wrong by less is put right by shifting the cost, and otherwise by a flip.
const LARGEST_SHIFT: f64 = 1000.0 * DUAL_TOLERANCE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Optimal,
    /// The objective has reached the cutoff, as it does if the programme is infeasible.
    CutOff,
    /// It has used up its allowance, and can go on.
    Paused,
}

/// How far one call may go: until the objective, the number of pivots or the run's steps reach these.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub cutoff: f64,
    pub pivots: u64,
    pub steps: u64,
}

/// A basic variable.
#[derive(Clone, Copy)]
struct Basic {
    variable: u32,
    value: f64,
    bounds: (f64, f64),
    /// The squared length of its row of the basis's inverse, for dual steepest edge (Forrest and Goldfarb, 1992).
    weight: f64,
}

impl Basic {
    const GONE: Self = Self { variable: NONE, value: 0.0, bounds: (0.0, 0.0), weight: 1.0 };

    /// How far it is above its upper bound, or, if negative, below its lower.
    #[inline]
    fn excess(&self) -> f64 {
        (self.value - self.bounds.1).max(0.0) + (self.value - self.bounds.0).min(0.0)
    }
}

/// One matrix, stored both ways.
struct Matrices {
    columns: Matrix,
    rows: Matrix,
}

#[derive(Clone)]
pub struct Simplex {
    matrices: Arc<Matrices>,
    /// These five are by variable. Costs are shifted a little where rounding demands it.
    bounds: Vec<(f64, f64)>,
    costs: Vec<f64>,
    /// Those of fixed columns go stale, since no variable is ever freed again.
    reduced_costs: Vec<f64>,
    /// The way that it may move: 1 from its lower bound, -1 from its upper, and 0 if it is basic or fixed.
    directions: Vec<f64>,
    positions: Vec<u32>,
    /// By position.
    basis: Vec<Basic>,
    /// A bit for each position whose variable is outside its bounds.
    infeasible: Vec<u64>,
    factors: Factors,
    pub objective: f64,
    pub pivots: u64,
    scratch: Scratch,
}

impl Simplex {
    /// Bounds and costs are by variable. `start` has the variables that should be basic, each with its weight, and need
    /// not be a basis.
    pub fn new(
        columns: Matrix,
        bounds: Vec<(f64, f64)>,
        costs: Vec<f64>,
        start: impl Iterator<Item = (u32, f64)>,
        run: &mut Run,
    ) -> Budgeted<Self> {
        let (variables, row_count) = (bounds.len(), bounds.len() - columns.lines());
        let rows = columns.transposed(row_count);
        run.pace(4 * (columns.nonzeros() + variables) as u64)?;
        let basis = Vec::from_iter(start.map(|(variable, weight)| Basic { variable, weight, ..Basic::GONE }));
        let mut positions = vec![NONE; variables];
        basis.iter().zip(0..).for_each(|(basic, position)| positions[basic.variable as usize] = position);
        let mut simplex = Self {
            scratch: Scratch::new(row_count, columns.lines()),
            matrices: Arc::new(Matrices { columns, rows }),
            bounds,
            costs,
            reduced_costs: vec![0.0; variables],
            directions: vec![0.0; variables],
            positions,
            basis,
            infeasible: vec![0; (row_count + MOST_UPDATES).div_ceil(64)],
            factors: Factors::default(),
            objective: 0.0,
            pivots: 0,
        };
        simplex.refactorise(run)?;
        Ok(simplex)
    }

    fn columns(&self) -> usize {
        self.matrices.columns.lines()
    }

    fn rows(&self) -> usize {
        self.matrices.rows.lines()
    }

    /// About the steps that a copy takes.
    pub fn size(&self) -> u64 {
        (3 * self.bounds.len() + 8 * self.rows()) as u64
    }

    /// However few steps are allowed, it makes one pivot, so that short turns get somewhere too.
    pub fn solve(&mut self, allowance: Allowance, run: &mut Run) -> Budgeted<Outcome> {
        let first_pivot = self.pivots;
        loop {
            if self.objective >= allowance.cutoff {
                return Ok(Outcome::CutOff);
            }
            let Some(position) = self.most_infeasible() else { return Ok(Outcome::Optimal) };
            if self.pivots >= allowance.pivots
                || (run.steps() >= allowance.steps && self.pivots > first_pivot)
            {
                return Ok(Outcome::Paused);
            }
            self.pivots += 1;
            let is_sound = self.pivot(position, allowance.cutoff);
            run.pace(std::mem::take(&mut self.scratch.work) as u64)?;
            let is_worn = self.factors.is_worn(2 * self.matrices.columns.nonzeros());
            if !is_sound
                || (is_worn && self.objective < allowance.cutoff)
                || self.basis.len() >= self.rows() + MOST_UPDATES
            {
                self.refactorise(run)?;
            }
        }
    }

    pub fn value(&self, variable: usize) -> f64 {
        match self.positions[variable] {
            NONE if self.directions[variable] < 0.0 => self.bounds[variable].1,
            NONE => self.bounds[variable].0,
            position => self.basis[position as usize].value,
        }
    }

    pub fn is_fixed(&self, variable: usize) -> bool {
        self.bounds[variable].0 == self.bounds[variable].1
    }

    /// The dual value of a row.
    pub fn price(&self, row: usize) -> f64 {
        self.costs[self.columns() + row] - self.reduced_costs[self.columns() + row]
    }

    /// The weight of a variable, if it is basic.
    pub fn weight(&self, variable: usize) -> Option<f64> {
        self.basis.get(self.positions[variable] as usize).map(|basic| basic.weight)
    }

    /// Fixes variables at values. The prices stay as they are.
    pub fn fix(&mut self, fixings: impl Iterator<Item = (usize, f64)>, run: &mut Run) -> Budgeted {
        let mut has_moved = false;
        for (variable, value) in fixings {
            let change = value - self.value(variable);
            (self.bounds[variable], self.directions[variable]) = ((value, value), 0.0);
            let position = self.positions[variable];
            if position != NONE {
                self.basis[position as usize].bounds = (value, value);
                self.move_basic(position as usize, 0.0);
            } else if change != 0.0 {
                self.objective += self.reduced_costs[variable] * change;
                self.load(variable, change);
                has_moved = true;
            }
        }
        if has_moved {
            self.absorb_load();
        }
        run.pace(std::mem::take(&mut self.scratch.work) as u64)
    }

    /// The multiples of the rows that add up to a basic variable's row of the tableau.
    pub fn tableau_row(&mut self, variable: usize, run: &mut Run) -> Budgeted<Vec<(usize, f64)>> {
        let (vector, mut multiples) = (&mut self.scratch.vector, Vec::new());
        vector.add(self.positions[variable] as usize, 1.0);
        let work = self.factors.solve_transposed(vector, None);
        vector.drain(|position, value| multiples.push((self.factors.row_at(position), value)));
        run.pace(work as u64).map(|()| multiples)
    }

    /// Factorises the basis anew, and works out the prices and the values from it.
    fn refactorise(&mut self, run: &mut Run) -> Budgeted {
        let wanted = self.basis.iter().map(|basic| basic.variable).filter(|&variable| variable != NONE);
        let (factors, variables) =
            Factors::new(&self.matrices.columns, self.rows(), &Vec::from_iter(wanted), run)?;
        let basic = |&variable: &u32| {
            let weight = self.weight(variable as usize).unwrap_or(1.0);
            Basic { variable, value: 0.0, bounds: self.bounds[variable as usize], weight }
        };
        self.basis = variables.iter().map(basic).collect();
        self.positions.fill(NONE);
        variables
            .iter()
            .zip(0..)
            .for_each(|(&variable, position)| self.positions[variable as usize] = position);
        self.factors = factors;
        self.factors.is_dense = true;

        let mut prices = vec![0.0; self.rows()];
        let vector = &mut self.scratch.vector;
        variables
            .iter()
            .enumerate()
            .for_each(|(at, &variable)| vector.add(at, self.costs[variable as usize]));
        self.scratch.work += self.factors.solve_transposed(vector, None);
        vector.drain(|position, price| prices[self.factors.row_at(position)] = price);

        self.objective = 0.0;
        for variable in 0..self.bounds.len() {
            if self.positions[variable] != NONE {
                (self.reduced_costs[variable], self.directions[variable]) = (0.0, 0.0);
                continue;
            }
            let priced = match variable.checked_sub(self.columns()) {
                Some(row) => prices[row],
                None => self.matrices.columns.dot(variable, &prices),
            };
            self.seat(variable, self.costs[variable] - priced);
            let value = self.value(variable);
            if value != 0.0 {
                self.objective += self.reduced_costs[variable] * value;
                self.load(variable, value);
            }
        }
        self.infeasible.fill(0);
        (0..self.basis.len()).for_each(|position| self.move_basic(position, 0.0));
        self.absorb_load();
        run.pace(
            (std::mem::take(&mut self.scratch.work)
                + self.matrices.columns.nonzeros()
                + 6 * self.bounds.len()) as u64,
        )
    }

    /// Puts a variable that is not basic at the bound that its reduced cost asks for.
    fn seat(&mut self, variable: usize, mut reduced_cost: f64) {
        let mut direction = if self.directions[variable] < 0.0 { -1.0 } else { 1.0 };
        if self.is_fixed(variable) {
            direction = 0.0;
        } else if direction * reduced_cost < -LARGEST_SHIFT {
            direction = -direction;
        } else if direction * reduced_cost < 0.0 {
            self.costs[variable] -= reduced_cost;
            reduced_cost = 0.0;
        }
        (self.reduced_costs[variable], self.directions[variable]) = (reduced_cost, direction);
    }

    /// Adds a multiple of a variable's column to the scratch vector.
    fn load(&mut self, variable: usize, factor: f64) {
        let (vector, factors) = (&mut self.scratch.vector, &self.factors);
        match variable.checked_sub(self.matrices.columns.lines()) {
            Some(row) => vector.add(factors.position_of(row), factor),
            None => self
                .matrices
                .columns
                .for_each(variable, |row, value| vector.add(factors.position_of(row), factor * value)),
        }
    }

    /// Lets the basic variables make up for what has been loaded.
    fn absorb_load(&mut self) {
        let mut vector = std::mem::take(&mut self.scratch.vector);
        self.scratch.work += self.factors.solve(&mut vector, None);
        vector.drain(|position, change| self.move_basic(position, -change));
        self.scratch.vector = vector;
    }

    #[inline]
    fn move_basic(&mut self, position: usize, change: f64) {
        let basic = &mut self.basis[position];
        basic.value += change;
        let is_infeasible = (basic.value < basic.bounds.0 - PRIMAL_TOLERANCE)
            | (basic.value > basic.bounds.1 + PRIMAL_TOLERANCE);
        let word = &mut self.infeasible[position / 64];
        *word = *word & !(1 << (position % 64)) | u64::from(is_infeasible) << (position % 64);
    }
}
