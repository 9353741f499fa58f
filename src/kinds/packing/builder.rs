//! The only way to make a [`Packing`]. Mistakes are kept until `build`, so that calls can be chained.

use itertools::Itertools;

use super::board::{Orientation, Role, Site};
use super::validate::{at_most, check_lattice, check_name, check_pieces, check_sides};
use super::{Cell, Lattice, Packing, Piece, PieceSet, Placement};
use crate::error::{Error, Result};
use crate::geometry::cuboid::Cuboid;
use crate::geometry::lattice::Frame;
use crate::kinds::Heading;
use crate::limits;
use crate::sorting::InOrder;

/// Describes a [`Packing`].
///
/// ```
/// use gavotte::Solver;
/// use gavotte::packing::{Cell, Packing, Piece};
///
/// // A cube of side 2, less two cells that touch.
/// let domino = Piece::new("D", [Cell::new(0, 0), Cell::new(0, 1)]).any_copies();
/// let holes = [Cell::new(0, 0), Cell::new(0, 0).in_layer(1)];
/// let packing = Packing::builder(2, 2).layers(2).holes(holes).pieces([domino]).build()?;
/// assert_eq!(Solver::new(&packing).count().total(), Some(&3.into()));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PackingBuilder {
    /// Layers, rows and columns.
    pub(super) sides: [usize; 3],
    outline: Outline,
    lattice: Option<Lattice>,
    holes: Vec<Cell>,
    optional: Vec<Cell>,
    is_all_optional: bool,
    colours: Vec<(Cell, char)>,
    labels: Vec<(Cell, String)>,
    pieces: Vec<Piece>,
    placed: Vec<Placement>,
    seeks_most: bool,
    /// As in a [`Frame`], for a board of given cells.
    pub(super) is_shifted: bool,
    pub(super) colour_pairs: Option<Vec<(char, char)>>,
    pub(super) most_gaps: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
enum Outline {
    Box,
    Pyramid,
    Cells(Vec<Cell>),
}

impl PackingBuilder {
    pub(super) fn of_box(rows: usize, columns: usize) -> Self {
        Self {
            sides: [1, rows, columns],
            outline: Outline::Box,
            lattice: None,
            holes: Vec::new(),
            optional: Vec::new(),
            is_all_optional: false,
            colours: Vec::new(),
            labels: Vec::new(),
            pieces: Vec::new(),
            placed: Vec::new(),
            seeks_most: false,
            is_shifted: false,
            colour_pairs: None,
            most_gaps: None,
        }
    }

    pub(super) fn of_pyramid(side: usize) -> Self {
        Self { outline: Outline::Pyramid, ..Self::of_box(side, side) }.layers(side).lattice(Lattice::Spheres)
    }

    pub(super) fn of_cells(cells: Vec<Cell>) -> Self {
        let side = |axis: usize| cells.iter().map(|cell| (cell.0[axis] as usize).saturating_add(1)).max();
        let sides = [0, 1, 2].map(|axis| side(axis).unwrap_or(1));
        Self { sides, outline: Outline::Cells(cells), ..Self::of_box(0, 0) }
    }

    /// Makes it a box of this many layers.
    pub fn layers(mut self, layers: usize) -> Self {
        self.sides[0] = layers;
        self
    }

    /// Says what the cells are. By default they are those of a [`PieceSet`] among the pieces, or else squares.
    ///
    /// On triangles or hexagons a box is the parallelogram with its sides, in which row `r` starts at column `r`.
    pub fn lattice(self, lattice: Lattice) -> Self {
        Self { lattice: Some(lattice), ..self }
    }

    /// Takes cells out of the box.
    pub fn holes(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.holes.extend(cells);
        self
    }

    /// Lets these cells stay empty.
    pub fn optional(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.optional.extend(cells);
        self
    }

    /// Lets every cell stay empty.
    pub fn gaps(self) -> Self {
        Self { is_all_optional: true, ..self }
    }

    /// Makes each cell that stays empty cost 1, so that the cheapest solution covers the most. If no cell is
    /// [optional](Self::optional), all are.
    pub fn most(self) -> Self {
        Self { seeks_most: true, ..self }
    }

