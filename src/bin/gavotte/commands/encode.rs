//! `gavotte encode`.

use gavotte::{MatrixDrawing, Puzzle, Question, Request};

use crate::assumptions::AssumptionArgs;
use crate::console::Console;
use crate::failure::{Failure, Status};
use crate::source::SourceArgs;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// How to print the matrix
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "dlx", ignore_case = true)]
    output: Style,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    assumptions: AssumptionArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Style {
    /// Knuth's format, which every command reads back
    Dlx,
    /// Named rows and columns, with a solution marked
    Table,
    /// The same as a picture
    Svg,
    /// A 0/1 model for MIP solvers, in which variable N is option N
    Mps,
    /// The same for pseudo-Boolean solvers
    Opb,
}

pub fn run(args: &Args, console: &Console) -> Result<Status, Failure> {
    let mut tables = 0;
    match args.output {
        Style::Table => args.source.try_for_each(console, |(_, puzzle)| {
            tables += 1;
            Ok(console.print(&format!("{}{}", if tables > 1 { "\n" } else { "" }, encoded(puzzle, args)?))?)
        })?,
        // Two problems or two pictures in one file could not be read back.
        _ => console.print(&encoded(args.source.only(console, "this output")?.1, args)?)?,
    }
    Ok(Status::Done)
}

fn encoded(mut puzzle: Puzzle, args: &Args) -> Result<String, Failure> {
    if !args.assumptions.is_empty() {
        let request = args.assumptions.added_to(Request::new(Question::Count));
        puzzle = Puzzle::Matrix(Box::new(puzzle.encode_assuming(&request)?));
    }
    let encoded = puzzle.encode();
    let drawing =
        || encoded.example().as_deref().into_iter().fold(encoded.drawing(), MatrixDrawing::solution);
    Ok(match args.output {
        Style::Dlx => encoded.to_dlx(),
        Style::Table => drawing().to_text(),
        Style::Svg => drawing().to_svg(),
        Style::Mps => encoded.problem().to_mps(),
        Style::Opb => encoded.problem().to_opb(),
    })
}
