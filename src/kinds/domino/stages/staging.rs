//! The stages of an upright square, as text or as one JSON object.

use std::fmt::Write;

use itertools::Itertools;
use serde_json::json;

use crate::count::Count;
use crate::domino::draw::scene::Scene;
use crate::domino::draw::terminal;
use crate::domino::stages::{Columns, Listed, Stages, Worked};
use crate::domino::{Board, Cell, MagicSquare, Placement, Tiling};
use crate::engine::{Budget, Flow};
use crate::error::{Error, Result};
use crate::solver::{Solver, Stop};
use crate::text::row::characters;
use crate::text::words::counted;

/// An upright magic square, solved in stages as `gavotte stages` shows it. The look of the text may change between releases.
///
/// ```
/// use gavotte::Solver;
/// use gavotte::domino::{MagicSquare, Staging, Tiling};
///
/// let board = MagicSquare::new(4).sum(5).tiling(Tiling::Vertical).board()?;
/// let staging = Staging::of(&Solver::new(&board), None, 8)?;
/// assert!(staging.obstacle().is_none() && staging.to_text(false).starts_with("a. Choose the weights"));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Debug)]
pub struct Staging<'a> {
    board: &'a Board,
    sum: i64,
    least_total: i64,
    weight_set_count: Count,
    /// The first sets of weights, each with its groupings.
    weight_sets: Vec<(Vec<i64>, Listed<Columns>)>,
    /// The user's grouping or else the worked one, and its orders.
    bands: Option<(Columns, Listed<Columns>)>,
    is_grouping_given: bool,
    worked: Option<Worked>,
}

/// Groupings and band orders are counted one by one, and so only this far.
const MOST_COUNTED: u64 = 100_000;
const STEPS_PER_ENTRY: u64 = 1 << 12;
/// A list as long as this is not counted further.
const LONG_LIST: usize = 1000;

impl<'a> Staging<'a> {
    /// Works through the solver's board, under its time limit and interrupt. The board must be a square of an even side
    /// with a sum and upright bones. `grouping` gives columns of weights to go on from, as in `067 166 247`, and each list
    /// keeps its first `keep` entries.
    pub fn of(solver: &Solver<'a, Board>, grouping: Option<&str>, keep: usize) -> Result<Self> {
        let (board, signals) = (solver.puzzle, &solver.settings.signals());
        let stages = match board.square {
            Some(MagicSquare { side, sum: Some(sum), set, tiling: Tiling::Vertical, diagonals: true })
                if side % 2 == 0 =>
            {
                Stages { side, sum, set, signals }
            }
            Some(square) if square.side % 2 == 1 => {
                let remedy = "give --magic an even number, or use `solve`";
                return Err(Error::invalid("upright bones cannot fill a square with an odd side", remedy));
            }
            _ => return Err(Error::invalid("this is no upright magic square with a sum", "use `solve`")),
        };
        let grouping =
            grouping.map(|text| stages.checked_grouping(columns(text, stages.bands())?)).transpose()?;
        Ok(Self::work(stages, board, grouping, keep).map_err(Stop::from)?)
    }

    fn work(stages: Stages, board: &'a Board, grouping: Option<Columns>, keep: usize) -> Flow<Self> {
        let most = if keep < LONG_LIST { MOST_COUNTED } else { keep as u64 };
        let is_grouping_given = grouping.is_some();
        let sets = Listed::collect(keep, keep as u64, |visit| stages.weight_sets(visit))?.kept;
        let with_groupings = |weights: Vec<i64>| {
            let groupings = Listed::collect(keep, most, |visit| {
                stages.groupings(&weights, Budget::Steps(most * STEPS_PER_ENTRY), visit)
            });
            groupings.map(|groupings| (weights, groupings))
        };
        let weight_sets = sets.into_iter().map(with_groupings).try_collect()?;
        let worked = stages.work(grouping.as_ref())?;
        let with_orders = |grouping: Columns| {
            Listed::collect(keep, most, |visit| stages.band_orders(&grouping, visit))
                .map(|orders| (grouping, orders))
        };
        let bands =
            grouping.or_else(|| Some(worked.as_ref()?.grouping.clone())).map(with_orders).transpose()?;
        let (sum, least_total, weight_set_count) =
            (stages.sum, stages.least_total(), stages.count_weight_sets()?);
        Ok(Self { board, sum, least_total, weight_set_count, weight_sets, bands, is_grouping_given, worked })
    }

    /// Why there is no such square, if there is none.
    pub fn obstacle(&self) -> Option<String> {
        self.worked
            .is_none()
            .then(|| self.board.obstacle().unwrap_or_else(|| "every way through the stages fails".to_owned()))
    }
}

