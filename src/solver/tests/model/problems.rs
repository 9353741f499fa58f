//! The problems: families that suit each method, with costs, and with numbers up to the limits.

use std::cell::OnceCell;
use std::fmt;

use itertools::Itertools;
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::limits;
use crate::problem::{OptionId, Problem, Term};
use crate::scramble::noise;
use crate::testing::{
    Drawn, Symmetric, assemblies, cages, colourings, pigeons, problems, symmetric_problems,
};

pub struct Subject {
    pub problem: Problem,
    /// Only if it is small enough to try every renaming.
    symmetric: Option<Symmetric>,
    classes: OnceCell<Classes>,
}

/// The number of symmetries, and a function that is the same just for the solutions of one class.
type Classes = (u128, Box<dyn Fn(&[OptionId]) -> Vec<Option<usize>>>);

impl Subject {
    /// They take no heed of costs.
    pub fn classes(&self) -> Option<&Classes> {
        let symmetric = self.symmetric.as_ref()?;
        Some(self.classes.get_or_init(|| {
            let (symmetries, class_of) = symmetric.classes();
            (symmetries, Box::new(class_of))
        }))
    }
}

impl fmt::Debug for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\n{}", self.problem)
    }
}

/// What is done to the small numbers of a family.
#[derive(Clone, Debug)]
struct Numbers {
    /// Amounts and the bounds of sums are multiplied by this, or by as much as the limit allows.
    amount_factor: i64,
    /// Odd amounts are then 1 more, which floating point would lose.
    is_ragged: bool,
    /// Ranges that are not one number have their upper end at the limit.
    is_open: bool,
    /// Repeated as often as there are options; the same factor, and what is added to each.
    costs: Option<(Vec<i64>, i64, i64)>,
}

fn numbers() -> impl Strategy<Value = Numbers> {
    let factors = || select(vec![1, 1, 1, 6, 1 << 31, i64::MAX]);
    let costs = (select(vec![(0, 2), (1, 1), (-5, 25), (0, 100)]), vec(0..100_i64, 1..62))
        .prop_map(|((least, span), costs)| costs.iter().map(|cost| least + cost % span).collect());
    let costs = prop::option::weighted(0.35, (costs, factors(), select(vec![0, 0, 0, 1_000_000_000_000])));
    (factors(), weighted(0.4), weighted(0.1), costs).prop_map(|(amount_factor, is_ragged, is_open, costs)| {
        Numbers { amount_factor, is_ragged, is_open, costs }
    })
}

impl Numbers {
    /// The largest factor for the amounts that keeps every sum within the limit.
    fn widest_factor(problem: &Problem) -> i64 {
        let magnitude = |sum| {
            let amounts = problem.options().flat_map(|option| problem.amounts_of(option));
            let total: i64 = amounts.filter(|&(own, _)| own == sum).map(|(_, amount)| amount.abs()).sum();
            total.max(problem.range(sum).low.abs()).max(problem.range(sum).high.abs())
        };
        limits::SUM / problem.sums().map(magnitude).fold(1, i64::max) - 1
    }

    fn costs(&self, options: usize) -> Vec<i64> {
        let Some((costs, factor, offset)) = &self.costs else { return Vec::new() };
        let costs = costs.iter().cycle().take(options);
        let room = limits::COST as i64 - offset * options as i64;
        let factor = (room / costs.clone().map(|cost| cost.abs()).sum::<i64>().max(1) - 1).min(*factor);
        costs.map(|cost| cost * factor + offset + i64::from(self.is_ragged) * (cost % 2)).collect()
    }

    /// Equal numbers stay equal, and different ones different, so only open ranges change the symmetries.
    fn applied_to(&self, problem: &Problem) -> Problem {
        let factor = self.amount_factor.min(Self::widest_factor(problem));
        let scaled = |amount: i64| amount * factor + i64::from(self.is_ragged && factor > 1) * (amount % 2);
        let mut builder = Problem::builder();
        for item in problem.items() {
            let (name, (low, high)) = (problem.item_name(item), problem.bounds(item).into_inner());
            let high = if self.is_open && low < high { limits::MULTIPLICITY } else { high };
            match problem.is_primary(item) {
                true => builder.primary_between(name, low..=high).unwrap(),
                false => builder.secondary(name).unwrap(),
            };
        }
        for sum in problem.sums() {
            let (low, high) = problem.sum_range(sum).into_inner();
            let high = if self.is_open && low < high { limits::SUM } else { scaled(high) };
            builder.sum(problem.sum_name(sum), scaled(low)..=high).unwrap();
        }
        problem.colours().for_each(|colour| _ = builder.colour(problem.colour_name(colour)).unwrap());
        let costs = self.costs(problem.options().len());
        for option in problem.options() {
            let entries = problem.entries(option).iter().map(|entry| entry.on(entry.item));
            let amounts = problem.amounts_of(option).map(|(sum, amount)| sum.adding(scaled(amount)));
            let cost = costs.get(option.index()).copied().map(Term::cost);
            builder.option_or_ignored(entries.chain(amounts).chain(cost)).unwrap();
        }
        builder.build()
    }
}

