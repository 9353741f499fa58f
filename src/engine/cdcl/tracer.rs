//! The hook for proof logging.

use super::clauses::ClauseId;
use super::literal::Literal;

/// Hears what CDCL learns and forgets. Each learnt clause follows by unit propagation from the formula, the clauses
/// that were added, and those that are not forgotten.
pub trait Tracer {
    /// A clause without an id is never forgotten.
    fn learnt(&mut self, _clause: &[Literal], _id: Option<ClauseId>) {}

    /// A clause survives the reduction that is under way, with a new id or none.
    fn kept(&mut self, _old: ClauseId, _new: Option<ClauseId>) {}

    /// All the others are forgotten. They may have been the reasons for these literals, which stay true.
    fn reduced(&mut self, _root: &[Literal]) {}
}

/// Nobody listens.
impl Tracer for () {}
