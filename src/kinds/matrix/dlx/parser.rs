//! The lines of a DLX file: the items, then the options.

use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::problem::{Decimal, Named, Problem, ProblemBuilder, Term, check_decoded};
use crate::text::line::Line;

#[derive(Default)]
pub struct Parser {
    builder: ProblemBuilder,
    has_items: bool,
    terms: Vec<Term>,
    /// The number of options that have no primary item, and the line of the first.
    ignored: Option<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Primary,
    Secondary,
    Sums,
}

impl Parser {
    /// Takes a line that is neither blank nor a comment.
    pub fn read(&mut self, line: Line) -> Result<()> {
        if std::mem::replace(&mut self.has_items, true) {
            self.read_option(line)
        } else {
            self.read_items(line)
        }
    }

    pub fn has_items(&self) -> bool {
        self.has_items
    }

    /// Whether a line starts with something that has been declared.
    pub fn starts_with_name(&self, text: &str) -> bool {
        let first = text.trim_start().split(|c: char| c.is_whitespace() || c == ':').next();
        first.is_some_and(|name| self.builder.find(name).is_some())
    }

    pub fn note(&self) -> Option<String> {
        self.ignored.map(|(options, line)| match options {
            1 => format!("the option on line {line} has no primary item and is ignored"),
            _ => format!("{options} options have no primary item and are ignored, the first on line {line}"),
        })
    }

    pub fn finish(self) -> Result<Problem> {
        let remedy = "name the items on the first line, then give one option a line";
        self.has_items
            .then(|| self.builder.build())
            .ok_or_else(|| Error::invalid("there are no items", remedy).at(1, 1))
    }

    fn read_items(&mut self, line: Line) -> Result<()> {
        let (mut section, has_one_bar) = (Section::Primary, line.text.matches('|').count() == 1);
        for word in line.text.split_whitespace().flat_map(|word| split_at_dividers(word, has_one_bar)) {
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
            (_, Some((_, ""))) => Err(Error::invalid(
                format!("`{word}` could be bounds, or an item before a dividing `|`"),
                "put the name right after bounds, as in `2|A`, and spaces around a dividing `|`",
            )),
            (Section::Primary, None) => self.builder.primary(word).map(drop),
            (Section::Primary, Some((bounds, name))) => {
                let remedy = "write `2|A` or `1:3|A`, and put spaces around a dividing `|`";
                let (low, high) = range(bounds, [0, limits::MULTIPLICITY.into()], "a whole number", remedy)?;
                let times = |bound: Decimal| match bound.to_i64() {
                    Some(..0) => {
                        Err(Error::invalid(format!("`{name}` has a negative bound"), "use 0 or more"))
                    }
                    Some(times) => Ok(u32::try_from(times).unwrap_or(u32::MAX)),
                    None => Err(Error::invalid(
                        format!("`{bound}` is not a whole number"),
                        "an item is covered a whole number of times; declare a sum after a second `|`",
                    )),
                };
                self.builder.primary_between(name, times(low)?..=times(high)?).map(drop)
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
                let (low, high) = range(bounds, [-limits::SUM, limits::SUM], "a number", remedy)?;
                self.builder.decimal_sum(name, low..=high).map(drop)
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
        self.builder.option_or_ignored(self.terms.iter().copied().inspect(|_| taken += 1)).map_err(
            |error| line.locate(error, line.text.split_whitespace().take(taken).last().unwrap_or(line.text)),
        )?;
        if !has_primary {
            self.ignored.get_or_insert((0, line.number)).0 += 1;
        }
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
            (Some(Named::Sum(sum)), amount) => Ok(sum.adding_decimal(number(
                amount.unwrap_or(word),
                "a number",
                &format!("write what the option adds, as in `{name}:6`"),
            )?)),
            (None, _) if word.starts_with('|') => {
                let remedy = "write a cost as `|17` or `|12.5`; a comment needs a line of its own";
                let bare = || Error::invalid("this `|` has no cost right after it", remedy);
                Ok(Term::decimal_cost(number(
                    Some(&word[1..]).filter(|cost| !cost.is_empty()).ok_or_else(bare)?,
                    "a number",
                    remedy,
                )?))
            }
            (None, _) if word.contains('|') => Err(Error::invalid(
                format!("unknown item `{name}`"),
                "put a space before a cost, as in `A B |17`",
            )),
            (None, _) => check_decoded(name).and(Err(Error::invalid(
                format!("unknown item `{name}`"),
                "declare it on the first line; a title or comment line must start with `|`",
            ))),
        }
    }
}

/// Parts a dividing bar from the names that it touches, as in `|x`, `B|` and `B|x`. A bar after a number
/// gives bounds instead, and `B|x` beside other bars is more likely mistyped bounds.
fn split_at_dividers(word: &str, has_one_bar: bool) -> impl Iterator<Item = &str> {
    let (leading, rest) = word.split_at(word.len() - word.trim_start_matches('|').len());
    let divider = rest
        .rfind('|')
        .filter(|&bar| (has_one_bar || bar + 1 == rest.len()) && rest[..bar].contains(char::is_alphabetic));
    let parts = divider.map_or([rest, "", ""], |bar| [&rest[..bar], &rest[bar..=bar], &rest[bar + 1..]]);
    leading.split_inclusive('|').chain(parts).filter(|part| !part.is_empty())
}

/// `2` or `1:3`. An end that is left out, as in `1:` or `:3`, is that of `widest`.
fn range(bounds: &str, widest: [i64; 2], expected: &str, remedy: &str) -> Result<(Decimal, Decimal)> {
    let (low, high) = bounds.split_once(':').unwrap_or((bounds, bounds));
    let end = |word: &str, open: i64| {
        if word.is_empty() { Ok(open.into()) } else { number(word, expected, remedy) }
    };
    Ok((end(low, widest[0])?, end(high, widest[1])?))
}

fn number(word: &str, expected: &str, remedy: &str) -> Result<Decimal> {
    word.parse().map_err(|error: Error| match error.kind() {
        ErrorKind::Invalid => Error::invalid(format!("`{word}` is not {expected}"), remedy),
        _ => error,
    })
}
