//! The portfolio in a [race](Race) with a count. It wins if it finds all the solutions, which must be few, first.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::{Budget, Flow, Halt};
use crate::solver::context::Context;
use crate::solver::plan::Method;
use crate::solver::portfolio::{Portfolio, Race};
use crate::solver::report::Findings;
use crate::solver::root::Root;
use crate::split::threads::lock;

pub struct Rival<'a> {
    /// The steps of the count that the race has not heard of yet.
    unheard: AtomicU64,
    hunter: Mutex<Hunter<'a>>,
}

struct Hunter<'a> {
    context: Context<'a>,
    root: Root<'a>,
    race: Race,
    /// It is set up only if it earns any work.
    portfolio: Option<Portfolio<'a>>,
    allowance: u64,
    is_over: bool,
    findings: Option<(Method, Findings)>,
}

impl<'a> Rival<'a> {
    /// For a count from an open root that is expected to take so many steps.
    pub fn new(context: &Context<'a>, root: Root<'a>, expected: f64) -> Self {
        let context = context.apart();
        let race = Race::new(expected);
        let hunter =
            Hunter { context, root, race, portfolio: None, allowance: 0, is_over: false, findings: None };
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
        let settings = self.context.settings;
        let Some(earned) = self.race.earned(steps, settings).filter(|_| !self.is_over) else { return Ok(()) };
        self.allowance += earned;
        let portfolio =
            self.portfolio.get_or_insert_with(|| Portfolio::new(&self.root, Budget::Steps(0), settings));
        let refutation = portfolio.keep_up(&mut self.context, self.allowance, &mut |_| Ok(()));
        self.is_over = portfolio.has_many() || !matches!(refutation, Ok(None));
        if let Some((refutation, method)) = refutation?.zip(portfolio.winner) {
            self.findings = Some((
                method,
                Findings { found: (portfolio.found.len() as u64).into(), ..refutation.into() },
            ));
            return Err(Halt::Enough);
        }
        if self.is_over {
            self.portfolio = None;
        }
        Ok(())
    }
}
