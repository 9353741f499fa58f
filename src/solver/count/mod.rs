//! Counts: a quick try, and then the [plan](super::plan). What its trials do not settle goes to the threads as cubes.

mod counters;
mod forecast;
mod rival;
mod stored;

use std::cell::LazyCell;
use std::time::Duration;

use counters::Cubes;
pub use forecast::Glance;
use rival::Rival;

use super::context::{Context, Tally};
use super::model::OwnCount;
use super::plan::{self, Choice, Cut, Method, Scope, Timing};
use super::questions::Question;
use super::report::Findings;
use super::root::{self, Purpose, Root};
use super::{Effort, Engine, Progress, Report, Settings, shortcuts};
use crate::engine::sparse::{Index, State, Status};
use crate::engine::{Budget, Flow, Halt};
use crate::presolve::Presolved;
use crate::problem::Problem;
use crate::split::{Backlog, Counting, Cube, Cursor, Divisible, Grain, Shard};

/// A count without a plan has no estimate, so its grain starts fine and grows.
const STEPS_OF_AN_UNPLANNED_COUNT: f64 = 1e15;
const FEWEST_CUBES_PER_THREAD: f64 = 16.0;
const CACHED_CUBES_PER_THREAD: f64 = 48.0;
const LONGEST_UNSAVED_SHORTCUT: Duration = Duration::from_secs(3);

