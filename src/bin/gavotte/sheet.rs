//! The pictures of a whole run, which are printed as one sheet at its end.

use std::sync::Mutex;

use gavotte::{Figure, Sheet};

use crate::console::Console;
use crate::failure::Failure;
use crate::parallel::lock;

/// A sheet is held in memory, and nobody can look at more.
const MOST_PICTURES: usize = 1000;

/// A job that adds to it must not be run twice, so its puzzles are taken in turn.
pub struct Pictures {
    sheet: Mutex<Sheet>,
    /// The flags that would ask for fewer.
    remedy: &'static str,
}

impl Pictures {
    pub fn new(remedy: &'static str) -> Self {
        Self { sheet: Mutex::default(), remedy }
    }

    pub fn room(&self) -> usize {
        MOST_PICTURES - lock(&self.sheet).len()
    }

    pub fn add(&self, figure: Option<Figure>) -> Result<(), Failure> {
        let Some(figure) = figure else { return Ok(()) };
        if self.room() == 0 {
            let message = format!("a sheet holds {MOST_PICTURES} pictures, and the rest are left out");
            return Err(Failure::usage(message, format!("use {}", self.remedy)));
        }
        lock(&self.sheet).add(figure);
        Ok(())
    }

    /// Prints nothing if there are none.
    pub fn print(&self, console: &Console) -> Result<(), Failure> {
        let sheet = std::mem::take(&mut *lock(&self.sheet));
        if !sheet.is_empty() {
            console.begin_saving();
            console.print(&sheet.into_svg())?;
        }
        Ok(())
    }
}
