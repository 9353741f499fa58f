//! The root of the tree: its relaxation is solved, and then tightened by rounds of cuts for as long as they pay.
//! Nothing here depends on an incumbent, so it serves every pass.

use std::sync::Arc;

use super::Programme;
use super::bound::Bound;
use super::cuts::{Point, Round, Separator};
use super::lp::{Basis, Lp};
use super::relaxation::{Cut, Relaxation};
use crate::engine::simplex::Outcome;
use crate::engine::sparse::{State, Trail};
use crate::engine::{Budgeted, Run};
use crate::problem::OptionId;

const MOST_ROUNDS: usize = 30;
/// Cliques are made of about so many options for each open item: those with the least reduced costs.
const OPTIONS_FOR_CLIQUES: usize = 6;
/// A round has stalled if it gains less than this part of what all have gained, or of what reduced costs come to.
const LEAST_GAIN: f64 = 0.05;
const MOST_STALLS: u32 = 2;

/// What the root's relaxation has shown so far.
pub struct Survey {
    /// With the cuts.
    pub programme: Arc<Programme>,
    pub relaxation: Arc<Relaxation>,
    pub bound: Bound,
    /// By option.
    pub reduced_costs: Vec<f64>,
    /// Empty until the relaxation is solved.
    pub support: Vec<(OptionId, f64)>,
    pub basis: Arc<Basis>,
}

impl Survey {
    pub fn new(programme: Arc<Programme>, relaxation: Arc<Relaxation>, bound: Bound) -> Self {
        let mut reduced_costs = vec![0.0; programme.whole.options.len()];
        for (option, &cost) in relaxation.options.iter().zip(&bound.reduced_costs) {
            reduced_costs[option.index()] = bound.roughly(cost);
        }
        Self { programme, relaxation, bound, reduced_costs, support: Vec::new(), basis: Arc::default() }
    }

    /// The reduced cost below which there are three options for every two open items.
    pub fn typical_reduced_cost(&self, root: &Trail) -> f64 {
        self.reduced_cost_of_rank(root.open_count() + root.open_count() / 2)
    }

    fn reduced_cost_of_rank(&self, rank: usize) -> f64 {
        let mut costs =
            Vec::from_iter(self.relaxation.options.iter().map(|option| self.reduced_costs[option.index()]));
        let rank = rank.min(costs.len() - 1);
        *costs.select_nth_unstable_by(rank, f64::total_cmp).1
    }
}

pub struct RootSolver {
    /// Without cuts, and with them.
    given: Arc<Programme>,
    programme: Arc<Programme>,
    separator: Separator,
    cuts: Vec<Cut>,
    /// By cut.
    is_lasting: Vec<bool>,
    basis: Arc<Basis>,
    lp: Option<Lp>,
    /// The objective after each round.
    objectives: Vec<f64>,
    stalls: u32,
    /// Those that it has taken since they were last collected.
    pub steps: u64,
    /// No solution costs less.
    pub bound: i64,
    /// As of the last time that the relaxation was solved.
    pub survey: Option<Arc<Survey>>,
    /// Whether a tree may begin: the relaxation is solved, and the sums have no more cuts to give.
    pub is_ready: bool,
    pub is_done: bool,
}

impl RootSolver {
    pub fn new(programme: Arc<Programme>) -> Self {
        Self {
            bound: programme.lower_bound,
            given: programme.clone(),
            programme,
            separator: Separator::default(),
            cuts: Vec::new(),
            is_lasting: Vec::new(),
            basis: Arc::default(),
            lp: None,
            objectives: Vec::new(),
            stalls: 0,
            steps: 0,
            survey: None,
            is_ready: false,
            is_done: false,
        }
    }

    /// Goes on until it has a new survey, or the run has taken so many steps. The state must have propagated as open.
    pub fn advance(&mut self, root: &State, until: u64, run: &mut Run) -> Budgeted {
        let first_step = run.steps();
        self.cut_and_solve(&root.trail, until, run)?;
        self.steps += run.steps() - first_step;
        Ok(())
    }