fn columns(text: &str, height: usize) -> Result<Columns> {
    let column = |word: &str| {
        let weights = match height == 1 || word.contains(',') {
            true => word.split(',').collect_vec(),
            false => characters(word).collect_vec(),
        };
        let refusal = |_| {
            Error::invalid(
                format!("`{word}` is not a column of weights"),
                "write `067`, or `0,3,10` with weights above 9",
            )
        };
        weights.into_iter().map(|weight| weight.parse::<u16>().map(i64::from).map_err(refusal)).collect()
    };
    text.split_whitespace().map(|word| column(word.trim_end_matches([',', ';']))).collect()
}

/// Weights as digits run together, or with commas if any has two.
fn spell(columns: &[Vec<i64>]) -> String {
    let separator = if columns.iter().flatten().any(|&weight| weight > 9) { "," } else { "" };
    columns.iter().map(|column| column.iter().join(separator)).join(" ")
}

fn length<T>(list: &Listed<T>, noun: &str) -> String {
    format!("{}{}", if list.is_complete { "" } else { "at least " }, counted(list.count, noun))
}

fn is_cut<T>(list: &Listed<T>) -> bool {
    !list.is_complete || list.count > list.kept.len() as u64
}

fn entries(list: &Listed<Columns>, indent: usize) -> String {
    let shown = list.kept.iter().map(|columns| spell(columns)).chain(is_cut(list).then(|| "…".to_owned()));
    shown.fold(String::new(), |text, line| text + &" ".repeat(indent) + &line + "\n")
}

impl Staging<'_> {
    fn total(&self) -> i64 {
        self.sum * self.board.rows() as i64
    }

    fn are_sets_cut(&self) -> bool {
        self.weight_set_count > Count::from(self.weight_sets.len() as u64)
    }

    /// One line.
    pub fn to_json(&self) -> String {
        let sets = self.weight_sets.iter().map(|(weights, groupings)| {
            json!({ "weights": weights, "groupings": groupings.kept, "groupings_truncated": is_cut(groupings) })
        });
        let mut object = json!({
            "least_total": self.least_total,
            "total": self.total(),
            "weight_sets": sets.collect_vec(),
            "weight_set_count": self.weight_set_count.to_string(),
            "weight_sets_truncated": self.are_sets_cut(),
            "square": self.worked.as_ref().map(|worked| &worked.square),
        });
        if let Some((_, orders)) = self.bands.as_ref().filter(|_| self.is_grouping_given) {
            object["bands"] = json!(orders.kept);
            object["bands_truncated"] = json!(is_cut(orders));
        }
        format!("{object}\n")
    }

    /// For people, with a terminal's colour codes or without.
    pub fn to_text(&self, has_colour: bool) -> String {
        self.text(has_colour).unwrap_or_default()
    }

    fn text(&self, has_colour: bool) -> std::result::Result<String, std::fmt::Error> {
        let (side, mut text) = (self.board.rows(), String::new());
        let (bones, sum, cut) = (side * side / 2, self.sum, if self.are_sets_cut() { "   …\n" } else { "" });
        if self.board.bones().count() < bones {
            return Ok(text);
        }
        writeln!(text, "a. Choose the weights. A bone's weight is its two ends added.")?;
        writeln!(
            text,
            "   {} lines of {sum} need {} pips, and the {bones} lightest bones carry {}.",
            side,
            self.total(),
            self.least_total
        )?;
        writeln!(text, "   That leaves {} of weights.", counted(&self.weight_set_count, "set"))?;
        if self.weight_sets.is_empty() {
            return Ok(text);
        }
        for ((weights, _), number) in self.weight_sets.iter().zip(1..) {
            writeln!(text, "   set {number}: {}", weights.iter().join(" "))?;
        }
        writeln!(text, "{cut}\nb. Group each set into columns of weight {sum}.")?;
        for ((_, groupings), number) in self.weight_sets.iter().zip(1..) {
            write!(text, "   set {number}: {}\n{}", length(groupings, "grouping"), entries(groupings, 6))?;
        }
        text += cut;
        if let Some((grouping, orders)) = &self.bands {
            writeln!(text, "\nc. Order each column so that every band of two rows weighs {}.", 2 * sum)?;
            write!(text, "   {} has {}.\n{}", spell(grouping), length(orders, "way"), entries(orders, 6))?;
        }
        if let Some(worked) = &self.worked {
            writeln!(
                text,
                "\nd. Pick bones for {}, and flip them until each row is {sum}.",
                spell(&worked.order)
            )?;
            text += &self.picture(&worked.filled, has_colour);
            writeln!(
                text,
                "\ne. Reorder columns, bands and the rows within a band until the diagonals are {sum} too."
            )?;
            text += &self.picture(&worked.square, has_colour);
        }
        Ok(text)
    }

    fn picture(&self, rows: &[Vec<u8>], has_colour: bool) -> String {
        let upright = |(row, column): (usize, usize)| {
            Placement::new(
                [Cell::new(row, column), Cell::new(row + 1, column)],
                [rows[row][column], rows[row + 1][column]],
            )
        };
        let bones = (0..rows.len()).step_by(2).cartesian_product(0..rows.len()).map(upright).collect_vec();
        terminal::draw(&Scene::new(self.board, &bones), has_colour, false)
    }
}
