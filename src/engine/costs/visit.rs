//! The node that a searcher is at.

use std::sync::Arc;

use super::Programme;
use super::lp::{Basis, Lp};
use super::node::Parent;
use crate::engine::sparse::Trail;
use crate::engine::{Budgeted, Run};

pub struct Visit {
    /// No solution below costs less.
    pub bound: i64,
    /// What the simplex starts from, whenever there is none.
    pub basis: Arc<Basis>,
    pub lp: Option<Lp>,
    pub parent: Option<Parent>,
    /// Whether the simplex has claimed a bound here that did not hold exactly.
    pub is_doubted: bool,
    pub has_tried_finish: bool,
}

impl Visit {
    pub fn new(bound: i64, basis: Arc<Basis>, parent: Option<Parent>) -> Self {
        Self { bound, basis, lp: None, parent, is_doubted: false, has_tried_finish: false }
    }

    /// The simplex, brought up to date with the trail. `None` if some constraint is out of reach.
    pub fn lp_below(
        &mut self,
        trail: &Trail,
        programme: &Programme,
        run: &mut Run,
    ) -> Budgeted<Option<&mut Lp>> {
        if self.lp.as_ref().is_some_and(|lp| lp.is_bloated(trail)) {
            self.drop_lp();
        }
        match &mut self.lp {
            Some(lp) => lp.follow(trail, run)?,
            None => self.lp = Lp::new(programme, trail, &self.basis, run)?,
        }
        Ok(self.lp.as_mut())
    }

    /// Keeps only its basis.
    pub fn drop_lp(&mut self) {
        if let Some(lp) = self.lp.take() {
            self.basis = Arc::new(lp.basis());
        }
    }
}
