//! Cuts against brute force. The whole search is tested with the solver.

use super::*;
use crate::engine::sparse::{Index, State, Status};
use crate::engine::{Run, Signals, Technique};
use crate::testing::{for_all, oracle, plans};

#[test]
fn no_cut_and_no_bound_of_the_root_loses_a_solution() {
    for_all(
        1500,
        plans(),
        &[Technique::CliqueCut, Technique::RoundingCut, Technique::HullCut],
        |drawn, work| {
            let (problem, signals) = (&drawn.0, Signals::default());
            let (index, run) = (Index::new(problem), &mut Run::new(&signals, None));
            let mut state = State::new(&index);
            let (Ok(Status::Open), Some(solutions)) = (state.propagate(run), oracle(problem)) else { return };
            let costs = problem.options().map(|option| problem.cost(option)).collect();
            let mut root = RootSolver::new(Programme::new(&state, costs, 0).into());
            while !root.is_done {
                root.advance(&state, u64::MAX, run).unwrap();
                for solution in &solutions {
                    assert!(root.bound <= problem.cost_of(solution));
                    let whole = &root.survey.as_ref().unwrap().programme.whole;
                    let mut totals = vec![0; whole.constraints.len()];
                    solution.iter().for_each(|option| {
                        whole.for_each_term(option.index(), |at, amount| totals[at] += amount)
                    });
                    assert!(
                        whole
                            .constraints
                            .iter()
                            .zip(totals)
                            .all(|(own, total)| (own.low..=own.high).contains(&total))
                    );
                }
            }
            work.absorb(&run.work);
        },
    );
}
