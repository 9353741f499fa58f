//! What a player writes: one digit, or a whole solution.

use itertools::Itertools;

use super::rows;
use crate::digits::builder::{foreign_digit, on_grid};
use crate::digits::{Cell, Grid, Placement};
use crate::error::{Error, Result};
use crate::text::line::Line;
use crate::text::row;

/// `7 in r5c2`, or `r5c2=7`.
pub fn placed(grid: &Grid, text: &str) -> Result<Placement> {
    let is_word =
        |word: &&str| !["", "in", "on", "at"].iter().any(|filler| filler.eq_ignore_ascii_case(word));
    let words = text.split([' ', '\t', ',', '=', ':']).filter(is_word).collect_tuple();
    let read = |cell, digit| Some((Cell::named(cell)?, grid.digit_of(digit)?));
    let (cell, digit) = words
        .and_then(|(one, other)| read(other, one).or_else(|| read(one, other)))
        .ok_or_else(|| Error::invalid("this is not a digit in a cell", r#"write "7 in r5c2""#))?;
    on_grid(&grid.frame, cell)?;
    match grid.frame.digits.contains(&digit) {
        true => Ok(Placement::new(cell, digit)),
        false => Err(foreign_digit(digit, &grid.frame.digits)),
    }
}

/// The digits of all the cells in reading order, on one line or several. Holes are left out, or are dots.
pub fn map<'a>(grid: &Grid, lines: impl Iterator<Item = Line<'a>>) -> Result<Option<Vec<Placement>>> {
    let (mut cells, mut digits, mut last) = (grid.frame.cells().peekable(), Vec::new(), None);
    let (has_holes, is_one_figure) =
        (grid.frame.is_hole.contains(&true), *grid.frame.digits.end() < 10 || grid.alphabet.is_some());
    for line in lines.filter(|line| !rows::is_ruler(line.text)) {
        let words = rows::words(row::content(line.text));
        let words = match is_one_figure {
            true => words.flat_map(row::characters).collect_vec(),
            false => words.collect_vec(),
        };
        let is_entry = |word: &&str| rows::is_blank(word) || grid.digit_of(word).is_some();
        if words.is_empty() || (!words.iter().all(is_entry) && row::is_title(line.text)) {
            continue;
        }
        for word in words.into_iter().filter(|&word| !(has_holes && word == ".")) {
            let surplus = || {
                Error::invalid(
                    "this answer has more digits than the grid has cells",
                    "give one for each cell",
                )
            };
            let cell = cells.next().ok_or_else(|| line.locate(surplus(), word))?;
            if !is_entry(&word) {
                let remedy = "give the digits row by row, or the JSON of `solve`";
                return Err(line.locate(Error::invalid(format!("`{word}` is not a digit"), remedy), word));
            }
            digits.extend(grid.digit_of(word).map(|digit| Placement::new(cell, digit)));
        }
        if cells.peek().is_none() {
            return Ok(Some(digits));
        }
        last = Some(line);
    }
    let cut_short = |(line, cell): (Line, Cell)| {
        line.locate(
            Error::invalid(format!("this answer ends before {cell}"), "give a digit for each cell"),
            line.text.trim(),
        )
    };
    last.zip(cells.next()).map(cut_short).map_or(Ok(None), Err)
}
