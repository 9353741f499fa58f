//! A board in a terminal: outlines around the bones, region letters beside the pips, totals in the margin.

use anstyle::Style;
use itertools::Itertools;

use super::legend::Scene;
use super::outline::{Outline, Owner, colour, painted};
use crate::domino::{Board, Cell, Place, Placement};

struct Picture<'a> {
    scene: Scene<'a>,
    has_colour: bool,
    /// By cell: its regions' letters, and the colour of the first.
    marks: Vec<(String, Option<Style>)>,
    pips_width: usize,
    letters_width: usize,
}

/// Draws the bones laid so far, and below them the rules if `has_legend`.
pub fn draw(board: &Board, bones: &[Placement], has_colour: bool, has_legend: bool) -> String {
    let scene = Scene::new(board, bones);
    let (patches, mut marks) = (scene.patches(), vec![(String::new(), None); board.rows() * board.columns()]);
    for (index, patch) in patches.iter().enumerate() {
        for &cell in patch.cells {
            let (letters, style) = &mut marks[board.index(cell)];
            letters.push_str(patch.letters);
            style.get_or_insert(colour(index));
        }
    }
    let pips_width = board.cells().filter_map(|cell| scene.pips(cell)).max().unwrap_or(0).to_string().len();
    let letters_width = marks.iter().map(|(letters, _)| letters.len()).max().unwrap_or(0);
    let picture = Picture { scene, has_colour, marks, pips_width, letters_width };

    let mut lines =
        (0..=board.rows()).flat_map(|row| [picture.border(row), picture.cells(row)]).collect_vec();
    if has_legend {
        lines.extend(picture.scene.joint_rules());
        let rules =
            patches.iter().enumerate().filter(|(_, patch)| !patch.rules.is_empty()).map(|(index, patch)| {
                let rules = format!(": {}", patch.rules.iter().join(", "));
                (patch.letters.len() + rules.len(), picture.painted(patch.letters, colour(index)) + &rules)
            });
        let filled = rules.coalesce(|line, next| match line.0 {
            ..56 => Ok((line.0 + 3 + next.0, line.1 + "   " + &next.1)),
            _ => Err((line, next)),
        });
        lines.extend(filled.map(|(_width, line)| line));
    }
    lines
        .iter()
        .map(|line| line.trim_end())
        .filter(|line| !line.is_empty())
        .fold(String::new(), |text, line| text + line + "\n")
}

impl Picture<'_> {
    fn painted(&self, text: impl std::fmt::Display, style: Style) -> String {
        painted(text, style, self.has_colour)
    }

    fn width(&self) -> usize {
        self.pips_width + self.letters_width + 2
    }

    fn outline(&self) -> Outline<impl Fn(Cell) -> Owner> {
        let owner = |cell| match self.scene.board.has(cell) {
            true => self.scene.cover(cell).map_or(Owner::Bare, Owner::Laid),
            false => Owner::Outside,
        };
        Outline { columns: self.scene.board.columns(), width: self.width(), owner }
    }

    /// The line above a row.
    fn border(&self, row: usize) -> String {
        let corner = match row {
            0 => self.total(&Place::Antidiagonal).map(|total| format!(" ↗ {total}")),
            _ if row == self.scene.board.rows() => {
                self.total(&Place::Diagonal).map(|total| format!(" ↘ {total}"))
            }
            _ => None,
        };
        self.outline().border(row) + &corner.unwrap_or_default()
    }

    /// A row of cells, or below the last one the totals of the columns.
    fn cells(&self, row: usize) -> String {
        let board = self.scene.board;
        let line = self.outline().row(row, |cell| match row == board.rows() {
            true => {
                let total = self.scene.total(&Place::Column(cell.column()))?;
                Some(self.painted(format!("{total:^0$}", self.width()), Style::new().bold()))
            }
            false => board.has(cell).then(|| format!(" {} ", self.content(cell))),
        });
        line + &self.total(&Place::Row(row)).map(|total| format!(" {total}")).unwrap_or_default()
    }

    fn content(&self, cell: Cell) -> String {
        let (pips, (letters, region_style)) =
            (self.scene.pips(cell), &self.marks[self.scene.board.index(cell)]);
        let text = pips.map_or("·".to_owned(), |pips| pips.to_string());
        let style = match (self.letters_width, pips) {
            (0, Some(pips)) if self.scene.cover(cell).is_some() => colour(pips.into()),
            _ => region_style.unwrap_or_default(),
        };
        self.painted(format!("{text:>0$}{letters:1$}", self.pips_width, self.letters_width), style)
    }

    fn total(&self, place: &Place) -> Option<String> {
        self.scene.total(place).map(|total| self.painted(total, Style::new().bold()))
    }
}
