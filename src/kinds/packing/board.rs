//! The description of a packing. It is valid, though it may have no solution.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::pieces::Copies;
use super::shape::Shape;
use super::{Cell, Lattice, PackingBuilder, Piece, Placement};
use crate::error::{Error, Result};
use crate::geometry::cuboid::{Cuboid, Point, shifted};
use crate::geometry::lattice::Frame;
use crate::kinds::Heading;
use crate::text::words::listed;

/// An error names no more cells, pieces or labels than this.
pub(super) const MOST_NAMED: usize = 12;

/// A packing puzzle: cells to fill, and pieces to fill them with.
///
/// Copies of a piece are interchangeable. Pieces with different names are distinct, whatever their shapes, and
/// so are solutions that are turns or mirror images of each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packing {
    pub(super) frame: Frame,
    pub(super) cuboid: Cuboid,
    /// By place in the box.
    pub(super) sites: Vec<Site>,
    /// Ascending.
    pub(super) labels: Vec<(Cell, String)>,
    pub(super) pieces: Vec<Piece>,
    /// The pieces that lie there from the start.
    pub(super) placed: Vec<Placement>,
    /// A colour of a piece and one of the board that it may lie on. With `None`, each colour matches itself.
    pub(super) colour_pairs: Option<Vec<(char, char)>>,
    /// How many cells may stay empty at most, if there is a limit.
    pub(super) most_gaps: Option<u64>,
    /// Whether each cell that stays empty costs 1.
    pub(super) seeks_most: bool,
    /// Piece by piece, those that are no larger than the box. A piece without copies has none.
    pub(super) orientations: Vec<Orientation>,
    pub(crate) heading: Heading,
}

/// What is asked of a place in the box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Hole,
    /// A labelled cell that must stay open. It is drawn, and otherwise a hole.
    Left,
    Needed,
    Optional,
    /// Under the placed piece of this number.
    Taken(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Site {
    pub role: Role,
    pub colour: Option<char>,
}

/// One way to turn a piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Orientation {
    /// By its place among the pieces.
    pub piece: usize,
    pub shape: Shape,
    /// The colours of the shape's points, for each turn that gives this shape.
    pub colourings: Vec<Vec<Option<char>>>,
}

/// One way to lay a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Position {
    /// By its place among the orientations.
    pub orientation: usize,
    pub corner: Point,
}

impl Packing {
    /// Starts a flat rectangle, without pieces.
    pub fn builder(rows: usize, columns: usize) -> PackingBuilder {
        PackingBuilder::of_box(rows, columns)
    }

    /// Starts a pyramid of balls, with so many along each side of its square base.
    pub fn pyramid(side: usize) -> PackingBuilder {
        PackingBuilder::of_pyramid(side)
    }

    /// Starts a board of just these cells. A triangle points up if its row and its column add up to an even number, and
    /// only such cells are hexagons.
    pub fn of_cells(cells: impl IntoIterator<Item = Cell>) -> PackingBuilder {
        PackingBuilder::of_cells(cells.into_iter().collect())
    }

    /// The same puzzle, in which the cells with these labels must stay open. Letter case does not
    /// matter, nor do the zeros before a number.
    pub fn leaving<Label: AsRef<str>>(mut self, labels: impl IntoIterator<Item = Label>) -> Result<Self> {
        let plain = |label: &str| label.trim_start_matches('0').to_lowercase();
        let mut by_label = FxHashMap::<String, Vec<Cell>>::default();
        for (cell, label) in &self.labels {
            by_label.entry(plain(label)).or_default().push(*cell);
        }
        for wanted in labels {
            let wanted = wanted.as_ref();
            let Some(cells) = by_label.get_mut(&plain(wanted)) else {
                let some = self.labels.iter().take(MOST_NAMED).map(|(_, label)| label);
                let remedy = match self.labels.is_empty() {
                    true => "give the board `labels`".to_owned(),
                    false => format!("use one of the board's, such as {}", listed(some, "or")),
                };
                return Err(Error::invalid(format!("no cell has the label `{wanted}`"), remedy));
            };
            for index in cells.drain(..).filter_map(|cell| self.cuboid.index(cell.0)) {
                if let Role::Taken(_) = self.sites[index].role {
                    let message = format!("`{wanted}` cannot stay open, since a piece lies on it");
                    return Err(Error::invalid(message, "move the piece, or leave another cell"));
                }
                self.sites[index].role = Role::Left;
            }
        }
        if self.cells().next().is_none() {
            return Err(Error::invalid("every cell is left open", "leave fewer"));
        }
        Ok(self)
    }

    /// What its cells are.
    pub fn lattice(&self) -> Lattice {
        self.frame.lattice
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.cuboid.sides[1] as usize
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.cuboid.sides[2] as usize
    }

    /// The number of layers, which is 1 for a flat board.
    pub fn layers(&self) -> usize {
        self.cuboid.sides[0] as usize
    }

