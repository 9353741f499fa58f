//! Independent parts: problems of their own whose solutions combine freely into those of the whole.
//!
//! Items and sums that cannot fail link nothing, and are left out of the parts.

mod binding;
mod cases;
mod separator;

use binding::Binding;
pub use cases::{Case, Decomposition};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::symmetry::Orbits;
use crate::error::Result;
use crate::jagged::Jagged;
use crate::problem::{ItemId, OptionId, Problem, ProblemBuilder, SumId, Term};

/// Some options of a problem, with the items and sums that bind them.
#[derive(PartialEq, Eq)]
pub struct Part {
    pub problem: Problem,
    /// What its options and its items are in the whole, ascending.
    pub options: Vec<OptionId>,
    pub items: Vec<ItemId>,
}

/// What each option costs, if that is to be kept.
pub type Costs<'a> = Option<&'a [i64]>;

impl Part {
    /// All the parts of a problem. An item or a sum that fails for want of options is a part without any.
    pub fn all_of(problem: &Problem, costs: Costs) -> Vec<Self> {
        let binding = Binding::of(problem);
        // The nodes are the items, then the sums, then the options.
        let columns = problem.items().len() + problem.sums().len();
        let mut linked = Orbits::new(columns + problem.options().len());
        for option in problem.usable_options() {
            binding
                .columns_of(option)
                .for_each(|column| linked.join(column as u32, (columns + option.index()) as u32));
        }
        let options = problem.usable_options().map(|option| columns + option.index());
        let mut numbers = FxHashMap::default();
        let mut numbered = |node: usize| {
            let next = numbers.len();
            (*numbers.entry(linked.least(node as u32)).or_insert(next), node)
        };
        let nodes = (0..columns)
            .filter(|&column| binding.binds(column))
            .chain(options)
            .map(&mut numbered)
            .collect_vec();
        let nodes = Jagged::grouped(numbers.len(), nodes.into_iter());

        let mut places = vec![0; columns];
        let part = |nodes: &[usize]| {
            let (own, options) = nodes.split_at(nodes.partition_point(|&node| node < columns));
            let options = options.iter().map(|node| OptionId::new(node - columns)).collect();
            Self::new(&binding, own, options, costs, &mut places).expect("a part of a valid problem is valid")
        };
        nodes.rows().map(part).collect()
    }

    /// Some options of a problem with all its items and sums.
    pub fn of_options(problem: &Problem, options: Vec<OptionId>, costs: Costs) -> Self {
        let binding = Binding::all(problem);
        let columns = (0..problem.items().len() + problem.sums().len()).collect_vec();
        Self::new(&binding, &columns, options, costs, &mut vec![0; columns.len()])
            .expect("fewer options are valid too")
    }

    /// `places` is scratch, with room for every column.
    fn new(
        binding: &Binding,
        columns: &[usize],
        options: Vec<OptionId>,
        costs: Costs,
        places: &mut [usize],
    ) -> Result<Self> {
        let whole = binding.problem;
        let (items, sums) = columns.split_at(columns.partition_point(|&column| column < whole.items().len()));
        // An option is found only through a primary item, so it keeps one even if none binds it. That item keeps all its
        // options in the part, since a cube may leave out a range of them.
        let handle = |option: OptionId| {
            let mut primaries = whole.items_of(option).filter(|&item| whole.is_primary(item));
            let is_bound = primaries.clone().any(|item| binding.binds(item.index()));
            primaries.next().filter(|_| !is_bound)
        };
        let mut items = items.iter().map(|&item| ItemId::new(item)).collect_vec();
        items.extend(options.iter().filter_map(|&option| handle(option)));
        items.sort_unstable();
        items.dedup();

        let mut builder = ProblemBuilder::nameless();
        for &item in &items {
            places[item.index()] = builder.item_like(whole, item)?.index();
        }
        let mut own_sums = Vec::new();
        for &column in sums {
            places[column] = own_sums.len();
            own_sums.push(builder.unnamed_sum(whole.sum_range(SumId::new(column - whole.items().len())))?);
        }
        let (mut colours, mut terms) = (FxHashMap::default(), Vec::new());
        for &option in &options {
            for &entry in whole.entries(option) {
                let item = ItemId::new(places[entry.item.index()]);
                if !binding.binds(entry.item.index()) && items.binary_search(&entry.item).is_err() {
                    continue;
                }
                terms.push(match colours.get(&entry.colour_code) {
                    _ if !binding.shares_colour(entry) => item.into(),
                    Some(&colour) => item.coloured(colour),
                    None => {
                        item.coloured(*colours.entry(entry.colour_code).or_insert(builder.unnamed_colour()?))
                    }
                });
            }
            terms.extend(
                binding.sums_of(option).map(|(column, amount)| own_sums[places[column]].adding(amount)),
            );
            terms.extend(costs.map(|costs| Term::cost(costs[option.index()])));
            builder.option(terms.drain(..))?;
        }
        Ok(Self { problem: builder.build(), options, items })
    }

    /// Those of some options of the whole that it has, in its own numbers.
    pub fn lowered(&self, options: &[OptionId]) -> Vec<OptionId> {
        options
            .iter()
            .filter_map(|option| self.options.binary_search(option).ok())
            .map(OptionId::new)
            .collect()
    }

    /// What some of its options are in the whole.
    pub fn lifted<'a>(&'a self, options: &'a [OptionId]) -> impl Iterator<Item = OptionId> + 'a {
        options.iter().map(|option| self.options[option.index()])
    }
}
