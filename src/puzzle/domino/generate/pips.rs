//! Boards like the daily Pips: an irregular shape, a tray of bones, and regions with rules.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::{Random, ambiguity};
use crate::domino::{Board, Cell, Placement, Rule};
use crate::engine::{Flow, Signals};

const DRAFTS: usize = 2000;
const REGION_SIZES: [usize; 8] = [1, 2, 2, 2, 3, 3, 4, 5];

struct Draft {
    top: u8,
    pairs: Vec<[Cell; 2]>,
    pips: BTreeMap<Cell, u8>,
    /// Every cell is in one, and each is connected.
    regions: Vec<(Vec<Cell>, Option<Rule>)>,
}

/// A board of this many bones with up to `top` pips an end. `None` if there seems to be no such board.
pub fn pips_board(top: u8, bones: usize, random: &mut Random, signals: &Signals) -> Flow<Option<Board>> {
    for _ in 0..DRAFTS {
        let mut draft = Draft::new(top, bones, random);
        for _ in 0..4 * bones {
            if !draft.is_interesting() {
                break;
            }
            let board = draft.board();
            let others = ambiguity(&board, &draft.planted(), signals)?;
            if others.is_empty() {
                return Ok(Some(board));
            }
            draft.repair(&others, random);
        }
    }
    Ok(None)
}

impl Draft {
    fn new(top: u8, bones: usize, random: &mut Random) -> Self {
        let pairs = random_shape(bones, random);
        let mut free: BTreeSet<_> = pairs.iter().flatten().copied().collect();
        let mut draft = Self { top, pairs, pips: BTreeMap::new(), regions: Vec::new() };
        while let Some(seed) = free.iter().copied().choose(random) {
            let size = REGION_SIZES[random.random_range(0..REGION_SIZES.len())];
            let cells = take_connected(seed, size, &mut free);
            let same = (cells.len() > 1 && random.random_bool(0.3)).then(|| random.random_range(0..=top));
            draft.pips.extend(
                cells.iter().map(|&cell| (cell, same.unwrap_or_else(|| random.random_range(0..=top)))),
            );
            let rule = draft.loose_rule(&cells, random);
            draft.regions.push((cells, rule));
        }
        draft
    }

    fn total(&self, cells: &[Cell]) -> i64 {
        cells.iter().map(|cell| i64::from(self.pips[cell])).sum()
    }

    /// Any rule that the planted pips obey.
    fn loose_rule(&self, cells: &[Cell], random: &mut Random) -> Option<Rule> {
        let (total, most) = (self.total(cells), cells.len() as i64 * i64::from(self.top));
        let pips = || cells.iter().map(|cell| self.pips[cell]);
        match random.random_range(0..6) {
            _ if cells.len() > 1 && pips().all_equal() => Some(Rule::Equal),
            0..3 if cells.len() == 1 => None,
            0..2 if cells.len() > 2 && pips().all_unique() => Some(Rule::Different),
            3 | 4 if 3 * total < most => Some(Rule::Less(total + 1)),
            3 | 4 if 3 * total > 2 * most => Some(Rule::Greater(total - 1)),
            _ => Some(Rule::Sum(total)),
        }
    }

    /// Most cells are in ruled regions of several cells.
    fn is_interesting(&self) -> bool {
        let large = self.regions.iter().filter(|(cells, rule)| cells.len() > 1 && rule.is_some());
        large.clone().count() >= 2 && large.map(|(cells, _)| cells.len()).sum::<usize>() >= self.pairs.len()
    }

    fn planted(&self) -> Vec<Placement> {
        self.pairs.iter().map(|&cells| Placement::new(cells, cells.map(|cell| self.pips[&cell]))).collect()
    }

