//! Chooses how to count: a cut by symmetry, and then the frontier, else the cache, else a plain search.
//!
//! Only a trial tells whether the frontier fits or the cache pays, and a trial that runs to its end has counted the
//! solutions. In between, the portfolio looks for a reason why there are none.

use std::time::Duration;

use web_time::Instant;

use super::prospects::{Extent, Prospects, Trial};
use super::refuter::Refuter;
use super::sweep;
use super::{Cut, Method, Plan};
use crate::compile::Memory;
use crate::count::Count;
use crate::engine::sparse::Status;
use crate::engine::{Flow, Halt, Refutation};
use crate::solver::context::Context;
use crate::solver::portfolio::Kind;
use crate::solver::report::Findings;
use crate::solver::root::Root;
use crate::solver::{Engine, Settings};
use crate::split::levels::{self, Allowance};
use crate::split::{Cube, Snapshot, orbits};

/// Every run of a stored count has its trials anew, and saves nothing meanwhile.
const LONGEST_HURRIED_TRIAL: u64 = 1 << 25;
/// Before it looks for the backbone, a sparse problem gets a trial of the cache as long as so many of the shortest.
const SHORT_TRIALS: u64 = 4;
/// A count that cannot spare this for merging cubes is not worth it: an estimate can be a hundred times too high.
const FEWEST_STEPS_FOR_MERGING: f64 = 1e9;
/// Merging cubes counts nothing, so it gets about a minute at most, and about a quarter of a time limit.
const MOST_STEPS_FOR_MERGING: u64 = 1 << 36;
const MERGING_STEPS_PER_SECOND: f64 = 2e8;

/// The part of a count that a plan is for.
#[derive(Default)]
pub struct Scope<'a> {
    /// The cubes that are left, and the solutions of the others.
    pub left: Snapshot,
    /// Whether they are one shard's, so that a count from the root would be of no use.
    pub is_shard: bool,
    /// Is shown a cut as soon as it is made, so that a checkpoint has it even if a trial is stopped.
    pub on_cut: Option<&'a dyn Fn(&Cut)>,
    pub is_stored: bool,
    /// For an estimate, which makes do with the plan as it stands after this long.
    pub time_to_plan: Option<Duration>,
}

impl Scope<'_> {
    fn is_uncut(&self) -> bool {
        !self.is_shard && self.left.cubes == [Cube::ROOT]
    }

    pub(super) fn is_resumed(&self) -> bool {
        if self.is_shard { self.left.done > 0.0 } else { !self.is_uncut() }
    }

    /// Whether trials must be short, because they save nothing or because only an estimate is wanted.
    pub(super) fn is_hurried(&self) -> bool {
        self.is_stored || self.time_to_plan.is_some()
    }

    fn longest_trial(&self) -> u64 {
        if self.is_hurried() { LONGEST_HURRIED_TRIAL } else { u64::MAX }
    }
}

/// A plan, and what the trials that chose it have left.
pub struct Choice {
    pub plan: Plan,
    pub prospects: Prospects,
    /// The total of the scope, if that is known already.
    pub findings: Option<Findings>,
    /// What the cache has learnt, if it is the method.
    pub memory: Option<Memory>,
    pub timing: Timing,
}

/// What tells an estimate how long the count would take.
#[derive(Clone, Copy)]
pub enum Timing {
    /// Nothing, since planning was cut off before it chose the cubes and the method.
    Unknown,
    /// The nodes that its dives find.
    ByDives,
    /// The pace of the frontier, which gives so many seconds.
    Measured(f64),
}

/// Leaves the root with the heuristic that suits the plan.
pub fn choose(context: &mut Context, root: &mut Root, scope: &Scope) -> Flow<Choice> {
    let mut choice = Choice {
        plan: Plan {
            presolve: root.presolved.step_names(),
            ..Plan::new(Method::plain(context.settings.engine))
        },
        prospects: Prospects::default(),
        findings: (root.status == Status::Conflict).then(Findings::default),
        memory: None,
        timing: Timing::ByDives,
    };
    if root.status == Status::Open {
        choice.prospects.extent = context.run(|_, run| Extent::of(&mut root.state, run))?;
        if context.settings.engine == Engine::Auto {
            choice.findings = match scope.time_to_plan {
                Some(time) => choice.try_methods_for(time, context, root, scope)?,
                None => choice.try_methods(context, root, scope)?,
            };
        }
    }
    context.plan = choice.plan.clone();
    Ok(choice)
}

