//! The combinations of digits that a short cage allows. Bounds on a sum know nothing of which digits there are, and a table does.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::check_terms;
use super::grid::Frame;
use super::region::Shape;
use super::{Cell, Rule};
use crate::error::{Error, Result};
use crate::kinds::rules::RegionName;

/// With more rows than this, or more steps to list them, sums and products do without a table.
const MOST_ROWS: usize = 600;
const MOST_STEPS: usize = 20_000;
/// Differences and quotients cannot be encoded without a table, so their limits are this many times higher.
const ALLOWANCE: usize = 50;
/// Steps count against the limit on a grid's terms, so that no grid takes more than about a second to read.
const STEPS_PER_TERM: usize = 4;
/// Comparing all the cells of a cage takes the square of their number.
const MOST_COMPARED: usize = 16;

#[derive(Debug, PartialEq, Eq)]
pub struct Table {
    /// If no digit can stand twice, each row is a set of digits, ascending. Otherwise it has a digit for each cell.
    pub is_of_sets: bool,
    pub rows: Vec<Vec<u8>>,
}

/// The totals that sums, and bounds on them, allow so many cells. It may be empty.
pub fn totals(rules: &[Rule], cells: usize, digits: &RangeInclusive<u8>) -> RangeInclusive<i64> {
    let [least, most] = [digits.start(), digits.end()].map(|&digit| cells as i64 * i64::from(digit));
    let (low, high) = rules.iter().fold((least, most), |(low, high), rule| match *rule {
        Rule::Sum(target) => (low.max(target), high.min(target)),
        Rule::Less(target) => (low, high.min(target.saturating_sub(1))),
        Rule::Greater(target) => (low.max(target.saturating_add(1)), high),
        _ => (low, high),
    });
    low..=high
}

/// Gives a table to each region that should have one, and counts its entries among the frame's terms.
pub fn add(frame: &mut Frame) -> Result<()> {
    check_terms(frame.terms)?;
    let different = frame.regions.iter().filter(|region| region.is_different()).map(|region| &region.shape);
    let is_all_different = different.clone().any(|shape| *shape == Shape::Whole);
    let lines: FxHashSet<_> = different
        .filter_map(|shape| if let Shape::Line(line) = shape { Some(line.clone()) } else { None })
        .collect();
    let must_differ = |one: Cell, other: Cell| {
        (one.row() == other.row() && lines.contains(&RegionName::Row(one.row())))
            || (one.column() == other.column() && lines.contains(&RegionName::Column(one.column())))
    };
    let (mut known, mut effort) = (FxHashMap::default(), 0);
    for region in &mut frame.regions {
        let (mut rules, cells) = (region.arithmetic(), &region.cells);
        let (is_free, totals) = (rules.is_empty(), totals(&rules, cells.len(), &frame.digits));
        rules.retain(|rule| matches!(rule, Rule::Product(_) | Rule::Difference(_) | Rule::Quotient(_)));
        // A sum of two kinds of digit only counts the higher, which an item can do.
        if is_free || (frame.digits.len() <= 2 && rules.is_empty()) {
            continue;
        }
        let needs_table = rules.iter().any(|rule| !matches!(rule, Rule::Product(_)));
        let is_in_line = region.is_straight() && must_differ(cells[0], cells[cells.len() - 1]);
        let is_of_sets = region.is_different() || is_all_different || is_in_line || cells.len() == 1;
        let clashes = if is_of_sets { Vec::new() } else { clashes(cells, must_differ) };
        let cage =
            Cage { rules, cells: cells.len(), is_of_sets, clashes, totals, digits: frame.digits.clone() };
        let table = known.entry(cage).or_insert_with_key(|cage| {
            let scale = if needs_table { ALLOWANCE } else { 1 };
            let (rows, steps) = cage.rows(scale * MOST_ROWS, scale * MOST_STEPS);
            effort += steps / STEPS_PER_TERM;
            rows.map(|rows| Arc::new(Table { is_of_sets, rows }))
        });
        if needs_table && table.is_none() {
            let limit =
                format!("{} ways, or {} tries to find them", ALLOWANCE * MOST_ROWS, ALLOWANCE * MOST_STEPS);
            let error = Error::too_large(format!("filling {region}"), limit);
            return Err(error.advising("a difference or a quotient is for a few cells"));
        }
        let width = if is_of_sets { frame.digits.len() } else { cells.len() };
        frame.terms += table.as_ref().map_or(0, |table| table.rows.len() * (width + 1));
        check_terms(frame.terms + effort)?;
        region.table = table.clone();
    }
    Ok(())
}

