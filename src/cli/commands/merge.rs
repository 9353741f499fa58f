//! `gavotte merge`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Status};
use crate::count::Count;
use crate::error::Error;
use crate::format::Input;
use crate::format::records::{Record, ShardResult};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files of what `count --shard` printed, one record or many in each; `-` reads standard input
    #[arg(value_name = "SHARD", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args, console: &Console) -> Result<Status, Failure> {
    let mut results = Vec::new();
    for path in &args.files {
        let name = Input::name_of(path);
        let read = Input::open(path)
            .and_then(|mut input| ShardResult::read_all(&input.rest()?))
            .map_err(Failure::in_file(&name))?;
        results.extend(read.into_iter().map(|result| (name.clone(), result)));
    }
    console.print(&format!("{}\n", total(&results)?))?;
    Ok(Status::Done)
}

fn total(results: &[(String, ShardResult)]) -> Result<Count, Failure> {
    let family = |result: &ShardResult| (result.job.problem.clone(), result.job.shard.of);
    let sizes = results.iter().counts_by(|(_, result)| family(result));
    // The odd one out is the one to name.
    let Some((usual_name, usual)) = results.iter().rev().max_by_key(|(_, result)| sizes[&family(result)])
    else {
        return Ok(Count::ZERO);
    };
    let refuse = |name: &str, message: String, remedy: &str| {
        Err(Failure::in_file(name)(Error::invalid(message, remedy)))
    };

    let mut finished = BTreeMap::new();
    for (name, result) in results.iter().sorted_by_key(|(_, result)| !result.complete) {
        let shard = result.job.shard;
        if family(result) != family(usual) {
            let other = if result.job.problem == usual.job.problem { "number of shards" } else { "problem" };
            return refuse(
                name,
                format!("shard {shard} is of another {other} than {usual_name}"),
                "merge the shards of one count only",
            );
        }
        match finished.get(&shard.number) {
            None if !result.complete => {
                return refuse(name, format!("shard {shard} is unfinished"), "run it to its end");
            }
            None => drop(finished.insert(shard.number, (name, &result.count))),
            Some(&(other, count)) if result.complete && *count != result.count => {
                return refuse(
                    name,
                    format!("shard {shard} has another count in {other}"),
                    "run it again, and keep the new record only",
                );
            }
            Some(_) => {}
        }
    }
    let shards = usual.job.shard.of;
    let missing = (1..=shards).filter(|number| !finished.contains_key(number)).collect_vec();
    if !missing.is_empty() {
        let named = missing.iter().take(12).map(|number| format!("{number}/{shards}")).join(", ");
        let more =
            if missing.len() > 12 { format!(" and {} more", missing.len() - 12) } else { String::new() };
        return Err(Failure::usage(
            format!("shards are missing: {named}{more}"),
            "run each with `count --shard`, and merge all together",
        ));
    }
    Ok(finished.values().fold(Count::ZERO, |mut total, (_, count)| {
        total += count;
        total
    }))
}
