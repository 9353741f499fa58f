//! Diving, and large neighbourhood search (LNS): each decides some options at the root, and gives a [`Tree`] below that
//! a limited time. A neighbourhood grows while it is searched to its end, and shrinks while it is not.

use std::sync::Arc;

use itertools::Itertools;

use super::{Brief, Heuristic, related};
use crate::engine::costs::lp::WHOLE;
use crate::engine::costs::{FinishLimit, Manner, Programme, Shortlist, Survey, Tree};
use crate::engine::sets::bitset;
use crate::engine::sparse::{State, Status};
use crate::engine::{Budgeted, Run, Technique};
use crate::problem::OptionId;
use crate::scramble::{luby, noise};

/// Attempts get multiples of so many passes over the matrix, steps or backtracks.
const PASSES_NEAR_THE_RELAXATION: u64 = 256;
const STEPS_NEAR_THE_INCUMBENT: u64 = 1 << 22;
const BACKTRACKS_OF_A_DIVE: u64 = 8;
const BACKTRACKS_FOR_A_FIRST_SOLUTION: u64 = 64;
/// Of successive dives.
const HASTES: [f64; 5] = [0.5, 0.3, 1.0, 0.1, 0.0];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Neighbourhood {
    /// All the options, for a dive from the root's basis.
    Whole,
    /// The options of the relaxation and of the incumbent, and some more with low reduced costs. Where the two agree on
    /// an option, it is taken. This is RINS (Danna and others, 2005), and without an incumbent RENS (Berthold, 2014).
    Relaxation,
    /// A solution as cheap as the incumbent, less some options that are in one another's way. One of those may not come
    /// back, and the search goes on from whatever it finds, so it wanders among solutions of equal cost.
    Incumbent,
}

pub struct NeighbourhoodSearch<'a> {
    neighbourhood: Neighbourhood,
    attempt: Option<Attempt<'a>>,
    attempts: u64,
    /// How many options it adds to the relaxation's, or frees of the incumbent's.
    size: f64,
    finish_limit: FinishLimit,
    /// The solution that it has wandered to.
    centre: Option<Vec<OptionId>>,
}

struct Attempt<'a> {
    programme: Arc<Programme>,
    tree: Tree<'a>,
    /// The best that it has met.
    found: Shortlist<'a>,
    steps_left: u64,
}

impl<'a> NeighbourhoodSearch<'a> {
    pub fn new(neighbourhood: Neighbourhood, finish_limit: FinishLimit) -> Self {
        Self { neighbourhood, attempt: None, attempts: 0, size: 0.0, finish_limit, centre: None }
    }

