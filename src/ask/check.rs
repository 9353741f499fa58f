//! Judges claimed solutions and proofs: the JSON that `solve` prints, or maps. It runs no search, and says which
//! claims only a search could settle.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::{Question, Request};
use crate::error::{Error, ErrorKind, Result};
use crate::kinds::{Encodes, Kind, Puzzle, with_kind};
use crate::limits;
use crate::problem::{Assumptions, Decimal, OptionId};
use crate::text::line::{lines, locate_in};
use crate::text::named_proof::NamedProof;
use crate::text::vocabulary::Vocabulary;
use crate::text::words::listed;
use crate::text::{json, row};

const REMEDY: &str = "give what `solve --output json` prints for the same source";

/// What [`check_answers`] makes of one answer. It is displayed as `gavotte check` tells it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The place, from 0, of the puzzle that it answers.
    pub puzzle: usize,
    /// The first rule that it breaks, if it is wrong.
    pub outcome: std::result::Result<(), Error>,
    /// What it or the closing line after it also claims, and only a search could verify, such as "no solution is cheaper".
    pub unverified: Vec<&'static str>,
    is_proof: bool,
    solution: Option<(Decimal, Vec<usize>)>,
}

impl Verdict {
    fn new(puzzle: usize, outcome: Result<()>) -> Self {
        Self { puzzle, outcome, unverified: Vec::new(), is_proof: false, solution: None }
    }

    /// If it is a solution of a puzzle with costs: what it costs, and its options as a [start](Request::start).
    pub fn solution(&self) -> Option<(Decimal, &[usize])> {
        self.solution.as_ref().map(|(cost, options)| (*cost, &options[..]))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.outcome {
            Err(error) => write!(out, "wrong: {error}"),
            Ok(()) if self.is_proof => write!(out, "right: the weights show that there is no solution"),
            Ok(()) if self.unverified.is_empty() => write!(out, "right"),
            Ok(()) => {
                let verified = self
                    .solution()
                    .map_or("right".to_owned(), |(cost, _)| format!("it keeps every rule and costs {cost}"));
                let claims = listed(self.unverified.iter().map(|claim| format!("that {claim}")), "and");
                write!(out, "{verified}. Not verified: {claims}")
            }
        }
    }
}

/// Judges each answer in a text, as `gavotte check` does: the JSON that `gavotte solve` prints, proofs included,
/// or maps of bones or pieces. It is an error if the text cannot be read, or leaves a puzzle unanswered.
///
/// ```
/// let puzzles = gavotte::Reader::new().read("0 0 1\n0 1 1\n".as_bytes())?.puzzles;
/// let verdicts = gavotte::check_answers(&puzzles, "a b c\na b c\n\na a b\nb c c\n")?;
/// assert!(verdicts[0].outcome.is_ok() && verdicts[1].outcome.is_err());
/// # Ok::<(), gavotte::Error>(())
/// ```
pub fn check_answers(puzzles: &[Puzzle], text: &str) -> Result<Vec<Verdict>> {
    let requests = (1..).map(|number| Request { number, ..Request::new(Question::Each) });
    check_answers_to(&puzzles.iter().zip(requests).collect_vec(), text, false)
}

/// Like [`check_answers`], for puzzles with the numbers and under the assumptions of their requests. If `is_selection`, the
/// text may also answer other puzzles, and those answers are passed over.
pub fn check_answers_to(
    asked: &[(&Puzzle, Request)],
    text: &str,
    is_selection: bool,
) -> Result<Vec<Verdict>> {
    let case = |(place, &(puzzle, ref request)): (usize, &(_, Request))| {
        Ok((request.number, Case { place, puzzle, assumptions: request.assumptions(puzzle)? }))
    };
    let cases: Cases = asked.iter().enumerate().map(case).collect::<Result<_>>()?;
    let text = text.trim_start_matches('\u{feff}');
    let is_json =
        text.trim_start().strip_prefix('{').is_some_and(|inside| inside.trim_start().starts_with('"'));
    let verdicts = if is_json { judge_json(text, &cases, is_selection)? } else { judge_maps(text, &cases)? };
    let answered = verdicts.iter().counts_by(|verdict| verdict.puzzle);
    match cases.iter().find(|(_, case)| !answered.contains_key(&case.place)) {
        Some((number, _)) => {
            let remedy = "give a map or the JSON of `solve` for each puzzle, or pick one with --puzzle";
            Err(Error::invalid(format!("there is no answer to puzzle {number}"), remedy)
                .at(lines(text).count().max(1), 1))
        }
        None => Ok(verdicts),
    }
}

struct Case<'a> {
    place: usize,
    puzzle: &'a Puzzle,
    assumptions: Assumptions,
}

/// By the puzzles' numbers.
type Cases<'a> = BTreeMap<usize, Case<'a>>;

/// What a line of JSON may hold, whatever its puzzle.
#[derive(Deserialize)]
struct Record {
    puzzle: Option<usize>,
    solution: Option<serde_json::Value>,
    cost: Option<Box<RawValue>>,
    optimal: Option<bool>,
    /// Only a closing line has this and what follows.
    solutions: Option<IgnoredAny>,
    complete: Option<bool>,
    bound: Option<IgnoredAny>,
    proof: Option<NamedProof>,
}

