//! Classes and their sizes against brute force, and against published tables by every route.

use std::cell::RefCell;
use std::collections::HashMap;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::sample::select;

use super::count::divided;
use super::ledger::Ledger;
use super::symmetries::Class;
use crate::count::Count;
use crate::engine::Technique::*;
use crate::engine::{Halt, Work};
use crate::problem::{OptionId, Problem};
use crate::solver::report::Findings;
use crate::solver::{Engine, Report, Settings, Solver, Stop, Tuning};
use crate::testing::designs::{factorisations, graphs, latin_squares, partitions, triple_systems};
use crate::testing::{for_all, oracle_within, symmetric_problems, tunings};

/// Up to so many solutions, each with the size of its class.
fn listed(solver: &Solver, most: usize) -> (Vec<(Vec<OptionId>, Count)>, Report) {
    let (orbit, mut classes) = (&RefCell::new(None), Vec::new());
    let report = solver.for_each_watched(&mut |_| Ok(()), orbit, &mut |solution| {
        classes.push((solution.to_vec(), orbit.borrow().clone().unwrap()));
        if classes.len() < most { Ok(()) } else { Err(Halt::Enough) }
    });
    (classes, report)
}

fn distinct<'a>(problem: &'a Problem, tuning: &'a Tuning, threads: usize) -> Solver<'a> {
    Settings { tuning, is_distinct: true, ..Settings::on_threads(threads) }.solver(problem)
}

#[test]
fn classes_and_their_sizes_agree_with_brute_force() {
    let settings = vec((tunings(), select(Engine::ALL), select(vec![0, 1 << 20])), 3);
    let techniques = [Merging, Conjugacy, Quotient, SecondPass, Symmetry, Copies];
    for_all(300, (symmetric_problems(3..6, 22), settings), &techniques, |(drawn, settings), work| {
        let Some(solutions) = oracle_within(&drawn.problem, 80, 10_000) else { return };
        let (_, class_of) = drawn.classes();
        let class_of: HashMap<_, _> =
            solutions.iter().map(|solution| (solution, class_of(solution))).collect();
        let sizes = class_of.values().counts().into_iter();
        let wanted = sizes.map(|(class, size)| (class, Count::from(size as u64))).sorted().collect_vec();
        for (tuning, engine, memory) in &settings {
            let solver = distinct(&drawn.problem, tuning, 1).engine(*engine).memory(*memory);
            let (classes, listing) = listed(&solver, usize::MAX);
            let found = classes.iter().map(|(solution, size)| (&class_of[solution], size.clone()));
            assert_eq!(found.sorted().collect_vec(), wanted);
            assert_eq!(listed(&solver.clone().threads(3), usize::MAX).0, classes, "on more threads");
            for report in [listing, solver.count(), solver.threads(2).count()] {
                assert_eq!(report.total(), Some(&(wanted.len() as u64).into()));
                work.absorb(report.work());
            }
        }
    });
}

/// These are too large for every renaming to be tried, and deep enough for several levels.
#[test]
fn canonical_forms_give_the_classes_that_a_list_of_the_group_does() {
    let sizes = |solver: &Solver| {
        let (classes, report) = listed(solver, usize::MAX);
        (classes.into_iter().map(|class| class.1).sorted().collect_vec(), report)
    };
    for_all(
        500,
        (symmetric_problems(6..11, 36), tunings()),
        &[Merging, Conjugacy],
        |(drawn, tuning), work| {
            if oracle_within(&drawn.problem, 300, 10_000).is_some() {
                let tuning = Tuning { listed_symmetries: 1, ..tuning };
                let solver = distinct(&drawn.problem, &tuning, 1);
                let ((found, listing), count) = (sizes(&solver), solver.count());
                assert_eq!(found, sizes(&distinct(&drawn.problem, &Tuning::DEFAULT, 1)).0);
                assert_eq!([listing.total(), count.total()], [Some(&(found.len() as u64).into()); 2]);
                [listing, count].iter().for_each(|report| work.absorb(report.work()));
            }
        },
    );
}

