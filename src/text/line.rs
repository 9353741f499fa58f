//! Lines that know their place, so that errors can point into them.

use crate::error::Error;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

/// A longer line is not shown in an error.
const LONGEST_EXCERPT: usize = 2000;

impl Line<'_> {
    /// The bytes of `part`, which must be a slice of this line.
    pub fn span(self, part: &str) -> std::ops::Range<usize> {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        start..start + part.len()
    }

    /// Places an error at `word`, which must be a slice of this line.
    pub fn locate(self, error: Error, word: &str) -> Error {
        self.locate_bytes(error, self.span(word).start, word.len())
    }

    fn locate_bytes(self, error: Error, start: usize, length: usize) -> Error {
        let wrong =
            self.text.floor_char_boundary(start)..self.text.floor_char_boundary(start.saturating_add(length));
        let error = error.at(self.number, self.text[..wrong.start].chars().count() + 1);
        if self.text.len() <= LONGEST_EXCERPT { error.quoting(self.text, wrong) } else { error }
    }
}

/// The lines of a text, whichever line ends it uses, without a byte-order mark.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let texts = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    texts.zip(1..).map(|(text, number)| Line { number, text })
}

/// Where `word`, which must be a slice of the text, starts in it.
pub fn byte_in(text: &str, word: &str) -> usize {
    word.as_ptr().addr() - text.as_ptr().addr()
}

/// Places an error at `word`, which must be a slice of the whole text.
pub fn locate_word(text: &str, error: Error, word: &str) -> Error {
    locate_in(text, error, byte_in(text, word)..byte_in(text, word) + word.len())
}

/// Places an error at some bytes of a whole text.
pub fn locate_in(text: &str, error: Error, bytes: std::ops::Range<usize>) -> Error {
    let start_of = |line: &Line| byte_in(text, line.text);
    match lines(text).take_while(|line| start_of(line) <= bytes.start).last() {
        Some(line) => line.locate_bytes(error, bytes.start - start_of(&line), bytes.len()),
        None => error.at(1, 1),
    }
}
