//! `gavotte merge`.

use std::path::PathBuf;

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Status};
use crate::cli::source::SourceArgs;
use crate::format::{Input, Puzzle};
use crate::store::Merge;

#[derive(Debug, clap::Args)]
#[command(mut_arg("files", |files| {
    files.long("of").value_name("FILE").num_args(1).help("Refuse shards of any other problem than the one in this file")
}))]
pub struct Args {
    /// Files of what `count --shard` printed, one record or many in each; `-` reads standard input
    #[arg(value_name = "SHARD", required = true)]
    records: Vec<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<Status, Failure> {
    let mut merge = Merge::new();
    for path in &args.records {
        let name = Input::name_of(path);
        Input::open(path)
            .and_then(|mut input| merge.add(&name, &input.rest()?))
            .map_err(Failure::in_file(&name))?;
    }
    let has_source = !args.source.files.is_empty() || args.source.magic.is_some();
    let total = match has_source.then(|| args.source.only(console, "--of")).transpose()? {
        Some((_, Puzzle::Board(board))) => merge.total_of(&board),
        Some((_, Puzzle::Matrix(problem))) => merge.total_of(&*problem),
        None => merge.total(),
    };
    console.print(&format!("{}\n", total?))?;
    Ok(Status::Done)
}
