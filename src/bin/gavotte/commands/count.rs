//! `gavotte count`.

use std::path::PathBuf;
use std::time::Duration;

use gavotte::{Answer, Finding, LongCount, Puzzle, Question, Request, Shard, Split, Standing, printable};

use crate::batch::{self, Output};
use crate::console::Console;
use crate::failure::{Failure, Status};
use crate::search::{SearchArgs, seconds};
use crate::sheet::Pictures;
use crate::source::{SourceArgs, name_of};

const LONG: &str = "Long counts";

#[derive(Debug, clap::Args)]
#[command(group(clap::ArgGroup::new("stored").multiple(true)), group(clap::ArgGroup::new("question").conflicts_with_all(["stored", "distinct"])))]
pub struct Args {
    /// How to print the counts
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    output: Style,
    /// Count solutions that are alike under the puzzle's symmetries as one
    #[arg(long)]
    distinct: bool,
    /// Also count the solutions that have each option; a board or a packing gets a heat map
    #[arg(long, group = "question")]
    by_option: bool,
    /// Only estimate the count and its time, in about a second or else in the time limit
    #[arg(long, group = "question")]
    estimate: bool,
    /// Count only share I of N, and print a record for `merge`
    #[arg(long, value_name = "I/N", value_parser = shard, group = "stored", help_heading = LONG)]
    shard: Option<Shard>,
    /// Save the count's state here, and resume from it if it exists
    #[arg(long, value_name = "FILE", group = "stored", help_heading = LONG)]
    checkpoint: Option<PathBuf>,
    /// How often to save
    #[arg(
        long,
        value_name = "SECONDS",
        default_value = "5",
        value_parser = seconds,
        requires = "checkpoint",
        help_heading = LONG
    )]
    checkpoint_every: Duration,
    /// How to cut the count: 1 or 2 finishes one whose records have that `"split"` [default: as the checkpoint
    /// does, else 3]
    #[arg(long, value_name = "VERSION", value_parser = split, help_heading = LONG)]
    split: Option<Split>,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Style {
    /// The number alone, and nothing if the count is stopped
    Text,
    /// A line for each puzzle, also if the count is stopped
    Json,
    /// With --by-option: the heat maps as one sheet
    Svg,
}

impl Style {
    fn result(self, answer: &Answer) -> String {
        match self {
            Self::Text => answer.to_text(),
            Self::Json => answer.to_json(),
            Self::Svg => String::new(),
        }
    }
}

fn shard(text: &str) -> Result<Shard, String> {
    text.parse().map_err(|error: gavotte::Error| error.remedy().unwrap_or_default().to_owned())
}

fn split(text: &str) -> Result<Split, &'static str> {
    text.parse().ok().and_then(Split::of_version).ok_or("this release has the splits 1, 2 and 3")
}

pub fn run(args: &Args, console: &'static Console) -> Result<Status, Failure> {
    let question = match args {
        Args { estimate: true, .. } => Question::Estimate,
        Args { by_option: true, .. } => Question::Frequencies,
        _ => Question::Count,
    };
    let mut request = args.search.start(question, console);
    request.distinct = args.distinct;
    if args.output == Style::Svg && !args.by_option {
        return Err(Failure::usage("a count has no picture", "add --by-option for a heat map"));
    }
    if args.shard.is_some() || args.checkpoint.is_some() {
        return args.count_long(request, console);
    }
    if args.split.is_some() {
        console.note("warning: --split does nothing without --shard or --checkpoint");
    }
    let pictures = Pictures::new("--puzzle");
    let job: batch::Job = &|puzzle, request, out| args.count(puzzle, request, out, console, &pictures);
    // Side by side, an estimate would not get its time, and a picture might be added twice.
    let status = if args.estimate && args.search.time_limit.is_some() {
        batch::run_sharing_time(&args.source, request, console, job)
    } else if args.estimate || args.output == Style::Svg {
        batch::run_in_turn(&args.source, request, console, job)
    } else {
        batch::run(&args.source, request, console, job)
    };
    pictures.print(console).and(status)
}

impl Args {
    fn count(
        &self,
        puzzle: &Puzzle,
        request: Request,
        out: &mut Output,
        console: &Console,
        pictures: &Pictures,
    ) -> Result<Status, Failure> {
        if self.output == Style::Svg && matches!(puzzle, Puzzle::Matrix(_)) {
            return Err(Failure::usage("a matrix has no cells for a heat map", "use --output text or json"));
        }
        let answer = puzzle.ask(&request, |finding| {
            if let (Finding::Begun(standing), Output::Direct(_), Style::Json) = (finding, &out, self.output) {
                console.set_last_words(move |stop| standing.answer(stop).to_json());
            }
            Ok::<_, Failure>(())
        })?;
        console.clear_last_words();
        out.print(&self.output.result(&answer))?;
        if self.output == Style::Svg {
            pictures.add(answer.figure())?;
        }
        Ok(self.search.conclude(&answer, out))
    }

    fn long_count(&self) -> LongCount {
        let count =
            self.shard.into_iter().fold(LongCount::new().save_every(self.checkpoint_every), LongCount::shard);
        let count = self.split.into_iter().fold(count, LongCount::split);
        self.checkpoint.iter().fold(count, LongCount::checkpoint)
    }

    fn count_long(&self, request: Request, console: &'static Console) -> Result<Status, Failure> {
        let numbered = self.source.only(console, "counting with --shard or --checkpoint")?;
        let name = printable(&self.checkpoint.as_deref().map(name_of).unwrap_or_default());
        let (progress, out) = (console.bar.begin(), &mut Output::Direct(console));
        let mut request = out.prepared(request, &numbered)?;
        request.time_limit = console.time_left();
        request.progress = progress.as_deref();
        let (style, is_shard) = (self.output, self.shard.is_some());
        let result = move |standing: &Standing, answer: &Answer| match standing.record().filter(|_| is_shard)
        {
            Some(record) => format!("{record}\n"),
            None => style.result(answer),
        };

        // Set-up may be slow to notice a stop, and then the process is cut off.
        let outcome = self.long_count().ask(&numbered.1, &request, |standing| {
            let (standing, name) = (standing.clone(), name.clone());
            console.set_last_words(move |stop| {
                if let Some(message) = standing
                    .save()
                    .map_err(Failure::in_file(&name))
                    .err()
                    .and_then(|failure| failure.message())
                {
                    console.note(&message);
                }
                result(&standing, &standing.answer(stop))
            });
        });
        console.begin_saving();
        console.clear_last_words();
        console.bar.clear();

        let (answer, standing) = outcome.map_err(Failure::in_file(&name))?;
        console.print(&result(&standing, &answer))?;
        let status = self.search.conclude(&answer, out);
        if self.checkpoint.is_some() && answer.stop().is_some() {
            let warning =
                if standing.has_advanced() { "" } else { "; this run was too short to add anything" };
            console.note(&format!("the same command resumes from {name}{warning}"));
        }
        Ok(status)
    }
}
