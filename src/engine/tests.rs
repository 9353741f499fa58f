//! The dense search, on every kernel, against the sparse one.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::subsequence;

use super::dense::{Dense, ListProcessor, Processor};
use super::local_search::LocalSearch;
use super::search::search;
use super::sparse::{Index, State, Status};
use super::{Budget, Halt, Run, Signals, Technique};
use crate::problem::{OptionId, Problem};
use crate::scramble::noise;
use crate::testing::{Drawn, Features, features, for_all, oracle, problems_with};

/// The problems are large enough for every width of bitset, and for packing. With sums the trees differ.
#[test]
fn every_kernel_walks_the_tree_of_the_sparse_search() {
    let without_sums = || features().prop_map(|features| Features { sums: false, ..features });
    let sizes = prop_oneof![
        problems_with(without_sums(), 8..60, 60..600, 3),
        problems_with(without_sums(), 60..200, 400..900, 8),
    ];
    for_all(100, sizes, &[Technique::Dense], |Drawn(problem), work| {
        let (index, signals) = (Index::new(&problem), Signals::default());
        let mut walk = |processor, most_items| {
            let mut solutions = Vec::new();
            let mut visitor = |options: &[OptionId]| {
                solutions.push(options.iter().copied().sorted().collect_vec());
                if solutions.len() < 300 { Ok(()) } else { Err(Halt::Enough) }
            };
            let (mut run, mut dense) = (Run::new(&signals, Some(&mut visitor)), Dense::new(&problem));
            (dense.processor, dense.most_items) = (processor, most_items);
            let flow =
                run.within(Budget::Nodes(20_000), |run| search(&mut State::new(&index), &mut dense, run));
            assert!(most_items > 0 || !run.work.reached(Technique::Dense));
            work.absorb(&run.work);
            let nodes = run.work.nodes;
            (solutions, flow, nodes)
        };
        let (sparse, dense) = (walk(Processor::Portable, 0), walk(Processor::Portable, 256));
        assert!(dense.0.iter().all(|solution| problem.check(solution).is_ok()));
        assert!(sparse.0.iter().zip(&dense.0).all(|(a, b)| a == b));
        assert!(sparse.1 != Ok(Some(())) || dense.1 != Ok(Some(())) || sparse.0.len() == dense.0.len());
        Processor::available().for_each(|processor| assert_eq!(walk(processor, 256), dense));
    });
}

/// Many options that each cover a good part of the items, as in a packing.
fn crowded_problems() -> impl Strategy<Value = Drawn> {
    let options = |items| vec(subsequence((0..items).collect_vec(), items / 6..items / 3), 300..900);
    (20..64_usize).prop_flat_map(move |items| (Just(items), options(items))).prop_map(|(items, options)| {
        let mut builder = Problem::builder();
        let items = (0..items).map(|_| builder.unnamed_primary().unwrap()).collect_vec();
        // What two options leave is an option too, so that there are solutions at any size.
        let rests = options.iter().tuples().map(|(one, other)| {
            (0..items.len()).filter(|item| !one.contains(item) && !other.contains(item)).collect_vec()
        });
        for option in options.iter().cloned().chain(rests) {
            builder.option_or_ignored(option.iter().map(|&item| items[item])).unwrap();
        }
        Drawn(builder.build())
    })
}

#[test]
fn every_kernel_counts_what_the_sparse_search_counts() {
    let plain = features().prop_map(|features| Features { sums: false, bounds: false, ..features });
    let sizes = prop_oneof![problems_with(plain, 8..24, 30..200, 4), crowded_problems()];
    let has_vectors = Processor::available().count() > 1;
    let techniques = [Technique::Sieve, if has_vectors { Technique::Batch } else { Technique::Dense }];
    for_all(120, sizes, &techniques, |Drawn(problem), work| {
        let (index, signals) = (Index::new(&problem), Signals::default());
        let mut count = |processor, lists, most_items| {
            let (mut run, mut dense) = (Run::new(&signals, None), Dense::new(&problem));
            let budget = Budget::Nodes(if most_items == 0 { 50_000 } else { 1 << 30 });
            (dense.processor, dense.most_items) = (processor, most_items);
            dense.sieve_on(lists);
            run.within(budget, |run| search(&mut State::new(&index), &mut dense, run)).unwrap()?;
            work.absorb(&run.work);
            Some(run.found)
        };
        let Some(wanted) = count(Processor::Portable, ListProcessor::Portable, 0) else { return };
        let lists = ListProcessor::available().collect_vec();
        for (processor, &lists) in Processor::every_variant().zip(lists.iter().cycle()) {
            assert_eq!(count(processor, lists, 256), Some(wanted), "{processor:?}, {lists:?}");
        }
    });
}

#[test]
fn what_the_sieve_remembers_holds_whatever_options_a_search_lacks() {
    for_all(60, (crowded_problems(), any::<u64>()), &[Technique::Memo], |(Drawn(problem), seed), work| {
        let (index, signals) = (Index::new(&problem), Signals::default());
        let (mut root, mut run) = (State::new(&index), Run::new(&signals, None));
        if root.propagate(&mut run) != Ok(Status::Open) {
            return;
        }
        let mut remembering = Dense::new(&problem);
        remembering.pin(&mut root);
        remembering.remember(1 << 20);
        for round in 0..6 {
            // Options of one item, as a cube leaves out; or of any; or none.
            let item = root.open_items()[round % 2];
            let options = if round < 2 {
                root.trail.options(item).collect_vec()
            } else {
                root.trail.live_options().collect()
            };
            let mut state = root.clone();
            for option in options
                .into_iter()
                .filter(|option| round < 4 && noise(seed ^ round as u64, option.index()).is_multiple_of(3))
            {
                state.trail.rule_out(option);
            }
            let [got, wanted] = [&mut remembering, &mut Dense::new(&problem)].map(|dense| {
                let before = run.found;
                search(&mut state.clone(), dense, &mut run).unwrap();
                run.found - before
            });
            assert_eq!(got, wanted, "round {round}");
        }
        work.absorb(&run.work);
    });
}

#[test]
fn the_local_search_finds_a_solution_just_if_there_is_one() {
    let without_sums = features().prop_map(|features| Features { sums: false, ..features });
    for_all(
        500,
        problems_with(without_sums, 5..18, 12..40, 3),
        &[Technique::LocalSearch],
        |Drawn(problem), work| {
            let (index, signals) = (Index::new(&problem), Signals::default());
            let (mut state, mut run) = (State::new(&index), Run::new(&signals, None));
            if state.propagate(&mut run) == Ok(Status::Open) {
                let found = run
                    .within(Budget::Steps(1 << 21), |run| LocalSearch::new(&state.trail).search(run))
                    .unwrap();
                assert!(found.iter().all(|solution| problem.check(solution).is_ok()));
                assert_eq!(found.is_none(), oracle(&problem).is_some_and(|solutions| solutions.is_empty()));
                work.absorb(&run.work);
            }
        },
    );
}
