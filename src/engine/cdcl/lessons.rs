//! The learnt clauses that one solver passes to its twins, as in ManySAT (Hamadi, Jabbour and Sais, 2009).

use super::literal::Literal;
use crate::jagged::Jagged;

const MOST_GLUE: u32 = 6;

#[derive(Clone, Default)]
pub struct Lessons {
    clauses: Jagged<Literal>,
    glues: Vec<u32>,
}

impl Lessons {
    /// Keeps a clause if its glue is so low that it is likely to serve elsewhere.
    pub(super) fn offer(&mut self, clause: &[Literal], glue: u32) {
        if glue <= MOST_GLUE {
            self.clauses.push(clause.iter().copied());
            self.glues.push(glue);
        }
    }

    pub(super) fn clauses(&self) -> impl Iterator<Item = (&[Literal], u32)> {
        self.clauses.rows().zip(self.glues.iter().copied())
    }
}
