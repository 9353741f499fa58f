//! States a problem's constraints in the form that the searches are fastest on. The options keep their numbers.
//!
//! - A sum to which every option adds the same amount only counts options, so it becomes an item.
//! - A sweep goes from one primary item to the next. If those are few, and each takes many options, it needs the secondary
//!   items to go by, so they become primary items that may stay uncovered.

use itertools::Itertools;

use crate::error::Result;
use crate::problem::{ItemId, Problem, ProblemBuilder, SumId, Term};

/// With so many options for each primary item in a solution, those items are few.
const MANY_COVERS: usize = 4;

enum Column {
    Item(ItemId),
    Sum(SumId),
}

/// `None` if nothing changes. It drops names and costs.
pub fn recast(problem: &Problem) -> Option<Problem> {
    let mut amounts = vec![Vec::new(); problem.sums().len()];
    for amount in
        problem.options().flat_map(|option| problem.amounts(option)).filter(|amount| amount.value != 0)
    {
        amounts[amount.sum.index()].push(amount.value);
    }
    let bounds = |(sum, amounts): (SumId, &Vec<i64>)| {
        let (&amount, range) = (amounts.iter().all_equal_value().ok()?, problem.range(sum));
        let (low, high) = if amount > 0 { (range.low, range.high) } else { (-range.high, -range.low) };
        let low = (-(-low).div_euclid(amount.abs())).max(0);
        let high = high.div_euclid(amount.abs()).min(amounts.len() as i64);
        (low <= high).then_some((low as u32, high as u32))
    };
    let bounds = problem.sums().zip(&amounts).map(bounds).collect_vec();
    let covers: usize = problem.primary_items().map(|item| problem.item(item).low as usize).sum();
    let promotes = covers >= MANY_COVERS * problem.primary_items().count()
        && problem.secondary_items().next().is_some()
        && !problem.has_colours();
    (promotes || bounds.iter().any(Option::is_some)).then(|| rebuilt(problem, &bounds, promotes).ok())?
}

/// It fails only past a limit on the items.
fn rebuilt(problem: &Problem, bounds: &[Option<(u32, u32)>], promotes: bool) -> Result<Problem> {
    let mut builder = ProblemBuilder::nameless_like(problem);
    for item in problem.items() {
        match problem.is_primary(item) || promotes {
            true => builder.unnamed_primary_between(problem.bounds(item))?,
            false => builder.unnamed_secondary()?,
        };
    }
    let mut columns = Vec::new();
    for (sum, bounds) in problem.sums().zip(bounds) {
        columns.push(match *bounds {
            Some((0, 1)) => Column::Item(builder.unnamed_secondary()?),
            Some((low, high)) => Column::Item(builder.unnamed_primary_between(low..=high)?),
            None => Column::Sum(builder.unnamed_sum(problem.sum_range(sum))?),
        });
    }
    for option in problem.options() {
        let entries = problem.entries(option).iter().map(|entry| entry.on(entry.item));
        let amounts = problem.amounts_of(option).filter(|amount| amount.1 != 0).map(|(sum, amount)| {
            match columns[sum.index()] {
                Column::Item(item) => Term::from(item),
                Column::Sum(sum) => sum.adding(amount),
            }
        });
        builder.option(entries.chain(amounts))?;
    }
    Ok(builder.build())
}
