//! A linear model as a problem. The engines are far faster on items than on sums, so every row that only counts is an item.

use itertools::Itertools;
use num_integer::Integer;

use super::names::Names;
use super::{Linear, Row};
use crate::error::Result;
use crate::jagged::Jagged;
use crate::limits;
use crate::problem::{Decimal, Named, Problem, ProblemBuilder, Term};
use crate::text::line::locate_in;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Primary { low: u32, high: u32 },
    Secondary,
    Sum,
}

impl Linear {
    /// Errors point into `text`, from which the model was read.
    pub fn problem(&self, text: &str) -> Result<Problem> {
        let at = |byte: usize| move |error| locate_in(text, error, byte..byte);
        let entries = self.rows.iter().enumerate().flat_map(|(index, row)| {
            row.nonzero().map(move |(variable, coefficient)| (variable, (index, coefficient)))
        });
        let columns = Jagged::grouped(self.variables.len(), entries);
        let roles = self.roles(&columns);

        let (mut builder, mut names) = (Problem::builder(), Names::default());
        let mut declared = Vec::with_capacity(self.rows.len());
        for (row, &role) in self.rows.iter().zip(&roles) {
            declared.push(row.declare(role, &names.fresh(&row.name), &mut builder).map_err(at(row.at))?);
        }
        let mut terms = Vec::new();
        for (variable, column) in self.variables.iter().zip(columns.rows()) {
            terms.extend(column.iter().map(|&(row, coefficient)| match declared[row] {
                Named::Item(item) => item.into(),
                Named::Sum(sum) => sum.adding_decimal(coefficient),
            }));
            if !variable.is_ignored && !has_primary(column, &roles) {
                let own = builder.primary_between(names.fresh(&variable.name), 0..=1);
                terms.push(own.map_err(at(variable.at))?.into());
            }
            terms.extend(variable.cost.map(Term::decimal_cost));
            builder.option_or_ignored(terms.drain(..)).map_err(at(variable.at))?;
        }
        Ok(builder.build())
    }

    /// A search finds options only through primary items. A variable without one makes its at-most-one rows primary,
    /// because a search branches far better on items that options share than on an item for each.
    fn roles(&self, columns: &Jagged<(usize, Decimal)>) -> Vec<Role> {
        let natural = self.rows.iter().map(Row::role).collect_vec();
        let mut roles = natural.clone();
        for &(row, _) in columns.rows().filter(|column| !has_primary(column, &natural)).flatten() {
            if natural[row] == Role::Secondary {
                roles[row] = Role::Primary { low: 0, high: 1 };
            }
        }
        roles
    }
}

fn has_primary(column: &[(usize, Decimal)], roles: &[Role]) -> bool {
    column.iter().any(|&(row, _)| matches!(roles[row], Role::Primary { .. }))
}

impl Row {
    fn nonzero(&self) -> impl Iterator<Item = (usize, Decimal)> + Clone {
        self.terms.iter().copied().filter(|&(_, coefficient)| coefficient != Decimal::ZERO)
    }

    fn role(&self) -> Role {
        match self.times() {
            Some((0, 1)) => Role::Secondary,
            Some((low, high)) => Role::Primary { low, high },
            None => Role::Sum,
        }
    }

    /// How many of its variables may be 1, if that is all it says and some number will do.
    fn times(&self) -> Option<(u32, u32)> {
        let step = self.nonzero().next().map_or(Decimal::ONE, |(_, coefficient)| coefficient);
        if self.keeps_units || self.nonzero().any(|(_, coefficient)| coefficient != step) {
            return None;
        }
        let (low, high) = if step > Decimal::ZERO { (self.low, self.high) } else { (self.high, self.low) };
        let (step, most) = (step.scaled(limits::PLACES), i128::from(limits::MULTIPLICITY));
        let low = low.map_or(0, |low| Integer::div_ceil(&low.scaled(limits::PLACES), &step).max(0));
        let high =
            high.map_or(most, |high| Integer::div_floor(&high.scaled(limits::PLACES), &step).min(most));
        (low <= high).then_some((low as u32, high as u32))
    }

    fn declare(&self, role: Role, name: &str, builder: &mut ProblemBuilder) -> Result<Named> {
        match role {
            Role::Primary { low, high } => builder.primary_between(name, low..=high).map(Named::Item),
            Role::Secondary => builder.secondary(name).map(Named::Item),
            Role::Sum => {
                let (least, most) = (Decimal::from(-limits::SUM), Decimal::from(limits::SUM));
                let range = self.low.unwrap_or(least).max(least)..=self.high.unwrap_or(most).min(most);
                builder.decimal_sum(name, range).map(Named::Sum)
            }
        }
    }
}
