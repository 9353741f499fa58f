//! The members that a cut by symmetry confines, with all others retired.

use itertools::Itertools;
use proptest::sample::select;

use super::{Member, Portfolio};
use crate::engine::sparse::{Index, State, Status};
use crate::engine::{Budget, Run, Technique};
use crate::presolve::Map;
use crate::solver::planner::{Planner, Root};
use crate::solver::{Settings, Tuning};
use crate::testing::{for_all, oracle, symmetric_problems};

#[test]
fn a_cut_keeps_the_first_solution_and_gives_way_for_the_rest() {
    use Member::*;
    let tuning = Tuning { first_turn: 1, turn_steps_per_entry: 0, few_solutions: 200, ..Tuning::DEFAULT };
    let cases = (symmetric_problems(4..10, 40), select(vec![Declared, Learning]));
    for_all(1000, cases, &[Technique::Symmetry, Technique::SymmetricRefutation], |(drawn, member), work| {
        let Some(wanted) = oracle(&drawn.problem).filter(|wanted| wanted.len() < 200) else { return };
        let (problem, mut shown) = (&drawn.problem, Vec::new());
        let report = Planner::report(&Settings { tuning: &tuning, ..Settings::on_threads(1) }, |planner| {
            let (index, dense) = (Index::new(problem), planner.dense(problem));
            let mut state = State::new(&index);
            let status = state.propagate(&mut Run::new(planner.signals, None))?;
            if status != Status::Open {
                shown.clone_from(&wanted);
                return Ok(());
            }
            let root = Root { state, status, dense, map: &Map::UNREDUCED, given: problem, stated: problem };
            let mut portfolio = Portfolio::new(&root, Budget::Steps(0), planner.settings);
            let others = [Declared, FileOrder, Weights, Repair, Weighted, Urgent, Learning, Sweep];
            others
                .into_iter()
                .filter(|&other| other != member)
                .for_each(|other| portfolio.turns.scale(other, 0.0));
            portfolio.turns.scale(Symmetry, 10.0);
            let is_exhausted = portfolio.hunt(planner, 200, u64::MAX, &mut |options| {
                shown.push(options.iter().copied().sorted().collect_vec());
                Ok(())
            });
            assert_eq!(is_exhausted, Ok(true));
            Ok(())
        });
        assert_eq!(shown.into_iter().sorted().collect_vec(), wanted);
        work.absorb(report.work());
    });
}
