//! Knuth's DLX format, with our sums after a second `|`. Writing then reading keeps the solutions.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::text::{Line, lines};
use crate::error::{Error, Result};
use crate::problem::{ItemId, Named, OptionId, Problem, ProblemBuilder, SumId, Term};

/// Reads a problem line by line.
#[derive(Default)]
pub struct Reader {
    builder: ProblemBuilder,
    has_items: bool,
    terms: Vec<Term>,
    /// The lines of the options that have no primary item.
    pub ignored: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Primary,
    Secondary,
    Sums,
}

impl Reader {
    pub fn read(&mut self, line: Line) -> Result<()> {
        match line.text.trim_start().chars().next() {
            None | Some('|') => Ok(()),
            _ if std::mem::replace(&mut self.has_items, true) => self.read_option(line),
            _ => self.read_items(line),
        }
    }

    pub fn finish(self) -> Result<Problem> {
        let remedy = "name the items on the first line, then give one option a line";
        self.has_items
            .then(|| self.builder.build())
            .ok_or_else(|| Error::invalid("there are no items", remedy).at(1, 1))
    }

    fn read_items(&mut self, line: Line) -> Result<()> {
        let mut section = Section::Primary;
        for word in line.text.split_whitespace() {
            let declared = match (word, section) {
                ("|", Section::Primary) => Ok(Section::Secondary),
                ("|", Section::Secondary) => Ok(Section::Sums),
                ("|", Section::Sums) => {
                    Err(Error::invalid("a third `|`", "write: primary items | secondary items | sums"))
                }
                _ => self.declare(word, section).map(|()| section),
            };
            section = declared.map_err(|error| line.locate(error, word))?;
        }
        Ok(())
    }

    fn declare(&mut self, word: &str, section: Section) -> Result<()> {
        match (section, word.split_once('|')) {
            (Section::Primary, None) => self.builder.primary(word).map(drop),
            (Section::Primary, Some((bounds, name))) => {
                let (low, high) =
                    range(bounds, "write `2|A` or `1:3|A`, and put spaces around a dividing `|`")?;
                let [low, high] = [low, high].map(|bound| u32::try_from(bound.min(u32::MAX.into())));
                let negative = |_| Error::invalid(format!("`{name}` has a negative bound"), "use 0 or more");
                self.builder.primary_between(name, low.map_err(negative)?..=high.map_err(negative)?).map(drop)
            }
            (Section::Secondary, None) => self.builder.secondary(word).map(drop),
            (Section::Secondary, Some(_)) => Err(Error::invalid(
                format!("the secondary item `{word}` has bounds"),
                "put it before the first `|`, or after a second `|` if it is a sum",
            )),
            (Section::Sums, split) => {
                let remedy = "write `13|row` or `-1:13|row`";
                let (bounds, name) =
                    split.ok_or_else(|| Error::invalid(format!("the sum `{word}` has no range"), remedy))?;
                let (low, high) = range(bounds, remedy)?;
                self.builder.sum(name, low..=high).map(drop)
            }
        }
    }

    fn read_option(&mut self, line: Line) -> Result<()> {
        self.terms.clear();
        let mut has_primary = false;
        for word in line.text.split_whitespace() {
            let term = self.term(word, &mut has_primary).map_err(|error| line.locate(error, word))?;
            self.terms.push(term);
        }
        // The builder stops at the term that it refuses, which tells the column.
        let mut taken = 0;
        self.builder.option(self.terms.iter().copied().inspect(|_| taken += 1)).map_err(|error| {
            line.locate(error, line.text.split_whitespace().take(taken).last().unwrap_or(line.text))
        })?;
        self.ignored.extend((!has_primary).then_some(line.number));
        Ok(())
    }

