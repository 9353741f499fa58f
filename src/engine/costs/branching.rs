//! Reliability branching (Achterberg, Koch and Martin, 2005). It forks on the option whose two branches are expected to
//! raise the bound most. Pseudocosts say what to expect, and strong branching tries the options that have none yet.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Programme;
use super::bound::Bound;
use super::lp::{Lp, is_fractional};
use crate::engine::simplex::Outcome;
use crate::engine::sparse::{State, Status};
use crate::engine::{Budgeted, Run, Technique};
use crate::problem::OptionId;
use crate::sorting::{InOrder, largest_first};

/// A smaller part of the least difference in cost counts as this much, so that the other branch still matters.
const LEAST_GAIN: f64 = 1e-3;
/// Strong branching ends after so many options in a row that are no better than the best.
const LOOKAHEAD: u32 = 3;
const PIVOTS_OF_A_TRIAL: u64 = 20;
/// The branch that takes the option comes first, unless it is expected to gain this many times more than the other.
const BIAS_TO_TAKE: f64 = 2.0;

/// A branch: an option, and whether it is taken.
pub type Decision = (OptionId, bool);

#[derive(Clone, Copy, Default)]
struct Mean {
    total: f64,
    count: f64,
}

impl Mean {
    fn with(self, other: Self) -> Self {
        Self { total: self.total + other.total, count: self.count + other.count }
    }
}

/// How much each branch has raised the bound, for each unit that it moved its option's fraction.
#[derive(Clone, Default)]
pub struct Pseudocosts {
    by_branch: FxHashMap<Decision, Mean>,
    /// Of all that leave out, and of all that take.
    overall: [Mean; 2],
}

impl Pseudocosts {
    pub fn note(&mut self, decision: Decision, fraction: f64, gain: f64) {
        self.add(decision, Mean { total: gain.max(0.0) / distance(decision.1, fraction), count: 1.0 });
    }

    fn add(&mut self, decision: Decision, seen: Mean) {
        for mean in [self.by_branch.entry(decision).or_default(), &mut self.overall[usize::from(decision.1)]]
        {
            *mean = mean.with(seen);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        // In order, since the order of a sum decides its rounding.
        other
            .by_branch
            .into_iter()
            .in_order_by(|seen| seen.0)
            .for_each(|(decision, seen)| self.add(decision, seen));
    }
}

fn distance(is_taken: bool, fraction: f64) -> f64 {
    if is_taken { 1.0 - fraction } else { fraction }
}

pub enum Choice {
    /// The branch to follow first, and the objective that is expected of the other.
    Fork {
        first: Decision,
        other_objective: f64,
    },
    /// The other branch has nothing within the allowance.
    Forced(Decision),
    Paused,
}

/// A node whose relaxation is solved.
pub struct Brancher<'n, 'a> {
    pub programme: &'n Programme,
    pub state: &'n mut State<'a>,
    pub lp: &'n Lp,
    /// The most that a solution may cost.
    pub allowance: i64,
    /// What all searches have seen, and what this one has seen since.
    pub shared: &'n Pseudocosts,
    pub own: &'n mut Pseudocosts,
}

impl Brancher<'_, '_> {
    /// `None` if no fraction is a true one. It pauses once the run has taken so many steps.
    pub fn choose(
        &mut self,
        support: &[(OptionId, f64)],
        until: u64,
        run: &mut Run,
    ) -> Budgeted<Option<Choice>> {
        let objective = self.lp.objective();
        let least_gain = LEAST_GAIN * self.programme.resolution();
        let gap = (self.programme.enough(self.allowance) - objective).max(least_gain);
        let score = |gains: [f64; 2]| {
            gains.map(|gain| gain.clamp(least_gain.max(gap / 1e4), gap)).iter().product::<f64>()
        };
        let candidates = support.iter().copied().filter(|taken| is_fractional(taken.1));
        let candidates =
            candidates.map(|(option, fraction)| (option, fraction, self.expect(option, fraction)));
        let candidates = candidates
            .in_order_by(|(_, fraction, (gains, _))| (largest_first(score(*gains)), largest_first(*fraction)))
            .collect_vec();
        run.pace(100 * candidates.len() as u64)?;

        let (mut best, mut best_score, mut since_best) = (None, -1.0, 0);
        for (option, fraction, (mut gains, is_reliable)) in candidates {
            if !is_reliable {
                if since_best >= LOOKAHEAD {
                    continue;
                }
                for is_taken in [true, false] {
                    let gain = self.try_branch((option, is_taken), run)?;
                    self.own.note((option, is_taken), fraction, gain.unwrap_or(gap).min(gap));
                    let Some(gain) = gain else { return Ok(Some(Choice::Forced((option, !is_taken)))) };
                    gains[usize::from(is_taken)] = gain;
                }
                if run.steps() >= until {
                    return Ok(Some(Choice::Paused));
                }
                // Where neither branch gains anything, more trials are unlikely to either.
                since_best += if gains[0].max(gains[1]) < least_gain { LOOKAHEAD } else { 1 };
            }
            if score(gains) > best_score {
                let is_taken = fraction > 0.5 || gains[1] <= BIAS_TO_TAKE * gains[0];
                let other_objective = objective + gains[usize::from(!is_taken)];
                best = Some(Choice::Fork { first: (option, is_taken), other_objective });
                (best_score, since_best) = (score(gains), 0);
            }
        }
        Ok(best)
    }

    /// The gains of leaving an option out and of taking it, and whether both have been seen.
    fn expect(&self, option: OptionId, fraction: f64) -> ([f64; 2], bool) {
        let mut is_reliable = true;
        let gains = [false, true].map(|is_taken| {
            let [shared, own] = [self.shared, self.own];
            let seen =
                |costs: &Pseudocosts| costs.by_branch.get(&(option, is_taken)).copied().unwrap_or_default();
            let overall = shared.overall[usize::from(is_taken)].with(own.overall[usize::from(is_taken)]);
            let mean = seen(shared).with(seen(own));
            is_reliable &= mean.count > 0.0;
            let guess = Mean { total: self.programme.resolution(), count: 1.0 };
            let mean = if mean.count > 0.0 { mean } else { overall.with(guess) };
            distance(is_taken, fraction) * mean.total / mean.count
        });
        (gains, is_reliable)
    }

    /// What a few pivots gain in a branch. `None` if it is proved to have nothing within the allowance.
    fn try_branch(&mut self, decision: Decision, run: &mut Run) -> Budgeted<Option<f64>> {
        let mark = self.state.trail.mark();
        decide(self.state, decision);
        let gain = self.gain_here(run);
        self.state.undo(&mark);
        run.work.note(Technique::StrongBranching);
        gain
    }

    fn gain_here(&mut self, run: &mut Run) -> Budgeted<Option<f64>> {
        if self.state.propagate_without_blame(run)? == Status::Conflict {
            return Ok(None);
        }
        let (mut trial, trail) = (self.lp.clone(), &self.state.trail);
        run.pace(trial.size())?;
        trial.follow(trail, run)?;
        let outcome = trial.solve(self.programme.enough(self.allowance), PIVOTS_OF_A_TRIAL, u64::MAX, run)?;
        if outcome == Outcome::CutOff {
            let bound = Bound::below(self.programme, trail, &trial.prices(self.programme), run)?;
            if bound.is_none_or(|(_, bound)| bound.rounded_up() > self.allowance) {
                return Ok(None);
            }
        }
        Ok(Some(trial.objective() - self.lp.objective()))
    }
}

pub fn decide(state: &mut State, (option, is_taken): Decision) {
    if is_taken { state.trail.choose(option) } else { state.trail.rule_out(option) }
}
