//! Follows the library's traces of the two engines, and says what the page is to show after any step.

use gavotte::{OptionId, Problem, Step, Trace};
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
    Choose {
        item: usize,
        options: Vec<usize>,
    },
    /// If the item has room for more, some options are removed only because they were `tried` before.
    Take {
        option: usize,
        removed: Vec<usize>,
        tried: Vec<usize>,
    },
    Close {
        item: usize,
        removed: Vec<usize>,
    },
    Filter {
        removed: Vec<usize>,
    },
    BrokenSum,
    Solution,
    Undo {
        option: usize,
        restored: Vec<usize>,
    },
    End,
}

#[derive(Clone, Serialize, Tsify)]
pub struct Frame {
    event: Event,
    steps: f64,
    nodes: f64,
    solutions: f64,
    /// At the end, when the search has taken everything back, these are the lane's `furthest`.
    taken: Vec<usize>,
    /// The options that are unlinked.
    gone: Vec<usize>,
}

/// Steps between the copies that are kept of a lane, so that a step back need not start again.
const STEPS_BETWEEN_COPIES: f64 = 5000.0;

#[derive(Clone)]
struct Lane {
    trace: Trace,
    frame: Frame,
    /// The options of the latest chosen item, if it can have several.
    siblings: Vec<usize>,
    /// For each option taken: how many had gone before, and its siblings.
    marks: Vec<(usize, Vec<usize>)>,
    /// The latest solution, or while there is none, the most options that have been taken at once.
    furthest: Vec<usize>,
}

#[wasm_bindgen]
pub struct Watch {
    problem: Problem,
    scene: Scene,
    lanes: [Lane; 2],
    /// The latest two of each.
    copies: [Vec<Lane>; 2],
}

#[wasm_bindgen]
impl Watch {
    /// Of the first puzzle in the text.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, reading: Ts<Reading>) -> Result<Self, Fault> {
        let (puzzle, warnings) = reading.to_rust()?.first(text)?;
        let (scene, problem) = Scene::of(&puzzle, warnings)?;
        let lanes = [Engine::Links, Engine::Backtrack].map(|engine| Lane::new(&problem, engine));
        Ok(Self { problem, scene, lanes, copies: Default::default() })
    }

    pub fn scene(&self) -> Result<Ts<Scene>, Fault> {
        Ok(self.scene.into_ts()?)
    }

    /// Goes to the frame after so many steps, or to a solution on the way.
    pub fn seek(
        &mut self,
        engine: Ts<Engine>,
        steps: f64,
        stops_at_solution: bool,
    ) -> Result<Ts<Frame>, Fault> {
        let engine = engine.to_rust()?;
        let (lane, copies) = (&mut self.lanes[engine as usize], &mut self.copies[engine as usize]);
        if steps < lane.frame.steps {
            copies.retain(|copy| copy.frame.steps <= steps);
            *lane = copies.last().cloned().unwrap_or_else(|| Lane::new(&self.problem, engine));
        }
        while lane.frame.steps < steps && lane.frame.event != Event::End {
            lane.advance(&self.problem);
            if lane.frame.steps % STEPS_BETWEEN_COPIES == 0.0 {
                *copies = copies.pop().into_iter().chain([lane.clone()]).collect();
            }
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
        Self { trace, frame, siblings: Vec::new(), marks: Vec::new(), furthest: Vec::new() }
    }

    fn advance(&mut self, problem: &Problem) {
        let frame = &mut self.frame;
        frame.steps += 1.0;
        frame.event = match self.trace.next() {
            None => {
                frame.taken.clone_from(&self.furthest);
                Event::End
            }
            Some(Step::Choose { item, options, .. }) => {
                let options = places(options);
                self.siblings = if *problem.bounds(item).end() > 1 { options.clone() } else { Vec::new() };
                Event::Choose { item: item.index(), options }
            }
            Some(Step::Take { option, removed, .. }) => {
                let (option, removed) = (option.index(), places(removed));
                let was_tried = |&other: &usize| other < option && self.siblings.contains(&other);
                let tried = removed.iter().copied().filter(was_tried).collect();
                frame.nodes += 1.0;
                frame.taken.push(option);
                if frame.solutions == 0.0 && frame.taken.len() > self.furthest.len() {
                    self.furthest.clone_from(&frame.taken);
                }
                self.marks.push((frame.gone.len(), std::mem::take(&mut self.siblings)));
                Event::Take { option, removed, tried }
            }
            Some(Step::Close { item, removed, .. }) => {
                Event::Close { item: item.index(), removed: places(removed) }
            }
            Some(Step::Filter { removed, .. }) => Event::Filter { removed: places(removed) },
            Some(Step::BrokenSum) => Event::BrokenSum,
            Some(Step::Solution) => {
                frame.solutions += 1.0;
                self.furthest.clone_from(&frame.taken);
                Event::Solution
            }
            Some(Step::Undo { option, .. }) => {
                let (gone_before, siblings) = self.marks.pop().unwrap_or_default();
                self.siblings = siblings;
                frame.taken.pop();
                Event::Undo { option: option.index(), restored: frame.gone.split_off(gone_before) }
            }
            Some(_) => return,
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
