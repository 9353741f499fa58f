//! Conflict analysis: the clause that would have prevented a conflict, cut at the first unique implication point (1UIP),
//! and then minimised recursively (Sörensson and Biere, 2009).

use super::assignment::{Assignment, Reason};
use super::clauses::Conflict;
use super::literal::Literal;
use super::propagation::Propagator;
use super::vsids::Vsids;

/// How far back the causes of a literal are followed, to show that the others imply it.
const DEEPEST_LOOK: u32 = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    /// It is among the causes of the conflict, or they imply it.
    Implied,
    Independent,
    /// It has replaced some causes.
    Bumped,
}

#[derive(Clone)]
pub struct Analysis {
    /// The literal to assert, then one from the level to go back to, then the rest.
    pub clause: Vec<Literal>,
    /// True literals from below the conflict's level.
    causes: Vec<Literal>,
    marks: Vec<Mark>,
    marked: Vec<u32>,
    levels: Levels,
}

/// A set of levels that is emptied in one step.
#[derive(Clone)]
struct Levels {
    stamps: Vec<u64>,
    now: u64,
}

impl Levels {
    /// Becomes the levels of these literals, and returns their number.
    fn collect(&mut self, literals: &[Literal], assignment: &Assignment) -> u32 {
        self.now += 1;
        let mut is_new =
            |level: u32| std::mem::replace(&mut self.stamps[level as usize], self.now) != self.now;
        literals.iter().filter(|&&literal| is_new(assignment.origin(literal).level)).count() as u32
    }
}

impl Analysis {
    pub fn new(variables: usize) -> Self {
        Self {
            clause: Vec::new(),
            causes: Vec::new(),
            marks: vec![Mark::Unseen; variables],
            marked: Vec::new(),
            levels: Levels { stamps: vec![0; variables + 2], now: 0 },
        }
    }

    /// Fills `clause` for a conflict above the root, and returns its glue.
    pub fn learn(&mut self, conflict: Conflict, propagator: &mut Propagator, vsids: &mut Vsids) -> u32 {
        let turning_point = self.resolve(conflict, propagator);
        self.marked.iter().for_each(|&variable| vsids.bump(variable as usize));
        self.drop_implied_causes(propagator);
        self.replace_by_sources(propagator, vsids);
        propagator.steps += 40 * self.marked.len() as u64;
        self.marked.drain(..).for_each(|variable| self.marks[variable as usize] = Mark::Unseen);

        let assignment = &propagator.assignment;
        self.causes.sort_unstable_by_key(|&cause| std::cmp::Reverse(assignment.origin(cause).place));
        self.clause.clear();
        self.clause.extend([turning_point].iter().chain(&self.causes).map(|&cause| !cause));
        self.levels.collect(&self.causes, assignment).max(1)
    }

    fn mark(&mut self, literal: Literal, mark: Mark) {
        self.marks[literal.variable()] = mark;
        self.marked.push(literal.variable() as u32);
    }

    /// Resolves on the literals of the conflict's level until one is left, and returns that: the first UIP.
    fn resolve(&mut self, (mut implied, mut reason): Conflict, propagator: &mut Propagator) -> Literal {
        let (mut pending, mut place) = (0, propagator.assignment.trail.len());
        self.causes.clear();
        self.add_cause(!implied, &propagator.assignment, &mut pending);
        loop {
            let Propagator { assignment, clauses, .. } = propagator;
            if let Reason::Clause(clause) = reason {
                clauses.reward(clause, |literals| self.levels.collect(literals, assignment) - 1);
            }
            propagator.all_causes(implied, reason, |cause| {
                self.add_cause(cause, &propagator.assignment, &mut pending);
                true
            });
            let trail = &propagator.assignment.trail[..place];
            place = (trail.iter().rposition(|literal| self.marks[literal.variable()] == Mark::Implied))
                .expect("a conflict has a cause at its own level");
            (implied, pending) = (trail[place], pending - 1);
            if pending == 0 {
                return implied;
            }
            reason = propagator.assignment.origin(implied).reason;
        }
    }

    #[inline]
    fn add_cause(&mut self, cause: Literal, assignment: &Assignment, pending: &mut usize) {
        let level = assignment.origin(cause).level;
        if self.marks[cause.variable()] == Mark::Unseen && level > 0 {
            self.mark(cause, Mark::Implied);
            if level == assignment.level() { *pending += 1 } else { self.causes.push(cause) }
        }
    }

    fn drop_implied_causes(&mut self, propagator: &Propagator) {
        self.levels.collect(&self.causes, &propagator.assignment);
        let mut causes = std::mem::take(&mut self.causes);
        causes.retain(|&cause| !self.has_implied_causes(cause, DEEPEST_LOOK, propagator));
        self.causes = causes;
    }

    fn has_implied_causes(&mut self, literal: Literal, depth: u32, propagator: &Propagator) -> bool {
        propagator.all_causes(literal, propagator.assignment.origin(literal).reason, |cause| {
            let level = propagator.assignment.origin(cause).level;
            match self.marks[cause.variable()] {
                Mark::Unseen if level == 0 => true,
                Mark::Unseen if depth > 0 && self.levels.stamps[level as usize] == self.levels.now => {
                    let is_implied = self.has_implied_causes(cause, depth - 1, propagator);
                    self.mark(cause, if is_implied { Mark::Implied } else { Mark::Independent });
                    is_implied
                }
                mark => mark == Mark::Implied,
            }
        })
    }

    /// An option that one literal has ruled out is replaced by that literal. It stands for all the others that it has
    /// ruled out, so most clauses get far shorter, and it is what a decision should be about.
    fn replace_by_sources(&mut self, propagator: &Propagator, vsids: &mut Vsids) {
        for place in 0..self.causes.len() {
            let cause = self.causes[place];
            if let Reason::Literal(source) = propagator.assignment.origin(cause).reason
                && !cause.is_positive()
            {
                self.causes[place] = source;
                if self.marks[source.variable()] != Mark::Bumped {
                    self.mark(source, Mark::Bumped);
                    vsids.bump(source.variable());
                }
            }
        }
        self.causes.sort_unstable();
        self.causes.dedup();
    }
}
