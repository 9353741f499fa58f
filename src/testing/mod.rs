//! Random problems and tunings for property tests. They are built from their parts, so failures shrink.

mod assemblies;
pub mod designs;
mod oracle;
mod plans;
mod symmetric;

use std::cell::RefCell;
use std::fmt;
use std::ops::{ControlFlow, Range};
use std::panic::Location;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

pub use assemblies::assemblies;
pub use oracle::{oracle, oracle_within};
pub use plans::plans;
pub use symmetric::{Symmetric, symmetric_problems};

use crate::engine::{Technique, Work};
use crate::problem::{OptionId, Problem, Term};
use crate::scramble::noise;
use crate::solver::{Solver, Tuning};

/// The seed is that of `PROPTEST_RNG_SEED`, or else depends on the test, so that no two meet the same problems.
#[track_caller]
pub fn seeded(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig { cases, failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        let file = Location::caller().file().bytes().filter(u8::is_ascii_alphabetic);
        config.rng_seed = RngSeed::Fixed(file.fold(cases.into(), |seed, letter| noise(seed, letter.into())));
    }
    config
}

/// Tests many cases, and asserts that each of `techniques` was reached by at least one in a hundred.
#[track_caller]
pub fn for_all<S: Strategy>(
    cases: u32,
    strategy: S,
    techniques: &[Technique],
    test: impl Fn(S::Value, &mut Work),
) {
    let works = RefCell::new(Vec::new());
    let outcome = TestRunner::new(seeded(cases)).run(&strategy, |case| {
        let mut work = Work::default();
        test(case, &mut work);
        works.borrow_mut().push(work);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    for &technique in techniques {
        let times = works.borrow().iter().filter(|work| work.reached(technique)).count();
        assert!(100 * times >= cases as usize, "{technique:?} was reached in {times} of {cases} cases");
    }
}

/// A problem that a failure shows in the DLX format.
#[derive(Clone)]
pub struct Drawn(pub Problem);

impl fmt::Debug for Drawn {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\n{}", self.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Features {
    pub bounds: bool,
    pub secondary: bool,
    pub colours: bool,
    pub sums: bool,
}

pub fn features() -> impl Strategy<Value = Features> {
    let chance = prop::bool::weighted;
    (chance(0.4), chance(0.5), chance(0.6), chance(0.3))
        .prop_map(|(bounds, secondary, colours, sums)| Features { bounds, secondary, colours, sums })
}

/// An option: primary items near one another, a use of each secondary item, and an amount for each sum.
type Row = (Index, Vec<usize>, [u8; 4], [i64; 2]);

/// Problems with any mix of features, whose options have up to `width` primary items.
pub fn problems(items: Range<usize>, options: Range<usize>, width: usize) -> impl Strategy<Value = Drawn> {
    problems_with(features(), items, options, width)
}

/// Most have a cover of their items planted among their options, in addition.
pub fn problems_with(
    features: impl Strategy<Value = Features>,
    items: Range<usize>,
    options: Range<usize>,
    width: usize,
) -> impl Strategy<Value = Drawn> {
    let bounds = prop_oneof![3 => Just((1, 1)), 2 => (0..=3_u32, 0..=3_u32)];
    let near = prop_oneof![12 => vec(0..3 * width, 1..=width), 1 => Just(Vec::new())];
    let row = (any::<Index>(), near, prop::array::uniform4(0..14_u8), prop::array::uniform2(-9..5_i64));
    let sums = prop::array::uniform2((-1..5_i64, select(vec![0, 1, 6])));
    let planted = prop::option::weighted(0.8, 1..=width);
    (features, vec((bounds, any::<u8>()), items), vec(row, options), sums, planted).prop_map(
        |(features, items, rows, sums, planted)| Drawn(build(features, &items, rows, sums, planted)),
    )
}

fn build(
    features: Features,
    items: &[((u32, u32), u8)],
    rows: Vec<Row>,
    sums: [(i64, i64); 2],
    planted: Option<usize>,
) -> Problem {
    let mut builder = Problem::builder();
    let declared = items.iter().enumerate().map(|(number, &((one, other), place))| {
        let times = if features.bounds { one.min(other)..=one.max(other) } else { 1..=1 };
        (place, builder.primary_between(format!("p{number}"), times).unwrap())
    });
    // Neighbours are scattered over the order of declaration.
    let primary = declared.sorted().map(|(_, item)| item).collect_vec();
    let secondary =
        (0..4).filter(|_| features.secondary).map(|number| builder.secondary(format!("s{number}")).unwrap());
    let secondary = secondary.collect_vec();
    let colours = ["red", "blue"].map(|name| builder.colour(name).unwrap());
    let sums = (0..).zip(sums).filter(|_| features.sums);
    let sums = sums
        .map(|(number, (low, span))| builder.sum(format!("t{number}"), low..=low + span).unwrap())
        .collect_vec();

    let drawn = rows.into_iter().map(|(start, offsets, uses, amounts)| {
        let covered =
            offsets.iter().unique().filter_map(|offset| primary.get(start.index(primary.len()) + offset));
        let uses = secondary.iter().zip(uses).filter_map(|(&item, usage)| match usage {
            13 => Some(item.into()),
            11 | 12 if features.colours => Some(item.coloured(colours[usize::from(usage - 11)])),
            _ => None,
        });
        let amounts = sums
            .iter()
            .zip(amounts)
            .filter(|&(_, amount)| amount > -3)
            .map(|(sum, amount)| sum.adding(amount));
        uses.chain(covered.map(|&item| item.into())).chain(amounts).collect_vec()
    });
    let planted = planted.into_iter().flat_map(|width| primary.chunks(width));
    for terms in drawn.interleave(planted.map(|items| items.iter().copied().map(Term::from).collect())) {
        builder.option_or_ignored(terms).unwrap();
    }
    builder.build()
}

/// The ways to colour a graph, whose edges are told pair by pair. Its colours are symmetric, and it has many conflicts.
pub fn colourings(vertices: usize, colours: usize, edges: &[bool]) -> Problem {
    let mut builder = Problem::builder();
    let items = (0..vertices).map(|_| builder.unnamed_primary().unwrap()).collect_vec();
    let pairs = (0..vertices).array_combinations().zip(edges).filter(|(_, is_edge)| **is_edge);
    let mut clashes = vec![vec![Vec::new(); colours]; vertices];
    for (([one, other], _), colour) in pairs.cartesian_product(0..colours) {
        let item = builder.unnamed_secondary().unwrap();
        [one, other].into_iter().for_each(|vertex: usize| clashes[vertex][colour].push(item));
    }
    for (item, clashes) in items.into_iter().zip(clashes) {
        clashes
            .into_iter()
            .for_each(|clashes| _ = builder.option(clashes.into_iter().chain([item])).unwrap());
    }
    builder.build()
}

/// Rows of cells that each take a digit. Each row has a sum, and some have distinct digits or share them with the next.
pub fn cages() -> impl Strategy<Value = Drawn> {
    let cage = (
        2..4_usize,
        2..9_i64,
        select(vec![0, 0, 1, 5]),
        prop::bool::weighted(0.5),
        prop::bool::weighted(0.3),
    );
    (vec(cage, 1..4), -1..2_i64).prop_map(|(cages, lowest)| {
        let (mut builder, mut digits) = (Problem::builder(), Vec::new());
        for (number, (cells, low, span, is_distinct, shares)) in cages.into_iter().enumerate() {
            let sum = builder.sum(format!("t{number}"), low..=low + span).unwrap();
            if !shares || digits.is_empty() {
                digits =
                    (0..5).map(|digit| builder.secondary(format!("d{number}.{digit}")).unwrap()).collect();
            }
            for cell in 0..cells {
                let cell = builder.primary(format!("c{number}.{cell}")).unwrap();
                for (&digit, amount) in digits.iter().zip(lowest..) {
                    let digit = is_distinct.then_some(digit.into());
                    builder.option([cell.into(), sum.adding(amount)].into_iter().chain(digit)).unwrap();
                }
            }
        }
        Drawn(builder.build())
    })
}

/// Pigeons and holes, some perches missing: a search meets many conflicts, and often no solution.
pub fn pigeons(pigeons: usize, holes: usize, perches: &[bool]) -> Problem {
    let names = |prefix: char, count| (0..count).map(|number| format!("{prefix}{number}")).join(" ");
    let options = (0..pigeons).cartesian_product(0..holes).zip(perches).filter(|(_, is_there)| **is_there);
    let options = options.map(|((pigeon, hole), _)| format!("p{pigeon} h{hole}")).join("\n");
    format!("{} | {}\n{options}", names('p', pigeons), names('h', holes)).parse().unwrap()
}

/// The problem with these costs on its options, over and over.
pub fn priced(problem: &Problem, costs: &[i64]) -> Problem {
    let (text, mut costs) = (problem.to_string(), costs.iter().cycle());
    let (head, options) = text.split_once('\n').unwrap();
    let options = options.lines().map(|line| format!("{line} |{}", costs.next().unwrap())).join("\n");
    format!("{head}\n{options}").parse().unwrap()
}

pub fn tunings() -> impl Strategy<Value = Tuning> {
    let steps = || select(vec![0, 40, 400, 4000]);
    let presolve = (
        select(vec![0, 0, 100]),
        select(vec![0, 0, 3, 64]),
        steps(),
        select(vec![0, 0, usize::MAX]),
        select(vec![0, 2, 8]),
        any::<bool>(),
    );
    let survey = (select(vec![0.01, 1.0, 1e9, 1e9]), select(vec![0.0, 0.0, 16.0]), steps(), steps());
    let turns = || select(vec![1, 30, 300, 3000]);
    let hunting = (turns(), turns(), select(vec![0.0, 0.1, 100.0]), select(vec![1, 3, 64]), 1..3_u64);
    let restarts = (1..3_u64, hunting, [steps(), steps(), steps(), steps(), steps(), steps()]);
    let cubes = (1..12_usize, select(vec![1, 20, 100, 1000]), select(vec![1, 2, 3, 1024]), 1..3_u64);
    let symmetry = (
        select(vec![0.0, 30.0, 1e9, 1e9]),
        select(vec![1, 256]),
        select(vec![0.0, 2e4, 1e15, 1e15]),
        select(vec![0, 0, 0, 1 << 24]),
        select(vec![0.0, 1e9]),
    );
    let shortcuts = (any::<bool>(), turns(), steps(), steps(), steps(), select(vec![0.0, 0.5, 100.0]));
    (presolve, survey, symmetry, restarts, cubes, shortcuts).prop_map(
        |(presolve, survey, symmetry, restarts, cubes, shortcuts)| Tuning {
            steps_in_fields: restarts.2[5],
            quick_steps: presolve.0,
            quick_steps_per_entry: 0,
            dense_items: presolve.1,
            knapsack_depth: presolve.4,
            tabulates: presolve.5,
            probing_steps: presolve.2,
            entries_to_reduce: presolve.3,
            sweep_lead: survey.0,
            thin_states_per_item: survey.1,
            shortest_trial: survey.2,
            longest_trial: survey.2,
            shortest_sparse_trial: survey.3,
            steps_for_backbone: 16 * survey.3,
            share_for_symmetry: symmetry.0,
            steps_for_whole_group: Tuning::DEFAULT.steps_for_whole_group,
            listed_symmetries: symmetry.1,
            steps_before_classifying: symmetry.3,
            steps_for_cutting_classes: symmetry.2,
            share_for_rejection: symmetry.2 / 2e4,
            share_for_conjugacy: symmetry.4,
            rejection_before_sums: symmetry.3 as f64 * 1e9,
            restart_nodes: restarts.0,
            restart_nodes_per_option: 0,
            restart_steps_with_sums: restarts.2[0],
            conflicts_before_restarting: restarts.1.4,
            first_turn: restarts.1.0,
            shortest_turn: restarts.1.1,
            turn_steps_per_entry: 0,
            crowded_options: restarts.0 as usize * 4 - 3,
            share_for_hunting: restarts.1.2,
            hunting_steps_when_dense: restarts.2[2],
            hunting_steps_when_sparse: 16 * restarts.2[1],
            hunting_steps_before_counting: 16 * restarts.2[3],
            few_solutions: restarts.1.3,
            steps_before_cutting: restarts.2[4],
            steps_before_cutting_when_sparse: restarts.2[5],
            priced_options: presolve.1,
            steps_before_heuristics: 16 * survey.3,
            steps_before_sifting: survey.2,
            longest_round: restarts.2[0].max(1),
            least_bytes_for_draws: 1 << 20,
            steps_to_end_a_dive: presolve.0,
            listing_cubes: cubes.0,
            cube_steps: cubes.1,
            cube_steps_per_entry: 0,
            cube_overrun: cubes.3,
            widest_fork: cubes.2,
            takes_shortcuts: shortcuts.0,
            first_round: shortcuts.1,
            steps_before_separating: shortcuts.2,
            shares: Tuning::DEFAULT.shares,
            steps_before_helpers: shortcuts.3,
            steps_before_twins: shortcuts.4,
            steps_before_racing: shortcuts.4 / 10,
            share_beyond_estimate: shortcuts.5,
        },
    )
}

/// The solutions in the order of the visit; `None` if there are too many to list quickly.
pub fn listed(solver: &Solver, work: &mut Work) -> Option<Vec<Vec<OptionId>>> {
    let mut solutions = Vec::new();
    let report = solver.for_each(|options| {
        solutions.push(options.to_vec());
        if solutions.len() < oracle::MOST_SOLUTIONS {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    assert_eq!(report.found().to_u64(), Some(solutions.len() as u64));
    work.absorb(report.work());
    report.total().map(|_| solutions)
}
