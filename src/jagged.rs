//! Many short lists in one allocation.

use std::ops::Index;

/// A list of rows of different lengths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jagged<T> {
    values: Vec<T>,
    starts: Vec<u32>,
}

impl<T> Default for Jagged<T> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<T> Jagged<T> {
    pub fn with_capacity(rows: usize, values: usize) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        starts.push(0);
        Self { values: Vec::with_capacity(values), starts }
    }

    /// Sorts `(row, value)` pairs into `rows` rows, keeping their order within each.
    pub fn grouped(rows: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self
    where
        T: Copy,
    {
        let mut starts = vec![0_u32; rows + 2];
        pairs.clone().for_each(|(row, _)| starts[row + 2] += 1);
        for row in 2..starts.len() {
            starts[row] += starts[row - 1];
        }
        let filler = pairs.clone().next();
        let mut values = filler.map_or_else(Vec::new, |(_, value)| vec![value; starts[rows + 1] as usize]);
        pairs.for_each(|(row, value)| {
            values[starts[row + 1] as usize] = value;
            starts[row + 1] += 1;
        });
        starts.pop();
        Self { values, starts }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.values.extend(row);
        self.starts.push(self.values.len() as u32);
    }

    pub fn sort_rows(&mut self)
    where
        T: Ord,
    {
        for row in 0..self.len() {
            let span = self.span(row);
            self.values[span].sort_unstable();
        }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// All the rows, end to end.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// Where a row lies in [`Self::values`].
    #[inline]
    pub fn span(&self, row: usize) -> std::ops::Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    pub fn rows(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.len()).map(|row| &self[row])
    }
}

impl<T> Index<usize> for Jagged<T> {
    type Output = [T];

    #[inline]
    fn index(&self, row: usize) -> &[T] {
        &self.values[self.span(row)]
    }
}
