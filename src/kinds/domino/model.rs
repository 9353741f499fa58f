//! What a board offers the solver: its matrix, a backtracker, and for some squares the stages.

use super::board::Move;
use super::stages::census;
use super::{Board, Encoding, Placement, backtrack, motions};
use crate::engine::{Budgeted, Run};
use crate::problem::{OptionId, Problem};
use crate::solver::model::{Backtracker, Decode, Matrix, Model, OwnCount};

/// Up to this size a layout is cut by backtracking before its matrix could even be built.
const CELLS_FOR_BACKTRACKING: usize = 56;
/// A board with more placements than this is not cheap to encode.
const MOST_CHEAP_PLACEMENTS: usize = 1 << 20;

impl Model for Board {
    type Part = Placement;

    fn matrix(&self) -> impl Matrix<Placement> {
        Encoded { board: self, encoding: self.encode_nameless() }
    }

    fn is_refuted(&self) -> bool {
        self.obstacle().is_some()
    }

    fn backtracker(&self) -> Option<Box<dyn Backtracker<Placement> + '_>> {
        Some(Box::new(Moves { board: self, moves: self.moves() }))
    }

    fn is_tiny(&self) -> bool {
        self.spots.len() <= CELLS_FOR_BACKTRACKING && self.is_layout() && self.set.is_some()
    }

    fn is_cheap_to_encode(&self) -> bool {
        super::builder::encoded_size(self) <= MOST_CHEAP_PLACEMENTS
    }

    fn own_count(&self) -> Option<&dyn OwnCount> {
        self.square.as_ref().filter(|square| census::suits(square)).map(|square| square as _)
    }
}

struct Encoded<'a> {
    board: &'a Board,
    encoding: Encoding,
}

impl Decode<Placement> for Encoded<'_> {
    fn decode_into(&self, options: &[OptionId], bones: &mut Vec<Placement>) {
        *bones = self.encoding.decode(options);
    }
}

impl Matrix<Placement> for Encoded<'_> {
    fn problem(&self) -> &Problem {
        self.encoding.problem()
    }

    fn motions(&self) -> Option<Vec<Vec<Option<OptionId>>>> {
        Some(motions::of(self.board, &self.encoding))
    }
}

struct Moves<'a> {
    board: &'a Board,
    moves: Vec<Move>,
}

impl Decode<Placement> for Moves<'_> {
    /// The backtracker lays bones in reading order.
    fn decode_into(&self, places: &[OptionId], bones: &mut Vec<Placement>) {
        bones.clear();
        bones.extend(places.iter().map(|place| self.moves[place.index()].placement));
    }
}

impl Backtracker<Placement> for Moves<'_> {
    fn search(&self, run: &mut Run) -> Budgeted {
        backtrack::search(self.board, &self.moves, run)
    }
}
