//! Solves, counts or explains each puzzle of a file, and tells of each result as it comes.

use std::ops::ControlFlow;

use gavotte::{BoardDrawing, Explanation, Found, Model, PackingDrawing, Puzzle, Report, Solver};
use itertools::Itertools;
use js_sys::Function;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::fault::Fault;
use crate::solver;
use crate::source::Reading;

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
    /// For a matrix, the text lists the options. A cost may have more digits than a number keeps.
    Solution {
        text: String,
        svg: Option<String>,
        cost: Option<String>,
    },
    /// Whole lines of an explanation.
    Lines {
        text: String,
    },
    /// Without a total, there are more solutions than were asked for, or with costs there may be.
    Outcome {
        total: Option<String>,
        symmetries: Option<String>,
        reason: Option<String>,
        nodes: f64,
        seconds: f64,
    },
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

    fn answer(&self, puzzle: &Puzzle, question: Question) -> Result<(), Fault> {
        let drawn = |text, svg| Finding::Solution { text, svg: Some(svg), cost: None };
        match puzzle {
            Puzzle::Board(board) => {
                self.ask(puzzle, solver(board), question, Explanation::of_board, |bones| {
                    let drawing = BoardDrawing::new(board).bones(bones);
                    drawn(drawing.to_text(), drawing.to_svg())
                })
            }
            Puzzle::Packing(packing) => {
                self.ask(puzzle, solver(packing), question, Explanation::of_packing, |pieces| {
                    let drawing = PackingDrawing::new(packing).pieces(pieces);
                    drawn(drawing.to_text(), drawing.to_svg())
                })
            }
            Puzzle::Matrix(problem) => {
                self.ask(puzzle, solver(&**problem), question, Explanation::of_problem, |options| {
                    let mut lines = options
                        .iter()
                        .map(|&option| format!("{}: {}", option.index() + 1, problem.describe(option)));
                    let cost = problem.has_costs().then(|| problem.cost_of(options).to_string());
                    Finding::Solution { text: lines.join("\n"), svg: None, cost }
                })
            }
            _ => unreachable!("the page is built with the library that it knows"),
        }
    }

    fn ask<'a, M: Model>(
        &self,
        puzzle: &Puzzle,
        solver: Solver<'a, M>,
        question: Question,
        explain: fn(&Solver<'a, M>) -> Explanation<'a>,
        show: impl Fn(&[M::Part]) -> Finding,
    ) -> Result<(), Fault> {
        let report = match question {
            Question::Explain => {
                return explain(&solver)
                    .try_for_each(|text| self.tell(Finding::Lines { text: text.to_owned() }));
            }
            Question::Count { distinct } => solver.distinct(distinct).prove(true).count(),
            Question::Solve { limit, distinct } => {
                // One more tells whether these are all, but the next cheapest can take as long again.
                let has_costs = matches!(puzzle, Puzzle::Matrix(problem) if problem.has_costs());
                let (mut found, mut told) = (0, Ok(()));
                let report = solver.distinct(distinct).prove(true).for_each(|parts| {
                    found += 1;
                    if found <= limit {
                        told = self.tell(show(parts));
                    }
                    let wants_more = told.is_ok() && found + u32::from(has_costs) <= limit;
                    if wants_more { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
                told.map(|()| report)?
            }
        };
        self.conclude(puzzle, &report)
    }

    fn conclude(&self, puzzle: &Puzzle, report: &Report) -> Result<(), Fault> {
        if let Some(stop) = report.stop().filter(|&stop| stop != gavotte::Stop::Visitor) {
            return Err(stop.into());
        }
        self.tell(Finding::Outcome {
            total: report.total().map(ToString::to_string),
            symmetries: report.symmetries().map(ToString::to_string),
            reason: report.why_unsolvable(puzzle),
            nodes: report.nodes() as f64,
            seconds: report.elapsed().as_secs_f64(),
        })
    }
}
