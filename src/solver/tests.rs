//! Every engine, kernel and way of cutting, against brute force and against each other.
//!
//! Under `cfg(test)` the budgets are tiny, so that small problems reach restarts, cuts and the cache.

use std::ops::ControlFlow;
use std::sync::Mutex;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::*;
use crate::compile::{Cache, Counter, Keys, Sweep, count_by_fronts};
use crate::count::Count;
use crate::engine::Run;
use crate::engine::dense::{Dense, Processor};
use crate::engine::search::search;
use crate::engine::sparse::{Index, State, Status, Tactic};
use crate::problem::Term;

/// A problem with one planted cover of its items, and any mix of colours, bounds and sums.
pub fn random_problem(seed: u64, most_items: usize, options: usize, most_width: usize) -> Problem {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let [has_bounds, has_secondary, has_sums] = [0.4, 0.5, 0.3].map(|chance| rng.random_bool(chance));
    let mut builder = Problem::builder();
    let mut primary = Vec::new();
    for index in 0..rng.random_range(most_items.div_ceil(4)..=most_items) {
        let high = rng.random_range(u32::from(index > 0)..=3);
        let times =
            if has_bounds && rng.random_bool(0.4) { rng.random_range(0..=high)..=high } else { 1..=1 };
        primary.push(builder.primary_between(format!("p{index}"), times).unwrap());
    }
    let secondary = (0..4 * usize::from(has_secondary))
        .map(|i| builder.secondary(format!("s{i}")).unwrap())
        .collect_vec();
    let colours = ["red", "blue"].map(|name| builder.colour(name).unwrap());
    let has_colours = rng.random_bool(0.6);
    let mut sums = Vec::new();
    for index in 0..2 * usize::from(has_sums) {
        let low = rng.random_range(-1..5);
        sums.push(builder.sum(format!("t{index}"), low..=low + [0, 1, 6].choose(rng).unwrap()).unwrap());
    }
    primary.shuffle(rng);
    let mut rows = primary.chunks(rng.random_range(1..=most_width)).map(<[_]>::to_vec).collect_vec();
    while rows.len() < options {
        let (start, width) =
            (rng.random_range(0..primary.len()), rng.random_range(0..=8 * most_width).div_ceil(8));
        let near = &primary[start..primary.len().min(start + 3 * most_width)];
        rows.push(near.sample(rng, width).copied().collect());
    }
    rows.shuffle(rng);
    for row in rows {
        let mut terms = row.into_iter().map(Term::from).collect_vec();
        for &item in &secondary {
            match rng.random_range(0..14) {
                0 => terms.push(item.into()),
                colour @ (1 | 2) if has_colours => terms.push(item.coloured(colours[colour - 1])),
                _ => {}
            }
        }
        terms.extend(sums.iter().filter_map(|sum| {
            Some(rng.random_range(-2..12)).filter(|&amount| amount < 5).map(|amount| sum.adding(amount))
        }));
        terms.shuffle(rng);
        builder.option(terms).unwrap();
    }
    builder.build()
}

