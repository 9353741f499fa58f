//! The steps of a proof, in version 3.0 of VeriPB's format. A literal's variable is one of the OPB formula's.
//!
//! The checker keeps *core* constraints, which a symmetry must respect, and *derived* ones, which follow from those.

use std::fmt::Display;
use std::io::{self, Write};

use rustc_hash::FxHashSet;

use crate::engine::cdcl::Literal;
use crate::problem::OptionId;

pub const OPENING: &str = "pseudo-Boolean proof";
const BUFFER: usize = 1 << 16;

/// The checker numbers the formula's inequalities from 1, and goes on with each that a step adds.
pub type Id = u64;

pub struct Log<'a> {
    out: &'a mut dyn Write,
    buffer: Vec<u8>,
    /// The first failure to write. Nothing is written after it.
    failure: Option<io::Error>,
    last: Id,
    /// Those that steps have added to the core.
    core: FxHashSet<Id>,
}

/// If all of `premises` are taken and none of `unless`, then none of `excluded` is.
pub struct Exclusion<'a> {
    pub premises: &'a [OptionId],
    pub unless: &'a [OptionId],
    pub excluded: &'a [OptionId],
}

impl<'a> Log<'a> {
    pub fn new(out: &'a mut dyn Write, inequalities: Id) -> Self {
        let mut log =
            Self { out, buffer: Vec::new(), failure: None, last: inequalities, core: FxHashSet::default() };
        // Without the last line, a symmetry would have to respect the learnt clauses too.
        log.put(format_args!("{OPENING} version 3.0\nf {inequalities};\nstrengthening_to_core on;\n"));
        log
    }

    /// A clause that follows by reverse unit propagation.
    pub fn clause(&mut self, literals: impl IntoIterator<Item = Literal>) -> Id {
        self.text("rup");
        literals.into_iter().for_each(|literal| self.term(1, literal));
        self.text(" >= 1");
        self.end_of_constraint()
    }

    /// The clause that these options are not all taken.
    pub fn nogood(&mut self, options: &[OptionId]) -> Id {
        self.clause(options.iter().map(|&option| !Literal::of(option)))
    }

    /// These are all true, by reverse unit propagation.
    pub fn units(&mut self, literals: impl ExactSizeIterator<Item = Literal>) {
        let count = literals.len();
        self.text("rup");
        literals.for_each(|literal| self.term(1, literal));
        self.put(format_args!(" >= {count}"));
        self.end_of_constraint();
    }

    /// It follows by reverse unit propagation.
    pub fn exclusion(&mut self, exclusion: &Exclusion) -> Id {
        self.exclusion_by("rup", exclusion);
        self.end_of_constraint()
    }

    /// It loses no solution that matters, by the redundance rule: one that breaks it becomes one that keeps it, if the first
    /// variable of each pair is given the value of the second. It joins the core.
    pub fn exclusion_by_symmetry(&mut self, exclusion: &Exclusion, witness: &[(u32, u32)]) -> Id {
        self.exclusion_by("red", exclusion);
        self.text(" :");
        for variable in witness.iter().flat_map(|&(variable, image)| [variable, image]) {
            self.literal(Literal::new(variable as usize, true));
        }
        let id = self.end_of_constraint();
        // The checker leaves it out if it happens to follow without the witness.
        self.move_to_core(id);
        id
    }

    fn move_to_core(&mut self, id: Id) {
        self.put(format_args!("core id {id};\n"));
        self.core.insert(id);
    }

    fn exclusion_by(&mut self, rule: &str, &Exclusion { premises, unless, excluded }: &Exclusion) {
        let count = excluded.len();
        self.text(rule);
        premises.iter().for_each(|&option| self.term(count, !Literal::of(option)));
        unless.iter().for_each(|&option| self.term(count, Literal::of(option)));
        excluded.iter().for_each(|&option| self.term(1, !Literal::of(option)));
        self.put(format_args!(" >= {count}"));
    }

    /// The sum of positive multiples of inequalities, of which there must be one, and of `axioms` that a literal is at least 0.
    /// Then it may be divided and rounded up.
    pub fn sum(&mut self, multiples: &[(Id, u128)], axioms: &[(Literal, u64)], divisor: Option<u64>) -> Id {
        self.text("pol");
        for (place, (id, factor)) in multiples.iter().enumerate() {
            self.put(format_args!(" {id} {factor} *{}", if place == 0 { "" } else { " +" }));
        }
        for &(literal, factor) in axioms {
            self.literal(literal);
            self.put(format_args!(" {factor} * +"));
        }
        if let Some(divisor) = divisor {
            self.put(format_args!(" {divisor} d"));
        }
        self.end_of_constraint()
    }

    /// Replaces constraints by one that implies them. It joins the core, because only the core can justify deleting from it.
    pub fn supersede(&mut self, old: &[Id], new: Id) {
        self.move_to_core(new);
        let (core, derived): (Vec<_>, Vec<_>) = old.iter().partition(|id| self.core.remove(id));
        // VeriPB 3.0.2 could justify these by itself, but misses propagations from derived constraints after it has done so.
        for id in core {
            self.put(format_args!("delc {id} : : subproof rup >= 1 : -1 {new}; qed : -1;\n"));
            // The negated constraint and the contradiction have each taken a number.
            self.last += 2;
        }
        self.delete(&derived);
    }

    /// They must not be in the core.
    pub fn delete(&mut self, ids: &[Id]) {
        if !ids.is_empty() {
            self.text("del id");
            ids.iter().for_each(|&id| self.number(" ", id));
            self.end_of_step();
        }
    }

    /// Fails if anything could not be written. The log is then of no further use.
    pub fn check(&mut self) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Unit propagation must by now lead to a contradiction. With an objective, VeriPB wants that said as an infinite bound.
    pub fn conclude(mut self, has_objective: bool) -> io::Result<()> {
        let contradiction = self.clause([]);
        self.text("output NONE;\n");
        match has_objective {
            true => self.put(format_args!("conclusion BOUNDS INF : {contradiction} INF;\n")),
            false => self.put(format_args!("conclusion UNSAT : {contradiction};\n")),
        }
        self.put(format_args!("end {OPENING};\n"));
        self.spill();
        self.check()
    }

    fn term(&mut self, coefficient: usize, literal: Literal) {
        self.number(" ", coefficient as u64);
        self.literal(literal);
    }

    fn literal(&mut self, literal: Literal) {
        self.number(if literal.is_positive() { " x" } else { " ~x" }, literal.variable() as u64 + 1);
    }

    /// Most of a proof is numbers, and the general formatter would take as long as the search.
    fn number(&mut self, prefix: &str, number: u64) {
        self.text(prefix);
        let start = self.buffer.len();
        let prefixes = std::iter::successors(Some(number), |&rest| (rest >= 10).then_some(rest / 10));
        self.buffer.extend(prefixes.map(|rest| b'0' + (rest % 10) as u8));
        self.buffer[start..].reverse();
    }

    fn text(&mut self, text: &str) {
        self.buffer.extend_from_slice(text.as_bytes());
    }

    fn put(&mut self, value: impl Display) {
        self.text(&value.to_string());
    }

    fn end_of_constraint(&mut self) -> Id {
        self.end_of_step();
        self.last += 1;
        self.last
    }

    fn end_of_step(&mut self) {
        self.text(";\n");
        if self.buffer.len() >= BUFFER {
            self.spill();
        }
    }

    fn spill(&mut self) {
        if self.failure.is_none() {
            self.failure = self.out.write_all(&self.buffer).err();
        }
        self.buffer.clear();
    }
}
