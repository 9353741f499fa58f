//! The only way to make a [`Grid`].

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::grid::Frame;
use super::region::{Region, Shape};
use super::{Cell, Grid, Rule, tables, totals};
use crate::cached::Cached;
use crate::error::{Error, Result};
use crate::kinds::Heading;
use crate::kinds::rules::RegionName;
use crate::limits;
use crate::sorting::{self, InOrder};
use crate::text::Size;

/// Collects the holes, the givens and the rules of a [`Grid`].
///
/// ```
/// use gavotte::Solver;
/// use gavotte::digits::{Cell, Grid, Rule};
///
/// // Three rising digits that make 12, of which the first is 2.
/// let cells = [0, 1, 2].map(|column| Cell::new(0, column));
/// let builder = Grid::builder(1, 3, 1..=9).given(cells[0], 2);
/// let grid = builder.region(cells, Rule::Sum(12)).region(cells, Rule::Increasing).build()?;
/// assert_eq!(Solver::new(&grid).count().total(), Some(&2.into()));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct GridBuilder {
    size: Size,
    digits: RangeInclusive<u8>,
    holes: Vec<Cell>,
    givens: Vec<(Cell, u8)>,
    rules: Vec<(Option<String>, Vec<Cell>, Rule)>,
}

impl GridBuilder {
    pub(super) fn new(rows: usize, columns: usize, digits: RangeInclusive<u8>) -> Self {
        Self {
            size: Size { rows, columns },
            digits,
            holes: Vec::new(),
            givens: Vec::new(),
            rules: Vec::new(),
        }
    }

    /// Takes a cell out of the grid.
    pub fn hole(mut self, cell: Cell) -> Self {
        self.holes.push(cell);
        self
    }

    /// Writes a digit in a cell from the start.
    pub fn given(mut self, cell: Cell, digit: u8) -> Self {
        self.givens.push((cell, digit));
        self
    }

    /// Puts a rule on some cells. Regions may overlap, and the same cells may have several rules.
    pub fn region(self, cells: impl IntoIterator<Item = Cell>, rule: Rule) -> Self {
        self.labelled(None, cells.into_iter().collect(), rule)
    }

    pub(super) fn labelled(mut self, label: Option<String>, cells: Vec<Cell>, rule: Rule) -> Self {
        self.rules.push((label, cells, rule));
        self
    }

    /// The grid, or the first mistake in it. A grid without a solution is no mistake.
    pub fn build(self) -> Result<Grid> {
        let mut frame = self.bare_frame()?;
        let mut givens = vec![None; frame.is_hole.len()];
        for &(cell, digit) in &self.givens {
            on_grid(&frame, cell)?;
            if !frame.digits.contains(&digit) {
                return Err(foreign_digit(digit, &frame.digits));
            }
            givens[frame.position(cell)] = Some(digit);
        }
        frame.regions = regions(&frame, self.rules)?;
        frame.shared_sums = shared_sums(&mut frame);
        frame.terms = terms(&frame);
        tables::add(&mut frame)?;
        frame.imbalance = totals::imbalance(&frame);
        frame.has_stars =
            frame.digits == (0..=1) && frame.regions.iter().any(|region| region.has(Rule::Apart));
        Ok(Grid { frame: Arc::new(frame), givens, alphabet: None, heading: Heading::default() })
    }

    /// With its holes, and no rules yet.
    pub(super) fn bare_frame(&self) -> Result<Frame> {
        let (Size { rows, columns }, digits) = (self.size, self.digits.clone());
        self.size.check()?;
        if digits.is_empty() {
            return Err(Error::invalid("there are no digits", "put the lowest first, as in 1-9"));
        }
        let (is_hole, empty) = (vec![false; rows * columns], Cached::default());
        let mut frame = Frame {
            rows,
            columns,
            digits,
            is_hole,
            regions: Vec::new(),
            shared_sums: Vec::new(),
            imbalance: None,
            has_stars: false,
            terms: 0,
            empty,
        };
        for &cell in self.holes.iter().unique() {
            on_grid(&frame, cell)?;
            frame.is_hole[cell.row() * columns + cell.column()] = true;
        }
        match frame.is_hole.contains(&false) {
            true => Ok(frame),
            false => Err(Error::invalid("the grid has only holes", "write `?` for an empty cell")),
        }
    }
}

pub fn foreign_digit(digit: impl std::fmt::Display, digits: &RangeInclusive<u8>) -> Error {
    let remedy = format!("use one from {} to {}", digits.start(), digits.end());
    Error::invalid(format!("{digit} is not a digit of this grid"), remedy)
}

