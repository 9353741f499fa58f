//! The LU factors of a basis, and their updates (Forrest and Tomlin, 1972).
//!
//! Rows and basic variables are both known by *position*, which is the order of their pivots. An update gives up one
//! position and adds a new one at the end. So updates only append, and copies share all that was there before them.

use std::sync::Arc;

use super::markowitz::{Active, Elimination, NONE};
use super::matrix::Matrix;
use super::vector::{Nonzero, Vector};
use crate::engine::{Budgeted, Run};
use crate::jagged::Jagged;

pub const MOST_UPDATES: usize = 128;

/// The triangles without their diagonals, each stored both ways.
#[derive(Default)]
struct Triangles {
    lower_columns: Jagged<Nonzero>,
    lower_rows: Jagged<Nonzero>,
    upper_columns: Jagged<Nonzero>,
    upper_rows: Jagged<Nonzero>,
    /// The position of each row, and the row at each position.
    positions: Vec<u32>,
    rows: Vec<u32>,
    work: usize,
}

#[derive(Clone, Default)]
pub struct Factors {
    triangles: Arc<Triangles>,
    /// By position; 0 once it is given up.
    inverse_pivots: Vec<f64>,
    /// By update: the position that it gave up, its new column of the upper triangle, and the combination of rows that
    /// makes its new row.
    given_up: Vec<u32>,
    spikes: Jagged<Nonzero>,
    combinations: Jagged<Nonzero>,
    /// What the updates have added to all the solves so far.
    overhead: usize,
    /// Whether solutions are expected to have many nonzeros.
    pub is_dense: bool,
}

impl Factors {
    /// Also returns the variable at each position, where the logicals come after the columns. Of the `basis`, columns that
    /// depend on others are left out, and logicals fill it up.
    pub fn new(
        columns: &Matrix,
        row_count: usize,
        basis: &[u32],
        run: &mut Run,
    ) -> Budgeted<(Self, Vec<u32>)> {
        let first_logical = columns.lines() as u32;
        let (mut variables, structurals): (Vec<_>, Vec<_>) =
            basis.iter().partition(|&&variable| variable >= first_logical);
        let logicals = variables.len();
        let mut positions = vec![NONE; row_count];
        variables
            .iter()
            .zip(0..)
            .for_each(|(&logical, at)| positions[(logical - first_logical) as usize] = at);

        // What lies in the rows of the logicals needs no eliminating.
        let mut upper = Vec::new();
        let kernel = structurals.iter().zip(0..).map(|(&variable, column)| {
            let mut nonzeros = Vec::with_capacity(columns.length(variable as usize));
            columns.for_each(variable as usize, |row, value| match positions[row] {
                NONE => nonzeros.push((row as u32, value)),
                position => upper.push((position, column, value)),
            });
            nonzeros
        });
        let mut active = Active::new(kernel.collect(), row_count);
        let mut work = 0;
        while active.step() {
            run.pace((active.done.work - std::mem::replace(&mut work, active.done.work)) as u64)?;
        }
        let Elimination { pivots, lower, upper: eliminated, .. } = active.done;

        let mut inverse_pivots = vec![1.0; row_count];
        let mut column_positions = vec![NONE; structurals.len()];
        for (pivot, beside) in pivots.iter().zip(eliminated.rows()) {
            let position = variables.len() as u32;
            (positions[pivot.row as usize], column_positions[pivot.column as usize]) = (position, position);
            inverse_pivots[position as usize] = 1.0 / pivot.value;
            variables.push(structurals[pivot.column as usize]);
            upper.extend(beside.iter().map(|&(column, value)| (position, column, value)));
        }
        let mut rows = vec![0; row_count];
        for (position, row) in positions.iter_mut().zip(0..) {
            if *position == NONE {
                *position = variables.len() as u32;
                variables.push(first_logical + row);
            }
            rows[*position as usize] = row;
        }
        upper.retain_mut(|(_, column, _)| {
            *column = column_positions[*column as usize];
            *column != NONE
        });
        let lower = lower.rows().zip(logicals as u32..).flat_map(|(below, column)| {
            let positions = &positions;
            below.iter().map(move |&(row, value)| (positions[row as usize], column, value))
        });
        let lower = Vec::from_iter(lower);
        let setting_up = 12 * (lower.len() + upper.len()) + 24 * row_count;
        run.pace(setting_up as u64)?;
        let ([lower_rows, lower_columns], [upper_rows, upper_columns]) =
            (both_ways(&lower, row_count), both_ways(&upper, row_count));
        let work = work + setting_up;
        let triangles =
            Triangles { lower_columns, lower_rows, upper_columns, upper_rows, positions, rows, work };
        Ok((Self { triangles: Arc::new(triangles), inverse_pivots, ..Self::default() }, variables))
    }

