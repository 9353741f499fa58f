//! A board: tinted regions with their rules, ivory bones on them, totals in the margin, and perhaps the tray.
//!
//! The pips keep to the middle of a cell, letters to its top and rules to its foot, so none touches another.

use itertools::Itertools;
use svg::Node;
use svg::node::element::Group;

use super::bones::{self, CELL};
use super::scene::{Patch, Scene};
use crate::domino::{Board, Cell, RegionName, Rule};
use crate::draw::svg::outline::outline;
use crate::draw::svg::{Figure, GRID, PALETTE, label, rectangle, text_width};

const MARGIN: f64 = 20.0;
const CAPTION: f64 = 30.0;
const LINE: f64 = 18.0;
/// The palette, thinned so that ink and a printer's grey stay clear on it.
const TINTS: [&str; 7] = ["#c2ddec", "#f5d8c2", "#c2e8dd", "#f3dfea", "#f9e8c2", "#d6edfa", "#e0dbed"];
const BARE: &str = "#f1efe9";
/// A tray is at least as wide as this, however narrow its board.
const TRAY: f64 = 4.0 * CELL;

fn corner(cell: Cell) -> (f64, f64) {
    (MARGIN + CELL * cell.column() as f64, MARGIN + CAPTION + CELL * cell.row() as f64)
}

pub fn figure(caption: &str, scene: &Scene, has_tray: bool) -> Figure {
    let (board, patches) = (scene.board, scene.patches());
    let ((colours, by_cell), is_full) = (tints(scene, &patches), scene.is_full());
    let tinted = || patches.iter().zip(&colours).filter_map(|(patch, colour)| Some((patch, (*colour)?)));
    let mut group = Group::new().add(label(caption, MARGIN, MARGIN, 13.0, "start"));
    for (cell, (x, y)) in board.cells().map(|cell| (cell, corner(cell))) {
        let fill = by_cell[board.index(cell)].map_or(BARE, |colour| TINTS[colour]);
        group.append(rectangle(x, y, CELL, CELL, fill).set("stroke", if is_full { "white" } else { GRID }));
    }
    if !is_full {
        group.append(
            outline(&board.cells().collect_vec(), corner, CELL, 0.0, "#8b8f96").set("stroke-width", 1),
        );
        tinted().for_each(|(patch, colour)| {
            group.append(outline(patch.cells, corner, CELL, 2.0, PALETTE[colour]))
        });
    }
    let has_numerals = board.highest_pips() > 9;
    for laid in &scene.bones {
        group.append(bones::bone(corner(laid.cells()[0]), laid.pips(), laid.is_upright(), has_numerals));
    }
    for cell in board.cells().filter(|&cell| scene.cover(cell).is_none()) {
        if let Some(pips) = board.given(cell) {
            group.append(bones::numeral(corner(cell), pips));
        }
    }
    if has_tray {
        group.append(numbers(board));
    }
    group.append(letters(scene, &patches, &colours));
    for (patch, colour) in tinted().filter(|(patch, _)| !patch.rules.is_empty()) {
        group.append(badge(patch, PALETTE[colour]));
    }

    let (right, bottom) = corner(Cell::new(board.rows(), board.columns()));
    let mut margin = 0.0;
    if let Some(totals) = totals(scene, right, bottom) {
        group.append(totals);
        margin = 28.0;
    }
    let (mut width, mut height) = ((right + margin).max(MARGIN + text_width(caption, 13.0)), bottom + margin);
    let untinted =
        patches.iter().zip(&colours).filter(|(patch, colour)| colour.is_none() && !patch.rules.is_empty());
    let untinted = untinted.map(|(patch, _)| format!("{}: {}", patch.letters, patch.rules.iter().join(", ")));
    let tray = Some(scene.tray()).filter(|tray| has_tray && !tray.is_empty());
    for line in
        untinted.chain(scene.legend_rules()).chain(tray.as_ref().map(|_| scene.tray_name().to_owned()))
    {
        group.append(label(&line, MARGIN, height + LINE / 2.0 + 6.0, 11.0, "start"));
        (width, height) = (width.max(MARGIN + text_width(&line, 11.0)), height + LINE);
    }
    if let Some(tray) = tray {
        let tray = bones::tray(&tray, (width - MARGIN).max(TRAY), has_numerals);
        let top = height + 6.0;
        (width, height) = (width.max(MARGIN + tray.width), top + tray.height);
        group.append(tray.moved(MARGIN, top));
    }
    Figure { group, width: width + MARGIN, height: height + MARGIN }
}