    /// Gives cells a colour, which a piece's [own](Piece::coloured) must match.
    pub fn coloured(mut self, colour: char, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.colours.extend(cells.into_iter().map(|cell| (cell, colour)));
        self
    }

    /// Gives a cell a label, by which it can be [left open](Packing::leaving).
    pub fn label(mut self, cell: Cell, label: &str) -> Self {
        self.labels.push((cell, label.to_owned()));
        self
    }

    /// Adds pieces. Each needs a name of its own.
    pub fn pieces(mut self, pieces: impl IntoIterator<Item = Piece>) -> Self {
        self.pieces.extend(pieces);
        self
    }

    /// Lays some of the pieces from the start. They count among the copies, and are in every solution.
    pub fn placed(mut self, pieces: impl IntoIterator<Item = Placement>) -> Self {
        self.placed.extend(pieces);
        self
    }

    /// The packing, or the first mistake in it. A packing without a solution is no mistake.
    pub fn build(self) -> Result<Packing> {
        let lattice = self.chosen_lattice();
        let (frame, cuboid) = self.extent(lattice)?;
        let sites = self.sites(frame, cuboid)?;
        check_pieces(&self.pieces, lattice)?;
        self.labels.iter().try_for_each(|(_, label)| check_name(label, "a label"))?;
        let mut packing = Packing {
            frame,
            cuboid,
            sites,
            labels: self.labels.into_iter().in_order().collect(),
            pieces: self.pieces,
            placed: Vec::new(),
            colour_pairs: self.colour_pairs,
            most_gaps: self.most_gaps,
            seeks_most: self.seeks_most,
            orientations: Vec::new(),
            heading: Heading::default(),
        };
        packing.orientations = orientations(&packing)?;
        place(packing, self.placed)
    }

    fn chosen_lattice(&self) -> Lattice {
        let implied = self.pieces.iter().find_map(|piece| piece.set).map(PieceSet::lattice);
        self.lattice.or(implied).unwrap_or_default()
    }

    /// The cells so far, ascending.
    pub(super) fn cells(&self) -> Result<Vec<Cell>> {
        let (frame, cuboid) = self.extent(self.chosen_lattice())?;
        let sites = cuboid.points().zip(self.sites(frame, cuboid)?);
        Ok(sites.filter(|(_, site)| site.role != Role::Hole).map(|(point, _)| Cell(point)).collect())
    }

    fn extent(&self, lattice: Lattice) -> Result<(Frame, Cuboid)> {
        check_sides(self.sides)?;
        let ([layers, rows, columns], is_box) =
            (self.sides.map(|side| side as u32), self.outline == Outline::Box);
        if self.sides.contains(&0) {
            return Err(Error::invalid("the box has no cells", "make every side at least 1"));
        }
        if layers > 1 && lattice.is_staggered() {
            return Err(Error::invalid(format!("{} have no layers", lattice.name()), "keep one layer"));
        }
        if layers > 1 && is_box && lattice == Lattice::Spheres {
            let remedy = r#"use a `pyramid`, draw the layers, or for cubes add `grid = "squares"`"#;
            return Err(Error::invalid("balls do not stack to a box", remedy));
        }
        let is_slanted = is_box && lattice.is_staggered();
        let is_shifted = if is_box { lattice == Lattice::Triangles } else { self.is_shifted };
        let columns = if is_slanted { 2 * columns + rows - 2 + u32::from(is_shifted) } else { columns };
        let cuboid = Cuboid { corner: [0; 3], sides: [layers, rows, columns] };
        match cuboid.volume() {
            cells if cells > limits::VOLUME => {
                Err(Error::too_large(format!("a box of {cells} cells"), limits::VOLUME))
            }
            _ => Ok((Frame { lattice, is_shifted }, cuboid)),
        }
    }

