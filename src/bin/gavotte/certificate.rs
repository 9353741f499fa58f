//! `solve --certificate`: one puzzle, and a word on what became of the file.

use std::path::Path;

use gavotte::{Request, printable};

use crate::batch::{self, Job};
use crate::console::Console;
use crate::failure::{Failure, Status};
use crate::source::SourceArgs;

pub fn run(
    path: &Path,
    source: &SourceArgs,
    request: Request,
    console: &Console,
    job: Job,
) -> Result<Status, Failure> {
    if path == "-" {
        return Err(Failure::usage(
            "a certificate cannot share standard output with the answer",
            "name a file",
        ));
    }
    let puzzle = source.only(console, "--certificate")?;
    let (number, name) = (puzzle.0, printable(&path.display().to_string()));
    let outcome = batch::run_on(&puzzle, request, console, job);
    let earlier = if path.is_file() { format!("; {name} is left as it was") } else { String::new() };
    let note = match outcome {
        Ok(Status::Negative) => format!("the certificate is in {name}"),
        Ok(Status::Done) => format!("there is a solution, and so no certificate{earlier}"),
        // A stop of the first search is a status, and only that of the second is a failure.
        Ok(_) => format!("no certificate was written{earlier}"),
        Err(Failure::Stopped(_)) => {
            format!("there is no solution, but its certificate was not finished{earlier}")
        }
        Err(_) => return outcome,
    };
    console.note(&format!("puzzle {number}: {note}"));
    outcome
}
