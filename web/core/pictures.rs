//! What the page shows of puzzles and pieces before anything is solved.

use gavotte::Puzzle;
use gavotte::packing::{Piece, PieceSet};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::fault::Fault;
use crate::source::Reading;

/// Those that lie flat on squares.
const SETS: [(&str, PieceSet); 4] = [
    ("Pentominoes", PieceSet::Pentominoes),
    ("Tetrominoes", PieceSet::Tetrominoes),
    ("Hexominoes", PieceSet::Hexominoes),
    ("Kanoodle", PieceSet::Kanoodle),
];

/// As SVG. A plain problem has no picture.
pub fn unsolved(puzzle: &Puzzle) -> Option<String> {
    (!matches!(puzzle, Puzzle::Matrix(_))).then(|| puzzle.encode().figure(None, "").into_svg())
}

/// The first puzzle in the text, unsolved, as SVG.
#[wasm_bindgen]
pub fn picture(text: &str, reading: Ts<Reading>) -> Result<Option<String>, Fault> {
    Ok(unsolved(&reading.to_rust()?.first(text)?.0))
}

/// The name of each set, and the name and the cells of each of its pieces. The build writes them into the page.
#[wasm_bindgen(js_name = pieceSets, unchecked_return_type = "[string, [string, [number, number][]][]][]")]
pub fn piece_sets() -> Result<JsValue, JsValue> {
    let described = |piece: &Piece| {
        let cells: Vec<_> = piece.cells().iter().map(|cell| (cell.row(), cell.column())).collect();
        (piece.name().to_owned(), cells)
    };
    let sets = SETS.map(|(name, set)| (name, set.pieces().iter().map(described).collect::<Vec<_>>()));
    Ok(serde_wasm_bindgen::to_value(&sets[..])?)
}
