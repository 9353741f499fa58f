//! A spreadsheet of options under a header of items. The header declares them, so one that no option covers still counts.

mod cells;
mod recognise;
mod sheet;
mod words;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use cells::{Notation, is_value, tick};
use sheet::{Record, Sheet};
use words::Bound;

use super::linear::{Linear, Row, Variable};
use super::{Cover, ignored_options};
use crate::error::{Error, Result};
use crate::kinds::{Puzzle, Reader, Sink, Syntax, hand_over};
use crate::problem::{Decimal, check_decoded};
use crate::text::Input;

pub const SYNTAX: Syntax = Syntax {
    takes_cover: true,
    is_unmistakable: recognise::has_costs,
    recognises: |input, _| recognise::is_table(input),
    if_misread: Some("if this is not a table of options, name the format with --input"),
    ..Syntax::new("table", "a spreadsheet of options under a header of items", read)
};

struct Table<'a> {
    sheet: &'a Sheet<'a>,
    label_column: Option<usize>,
    cost_column: Option<usize>,
    /// By column; `None` for labels, remarks and margins.
    rows: Vec<Option<Row>>,
    variables: Vec<Variable>,
    notation: Notation,
    notes: Vec<String>,
}

fn read(input: &mut Input, reader: &Reader, sink: Sink) -> Result<()> {
    let text = input.rest()?;
    let Some(sheet) = Sheet::read(&text)? else { return Ok(()) };
    let mut table = Table::under_header(&sheet)?;
    let (bounds, options): (Vec<_>, Vec<_>) =
        table.without_extras().into_iter().partition(|record| table.bound_in(record).is_some());
    for (column, cell) in bounds.iter().chain(&options).flat_map(|record| record.filled()) {
        if table.rows.get(column).is_some_and(Option::is_some) {
            table.notation.observe(cell);
        }
    }
    if let [only] = bounds[..] {
        table.refuse_if_a_name(only)?;
    }
    bounds.into_iter().try_for_each(|record| table.add_bounds(record))?;
    options.iter().try_for_each(|record| table.add_option(record))?;
    table.note_missing_costs(&options);

    let rows = table.finished_rows(reader.cover.unwrap_or_default());
    let linear = Linear { variables: table.variables, rows };
    let mut problem = linear.problem(&text)?;
    if table.label_column.is_some() {
        problem = problem.labelled(linear.variables.into_iter().map(|variable| variable.name));
    }
    let notes = table.notes.into_iter().chain(ignored_options(&problem, "option"));
    hand_over(notes, Puzzle::Matrix(Box::new(problem)), sink)
}

/// The first column that is mostly text. Failing that, labels may be numbers.
fn label_column(sheet: &Sheet) -> Option<usize> {
    let mut texts = vec![0; sheet.header.cells().count()];
    for (column, _) in sheet.body.iter().flat_map(Record::filled).filter(|(_, cell)| !is_value(cell)) {
        if let Some(count) = texts.get_mut(column) {
            *count += 1;
        }
    }
    let has_labels = |(name, texts): (&str, usize)| {
        2 * texts > sheet.body.len() && !words::is_cost(name) && !words::is_remark(name)
    };
    sheet.header.cells().zip(texts).position(has_labels).or_else(|| column_of_numbered_labels(sheet))
}

/// The first column in use, unless it has the costs or mostly ticks.
fn column_of_numbered_labels(sheet: &Sheet) -> Option<usize> {
    let records = sheet.body.iter().chain([&sheet.header]);
    let column = records.filter_map(|record| Some(record.filled().next()?.0)).min()?;
    let (name, mut cells) = (sheet.header.cell(column), sheet.body.iter().map(|record| record.cell(column)));
    let ticks = cells.clone().filter_map(tick).count();
    let has_labels =
        words::is_label(name) || 2 * ticks <= sheet.body.len() || cells.any(|cell| Bound::of(cell).is_some());
    (has_labels && !words::is_cost(name)).then_some(column)
}

impl<'a> Table<'a> {
    fn under_header(sheet: &'a Sheet<'a>) -> Result<Self> {
        let (header, label_column) = (&sheet.header, label_column(sheet));
        let (mut rows, mut cost_column, mut seen) = (Vec::new(), None, FxHashSet::default());
        for (column, name) in header.cells().enumerate() {
            if name.is_empty() || Some(column) == label_column || words::is_remark(name) {
                rows.push(None);
                continue;
            }
            let locate = |error| header.locate(sheet.text, column, error);
            check_decoded(name).map_err(locate)?;
            if !seen.insert(name) || (words::is_cost(name) && cost_column.replace(column).is_some()) {
                let message = format!("there are two columns named `{name}`");
                return Err(locate(Error::invalid(message, "give each its own name, all in one row")));
            }
            rows.push(Some(Row { name: name.to_owned(), at: header.at, ..Row::default() }));
        }
        if seen.len() == usize::from(cost_column.is_some()) {
            let remedy = "give each item a column, with commas, semicolons or tabs between them";
            return Err(header.locate(sheet.text, 0, Error::invalid("this header names no items", remedy)));
        }
        let (variables, notation) = (Vec::new(), Notation::new(sheet.delimiter));
        Ok(Self { sheet, label_column, cost_column, rows, variables, notation, notes: Vec::new() })
    }

