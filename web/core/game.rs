//! Boards to play on: making them, and advice for the player.

use gavotte::domino::{self, Board, BoardBuilder, Bone, Generator, Placement};
use gavotte::{Hint, Stop};
use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::fault::Fault;
use crate::solver;

/// A row and a column, from 0.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Cell(usize, usize);

/// A Pips board, or a layout if it has `pips`.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Game {
    rows: usize,
    columns: usize,
    /// In reading order.
    cells: Vec<Cell>,
    /// On each of the cells, or on none.
    pips: Vec<u8>,
    /// Hints call them A, B and so on.
    regions: Vec<Region>,
    bones: Vec<(u8, u8)>,
}

#[derive(Serialize, Deserialize, Tsify)]
pub struct Region {
    cells: Vec<Cell>,
    rule: Rule,
}

#[derive(Clone, Copy, Serialize, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Rule {
    Sum { target: i32 },
    Less { target: i32 },
    Greater { target: i32 },
    Equal,
    Different,
}

/// A bone on two cells.
#[derive(Clone, Copy, Serialize, Deserialize, Tsify)]
pub struct Laid {
    cells: (Cell, Cell),
    pips: (u8, u8),
}

#[derive(Serialize, Deserialize, Tsify)]
pub struct Position {
    game: Game,
    laid: Vec<Laid>,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Advice {
    Move { bone: Laid, is_forced: bool, steps: Vec<Reason> },
    Stuck { take_back: Vec<Laid>, broken_rule: Option<String>, steps: Vec<Reason> },
    Solved,
    Unsolvable { steps: Vec<Reason> },
}

/// One sentence of a hint.
#[derive(Serialize, Tsify)]
pub struct Reason {
    text: String,
    /// Those that it is about.
    cells: Vec<Cell>,
    /// For a consequence in a what-if, the sentence that supposes.
    premise: Option<String>,
}

#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Easy,
    Medium,
    Hard,
    Expert,
}

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Order {
    Pips { bones: usize, grade: Grade },
    Dominosa { set: u8, grade: Grade },
}

#[wasm_bindgen]
pub fn generate(order: Ts<Order>, seed: u32) -> Result<Ts<Game>, Fault> {
    let (generator, grade) = match order.to_rust()? {
        Order::Pips { bones, grade } => (Generator::pips(bones), grade),
        Order::Dominosa { set, grade } => (Generator::layouts().set(set), grade),
    };
    let board = generator.grade(grade.into()).seed(seed.into()).board(0)?;
    Ok(Game::of(&board).into_ts()?)
}

#[wasm_bindgen]
pub fn advise(position: Ts<Position>) -> Result<Ts<Advice>, Fault> {
    let Position { game, laid } = position.to_rust()?;
    let (board, placed) = (game.builder().build()?, laid.into_iter().map_into().collect_vec());
    let advice = match Hint::of(&solver(&board), &placed)? {
        Hint::Move { bone, is_forced, reasons, cells, .. } => {
            Advice::Move { bone: bone.into(), is_forced, steps: sentences(&reasons, cells) }
        }
        Hint::Stuck { take_back, broken_rule, reasons, cells, .. } => {
            let take_back = take_back.into_iter().map_into().collect();
            Advice::Stuck { take_back, broken_rule, steps: sentences(&reasons, cells) }
        }
        Hint::Solved => Advice::Solved,
        Hint::Unsolvable { reasons, cells, .. } => Advice::Unsolvable { steps: sentences(&reasons, cells) },
        _ => unreachable!("the page is built with the library that it knows"),
    };
    Ok(advice.into_ts()?)
}

fn sentences(reasons: &[String], cells: Vec<Vec<domino::Cell>>) -> Vec<Reason> {
    let (mut sentences, mut cells) = (Vec::new(), cells.into_iter());
    for lines in reasons.iter().map(|reason| reason.split('\n').collect_vec()) {
        for (place, &line) in lines.iter().enumerate() {
            sentences.push(Reason {
                text: line.to_owned(),
                cells: cells.next().into_iter().flatten().map_into().collect(),
                premise: (1..lines.len() - 1).contains(&place).then(|| lines[0].to_owned()),
            });
        }
    }
    sentences
}

