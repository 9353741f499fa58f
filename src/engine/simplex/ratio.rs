//! The ratio test: which variable enters the basis. It takes long steps, past variables that can flip to their other
//! bound (Fourer, 1994), and among near ties it takes the largest pivot (Harris, 1973).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A reduced cost may have the wrong sign by this much.
pub const DUAL_TOLERANCE: f64 = 1e-9;
/// Smaller entries of the pivot row cannot be pivots.
const LEAST_PIVOT: f64 = 1e-7;

/// Where, along the step, a variable's reduced cost changes its sign.
#[derive(Clone, Copy)]
struct Breakpoint {
    variable: u32,
    step: f64,
    /// How fast its reduced cost falls, and how much of the slope its flip takes.
    rate: f64,
    bend: f64,
}

#[derive(Clone, Default)]
pub struct RatioTest {
    breakpoints: Vec<Breakpoint>,
    /// How fast the objective rises at first.
    slope: f64,
    /// The step cannot be longer, since one breakpoint there takes the whole slope.
    horizon: f64,
    pub flips: Vec<u32>,
}

pub struct Step {
    /// `None` if the objective rises without end, at `slope`, so that the programme is infeasible.
    pub entering: Option<u32>,
    pub length: f64,
    pub gain: f64,
    pub slope: f64,
}

impl RatioTest {
    pub fn begin(&mut self, slope: f64) {
        self.breakpoints.clear();
        self.flips.clear();
        (self.slope, self.horizon) = (slope, f64::INFINITY);
    }

    /// Takes a variable whose reduced cost is `room` away from changing its sign, and whose bounds are `range` apart.
    #[inline(always)]
    pub fn consider(&mut self, variable: u32, rate: f64, room: f64, range: impl FnOnce() -> f64) {
        if (rate > LEAST_PIVOT) & (room <= self.horizon * rate) {
            let (room, bend) = (room.max(0.0), rate * range());
            if bend >= self.slope {
                self.horizon = self.horizon.min((room + DUAL_TOLERANCE) / rate);
            }
            self.breakpoints.push(Breakpoint { variable, step: room / rate, rate, bend });
        }
    }

    pub fn work(&self) -> usize {
        8 * self.breakpoints.len()
    }

    /// The slope counts as spent once no more than `tolerance` is left.
    pub fn finish(&mut self, tolerance: f64) -> Step {
        let within = self.breakpoints.iter().enumerate().filter(|(_, point)| point.step <= self.horizon);
        // Steps are not negative, so their bits are in their order.
        let mut ahead: BinaryHeap<_> =
            within.map(|(at, point)| Reverse((point.step.to_bits(), at))).collect();
        let mut step = Step { entering: None, length: 0.0, gain: 0.0, slope: self.slope };
        while let Some(&Reverse((_, nearest))) = ahead.peek() {
            let (passed, mut reach) = (self.flips.len(), f64::INFINITY);
            let (mut steepest, mut bend) = (self.breakpoints[nearest], 0.0);
            while let Some(point) = ahead.peek().map(|next| self.breakpoints[next.0.1])
                && point.step <= reach
            {
                ahead.pop();
                reach = reach.min(point.step + DUAL_TOLERANCE / point.rate);
                bend += point.bend;
                self.flips.push(point.variable);
                if point.rate > steepest.rate {
                    steepest = point;
                }
            }
            step.gain += step.slope * (steepest.step - step.length);
            step.length = steepest.step;
            if step.slope - bend <= tolerance {
                self.flips.truncate(passed);
                step.entering = Some(steepest.variable);
                break;
            }
            step.slope -= bend;
        }
        step
    }
}
