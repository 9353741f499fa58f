//! One searcher of the tree of branch and bound. At a node it solves the relaxation, fixes options by their reduced
//! costs, and then either hands what is left to the dense search or forks. It plunges into one branch, and keeps the
//! other as a [`Node`] that any searcher from the same root can take up. It can pause after any pivot.

use std::sync::Arc;

use itertools::Itertools;

use super::bound::Bound;
use super::branching::{Brancher, Choice, Decision, Pseudocosts, decide};
use super::finish::{Finish, FinishLimit};
use super::forks::{cheapest, clashing_in_colour, nearest_to_whole};
use super::lp::{Basis, is_fractional};
use super::node::{Node, OpenNodes, Parent};
use super::relaxation::Relaxation;
use super::visit::Visit;
use super::{Programme, Shortlist};
use crate::engine::simplex::Outcome;
use crate::engine::sparse::{Mark, State, Status};
use crate::engine::{Budget, Budgeted, Run, Technique};
use crate::problem::OptionId;
use crate::scramble::noise;

/// The dense search gets as long as so many passes over the node's relaxation.
const PASSES_FOR_A_FINISH: u64 = 1000;

/// How a searcher picks its forks and its next node.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// By reliability branching, and the node with the lowest bound. That makes the smallest tree.
    Proving,
    /// It takes the option with the largest fraction, and goes back to the latest node. That soon meets solutions.
    /// Any seed but 0 blurs the fractions. With each fork it takes the share `haste` of the options that are whole, so
    /// only without haste does it meet every solution.
    Diving { seed: u64, haste: f64 },
}

impl Manner {
    pub const DIVING: Self = Self::Diving { seed: 0, haste: 0.0 };
}

pub struct Tree<'a> {
    state: State<'a>,
    root: Mark,
    manner: Manner,
    /// The node that the state is at.
    visit: Option<Visit>,
    pub open: OpenNodes,
    pub finish_limit: FinishLimit,
    /// What it has seen since they were last collected.
    pub pseudocosts: Pseudocosts,
    /// It gives up rather than take up more nodes than this.
    pub backtracks_left: u64,
}

/// A node whose relaxation is solved.
#[derive(Clone, Copy)]
struct Fractions<'f> {
    support: &'f [(OptionId, f64)],
    programme: &'f Programme,
    pseudocosts: &'f Pseudocosts,
    allowance: i64,
}

/// What a look at a node comes to.
enum Verdict {
    Settled,
    /// The state has moved on, or the time is up.
    LookAgain,
}

impl<'a> Tree<'a> {
    /// It has no node yet. The root must have propagated as open.
    pub fn new(root: State<'a>, manner: Manner, finish_limit: FinishLimit) -> Self {
        let (open, pseudocosts) = (OpenNodes::default(), Pseudocosts::default());
        Self {
            root: root.trail.mark(),
            state: root,
            manner,
            visit: None,
            open,
            finish_limit,
            pseudocosts,
            backtracks_left: u64::MAX,
        }
    }

    /// Makes its root the node that it is at.
    pub fn begin(&mut self, bound: i64, basis: Arc<Basis>) {
        self.state.undo(&self.root);
        self.visit = Some(Visit::new(bound, basis, None));
    }

    /// No solution below its nodes costs less. `None` if it has no nodes.
    pub fn bound(&self) -> Option<i64> {
        self.visit.iter().map(|visit| visit.bound).chain(self.open.bound()).min()
    }

    pub fn is_idle(&self) -> bool {
        self.visit.is_none() && self.open.is_empty()
    }

    pub fn has_given_up(&self) -> bool {
        self.visit.is_none() && self.backtracks_left == 0
    }

    /// Offers the shortlist every solution below its nodes that could get on it, or goes on with that until the run has
    /// taken so many steps.
    pub fn search(
        &mut self,
        programme: &Programme,
        pseudocosts: &Pseudocosts,
        shortlist: &mut Shortlist,
        until: u64,
        run: &mut Run,
    ) -> Budgeted {
        while run.steps() < until && !self.is_idle() && !self.has_given_up() {
            let Some(mut visit) = self.visit.take() else {
                let node = self.open.pop(self.manner == Manner::Proving);
                self.visit =
                    node.filter(|node| node.bound <= programme.allowance(shortlist)).and_then(|node| {
                        run.work.nodes += 1;
                        self.backtracks_left -= 1;
                        self.state.undo(&self.root);
                        node.restore(&mut self.state).then(|| Visit::new(node.bound, node.basis, node.parent))
                    });
                continue;
            };
            let verdict = self.examine(&mut visit, programme, pseudocosts, shortlist, until, run);
            // After a halt, its bound must still count.
            if !matches!(verdict, Ok(Verdict::Settled)) {
                self.visit = Some(visit);
            }
            verdict?;
        }
        Ok(())
    }

