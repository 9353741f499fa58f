//! Branch and cut with its heuristics, in [rounds](super::round). Between rounds it shows what has been proved, and until
//! there is an incumbent it lets the portfolio look for any solution, or for the reason why there is none.

use std::sync::Arc;

use super::Candidates;
use super::heuristics::{Outlook, PrimalHeuristics};
use super::lookout::Lookout;
use super::proof::ProofSearch;
use super::round;
use crate::engine::costs::primal::Brief;
use crate::engine::costs::{Programme, Pseudocosts, complete};
use crate::engine::{Budget, Flow, Refutation, Visitor};
use crate::problem::OptionId;
use crate::solver::Engine;
use crate::solver::context::Context;
use crate::solver::plan::Extent;
use crate::solver::portfolio::Portfolio;
use crate::solver::report::Findings;
use crate::solver::root::{self, Root};
use crate::solver::watch::Reporter;

/// A plain search is used if it should take no more than so many quick tries, and one more for so many solutions wanted.
const QUICK_TRIES: f64 = 64.0;
const SOLUTIONS_PER_QUICK_TRY: f64 = 32.0;
const MOST_OPTIONS_OF_A_SMALL_TREE: usize = 1 << 14;
/// The proof's part of a round is so many passes over the relaxation, or this fraction of its work so far if that is more.
const PASSES_IN_A_ROUND: u64 = 32;
const ROUNDS_SO_FAR: u64 = 12;
/// The portfolio gets an eighth as much work as the rounds, and five eighths once they have taken so many steps.
const STEPS_BEFORE_HUNTING_HARD: u64 = 1 << 28;

