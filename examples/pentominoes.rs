//! Packs the twelve pentominoes into a 3×20 box, and draws every way.
//!
//! `cargo run --release --example pentominoes`

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use gavotte::{Error, Problem, Solver};
use itertools::{Itertools, iproduct};

const ROWS: usize = 3;
const COLUMNS: usize = 20;
#[rustfmt::skip]
const PIECES: [&str; 12] = [
    ".FF FF. .F.", "IIIII", "L... LLLL", "NN.. .NNN", "PP PP P.", "TTT .T. .T.",
    "U.U UUU", "V.. V.. VVV", "W.. WW. .WW", ".X. XXX .X.", "..Y. YYYY", "ZZ. .Z. .ZZ",
];

/// The distinct ways to turn and flip a picture, as rows and columns.
fn orientations(picture: &str) -> BTreeSet<BTreeSet<(usize, usize)>> {
    let rows = picture.split(' ').collect_vec();
    let (height, width) = (rows.len(), rows[0].len());
    let cells = iproduct!(0..height, 0..width).filter(|&(row, column)| rows[row].as_bytes()[column] != b'.');
    let orient = |(upends, mirrors, turns)| {
        let flipped = cells.clone().map(|(row, column)| {
            (if upends { height - 1 - row } else { row }, if mirrors { width - 1 - column } else { column })
        });
        flipped.map(|(row, column)| if turns { (column, row) } else { (row, column) }).collect()
    };
    iproduct!([false, true], [false, true], [false, true]).map(orient).collect()
}

fn main() -> Result<(), Error> {
    let mut builder = Problem::builder();
    let cells: Vec<_> = (0..ROWS * COLUMNS).map(|cell| builder.primary(cell)).try_collect()?;
    let mut placements = Vec::new();
    for (picture, letter) in PIECES.into_iter().zip("FILNPTUVWXYZ".chars()) {
        let piece = builder.primary(letter)?;
        for (shape, top, left) in iproduct!(orientations(picture), 0..ROWS, 0..COLUMNS) {
            if shape.iter().all(|(row, column)| top + row < ROWS && left + column < COLUMNS) {
                let covered =
                    shape.iter().map(|(row, column)| (top + row) * COLUMNS + left + column).collect_vec();
                builder.option(covered.iter().map(|&cell| cells[cell]).chain([piece]))?;
                placements.push((letter, covered));
            }
        }
    }

    let report = Solver::new(&builder.build()).for_each(|options| {
        let mut picture = ['.'; ROWS * COLUMNS];
        for (letter, covered) in options.iter().map(|option| &placements[option.index()]) {
            covered.iter().for_each(|&cell| picture[cell] = *letter);
        }
        println!("{}\n", picture.chunks(COLUMNS).map(String::from_iter).join("\n"));
        ControlFlow::Continue(())
    });
    println!("{} packings", report.found());
    Ok(())
}
