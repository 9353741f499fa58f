//! `gavotte solve`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use gavotte::{Answer, Finding, Puzzle, Question, Request, Solution};

use crate::batch::{self, Output};
use crate::console::Console;
use crate::failure::{Failure, Status};
use crate::search::{SearchArgs, fresh_seed};
use crate::sheet::Pictures;
use crate::source::SourceArgs;
use crate::{certificate, start, uva};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print every solution
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Print up to N solutions; with costs, the N cheapest [default: 1]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// Print only one of each class of solutions that are alike under the puzzle's symmetries
    #[arg(long)]
    distinct: bool,
    /// Draw solutions independently, each equally likely; this takes as long as a few counts
    #[arg(long, conflicts_with_all = ["all", "distinct"])]
    random: bool,
    /// Repeat the draws of --random; without that, vary the search, which is not uniform
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// With costs: stop once the best so far is proved this close to the cheapest, such as 2%
    #[arg(long, value_name = "PERCENT", value_parser = share, conflicts_with_all = ["all", "random"])]
    gap: Option<f64>,
    /// With costs: improve on the answer in FILE, which is read as `check` reads it
    #[arg(long, value_name = "FILE", conflicts_with = "random")]
    start: Option<PathBuf>,
    /// If there is no solution, name a minimal set of items and sums that clash
    #[arg(long, conflicts_with = "random")]
    conflict: bool,
    /// If there is no solution, write a proof that VeriPB checks against `encode --output opb`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["random", "start"])]
    certificate: Option<PathBuf>,
    /// How to print them
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "board", ignore_case = true)]
    output: Style,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Style {
    /// For people: the grid, the outlines of bones or pieces, or the options chosen
    Board,
    /// What the judge of UVa 211 expects: 7×8 layouts, all solutions
    Uva,
    /// For grids of digits: each solution as one line
    Line,
    /// JSON Lines
    Json,
    /// One sheet of pictures
    Svg,
}

/// A bare number is refused, since solvers differ on whether 0.5 is a half or a two-hundredth.
fn share(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim().strip_suffix('%').or((text == "0").then_some(text));
    let percent = percent.and_then(|percent| percent.trim().parse::<f64>().ok());
    let share =
        percent.filter(|percent| percent.is_finite() && *percent >= 0.0).map(|percent| percent / 100.0);
    share.ok_or("give a percentage with its sign, such as 2% or 0.5%")
}

pub fn run(args: &Args, console: &'static Console) -> Result<Status, Failure> {
    let (style, limit) = (args.output, if args.all { u64::MAX } else { args.limit.map_or(1, u64::from) });
    if style == Style::Uva && (args.distinct || args.random) {
        return Err(Failure::usage(
            "--output uva prints every solution",
            "leave out --distinct and --random",
        ));
    }
    if args.conflict && !matches!(style, Style::Board | Style::Json) {
        return Err(Failure::usage("this output has no place for a conflict", "use --output board or json"));
    }
    if args.certificate.is_some() && style == Style::Uva {
        return Err(Failure::usage("--output uva takes no --certificate", "leave out one of them"));
    }
    let question = match style {
        Style::Uva => Question::Each,
        _ if args.random => Question::Sample(limit),
        _ => Question::Solve(limit),
    };
    let mut request = args.search.request(question, console);
    request.gap = args.gap.unwrap_or(0.0);
    request.conflict = args.conflict;
    request.certificate = args.certificate.as_deref();
    request.distinct = args.distinct;
    request.seed = args.seed.or_else(|| args.random.then(|| fresh_seed(console, "drawn")));
    request.prove = style != Style::Uva;
    request.looks_for_more = style == Style::Board && limit == 1;
    let mut source = args.source.clone();
    source.as_judge = style == Style::Uva;

    let time_limit = args.search.time_limit;
    let run = |job: batch::Job| match &args.start {
        Some(path) => start::run(path, time_limit, &source, request, console, job),
        None => {
            console.limit_time(time_limit);
            match (&args.certificate, style) {
                (Some(path), _) => certificate::run(path, &source, request, console, job),
                (_, Style::Svg) => batch::run_in_turn(&source, request, console, job),
                _ => batch::run(&source, request, console, job),
            }
        }
    };
    match style {
        Style::Board => run(&|puzzle, request, out| args.for_people(puzzle, request, out)),
        Style::Json => run(&|puzzle, request, out| args.as_json(puzzle, request, out)),
        Style::Line => run(&|puzzle, request, out| args.as_lines(puzzle, request, out)),
        Style::Uva => run(&|puzzle, request, out| args.for_the_judge(puzzle, request, out)),
        Style::Svg => {
            let pictures = Pictures::new("--limit, --puzzle or --output json");
            let status = run(&|puzzle, request, out| args.as_pictures(puzzle, request, out, &pictures));
            pictures.print(console).and(status)
        }
    }
}

