//! Sparse Gaussian elimination. Each pivot is large within its column, and makes little fill (Markowitz, 1957).

use super::vector::Nonzero;
use crate::jagged::Jagged;

pub const NONE: u32 = u32::MAX;
/// A pivot is at least this part of the largest value in its column.
const THRESHOLD: f64 = 0.1;
/// A smaller value has cancelled, and a column of such values depends on the others.
const CANCELLED: f64 = 1e-11;
const LEAST_PIVOT: f64 = 1e-9;
/// The search for a pivot ends after so many rows and columns that have one.
const LINES_SEARCHED: usize = 4;

pub struct Pivot {
    pub row: u32,
    pub column: u32,
    pub value: f64,
}

#[derive(Default)]
pub struct Elimination {
    /// Columns that depend on others get none, and nor do as many rows.
    pub pivots: Vec<Pivot>,
    /// By pivot: the rows that a multiple of its row was taken from, and the other columns of its row.
    pub lower: Jagged<Nonzero>,
    pub upper: Jagged<Nonzero>,
    pub work: usize,
}

/// Rows or columns, in a linked list for each number of nonzeros.
struct Buckets {
    first: Vec<u32>,
    /// By line: the one before, the one after, and its bucket.
    links: Vec<[u32; 3]>,
}

impl Buckets {
    fn new(lengths: impl ExactSizeIterator<Item = usize>, longest: usize) -> Self {
        let mut buckets =
            Self { first: vec![NONE; longest + 1], links: vec![[NONE, NONE, 0]; lengths.len()] };
        lengths.zip(0..).for_each(|(length, line)| buckets.put(line, length));
        buckets
    }

    /// Empty lines are in no bucket.
    fn put(&mut self, line: u32, length: usize) {
        let [before, after, bucket] = self.links[line as usize];
        if bucket > 0 {
            match before {
                NONE => self.first[bucket as usize] = after,
                _ => self.links[before as usize][1] = after,
            }
            if after != NONE {
                self.links[after as usize][0] = before;
            }
        }
        let after = if length > 0 { std::mem::replace(&mut self.first[length], line) } else { NONE };
        self.links[line as usize] = [NONE, after, length as u32];
        if after != NONE {
            self.links[after as usize][0] = line;
        }
    }

    fn lines(&self, length: usize) -> impl Iterator<Item = u32> {
        let listed = |line: u32| (line != NONE).then_some(line);
        std::iter::successors(listed(self.first[length]), move |&line| listed(self.links[line as usize][1]))
    }
}

/// What has not been eliminated yet.
pub struct Active {
    columns: Vec<Vec<Nonzero>>,
    rows: Vec<Vec<u32>>,
    column_buckets: Buckets,
    row_buckets: Buckets,
    nonzeros: usize,
    /// By row, during one step: its multiplier, and the last column that had it.
    multipliers: Vec<(f64, u32)>,
    pub done: Elimination,
}

impl Active {
    pub fn new(columns: Vec<Vec<Nonzero>>, row_count: usize) -> Self {
        let mut lengths = vec![0; row_count];
        columns.iter().flatten().for_each(|&(row, _)| lengths[row as usize] += 1);
        let mut rows: Vec<_> = lengths.iter().map(|&length| Vec::with_capacity(length)).collect();
        for (nonzeros, column) in columns.iter().zip(0..) {
            nonzeros.iter().for_each(|&(row, _)| rows[row as usize].push(column));
        }
        let longest = row_count.max(columns.len());
        Self {
            column_buckets: Buckets::new(columns.iter().map(Vec::len), longest),
            row_buckets: Buckets::new(rows.iter().map(Vec::len), longest),
            nonzeros: lengths.iter().sum(),
            multipliers: vec![(0.0, NONE); row_count],
            columns,
            rows,
            done: Elimination::default(),
        }
    }

    /// Takes one more pivot. False if there is none.
    pub fn step(&mut self) -> bool {
        let pivot = (self.nonzeros > 0).then(|| self.find_pivot()).flatten();
        pivot.map(|pivot| self.eliminate(pivot)).is_some()
    }

