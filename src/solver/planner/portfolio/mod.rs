//! The hunt for the first solutions, or for the reason why there are none.
//!
//! No method wins everywhere, and each wins some problems a thousandfold. So they take turns, measured in work and
//! never by the clock. Each is set up when its first turn comes, and easy problems end before most have had one.

mod sweep;
#[cfg(test)]
mod tests;
mod trees;
mod turns;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use trees::Declared;
pub use trees::heuristic;
pub use turns::Kind;
use turns::{Member, Turns};

use super::restarts::{Attempts, Style};
use super::{Planner, Root};
use crate::count::Count;
use crate::engine::dense::Dense;
use crate::engine::learning::{Formula, Learner, Literal};
use crate::engine::repair::Repair;
use crate::engine::sparse::State;
use crate::engine::{Budget, Flow, Run, Signals, Technique, Visitor, backtrack};
use crate::presolve::Prover;
use crate::problem::{OptionId, Proof};
use crate::solver::{Engine, Settings};
use crate::split::{Cube, Decision, orbits};

/// The learner is confined to the cubes of a cut only if they are no more than this.
const MOST_CUBES_FOR_LEARNING: usize = 1024;
const PROMOTION: f64 = 3.0;
const MOST_STEPS_FOR_A_CUT: u64 = 1 << 30;
/// Once there is a solution, what is left to do is mostly to exhaust the tree.
const SHARE_OF_RESTARTS_AFTERWARDS: f64 = 0.25;

pub struct Portfolio<'a> {
    members: Members<'a>,
    turns: Turns,
    /// The solutions so far, each ascending.
    pub found: FxHashSet<Vec<OptionId>>,
    /// What the search that finds the first goes on within.
    onward: Budget,
}

struct Members<'a> {
    root: State<'a>,
    dense: Dense,
    /// One of each class, while no solution is known; else just the root.
    cubes: Vec<Cube>,
    prover: Prover<'a>,
    proof: Option<Proof>,
    declared: Option<Declared<'a>>,
    weighted: Option<Attempts<'a>>,
    urgent: Option<Attempts<'a>>,
    repair: Option<Repair<'a>>,
    learner: Option<Learner>,
    /// The solutions that the learner has been told of, or has yet to be.
    excluded: Vec<Vec<OptionId>>,
    untold: usize,
}

/// How a turn ended, unless it was for its budget.
enum Turn {
    /// Every solution has been found.
    Exhausted,
    Unfinished,
    /// The member deserves a larger share.
    Promising,
    /// The member has nothing more to offer.
    Retired,
}

impl<'a> Portfolio<'a> {
    /// For a root that has propagated as open.
    pub fn new(root: &Root<'a>, onward: Budget, settings: &Settings) -> Self {
        let (problem, tuning) = (root.state.trail.index.problem, settings.tuning);
        let members = Members {
            root: root.state.clone(),
            dense: root.dense.clone(),
            cubes: vec![Cube::ROOT],
            prover: Prover::new(root.stated),
            proof: None,
            declared: None,
            weighted: None,
            urgent: None,
            repair: None,
            learner: None,
            excluded: Vec::new(),
            untold: 0,
        };
        let turns = Turns::new(
            Kind::of(&root.state, tuning),
            tuning.shortest_turn,
            tuning.turn_steps_per_entry * problem.entry_count() as u64,
        );
        Self { members, turns, found: FxHashSet::default(), onward }
    }

    pub fn spent(&self) -> u64 {
        self.turns.spent
    }

