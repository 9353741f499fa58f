//! Solves, counts or explains each puzzle of a file, and tells of each result as it comes.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gavotte::{Found, Progress, Puzzle, Request, Solution};
use js_sys::{Date, Function};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::MEMORY;
use crate::fault::Fault;
use crate::source::Reading;

const MILLISECONDS_BETWEEN_COUNTS: u64 = 100;

#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Question {
    Solve { limit: u32, distinct: bool },
    Count { distinct: bool },
    Explain,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Finding {
    Warning {
        text: String,
    },
    /// What follows is about the next puzzle.
    Puzzle {
        title: Option<String>,
    },
    Solution(Shown),
    /// Until the first solution: the best so far, and the least that any can cost.
    Incumbent(Shown),
    Bound {
        cost: String,
    },
    /// While a count goes on: there are at least so many solutions. A count up to symmetry may have counted only classes.
    Counted {
        solutions: String,
    },
    /// Whole lines of an explanation.
    Lines {
        text: String,
    },
    #[serde(rename_all = "camelCase")]
    Outcome {
        /// Only if the search was exhausted.
        total: Option<String>,
        /// Whether a solution beyond those shown was seen.
        has_more: bool,
        symmetries: Option<String>,
        reason: Option<String>,
        nodes: f64,
        seconds: f64,
    },
}

/// For a matrix, the text lists the options. A cost may have more digits than a number keeps.
#[derive(Serialize, Tsify)]
pub struct Shown {
    text: String,
    svg: Option<String>,
    cost: Option<String>,
}

impl Shown {
    fn new(puzzle: &Puzzle, solution: &Solution) -> Self {
        Self {
            text: solution.to_text(),
            svg: (!matches!(puzzle, Puzzle::Matrix(_))).then(|| solution.figure("").into_svg()),
            cost: solution.cost().map(|cost| cost.to_string()),
        }
    }
}

#[wasm_bindgen]
pub fn answer(
    text: &str,
    reading: Ts<Reading>,
    question: Ts<Question>,
    #[wasm_bindgen(unchecked_param_type = "(finding: Finding) => void")] listener: &Function,
) -> Result<(), Fault> {
    let (question, listener) = (question.to_rust()?, Listener(listener));
    reading.to_rust()?.visit(text, |found| {
        match found {
            Found::Puzzle(puzzle) => {
                listener.tell(Finding::Puzzle { title: puzzle.title() })?;
                listener.answer(&puzzle, question)?;
            }
            Found::Note(text) => listener.tell(Finding::Warning { text })?,
            _ => {}
        }
        Ok(ControlFlow::Continue(()))
    })
}

struct Listener<'a>(&'a Function);

impl Listener<'_> {
    fn tell(&self, finding: Finding) -> Result<(), Fault> {
        let told = self.0.call1(&JsValue::NULL, &finding.into_ts()?.js_value());
        told.map(drop).map_err(|_| Fault::new("a result could not be handed to the page", None))
    }

    /// A stop ends the worker, so what it is to keep of a count must have been told before.
    fn progress(&self) -> Progress {
        let (function, last_told) = (self.0.clone(), AtomicU64::new(Date::now() as u64));
        Progress::with_listener(move |progress| {
            let now = Date::now() as u64;
            if now.abs_diff(last_told.load(Relaxed)) >= MILLISECONDS_BETWEEN_COUNTS {
                last_told.store(now, Relaxed);
                let solutions = progress.solutions().to_string();
                // The count is right without it, and the outcome will meet the same failure.
                let _ = Listener(&function).tell(Finding::Counted { solutions });
            }
        })
    }

    fn answer(&self, puzzle: &Puzzle, question: Question) -> Result<(), Fault> {
        let (question, distinct) = match question {
            Question::Solve { limit, distinct } => (gavotte::Question::Solve(limit.into()), distinct),
            Question::Count { distinct } => (gavotte::Question::Count, distinct),
            Question::Explain => (gavotte::Question::Explain, false),
        };
        let progress = (question == gavotte::Question::Count).then(|| self.progress());
        let mut request = Request::new(question);
        request.progress = progress.as_ref();
        request.distinct = distinct;
        request.looks_for_more = true;
        request.prove = true;
        request.threads = 1;
        request.memory = MEMORY;

        let mut shown = 0;
        let answer = puzzle.ask(&request, |finding| match finding {
            gavotte::Finding::Solution(solution) => {
                shown = solution.number();
                self.tell(Finding::Solution(Shown::new(puzzle, &solution)))
            }
            gavotte::Finding::Incumbent(best) => self.tell(Finding::Incumbent(Shown::new(puzzle, &best))),
            gavotte::Finding::Bound(cost) => self.tell(Finding::Bound { cost: cost.to_string() }),
            gavotte::Finding::Lines(text) => self.tell(Finding::Lines { text: text.to_owned() }),
            _ => Ok(()),
        })?;
        if let Some(stop) = answer.stop() {
            return Err(stop.into());
        }
        let Some(report) = answer.report() else { return Ok(()) };
        self.tell(Finding::Outcome {
            total: report.total().map(ToString::to_string),
            has_more: *report.found() > shown.into(),
            symmetries: report.symmetries().map(ToString::to_string),
            reason: report.why_unsolvable(puzzle),
            nodes: report.nodes() as f64,
            seconds: report.elapsed().as_secs_f64(),
        })
    }
}
