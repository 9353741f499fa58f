//! Chvátal-Gomory cuts from single sums, which tight rotas rest on: 36 hours in shifts of 8 are at most four shifts.
//!
//! A sum is divided by each of its commonest amounts, alone and after adding the items that cancel most of the remainders.
//! So hours in shifts of 8 and 10, and a limit on the long ones, also tell how many shifts there must be.

use itertools::Itertools;

use super::combination::Combination;
use super::rows::Rows;
use crate::engine::sparse::Trail;
use crate::engine::{Budgeted, Run};
use crate::problem::{ItemId, OptionId, SumId};

const DIVISORS: usize = 3;
const HELPERS: usize = 3;
/// What a term costs in all the cuts of its sum.
const STEPS_PER_TERM: u64 = 256;

/// Those that rounding has made stronger somewhere than what they were made of.
pub fn of_sums(rows: &Rows, root: &Trail, run: &mut Run) -> Budgeted<Vec<Combination>> {
    let (problem, mut cuts) = (rows.problem, Vec::new());
    let is_coloured = problem.coloured_by(problem.options());
    for sum in problem.sums() {
        let live = rows.amounts(sum).filter(|&(option, _)| root.is_live(option)).collect_vec();
        run.pace(STEPS_PER_TERM * live.len() as u64)?;
        let sizes = live.iter().map(|&(_, amount)| amount.abs()).filter(|&size| size > 1).sorted_unstable();
        let commonest = sizes.dedup_with_count().sorted_by_key(|&(count, _)| !count).take(DIVISORS);
        for (_, divisor) in commonest {
            let helpers = helpers(&live, divisor, &is_coloured, root);
            cuts.extend(of_sum(sum, divisor, &[], rows));
            if !helpers.is_empty() {
                // An item may help by its lower bound or by its upper one.
                let raised = helpers.iter().map(|&(item, weight)| (item, weight + divisor)).collect_vec();
                cuts.extend(of_sum(sum, divisor, &helpers, rows).chain(of_sum(sum, divisor, &raised, rows)));
            }
        }
    }
    Ok(cuts)
}

/// From either bound of the sum.
fn of_sum(
    sum: SumId,
    divisor: i64,
    helpers: &[(ItemId, i64)],
    rows: &Rows,
) -> impl Iterator<Item = Combination> {
    [1, -1].into_iter().filter_map(move |sign| {
        let items = helpers.iter().map(|&(item, weight)| (item, sign * i128::from(weight)));
        let combination = rows.combine(items, [(sum, sign)].into_iter());
        let is_rounded = &combination.most % divisor != 0.into();
        is_rounded.then(|| combination.divided(divisor as u64, |_| false))
    })
}

/// Items with negative weights, each of which leaves fewer options with a remainder.
fn helpers(
    amounts: &[(OptionId, i64)],
    divisor: i64,
    is_coloured: &[bool],
    root: &Trail,
) -> Vec<(ItemId, i64)> {
    let problem = root.index.problem;
    let remainders = amounts.iter().map(|&(option, amount)| (option, amount.rem_euclid(divisor)));
    let mut remainders = remainders.filter(|&(_, remainder)| remainder > 0).collect_vec();
    let mut helpers = Vec::new();
    while helpers.len() < HELPERS {
        let cancellations = remainders.iter().flat_map(|&(option, remainder)| {
            problem
                .items_of(option)
                .filter(|item| !is_coloured[item.index()])
                .map(move |item| (item, -remainder))
        });
        let gains = cancellations.sorted_unstable().dedup_with_count();
        let gains = gains.map(|(cancelled, helper)| {
            (2 * cancelled as i64 - i64::from(root.index.length(helper.0)), helper)
        });
        let Some((_, (item, weight))) = gains.filter(|&(gain, _)| gain > 0).max() else { break };
        remainders.retain(|&(option, _)| !problem.items_of(option).contains(&item));
        helpers.push((item, weight));
    }
    helpers
}
