//! The cheapest solutions, when memory or time runs short, and up to symmetry.

use proptest::sample::select;

use super::*;
use crate::testing::{for_all, oracle, plans, priced, tunings};

#[test]
fn a_short_memory_only_takes_more_passes() {
    let problem = priced(&format!("0:6|A\n{}", "A\n".repeat(6)).parse().unwrap(), &[3, -1, 0, 3, 2, 0]);
    for &engine in Engine::ALL {
        let shown = listed(&Solver::new(&problem).engine(engine).memory(600), &mut Work::default()).unwrap();
        assert!(shown.len() == 64 && shown.iter().all_unique());
        assert!(shown.iter().map(|solution| problem.cost_of(solution)).is_sorted());
    }
}

#[test]
fn a_stopped_search_has_a_true_bound_and_real_solutions() {
    let perches = (0..900).map(|option| noise(1, option) % 10 < 7).collect_vec();
    let costs = (0..900).map(|option| (noise(2, option) % 1000) as i64).collect_vec();
    let problem = priced(&pigeons(30, 30, &perches), &costs);
    let least = problem.cost_of(&Solver::new(&problem).first().unwrap().unwrap());
    for &engine in Engine::ALL {
        // The flag is first looked at after a fixed amount of work.
        let (flag, tuning) = (
            AtomicBool::new(true),
            Tuning { steps_before_heuristics: 0, probing_steps: 0, ..Tuning::DEFAULT },
        );
        let report = solver(&problem, engine, 1, &tuning)
            .seed(3)
            .interrupt_on(&flag)
            .for_each(|_| ControlFlow::Continue(()));
        assert_eq!(report.stop(), Some(Stop::Interrupt));
        assert!(report.bound().unwrap() <= least || !report.found().is_zero(), "{engine}");
        assert!(report.best_so_far().all(|solution| problem.check(solution).is_ok()), "{engine}");
        assert!(engine != Engine::Links || report.best_so_far().len() == 1);
    }
}

#[test]
fn classes_keep_the_costs_only_in_a_visit() {
    let problem: Problem = "A B\nA |1\nA |1\nA |2\nB |1\nB |1\nB |2".parse().unwrap();
    let solver = Solver::new(&problem).distinct(true);
    let costs = listed(&solver, &mut Work::default())
        .unwrap()
        .iter()
        .map(|solution| problem.cost_of(solution))
        .collect_vec();
    assert_eq!((costs, solver.count().total()), (vec![2, 3, 4], Some(&Count::ONE)));
}

