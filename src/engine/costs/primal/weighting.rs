//! Local search with weights on broken constraints, after row weighting for covering (Gao and others, 2015).
//!
//! It keeps the cost below the incumbent's, by the flips that break least for what they save. Then it mends one broken
//! constraint by the flip that gains most for what it costs, and those that stay broken grow heavier. From no options at
//! all, that is a greedy start. It works on a core of the options with the least reduced costs, and knows nothing of colours.

use std::sync::Arc;

use itertools::Itertools;

use super::folding::Folded;
use super::penalties::{Bag, Penalties};
use super::{Brief, Heuristic};
use crate::engine::costs::relaxation::Relaxation;
use crate::engine::costs::{Shortlist, Survey};
use crate::engine::{Budgeted, Run, Technique};
use crate::scramble::{luby, noise};

struct Setting {
    /// The core has so many options for each constraint.
    width: usize,
    /// How many broken constraints grow heavier with each move.
    heavier: usize,
}

/// For successive walks, since no one setting suits all problems.
const SETTINGS: [Setting; 4] = [
    Setting { width: 4, heavier: 16 },
    Setting { width: 8, heavier: 3 },
    Setting { width: 3, heavier: 16 },
    Setting { width: 30, heavier: 2 },
];
/// A walk ends after a multiple of so many passes over its core without a gain, since weights grow stale.
const PASSES_OF_A_WALK: u64 = 1 << 11;
/// The best saving is looked for among so many.
const SAVINGS_SEEN: usize = 4096;
/// A repair does not undo a flip of the last few moves: up to this many.
const LONGEST_BAN: usize = 4;
const FIRST_MOVE: u64 = LONGEST_BAN as u64 + 1;

#[derive(Default)]
pub struct Weighting {
    walk: Option<Walk>,
    walks: u64,
    /// What the core was chosen by.
    survey: Option<Arc<Survey>>,
}

/// The solutions that a turn has met, each as the places of its options.
struct Best {
    solutions: Vec<Vec<u32>>,
    room: usize,
}

struct Walk {
    model: Folded,
    penalties: Penalties,
    /// The options whose flip would lower the cost.
    savings: Bag,
    /// By option: the move in which it was last flipped.
    flipped: Vec<u64>,
    moves: u64,
    seed: u64,
    /// Of the chosen options and their slacks, without what the root has spent.
    cost: f64,
    /// A repair counts as costing at least this.
    least_cost: f64,
    /// How many broken constraints grow heavier with each move.
    heavier: usize,
    steps_left: u64,
}

impl<'a> Heuristic<'a> for Weighting {
    fn is_ready(&self, brief: &Brief) -> bool {
        !brief.root.trail.index.has_colours()
    }

    fn take_turn(&mut self, brief: &Brief, shortlist: &mut Shortlist, until: u64, run: &mut Run) -> Budgeted {
        let is_outdated = self.survey.is_none() && brief.survey.is_some();
        if is_outdated || self.walk.as_ref().is_none_or(|walk| walk.steps_left == 0) {
            self.walks += 1;
            self.survey = brief.survey.cloned();
            self.walk = Walk::new(brief, self.walks, run)?;
        }
        let Some(walk) = &mut self.walk else { return Ok(()) };
        let (programme, above, first_step) = (brief.programme, &brief.root.trail.chosen, run.steps());
        let spent = programme.cost_of(above);
        let mut best = Best { solutions: Vec::new(), room: shortlist.room };
        let allowance = (programme.allowance(shortlist) - spent) as f64;
        // If the greedy start has not led to a solution, costs are only in the way.
        let is_lost = brief.incumbent.is_none() && walk.moves > walk.penalties.totals.len() as u64;
        walk.least_cost = if is_lost { 1e30 } else { 0.5 * programme.granule as f64 };
        if is_lost {
            walk.heavier = 2;
        }
        // A greedy start on a large problem is worth more than an even share.
        let until = if self.walks == 1 && walk.moves == FIRST_MOVE { first_step + 2 * until } else { until };
        let flow = walk.go_on(allowance, programme.granule as f64, &mut best, until, run);
        let cutoff = shortlist.cutoff();
        for places in &best.solutions {
            run.work.note(Technique::Weighting);
            programme.offer(&[&above[..], &walk.model.unfolded(places)].concat(), shortlist);
        }
        if shortlist.cutoff() == cutoff {
            walk.steps_left = walk.steps_left.saturating_sub(run.steps() - first_step);
        }
        flow
    }
}