    /// Shows `visitor` new solutions until it has `wanted` in all, which must be few, or has spent more than
    /// `allowance`. True if those found are all there are.
    pub fn hunt(
        &mut self,
        planner: &mut Planner,
        wanted: usize,
        allowance: u64,
        visitor: Visitor,
    ) -> Flow<bool> {
        let (settings, signals) = (planner.settings, planner.signals);
        while self.found.len() < wanted
            && let Some((member, steps)) = self.next_turn(settings).filter(|_| self.spent() <= allowance)
        {
            let (known, mut fresh, mut verdict) = (self.found.len(), Vec::new(), Ok(()));
            let mut show_if_new = |options: &[OptionId]| {
                let solution = options.iter().copied().sorted_unstable().collect_vec();
                if !self.found.insert(solution.clone()) {
                    return Ok(());
                }
                fresh.extend((self.found.len() <= settings.tuning.few_solutions).then_some(solution));
                verdict = visitor(options);
                verdict
            };
            let mut run = Run::new(signals, Some(&mut show_if_new));
            let is_whole = self.members.cubes.len() == 1 && self.members.cubes[0].decisions.is_empty();
            run.keeps_profile = self.onward != Budget::Steps(0);
            run.budget_after_solution =
                (known == 0).then_some(if is_whole { self.onward } else { Budget::Steps(0) });
            let turn = run.within(Budget::Steps(steps), |run| {
                self.members.take_turn(member, steps, settings, signals, run)
            });
            self.turns.book(member, run.steps(), run.work.nodes);
            planner.work.absorb(&run.work);
            // What exhausts one cube of each class has seen only some of the solutions.
            let is_exhausted = matches!(turn, Ok(Some(Turn::Exhausted)))
                && (is_whole || self.found.is_empty() || member.is_unconfined());
            if is_exhausted || self.found.len() > known {
                planner.method = member.method();
            }
            match turn? {
                Some(Turn::Retired) => self.turns.scale(member, 0.0),
                Some(Turn::Promising) => self.turns.scale(member, PROMOTION),
                _ => {}
            }
            if is_exhausted {
                planner.proof = self.members.proof.take();
                (!is_whole && !member.is_unconfined())
                    .then(|| planner.work.note(Technique::SymmetricRefutation));
                return Ok(true);
            }
            if known == 0 && !self.found.is_empty() {
                self.stop_refuting(is_whole);
            }
            self.members.untold += fresh.len();
            self.members.excluded.append(&mut fresh);
            verdict?;
        }
        Ok(false)
    }

    fn next_turn(&self, settings: &Settings) -> Option<(Member, u64)> {
        let entries = self.members.root.trail.index.problem.entry_count() as u64;
        let first = settings.tuning.first_turn + 24 * settings.tuning.turn_steps_per_entry * entries;
        if self.members.declared.is_none() { Some((Member::Declared, first)) } else { self.turns.next() }
    }

    fn stop_refuting(&mut self, is_whole: bool) {
        use Member::*;
        [FileOrder, Weights, Repair, Symmetry, Sweep]
            .into_iter()
            .for_each(|member| self.turns.scale(member, 0.0));
        [Weighted, Urgent]
            .into_iter()
            .for_each(|member| self.turns.scale(member, SHARE_OF_RESTARTS_AFTERWARDS));
        if !is_whole {
            self.members.confine_to(vec![Cube::ROOT]);
        }
    }
}

impl Member {
    /// What a report calls it.
    fn method(self) -> &'static str {
        match self {
            Self::FileOrder => Engine::Backtrack.name(),
            Self::Weights => "weights",
            Self::Repair => "repair",
            Self::Learning => "learning",
            Self::Sweep => "fronts",
            Self::Declared | Self::Weighted | Self::Urgent | Self::Symmetry => Engine::Bits.name(),
        }
    }

    /// Whether it searches the whole problem even after a cut by symmetry.
    fn is_unconfined(self) -> bool {
        !matches!(self, Self::Declared | Self::Learning)
    }
}

