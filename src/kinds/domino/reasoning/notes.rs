//! What a player has pencilled in, with a trail to rub it out again.
//!
//! A bone *fits* if a glance at the notes shows nothing against it: it is in the tray, its cells may pair up and
//! may hold its pips, and it suits the regions that have both its ends. All else takes a look.

use itertools::{Either, Itertools};

use super::{Finding, Need, Pair, PipSet, pair_of};
use crate::domino::board::Move;
use crate::domino::{Board, Bone, Cell, Placement, Rule};
use crate::jagged::Jagged;

/// Lists are by [`Board::index`], by `pair_index`, by move, by kind of bone, by region or by pips.
pub struct Notes<'a> {
    pub board: &'a Board,
    /// All the pips that an end can have.
    pub any_pips: PipSet,
    moves: Vec<Move>,
    moves_by_pair: Jagged<u32>,
    moves_by_kind: Jagged<u32>,
    regions_by_cell: Jagged<usize>,
    regions_by_pair: Jagged<usize>,
    allowed_totals: Vec<Option<(i64, i64)>>,

    pips: Vec<PipSet>,
    covers: Vec<Option<Placement>>,
    is_open: Vec<bool>,
    is_struck: Vec<bool>,
    copies_left: Vec<u32>,
    /// The least and the most that the pips of each region can add up to.
    reaches: Vec<(i64, i64)>,
    /// The halves of all the bones, less the cells that are sure to hold one.
    free_halves: [i64; 256],
    laid: Vec<Placement>,
    trail: Vec<Change>,
}

#[derive(Clone, Copy)]
enum Change {
    /// With the set before.
    Narrowed(Cell, PipSet),
    Closed(Pair),
    Struck(u32),
    Laid(Placement),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark(usize);

impl<'a> Notes<'a> {
    /// What the board shows: its given pips, its placed bones, and the rules on single cells.
    pub fn new(board: &'a Board) -> Self {
        let (moves, area, highest) = (board.moves(), board.spots.len(), board.highest_pips());
        let (regions_by_cell, mut pairs) = (board.regions_by_cell(), Vec::new());
        board.for_each_pair(|pair| pairs.push(pair));
        let of_both = |pair: Pair| {
            let [first, second] = pair.map(|cell| &regions_by_cell[board.index(cell)]);
            let shared = first.iter().filter(move |region| second.binary_search(region).is_ok());
            shared.map(move |&region| (pair_index(board, pair), region))
        };
        let (numbered, any_pips) = (moves.iter().zip(0..), PipSet::from_iter(0..=highest));
        let mut notes = Self {
            board,
            any_pips,
            moves_by_pair: Jagged::grouped(
                2 * area,
                numbered.clone().map(|(step, id)| (pair_index(board, step.placement.cells()), id)),
            ),
            moves_by_kind: Jagged::grouped(board.bones.len(), numbered.map(|(step, id)| (step.kind, id))),
            regions_by_pair: Jagged::grouped(2 * area, pairs.iter().copied().flat_map(of_both)),
            regions_by_cell,
            allowed_totals: board.regions.iter().map(|region| region.totals(highest)).collect(),
            pips: vec![PipSet::default(); area],
            covers: vec![None; area],
            is_open: vec![false; 2 * area],
            is_struck: vec![false; moves.len()],
            moves,
            copies_left: board.bones.iter().map(|&(_, copies)| copies).collect(),
            reaches: vec![(0, 0); board.regions.len()],
            free_halves: [0; 256],
            laid: Vec::new(),
            trail: Vec::new(),
        };
        pairs.into_iter().for_each(|pair| notes.is_open[pair_index(board, pair)] = true);
        board.bones().flat_map(Bone::pips).for_each(|pips| notes.free_halves[usize::from(pips)] += 1);
        board.cells().for_each(|cell| notes.write(cell, board.given(cell).map_or(any_pips, PipSet::only)));
        for region in (0..board.regions.len()).filter(|&region| board.regions[region].cells.len() == 1) {
            notes.note(&notes.by_rule(region));
        }
        notes.note(&board.placed.iter().copied().map(Finding::Laid).collect_vec());
        notes
    }

    pub fn pips(&self, cell: Cell) -> PipSet {
        self.pips[self.board.index(cell)]
    }

    pub fn cover(&self, cell: Cell) -> Option<Placement> {
        self.covers[self.board.index(cell)]
    }

