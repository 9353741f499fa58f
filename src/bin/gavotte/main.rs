//! The `gavotte` command: arguments, signals and printing, on the library's public API alone.

mod args;
mod assumptions;
mod batch;
mod certificate;
mod choices;
mod commands;
mod console;
mod failure;
mod parallel;
mod progress;
mod search;
mod sheet;
mod signals;
mod source;
mod start;
mod uva;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;
use console::Console;
use failure::{Failure, Status};

use gavotte::printable;

fn main() -> ExitCode {
    let console = Console::start();
    let outcome = match Cli::try_parse() {
        Ok(cli) => run(cli.command, console),
        Err(error) if error.use_stderr() => {
            // The parser quotes arguments as they are, so it is asked again about escaped ones.
            let escaped = std::env::args_os().map(|word| printable(&word.to_string_lossy()));
            let _ =
                Cli::try_parse_from(escaped).err().filter(clap::Error::use_stderr).unwrap_or(error).print();
            Ok(Status::BadInput)
        }
        Err(help) => help.print().map(|()| Status::Done).map_err(Failure::from),
    };
    console.finish(outcome).into()
}

fn run(command: Command, console: &'static Console) -> Result<Status, Failure> {
    match command {
        Command::Solve(args) => commands::solve::run(&args, console),
        Command::Count(args) => commands::count::run(&args, console),
        Command::Compare(args) => commands::compare::run(&args, console),
        Command::Encode(args) => commands::encode::run(&args, console),
        Command::Explain(args) => commands::explain::run(&args, console),
        Command::Hint(args) => commands::hint::run(&args, console),
        Command::Show(args) => commands::show::run(&args, console),
        Command::Stages(args) => commands::stages::run(&args, console),
        Command::Check(args) => commands::check::run(&args, console),
        Command::Generate(args) => commands::generate::run(&args, console),
        Command::Merge(args) => commands::merge::run(&args, console),
        Command::Completions { shell } => commands::manual::completions(shell, console),
        Command::Man => commands::manual::man_page(console),
    }
}
