//! `gavotte explain`.

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Status};
use crate::cli::search::{SearchArgs, with_time_left};
use crate::cli::source::SourceArgs;
use crate::domino::{Board, Encoding};
use crate::engine::Halt;
use crate::format::Puzzle;
use crate::problem::Problem;
use crate::render::explanation::Narrator;
use crate::solver::Settings;

#[derive(Debug, clap::Args)]
#[command(mut_arg("memory", |flag| flag.hide(true)), mut_arg("stats", |flag| flag.hide(true)))]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args, console: &'static Console) -> Result<Status, Failure> {
    let (settings, mut gap) = (args.search.start(console), "");
    args.source.try_for_each(console, |(number, puzzle)| {
        console.print(&format!("{}Puzzle {number}\n", std::mem::replace(&mut gap, "\n")))?;
        let settings = with_time_left(&settings, console);
        match &puzzle {
            Puzzle::Matrix(problem) => explain(problem, None, settings, console),
            Puzzle::Board(board) => {
                let encoding = board.encode();
                explain(encoding.problem(), Some((board, &encoding)), settings, console)
            }
        }
    })?;
    Ok(Status::Done)
}

fn explain(
    problem: &Problem,
    board: Option<(&Board, &Encoding)>,
    settings: Settings,
    console: &Console,
) -> Result<(), Failure> {
    let mut narrator = Narrator::new(problem, board, console.has_colour);
    console.print(&narrator.opening())?;
    if let Some(reason) = board.and_then(|(board, _)| board.obstacle()) {
        return Ok(console.print(&format!("Contradiction: {reason}. So there is no solution.\n"))?);
    }
    let mut written = Ok(());
    let is_solvable = crate::explain::explain(&settings.solver(problem), |step| {
        written = console.print(&narrator.tell(&step));
        if written.is_ok() { Ok(()) } else { Err(Halt::Enough) }
    });
    written?;
    Ok(console.print(if !is_solvable? {
        "That contradiction rests on no guess, so there is no solution.\n"
    } else {
        ""
    })?)
}
