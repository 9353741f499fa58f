//! Combines the cheapest solutions of parts in the order of their total cost (Lawler, 1972).
//!
//! A combination is reached from just one other, by moving one part on to its next solution: the part that was moved last,
//! or a later one. That never lowers the cost, so a heap gives them in order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::Parts;
use super::asking::pose;
use super::screening::{Known, Screening};
use crate::engine::{Flow, Halt, Visitor};
use crate::presolve::Case;
use crate::problem::OptionId;
use crate::solver::context::Context;
use crate::solver::questions::Question;
use crate::solver::report::Findings;
use crate::solver::watch::{CostStanding, Watcher, trivial_bound};
use crate::solver::{Effort, Settings};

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

/// The cases whose cheapest solutions are known. The screening has the others.
struct Ranking<'a> {
    parts: &'a Parts,
    solved: Vec<&'a Case>,
    waiting: BinaryHeap<Reverse<Combination>>,
    /// The cost of the last solution shown, until its successors are in the heap.
    floor: Option<i64>,
}

pub fn visit(
    context: &mut Context,
    parts: &Parts,
    start: &[OptionId],
    watcher: Watcher,
    visitor: Visitor,
) -> Flow<Findings> {
    if let ([case], [_]) = (&parts.decomposition.cases[..], &parts.decomposition.parts[..]) {
        return visit_only_part(context, parts, case, start, watcher, visitor);
    }
    let mut screening = Screening::new(parts, context.settings);
    screening.start_from(start);
    let mut ranking = Ranking { parts, solved: Vec::new(), waiting: BinaryHeap::new(), floor: None };
    let halt = match ranking.show_all(context, &mut screening, watcher, visitor) {
        Ok(true) => return Ok(Findings::default()),
        Ok(false) => Halt::Enough,
        Err(Halt::Enough) => return Err(Halt::Enough),
        Err(halt) => halt,
    };
    let CostStanding { incumbents, bound } = ranking.standing(&screening);
    Ok(Findings { incumbents, bound: Some(bound), ..halt.into() })
}

/// There is nothing to combine, so one search gives all the solutions that are wanted.
fn visit_only_part(
    context: &mut Context,
    parts: &Parts,
    case: &Case,
    start: &[OptionId],
    watcher: Watcher,
    visitor: Visitor,
) -> Flow<Findings> {
    let (part, base_cost) = (parts.part(0), parts.cost_of(case));
    let start = part.lowered(start);
    let settings =
        Settings { effort: context.settings.effort, start: Some(&start), ..parts.settings(context) };
    let lifted =
        |solution: &[OptionId]| part.lifted(solution).chain(case.taken.iter().copied()).collect_vec();
    let mut lift = |standing: &CostStanding| watcher(&standing.lifted(base_cost, &lifted));
    let mut show = |solution: &[OptionId]| visitor(&lifted(solution));
    let reply =
        pose(context, &part.problem, Question::Solutions, &settings, Some(&mut lift), Some(&mut show));
    reply.watcher_flow?;
    let findings = parts.findings_of(context, reply.report);
    reply.visitor_flow?;
    Ok(findings.lifted(base_cost, &lifted))
}

impl<'a> Ranking<'a> {
    /// False if the question's effort is spent before the next is proved.
    fn show_all(
        &mut self,
        context: &mut Context,
        screening: &mut Screening<'a>,
        watcher: Watcher,
        visitor: Visitor,
    ) -> Flow<bool> {
        while self.settle_cheaper_cases(context, screening, watcher)? {
            let Some(Reverse(combination)) = self.waiting.pop() else { return Ok(true) };
            self.floor = Some(combination.cost);
            visitor(&self.options(&screening.known, &combination))?;
            context.signals.check()?;
            self.add_successors(context, screening, &combination)?;
            self.floor = None;
        }
        Ok(false)
    }

