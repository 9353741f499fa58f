//! A problem from Python's values. Items, sums and colours are whatever a `dict` can tell apart.

use std::collections::HashSet;

use gavotte::{ColourId, Decimal, ItemId, ProblemBuilder, Puzzle, SumId, Term};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};

use crate::model::Model;

type Value<'py> = Bound<'py, PyAny>;
/// How often a primary item is covered; a secondary item has none.
type Times = Option<(u32, u32)>;
/// An option's colours and amounts, each a list of pairs, and its cost.
type Extras<'py> = (Vec<(Value<'py>, Value<'py>)>, Vec<(Value<'py>, Number)>, Option<Number>);

/// A cost, an amount or a bound of a sum: an `int`, or the text of a decimal.
#[derive(Clone, Copy)]
struct Number(Decimal);

impl FromPyObject<'_, '_> for Number {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.cast::<PyString>() {
            Ok(text) => text.to_cow()?.parse().map(Self).map_err(mistake),
            Err(_) => Ok(Self(value.extract::<i64>()?.into())),
        }
    }
}

const OPTIONS_BETWEEN_SIGNALS: usize = 1 << 14;

/// What the library calls the Python values of one kind.
struct Ids<'py, Id> {
    places: Bound<'py, PyDict>,
    ids: Vec<Id>,
}

struct Builder<'py> {
    builder: ProblemBuilder,
    items: Ids<'py, ItemId>,
    sums: Ids<'py, SumId>,
    colours: Ids<'py, ColourId>,
    /// Those given so far; `None` if nothing gets one.
    names: Option<HashSet<String>>,
    /// By item.
    is_primary: Vec<bool>,
    terms: Vec<Term>,
}

/// Gives the model, its items in their order, and the options that it leaves out for want of a primary item.
/// `inferred` is what an undeclared item is: "primary", "secondary", or if `None` a mistake.
#[pyfunction]
pub fn build<'py>(
    items: &Bound<'py, PyDict>,
    sums: &Bound<'py, PyDict>,
    options: &Value<'py>,
    extras: &Bound<'py, PyDict>,
    inferred: Option<&str>,
    describe: &Value<'py>,
    is_named: bool,
) -> PyResult<(Model, Bound<'py, PyList>, Vec<usize>)> {
    let py = items.py();
    let mut builder = Builder {
        builder: ProblemBuilder::default(),
        items: Ids::new(py),
        sums: Ids::new(py),
        colours: Ids::new(py),
        names: is_named.then(HashSet::new),
        is_primary: Vec::new(),
        terms: Vec::new(),
    };
    for (item, times) in items {
        let declared = times.extract().and_then(|times| builder.item(&item, times));
        declared.map_err(|error| blame(error, || Ok(format!("item {}", item.repr()?)), py))?;
    }
    for (sum, range) in sums {
        let declared = range.extract().and_then(|range| builder.sum(&sum, range));
        declared.map_err(|error| blame(error, || Ok(format!("sum {}", sum.repr()?)), py))?;
    }
    let inferred = inferred.map(|kind| (kind == "primary").then_some((1, 1)));
    let mut left_out = Vec::new();
    for (index, option) in options.try_iter()?.enumerate() {
        if index % OPTIONS_BETWEEN_SIGNALS == 0 {
            py.check_signals()?;
        }
        let (option, extras) = (option?, extras.get_item(index)?);
        let extras = extras.map_or(Ok(Extras::default()), |extras| extras.extract());
        let added = extras.and_then(|extras| builder.option(&option, extras, inferred));
        if !added.map_err(|error| blame(error, || describe.call1((index,))?.extract(), py))? {
            left_out.push(index);
        }
    }
    Ok((Model::new(Puzzle::Matrix(Box::new(builder.builder.build()))), builder.items.places.keys(), left_out))
}

/// A value of the wrong type or size is a mistake in the problem too.
fn blame(error: PyErr, culprit: impl FnOnce() -> PyResult<String>, py: Python) -> PyErr {
    let is_mistake = error.is_instance_of::<PyValueError>(py)
        || error.is_instance_of::<PyTypeError>(py)
        || error.is_instance_of::<PyOverflowError>(py);
    match is_mistake.then(culprit) {
        Some(Ok(culprit)) => PyValueError::new_err(format!("{culprit}: {}", error.value(py))),
        _ => error,
    }
}

pub fn mistake(error: gavotte::Error) -> PyErr {
    let remedy = error.remedy().map(|remedy| format!("; {remedy}")).unwrap_or_default();
    let place = error.position().map(|(line, column)| format!("line {line}, column {column}: "));
    PyValueError::new_err(format!("{}{}{remedy}", place.unwrap_or_default(), error.message()))
}