pub fn on_grid(frame: &Frame, cell: Cell) -> Result<()> {
    match frame.has(cell) {
        true => Ok(()),
        false => Err(Error::invalid(
            format!("{cell} is not on the grid"),
            "count rows and columns from 1, holes included",
        )),
    }
}

/// Rules on the same cells make one region.
fn regions(frame: &Frame, rules: Vec<(Option<String>, Vec<Cell>, Rule)>) -> Result<Vec<Region>> {
    let shapes: FxHashMap<_, _> = frame.shapes().collect();
    let (mut regions, mut places) = (Vec::new(), FxHashMap::default());
    for (label, listed, rule) in rules {
        listed.iter().try_for_each(|&cell| on_grid(frame, cell))?;
        let sorted = listed.iter().copied().in_order().collect_vec();
        if let Some([cell, _]) = sorted.array_windows().find(|[cell, next]| cell == next) {
            return Err(Error::invalid(format!("{cell} is twice in one region"), "name it once"));
        }
        if sorted.is_empty() {
            return Err(Error::invalid("a region has no cells", "give it at least one"));
        }
        let is_ordered = rule == Rule::Increasing;
        let cells = if is_ordered { listed } else { sorted };
        let place = *places.entry((cells.clone(), is_ordered)).or_insert_with(|| {
            let shape = shapes.get(&cells).filter(|_| !is_ordered).map_or(Shape::Other, Shape::clone);
            regions.push(Region {
                cells,
                rules: Vec::new(),
                shape,
                label: None,
                implied_sum: None,
                table: None,
            });
            regions.len() - 1
        });
        regions[place].label = regions[place].label.take().or(label);
        regions[place].rules.push(rule);
    }
    for region in &mut regions {
        sorting::sort(&mut region.rules);
        region.rules.dedup();
    }
    Ok(regions)
}

/// The regions of each shared sum whose value is unknown. A magic square's sum follows from its digits, so its regions get
/// an implied sum instead: otherwise each wrong value would take a search of its own.
fn shared_sums(frame: &mut Frame) -> Vec<Vec<usize>> {
    let members = frame.regions.iter().enumerate().flat_map(|(place, region)| {
        region.rules.iter().filter_map(move |rule| {
            if let &Rule::SharedSum(group) = rule { Some((group, place)) } else { None }
        })
    });
    let members = members.in_order().collect_vec();
    let groups = members
        .chunk_by(|one, other| one.0 == other.0)
        .map(|group| group.iter().map(|own| own.1).collect_vec());
    let has_every_digit = |region: &Region| {
        region.shape == Shape::Whole && region.is_different() && region.cells.len() == frame.digits.len()
    };
    let total =
        frame.regions.iter().any(has_every_digit).then(|| frame.digits.clone().map(i64::from).sum::<i64>());
    let mut groups = groups.unique().collect_vec();
    // With several, one region could be implied to have two sums.
    let (Some(total), [group]) = (total, &groups[..]) else { return groups };
    let lines = |is_line: fn(&Shape) -> bool| {
        group.iter().filter(|&&place| is_line(&frame.regions[place].shape)).count()
    };
    let rows = lines(|shape| matches!(shape, Shape::Line(RegionName::Row(_))));
    let columns = lines(|shape| matches!(shape, Shape::Line(RegionName::Column(_))));
    let parts = [(rows, frame.rows), (columns, frame.columns)].into_iter().find(|(some, all)| some == all);
    if let Some((parts, _)) = parts {
        // If it does not divide, the lines cannot all have the rounded sum either.
        for place in groups.remove(0) {
            frame.regions[place].implied_sum = Some(total / parts as i64);
        }
    }
    groups
}

fn terms(frame: &Frame) -> usize {
    let digits = frame.digits.len();
    let per_digit = |rule: &Rule| match rule {
        Rule::Increasing => digits + 1,
        Rule::Apart | Rule::Product(_) => 4,
        Rule::SharedSum(_) => 2,
        _ => 1,
    };
    let ruled = frame
        .regions
        .iter()
        .map(|region| region.cells.len().saturating_mul(region.rules.iter().map(per_digit).sum()));
    ruled.fold(frame.cells().count(), usize::saturating_add).saturating_mul(digits)
}

pub fn check_terms(terms: usize) -> Result<()> {
    match terms <= limits::DIGIT_TERMS {
        true => Ok(()),
        false => Err(Error::too_large("the number of digits in all cells and rules", limits::DIGIT_TERMS)),
    }
}
