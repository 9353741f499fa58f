//! Prices for the root, by sifting (Bixby and others, 1992). Most options are far too dear to matter, so PDHG works on a
//! core of cheap ones, and a look at all the options now and then corrects the core.

use std::sync::Arc;

use itertools::Itertools;

use super::bound::Bound;
use super::pdhg::Iterate;
use super::relaxation::Relaxation;
use super::{Programme, Survey};
use crate::engine::sparse::Trail;
use crate::engine::{Budgeted, Run};

/// The core has at least so many of the cheapest options of each item.
const CORE_OPTIONS: usize = 4;
/// Each sifting has this many more rounds than the last.
const ROUNDS: u32 = 32;
const MOST_SIFTINGS: u32 = 40;
/// After this many siftings no option leaves the core, so that it cannot go round in circles.
const SIFTINGS_THAT_DROP: u32 = 12;
/// A sifting has stalled if the bound gains less than this part of a typical reduced cost. Two in a row end it.
const LEAST_GAIN: f64 = 0.02;

pub struct Sifting {
    /// With the best bound that it has met.
    pub survey: Arc<Survey>,
    spent: i64,
    iterate: Iterate,
    in_core: Vec<bool>,
    siftings: u32,
    stalls: u32,
}

impl Sifting {
    /// `None` if the root plainly has no solution.
    pub fn new(programme: &Arc<Programme>, root: &Trail, run: &mut Run) -> Budgeted<Option<Self>> {
        let Some(whole) = programme.whole.below(root, &[]) else { return Ok(None) };
        run.pace(8 * whole.size())?;
        let (iterate, spent) = (Iterate::first(programme, &whole), programme.cost_of(&root.chosen));
        let bound = Bound::new(programme, &whole, spent, &iterate.prices);
        let in_core = vec![false; whole.options.len()];
        let survey = Arc::new(Survey::new(programme.clone(), Arc::new(whole), bound));
        Ok(Some(Self { survey, spent, iterate, in_core, siftings: 0, stalls: 0 }))
    }

    /// Whether the bound has stalled.
    pub fn is_done(&self) -> bool {
        self.stalls >= 2 || self.siftings >= MOST_SIFTINGS
    }

    /// Whether its prices are good enough to tell the cheap options from the dear.
    pub fn is_ripe(&self) -> bool {
        self.is_done() || self.siftings >= 5
    }

    pub fn sift(&mut self, run: &mut Run) -> Budgeted {
        let (programme, whole) = (self.survey.programme.clone(), self.survey.relaxation.clone());
        run.pace(8 * whole.size())?;
        self.siftings += 1;
        let typical = self.choose_core(&whole);
        let core = whole.restricted(self.in_core.iter().positions(|&is_in| is_in));
        let enough = programme.enough(programme.upper_bound - self.spent);
        self.iterate.improve(&core, ROUNDS * self.siftings, enough, run)?;
        let bound = Bound::new(&programme, &whole, self.spent, &self.iterate.prices);
        // A bound that falls far only shows that the core lacked something.
        let (gain, granule) =
            (bound.roughly(bound.least - self.survey.bound.least), programme.granule as f64);
        let has_stalled =
            (-typical.abs() - granule..(LEAST_GAIN * typical).max(granule / 20.0)).contains(&gain);
        self.stalls = if has_stalled { self.stalls + 1 } else { 0 };
        if gain >= 0.0 {
            self.survey = Arc::new(Survey::new(programme, whole, bound));
        }
        Ok(())
    }

    /// Returns a typical reduced cost: that below which there are two options for each constraint.
    fn choose_core(&mut self, whole: &Relaxation) -> f64 {
        let reduced = self.iterate.reduced_costs(whole);
        let (is_cheap, typical) = whole.cheapest(&reduced, 2 * whole.constraints.len(), CORE_OPTIONS, -1e-9);
        for (place, is_cheap) in is_cheap.into_iter().enumerate() {
            let stays = reduced[place] < 2.0 * typical.abs() || self.siftings > SIFTINGS_THAT_DROP;
            self.in_core[place] = (self.in_core[place] && stays)
                || is_cheap
                || self.iterate.fractions[whole.options[place].index()] > 0.0
                || !whole.amounts[place].is_empty();
        }
        typical
    }
}