    fn examine(
        &mut self,
        visit: &mut Visit,
        programme: &Programme,
        pseudocosts: &Pseudocosts,
        shortlist: &mut Shortlist,
        until: u64,
        run: &mut Run,
    ) -> Budgeted<Verdict> {
        match self.state.propagate_without_blame(run)? {
            Status::Open if visit.bound <= programme.allowance(shortlist) => {}
            Status::Solved => {
                programme.offer(&self.state.trail.chosen, shortlist);
                return Ok(Verdict::Settled);
            }
            _ => return Ok(Verdict::Settled),
        }
        let enough = programme
            .enough(programme.allowance(shortlist) + i64::from(visit.is_doubted) * programme.granule);
        let parent = visit.parent;
        let Some(lp) = visit.lp_below(&self.state.trail, programme, run)? else {
            return Ok(Verdict::Settled);
        };
        let Some(outcome) = lp.solve_fully(enough, until, run)? else { return Ok(Verdict::LookAgain) };
        if let Some(Parent { decision, fraction, objective }) = parent {
            self.pseudocosts.note(decision, fraction, lp.objective().min(enough) - objective);
        }
        let (prices, support) = (lp.prices(programme), (outcome == Outcome::Optimal).then(|| lp.support()));
        visit.parent = None;
        if let Some(support) = &support {
            self.round_off(support, programme, shortlist, run)?;
        }

        let Some((relaxation, bound)) = Bound::below(programme, &self.state.trail, &prices, run)? else {
            return Ok(Verdict::Settled);
        };
        visit.bound = visit.bound.max(programme.attainable(bound.rounded_up()));
        let allowance = programme.allowance(shortlist);
        if visit.bound > allowance {
            run.work.note(Technique::CostBound);
            return Ok(Verdict::Settled);
        }
        let Some(support) = support else {
            // The simplex has failed. It gets one fresh start, and then the node is forked without it.
            visit.drop_lp();
            if std::mem::replace(&mut visit.is_doubted, true) {
                self.fork(visit, cheapest(&relaxation, &bound), None, run);
            }
            return Ok(Verdict::LookAgain);
        };
        let is_first_look = !std::mem::replace(&mut visit.has_tried_finish, true);
        if (is_first_look && self.finish(&relaxation, &bound, programme, shortlist, run)?)
            || !bound.fix(&mut self.state, &relaxation, allowance, run)
        {
            return Ok(Verdict::Settled);
        }
        let depth = self.state.trail.chosen.len();
        let status = self.state.propagate_without_blame(run)?;
        if status == Status::Conflict {
            return Ok(Verdict::Settled);
        }
        // If fixing has changed what the fractions rest on, the relaxation must be solved again before a fork.
        let trail = &self.state.trail;
        let is_gone =
            |&(option, fraction): &(OptionId, f64)| is_fractional(fraction) && !trail.is_live(option);
        if status == Status::Open && trail.chosen.len() == depth && !support.iter().any(is_gone) {
            let node = Fractions { support: &support, programme, pseudocosts, allowance };
            self.branch(visit, &node, until, run)?;
        }
        Ok(Verdict::LookAgain)
    }

    /// Forks, unless strong branching decides an option or runs out of time.
    fn branch(&mut self, visit: &mut Visit, node: &Fractions, until: u64, run: &mut Run) -> Budgeted {
        let Fractions { support, programme, pseudocosts, allowance } = *node;
        let Some(lp) = &mut visit.lp else { return Ok(()) };
        // Strong branching is worth a smaller programme, which the next look makes.
        if self.manner == Manner::Proving && lp.is_bloated(&self.state.trail) {
            return Ok(());
        }
        lp.follow(&self.state.trail, run)?;
        let objective = lp.objective();
        if let Some(option) = clashing_in_colour(support, &self.state.trail) {
            self.fork(visit, (option, true), None, run);
            return Ok(());
        }
        let choice = match self.manner {
            Manner::Proving => {
                let (state, own) = (&mut self.state, &mut self.pseudocosts);
                Brancher { programme, state, lp, allowance, shared: pseudocosts, own }
                    .choose(support, until, run)?
            }
            Manner::Diving { seed, .. } => nearest_to_whole(support, seed)
                .map(|option| Choice::Fork { first: (option, true), other_objective: objective }),
        };
        match choice {
            Some(Choice::Paused) => {}
            Some(Choice::Forced(decision)) => decide(&mut self.state, decision),
            Some(Choice::Fork { first, other_objective }) => {
                let fraction = support[support.partition_point(|taken| taken.0 < first.0)].1;
                self.fork(
                    visit,
                    first,
                    Some((Parent { decision: first, fraction, objective }, other_objective)),
                    run,
                );
                self.hasten(support);
            }
            // The fractions are whole, and yet more solutions are wanted.
            None => {
                let trail = &self.state.trail;
                let whole = support.iter().map(|taken| taken.0).find(|&option| trail.is_live(option));
                let option = whole.or(trail.live_options().next()).expect("an open state has an option");
                self.fork(visit, (option, true), None, run);
            }
        }
        Ok(())
    }

