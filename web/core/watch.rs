//! Follows the library's traces of the two engines, and says what the page is to show after any step.

use std::ops::ControlFlow;

use gavotte::{Found, OptionId, Problem, Step, Trace};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::fault::Fault;
use crate::scene::Scene;
use crate::source::Reading;

#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Links,
    Backtrack,
}

/// The latest step, with items and options by their places in the scene.
#[derive(Clone, PartialEq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Event {
    Start,
    Choose { item: usize, options: Vec<usize> },
    Take { option: usize, removed: Vec<usize> },
    Close { item: usize, removed: Vec<usize> },
    Filter { removed: Vec<usize> },
    BrokenSum,
    Solution,
    Undo { option: usize, restored: Vec<usize> },
    End,
}

#[derive(Clone, Serialize, Tsify)]
pub struct Frame {
    event: Event,
    steps: f64,
    nodes: f64,
    solutions: f64,
    taken: Vec<usize>,
    /// The options that are unlinked.
    gone: Vec<usize>,
}

struct Lane {
    trace: Trace,
    frame: Frame,
    /// For each option taken, how many had gone before.
    marks: Vec<usize>,
}

#[wasm_bindgen]
pub struct Watch {
    problem: Problem,
    scene: Scene,
    lanes: [Lane; 2],
}

#[wasm_bindgen]
impl Watch {
    /// Of the first puzzle in the text.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8], reading: Ts<Reading>) -> Result<Self, Fault> {
        let mut first = None;
        reading.to_rust()?.visit(bytes, |found| {
            let Found::Puzzle(puzzle) = found else { return Ok(ControlFlow::Continue(())) };
            first = Some(puzzle);
            Ok(ControlFlow::Break(()))
        })?;
        let (scene, problem) = Scene::of(first.expect("input without a puzzle is an error"))?;
        let lanes = [Engine::Links, Engine::Backtrack].map(|engine| Lane::new(&problem, engine));
        Ok(Self { problem, scene, lanes })
    }

    pub fn scene(&self) -> Result<Ts<Scene>, Fault> {
        Ok(self.scene.into_ts()?)
    }

    /// Goes to the frame after so many steps, or to a solution on the way. To go back, it starts again.
    pub fn seek(
        &mut self,
        engine: Ts<Engine>,
        steps: f64,
        stops_at_solution: bool,
    ) -> Result<Ts<Frame>, Fault> {
        let engine = engine.to_rust()?;
        let lane = &mut self.lanes[engine as usize];
        if steps < lane.frame.steps {
            *lane = Lane::new(&self.problem, engine);
        }
        while lane.frame.steps < steps && lane.frame.event != Event::End {
            lane.advance();
            if stops_at_solution && lane.frame.event == Event::Solution {
                break;
            }
        }
        Ok(lane.frame.into_ts()?)
    }
}

impl Lane {
    fn new(problem: &Problem, engine: Engine) -> Self {
        let trace = match engine {
            Engine::Links => Trace::links(problem.clone()),
            Engine::Backtrack => Trace::backtrack(problem.clone()),
        };
        let (taken, gone) = Default::default();
        let frame = Frame { event: Event::Start, steps: 0.0, nodes: 0.0, solutions: 0.0, taken, gone };
        Self { trace, frame, marks: Vec::new() }
    }

    fn advance(&mut self) {
        let frame = &mut self.frame;
        frame.steps += 1.0;
        frame.event = match self.trace.next() {
            None => Event::End,
            Some(Step::Choose { item, options, .. }) => {
                Event::Choose { item: item.index(), options: places(options) }
            }
            Some(Step::Take { option, removed, .. }) => {
                frame.nodes += 1.0;
                frame.taken.push(option.index());
                self.marks.push(frame.gone.len());
                Event::Take { option: option.index(), removed: places(removed) }
            }
            Some(Step::Close { item, removed, .. }) => {
                Event::Close { item: item.index(), removed: places(removed) }
            }
            Some(Step::Filter { removed, .. }) => Event::Filter { removed: places(removed) },
            Some(Step::BrokenSum) => Event::BrokenSum,
            Some(Step::Solution) => {
                frame.solutions += 1.0;
                Event::Solution
            }
            Some(Step::Undo { option, .. }) => {
                frame.taken.pop();
                Event::Undo {
                    option: option.index(),
                    restored: frame.gone.split_off(self.marks.pop().unwrap_or(0)),
                }
            }
            Some(_) => unreachable!("the page is built with the library that it knows"),
        };
        if let Event::Take { removed, .. } | Event::Close { removed, .. } | Event::Filter { removed } =
            &frame.event
        {
            frame.gone.extend(removed);
        }
    }
}

fn places(options: Vec<OptionId>) -> Vec<usize> {
    options.into_iter().map(OptionId::index).collect()
}
