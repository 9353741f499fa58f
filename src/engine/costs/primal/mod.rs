//! Primal heuristics: they look for cheap solutions, and prove nothing. Each works a turn at a time, and what it offers
//! must pass the checker.

mod folding;
mod neighbourhoods;
mod penalties;
mod related;
mod weighting;

use std::sync::Arc;

pub use neighbourhoods::{Neighbourhood, NeighbourhoodSearch};
pub use weighting::Weighting;

use super::{Programme, Pseudocosts, Shortlist, Survey};
use crate::engine::sparse::State;
use crate::engine::{Budgeted, Run};
use crate::problem::OptionId;

/// What is known when a turn begins.
pub struct Brief<'b, 'a> {
    /// It has propagated as open.
    pub root: &'b State<'a>,
    /// Without cuts.
    pub programme: &'b Arc<Programme>,
    pub survey: Option<&'b Arc<Survey>>,
    pub pseudocosts: &'b Pseudocosts,
    /// Ascending.
    pub incumbent: Option<&'b [OptionId]>,
    /// No solution that is still wanted costs less.
    pub bound: i64,
}

pub trait Heuristic<'a>: Send {
    /// Whether it has what it needs to take a turn.
    fn is_ready(&self, brief: &Brief) -> bool;

    /// Works until the run has taken about so many steps.
    fn take_turn(
        &mut self,
        brief: &Brief<'_, 'a>,
        shortlist: &mut Shortlist,
        until: u64,
        run: &mut Run,
    ) -> Budgeted;
}
