//! Every engine under any tuning, against brute force and against each other.

use itertools::Itertools;

use super::*;
use crate::count::Count;
use crate::engine::Technique::*;
use crate::engine::Work;
use crate::problem::OptionId;
use crate::testing::{Drawn, for_all, listed, oracle, problems, symmetric_problems, tunings};

fn solver<'a>(problem: &'a Problem, engine: Engine, threads: usize, tuning: &'a Tuning) -> Solver<'a> {
    Settings { engine, tuning, ..Settings::on_threads(threads) }.solver(problem)
}

fn assert_lists(problem: &Problem, tuning: &Tuning, wanted: &[Vec<OptionId>], work: &mut Work) {
    for &engine in Engine::ALL {
        let alone = listed(&solver(problem, engine, 1, tuning), work).unwrap();
        assert_eq!(alone.iter().sorted().collect_vec(), wanted.iter().sorted().collect_vec(), "{engine}");
        assert_eq!(listed(&solver(problem, engine, 3, tuning), work), Some(alone), "the order of {engine}");
    }
}

fn assert_counts(problem: &Problem, tuning: &Tuning, wanted: usize, work: &mut Work) {
    for (&engine, threads) in Engine::ALL.iter().cartesian_product([1, 2]) {
        let report = solver(problem, engine, threads, tuning).count();
        assert_eq!(report.total(), Some(&Count::from(wanted as u64)), "{engine} on {threads}");
        work.absorb(report.work());
    }
}

#[test]
fn engines_match_brute_force() {
    for_all(500, (problems(1..6, 0..8, 3), tunings()), &[Dense, Cubes], |(Drawn(problem), tuning), work| {
        let wanted = problem.options().powerset().filter(|set| problem.check(set).is_ok()).collect_vec();
        assert_lists(&problem, &tuning, &wanted, work);
        assert_counts(&problem, &tuning, wanted.len(), work);
    });
}

#[test]
fn every_way_of_listing_finds_the_same_solutions() {
    let techniques = [Dense, Probing, Reduction, Restart, Cubes, WideFork];
    for_all(600, (problems(5..18, 12..40, 3), tunings()), &techniques, |(Drawn(problem), tuning), work| {
        oracle(&problem).inspect(|wanted| assert_lists(&problem, &tuning, wanted, work));
    });
}

#[test]
fn every_way_of_counting_finds_the_same_number() {
    let techniques = [
        Dense,
        PinnedFrame,
        Probing,
        Reduction,
        Frontier,
        CacheHit,
        Components,
        Cubes,
        Resplit,
        WideFork,
        Grouping,
    ];
    for_all(1500, (problems(5..18, 12..40, 3), tunings()), &techniques, |(Drawn(problem), tuning), work| {
        oracle(&problem).inspect(|wanted| assert_counts(&problem, &tuning, wanted.len(), work));
    });
}

#[test]
fn a_count_by_symmetry_weighs_every_branch_rightly() {
    let techniques = [Symmetry, WholeOrbit, SymmetricSweep, CacheHit, Cubes, Reduction];
    for_all(2000, (symmetric_problems(4..10, 40), tunings()), &techniques, |(drawn, tuning), work| {
        let Some(wanted) = oracle(&drawn.problem) else { return };
        let tuning =
            Tuning { quick_steps: 0, share_for_symmetry: tuning.share_for_symmetry.max(100.0), ..tuning };
        for threads in [1, 2] {
            let report = solver(&drawn.problem, Engine::Auto, threads, &tuning).count();
            assert_eq!(report.total(), Some(&Count::from(wanted.len() as u64)));
            work.absorb(report.work());
        }
    });
}

