//! How far each pass of branch and bound goes beyond the last.

use crate::engine::costs::Survey;
use crate::engine::sparse::Trail;

/// Each pass should take about this many times the work of the last.
const GROWTH: f64 = 4.0;

pub struct Ceiling {
    rise: f64,
    granule: f64,
    last_steps: f64,
    /// The passes in a row whose work has hardly grown.
    idle_passes: i32,
}

impl Ceiling {
    /// The first pass keeps hardly more options than there are open items.
    pub fn new(survey: &Survey, root: &Trail) -> Self {
        let rise = survey.typical_reduced_cost(root);
        let granule = survey.programme.granule as f64;
        Self { rise: (rise / 4.0).max(granule), granule, last_steps: 0.0, idle_passes: 0 }
    }

    pub fn rise(&self) -> f64 {
        self.rise
    }

    /// It goes straight to the cost of a known solution that is not much further.
    pub fn above(&self, bound: i64, cutoff: i64) -> i64 {
        let is_near = bound.saturating_add((1.5 * self.rise) as i64) >= cutoff;
        if is_near { cutoff } else { bound.saturating_add(self.rise as i64) }
    }

    pub fn passed(&mut self, steps: u64) {
        let growth =
            (steps as f64 / std::mem::replace(&mut self.last_steps, steps as f64).max(1.0)).max(1.01);
        self.idle_passes = if growth < 1.2 { self.idle_passes + 1 } else { 0 };
        let factor = (libm::log(GROWTH) / libm::log(growth)).clamp(0.7, 1.5 + f64::from(self.idle_passes));
        self.rise = (self.rise * factor).max(self.granule);
    }
}
