//! Names without spaces, as the DLX and MPS formats need them, for things that people named freely.

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The names given out so far, each with the last number that was tried after it.
#[derive(Default)]
pub struct Names(FxHashMap<String, usize>);

impl Names {
    /// A new name that is as close to the text as can be: `Mon 8:00` becomes `Mon_8.00`, and then `Mon_8.00~2`.
    pub fn fresh(&mut self, text: &str) -> String {
        let is_gap = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let stem = text.split(is_gap).filter(|word| !word.is_empty()).join("_");
        let stem = if stem.is_empty() { "_".to_owned() } else { stem.replace(':', ".").replace('|', "/") };
        let mut name = stem.clone();
        while self.0.contains_key(&name) {
            let number = self.0.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{stem}~{number}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}
