//! A sparse matrix, by rows or by columns. Most of its nonzeros are ones, and those are kept as bare places.

use super::vector::Nonzero;
use crate::jagged::Jagged;

#[derive(Default)]
pub struct Matrix {
    ones: Jagged<u32>,
    others: Jagged<Nonzero>,
}

impl Matrix {
    pub fn push(&mut self, ones: impl Iterator<Item = u32>, others: impl Iterator<Item = Nonzero>) {
        self.ones.push(ones);
        self.others.push(others);
    }

    pub fn lines(&self) -> usize {
        self.ones.len()
    }

    pub fn nonzeros(&self) -> usize {
        self.ones.values().len() + self.others.values().len()
    }

    #[inline]
    pub fn length(&self, line: usize) -> usize {
        self.ones.span(line).len() + self.others.span(line).len()
    }

    #[inline(always)]
    pub fn for_each(&self, line: usize, mut visit: impl FnMut(usize, f64)) {
        self.ones[line].iter().for_each(|&place| visit(place as usize, 1.0));
        self.others[line].iter().for_each(|&(place, value)| visit(place as usize, value));
    }

    #[inline(always)]
    pub fn dot(&self, line: usize, dense: &[f64]) -> f64 {
        let mut sum = 0.0;
        self.for_each(line, |place, value| sum += value * dense[place]);
        sum
    }

    pub fn transposed(&self, lines: usize) -> Self {
        let ones = self
            .ones
            .rows()
            .zip(0..)
            .flat_map(|(ones, line)| ones.iter().map(move |&at| (at as usize, line)));
        let others = self.others.rows().zip(0..);
        let others = others
            .flat_map(|(others, line)| others.iter().map(move |&(at, value)| (at as usize, (line, value))));
        Self { ones: Jagged::grouped(lines, ones), others: Jagged::grouped(lines, others) }
    }
}
