//! Keeps the best that a visit by cost has heard of, whichever method or shortcut found it.
//!
//! Every solution that a question shows passes through here, so an incumbent is never one that has been shown. A report
//! is never worse than the start, or than anything that the watcher was told.

use std::cell::{Cell, RefCell};

use itertools::Itertools;

use super::context::Context;
use super::model::Posed;
use super::report::Findings;
use super::watch::{CostStanding, trivial_bound};
use super::{Progress, Settings, Stop};
use crate::engine::{Flow, Halt};
use crate::problem::OptionId;
use crate::sorting::InOrder;

pub struct Keeper<'a> {
    puzzle: &'a dyn Posed,
    settings: &'a Settings<'a>,
    progress: &'a Progress,
    /// Each incumbent has its options ascending.
    standing: RefCell<Option<CostStanding>>,
    shown: Cell<u64>,
    is_gap_met: Cell<bool>,
}

impl<'a> Keeper<'a> {
    pub fn new(context: &Context<'a>, puzzle: &'a dyn Posed) -> Self {
        Self {
            puzzle,
            settings: context.settings,
            progress: context.progress,
            standing: RefCell::default(),
            shown: Cell::new(0),
            is_gap_met: Cell::new(false),
        }
    }

    /// The options of the start that the problem has, ascending.
    pub fn start(&self) -> Vec<OptionId> {
        let options = self.settings.start.unwrap_or_default().iter().copied();
        options
            .filter(|option| option.index() < self.puzzle.problem().options().len())
            .in_order()
            .dedup()
            .collect()
    }

    /// Takes the start as the first incumbent, if it is a solution.
    pub fn begin(&self) -> Flow {
        if self.settings.start.is_none() || !self.settings.orders_by_cost(self.puzzle.problem()) {
            return Ok(());
        }
        let (start, problem) = (self.start(), self.puzzle.problem());
        let has = |option| start.binary_search(&option).is_ok();
        if problem.check(&start).and_then(|()| self.settings.assumptions.check(has)).is_err() {
            return Ok(());
        }
        self.hear(&CostStanding { incumbents: vec![start], bound: trivial_bound(problem) })
    }

    /// Halts once the gap is met.
    pub fn hear(&self, news: &CostStanding) -> Flow {
        // Telling whether an incumbent is of a new class could take long.
        if self.settings.is_distinct && self.shown.get() > 0 {
            return Ok(());
        }
        let standing = self.merge(news, self.room());
        self.puzzle.tell(&standing)?;
        self.is_gap_met.set(self.is_within_gap(&standing));
        if self.is_gap_met.get() { Err(Halt::Enough) } else { Ok(()) }
    }

    /// Shows the puzzle's visitor its next solution.
    pub fn show(&self, solution: &[OptionId]) -> Flow {
        if self.shown.get() == 0 && self.settings.orders_by_cost(self.puzzle.problem()) {
            let news = CostStanding { incumbents: vec![solution.to_vec()], bound: self.cost(solution) };
            self.puzzle.tell(&self.merge(&news, self.settings.watched))?;
        }
        self.shown.set(self.shown.get() + 1);
        if let Some(standing) = &mut *self.standing.borrow_mut() {
            let solution = solution.iter().copied().sorted_unstable().collect_vec();
            standing.incumbents.retain(|incumbent| !self.settings.is_distinct && *incumbent != solution);
            self.publish(standing);
        }
        self.puzzle.show(solution)
    }

    /// Adds what it knows to the findings of a visit that has ended early, unless its visitor had seen enough. `on_best` is
    /// told of the best so far before that is shown.
    pub fn conclude(&self, mut findings: Findings, on_best: &dyn Fn(&[OptionId])) -> Findings {
        if self.is_gap_met.get() {
            findings.stop = Some(Stop::Gap);
        }
        let is_cut_short = matches!(findings.stop, Some(Stop::TimeLimit | Stop::Interrupt | Stop::Gap));
        if findings.bound.is_none() && !(is_cut_short && self.standing.borrow().is_some()) {
            return findings;
        }
        let last =
            CostStanding { incumbents: findings.incumbents, bound: findings.bound.unwrap_or(i64::MIN) };
        let most = last.incumbents.len().max(self.room());
        let mut standing = self.merge(&last, most);
        let mut flow = self.puzzle.tell(&standing);
        if let Some(best) = standing.incumbents.first() {
            on_best(best);
        }
        // The bound may have reached an incumbent that the search itself never met.
        while flow.is_ok()
            && standing.incumbents.first().is_some_and(|best| self.cost(best) <= standing.bound)
        {
            findings.found += &1.into();
            flow = self.show(&standing.incumbents.remove(0));
            if flow == Err(Halt::Enough) {
                return Findings {
                    incumbents: Vec::new(),
                    bound: None,
                    stop: Some(Stop::Visitor),
                    ..findings
                };
            }
        }
        Findings { incumbents: standing.incumbents, bound: Some(standing.bound), ..findings }
    }

    /// How many incumbents it keeps of those that it hears of.
    fn room(&self) -> usize {
        if self.settings.is_distinct { 1 } else { self.settings.watched }
    }

    fn cost(&self, solution: &[OptionId]) -> i64 {
        self.puzzle.problem().cost_of(solution)
    }

    /// Keeps so many incumbents. Of equally cheap ones the earlier comes first.
    fn merge(&self, news: &CostStanding, most: usize) -> CostStanding {
        let (known, bound) =
            self.standing.take().map_or((Vec::new(), i64::MIN), |old| (old.incumbents, old.bound));
        let heard =
            news.incumbents.iter().map(|solution| solution.iter().copied().sorted_unstable().collect_vec());
        let incumbents = known.into_iter().chain(heard).unique().in_order_by(|solution| self.cost(solution));
        let standing =
            CostStanding { incumbents: incumbents.take(most).collect(), bound: bound.max(news.bound) };
        self.publish(&standing);
        self.standing.replace(Some(standing.clone()));
        standing
    }

    fn publish(&self, standing: &CostStanding) {
        let problem = self.puzzle.problem();
        let best = standing.incumbents.first().map(|best| problem.in_cost_units(self.cost(best)));
        self.progress.set_costs(best, problem.in_cost_units(standing.bound));
    }

    /// Whether there are as many incumbents as are still wanted, and each is close enough to the bound. As in MIP solvers,
    /// the gap is a share of the incumbent's cost, whatever its sign.
    fn is_within_gap(&self, CostStanding { incumbents, bound }: &CostStanding) -> bool {
        let Settings { gap, wanted, .. } = *self.settings;
        let lacking = usize::try_from(wanted.saturating_sub(self.shown.get())).unwrap_or(usize::MAX).max(1);
        let is_close = |solution: &Vec<OptionId>| {
            let cost = self.cost(solution);
            cost.saturating_sub(*bound) as f64 <= gap * cost.abs() as f64
        };
        gap > 0.0 && incumbents.get(..lacking).is_some_and(|incumbents| incumbents.iter().all(is_close))
    }
}
