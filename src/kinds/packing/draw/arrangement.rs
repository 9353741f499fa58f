//! What the text and SVG pictures of a packing both show: its layers, who covers each cell, labels and colours.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::draw::outline::Owner;
use crate::geometry::cuboid::{Cuboid, Point};
use crate::geometry::lattice::Frame;
use crate::packing::board::Role;
use crate::packing::pieces::Copies;
use crate::packing::{Cell, Lattice, Packing, Piece, Placement};
use crate::sorting::InOrder;

/// A longer name, or one whose width is unknown, gives way to a number and a line of the legend.
const LONGEST_LABEL: usize = 3;
/// A cell's own label is cut after so many characters.
const LONGEST_WORD: usize = 9;
const AXES: [&str; 3] = ["layer", "row", "column"];

/// A packing with some or all of its pieces laid. A solid of cubes is turned onto its largest face, and the points here
/// are those after that turn.
pub struct Arrangement<'a> {
    pub packing: &'a Packing,
    pub laid: Vec<Laid>,
    /// The points that are drawn, layer by layer from the bottom, each ascending.
    pub layers: Vec<Vec<Point>>,
    /// The last layer, row and column that anything is drawn in.
    pub far_corner: Point,
    /// What the labels that are no names stand for, and how a solid is turned.
    pub legend: Vec<String>,
    /// The board's axis that points up.
    upright: usize,
    /// Whether this is the puzzle as it is set. Otherwise an optional cell without a piece is a gap.
    is_unsolved: bool,
    /// By piece, how many are laid.
    copies: Vec<u32>,
    /// By place in the box.
    owners: Vec<Owner>,
}

pub struct Laid {
    pub label: String,
    /// A piece has the same one in every picture, unless it has copies.
    pub colour: usize,
}

/// A piece that is still to be laid, with its layers side by side.
pub struct Spare {
    /// With the number of copies.
    pub name: String,
    pub frame: Frame,
    /// Ascending, with their colours.
    pub cells: Vec<(Point, Option<char>)>,
    pub colour: usize,
}

