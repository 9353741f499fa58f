//! The public way to draw a packing.

mod arrangement;
mod perspective;
mod picture;
mod terminal;
mod tiles;

use arrangement::Arrangement;
use terminal::Terminal;

use crate::draw::outline::Owner;
use crate::draw::svg;
use crate::geometry::cuboid::Point;
use crate::geometry::lattice::Frame;
use crate::packing::{Packing, Placement};
use crate::sorting;

/// A packing with none, some or all of its pieces, as text or as SVG. A solid is drawn in its largest layers, and
/// in SVG also in perspective. The look may change between releases.
///
/// ```
/// use gavotte::packing::{Packing, PieceSet};
/// use gavotte::{PackingDrawing, Solver};
///
/// let cube = Packing::builder(3, 3).layers(3).pieces(PieceSet::Soma.pieces()).build()?;
/// let pieces = Solver::new(&cube).first()?.expect("it has a solution");
/// let drawing = PackingDrawing::new(&cube).pieces(&pieces);
/// assert!(drawing.to_text().starts_with("layer 1"));
/// assert!(drawing.caption("Soma").to_svg().contains("Soma"));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PackingDrawing<'a> {
    packing: &'a Packing,
    pieces: Option<&'a [Placement]>,
    caption: &'a str,
    has_colour: bool,
    has_tray: bool,
}

impl<'a> PackingDrawing<'a> {
    /// The board, with the pieces that lie there from the start.
    pub fn new(packing: &'a Packing) -> Self {
        Self { packing, pieces: None, caption: "", has_colour: false, has_tray: false }
    }

    /// Lays these pieces. They need not keep the rules; any that are unknown or off the board are left out.
    pub fn pieces(self, pieces: &'a [Placement]) -> Self {
        Self { pieces: Some(pieces), ..self }
    }

    /// Puts a line above the drawing.
    pub fn caption(self, caption: &'a str) -> Self {
        Self { caption, ..self }
    }

    /// Whether the text has a terminal's colour codes. By default it has none.
    pub fn colour(self, has_colour: bool) -> Self {
        Self { has_colour, ..self }
    }

    /// Whether to draw the pieces that are not laid. By default they are left out.
    pub fn tray(self, has_tray: bool) -> Self {
        Self { has_tray, ..self }
    }

    /// Lines of text for a font of fixed width.
    pub fn to_text(&self) -> String {
        let arrangement = &Arrangement::new(self.packing, self.pieces);
        let terminal = Terminal { arrangement, has_colour: self.has_colour };
        let tray = if self.has_tray { terminal.tray() } else { Vec::new() };
        let lines =
            [vec![self.caption.to_owned()], terminal.board(), tray, arrangement.legend.clone()].concat();
        lines
            .iter()
            .filter(|line| !line.is_empty())
            .fold(String::new(), |text, line| text + line.trim_end() + "\n")
    }

    /// A whole SVG document.
    pub fn to_svg(&self) -> String {
        self.figure().into_svg()
    }

    pub(crate) fn figure(&self) -> svg::Figure {
        picture::figure(self.caption, &Arrangement::new(self.packing, self.pieces), self.has_tray)
    }
}

/// The sides of these cells that they do not share with a cell of the same owner, each from its lesser corner.
fn borders(
    frame: Frame,
    points: impl Iterator<Item = Point>,
    owner: impl Fn(Point) -> Owner,
) -> Vec<[[u32; 2]; 2]> {
    let mut sides = Vec::new();
    for point in points {
        let corners = frame.corners(point);
        let ends = corners.iter().zip(corners.iter().cycle().skip(1));
        sides.extend(ends.map(|(&from, &to)| ([from.min(to), from.max(to)], point)));
    }
    sorting::sort(&mut sides);
    let shared = sides.chunk_by(|one, other| one.0 == other.0);
    let is_inside =
        |sharers: &[(_, Point)]| matches!(sharers, [one, other] if owner(one.1) == owner(other.1));
    shared.filter(|sharers| !is_inside(sharers)).map(|sharers| sharers[0].0).collect()
}
