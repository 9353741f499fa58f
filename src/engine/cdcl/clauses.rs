//! The clause database. The first two literals of each clause are its watched literals. Reduction keeps the learnt
//! clauses of low glue, which is the literal block distance (LBD) of Audemard and Simon (2009).

use itertools::Itertools;

use super::assignment::{Assignment, Reason, Value};
use super::literal::Literal;
use super::tracer::Tracer;
use crate::jagged::Jagged;
use crate::sorting::InOrder;

/// Where a clause's header lies in the arena.
pub type ClauseId = u32;

// A header is four words, and the literals follow it.
const LENGTH: usize = 0;
/// Its glue: the fewest decision levels that its literals have had. 0 for a clause that must be kept.
const GLUE: usize = 1;
/// How many more reductions it survives for having been used.
const GRACE: usize = 2;
/// Where the last look for a literal to watch ended.
const CURSOR: usize = 3;
const HEADER: usize = 4;

/// A clause with no more glue than this is kept for good.
const GLUE_TO_KEEP: u32 = 2;
/// One with no more than this is kept twice as long as others.
const GLUE_TO_FAVOUR: u32 = 6;

/// A clause of two literals is nothing but its watches.
const BINARY: ClauseId = ClauseId::MAX;

#[derive(Clone, Copy)]
struct Watch {
    /// Another of the clause's literals. While it is true, the clause need not be looked at.
    blocker: Literal,
    clause: ClauseId,
}

/// A literal that is false though its reason implies it.
pub type Conflict = (Literal, Reason);

#[derive(Clone)]
pub struct Clauses {
    arena: Vec<Literal>,
    /// By the literal whose falsehood wakes them.
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn new(variables: usize) -> Self {
        Self { arena: Vec::new(), watches: vec![Vec::new(); 2 * variables] }
    }

    /// Makes room for these at once, since most of the time of adding them would go into growing lists.
    pub fn reserve_for(&mut self, clauses: &Jagged<Literal>) {
        let mut counts = vec![0; self.watches.len()];
        clauses
            .rows()
            .flat_map(|clause| clause.iter().take(2))
            .for_each(|literal| counts[literal.index()] += 1);
        self.watches.iter_mut().zip(counts).for_each(|(watches, count)| watches.reserve(count));
    }

    pub fn words(&self) -> usize {
        self.arena.len()
    }

    #[inline]
    fn field(&self, clause: ClauseId, field: usize) -> u32 {
        self.arena[clause as usize + field].0
    }

    #[inline]
    pub fn literals(&self, clause: ClauseId) -> &[Literal] {
        &self.arena[clause as usize + HEADER..][..self.field(clause, LENGTH) as usize]
    }

    /// Adds a clause of two or more literals. Returns the reason that it gives for the first.
    pub fn add(&mut self, literals: &[Literal], glue: u32) -> Reason {
        let clause = if literals.len() == 2 { BINARY } else { self.arena.len() as ClauseId };
        self.watch(clause, [literals[0], literals[1]]);
        if clause == BINARY {
            return Reason::Literal(!literals[1]);
        }
        self.arena.extend([literals.len() as u32, glue, 1, 2].map(Literal));
        self.arena.extend(literals);
        Reason::Clause(clause)
    }

    fn watch(&mut self, clause: ClauseId, [first, second]: [Literal; 2]) {
        self.watches[first.index()].push(Watch { blocker: second, clause });
        self.watches[second.index()].push(Watch { blocker: first, clause });
    }

    /// Notes that a clause had a part in a conflict.
    pub fn reward(&mut self, clause: ClauseId, glue_of: impl FnOnce(&[Literal]) -> u32) {
        if self.field(clause, GLUE) > GLUE_TO_KEEP {
            let glue = self.field(clause, GLUE).min(glue_of(self.literals(clause)));
            self.arena[clause as usize + GLUE].0 = glue;
            self.arena[clause as usize + GRACE].0 = 1 + u32::from(glue <= GLUE_TO_FAVOUR);
        }
    }

