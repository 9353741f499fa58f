//! The public way to draw a board.

mod bones;
mod picture;
pub mod scene;
pub mod terminal;

use scene::Scene;

use crate::domino::{Board, Placement};
use crate::draw::svg;

/// A board with none, some or all of its bones, as text or as SVG. The look may change between releases.
///
/// ```
/// use gavotte::domino::Board;
/// use gavotte::{BoardDrawing, Solver};
///
/// let board = Board::layout(&[[0, 0, 1], [0, 1, 1]])?;
/// let bones = Solver::new(&board).first()?.expect("it has a solution");
/// let drawing = BoardDrawing::new(&board).bones(&bones);
/// assert!(drawing.to_text().starts_with('┌'));
/// assert!(drawing.caption("Solved").to_svg().contains("Solved"));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BoardDrawing<'a> {
    board: &'a Board,
    bones: &'a [Placement],
    caption: &'a str,
    has_colour: bool,
    has_tray: bool,
}

impl<'a> BoardDrawing<'a> {
    /// The bare puzzle, with its rules.
    pub fn new(board: &'a Board) -> Self {
        Self { board, bones: &[], caption: "", has_colour: false, has_tray: false }
    }

    /// Lays these bones. They need not keep the rules; any that lie off the board are left out.
    pub fn bones(self, bones: &'a [Placement]) -> Self {
        Self { bones, ..self }
    }

    /// Puts a line above the drawing.
    pub fn caption(self, caption: &'a str) -> Self {
        Self { caption, ..self }
    }

    /// Whether the text has a terminal's colour codes. By default it has none.
    pub fn colour(self, has_colour: bool) -> Self {
        Self { has_colour, ..self }
    }

    /// Whether to draw the bones that are not laid, and to number the rows and columns of the text. By default
    /// it does neither.
    pub fn tray(self, has_tray: bool) -> Self {
        Self { has_tray, ..self }
    }

    /// Lines of text for a font of fixed width.
    pub fn to_text(&self) -> String {
        let scene = Scene::new(self.board, self.bones);
        let drawing = match self.has_tray {
            true => terminal::for_play(&scene, self.has_colour, true),
            false => terminal::draw(&scene, self.has_colour, true),
        };
        if self.caption.is_empty() { drawing } else { format!("{}\n{drawing}", self.caption) }
    }

    /// A whole SVG document.
    pub fn to_svg(&self) -> String {
        self.figure().into_svg()
    }

    pub(crate) fn figure(&self) -> svg::Figure {
        picture::figure(self.caption, &Scene::new(self.board, self.bones), self.has_tray)
    }
}

#[test]
fn bones_off_the_board_are_left_out() {
    use crate::domino::Cell;

    let board = Board::layout(&[[0, 0, 1], [0, 1, 1]]).unwrap();
    let astray =
        [2, 900].map(|column| Placement::new([Cell::new(1, column), Cell::new(1, column + 1)], [1, 1]));
    let (bare, laid) = (BoardDrawing::new(&board), BoardDrawing::new(&board).bones(&astray));
    assert_eq!((laid.to_text(), laid.to_svg()), (bare.to_text(), bare.to_svg()));
}
