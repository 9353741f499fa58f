//! Shows one solution of each class, with the class's size.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rustc_hash::FxHashSet;
use web_time::Instant;

use super::cubes;
use super::ledger::Ledger;
use super::symmetries::{Classed, Symmetries, with_symmetries};
use crate::count::Count;
use crate::engine::{Budget, Flow, Halt, Run, Signals, Technique};
use crate::problem::OptionId;
use crate::solver::context::Context;
use crate::solver::keeper::Keeper;
use crate::solver::model::Posed;
use crate::solver::questions::{self, Question};
use crate::solver::report::Findings;
use crate::solver::{Effort, Progress, Settings, Stop, shortcuts};
use crate::split::Cube;
use crate::split::threads::map_in_order;

/// Telling classes apart may take this long in a look for a second one, and for a best so far when time is up.
const STEPS_FOR_A_GLANCE: u64 = 1 << 26;
/// Under a large group, threads find the classes of up to so many solutions at once.
const LARGEST_BATCH: usize = 1024;
/// A batch grows by one for every so many solutions that have been met, so that rare ones are not kept waiting.
const SOLUTIONS_PER_WAITING: usize = 16;
/// The plain count that checks a listing gets this long, and this share of the listing's time.
const SHORTEST_CHECK: Duration = Duration::from_millis(20);
const SHARE_FOR_CHECK: f64 = 0.25;

/// Is shown a solution, and how many of the puzzle's its class has.
type ClassVisitor<'a> = &'a mut dyn FnMut(&[OptionId], Count) -> Flow;

/// Shows the puzzle's visitor one solution of each class, and ends as the keeper does.
pub fn visit(context: &mut Context, puzzle: &dyn Posed, keeper: &Keeper) -> Findings {
    let (begun, mut is_concluded) = (keeper.begin(), false);
    let findings = with_symmetries(context, puzzle, Question::Solutions, &mut |context, classed| {
        let findings = match begun {
            Err(halt) => halt.into(),
            Ok(()) if classed.whole_order == Count::ONE => {
                puzzle.tell_orbit(Some(Count::ONE));
                questions::visit(context, puzzle, keeper)
            }
            Ok(()) => {
                let mut show = |solution: &[OptionId], orbit| {
                    puzzle.tell_orbit(Some(orbit));
                    keeper.show(solution)
                };
                Lister::new(context, classed, &mut show)
                    .run(context, puzzle, |context, lister| lister.list(context, keeper))
            }
        };
        is_concluded = true;
        keeper.conclude(findings, &|best| puzzle.tell_orbit(orbit_at_a_glance(classed, best)))
    });
    if is_concluded { findings } else { keeper.conclude(findings, &|_| ()) }
}

/// Counts the classes by listing them.
pub fn count(context: &mut Context, puzzle: &dyn Posed, classed: &Classed, cubes: &[Cube]) -> Findings {
    Lister::new(context, classed, &mut |_, _| Ok(()))
        .run(context, puzzle, |context, lister| lister.list_cubes(context, cubes))
}

/// For a solution of the puzzle, which may have any of some equal options.
fn orbit_at_a_glance(classed: &Classed, solution: &[OptionId]) -> Option<Count> {
    let kept = |&option| classed.copies.map_or(option, |copies| copies.kept_for(option));
    let solution = Vec::from_iter(solution.iter().map(kept));
    let class = Run::new(&Signals::default(), None)
        .within(Budget::Steps(STEPS_FOR_A_GLANCE), |run| classed.class_of(&solution, run));
    Some(classed.orbit(&solution, &class.ok()??))
}

struct Lister<'a> {
    classed: &'a Classed<'a>,
    settings: &'a Settings<'a>,
    signals: &'a Signals<'a>,
    visitor: ClassVisitor<'a>,
    ledger: Ledger,
    /// Solutions whose classes are yet to be found, with their weights.
    batch: Vec<(Vec<OptionId>, Count)>,
    solutions: usize,
    steps: u64,
    /// The forms that were shown before the problem was cut.
    shown_early: FxHashSet<u128>,
    is_cut: bool,
    classes: u64,
    orbits: Count,
    /// Why it has halted the search, if that was its doing or its visitor's.
    stop: Option<Stop>,
}

impl<'a> Lister<'a> {
    fn new<'c: 'a>(context: &Context<'c>, classed: &'a Classed, visitor: ClassVisitor<'a>) -> Self {
        Self {
            classed,
            settings: context.settings,
            signals: context.signals,
            visitor,
            ledger: Ledger::new(usize::MAX),
            batch: Vec::new(),
            solutions: 0,
            steps: 0,
            shown_early: FxHashSet::default(),
            is_cut: false,
            classes: 0,
            orbits: Count::ZERO,
            stop: None,
        }
    }

    fn run(
        mut self,
        context: &mut Context,
        puzzle: &dyn Posed,
        list: impl FnOnce(&mut Context, &mut Self) -> Flow<Findings>,
    ) -> Findings {
        let start = Instant::now();
        let flow = if puzzle.is_refuted() { Ok(Findings::default()) } else { list(context, &mut self) };
        let mut findings = Findings { found: self.classes.into(), ..flow.unwrap_or_else(Findings::from) };
        findings.stop = self.stop.or(findings.stop);
        // Without a cut, the ledger has met every solution and so made this check itself.
        if findings.stop.is_none() && self.is_cut {
            let time = SHORTEST_CHECK + start.elapsed().mul_f64(SHARE_FOR_CHECK);
            findings.stop = plain_count(context, puzzle, time)
                .filter(|total| *total != self.orbits)
                .map(|_| Stop::Mismatch);
        }
        findings
    }