impl<'a> Arrangement<'a> {
    /// Leaves out what is no piece of the packing, or lies off its board.
    pub fn new(packing: &'a Packing, placements: Option<&'a [Placement]>) -> Self {
        let pieces = packing.pieces();
        let places: FxHashMap<_, _> = pieces.iter().map(|piece| piece.name()).zip(0..).collect();
        let added =
            placements.into_iter().flatten().filter(|laid| packing.placed.binary_search(laid).is_err());
        let on_board = packing
            .placed
            .iter()
            .chain(added)
            .filter(|laid| laid.cells().iter().all(|&cell| packing.has(cell)));
        let known = on_board.filter_map(|laid| Some((*places.get(laid.name())?, laid.cells())));

        let (labels, mut copies) = (labels(packing), vec![0; pieces.len()]);
        let (mut owners, mut laid) = (vec![Owner::Bare; packing.cuboid.volume()], Vec::new());
        for (place, cells) in known {
            let indices = cells.iter().filter_map(|&cell| packing.index(cell));
            indices.for_each(|index| owners[index] = Owner::Laid(laid.len()));
            copies[place] += 1;
            let (label, is_single) = (&labels[place], pieces[place].copies.most == Some(1));
            // No outline shows which copy goes on in the next layer.
            let is_numbered = packing.is_solid() && !is_single;
            let label = if is_numbered { format!("{label}.{}", copies[place]) } else { label.clone() };
            laid.push(Laid { label, colour: if is_single { place } else { pieces.len() + laid.len() } });
        }
        let mut legend = itertools::izip!(pieces, &labels, &copies)
            .filter(|(piece, label, copies)| piece.name() != *label && **copies > 0)
            .map(|(piece, label, _)| format!("{label}: {}", piece.name()))
            .collect_vec();

        let drawn = packing.cuboid.points().filter(|&point| packing.site(Cell(point)).role != Role::Hole);
        let sides = Cuboid::around(drawn.clone()).sides;
        let is_turned = packing.is_solid() && packing.lattice() == Lattice::Squares;
        let upright = (0..3).min_by_key(|&axis| sides[axis]).filter(|_| is_turned).unwrap_or(0);
        // To rotate the axes is a turn. To exchange two would show the mirror image, which cannot be built.
        let [up, down, across] = [0, 1, 2].map(|axis| (upright + axis) % 3);
        let points = drawn.map(|point| [point[up], point[down], point[across]]).in_order().collect_vec();
        let far_corner = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).max().unwrap_or(0));
        let layers = points.chunk_by(|one, other| one[0] == other[0]).map(<[Point]>::to_vec).collect();
        let [up, down, across] = [up, down, across].map(|axis| AXES[axis]);
        legend.extend((upright > 0).then(|| {
            format!(
                "The first {up} lies at the bottom. In each, the {down}s run down and the {across}s across."
            )
        }));
        Self {
            packing,
            laid,
            layers,
            far_corner,
            legend,
            upright,
            is_unsolved: placements.is_none(),
            copies,
            owners,
        }
    }

    pub fn tray(&self) -> impl Iterator<Item = Spare> {
        let pieces = self.packing.pieces().iter().zip(&self.copies).enumerate();
        pieces.filter_map(|(colour, (piece, &laid))| self.spare(piece, piece.copies.less(laid), colour))
    }

    fn spare(&self, piece: &Piece, copies: Copies, colour: usize) -> Option<Spare> {
        let name = match (copies, copies.exact()) {
            (_, Some(0)) => return None,
            (_, Some(1)) => piece.name().to_owned(),
            (_, Some(copies)) => format!("{} ×{copies}", piece.name()),
            (Copies::ANY, _) => format!("{} ×any", piece.name()),
            _ => format!("{} ({copies})", piece.name()),
        };
        let lattice = self.packing.lattice();
        let (shape, colours) = piece.moved(lattice, lattice.motions().next()?);
        let [layers, _, wide] = shape.sides;
        let name = if layers > 1 { format!("{name} ({layers} layers)") } else { name };
        let points = shape.points.iter().map(|&[layer, row, column]| [0, row, layer * (wide + 1) + column]);
        Some(Spare {
            name,
            frame: shape.frame(lattice),
            cells: points.zip(colours).in_order().collect(),
            colour,
        })
    }

    fn cell(&self, point: Point) -> Cell {
        Cell([0, 1, 2].map(|axis| point[(axis + 3 - self.upright) % 3]))
    }

    pub fn owner(&self, point: Point) -> Owner {
        self.packing.index(self.cell(point)).map_or(Owner::Outside, |index| self.owners[index])
    }

    /// Whether the cell is left open, or a solution leaves it empty.
    pub fn is_gap(&self, point: Point) -> bool {
        match self.packing.site(self.cell(point)).role {
            Role::Optional => !self.is_unsolved && self.owner(point) == Owner::Bare,
            role => role == Role::Left,
        }
    }

    pub fn board_colour(&self, point: Point) -> Option<char> {
        self.packing.site(self.cell(point)).colour
    }

    /// The label of the piece on a cell, or what the bare cell says of itself.
    pub fn text(&self, point: Point) -> Option<String> {
        let cell = self.cell(point);
        match (self.owner(point), self.packing.label(cell)) {
            (Owner::Laid(place), _) => Some(self.laid[place].label.clone()),
            (_, Some(label)) => Some(label.chars().take(LONGEST_WORD).collect()),
            _ if self.is_gap(point) => None,
            _ => self.board_colour(point).or(self.packing.is_optional(cell).then_some('?')).map(String::from),
        }
    }

    /// What stands above a layer of a solid.
    pub fn heading(&self, layer: &[Point]) -> Option<String> {
        self.packing.is_solid().then(|| format!("{} {}", AXES[self.upright], layer[0][0] + 1))
    }
}

/// For each piece its name if that fits in a cell, else its initial if that is free, else a number.
fn labels(packing: &Packing) -> Vec<String> {
    let names = packing.pieces().iter().map(|piece| piece.name());
    let fits = |name: &str| name.len() <= LONGEST_LABEL && name.bytes().all(|byte| byte.is_ascii_graphic());
    let (mut taken, mut numbers) = (names.clone().map(str::to_owned).collect::<FxHashSet<_>>(), 1_u32..);
    let mut stand_in = |name: &str| {
        let initial = name.chars().next().filter(char::is_ascii_alphabetic).map(String::from);
        let mut labels = initial.into_iter().chain(numbers.by_ref().map(|number| number.to_string()));
        labels.find(|label| taken.insert(label.clone())).unwrap_or_default()
    };
    names.map(|name| if fits(name) { name.to_owned() } else { stand_in(name) }).collect()
}