impl<'py, Id: Copy> Ids<'py, Id> {
    fn new(py: Python<'py>) -> Self {
        Self { places: PyDict::new(py), ids: Vec::new() }
    }

    fn get(&self, value: &Value<'py>) -> PyResult<Option<Id>> {
        self.places.get_item(value)?.map(|place| Ok(self.ids[place.extract::<usize>()?])).transpose()
    }

    fn insert(&mut self, value: &Value<'py>, id: Result<Id, gavotte::Error>) -> PyResult<Id> {
        let id = id.map_err(mistake)?;
        self.places.set_item(value, self.ids.len())?;
        self.ids.push(id);
        Ok(id)
    }
}

impl<'py> Builder<'py> {
    /// A word for the value that DLX takes and that nothing else has, such as `shift_3` for `("shift", 3)`.
    fn name(&mut self, value: &Value<'py>) -> PyResult<Option<String>> {
        let Some(names) = &mut self.names else { return Ok(None) };
        let parts =
            value.cast::<PyTuple>().map_or_else(|_| vec![value.clone()], |tuple| tuple.iter().collect());
        let parts = parts.iter().map(|part| Ok(part.str()?.to_string_lossy().into_owned()));
        let is_fit = |c: char| c.is_alphanumeric() || "+-.,=<>()".contains(c);
        let mut name = parts.collect::<PyResult<Vec<_>>>()?.join("_").replace(|c| !is_fit(c), "_");
        while name.is_empty() || !names.insert(name.clone()) {
            name = format!("{name}~{}", names.len());
        }
        Ok(Some(name))
    }

    fn item(&mut self, item: &Value<'py>, times: Times) -> PyResult<ItemId> {
        let id = match (self.name(item)?, times) {
            (Some(name), Some((low, high))) => self.builder.primary_between(name, low..=high),
            (Some(name), None) => self.builder.secondary(name),
            (None, Some((low, high))) => self.builder.unnamed_primary_between(low..=high),
            (None, None) => self.builder.unnamed_secondary(),
        };
        self.is_primary.push(times.is_some());
        self.items.insert(item, id)
    }

    fn sum(&mut self, sum: &Value<'py>, (Number(low), Number(high)): (Number, Number)) -> PyResult<SumId> {
        let id = match self.name(sum)? {
            Some(name) => self.builder.decimal_sum(name, low..=high),
            None => self.builder.unnamed_decimal_sum(low..=high),
        };
        self.sums.insert(sum, id)
    }

    fn item_or_inferred(&mut self, item: &Value<'py>, inferred: Option<Times>) -> PyResult<ItemId> {
        match (self.items.get(item)?, inferred) {
            (Some(id), _) => Ok(id),
            (None, Some(times)) => self.item(item, times),
            (None, None) => {
                Err(PyValueError::new_err(format!("{} is neither primary nor secondary", item.repr()?)))
            }
        }
    }

    fn colour(&mut self, colour: &Value<'py>) -> PyResult<ColourId> {
        if let Some(id) = self.colours.get(colour)? {
            return Ok(id);
        }
        let id = match self.name(colour)? {
            Some(name) => self.builder.colour(name),
            None => self.builder.unnamed_colour(),
        };
        self.colours.insert(colour, id)
    }

    /// False if it has no primary item, and so is left out.
    fn option(
        &mut self,
        items: &Value<'py>,
        (colours, amounts, cost): Extras<'py>,
        inferred: Option<Times>,
    ) -> PyResult<bool> {
        let mut has_primary = false;
        self.terms.clear();
        for item in items.try_iter()? {
            let item = self.item_or_inferred(&item?, inferred)?;
            has_primary |= self.is_primary[item.index()];
            self.terms.push(item.into());
        }
        for (item, colour) in &colours {
            let (item, colour) = (self.item_or_inferred(item, None)?, self.colour(colour)?);
            has_primary |= self.is_primary[item.index()];
            self.terms.push(item.coloured(colour));
        }
        for (sum, amount) in &amounts {
            let Some(id) = self.sums.get(sum)? else {
                return Err(PyValueError::new_err(format!(
                    "{} is no sum; declare it with `sum`",
                    sum.repr()?
                )));
            };
            self.terms.push(id.adding_decimal(amount.0));
        }
        if has_primary {
            self.terms.extend(cost.map(|cost| Term::decimal_cost(cost.0)));
            self.builder.option(self.terms.drain(..)).map_err(mistake)?;
        }
        Ok(has_primary)
    }
}