pub struct Search<'s, 'a> {
    root: &'s Root<'a>,
    programme: Arc<Programme>,
    proof: ProofSearch<'a>,
    heuristics: PrimalHeuristics<'a>,
    pseudocosts: Pseudocosts,
    portfolio: Option<Portfolio<'a>>,
    /// What a plain search of the whole tree is expected to take.
    plain_steps: Option<f64>,
    /// Those of all the rounds.
    steps: u64,
    lookout: Lookout,
    candidates: Candidates<'a>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(context: &Context, root: &'s Root<'a>) -> Self {
        let (settings, (costs, base)) = (context.settings, root.presolved.costs());
        let programme = Arc::new(Programme::new(&root.state, costs, base));
        Self {
            root,
            proof: ProofSearch::new(&programme, settings),
            heuristics: PrimalHeuristics::new(settings),
            pseudocosts: Pseudocosts::default(),
            portfolio: None,
            plain_steps: None,
            steps: 0,
            lookout: Lookout::default(),
            candidates: Candidates::new(root.problem(), settings, programme.lower_bound),
            programme,
        }
    }

    pub fn into_results(self) -> (Candidates<'a>, Lookout) {
        (self.candidates, self.lookout)
    }

    /// Makes an incumbent of these options, if they need nothing more than what they force.
    pub fn start_from(&mut self, context: &mut Context, options: &[OptionId]) -> Flow {
        let mut state = self.root.state.clone();
        if context.run(|_, run| complete(&mut state, options.iter().copied(), run))? {
            self.programme.offer(&state.trail.chosen, &mut self.candidates.shortlist);
        }
        Ok(())
    }

    pub fn visit<'c: 'a>(
        &mut self,
        context: &mut Context<'c>,
        reporter: &mut Reporter,
        visitor: Visitor,
    ) -> Flow<Findings> {
        while self.candidates.bound <= self.programme.upper_bound {
            reporter.tell(&self.candidates.shortlist, self.candidates.bound)?;
            let proved = if self.offer_all_if_few(context)? {
                i64::MAX
            } else {
                if !self.candidates.shortlist.has_shown() {
                    self.lookout.look(context, self.root, self.steps)?;
                }
                self.take_round(context)?;
                if let Some(refutation) = self.hunt(context)? {
                    return Ok(refutation.into());
                }
                self.proof.bound().max(self.candidates.bound)
            };
            if self.candidates.shortlist.cutoff() <= proved {
                self.proof.drop_pass();
            }
            // Showing a solution makes room on the list, which a pass that is under way has not allowed for.
            if self.proof.is_within_pass() {
                self.candidates.bound = proved;
            } else {
                self.candidates.show_proved(proved, context.signals, visitor)?;
            }
        }
        Ok(Findings::default())
    }

    fn take_round(&mut self, context: &mut Context) -> Flow {
        let Self { root, programme, proof, heuristics, pseudocosts, candidates, .. } = self;
        let (settings, shortlist, was_at_root) =
            (context.settings, &mut candidates.shortlist, proof.is_at_root());
        let tuning = settings.tuning;
        context.run(|_, run| proof.prepare(&root.state, candidates.bound, shortlist, settings, run))?;
        let pass = tuning.turn_steps_per_entry * programme.whole.size();
        let steps = (proof.steps / ROUNDS_SO_FAR)
            .min(tuning.longest_round)
            .max(tuning.shortest_turn + PASSES_IN_A_ROUND * pass)
            .max(1);

        let (survey, incumbent) = (proof.survey().cloned(), shortlist.solutions().next().map(<[_]>::to_vec));
        let brief = Brief {
            root: &root.state,
            programme,
            survey: survey.as_ref(),
            pseudocosts,
            incumbent: incumbent.as_deref(),
            bound: candidates.bound,
        };
        let outlook = Outlook {
            proof_steps: proof.steps,
            round_steps: steps,
            pass,
            is_at_root: was_at_root,
            gap_closed: shortlist.best_cost().map(|best| {
                (candidates.bound - proof.root_bound()) as f64 / (best - proof.root_bound()).max(1) as f64
            }),
        };
        let mut turns = proof.turns(programme, &root.state, pseudocosts, steps, settings);
        let proving = turns.len();
        turns.extend(heuristics.turns(&brief, &outlook, tuning));

        let threads = if self.steps < tuning.steps_before_helpers { 1 } else { settings.threads };
        let receipts = round::take(context, turns, shortlist, threads)?;
        let total = |receipts: &[round::Receipt]| receipts.iter().map(|receipt| receipt.steps).sum::<u64>();
        proof.book(total(&receipts[..proving]), pseudocosts);
        heuristics.book(&receipts[proving..], shortlist.best_cost());
        self.steps += total(&receipts);
        if was_at_root && !proof.is_at_root() {
            self.lookout.note_root(self.steps, root, settings);
        }
        Ok(())
    }

    /// Bounds are wasted on a small tree, and if most of its solutions are wanted. True if it has offered every solution.
    fn offer_all_if_few(&mut self, context: &mut Context) -> Flow<bool> {
        let Self { root, programme, candidates: Candidates { shortlist, .. }, .. } = self;
        let plain_steps = match self.plain_steps {
            Some(steps) => steps,
            // Even an estimate of so large a tree would take long.
            None if root.state.trail.live_count() > MOST_OPTIONS_OF_A_SMALL_TREE => f64::INFINITY,
            None => context.run(|_, run| Extent::of(&mut root.state.clone(), run))?.steps,
        };
        self.plain_steps = Some(plain_steps);
        let tries = QUICK_TRIES + shortlist.room as f64 / SOLUTIONS_PER_QUICK_TRY;
        let allowed = tries * context.settings.tuning.quick_steps as f64;
        let is_small = allowed > 0.0 && plain_steps < allowed + self.steps as f64;
        if !is_small {
            return Ok(false);
        }
        let steps = 4.0 * plain_steps.max(allowed);
        let mut offer = |solution: &[OptionId]| {
            programme.offer(solution, shortlist);
            Ok(())
        };
        let (state, dense) = (&mut root.state.clone(), &mut root.dense.clone());
        let is_exhausted =
            root::quick_try(context, state, dense, steps as u64, Some(&mut offer)).is_exhausted?;
        if !is_exhausted {
            self.plain_steps = Some(4.0 * steps);
        }
        Ok(is_exhausted)
    }

    fn hunt<'c: 'a>(&mut self, context: &mut Context<'c>) -> Flow<Option<Refutation>> {
        let (settings, shortlist) = (context.settings, &mut self.candidates.shortlist);
        if shortlist.best_cost().is_some() || shortlist.has_shown() {
            self.portfolio = None;
            return Ok(None);
        }
        let allowance = self.steps / 8 + self.steps.saturating_sub(STEPS_BEFORE_HUNTING_HARD) / 2;
        if settings.engine != Engine::Auto || allowance < settings.tuning.steps_before_heuristics {
            return Ok(None);
        }
        let portfolio =
            self.portfolio.get_or_insert_with(|| Portfolio::new(self.root, Budget::Steps(0), settings));
        let mut offer = |options: &[OptionId]| {
            self.programme.offer(options, shortlist);
            Ok(())
        };
        let refuted = portfolio.refute(context, allowance, &mut offer)?;
        Ok(refuted.map(|(method, refutation)| {
            context.plan.method = method;
            refutation
        }))
    }
}
