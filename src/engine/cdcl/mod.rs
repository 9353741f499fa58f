//! Conflict-driven clause learning (CDCL; Marques-Silva and Sakallah, 1999), for hard problems with few solutions or none.
//!
//! It can be stopped for its budget at any time, and goes on where it was.

mod analysis;
mod assignment;
mod clauses;
mod colours;
mod formula;
mod lessons;
mod literal;
mod phases;
mod propagation;
#[cfg(test)]
mod tests;
mod tracer;
mod vsids;

use std::sync::Arc;

use analysis::Analysis;
use assignment::{Reason, Value};
pub use clauses::ClauseId;
use clauses::Conflict;
pub use formula::Formula;
pub use lessons::Lessons;
pub use literal::Literal;
use phases::Phases;
use propagation::Propagator;
pub use tracer::Tracer;
use vsids::Vsids;

use super::{Budgeted, Run, Technique};
use crate::problem::OptionId;
use crate::scramble::{luby, noise};

/// Reducing the clause database and rephasing first come after this many times as many conflicts as the first restart.
const RESTARTS_TO_A_REDUCTION: u64 = 10;
const RESTARTS_TO_A_REPHASING: u64 = 10;

/// How a solver searches. Each suits other problems, so twins differ in it.
#[derive(Clone, Copy)]
struct Manner {
    /// Each conflict multiplies the activities of all variables by this.
    decay: f64,
    /// Target phases find the solutions of Latin squares far sooner, and those of packings later.
    has_targets: bool,
}

const MANNERS: [Manner; 2] =
    [Manner { decay: 0.95, has_targets: true }, Manner { decay: 0.9, has_targets: false }];

#[derive(Clone)]
pub struct Cdcl {
    manner: Manner,
    propagator: Propagator,
    analysis: Analysis,
    vsids: Vsids,
    phases: Phases,
    options: usize,
    /// The options that might join a solution and leave it one.
    extras: Vec<OptionId>,
    is_exhausted: bool,
    conflicts: u64,
    restarts: Recurrence,
    reductions: Recurrence,
    rephasings: Recurrence,
    /// Its own that it has not passed on yet, and those of its twins that wait for the next restart.
    lessons: Lessons,
    heard: Vec<Arc<Lessons>>,
}

/// Something that is done again and again, after multiples of some number of conflicts.
#[derive(Clone)]
struct Recurrence {
    unit: u64,
    times: u64,
    next: u64,
}

impl Recurrence {
    fn new(unit: u64) -> Self {
        Self { unit, times: 0, next: unit }
    }

    /// Also schedules the next time. `units` gives the wait for that, from how often it has been due.
    fn is_due(&mut self, conflicts: u64, units: impl FnOnce(u64) -> u64) -> bool {
        let is_due = conflicts >= self.next;
        if is_due {
            self.times += 1;
            self.next = conflicts + self.unit * units(self.times);
        }
        is_due
    }
}

impl Cdcl {
    /// Restarts come after multiples of `patience` conflicts.
    pub fn new(mut formula: Formula, patience: u64) -> Self {
        let (clauses, variables) = (std::mem::take(&mut formula.clauses), formula.variables);
        // A colour or a cube settles more than an option does.
        let order: Vec<u32> =
            (formula.options..variables).chain(0..formula.options).map(|variable| variable as u32).collect();
        let mut cdcl = Self {
            manner: MANNERS[0],
            lessons: Lessons::default(),
            heard: Vec::new(),
            options: formula.options,
            extras: std::mem::take(&mut formula.extras),
            propagator: Propagator::new(formula),
            analysis: Analysis::new(variables),
            vsids: Vsids::new(&order),
            phases: Phases::new(variables),
            is_exhausted: false,
            conflicts: 0,
            restarts: Recurrence::new(patience),
            reductions: Recurrence::new(RESTARTS_TO_A_REDUCTION * patience),
            rephasings: Recurrence::new(RESTARTS_TO_A_REPHASING * patience),
        };
        cdcl.propagator.clauses.reserve_for(&clauses);
        clauses.rows().for_each(|clause| cdcl.add(clause.iter().copied(), 0));
        cdcl
    }

    /// A copy that goes on in the other manner, and from other decisions.
    pub fn twin(&self, seed: u64) -> Self {
        let mut twin = Self { manner: MANNERS[usize::from(self.manner.has_targets)], ..self.clone() };
        twin.back_to(0);
        twin.phases.renew(true);
        let variables = self.propagator.assignment.origins.len();
        (0..variables)
            .filter(|&variable| noise(seed, variable).is_multiple_of(8))
            .for_each(|variable| twin.vsids.bump(variable));
        twin
    }

    pub fn take_lessons(&mut self) -> Lessons {
        std::mem::take(&mut self.lessons)
    }

    /// They must be of a solver with the same formula. Whatever solutions that has excluded may be lost to this one.
    pub fn hear(&mut self, lessons: &Arc<Lessons>) {
        self.heard.push(lessons.clone());
    }

    /// Rules out a solution, whose options must ascend.
    pub fn exclude(&mut self, solution: &[OptionId]) {
        self.back_to(0);
        let others = self.extras.iter().filter(|option| solution.binary_search(option).is_err());
        let others: Vec<_> = others.map(|&option| Literal::of(option)).collect();
        self.add(solution.iter().map(|&option| !Literal::of(option)).chain(others), 0);
    }

