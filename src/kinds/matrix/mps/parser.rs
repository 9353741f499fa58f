//! The sections of an MPS file, read into a linear model.

use rustc_hash::FxHashMap;

use super::bounds::Domain;
use super::fields::{self, Extended, Layout, Section};
use crate::error::{Error, Result};
use crate::kinds::Sink;
use crate::kinds::matrix::linear::{Linear, Objective, Row, Variable};
use crate::problem::Decimal;
use crate::text::line::{byte_in, lines, locate_in, locate_word};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Equal,
    AtMost,
    AtLeast,
}

/// What the name of a row stands for.
#[derive(Clone, Copy)]
enum Target {
    Objective,
    /// A further `N` row, which constrains nothing.
    Free,
    Row(usize),
}

/// What a row's bounds are worked out from, once all are known.
struct Sides {
    relation: Relation,
    right: Option<Extended>,
    range: Option<Extended>,
}

/// Every `&'a str` in it is a slice of `text`.
#[derive(Default)]
pub struct Parser<'a> {
    text: &'a str,
    linear: Linear,
    objective: Objective,
    objective_name: Option<&'a str>,
    targets: FxHashMap<&'a str, Target>,
    /// By row.
    sides: Vec<Sides>,
    variables: FxHashMap<&'a str, usize>,
    /// By variable.
    domains: Vec<Domain>,
    is_among_integers: bool,
    /// The name of the right-hand side, the ranges or the bounds that this section gives.
    set: Option<&'a str>,
}

impl<'a> Parser<'a> {
    pub fn read(text: &'a str, layout: Layout) -> Result<Self> {
        let (mut parser, mut section) = (Self { text, ..Self::default() }, None);
        let mut lines = lines(text).map(|line| line.text).filter(|line| !line.trim().is_empty());
        while section != Some(Section::End) {
            let Some(line) = lines.next() else {
                let end = text.trim_end().len();
                let error = Error::invalid("the file stops before `ENDATA`", "copy or save it again");
                return Err(locate_in(text, error, end..end));
            };
            if line.starts_with('*') {
                // PuLP says only here that it maximises.
                parser.objective.is_maximised |= line.trim_end() == "*SENSE:Maximize";
            } else if let Some((opened, rest)) = Section::opened_by(line) {
                (section, parser.set) = (Some(opened), None);
                parser.open(opened, line.trim(), rest)?;
            } else {
                parser.take(section, &layout.fields(line))?;
            }
        }
        // CPLEX has written quadratic terms in a second part.
        match lines.find(|line| !line.starts_with('*')) {
            Some(line) => {
                Err(parser.wrong(line.trim(), "there is more after `ENDATA`", "keep one linear model"))
            }
            None => Ok(parser),
        }
    }

    fn wrong(&self, word: &str, message: &str, remedy: &str) -> Error {
        locate_word(self.text, Error::invalid(message, remedy), word)
    }

    fn open(&mut self, section: Section, line: &str, rest: &'a str) -> Result<()> {
        match section {
            Section::Foreign(what) => Err(self.foreign(line, what)),
            Section::Sense | Section::ObjectiveName if !rest.is_empty() => {
                self.take(Some(section), &[rest.trim_end()])
            }
            _ => Ok(()),
        }
    }

    fn foreign(&self, word: &str, what: &str) -> Error {
        let remedy = "only linear rows over 0/1 variables are read; write it so, or use a general MIP solver";
        self.wrong(word, &format!("`{word}` gives {what}"), remedy)
    }