    /// Works on the cases until none could have a solution that is cheaper than the next in the heap.
    fn settle_cheaper_cases(
        &mut self,
        context: &mut Context,
        screening: &mut Screening<'a>,
        watcher: Watcher,
    ) -> Flow<bool> {
        loop {
            while let Some(place) = screening.cases.iter().position(|case| screening.is_solvable(case)) {
                let case = screening.cases.remove(place);
                let cost = self.bound(&screening.known, case);
                self.waiting.push(Reverse(Combination { cost, case: self.solved.len(), ranks: Vec::new() }));
                self.solved.push(case);
            }
            let next = self.waiting.peek().map_or(i64::MAX, |next| next.0.cost);
            let is_cheaper = |case: &&Case| self.bound(&screening.known, case) < next;
            let cheaper = screening.cases.iter().copied().filter(is_cheaper).collect_vec();
            if cheaper.is_empty() {
                return Ok(true);
            }
            watcher(&self.standing(screening))?;
            let parts = screening.undecided(&cheaper);
            let is_awaited = parts.len() == 1 && self.waiting.is_empty();
            if !screening
                .round(context, &parts, is_awaited, &mut |screening| watcher(&self.standing(screening)))?
            {
                return Ok(false);
            }
        }
    }

    fn cost(&self, known: &[Known], part: usize, rank: usize) -> i64 {
        self.parts.part(part).problem.cost_of(&known[part].solutions[rank])
    }

    fn options(&self, known: &[Known], Combination { case, ranks, .. }: &Combination) -> Vec<OptionId> {
        let (case, mut ranks) = (self.solved[*case], ranks.iter().peekable());
        let mut options = case.taken.clone();
        for (place, &part) in case.parts.iter().enumerate() {
            let rank = ranks.next_if(|moved| moved.0 == place).map_or(0, |moved| moved.1);
            options.extend(self.parts.part(part).lifted(&known[part].solutions[rank]));
        }
        options
    }

    fn add_successors(
        &mut self,
        context: &mut Context,
        screening: &mut Screening,
        Combination { cost, case, ranks }: &Combination,
    ) -> Flow {
        let (last, last_rank) = ranks.last().copied().unwrap_or_default();
        for (place, &part) in self.solved[*case].parts.iter().enumerate().skip(last) {
            let rank = if place == last { last_rank + 1 } else { 1 };
            let known = &screening.known[part];
            if rank == known.solutions.len() && !known.is_exhausted {
                screening.look(context, part, LENGTHENING * rank, Effort::Exhaustive, &mut |_| Ok(()))?;
            }
            let known = &screening.known;
            if rank < known[part].solutions.len() {
                let ranks =
                    ranks.iter().copied().filter(|moved| moved.0 != place).chain([(place, rank)]).collect();
                let cost = cost + self.cost(known, part, rank) - self.cost(known, part, rank - 1);
                self.waiting.push(Reverse(Combination { cost, case: *case, ranks }));
            }
        }
        Ok(())
    }

    fn standing(&self, Screening { cases, known, .. }: &Screening) -> CostStanding {
        let next = self.waiting.peek().map(|next| &next.0);
        let bounds = cases.iter().map(|case| self.bound(known, case)).chain(next.map(|next| next.cost));
        let best = cases
            .iter()
            .filter_map(|case| self.incumbent(known, case))
            .chain(next.map(|next| (next.cost, self.options(known, next))))
            .min();
        CostStanding {
            incumbents: best.into_iter().map(|(_, options)| options).collect(),
            bound: self.floor.or(bounds.min()).unwrap_or(i64::MIN),
        }
    }

    /// Exact once all its parts have solutions.
    fn bound(&self, known: &[Known], case: &Case) -> i64 {
        let of_part = |&part: &usize| {
            let problem = &self.parts.part(part).problem;
            if known[part].is_solvable {
                self.cost(known, part, 0)
            } else {
                known[part].bound.unwrap_or_else(|| trivial_bound(problem))
            }
        };
        case.parts.iter().map(of_part).fold(self.parts.cost_of(case), i64::saturating_add)
    }

    fn incumbent(&self, known: &[Known], case: &Case) -> Option<(i64, Vec<OptionId>)> {
        let (mut cost, mut options) = (self.parts.cost_of(case), case.taken.clone());
        for &part in &case.parts {
            let Known { solutions, incumbent, .. } = &known[part];
            let (best, part) = (solutions.first().or(incumbent.as_ref())?, self.parts.part(part));
            cost += part.problem.cost_of(best);
            options.extend(part.lifted(best));
        }
        Some((cost, options))
    }
}
