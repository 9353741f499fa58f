//! The cache and the frontier against the backtracker.

use proptest::prelude::*;

use super::*;
use crate::count::Count;
use crate::engine::sparse::{Index, Selection, State, Status};
use crate::engine::{Run, Signals, Technique, Work};
use crate::problem::Problem;
use crate::testing::{Drawn, Features, features, for_all, oracle, problems, problems_with};

/// Counts from a fresh state, if there is anything to count.
fn assert_counts(problem: &Problem, work: &mut Work, count: impl FnOnce(&mut State, &mut Run) -> Count) {
    let (index, signals) = (Index::new(problem), Signals::default());
    let (mut state, mut run) = (State::new(&index), Run::new(&signals, None));
    if let (Ok(Status::Open), Some(wanted)) = (state.propagate(&mut run), oracle(problem)) {
        assert_eq!(count(&mut state, &mut run), Count::from(wanted.len() as u64));
        work.absorb(&run.work);
    }
}

#[test]
fn the_cache_is_right_under_any_selection_and_size() {
    for selection in [Selection::InOrder, Selection::Weighted, Selection::FewestBranches] {
        let cases = (problems(4..16, 12..36, 2), 0..100_000_usize);
        for_all(
            500,
            cases,
            &[Technique::CacheHit, Technique::Components],
            |(Drawn(problem), bytes), work| {
                assert_counts(&problem, work, |state, run| {
                    let heuristic = Sweep::best(state).heuristic(selection);
                    state.adopt(heuristic);
                    Counter::new(&problem, &Memory::new(&problem, bytes), Counts).count(state, run).unwrap()
                });
            },
        );
    }
}

#[test]
fn the_frontier_counts_whatever_has_no_colours_and_no_sums() {
    let features = features().prop_map(|features| Features { colours: false, sums: false, ..features });
    for_all(
        500,
        problems_with(features, 4..16, 12..36, 3),
        &[Technique::Frontier],
        |Drawn(problem), work| {
            assert_counts(&problem, work, |state, run| {
                let order = Sweep::best(state).order;
                count_by_frontier(&state.trail, &order, usize::MAX, run, drop).unwrap().unwrap()
            });
        },
    );
}