    fn sites(&self, frame: Frame, cuboid: Cuboid) -> Result<Vec<Site>> {
        let [_, rows, columns] = self.sides.map(|side| side as u32);
        let is_inside = |[layer, row, column]: [u32; 3]| match self.outline {
            Outline::Box => !frame.lattice.is_staggered() || (row..row + 2 * columns).contains(&column),
            Outline::Pyramid => layer + row.max(column) < rows,
            Outline::Cells(_) => false,
        };
        let role = |point| if is_inside(point) && frame.has(point) { Role::Needed } else { Role::Hole };
        let mut sites = cuboid.points().map(|point| Site { role: role(point), colour: None }).collect_vec();
        let index = |cell: &Cell, what: &str| {
            let outside =
                || Error::invalid(format!("the {what} {cell:?} is outside the box"), "leave it out");
            cuboid.index(cell.0).ok_or_else(outside)
        };
        if let Outline::Cells(cells) = &self.outline {
            check_lattice(frame, cells, "the board")?;
            for cell in cells {
                sites[index(cell, "cell")?].role = Role::Needed;
            }
        }
        for hole in &self.holes {
            sites[index(hole, "hole")?].role = Role::Hole;
        }
        if sites.iter().all(|site| site.role == Role::Hole) {
            return Err(Error::invalid("the board has no cells", "give it at least one that is no hole"));
        }
        let marked =
            self.colours.iter().map(|(cell, _)| cell).chain(self.labels.iter().map(|(cell, _)| cell));
        for cell in marked.chain(&self.optional) {
            if sites[index(cell, "cell")?].role == Role::Hole {
                return Err(Error::invalid(format!("{cell:?} is not on the board"), "leave it out"));
            }
        }
        for (cell, colour) in &self.colours {
            check_name(&colour.to_string(), "a colour")?;
            sites[index(cell, "cell")?].colour = Some(*colour);
        }
        for cell in &self.optional {
            sites[index(cell, "cell")?].role = Role::Optional;
        }
        if self.is_all_optional || (self.seeks_most && self.optional.is_empty()) {
            sites
                .iter_mut()
                .filter(|site| site.role == Role::Needed)
                .for_each(|site| site.role = Role::Optional);
        }
        Ok(sites)
    }
}

/// It counts the positions without listing them, so that too many are refused at once.
fn orientations(packing: &Packing) -> Result<Vec<Orientation>> {
    let (mut orientations, mut positions, mut cells) = (Vec::new(), 0, 0_usize);
    let lattice = packing.lattice();
    for (place, piece) in packing.pieces.iter().enumerate().filter(|(_, piece)| piece.copies.most != Some(0))
    {
        let painted = piece.orientations(lattice, packing.is_solid(), false);
        for alike in painted.chunk_by(|one, other| one.0 == other.0) {
            let shape = alike[0].0.clone();
            let corners = packing.corners(&shape).volume().div_ceil(1 + usize::from(lattice.is_staggered()));
            positions += corners;
            cells = cells.saturating_add(corners.saturating_mul(shape.points.len()));
            at_most(positions, limits::POSITIONS, "the number of ways to lay a piece in this box")?;
            at_most(cells, limits::POSITION_CELLS, "the number of cells in all ways to lay a piece")?;
            let colourings = alike.iter().map(|(_, colours)| colours.clone()).collect();
            orientations.extend((corners > 0).then_some(Orientation { piece: place, shape, colourings }));
        }
    }
    Ok(orientations)
}

/// A piece that cannot lie where it is drawn is a slip of the pen, and not a puzzle without a solution.
fn place(mut packing: Packing, placed: Vec<Placement>) -> Result<Packing> {
    if let Some(rule) = (!placed.is_empty()).then(|| packing.broken_rule(&placed)).flatten() {
        let message = format!("the pieces on the board break a rule: {rule}");
        let remedy = match packing.lattice() {
            Lattice::Triangles => {
                "draw each piece whole, and a bare triangle that points down as a small `v`"
            }
            _ => "draw each piece whole; `show` draws their shapes",
        };
        return Err(Error::invalid(message, remedy));
    }
    packing.placed = placed.into_iter().in_order().collect();
    for (number, piece) in (0..).zip(&packing.placed) {
        for index in piece.cells.iter().filter_map(|cell| packing.cuboid.index(cell.0)) {
            packing.sites[index].role = Role::Taken(number);
        }
    }
    Ok(packing)
}