    #[inline]
    pub fn position_of(&self, row: usize) -> usize {
        self.triangles.positions[row] as usize
    }

    #[inline]
    pub fn row_at(&self, position: usize) -> usize {
        self.triangles.rows[position] as usize
    }

    pub fn has_updates(&self) -> bool {
        !self.given_up.is_empty()
    }

    /// Whether the updates have cost as much as factorising anew would, with `other_work` that goes with that.
    pub fn is_worn(&self, other_work: usize) -> bool {
        self.given_up.len() >= MOST_UPDATES || self.overhead > self.triangles.work + other_work
    }

    /// FTRAN: writes a column in terms of the basic columns. If it is to enter the basis, `spike` gets what the update
    /// needs. Returns the work.
    pub fn solve(&mut self, vector: &mut Vector, spike: Option<&mut Vec<Nonzero>>) -> usize {
        let Triangles { lower_columns, upper_columns, rows, .. } = &*self.triangles;
        let mut work = vector.substitute::<true>(rows.len(), self.is_dense, |at| (1.0, &lower_columns[at]));
        for (update, combination) in self.combinations.rows().enumerate() {
            let value = vector.dot(combination);
            vector.values[self.given_up[update] as usize] = 0.0;
            if value != 0.0 {
                vector.add(rows.len() + update, value);
            }
        }
        if let Some(spike) = spike {
            spike.clear();
            vector.copy_to(spike);
        }
        work += vector.substitute::<false>(self.inverse_pivots.len(), self.is_dense, |at| {
            let column = if at < rows.len() { &upper_columns[at] } else { &self.spikes[at - rows.len()] };
            (self.inverse_pivots[at], column)
        });
        self.overhead += self.combinations.values().len() + self.spikes.values().len() / 2;
        work + self.combinations.values().len()
    }

    /// BTRAN: finds the combination of rows that has these values in the basic columns. For the row of a variable that
    /// is to leave, `combination` gets what the update needs. Returns the work.
    pub fn solve_transposed(&mut self, vector: &mut Vector, combination: Option<&mut Vec<Nonzero>>) -> usize {
        let Triangles { lower_rows, upper_rows, rows, .. } = &*self.triangles;
        let mut work = vector
            .substitute::<true>(rows.len(), self.is_dense, |at| (self.inverse_pivots[at], &upper_rows[at]));
        for (spike, at) in self.spikes.rows().zip(rows.len()..) {
            let before = std::mem::take(&mut vector.values[at]);
            if self.inverse_pivots[at] != 0.0 {
                vector.add(at, (before - vector.dot(spike)) * self.inverse_pivots[at]);
            }
        }
        if let Some(combination) = combination {
            combination.clear();
            vector.copy_to(combination);
        }
        for update in (0..self.given_up.len()).rev() {
            let value = std::mem::take(&mut vector.values[rows.len() + update]);
            if value != 0.0 {
                self.combinations[update]
                    .iter()
                    .for_each(|&(at, factor)| vector.add(at as usize, factor * value));
                work += self.combinations[update].len();
            }
        }
        self.overhead += self.spikes.values().len() + self.combinations.values().len() / 2;
        work += vector.substitute::<false>(rows.len(), self.is_dense, |at| (1.0, &lower_rows[at]));
        work + self.spikes.values().len()
    }

    /// Replaces the variable at a position by one at the next new position.
    pub fn update(&mut self, position: usize, pivot: f64, spike: &[Nonzero], combination: &[Nonzero]) {
        self.inverse_pivots[position] = 0.0;
        self.inverse_pivots.push(1.0 / pivot);
        self.given_up.push(position as u32);
        self.spikes.push(spike.iter().copied());
        self.combinations.push(combination.iter().copied());
    }
}

/// By row, and by column.
fn both_ways(nonzeros: &[(u32, u32, f64)], size: usize) -> [Jagged<Nonzero>; 2] {
    [false, true].map(|is_transposed| {
        let pairs = nonzeros.iter().map(|&(row, column, value)| match is_transposed {
            false => (row as usize, (column, value)),
            true => (column as usize, (row, value)),
        });
        Jagged::grouped(size, pairs)
    })
}
