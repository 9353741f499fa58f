//! A problem's items and sums as one list of constraints, and the problem that only some of them make.

use itertools::{Either, Itertools};
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::jagged::Jagged;
use crate::problem::{Assumptions, ItemId, OptionId, Problem, ProblemBuilder, Proof, SumId};
use crate::sorting::InOrder;

/// The items are numbered first, and then the sums.
pub type Constraint = usize;

pub struct Constraints<'a> {
    pub problem: &'a Problem,
    pub assumptions: &'a Assumptions,
    /// By constraint: the options that a solution may have, if enough constraints are dropped.
    columns: Jagged<OptionId>,
}

/// Those of a [`Proof`], in a form that fits every relaxation.
pub struct Weights {
    modulus: u64,
    pub by_constraint: Vec<(Constraint, i64)>,
}

/// It has a solution just if the kept constraints have one.
pub struct Relaxation {
    pub problem: Problem,
    /// What its options, its first items and its sums stand for.
    options: Vec<OptionId>,
    items: Vec<Constraint>,
    sums: Vec<Constraint>,
}

impl<'a> Constraints<'a> {
    pub fn new(problem: &'a Problem, assumptions: &'a Assumptions) -> Self {
        let mut constraints = Self { problem, assumptions, columns: Jagged::default() };
        let options = problem.options().filter(|&option| constraints.is_allowed(option));
        let uses =
            options.flat_map(|option| constraints.of(option).map(move |constraint| (constraint, option)));
        constraints.columns = Jagged::grouped(constraints.len(), uses.collect_vec().into_iter());
        constraints
    }

    pub fn len(&self) -> usize {
        self.problem.items().len() + self.problem.sums().len()
    }

    pub fn meaning(&self, constraint: Constraint) -> Either<ItemId, SumId> {
        match constraint.checked_sub(self.problem.items().len()) {
            None => Either::Left(ItemId::new(constraint)),
            Some(sum) => Either::Right(SumId::new(sum)),
        }
    }

    fn of_sum(&self, sum: SumId) -> Constraint {
        self.problem.items().len() + sum.index()
    }

    /// Those that an option has a term for.
    pub fn of(&self, option: OptionId) -> impl Iterator<Item = Constraint> {
        let sums = self.problem.amounts_of(option).map(|(sum, _)| self.of_sum(sum));
        self.problem.items_of(option).map(ItemId::index).chain(sums)
    }

    pub fn column(&self, constraint: Constraint) -> &[OptionId] {
        &self.columns[constraint]
    }

    pub fn weights(&self, proof: &Proof) -> Weights {
        let items = proof.item_weights().map(|(item, weight)| (item.index(), weight));
        let sums = proof.sum_weights().map(|(sum, weight)| (self.of_sum(sum), weight));
        Weights { modulus: proof.modulus(), by_constraint: items.chain(sums).collect() }
    }

    /// It goes by the primary items that were declared, whether or not they are kept.
    fn is_allowed(&self, option: OptionId) -> bool {
        option.index() < self.problem.options().len()
            && !self.assumptions.without.contains(&option)
            && self.problem.items_of(option).any(|item| self.problem.is_primary(item))
    }

    /// The options that can help to keep a constraint. Any other can be left out of a solution without breaking it.
    fn helpers(&self, constraint: Constraint) -> Vec<OptionId> {
        let (problem, column) = (self.problem, self.column(constraint));
        let sum = match self.meaning(constraint) {
            Either::Left(item) if problem.item(item).low > 0 => return column.to_vec(),
            Either::Left(_) => return Vec::new(),
            Either::Right(sum) => sum,
        };
        let amount =
            |option: &OptionId| problem.amounts_of(*option).find(|own| own.0 == sum).map_or(0, |own| own.1);
        let can_fall_short =
            column.iter().map(|option| amount(option).min(0)).sum::<i64>() < problem.range(sum).low;
        let can_exceed =
            column.iter().map(|option| amount(option).max(0)).sum::<i64>() > problem.range(sum).high;
        let helps =
            |option: &OptionId| (can_fall_short && amount(option) > 0) || (can_exceed && amount(option) < 0);
        column.iter().copied().filter(helps).collect()
    }