    /// Goes down one branch, and keeps the other. `outlook` has the objective that is expected of that one.
    fn fork(&mut self, visit: &mut Visit, decision: Decision, outlook: Option<(Parent, f64)>, run: &mut Run) {
        let (other, (parent, expected)) = ((decision.0, !decision.1), outlook.unzip());
        if let Some(lp) = &visit.lp {
            visit.basis = Arc::new(lp.basis());
        }
        let node = Node::new(&self.state.trail, other, visit.bound, visit.basis.clone());
        let expected = expected.unwrap_or(visit.bound as f64);
        self.open.push(Node {
            parent: parent.map(|parent| Parent { decision: other, ..parent }),
            expected,
            ..node
        });
        *visit = Visit { lp: visit.lp.take(), ..Visit::new(visit.bound, visit.basis.clone(), parent) };
        decide(&mut self.state, decision);
        if self.manner == Manner::Proving {
            self.finish_limit.note_fork();
        }
        run.work.nodes += 1;
    }

    /// A hasty dive also takes some of the options that the relaxation takes whole.
    fn hasten(&mut self, support: &[(OptionId, f64)]) {
        let (Manner::Diving { seed, haste }, trail) = (self.manner, &mut self.state.trail) else { return };
        let seed = noise(seed, trail.chosen.len());
        for &(option, fraction) in support {
            let is_drawn = f64::from(noise(seed, option.index()) as u8) < 256.0 * haste;
            if is_drawn && !is_fractional(fraction) && trail.is_live(option) && trail.conflict().is_none() {
                trail.choose(option);
            }
        }
    }

    /// If no fraction is near a half, it takes the options above, and offers any solution that follows.
    fn round_off(
        &mut self,
        support: &[(OptionId, f64)],
        programme: &Programme,
        shortlist: &mut Shortlist,
        run: &mut Run,
    ) -> Budgeted {
        if support.iter().any(|taken| (0.4..0.6).contains(&taken.1)) {
            return Ok(());
        }
        let mark = self.state.trail.mark();
        if complete(&mut self.state, support.iter().filter(|taken| taken.1 > 0.5).map(|taken| taken.0), run)?
        {
            shortlist.checking(|shortlist| programme.offer(&self.state.trail.chosen, shortlist));
        }
        self.state.undo(&mark);
        Ok(())
    }

    /// Lets the dense search settle the node, if few options are within the gap. False if it has not.
    fn finish(
        &mut self,
        relaxation: &Relaxation,
        bound: &Bound,
        programme: &Programme,
        shortlist: &mut Shortlist,
        run: &mut Run,
    ) -> Budgeted<bool> {
        let allowance = programme.allowance(shortlist);
        let gap = bound.gap(allowance);
        let left = bound.reduced_costs.iter().filter(|cost| cost.abs() <= gap).count() as f64;
        let finish = self.finish_limit.covers(left).then(|| Finish::new(&self.state, relaxation, bound, gap));
        let Some(finish) = finish.flatten() else { return Ok(false) };
        let (chosen, mut own) = (&self.state.trail.chosen, Run::new(run.signals(), None));
        let mut offer = |added: &[OptionId]| {
            let options = || chosen.iter().chain(added);
            shortlist.offer(programme.cost_of(options()), options().copied());
            programme.allowance(shortlist)
        };
        let steps = PASSES_FOR_A_FINISH * relaxation.size();
        let flow = own.within(Budget::Steps(steps), |own| finish.search(allowance, &mut offer, own));
        run.work.nodes += own.work.nodes;
        run.work.note(Technique::PricedWalk);
        run.pace(own.steps())?;
        let is_finished = flow?.is_some();
        self.finish_limit.note_try(left, is_finished);
        Ok(is_finished)
    }
}

/// Takes these options as far as they agree, and nothing else that is not forced. True if that is a solution.
pub fn complete(state: &mut State, options: impl Iterator<Item = OptionId>, run: &mut Run) -> Budgeted<bool> {
    for option in options {
        if state.trail.is_live(option) && state.trail.conflict().is_none() {
            state.trail.choose(option);
        }
    }
    let status = state.propagate_without_blame(run)?;
    if status != Status::Open {
        return Ok(status == Status::Solved);
    }
    let unneeded = state.open_items().into_iter().filter(|&item| state.trail.need(item) == 0).collect_vec();
    state.trail.close(&unneeded);
    Ok(state.propagate_without_blame(run)? == Status::Solved)
}