    fn label(&self, record: &'a Record) -> &'a str {
        self.label_column.map_or("", |column| record.cell(column))
    }

    /// Somebody may be called Max, so a row with a tick other than a digit is an option, whatever its label.
    fn bound_in(&self, record: &'a Record) -> Option<Bound> {
        let is_ticked = |(_, cell): (usize, &str)| !cell.starts_with('1') && tick(cell) == Some(true);
        Bound::of(self.label(record)).filter(|_| !record.filled().any(is_ticked))
    }

    /// The body without the header repeated on a new page, and without rows of totals.
    fn without_extras(&mut self) -> Vec<&'a Record> {
        let header = self.sheet.header.filled().collect_vec();
        let body = self.sheet.body.iter().filter(|record| !record.filled().eq(header.iter().copied()));
        let (totals, others): (Vec<_>, _) = body.partition(|record| words::is_total(self.label(record)));
        if let Some(total) = totals.first() {
            self.notes.push(format!("the row `{}` is passed over, since it is no option", self.label(total)));
        }
        others
    }

    /// A row of ones and zeros for somebody called Max or Min would read just as well as bounds.
    fn refuse_if_a_name(&self, record: &'a Record) -> Result<()> {
        let label = self.label(record);
        let mut cells = record.filled().filter(|&(column, _)| Some(column) != self.cost_column).skip(1);
        if matches!(label, "Min" | "Max") && cells.all(|(_, cell)| tick(cell).is_some()) {
            let remedy = "write it in small letters for bounds, or tick it with `x` if it is an option";
            return Err(self.about_label(
                record,
                format!("the row `{label}` may be bounds or an option"),
                remedy,
            ));
        }
        Ok(())
    }

    fn about_label(&self, record: &Record, message: String, remedy: &str) -> Error {
        record.locate(self.sheet.text, self.label_column.unwrap_or(0), Error::invalid(message, remedy))
    }

    fn add_bounds(&mut self, record: &'a Record) -> Result<()> {
        let (bound, label) = (self.bound_in(record), self.label(record));
        for (column, cell) in record.filled().filter(|&(_, cell)| cell != "-") {
            let Some(Some(row)) = self.rows.get_mut(column) else { continue };
            let locate = |error| record.locate(self.sheet.text, column, error);
            let number = self.notation.number(cell).map_err(locate)?;
            let had_low = bound != Some(Bound::High) && row.low.replace(number).is_some();
            let had_high = bound != Some(Bound::Low) && row.high.replace(number).is_some();
            if had_low || had_high {
                let remedy = format!("keep one; if `{label}` is an option, give it another label");
                return Err(locate(Error::invalid(format!("`{}` has this bound already", row.name), remedy)));
            }
            if let Some((low, high)) = row.low.zip(row.high).filter(|(low, high)| low > high) {
                let message = format!("the min of `{}`, {low}, is above its max, {high}", row.name);
                return Err(locate(Error::invalid(message, "lower the one or raise the other")));
            }
        }
        Ok(())
    }

    fn add_option(&mut self, record: &'a Record) -> Result<()> {
        let (index, name) = (self.variables.len(), self.label(record));
        check_decoded(name).map_err(|error| record.locate(self.sheet.text, 0, error))?;
        if words::is_vague_bound(name) {
            let remedy = "label it `min`, `max` or `exactly`; if it is an option, give it another label";
            return Err(self.about_label(record, format!("the row `{name}` looks like bounds"), remedy));
        }
        let cost = self.cost_column.map(|_| Decimal::ZERO);
        let mut variable = Variable { name: name.to_owned(), cost, is_ignored: true, at: record.at };
        for (column, cell) in record.filled() {
            let Some(Some(row)) = self.rows.get_mut(column) else { continue };
            let locate = |error| record.locate(self.sheet.text, column, error);
            let number = self.notation.number(cell).map_err(locate)?;
            let has_bounds = row.low.or(row.high).is_some();
            if Some(column) == self.cost_column {
                variable.cost = Some(number);
            } else if number != Decimal::ZERO {
                if number != Decimal::ONE && !has_bounds {
                    return Err(locate(unbounded(&row.name, cell)));
                }
                row.keeps_units |= number != Decimal::ONE;
                row.terms.push((index, number));
                variable.is_ignored = false;
            }
        }
        self.variables.push(variable);
        Ok(())
    }

    /// A price that was forgotten would make its option the cheapest.
    fn note_missing_costs(&mut self, options: &[&Record]) {
        let Some(column) = self.cost_column else { return };
        let is_missing =
            |(record, option): (&&Record, &Variable)| record.cell(column).is_empty() && !option.is_ignored;
        if let Some(index) = options.iter().zip(&self.variables).position(is_missing) {
            self.notes.push(format!("an empty cost is read as 0, first in option {}", index + 1));
        }
    }

    /// A column without bounds is covered as `cover` says. Bounds on the costs make a budget.
    fn finished_rows(&mut self, cover: Cover) -> Vec<Row> {
        let mut rows = Vec::new();
        for (column, row) in std::mem::take(&mut self.rows).into_iter().enumerate() {
            let Some(mut row) = row else { continue };
            match (Some(column) == self.cost_column, row.low.or(row.high).is_some()) {
                (true, false) => continue,
                (true, true) => {
                    let options = self.variables.iter().enumerate().filter(|(_, option)| !option.is_ignored);
                    row.terms = options.filter_map(|(index, option)| Some((index, option.cost?))).collect();
                    row.keeps_units = true;
                }
                (false, false) => {
                    row.low = (cover != Cover::AtMost).then_some(Decimal::ONE);
                    row.high = (cover != Cover::AtLeast).then_some(Decimal::ONE);
                }
                (false, true) => {}
            }
            rows.push(row);
        }
        rows
    }
}

fn unbounded(column: &str, cell: &str) -> Error {
    Error::invalid(
        format!("`{column}` has the amount {cell}, but nothing says what it must add up to"),
        "give that in a row labelled `min` or `max`; or name the column `cost`, or start its name with `#` to pass over it",
    )
}
