//! Looks for the first solution of each part, in rounds of growing effort.
//!
//! One part without a solution settles its cases, however hard the others are. So no part gets long before all have had
//! a try.

use itertools::Itertools;

use super::Parts;
use super::asking::{is_finished, visit_watched};
use crate::engine::{Flow, Halt};
use crate::presolve::Case;
use crate::problem::{OptionId, Problem};
use crate::solver::context::Context;
use crate::solver::watch::CostStanding;
use crate::solver::{Effort, Settings};
use crate::sorting::InOrder;

/// Each round begins anew, with this many times the steps of the last.
const GROWTH: u64 = 4;

/// What is known of a part's solutions, in its own options.
#[derive(Clone, Default)]
pub struct Known {
    /// The first few. With costs they are the cheapest, in order.
    pub solutions: Vec<Vec<OptionId>>,
    pub is_exhausted: bool,
    /// It has a solution, which need not be listed.
    pub is_solvable: bool,
    /// With costs: the cheapest of the others that has been met, and the least that any of them costs.
    pub incumbent: Option<Vec<OptionId>>,
    pub bound: Option<i64>,
    /// Options to begin from while there is no incumbent.
    start: Vec<OptionId>,
}

/// Is told whenever a part has a better incumbent or a higher bound.
pub type PartsWatcher<'w> = &'w mut dyn FnMut(&Screening) -> Flow;

/// When screening has done enough.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Each part of some case has a solution.
    OneCase,
    AllButOnePart,
}

pub struct Screening<'a> {
    parts: &'a Parts,
    pub known: Vec<Known>,
    /// Those that have not been dealt with, and are not known to lack a solution.
    pub cases: Vec<&'a Case>,
    /// Whether to spend a little on a second solution of a part.
    pub wants_second: bool,
    steps: u64,
}

impl<'a> Screening<'a> {
    pub fn new(parts: &'a Parts, settings: &Settings) -> Self {
        Self {
            parts,
            known: vec![Known::default(); parts.decomposition.parts.len()],
            cases: parts.decomposition.cases.iter().collect(),
            wants_second: false,
            steps: settings.tuning.first_round,
        }
    }

    pub fn is_solvable(&self, case: &Case) -> bool {
        case.parts.iter().all(|&part| self.known[part].is_solvable)
    }

    /// The parts of these cases that are not known to have a solution, the smallest first.
    pub fn undecided(&self, cases: &[&Case]) -> Vec<usize> {
        let parts = cases.iter().flat_map(|case| &case.parts).filter(|&&part| !self.known[part].is_solvable);
        parts
            .map(|&part| (self.parts.part(part).options.len(), part))
            .in_order()
            .dedup()
            .map(|(_, part)| part)
            .collect()
    }

    pub fn drop_cases_with(&mut self, part: usize) {
        self.cases.retain(|case| !case.parts.contains(&part));
    }

    /// False if the question's own effort is spent first.
    pub fn reach(&mut self, context: &mut Context, goal: Goal) -> Flow<bool> {
        loop {
            let undecided = self.undecided(&self.cases);
            let is_reached = match goal {
                Goal::OneCase => {
                    self.cases.is_empty() || self.cases.iter().any(|case| self.is_solvable(case))
                }
                Goal::AllButOnePart => undecided.len() <= 1,
            };
            if is_reached {
                return Ok(true);
            }
            if !self.round(context, &undecided, undecided.len() == 1, &mut |_| Ok(()))? {
                return Ok(false);
            }
        }
    }

    /// Gives each of these parts a look, until one turns out to have no solution. A part that everything waits for gets all
    /// the effort that the question has. False if they have all had that, and none has been decided.
    pub fn round(
        &mut self,
        context: &mut Context,
        parts: &[usize],
        is_awaited: bool,
        watcher: PartsWatcher,
    ) -> Flow<bool> {
        let most = context.settings.effort.most_steps();
        let steps = if is_awaited { most } else { self.steps.min(most) };
        for &part in parts {
            self.look(context, part, 1, Effort::within(steps), watcher)?;
            if self.known[part].is_exhausted && !self.known[part].is_solvable {
                self.drop_cases_with(part);
                return Ok(true);
            }
        }
        self.steps = self.steps.saturating_mul(GROWTH).min(u64::MAX - 1);
        Ok(steps < most || parts.iter().any(|&part| self.known[part].is_solvable))
    }

    /// Asks for so many of a part's solutions, and adds those that are new.
    pub fn look(
        &mut self,
        context: &mut Context,
        part: usize,
        wanted: usize,
        effort: Effort,
        watcher: PartsWatcher,
    ) -> Flow {
        let (parts, known) = (self.parts, &self.known[part]);
        let problem = &parts.part(part).problem;
        // A look begins anew, but for the best that the earlier ones have met.
        let start = known.incumbent.as_ref().unwrap_or(&known.start).clone();
        let settings =
            Settings { effort, wanted: wanted as u64, start: Some(&start), ..parts.settings(context) };
        let wanted = wanted + usize::from(self.wants_second);
        let mut found = Vec::new();
        let mut keep = |solution: &[OptionId]| {
            found.push(solution.to_vec());
            if found.len() < wanted { Ok(()) } else { Err(Halt::Enough) }
        };
        let mut hear = |standing: &CostStanding| {
            self.known[part].improve(problem, &standing.incumbents, Some(standing.bound));
            watcher(self)
        };
        let report = visit_watched(context, problem, &settings, &mut hear, &mut keep)?;
        let findings = parts.findings_of(context, report);
        self.wants_second &= found.len() < 2;

        let known = &mut self.known[part];
        // Another look may give equally cheap solutions in another order.
        let old: rustc_hash::FxHashSet<_> = known.solutions.iter().collect();
        found.retain(|solution| !old.contains(solution));
        let has_gained = !found.is_empty();
        known.solutions.append(&mut found);
        known.is_solvable |= has_gained;
        known.is_exhausted = findings.stop.is_none();
        known.improve(problem, &findings.incumbents, findings.bound);
        is_finished(&findings).map(drop)
    }

    /// Gives each part its share of some options of the root to begin from.
    pub fn start_from(&mut self, start: &[OptionId]) {
        for (known, part) in self.known.iter_mut().zip(&self.parts.decomposition.parts) {
            known.start = part.lowered(start);
            known.incumbent = Some(known.start.clone()).filter(|own| part.problem.check(own).is_ok());
        }
    }
}

impl Known {
    fn improve(&mut self, problem: &Problem, incumbents: &[Vec<OptionId>], bound: Option<i64>) {
        let incumbents = self.incumbent.take().into_iter().chain(incumbents.first().cloned());
        self.incumbent = incumbents.min_by_key(|solution| problem.cost_of(solution));
        self.bound = self.bound.max(bound);
    }
}
