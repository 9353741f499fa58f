//! A board in a terminal: outlines around the bones, region letters before the pips, totals in the margin.

use std::ops::Range;

use anstyle::Style;
use itertools::Itertools;

use super::scene::{Patch, Scene};
use crate::domino::{Cell, RegionName};
use crate::draw::outline::{Outline, Owner, colour, painted};
use crate::text::words::{LINE, wrapped};

/// What the totals beside a board may take.
const MARGIN: usize = 8;

/// The letters of a cell's regions, as in `A,C:`. Every cell is as wide as the widest, so a long list is cut.
fn letters(marks: &[usize], patches: &[Patch]) -> String {
    const MOST: usize = 8;
    let named = marks.iter().take(MOST).map(|&place| patches[place].letters);
    let list = named.chain(marks.get(MOST).map(|_| "…")).join(",");
    if marks.is_empty() { list } else { list + ":" }
}

struct Picture<'a> {
    scene: &'a Scene<'a>,
    patches: Vec<Patch<'a>>,
    has_colour: bool,
    /// By cell: the places among the patches of those that it is in.
    marks: Vec<Vec<usize>>,
    /// Whether the lines run around regions, for want of bones.
    outlines_regions: bool,
    pips_width: usize,
    letters_width: usize,
}

/// The bones laid so far, and below them the rules if `has_legend`.
pub fn draw(scene: &Scene, has_colour: bool, has_legend: bool) -> String {
    let picture = Picture::new(scene, has_colour);
    joined(picture.lines(0..scene.board.columns())) + &picture.legend(has_legend)
}

/// With numbered rows and columns, and the tray. A board that is too wide goes on below.
pub fn for_play(scene: &Scene, has_colour: bool, has_legend: bool) -> String {
    let (picture, board) = (Picture::new(scene, has_colour), scene.board);
    let (gutter, width) = (format!("r{} ", board.rows()).len(), picture.width());
    let margin = if board.regions().iter().any(|region| region.needs_legend()) { MARGIN } else { 1 };
    let most = ((LINE - gutter - margin) / (width + 1)).max(1);
    let across = board.columns().div_ceil(board.columns().div_ceil(most));
    let bands = (0..board.columns()).step_by(across).flat_map(|first| {
        let columns = first..board.columns().min(first + across);
        let heading = columns.clone().map(|column| format!("{:^1$}", format!("c{}", column + 1), width + 1));
        let heading = format!("{:gutter$} {}", "", heading.collect::<String>());
        let numbered = picture.lines(columns).into_iter().enumerate().map(move |(place, line)| {
            let is_row = place % 2 == 1 && place / 2 < board.rows();
            format!("{:>gutter$}{line}", if is_row { format!("r{} ", place / 2 + 1) } else { String::new() })
        });
        [heading].into_iter().chain(numbered)
    });
    joined(bands) + &picture.legend(has_legend) + &tray(scene)
}

fn joined(lines: impl IntoIterator<Item = String>) -> String {
    let lines = lines.into_iter().filter(|line| !line.trim_end().is_empty());
    lines.fold(String::new(), |text, line| text + line.trim_end() + "\n")
}

fn tray(scene: &Scene) -> String {
    let bones =
        scene.tray().into_iter().dedup_with_count().map(|(copies, bone)| match (copies, bone.pips()) {
            (1, [low, high]) => format!("[{low}|{high}]"),
            (_, [low, high]) => format!("[{low}|{high}]×{copies}"),
        });
    let (bones, heading) = (bones.collect_vec(), format!("{}: ", scene.tray_name()));
    if bones.is_empty() { String::new() } else { wrapped(&bones.join(" "), &heading, "      ") }
}

