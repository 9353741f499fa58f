//! The side of the search that proves: first the root, and then passes of branch and bound under a rising ceiling, as
//! in iterative deepening. A low ceiling rules out most options from the start, and a pass that finds nothing proves its
//! ceiling to be a bound.

use std::sync::Arc;

use itertools::Itertools;

use super::ceiling::Ceiling;
use super::round::Turn;
use crate::engine::costs::{
    FinishLimit, Manner, OpenNodes, Programme, Pseudocosts, RootSolver, Shortlist, Sifting, Survey, Tree,
};
use crate::engine::sparse::{State, Status};
use crate::engine::{Budgeted, Run, Technique};
use crate::solver::Settings;

/// Once the tree has begun, rounds of cuts get this share of its work, unless they gain about as much as a pass does.
const SHARE_FOR_CUTS: f64 = 0.4;
/// The searchers of a pass double each time that the work so far has grown this many times, up to a limit.
const WAIT_FOR_MORE_SEARCHERS: u64 = 8;
const MOST_SEARCHERS: usize = 32;
/// A searcher takes up to about so much memory for each step of a pass over the relaxation.
const BYTES_PER_STEP: usize = 64;
/// After a round, each searcher puts so many of its best nodes up to be dealt anew.
const NODES_DEALT: usize = 8;

pub struct ProofSearch<'a> {
    root: RootSolver,
    /// On a large problem it has a bound and reduced costs long before the simplex.
    sifting: Option<Sifting>,
    ceiling: Option<Ceiling>,
    pass: Option<Pass<'a>>,
    finish_limit: FinishLimit,
    pub steps: u64,
    /// The steps that rounds of cuts may still take.
    credit_for_cuts: f64,
}

struct Pass<'a> {
    /// It is after the solutions that cost less.
    height: i64,
    first_step: u64,
    /// With the cuts that there were when it began.
    programme: Arc<Programme>,
    /// What the ceiling has left of the root.
    root: State<'a>,
    searchers: Vec<Tree<'a>>,
}

impl<'a> ProofSearch<'a> {
    pub fn new(programme: &Arc<Programme>, settings: &Settings) -> Self {
        Self {
            root: RootSolver::new(programme.clone()),
            sifting: None,
            ceiling: None,
            pass: None,
            finish_limit: FinishLimit::new(settings.tuning.priced_options),
            steps: 0,
            credit_for_cuts: 0.0,
        }
    }

    pub fn is_at_root(&self) -> bool {
        !self.root.is_ready
    }

    /// The best that is known of the root's relaxation.
    pub fn survey(&self) -> Option<&Arc<Survey>> {
        let sifting = self.sifting.as_ref().filter(|sifting| sifting.is_ripe());
        self.root.survey.as_ref().or(sifting.map(|sifting| &sifting.survey))
    }

    /// No solution at all costs less.
    pub fn root_bound(&self) -> i64 {
        let sifted = self
            .sifting
            .iter()
            .map(|Sifting { survey, .. }| survey.programme.attainable(survey.bound.rounded_up()));
        sifted.fold(self.root.bound, i64::max)
    }

    /// Every solution that costs less has been offered to the shortlist, if it could get on it.
    pub fn bound(&self) -> i64 {
        let of_pass = |pass: &Pass| pass.searchers.iter().filter_map(Tree::bound).fold(pass.height, i64::min);
        self.pass.iter().map(of_pass).fold(self.root_bound(), i64::max)
    }

    pub fn is_within_pass(&self) -> bool {
        self.pass.as_ref().is_some_and(|pass| !pass.is_over(self.root.bound))
    }

    /// Forgets the pass, for when the shortlist has room for solutions that it has passed over.
    pub fn drop_pass(&mut self) {
        self.pass = None;
    }

    /// Gets ready for a round. Every solution below `bound` is known.
    pub fn prepare(
        &mut self,
        root: &State<'a>,
        bound: i64,
        shortlist: &Shortlist,
        settings: &Settings,
        run: &mut Run,
    ) -> Budgeted {
        let Some(survey) = self.root.survey.as_ref().filter(|_| self.root.is_ready) else { return Ok(()) };
        let programme = &survey.programme;
        let ceiling = self.ceiling.get_or_insert_with(|| Ceiling::new(survey, &root.trail));
        if let Some(pass) = self.pass.take_if(|pass| pass.is_over(bound)) {
            ceiling.passed(self.steps - pass.first_step);
            self.finish_limit =
                pass.searchers.first().map_or(&self.finish_limit, |first| &first.finish_limit).clone();
        }
        if self.pass.is_none() {
            let height = programme.attainable(ceiling.above(bound, shortlist.cutoff()));
            let (mut root, mut searchers) = (root.clone(), Vec::new());
            let allowance = programme.allowance(&shortlist.fork(height));
            if survey.bound.fix(&mut root, &survey.relaxation, allowance, run)
                && root.propagate_without_blame(run)? != Status::Conflict
            {
                searchers.push(Tree::new(root.clone(), Manner::Proving, self.finish_limit.clone()));
                searchers[0].begin(self.root.bound, survey.basis.clone());
            }
            self.pass =
                Some(Pass { height, first_step: self.steps, programme: programme.clone(), root, searchers });
        }
        let growth = self.steps / settings.tuning.steps_before_helpers.max(1);
        let affordable = settings.memory / (BYTES_PER_STEP * programme.whole.size() as usize);
        let wanted = (1 << growth.max(1).ilog(WAIT_FOR_MORE_SEARCHERS)).min(MOST_SEARCHERS).min(affordable);
        if let Some(pass) = &mut self.pass {
            pass.deal(wanted, settings.memory / 2, run);
        }
        Ok(())
    }

