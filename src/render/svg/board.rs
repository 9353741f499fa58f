//! A board: ivory bones on their regions, and totals in the margin.

use std::collections::BTreeSet;

use itertools::Itertools;
use svg::Node;
use svg::node::element::{Circle, Group};

use super::outline::outline;
use super::{Figure, INK, PALETTE, label, rectangle, rounded, text_width};
use crate::domino::{Cell, Place, Placement, Rule};
use crate::render::legend::{Patch, Scene};

const CELL: f64 = 48.0;
const MARGIN: f64 = 20.0;
const CAPTION: f64 = 24.0;
const LINE: f64 = 18.0;
/// For 0 to 9 pips, the spots of a 3×3 grid that they take.
const SPOTS: [u16; 10] = [0, 0o020, 0o104, 0o124, 0o505, 0o525, 0o555, 0o575, 0o757, 0o777];

fn corner(cell: Cell) -> (f64, f64) {
    (MARGIN + CELL * cell.column() as f64, MARGIN + CAPTION + CELL * cell.row() as f64)
}

pub(in crate::render) fn figure(caption: &str, scene: &Scene) -> Figure {
    let (board, patches) = (scene.board, scene.patches());
    let mut group = Group::new().add(label(caption, MARGIN, MARGIN, 13.0, "start"));
    for (x, y) in board.cells().map(corner) {
        group.append(rectangle(x, y, CELL, CELL, "#e9e6df"));
    }
    let colours = || patches.iter().zip(PALETTE.iter().cycle());
    colours().for_each(|(patch, colour)| group.append(outline(patch.cells, corner, CELL, 1.0, colour)));
    scene.bones.iter().for_each(|&laid| group.append(bone(laid)));
    let has_numerals = board.highest_pips() > 9;
    for (cell, pips) in board.cells().filter_map(|cell| Some((cell, scene.pips(cell)?))) {
        let is_flat = scene.cover(cell).is_some_and(|place| !scene.bones[place].is_upright());
        group.append(end(cell, pips, is_flat, has_numerals));
    }
    for (patch, colour) in colours() {
        for (x, y) in patch.cells.iter().copied().map(corner) {
            group.append(rectangle(x, y, CELL, CELL, colour).set("fill-opacity", 0.22));
        }
    }
    let mut badged = BTreeSet::new();
    for (patch, colour) in colours() {
        let cell = patch.cells.iter().rfind(|&&cell| badged.insert(cell)).unwrap_or(&patch.cells[0]);
        group.append(badge(patch, *cell, colour));
    }

    let (right, bottom) = corner(Cell::new(board.rows(), board.columns()));
    let rows = (0..board.rows())
        .map(|row| (Place::Row(row), "", right + 20.0, corner(Cell::new(row, 0)).1 + CELL / 2.0));
    let columns = (0..board.columns()).map(|column| {
        (Place::Column(column), "", corner(Cell::new(0, column)).0 + CELL / 2.0, bottom + 15.0)
    });
    let diagonals = [
        (Place::Diagonal, "↘", right + 20.0, bottom + 15.0),
        (Place::Antidiagonal, "↗", right + 20.0, MARGIN + CAPTION - 10.0),
    ];
    let mut margin = 0.0;
    for (place, arrow, x, y) in rows.chain(columns).chain(diagonals) {
        if let Some(total) = scene.total(&place) {
            group.append(
                label(format!("{arrow}{total}"), x, y, 15.0, "middle")
                    .set("font-weight", "bold")
                    .set("fill", PALETTE[0]),
            );
            margin = 28.0;
        }
    }
    let (mut width, mut height) = ((right + margin).max(MARGIN + text_width(caption, 13.0)), bottom + margin);
    for rule in scene.joint_rules() {
        group.append(label(&rule, MARGIN, height + LINE / 2.0 + 4.0, 11.0, "start"));
        (width, height) = (width.max(MARGIN + text_width(&rule, 11.0)), height + LINE);
    }
    Figure { group, width: width + MARGIN, height: height + MARGIN }
}

fn bone(laid: Placement) -> Group {
    let ((x, y), inset) = (corner(laid.cells()[0]), 2.5);
    let (wide, tall) = if laid.is_upright() { (CELL, 2.0 * CELL) } else { (2.0 * CELL, CELL) };
    let body = rectangle(x + inset, y + inset, wide - 2.0 * inset, tall - 2.0 * inset, "#fffdf5");
    let groove = match laid.is_upright() {
        true => rectangle(x + 9.0, y + CELL - 0.6, CELL - 18.0, 1.2, "#8b8f96"),
        false => rectangle(x + CELL - 0.6, y + 9.0, 1.2, CELL - 18.0, "#8b8f96"),
    };
    Group::new().add(body.set("rx", 7).set("stroke", INK).set("stroke-width", 1.5)).add(groove)
}

fn end(cell: Cell, pips: u8, is_flat: bool, has_numerals: bool) -> Group {
    let (x, y) = corner(cell);
    let (x, y) = (x + CELL / 2.0, y + CELL / 2.0);
    let Some(spots) = SPOTS.get(usize::from(pips)).filter(|_| !has_numerals) else {
        return Group::new().add(label(pips, x, y, 19.0, "middle"));
    };
    (0..9).filter(|spot| spots >> spot & 1 == 1).fold(Group::new(), |group, spot| {
        let (across, along) = (f64::from(spot % 3 - 1) * 11.0, f64::from(spot / 3 - 1) * 11.0);
        let (dx, dy) = if is_flat { (-along, across) } else { (across, along) };
        group.add(Circle::new().set("cx", rounded(x + dx)).set("cy", rounded(y + dy)).set("r", 3.9))
    })
}

/// The region's letter and rules, on the lower edge of one of its cells.
fn badge(patch: &Patch, cell: Cell, colour: &str) -> Group {
    let symbol = |rule: Rule| match rule {
        Rule::Sum(target) => target.to_string(),
        Rule::Less(target) => format!("<{target}"),
        Rule::Greater(target) => format!(">{target}"),
        Rule::Equal => "=".to_owned(),
        Rule::Different => "≠".to_owned(),
        Rule::SharedSum(_) => rule.to_string(),
    };
    let text =
        [patch.letters.to_owned()].into_iter().chain(patch.rules.iter().copied().map(symbol)).join(" ");
    let ((x, y), width) = (corner(cell), text_width(&text, 10.0) + 9.0);
    let pill = rectangle(x + (CELL - width) / 2.0, y + CELL - 7.0, width, 14.0, colour).set("rx", 7);
    Group::new().add(pill).add(
        label(text, x + CELL / 2.0, y + CELL, 10.0, "middle").set("fill", "white").set("font-weight", "bold"),
    )
}