    fn term(&mut self, word: &str, has_primary: &mut bool) -> Result<Term> {
        let (name, suffix) = match word.bytes().position(|byte| byte == b':') {
            Some(colon) => (&word[..colon], Some(&word[colon + 1..])),
            None => (word, None),
        };
        match (self.builder.find(name), suffix) {
            (Some(Named::Item(item)), None) => {
                *has_primary |= self.builder.is_primary(item);
                Ok(item.into())
            }
            (Some(Named::Item(_)), Some("")) => {
                Err(Error::invalid(format!("`{word}` has no colour"), "add one, or drop the `:`"))
            }
            (Some(Named::Item(item)), Some(colour)) => Ok(item.coloured(self.builder.colour_named(colour)?)),
            (Some(Named::Sum(sum)), amount) => Ok(sum.adding(number(
                amount.unwrap_or(word),
                &format!("write what the option adds, as in `{name}:6`"),
            )?)),
            (None, _) if word.starts_with('|') => Err(Error::invalid(
                format!("cost marks such as `{word}` are not supported"),
                "remove it; a comment needs a line of its own",
            )),
            (None, _) => Err(Error::invalid(
                format!("unknown item `{name}`"),
                "declare it on the first line; a title or comment line must start with `|`",
            )),
        }
    }
}

fn range(bounds: &str, remedy: &str) -> Result<(i64, i64)> {
    let (low, high) = bounds.split_once(':').unwrap_or((bounds, bounds));
    Ok((number(low, remedy)?, number(high, remedy)?))
}

fn number(word: &str, remedy: &str) -> Result<i64> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    word.parse().or_else(|error: std::num::ParseIntError| match error.kind() {
        // The builder knows the limits, and refuses these.
        PosOverflow => Ok(i64::MAX),
        NegOverflow => Ok(i64::MIN),
        _ => Err(Error::invalid(format!("`{word}` is not a whole number"), remedy)),
    })
}

/// Reads Knuth's DLX format. Errors have a [position](Error::position).
impl FromStr for Problem {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut reader = Reader::default();
        lines(text).try_for_each(|line| reader.read(line))?;
        reader.finish()
    }
}

/// Writes Knuth's DLX format.
impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut head = self.primary_items().map(|item| self.declaration(item)).collect_vec();
        // The format has no empty lines and no line without a primary item; one never covered stands in.
        let is_blank = |option| self.entries(option).is_empty() && self.amounts(option).is_empty();
        let filler = (head.is_empty() || self.options().any(is_blank)).then(|| self.unused_name());
        head.extend(filler.iter().map(|name| bounded(0, 0, name)));
        if self.has_sums() || self.secondary_items().next().is_some() {
            head.push("|".to_owned());
            head.extend(self.secondary_items().map(|item| self.item_name(item).to_owned()));
        }
        head.extend(self.has_sums().then(|| "|".to_owned()));
        head.extend(self.sums().map(|sum| self.sum_declaration(sum)));
        writeln!(out, "{}", head.join(" "))?;
        self.options().try_for_each(|option| match filler.as_ref().filter(|_| is_blank(option)) {
            Some(name) => writeln!(out, "{name}"),
            None => writeln!(out, "{}", self.describe(option)),
        })
    }
}

impl Problem {
    /// An option as its line in the DLX format.
    ///
    /// # Panics
    /// If this problem has no such option.
    pub fn describe(&self, option: OptionId) -> String {
        let entries = self.entries(option).iter().map(|entry| match entry.colour() {
            Some(colour) => format!("{}:{}", self.item_name(entry.item), self.colour_name(colour)),
            None => self.item_name(entry.item).to_owned(),
        });
        entries
            .chain(
                self.amounts(option)
                    .iter()
                    .map(|amount| format!("{}:{}", self.sum_name(amount.sum), amount.value)),
            )
            .join(" ")
    }

    /// An item as the first line of the DLX format declares it.
    pub(crate) fn declaration(&self, id: ItemId) -> String {
        match (self.item(id), self.item_name(id)) {
            (item, name) if item.is_bounded() => bounded(item.low.into(), item.high.into(), name),
            (_, name) => name.to_owned(),
        }
    }

    pub(crate) fn sum_declaration(&self, sum: SumId) -> String {
        bounded(self.range(sum).low, self.range(sum).high, self.sum_name(sum))
    }

    fn unused_name(&self) -> String {
        let names =
            self.items().map(|item| self.item_name(item)).chain(self.sums().map(|sum| self.sum_name(sum)));
        let longest = names.filter(|name| name.starts_with("never")).map(str::len).max();
        format!("{:_<1$}", "never", longest.map_or(0, |length| length + 1))
    }
}

fn bounded(low: i64, high: i64, name: &str) -> String {
    if low == high { format!("{low}|{name}") } else { format!("{low}:{high}|{name}") }
}
