//! A fast exact-cover solver, with colours, multiplicities, sums and costs.
//!
//! An exact-cover [`Problem`] is a matrix. Its columns are *items*, things that must be covered, and its
//! rows are *options*, each covering some items. A solution is a set of options that covers every item
//! exactly once. Sudoku, polyomino packing and the queens problem all take this form.
//!
//! ```
//! use gavotte::{Problem, Solver};
//!
//! let mut builder = Problem::builder();
//! let (soup, fish, cake) = (builder.primary("soup")?, builder.primary("fish")?, builder.primary("cake")?);
//! let lunch = builder.option([soup, fish])?;
//! let supper = builder.option([fish, cake])?;
//! let tea = builder.option([cake])?;
//! let problem = builder.build();
//!
//! assert_eq!(Solver::new(&problem).first()?, Some(vec![lunch, tea]));
//! assert!(problem.check(&[lunch, supper]).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A problem can also be parsed from Knuth's DLX format. This one has an item to cover once or twice, a
//! secondary item with colours, and a sum that must come to 5:
//!
//! ```
//! use gavotte::{Problem, Solver};
//!
//! let problem: Problem = "
//!     1:2|A B | x | 5|total
//!     A x:red total:2
//!     A x:red total:3
//!     B x:red
//!     B x:blue total:3
//! ".parse()?;
//! assert_eq!(Solver::new(&problem).count().total(), Some(&1.into()));
//! # Ok::<(), gavotte::Error>(())
//! ```
//!
//! [`Reader`] reads files in any of the command's formats, and [`Puzzle::ask`] answers a [`Request`] about whatever it finds, as
//! the command does. [`BoardDrawing`], [`PackingDrawing`],
//! [`MatrixDrawing`] and [`Explanation`] show puzzles and their solutions, and a [`Hint`] only the next bone.
//! A [`Trace`] follows a search step by step. [`ProblemBuilder`] has every way to declare things, [`Solver`] the engines, threads and limits, and
//! [`digits`], [`domino`] and [`packing`] the puzzles that the `gavotte` command is made for. Turn off the default
//! feature `cli` to build the library alone.

mod ask;
mod cached;
mod certificate;
mod compile;
mod count;
mod draw;
mod engine;
mod error;
mod explain;
mod geometry;
mod jagged;
mod kinds;
mod limits;
mod paths;
mod presolve;
mod problem;
mod scramble;
mod solver;
mod sorting;
mod split;
mod store;
#[cfg(test)]
mod testing;
mod text;

pub use ask::{
    Answer, Comparison, Encoded, Finding, Question, Request, Solution, Standing, Verdict, check_answers,
    check_answers_to,
};
pub use count::Count;
pub use draw::MatrixDrawing;
pub use draw::svg::Figure;
pub use draw::svg::sheet::Sheet;
pub use engine::trace::Step;
pub use error::{Error, ErrorKind, printable};
pub use kinds::domino::draw::BoardDrawing;
pub use kinds::domino::play::Hint;
pub use kinds::domino::read::Level;
pub use kinds::matrix::Cover;
pub use kinds::packing::draw::PackingDrawing;
pub use kinds::{Contents, Explanation, Format, Found, Puzzle, Reader, digits, domino, packing};
pub use problem::{
    Assumptions, ColourId, Decimal, ItemId, OptionId, Problem, ProblemBuilder, Proof, SumId, Term,
};
pub use solver::{Conflict, Engine, Estimate, Model, Progress, Report, Solutions, Solver, Stop, Trace};
pub use split::Shard;
pub use store::records::ShardRecord;
pub use store::{LongCount, Merge, Split};
pub use text::read_text;
pub use text::vocabulary::Place;

/// Runs the Rust in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