/// Asks the puzzle's checker, which shares no code with the engines.
pub(super) fn check<K: Kind>(kind: &K, parts: &[K::Part], assumptions: &Assumptions) -> Result<()> {
    kind.check(parts)?;
    if assumptions.is_empty() {
        return Ok(());
    }
    let options = kind.encoding().all_options(parts);
    assumptions.check(|option| options.contains(&option))
}

fn judge_json(text: &str, cases: &Cases, is_selection: bool) -> Result<Vec<Verdict>> {
    let records = || json::values::<Record>(text, REMEDY);
    // One puzzle's answers fit one puzzle, whatever number it had when they were printed.
    let are_of_one = || records().map_while(Result::ok).map(|(_, record)| record.puzzle).all_equal();
    let only = cases.keys().exactly_one().ok().filter(|_| are_of_one());
    let mut verdicts = Vec::new();
    for record in records() {
        let (start, record) = record?;
        let is_closing = record.solutions.is_some() && record.proof.is_none();
        let foreign = || {
            locate_in(
                text,
                Error::invalid("this answers a puzzle that is not in the source", REMEDY),
                start..start + 1,
            )
        };
        let Some(case) = cases.get(&only.copied().or(record.puzzle).unwrap_or(1)) else {
            if is_selection || is_closing {
                continue;
            }
            return Err(foreign());
        };
        match with_kind!(case.puzzle, |kind| case.judge(kind, &record, text, start))? {
            Some(verdict) => verdicts.push(verdict),
            None if record.solution.is_some() => return Err(foreign()),
            None => {
                if let Some(latest) = verdicts.last_mut().filter(|latest| latest.puzzle == case.place) {
                    latest.unverified.extend(
                        record.complete.filter(|&is| is).map(|_| "the number of solutions is as stated"),
                    );
                    latest.unverified.extend(record.bound.map(|_| "the bound holds"));
                }
            }
        }
    }
    Ok(verdicts)
}

impl Case<'_> {
    fn judge_parts<K: Kind>(&self, kind: &K, parts: &[K::Part]) -> Verdict {
        let outcome = check(kind, parts, &self.assumptions);
        let solution = (outcome.is_ok() && kind.has_costs()).then(|| {
            let encoding = kind.encoding();
            let (problem, options) = (encoding.problem(), encoding.all_options(parts));
            (
                problem.in_cost_units(problem.cost_of(&options)),
                options.into_iter().map(OptionId::index).collect(),
            )
        });
        Verdict { solution, ..Verdict::new(self.place, outcome) }
    }

    /// `None` if the record, which is at byte `start` of the text, holds neither a solution nor a proof.
    fn judge<K: Kind>(&self, kind: &K, record: &Record, text: &str, start: usize) -> Result<Option<Verdict>> {
        let json = json::values_from::<K::Json>(start, limits::TEXT, text, REMEDY).next().transpose()?;
        let Some(parts) = json.and_then(|(_, json)| kind.parts_in(json)) else {
            let outcome = |proof: &NamedProof| proof.check(kind.encoding().problem(), &self.assumptions);
            let verdict = |proof| Verdict { is_proof: true, ..Verdict::new(self.place, outcome(proof)) };
            return Ok(record.proof.as_ref().map(verdict));
        };
        let mut verdict = self.judge_parts(kind, &parts);
        if let Some(stated) = record.cost.as_ref().filter(|_| verdict.outcome.is_ok()) {
            let cost = verdict.solution().map_or(Decimal::default(), |(cost, _)| cost);
            if stated.get().parse() != Ok(cost) {
                verdict.outcome = Err(Error::wrong_answer(format!("it costs {cost}, not {stated}")));
            }
        }
        if record.optimal == Some(true) {
            let is_first = record.solution.as_ref().is_none_or(|number| number == 1);
            verdict.unverified.push(if is_first {
                "no solution is cheaper"
            } else {
                "it is the next cheapest"
            });
        }
        Ok(Some(verdict))
    }
}

fn judge_maps(text: &str, cases: &Cases) -> Result<Vec<Verdict>> {
    let (mut verdicts, mut lines) = (Vec::new(), lines(text));
    let mut turns = cases.iter().cycle().take(if cases.len() == 1 { usize::MAX } else { cases.len() });
    // The judge's output repeats each layout before its maps.
    let mut restated = None;
    while let Some((&number, case)) = restated.or_else(|| turns.next()) {
        let restatement = cases.range(number..).take(2).find_map(|candidate| {
            let mut rest = lines.clone();
            with_kind!(candidate.1.puzzle, |kind| kind.is_restated_in(&mut rest)).then_some((candidate, rest))
        });
        if let Some((candidate, rest)) = restatement {
            (restated, lines) = (Some(candidate), rest);
            continue;
        }
        verdicts.push(with_kind!(case.puzzle, |kind| match kind.read_map(&mut lines) {
            Ok(None) => return Ok(verdicts),
            Ok(Some(parts)) => case.judge_parts(kind, &parts),
            Err(fault) if fault.kind() == ErrorKind::WrongAnswer => Verdict::new(case.place, Err(fault)),
            Err(error) => return Err(error),
        }));
    }
    match lines.find(|line| row::rows(line.text).next().is_some()) {
        Some(line) => {
            let error = Error::invalid("there are more maps than puzzles", "give one map for each");
            Err(line.locate(error, line.text.trim()))
        }
        None => Ok(verdicts),
    }
}
