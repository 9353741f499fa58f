//! The only way to make a [`Board`]. Mistakes are kept until `build`, so that calls can be chained.

use itertools::Itertools;

use super::{Board, Bone, Cell, Placement, Region, RegionName, Rule, Spot, Tiling};
use crate::error::{Error, Result};
use crate::kinds::Heading;
use crate::limits;
use crate::sorting::InOrder;
use crate::text::Size;

/// Describes a [`Board`] of your own.
///
/// ```
/// use gavotte::Solver;
/// use gavotte::domino::{Board, Bone, Cell, Rule};
///
/// let board = Board::builder(2, 2)
///     .bones([Bone::new(1, 2), Bone::new(2, 6)])
///     .region([Cell::new(0, 0), Cell::new(0, 1)], Rule::Equal)
///     .given(Cell::new(1, 0), 6)
///     .build()?;
/// assert_eq!(Solver::new(&board).count().total(), Some(&1.into()));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BoardBuilder {
    board: Board,
    mistake: Option<Error>,
}

impl BoardBuilder {
    pub(super) fn new(rows: usize, columns: usize) -> Self {
        match (Size { rows, columns }).check() {
            Ok(()) => Self::from_spots(columns, vec![Spot::Blank; rows * columns]),
            Err(error) => Self { mistake: Some(error), ..Self::new(1, 1) },
        }
    }

    pub(crate) fn from_spots(columns: usize, spots: Vec<Spot>) -> Self {
        let rows = spots.len() / columns.max(1);
        let board = Board {
            rows,
            columns,
            spots,
            bones: Vec::new(),
            set: Some(6),
            uses_all_bones: true,
            tiling: Tiling::Any,
            ends_match: false,
            regions: Vec::new(),
            placed: Vec::new(),
            square: None,
            heading: Heading::default(),
        };
        Self { board, mistake: Size { rows, columns }.check().err() }
    }

    /// Takes a cell out of the board.
    pub fn hole(self, cell: Cell) -> Self {
        self.mark(cell, Spot::Hole)
    }

    /// Fixes the pips on a cell.
    pub fn given(self, cell: Cell, pips: u8) -> Self {
        self.mark(cell, Spot::Given(pips))
    }

    /// Lays one of the bones in advance.
    pub fn placed(mut self, placement: Placement) -> Self {
        let cells = placement.cells();
        if !cells[0].touches(cells[1]) {
            self.refuse(
                format!("{} and {} are not neighbours", cells[0], cells[1]),
                "lay a bone on two cells side by side",
            );
        }
        self.board.placed.push(placement);
        placement.ends().into_iter().fold(self, |builder, (cell, pips)| builder.given(cell, pips))
    }

    /// Plays with the full double-`top` set.
    pub fn set(mut self, top: u8) -> Self {
        self.board.set = Some(top);
        self
    }

    /// Plays with exactly these bones, of which some may be equal.
    pub fn bones(mut self, bones: impl IntoIterator<Item = Bone>) -> Self {
        let counted = bones.into_iter().in_order().dedup_with_count();
        (self.board.bones, self.board.set) =
            (counted.map(|(copies, bone)| (bone, copies as u32)).collect(), None);
        self
    }

    /// Lets bones stay unused.
    pub fn allow_spare_bones(mut self) -> Self {
        self.board.uses_all_bones = false;
        self
    }

    /// Restricts the directions in which bones lie.
    pub fn tiling(mut self, tiling: Tiling) -> Self {
        self.board.tiling = tiling;
        self
    }

    /// Asks for the same pips wherever two bones touch, as in a chain or a ring.
    pub fn matching_ends(mut self) -> Self {
        self.board.ends_match = true;
        self
    }

    /// Puts a rule on some cells. Regions may overlap, and messages call them A, B and so on.
    pub fn region(self, cells: impl IntoIterator<Item = Cell>, rule: Rule) -> Self {
        let name = RegionName::nth_lettered(self.board.regions.len());
        self.named_region(name, cells, rule)
    }

    pub(crate) fn named_region(
        mut self,
        name: RegionName,
        cells: impl IntoIterator<Item = Cell>,
        rule: Rule,
    ) -> Self {
        let cells = cells.into_iter().in_order().dedup().collect();
        self.board.regions.push(Region { name, cells, rule });
        self
    }

    /// The first mistake so far, for a reader that wants to point at it.
    pub(crate) fn checked(self) -> Result<Self> {
        self.mistake.clone().map_or(Ok(self), Err)
    }

    /// The board, or the first mistake in it. A board without a solution is no mistake.
    pub fn build(self) -> Result<Board> {
        let mut board = self.checked()?.board;
        if board.highest_pips() > limits::PIPS {
            return Err(Error::too_large("the number of pips on a bone", limits::PIPS));
        }
        if let Some(top) = board.set {
            board.bones = Vec::with_capacity((usize::from(top) + 1) * (usize::from(top) + 2) / 2);
            Bone::set(top).for_each(|bone| board.bones.push((bone, 1)));
        }
        board.uses_all_bones = board.uses_all_bones || 2 * board.bones().count() == board.cell_count();
        for Region { name, cells, .. } in &board.regions {
            let fault = match cells.iter().find(|&&cell| !board.has(cell)) {
                Some(cell) => format!("{name} includes {cell}, which is not on the board"),
                None if cells.is_empty() => format!("{name} has no cells"),
                None => continue,
            };
            return Err(Error::invalid(fault, "make each region of cells of the board"));
        }
        board.placed.sort_unstable();
        let covered = board.placed.iter().flat_map(|placed| placed.cells()).in_order();
        if let Some((cell, _)) = covered.tuple_windows().find(|(cell, next)| cell == next) {
            return Err(Error::invalid(format!("two bones are placed on {cell}"), "remove one"));
        }
        if encoded_size(&board) > limits::PLACEMENTS {
            return Err(Error::too_large(
                "the number of placements, counted with their rules,",
                limits::PLACEMENTS,
            ));
        }
        Ok(board)
    }

    fn mark(mut self, cell: Cell, spot: Spot) -> Self {
        match self.board.spot(cell) {
            Spot::Blank => {
                let index = self.board.index(cell);
                self.board.spots[index] = spot;
            }
            earlier
                if earlier == spot && cell.row() < self.board.rows && cell.column() < self.board.columns => {}
            Spot::Hole => self.refuse(format!("{cell} is not on the board"), "name one of its cells"),
            Spot::Given(pips) => {
                self.refuse(format!("{cell} is already given as {pips}"), "keep one of the two")
            }
        }
        self
    }

    fn refuse(&mut self, message: String, remedy: &str) {
        self.mistake.get_or_insert_with(|| Error::invalid(message, remedy));
    }
}

/// An upper bound, found without listing the placements.
pub(super) fn encoded_size(board: &Board) -> usize {
    if board.regions.is_empty() && board.is_layout() {
        return 2 * board.spots.len();
    }
    let (regions, mut size) = (board.regions_by_cell(), 0_usize);
    board.for_each_pair(|cells| {
        let ways =
            if cells.iter().all(|&cell| board.given(cell).is_some()) { 1 } else { 2 * board.bones.len() };
        let rules: usize = cells.iter().map(|&cell| regions[board.index(cell)].len()).sum();
        size = size.saturating_add((1 + rules + 6 * usize::from(board.ends_match)).saturating_mul(ways));
    });
    // Each rule also costs up to an item per number of pips, or an option per value of a shared sum.
    let highest = board.highest_pips();
    board
        .regions
        .iter()
        .fold(size, |size, region| size.saturating_add(8 * (region.most(highest) as usize + 1)))
}
