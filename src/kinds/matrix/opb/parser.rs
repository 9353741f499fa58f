//! The statements of an OPB file, read into a linear model.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::tokens::{literal, number_of, tokens};
use crate::error::{Error, ErrorKind, Result};
use crate::kinds::Sink;
use crate::kinds::matrix::linear::{Linear, Objective, Row, Variable};
use crate::limits;
use crate::problem::Decimal;
use crate::sorting::sort_by;
use crate::text::line::{byte_in, locate_word};

const FORM: &str = "write a constraint as in `+2 x1 -1 ~x2 >= 1 ;`, and an objective as in `min: +3 x1 ;`";

/// Distinct variables, ascending, each with a coefficient that is not 0.
type Terms = Vec<(usize, Decimal)>;

/// Every `&'a str` in it is a slice of `text`.
#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    linear: Linear,
    objective: Option<Objective>,
    variables: FxHashMap<&'a str, usize>,
    /// The format has no ranges, so `1:3|A` comes as two constraints. They make one row again by their equal terms.
    rows: FxHashMap<Terms, usize>,
    constraints: usize,
    notes: Vec<String>,
}

pub fn read(text: &str, sink: Sink) -> Result<()> {
    let mut parser = Parser { text, ..Parser::default() };
    let announced = announced_variables(text);
    if announced.is_none() && tokens(text).next().is_none() {
        return Ok(());
    }
    parser.declare_variables(announced)?;
    let mut statement = Vec::new();
    for token in tokens(text) {
        statement.push(token);
        if token == ";" {
            parser.take(&statement)?;
            statement.clear();
        }
    }
    if let Some(last) = statement.last() {
        return Err(parser.wrong(last, "the file stops before a `;`", "end each constraint with one"));
    }
    parser.linear.hand_over(parser.objective.unwrap_or_default(), text, parser.notes, sink)
}

/// The digits after `#variable=` in the opening comments.
fn announced_variables(text: &str) -> Option<&str> {
    let mut opening = text.lines().map(str::trim).take_while(|line| line.is_empty() || line.starts_with('*'));
    let word = opening.find_map(|line| line.split_once("#variable="))?.1.split_whitespace().next()?;
    word.bytes().all(|byte| byte.is_ascii_digit()).then_some(word)
}

impl<'a> Parser<'a> {
    fn wrong(&self, word: &str, message: &str, remedy: &str) -> Error {
        locate_word(self.text, Error::invalid(message, remedy), word)
    }

    /// `xN` is variable N, and one that no statement has is free. Other names are numbered as they appear.
    fn declare_variables(&mut self, announced: Option<&'a str>) -> Result<()> {
        let mut names = Vec::new();
        for (name, _) in tokens(self.text).filter_map(literal) {
            if let Entry::Vacant(entry) = self.variables.entry(name) {
                entry.insert(names.len());
                names.push(name);
            }
        }
        let variable = |name: String, at| Variable { name, at, ..Variable::default() };
        let Some(numbers) = names.iter().map(|name| number_of(name)).collect::<Option<Vec<_>>>() else {
            self.notes.push(
                "the variables are not all `x1`, `x2` and so on, so they are numbered as they appear"
                    .to_owned(),
            );
            self.linear.variables =
                names.iter().map(|&name| variable(name.to_owned(), byte_in(self.text, name))).collect();
            return Ok(());
        };
        let announced = announced.map(|digits| (digits.parse().unwrap_or(usize::MAX), digits));
        let highest = numbers.iter().copied().zip(names.iter().copied()).chain(announced).max();
        let Some((count, word)) = highest else { return Ok(()) };
        if count - names.len() > limits::UNUSED_VARIABLES {
            let error =
                Error::too_large("the number of variables that no statement has", limits::UNUSED_VARIABLES);
            return Err(locate_word(self.text, error, word));
        }
        self.linear.variables = (1..=count).map(|number| variable(format!("x{number}"), 0)).collect();
        for (name, number) in names.into_iter().zip(numbers) {
            self.variables.insert(name, number - 1);
            self.linear.variables[number - 1].at = byte_in(self.text, name);
        }
        Ok(())
    }

