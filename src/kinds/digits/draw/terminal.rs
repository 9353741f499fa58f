//! A grid in a terminal. Lines run around its cages, or else its boxes; with both, the boxes' lines inside a cage are dotted.

use anstyle::Style;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Scene;
use crate::digits::Cell;
use crate::digits::region::Region;
use crate::draw::outline::{Outline, Owner, colour, painted};
use crate::error::printable;

/// Characters with their styles, in a line for each border and each row.
struct Canvas {
    lines: Vec<Vec<(char, Style)>>,
    /// Of a cell, between its walls.
    width: usize,
    /// The rows and the columns before the grid.
    margins: (usize, usize),
}

impl Canvas {
    /// The line and the column of a cell's top left corner.
    fn corner(&self, cell: Cell) -> (usize, usize) {
        (2 * (cell.row() + self.margins.0), (self.width + 1) * (cell.column() + self.margins.1))
    }

    fn write(&mut self, line: usize, column: usize, text: &str, style: Style) {
        self.lines[line][column..].iter_mut().zip(text.chars()).for_each(|(own, c)| *own = (c, style));
    }

    fn write_where_blank(&mut self, line: usize, column: usize, text: &str) {
        if self.lines[line][column].0 == ' ' {
            self.write(line, column, text, Style::new().dimmed());
        }
    }

    /// Drops the borders that part nothing.
    fn tighten(&mut self) {
        let is_idle = |column: usize| self.lines.iter().all(|line| matches!(line[column].0, ' ' | '─'));
        let idle = (0..self.lines[0].len())
            .map(|column| column % (self.width + 1) == 0 && is_idle(column))
            .collect_vec();
        for line in &mut self.lines {
            let mut columns = 0..;
            line.retain(|_| {
                columns.next().is_some_and(|column| !idle[column] && idle.get(column + 1) != Some(&true))
            });
        }
        self.lines.retain(|line| line.iter().any(|(c, _)| !matches!(c, ' ' | '│')));
    }
}

/// By position: the place of the region that has it.
fn owners(scene: &Scene, regions: &[&Region]) -> impl Fn(Cell) -> Owner + use<> {
    let frame = scene.grid.frame.clone();
    let mut owners = vec![Owner::Bare; frame.is_hole.len()];
    for (place, region) in regions.iter().enumerate() {
        region.cells.iter().for_each(|&cell| owners[frame.position(cell)] = Owner::Laid(place));
    }
    move |cell| if frame.has(cell) { owners[frame.position(cell)] } else { Owner::Outside }
}

pub fn draw(scene: &Scene, has_colour: bool) -> String {
    let (frame, margins) = (&*scene.grid.frame, scene.margins());
    // By the square before a run, counted with the margins: the numbers down and across.
    let mut run_clues = FxHashMap::<_, [&str; 2]>::default();
    for clue in &scene.run_clues {
        let (row, column) = (clue.first.row() + margins.0, clue.first.column() + margins.1);
        let square = if clue.is_across { (row, column - 1) } else { (row - 1, column) };
        run_clues.entry(square).or_default()[usize::from(clue.is_across)] = &clue.text;
    }
    let run_clues = run_clues
        .into_iter()
        .map(|(square, [down, across])| (square, format!("{down:>2}\\{across:<2}")))
        .collect_vec();
    let figures = scene.grid.symbol(*frame.digits.end()).chars().count();
    let texts = scene.clues.values().chain(run_clues.iter().map(|(_, text)| text));
    let width = texts.map(|text| text.chars().count()).fold(figures + 2, usize::max);

    let (boxes, cages) = (owners(scene, &scene.boxes), owners(scene, &scene.cages));
    let owner = |square: Cell| {
        let cell = Cell::new(square.row().wrapping_sub(margins.0), square.column().wrapping_sub(margins.1));
        match cages(cell) {
            Owner::Laid(place) => Owner::Laid(place + scene.boxes.len()),
            _ => boxes(cell),
        }
    };
    let outline = Outline { columns: 0..frame.columns + margins.1, width, owner };
    let lines =
        (0..=frame.rows + margins.0).flat_map(|row| [outline.border(row), outline.row(row, |_| None)]);
    let lines = lines.map(|line| line.chars().map(|c| (c, Style::new())).collect()).collect();
    let mut canvas = Canvas { lines, width, margins };
    canvas.lines.pop();

    for cell in frame.cells() {
        let ((line, column), [above, left, ..]) = (canvas.corner(cell), cell.neighbours());
        let (text, style) = match scene.content(cell) {
            Some((text, true)) => (text, Style::new().bold()),
            Some((text, false)) => (text, colour(0)),
            None => ("·".to_owned(), Style::new().dimmed()),
        };
        canvas.write(line + 1, column + 1, &format!("{:^width$}", format!("{text:>figures$}")), style);
        if boxes(cell) != boxes(above) {
            canvas.write_where_blank(line, column + 1, &"┄".repeat(width));
        }
        if boxes(cell) != boxes(left) {
            canvas.write_where_blank(line + 1, column, "┆");
        }
    }
    for (&cell, text) in &scene.clues {
        let (line, column) = canvas.corner(cell);
        canvas.write(line, column + 1, text, colour(1));
    }
    for ((row, column), text) in &run_clues {
        canvas.write(2 * row + 1, (width + 1) * column + 1, text, colour(1));
    }
    for &[smaller, larger] in &scene.signs {
        let ((line, column), is_forward) = (canvas.corner(smaller.max(larger)), smaller < larger);
        match smaller.row() == larger.row() {
            true => canvas.write(line + 1, column, if is_forward { "<" } else { ">" }, colour(1)),
            false => {
                canvas.write(line, column + width.div_ceil(2), if is_forward { "∧" } else { "∨" }, colour(1))
            }
        }
    }
    if scene.cages.is_empty() && scene.clues.is_empty() && run_clues.is_empty() && scene.signs.is_empty() {
        canvas.tighten();
    }

    let text_of = |line: &Vec<(char, Style)>| {
        let end = line.iter().rposition(|&(c, _)| c != ' ').map_or(0, |last| last + 1);
        let runs = line[..end].chunk_by(|one, next| one.1 == next.1);
        runs.map(|run| painted(run.iter().map(|&(c, _)| c).collect::<String>(), run[0].1, has_colour))
            .collect::<String>()
    };
    let lines = canvas.lines.iter().map(text_of).skip_while(String::is_empty);
    lines.chain(scene.legend.iter().map(|line| printable(line))).map(|line| line + "\n").collect()
}
