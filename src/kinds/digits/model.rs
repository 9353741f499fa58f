//! What a grid offers the solver: its matrix, the empty grid's under its givens, and the textbook's backtracker.

use super::backtrack::Textbook;
use super::encode::Encoding;
use super::region::Region;
use super::{Grid, Placement, motions};
use crate::problem::fields::MOST_BITS;
use crate::problem::{Assumptions, OptionId, Problem, ProblemBuilder};
use crate::solver::model::{Backtracker, Decode, InFields, Matrix, Model};

/// A grid with more terms than this is not cheap to encode.
const MOST_CHEAP_TERMS: usize = 1 << 20;

/// A grid with its matrix.
#[derive(Debug)]
pub struct Encoded<'a> {
    pub grid: &'a Grid,
    pub encoding: Encoding,
}

impl Grid {
    pub(super) fn encode(&self, builder: ProblemBuilder) -> Encoded<'_> {
        Encoded { grid: self, encoding: Encoding::new(&self.frame, &self.givens, builder) }
    }
}

impl Model for Grid {
    type Part = Placement;

    fn matrix(&self) -> impl Matrix<Placement> {
        self.encode(ProblemBuilder::nameless())
    }

    /// Clashes among the givens show at once in any search, but totals that differ, or too few digits for a region, do not.
    fn is_refuted(&self) -> bool {
        let is_crowded =
            |region: &Region| region.cells.len() > self.frame.digits.len() && region.is_different();
        self.frame.imbalance.is_some() || self.frame.regions.iter().any(is_crowded)
    }

    fn backtracker(&self) -> Option<Box<dyn Backtracker<Placement> + '_>> {
        Some(Box::new(Textbook::new(self)))
    }

    /// Assumptions are about this grid's own matrix, whose options have other numbers.
    fn in_fields(&self, assumptions: &Assumptions) -> Option<InFields<'_, Placement>> {
        let frame = &*self.frame;
        if !assumptions.is_empty() || frame.terms > MOST_BITS {
            return None;
        }
        let empty = frame
            .empty
            .get_or(|| Encoding::new(frame, &vec![None; self.givens.len()], ProblemBuilder::nameless()));
        let (fields, mut with) = (empty.problem.fields()?, Vec::with_capacity(self.givens.len()));
        for (position, given) in self.givens.iter().enumerate() {
            if let Some(digit) = *given {
                with.push(empty.option_at(position, digit)?);
            }
        }
        Some(InFields { fields, with, without: Vec::new(), decoder: empty })
    }

    fn is_cheap_to_encode(&self) -> bool {
        self.frame.terms <= MOST_CHEAP_TERMS
    }
}

impl Decode<Placement> for Encoding {
    fn decode_into(&self, options: &[OptionId], digits: &mut Vec<Placement>) {
        let mut options = options.to_vec();
        options.sort_unstable();
        digits.clear();
        digits.extend(options.into_iter().map_while(|option| self.placement(option)));
    }
}

impl Decode<Placement> for Encoded<'_> {
    fn decode_into(&self, options: &[OptionId], digits: &mut Vec<Placement>) {
        self.encoding.decode_into(options, digits);
    }
}

impl Matrix<Placement> for Encoded<'_> {
    fn problem(&self) -> &Problem {
        &self.encoding.problem
    }

    fn motions(&self) -> Option<Vec<Vec<Option<OptionId>>>> {
        Some(motions::of(self))
    }
}