/// What a stored count is of.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// The backlog is complete.
    Settled,
    Own(&'a dyn OwnCount),
    Matrix(&'a Problem),
    /// Anything else that cubes add up to.
    Cubes(&'a dyn Divisible),
}

/// A shard of a count, and what is left of it.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    shard: Shard,
    backlog: &'a Backlog,
    /// Is called whenever the backlog has changed, and may halt the count.
    save: Option<&'a (dyn Fn() -> Flow + Sync)>,
    /// If an estimate will do, where time is short for the count.
    glance: Option<Glance>,
}

impl<'a> Assignment<'a> {
    pub(super) fn whole(backlog: &'a Backlog, glance: Option<Glance>) -> Self {
        Self { shard: Shard::WHOLE, backlog, save: None, glance }
    }

    pub fn stored(shard: Shard, backlog: &'a Backlog, save: &'a (dyn Fn() -> Flow + Sync)) -> Self {
        Self { shard, backlog, save: Some(save), glance: None }
    }

    /// Goes on with a stored count.
    pub fn count(self, subject: Subject, settings: &Settings) -> Report {
        Context::report(settings, &mut |context| {
            let (count, done) = self.backlog.standing();
            context.progress.set(count, Some(done));
            match subject {
                Subject::Settled => self.findings(Ok(Findings::default())),
                Subject::Own(own) => self.count_own(context, own),
                Subject::Cubes(divisible) => self.count_unplanned(context, divisible),
                // A stored matrix need not be the one whose names a proof is told in.
                Subject::Matrix(problem) => Findings { proof: None, ..self.count_stored(context, problem) },
            }
        })
    }

    pub(super) fn count_own(self, context: &mut Context, own: &dyn OwnCount) -> Findings {
        let settings = context.settings;
        context.plan.method = Method::Own(own.method());
        let divisible = own.divisible(self.shard, settings.memory / settings.threads);
        self.count_unplanned(context, &*divisible)
    }

    fn count_unplanned(self, context: &mut Context, divisible: &dyn Divisible) -> Findings {
        let grain =
            steered_grain(context.settings, context.settings.tuning.cube_steps, STEPS_OF_AN_UNPLANNED_COUNT);
        self.findings(self.count_cubes(context, divisible, grain, None))
    }

    pub(super) fn count_matrix(self, context: &mut Context, presolved: &Presolved) -> Findings {
        let Settings { engine, tuning, time_limit, .. } = *context.settings;
        context.plan.method = Method::plain(engine);
        // Stored cubes must speak of the user's options alone.
        let is_stored = self.save.is_some();
        let tabulated = if is_stored { None } else { root::tabulate(context, presolved) };
        let presolved = tabulated.as_ref().unwrap_or(presolved);
        let problem = presolved.problem();
        let index = LazyCell::new(|| Index::new(problem));
        let mut state = engine.is_on_bitsets().then(|| State::new(&index));
        let mut dense = root::dense(problem, tuning);

        let steps = tuning.quick_steps_for(problem);
        let Tally { found, is_exhausted } = match &mut state {
            _ if self.shard != Shard::WHOLE => Tally { found: 0, is_exhausted: Ok(false) },
            Some(state) => root::quick_try(context, state, &mut dense, steps, None),
            None => {
                // The reference and the baseline are left to themselves, unless a share done may be wanted.
                let needs_cubes = context.settings.wants_cubes()
                    || is_stored
                    || self.glance.is_some()
                    || time_limit.is_some();
                let budget = if needs_cubes { Budget::Steps(steps) } else { Budget::Unlimited };
                context.tally(budget, None, &mut |run| root::search_in_own_order(problem, engine, None, run))
            }
        };
        let mut findings = self.findings(is_exhausted.and_then(|is_exhausted| {
            if is_exhausted {
                self.backlog.conclude(found.into());
                return Ok(Findings::default());
            }
            if engine == Engine::Auto && matches!(context.settings.effort, Effort::Bounded(_)) {
                return Ok(Findings::of_visit(false));
            }
            context.progress.follow(self.backlog);
            let state = state.unwrap_or_else(|| State::new(&index));
            root::reduce(context, presolved, state, dense, Purpose::Count, |context, root| {
                self.plan_and_count(context, root)
            })
        }));
        // The quick try of a count that was stopped may have found more than the backlog knows.
        if findings.stop.is_some() && !is_stored {
            findings.found = findings.found.max(found.into());
        }
        findings
    }

    /// Whether it must soon get to cubes, to save them or to estimate from them. A shortcut has none.
    fn is_hurried(self) -> bool {
        self.save.is_some() || self.glance.is_some()
    }

    /// A hurried count gives a shortcut only a short time, and only before it has begun. Its total does not depend on that.
    fn try_shortcut(self, context: &mut Context, root: &mut Root) -> Flow<Option<Findings>> {
        if !self.is_hurried() {
            return shortcuts::answer(context, root, Question::Count, &mut |_| Ok(()));
        }
        if self.shard != Shard::WHOLE || self.backlog.snapshot().cubes != [Cube::ROOT] {
            return Ok(None);
        }
        let most =
            self.glance.map_or(LONGEST_UNSAVED_SHORTCUT, |glance| glance.time_to_plan(context.signals) / 2);
        let signals =
            &context.signals.within(context.signals.time_left().map_or(most, |left| most.min(left / 2)));
        let settings = &context.inner_settings();
        let mut hurried = Context { settings, signals, progress: &Progress::new(), ..context.apart() };
        let flow = shortcuts::answer(&mut hurried, root, Question::Count, &mut |_| Ok(()));
        context.work.absorb(&hurried.work);
        if matches!(&flow, Ok(Some(findings)) if findings.stop.is_none()) {
            context.plan = hurried.plan;
        }
        flow.or_else(|halt| if halt == Halt::TimeLimit { Ok(Some(halt.into())) } else { Err(halt) })
    }

    fn plan_and_count(self, context: &mut Context, mut root: Root) -> Flow<Findings> {
        let settings = context.settings;
        let Settings { engine, tuning, threads, .. } = *settings;
        let has_long_shortcut = match self.try_shortcut(context, &mut root)? {
            Some(findings) if findings.stop.is_none() || !self.is_hurried() => {
                self.backlog.conclude(findings.found.clone());
                return Ok(findings);
            }
            findings => findings.is_some(),
        };
        let scope = Scope {
            left: self.backlog.snapshot(),
            is_shard: self.shard != Shard::WHOLE,
            on_cut: Some(&|cut: &Cut| self.backlog.begin_with(cut.cubes.to_vec())),
            is_stored: self.save.is_some(),
            time_to_plan: self.glance.map(|glance| glance.time_to_plan(context.signals)),
        };
        let Choice { prospects, findings, memory, timing, .. } = plan::choose(context, &mut root, &scope)?;
        if let Some(findings) = findings {
            self.backlog.conclude(findings.found.clone());
            return Ok(findings);
        }
        let aim = tuning.cube_steps + tuning.cube_steps_per_entry * root.problem().entry_count() as u64;
        // Shares are of this shard, and the extent is of them all.
        let steps = prospects.extent.steps / self.shard.of as f64;
        // What lies above the cubes is never cached, so the cache gets them as large as can be afforded.
        let coarse = Grain::fixed(1.0 / (CACHED_CUBES_PER_THREAD * threads as f64));
        let limit = aim * tuning.cube_overrun;
        let grain = match memory {
            None => steered_grain(settings, aim, steps),
            Some(_) if scope.is_stored => coarse.steered(aim as f64 / steps, limit / 2, 4 * limit),
            Some(_) => coarse,
        };
        let is_raced =
            engine == Engine::Auto && root.status == Status::Open && !scope.is_shard && self.glance.is_none();
        let rival = is_raced.then(|| Rival::new(context, root.clone(), steps));
        if root.status == Status::Open && memory.is_none() {
            root.dense.pin(&mut root.state);
            if engine == Engine::Auto {
                root.dense.remember(settings.memory / threads);
            }
        }
        let cursor = Cursor::new(root.state, root.presolved.unreduced().1, tuning.widest_fork);
        let cubes = Cubes { cursor, dense: root.dense, engine, memory };
        // A count would take the shortcut, of whose time the dives know nothing.
        let timing = if has_long_shortcut { Timing::Unknown } else { timing };
        let glance = self.glance.map(|glance| Glance { timing, ..glance });
        let flow = Self { glance, ..self }.count_cubes(context, &cubes, grain, rival.as_ref());
        let Some(findings) = rival.and_then(|rival| rival.finish(context)) else { return flow };
        self.backlog.conclude(findings.found.clone());
        Ok(findings)
    }

    /// Leaves the count in the backlog.
    fn count_cubes(
        self,
        context: &mut Context,
        divisible: &dyn Divisible,
        grain: Grain,
        rival: Option<&Rival>,
    ) -> Flow<Findings> {
        let Self { backlog, save, glance, .. } = self;
        if let Some(glance) = glance {
            return forecast::estimate(context, glance, divisible, backlog, grain);
        }
        let Context { settings, signals, progress, .. } = *context;
        let on_progress = &|| {
            progress.follow(backlog);
            save.map_or(Ok(()), |save| save())
        };
        let pacer = &|steps| rival.map_or(Ok(()), |rival| rival.keep_up(steps));
        // A count that halts cancels its signals, and other questions may follow.
        let signals = &signals.within(Duration::MAX);
        let counting = Counting { backlog, threads: settings.threads, signals, on_progress, pacer };
        forecast::beside(settings, divisible, backlog, || counting.run(divisible, grain, &mut context.work))?;
        Ok(Findings::default())
    }

    /// However a count ends, it has found what its backlog has.
    fn findings(self, flow: Flow<Findings>) -> Findings {
        Findings { found: self.backlog.standing().0, ..flow.unwrap_or_else(Findings::from) }
    }
}

/// Aims at cubes of `aim` steps, in a count that is expected to take `steps`.
fn steered_grain(&Settings { threads, tuning, .. }: &Settings, aim: u64, steps: f64) -> Grain {
    let coarsest = if threads > 1 { 1.0 / (FEWEST_CUBES_PER_THREAD * threads as f64) } else { 1.0 };
    Grain::fixed(coarsest).steered(aim as f64 / steps, aim, aim * tuning.cube_overrun)
}