    /// There is at least one field.
    fn take(&mut self, section: Option<Section>, fields: &[&'a str]) -> Result<()> {
        let expected = match (section, fields) {
            (Some(Section::Sense), &[sense]) => return self.sense(sense),
            (Some(Section::ObjectiveName), &[name]) => {
                self.objective_name = Some(name);
                return Ok(());
            }
            (Some(Section::Rows), &[kind, name]) => return self.row(kind, name),
            (Some(Section::Columns), &[.., "'MARKER'", marker]) => return self.marker(marker),
            (Some(Section::Columns), [name, pairs @ ..]) if matches!(pairs.len(), 2 | 4) => {
                return self.column(name, pairs);
            }
            (Some(section @ (Section::RightSides | Section::Ranges)), _)
                if (2..=5).contains(&fields.len()) =>
            {
                let (set, pairs) = fields.split_at(fields.len() % 2);
                self.keep_to_set(set)?;
                return pairs.chunks(2).try_for_each(|pair| self.side(section, pair[0], pair[1]));
            }
            (Some(Section::Bounds), [kind, rest @ ..]) if (1..=3).contains(&rest.len()) => {
                return self.bound(kind, rest);
            }
            (Some(Section::Rows), _) => "a row is `N`, `E`, `L` or `G`, and a name",
            (Some(Section::Columns), _) => "give a variable, then one or two rows, each with a coefficient",
            (Some(Section::RightSides | Section::Ranges), _) => {
                "give a name, then one or two rows, each with a number"
            }
            (Some(Section::Bounds), _) => "give a kind of bound, a name, a variable and a number",
            _ => "start with `NAME` or `ROWS`, and a comment with `*`",
        };
        Err(self.wrong(fields[0], "this line cannot be read here", expected))
    }

    fn sense(&mut self, sense: &str) -> Result<()> {
        self.objective.is_maximised = match sense.to_ascii_uppercase().as_str() {
            "MAX" | "MAXIMIZE" | "MAXIMISE" => true,
            "MIN" | "MINIMIZE" | "MINIMISE" => false,
            _ => {
                return Err(self.wrong(sense, &format!("`{sense}` is no direction"), "write `MIN` or `MAX`"));
            }
        };
        Ok(())
    }

    fn row(&mut self, kind: &str, name: &'a str) -> Result<()> {
        let relation = match kind {
            "N" | "n" => None,
            "E" | "e" => Some(Relation::Equal),
            "L" | "l" => Some(Relation::AtMost),
            "G" | "g" => Some(Relation::AtLeast),
            _ => {
                return Err(self.wrong(
                    kind,
                    &format!("`{kind}` is no kind of row"),
                    "write `N`, `E`, `L` or `G`",
                ));
            }
        };
        let target = match relation {
            Some(relation) => {
                self.sides.push(Sides { relation, right: None, range: None });
                self.linear.rows.push(Row {
                    name: name.to_owned(),
                    at: byte_in(self.text, name),
                    ..Row::default()
                });
                Target::Row(self.sides.len() - 1)
            }
            None if *self.objective_name.get_or_insert(name) == name => Target::Objective,
            None => Target::Free,
        };
        match self.targets.insert(name, target) {
            Some(_) => Err(self.wrong(
                name,
                &format!("the row `{name}` is declared twice"),
                "give each its own name",
            )),
            None => Ok(()),
        }
    }

    fn target(&self, name: &str) -> Result<Target> {
        let unknown = || self.wrong(name, &format!("unknown row `{name}`"), "declare it under `ROWS`");
        self.targets.get(name).copied().ok_or_else(unknown)
    }

    fn marker(&mut self, marker: &str) -> Result<()> {
        self.is_among_integers = match marker {
            "'INTORG'" => true,
            "'INTEND'" => false,
            "'SOSORG'" => return Err(self.foreign(marker, "a special ordered set")),
            _ => {
                return Err(self.wrong(
                    marker,
                    &format!("unknown marker {marker}"),
                    "write 'INTORG' or 'INTEND'",
                ));
            }
        };
        Ok(())
    }

    fn column(&mut self, name: &'a str, pairs: &[&str]) -> Result<()> {
        if self.linear.variables.last().is_none_or(|latest| latest.name != name) {
            if self.variables.insert(name, self.domains.len()).is_some() {
                let message = format!("the variable `{name}` comes again after others");
                return Err(self.wrong(name, &message, "keep the lines of each variable together"));
            }
            let at = byte_in(self.text, name);
            self.linear.variables.push(Variable { name: name.to_owned(), at, ..Variable::default() });
            self.domains.push(Domain::new(self.is_among_integers));
        }
        let variable = self.domains.len() - 1;
        for pair in pairs.chunks(2) {
            let target = self.target(pair[0])?;
            let coefficient =
                fields::number(pair[1]).map_err(|error| locate_word(self.text, error, pair[1]))?;
            let is_repeated = match target {
                Target::Objective => self.linear.variables[variable].cost.replace(coefficient).is_some(),
                Target::Free => false,
                Target::Row(row) => {
                    let terms = &mut self.linear.rows[row].terms;
                    let latest = terms.last().map(|&(latest, _)| latest);
                    terms.push((variable, coefficient));
                    latest == Some(variable)
                }
            };
            if is_repeated {
                return Err(self.wrong(pair[0], &format!("`{name}` is in `{}` twice", pair[0]), "keep one"));
            }
        }
        Ok(())
    }

    /// A file may hold several right-hand sides for a solver to choose from, and nothing here says which.
    fn keep_to_set(&mut self, set: &[&'a str]) -> Result<()> {
        match set.first().map(|&name| (name, *self.set.get_or_insert(name))) {
            Some((name, first)) if name != first => Err(self.wrong(
                name,
                &format!("`{name}` is a second set, after `{first}`"),
                "keep one of them",
            )),
            _ => Ok(()),
        }
    }

    fn side(&mut self, section: Section, name: &str, number: &str) -> Result<()> {
        let locate = |error| locate_word(self.text, error, number);
        match (self.target(name)?, section) {
            (Target::Row(row), _) => {
                let sides = &mut self.sides[row];
                let side = if section == Section::Ranges { &mut sides.range } else { &mut sides.right };
                if side.replace(Extended::parse(number).map_err(locate)?).is_some() {
                    return Err(self.wrong(name, &format!("`{name}` is in this section twice"), "keep one"));
                }
            }
            // On the right of the equation, the constant has the other sign.
            (Target::Objective, Section::RightSides) => {
                self.objective.constant = fields::number(number).map_err(locate)?.negated();
                self.objective.at = byte_in(self.text, number);
            }
            _ => {}
        }
        Ok(())
    }

    /// The name of the set may be left out, and some programs write a value where none is needed.
    fn bound(&mut self, written: &str, rest: &[&'a str]) -> Result<()> {
        let kind = written.to_ascii_uppercase();
        let Some(takes_value) = Domain::takes_value(&kind) else {
            return Err(self.wrong(
                written,
                &format!("`{written}` is no kind of bound"),
                "write `BV`, `UP`, `LO` or `FX`",
            ));
        };
        let has_value = takes_value
            || rest.len() == 3
            || (rest.len() == 2
                && !self.variables.contains_key(rest[1])
                && self.variables.contains_key(rest[0]));
        let (names, value) = rest.split_at(rest.len() - usize::from(has_value));
        let Some((&name, set)) = names.split_last() else {
            return Err(self.wrong(written, "this bound has no value", "give a variable and a number"));
        };
        self.keep_to_set(set)?;
        let unknown =
            || self.wrong(name, &format!("unknown variable `{name}`"), "declare it under `COLUMNS`");
        let variable = *self.variables.get(name).ok_or_else(unknown)?;
        let value = value
            .first()
            .map(|word| Extended::parse(word).map_err(|error| locate_word(self.text, error, word)));
        let domain = &mut self.domains[variable];
        domain.bounded_at = Some(byte_in(self.text, name));
        domain.bound(&kind, value.transpose()?, name).map_err(|error| locate_word(self.text, error, name))
    }

    pub fn finish(mut self, sink: Sink) -> Result<()> {
        if let Some(name) =
            self.objective_name.filter(|name| !matches!(self.targets.get(name), Some(Target::Objective)))
        {
            return Err(self.wrong(
                name,
                &format!("the objective `{name}` is no `N` row"),
                "declare it under `ROWS`",
            ));
        }
        for (row, sides) in self.linear.rows.iter_mut().zip(&self.sides) {
            let span = row.at..row.at + row.name.len();
            (row.low, row.high) = sides.bounds().ok_or_else(|| {
                let message = format!("the bounds of `{}` are infinite, or have over 18 digits", row.name);
                locate_in(self.text, Error::invalid(message, "give it smaller ones"), span)
            })?;
        }
        for (index, domain) in self.domains.iter().enumerate() {
            let Variable { name, at, .. } = &self.linear.variables[index];
            let at = domain.bounded_at.unwrap_or(*at);
            let value =
                domain.fixed_value(name).map_err(|error| locate_in(self.text, error, at..at + name.len()))?;
            if let Some(is_one) = value {
                self.linear.fix(index, name.clone(), is_one, at);
            }
        }
        let unbounded = self.domains.iter().position(|domain| domain.bounded_at.is_none());
        let note = unbounded.map(|index| {
            format!(
                "integers without bounds, such as `{}`, are taken to be 0 or 1",
                self.linear.variables[index].name
            )
        });
        self.linear.hand_over(self.objective, self.text, Vec::from_iter(note), sink)
    }
}

impl Sides {
    /// The lower and the upper bound, each `None` if it is open. `None` if no number that can be held meets them.
    fn bounds(&self) -> Option<(Option<Decimal>, Option<Decimal>)> {
        let zero = Extended::Finite(Decimal::ZERO);
        let right = match (self.right.unwrap_or(zero), self.relation) {
            (Extended::Infinity, Relation::AtMost) | (Extended::MinusInfinity, Relation::AtLeast) => {
                return Some((None, None));
            }
            (right, _) => right.finite()?,
        };
        let (reaches_up, range) = match self.relation {
            Relation::Equal => (self.range.is_none_or(|range| range >= zero), self.range.or(Some(zero))),
            relation => (relation == Relation::AtLeast, self.range),
        };
        let width = range.and_then(Extended::finite).map(|range| range.max(range.negated()));
        let far = match width {
            Some(width) => Some(right.plus(if reaches_up { width } else { width.negated() })?),
            None => None,
        };
        Some(if reaches_up { (Some(right), far) } else { (far, Some(right)) })
    }
}