    /// In the order in which they were laid.
    pub fn laid(&self) -> &[Placement] {
        &self.laid
    }

    pub fn is_finished(&self) -> bool {
        2 * self.laid.len() == self.board.cell_count()
    }

    pub fn free_cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.board.cells().filter(|&cell| self.cover(cell).is_none())
    }

    /// The free cells, and the bones that must be used.
    pub(super) fn needs(&self) -> impl Iterator<Item = Need> + Clone {
        let bones = self.board.bones.iter().filter(|_| self.board.uses_all_bones);
        self.free_cells().map(Need::Cell).chain(bones.map(|&(bone, _)| Need::Bone(bone)))
    }

    /// Whether a bone may still be laid on the pair.
    pub fn is_open(&self, pair: Pair) -> bool {
        self.is_open[pair_index(self.board, pair)]
    }

    /// The neighbours with which a cell may still share a bone.
    pub fn partners(&self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        let is_partner = move |&other: &Cell| self.board.has(other) && self.is_open(pair_of(cell, other));
        cell.neighbours().into_iter().filter(is_partner)
    }

    pub fn copies_left(&self, bone: Bone) -> usize {
        self.board.kind_of(bone).map_or(0, |kind| self.copies_left[kind] as usize)
    }

    /// The halves with these pips that no cell is sure to hold.
    pub fn free_halves(&self, pips: u8) -> i64 {
        self.free_halves[usize::from(pips)]
    }

    pub fn reach(&self, region: usize) -> (i64, i64) {
        self.reaches[region]
    }

    pub(super) fn allowed_totals(&self, region: usize) -> Option<(i64, i64)> {
        self.allowed_totals[region]
    }

    /// Those that have both cells of the pair.
    pub fn regions_of(&self, pair: Pair) -> &[usize] {
        &self.regions_by_pair[pair_index(self.board, pair)]
    }

    /// What a pair within a region may add up to, if the rule is on its total.
    pub fn totals_for(&self, pair: Pair, region: usize) -> Option<(i64, i64)> {
        let ((low, high), (least, most)) = (self.allowed_totals[region]?, self.reaches[region]);
        let [one, other] = pair.map(|cell| self.pips(cell).bounds());
        Some((low - (most - one.1 - other.1), high - (least - one.0 - other.0)))
    }

    /// The ways in which a bone fits on the pair.
    pub fn ways_on(&self, pair: Pair) -> impl Iterator<Item = Placement> + Clone {
        self.fitting(if self.is_open(pair) { self.moves_on(pair) } else { &[] })
    }

    pub fn ways(&self, need: Need) -> impl Iterator<Item = Placement> + Clone {
        match need {
            Need::Cell(cell) => {
                Either::Left(self.partners(cell).flat_map(move |other| self.ways_on(pair_of(cell, other))))
            }
            Need::Bone(bone) => Either::Right(self.fitting(if self.copies_left(bone) > 0 {
                self.moves_of(bone)
            } else {
                &[]
            })),
        }
    }

    fn moves_on(&self, pair: Pair) -> &[u32] {
        &self.moves_by_pair[pair_index(self.board, pair)]
    }

    fn moves_of(&self, bone: Bone) -> &[u32] {
        self.board.kind_of(bone).map_or(&[], |kind| &self.moves_by_kind[kind])
    }

    fn fitting<'s>(&'s self, moves: &'s [u32]) -> impl Iterator<Item = Placement> + Clone + 's {
        moves.iter().filter(|&&id| self.fits(id as usize)).map(|&id| self.moves[id as usize].placement)
    }

    #[inline]
    fn fits(&self, id: usize) -> bool {
        let Move { placement, kind } = self.moves[id];
        let (pair, [one, other]) = (placement.cells(), placement.pips());
        let suits = |&region: &usize| match self.board.regions[region].rule {
            Rule::Equal => one == other,
            Rule::Different => one != other,
            _ => (self.totals_for(pair, region))
                .is_none_or(|(low, high)| (low..=high).contains(&placement.bone().weight())),
        };
        self.copies_left[kind] > 0
            && self.pips[self.board.index(pair[0])].contains(one)
            && self.pips[self.board.index(pair[1])].contains(other)
            && self.is_open(pair)
            && !self.is_struck[id]
            && self.regions_of(pair).iter().all(suits)
    }