    /// The cells that pieces may cover, in ascending order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.cuboid.points().map(Cell).filter(|&cell| self.has(cell))
    }

    /// The pieces, in the order in which they were given.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub(crate) fn is_solid(&self) -> bool {
        self.layers() > 1
    }

    /// Whether it asks nothing that the first packing files could not: an exact cover of squares or cubes.
    pub(crate) fn is_plain(&self) -> bool {
        let is_plain = |site: &Site| {
            matches!(site.role, Role::Hole | Role::Left | Role::Needed) && site.colour.is_none()
        };
        let has_no_range = |piece: &Piece| piece.copies.exact().is_some() || piece.copies == Copies::ANY;
        self.lattice() == Lattice::Squares
            && self.sites.iter().all(is_plain)
            && self.pieces.iter().all(has_no_range)
    }

    pub(super) fn site(&self, cell: Cell) -> Site {
        self.cuboid.index(cell.0).map_or(Site { role: Role::Hole, colour: None }, |index| self.sites[index])
    }

    pub(super) fn is_optional(&self, cell: Cell) -> bool {
        self.site(cell).role == Role::Optional
    }

    pub(super) fn label(&self, cell: Cell) -> Option<&str> {
        let place = self.labels.binary_search_by_key(&cell, |&(labelled, _)| labelled).ok()?;
        Some(&self.labels[place].1)
    }

    /// Whether a cell of a piece may lie on a cell of the board, as far as their colours go.
    pub(super) fn matches(&self, own: Option<char>, cell: Cell) -> bool {
        own.zip(self.site(cell).colour).is_none_or(|(own, below)| {
            self.colour_pairs.as_ref().map_or(own == below, |pairs| pairs.contains(&(own, below)))
        })
    }

    /// A cell's place in a list of the whole box, unless no piece may cover it.
    pub(crate) fn index(&self, cell: Cell) -> Option<usize> {
        self.cuboid.index(cell.0).filter(|&index| !matches!(self.sites[index].role, Role::Hole | Role::Left))
    }

    pub(crate) fn has(&self, cell: Cell) -> bool {
        self.index(cell).is_some()
    }

    /// `r1c2`, or in a solid `r1c2l3`.
    pub(crate) fn cell_name(&self, cell: Cell) -> String {
        match self.is_solid() || cell.layer() > 0 {
            true => format!("{}l{}", cell.square(), cell.layer() as u64 + 1),
            false => cell.square().to_string(),
        }
    }

    /// `L on r1c1 r1c2 r2c1`.
    pub(crate) fn describe(&self, placement: &Placement) -> String {
        let cells = placement.cells.iter().take(MOST_NAMED).map(|&cell| self.cell_name(cell)).join(" ");
        format!("{} on {cells}{}", placement.name, if placement.cells.len() > MOST_NAMED { " …" } else { "" })
    }

    /// The fewest cells that the pieces cover together, and the most, if there is a limit.
    pub(super) fn area(&self) -> (u64, Option<u64>) {
        let area = |piece: &Piece, copies: u32| u64::from(copies) * piece.cells.len() as u64;
        let least = self.pieces.iter().map(|piece| area(piece, piece.copies.least)).sum();
        (least, self.pieces.iter().map(|piece| Some(area(piece, piece.copies.most?))).sum())
    }

    /// The fewest cells that a solution must cover, and the most that it can.
    pub(super) fn room(&self) -> (u64, u64) {
        let cells = self.cells().count() as u64;
        let optional = self.cells().filter(|&cell| self.is_optional(cell)).count() as u64;
        (cells - optional.min(self.most_gaps.unwrap_or(optional)), cells)
    }

    /// Where the corner of a shape may be, holes aside.
    pub(super) fn corners(&self, shape: &Shape) -> Cuboid {
        let sides = [0, 1, 2].map(|axis| (self.cuboid.sides[axis] + 1).saturating_sub(shape.sides[axis]));
        Cuboid { sides, ..self.cuboid }
    }

    pub(super) fn positions_of(&self, orientation: usize) -> impl Iterator<Item = Position> {
        let corners = self.corners(&self.orientations[orientation].shape).points();
        corners.map(move |corner| Position { orientation, corner }).filter(|&position| self.fits(position))
    }

    fn fits(&self, position: Position) -> bool {
        let Orientation { piece, shape, colourings } = &self.orientations[position.orientation];
        let cells = self.covered(position);
        if self.frame.is_odd(position.corner) != shape.is_shifted {
            return false;
        }
        let is_free = |cell| matches!(self.site(cell).role, Role::Needed | Role::Optional);
        let is_room = match cells.clone().next().map(|first| self.site(first).role) {
            Some(Role::Taken(number)) => {
                let placed = &self.placed[number as usize];
                placed.name == self.pieces[*piece].name && cells.clone().eq(placed.cells.iter().copied())
            }
            _ => cells.clone().all(is_free),
        };
        let has_colours =
            |colours: &Vec<_>| colours.iter().zip(cells.clone()).all(|(&own, cell)| self.matches(own, cell));
        is_room && colourings.iter().any(has_colours)
    }

    /// Every way to lay a piece, by orientation and then by corner.
    pub(super) fn positions(&self) -> impl Iterator<Item = Position> {
        (0..self.orientations.len()).flat_map(|orientation| self.positions_of(orientation))
    }

    /// In ascending order.
    pub(super) fn covered(&self, position: Position) -> impl Iterator<Item = Cell> + Clone {
        let points = self.orientations[position.orientation].shape.points.iter();
        points.map(move |&point| Cell(shifted(point, position.corner)))
    }

    /// For each piece, whether there is any way to lay it.
    pub(super) fn fitting_pieces(&self) -> Vec<bool> {
        let mut fits = vec![false; self.pieces.len()];
        for (orientation, &Orientation { piece, .. }) in self.orientations.iter().enumerate() {
            fits[piece] = fits[piece] || self.positions_of(orientation).next().is_some();
        }
        fits
    }
}
