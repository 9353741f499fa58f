//! Conflicts against brute force, which reads the constraints straight from their definition.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::problem::{ItemId, SumId};
use crate::testing::{Drawn, colourings, problems, seeded, tunings};

/// Whether some set of options keeps the assumptions and just these constraints.
fn is_solvable(problem: &Problem, assumptions: &Assumptions, items: &[ItemId], sums: &[SumId]) -> bool {
    let options =
        problem.options().filter(|&option| problem.items_of(option).any(|item| problem.is_primary(item)));
    options.powerset().any(|chosen| {
        let keeps_item = |&item: &ItemId| {
            let entries = chosen.iter().flat_map(|&option| problem.entries(option));
            let colours =
                entries.filter(|entry| entry.item == item).map(|entry| entry.colour()).collect_vec();
            problem.bounds(item).contains(&(colours.len() as u32))
                || colours.iter().all_equal_value().is_ok_and(Option::is_some)
        };
        let keeps_sum = |&sum: &SumId| {
            let amounts = chosen.iter().flat_map(|&option| problem.amounts_of(option));
            problem.sum_range(sum).contains(&amounts.filter(|own| own.0 == sum).map(|own| own.1).sum())
        };
        assumptions.check(|option| chosen.contains(&option)).is_ok()
            && items.iter().all(keeps_item)
            && sums.iter().all(keeps_sum)
    })
}

fn but<T: Copy>(all: &[T], place: usize) -> Vec<T> {
    [&all[..place], &all[place + 1..]].concat()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_conflict_has_no_solution_and_every_part_of_it_has_one(
        Drawn(problem) in problems(2..9, 0..11, 3),
        picks in prop_oneof![2 => Just(Vec::new()), 1 => vec((any::<Index>(), any::<bool>()), 1..3)],
        tuning in tunings(),
    ) {
        let assumptions = &picks.iter().fold(Assumptions::new(), |assumptions, (index, is_in)| {
            let option = OptionId::new(index.index(problem.options().len() + 1));
            if *is_in { assumptions.with(option) } else { assumptions.without(option) }
        });
        let ask = |threads| solver(&problem, Engine::Auto, threads, &tuning).assuming(assumptions).conflict(true).count();
        let (report, has_solution) = (ask(1), |items: &[_], sums: &[_]| is_solvable(&problem, assumptions, items, sums));
        prop_assert_eq!(report.conflict().is_none(), has_solution(&problem.items().collect_vec(), &problem.sums().collect_vec()));
        if let Some(conflict) = report.conflict() {
            let (items, sums) = (conflict.items(), conflict.sums());
            prop_assert!(conflict.is_minimal() && !has_solution(items, sums));
            prop_assert!((0..items.len()).all(|place| has_solution(&but(items, place), sums)));
            prop_assert!((0..sums.len()).all(|place| has_solution(items, &but(sums, place))));
            prop_assert_eq!(ask(2).findings.conflict, report.findings.conflict);
        }
    }
}

#[test]
fn a_stopped_look_does_not_call_its_conflict_minimal() {
    let problem: Problem = "A B C | x \n A x:red \n B x:blue \n C".parse().unwrap();
    let report = Solver::new(&problem).conflict(true).time_limit(Duration::ZERO).count();
    let conflict = report.conflict().unwrap();
    assert!(!conflict.is_minimal() && !is_solvable(&problem, Assumptions::none(), conflict.items(), &[]));
}

#[test]
fn tests_that_run_out_of_steps_are_tried_again() {
    let problem = colourings(7, 6, &[true; 21]);
    let tuning =
        Tuning { first_round: 1, first_turn: 1, shortest_turn: 1, quick_steps: 0, ..Tuning::DEFAULT };
    let report = solver(&problem, Engine::Auto, 1, &tuning).conflict(true).count();
    assert_eq!(report.conflict(), Solver::new(&problem).conflict(true).count().conflict());
    assert!(report.conflict().unwrap().is_minimal());
}

#[test]
fn one_search_shows_all_of_a_large_shortage_to_be_needed() {
    let problem = pigeons(200, 199, &[true; 200 * 199]);
    let report = Solver::new(&problem).conflict(true).time_limit(Duration::from_secs(100)).count();
    let conflict = report.conflict().unwrap();
    assert_eq!((conflict.items().len(), conflict.is_minimal()), (399, true));
}
