//! Boards like the daily Pips: an irregular shape, a tray of different bones, and regions with rules.

use std::collections::BTreeSet;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rustc_hash::FxHashMap;

use super::{Random, ambiguity, turned};
use crate::domino::reasoning::{Grade, Reasoner};
use crate::domino::{Board, Bone, Cell, Placement, Rule};
use crate::engine::{Flow, Run, Signals};
use crate::sorting::InOrder;

/// Changes per bone after which a draft is dropped, and drafts after which a difficulty is given up.
const CHANGES_PER_BONE: usize = 150;
const DRAFTS: usize = 60;
const REGION_SIZES: [usize; 8] = [1, 1, 2, 2, 2, 3, 3, 4];
const LARGEST_EQUAL: usize = 5;
/// Of so many bones, the one that repeats the most pips around it is laid, so that regions can be all equal.
const BONES_TRIED: usize = 5;

#[derive(Clone)]
struct Draft {
    top: u8,
    bones: Vec<Placement>,
    /// Every cell is in one, and each is connected.
    regions: Vec<(Vec<Cell>, Option<Rule>)>,
}

/// How far a draft is from a puzzle of some grade.
struct Verdict {
    /// The cells that stay in doubt, each as often as it has things in doubt.
    doubts: Vec<Cell>,
    /// The hardest reason used.
    grade: Grade,
}

/// A board of this many bones with up to `top` pips an end, whose hardest reason has the `grade` if that is given.
/// `None` if there seems to be no such board.
pub fn pips_board(
    top: u8,
    bones: usize,
    grade: Option<Grade>,
    random: &mut Random,
    signals: &Signals,
) -> Flow<Option<Board>> {
    let hardest = grade.unwrap_or(Grade::Hard);
    // Reasons show better than a search how near a draft is, so an expert one starts as an easier one.
    let at_first = hardest.min(Grade::Hard);
    for _ in 0..DRAFTS {
        let mut draft = Draft::new(top, bones, random);
        let mut verdict = draft.judge(at_first, signals)?;
        for _ in 0..CHANGES_PER_BONE * bones {
            if verdict.doubts.is_empty()
                && draft.flaws() == 0
                && grade.is_none_or(|grade| grade == verdict.grade)
            {
                return Ok(Some(draft.board()));
            }
            let mut changed = draft.clone();
            let anywhere = draft.bones[random.random_range(0..bones)].cells()[0];
            let doubt = verdict.doubts.choose(random).filter(|_| random.random_bool(0.8));
            changed.change_at(doubt.copied().unwrap_or(anywhere), random);
            if changed.flaws() <= draft.flaws() {
                let judged =
                    changed.judge(if verdict.doubts.is_empty() { hardest } else { at_first }, signals)?;
                // Now and then a step back, so as not to stay in a dead end.
                let slack = if random.random_bool(0.1) { verdict.doubts.len() / 3 } else { 0 };
                if changed.flaws() < draft.flaws() || judged.doubts.len() <= verdict.doubts.len() + slack {
                    (draft, verdict) = (changed, judged);
                }
            }
        }
    }
    Ok(None)
}

impl Draft {
    fn new(top: u8, bones: usize, random: &mut Random) -> Self {
        let mut draft = Self { top, bones: Vec::new(), regions: Vec::new() };
        random_shape(bones, random).into_iter().for_each(|cells| draft.lay(cells, random));
        draft.carve(draft.bones.iter().flat_map(|bone| bone.cells()).collect(), random);
        draft
    }

    fn pips(&self) -> FxHashMap<Cell, u8> {
        self.bones.iter().flat_map(|bone| bone.ends()).collect()
    }

    /// A bone comes twice only when the whole set is used up.
    fn lay(&mut self, cells: [Cell; 2], random: &mut Random) {
        let (pips, uses) = (self.pips(), self.bones.iter().map(|bone| bone.bone()).counts());
        let unused = Bone::set(self.top).min_set_by_key(|bone| uses.get(bone));
        let repeats = |way: &Placement| {
            let echoes =
                |(cell, own): (Cell, u8)| cell.neighbours().iter().any(|other| pips.get(other) == Some(&own));
            way.ends().into_iter().filter(|&end| echoes(end)).count()
        };
        let tried = (0..BONES_TRIED).map(|_| {
            let bone = unused[random.random_range(0..unused.len())];
            Placement::new(cells, turned(bone, random))
        });
        self.bones.extend(tried.max_by_key(repeats));
    }

    /// Cuts these cells into regions, and gives each a rule that its pips obey.
    fn carve(&mut self, mut free: BTreeSet<Cell>, random: &mut Random) {
        let pips = self.pips();
        while let Some(seed) = free.iter().copied().choose(random) {
            let is_alike = |cell: &Cell| pips[cell] == pips[&seed];
            let has_twin = seed.neighbours().iter().any(|cell| free.contains(cell) && is_alike(cell));
            let cells = match has_twin && random.random_bool(0.7) {
                true => take_connected(seed, LARGEST_EQUAL, is_alike, &mut free, random),
                false => {
                    let size = REGION_SIZES[random.random_range(0..REGION_SIZES.len())];
                    take_connected(seed, size, |_| true, &mut free, random)
                }
            };
            let rule = self.rule_for(&cells.iter().map(|cell| pips[cell]).collect_vec(), random);
            self.regions.push((cells, rule));
        }
    }

