//! A puzzle of any kind with its matrix. It never changes, so searches share it.

use std::sync::Arc;

use gavotte::domino::{self, Board};
use gavotte::packing::{self, Packing};
use gavotte::{
    BoardDrawing, Format, Level, MatrixDrawing, OptionId, PackingDrawing, Problem, Puzzle, Reader,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::matrix::mistake;

pub enum Encoded {
    Matrix(Box<Problem>),
    Board(Board, domino::Encoding),
    Packing(Packing, packing::Encoding),
}

#[pyclass(frozen, module = "gavotte._core")]
pub struct Model {
    pub encoded: Arc<Encoded>,
    options: Vec<OptionId>,
    #[pyo3(get)]
    title: Option<String>,
}

/// What an option lays.
#[derive(IntoPyObject)]
enum Laid {
    Bone([(usize, usize); 2], (u8, u8)),
    Piece(String, Vec<Vec<usize>>),
}

/// Gives the puzzles and the warnings.
#[pyfunction]
pub fn read(
    py: Python,
    bytes: &[u8],
    format: Option<&str>,
    level: Option<&str>,
    size: Option<(usize, usize)>,
) -> PyResult<(Vec<Model>, Vec<String>)> {
    let formats = [
        ("grid", Format::Grid),
        ("dlx", Format::Dlx),
        ("matrix", Format::Matrix),
        ("pips", Format::Pips),
        ("tatham", Format::Tatham),
        ("toml", Format::Toml),
        ("orlib", Format::Orlib),
    ];
    let levels = [("easy", Level::Easy), ("medium", Level::Medium), ("hard", Level::Hard)];
    let reader = named(&formats, format)?.into_iter().fold(Reader::new(), Reader::format);
    let reader = named(&levels, level)?.into_iter().fold(reader, Reader::level);
    let reader = size.into_iter().fold(reader, |reader, (rows, columns)| reader.size(rows, columns));
    py.detach(|| {
        let contents = reader.read(bytes).map_err(mistake)?;
        Ok((contents.puzzles.into_iter().map(Model::new).collect(), contents.notes))
    })
}

fn named<T: Copy>(choices: &[(&str, T)], name: Option<&str>) -> PyResult<Option<T>> {
    let Some(name) = name else { return Ok(None) };
    let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(name));
    found.map(|choice| Some(choice.1)).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        PyValueError::new_err(format!("{name:?} is none of {}", names.join(", ")))
    })
}

impl Encoded {
    pub fn problem(&self) -> &Problem {
        match self {
            Self::Matrix(problem) => problem,
            Self::Board(_, encoding) => encoding.problem(),
            Self::Packing(_, encoding) => encoding.problem(),
        }
    }
}

impl Model {
    pub fn new(puzzle: Puzzle) -> Self {
        let title = puzzle.title();
        let encoded = match puzzle {
            Puzzle::Matrix(problem) => Encoded::Matrix(problem),
            Puzzle::Board(board) => Encoded::Board(board.clone(), board.encode()),
            Puzzle::Packing(packing) => Encoded::Packing(packing.clone(), packing.encode()),
            _ => unreachable!("the package is built with the library that it knows"),
        };
        Self { options: encoded.problem().options().collect(), encoded: Arc::new(encoded), title }
    }

    pub fn options(&self, indices: &[usize]) -> PyResult<Vec<OptionId>> {
        let missing = |index| PyValueError::new_err(format!("there is no option {index}"));
        indices.iter().map(|&index| self.options.get(index).copied().ok_or_else(|| missing(index))).collect()
    }
}

#[pymethods]
impl Model {
    fn __len__(&self) -> usize {
        self.options.len()
    }

    /// Those of the items, and of the sums.
    fn names(&self) -> (Vec<&str>, Vec<&str>) {
        let problem = self.encoded.problem();
        let items = problem.items().map(|item| problem.item_name(item));
        (items.collect(), problem.sums().map(|sum| problem.sum_name(sum)).collect())
    }

    fn cost(&self, indices: Vec<usize>) -> PyResult<Option<i64>> {
        let (problem, options) = (self.encoded.problem(), self.options(&indices)?);
        Ok(problem.has_costs().then(|| problem.cost_of(&options)))
    }

    fn laid(&self, index: usize) -> PyResult<Option<Laid>> {
        let option = self.options(&[index])?;
        Ok(match &*self.encoded {
            Encoded::Matrix(_) => None,
            Encoded::Board(_, encoding) => encoding.decode(&option).pop().map(|bone| {
                Laid::Bone(bone.cells().map(|cell| (cell.row(), cell.column())), bone.pips().into())
            }),
            Encoded::Packing(packing, encoding) => encoding.decode(&option).pop().map(|piece| {
                let axes = if packing.layers() > 1 { 3 } else { 2 };
                let cells = piece
                    .cells()
                    .iter()
                    .map(|cell| [cell.row(), cell.column(), cell.layer()][..axes].to_vec());
                Laid::Piece(piece.name().to_owned(), cells.collect())
            }),
        })
    }

    fn is_matrix(&self) -> bool {
        matches!(*self.encoded, Encoded::Matrix(_))
    }

    fn to_dlx(&self) -> String {
        self.encoded.problem().to_string()
    }

    /// With a solution, or else with the tray.
    fn draw(&self, solution: Option<Vec<usize>>, as_svg: bool) -> PyResult<String> {
        let (is_bare, options) = (solution.is_none(), self.options(&solution.unwrap_or_default())?);
        let caption = &self.title.as_deref().unwrap_or_default().replace(char::is_control, " ");
        macro_rules! drawn {
            ($drawing:expr) => {
                Ok(if as_svg { $drawing.to_svg() } else { $drawing.to_text() })
            };
        }
        match &*self.encoded {
            Encoded::Matrix(problem) if is_bare => drawn!(MatrixDrawing::new(problem)),
            Encoded::Matrix(problem) => drawn!(MatrixDrawing::new(problem).solution(&options)),
            Encoded::Board(board, encoding) => {
                drawn!(
                    BoardDrawing::new(board).bones(&encoding.decode(&options)).caption(caption).tray(is_bare)
                )
            }
            Encoded::Packing(packing, encoding) => {
                drawn!(
                    PackingDrawing::new(packing)
                        .pieces(&encoding.decode(&options))
                        .caption(caption)
                        .tray(is_bare)
                )
            }
        }
    }
}
