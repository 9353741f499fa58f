//! Dominosa game IDs, such as `2:001211022021`: alone on a line, in a link, or after a label.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::grid;
use crate::domino::{Board, Spot};
use crate::error::{Error, Result};
use crate::kinds::{Found, Puzzle, Reader, Sink, Syntax};
use crate::text::line::Line;
use crate::text::{Input, row};

/// Something on a line that names a game.
#[derive(Clone, Copy)]
pub enum Game<'a> {
    Id {
        top: &'a str,
        pips: &'a str,
    },
    /// Such as `6#12345`. Only the game's own generator can make the grid from it.
    Seed(&'a str),
}

/// A line without the escapes of a link, such as `%5B` for `[`.
pub fn decoded(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

/// The highest pips in parameters such as `6db`, whose letters give the difficulty.
fn top_of(parameters: &str) -> Option<&str> {
    let top = parameters.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    (!top.is_empty() && top.bytes().all(|byte| byte.is_ascii_digit())).then_some(top)
}

/// The ID of a line that is nothing else, or nothing but the game's link. Its pips may be damaged.
pub fn lone_id(text: &str) -> Option<Game<'_>> {
    let id = text.trim().trim_matches(['"', ',', ';']);
    let (parameters, pips) = id
        .rsplit_once('#')
        .filter(|(link, _)| link.contains("://"))
        .map_or(id, |(_, id)| id)
        .split_once(':')?;
    let top = top_of(parameters)?;
    ((pips.len() > 2 || top == "0") && !pips.contains([' ', ':'])).then_some(Game::Id { top, pips })
}

/// The cells of the double-one set. Fewer digits after a colon are a time or a ratio.
const FEWEST_PIPS: usize = 6;

/// The games anywhere on a decoded line, outside its comment.
pub fn games(text: &str) -> impl Iterator<Item = Game<'_>> {
    // `#3` numbers a puzzle.
    let is_number = |word: &str| word[1..].trim_end_matches([':', '.', ')']).parse::<u32>().is_ok();
    let is_comment = move |word: &str| word.starts_with("//") || (word.starts_with('#') && !is_number(word));
    let words = text.split_whitespace().take_while(move |word| !is_comment(word));
    words.flat_map(|word| word.match_indices([':', '#']).filter_map(move |(mark, _)| game_around(word, mark)))
}

fn game_around(word: &str, mark: usize) -> Option<Game<'_>> {
    let start = word[..mark].trim_end_matches(char::is_alphanumeric).len();
    let (parameters, after) = (&word[start..mark], &word[mark + 1..]);
    let top = top_of(parameters).filter(|top| top.len() <= 3)?;
    let rest = after.split(|c: char| !c.is_alphanumeric() && !matches!(c, '[' | ']')).next()?;
    if word[mark..].starts_with('#') {
        // In `/v/2#notes` and `index.php?page=2#1` a link has a place on its page.
        let is_seed = (!rest.is_empty() || top.len() < parameters.len())
            && top.len() <= 2
            && !word[..start].ends_with(['/', '-', '_', '.', '=']);
        return is_seed.then(|| Game::Seed(&word[start..mark + 1 + rest.len()]));
    }
    let is_in_brackets = rest.matches(']').count() > rest.matches('[').count();
    let pips = rest.strip_suffix(']').filter(|_| is_in_brackets).unwrap_or(rest);
    (pips.bytes().filter(u8::is_ascii_digit).count() >= FEWEST_PIPS).then_some(Game::Id { top, pips })
}

impl Game<'_> {
    /// `line` must be the one that this was found on.
    pub fn board(self, line: Line) -> Result<Board> {
        match self {
            Self::Id { top, pips } => board(line, top, pips),
            Self::Seed(seed) => {
                let remedy =
                    "open it in the game and copy the game ID, which has a colon, as in `2:001211022021`";
                Err(line.locate(
                    Error::invalid(format!("`{seed}` is a random seed, not a game ID"), remedy),
                    seed,
                ))
            }
        }
    }
}

pub const SYNTAX: Syntax = Syntax { recognises, ..Syntax::new("tatham", "a Dominosa game ID", read) };

fn recognises(input: &mut Input, _: &Reader) -> Result<bool> {
    let mut has_titled_game = false;
    let verdict = input.peek_until(|line| {
        let text = decoded(line);
        if lone_id(&text).is_some() && !line.contains('|') {
            return Some(true);
        }
        if row::is_title(line) {
            // Only what follows tells a list of labelled games from grids under captions.
            has_titled_game |= games(&text).next().is_some();
            return None;
        }
        // In a row, `#` starts a comment, so only a seed that stands alone counts as one.
        let is_alone = row::words(&text).nth(1).is_none();
        Some(games(if is_alone { &text } else { row::content(&text) }).next().is_some())
    })?;
    Ok(verdict.unwrap_or(has_titled_game))
}

fn read(input: &mut Input, _: &Reader, sink: Sink) -> Result<()> {
    while let Some(line) = input.next_line()? {
        let line = Line { text: &decoded(line.text), ..line };
        let mut found = games(line.text).peekable();
        // A lone ID is taken whole, so that a stray mark in it is pointed at, unless others come before it.
        let lone = lone_id(line.text).filter(|_| games(line.text).nth(1).is_none());
        if lone.is_none()
            && found.peek().is_none()
            && (!row::is_title(line.text) || row::has_full_set(line.text))
        {
            let remedy = "write the highest pips, a colon and the grid, as in `2:001211022021`";
            return Err(line.locate(Error::invalid("this is not a game ID", remedy), line.text.trim()));
        }
        for game in lone.into_iter().chain(found.filter(|_| lone.is_none())) {
            if sink(Found::Puzzle(Puzzle::Board(game.board(line)?))).is_break() {
                return Ok(());
            }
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
