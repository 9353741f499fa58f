//! Each sum measured item by item, which propagates far sooner: every item that carries a sum will add at least the least
//! of its options, so only what an option adds beyond that counts. It is the sum's row less multiples of those items' rows.

use super::log::Log;
use super::rows::Rows;
use crate::engine::cdcl::Formula;
use crate::engine::sparse::Trail;
use crate::problem::OptionId;

/// An amount is shared among the carriers that its option covers, in twelfths, so that halves, thirds and quarters are exact.
const SCALE: i128 = 12;

/// Derives these knapsacks, and adds them to the formula.
pub fn add_knapsacks(formula: &mut Formula, rows: &Rows, root: &Trail, log: &mut Log) {
    let problem = rows.problem;
    for (sum, carriers) in root.index.sums.carriers() {
        for scale in [SCALE, -SCALE] {
            let share = |option: OptionId| {
                let amount =
                    problem.amounts_of(option).find(|&(own, _)| own == sum).map_or(0, |(_, amount)| amount);
                let sharers =
                    problem.items_of(option).filter(|item| carriers.binary_search(item).is_ok()).count();
                (scale * i128::from(amount)).div_euclid(sharers as i128)
            };
            let least =
                carriers.iter().filter_map(|&item| Some((item, -root.options(item).map(share).min()?)));
            let knapsack = rows.combine(least, [(sum, scale)].into_iter());
            if let Some((terms, most)) = knapsack.narrow().filter(|_| knapsack.inequalities() > 1) {
                knapsack.log(log);
                formula
                    .add_implied(terms.iter().map(|&(option, weight)| (option, weight.into())), most.into());
            }
        }
    }
}
