//! Solves a Sudoku given as 81 characters, with `.` for an empty cell.
//!
//! `cargo run --release --example sudoku`

use std::error::Error;

use gavotte::{Problem, Solver};

const PUZZLE: &str = ".....5.49.8...1..29.....5...28.6...3...5...6....3.78..8......1..5.7.9.....9...6..";

fn main() -> Result<(), Box<dyn Error>> {
    let puzzle = std::env::args().nth(1).unwrap_or(PUZZLE.to_owned());
    if puzzle.chars().count() != 81 {
        return Err("a Sudoku has 81 cells".into());
    }

    // Each cell has one digit, and each row, column and box has each digit once.
    let mut builder = Problem::builder();
    let mut items = |kind: &str| -> Result<Vec<_>, _> {
        (0..81).map(|n| builder.primary(format!("{kind}{n}"))).collect()
    };
    let (cells, rows, columns, boxes) = (items("cell")?, items("row")?, items("column")?, items("box")?);

    let mut choices = Vec::new();
    for (cell, given) in puzzle.chars().enumerate() {
        let (row, column, square) = (cell / 9, cell % 9, cell / 27 * 3 + cell % 9 / 3);
        for (n, digit) in ('1'..='9').enumerate().filter(|&(_, digit)| given == digit || given == '.') {
            builder.option([
                cells[cell],
                rows[9 * row + n],
                columns[9 * column + n],
                boxes[9 * square + n],
            ])?;
            choices.push(digit);
        }
    }

    // Options come back in ascending order, which here is cell by cell.
    let solution = Solver::new(&builder.build()).first()?.ok_or("there is no solution")?;
    for row in solution.chunks(9) {
        println!("{}", row.iter().map(|option| choices[option.index()]).collect::<String>());
    }
    Ok(())
}