impl Walk {
    /// The first begins with no options, and the others at the incumbent.
    fn new(brief: &Brief, number: u64, run: &mut Run) -> Budgeted<Option<Self>> {
        let Some(whole) = brief.programme.whole.below(&brief.root.trail, &[]) else { return Ok(None) };
        run.pace(12 * whole.size())?;
        let is_held =
            |option: &_| brief.incumbent.is_some_and(|incumbent| incumbent.binary_search(option).is_ok());
        // The first walk seldom has a survey, so the second is the first to have a core.
        let Setting { width, heavier } = SETTINGS[number.saturating_sub(2) as usize % SETTINGS.len()];
        let mut in_core = match brief.survey {
            Some(survey) => core(&whole, survey, width),
            None => vec![true; whole.options.len()],
        };
        whole.options.iter().positions(is_held).for_each(|place| in_core[place] = true);
        let model = Folded::new(&whole, &in_core);
        let options = model.costs.len();
        let mut walk = Self {
            penalties: Penalties::new(&model.relaxation),
            savings: Bag::new(options),
            flipped: vec![0; options],
            moves: FIRST_MOVE,
            seed: number,
            cost: model.base,
            heavier,
            least_cost: 0.5 * brief.programme.granule as f64,
            steps_left: PASSES_OF_A_WALK * luby(number) * model.relaxation.size(),
            model,
        };
        for place in 0..options {
            walk.savings.set(place, walk.model.costs[place] < 0.0);
            if number > 1 && is_held(&walk.model.relaxation.options[place]) {
                walk.flip(place);
            }
        }
        Ok(Some(walk))
    }

    /// `best` gets solutions within the allowance. Once it is full, each must be cheaper than the last.
    fn go_on(
        &mut self,
        mut allowance: f64,
        granule: f64,
        best: &mut Best,
        until: u64,
        run: &mut Run,
    ) -> Budgeted {
        while run.steps() < until {
            self.moves += 1;
            loop {
                let saving = (self.cost > allowance || self.penalties.broken.members.is_empty())
                    .then(|| self.best_saving());
                let saving = saving.flatten();
                // A solution is copied only when the next saving would break it.
                let is_free =
                    saving.is_some_and(|place| self.penalties.gain(place) > -0.25) && run.steps() < until;
                if self.penalties.broken.members.is_empty() && self.cost <= allowance && !is_free {
                    best.solutions.truncate(best.room - 1);
                    best.solutions.push(self.penalties.chosen.members.clone());
                    // Each but the last will also have to be checked.
                    let checking = if best.solutions.len() < best.room {
                        self.model.relaxation.size() as usize / 4
                    } else {
                        0
                    };
                    self.penalties.work += self.penalties.chosen.members.len() + checking;
                    if best.solutions.len() == best.room {
                        allowance = self.cost - granule;
                    }
                }
                run.pace(std::mem::take(&mut self.penalties.work) as u64 + 40)?;
                let Some(place) = saving.filter(|_| run.steps() < until) else { break };
                self.flip(place);
            }
            if let Some(place) = self.best_repair() {
                self.flip(place);
            }
            let broken = self.penalties.broken.members.len();
            let heavier = broken.min(self.heavier);
            let first = if heavier < broken { self.draw(2, broken) } else { 0 };
            for place in first..first + heavier {
                let at = self.penalties.broken.members[place % broken];
                self.penalties.reweigh(&self.model.relaxation, at as usize, 1.0);
            }
        }
        Ok(())
    }

