//! Dominosa game IDs, such as `2:001211022021`, one a line.

use super::{Found, Input, Puzzle, Sink, grid, row};
use crate::domino::{Board, Spot};
use crate::error::{Error, Result};
use crate::format::text::Line;

/// The set and the pips of a line that has the shape of an ID, alone or at the end of the game's link.
pub fn game_id(text: &str) -> Option<(&str, &str)> {
    let id = text.trim().trim_matches(['"', ',', ';']);
    let (parameters, pips) = id
        .rsplit_once('#')
        .filter(|(link, _)| link.contains("://"))
        .map_or(id, |(_, id)| id)
        .split_once(':')?;
    let top = parameters.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let has_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_long_enough = pips.len() > 2 || top == "0";
    (has_digits(top) && is_long_enough && !pips.contains([' ', ':'])).then_some((top, pips))
}

pub fn read(input: &mut Input, sink: Sink) -> Result<()> {
    while let Some(line) = input.next_line()? {
        let board = match game_id(line.text) {
            Some((top, pips)) => board(line, top, pips)?,
            None if row::is_title(line.text) => continue,
            None => {
                let remedy = "write the highest pips, a colon and the grid, as in `2:001211022021`; a random seed is not enough";
                return Err(line.locate(Error::invalid("this is not a game ID", remedy), line.text.trim()));
            }
        };
        if sink(Found::Puzzle(Puzzle::Board(board))).is_break() {
            break;
        }
    }
    Ok(())
}

fn board(line: Line, top: &str, all_pips: &str) -> Result<Board> {
    let number = |word| grid::pips(word).map_err(|error| line.locate(error, word));
    let (columns, mut rest, mut spots) = (usize::from(number(top)?) + 2, all_pips, Vec::new());
    while let Some(first) = rest.chars().next() {
        let bracketed = rest
            .strip_prefix('[')
            .and_then(|inside| inside.split_once(']'))
            .filter(|(word, _)| !word.is_empty());
        let (word, after) = bracketed.unwrap_or_else(|| rest.split_at(first.len_utf8()));
        spots.push(Spot::Given(number(word)?));
        rest = after;
    }
    let (found, wanted) = (spots.len(), columns * (columns - 1));
    if found != wanted {
        let message = format!("this ID has {found} cells, but the double-{top} set covers {wanted}");
        return Err(line.locate(
            Error::invalid(message, "copy the whole ID; pips above 9 are written `[10]`"),
            all_pips,
        ));
    }
    Board::layout_of(columns, spots).map_err(|error| line.locate(error, top))
}
