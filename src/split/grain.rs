//! How small a share a cube must be to be counted whole, so that each takes a few milliseconds.
//!
//! Then threads finish together, and a stop loses next to nothing. The grain follows the work per share
//! of the last few cubes.

/// How much of the past each new cube leaves in the running totals.
const RETENTION: f64 = 0.9;
const CUBES_PER_THREAD: f64 = 16.0;

#[derive(Clone, Debug)]
pub struct Grain {
    /// The steps that a cube should take.
    aim: u64,
    /// A cube that takes this many times the aim is given up, and split.
    overrun: u64,
    share: f64,
    coarsest: f64,
    recent_shares: f64,
    recent_steps: f64,
}

impl Grain {
    /// For a count that is expected to take `steps`.
    pub fn new(aim: u64, overrun: u64, steps: f64, threads: usize) -> Self {
        let coarsest = if threads > 1 { 1.0 / (CUBES_PER_THREAD * threads as f64) } else { 1.0 };
        let share = (aim as f64 / steps).min(coarsest);
        Self { aim, overrun, share, coarsest, recent_shares: 0.0, recent_steps: 0.0 }
    }

    /// The steps that a cube of this share is allowed; `None` if it should be split untried.
    pub(super) fn allowance(&self, share: f64) -> Option<u64> {
        (share <= self.share).then_some(self.aim.saturating_mul(self.overrun))
    }

    pub(super) fn counted(&mut self, share: f64, steps: u64) {
        self.recent_shares = self.recent_shares * RETENTION + share;
        self.recent_steps = self.recent_steps * RETENTION + steps.max(1) as f64;
        let fitting = self.aim as f64 * self.recent_shares / self.recent_steps;
        self.share = fitting.min(2.0 * self.share.max(share)).min(self.coarsest);
    }

    /// Nothing says how much larger the cube is, so the grain falls far and grows back.
    pub(super) fn overran(&mut self, share: f64) {
        self.share = self.share.min(share / (self.overrun * self.overrun) as f64);
        (self.recent_shares, self.recent_steps) = (0.0, 0.0);
    }
}
