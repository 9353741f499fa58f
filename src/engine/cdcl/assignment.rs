//! Which literals are true, in what order they became so, and why.

use super::clauses::ClauseId;
use super::literal::Literal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    False,
    Open,
    True,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Decision,
    /// This true literal alone. An option that loses an item to another has such a reason.
    Literal(Literal),
    Clause(ClauseId),
    Knapsack(u32),
}

impl Reason {
    pub fn clause(self) -> Option<ClauseId> {
        if let Self::Clause(clause) = self { Some(clause) } else { None }
    }
}

/// How a variable got its value.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub level: u32,
    /// Its place on the trail.
    pub place: u32,
    pub reason: Reason,
}

#[derive(Clone)]
pub struct Assignment {
    /// By literal.
    values: Vec<Value>,
    pub origins: Vec<Origin>,
    pub trail: Vec<Literal>,
    /// Where each level but the root begins on the trail.
    pub levels: Vec<usize>,
}

impl Assignment {
    pub fn new(variables: usize) -> Self {
        Self {
            values: vec![Value::Open; 2 * variables],
            origins: vec![Origin { level: 0, place: 0, reason: Reason::Decision }; variables],
            trail: Vec::with_capacity(variables),
            levels: Vec::new(),
        }
    }

    #[inline]
    pub fn value(&self, literal: Literal) -> Value {
        self.values[literal.index()]
    }

    #[inline]
    pub fn origin(&self, literal: Literal) -> Origin {
        self.origins[literal.variable()]
    }

    #[inline]
    pub fn level(&self) -> u32 {
        self.levels.len() as u32
    }

    #[inline]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        (self.values[literal.index()], self.values[(!literal).index()]) = (Value::True, Value::False);
        self.origins[literal.variable()] =
            Origin { level: self.level(), place: self.trail.len() as u32, reason };
        self.trail.push(literal);
    }

    pub fn decide(&mut self, literal: Literal) {
        self.levels.push(self.trail.len());
        self.assign(literal, Reason::Decision);
    }

    /// Takes back the levels above this one, and shows `undone` each of their literals.
    pub fn back_to(&mut self, level: u32, mut undone: impl FnMut(Literal)) {
        let Some(&start) = self.levels.get(level as usize) else { return };
        for literal in self.trail.drain(start..) {
            (self.values[literal.index()], self.values[(!literal).index()]) = (Value::Open, Value::Open);
            undone(literal);
        }
        self.levels.truncate(level as usize);
    }
}
