//! Where the puzzles come from: files, standard input, or the flags of a magic square.

use std::fs::File;
use std::io::IsTerminal;
use std::num::IntErrorKind;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::value_parser;

use gavotte::domino::{MagicSquare, Tiling};
use gavotte::{Cover, Format, Found, Level, Puzzle, Reader, printable, read_text};

use crate::choices;
use crate::console::Console;
use crate::failure::Failure;

#[derive(Clone, Debug, clap::Args)]
pub struct SourceArgs {
    /// Files of puzzles; `-` or none reads standard input
    #[arg(value_name = "SOURCE")]
    pub files: Vec<PathBuf>,
    /// The format of the files [default: by extension, else by content]
    #[arg(
        long,
        value_parser = choices::format(),
        value_name = "FORMAT",
        ignore_case = true,
        help_heading = "Input",
        conflicts_with = "magic"
    )]
    input: Option<Format>,
    /// Rows and columns of each layout
    #[arg(long, value_name = "RxC", value_parser = size, help_heading = "Input", conflicts_with = "magic")]
    size: Option<(usize, usize)>,
    /// Use the double-K set [default: as a layout's size says, and 6 for a magic square]
    #[arg(long, value_name = "K", value_parser = highest_pips(), help_heading = "Input")]
    set: Option<u8>,
    /// Make the last N columns of a 0/1 matrix secondary
    #[arg(long, value_name = "N", requires = "input", help_heading = "Input")]
    secondary: Option<usize>,
    /// How often each item of a `matrix`, `orlib` or `table` file is covered [default: exactly once; in an scp file, at least]
    #[arg(long, value_name = "HOW", value_parser = choices::cover(), ignore_case = true, help_heading = "Input", conflicts_with = "magic")]
    cover: Option<Cover>,
    /// Take only this level of a day of Pips
    #[arg(long, value_parser = choices::level(), ignore_case = true, help_heading = "Input", conflicts_with = "magic")]
    level: Option<Level>,
    /// Keep the cell with this label open, as on a calendar puzzle; it can be repeated
    #[arg(long, value_name = "LABEL", help_heading = "Input", conflicts_with = "magic")]
    leave: Vec<String>,
    /// Take only the Nth puzzle
    #[arg(long, value_name = "N", help_heading = "Input")]
    pub puzzle: Option<std::num::NonZeroUsize>,
    /// Instead of files: an N×N square of distinct bones whose lines share one sum
    #[arg(long, value_name = "N", help_heading = "Magic squares")]
    pub magic: Option<usize>,
    /// The pips in each line [default: any]
    #[arg(long, value_name = "S", requires = "magic", help_heading = "Magic squares")]
    sum: Option<u32>,
    /// How the bones may lie [default: any]
    #[arg(long, value_parser = choices::tiling(), ignore_case = true, requires = "magic", help_heading = "Magic squares")]
    tiling: Option<Tiling>,
    /// Ask only rows and columns to have the sum
    #[arg(long, requires = "magic", help_heading = "Magic squares")]
    no_diagonals: bool,
    /// Read grids as the judge's programs do.
    #[arg(skip)]
    pub as_judge: bool,
}

pub fn highest_pips() -> clap::builder::RangedI64ValueParser<u8> {
    value_parser!(u8).range(..i64::from(u8::MAX))
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    // Too many digits give a side that is past every limit.
    let side = |word: &str| match word.trim().parse::<usize>() {
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Some(usize::MAX),
        side => side.ok(),
    };
    let sides = text.split_once(['x', 'X', '×']).and_then(|(rows, columns)| side(rows).zip(side(columns)));
    sides.ok_or("write rows and columns as in 7x8")
}