#[test]
fn the_cheapest_are_those_of_brute_force_and_the_same_on_any_threads() {
    let techniques = [
        CostBound,
        CostFixing,
        PricedWalk,
        StrongBranching,
        CliqueCut,
        RoundingCut,
        SharedTree,
        Sifting,
        Weighting,
        Dive,
        Neighbourhood,
        Helpers,
    ];
    let cases = (plans(), tunings(), select(vec![1, 1, 3, 40]), select(vec![1 << 30, 1 << 30, 1 << 14]));
    for_all(1500, cases, &techniques, |(drawn, tuning, wanted, memory), work| {
        let problem = &drawn.0;
        let Some(solutions) = oracle(problem) else { return };
        let tuning = Tuning { quick_steps: 0, takes_shortcuts: false, ..tuning };
        let [alone, together] = [1, 3].map(|threads| {
            let settings = Settings { tuning: &tuning, wanted, memory, ..Settings::on_threads(threads) };
            let mut shown = Vec::new();
            let report = settings.solver(problem).for_each(|solution| {
                shown.push(solution.to_vec());
                if shown.len() < 2 * wanted as usize {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            work.absorb(report.work());
            shown
        });
        assert!(alone == together && alone.iter().all_unique());
        assert!(alone.iter().all(|solution| problem.check(solution).is_ok()));
        let cheapest =
            solutions.iter().map(|solution| problem.cost_of(solution)).sorted().take(2 * wanted as usize);
        assert_eq!(
            alone.iter().map(|solution| problem.cost_of(solution)).collect_vec(),
            cheapest.collect_vec()
        );
    });
}

/// Each works 20 hours or more, in shifts of 8 or 10, and at most one of those is long. So each needs three shifts,
/// although fractions would make do with two and a quarter.
#[test]
fn a_rota_that_is_short_only_by_rounding_is_refuted_without_costs() {
    let (staff, days) = (20, 7);
    let mut builder = Problem::builder();
    let shifts = (0..days).map(|_| [6, 2].map(|need| builder.unnamed_primary_between(need..=need).unwrap()));
    let shifts = shifts.collect_vec();
    for _ in 0..staff {
        let (hours, long) =
            (builder.unnamed_sum(20..=40).unwrap(), builder.unnamed_primary_between(0..=1).unwrap());
        for [early, night] in &shifts {
            let day = builder.unnamed_primary_between(0..=1).unwrap();
            builder.option([day.into(), (*early).into(), hours.adding(8)]).unwrap();
            builder.option([day.into(), (*night).into(), long.into(), hours.adding(10)]).unwrap();
        }
    }
    let problem = builder.build();
    let report = Solver::new(&problem).for_each(|_| ControlFlow::Break(()));
    assert!(report.total() == Some(&Count::ZERO) && report.work().reached(RefutationByBounds));
}

/// The nodes that it takes to prove the cheapest.
fn nodes_for(text: &str) -> u64 {
    let problem: Problem = text.parse().unwrap();
    let settings = Settings { effort: Effort::BRIEF, ..Settings::on_threads(1) };
    let report = settings.solver(&problem).for_each(|_| ControlFlow::Break(()));
    assert_eq!(report.found(), &Count::ONE, "it gave up");
    report.nodes()
}

#[test]
fn bounds_stay_sharp_with_many_decimal_places() {
    let option = |number| {
        let (weight, cost) = (10 + noise(1, number) % 90, 10 + noise(2, number) % 90);
        format!("x{number} load:{weight}.{:012} |{cost}", noise(3, number) % 10_u64.pow(12))
    };
    let items = (0..60).map(|number| format!("0:1|x{number}")).join(" ");
    assert!(nodes_for(&format!("{items} | | 2000:9000|load\n{}", (0..60).map(option).join("\n"))) < 100_000);
}

#[test]
fn bounds_stay_sharp_when_huge_costs_differ_by_little() {
    let cost = |number| 10_u64.pow(10) + noise(1, number) % 100;
    let options = (0..1600).map(|number| format!("a{} b{} |{}", number / 40, number % 40, cost(number)));
    let items = (0..40).map(|number| format!("a{number} b{number}")).join(" ");
    assert!(nodes_for(&format!("{items}\n{}", options.format("\n"))) < 100_000);
}

/// Options that each cover two of 30 items, any number of times.
fn covering(more: impl Fn(usize) -> String) -> String {
    let option = |number| {
        let first = noise(1, number) % 30;
        format!("p{first} p{} {}", (first + 1 + noise(2, number) % 29) % 30, more(number))
    };
    let items = (0..30).map(|number| format!("1:250|p{number}")).join(" ");
    format!("{items} | s0 s1\n{}", (0..250).map(option).join("\n"))
}

#[test]
fn colours_that_the_relaxation_ignores_are_forked_on() {
    let text = covering(|number| {
        let colour = if number % 3 == 0 {
            format!("s{}:c{}", number % 2, noise(3, number) % 2)
        } else {
            String::new()
        };
        format!("{colour} |{}", (noise(4, number) % 100) as i64 - 50)
    });
    assert!(nodes_for(&text) < 20_000);
}

#[test]
fn one_turn_of_the_local_search_puts_many_incumbents_on_a_long_list() {
    let problem: Problem = covering(|number| format!("|{}", 50 + noise(3, number) % 9)).parse().unwrap();
    // A first round that is long enough for the heuristics, and after which the effort is spent.
    let tuning = Tuning {
        steps_before_heuristics: 0,
        shortest_turn: 1 << 22,
        takes_shortcuts: false,
        ..Tuning::DEFAULT
    };
    let settings =
        Settings { effort: Effort::Bounded(1), wanted: 50, tuning: &tuning, ..Settings::on_threads(1) };
    let report = settings.solver(&problem).for_each(|_| ControlFlow::Break(()));
    assert!(report.found().is_zero() && report.best_so_far().len() > 20);
}
