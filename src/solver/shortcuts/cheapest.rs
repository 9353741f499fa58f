//! Combines the cheapest solutions of parts in the order of their total cost (Lawler, 1972).
//!
//! A combination is reached from just one other, by moving one part on to its next solution: the part that was moved last,
//! or a later one. That never lowers the cost, so a heap gives them in order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::Parts;
use super::screening::{Known, Screening};
use crate::engine::{Flow, Halt, Visitor};
use crate::presolve::Case;
use crate::problem::OptionId;
use crate::solver::Effort;
use crate::solver::context::Context;
use crate::solver::report::Findings;

/// A part whose solutions have been used up is asked for this many times as many.
const LENGTHENING: usize = 4;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Combination {
    cost: i64,
    /// Its place among the solved.
    case: usize,
    /// The places in the case of the parts that are past their first solutions, ascending, each with the rank of its solution.
    ranks: Vec<(usize, usize)>,
}

struct Ranking<'a> {
    parts: &'a Parts,
    /// It has the cases whose cheapest solutions are not known yet.
    screening: Screening<'a>,
    solved: Vec<&'a Case>,
    waiting: BinaryHeap<Reverse<Combination>>,
    /// The cost of the last solution shown.
    floor: Option<i64>,
}

pub fn visit(context: &mut Context, parts: &Parts, visitor: Visitor) -> Flow<Findings> {
    let screening = Screening::new(parts, context.settings);
    let mut ranking =
        Ranking { parts, screening, solved: Vec::new(), waiting: BinaryHeap::new(), floor: None };
    match ranking.show_all(context, visitor) {
        Ok(true) => Ok(Findings::default()),
        Ok(false) => Ok(ranking.stopped(Halt::Enough)),
        Err(Halt::Enough) => Err(Halt::Enough),
        Err(halt) => Ok(ranking.stopped(halt)),
    }
}

impl Ranking<'_> {
    /// False if the question's effort is spent before the next is proved.
    fn show_all(&mut self, context: &mut Context, visitor: Visitor) -> Flow<bool> {
        while self.settle_cheaper_cases(context)? {
            let Some(Reverse(combination)) = self.waiting.pop() else { return Ok(true) };
            self.floor = Some(combination.cost);
            visitor(&self.options(&combination))?;
            context.signals.check()?;
            self.add_successors(context, &combination)?;
        }
        Ok(false)
    }

    /// Works on the cases until none could have a solution that is cheaper than the next in the heap.
    fn settle_cheaper_cases(&mut self, context: &mut Context) -> Flow<bool> {
        loop {
            while let Some(place) =
                self.screening.cases.iter().position(|case| self.screening.is_solvable(case))
            {
                let case = self.screening.cases.remove(place);
                self.waiting.push(Reverse(Combination {
                    cost: self.bound(case),
                    case: self.solved.len(),
                    ranks: Vec::new(),
                }));
                self.solved.push(case);
            }
            let next = self.waiting.peek().map_or(i64::MAX, |next| next.0.cost);
            let cheaper =
                self.screening.cases.iter().copied().filter(|case| self.bound(case) < next).collect_vec();
            if cheaper.is_empty() {
                return Ok(true);
            }
            let parts = self.screening.undecided(&cheaper);
            if !self.screening.round(context, &parts, parts.len() == 1 && self.waiting.is_empty())? {
                return Ok(false);
            }
        }
    }

    fn cost(&self, part: usize, rank: usize) -> i64 {
        self.parts.part(part).problem.cost_of(&self.screening.known[part].solutions[rank])
    }

    fn options(&self, Combination { case, ranks, .. }: &Combination) -> Vec<OptionId> {
        let (case, mut ranks) = (self.solved[*case], ranks.iter().peekable());
        let mut options = case.taken.clone();
        for (place, &part) in case.parts.iter().enumerate() {
            let rank = ranks.next_if(|moved| moved.0 == place).map_or(0, |moved| moved.1);
            options.extend(self.parts.part(part).lifted(&self.screening.known[part].solutions[rank]));
        }
        options
    }

    fn add_successors(
        &mut self,
        context: &mut Context,
        Combination { cost, case, ranks }: &Combination,
    ) -> Flow {
        let (last, last_rank) = ranks.last().copied().unwrap_or_default();
        for (place, &part) in self.solved[*case].parts.iter().enumerate().skip(last) {
            let rank = if place == last { last_rank + 1 } else { 1 };
            let known = &self.screening.known[part];
            if rank == known.solutions.len() && !known.is_exhausted {
                self.screening.look(context, part, LENGTHENING * rank, Effort::Exhaustive)?;
            }
            if rank < self.screening.known[part].solutions.len() {
                let ranks =
                    ranks.iter().copied().filter(|moved| moved.0 != place).chain([(place, rank)]).collect();
                let cost = cost + self.cost(part, rank) - self.cost(part, rank - 1);
                self.waiting.push(Reverse(Combination { cost, case: *case, ranks }));
            }
        }
        Ok(())
    }

    /// With the best solution that has been met and not shown, and a bound.
    fn stopped(&self, halt: Halt) -> Findings {
        let (cases, next) = (self.screening.cases.iter(), self.waiting.peek().map(|next| &next.0));
        let bound = cases.clone().map(|case| self.bound(case)).chain(next.map(|next| next.cost)).min();
        let best = cases
            .filter_map(|case| self.incumbent(case))
            .chain(next.map(|next| (next.cost, self.options(next))))
            .min();
        Findings {
            // The successors of the last solution shown may not be in the heap yet.
            bound: self.floor.or(bound),
            incumbents: best.into_iter().map(|(_, options)| options).collect_vec(),
            ..halt.into()
        }
    }

    /// Exact once all its parts have solutions.
    fn bound(&self, case: &Case) -> i64 {
        let of_part = |&part: &usize| {
            let (known, problem) = (&self.screening.known[part], &self.parts.part(part).problem);
            let least = problem.options().map(|option| problem.cost(option).min(0)).sum();
            if known.is_solvable { self.cost(part, 0) } else { known.bound.unwrap_or(least) }
        };
        self.parts.cost_of(case) + case.parts.iter().map(of_part).sum::<i64>()
    }

    fn incumbent(&self, case: &Case) -> Option<(i64, Vec<OptionId>)> {
        let (mut cost, mut options) = (self.parts.cost_of(case), case.taken.clone());
        for &part in &case.parts {
            let Known { solutions, incumbent, .. } = &self.screening.known[part];
            let (best, part) = (solutions.first().or(incumbent.as_ref())?, self.parts.part(part));
            cost += part.problem.cost_of(best);
            options.extend(part.lifted(best));
        }
        Some((cost, options))
    }
}
