//! The portfolio in a [race](Race) with a count. It wins if it finds all the solutions, which must be few, first.
//!
//! In a sparse problem with more, the rival goes on to the backbone. Without the options that no solution has, the cache
//! often counts the rest at once.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::compile::{Counter, Counts, Memory};
use crate::engine::sparse::Status;
use crate::engine::{Budget, Flow, Halt, Run, Technique};
use crate::solver::context::Context;
use crate::solver::plan::Method;
use crate::solver::portfolio::{Kind, Portfolio, Race};
use crate::solver::report::Findings;
use crate::solver::root::Root;
use crate::split::threads::lock;

const MOST_STEPS_FOR_THE_CACHE: u64 = 1 << 30;

pub struct Rival<'a> {
    /// The steps of the count that the race has not heard of yet.
    unheard: AtomicU64,
    hunter: Mutex<Hunter<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Hunting,
    /// These two begin anew each time, with twice the steps.
    Backbone(u64),
    Cache(u64),
    Over,
}

struct Hunter<'a> {
    context: Context<'a>,
    root: Root<'a>,
    race: Race,
    /// It is set up only if it earns any work.
    portfolio: Option<Portfolio<'a>>,
    allowance: u64,
    is_sparse: bool,
    stage: Stage,
    findings: Option<(Method, Findings)>,
}

impl<'a> Rival<'a> {
    /// For a count from an open root that is expected to take so many steps.
    pub fn new(context: &Context<'a>, root: Root<'a>, expected: f64) -> Self {
        let context = context.apart();
        let tuning = context.settings.tuning;
        let is_sparse = Kind::of(&root.state, tuning).is_sparse(root.is_dense());
        // The estimate of a sparse tree is too unsure to wait long for.
        let race = Race::new(if is_sparse {
            expected.min(tuning.hunting_steps_when_sparse as f64)
        } else {
            expected
        });
        let hunter = Hunter {
            context,
            root,
            race,
            portfolio: None,
            allowance: 0,
            is_sparse,
            stage: Stage::Hunting,
            findings: None,
        };
        Self { unheard: AtomicU64::new(0), hunter: Mutex::new(hunter) }
    }

    /// Hears of more steps of the count, and takes its share unless another thread is doing that. It halts if it has won.
    pub fn keep_up(&self, steps: u64) -> Flow {
        self.unheard.fetch_add(steps, Relaxed);
        self.hunter.try_lock().map_or(Ok(()), |mut hunter| hunter.keep_up(self.unheard.swap(0, Relaxed)))
    }

    /// Books its work, and returns the total if it has won.
    pub fn finish(self, context: &mut Context) -> Option<Findings> {
        let mut hunter = lock(&self.hunter);
        context.work.absorb(&hunter.context.work);
        let (method, findings) = hunter.findings.take()?;
        context.plan.method = method;
        Some(findings)
    }
}

impl Hunter<'_> {
    fn keep_up(&mut self, steps: u64) -> Flow {
        let Some(earned) = self.race.earned(steps, self.context.settings) else { return Ok(()) };
        self.allowance += earned;
        // A halt ends it too.
        self.stage = match std::mem::replace(&mut self.stage, Stage::Over) {
            Stage::Hunting => self.hunt()?,
            Stage::Backbone(steps) if steps <= self.allowance => self.fix_backbone(steps)?,
            Stage::Cache(steps) if steps <= self.allowance => self.count(steps)?,
            stage => stage,
        };
        if self.findings.is_some() { Err(Halt::Enough) } else { Ok(()) }
    }

    fn hunt(&mut self) -> Flow<Stage> {
        let settings = self.context.settings;
        let portfolio =
            self.portfolio.get_or_insert_with(|| Portfolio::new(&self.root, Budget::Steps(0), settings));
        let refutation = portfolio.keep_up(&mut self.context, self.allowance, &mut |_| Ok(()))?;
        if let Some((refutation, method)) = refutation.zip(portfolio.winner) {
            let found = (portfolio.found.len() as u64).into();
            self.findings = Some((method, Findings { found, ..refutation.into() }));
            return Ok(Stage::Over);
        }
        if !portfolio.has_many() {
            return Ok(Stage::Hunting);
        }
        let steps = 4 * portfolio.spent().max(1);
        (self.portfolio, self.allowance) = (None, 0);
        Ok(if self.is_sparse { Stage::Backbone(steps) } else { Stage::Over })
    }

    fn fix_backbone(&mut self, steps: u64) -> Flow<Stage> {
        self.allowance -= steps;
        let is_narrowed = self.root.fix_backbone(&mut self.context, steps)?;
        Ok(match self.root.status {
            Status::Open if is_narrowed => Stage::Cache((steps / 16).clamp(1, MOST_STEPS_FOR_THE_CACHE)),
            Status::Open => Stage::Backbone(steps.saturating_mul(2)),
            status => {
                self.findings =
                    Some((Method::Cdcl, Findings::total(u64::from(status == Status::Solved).into())));
                Stage::Over
            }
        })
    }

    fn count(&mut self, steps: u64) -> Flow<Stage> {
        self.allowance -= steps;
        let (problem, mut state) = (self.root.problem(), self.root.state.clone());
        let memory = Memory::new(problem, self.context.settings.memory / 8);
        let count = |run: &mut Run| Counter::new(problem, &memory, Counts).count(&mut state, run);
        let Some(total) = self.context.run(|_, run| run.within(Budget::Steps(steps), count))? else {
            // A wrong guess here must not slow the count for good.
            return Ok(if steps < MOST_STEPS_FOR_THE_CACHE { Stage::Cache(2 * steps) } else { Stage::Over });
        };
        self.context.work.note(Technique::Overtaking);
        self.findings = Some((Method::Cache, Findings::total(total)));
        Ok(Stage::Over)
    }
}