impl Members<'_> {
    fn take_turn(
        &mut self,
        member: Member,
        steps: u64,
        settings: &Settings,
        signals: &Signals,
        run: &mut Run,
    ) -> Flow<Turn> {
        let (root, dense, tuning) = (&self.root, &self.dense, settings.tuning);
        let (problem, exhausted) = (root.trail.index.problem, |()| Turn::Exhausted);
        match member {
            Member::Declared => self
                .declared
                .get_or_insert_with(|| Declared::new(root, dense, tuning))
                .search(steps, run)
                .map(exhausted),
            Member::FileOrder => {
                let flow = backtrack::search(problem, run);
                (run.found > 0).then(|| run.work.note(Technique::FileOrder));
                flow.map(exhausted)
            }
            Member::Weighted => {
                let attempts =
                    self.weighted.get_or_insert_with(|| Attempts::new(root, dense, Style::Weighted, tuning));
                attempts.search(steps, run).map(exhausted)
            }
            Member::Urgent => {
                let attempts =
                    self.urgent.get_or_insert_with(|| Attempts::new(root, dense, Style::Urgent, tuning));
                attempts.search(steps, run).map(exhausted)
            }
            Member::Repair => {
                let solution = self.repair.get_or_insert_with(|| Repair::new(&root.trail)).search(run)?;
                run.solution(&solution).map(|()| Turn::Retired)
            }
            Member::Learning => match self.learner(tuning.conflicts_before_restarting).next_solution(run)? {
                Some(solution) => run.solution(&solution).map(|()| Turn::Unfinished),
                None => Ok(Turn::Exhausted),
            },
            Member::Weights => {
                self.proof = self.prover.look(steps, run)?;
                Ok(if self.proof.is_some() {
                    Turn::Exhausted
                } else if self.prover.is_spent() {
                    Turn::Retired
                } else {
                    Turn::Unfinished
                })
            }
            Member::Symmetry => {
                run.allow(Budget::Unlimited);
                let cut = orbits::cut_within(problem, f64::MAX, steps.min(MOST_STEPS_FOR_A_CUT), run)?;
                let is_complete = cut.symmetries.is_some() && run.steps() < steps / 2;
                let is_better =
                    orbits::gain(&cut.cubes) > 1.5 * orbits::gain(&self.cubes) || cut.cubes.is_empty();
                if is_better {
                    self.confine_to(cut.cubes);
                }
                Ok(match () {
                    _ if is_complete || cut.symmetries == Some(Count::ONE) => Turn::Retired,
                    _ if is_better => Turn::Promising,
                    _ => Turn::Unfinished,
                })
            }
            Member::Sweep => sweep::refute(root.clone(), dense, steps, settings, signals, run),
        }
    }

    fn confine_to(&mut self, cubes: Vec<Cube>) {
        self.declared.iter_mut().for_each(|declared| declared.begin(&cubes));
        let is_fit = |cubes: &[Cube]| cubes.len() <= MOST_CUBES_FOR_LEARNING;
        if is_fit(&cubes) {
            (self.learner, self.untold) = (None, self.excluded.len());
        }
        self.cubes = cubes;
    }

    fn learner(&mut self, patience: u64) -> &mut Learner {
        let learner = self.learner.get_or_insert_with(|| {
            let mut formula = Formula::new(&self.root);
            if self.cubes.len() <= MOST_CUBES_FOR_LEARNING {
                formula.require_any(self.cubes.iter().map(|cube| literals(cube, &self.root)));
            }
            Learner::new(formula, patience)
        });
        let untold = &self.excluded[self.excluded.len() - std::mem::take(&mut self.untold)..];
        untold.iter().for_each(|solution| learner.exclude(solution));
        learner
    }
}

/// What holds in a cube.
fn literals(cube: &Cube, root: &State) -> Vec<Literal> {
    let literals = cube.decisions.iter().flat_map(|decision| match decision {
        Decision::Take { option, .. } => vec![Literal::of(*option)],
        Decision::LeaveOut { item, options } => {
            let column = root.trail.index.column(*item).iter().flat_map(|word| word.options());
            column.filter(|option| options.contains(option)).map(|option| !Literal::of(option)).collect()
        }
    });
    literals.collect()
}
