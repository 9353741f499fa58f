//! CDCL with proof logging: each learnt clause is a step of reverse unit propagation, and is deleted when it is forgotten.
//!
//! A variable of CDCL's for a colour is logged as the OPB formula's variable for that colour.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::log::{Id, Log};
use super::rows::Rows;
use super::{Failure, sums};
use crate::engine::cdcl::{Cdcl, ClauseId, Formula, Literal, Tracer};
use crate::engine::sparse::State;
use crate::engine::{Budget, Run};
use crate::problem::OptionId;

pub struct Learning {
    pub cdcl: Cdcl,
    ledger: Ledger,
}

/// What the checker has been told.
struct Ledger {
    /// By variable of CDCL's.
    variables: Vec<usize>,
    /// The clauses that may be forgotten. A reduction moves those that it keeps from the first to the second.
    learnt: FxHashMap<ClauseId, Id>,
    kept: FxHashMap<ClauseId, Id>,
    /// How many literals of the root are logged as units.
    settled: usize,
}

impl Ledger {
    fn in_formula(&self, literal: Literal) -> Literal {
        Literal::new(self.variables[literal.variable()], literal.is_positive())
    }
}

impl Learning {
    pub fn new(root: &State, rows: &Rows, patience: u64, log: &mut Log) -> Self {
        let mut formula = Formula::new(root);
        let colours = formula.colours.iter().map(|&(item, option)| rows.colour(item, option));
        let variables = (0..formula.options).chain(colours).collect();
        let ledger =
            Ledger { variables, learnt: FxHashMap::default(), kept: FxHashMap::default(), settled: 0 };
        // The clauses on colours propagate more than the OPB formula does.
        let has_colour =
            |clause: &&[Literal]| clause.iter().any(|literal| literal.variable() >= formula.options);
        for clause in formula.clauses.rows().filter(has_colour) {
            log.clause(clause.iter().map(|&literal| ledger.in_formula(literal)));
        }
        sums::add_knapsacks(&mut formula, rows, &root.trail, log);
        Self { cdcl: Cdcl::new(formula, patience), ledger }
    }

    /// Goes on for so many steps. True once these options together propagate to a conflict.
    pub fn refutes(
        &mut self,
        taken: &[OptionId],
        steps: u64,
        log: &mut Log,
        run: &mut Run,
    ) -> Result<bool, Failure> {
        let mut tracer = Tracing { ledger: &mut self.ledger, log };
        let found =
            run.within(Budget::Steps(steps), |run| self.cdcl.solution_with(taken, &mut tracer, run))?;
        // It has no twin to pass them to, and they would pile up.
        self.cdcl.take_lessons();
        match found {
            Some(Some(_)) => Err(Failure::Solvable),
            Some(None) => Ok(true),
            None => Ok(false),
        }
    }
}

struct Tracing<'a, 'b> {
    ledger: &'a mut Ledger,
    log: &'a mut Log<'b>,
}

impl Tracer for Tracing<'_, '_> {
    fn learnt(&mut self, clause: &[Literal], own_id: Option<ClauseId>) {
        let id = self.log.clause(clause.iter().map(|&literal| self.ledger.in_formula(literal)));
        self.ledger.learnt.extend(own_id.map(|own_id| (own_id, id)));
    }

    fn kept(&mut self, old: ClauseId, new: Option<ClauseId>) {
        let id = self.ledger.learnt.remove(&old);
        self.ledger.kept.extend(new.zip(id));
    }

    fn reduced(&mut self, root: &[Literal]) {
        let Self { ledger, log } = self;
        // The checker takes back what a deleted clause has propagated.
        let unsettled = &root[std::mem::replace(&mut ledger.settled, root.len())..];
        if !unsettled.is_empty() {
            log.units(unsettled.iter().map(|&literal| ledger.in_formula(literal)));
        }
        let forgotten = std::mem::replace(&mut ledger.learnt, std::mem::take(&mut ledger.kept));
        log.delete(&forgotten.into_values().sorted_unstable().collect_vec());
    }
}
