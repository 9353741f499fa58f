//! The hunt for the first solutions, or for the reason why there are none.
//!
//! No method wins everywhere, and each wins some problems a thousandfold. So they take turns, measured in work and
//! never by the clock. Each is set up when its first turn comes, and easy problems end before most have had one.

mod declared;
mod members;
mod sweep;
#[cfg(test)]
mod tests;
mod turns;

pub use declared::heuristic;
use itertools::Itertools;
use members::{Members, Turn};
use rustc_hash::FxHashSet;
pub use turns::Kind;
use turns::{Member, Turns};

use super::{Planner, Root};
use crate::engine::{Budget, Flow, Run, Technique, Visitor};
use crate::problem::OptionId;
use crate::solver::Settings;
use crate::split::Cube;

const PASSES_OF_THE_FIRST_TURN: u64 = 24;
/// What a member's share is multiplied by when it has got somewhere.
const PROMOTION: f64 = 3.0;
/// Once there is a solution, what is left to do is mostly to exhaust the tree.
const SHARE_OF_RESTARTS_AFTERWARDS: f64 = 0.25;

pub struct Portfolio<'a> {
    members: Members<'a>,
    turns: Turns,
    /// Until it is taken.
    first_turn: Option<u64>,
    /// The solutions so far, each ascending.
    pub found: FxHashSet<Vec<OptionId>>,
    /// What the search that finds the first goes on within.
    onward: Budget,
}

impl<'a> Portfolio<'a> {
    /// For a root that has propagated as open.
    pub fn new(root: &Root<'a>, onward: Budget, settings: &Settings) -> Self {
        let (problem, tuning) = (root.state.trail.index.problem, settings.tuning);
        let pass = tuning.turn_steps_per_entry * problem.entry_count() as u64;
        Self {
            members: Members::new(root),
            turns: Turns::new(Kind::of(&root.state, tuning), tuning.shortest_turn, pass),
            first_turn: Some(tuning.first_turn + PASSES_OF_THE_FIRST_TURN * pass),
            found: FxHashSet::default(),
            onward,
        }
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
        debug_assert!(
            wanted <= settings.tuning.few_solutions.max(2),
            "the learner hears only of the first few"
        );
        while self.found.len() < wanted
            && self.spent() <= allowance
            && let Some((member, steps)) = self.next_turn()
        {
            let (known, mut fresh, mut verdict) = (self.found.len(), Vec::new(), Ok(()));
            let mut show_if_new = |options: &[OptionId]| {
                let solution = options.iter().copied().sorted_unstable().collect_vec();
                if !self.found.insert(solution.clone()) {
                    return Ok(());
                }
                fresh.extend((self.found.len() <= settings.tuning.few_solutions.max(2)).then_some(solution));
                verdict = visitor(options);
                verdict
            };
            let mut run = Run::new(signals, Some(&mut show_if_new));
            let is_whole = self.members.are_unconfined();
            run.keeps_profile = self.onward != Budget::Steps(0);
            run.budget_after_solution =
                (known == 0).then_some(if is_whole { self.onward } else { Budget::Steps(0) });
            let turn = run.within(Budget::Steps(steps), |run| {
                self.members.take_turn(member, steps, settings, signals, run)
            });
            self.turns.book(member, run.steps(), run.work.nodes);
            planner.work.absorb(&run.work);
            // One cube of each class has a solution if the problem has, but it does not have them all.
            let was_confined = !is_whole && member.heeds_cuts();
            let is_exhausted =
                matches!(turn, Ok(Some(Turn::Exhausted))) && (!was_confined || self.found.is_empty());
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
                if was_confined {
                    planner.work.note(Technique::SymmetricRefutation);
                }
                return Ok(true);
            }
            if known == 0 && !self.found.is_empty() {
                self.stop_refuting(is_whole);
            }
            self.members.exclude(fresh);
            verdict?;
        }
        Ok(false)
    }

    fn next_turn(&mut self) -> Option<(Member, u64)> {
        self.first_turn.take().map(|steps| (Member::Declared, steps)).or_else(|| self.turns.next())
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