/// The colour of each patch, and of each cell. Neighbouring patches differ, as far as there are colours. Tints on top of each
/// other would be mud, so a patch that overlaps an earlier one gets none.
fn tints(scene: &Scene, patches: &[Patch]) -> (Vec<Option<usize>>, Vec<Option<usize>>) {
    let board = scene.board;
    let mut by_cell = vec![None; board.rows() * board.columns()];
    let by_patch = patches.iter().enumerate().map(|(place, patch)| {
        if patch.cells.iter().any(|&cell| by_cell[board.index(cell)].is_some()) {
            return None;
        }
        let around = patch.cells.iter().flat_map(|cell| cell.neighbours()).filter(|&cell| board.has(cell));
        let taken = around.filter_map(|cell| by_cell[board.index(cell)]).unique().collect_vec();
        let mut colours = (place..place + TINTS.len()).map(|colour| colour % TINTS.len());
        let colour = colours.find(|colour| !taken.contains(colour)).unwrap_or(0);
        patch.cells.iter().for_each(|&cell| by_cell[board.index(cell)] = Some(colour));
        Some(colour)
    });
    (by_patch.collect(), by_cell)
}

/// Of the rows and the columns, by which hints name cells.
fn numbers(board: &Board) -> Group {
    let (left, top) = corner(Cell::new(0, 0));
    let middle = |place: usize| CELL * (place as f64 + 0.5);
    let rows = (0..board.rows()).map(|row| label(row + 1, left - 4.0, top + middle(row), 8.0, "end"));
    let columns =
        (0..board.columns()).map(|column| label(column + 1, left + middle(column), top - 7.0, 8.0, "middle"));
    rows.chain(columns).fold(Group::new().set("fill", "#6b7078"), Group::add)
}

/// In italics with serifs, so that I and O are no numbers. A tinted patch needs its letter only where it starts.
fn letters(scene: &Scene, patches: &[Patch], colours: &[Option<usize>]) -> Group {
    let marks = patches.iter().zip(colours).flat_map(|(patch, colour)| {
        let is_start = |cell: &Cell| cell.neighbours()[..2].iter().all(|before| !patch.has(*before));
        let cells = patch.cells.iter().filter(move |cell| colour.is_none() || is_start(cell));
        cells.map(|&cell| (cell, patch.letters))
    });
    let group = Group::new().set("font-family", "DejaVu Serif, Georgia, serif").set("font-style", "italic");
    let marks = marks.into_group_map();
    scene.board.cells().filter_map(|cell| Some((corner(cell), marks.get(&cell)?.join(",")))).fold(
        group,
        |group, ((x, y), text)| {
            let size = (10.0 * (CELL - 12.0) / text_width(&text, 10.0)).min(10.0).floor();
            group.add(label(text, x + 8.0, y + 11.0, size, "start"))
        },
    )
}

/// The rules of a patch, at the foot of its last cell.
fn badge(patch: &Patch, colour: &str) -> Group {
    let symbol = |rule: &Rule| match rule {
        Rule::Sum(target) => target.to_string(),
        Rule::Less(target) => format!("<{target}"),
        Rule::Greater(target) => format!(">{target}"),
        Rule::Equal => "=".to_owned(),
        Rule::Different => "≠".to_owned(),
        Rule::SharedSum(_) => rule.to_string(),
    };
    let (text, (x, y)) =
        (patch.rules.iter().map(symbol).join(", "), corner(patch.cells[patch.cells.len() - 1]));
    let (width, right) = (text_width(&text, 13.0) + 10.0, x + CELL - 1.0);
    let pill = rectangle(right - width, y + CELL - 14.5, width, 15.0, "white").set("rx", 7.5);
    let text = label(text, right - width / 2.0, y + CELL - 7.0, 12.0, "middle").set("font-weight", "bold");
    Group::new().add(pill.set("stroke", colour).set("stroke-width", 1.5)).add(text)
}

/// Those of the lines that have a rule, if all their pips are known.
fn totals(scene: &Scene, right: f64, bottom: f64) -> Option<Group> {
    let middle = |row, column| corner(Cell::new(row, column));
    let rows = (0..scene.board.rows())
        .map(|row| (RegionName::Row(row), "", right + 20.0, middle(row, 0).1 + CELL / 2.0));
    let columns = (0..scene.board.columns())
        .map(|column| (RegionName::Column(column), "", middle(0, column).0 + CELL / 2.0, bottom + 15.0));
    let diagonals = [
        (RegionName::Diagonal, "↘", right + 20.0, bottom + 15.0),
        (RegionName::Antidiagonal, "↗", right + 20.0, MARGIN + CAPTION - 10.0),
    ];
    let known = rows.chain(columns).chain(diagonals).filter_map(|(line, arrow, x, y)| {
        Some(label(format!("{arrow}{}", scene.total(&line)?), x, y, 15.0, "middle"))
    });
    let group = || Group::new().set("font-weight", "bold").set("fill", PALETTE[0]);
    known.fold(None, |totals: Option<Group>, total| Some(totals.unwrap_or_else(group).add(total)))
}
