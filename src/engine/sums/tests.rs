//! The filter that follows changes against the one that starts afresh, along random paths with backtracking.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index as Pick;

use super::{Filter, oracle};
use crate::engine::sparse::{Index, Mark, State, Status};
use crate::engine::{Run, Signals};
use crate::testing::{Drawn, Features, features, for_all, problems_with};

/// What is live once the oracle and the forced moves have nothing more to remove; `None` at a conflict.
fn propagated_afresh(state: &State, run: &mut Run) -> Option<Vec<u64>> {
    let (mut plain, index) = (state.clone(), state.trail.index);
    plain.sums = None;
    loop {
        (plain.propagate(run) != Ok(Status::Conflict)).then_some(())?;
        let mut filter = Filter::new(index.problem, &index.sums)?;
        filter.follow(&plain.trail.chosen);
        let live = oracle::pruned(&filter, plain.trail.live().to_vec())?;
        if live == plain.trail.live() {
            return Some(live);
        }
        let pruned: Vec<_> = plain
            .trail
            .live_options()
            .filter(|o| live[o.index() / 64] >> (o.index() % 64) & 1 == 0)
            .collect();
        pruned.into_iter().for_each(|option| plain.trail.rule_out(option));
    }
}

#[test]
fn it_leaves_what_the_oracle_leaves_after_any_moves() {
    let with_sums = features().prop_map(|features| Features { sums: true, ..features });
    let cases = (problems_with(with_sums, 5..30, 20..200, 3), vec((any::<Pick>(), 0..5_u8), 40));
    let (pruning, failing) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    for_all(500, cases, &[], |(Drawn(problem), moves), _| {
        let (index, signals) = (Index::new(&problem), Signals::default());
        let (mut state, run) = (State::new(&index), &mut Run::new(&signals, None));
        let mut marks: Vec<Mark> = Vec::new();
        for (pick, kind) in moves {
            marks.push(state.trail.mark());
            let (wanted, before) = (propagated_afresh(&state, run), state.trail.live_count());
            let status = state.propagate(run).unwrap();
            assert_eq!((status != Status::Conflict).then(|| state.trail.live().to_vec()), wanted);
            pruning.set(pruning.get() + usize::from(state.trail.live_count() < before));
            failing.set(
                failing.get() + usize::from(status == Status::Conflict && state.trail.conflict().is_none()),
            );
            let live: Vec<_> = state.trail.live_options().collect();
            match kind {
                _ if status != Status::Open || live.is_empty() || kind == 0 => {
                    state.undo(&marks[pick.index(marks.len())]);
                    marks.truncate(pick.index(marks.len()));
                }
                1 => state.trail.rule_out(*pick.get(&live)),
                _ => {
                    marks.push(state.trail.mark());
                    state.trail.choose(*pick.get(&live));
                }
            }
        }
    });
    assert!(pruning.get() > 1000 && failing.get() > 200, "{pruning:?}, {failing:?}");
}