impl Choice {
    /// Tries methods for no longer than `time`, and then keeps the one that it has come to.
    fn try_methods_for(
        &mut self,
        time: Duration,
        context: &mut Context,
        root: &mut Root,
        scope: &Scope,
    ) -> Flow<Option<Findings>> {
        let top = root.state.trail.mark();
        let signals = &context.signals.within(time);
        let mut hurried = Context { signals, ..context.apart() };
        let findings = self.try_methods(&mut hurried, root, scope);
        context.work.absorb(&hurried.work);
        if let Err(Halt::TimeLimit) = findings {
            root.state.undo(&top);
            return Ok(None);
        }
        findings
    }

    /// Returns the total if some trial gets to its end.
    fn try_methods(
        &mut self,
        context: &mut Context,
        root: &mut Root,
        scope: &Scope,
    ) -> Flow<Option<Findings>> {
        let tuning = context.settings.tuning;
        self.timing = Timing::Unknown;
        self.prospects = Prospects::of(&mut root.state, self.prospects.extent, tuning);
        if self.prospects.suits_frontier() {
            self.adopt(Method::Frontier, context);
        }

        // Each method to come may make the count short, so the portfolio gets its share by instalments.
        let has_solution = scope.is_resumed() || !scope.left.count.is_zero();
        let mut refuter = Refuter::new(has_solution, scope.longest_trial());
        let is_dense = root.is_dense();
        let fair_share =
            |prospects: &Prospects| (prospects.steps_if(is_dense) * tuning.share_for_hunting) as u64;
        let steps = fair_share(&self.prospects).min(tuning.hunting_steps_when_dense);
        if let Some(refutation) = refuter.go_on(context, root, steps)? {
            return Ok(Some(self.refuted(refutation)));
        }

        let to_sweep = self.cut_by_symmetry(context, root, scope)?;
        let is_doubtful = self.prospects.doubts_sweep(context.settings.memory);
        if !self.prospects.suits_frontier() || is_doubtful {
            self.timing = Timing::ByDives;
        }
        let steps = fair_share(&self.prospects).min(tuning.hunting_steps_before_counting);
        if let Some(refutation) = refuter.go_on(context, root, steps)? {
            return Ok(Some(self.refuted(refutation)));
        }

        if self.prospects.suits_frontier() && sweep::are_few(&to_sweep) {
            self.adopt(Method::Frontier, context);
            let start = Instant::now();
            let total = sweep::try_frontier(context, root, &self.prospects, &to_sweep, scope);
            if let Some(share) = context.progress.share_done().filter(|&share| share > 0.0 && !is_doubtful) {
                self.timing = Timing::Measured(start.elapsed().as_secs_f64() / share);
            }
            if let Some(total) = total? {
                return Ok(Some(Findings::total(total)));
            }
            // The cache could not hold a doubtful sweep either.
            self.prospects.favours_sweep = !is_doubtful;
        }
        self.timing = Timing::ByDives;
        let is_sparse = Kind::of(&root.state, tuning).is_sparse(is_dense) && !self.prospects.favours_sweep;
        if is_sparse {
            if let Some(total) = self.try_cache(context, root, tuning.shortest_trial * SHORT_TRIALS, scope)? {
                return Ok(Some(Findings::total(total)));
            }
            root.fix_backbone(context, tuning.steps_for_backbone.min(scope.longest_trial()))?;
            if root.status != Status::Open {
                return Ok(None);
            }
        }
        if let Some(total) = self.try_cache(context, root, u64::MAX, scope)? {
            return Ok(Some(Findings::total(total)));
        }

        self.merge_cubes(context, root, scope)?;

        // A sparse tree is often far larger than its estimate, and one that the cache shortens far smaller.
        let least = if is_sparse { tuning.hunting_steps_before_counting } else { 0 };
        let most =
            if self.plan.method == Method::Cache { tuning.hunting_steps_when_sparse } else { u64::MAX };
        let share = fair_share(&self.prospects);
        if let Some(refutation) = refuter.go_on(context, root, share.min(most).max(least))? {
            return Ok(Some(self.refuted(refutation)));
        }

        let steps = share.min(least).min(scope.longest_trial());
        if is_sparse
            && steps > tuning.steps_for_backbone
            && refuter.has_solution()
            && root.fix_backbone(context, steps)?
            && root.status == Status::Open
        {
            return Ok(self.try_cache(context, root, u64::MAX, scope)?.map(Findings::total));
        }
        Ok(None)
    }

    /// The report names the method even if its trial is stopped.
    fn adopt(&mut self, method: Method, context: &mut Context) {
        self.plan.method = method;
        context.plan = self.plan.clone();
    }

