//! A problem as a table with named rows and columns, or as a density picture if it is too large for that.

use std::fmt::Write;

use itertools::Itertools;

use super::svg;
use crate::error::printable;
use crate::problem::{OptionId, Problem};
use crate::text::vocabulary::Vocabulary;
use crate::text::words::{counted, shortened};

/// A problem's matrix, as a table or as SVG: with every name if it is small, else as a picture of its
/// density. The look may change between releases.
///
/// ```
/// use gavotte::{MatrixDrawing, Problem, Solver};
///
/// let problem: Problem = "A B\nA\nA B".parse()?;
/// let solution = Solver::new(&problem).first()?.expect("it has one");
/// let drawing = MatrixDrawing::new(&problem).solution(&solution);
/// assert!(drawing.to_text().contains("* 2 │ 1 1"));
/// assert!(drawing.to_svg().starts_with("<svg"));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct MatrixDrawing<'a> {
    problem: &'a Problem,
    words: Option<&'a dyn Vocabulary>,
    /// Ascending.
    pub(super) solution: Option<Vec<OptionId>>,
}

/// Primary items come first, then secondary ones, then sums.
pub(super) struct Column {
    pub name: String,
    pub section: usize,
}

const MOST_COLUMNS: usize = 120;
const MOST_ROWS: usize = 200;

