//! The OPB formula as the checker numbers it, and sums of multiples of its rows.

use super::combination::Combination;
use super::log::Id;
use crate::kinds::matrix::opb::{Constraints, WholeRow};
use crate::problem::{ItemId, OptionId, Problem, SumId};

pub struct Rows<'a> {
    pub problem: &'a Problem,
    pub constraints: Constraints,
    /// By row, and once more at the end: how many inequalities come before it. An equation is two, the lower bound first.
    earlier: Vec<Id>,
}

impl<'a> Rows<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let (constraints, mut earlier) = (Constraints::new(problem), vec![0]);
        for (number, row) in constraints.rows.iter().enumerate() {
            earlier.push(earlier[number] + Id::from(row.low.is_some()) + Id::from(row.high.is_some()));
        }
        Self { problem, constraints, earlier }
    }

    pub fn inequalities(&self) -> Id {
        self.earlier[self.constraints.rows.len()]
    }

    /// The variable that says that an item has the colour which an option gives it.
    pub fn colour(&self, item: ItemId, option: OptionId) -> usize {
        let entry = self.problem.entries(option).iter().find(|entry| entry.item == item);
        entry.and_then(|entry| self.constraints.layout.colours.get(entry)).copied().unwrap_or(option.index())
    }

    /// What each option adds to a sum, as the problem counts it.
    pub fn amounts(&self, sum: SumId) -> impl Iterator<Item = (OptionId, i64)> {
        let terms = self.row(sum).terms.iter();
        terms.map(move |&(variable, by)| (OptionId::new(variable), (by * self.unit(sum)) as i64))
    }

    fn row(&self, sum: SumId) -> &WholeRow {
        &self.constraints.rows[self.constraints.layout.sums[sum.index()]]
    }

    /// A row may have fewer decimal places than its sum. This is what 1 in the row is in the sum.
    fn unit(&self, sum: SumId) -> i128 {
        10_i128.pow(self.problem.sum_places(sum) - self.row(sum).places)
    }

    /// Weighs items that take no colours, and sums, as a [`Proof`](crate::Proof) does. The formula lacks the bounds that cannot
    /// be broken, and the combination is no weaker without those.
    pub fn combine(
        &self,
        items: impl Iterator<Item = (ItemId, i128)>,
        sums: impl Iterator<Item = (SumId, i128)>,
    ) -> Combination {
        let Constraints { rows, layout, .. } = &self.constraints;
        let items = items.map(|(item, weight)| (layout.items[item.index()], weight));
        let sums = sums.map(|(sum, weight)| (layout.sums[sum.index()], weight * self.unit(sum)));
        let mut combination = Combination::default();
        for (row, weight) in items.chain(sums).filter(|&(_, weight)| weight != 0) {
            let WholeRow { terms, low, high, .. } = &rows[row];
            let (id, bound) =
                if weight < 0 { (self.earlier[row] + 1, low) } else { (self.earlier[row + 1], high) };
            let Some(bound) = *bound else { continue };
            let sign = weight.signum();
            let terms = terms.iter().map(|&(variable, by)| (OptionId::new(variable), (sign * by).into()));
            combination.add(weight.unsigned_abs(), id, terms, (sign * bound).into());
        }
        combination
    }
}