#[test]
fn classes_match_those_under_every_renaming() {
    let cases = (symmetric_problems(2..6, 24), tunings(), proptest::sample::select(Engine::ALL));
    for_all(1200, cases, &[Symmetry, WholeOrbit, Quotient, Stabiliser], |(drawn, tuning, engine), work| {
        let Some(solutions) = oracle(&drawn.problem) else { return };
        let (symmetries, class_of) = drawn.classes();
        let wanted = solutions.iter().map(|solution| class_of(solution)).sorted().dedup().collect_vec();
        let solver = solver(&drawn.problem, engine, 2, &tuning).distinct(true);
        let report = solver.count();
        assert_eq!(report.symmetries().and_then(Count::to_u128), Some(symmetries));
        assert_eq!(report.total(), Some(&Count::from(wanted.len() as u64)));
        work.absorb(report.work());

        let shown = listed(&solver, work).unwrap();
        assert!(shown.iter().all(|solution| solutions.contains(solution)));
        assert_eq!(shown.iter().map(|solution| class_of(solution)).sorted().collect_vec(), wanted);
        assert_eq!(listed(&solver.threads(1), work), Some(shown), "the order");
    });
}

#[test]
fn classes_are_never_guessed() {
    let problem: Problem = format!("A\n{}", "A\n".repeat(50)).parse().unwrap();
    let tuning = Tuning { steps_for_whole_group: 1000, ..Tuning::DEFAULT };
    let solver = solver(&problem, Engine::Auto, 1, &tuning).distinct(true);
    let report = solver.count();
    assert_eq!((report.stop(), report.symmetries()), (Some(Stop::SymmetryLimit), None));
    assert_eq!(solver.first(), Err(Stop::SymmetryLimit));
}

/// Pigeons and holes, some perches missing: a search meets many conflicts, and often no solution.
fn pigeons(pigeons: usize, holes: usize, perches: &[bool]) -> Problem {
    let names = |prefix: char, count| (0..count).map(|number| format!("{prefix}{number}")).join(" ");
    let options = (0..pigeons).cartesian_product(0..holes).zip(perches).filter(|(_, is_there)| **is_there);
    let options = options.map(|((pigeon, hole), _)| format!("p{pigeon} h{hole}")).join("\n");
    format!("{} | {}\n{options}", names('p', pigeons), names('h', holes)).parse().unwrap()
}

#[test]
fn restarts_and_sweeps_refute_only_what_has_no_solution() {
    let perches = proptest::collection::vec(proptest::bool::weighted(0.7), 36);
    let cases = || (5..7_usize, 5..7_usize, perches.clone(), tunings());
    for_all(400, cases(), &[Refutation, Restart], |(birds, holes, perches, tuning), work| {
        let problem = pigeons(birds, holes, &perches);
        let found = listed(&solver(&problem, Engine::Auto, 1, &tuning), work);
        assert_eq!(found.map(|found| found.into_iter().sorted().collect()), oracle(&problem));
    });
    for_all(400, cases(), &[Refutation], |(birds, holes, perches, tuning), work| {
        let no_trial = Tuning { shortest_trial: 0, longest_trial: 0, shortest_sparse_trial: 0, ..tuning };
        let tuning = Tuning { restart_steps_before_counting: 1 << 20, ..no_trial };
        let problem = pigeons(birds, holes, &perches);
        let report = solver(&problem, Engine::Auto, 1, &tuning).count();
        assert_eq!(report.total(), Some(&Count::from(oracle(&problem).unwrap().len() as u64)));
        work.absorb(report.work());
    });
}

#[test]
fn a_uniqueness_check_stops_early_only_after_a_solution() {
    for_all(400, (problems(5..18, 12..40, 3), tunings()), &[Cubes], |(Drawn(problem), tuning), work| {
        let Some(wanted) = oracle(&problem) else { return };
        let settings =
            Settings { effort: Effort::UniquenessCheck, tuning: &tuning, ..Settings::on_threads(2) };
        let report = settings.solver(&problem).for_each(|options| {
            assert!(wanted.iter().any(|solution| solution == options));
            ControlFlow::Continue(())
        });
        assert_eq!(report.found().is_zero(), wanted.is_empty());
        assert!(report.total().is_none_or(|total| total.to_u64() == Some(wanted.len() as u64)));
        work.absorb(report.work());
    });
}
