//! A problem as linear constraints: one for each item and sum that can have weight.

use crate::jagged::Jagged;
use crate::problem::{Assumptions, ItemId, Problem, Proof, SumId};

pub struct System {
    /// The bounds of each constraint: the items, then the sums.
    pub bounds: Vec<(i64, i64)>,
    /// For each option that counts: the constraints that it adds to, each with the amount.
    pub options: Jagged<(u32, i64)>,
    items: usize,
}

impl System {
    pub fn new(problem: &Problem) -> Self {
        let items = problem.items().len();
        let is_coloured = problem.coloured_by(problem.options());
        let mut options = Jagged::with_capacity(problem.options().len(), problem.entry_count());
        for option in
            problem.options().filter(|&option| problem.items_of(option).any(|i| problem.is_primary(i)))
        {
            let covers = problem.items_of(option).filter(|item| !is_coloured[item.index()]);
            let amounts = problem.amounts_of(option).filter(|&(_, amount)| amount != 0);
            let amounts = amounts.map(|(sum, amount)| ((items + sum.index()) as u32, amount));
            options.push(covers.map(|item| (item.index() as u32, 1)).chain(amounts));
        }
        let of_items =
            problem.items().map(|item| problem.item(item)).map(|item| (item.low.into(), item.high.into()));
        let of_sums = problem.sums().map(|sum| problem.range(sum)).map(|range| (range.low, range.high));
        Self { bounds: of_items.chain(of_sums).collect(), options, items }
    }

    /// About the steps that one pass over it takes.
    pub fn size(&self) -> u64 {
        (self.options.values().len() + self.options.len() + self.bounds.len()) as u64
    }

    /// Whether these weights, one for each constraint, are a proof without a modulus. False on overflow.
    pub fn is_outweighed(&self, weights: &[i64]) -> bool {
        let weigh = |constraint: usize, amount: i64| i128::from(weights[constraint]) * i128::from(amount);
        let least = self.options.rows().try_fold(0_i128, |least, terms| {
            let weight = (terms.iter()).try_fold(0_i128, |weight, &(constraint, amount)| {
                weight.checked_add(weigh(constraint as usize, amount))
            });
            least.checked_add(weight?.min(0))
        });
        let most = self.bounds.iter().enumerate().try_fold(0_i128, |most, (constraint, &(low, high))| {
            most.checked_add(weigh(constraint, low).max(weigh(constraint, high)))
        });
        least.zip(most).is_some_and(|(least, most)| least > most)
    }

    pub fn proof(&self, modulus: u64, weights: &[i64]) -> Proof {
        let (items, sums) = weights.split_at(self.items);
        let listed = |weights: &[i64]| {
            weights
                .iter()
                .copied()
                .enumerate()
                .filter(|&(_, weight)| weight != 0)
                .collect::<Vec<_>>()
                .into_iter()
        };
        Proof {
            modulus,
            items: listed(items).map(|(item, weight)| (ItemId::new(item), weight)).collect(),
            sums: listed(sums).map(|(sum, weight)| (SumId::new(sum), weight)).collect(),
            assumptions: Assumptions::new(),
        }
    }
}
