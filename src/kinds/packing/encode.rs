//! The encoder of packings, and the decoder back: an item per cell and per piece, and an option per position.
//!
//! To seek the most, one option that every solution has costs the area of the board, and each piece earns its own area back.
//! The costs then have the pieces' sizes as a common divisor, which the bounds round to; a cost on each gap would hide that.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::board::Position;
use super::plan::{Bounds, Plan};
use super::{Cell, Packing, Placement};
use crate::error::Result;
use crate::geometry::cuboid::Cuboid;
use crate::problem::{ItemId, OptionId, Problem, ProblemBuilder, Term};
use crate::sorting::{self, InOrder};

/// A packing as an exact-cover problem.
#[derive(Clone, Debug)]
pub struct Encoding {
    pub(super) packing: Packing,
    pub(super) problem: Problem,
    /// The first options, in the order of their first items.
    pub(super) positions: Vec<Position>,
    /// The cells that the next options leave empty, ascending.
    pub(super) gaps: Vec<Cell>,
    items: Vec<Meaning>,
    /// By place in the box.
    cell_items: Vec<Option<ItemId>>,
}

/// What an item stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Cell(Cell),
    /// By its place among the pieces.
    Piece(usize),
    /// It counts the cells that stay empty.
    Gaps,
    /// Its one option, which comes last, has the cost of the empty board.
    Board,
}

impl Encoding {
    /// The problem. Its solutions and the packing's correspond one to one.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The pieces that these options lay, in the order of their first cells. Options of another problem may be left out.
    pub fn decode(&self, options: &[OptionId]) -> Vec<Placement> {
        options.iter().filter_map(|&option| self.placement(option)).in_order().collect()
    }

    /// The option that lays a piece; `None` if it does not fit there, or is not for this packing.
    pub fn option_of(&self, piece: &Placement) -> Option<OptionId> {
        let first = self.first_item(piece.cells().iter().copied());
        let first_of = |&position: &Position| self.first_item(self.packing.covered(position));
        let start = self.positions.partition_point(|position| first_of(position) < first);
        let alike = self.positions[start..].iter().take_while(|position| first_of(position) == first);
        let mut options = (start..start + alike.count()).map(OptionId::new);
        options.find(|&option| self.placement(option).as_ref() == Some(piece))
    }

    pub(crate) fn packing(&self) -> &Packing {
        &self.packing
    }

    /// `None` if the option lays no piece.
    pub(crate) fn placement(&self, option: OptionId) -> Option<Placement> {
        let (packing, &position) = (&self.packing, self.positions.get(option.index())?);
        let name = packing.pieces[packing.orientations[position.orientation].piece].name.clone();
        Some(Placement { cells: packing.covered(position).collect(), name })
    }

    /// The option that leaves a cell empty, if there is one.
    pub(super) fn gap_on(&self, cell: Cell) -> Option<OptionId> {
        Some(OptionId::new(self.positions.len() + self.gaps.binary_search(&cell).ok()?))
    }

    /// The option that has the cost of the empty board, if there are costs.
    pub(super) fn board_option(&self) -> Option<OptionId> {
        self.packing.seeks_most.then(|| OptionId::new(self.positions.len() + self.gaps.len()))
    }

    pub(crate) fn item_meaning(&self, item: ItemId) -> Meaning {
        self.items[item.index()]
    }

    fn first_item(&self, cells: impl Iterator<Item = Cell>) -> Option<ItemId> {
        cells.filter_map(|cell| self.cell_items[self.packing.index(cell)?]).min()
    }
}

/// The items so far.
struct Items {
    builder: ProblemBuilder,
    meanings: Vec<Meaning>,
    names: FxHashSet<String>,
}

impl Items {
    /// Its name is as near to the wanted one as the DLX format and the others allow.
    fn add(&mut self, meaning: Meaning, name: &str, bounds: Bounds) -> Result<ItemId> {
        let mut name = name.replace(|c: char| c.is_whitespace() || c == '|' || c == ':', "_");
        while !self.names.insert(name.clone()) {
            name = format!("{name}.{}", if let Meaning::Piece(place) = meaning { place + 1 } else { 0 });
        }
        self.meanings.push(meaning);
        match bounds {
            Bounds::Between(least, most) => self.builder.primary_between(name, least as u32..=most as u32),
            Bounds::Secondary => self.builder.secondary(name),
        }
    }
}

impl Packing {
    /// This packing as a problem, with items named like `r1c1`, or `r1c1l1` in a solid, and after the pieces.
    pub fn encode(&self) -> Encoding {
        self.try_encode().expect("a valid packing is within the limits of a problem")
    }

    fn try_encode(&self) -> Result<Encoding> {
        let mut items =
            Items { builder: Problem::builder(), meanings: Vec::new(), names: FxHashSet::default() };
        let mut positions = self.positions().collect_vec();
        let (plan, once) = (Plan::new(self, &positions), Bounds::Between(1, 1));
        let mut cell_items = vec![None; self.cuboid.volume()];
        for (index, cell) in
            self.cells_across().into_iter().filter_map(|cell| Some((self.index(cell)?, cell)))
        {
            let bounds = if self.is_optional(cell) { plan.optional } else { once };
            cell_items[index] = Some(items.add(Meaning::Cell(cell), &self.cell_name(cell), bounds)?);
        }
        let mut add = |meaning, name: &str, bounds: Option<Bounds>| {
            bounds.map(|bounds| items.add(meaning, name, bounds)).transpose()
        };
        let mut piece_items = Vec::new();
        for (place, piece) in self.pieces.iter().enumerate() {
            piece_items.push(add(Meaning::Piece(place), &piece.name, plan.pieces[place])?);
        }
        let gap_item = add(Meaning::Gaps, "gaps", plan.gap_count)?;
        let board_item = add(Meaning::Board, "board", self.seeks_most.then_some(once))?;

        let Items { mut builder, meanings, .. } = items;
        let item_of = |cell| cell_items[self.index(cell)?];
        let covered = |position| self.covered(position).filter_map(item_of);
        sorting::sort_by(&mut positions, |&position| covered(position).min());
        for &position in &positions {
            let piece = self.orientations[position.orientation].piece;
            let items = covered(position).sorted_unstable().chain(piece_items[piece]).map(Term::from);
            let earning = self.seeks_most.then(|| Term::cost(-(self.pieces[piece].cells.len() as i64)));
            builder.option(items.chain(earning))?;
        }
        for &cell in &plan.gaps {
            builder.option(item_of(cell).into_iter().chain(gap_item))?;
        }
        if let Some(item) = board_item {
            builder.option([item.into(), Term::cost(self.cells().count() as i64)])?;
        }
        Ok(Encoding {
            packing: self.clone(),
            problem: builder.build(),
            positions,
            gaps: plan.gaps,
            items: meanings,
            cell_items,
        })
    }

    /// The cells along the shortest side first, so that a search in this order has a short frontier.
    fn cells_across(&self) -> Vec<Cell> {
        let (mut sides, mut axes) = (Cuboid::around(self.cells().map(|cell| cell.0)).sides, [0, 1, 2]);
        sides[2] >>= u32::from(self.lattice().is_staggered());
        sorting::sort_by(&mut axes, |&axis| Reverse(sides[axis]));
        self.cells().in_order_by(|cell| axes.map(|axis| cell.0[axis])).collect()
    }
}