/// Up to 400 options, as in crew scheduling: the parts of some partitions of the items, which so are planted
/// solutions. If there is a sum, each adds its size, give or take 1.
fn partitions() -> impl Strategy<Value = Problem> {
    let seeds = prop_oneof![7 => vec(any::<u32>(), 1..35), 1 => vec(any::<u32>(), 1..100)];
    (10..20_usize, 3..5_usize, seeds, weighted(0.25)).prop_map(|(items, parts, seeds, has_sum)| {
        let mut builder = Problem::builder();
        let ids = (0..items).map(|item| builder.primary(format!("p{item}")).unwrap()).collect_vec();
        let sum = has_sum.then(|| builder.sum("t", items as i64..=items as i64 + 1).unwrap());
        for seed in seeds.into_iter().map(u64::from) {
            let shuffled = (0..items).sorted_by_key(|&item| noise(seed, item)).map(|item| ids[item]);
            for part in shuffled.collect_vec().chunks(items.div_ceil(parts)) {
                let error = noise(seed, items + part[0].index()) % 3;
                let amount = sum.map(|sum| sum.adding(part.len() as i64 + error as i64 - 1));
                builder.option(part.iter().map(|&item| item.into()).chain(amount)).unwrap();
            }
        }
        builder.build()
    })
}

/// Loose bounds and one loose sum, so that many ways lead to residual problems that are the same, or nearly.
fn knapsacks() -> impl Strategy<Value = Problem> {
    let item = (0..2_u32, 1..3_u32, vec(-1..4_i64, 2..4));
    (vec(item, 2..5), prop::option::weighted(0.7, (0..6_i64, 0..5_i64))).prop_map(|(items, range)| {
        let mut builder = Problem::builder();
        let sum = range.map(|(low, span)| builder.sum("t", low..=low + span).unwrap());
        let shared = builder.primary_between("shared", 0..=items.len() as u32 - 1).unwrap();
        for (number, (low, high, amounts)) in items.into_iter().enumerate() {
            let item = builder.primary_between(format!("p{number}"), low..=high).unwrap();
            for (place, amount) in amounts.into_iter().enumerate() {
                let rest = (place == 0)
                    .then_some(shared.into())
                    .into_iter()
                    .chain(sum.map(|sum| sum.adding(amount)));
                builder.option(rest.chain([item.into()])).unwrap();
            }
        }
        builder.build()
    })
}

pub fn subjects() -> impl Strategy<Value = Subject> {
    let plain = prop_oneof![
        2 => problems(1..6, 0..8, 3).prop_map(|Drawn(problem)| problem),
        10 => problems(5..18, 12..40, 3).prop_map(|Drawn(problem)| problem),
        1 => problems(12..24, 50..80, 5).prop_map(|Drawn(problem)| problem),
        3 => knapsacks(),
        4 => cages().prop_map(|Drawn(problem)| problem),
        5 => symmetric_problems(4..10, 40).prop_map(|drawn| drawn.problem),
        2 => (5..8_usize, 5..7_usize, vec(weighted(0.65), 42))
            .prop_map(|(birds, holes, perches)| pigeons(birds, holes, &perches)),
        1 => (6..9_usize, 3..6_usize, vec(weighted(0.85), 28))
            .prop_map(|(vertices, colours, edges)| colourings(vertices, colours, &edges)),
        1 => partitions(),
        10 => assemblies().prop_map(|Drawn(problem)| problem),
    ];
    let family = prop_oneof![
        5 => plain.prop_map(|problem| (problem, None)),
        1 => symmetric_problems(2..6, 24).prop_map(|drawn| (drawn.problem.clone(), Some(drawn))),
    ];
    (family, numbers()).prop_map(|((problem, symmetric), numbers)| Subject {
        problem: numbers.applied_to(&problem),
        symmetric: symmetric.filter(|_| !numbers.is_open),
        classes: OnceCell::new(),
    })
}