    fn cut_and_solve(&mut self, trail: &Trail, until: u64, run: &mut Run) -> Budgeted {
        if let Some(survey) =
            self.survey.clone().filter(|survey| Arc::ptr_eq(&survey.programme, &self.programme))
        {
            self.add_cuts(&survey, trail, run)?;
        }
        if self.is_done {
            return Ok(());
        }
        let programme = &self.programme;
        if self.lp.is_none() {
            self.lp = Lp::new(programme, trail, &self.basis, run)?;
        }
        let Some(lp) = &mut self.lp else {
            self.refute();
            return Ok(());
        };
        let enough = programme.enough(programme.upper_bound + programme.granule);
        let outcome = lp.solve_fully(enough, until, run)?;
        let Some((relaxation, bound)) = Bound::below(programme, trail, &lp.prices(programme), run)? else {
            self.refute();
            return Ok(());
        };
        self.bound = self.bound.max(programme.attainable(bound.rounded_up()));
        let Some(outcome) = outcome else { return Ok(()) };
        let support = if outcome == Outcome::Optimal { lp.support() } else { Vec::new() };
        let survey = Survey {
            support,
            basis: Arc::new(lp.basis()),
            ..Survey::new(programme.clone(), Arc::new(relaxation), bound)
        };
        let (objective, typical) = (lp.objective(), survey.typical_reduced_cost(trail));
        self.survey = Some(Arc::new(survey));
        self.note_round(objective, typical);
        self.is_done |= outcome != Outcome::Optimal || self.bound > self.given.upper_bound;
        self.is_ready |= self.is_done || self.given.whole.constraints.iter().all(|own| own.unit == 1);
        Ok(())
    }

    fn add_cuts(&mut self, survey: &Survey, root: &Trail, run: &mut Run) -> Budgeted {
        let mut lp = self.lp.take().expect("the survey was made of it");
        let horizon =
            survey.reduced_cost_of_rank(OPTIONS_FOR_CLIQUES * root.open_count()) + self.given.resolution();
        let point = Point { support: &survey.support, reduced_costs: &survey.reduced_costs, horizon };
        let Round { lasting, passing } =
            self.separator.separate(&survey.relaxation, &mut lp, &point, root, run)?;
        self.is_ready |= lasting.is_empty();
        self.is_done = lasting.is_empty() && (passing.is_empty() || self.stalls >= MOST_STALLS);
        if self.is_done {
            return Ok(());
        }
        let first = self.given.whole.constraints.len();
        let is_kept = Vec::from_iter(
            (0..self.cuts.len()).map(|place| self.is_lasting[place] || survey.basis.is_tight(first + place)),
        );
        self.basis = Arc::new(lp.basis().thinned(first, &is_kept));
        let kept = self
            .cuts
            .drain(..)
            .zip(self.is_lasting.drain(..))
            .zip(is_kept)
            .filter_map(|(cut, is_kept)| is_kept.then_some(cut));
        let added =
            lasting.into_iter().map(|cut| (cut, true)).chain(passing.into_iter().map(|cut| (cut, false)));
        (self.cuts, self.is_lasting) = kept.chain(added).unzip();
        self.programme = Arc::new(self.given.with_cuts(&self.cuts));
        run.pace(4 * self.programme.whole.size())
    }

    /// What the last round of cuts has gained, if there has been one.
    pub fn last_gain(&self) -> Option<f64> {
        self.objectives.last_chunk().map(|[before, after]| after - before)
    }

    fn refute(&mut self) {
        (self.bound, self.is_ready, self.is_done) = (self.given.upper_bound + self.given.granule, true, true);
    }

    fn note_round(&mut self, objective: f64, typical_reduced_cost: f64) {
        if let (Some(first), Some(last)) = (self.objectives.first(), self.objectives.last()) {
            let scale =
                (objective - first).max(2.0 * typical_reduced_cost).max(0.2 * self.given.resolution());
            let has_stalled = objective - last <= LEAST_GAIN * scale;
            self.stalls = if has_stalled { self.stalls + 1 } else { 0 };
        }
        self.objectives.push(objective);
        self.is_done = self.objectives.len() > MOST_ROUNDS;
    }
}