    fn rule_for(&self, pips: &[u8], random: &mut Random) -> Option<Rule> {
        let (total, most) =
            (pips.iter().copied().map(i64::from).sum(), pips.len() as i64 * i64::from(self.top));
        match random.random_range(0..8) {
            0..6 if pips.len() > 1 && pips.iter().all_equal() => Some(Rule::Equal),
            0..3 if pips.len() == 1 => None,
            0 if pips.len() > 2 && pips.iter().all_unique() => Some(Rule::Different),
            3 | 4 if total > 0 && 2 * total < most => Some(Rule::Less(total + 1)),
            3 | 4 if total < most && 2 * total > most => Some(Rule::Greater(total - 1)),
            _ => Some(Rule::Sum(total)),
        }
    }

    /// Carves the regions around a cell anew, perhaps with another bone on it.
    fn change_at(&mut self, cell: Cell, random: &mut Random) {
        let mut cells = [cell, cell.neighbours()[random.random_range(0..4)]];
        let place = self.bones.iter().position(|bone| bone.cells().contains(&cell));
        if let Some(place) = place.filter(|_| random.random_bool(0.4)) {
            cells = self.bones.swap_remove(place).cells();
            self.lay(cells, random);
        }
        let touched =
            self.regions.extract_if(.., |(region, _)| cells.iter().any(|cell| region.contains(cell)));
        let free = touched.flat_map(|(region, _)| region).collect();
        self.carve(free, random);
    }

    /// How far it is from the published style: a quarter of the rules give a cell away, most are on several cells, and
    /// few cells have none.
    fn flaws(&self) -> usize {
        let count = |is_counted: fn(&(Vec<Cell>, Option<Rule>)) -> bool| {
            self.regions.iter().filter(|own| is_counted(own)).count()
        };
        let givens = count(|(cells, rule)| cells.len() == 1 && matches!(rule, Some(Rule::Sum(_))));
        let (bare, large) = (count(|(_, rule)| rule.is_none()), count(|(cells, _)| cells.len() > 1));
        let ruled = self.regions.len() - bare;
        let single = count(|(cells, rule)| cells.len() == 1 && rule.is_some());
        givens.saturating_sub(3 * ruled / 10)
            + single.saturating_sub((2 * ruled).div_ceil(5))
            + bare.saturating_sub(self.bones.len() / 2)
            + (self.bones.len() / 3 + 1).saturating_sub(large)
    }

    fn judge(&self, hardest: Grade, signals: &Signals) -> Flow<Verdict> {
        signals.check()?;
        let board = self.board();
        let mut reasoner = Reasoner::new(&board);
        let grade =
            Run::new(signals, None).unlimited(|run| reasoner.exhaust(hardest, run))?.unwrap_or(hardest);
        let notes = &reasoner.notes;
        if hardest == Grade::Expert && !notes.is_finished() {
            let others = ambiguity(&board, &self.bones, signals)?;
            return Ok(Verdict {
                doubts: others.iter().flat_map(|bone| bone.cells()).collect(),
                grade: hardest,
            });
        }
        let doubts = |cell| std::iter::repeat_n(cell, notes.pips(cell).len() + notes.partners(cell).count());
        Ok(Verdict { doubts: notes.free_cells().flat_map(doubts).collect(), grade })
    }

    fn board(&self) -> Board {
        let pips = self.pips();
        let extent = |along: fn(Cell) -> usize| pips.keys().map(|&cell| along(cell) + 1).max().unwrap_or(0);
        let (rows, columns) = (extent(Cell::row), extent(Cell::column));
        let mut builder = Board::builder(rows, columns).bones(self.bones.iter().map(|laid| laid.bone()));
        let grid = (0..rows).cartesian_product(0..columns).map(|(row, column)| Cell::new(row, column));
        for hole in grid.filter(|cell| !pips.contains_key(cell)) {
            builder = builder.hole(hole);
        }
        for (cells, rule) in self.regions.iter().in_order_by(|(cells, _)| cells.iter().min()) {
            if let Some(rule) = *rule {
                builder = builder.region(cells.iter().copied(), rule);
            }
        }
        builder.build().expect("a draft is a valid board")
    }
}

/// Removes up to `size` cells that hang together from `free`: the seed, and others that are `wanted`.
fn take_connected(
    seed: Cell,
    size: usize,
    is_wanted: impl Fn(&Cell) -> bool,
    free: &mut BTreeSet<Cell>,
    random: &mut Random,
) -> Vec<Cell> {
    let mut cells = Vec::from_iter(free.take(&seed));
    while cells.len() < size {
        let around = cells.iter().flat_map(|cell| cell.neighbours());
        let Some(next) = around.filter(|cell| free.contains(cell) && is_wanted(cell)).choose(random) else {
            break;
        };
        cells.extend(free.take(&next));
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
