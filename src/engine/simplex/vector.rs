//! A vector that knows where it may be nonzero, so that work on it follows its nonzeros and not its length.

use crate::engine::sets::ones;

/// Smaller values are what rounding has left of a zero.
pub const NEGLIGIBLE: f64 = 1e-13;

/// A nonzero of a sparse row or column: its place, and its value.
pub type Nonzero = (u32, f64);

#[derive(Clone, Default)]
pub struct Vector {
    pub values: Vec<f64>,
    /// A bit for each value that may be nonzero.
    marks: Vec<u64>,
}

impl Vector {
    pub fn zero(length: usize) -> Self {
        let words = length.div_ceil(64);
        Self { values: vec![0.0; 64 * words], marks: vec![0; words] }
    }

    #[inline(always)]
    pub fn add(&mut self, place: usize, value: f64) {
        self.values[place] += value;
        self.marks[place / 64] |= 1 << (place % 64);
    }

    #[inline]
    pub fn dot(&self, nonzeros: &[Nonzero]) -> f64 {
        let term = |&(place, value): &Nonzero| value * self.values[place as usize];
        // Two sums, so that each addition need not wait for the last.
        let (pairs, rest) = nonzeros.as_chunks();
        let sums =
            pairs.iter().fold((0.0, 0.0), |sums, [one, other]| (sums.0 + term(one), sums.1 + term(other)));
        sums.0 + sums.1 + rest.first().map_or(0.0, term)
    }

    pub fn marked(&self) -> usize {
        self.marks.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Appends the nonzeros to a list, ascending.
    pub fn copy_to(&self, list: &mut Vec<Nonzero>) {
        for (at, &word) in self.marks.iter().enumerate() {
            let marked = ones(word).map(|bit| ((64 * at + bit) as u32, self.values[64 * at + bit]));
            list.extend(marked.filter(|(_, value)| value.abs() > NEGLIGIBLE));
        }
    }

    /// Visits the nonzeros in ascending order, and leaves the vector zero.
    #[inline]
    pub fn drain(&mut self, mut visit: impl FnMut(usize, f64)) {
        for (at, word) in self.marks.iter_mut().enumerate() {
            for place in ones(std::mem::take(word)).map(|bit| 64 * at + bit) {
                let value = std::mem::take(&mut self.values[place]);
                if value.abs() > NEGLIGIBLE {
                    visit(place, value);
                }
            }
        }
    }

    /// For a vector that was filled without marks: moves to a list its nonzeros at places where `filter` is not zero.
    pub fn drain_dense(&mut self, filter: &[f64], list: &mut Vec<Nonzero>) {
        let mut length = list.len();
        list.resize(length + filter.len(), (0, 0.0));
        // Writing each and keeping some has no jump for the processor to guess wrong.
        for (place, (value, filter)) in self.values.iter_mut().zip(filter).enumerate() {
            let value = std::mem::take(value);
            list[length] = (place as u32, value);
            length += usize::from((value * filter).abs() > NEGLIGIBLE);
        }
        list.truncate(length);
    }

    /// Solves a triangular system in place. `line` gives a place's inverse pivot, and the nonzeros that lie further
    /// along the way. A vector that will end up dense is quicker to solve without marking each change. Returns the work.
    #[inline]
    pub fn substitute<'a, const ASCENDS: bool>(
        &mut self,
        length: usize,
        is_dense: bool,
        line: impl Fn(usize) -> (f64, &'a [Nonzero]),
    ) -> usize {
        let (values, marks, mut work) = (&mut self.values[..], &mut self.marks[..], 0);
        let words = length.div_ceil(64);
        for at in (0..words).map(|at| if ASCENDS { at } else { words - 1 - at }) {
            let within = u64::MAX >> (64 * (at + 1)).saturating_sub(length);
            let (mut untouched, mut nonzero) = (within, 0);
            loop {
                let pending = if is_dense { untouched } else { untouched & marks[at] };
                if pending == 0 {
                    break;
                }
                let bit = if ASCENDS { pending.trailing_zeros() } else { pending.ilog2() };
                untouched ^= 1 << bit;
                let place = 64 * at + bit as usize;
                if values[place].abs() <= NEGLIGIBLE {
                    values[place] = 0.0;
                    continue;
                }
                let (inverse_pivot, nonzeros) = line(place);
                let value = values[place] * inverse_pivot;
                values[place] = value;
                if value == 0.0 {
                    continue;
                }
                nonzero |= 1 << bit;
                work += 4 + nonzeros.len();
                if is_dense {
                    nonzeros.iter().for_each(|&(other, factor)| values[other as usize] -= factor * value);
                    continue;
                }
                for &(other, factor) in nonzeros {
                    values[other as usize] -= factor * value;
                    marks[other as usize / 64] |= 1 << (other % 64);
                }
            }
            marks[at] = marks[at] & !within | nonzero;
        }
        work + if is_dense { length } else { work / 2 + words }
    }
}