    /// Rules out the solutions that have none of these options, and goes on with them, so that the next has many.
    pub fn require_any_of(&mut self, options: &[OptionId]) {
        self.back_to(0);
        self.manner = MANNERS[1];
        self.phases.drop_targets();
        for &option in options {
            self.phases.save(Literal::of(option));
            self.vsids.bump(option.index());
        }
        self.add(options.iter().map(|&option| Literal::of(option)), 0);
    }

    /// Rules out the solutions that have all of these options.
    pub fn forbid(&mut self, options: impl Iterator<Item = OptionId>) {
        self.back_to(0);
        self.add(options.map(|option| !Literal::of(option)), 0);
    }

    /// Takes back all decisions. It must come before a search under other assumptions.
    pub fn start_over(&mut self) {
        self.back_to(0);
    }

    /// Adds a clause at the root; for good if its glue is 0.
    fn add(&mut self, clause: impl Iterator<Item = Literal>, glue: u32) {
        let (Propagator { assignment, clauses, .. }, standing) =
            (&mut self.propagator, &mut self.analysis.clause);
        standing.clear();
        standing.extend(clause.filter(|&literal| assignment.value(literal) != Value::False));
        match standing[..] {
            _ if standing.iter().any(|&literal| assignment.value(literal) == Value::True) => {}
            [] => self.is_exhausted = true,
            [only] => assignment.assign(only, Reason::Decision),
            _ => _ = clauses.add(standing, glue),
        }
    }

    /// A solution that has not been excluded, ascending; `None` if there is none.
    pub fn next_solution(&mut self, run: &mut Run) -> Budgeted<Option<Vec<OptionId>>> {
        self.solution_with(&[], &mut (), run)
    }

    /// The same, among those with some options. They are its first decisions, so what it learns holds without them.
    pub fn solution_with(
        &mut self,
        assumed: &[OptionId],
        tracer: &mut impl Tracer,
        run: &mut Run,
    ) -> Budgeted<Option<Vec<OptionId>>> {
        while !self.is_exhausted {
            run.pace(std::mem::take(&mut self.propagator.steps))?;
            if let Err(conflict) = self.propagator.propagate() {
                self.learn_from(conflict, tracer, run);
                continue;
            }
            if self.keep_house(tracer, run) {
                continue;
            }
            let assignment = &mut self.propagator.assignment;
            let mut assumed = assumed.iter().map(|&option| Literal::of(option));
            if let Some(literal) = assumed.find(|&literal| assignment.value(literal) != Value::True) {
                if assignment.value(literal) == Value::False {
                    return Ok(None);
                }
                assignment.decide(literal);
                continue;
            }
            let Some(variable) = self.most_active() else {
                let is_chosen =
                    |option: &OptionId| self.propagator.assignment.value(Literal::of(*option)) == Value::True;
                return Ok(Some((0..self.options).map(OptionId::new).filter(is_chosen).collect()));
            };
            run.work.nodes += 1;
            self.propagator.assignment.decide(self.phases.literal(variable));
        }
        run.work.note(Technique::Exhaustion);
        Ok(None)
    }

    fn most_active(&mut self) -> Option<usize> {
        let Propagator { assignment, steps, .. } = &mut self.propagator;
        self.vsids.first(|variable| {
            *steps += 30;
            assignment.value(Literal::new(variable, true)) == Value::Open
        })
    }

    fn learn_from(&mut self, conflict: Conflict, tracer: &mut impl Tracer, run: &mut Run) {
        let assignment = &self.propagator.assignment;
        let Some(&last_level) = assignment.levels.last() else {
            self.is_exhausted = true;
            return;
        };
        if self.manner.has_targets {
            self.phases.note_progress(&assignment.trail[..last_level]);
        }
        let glue = self.analysis.learn(conflict, &mut self.propagator, &mut self.vsids);
        self.vsids.fade(self.manner.decay);
        self.lessons.offer(&self.analysis.clause, glue);
        self.back_to(
            self.analysis.clause.get(1).map_or(0, |&second| self.propagator.assignment.origin(second).level),
        );
        let (Propagator { assignment, clauses, .. }, clause) = (&mut self.propagator, &self.analysis.clause);
        let reason = if clause.len() == 1 { Reason::Decision } else { clauses.add(clause, glue) };
        assignment.assign(clause[0], reason);
        tracer.learnt(clause, reason.clause());
        self.conflicts += 1;
        run.work.note(Technique::Learning);
    }

    /// Restarts, reduces the clause database and rephases, when each is due. There must be nothing to propagate.
    /// True if there may be something afterwards.
    fn keep_house(&mut self, tracer: &mut impl Tracer, run: &mut Run) -> bool {
        if self.restarts.is_due(self.conflicts, luby) {
            self.restart();
            return true;
        }
        if self.reductions.is_due(self.conflicts, u64::isqrt) {
            self.back_to(0);
            let Propagator { assignment, clauses, steps, .. } = &mut self.propagator;
            *steps += 2 * clauses.words() as u64;
            clauses.reduce(assignment, tracer);
            run.work.note(Technique::Forgetting);
        }
        if self.rephasings.is_due(self.conflicts, |times| times) {
            self.back_to(0);
            self.phases.renew(self.rephasings.times.is_multiple_of(2));
        }
        false
    }

    fn restart(&mut self) {
        self.back_to(0);
        for lessons in std::mem::take(&mut self.heard) {
            for (clause, glue) in lessons.clauses() {
                self.propagator.steps += 32 + clause.len() as u64;
                self.add(clause.iter().copied(), glue);
            }
        }
    }

    fn back_to(&mut self, level: u32) {
        self.propagator.back_to(level, |literal| {
            self.phases.save(literal);
            self.vsids.insert(literal.variable());
        });
    }
}
