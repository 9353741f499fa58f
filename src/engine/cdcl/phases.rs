//! Which value to try for a variable: its target phase, which it had in the longest assignment without a conflict (Biere
//! and Fleury, 2020), or else its saved phase, which is its last value (Pipatsrisawat and Darwiche, 2007).

use super::literal::Literal;

#[derive(Clone)]
pub struct Phases {
    saved: Vec<bool>,
    targets: Vec<Option<bool>>,
    longest: usize,
}

impl Phases {
    /// Taking an option settles far more than leaving it out, so all begin as true.
    pub fn new(variables: usize) -> Self {
        Self { saved: vec![true; variables], targets: vec![None; variables], longest: 0 }
    }

    pub fn literal(&self, variable: usize) -> Literal {
        Literal::new(variable, self.targets[variable].unwrap_or(self.saved[variable]))
    }

    #[inline]
    pub fn save(&mut self, literal: Literal) {
        self.saved[literal.variable()] = literal.is_positive();
    }

    /// Is shown the literals that had no conflict among them.
    pub fn note_progress(&mut self, literals: &[Literal]) {
        if literals.len() > self.longest {
            self.longest = literals.len();
            literals
                .iter()
                .for_each(|literal| self.targets[literal.variable()] = Some(literal.is_positive()));
        }
    }

    pub fn drop_targets(&mut self) {
        self.targets.fill(None);
    }

    /// Lets shorter assignments become the target again, and may forget all values.
    pub fn renew(&mut self, forgets: bool) {
        self.longest = 0;
        if forgets {
            *self = Self::new(self.saved.len());
        }
    }
}
