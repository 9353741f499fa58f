//! The solutions that a symmetry fixes, as a problem of their own in which each cycle of options is one option (the
//! Kramer-Mesner matrix of a cyclic group).

use itertools::Itertools;

use super::Permutation;
use crate::error::Result;
use crate::problem::{Entry, ItemId, OptionId, Problem, ProblemBuilder, SumId, Term};
use crate::sorting::InOrder;

/// Options that agree, taken together.
struct Cycle {
    /// Each with the number of its options that have it.
    entries: Vec<(u32, Entry)>,
    amounts: Vec<(SumId, i64)>,
}

/// What stands for an item. One that cycles cover unequally often becomes a sum.
#[derive(Clone, Copy)]
enum Column {
    Item(ItemId),
    Sum(SumId),
}

/// `None` if the bounds alone show that the permutation fixes no solution.
pub fn quotient(problem: &Problem, permutation: &Permutation) -> Result<Option<Problem>> {
    let cycles =
        cycles(problem, permutation).filter_map(|options| Cycle::of(problem, &options)).collect_vec();
    // By item: the fewest and the most covers by one cycle, and those by all.
    let mut covers = vec![(u32::MAX, 1, 0); problem.items().len()];
    for &(times, entry) in cycles.iter().flat_map(|cycle| &cycle.entries) {
        let (fewest, most, all) = covers[entry.item.index()];
        covers[entry.item.index()] = (fewest.min(times), most.max(times), all + times);
    }

    let (mut builder, mut columns) = (ProblemBuilder::nameless_like(problem), Vec::new());
    let sums: Vec<_> = problem.sums().map(|sum| builder.sum("", problem.sum_range(sum))).try_collect()?;
    for (item, (fewest, most, all)) in problem.items().map(|item| problem.item(item)).zip(covers) {
        let times = item.low.div_ceil(most)..=item.high / most;
        columns.push(match () {
            () if !item.primary => Column::Item(builder.secondary("")?),
            () if item.low <= 1 && all <= item.high => {
                Column::Item(builder.primary_between("", item.low..=item.high)?)
            }
            () if fewest < most => Column::Sum(builder.sum("", item.low.into()..=item.high.into())?),
            () if times.is_empty() => return Ok(None),
            () => Column::Item(builder.primary_between("", times)?),
        });
    }
    for Cycle { entries, amounts } in cycles {
        let term = |&(times, entry): &(u32, Entry)| match columns[entry.item.index()] {
            Column::Item(item) => entry.on(item),
            Column::Sum(sum) => sum.adding(times.into()),
        };
        let stays_primary = |(_, entry): &(u32, Entry)| {
            problem.is_primary(entry.item) && matches!(columns[entry.item.index()], Column::Item(_))
        };
        // An option without a primary item would be ignored.
        let own =
            (!entries.iter().any(stays_primary)).then(|| builder.primary_between("", 0..=1)).transpose()?;
        let amounts = amounts.into_iter().map(|(sum, amount)| sums[sum.index()].adding(amount));
        builder.option(entries.iter().map(term).chain(amounts).chain(own.map(Term::from)))?;
    }
    Ok(Some(builder.build()))
}

/// The cycles of a permutation whose options are all usable.
fn cycles(problem: &Problem, permutation: &Permutation) -> impl Iterator<Item = Vec<OptionId>> {
    let mut is_left = vec![false; permutation.len()];
    problem.usable_options().for_each(|option| is_left[option.index()] = true);
    problem.options().filter_map(move |first| {
        let (mut cycle, mut next) = (Vec::new(), first);
        while std::mem::take(&mut is_left[next.index()]) {
            cycle.push(next);
            next = permutation[next.index()]?;
        }
        (next == first && !cycle.is_empty()).then_some(cycle)
    })
}

impl Cycle {
    /// `None` if no solution can have all these options.
    fn of(problem: &Problem, options: &[OptionId]) -> Option<Self> {
        let entries = options.iter().flat_map(|&option| problem.entries(option)).copied();
        let entries = entries.in_order_by(|entry| (entry.item, entry.colour_code)).dedup_with_count();
        let entries = entries.map(|(times, entry)| (times as u32, entry)).collect_vec();
        let fits =
            |&(times, entry): &(u32, Entry)| entry.colour_code != 0 || times <= problem.item(entry.item).high;
        let agree =
            entries.iter().all(fits) && entries.iter().tuple_windows().all(|(a, b)| a.1.item != b.1.item);
        let amounts = options.iter().flat_map(|&option| problem.amounts_of(option)).in_order();
        let amounts = amounts.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) });
        agree.then(|| Self { entries, amounts: amounts.collect() })
    }
}
