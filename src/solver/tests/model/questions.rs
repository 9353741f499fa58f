//! The questions, and the settings that they are asked under.

use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::engine::{Budget, Run, Signals, backtrack};
use crate::problem::{Assumptions, OptionId, Problem};
use crate::solver::{Engine, Tuning};
use crate::testing::tunings;

const MOST_BACKTRACKING_STEPS: u64 = 1 << 22;

#[derive(Clone, Copy, Debug)]
pub enum Ask {
    Count,
    First,
    /// The visitor takes up to `limit`. With costs, the solver looks for the `wanted` cheapest at first.
    List {
        limit: usize,
        wanted: u64,
    },
    /// The `wanted` cheapest, as closely as the gap asks, with a watcher.
    Steer {
        wanted: u64,
        gap: f64,
        start: Start,
    },
    /// The bounded look for a second solution.
    Uniqueness,
    Frequencies,
    Sample,
    CountClasses,
    ListClasses,
    Shards(u64),
}

/// Which solution a search starts from, whatever the assumptions.
#[derive(Clone, Copy, Debug)]
pub enum Start {
    None,
    Whole(Index),
    /// Every other one of its options, and one that the problem lacks.
    Broken(Index),
}

impl Start {
    pub fn options(self, problem: &Problem, solutions: &[Vec<OptionId>]) -> Option<Vec<OptionId>> {
        match self {
            Self::Whole(index) if !solutions.is_empty() => Some(index.get(solutions).clone()),
            Self::Broken(index) if !solutions.is_empty() => {
                let lacking = OptionId::new(problem.options().len());
                Some(index.get(solutions).iter().copied().step_by(2).chain([lacking]).collect())
            }
            _ => None,
        }
    }
}

/// A stop from outside. A short search may finish without noticing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mishap {
    NoTime,
    /// Once so many solutions have been shown.
    InterruptAfter(usize),
}

#[derive(Clone, Debug)]
pub struct Question {
    ask: Ask,
    /// Options, and whether each is assumed in or out.
    picks: Vec<(Index, bool)>,
    pub mishap: Option<Mishap>,
    engine: Engine,
    pub threads: usize,
    pub memory: usize,
    pub seed: Option<u64>,
    pub wants_proof: bool,
    pub tuning: Tuning,
}

impl Question {
    /// What is asked, or something cheaper where that would take as long as a hundred other cases.
    pub fn ask(&self, problem: &Problem, solutions: usize) -> Ask {
        let is_large = problem.options().len() > 60;
        match self.ask {
            Ask::CountClasses | Ask::ListClasses if is_large || solutions > 16 => Ask::First,
            Ask::List { limit, wanted } if problem.has_costs() => {
                Ask::List { limit: limit.min(if is_large { 3 } else { 16 }), wanted }
            }
            Ask::Steer { .. } if !problem.has_costs() => Ask::First,
            ask => ask,
        }
    }

    /// Plain backtracking does not look ahead as brute force does, and now and then it would take years.
    pub fn engine(&self, problem: &Problem) -> Engine {
        let finishes = || {
            let (signals, budget) = (Signals::new(None, None), Budget::Steps(MOST_BACKTRACKING_STEPS));
            let outcome =
                Run::new(&signals, None).within(budget, |run| backtrack::search(problem, None, run));
            matches!(outcome, Ok(Some(())))
        };
        if self.engine == Engine::Backtrack && !finishes() { Engine::Links } else { self.engine }
    }

    /// One of them may be of an option that the problem lacks.
    pub fn assumptions(&self, problem: &Problem) -> Assumptions {
        self.picks.iter().fold(Assumptions::new(), |assumptions, (index, is_in)| {
            let option = OptionId::new(index.index(problem.options().len() + 1));
            if *is_in { assumptions.with(option) } else { assumptions.without(option) }
        })
    }
}

/// Some methods need several fields to agree, which chance alone would seldom see to.
fn steered_tunings() -> impl Strategy<Value = Tuning> {
    (tunings(), 0..13).prop_map(|(drawn, aim)| {
        let planned = Tuning { quick_steps: 0, ..drawn };
        let portfolio = Tuning {
            shortest_trial: 0,
            longest_trial: 0,
            probing_steps: 0,
            hunting_steps_when_sparse: 1 << 22,
            hunting_steps_before_counting: 1 << 22,
            ..planned
        };
        let unswept = |tuning| Tuning { sweep_lead: 1e9, thin_states_per_item: 0.0, ..tuning };
        match aim {
            0 => Tuning::DEFAULT,
            1 => portfolio,
            2 => Tuning {
                crowded_options: 1000,
                dense_items: 0,
                shortest_sparse_trial: 0,
                share_for_hunting: 1e4,
                ..unswept(portfolio)
            },
            3 => Tuning { share_for_symmetry: 1e9, ..unswept(planned) },
            4 | 5 => Tuning { share_for_symmetry: 300.0, ..planned },
            6 => Tuning { priced_options: 1000, ..planned },
            7 | 8 => Tuning {
                shortest_trial: 1 << 20,
                longest_trial: 1 << 20,
                shortest_sparse_trial: 1 << 20,
                share_for_symmetry: 0.0,
                dense_items: 0,
                ..unswept(planned)
            },
            _ => drawn,
        }
    })
}

pub fn questions() -> impl Strategy<Value = Question> {
    let start = prop_oneof![
        2 => Just(Start::None),
        3 => any::<Index>().prop_map(Start::Whole),
        1 => any::<Index>().prop_map(Start::Broken),
    ];
    let ask = prop_oneof![
        8 => Just(Ask::Count),
        4 => (select(vec![1, 1, 2, 5]), select(vec![0.0, 0.01, 0.2, 1.5]), start)
            .prop_map(|(wanted, gap, start)| Ask::Steer { wanted, gap, start }),
        1 => Just(Ask::First),
        6 => (select(vec![1, 2, 9, 60, usize::MAX, usize::MAX]), 1..4_u64)
            .prop_map(|(limit, wanted)| Ask::List { limit, wanted }),
        1 => Just(Ask::Uniqueness),
        3 => Just(Ask::Frequencies),
        2 => Just(Ask::Sample),
        1 => Just(Ask::CountClasses),
        1 => Just(Ask::ListClasses),
        1 => (1..4_u64).prop_map(Ask::Shards),
    ];
    let picks = prop_oneof![4 => Just(Vec::new()), 1 => vec((any::<Index>(), weighted(0.4)), 1..4)];
    let mishap = prop_oneof![Just(Mishap::NoTime), (0..3_usize).prop_map(Mishap::InterruptAfter)];
    let means = (
        select([&[Engine::Auto; 7], Engine::ALL].concat()),
        prop_oneof![7 => Just(1), 1 => 2..4_usize],
        select(vec![1 << 30, 1 << 30, 1 << 30, 6000, 3000, 1500, 0]),
        prop::option::weighted(0.3, any::<u64>()),
        weighted(0.08),
    );
    (ask, picks, prop::option::weighted(0.08, mishap), means, steered_tunings()).prop_map(
        |(ask, picks, mishap, (engine, threads, memory, seed, wants_proof), tuning)| Question {
            ask,
            picks,
            mishap,
            engine,
            threads,
            memory,
            seed,
            wants_proof,
            tuning,
        },
    )
}