    fn draw(&self, purpose: usize, choices: usize) -> usize {
        (((noise(self.seed << 40 ^ self.moves, purpose) >> 32) * choices as u64) >> 32) as usize
    }

    fn flip(&mut self, place: usize) {
        let change = self.cost_of_flip(place);
        self.cost += change;
        self.savings.set(place, change > 0.0);
        self.flipped[place] = self.moves;
        self.penalties.flip(&self.model.relaxation, place);
    }

    #[inline]
    fn cost_of_flip(&self, place: usize) -> f64 {
        if self.penalties.chosen.contains(place) { -self.model.costs[place] } else { self.model.costs[place] }
    }

    /// Of some of the flips that lower the cost, the one that breaks least for what it saves.
    fn best_saving(&mut self) -> Option<usize> {
        let members = &self.savings.members;
        // Of very many, the first that breaks nothing will do.
        if let Some(&place) = members.get(self.draw(self.penalties.chosen.members.len(), members.len()))
            && self.penalties.broken.members.is_empty()
            && self.penalties.gain(place as usize) >= 0.0
            && members.len() > SAVINGS_SEEN
        {
            return Some(place as usize);
        }
        let looked_at = members.len().min(SAVINGS_SEEN);
        let first = self.draw(self.penalties.chosen.members.len() + 3, members.len());
        let sample =
            members[first..].iter().chain(&members[..first]).take(looked_at).map(|&place| place as usize);
        self.penalties.work += 2 * looked_at;
        self.best_of(sample, 1, |place| self.penalties.gain(place) / self.model.costs[place].abs())
    }

    /// Of the flips that bring a random broken constraint nearer to its range, the one that gains most for its cost.
    fn best_repair(&mut self) -> Option<usize> {
        let Penalties { broken, terms, totals, chosen, .. } = &self.penalties;
        let at = *broken.members.get(self.draw(0, broken.members.len()))? as usize;
        let is_short = totals[at] < self.model.relaxation.constraints[at].low;
        let helps =
            |&&(place, amount): &&(u32, i64)| (chosen.contains(place as usize) != (amount > 0)) == is_short;
        let candidates = terms[at].iter().filter(helps).map(|term| term.0 as usize);
        let merit = |place| {
            let (gain, cost) = (self.penalties.gain(place), self.cost_of_flip(place).max(self.least_cost));
            if gain > 0.0 { gain / cost } else { gain }
        };
        let best = self.best_of(candidates, self.draw(1, LONGEST_BAN) as u64, merit);
        self.penalties.work += 3 * self.penalties.terms[at].len();
        best
    }

    /// Of equals it takes the one that was flipped longest ago, and one flipped within `ban` moves only if there is no other.
    #[inline]
    fn best_of(
        &self,
        places: impl Iterator<Item = usize>,
        ban: u64,
        merit: impl Fn(usize) -> f64,
    ) -> Option<usize> {
        let (mut best, mut best_merit, mut banned) = (None, f64::NEG_INFINITY, None);
        places.for_each(|place| {
            let merit = merit(place);
            if merit >= best_merit {
                if self.flipped[place] + ban >= self.moves {
                    banned = Some(place);
                } else if merit > best_merit
                    || best.is_some_and(|best| self.flipped[place] < self.flipped[best])
                {
                    (best, best_merit) = (Some(place), merit);
                }
            }
        });
        best.or(banned)
    }
}

/// By place, whether an option is among the cheapest by reduced cost: of all, or of those of a count that needs options.
fn core(whole: &Relaxation, survey: &Survey, width: usize) -> Vec<bool> {
    let reduced_costs = whole.options.iter().map(|option| survey.reduced_costs[option.index()]).collect_vec();
    whole
        .cheapest(
            &reduced_costs,
            width * whole.constraints.len(),
            width,
            0.01 * survey.programme.resolution(),
        )
        .0
}