    fn find_pivot(&mut self) -> Option<Pivot> {
        let least = |column: &[Nonzero]| {
            column.iter().fold(LEAST_PIVOT, |least, nonzero| least.max(THRESHOLD * nonzero.1.abs()))
        };
        let (mut best, mut least_fill, mut searched) = (None, usize::MAX, 0);
        for length in 1..self.row_buckets.first.len() {
            // No pivot that is still to come makes less fill.
            let is_enough = |fill: usize, searched: usize| {
                fill <= (length - 1) * (length - 1) || (fill < usize::MAX && searched >= LINES_SEARCHED)
            };
            for column in self.column_buckets.lines(length) {
                let nonzeros = &self.columns[column as usize];
                let least = least(nonzeros);
                for &(row, value) in nonzeros.iter().filter(|nonzero| nonzero.1.abs() >= least) {
                    let fill = (length - 1) * (self.rows[row as usize].len() - 1);
                    if fill < least_fill {
                        (best, least_fill) = (Some(Pivot { row, column, value }), fill);
                    }
                }
                searched += 1;
                self.done.work += 4 * length;
                if is_enough(least_fill, searched) {
                    return best;
                }
            }
            for row in self.row_buckets.lines(length) {
                for &column in &self.rows[row as usize] {
                    let nonzeros = &self.columns[column as usize];
                    let fill = (length - 1) * (nonzeros.len() - 1);
                    if fill < least_fill
                        && let Some(&(_, value)) = nonzeros.iter().find(|nonzero| nonzero.0 == row)
                        && value.abs() >= least(nonzeros)
                    {
                        (best, least_fill) = (Some(Pivot { row, column, value }), fill);
                    }
                }
                searched += 1;
                self.done.work += 8 * length;
                if is_enough(least_fill, searched) {
                    return best;
                }
            }
        }
        best
    }

    fn eliminate(&mut self, pivot: Pivot) {
        let Self { columns, rows, multipliers, done, .. } = self;
        let leave = |row: &mut Vec<u32>, column: u32| {
            let place = row.iter().position(|&other| other == column).expect("rows and columns agree");
            row.swap_remove(place);
        };
        let mut below = std::mem::take(&mut columns[pivot.column as usize]);
        self.nonzeros -= below.len();
        below.retain_mut(|(row, value)| {
            leave(&mut rows[*row as usize], pivot.column);
            *value /= pivot.value;
            *row != pivot.row
        });
        below.iter().for_each(|&(row, multiplier)| multipliers[row as usize] = (multiplier, NONE));

        done.upper.push(std::mem::take(&mut rows[pivot.row as usize]).into_iter().map(|column| {
            let nonzeros = &mut columns[column as usize];
            self.nonzeros -= nonzeros.len();
            let place = nonzeros.iter().position(|nonzero| nonzero.0 == pivot.row);
            let (_, top) = nonzeros.swap_remove(place.expect("rows and columns agree"));
            if !below.is_empty() {
                let mut has_cancelled = false;
                for (row, value) in nonzeros.iter_mut() {
                    let (multiplier, last_column) = &mut multipliers[*row as usize];
                    *value -= *multiplier * top;
                    *last_column = column;
                    has_cancelled |= value.abs() < CANCELLED;
                }
                for &(row, multiplier) in
                    below.iter().filter(|below| multipliers[below.0 as usize].1 != column)
                {
                    nonzeros.push((row, -multiplier * top));
                    rows[row as usize].push(column);
                }
                if has_cancelled {
                    let cancelled = nonzeros.extract_if(.., |nonzero| nonzero.1.abs() < CANCELLED);
                    cancelled.for_each(|(row, _)| leave(&mut rows[row as usize], column));
                }
            }
            self.nonzeros += nonzeros.len();
            self.column_buckets.put(column, nonzeros.len());
            done.work += 16 + 2 * nonzeros.len() + below.len();
            (column, top)
        }));
        for &(row, _) in &below {
            multipliers[row as usize].0 = 0.0;
            self.row_buckets.put(row, rows[row as usize].len());
        }
        self.column_buckets.put(pivot.column, 0);
        self.row_buckets.put(pivot.row, 0);
        done.work += 80 + 16 * below.len();
        done.lower.push(below);
        done.pivots.push(pivot);
    }
}
