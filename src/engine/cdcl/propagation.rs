//! Unit propagation through clauses, at-most-one constraints and knapsacks. It gives the causes of a literal when asked.

use super::assignment::{Assignment, Reason, Value};
use super::clauses::{Clauses, Conflict};
use super::formula::{Formula, Knapsack};
use super::literal::Literal;
use crate::jagged::Jagged;

#[derive(Clone)]
pub struct Propagator {
    pub assignment: Assignment,
    pub clauses: Clauses,
    /// Work done and not yet accounted for.
    pub steps: u64,
    at_most_one: Jagged<Literal>,
    /// By variable: the rows of `at_most_one` that hold it.
    at_most_one_rows: Jagged<u32>,
    knapsacks: Vec<Knapsack>,
    /// By literal: its knapsacks, each with its weight there.
    loads: Jagged<(u32, i64)>,
    /// What each knapsack can still take, after the literals that have been propagated.
    slacks: Vec<i64>,
    propagated: usize,
}

impl Propagator {
    /// Takes all of a formula but its clauses.
    pub fn new(Formula { variables, at_most_one, knapsacks, .. }: Formula) -> Self {
        let members =
            (0..).zip(at_most_one.rows()).flat_map(|(row, all)| all.iter().map(move |l| (l.variable(), row)));
        let loads = (0..).zip(&knapsacks).flat_map(|(number, knapsack): (u32, &Knapsack)| {
            knapsack.terms.iter().map(move |&(literal, weight)| (literal.index(), (number, weight)))
        });
        Self {
            assignment: Assignment::new(variables),
            clauses: Clauses::new(variables),
            steps: 0,
            at_most_one_rows: Jagged::grouped(variables, members),
            loads: Jagged::grouped(2 * variables, loads),
            slacks: knapsacks.iter().map(|knapsack| knapsack.capacity).collect(),
            at_most_one,
            knapsacks,
            propagated: 0,
        }
    }

    pub fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(&literal) = self.assignment.trail.get(self.propagated) {
            self.propagated += 1;
            self.steps += 6;
            if !self.knapsacks.is_empty() {
                self.load(literal)?;
            }
            if literal.is_positive() {
                self.propagate_at_most_one(literal)?;
            }
            self.clauses.wake(!literal, &mut self.assignment, &mut self.steps)?;
        }
        Ok(())
    }

    #[inline]
    fn propagate_at_most_one(&mut self, chosen: Literal) -> Result<(), Conflict> {
        for &row in &self.at_most_one_rows[chosen.variable()] {
            let at_most_one = &self.at_most_one[row as usize];
            self.steps += 4 + at_most_one.len() as u64;
            for &other in at_most_one {
                match self.assignment.value(other) {
                    Value::Open => self.assignment.assign(!other, Reason::Literal(chosen)),
                    Value::True if other != chosen => return Err((!other, Reason::Literal(chosen))),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn load(&mut self, literal: Literal) -> Result<(), Conflict> {
        let loads = &self.loads[literal.index()];
        loads.iter().for_each(|&(number, weight)| self.slacks[number as usize] -= weight);
        for &(number, _) in loads {
            let slack = self.slacks[number as usize];
            self.steps += 4;
            if slack < 0 {
                return Err((!literal, Reason::Knapsack(number)));
            }
            for &(other, _) in self.knapsacks[number as usize].terms.iter().take_while(|term| term.1 > slack)
            {
                self.steps += 1;
                if self.assignment.value(other) == Value::Open {
                    self.assignment.assign(!other, Reason::Knapsack(number));
                }
            }
        }
        Ok(())
    }

    /// Takes back the levels above this one, and shows `undone` each of their literals.
    pub fn back_to(&mut self, level: u32, undone: impl FnMut(Literal)) {
        let Some(&start) = self.assignment.levels.get(level as usize) else { return };
        if !self.knapsacks.is_empty() {
            let loaded = self.assignment.trail[start..self.propagated.max(start)].iter();
            let loads = loaded.flat_map(|literal| &self.loads[literal.index()]);
            loads.for_each(|&(number, weight)| self.slacks[number as usize] += weight);
        }
        self.propagated = self.propagated.min(start);
        self.assignment.back_to(level, undone);
    }

    /// Shows `accept` the earlier true literals that imply a literal for a reason, until it refuses one.
    #[inline]
    pub fn all_causes(
        &self,
        implied: Literal,
        reason: Reason,
        mut accept: impl FnMut(Literal) -> bool,
    ) -> bool {
        match reason {
            Reason::Decision => false,
            Reason::Literal(cause) => accept(cause),
            Reason::Clause(clause) => {
                self.clauses.literals(clause).iter().all(|&literal| literal == implied || accept(!literal))
            }
            Reason::Knapsack(number) => {
                let (Knapsack { terms, capacity }, assignment) =
                    (&self.knapsacks[number as usize], &self.assignment);
                let own = self.loads[(!implied).index()].iter().find(|load| load.0 == number);
                let (mut slack, place) =
                    (capacity - own.map_or(0, |load| load.1), assignment.origin(implied).place);
                let is_earlier = |literal| {
                    assignment.value(literal) == Value::True && assignment.origin(literal).place < place
                };
                let mut earlier = terms.iter().filter(|term| is_earlier(term.0)).take_while(|term| {
                    let is_needed = slack >= 0;
                    slack -= term.1;
                    is_needed
                });
                earlier.all(|term| accept(term.0))
            }
        }
    }
}
