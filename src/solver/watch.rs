//! How a visit by cost tells of its incumbents and its bound while it runs.
//!
//! A search tells its [`Watcher`], on the calling thread. A shortcut gives each smaller question a watcher that lifts
//! what it hears, and passes that on.

use super::Settings;
use crate::engine::Flow;
use crate::engine::costs::Shortlist;
use crate::presolve::Presolved;
use crate::problem::{OptionId, Problem};

/// How far a visit by cost has come with the solutions that it has not shown.
#[derive(Clone, Debug)]
pub struct CostStanding {
    /// The cheapest that it has met, cheapest first. It may have met more.
    pub incumbents: Vec<Vec<OptionId>>,
    /// No solution that has not been shown costs less.
    pub bound: i64,
}

/// What is new about the cheapest solution.
pub enum Improvement<'a> {
    Incumbent(&'a [OptionId]),
    Bound(i64),
}

impl CostStanding {
    /// Takes on a later standing, and tells what has improved. That must be a [keeper's](super::keeper), whose best
    /// incumbent changes only for a cheaper one.
    pub fn catch_up(&mut self, later: &Self, tell: &mut dyn FnMut(Improvement) -> Flow) -> Flow {
        let before = std::mem::replace(self, later.clone());
        if later.bound > before.bound {
            tell(Improvement::Bound(later.bound))?;
        }
        let better = later.incumbents.first().filter(|&best| Some(best) != before.incumbents.first());
        better.map_or(Ok(()), |best| tell(Improvement::Incumbent(best)))
    }

    /// The same for a problem whose solutions cost so much more.
    pub fn lifted(&self, more: i64, lift: &dyn Fn(&[OptionId]) -> Vec<OptionId>) -> Self {
        Self {
            incumbents: self.incumbents.iter().map(|solution| lift(solution)).collect(),
            bound: self.bound.saturating_add(more),
        }
    }
}

/// The bound before any search: the sum of the negative costs.
pub fn trivial_bound(problem: &Problem) -> i64 {
    problem.options().map(|option| problem.cost(option).min(0)).sum()
}

/// Its halt ends the search, as a visitor's does.
pub type Watcher<'a> = &'a mut dyn FnMut(&CostStanding) -> Flow;

/// Tells a watcher of the given problem how a search of the presolved one stands.
pub struct Reporter<'a> {
    presolved: &'a Presolved<'a>,
    watcher: Watcher<'a>,
    /// How many incumbents the watcher has a use for.
    wanted: usize,
    /// The best cost, the cutoff and the bound that it was last told of.
    told: Option<(Option<i64>, i64, i64)>,
}

impl<'a> Reporter<'a> {
    pub fn new(presolved: &'a Presolved<'a>, settings: &Settings, watcher: Watcher<'a>) -> Self {
        Self { presolved, watcher, wanted: settings.watched, told: None }
    }

    /// No solution that is missing from the list, and has not been shown, costs less than `bound`. This takes no time
    /// unless something has changed.
    pub fn tell(&mut self, shortlist: &Shortlist, bound: i64) -> Flow {
        let bound = shortlist.best_cost().map_or(bound, |best| best.min(bound));
        let news = (shortlist.best_cost(), if self.wanted > 1 { shortlist.cutoff() } else { 0 }, bound);
        if self.told.replace(news) == Some(news) {
            return Ok(());
        }
        let incumbents = shortlist.solutions().take(self.wanted).map(<[_]>::to_vec).collect();
        self.pass_on(&CostStanding { incumbents, bound })
    }

    /// For a standing in the options of the presolved problem.
    pub fn pass_on(&mut self, standing: &CostStanding) -> Flow {
        (self.watcher)(&standing.lifted(0, &|solution| self.presolved.lifted(solution)))
    }
}