    /// A bone that is laid must be in the tray, and its cells free.
    pub fn note(&mut self, findings: &[Finding]) {
        for &finding in findings {
            match finding {
                Finding::Pips(cell, pips) => self.narrow(cell, pips),
                Finding::Paired(pair) => self.pair_up(pair),
                Finding::Parted(pair) => self.close(pair),
                Finding::Takes(cell, bone) => {
                    self.rivals(cell, bone).into_iter().for_each(|way| self.strike(way))
                }
                Finding::NotLaid(way) => self.strike(way),
                Finding::Laid(way) => {
                    way.ends().into_iter().for_each(|(cell, pips)| self.narrow(cell, PipSet::only(pips)));
                    self.pair_up(way.cells());
                    self.close(way.cells());
                    self.set_laid(way, true);
                    self.trail.push(Change::Laid(way));
                }
                Finding::Contradiction => {}
            }
        }
    }

    fn narrow(&mut self, cell: Cell, pips: PipSet) {
        self.trail.push(Change::Narrowed(cell, self.pips(cell)));
        self.write(cell, pips);
    }

    fn write(&mut self, cell: Cell, pips: PipSet) {
        let before = std::mem::replace(&mut self.pips[self.board.index(cell)], pips);
        for (set, sign) in [(before, -1), (pips, 1)] {
            let (least, most) = set.bounds();
            if let Some(pips) = set.single() {
                self.free_halves[usize::from(pips)] -= sign;
            }
            for &region in &self.regions_by_cell[self.board.index(cell)] {
                self.reaches[region].0 += sign * least;
                self.reaches[region].1 += sign * most;
            }
        }
    }

    fn pair_up(&mut self, pair: Pair) {
        for (cell, other) in pair.into_iter().flat_map(|cell| cell.neighbours().map(|other| (cell, other))) {
            if self.board.has(other) && !pair.contains(&other) {
                self.close(pair_of(cell, other));
            }
        }
    }

    fn close(&mut self, pair: Pair) {
        if std::mem::take(&mut self.is_open[pair_index(self.board, pair)]) {
            self.trail.push(Change::Closed(pair));
        }
    }

    fn strike(&mut self, way: Placement) {
        let id = self.moves_on(way.cells()).iter().find(|&&id| self.moves[id as usize].placement == way);
        if let Some(&id) = id.filter(|&&id| !self.is_struck[id as usize]) {
            self.is_struck[id as usize] = true;
            self.trail.push(Change::Struck(id));
        }
    }

    fn set_laid(&mut self, way: Placement, is_laid: bool) {
        way.cells().into_iter().for_each(|cell| self.covers[self.board.index(cell)] = is_laid.then_some(way));
        let copies = &mut self.copies_left[self.board.kind_of(way.bone()).expect("it is from the tray")];
        if is_laid {
            *copies -= 1;
            self.laid.push(way);
        } else {
            *copies += 1;
            self.laid.pop();
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.trail.len())
    }

    pub fn undo(&mut self, mark: Mark) {
        while let Some(change) = (self.trail.len() > mark.0).then(|| self.trail.pop()).flatten() {
            match change {
                Change::Narrowed(cell, before) => self.write(cell, before),
                Change::Closed(pair) => self.is_open[pair_index(self.board, pair)] = true,
                Change::Struck(id) => self.is_struck[id as usize] = false,
                Change::Laid(way) => self.set_laid(way, false),
            }
        }
    }

    /// In a layout, the moves that may have ceased to fit.
    pub(super) fn moves_touched_since(&self, mark: Mark) -> impl Iterator<Item = Move> {
        let ids = self.trail[mark.0..].iter().flat_map(|change| match change {
            Change::Narrowed(..) => &[],
            &Change::Closed(pair) => self.moves_on(pair),
            Change::Struck(id) => std::slice::from_ref(id),
            Change::Laid(way) => self.moves_of(way.bone()),
        });
        ids.map(|&id| self.moves[id as usize])
    }

    /// Roughly the steps of work in one look.
    pub(super) fn cost_of_look(&self) -> u64 {
        32 + 4 * (self.moves.len() / self.pips.len()) as u64
    }
}

#[inline]
fn pair_index(board: &Board, [first, second]: Pair) -> usize {
    2 * board.index(first) + usize::from(first.column() == second.column())
}