/// A solution that keeps all the player's bones but those that `advise` says to take back.
#[wasm_bindgen]
pub fn finish(position: Ts<Position>) -> Result<Option<Ts<Position>>, Fault> {
    let Position { game, laid } = position.to_rust()?;
    let mut kept: Vec<Placement> = laid.into_iter().map_into().collect();
    let mut solution = game.solution_with(&kept)?;
    if solution.is_none()
        && let Hint::Stuck { take_back, .. } = Hint::of(&solver(&game.builder().build()?), &kept)?
    {
        kept.retain(|bone| !take_back.contains(bone));
        solution = game.solution_with(&kept)?;
    }
    let finished = solution.map(|bones| Position { game, laid: bones.into_iter().map_into().collect() });
    Ok(finished.map(|position| position.into_ts()).transpose()?)
}

impl Game {
    fn of(board: &Board) -> Self {
        let region = |region: &domino::Region| {
            let cells = region.cells().iter().copied().map_into().collect();
            Some(Region { cells, rule: Rule::of(region.rule())? })
        };
        Self {
            rows: board.rows(),
            columns: board.columns(),
            cells: board.cells().map_into().collect(),
            pips: board.cells().filter_map(|cell| board.given(cell)).collect(),
            regions: board.regions().iter().filter_map(region).collect(),
            bones: board.bones().map(|bone| bone.pips().into()).collect(),
        }
    }

    fn solution_with(&self, bones: &[Placement]) -> Result<Option<Vec<Placement>>, Stop> {
        let board = bones.iter().copied().fold(self.builder(), BoardBuilder::placed).build();
        board.map_or(Ok(None), |board| solver(&board).first())
    }

    fn builder(&self) -> BoardBuilder {
        let bones = self.bones.iter().map(|&(one, other)| Bone::new(one, other));
        let mut builder = Board::builder(self.rows, self.columns).bones(bones);
        for cell in iproduct!(0..self.rows, 0..self.columns).map(|(row, column)| Cell(row, column)) {
            builder = if self.cells.contains(&cell) { builder } else { builder.hole(cell.into()) };
        }
        for (&cell, &pips) in self.cells.iter().zip(&self.pips) {
            builder = builder.given(cell.into(), pips);
        }
        self.regions.iter().fold(builder, |builder, region| {
            builder.region(region.cells.iter().copied().map_into(), region.rule.into())
        })
    }
}

impl Rule {
    /// Generated boards have no other rules.
    fn of(rule: domino::Rule) -> Option<Self> {
        Some(match rule {
            domino::Rule::Sum(target) => Self::Sum { target: target.try_into().ok()? },
            domino::Rule::Less(target) => Self::Less { target: target.try_into().ok()? },
            domino::Rule::Greater(target) => Self::Greater { target: target.try_into().ok()? },
            domino::Rule::Equal => Self::Equal,
            domino::Rule::Different => Self::Different,
            _ => return None,
        })
    }
}

impl From<Rule> for domino::Rule {
    fn from(rule: Rule) -> Self {
        match rule {
            Rule::Sum { target } => Self::Sum(target.into()),
            Rule::Less { target } => Self::Less(target.into()),
            Rule::Greater { target } => Self::Greater(target.into()),
            Rule::Equal => Self::Equal,
            Rule::Different => Self::Different,
        }
    }
}

impl From<Grade> for domino::Grade {
    fn from(grade: Grade) -> Self {
        match grade {
            Grade::Easy => Self::Easy,
            Grade::Medium => Self::Medium,
            Grade::Hard => Self::Hard,
            Grade::Expert => Self::Expert,
        }
    }
}

impl From<Cell> for domino::Cell {
    fn from(Cell(row, column): Cell) -> Self {
        Self::new(row, column)
    }
}

impl From<domino::Cell> for Cell {
    fn from(cell: domino::Cell) -> Self {
        Self(cell.row(), cell.column())
    }
}

impl From<Laid> for Placement {
    fn from(Laid { cells, pips }: Laid) -> Self {
        Self::new([cells.0.into(), cells.1.into()], pips.into())
    }
}

impl From<Placement> for Laid {
    fn from(bone: Placement) -> Self {
        Self { cells: bone.cells().map(Cell::from).into(), pips: bone.pips().into() }
    }
}