fn for_each_solution<'a>(
    puzzle: &'a Puzzle,
    request: &Request<'a>,
    mut show: impl FnMut(Solution) -> Result<(), Failure>,
) -> Result<Answer<'a>, Failure> {
    puzzle.ask(
        request,
        |finding| if let Finding::Solution(solution) = finding { show(solution) } else { Ok(()) },
    )
}

/// Prints each solution as `text` has it. Should the process be cut off before the first, it prints the best so far, and
/// what `closing` says.
fn print_each<'a>(
    puzzle: &'a Puzzle,
    request: &Request<'a>,
    out: &mut Output,
    text: impl Fn(&Solution) -> String,
    closing: fn(&Answer) -> String,
) -> Result<Answer<'a>, Failure> {
    let console = if let Output::Direct(console) = *out { Some(console) } else { None };
    let mut begun = None;
    let answer = puzzle.ask(request, |finding| {
        match (finding, console.zip(begun.clone())) {
            (Finding::Begun(standing), _) => begun = Some(standing),
            (Finding::Incumbent(best), Some((console, standing))) => {
                let best = text(&best);
                console.set_last_words(move |stop| best + &closing(&standing.answer(stop)));
            }
            (Finding::Solution(solution), watched) => {
                if let Some((console, _)) = watched {
                    console.clear_last_words();
                }
                out.print(&text(&solution))?;
            }
            _ => {}
        }
        Ok(())
    });
    if let Some(console) = console {
        console.clear_last_words();
    }
    answer
}

impl Args {
    fn conclude(&self, answer: &Answer, out: &mut Output) -> Status {
        let status = self.search.conclude(answer, out);
        if answer.is_unsolvable() { Status::Negative } else { status }
    }

    fn for_people(&self, puzzle: &Puzzle, request: Request, out: &mut Output) -> Result<Status, Failure> {
        let text = |solution: &Solution| {
            let gap = if (request.number, solution.number()) == (1, 1) { "" } else { "\n" };
            format!("{gap}{}\n{}", solution.caption(), solution.to_text())
        };
        let answer = print_each(puzzle, &request, out, text, |answer| answer.to_text())?;
        let gap = if request.number > 1 && answer.is_unsolvable() { "\n" } else { "" };
        out.print(&format!("{gap}{}", answer.to_text()))?;
        if answer.is_unsolvable() && !self.conflict && self.certificate.is_none() && answer.remark().is_none()
        {
            out.note(Some(format!(
                "puzzle {}: `solve --conflict` names constraints that clash",
                request.number
            )));
        }
        Ok(self.conclude(&answer, out))
    }

    fn as_json(&self, puzzle: &Puzzle, request: Request, out: &mut Output) -> Result<Status, Failure> {
        let answer =
            print_each(puzzle, &request, out, |solution| solution.to_json(), |answer| answer.to_json())?;
        out.print(&answer.to_json())?;
        Ok(self.conclude(&answer, out))
    }

    fn as_lines(&self, puzzle: &Puzzle, request: Request, out: &mut Output) -> Result<Status, Failure> {
        let Puzzle::Digits(grid) = puzzle else {
            return Err(Failure::usage(
                "--output line is only for grids of digits",
                "use --output board, json or svg",
            ));
        };
        let answer = for_each_solution(puzzle, &request, |solution| {
            Ok(out.print(&(grid.to_line(&solution.parts().unwrap_or_default()) + "\n"))?)
        })?;
        // Its line is missing, and that must not pass without a word.
        let is_unexplained = answer.is_unsolvable() && answer.remark().is_none();
        out.note(is_unexplained.then(|| format!("puzzle {} has no solution", request.number)));
        Ok(self.conclude(&answer, out))
    }

    fn for_the_judge(&self, puzzle: &Puzzle, request: Request, out: &mut Output) -> Result<Status, Failure> {
        let board = match puzzle {
            Puzzle::Board(board) if uva::is_layout(board) => board,
            _ => {
                return Err(Failure::usage(
                    "--output uva is only for layouts",
                    "use --output board, json or svg",
                ));
            }
        };
        let mut solutions = Vec::new();
        let answer = for_each_solution(puzzle, &request, |solution| {
            solutions.extend(solution.parts());
            Ok(())
        })?;
        if answer.stop().is_some() {
            return Ok(self.conclude(&answer, out));
        }
        out.print(&uva::case(request.number, board, &mut solutions))?;
        out.note(self.search.stats.then(|| answer.statistics()).flatten());
        Ok(Status::Done)
    }

    fn as_pictures(
        &self,
        puzzle: &Puzzle,
        mut request: Request,
        out: &mut Output,
        pictures: &Pictures,
    ) -> Result<Status, Failure> {
        // One more than fits shows that some are left out.
        if let Question::Solve(limit) | Question::Sample(limit) = &mut request.question {
            *limit = (*limit).min(pictures.room() as u64 + 1);
        }
        let answer = for_each_solution(puzzle, &request, |solution| {
            pictures.add(Some(solution.figure(&solution.caption())))
        })?;
        pictures.add(answer.figure().filter(|_| pictures.room() > 0))?;
        Ok(self.conclude(&answer, out))
    }
}
