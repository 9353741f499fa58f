//! One step of cutting planes: multiples of inequalities on the options are added up, and perhaps divided and rounded.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;

use super::log::{Id, Log};
use crate::engine::cdcl::Literal;
use crate::problem::OptionId;

/// In every solution, its terms come to at most `most`.
#[derive(Default)]
pub struct Combination {
    pub terms: BTreeMap<OptionId, BigInt>,
    pub most: BigInt,
    /// How it is derived.
    multiples: Vec<(Id, u128)>,
    axioms: Vec<(Literal, u64)>,
    divisor: Option<u64>,
}

impl Combination {
    /// Adds a positive multiple of an inequality that the checker has.
    pub fn add(
        &mut self,
        factor: u128,
        id: Id,
        terms: impl Iterator<Item = (OptionId, BigInt)>,
        most: BigInt,
    ) {
        self.multiples.push((id, factor));
        self.most += most * factor;
        terms.for_each(|(option, weight)| *self.terms.entry(option).or_default() += weight * factor);
    }

    pub fn inequalities(&self) -> usize {
        self.multiples.len()
    }

    /// The Chvátal-Gomory cut. Weights are rounded down, but up for options that are known to be taken, which loses nothing.
    pub fn divided(mut self, divisor: u64, is_taken: impl Fn(OptionId) -> bool) -> Self {
        let whole = BigInt::from(divisor);
        for (&option, weight) in &mut self.terms {
            let (quotient, remainder) = weight.div_mod_floor(&whole);
            let remainder = u64::try_from(remainder).expect("it is less than the divisor");
            *weight = quotient;
            if remainder > 0 && is_taken(option) {
                *weight += 1;
                self.most += divisor - remainder;
                self.axioms.push((!Literal::of(option), divisor - remainder));
            } else if remainder > 0 {
                self.axioms.push((Literal::of(option), remainder));
            }
        }
        Self {
            most: self.most.div_floor(&whole),
            divisor: Some(divisor).filter(|&divisor| divisor > 1),
            ..self
        }
    }

    /// Its terms and their bound, unless they are too large.
    pub fn narrow(&self) -> Option<(Vec<(OptionId, i64)>, i64)> {
        let terms = self.terms.iter().map(|(&option, weight)| Some((option, weight.try_into().ok()?)));
        terms.collect::<Option<_>>().zip((&self.most).try_into().ok())
    }

    /// Some inequality must have been added.
    pub fn log(&self, log: &mut Log) -> Id {
        log.sum(&self.multiples, &self.axioms, self.divisor)
    }
}
