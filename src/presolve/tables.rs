//! Replaces a short sum of distinct amounts, such as a cage of a killer Sudoku, by the table of its combinations.
//!
//! Each amount becomes an item, which is covered by the option that adds it, or else by the one combination chosen,
//! which covers the amounts that it leaves out. Solutions correspond one to one, and the filter's bounds, which
//! know nothing of the amounts being distinct, give way to plain propagation.

use itertools::Itertools;

use crate::engine::sets::ones;
use crate::error::Result;
use crate::jagged::Jagged;
use crate::problem::{ItemId, OptionId, Problem, ProblemBuilder, SumId};
use crate::sorting::InOrder;

/// A sum may have so many sets of amounts for each option that adds to it, and so many combinations in all.
const SETS_PER_MENTION: usize = 64;
const MOST_COMBINATIONS: usize = 512;

struct Table {
    /// Ascending.
    amounts: Vec<i64>,
    /// The sets of them that the sum allows, as bits.
    combinations: Vec<u64>,
}

/// The problem with such sums as tables, if it has any. Its items and options keep their numbers, and more follow.
pub fn tabulated(problem: &Problem) -> Option<Problem> {
    problem.has_sums().then_some(())?;
    let mut lengths = vec![0; problem.items().len()];
    problem
        .usable_options()
        .flat_map(|option| problem.items_of(option))
        .for_each(|item| lengths[item.index()] += 1);
    let mentions = problem.usable_options().flat_map(|option| {
        problem.amounts(option).iter().map(move |amount| (amount.sum.index(), (amount.value, option)))
    });
    let mentions = Jagged::grouped(problem.sums().len(), mentions);
    let tables =
        problem.sums().map(|sum| Table::of(problem, sum, &mentions[sum.index()], &lengths)).collect_vec();
    // The builder refuses it only if it is past a limit.
    tables.iter().any(Option::is_some).then(|| rebuilt(problem, &tables).ok()).flatten()
}

impl Table {
    fn of(problem: &Problem, sum: SumId, mentions: &[(i64, OptionId)], lengths: &[usize]) -> Option<Self> {
        let mentions = mentions.iter().copied().in_order().collect_vec();
        let alike = mentions.chunk_by(|one, other| one.0 == other.0).collect_vec();
        let is_short = alike.len() <= (SETS_PER_MENTION * mentions.len()).checked_ilog2()? as usize;
        (is_short && alike.iter().all(|alike| are_exclusive(problem, alike))).then_some(())?;

        // The items whose options all add to the sum tell how many amounts it has.
        let covered = mentions.iter().flat_map(|&(_, option)| problem.items_of(option));
        let covered = covered.filter(|&item| problem.is_primary(item)).sorted_unstable().dedup_with_count();
        let devoted = covered
            .filter(|&(times, item)| times == lengths[item.index()])
            .map(|(_, item)| item)
            .collect_vec();
        let bounds = devoted.iter().map(|&item| problem.item(item));
        let (low, high) =
            bounds.fold((0, 0), |(low, high), item| (low + u64::from(item.low), high + u64::from(item.high)));
        let covers = alike.iter().map(|alike| {
            let covers =
                |option| problem.items_of(option).filter(|item| devoted.binary_search(item).is_ok()).count();
            alike.iter().map(|&(_, option)| covers(option)).minmax().into_option().unwrap_or_default()
        });
        let (covers, amounts) = (covers.collect_vec(), alike.iter().map(|alike| alike[0].0).collect_vec());
        // The filter settles such a sum at once.
        let has_one_amount = high <= 1 && covers.iter().all(|&(least, _)| least > 0);

        let fits = |set: &u64| {
            let (least, most) =
                ones(*set).fold((0, 0), |all, at| (all.0 + covers[at].0 as u64, all.1 + covers[at].1 as u64));
            least <= high
                && most >= low
                && problem.sum_range(sum).contains(&ones(*set).map(|at| amounts[at]).sum::<i64>())
        };
        let combinations = (!has_one_amount).then(|| (0..1 << amounts.len()).filter(fits).collect_vec())?;
        (combinations.len() <= MOST_COMBINATIONS).then_some(Self { amounts, combinations })
    }
}

/// Whether one item keeps any two of these options apart.
fn are_exclusive(problem: &Problem, mentions: &[(i64, OptionId)]) -> bool {
    let exclusive = problem.entries(mentions[0].1).iter().filter(|entry| entry.colour_code == 0);
    let mut exclusive = exclusive.filter(|entry| problem.item(entry.item).high == 1);
    mentions.len() == 1
        || exclusive.any(|entry| mentions.iter().all(|&(_, option)| problem.entries(option).contains(entry)))
}

/// What has become of a sum.
enum Replacement<'a> {
    Sum(SumId),
    /// The item for the choice of a combination, and one for each amount.
    Table(&'a Table, ItemId, Vec<ItemId>),
}

fn rebuilt<'a>(problem: &Problem, tables: &'a [Option<Table>]) -> Result<Problem> {
    let mut builder = ProblemBuilder::nameless_like(problem);
    for item in problem.items() {
        builder.item_like(problem, item)?;
    }
    let replacement = |(sum, table): (SumId, Option<&'a Table>)| -> Result<_> {
        let Some(table @ Table { amounts, .. }) = table else {
            return Ok(Replacement::Sum(builder.unnamed_sum(problem.sum_range(sum))?));
        };
        let choice = builder.unnamed_primary()?;
        Ok(Replacement::Table(
            table,
            choice,
            amounts.iter().map(|_| builder.unnamed_primary()).try_collect()?,
        ))
    };
    let replacements: Vec<_> =
        problem.sums().zip(tables.iter().map(Option::as_ref)).map(replacement).try_collect()?;

    for option in problem.options() {
        let amounts = if problem.is_usable(option) { problem.amounts(option) } else { &[] };
        let amounts = amounts.iter().map(|amount| match &replacements[amount.sum.index()] {
            Replacement::Sum(sum) => sum.adding(amount.value),
            Replacement::Table(table, _, items) => {
                items[table.amounts.partition_point(|&own| own < amount.value)].into()
            }
        });
        let entries = problem.entries(option).iter().map(|entry| entry.on(entry.item));
        builder.option_or_ignored(entries.chain(amounts))?;
    }
    for replacement in &replacements {
        let Replacement::Table(table, choice, items) = replacement else { continue };
        for combination in &table.combinations {
            let left_out = items.iter().enumerate().filter(|(at, _)| combination >> at & 1 == 0);
            builder.option(left_out.map(|(_, item)| item).chain([choice]).copied())?;
        }
    }
    Ok(builder.build())
}
