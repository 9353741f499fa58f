//! Counts the ways to place N queens. Secondary items say "at most once".
//!
//! `cargo run --release --example queens -- 12`

use std::error::Error;

use gavotte::{Problem, Solver};

fn main() -> Result<(), Box<dyn Error>> {
    let side: usize = std::env::args().nth(1).map_or(Ok(8), |argument| argument.parse())?;

    let mut builder = Problem::builder();
    let (mut rows, mut columns, mut rising, mut falling) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for line in 0..side {
        rows.push(builder.primary(format!("row{line}"))?);
        columns.push(builder.primary(format!("column{line}"))?);
    }
    for line in 0..2 * side {
        rising.push(builder.secondary(format!("rising{line}"))?);
        falling.push(builder.secondary(format!("falling{line}"))?);
    }
    for row in 0..side {
        for column in 0..side {
            builder.option([
                rows[row],
                columns[column],
                rising[row + column],
                falling[side + row - column],
            ])?;
        }
    }

    let report = Solver::new(&builder.build()).count();
    println!("{} ways to place {side} queens", report.total().ok_or("the search was stopped")?);
    Ok(())
}