    /// Assigns what follows from a literal having become false, and adds the work to `steps`.
    #[inline]
    pub fn wake(
        &mut self,
        fallen: Literal,
        assignment: &mut Assignment,
        steps: &mut u64,
    ) -> Result<(), Conflict> {
        if self.watches[fallen.index()].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches[fallen.index()]);
        let (mut kept, mut next, mut outcome) = (0, 0, Ok(()));
        *steps += 4 + 2 * watches.len() as u64;
        while let Some(&watch) = watches.get(next) {
            (watches[kept], kept, next) = (watch, kept + 1, next + 1);
            if assignment.value(watch.blocker) == Value::True {
                continue;
            }
            let (implied, reason) = if watch.clause == BINARY {
                (watch.blocker, Reason::Literal(!fallen))
            } else {
                *steps += 12;
                let (header, rest) = self.arena[watch.clause as usize..].split_at_mut(HEADER);
                let literals = &mut rest[..header[LENGTH].0 as usize];
                let other = Literal(literals[0].0 ^ literals[1].0 ^ fallen.0);
                if assignment.value(other) == Value::True {
                    watches[kept - 1].blocker = other;
                    continue;
                }
                let (cursor, stands) =
                    (header[CURSOR].0 as usize, |l: &Literal| assignment.value(*l) != Value::False);
                let found = (literals[cursor..].iter().position(stands).map(|offset| cursor + offset))
                    .or_else(|| literals[2..cursor].iter().position(stands).map(|offset| 2 + offset));
                let Some(place) = found else {
                    *steps += literals.len() as u64;
                    match assignment.value(other) {
                        Value::Open => assignment.assign(other, Reason::Clause(watch.clause)),
                        _ => {
                            outcome = Err((other, Reason::Clause(watch.clause)));
                            break;
                        }
                    }
                    continue;
                };
                let standing = literals[place];
                header[CURSOR].0 = place as u32;
                if assignment.value(standing) == Value::True {
                    watches[kept - 1].blocker = standing;
                } else {
                    (literals[0], literals[1], literals[place]) = (other, standing, fallen);
                    self.watches[standing.index()].push(Watch { blocker: other, ..watch });
                    kept -= 1;
                }
                continue;
            };
            if assignment.value(implied) == Value::False {
                outcome = Err((implied, reason));
                break;
            }
            assignment.assign(implied, reason);
        }
        watches.drain(kept..next);
        self.watches[fallen.index()] = watches;
        outcome
    }

    fn all(&self) -> impl Iterator<Item = ClauseId> {
        let after = |&clause: &ClauseId| {
            Some(clause + HEADER as u32 + self.field(clause, LENGTH))
                .filter(|&next| (next as usize) < self.words())
        };
        std::iter::successors((!self.arena.is_empty()).then_some(0), after)
    }

    /// Forgets most of the learnt clauses that have not been used lately, and all that is settled. The
    /// assignment must be at its root, with nothing left to propagate.
    pub fn reduce(&mut self, assignment: &Assignment, tracer: &mut impl Tracer) {
        let is_idle =
            |&clause: &ClauseId| self.field(clause, GLUE) > GLUE_TO_KEEP && self.field(clause, GRACE) == 0;
        let idle = self.all().filter(is_idle);
        let idle =
            idle.in_order_by(|&clause| (self.field(clause, GLUE), self.field(clause, LENGTH))).collect_vec();
        let mut forgotten = idle[idle.len() / 4..].iter().copied().sorted_unstable().peekable();
        let kept = self.all().filter(|clause| forgotten.next_if_eq(clause).is_none()).collect_vec();

        self.watches.iter_mut().for_each(|watches| watches.retain(|watch| watch.clause == BINARY));
        let (old, mut open) =
            (Self { arena: std::mem::take(&mut self.arena), watches: Vec::new() }, Vec::new());
        for clause in kept {
            let literals = old.literals(clause).iter().copied();
            if literals.clone().all(|literal| assignment.value(literal) != Value::True) {
                open.clear();
                open.extend(literals.filter(|&literal| assignment.value(literal) == Value::Open));
                let new = self.add(&open, old.field(clause, GLUE)).clause();
                tracer.kept(clause, new);
                if let Some(new) = new {
                    self.arena[new as usize + GRACE].0 = old.field(clause, GRACE).saturating_sub(1);
                }
            }
        }
        tracer.reduced(&assignment.trail);
    }
}
