//! A grid as a newspaper prints it: heavy lines around boxes, dashed ones inside cages, and givens in bold.

use itertools::Itertools;
use svg::Node;
use svg::node::element::{Group, Path};

use super::{RunClue, Scene};
use crate::digits::Cell;
use crate::draw::svg::outline::outline;
use crate::draw::svg::{FAINT, Figure, GRID, INK, PALETTE, label, rectangle, text_width};
use crate::sorting::InOrder;

const CELL: f64 = 40.0;
const MARGIN: f64 = 20.0;
const CAPTION: f64 = 20.0;
const LINE: f64 = 18.0;
const CLUE: f64 = 10.0;
const SHADE: &str = "#e4e2dc";

fn stroke(points: &[(f64, f64)], colour: &str, width: f64) -> Path {
    let path = format!("M{}", points.iter().map(|(x, y)| format!("{x} {y}")).join("L"));
    Path::new().set("d", path).set("fill", "none").set("stroke", colour).set("stroke-width", width)
}

pub fn figure(scene: &Scene, caption: &str) -> Figure {
    let (frame, (top, left)) = (&*scene.grid.frame, scene.margins());
    let corner = |cell: Cell| {
        (MARGIN + CELL * (cell.column() + left) as f64, MARGIN + CAPTION + CELL * (cell.row() + top) as f64)
    };
    let middle = |cell: Cell| (corner(cell).0 + CELL / 2.0, corner(cell).1 + CELL / 2.0);
    let mut group = Group::new().add(label(caption, MARGIN, MARGIN, 13.0, "start"));

    for (square, numbers) in squares_before(&scene.run_clues, corner) {
        group.append(split_square(square, &numbers));
    }
    for (x, y) in frame.cells().map(corner) {
        group.append(rectangle(x, y, CELL, CELL, "white").set("stroke", GRID));
    }
    for diagonal in &scene.diagonals {
        group.append(stroke(&diagonal.cells.iter().copied().map(middle).collect_vec(), FAINT, 3.0));
    }
    let (walled, dashed) =
        if scene.boxes.is_empty() { (&scene.cages, &Vec::new()) } else { (&scene.boxes, &scene.cages) };
    for cage in dashed {
        let line = outline(&cage.cells, corner, CELL, 4.0, INK).set("stroke-width", 0.8);
        group.append(line.set("stroke-dasharray", "3 2").set("stroke-linecap", "butt"));
    }
    for cells in walled.iter().map(|region| &region.cells).chain([&frame.cells().collect_vec()]) {
        group.append(outline(cells, corner, CELL, 0.0, INK).set("stroke-width", 2.4));
    }
    for (cell, text) in frame.cells().filter_map(|cell| Some((cell, scene.clues.get(&cell)?))) {
        let ((x, y), size) = (corner(cell), CLUE.min((CLUE * (CELL - 6.0) / text_width(text, CLUE)).floor()));
        group.append(rectangle(x + 2.0, y + 2.0, text_width(text, size) + 2.0, size + 1.0, "white"));
        group.append(label(text, x + 3.0, y + 2.5 + size / 2.0, size, "start"));
    }
    for &[smaller, larger] in &scene.signs {
        group.append(sign(middle(smaller), middle(larger)));
    }
    let lowering = if scene.clues.is_empty() { 0.0 } else { 2.0 };
    for (cell, (text, is_given)) in frame.cells().filter_map(|cell| Some((cell, scene.content(cell)?))) {
        let ((x, y), size) = (middle(cell), [22.0, 19.0, 14.0][text.chars().count().clamp(1, 3) - 1]);
        let digit = label(&text, x, y + lowering, size, "middle");
        group.append(match (is_given, &*text) {
            (true, _) => digit.set("font-weight", "bold"),
            (_, "×") => digit.set("fill", FAINT),
            _ => digit.set("fill", PALETTE[0]),
        });
    }

    let (right, mut height) = corner(Cell::new(frame.rows, frame.columns));
    let mut width = right.max(MARGIN + text_width(caption, 13.0));
    for line in &scene.legend {
        group.append(label(line, MARGIN, height + LINE / 2.0 + 6.0, 11.0, "start"));
        (width, height) = (width.max(MARGIN + text_width(line, 11.0)), height + LINE);
    }
    Figure { group, width: width + MARGIN, height: height + MARGIN }
}

/// The corner of each square that has numbers, with those.
fn squares_before(
    run_clues: &[RunClue],
    corner: impl Fn(Cell) -> (f64, f64),
) -> Vec<((f64, f64), Vec<&RunClue>)> {
    let square = |clue: &RunClue| {
        let (x, y) = corner(clue.first);
        if clue.is_across { ((x - CELL) as u32, y as u32) } else { (x as u32, (y - CELL) as u32) }
    };
    let run_clues = run_clues.iter().in_order_by(|clue| square(clue)).collect_vec();
    let squares = run_clues.chunk_by(|one, other| square(one) == square(other));
    squares
        .map(|numbers| (square(numbers[0]), numbers.to_vec()))
        .map(|((x, y), numbers)| ((x.into(), y.into()), numbers))
        .collect()
}

/// A square that is split, with the number across above the line and the number down below it.
fn split_square((x, y): (f64, f64), numbers: &[&RunClue]) -> Group {
    let square = Group::new().add(rectangle(x, y, CELL, CELL, SHADE).set("stroke", GRID));
    numbers.iter().fold(square.add(stroke(&[(x, y), (x + CELL, y + CELL)], GRID, 1.0)), |square, number| {
        square.add(match number.is_across {
            true => label(&number.text, x + CELL - 4.0, y + 12.0, 12.0, "end"),
            false => label(&number.text, x + 4.0, y + CELL - 11.0, 12.0, "start"),
        })
    })
}

/// On the wall between the middles of two cells, pointing at the smaller.
fn sign(smaller: (f64, f64), larger: (f64, f64)) -> Group {
    let (x, y) = ((smaller.0 + larger.0) / 2.0, (smaller.1 + larger.1) / 2.0);
    let (across, down) = ((larger.0 - smaller.0) / CELL, (larger.1 - smaller.1) / CELL);
    let point =
        |along: f64, aside: f64| (x + along * across + aside * down, y + along * down + aside * across);
    let chevron = stroke(&[point(3.5, -5.0), point(-3.5, 0.0), point(3.5, 5.0)], INK, 1.8);
    Group::new().add(rectangle(x - 6.0, y - 6.0, 12.0, 12.0, "white")).add(chevron)
}