    fn refuted(&mut self, (method, refutation): (Method, Refutation)) -> Findings {
        self.plan.method = method;
        refutation.into()
    }

    /// Cuts a count that has not begun, unless a sweep of the root is faster. Returns the cubes for a sweep to take.
    fn cut_by_symmetry(&mut self, context: &mut Context, root: &Root, scope: &Scope) -> Flow<Vec<Cube>> {
        let uncut = vec![Cube::ROOT];
        if !scope.is_uncut() {
            self.prospects.shorten(orbits::gain(&scope.left.cubes));
            return Ok(if scope.is_shard { scope.left.cubes.clone() } else { uncut });
        }
        let steps = self.prospects.steps() * context.settings.tuning.share_for_symmetry;
        let found = context.run(|_, run| orbits::cut(root.presolved.unreduced().0, steps, run))?;
        let gain = orbits::gain(&found.cubes);
        let Some(symmetries) = found.symmetries.filter(|_| gain > 1.0) else { return Ok(uncut) };

        let gain_for_sweep = sweep::gain(context, root, &self.prospects, &found.cubes)?;
        let prefers_sweep = !self.prospects.doubts_sweep(context.settings.memory)
            && self.prospects.beats(self.prospects.extent.nodes / gain * gain_for_sweep);
        if prefers_sweep && gain_for_sweep == 1.0 {
            return Ok(uncut);
        }
        let cut = Cut { symmetries, cubes: found.cubes[..].into() };
        if let Some(on_cut) = scope.on_cut {
            on_cut(&cut);
        }
        self.plan.cut = Some(cut);
        context.plan = self.plan.clone();
        if prefers_sweep {
            return Ok(found.cubes);
        }
        self.prospects.shorten(gain);
        Ok(uncut)
    }

    /// Cuts a count with a large group anew, now that it is known to be long. Cubes that leave isomorphic problems share
    /// only their counts, so no other question has a use for them.
    fn merge_cubes(&mut self, context: &mut Context, root: &Root, scope: &Scope) -> Flow {
        let Settings { tuning, threads, time_limit, .. } = *context.settings;
        let is_large = |cut: &&Cut| cut.symmetries > (tuning.listed_symmetries as u64).into();
        let on_cut = scope.on_cut.filter(|_| scope.time_to_plan.is_none() && !self.prospects.favours_sweep);
        let Some((on_cut, Cut { symmetries, cubes })) = on_cut.zip(self.plan.cut.as_ref().filter(is_large))
        else {
            return Ok(());
        };
        let affordable = self.prospects.extent.steps * tuning.share_for_symmetry;
        if affordable < FEWEST_STEPS_FOR_MERGING {
            return Ok(());
        }
        let steps = affordable * orbits::gain(cubes);
        let in_time =
            time_limit.map_or(u64::MAX, |limit| (limit.as_secs_f64() * MERGING_STEPS_PER_SECOND) as u64);
        let allowance = Allowance { steps, looks: 0.0, most: MOST_STEPS_FOR_MERGING.min(in_time), threads };
        let problem = root.presolved.unreduced().0;
        if let Some(merged) = context.run(|_, run| Ok(levels::improve(problem, cubes, allowance, run)?))? {
            self.prospects.shorten(orbits::gain(&merged) / orbits::gain(cubes));
            let cut = Cut { symmetries: symmetries.clone(), cubes: merged.into() };
            on_cut(&cut);
            self.plan.cut = Some(cut);
            context.plan = self.plan.clone();
        }
        Ok(())
    }

    /// Adopts the cache if it pays, and else a plain search. The trial takes no more than `most` steps.
    fn try_cache(
        &mut self,
        context: &mut Context,
        root: &mut Root,
        most: u64,
        scope: &Scope,
    ) -> Flow<Option<Count>> {
        self.adopt(Method::Cache, context);
        self.memory = None;
        let memory = Memory::new(root.problem(), context.settings.memory);
        self.prospects.prepare(&mut root.state, &root.dense);
        let steps =
            self.prospects.trial_steps(root, context.settings.tuning, scope.longest_trial()).min(most);
        match context.run(|_, run| self.prospects.try_cache(root, &memory, steps, run))? {
            Trial::Finished(total) if !scope.is_shard => return Ok(Some(total)),
            Trial::Finished(_) | Trial::CachePays => self.memory = Some(memory),
            Trial::CacheDoesNotPay => self.adopt(Method::BITS, context),
        }
        Ok(None)
    }
}