    /// The search of the whole finds the first solutions soonest, since one cube may have none and be hard. It goes on to
    /// the end if the problem cannot be cut, or is to be listed by cost.
    fn list(&mut self, context: &mut Context, keeper: &Keeper) -> Flow<Findings> {
        let Settings { effort, memory, tuning, .. } = *self.settings;
        if effort != Effort::Exhaustive {
            return self.list_whole(context, keeper, effort, STEPS_FOR_A_GLANCE);
        }
        // By cost only the classes of one cost are open at a time, and a second pass would break the order.
        let is_by_cost = self.settings.orders_by_cost(self.classed.problem);
        if is_by_cost || self.classed.symmetries.graph().is_none() {
            self.ledger = Ledger::new(if is_by_cost { usize::MAX } else { memory });
            return self.list_whole(context, keeper, effort, u64::MAX);
        }
        let findings =
            self.list_whole(context, keeper, Effort::UniquenessCheck, tuning.steps_before_classifying)?;
        if findings.stop != Some(Stop::Visitor) || self.stop.is_some() {
            return Ok(findings);
        }
        let cubes = cubes::cut(context, self.classed)?;
        self.list_cubes(context, &cubes)
    }

    /// Gives up once the classes after the first have taken so many steps.
    fn list_whole(
        &mut self,
        context: &mut Context,
        keeper: &Keeper,
        effort: Effort,
        steps: u64,
    ) -> Flow<Findings> {
        let settings = &Settings { effort, start: self.settings.start, ..context.inner_settings() };
        let (problem, is_brief) = (self.classed.problem, effort != Effort::Exhaustive);
        loop {
            let mut last_step = None;
            let mut visitor = |solution: &[OptionId]| {
                let flow = self.take(solution, &Count::ONE, is_brief);
                let last_step = *last_step.get_or_insert(self.steps.saturating_add(steps));
                flow.and(if self.steps < last_step { Ok(()) } else { Err(Halt::Enough) })
            };
            let report = shortcuts::visit_watched(
                context,
                problem,
                settings,
                &mut |news| keeper.hear(news),
                &mut visitor,
            )?;
            context.plan.method = report.plan.method;
            let mut findings = report.findings;
            // Telling the classes of the incumbents apart could take long, and time is up.
            findings.incumbents.truncate(usize::from(findings.found.is_zero()));
            if findings.stop.is_some() || !self.next_pass(context)? {
                return Ok(findings);
            }
        }
    }

    fn list_cubes(&mut self, context: &mut Context, cubes: &[Cube]) -> Flow<Findings> {
        (self.ledger, self.is_cut) = (Ledger::new(self.settings.memory), true);
        loop {
            context.progress.begin_pass();
            cubes::visit(context, self.classed, cubes, &mut |solution, weight| {
                self.take(solution, weight, false)
            })?;
            if !self.next_pass(context)? {
                return Ok(Findings::default());
            }
        }
    }

    fn next_pass(&mut self, context: &mut Context) -> Flow<bool> {
        let has_more = self.show_batch(false).and_then(|()| self.ledger.next_pass());
        if has_more == Ok(true) {
            context.work.note(Technique::SecondPass);
        }
        self.heed(has_more)
    }

    fn take(&mut self, solution: &[OptionId], weight: &Count, is_early: bool) -> Flow {
        self.batch.push((solution.to_vec(), weight.clone()));
        self.solutions += 1;
        let may_wait = matches!(self.classed.symmetries, Symmetries::Large(_))
            && !is_early
            && !self.settings.orders_by_cost(self.classed.problem)
            && self.batch.len() < LARGEST_BATCH.min(self.solutions / SOLUTIONS_PER_WAITING);
        let result = if may_wait { Ok(()) } else { self.show_batch(is_early) };
        self.heed(result)
    }

    fn show_batch(&mut self, is_early: bool) -> Result<(), Stop> {
        let Self { classed, settings, signals, .. } = *self;
        let batch = std::mem::take(&mut self.batch);
        let classes = map_in_order(settings.threads, &batch, &|(solution, _)| {
            let (mut run, budget) =
                (Run::new(signals, None), Budget::Steps(settings.tuning.steps_for_whole_group));
            let class = run.unlimited(|run| run.within(budget, |run| classed.class_of(solution, run)))?;
            Ok::<_, Stop>((class.ok_or(Stop::SymmetryLimit)?, run.steps()))
        })?;
        for ((solution, weight), (class, steps)) in batch.iter().zip(classes) {
            self.steps += steps;
            if self.ledger.enter(&class, weight)? && !self.shown_early.contains(&class.form) {
                self.shown_early.extend(is_early.then_some(class.form));
                let orbit = classed.orbit(solution, &class);
                self.classes += 1;
                self.orbits += &orbit;
                if let Some(progress) = settings.progress {
                    progress.visited.store(self.classes, Relaxed);
                }
                (self.visitor)(solution, orbit)?;
            }
        }
        // A single solution is paced by the search that found it.
        if batch.len() > 1 {
            signals.check()?;
        }
        Ok(())
    }

    /// A search passes on only a halt, so the reason is kept.
    fn heed<T>(&mut self, result: Result<T, Stop>) -> Flow<T> {
        result.map_err(|stop| (*self.stop.insert(stop)).into())
    }
}

/// By another route than the listing took. `None` if it takes longer than `time`.
fn plain_count(context: &mut Context, puzzle: &dyn Posed, time: Duration) -> Option<Count> {
    let signals = &context.signals.within(time);
    let settings = &context.inner_settings();
    let mut apart = Context { settings, signals, progress: &Progress::new(), ..context.apart() };
    let findings = questions::count(&mut apart, puzzle, None);
    findings.stop.is_none().then_some(findings.found)
}
