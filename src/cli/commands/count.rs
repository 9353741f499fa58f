//! `gavotte count`.

use std::path::PathBuf;
use std::time::Duration;

use super::{remark, resume};
use crate::cli::batch;
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Status};
use crate::cli::search::{SearchArgs, seconds, with_time_left};
use crate::cli::source::SourceArgs;
use crate::format::Puzzle;
use crate::format::records::{Job, Record, Shard, ShardResult};
use crate::problem::Problem;
use crate::solver::{Engine, Settings};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Count only share I of N, and print a record for `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Save the count's state here, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// How often to save
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds, requires = "checkpoint")]
    checkpoint_every: Duration,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args, console: &'static Console) -> Result<Status, Failure> {
    let settings = args.search.start(console);
    if args.shard.is_some() || args.checkpoint.is_some() {
        return count_by_pieces(args, settings, console);
    }
    batch::run(&args.source, settings, console, &|(number, puzzle), settings, out| {
        let report = match puzzle {
            Puzzle::Board(board) => settings.solver(board).count(),
            Puzzle::Matrix(problem) => settings.solver(&**problem).count(),
        };
        if let Some(total) = report.total() {
            out.print(&format!("{total}\n"))?;
        }
        out.note(remark(*number, puzzle, &report));
        out.note(args.search.stats_of(*number, &report));
        Ok(Status::of_stop(report.stop()))
    })
}

fn count_by_pieces(args: &Args, settings: Settings, console: &'static Console) -> Result<Status, Failure> {
    let (number, puzzle) = args.source.only(console, "counting with --shard or --checkpoint")?;
    let (encoding, unsolvable);
    let mut problem = match &puzzle {
        Puzzle::Matrix(problem) => problem,
        Puzzle::Board(board) => {
            encoding = board.encode_nameless();
            encoding.problem()
        }
    };
    let job = Job::new(problem, args.shard.unwrap_or(Shard::WHOLE));
    if matches!(&puzzle, Puzzle::Board(board) if board.obstacle().is_some()) {
        // A search might never see what counting the cells and bones shows at once.
        unsolvable = "uncoverable".parse::<Problem>()?;
        problem = &unsolvable;
    }
    if matches!(&puzzle, Puzzle::Board(board) if board.is_counted_in_stages())
        && settings.engine == Engine::Auto
    {
        console.note(
            "note: without --shard and --checkpoint, this square is counted in stages, which is far faster",
        );
    }
    console.wait_for_saving();
    let settings = Settings { progress: console.bar.begin(), ..with_time_left(&settings, console) };
    let file = args.checkpoint.as_deref().map(|path| (path, args.checkpoint_every));
    let (report, new_pieces) = resume::count(&settings.solver(problem), &job, file)?;
    console.bar.clear();
    match (args.shard, report.total()) {
        (Some(_), total) => console.print(
            &ShardResult { job, complete: total.is_some(), count: report.found().clone() }.write(None),
        )?,
        (None, Some(total)) => console.print(&format!("{total}\n"))?,
        (None, None) => {}
    }
    let saved = args.checkpoint.as_ref().filter(|_| report.total().is_none());
    let notes = [
        remark(number, &puzzle, &report),
        saved.map(|path| {
            let warning = if new_pieces == 0 {
                "; this run was too short to finish a piece, and added nothing"
            } else {
                ""
            };
            format!("the same command resumes from {}{warning}", path.display())
        }),
        args.search.stats_of(number, &report),
    ];
    notes.iter().flatten().for_each(|note| console.note(note));
    Ok(Status::of_stop(report.stop()))
}
