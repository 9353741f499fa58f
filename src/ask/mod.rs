//! The one way to ask: a [`Request`] in and an [`Answer`] out, for a puzzle of any kind.
//!
//! The command, the Python package and the page all come through here, and none of them needs to know the kinds.

mod answer;
mod check;
mod comparison;
mod conflict;
mod encoded;
mod json;
mod listing;
mod long;
mod numbers;
mod request;
mod solution;
mod unsolvable;
mod words;

pub use answer::Answer;
use answer::Content;
pub use check::{Verdict, check_answers, check_answers_to};
pub use comparison::Comparison;
pub use encoded::Encoded;
pub use long::Standing;
pub use request::{Question, Request};
pub use solution::Solution;

use crate::certificate::{self, Destination};
use crate::count::Count;
use crate::engine::Halt;
use crate::error::Error;
use crate::kinds::{Kind, Puzzle, with_kind};
use crate::problem::Decimal;
use crate::solver::Stop;
use crate::text::vocabulary::Vocabulary;

/// What comes of a request before its answer.
#[derive(Debug)]
#[non_exhaustive]
pub enum Finding<'a> {
    /// The next solution, or the next draw.
    Solution(Solution<'a>),
    /// Whole lines of an explanation.
    Lines(&'a str),
    /// A count, or a search for the cheapest, has begun.
    Begun(Standing),
    /// With costs, until the first solution: one that is cheaper than any before it. The first is the start, if there is
    /// one, and the last costs what the first solution does.
    Incumbent(Solution<'a>),
    /// With costs, until the first solution: none costs less than this. Each is higher than the last.
    Bound(Decimal),
}

/// Takes each finding, and fails to end the search.
type Visitor<'a> = &'a mut dyn FnMut(Finding) -> Result<(), Halt>;

impl Puzzle {
    /// Answers a request, and shows `visitor` what it finds on the way. The visitor's first error ends the search.
    ///
    /// It fails if the request does not suit the puzzle. If a search is stopped, the [answer says so](Answer::stop); but an
    /// explanation, a hint and a grade have nothing to say then, and fail with [that stop](Error::stop). So does an
    /// unfinished [certificate](Request::certificate).
    ///
    /// ```
    /// use gavotte::{Finding, Question, Reader, Request};
    ///
    /// let puzzle = &Reader::new().read("A B\nA |3\nB |4\nA B |9\nB |1\n".as_bytes())?.puzzles[0];
    /// let mut costs = Vec::new();
    /// let answer = puzzle.ask(&Request::new(Question::Solve(2)), |finding| {
    ///     if let Finding::Solution(solution) = finding {
    ///         costs.extend(solution.cost());
    ///     }
    ///     Ok::<_, gavotte::Error>(())
    /// })?;
    /// assert_eq!((costs, answer.stop()), (vec![4.into(), 7.into()], None));
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn ask<'a, E: From<Error>>(
        &'a self,
        request: &Request<'a>,
        mut visitor: impl FnMut(Finding) -> Result<(), E>,
    ) -> Result<Answer<'a>, E> {
        let mut failure = None;
        let answer = self.answer(request, &mut |finding| {
            visitor(finding).map_err(|error| {
                failure = Some(error);
                Halt::Enough
            })
        });
        failure.map_or_else(|| Ok(answer?), Err)
    }

    fn answer<'a>(&'a self, request: &Request<'a>, visitor: Visitor) -> Result<Answer<'a>, Error> {
        let content = with_kind!(self, |kind| content(self, kind, request, visitor))?;
        Ok(Answer { request: *request, puzzle: Some(self), content })
    }
}

fn content<K: Kind>(
    puzzle: &Puzzle,
    kind: &K,
    request: &Request,
    visitor: Visitor,
) -> Result<Content, Error> {
    // A player's questions are about the placed parts themselves, which may break any rule.
    let (assumptions, placed) = match request.question {
        Question::Explain | Question::Hint => request.givens(kind)?,
        _ => (request.assumptions(puzzle)?, Vec::new()),
    };
    let start = request.start_in(kind, &assumptions)?;
    // The page has no files, and must stay small.
    let destination = if cfg!(gavotte_page) { None } else { destination(request)? };
    let mut solver = request.settings(&assumptions).solver(kind);
    solver.settings.start = start.as_deref();
    if request.is_count() || (request.is_listing() && kind.has_costs()) {
        visitor(Finding::Begun(Standing::new(request, None))).map_err(Stop::from)?;
    }
    let report = match request.question {
        Question::Solve(_) | Question::Each | Question::Sample(_) => {
            listing::list(puzzle, &solver, request, visitor)
        }
        Question::Count => solver.count(),
        Question::Frequencies => solver.count_by_option(),
        Question::Estimate => solver.estimate_report(),
        Question::Explain => {
            K::explain(&solver, &placed, request.colour, &mut |lines| visitor(Finding::Lines(lines)))
                .map_err(Stop::from)?;
            return Ok(Content::Told);
        }
        Question::Hint => return K::hint(&solver, &placed, request.number).map(Content::Hint),
        Question::Grade => return K::grade(&solver).map(Content::Grade),
    };
    if !cfg!(gavotte_page)
        && let Some(destination) = destination
        && report.total().is_some_and(Count::is_zero)
    {
        let settings = solver.settings.after(report.elapsed());
        certificate::write(kind.encoding().problem(), &report, &settings, &destination)?;
    }
    Ok(Content::Search(report, assumptions))
}

/// Where a certificate is to go. A path that will not do is refused before the search.
fn destination(request: &Request) -> Result<Option<Destination>, Error> {
    let Some(path) = request.certificate else { return Ok(None) };
    if matches!(request.question, Question::Explain | Question::Hint | Question::Grade) {
        return Err(Error::invalid("this question has no certificate", "ask for a solution, or for a count"));
    }
    Destination::new(path).map(Some)
}

impl Error {
    /// What stopped the search, if this error is of the kind [`Stopped`](crate::ErrorKind::Stopped) because of a time limit
    /// or an interrupt.
    pub fn stop(&self) -> Option<Stop> {
        [Stop::TimeLimit, Stop::Interrupt].into_iter().find(|&stop| *self == stop.into())
    }
}