    /// It ends with its `;`.
    fn take(&mut self, statement: &[&'a str]) -> Result<()> {
        match *statement {
            [sense @ ("min:" | "max:"), ref terms @ .., _] => self.take_objective(sense, terms),
            [first, ..] if first == "soft:" || first.starts_with('[') => {
                let remedy =
                    "give each soft constraint a variable that breaks it, and put that in the objective";
                Err(self.wrong(first, &format!("`{first}` gives a soft constraint"), remedy))
            }
            [label, ref rest @ ..] if label.starts_with('@') => self.take_constraint(Some(&label[1..]), rest),
            _ => self.take_constraint(None, statement),
        }
    }

    fn take_objective(&mut self, sense: &str, words: &[&str]) -> Result<()> {
        if self.objective.is_some() {
            return Err(self.wrong(sense, "this is a second objective", "keep one"));
        }
        let (terms, constant) = self.expression(words)?;
        self.linear.variables.iter_mut().for_each(|variable| variable.cost = Some(Decimal::ZERO));
        terms.into_iter().for_each(|(variable, cost)| self.linear.variables[variable].cost = Some(cost));
        self.objective =
            Some(Objective { is_maximised: sense == "max:", constant, at: byte_in(self.text, sense) });
        Ok(())
    }

    fn take_constraint(&mut self, label: Option<&str>, statement: &[&str]) -> Result<()> {
        let [ref words @ .., relation @ (">=" | "=" | "<="), degree, _] = *statement else {
            return Err(self.wrong(
                statement[0],
                "this does not end in `>=`, `=` or `<=` and a number",
                FORM,
            ));
        };
        let (mut terms, constant) = self.expression(words)?;
        let bound = self.add(self.number(degree)?, constant.negated(), degree)?;
        let (mut low, mut high) = ((relation != "<=").then_some(bound), (relation != ">=").then_some(bound));
        if terms.first().is_some_and(|&(_, coefficient)| coefficient < Decimal::ZERO) {
            terms.iter_mut().for_each(|(_, coefficient)| *coefficient = coefficient.negated());
            (low, high) = (high.map(Decimal::negated), low.map(Decimal::negated));
        }
        self.constraints += 1;
        let rows = &mut self.linear.rows;
        if let Some(row) = self.rows.get(&terms).map(|&index| &mut rows[index]).filter(|_| label.is_none()) {
            let (low, high) = (row.low.max(low), row.high.into_iter().chain(high).min());
            if low.zip(high).is_none_or(|(low, high)| low <= high) {
                (row.low, row.high) = (low, high);
                return Ok(());
            }
        }
        self.rows.insert(terms.clone(), rows.len());
        let name = label.map_or_else(|| format!("c{}", self.constraints), str::to_owned);
        rows.push(Row { name, terms, low, high, keeps_units: false, at: byte_in(self.text, statement[0]) });
        Ok(())
    }

    /// The terms in plain variables, and the constant that is left over, since `~x` is 1 − `x`.
    fn expression(&self, mut words: &[&str]) -> Result<(Terms, Decimal)> {
        let (mut written, mut constant) = (Vec::new(), Decimal::ZERO);
        while let [first, rest @ ..] = words {
            let coefficient = self.number(first)?;
            let factors = rest.iter().map_while(|word| literal(word)).count();
            match rest.first().and_then(|word| literal(word)) {
                Some(_) if factors > 1 => {
                    let message = format!("`{} {}` is a product of variables", rest[0], rest[1]);
                    return Err(self.wrong(
                        rest[1],
                        &message,
                        "only linear terms are read; give each its coefficient",
                    ));
                }
                Some((name, false)) => written.push((self.variables[name], coefficient, first)),
                Some((name, true)) => {
                    written.push((self.variables[name], coefficient.negated(), first));
                    constant = self.add(constant, coefficient, first)?;
                }
                None if rest.is_empty() => constant = self.add(constant, coefficient, first)?,
                None => return Err(self.wrong(rest[0], &format!("`{}` is no variable", rest[0]), FORM)),
            }
            words = &rest[factors..];
        }
        sort_by(&mut written, |&(variable, ..)| variable);
        let mut terms = Terms::new();
        for same in written.chunk_by(|one, other| one.0 == other.0) {
            let total =
                same.iter().try_fold(Decimal::ZERO, |total, &(_, more, word)| self.add(total, more, word))?;
            terms.extend((total != Decimal::ZERO).then_some((same[0].0, total)));
        }
        Ok((terms, constant))
    }

    fn number(&self, word: &str) -> Result<Decimal> {
        word.parse().map_err(|error: Error| match error.kind() {
            ErrorKind::Invalid => self.wrong(word, error.message(), FORM),
            _ => locate_word(self.text, error, word),
        })
    }

    fn add(&self, one: Decimal, other: Decimal, word: &str) -> Result<Decimal> {
        let too_large = || Error::too_large("the number of digits in this total", limits::PLACES);
        one.plus(other).ok_or_else(|| locate_word(self.text, too_large(), word))
    }
}
