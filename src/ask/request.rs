//! A question with all its settings, as plain data.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use itertools::Itertools;

use super::check::check;
use crate::error::{Error, Result};
use crate::kinds::{Encodes, Kind, Puzzle, with_kind};
use crate::problem::{Assumptions, OptionId};
use crate::solver::{Engine, Progress, Settings};
use crate::split::threads;
use crate::text::vocabulary::Vocabulary;

/// What a [`Request`] asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// Up to this many solutions. With costs they are the cheapest, and a search that is stopped goes on to show the best so far.
    Solve(u64),
    /// Each solution, for as long as the visitor goes on. With costs the cheapest come first.
    Each,
    /// This many independent draws, in each of which every solution is equally likely.
    Sample(u64),
    /// The number of solutions.
    Count,
    /// That number, and for each option the solutions that have it.
    Frequencies,
    /// Roughly that number, in about a second or else in the time limit.
    Estimate,
    /// The steps that a person could take, as [lines](crate::Finding::Lines).
    Explain,
    /// The easiest next move and why, or what to take back.
    Hint,
    /// The puzzle unsolved, with how hard it is.
    Grade,
}

/// A question about a [`Puzzle`] of any kind, and how to go about it. Start from [`Request::new`], set the fields that
/// matter, and [ask](Puzzle::ask). The methods of [`Solver`](crate::Solver) say more about the fields named like them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Request<'a> {
    /// What is asked.
    pub question: Question,
    /// The puzzle's number among others, from 1. Answers give it, and each number has draws of its own.
    pub number: usize,
    /// Whether to count, or show one solution of, each class of solutions under the symmetries.
    pub distinct: bool,
    /// Whether [`Question::Solve`] goes on to one more solution, to tell if it has shown them all. The look for a second
    /// is short, and with costs there is none.
    pub looks_for_more: bool,
    /// Whether to look for a proof if there is no solution.
    pub prove: bool,
    /// Whether [`Question::Solve`] and [`Question::Each`] look for a minimal [conflict](crate::Report::conflict) then.
    pub conflict: bool,
    /// If a search finds that there is no solution, a second one writes a proof of that to this file. VeriPB checks it against
    /// the [formula](crate::Problem::to_opb) of the matrix [under the assumptions](Puzzle::encode_assuming).
    ///
    /// The file appears only once it is complete, and replaces nothing but another proof. If it cannot be written, or the
    /// second search is [stopped](Error::stop), asking fails. So an [unsolvable](crate::Answer::is_unsolvable) answer has its proof.
    pub certificate: Option<&'a Path>,
    /// With costs, [`Question::Solve`] ends once it has as many solutions as it wants that are this close to the bound:
    /// 0.02 for 2%. Those that are not proved to be the next cheapest [say so](crate::Solution::is_optimal).
    pub gap: f64,
    /// With costs: the [indices](OptionId::index) of a solution's [options](crate::Solution::options), to improve on. It
    /// is an error if they break a rule or the assumptions.
    pub start: Option<&'a [usize]>,
    /// The [indices](OptionId::index) of options that a solution must have.
    pub with: &'a [usize],
    /// Those of options that it must lack.
    pub without: &'a [usize],
    /// What a player has laid, such as `3-5 on r1c1 r1c2`, `7 in r5c2` or `L on r1c1 r1c2 r2c1`.
    pub placed: &'a [String],
    /// Decides the draws, and otherwise varies the order of the solutions.
    pub seed: Option<u64>,
    /// The way of searching.
    pub engine: Engine,
    /// All cores by default.
    pub threads: usize,
    /// Stops the search after this long.
    pub time_limit: Option<Duration>,
    /// The bytes for the tables of a count.
    pub memory: usize,
    /// Stops the search soon after it is set.
    pub interrupt: Option<&'a AtomicBool>,
    /// Is kept up to date during the search.
    pub progress: Option<&'a Progress>,
    /// Whether texts have a terminal's colour codes.
    pub colour: bool,
}

impl<'a> Request<'a> {
    /// The question about puzzle 1, with nothing assumed and the settings of a new [`Solver`](crate::Solver).
    pub fn new(question: Question) -> Self {
        let Settings { engine, threads, memory, .. } = Settings::default();
        Self {
            question,
            number: 1,
            distinct: false,
            looks_for_more: false,
            prove: false,
            conflict: false,
            certificate: None,
            gap: 0.0,
            start: None,
            with: &[],
            without: &[],
            placed: &[],
            seed: None,
            engine,
            threads,
            time_limit: None,
            memory,
            interrupt: None,
            progress: None,
            colour: false,
        }
    }

