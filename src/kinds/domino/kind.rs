//! A board as a kind of puzzle.

use serde::{Deserialize, Serialize};

use super::draw::BoardDrawing;
use super::play::{Hint, walk_through};
use super::read::{map, placed_bone};
use super::{Board, Cell, Encoding, Placement};
use crate::draw::MatrixDrawing;
use crate::draw::svg::Figure;
use crate::engine::Flow;
use crate::error::{Error, Result};
use crate::kinds::{Advice, Counsel, Encodes, Explanation, Heading, Kind, Terms, Told};
use crate::problem::OptionId;
use crate::solver::{Solver, Stop};
use crate::text::line::Line;
use crate::text::vocabulary::Place;

#[derive(Deserialize, Serialize)]
pub struct Bones {
    bones: Option<Vec<LaidBone>>,
}

/// A bone in JSON: rows and columns from 0, pips in the order of the cells.
#[derive(Deserialize, Serialize)]
struct LaidBone {
    cells: [[usize; 2]; 2],
    pips: [u8; 2],
}

impl From<Placement> for LaidBone {
    fn from(placement: Placement) -> Self {
        Self { cells: placement.cells().map(|cell| [cell.row(), cell.column()]), pips: placement.pips() }
    }
}

impl Kind for Board {
    type Json = Bones;

    const TERMS: Terms = Terms { verb: "lay", noun: "bone", is_nested: true };

    fn encoding(&self) -> impl Encodes<Placement> {
        self.encode()
    }

    fn check(&self, bones: &[Placement]) -> Result<()> {
        Self::check(self, bones)
    }

    fn text(&self, solution: Option<&[Placement]>, has_colour: bool) -> String {
        drawing(self, solution).colour(has_colour).to_text()
    }

    fn figure(&self, solution: Option<&[Placement]>, caption: &str) -> Figure {
        drawing(self, solution).caption(caption).figure()
    }

    fn to_json(&self, bones: &[Placement]) -> Bones {
        Bones { bones: Some(bones.iter().map(|&bone| bone.into()).collect()) }
    }

    fn parts_in(&self, json: Bones) -> Option<Vec<Placement>> {
        let cell = |[row, column]: [usize; 2]| Cell::new(row, column);
        Some(json.bones?.into_iter().map(|bone| Placement::new(bone.cells.map(cell), bone.pips)).collect())
    }

    fn heading(&self) -> Option<&Heading> {
        Some(&self.heading)
    }

    fn size(&self) -> usize {
        self.cell_count()
    }

    fn given_at(&self, place: Place) -> Option<String> {
        self.given(Cell::new(place.row, place.column)).map(|pips| pips.to_string())
    }

    fn why_unsolvable(&self) -> Option<String> {
        self.broken_rule(&[]).or_else(|| self.obstacle()).or_else(|| self.misfit())
    }

    fn read_map<'a>(&self, lines: impl Iterator<Item = Line<'a>>) -> Result<Option<Vec<Placement>>> {
        map::read(self, lines)
    }

    fn is_restated_in<'a>(&self, lines: impl Iterator<Item = Line<'a>>) -> bool {
        map::is_layout(self, lines)
    }

    fn read_placed(&self, text: &str) -> Result<Placement> {
        let bone = placed_bone(text)?;
        let [one, other] = bone.cells();
        if !one.touches(other) {
            return Err(Error::invalid(
                format!("{one} and {other} are not neighbours"),
                "name two cells side by side",
            ));
        }
        match [one, other].into_iter().find(|&cell| !self.has(cell)) {
            Some(cell) => {
                Err(Error::invalid(format!("{cell} is not on the board"), "count rows and columns from 1"))
            }
            None => Ok(bone),
        }
    }

    fn broken_by(&self, placed: &[Placement]) -> Option<String> {
        self.broken_rule(placed)
    }

    fn explain(
        solver: &Solver<Self>,
        placed: &[Placement],
        has_colour: bool,
        show: &mut dyn FnMut(&str) -> Flow,
    ) -> Flow {
        walk_through(solver.puzzle, placed, solver.settings, has_colour, show)
    }

    fn hint(solver: &Solver<Self>, placed: &[Placement], number: usize) -> Result<Advice> {
        let told = |bone| solver.puzzle.tell(bone);
        let hint = Hint::of(solver, placed)?;
        let (counsel, reasons): (_, &[_]) = match &hint {
            Hint::Move { bone, is_forced, reasons, .. } => {
                (Counsel::Move { part: told(bone), is_forced: *is_forced }, reasons)
            }
            Hint::Stuck { take_back, reasons, .. } => {
                (Counsel::Stuck(take_back.iter().map(told).collect()), reasons)
            }
            Hint::Solved => (Counsel::Solved, &[]),
            Hint::Unsolvable { reasons, .. } => (Counsel::Unsolvable, reasons),
        };
        Ok(Advice::new(number, Self::TERMS, counsel, reasons))
    }

    fn tell(&self, &bone: &Placement) -> Told {
        Told(bone.to_string(), serde_json::json!(LaidBone::from(bone)))
    }

    fn grade(solver: &Solver<Self>) -> Result<Option<String>> {
        if solver.puzzle.heading.level.is_some() {
            return Ok(None);
        }
        let difficulty = solver.puzzle.difficulty(solver.settings).map_err(Stop::from)?;
        Ok(difficulty.map(|difficulty| difficulty.to_string()))
    }
}

fn drawing<'a>(board: &'a Board, solution: Option<&'a [Placement]>) -> BoardDrawing<'a> {
    BoardDrawing::new(board).bones(solution.unwrap_or_default()).tray(solution.is_none())
}

impl Encodes<Placement> for Encoding {
    fn parts(&self, options: &[OptionId]) -> Vec<Placement> {
        self.decode(options)
    }

    fn option_for(&self, bone: &Placement) -> Option<OptionId> {
        self.option_of(*bone)
    }

    fn all_options(&self, bones: &[Placement]) -> Vec<OptionId> {
        self.options_of_solution(bones)
    }
}

impl<'a> Explanation<'a> {
    /// Explains the solver's board in a player's words, from the bones that it assumes, with drawings on the way.
    pub fn of_board(solver: &Solver<'a, Board>) -> Self {
        Self::of(solver)
    }
}

impl<'a> MatrixDrawing<'a> {
    /// The matrix of a board, with each row named by the bone that it lays.
    pub fn of_encoding(encoding: &'a Encoding) -> Self {
        Self::of_words(encoding)
    }
}
