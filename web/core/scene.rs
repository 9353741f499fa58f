//! A puzzle and its matrix, as the page draws them while they are searched.

use std::collections::HashMap;

use gavotte::domino::{Board, Rule};
use gavotte::{Encoded, ItemId, Problem, Puzzle};
use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use crate::fault::Fault;
use crate::pictures::unsolved;

/// A larger matrix could not be drawn many times a second, and would show nothing if it were.
const MOST_ITEMS: usize = 1000;
const MOST_ENTRIES: usize = 30_000;

#[derive(Serialize, Tsify)]
pub struct Scene {
    items: Vec<Column>,
    options: Vec<Row>,
    /// A problem has none. The layers of a solid lie one below another.
    squares: Vec<Square>,
    /// Those of a board, if all can be drawn side by side.
    regions: Vec<Patch>,
    /// The puzzle unsolved, with all its rules, as SVG.
    figure: Option<String>,
    warnings: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct Patch {
    /// Rows and columns, in reading order.
    cells: Vec<(usize, usize)>,
    /// As a badge has it, and in words.
    sign: String,
    rule: String,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Column {
    name: String,
    is_primary: bool,
    /// How often it is to be covered.
    least: u32,
    most: u32,
}

#[derive(Serialize, Tsify)]
pub struct Row {
    name: String,
    items: Vec<usize>,
    /// Those of its bone or piece, and what it puts on each: pips, or the piece's name.
    squares: Vec<usize>,
    marks: Vec<String>,
    /// Rows that lay the same piece have the same number.
    piece: usize,
}

#[derive(Serialize, Tsify)]
pub struct Square {
    /// That of its item.
    name: String,
    row: usize,
    column: usize,
    given: Option<String>,
}

impl Scene {
    pub fn of(puzzle: &Puzzle, warnings: Vec<String>) -> Result<(Self, Problem), Fault> {
        let encoded = puzzle.encode();
        let problem = encoded.problem();
        let entries: usize = problem.options().map(|option| problem.items_of(option).len().max(1)).sum();
        if problem.items().len() > MOST_ITEMS || entries > MOST_ENTRIES {
            let message = format!(
                "this matrix has {} items and {entries} ones, and at most {MOST_ITEMS} and {MOST_ENTRIES} can be watched",
                problem.items().len()
            );
            return Err(Fault::new(message, Some("watch a smaller puzzle, or take this one to Solve")));
        }
        let items = problem.items().map(|item| Column {
            name: problem.item_name(item).to_owned(),
            is_primary: problem.is_primary(item),
            least: *problem.bounds(item).start(),
            most: *problem.bounds(item).end(),
        });
        let (cells, squares) = squares(&encoded);
        let mut pieces = HashMap::new();
        let options = problem.options().map(|option| {
            let own =
                problem.items_of(option).filter_map(|item| cells.binary_search(&item).ok()).collect_vec();
            let marks = own.iter().map(|&square| encoded.mark(option, cells[square])).collect_vec();
            // Bones are told apart by their pips, and need no colours.
            let piece = marks.first().filter(|_| !matches!(puzzle, Puzzle::Board(_))).cloned();
            let next = pieces.len();
            Row {
                name: if own.is_empty() { problem.describe(option) } else { encoded.describe(option) },
                items: problem.items_of(option).map(ItemId::index).collect(),
                squares: own,
                marks,
                piece: *pieces.entry(piece).or_insert(next),
            }
        });
        let regions = if let Puzzle::Board(board) = puzzle { patches(board) } else { None };
        let scene = Self {
            items: items.collect(),
            options: options.collect(),
            squares,
            regions: regions.unwrap_or_default(),
            figure: unsolved(puzzle),
            warnings,
        };
        Ok((scene, problem.clone()))
    }
}

/// `None` if regions overlap or share a sum. To draw only some would mislead, and the figure has them all.
fn patches(board: &Board) -> Option<Vec<Patch>> {
    let mut patches: Vec<Patch> = Vec::new();
    for region in board.regions() {
        let cells = region.cells().iter().map(|cell| (cell.row(), cell.column())).collect_vec();
        if patches.iter().flat_map(|patch| &patch.cells).any(|cell| cells.contains(cell)) {
            return None;
        }
        let sign = match region.rule() {
            Rule::Sum(target) => target.to_string(),
            Rule::Less(target) => format!("<{target}"),
            Rule::Greater(target) => format!(">{target}"),
            Rule::Equal => "=".to_owned(),
            Rule::Different => "≠".to_owned(),
            _ => return None,
        };
        patches.push(Patch { cells, sign, rule: region.rule().to_string() });
    }
    Some(patches)
}

/// The items that are cells, ascending, and the square of each.
fn squares(encoded: &Encoded) -> (Vec<ItemId>, Vec<Square>) {
    let problem = encoded.problem();
    let cells = problem.items().filter_map(|item| Some((item, encoded.place(item)?))).collect_vec();
    let rows = cells.iter().map(|(_, place)| place.row + 1).max().unwrap_or(0);
    let square = |&(item, place): &(ItemId, gavotte::Place)| Square {
        name: problem.item_name(item).to_owned(),
        row: place.layer * (rows + 1) + place.row,
        column: place.column,
        given: encoded.given(item),
    };
    cells.iter().map(|cell| (cell.0, square(cell))).unzip()
}
