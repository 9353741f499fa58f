//! What is left of a problem, as a problem of its own.

use crate::engine::sparse::State;
use crate::error::Result;
use crate::limits;
use crate::problem::{Problem, ProblemBuilder};

/// The problem below a state that has just propagated as open: its live options, its unsettled sums, and all
/// the items but the closed ones, each in their order. [`Map::of`](super::Map::of) leads back.
pub fn residual(state: &State) -> Problem {
    try_residual(state).expect("a part of a valid problem is valid")
}

fn try_residual(State { trail, sums, .. }: &State) -> Result<Problem> {
    let problem = trail.index.problem;
    let mut builder = ProblemBuilder::nameless_like(problem);
    let mut items = Vec::new();
    for item in problem.items() {
        items.push(match (problem.item(item).primary, trail.room(item)) {
            (false, _) => Some(builder.unnamed_secondary()?),
            (true, 0) => None,
            (true, room) => Some(builder.unnamed_primary_between(trail.need(item)..=room)?),
        });
    }
    let mut kept = Vec::new();
    if let Some(filter) = sums {
        for sum in problem.sums() {
            // Whenever a bound passes the limit, the amounts left add up to less than the limit.
            let (low, high) = filter.wanted(sum);
            let range = low.clamp(-limits::SUM, limits::SUM)..=high.clamp(-limits::SUM, limits::SUM);
            kept.push((!filter.is_settled(sum)).then(|| builder.unnamed_sum(range)).transpose()?);
        }
    }
    for option in trail.live_options() {
        let entries =
            problem.entries(option).iter().filter_map(|entry| Some(entry.on(items[entry.item.index()]?)));
        let amounts = problem
            .amounts(option)
            .iter()
            .filter_map(|amount| Some(kept[amount.sum.index()]?.adding(amount.value)));
        builder.option(entries.chain(amounts))?;
    }
    Ok(builder.build())
}