    /// Takes the kept constraints ascending.
    pub fn relaxation(&self, kept: &[Constraint]) -> Relaxation {
        self.try_relaxation(kept).expect("a part of a valid problem is valid")
    }

    fn try_relaxation(&self, kept: &[Constraint]) -> Result<Relaxation> {
        let (problem, assumed) = (self.problem, &self.assumptions.with);
        let (items, sums) =
            kept.split_at(kept.partition_point(|&constraint| constraint < problem.items().len()));
        let mut builder = ProblemBuilder::nameless_like(problem);
        let mut own_items = vec![None; problem.items().len()];
        for item in items.iter().copied().map(ItemId::new) {
            own_items[item.index()] = Some(match problem.is_primary(item) {
                true => builder.unnamed_primary_between(problem.bounds(item))?,
                false => builder.unnamed_secondary()?,
            });
        }
        let mut own_sums = vec![None; problem.sums().len()];
        for sum in sums.iter().filter_map(|&constraint| self.meaning(constraint).right()) {
            own_sums[sum.index()] = Some(builder.unnamed_sum(problem.sum_range(sum))?);
        }
        let mut demands = FxHashMap::default();
        for &option in assumed {
            demands.insert(option, builder.unnamed_primary()?);
        }
        let helpers = kept.iter().flat_map(|&constraint| self.helpers(constraint));
        let assumed = assumed.iter().copied().filter(|&option| self.is_allowed(option));
        let options = helpers.chain(assumed).in_order().dedup().collect_vec();
        for &option in &options {
            let has_primary = problem
                .items_of(option)
                .any(|item| problem.is_primary(item) && own_items[item.index()].is_some());
            // An option is found only through a primary item.
            let handle = match demands.get(&option) {
                None if !has_primary => Some(builder.unnamed_primary_between(0..=1)?),
                demand => demand.copied(),
            };
            let entries = problem
                .entries(option)
                .iter()
                .filter_map(|entry| Some(entry.on(own_items[entry.item.index()]?)));
            let amounts = problem
                .amounts_of(option)
                .filter_map(|(sum, amount)| Some(own_sums[sum.index()]?.adding(amount)));
            builder.option(entries.chain(amounts).chain(handle.map(Into::into)))?;
        }
        Ok(Relaxation { problem: builder.build(), options, items: items.to_vec(), sums: sums.to_vec() })
    }
}

impl Relaxation {
    pub fn lifted(&self, solution: &[OptionId]) -> Vec<OptionId> {
        solution.iter().map(|option| self.options[option.index()]).collect()
    }

    /// Those of a proof of this problem.
    pub fn weights(&self, proof: &Proof) -> Weights {
        let items =
            proof.item_weights().filter_map(|(item, weight)| Some((*self.items.get(item.index())?, weight)));
        let sums = proof.sum_weights().map(|(sum, weight)| (self.sums[sum.index()], weight));
        Weights { modulus: proof.modulus(), by_constraint: items.chain(sums).collect() }
    }

    /// Whether the weights of its own constraints are still a proof.
    pub fn is_refuted_by(&self, weights: &Weights, assumptions: &Assumptions) -> bool {
        let among = |own: &[Constraint]| {
            let weights = weights.by_constraint.iter();
            weights
                .filter_map(|&(constraint, weight)| Some((own.binary_search(&constraint).ok()?, weight)))
                .collect_vec()
        };
        let assumed = assumptions.with.iter().filter_map(|option| self.options.binary_search(option).ok());
        let proof = Proof {
            modulus: weights.modulus,
            items: among(&self.items).into_iter().map(|(item, weight)| (ItemId::new(item), weight)).collect(),
            sums: among(&self.sums).into_iter().map(|(sum, weight)| (SumId::new(sum), weight)).collect(),
            assumptions: assumed.map(OptionId::new).fold(Assumptions::new(), Assumptions::with),
        };
        self.problem.check_proof(&proof).is_ok()
    }
}