impl<'a> Picture<'a> {
    fn new(scene: &'a Scene, has_colour: bool) -> Self {
        let (board, patches) = (scene.board, scene.patches());
        let mut marks = vec![Vec::new(); board.rows() * board.columns()];
        for (place, patch) in patches.iter().enumerate() {
            patch.cells.iter().for_each(|&cell| marks[board.index(cell)].push(place));
        }
        let width = |marks: &Vec<usize>| letters(marks, &patches).chars().count();
        Self {
            scene,
            has_colour,
            outlines_regions: scene.bones.is_empty() && marks.iter().all(|marks| marks.len() <= 1),
            pips_width: board
                .cells()
                .filter_map(|cell| scene.pips(cell))
                .max()
                .unwrap_or(0)
                .to_string()
                .len(),
            letters_width: marks.iter().map(width).max().unwrap_or(0),
            marks,
            patches,
        }
    }

    fn painted(&self, text: impl std::fmt::Display, style: Style) -> String {
        painted(text, style, self.has_colour)
    }

    fn width(&self) -> usize {
        self.pips_width + self.letters_width + 2
    }

    fn owner(&self, cell: Cell) -> Owner {
        let board = self.scene.board;
        match board.has(cell) {
            true if self.outlines_regions => self.marks[board.index(cell)].first().copied(),
            true => self.scene.cover(cell),
            false => return Owner::Outside,
        }
        .map_or(Owner::Bare, Owner::Laid)
    }

    /// Borders and rows in turn; the last row holds the totals of the columns.
    fn lines(&self, columns: Range<usize>) -> Vec<String> {
        let (rows, is_last) = (self.scene.board.rows(), columns.end == self.scene.board.columns());
        let outline = Outline { columns, width: self.width(), owner: |cell| self.owner(cell) };
        let beside = |line: RegionName, arrow: &str| {
            let total = self.scene.total(&line).filter(|_| is_last);
            total
                .map(|total| format!(" {arrow}{}", self.painted(total, Style::new().bold())))
                .unwrap_or_default()
        };
        let lines = (0..=rows).flat_map(|row| {
            let corner = match row {
                0 => beside(RegionName::Antidiagonal, "↗ "),
                _ if row == rows => beside(RegionName::Diagonal, "↘ "),
                _ => String::new(),
            };
            [
                outline.border(row) + &corner,
                outline.row(row, |cell| self.content(cell)) + &beside(RegionName::Row(row), ""),
            ]
        });
        lines.collect()
    }

    fn content(&self, cell: Cell) -> Option<String> {
        let board = self.scene.board;
        if cell.row() == board.rows() {
            let total = self.scene.total(&RegionName::Column(cell.column()))?;
            return Some(self.painted(format!("{total:^0$}", self.width()), Style::new().bold()));
        }
        let (pips, marks) = (self.scene.pips(cell), board.has(cell).then(|| &self.marks[board.index(cell)])?);
        let letters = letters(marks, &self.patches);
        let style = match (self.letters_width, pips) {
            (0, Some(pips)) if self.scene.cover(cell).is_some() => colour(pips.into()),
            _ => marks.first().map(|&place| colour(place)).unwrap_or_default(),
        };
        let text = pips.map_or("·".to_owned(), |pips| pips.to_string());
        let text = format!("{letters:>0$}{text:>1$}", self.letters_width, self.pips_width);
        Some(format!(" {} ", self.painted(text, style)))
    }

    fn legend(&self, is_wanted: bool) -> String {
        if !is_wanted {
            return String::new();
        }
        let ruled = self.patches.iter().enumerate().filter(|(_, patch)| !patch.rules.is_empty());
        let rules = ruled.map(|(place, patch)| {
            let rules = format!(": {}", patch.rules.iter().join(", "));
            (patch.letters.len() + rules.len(), self.painted(patch.letters, colour(place)) + &rules)
        });
        let filled = rules.coalesce(|line, next| match line.0 + 3 + next.0 {
            width @ ..=LINE => Ok((width, line.1 + "   " + &next.1)),
            _ => Err((line, next)),
        });
        let lines = self.scene.legend_rules().into_iter().chain(filled.map(|(_, line)| line));
        lines.map(|line| wrapped(&line, "", "  ")).collect()
    }
}