/// The places of the pairs of cells that share a line of different digits. Leaving them out only keeps a few useless rows.
fn clashes(cells: &[Cell], must_differ: impl Fn(Cell, Cell) -> bool) -> Vec<[usize; 2]> {
    let places = 0..if cells.len() <= MOST_COMPARED { cells.len() } else { 0 };
    places.array_combinations().filter(|&[one, other]| must_differ(cells[one], cells[other])).collect()
}

/// All that a table depends on.
#[derive(PartialEq, Eq, Hash)]
struct Cage {
    /// Its products, differences and quotients. Rules on its sum are in `totals`.
    rules: Vec<Rule>,
    cells: usize,
    is_of_sets: bool,
    clashes: Vec<[usize; 2]>,
    totals: RangeInclusive<i64>,
    digits: RangeInclusive<u8>,
}

impl Cage {
    /// Its rows, unless they pass a limit, and the steps taken. The limits take no notice of the clashes, so that a cage that is
    /// turned or reflected has a table too.
    fn rows(&self, most_rows: usize, most_steps: usize) -> (Option<Vec<Vec<u8>>>, usize) {
        // The digits are chosen in ascending order, and then put in every order.
        let (mut rows, mut row, mut steps) = (Vec::new(), Vec::new(), 0);
        let mut next = Some(*self.digits.start());
        while steps <= most_steps && rows.len() <= most_rows {
            steps += 1 + row.len() / 4;
            let Some(digit) = next.filter(|digit| self.digits.contains(digit)) else {
                let Some(last) = row.pop() else {
                    rows.retain(|row: &Vec<u8>| {
                        self.clashes.iter().all(|&[one, other]| row[one] != row[other])
                    });
                    return (Some(rows), steps);
                };
                next = u8::checked_add(last, 1);
                continue;
            };
            row.push(digit);
            let may_hold = self.may_hold(&row);
            if may_hold && row.len() < self.cells {
                next = digit.checked_add(self.is_of_sets.into());
                continue;
            }
            if may_hold {
                let room = if self.is_of_sets { 1 } else { (most_rows + 1).min(most_steps / self.cells + 1) };
                let orders = std::iter::successors(Some(row.clone()), |order| next_order(order)).take(room);
                rows.extend(orders.inspect(|_| steps += self.cells));
            }
            row.pop();
            next = digit.checked_add(1);
        }
        (None, steps)
    }

    /// Whether an ascending row that starts so could keep the rules. Of a whole row, whether it does.
    fn may_hold(&self, row: &[u8]) -> bool {
        let (left, highest) = ((self.cells - row.len()) as i64, i64::from(*self.digits.end()));
        let (total, last) = (row.iter().copied().map(i64::from).sum::<i64>(), i64::from(row[row.len() - 1]));
        let (least, most) = match self.is_of_sets {
            true if last + left > highest => return false,
            true => (left * last + left * (left + 1) / 2, left * highest - left * (left - 1) / 2),
            false => (left * last, left * highest),
        };
        let product = |digits: &[u8]| digits.iter().copied().map(i128::from).fold(1, i128::saturating_mul);
        let (all, others) = (product(row), product(&row[..row.len() - 1]));
        let holds = |rule: &Rule| match (*rule, left) {
            (Rule::Product(target), 0) | (Rule::Product(target @ 0), _) => all == target.into(),
            (Rule::Product(target), _) => i128::from(target).checked_rem(all) == Some(0),
            (Rule::Difference(target), 0) => 2 * last - total == target,
            (Rule::Difference(target), _) => highest - total - (left - 1) * last >= target,
            (Rule::Quotient(target), 0) => others != 0 && others.saturating_mul(target.into()) == last.into(),
            (Rule::Quotient(target), _) => all != 0 && all.saturating_mul(target.into()) <= highest.into(),
            _ => true,
        };
        (total + least).max(*self.totals.start()) <= (total + most).min(*self.totals.end())
            && self.rules.iter().all(holds)
    }
}

/// The same digits in the next order of a dictionary.
fn next_order(digits: &[u8]) -> Option<Vec<u8>> {
    let rise = digits.windows(2).rposition(|pair| pair[0] < pair[1])?;
    let mut next = digits.to_vec();
    next.swap(rise, digits.iter().rposition(|&digit| digit > digits[rise])?);
    next[rise + 1..].reverse();
    Some(next)
}
