//! A puzzle and its matrix, as the page draws them while they are searched.

use gavotte::domino::Board;
use gavotte::packing::Packing;
use gavotte::{OptionId, Problem, Puzzle};
use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use crate::fault::Fault;

/// A larger matrix could not be drawn many times a second, and would show nothing if it were.
const MOST_ITEMS: usize = 1000;
const MOST_ENTRIES: usize = 30_000;

#[derive(Serialize, Tsify)]
pub struct Scene {
    items: Vec<Column>,
    options: Vec<Row>,
    /// A problem has none. The layers of a solid lie one below another.
    squares: Vec<Square>,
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
    /// Those of its bone or piece, and the pips that it puts on them.
    squares: Vec<usize>,
    pips: Vec<u8>,
    /// Which of the packing's pieces it lays.
    piece: Option<usize>,
}

#[derive(Serialize, Tsify)]
pub struct Square {
    /// That of its item.
    name: String,
    row: usize,
    column: usize,
    pips: Option<u8>,
}

impl Scene {
    pub fn of(puzzle: Puzzle) -> Result<(Self, Problem), Fault> {
        match puzzle {
            Puzzle::Board(board) => Self::of_board(&board),
            Puzzle::Packing(packing) => Self::of_packing(&packing),
            Puzzle::Matrix(problem) => Ok((Self::new(&problem, Vec::new(), |_, _| {})?, *problem)),
            _ => unreachable!("the page is built with the library that it knows"),
        }
    }

    fn of_board(board: &Board) -> Result<(Self, Problem), Fault> {
        let (encoding, cells) = (board.encode(), board.cells().collect_vec());
        let squares = cells.iter().map(|&cell| Square {
            name: cell.to_string(),
            row: cell.row(),
            column: cell.column(),
            pips: board.given(cell),
        });
        let scene = Self::new(encoding.problem(), squares.collect(), |option, row| {
            if let [bone] = encoding.decode(&[option])[..] {
                row.name = bone.to_string();
                row.squares = places(&bone.cells(), &cells);
                row.pips = bone.pips().into();
            }
        })?;
        Ok((scene, encoding.problem().clone()))
    }

    fn of_packing(packing: &Packing) -> Result<(Self, Problem), Fault> {
        let (encoding, cells) = (packing.encode(), packing.cells().collect_vec());
        let squares = cells.iter().map(|cell| {
            let layer = if packing.layers() > 1 { format!("l{}", cell.layer() + 1) } else { String::new() };
            Square {
                name: format!("r{}c{}{layer}", cell.row() + 1, cell.column() + 1),
                row: cell.layer() * (packing.rows() + 1) + cell.row(),
                column: cell.column(),
                pips: None,
            }
        });
        let squares = squares.collect_vec();
        let names = squares.iter().map(|square| square.name.clone()).collect_vec();
        let scene = Self::new(encoding.problem(), squares, |option, row| {
            if let [laid] = &encoding.decode(&[option])[..] {
                row.squares = places(laid.cells(), &cells);
                row.name = format!(
                    "{} on {}",
                    laid.name(),
                    row.squares.iter().map(|&place| &names[place]).join(" ")
                );
                row.piece = packing.pieces().iter().position(|piece| piece.name() == laid.name());
            }
        })?;
        Ok((scene, encoding.problem().clone()))
    }

    fn new(problem: &Problem, squares: Vec<Square>, lay: impl Fn(OptionId, &mut Row)) -> Result<Self, Fault> {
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
        let options = problem.options().map(|option| {
            let (name, items) = (problem.describe(option), problem.items_of(option).map(|item| item.index()));
            let mut row =
                Row { name, items: items.collect(), squares: Vec::new(), pips: Vec::new(), piece: None };
            lay(option, &mut row);
            row
        });
        Ok(Self { items: items.collect(), options: options.collect(), squares })
    }
}

/// Where some cells are among all of them, which are ascending.
fn places<Cell: Ord>(some: &[Cell], all: &[Cell]) -> Vec<usize> {
    some.iter().filter_map(|cell| all.binary_search(cell).ok()).collect()
}