    /// `None` if there is plainly nothing to find in this one.
    fn begin(
        &mut self,
        brief: &Brief<'_, 'a>,
        shortlist: &Shortlist,
        run: &mut Run,
    ) -> Budgeted<Option<Attempt<'a>>> {
        let programme = brief.survey.map_or(brief.programme, |survey| &survey.programme).clone();
        let (mut state, seed, size) = (brief.root.clone(), self.attempts, programme.whole.size());
        self.attempts += 1;
        run.pace(2 * size)?;
        match (self.neighbourhood, brief.survey, brief.incumbent) {
            (Neighbourhood::Relaxation, Some(survey), incumbent) => {
                self.keep_near_relaxation(&mut state, survey, incumbent.unwrap_or_default());
            }
            (Neighbourhood::Incumbent, _, Some(incumbent)) => {
                let centre = self
                    .centre
                    .take()
                    .filter(|centre| programme.cost_of(centre) <= programme.cost_of(incumbent));
                let centre = centre.unwrap_or_else(|| incumbent.to_vec());
                self.keep_most(&mut state, &centre, brief);
                self.centre = Some(centre);
            }
            _ => {}
        }
        // Every other dive aims near the bound, which rules out most options and shows wrong turns early.
        let ceiling = match (self.neighbourhood, shortlist.cutoff()) {
            (Neighbourhood::Whole, cutoff) if cutoff < i64::MAX && seed % 2 == 1 => {
                brief.bound + programme.granule + (cutoff - brief.bound).max(0) / (2 << (seed / 2 % 3))
            }
            (_, cutoff) => {
                self.centre.as_ref().map_or(cutoff, |centre| programme.cost_of(centre) + programme.granule)
            }
        };
        let found = Shortlist::new(state.trail.index.problem, 1, 0).fork(ceiling);
        let allowance = programme.allowance(&found);
        let is_open = brief
            .survey
            .is_none_or(|survey| survey.bound.fix(&mut state, &survey.relaxation, allowance, run));
        if !is_open || state.propagate_without_blame(run)? == Status::Conflict {
            return Ok(None);
        }
        let (manner, basis, steps_left) = match (self.neighbourhood, brief.survey) {
            (Neighbourhood::Whole, Some(survey)) => (
                Manner::Diving { seed, haste: HASTES[seed as usize % HASTES.len()] },
                survey.basis.clone(),
                u64::MAX,
            ),
            (Neighbourhood::Relaxation, _) => {
                (Manner::DIVING, Arc::default(), PASSES_NEAR_THE_RELAXATION * luby(self.attempts) * size)
            }
            _ => (
                Manner::DIVING,
                Arc::default(),
                STEPS_NEAR_THE_INCUMBENT + size * PASSES_NEAR_THE_RELAXATION / 4,
            ),
        };
        let mut tree = Tree::new(state, manner, self.finish_limit.clone());
        if self.neighbourhood == Neighbourhood::Whole {
            let backtracks = if brief.incumbent.is_some() {
                BACKTRACKS_OF_A_DIVE
            } else {
                BACKTRACKS_FOR_A_FIRST_SOLUTION
            };
            tree.backtracks_left = backtracks * luby(self.attempts);
        }
        tree.begin(programme.lower_bound, basis);
        Ok(Some(Attempt { programme, tree, found, steps_left }))
    }

    fn keep_near_relaxation(&mut self, state: &mut State, survey: &Survey, incumbent: &[OptionId]) {
        let trail = &mut state.trail;
        if self.size == 0.0 {
            self.size = survey.support.len() as f64 / 2.0;
        }
        self.size = self.size.clamp(1.0, trail.live_count() as f64);
        let is_held = |option: &OptionId| incumbent.binary_search(option).is_ok();
        let is_used =
            |option: &OptionId| survey.support.binary_search_by_key(option, |taken| taken.0).is_ok();
        let blurred = |option: &OptionId| {
            let blur = 1.0 + f64::from(noise(self.attempts, option.index()) as u16) / 32768.0;
            (blur * (survey.reduced_costs[option.index()].max(0.0) + 0.01 * survey.programme.resolution()))
                .to_bits()
        };
        let others = trail.live_options().filter(|option| !is_held(option) && !is_used(option));
        let mut others = others.map(|option| (blurred(&option), option)).collect_vec();
        if let Some(kept) = Some(self.size as usize).filter(|&kept| kept < others.len()) {
            others.select_nth_unstable(kept);
            trail
                .rule_out_all(bitset(others[kept..].iter().map(|other| other.1), survey.reduced_costs.len()));
        }
        for &(option, fraction) in &survey.support {
            if fraction > 1.0 - WHOLE
                && is_held(&option)
                && trail.is_live(option)
                && trail.conflict().is_none()
            {
                trail.choose(option);
            }
        }
    }

    fn keep_most(&mut self, state: &mut State, incumbent: &[OptionId], brief: &Brief) {
        if self.size == 0.0 {
            self.size = 8.0;
        }
        self.size = self.size.clamp(2.0, 2.0 + incumbent.len() as f64);
        let appeal = |option: OptionId| match brief.survey {
            Some(survey) => -survey.reduced_costs[option.index()],
            None => -brief.programme.whole.costs[option.index()] as f64,
        };
        let is_freed = related::freed(incumbent, self.size as usize, &state.trail, &appeal, self.attempts);
        let (freed, kept): (Vec<_>, Vec<_>) =
            incumbent.iter().zip(is_freed).partition(|(_, is_freed)| *is_freed);
        for (&option, _) in kept {
            if state.trail.is_live(option) {
                state.trail.choose(option);
            }
        }
        if let Some((banned, _)) = freed.get(noise(self.attempts, 0) as usize % freed.len().max(1)) {
            state.trail.rule_out(**banned);
        }
    }
}

impl<'a> Heuristic<'a> for NeighbourhoodSearch<'a> {
    fn is_ready(&self, brief: &Brief) -> bool {
        match self.neighbourhood {
            Neighbourhood::Whole | Neighbourhood::Relaxation => {
                brief.survey.is_some_and(|survey| !survey.support.is_empty())
            }
            Neighbourhood::Incumbent => brief.incumbent.is_some(),
        }
    }

    fn take_turn(
        &mut self,
        brief: &Brief<'_, 'a>,
        shortlist: &mut Shortlist,
        until: u64,
        run: &mut Run,
    ) -> Budgeted {
        let cutoff = shortlist.cutoff();
        while run.steps() < until {
            if self.attempt.is_none() {
                let found = shortlist.solutions().next().filter(|_| shortlist.cutoff() < cutoff);
                self.attempt =
                    self.begin(&Brief { incumbent: found.or(brief.incumbent), ..*brief }, shortlist, run)?;
            }
            let mut is_exhausted = true;
            if let Some(Attempt { programme, tree, found, steps_left }) = &mut self.attempt {
                let first_step = run.steps();
                let until = until.min(first_step.saturating_add(*steps_left));
                let flow = tree.search(programme, brief.pseudocosts, found, until, run);
                if let Some(solution) = found.solutions().next() {
                    programme.offer(solution, shortlist);
                    self.centre = self.centre.as_ref().map(|_| solution.to_vec());
                }
                flow?;
                *steps_left = steps_left.saturating_sub(run.steps() - first_step);
                if shortlist.cutoff() < cutoff {
                    let is_dive = self.neighbourhood == Neighbourhood::Whole;
                    run.work.note(if is_dive { Technique::Dive } else { Technique::Neighbourhood });
                }
                is_exhausted = tree.is_idle();
                if !is_exhausted && *steps_left > 0 && !tree.has_given_up() {
                    continue;
                }
                self.finish_limit = tree.finish_limit.clone();
            }
            self.attempt = None;
            self.size *= if is_exhausted { 1.2 } else { 0.85 };
        }
        Ok(())
    }
}