    /// Refuses what [`Puzzle::ask`] would refuse among the assumptions and in the start. Otherwise it gives a warning, if a glance
    /// shows that the assumptions cannot hold, or if a gap has no use.
    pub fn validate(&self, puzzle: &Puzzle) -> Result<Option<String>> {
        let both = self.with.iter().find(|option| self.without.contains(option));
        let both = both.map(|option| format!("option {} is assumed both in and out", option + 1));
        // A hint and an explanation say what is wrong with the placed parts themselves.
        let is_told = matches!(self.question, Question::Hint | Question::Explain);
        let broken = with_kind!(puzzle, |kind| {
            let (_, placed) = self.givens(kind)?;
            if self.start.is_some() {
                self.start_in(kind, &self.assumptions(puzzle)?)?;
            }
            (!placed.is_empty() && !is_told).then(|| kind.broken_by(&placed)).flatten()
        });
        let is_gap_idle = self.gap > 0.0 && !with_kind!(puzzle, |kind| Kind::has_costs(kind));
        let idle_gap =
            is_gap_idle.then(|| format!("puzzle {} has no costs, so the gap changes nothing", self.number));
        Ok(both.or(broken.map(|rule| format!("puzzle {}: {rule}", self.number))).or(idle_gap))
    }

    pub(super) fn is_count(&self) -> bool {
        matches!(self.question, Question::Count | Question::Frequencies | Question::Estimate)
    }

    pub(super) fn is_listing(&self) -> bool {
        matches!(self.question, Question::Solve(_) | Question::Each)
    }

    /// All the options of the start, which the kind's checker has accepted.
    pub(super) fn start_in<K: Kind>(
        &self,
        kind: &K,
        assumptions: &Assumptions,
    ) -> Result<Option<Vec<OptionId>>> {
        let Some(indices) = self.start.filter(|_| self.is_listing()) else { return Ok(None) };
        let refusal = |reason: &str, remedy| {
            Error::invalid(format!("no start for puzzle {}: {reason}", self.number), remedy)
        };
        if !kind.has_costs() {
            return Err(refusal(
                "it has no costs",
                "leave out the start, which only begins a search for the cheapest",
            ));
        }
        let (encoding, remedy) = (kind.encoding(), "give a solution that keeps the assumptions");
        if let Some(index) = indices.iter().find(|&&index| index >= encoding.problem().options().len()) {
            return Err(refusal(&format!("there is no option {}", index.saturating_add(1)), remedy));
        }
        let parts = encoding.parts(&indices.iter().copied().map(OptionId::new).collect_vec());
        check(kind, &parts, assumptions).map_err(|error| refusal(error.message(), remedy))?;
        Ok(Some(encoding.all_options(&parts)))
    }

    /// The options that are assumed by their indices, and the placed parts, which may break any rule.
    pub(super) fn givens<K: Kind>(&self, kind: &K) -> Result<(Assumptions, Vec<K::Part>)> {
        if let Some(&highest) = self.with.iter().chain(self.without).max() {
            let options = kind.encoding().problem().options().len();
            if highest >= options {
                let message = format!("puzzle {} has no option {}", self.number, highest.saturating_add(1));
                return Err(Error::invalid(
                    message,
                    format!("give a number from 1 to {options}; `encode` prints them in order"),
                ));
            }
        }
        let read = |text: &String| {
            kind.read_placed(text).map_err(|error| {
                let message =
                    format!("`{text}` cannot be placed in puzzle {}: {}", self.number, error.message());
                Error::invalid(message, error.remedy().unwrap_or_default())
            })
        };
        let with = self.with.iter().copied().map(OptionId::new).fold(Assumptions::new(), Assumptions::with);
        let assumptions = self.without.iter().copied().map(OptionId::new).fold(with, Assumptions::without);
        Ok((assumptions, self.placed.iter().map(read).try_collect()?))
    }

    /// All that is assumed, as options.
    pub(super) fn assumptions(&self, puzzle: &Puzzle) -> Result<Assumptions> {
        with_kind!(puzzle, |kind| {
            let (assumptions, placed) = self.givens(kind)?;
            Ok(if placed.is_empty() { assumptions } else { kind.encoding().assuming(assumptions, &placed) })
        })
    }

    pub(super) fn settings<'b>(&self, assumptions: &'b Assumptions) -> Settings<'b>
    where
        'a: 'b,
    {
        Settings {
            engine: self.engine,
            threads: threads::usable(self.threads),
            time_limit: self.time_limit,
            memory: self.memory,
            interrupt: self.interrupt,
            progress: self.progress,
            is_distinct: self.distinct,
            wants_proof: self.prove,
            wants_conflict: self.conflict && self.is_listing(),
            gap: if matches!(self.question, Question::Solve(_)) { self.gap } else { 0.0 },
            assumptions,
            seed: self.seed,
            ..Settings::on_threads(1)
        }
    }
}
