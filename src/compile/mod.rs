//! Results without visiting: residual problems are counted once, and components are multiplied.

mod cache;
mod circuit;
mod components;
mod counter;
mod estimate;
mod frontier;
mod layers;
mod readers;
mod semiring;
mod stretches;
mod sweep;
#[cfg(test)]
mod tests;
mod totals;
mod zobrist;

pub use circuit::Circuit;
pub use components::ComponentFinder;
pub use counter::{Counter, Memory};
pub use estimate::{entropy, estimate_nodes};
pub use frontier::count_by_frontier;
pub use layers::takes_frontier;
pub use readers::{Draws, Frequencies, Reader};
pub use semiring::{Counts, Semiring};
pub use stretches::read_by_frontier;
pub use sweep::Sweep;

use crate::count::Count;
use crate::engine::sparse::State;
use crate::engine::{Budgeted, Run};
use crate::problem::ItemId;

/// Counts below a state that has propagated as open: by the frontier if there is an order along which its tables fit in
/// so many bytes, and else by the cache.
pub fn count(
    state: &mut State,
    order: Option<&[ItemId]>,
    bytes: usize,
    memory: &Memory,
    run: &mut Run,
) -> Budgeted<Count> {
    if let Some(order) = order
        && let Some(count) = count_by_frontier(&state.trail, order, bytes, run, drop)?
    {
        return Ok(count);
    }
    Counter::new(state.trail.index.problem, memory, Counts).count(state, run)
}
