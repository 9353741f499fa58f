//! `solve --start`: each puzzle begins from its cheapest answer in a file.

use std::path::Path;
use std::time::Duration;

use itertools::Itertools;

use gavotte::{Request, check_answers_to};

use crate::batch::{self, Job};
use crate::console::Console;
use crate::failure::{Failure, Status};
use crate::source::{SourceArgs, name_of, text_of};

const REMEDY: &str = "give a solution, as `gavotte check` would accept it under the same assumptions";

/// However short the time limit, every puzzle gets as far as its start.
pub fn run(
    path: &Path,
    time_limit: Option<Duration>,
    source: &SourceArgs,
    request: Request,
    console: &Console,
    job: Job,
) -> Result<Status, Failure> {
    let (puzzles, reading) = source.all(console);
    reading?;
    let numbered = |number| {
        let mut request = request;
        request.number = number;
        request
    };
    let asked = puzzles.iter().map(|(number, puzzle)| (puzzle, numbered(*number))).collect_vec();
    let name = name_of(path);
    let verdicts = check_answers_to(&asked, &text_of(path)?, source.puzzle.is_some())
        .map_err(Failure::in_file(&name))?;

    let mut starts = Vec::new();
    for (place, (number, _)) in puzzles.iter().enumerate() {
        let refusal =
            |reason| Failure::usage(format!("{name}: no start for puzzle {number}: {reason}"), REMEDY);
        let own = verdicts.iter().filter(|verdict| verdict.puzzle == place);
        if let Some(error) = own.clone().find_map(|verdict| verdict.outcome.as_ref().err()) {
            return Err(refusal(error.message()));
        }
        let cheapest = own.filter_map(|verdict| verdict.solution()).min().map(|(_, options)| options);
        let remedy = "leave out --start, which only begins a search for the cheapest";
        starts.push(cheapest.ok_or_else(|| {
            Failure::usage(format!("puzzle {number} has no solution with a cost in {name}"), remedy)
        })?);
    }

    console.limit_time(time_limit);
    let mut status = Status::Done;
    for (puzzle, start) in puzzles.iter().zip(starts) {
        let mut request = request;
        request.start = Some(start);
        status = status.max(batch::run_on(puzzle, request, console, job)?);
    }
    Ok(status)
}