/// What messages call the file at a path, or standard input for `-`.
pub fn name_of(path: &Path) -> String {
    if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// All of a file, or of standard input for `-`.
pub fn text_of(path: &Path) -> Result<String, Failure> {
    let name = name_of(path);
    let unreadable = |error| {
        Failure::usage(format!("{name}: cannot be read: {error}"), "check the path and its permissions")
    };
    let text = if path == "-" {
        read_text(std::io::stdin())
    } else {
        read_text(File::open(path).map_err(unreadable)?)
    };
    text.map_err(Failure::in_file(&name))
}

/// A puzzle with its number, from 1 across all the files.
pub type Numbered = (usize, Puzzle);

impl SourceArgs {
    pub fn has_input_flags(&self) -> bool {
        let Self { input, size, set, level, cover, leave, puzzle, .. } = self;
        input.is_some()
            || size.is_some()
            || set.is_some()
            || level.is_some()
            || cover.is_some()
            || !leave.is_empty()
            || puzzle.is_some()
    }

    /// Hands over each puzzle as it is read, until `take` breaks.
    pub fn for_each(
        &self,
        console: &Console,
        mut take: impl FnMut(Numbered) -> ControlFlow<()>,
    ) -> Result<(), Failure> {
        let (wanted, mut number) = (self.puzzle.map(usize::from), 0);
        self.read(console, &mut |puzzle| {
            number += 1;
            match wanted {
                None => take((number, puzzle)),
                Some(wanted) if number < wanted => ControlFlow::Continue(()),
                Some(_) => {
                    let _ = take((number, puzzle));
                    ControlFlow::Break(())
                }
            }
        })?;
        match wanted.filter(|&wanted| wanted > number) {
            Some(wanted) => Err(Failure::usage(
                format!("there is no puzzle {wanted}"),
                format!("give --puzzle a number from 1 to {number}"),
            )),
            None => Ok(()),
        }
    }

    /// Like [`Self::for_each`], until `take` fails.
    pub fn try_for_each(
        &self,
        console: &Console,
        mut take: impl FnMut(Numbered) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut outcome = Ok(());
        let reading = self.for_each(console, |puzzle| {
            outcome = take(puzzle);
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome.and(reading)
    }

    /// Every puzzle up to the first error, and that error.
    pub fn all(&self, console: &Console) -> (Vec<Numbered>, Result<(), Failure>) {
        let mut puzzles = Vec::new();
        let reading = self.for_each(console, |puzzle| {
            puzzles.push(puzzle);
            ControlFlow::Continue(())
        });
        (puzzles, reading)
    }

    /// The one puzzle that `purpose` takes.
    pub fn only(&self, console: &Console, purpose: &str) -> Result<Numbered, Failure> {
        let (mut only, refusal) = (None, || {
            Failure::usage(
                format!("{purpose} takes one puzzle, and there are more"),
                "pick one with --puzzle N, or a level of Pips with --level",
            )
        });
        self.try_for_each(console, |puzzle| only.replace(puzzle).map_or(Ok(()), |_| Err(refusal())))?;
        only.ok_or_else(refusal)
    }

    fn read(
        &self,
        console: &Console,
        take: &mut dyn FnMut(Puzzle) -> ControlFlow<()>,
    ) -> Result<(), Failure> {
        if self.secondary.is_some() && self.input != Some(Format::Matrix) {
            return Err(Failure::usage("--secondary is for 0/1 matrices", "use it with --input matrix"));
        }
        if let Some(side) = self.magic {
            if !self.files.is_empty() {
                return Err(Failure::usage("--magic takes no file of puzzles", "give one or the other"));
            }
            let square = self.sum.map(i64::from).into_iter().fold(MagicSquare::new(side), MagicSquare::sum);
            let square = square
                .set(self.set.unwrap_or(6))
                .tiling(self.tiling.unwrap_or_default())
                .diagonals(!self.no_diagonals);
            let _ = take(Puzzle::Board(square.board()?));
            return Ok(());
        }
        let reader = Reader::new().secondary(self.secondary.unwrap_or(0)).as_judge(self.as_judge);
        let reader = self.input.into_iter().fold(reader, Reader::format);
        let reader = self.size.into_iter().fold(reader, |reader, (rows, columns)| reader.size(rows, columns));
        let reader = self.set.into_iter().fold(reader, Reader::set);
        let reader = self.level.into_iter().fold(reader, Reader::level);
        let reader = self.cover.into_iter().fold(reader, Reader::cover);
        let reader = self.leave.iter().fold(reader, |reader, label| reader.leave(label));
        if self.files.is_empty() && std::io::stdin().is_terminal() {
            console.note("reading puzzles from the terminal; end with Ctrl-D, or name a file");
        }
        let mut flow = ControlFlow::Continue(());
        for path in self.files.iter().chain(self.files.is_empty().then_some(&PathBuf::from("-"))) {
            let name = name_of(path);
            let visitor = |found| {
                match found {
                    Found::Puzzle(puzzle) => flow = take(puzzle),
                    Found::Note(note) => console.note(&printable(&format!("warning: {name}: {note}"))),
                    _ => {}
                }
                flow
            };
            if path == "-" {
                reader.visit(std::io::stdin(), visitor)
            } else {
                reader.visit_file(path, visitor)
            }
            .map_err(Failure::in_file(&name))?;
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }
}
