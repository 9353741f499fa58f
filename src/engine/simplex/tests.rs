//! Each outcome is held to its certificate, which needs no second solver: prices give a bound by plain arithmetic, and
//! values that keep every row and cost no more than that bound are optimal.

use itertools::Itertools;

use super::*;
use crate::engine::Signals;
use crate::scramble::noise;

const CUTOFF: f64 = 1e6;

struct Programme {
    columns: Vec<Vec<(u32, f64)>>,
    bounds: Vec<(f64, f64)>,
    costs: Vec<f64>,
}

impl Programme {
    /// Its rows are mostly of ones, and some are equations.
    fn drawn(seed: u64, rows: usize, columns: usize) -> Self {
        let mut draws = 0..;
        let mut draw = |choices: u64| noise(seed, draws.next().unwrap()) % choices;
        let mut column = |_| {
            let entries = (0..1 + draw(6))
                .map(|_| (draw(rows as u64) as u32, [1.0, 1.0, 1.0, 1.0, -1.0, 0.25][draw(6) as usize]));
            entries.unique_by(|entry| entry.0).collect_vec()
        };
        let columns = (0..columns).map(&mut column).collect_vec();
        let mut bounds = vec![(0.0, 1.0); columns.len()];
        bounds.extend(
            (0..rows).map(|_| [(-1.0, -1.0), (-1.0, 0.0), (-9.0, -1.0), (-2.0, 1.0)][draw(4) as usize]),
        );
        let costs =
            columns.iter().map(|_| draw(100_000) as f64 / 1000.0 - 20.0).chain(vec![0.0; rows]).collect();
        Self { columns, bounds, costs }
    }

    fn simplex(&self, start: &[u32], run: &mut Run) -> Simplex {
        let mut matrix = Matrix::default();
        for column in &self.columns {
            let (ones, others): (Vec<_>, Vec<_>) = column.iter().partition(|entry| entry.1 == 1.0);
            matrix.push(ones.into_iter().map(|entry: (u32, f64)| entry.0), others.into_iter());
        }
        let start = start.iter().map(|&variable| (variable, 1.0));
        Simplex::new(matrix, self.bounds.clone(), self.costs.clone(), start, run).unwrap()
    }

    fn bound(&self, simplex: &Simplex) -> f64 {
        let reduced_cost = |variable: usize| match self.columns.get(variable) {
            Some(column) => column
                .iter()
                .fold(self.costs[variable], |left, &(row, value)| left - value * simplex.price(row as usize)),
            None => -simplex.price(variable - self.columns.len()),
        };
        let least = |(variable, (low, high)): (usize, &(f64, f64))| {
            (reduced_cost(variable) * low).min(reduced_cost(variable) * high)
        };
        self.bounds.iter().enumerate().map(least).sum()
    }

    /// Returns whether it has a solution.
    fn check(&self, simplex: &mut Simplex, run: &mut Run) -> bool {
        let outcome =
            simplex.solve(Allowance { cutoff: CUTOFF, pivots: 100_000, steps: u64::MAX }, run).unwrap();
        if outcome != Outcome::Optimal {
            assert!(outcome == Outcome::CutOff && self.bound(simplex) >= CUTOFF);
            return false;
        }
        let mut totals =
            (self.columns.len()..self.bounds.len()).map(|logical| simplex.value(logical)).collect_vec();
        for (variable, column) in self.columns.iter().enumerate() {
            column.iter().for_each(|&(row, value)| totals[row as usize] += value * simplex.value(variable));
        }
        assert!(totals.iter().all(|total| total.abs() < 1e-6));
        let values = || (0..self.bounds.len()).map(|variable| simplex.value(variable));
        assert!(
            values().zip(&self.bounds).all(|(value, (low, high))| (low - 1e-6..high + 1e-6).contains(&value))
        );
        let cost: f64 = values().zip(&self.costs).map(|(value, cost)| value * cost).sum();
        assert!((cost - self.bound(simplex)).abs() < 1e-4 && (cost - simplex.objective).abs() < 1e-4);
        true
    }
}

#[test]
fn every_outcome_has_its_certificate_from_any_start_and_after_fixing() {
    let signals = Signals::default();
    let (run, mut solved, mut most_pivots) = (&mut Run::new(&signals, None), 0, 0);
    for seed in 0..300 {
        let rows = if seed % 20 == 0 { 200 } else { 2 + seed as usize % 40 };
        let mut programme = Programme::drawn(seed, rows, rows * (2 + seed as usize % 3));
        // Too few or too many for a basis, and seldom independent.
        let start = (0..programme.bounds.len() as u32)
            .filter(|&variable| noise(seed, variable as usize) % 8 < seed % 4);
        let mut simplex = programme.simplex(&start.collect_vec(), run);
        for variable in 0..programme.columns.len().min(8) {
            if !programme.check(&mut simplex, run) {
                break;
            }
            solved += 1;
            let value = f64::from(simplex.value(variable) < 0.5);
            programme.bounds[variable] = (value, value);
            simplex.fix([(variable, value)].into_iter(), run).unwrap();
        }
        most_pivots = most_pivots.max(simplex.pivots);
    }
    assert!((600..2000).contains(&solved) && most_pivots > MOST_UPDATES as u64, "{solved}, {most_pivots}");
}
