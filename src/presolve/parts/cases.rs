//! A problem as a sum of products: a few decisions give its cases, and each case falls into parts.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::separator::separators;
use super::{Costs, Part};
use crate::engine::sparse::{State, Status};
use crate::engine::{Budgeted, Run, Technique};
use crate::presolve::recast::recast;
use crate::presolve::residual;
use crate::problem::OptionId;

const MOST_CASES: usize = 64;
/// About the steps for each entry of the matrix that finding its parts takes.
const STEPS_PER_ENTRY: u64 = 16;

/// Each solution is in one case, and is that case's options with one solution of each of its parts.
#[derive(Default)]
pub struct Decomposition {
    pub cases: Vec<Case>,
    /// Cases may share a part. The numbers of its items mean nothing here.
    pub parts: Vec<Part>,
}

pub struct Case {
    pub taken: Vec<OptionId>,
    pub parts: Vec<usize>,
}

impl Decomposition {
    /// Without any decision, for a state that has just propagated as open.
    pub fn of(state: &State, costs: Costs) -> Self {
        let parts = parts_below(state, costs);
        Self {
            cases: vec![Case { taken: state.trail.chosen.clone(), parts: (0..parts.len()).collect() }],
            parts,
        }
    }

    /// By deciding a few options, unless that leaves most of the problem in one piece or makes it `growth` times as large.
    pub fn by_separator(root: &State, costs: Costs, growth: f64, run: &mut Run) -> Budgeted<Option<Self>> {
        let whole = Self::of(root, None);
        let [part] = &whole.parts[..] else { return Ok(None) };
        for separator in separators(&part.problem, run)? {
            let separator = part.lifted(&separator).collect_vec();
            let mut cases = Cases {
                found: Self::default(),
                known: FxHashMap::default(),
                costs,
                options: part.options.len(),
            };
            let is_found = cases.add_below(&mut root.clone(), &separator, run)?;
            if is_found && cases.found.size() as f64 <= growth * whole.size() as f64 {
                run.work.note(Technique::Separator);
                return Ok(Some(cases.found));
            }
        }
        Ok(None)
    }

    /// The entries of all its parts.
    pub fn size(&self) -> usize {
        self.parts.iter().map(|part| part.problem.entry_count()).sum()
    }
}

/// Whether some options are too few to matter beside all of them.
fn is_little(some: usize, all: usize) -> bool {
    8 * some < all
}

fn parts_below(state: &State, costs: Costs) -> Vec<Part> {
    let live = state.trail.live_options().collect_vec();
    let costs = costs.map(|costs| live.iter().map(|option| costs[option.index()]).collect_vec());
    let rest = residual(state);
    let mut parts = Part::all_of(&recast(&rest).unwrap_or(rest), costs.as_deref());
    parts.iter_mut().flat_map(|part| &mut part.options).for_each(|option| *option = live[option.index()]);
    parts
}

struct Cases<'a> {
    found: Decomposition,
    /// The last part that has each list of options.
    known: FxHashMap<Vec<OptionId>, usize>,
    costs: Costs<'a>,
    /// Those of the root.
    options: usize,
}

impl Cases<'_> {
    /// Decides these options in every way. False if there are too many ways, or if one leaves a large problem that has not fallen apart.
    fn add_below(&mut self, state: &mut State, undecided: &[OptionId], run: &mut Run) -> Budgeted<bool> {
        let status = state.propagate_without_blame(run)?;
        let next = undecided.iter().position(|&option| state.trail.is_live(option));
        match (status, next) {
            (Status::Conflict, _) => Ok(true),
            (Status::Open, Some(place)) => {
                let (mark, option, rest) = (state.trail.mark(), undecided[place], &undecided[place + 1..]);
                state.trail.choose(option);
                if !self.add_below(state, rest, run)? {
                    return Ok(false);
                }
                state.undo(&mark);
                state.trail.rule_out(option);
                self.add_below(state, rest, run)
            }
            (Status::Open, None) => {
                run.pace(STEPS_PER_ENTRY * state.trail.index.problem.entry_count() as u64)?;
                Ok(self.add(state, parts_below(state, self.costs)))
            }
            (Status::Solved, _) => Ok(self.add(state, Vec::new())),
        }
    }

    fn add(&mut self, state: &State, parts: Vec<Part>) -> bool {
        let live = state.trail.live_count();
        let is_parted = is_little(live, self.options)
            || parts.iter().all(|part| !is_little(live - part.options.len(), live));
        let all = &mut self.found.parts;
        let number = |part: Part| match self.known.get(&part.options) {
            Some(&number) if all[number].problem == part.problem => number,
            _ => {
                self.known.insert(part.options.clone(), all.len());
                all.push(part);
                all.len() - 1
            }
        };
        let parts = parts.into_iter().map(number).collect();
        self.found.cases.push(Case { taken: state.trail.chosen.clone(), parts });
        is_parted && self.found.cases.len() <= MOST_CASES
    }
}