/// `None` if there are too many to list quickly.
fn listed(solver: &Solver) -> Option<Vec<Vec<OptionId>>> {
    let mut solutions = Vec::new();
    let report = solver.for_each(|options| {
        solutions.push(options.to_vec());
        if solutions.len() < 3000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!(report.found(), &Count::from(solutions.len() as u64));
    report.total().map(|_| solutions)
}

fn assert_all_engines_find(problem: &Problem, wanted: &[Vec<OptionId>], engines: &[Engine]) {
    for &engine in engines {
        let solver = Solver::new(problem).engine(engine);
        let alone = listed(&solver.clone().threads(1)).unwrap();
        assert_eq!(
            alone.iter().sorted().collect_vec(),
            wanted.iter().sorted().collect_vec(),
            "{engine}\n{problem}"
        );
        assert_eq!(listed(&solver.clone().threads(3)), Some(alone), "the order of {engine}\n{problem}");
        for threads in [1, 2] {
            let report = solver.clone().threads(threads).count();
            assert_eq!(
                report.total(),
                Some(&Count::from(wanted.len() as u64)),
                "{engine}, {threads}\n{problem}"
            );
        }
    }
}

/// Every other piece, starting from the first or the second.
struct Half(u64, Mutex<Count>);

impl Assignment for Half {
    fn begin(&self, _: u64) -> bool {
        true
    }

    fn wants(&self, piece: u64) -> bool {
        piece % 2 == self.0
    }

    fn record(&self, _: u64, count: &Count) -> bool {
        *self.1.lock().unwrap() += count;
        true
    }
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn engines_match_brute_force(seed: u64, options in 0..11_usize) {
        let problem = random_problem(seed, 6, options, 3);
        let wanted = problem.options().powerset().filter(|set| problem.check(set).is_ok()).collect_vec();
        assert_all_engines_find(&problem, &wanted, Engine::ALL);
    }

    #[test]
    fn engines_match_each_other(seed: u64, options in 20..45_usize) {
        let problem = random_problem(seed, 20, options, 3);
        if let Some(wanted) = listed(&Solver::new(&problem).engine(Engine::Links)) {
            assert!(wanted.iter().all(|solution| problem.check(solution).is_ok()));
            assert_all_engines_find(&problem, &wanted, Engine::ALL);
        }
    }

    #[test]
    fn the_cache_is_right_under_any_tactic_and_size(seed: u64, options in 15..40_usize, bytes in 0..100_000_usize) {
        let problem = random_problem(seed, 16, options, 2);
        let wanted = Solver::new(&problem).engine(Engine::Bits).threads(1).count();
        let (index, signals) = (Index::new(&problem), Signals::default());
        let (mut state, mut run) = (State::new(&index), Run::new(&signals, None));
        if state.settle(&mut run) == Ok(Status::Open) {
            let (keys, cache, order) = (Keys::new(&problem), Cache::new(bytes), Sweep::best(&mut state).order);
            let by_fronts = count_by_fronts(&state, &order, usize::MAX, &mut run).unwrap();
            prop_assert!(by_fronts.as_ref() == wanted.total() || problem.has_sums() || problem.has_colours());
            for (sweeps, learns) in [(true, false), (false, true), (false, false)] {
                state.adopt(Tactic { order: order.clone(), sweeps, learns, ..Tactic::default() });
                let count = Counter::new(&problem, &keys, &cache).count(&mut state, &mut run);
                prop_assert_eq!(count.as_ref().ok(), wanted.total());
            }
        }
    }

    #[test]
    fn pieces_counted_by_different_engines_add_up(seed: u64, options in 5..30_usize, first in 0..4_usize) {
        let problem = random_problem(seed, 12, options, 3);
        let mut total = Count::ZERO;
        for half in [0, 1].map(|parity| Half(parity, Mutex::default())) {
            let engine = Engine::ALL[(first + half.0 as usize) % 4];
            let report = Solver::new(&problem).engine(engine).threads(1 + half.0 as usize).count_assigned(&half);
            prop_assert_eq!(report.total().cloned(), half.1.into_inner().ok());
            total += report.found();
        }
        prop_assert_eq!(total, Solver::new(&problem).count().found().clone());
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    /// Large enough for every width of bitset, and for packing.
    #[test]
    fn every_kernel_walks_the_tree_of_the_sparse_search(seed: u64, items in 8..250_usize, options in 30..900_usize) {
        let problem = random_problem(seed, items, options, 2 + items / 20);
        let (index, signals) = (Index::new(&problem), Signals::default());
        let walk = |processor, most_items| {
            let mut solutions = Vec::new();
            let mut visitor = |options: &[OptionId]| {
                solutions.push(options.iter().copied().sorted().collect_vec());
                if solutions.len() < 300 { Ok(()) } else { Err(Halt::Enough) }
            };
            let mut run = Run::new(&signals, Some(&mut visitor));
            run.allow(Budget::Nodes(20_000));
            let mut dense = Dense::new(&problem);
            (dense.processor, dense.most_items) = (processor, most_items);
            let flow = search(&mut State::new(&index), &mut dense, &mut run);
            let nodes = run.work.nodes;
            (solutions, flow, nodes)
        };
        let most_items = if problem.has_sums() { 0 } else { 256 };
        let (sparse, dense) = (walk(Processor::Portable, 0), walk(Processor::Portable, most_items));
        prop_assert!(dense.0.iter().all(|solution| problem.check(solution).is_ok()));
        prop_assert!(sparse.0.iter().zip(&dense.0).all(|(a, b)| a == b));
        prop_assert!(sparse.1.is_err() || dense.1.is_err() || sparse.0.len() == dense.0.len());
        for processor in Processor::available() {
            prop_assert_eq!(&walk(processor, most_items), &dense);
        }
    }
}
