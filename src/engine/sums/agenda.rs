//! The numbers that are due for another look, as a bitset that knows its occupied words.

use crate::engine::sets::{Word, lowest};

#[derive(Clone, Debug)]
pub struct Agenda {
    words: Vec<u64>,
    occupied: Vec<u32>,
}

impl Agenda {
    pub fn none_of(count: usize) -> Self {
        Self { words: vec![0; count.div_ceil(64)], occupied: Vec::new() }
    }

    pub fn of_all(count: usize) -> Self {
        let places = 0..count.div_ceil(64);
        let words = places.clone().map(|at| lowest(count, at)).collect();
        Self { words, occupied: places.rev().map(|at| at as u32).collect() }
    }

    #[inline]
    pub fn add(&mut self, number: u32) {
        self.add_all(Word { at: number as usize / 64, bits: 1 << (number % 64) });
    }

    /// The word must not be empty.
    #[inline]
    pub fn add_all(&mut self, word: Word) {
        if self.words[word.at] == 0 {
            self.occupied.push(word.at as u32);
        }
        self.words[word.at] |= word.bits;
    }

    #[inline]
    pub fn take_word(&mut self) -> Option<Word> {
        self.occupied
            .pop()
            .map(|at| Word { at: at as usize, bits: std::mem::take(&mut self.words[at as usize]) })
    }
}
