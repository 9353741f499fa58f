//! `gavotte generate`.

use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use itertools::Itertools;

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Status};
use crate::cli::parallel;
use crate::cli::search::{fresh_seed, seconds, signals, thread_count};
use crate::domino::generate::{layout, pips_board, random};
use crate::domino::reasoning::Grade;
use crate::format::pips;
use crate::render::files;
use crate::scramble::noise;
use crate::solver::Settings;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What to make
    #[arg(long, value_enum, default_value = "layout", ignore_case = true)]
    kind: Kind,
    /// Use the double-K set
    #[arg(long, value_name = "K", default_value_t = 6, value_parser = clap::value_parser!(u8).range(2..=40))]
    set: u8,
    /// How many to make
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: usize,
    /// The same seed makes the same puzzles [default: a new one, noted on stderr]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The hardest reason that `explain` needs [default: any]
    #[arg(long, value_enum, ignore_case = true)]
    difficulty: Option<Grade>,
    /// For Pips: the bones in the tray [default: 10]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(4..=20))]
    bones: Option<usize>,
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    /// A grid of pips that hides a full set
    Layout,
    /// A board with regions and a tray, as a Pips level
    Pips,
}

pub fn run(args: &Args, console: &Console) -> Result<Status, Failure> {
    if args.kind == Kind::Layout && args.bones.is_some() {
        return Err(Failure::usage("--bones is for Pips", "add --kind pips, or use --set to size a layout"));
    }
    console.limit_time(args.time_limit);
    let seed = args.seed.unwrap_or_else(|| fresh_seed(console, "made"));
    // Otherwise the puzzles of one seed would share their answer.
    let seed = args.difficulty.map_or(seed, |grade| noise(!seed, grade as usize));
    let threads = args.threads.map_or_else(Settings::default, Settings::on_threads).threads;
    for batch in &(0..args.count).chunks(8 * threads) {
        let made = parallel::map(threads, &batch.collect_vec(), |&index| make(args, seed, index, console));
        made.into_iter().try_for_each(|text| Ok::<_, Failure>(console.print(&text?)?))?;
    }
    Ok(Status::Done)
}

fn make(args: &Args, seed: u64, index: usize, console: &Console) -> Result<String, Failure> {
    let (random, signals) = (&mut random(seed, index), &signals(console));
    let text = match args.kind {
        Kind::Layout => layout(args.set, args.difficulty, random, signals)?
            .map(|board| format!("{}{}", if index > 0 { "\n" } else { "" }, files::grid(&board))),
        Kind::Pips => pips_board(args.set, args.bones.unwrap_or(10), args.difficulty, random, signals)?
            .map(|board| pips::write(&board)),
    };
    text.ok_or_else(|| {
        Failure::usage(
            format!("no such puzzle turned up with the double-{} set", args.set),
            if args.kind == Kind::Pips {
                "try a larger --set, or other --bones or --difficulty"
            } else {
                "try a larger --set, or ask for less"
            },
        )
    })
}
