//! A puzzle of any kind beside its matrix, for front ends that speak in options.

use std::fmt::Debug;

use super::Request;
use crate::draw::MatrixDrawing;
use crate::draw::svg::Figure;
use crate::error::Result;
use crate::kinds::{Encodes, Kind, Puzzle, with_kind};
use crate::problem::{ItemId, OptionId, Problem};
use crate::solver::{Effort, Settings};
use crate::text::json::line;
use crate::text::vocabulary::{Place, Vocabulary};

/// The matrix of a [`Puzzle`], and what its items and options mean there.
///
/// ```
/// let puzzle = &gavotte::Reader::new().read("0 0 1\n0 1 1\n".as_bytes())?.puzzles[0];
/// let encoded = puzzle.encode();
/// let option = encoded.problem().options().next().expect("a bone fits");
/// assert_eq!(encoded.describe(option), "0-0 on r1c1 r1c2");
/// # Ok::<(), gavotte::Error>(())
/// ```
///
/// Its methods may panic if they are given an item or an option of another problem.
#[derive(Debug)]
pub struct Encoded<'a>(Box<dyn AnyEncoding + 'a>);

impl Puzzle {
    /// Its matrix. A plain problem is not copied.
    pub fn encode(&self) -> Encoded<'_> {
        with_kind!(self, |kind| Encoded(Box::new((kind, kind.encoding()))))
    }

    /// Its matrix with the request's assumptions built in, under the same numbers. An option that is out loses its primary
    /// items, and one that is in gets an item that no other covers.
    pub fn encode_assuming(&self, request: &Request) -> Result<Problem> {
        Ok(self.encode().problem().assuming(&request.assumptions(self)?).into_owned())
    }
}

impl Encoded<'_> {
    pub(super) fn words(&self) -> &dyn Vocabulary {
        self.0.words()
    }

    /// Its solutions and the puzzle's correspond one to one.
    pub fn problem(&self) -> &Problem {
        self.words().problem()
    }

    /// An option in the puzzle's words.
    pub fn describe(&self, option: OptionId) -> String {
        self.words().option(option)
    }

    /// Where an item is drawn, if it is a cell.
    pub fn place(&self, item: ItemId) -> Option<Place> {
        self.words().place(item)
    }

    /// What the puzzle shows on a cell from the start, such as the pips of a layout.
    pub fn given(&self, cell: ItemId) -> Option<String> {
        self.0.given(self.place(cell)?)
    }

    /// What an option puts on one of its cells, in a few characters: pips, or the name of a piece.
    pub fn mark(&self, option: OptionId, cell: ItemId) -> String {
        self.words().mark(option, cell)
    }

    /// What some options lay, or with `None` the puzzle unsolved, for a font of fixed width.
    pub fn to_text(&self, options: Option<&[OptionId]>) -> String {
        self.0.text(options)
    }

    /// The same as a picture, under a caption that may be empty.
    pub fn figure(&self, options: Option<&[OptionId]>, caption: &str) -> Figure {
        self.0.figure(options, caption)
    }

    /// What some options lay, as a JSON object with the fields that a solution has for it.
    pub fn to_json(&self, options: &[OptionId]) -> String {
        self.0.json(options)
    }

    /// What a solution costs that lays these options, with any cells that it leaves empty. `None` without costs.
    pub fn cost(&self, options: &[OptionId]) -> Option<i64> {
        self.0.cost(options)
    }

    /// Knuth's format, under a comment that gives the size.
    pub fn to_dlx(&self) -> String {
        format!("| Exact cover: {}\n{}", self.drawing().summary(), self.problem())
    }

    /// The matrix, with its rows named in the puzzle's words.
    pub fn drawing(&self) -> MatrixDrawing<'_> {
        MatrixDrawing::of_words(self.words())
    }

    /// Some solution to mark in that drawing, whatever it costs, if a short search finds one.
    pub fn example(&self) -> Option<Vec<OptionId>> {
        let settings = Settings { effort: Effort::BRIEF, heeds_costs: false, ..Settings::on_threads(1) };
        settings.solver(self.problem()).first().ok().flatten()
    }
}

/// A kind with its encoding.
trait AnyEncoding: Debug + Send + Sync {
    fn words(&self) -> &dyn Vocabulary;
    fn given(&self, place: Place) -> Option<String>;
    fn text(&self, options: Option<&[OptionId]>) -> String;
    fn figure(&self, options: Option<&[OptionId]>, caption: &str) -> Figure;
    fn json(&self, options: &[OptionId]) -> String;
    fn cost(&self, options: &[OptionId]) -> Option<i64>;
}

impl<K: Kind, E: Encodes<K::Part>> AnyEncoding for (&K, E) {
    fn words(&self) -> &dyn Vocabulary {
        &self.1
    }

    fn given(&self, place: Place) -> Option<String> {
        self.0.given_at(place)
    }

    fn text(&self, options: Option<&[OptionId]>) -> String {
        let (kind, encoding) = self;
        kind.text(options.map(|options| encoding.parts(options)).as_deref(), false)
    }

    fn figure(&self, options: Option<&[OptionId]>, caption: &str) -> Figure {
        let (kind, encoding) = self;
        kind.figure(options.map(|options| encoding.parts(options)).as_deref(), caption)
    }

    fn json(&self, options: &[OptionId]) -> String {
        let (kind, encoding) = self;
        line(&kind.to_json(&encoding.parts(options)))
    }

    fn cost(&self, options: &[OptionId]) -> Option<i64> {
        let (kind, encoding) = self;
        kind.has_costs().then(|| encoding.problem().cost_of(&encoding.all_options(&encoding.parts(options))))
    }
}
