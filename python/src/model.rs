//! A puzzle of any kind with its matrix. It never changes, so searches share it.

use std::str::FromStr;
use std::sync::Arc;

use gavotte::{Encoded, Format, OptionId, Problem, Puzzle, Question, Reader, Request};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::matrix::mistake;

self_cell::self_cell!(
    pub struct Loaded {
        owner: Puzzle,
        #[covariant]
        dependent: Encoded,
    }
);

#[pyclass(frozen, module = "gavotte._core")]
pub struct Model {
    pub loaded: Arc<Loaded>,
    options: Vec<OptionId>,
}

/// Gives the puzzles and the warnings. The file's `extension`, with its dot, may tell the format.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "they are the flags of the command")]
pub fn read(
    py: Python,
    bytes: &[u8],
    extension: &str,
    format: Option<&str>,
    level: Option<&str>,
    size: Option<(usize, usize)>,
    cover: Option<&str>,
    leave: Vec<String>,
) -> PyResult<(Vec<Model>, Vec<String>)> {
    let format = parsed(format)?.or_else(|| Format::of_extension(format!("file{extension}")));
    let reader = format.into_iter().fold(Reader::new(), Reader::format);
    let reader = parsed(level)?.into_iter().fold(reader, Reader::level);
    let reader = parsed(cover)?.into_iter().fold(reader, Reader::cover);
    let reader = size.into_iter().fold(reader, |reader, (rows, columns)| reader.size(rows, columns));
    let reader = leave.iter().fold(reader, |reader, label| reader.leave(label));
    py.detach(|| {
        let contents = reader.read(bytes).map_err(mistake)?;
        Ok((contents.puzzles.into_iter().map(Model::new).collect(), contents.notes))
    })
}

fn parsed<T: FromStr<Err = gavotte::Error>>(name: Option<&str>) -> PyResult<Option<T>> {
    name.map(str::parse).transpose().map_err(mistake)
}

impl Model {
    pub fn new(puzzle: Puzzle) -> Self {
        let loaded = Loaded::new(puzzle, Puzzle::encode);
        Self { options: loaded.borrow_dependent().problem().options().collect(), loaded: Arc::new(loaded) }
    }

    fn encoded(&self) -> &Encoded<'_> {
        self.loaded.borrow_dependent()
    }

    fn problem(&self) -> &Problem {
        self.encoded().problem()
    }

    fn option(&self, index: usize) -> PyResult<OptionId> {
        self.options
            .get(index)
            .copied()
            .ok_or_else(|| PyValueError::new_err(format!("there is no option {index}")))
    }

    fn options(&self, indices: Vec<usize>) -> PyResult<Vec<OptionId>> {
        indices.into_iter().map(|index| self.option(index)).collect()
    }
}

#[pymethods]
impl Model {
    #[getter]
    fn title(&self) -> Option<String> {
        self.loaded.borrow_owner().title()
    }

    fn __len__(&self) -> usize {
        self.options.len()
    }

    /// Those of the items, and of the sums.
    fn names(&self) -> (Vec<&str>, Vec<&str>) {
        let problem = self.problem();
        let items = problem.items().map(|item| problem.item_name(item));
        (items.collect(), problem.sums().map(|sum| problem.sum_name(sum)).collect())
    }

    /// Its digits, in the user's units.
    fn cost(&self, indices: Vec<usize>) -> PyResult<Option<String>> {
        let cost = self.encoded().cost(&self.options(indices)?);
        Ok(cost.map(|cost| self.problem().in_cost_units(cost).to_string()))
    }

    /// What an option lays, as the JSON of a solution has it.
    fn laid(&self, index: usize) -> PyResult<String> {
        Ok(self.encoded().to_json(&[self.option(index)?]))
    }

    fn describe(&self, index: usize) -> PyResult<String> {
        Ok(self.encoded().describe(self.option(index)?))
    }

    /// What the file calls each option, if it names them.
    fn labels(&self) -> Option<Vec<&str>> {
        self.options.iter().map(|&option| self.problem().option_label(option)).collect()
    }

    fn is_matrix(&self) -> bool {
        matches!(self.loaded.borrow_owner(), Puzzle::Matrix(_))
    }

    fn to_dlx(&self) -> String {
        self.problem().to_string()
    }

    fn to_opb(&self, include: Vec<usize>, exclude: Vec<usize>) -> PyResult<String> {
        let mut request = Request::new(Question::Count);
        (request.with, request.without) = (&include, &exclude);
        Ok(self.loaded.borrow_owner().encode_assuming(&request).map_err(mistake)?.to_opb())
    }

    /// With a solution, or else unsolved.
    fn draw(&self, solution: Option<Vec<usize>>, as_svg: bool) -> PyResult<String> {
        let options = solution.map(|indices| self.options(indices)).transpose()?;
        let title = self.title().map(|title| title.replace(char::is_control, " "));
        Ok(match as_svg {
            true => self.encoded().figure(options.as_deref(), &title.unwrap_or_default()).into_svg(),
            false => {
                title.map(|title| title + "\n").unwrap_or_default()
                    + &self.encoded().to_text(options.as_deref())
            }
        })
    }
}