    fn board(&self) -> Board {
        let extent =
            |along: fn(Cell) -> usize| self.pips.keys().map(|&cell| along(cell) + 1).max().unwrap_or(0);
        let (rows, columns) = (extent(Cell::row), extent(Cell::column));
        let mut builder = Board::builder(rows, columns).bones(self.planted().iter().map(|laid| laid.bone()));
        let grid = (0..rows).cartesian_product(0..columns).map(|(row, column)| Cell::new(row, column));
        for hole in grid.filter(|cell| !self.pips.contains_key(cell)) {
            builder = builder.hole(hole);
        }
        for (cells, rule) in self.regions.iter().sorted_by_key(|(cells, _)| cells.iter().min()) {
            builder = rule.iter().fold(builder, |builder, &rule| builder.region(cells.iter().copied(), rule));
        }
        builder.build().expect("a draft is a valid board")
    }

    /// Rules out the solution that these bones are from: by a stricter rule, a smaller region or other pips.
    fn repair(&mut self, others: &[Placement], random: &mut Random) {
        let other_pips: BTreeMap<_, _> = others.iter().flat_map(|bone| bone.ends()).collect();
        let differing =
            other_pips.iter().filter(|&(cell, &pips)| self.pips[cell] != pips).map(|(&cell, _)| cell);
        let total_changes = |cells: &[Cell]| {
            cells.iter().map(|cell| i64::from(*other_pips.get(cell).unwrap_or(&self.pips[cell]))).sum::<i64>()
                != self.total(cells)
        };
        let loose =
            (0..self.regions.len()).filter(|&place| total_changes(&self.regions[place].0)).collect_vec();
        let region_of =
            |draft: &Self, cell: Cell| draft.regions.iter().position(|(cells, _)| cells.contains(&cell));
        if let Some(&place) = loose.choose(random) {
            self.regions[place].1 = Some(Rule::Sum(self.total(&self.regions[place].0)));
        } else if let Some(cell) = differing.choose(random).filter(|_| random.random_bool(0.6)) {
            let (cells, _) = self.regions.swap_remove(region_of(self, cell).unwrap_or_default());
            let mut rest: BTreeSet<_> = cells.into_iter().filter(|&other| other != cell).collect();
            self.regions.push((vec![cell], Some(Rule::Sum(self.total(&[cell])))));
            while let Some(&seed) = rest.first() {
                let cells = take_connected(seed, usize::MAX, &mut rest);
                let rule = self.loose_rule(&cells, random);
                self.regions.push((cells, rule));
            }
        } else if let Some(&cell) = other_pips.keys().choose(random) {
            self.pips.insert(cell, random.random_range(0..=self.top));
            let place = region_of(self, cell).unwrap_or_default();
            self.regions[place].1 = self.loose_rule(&self.regions[place].0, random);
        }
    }
}

/// Removes up to `size` cells from `free`, nearest to `seed` first.
fn take_connected(seed: Cell, size: usize, free: &mut BTreeSet<Cell>) -> Vec<Cell> {
    let mut cells = Vec::from_iter(free.take(&seed));
    while cells.len() < size {
        let Some(next) = cells.iter().flat_map(|cell| cell.neighbours()).find_map(|cell| free.take(&cell))
        else {
            break;
        };
        cells.push(next);
    }
    cells
}

/// Bones added one by one beside those before, within a square that leaves some room, moved to its corner.
fn random_shape(bones: usize, random: &mut Random) -> Vec<[Cell; 2]> {
    let side = (2 * bones).isqrt() + 2;
    let middle = Cell::new(side / 2, side / 2);
    let mut pairs = vec![[middle, middle.right()]];
    while pairs.len() < bones {
        let is_free =
            |cell: &Cell| cell.row().max(cell.column()) < side && !pairs.as_flattened().contains(cell);
        let rim = pairs.iter().flatten().flat_map(|cell| cell.neighbours()).filter(is_free);
        let next = rim
            .flat_map(|cell| cell.neighbours().into_iter().filter(is_free).map(move |other| [cell, other]))
            .choose(random);
        match next {
            Some(pair) => pairs.push(pair),
            None => pairs.truncate(1),
        }
    }
    let least = |along: fn(Cell) -> usize| pairs.iter().flatten().map(|&cell| along(cell)).min().unwrap_or(0);
    let (top, left) = (least(Cell::row), least(Cell::column));
    pairs.iter().map(|pair| pair.map(|cell| Cell::new(cell.row() - top, cell.column() - left))).collect()
}