impl<'a> MatrixDrawing<'a> {
    /// The matrix of a problem.
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, words: None, solution: None }
    }

    /// The matrix of a puzzle, with the rows named in its words.
    pub(crate) fn of_words(words: &'a dyn Vocabulary) -> Self {
        Self { words: Some(words), ..Self::new(words.problem()) }
    }

    /// Marks the rows of these options, given in any order.
    pub fn solution(self, options: &[OptionId]) -> Self {
        Self { solution: Some(options.iter().copied().sorted_unstable().collect()), ..self }
    }

    /// A whole SVG document.
    pub fn to_svg(&self) -> String {
        svg::matrix::figure(self).into_svg()
    }

    pub(super) fn width(&self) -> usize {
        self.problem.items().len() + self.problem.sums().len()
    }

    pub(super) fn is_legible(&self) -> bool {
        self.width() <= MOST_COLUMNS && self.problem.options().len() <= MOST_ROWS
    }

    pub(super) fn is_chosen(&self, option: OptionId) -> bool {
        self.solution.as_ref().is_some_and(|solution| solution.binary_search(&option).is_ok())
    }

    pub(crate) fn summary(&self) -> String {
        let problem = self.problem;
        let kinds = [
            (problem.primary_items().count(), "primary item"),
            (problem.secondary_items().count(), "secondary item"),
            (problem.sums().len(), "sum"),
        ];
        let columns = kinds.iter().filter(|kind| kind.0 > 0).map(|(count, noun)| counted(count, noun));
        columns.chain([counted(problem.options().len(), "option")]).join(", ")
    }

    pub(super) fn columns(&self) -> Vec<Column> {
        let problem = self.problem;
        let items = problem
            .primary_items()
            .map(|item| (item, 0))
            .chain(problem.secondary_items().map(|item| (item, 1)));
        let items = items.map(|(item, section)| Column { name: problem.declaration(item), section });
        items
            .chain(problem.sums().map(|sum| Column { name: problem.sum_declaration(sum), section: 2 }))
            .collect()
    }

    /// Each option's entries: the column, and the colour or the amount if it is more than a plain 1.
    pub(super) fn rows(&self) -> impl Iterator<Item = (OptionId, Vec<(usize, Option<String>)>)> {
        let problem = self.problem;
        let mut places = vec![0; problem.items().len()];
        problem
            .primary_items()
            .chain(problem.secondary_items())
            .enumerate()
            .for_each(|(place, item)| places[item.index()] = place);
        problem.options().map(move |option| {
            let colour = |colour| shortened(problem.colour_name(colour));
            let entries = problem
                .entries(option)
                .iter()
                .map(|entry| (places[entry.item.index()], entry.colour().map(colour)));
            let amounts = problem.amounts_of(option).map(|(sum, amount)| {
                (places.len() + sum.index(), Some(format!("{:+}", problem.in_sum_units(sum, amount))))
            });
            (option, entries.chain(amounts).collect())
        })
    }

    pub(super) fn row_name(&self, option: OptionId) -> String {
        let label = self.problem.option_label(option).map(|label| printable(&shortened(label)));
        label.or_else(|| Some(self.words?.row_name(option))).unwrap_or_default()
    }

    /// The share of 1s in each block of a grid of at most this size, and whether each band has a chosen row.
    pub(super) fn density(&self, most_rows: usize, most_columns: usize) -> Vec<(Vec<f64>, bool)> {
        let options = self.problem.options().len();
        let (tall, wide) = (options.div_ceil(most_rows).max(1), self.width().div_ceil(most_columns).max(1));
        let mut bands = vec![(vec![0.0; self.width().div_ceil(wide)], false); options.div_ceil(tall)];
        for (option, entries) in self.rows() {
            let (blocks, is_chosen) = &mut bands[option.index() / tall];
            entries.iter().for_each(|(column, _)| blocks[column / wide] += 1.0);
            *is_chosen |= self.is_chosen(option);
        }
        let fullest = bands.iter().flat_map(|(blocks, _)| blocks).copied().fold(1.0, f64::max);
        bands.iter_mut().flat_map(|(blocks, _)| blocks).for_each(|block| *block /= fullest);
        bands
    }

    /// Lines of text for a font of fixed width.
    pub fn to_text(&self) -> String {
        let mut lines = vec![self.summary()];
        lines.extend(if self.is_legible() { self.named_lines() } else { self.density_lines() });
        lines.extend(self.solution.as_ref().map(|_| "* marks the rows of one solution".to_owned()));
        lines.iter().fold(String::new(), |text, line| text + line.trim_end() + "\n")
    }

    fn density_lines(&self) -> Vec<String> {
        let shade = |share: &f64| [' ', '░', '▒', '▓', '█'][(share * 4.0).ceil() as usize];
        let band = |(blocks, is_chosen): &(Vec<f64>, bool)| {
            format!("{} │{}│", mark(*is_chosen), blocks.iter().map(shade).collect::<String>())
        };
        self.density(48, 96).iter().map(band).collect()
    }

    /// Names run down the page, so that a column is as narrow as its entries.
    fn named_lines(&self) -> Vec<String> {
        let (columns, rows) = (self.columns(), self.rows().collect_vec());
        let mut widths = vec![1; columns.len()];
        for (column, text) in rows.iter().flat_map(|(_, entries)| entries) {
            widths[*column] = text.as_ref().map_or(1, |text| text.chars().count()).max(widths[*column]);
        }
        let digits = rows.len().to_string().len();
        let label = |option: OptionId| {
            format!(
                "{} {:digits$} {}",
                mark(self.is_chosen(option)),
                option.index() + 1,
                self.row_name(option)
            )
        };
        let margin =
            rows.iter().map(|&(option, _)| label(option).trim_end().chars().count()).max().unwrap_or(0);
        let line = |label: &str, entry: &dyn Fn(usize) -> String| {
            (0..columns.len()).fold(format!("{:margin$}", label.trim_end()), |mut line, column| {
                let divider = if column == 0 || columns[column - 1].section != columns[column].section {
                    " │"
                } else {
                    ""
                };
                let _ = write!(line, "{divider} {:>1$}", entry(column), widths[column]);
                line
            })
        };
        let height = columns.iter().map(|column| column.name.chars().count()).max().unwrap_or(0).min(24);
        let heading = (0..height).rev().map(|above| {
            line("", &|column| {
                let name = columns[column].name.chars().take(height).collect_vec();
                name.iter().rev().nth(above).map_or(String::new(), |&letter| letter.to_string())
            })
        });
        let body = rows.iter().map(|(option, entries)| {
            let entry = |column| {
                entries
                    .iter()
                    .find(|entry| entry.0 == column)
                    .map_or("·", |entry| entry.1.as_deref().unwrap_or("1"))
            };
            line(&label(*option), &|column| entry(column).to_owned())
        });
        heading.chain(body).collect()
    }
}

fn mark(is_chosen: bool) -> char {
    if is_chosen { '*' } else { ' ' }
}
