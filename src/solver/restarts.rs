//! The hunt for a first solution: short attempts in different orders.
//!
//! An early wrong choice can cost a search hours that a fresh start would not. Restarting ends with the
//! first solution, or with an attempt that exhausts the tree, or when its allowance is spent.

use crate::engine::{Budget, Flow, Halt, Run};
use crate::problem::{ItemId, Problem};
use crate::scramble::noise;

/// When to start again, and for how many steps in all.
#[derive(Clone, Copy, Debug)]
pub struct Restarts {
    /// Very short attempts in Luby's sequence, rather than ever longer ones.
    is_frequent: bool,
    pub allowance: u64,
}

const SHORTEST_ATTEMPT: u64 = if cfg!(test) { 1 } else { 64 };

impl Restarts {
    pub const NEVER: Self = Self { is_frequent: false, allowance: 0 };
    /// Searches with sums tend to succeed at once or not at all.
    pub const FOR_SUMS: Self = Self { is_frequent: true, allowance: 1 << 34 };
    pub const FOR_SPARSE: Self = Self { is_frequent: false, allowance: 1 << 32 };
    /// Here the attempts are slower than the systematic search, so they get little.
    pub const FOR_DENSE: Self = Self { is_frequent: false, allowance: 1 << 25 };

    /// Runs `attempt` with the seeds 0, 1, 2 and so on. The attempt that finds a solution goes on within
    /// `onward`; once the allowance is spent, one more runs within `last`.
    pub fn run(
        self,
        problem: &Problem,
        onward: Budget,
        last: Budget,
        run: &mut Run,
        mut attempt: impl FnMut(u64, &mut Run) -> Flow,
    ) -> Flow {
        let unit = SHORTEST_ATTEMPT + problem.longest_solution() as u64;
        run.budget_after_solution = Some(onward);
        for seed in 0.. {
            let units = match seed {
                _ if self.is_frequent => luby(seed + 1) * (1 + seed / 64),
                0 => 256,
                _ => (4 + seed % 4) << (seed / 4).min(32),
            };
            let is_last = run.steps() >= self.allowance;
            run.allow(if is_last { last } else { Budget::Nodes(unit.saturating_mul(units)) });
            match attempt(seed, run) {
                Err(Halt::Budget) if run.found == 0 && !is_last => {}
                flow => return flow,
            }
        }
        Ok(())
    }
}

/// 1, 1, 2, 1, 1, 2, 4, 1, ... for `n` from 1.
fn luby(n: u64) -> u64 {
    let block = (n + 1).next_power_of_two();
    if n + 1 == block { block / 2 } else { luby(n + 1 - block / 2) }
}

/// The items in an order of the seed's making; empty, meaning as declared, for the seed 0.
pub fn shuffled_items(problem: &Problem, seed: u64) -> Vec<ItemId> {
    let mut order: Vec<_> = problem.items().filter(|_| seed != 0).collect();
    order.sort_by_cached_key(|item| noise(!seed, item.index()));
    order
}

#[test]
fn luby_doubles_after_repeating_itself() {
    assert_eq!((1..=15).map(luby).collect::<Vec<_>>(), [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
}