/// Each has the number of its sequence in the On-Line Encyclopedia of Integer Sequences.
#[test]
fn published_tables_are_met_by_listing_and_by_burnsides_lemma() {
    let by_listing = Tuning { share_for_conjugacy: 0.0, steps_before_classifying: 0, ..Tuning::DEFAULT };
    let by_burnside = Tuning { share_for_conjugacy: f64::MAX, rejection_before_sums: 0.0, ..Tuning::DEFAULT };
    for (name, problem, classes, solutions) in [
        ("A000088, graphs", graphs(7, "0:6"), 1044, 1 << 21),
        ("A005638, cubic graphs", graphs(10, "3"), 21, 11_180_820),
        ("A003090, Latin squares", latin_squares(6), 12, 812_851_200),
        ("A030129, Steiner systems", triple_systems(13, 1), 2, 1_197_504_000),
        ("A000474, one-factorisations", factorisations(8), 6, 6240),
        ("A000041, partitions", partitions(7), 15, 877),
    ] {
        let (wanted, mut work) = (Count::from(classes), Work::default());
        for tuning in [&by_listing, &by_burnside] {
            let report = distinct(&problem, tuning, 2).count();
            assert_eq!(report.total(), Some(&wanted), "{name}");
            work.absorb(report.work());
        }
        assert!(work.reached(Conjugacy), "{name}");
        let (found, report) = listed(&distinct(&problem, &by_listing, 2), usize::MAX);
        assert_eq!(
            (report.total(), Count::sum(found.into_iter().map(|class| class.1))),
            (Some(&wanted), solutions.into()),
            "{name}"
        );
    }
}

/// Equal options that do not rule each other out are twins in every graph.
#[test]
fn designs_with_repeated_blocks_are_classified() {
    for (points, times, classes) in [(7, 2, 4), (7, 3, 10), (6, 4, 4)] {
        let report = distinct(&triple_systems(points, times), &Tuning::DEFAULT, 2).count();
        assert_eq!(report.total(), Some(&classes.into()), "2-({points},3,{times})");
    }
}

#[test]
fn a_listing_in_little_memory_shows_the_same_classes() {
    let problem = graphs(6, "0:5");
    let tuning = Tuning { steps_before_classifying: 0, share_for_rejection: 0.0, ..Tuning::DEFAULT };
    let solver = distinct(&problem, &tuning, 1);
    let [(mut roomy, _), (mut cramped, report)] =
        [1 << 20, 2000].map(|bytes| listed(&solver.clone().memory(bytes), usize::MAX));
    assert!(report.work().reached(SecondPass) && report.total() == Some(&156.into()));
    roomy.sort();
    cramped.sort();
    assert_eq!(cramped, roomy);
}

#[test]
fn the_first_classes_of_an_endless_classification_come_before_it_is_cut() {
    let (classes, report) = listed(&distinct(&latin_squares(11), &Tuning::DEFAULT, 1), 5);
    assert_eq!((classes.len(), report.stop()), (5, Some(Stop::Visitor)));
    assert!(!report.work().reached(Merging));
}

#[test]
fn sizes_that_do_not_add_up_give_no_total() {
    let class = Class { form: 7, size: 6.into() };
    let enter = |weights: &[u64]| {
        let mut ledger = Ledger::new(1 << 20);
        let shown: Vec<_> =
            weights.iter().map(|&weight| ledger.enter(&class, &weight.into())).try_collect()?;
        ledger.next_pass().map(|_| shown)
    };
    assert_eq!(enter(&[2, 4]), Ok(vec![true, false]));
    assert_eq!([enter(&[2, 3]), enter(&[2, 5])], [const { Err(Stop::Mismatch) }; 2]);
    assert_eq!(
        [12, 13].map(|sum| divided(Findings::total(sum.into()), &6.into()).stop),
        [None, Some(Stop::Mismatch)]
    );
}
