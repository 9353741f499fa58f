//! The questions that show solutions: some, each, the cheapest, or draws.

use std::cell::{Cell, LazyCell, RefCell};
use std::ops::ControlFlow;

use super::solution::{Parts, Solution};
use super::{Finding, Question, Request, Visitor};
use crate::engine::Halt;
use crate::kinds::{Encodes, Kind, Puzzle};
use crate::scramble::noise;
use crate::solver::{Effort, Improvement, Report, Solver};
use crate::text::vocabulary::Vocabulary;

pub fn list<K: Kind>(puzzle: &Puzzle, solver: &Solver<K>, request: &Request, visitor: Visitor) -> Report {
    let (kind, mut solver) = (solver.puzzle, solver.clone());
    let encoding = LazyCell::new(|| kind.encoding());
    let (visitor, shown) = (RefCell::new(visitor), Cell::new(0));
    let noted_orbit = &RefCell::new(None);
    let tell = |parts: &[K::Part], is_optimal, is_incumbent: bool| {
        let noted = noted_orbit.borrow();
        let orbit = noted.as_ref().filter(|_| !is_incumbent);
        let parts = &Parts { kind, parts, encoding: &|| &*encoding };
        let solution = Solution { puzzle, request, parts, number: shown.get() + 1, is_optimal, orbit };
        visitor.borrow_mut()(if is_incumbent {
            Finding::Incumbent(solution)
        } else {
            Finding::Solution(solution)
        })
    };
    let show = |parts: &[K::Part], is_optimal| {
        let flow = tell(parts, is_optimal, false);
        shown.set(shown.get() + 1);
        flow
    };
    let mut watcher = |improvement: Improvement| match improvement {
        Improvement::Incumbent(options) => tell(&encoding.parts(options), Some(false), true),
        Improvement::Bound(bound) => {
            visitor.borrow_mut()(Finding::Bound(encoding.problem().in_cost_units(bound)))
        }
    };
    let is_optimal = kind.has_costs().then_some(true);
    let limit = match request.question {
        Question::Solve(limit) => limit,
        Question::Sample(draws) => {
            solver.settings.seed = request.seed.map(|seed| noise(seed, request.number));
            return solver.sample(draws, |parts| {
                show(parts, None).map_or(ControlFlow::Break(()), ControlFlow::Continue)
            });
        }
        _ => return solver.for_each_watched(&mut watcher, noted_orbit, &mut |parts| show(parts, is_optimal)),
    };

    // With costs, the next cheapest can take as long again.
    let looks_for_more = request.looks_for_more && !kind.has_costs();
    solver.settings = solver.settings.wanting(limit);
    if looks_for_more && limit == 1 {
        solver.settings.effort = Effort::UniquenessCheck;
    }
    let (mut found, sought) = (0, limit.saturating_add(looks_for_more.into()));
    let report = solver.for_each_watched(&mut watcher, noted_orbit, &mut |parts| {
        found += 1;
        if found <= limit {
            show(parts, is_optimal)?;
        }
        if found < sought { Ok(()) } else { Err(Halt::Enough) }
    });
    let mut incumbents = report.best_so_far().zip(found..limit);
    let _ = incumbents.try_for_each(|(options, _)| show(&encoding.parts(options), Some(false)));
    drop(incumbents);
    report
}