    /// The turns of a round, which take about so many steps in all.
    pub fn turns<'t>(
        &'t mut self,
        programme: &'t Arc<Programme>,
        root: &'t State<'a>,
        pseudocosts: &'t Pseudocosts,
        steps: u64,
        settings: &Settings,
    ) -> Vec<Turn<'t>> {
        let solver = &mut self.root;
        if let Some(Pass { height, programme, searchers, .. }) = &mut self.pass {
            let (each, programme) = ((steps / searchers.len().max(1) as u64).max(1), &**programme);
            let turn = |searcher: &'t mut Tree<'a>| {
                Turn::new(each, *height, move |shortlist, until, run| {
                    searcher.search(programme, pseudocosts, shortlist, until, run)
                })
            };
            let mut turns = searchers.iter_mut().map(turn).collect_vec();
            // Cuts are wasted on a short search, so they come beside it, for the passes to come.
            let rise = self.ceiling.as_ref().map_or(0.0, Ceiling::rise);
            let share =
                if solver.last_gain().is_none_or(|gain| 4.0 * gain < rise) { SHARE_FOR_CUTS } else { 1.0 };
            self.credit_for_cuts += share * steps as f64;
            if !solver.is_done && self.credit_for_cuts >= steps as f64 {
                turns.push(Turn::new(steps, i64::MAX, |_, until, run| solver.advance(root, until, run)));
            }
            return turns;
        }
        let wants_sifting = solver.survey.is_none()
            && self.steps + 4 * steps >= settings.tuning.steps_before_sifting
            && !self.sifting.as_ref().is_some_and(Sifting::is_done);
        let sifting = &mut self.sifting;
        let mut turns = vec![Turn::new(steps, i64::MAX, |_, until, run| solver.advance(root, until, run))];
        turns.extend(wants_sifting.then(|| {
            Turn::new(steps, i64::MAX, |_, until, run| {
                run.work.note(Technique::Sifting);
                if sifting.is_none() {
                    *sifting = Sifting::new(programme, &root.trail, run)?;
                }
                while let Some(sifting) =
                    sifting.as_mut().filter(|sifting| !sifting.is_done() && run.steps() < until)
                {
                    sifting.sift(run)?;
                }
                Ok(())
            })
        }));
        turns
    }

    /// After a round in which its turns took so many steps.
    pub fn book(&mut self, steps: u64, pseudocosts: &mut Pseudocosts) {
        self.steps += steps;
        let of_root = std::mem::take(&mut self.root.steps);
        if self.pass.is_some() {
            self.credit_for_cuts -= of_root as f64;
        }
        for searcher in self.pass.iter_mut().flat_map(|pass| &mut pass.searchers) {
            pseudocosts.absorb(std::mem::take(&mut searcher.pseudocosts));
        }
    }
}

impl Pass<'_> {
    /// Cuts may have raised the bound to its height since it began.
    fn is_over(&self, bound: i64) -> bool {
        bound >= self.height || self.searchers.iter().all(Tree::is_idle)
    }

    /// Shares the most promising nodes out among up to so many searchers, whose nodes may take so many bytes in all.
    fn deal(&mut self, wanted: usize, bytes: usize, run: &mut Run) {
        let Some(finish_limit) = self.searchers.first().map(|first| first.finish_limit.clone()) else {
            return;
        };
        let nodes = self.searchers.iter().map(|searcher| searcher.open.len()).sum::<usize>();
        let count = wanted.min(1 + nodes).max(self.searchers.len());
        self.searchers
            .resize_with(count, || Tree::new(self.root.clone(), Manner::Proving, finish_limit.clone()));
        self.searchers.iter_mut().for_each(|searcher| searcher.open.most_bytes = bytes / count);
        if count == 1 {
            return;
        }
        run.work.note(Technique::SharedTree);
        let mut best = OpenNodes::unlimited();
        for searcher in &mut self.searchers {
            std::iter::from_fn(|| searcher.open.pop(true)).take(NODES_DEALT).for_each(|node| best.push(node));
        }
        // Those with nothing to do come first.
        let (idle, busy): (Vec<_>, Vec<_>) = (0..count).partition(|&place| self.searchers[place].is_idle());
        for (node, &place) in
            std::iter::from_fn(|| best.pop(true)).zip(idle.iter().chain(&busy).cycle()).collect_vec()
        {
            self.searchers[place].open.push(node);
        }
    }
}
