//! What items, sums and colours are called. One without a name gets a label that no name equals.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Item,
    Sum,
    Colour,
}

/// The letter in a label, by [`Kind`].
const INITIALS: [char; 3] = ['i', 's', 'c'];

#[derive(Clone, Debug, Default)]
pub struct Names {
    /// By [`Kind`]. A missing name is empty, or past the end.
    given: [Vec<Box<str>>; 3],
    counts: [usize; 3],
    /// Made at first use, since most problems without names are never shown.
    labels: OnceLock<[Vec<Box<str>>; 3]>,
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        (&self.given, self.counts) == (&other.given, other.counts)
    }
}

impl Eq for Names {}

impl Names {
    pub fn push(&mut self, kind: Kind, name: Option<Box<str>>) {
        if let Some(name) = name {
            let given = &mut self.given[kind as usize];
            given.resize(self.counts[kind as usize], Box::default());
            given.push(name);
        }
        self.counts[kind as usize] += 1;
        self.labels.take();
    }

    #[inline]
    pub fn count(&self, kind: Kind) -> usize {
        self.counts[kind as usize]
    }

    fn given(&self, kind: Kind, index: usize) -> Option<&str> {
        self.given[kind as usize].get(index).map(|name| &**name).filter(|name| !name.is_empty())
    }

    /// The name or the label, in a finished problem.
    pub fn get(&self, kind: Kind, index: usize) -> &str {
        self.given(kind, index).unwrap_or_else(|| {
            self.labels.get_or_init(|| self.labels())[kind as usize].get(index).map_or("", |label| label)
        })
    }

    /// For a message while the problem is being built, when a later name might still take any label.
    pub fn mention(&self, kind: Kind, index: usize) -> String {
        self.given(kind, index).map_or_else(|| unnamed(index), str::to_owned)
    }

    /// `_i1`, `_s1`, `_c1` and so on, with more underscores if a name looks like that.
    fn labels(&self) -> [Vec<Box<str>>; 3] {
        let taken: FxHashSet<_> = self.given.iter().flatten().filter_map(|name| label_depth(name)).collect();
        let prefix = "_".repeat((1..).take_while(|depth| taken.contains(depth)).count() + 1);
        std::array::from_fn(|kind| {
            (1..=self.counts[kind])
                .map(|number| format!("{prefix}{}{number}", INITIALS[kind]).into())
                .collect()
        })
    }
}

/// Stands for a name in a builder's message. No name has a space.
pub fn unnamed(index: usize) -> String {
    format!("unnamed {}", index + 1)
}

/// The number of underscores, if a name has the shape of a label.
fn label_depth(name: &str) -> Option<usize> {
    let rest = name.trim_start_matches('_');
    rest.strip_prefix(INITIALS)?.bytes().all(|byte| byte.is_ascii_digit()).then(|| name.len() - rest.len())
}

/// Refuses a name that the DLX format could not hold.
pub fn validate(kind: Kind, name: &str) -> Result<()> {
    check_decoded(name)?;
    let is_unfit =
        |c: char| c.is_whitespace() || c.is_control() || matches!(c, '|' | ':' | '\u{fffe}' | '\u{ffff}');
    // A colour of Knuth's is any one character.
    let is_mark = kind == Kind::Colour && matches!(name, ":" | "|");
    if name.is_empty() || (name.contains(is_unfit) && !is_mark) {
        let remedy = "use printable characters other than spaces, `|` and `:`";
        return Err(Error::invalid(format!("`{name}` cannot be a name"), remedy));
    }
    Ok(())
}

/// Refuses a name in which decoding has replaced some bytes, since distinct names may have become equal.
pub fn check_decoded(name: &str) -> Result<()> {
    if name.contains(char::REPLACEMENT_CHARACTER) {
        let remedy = "convert the file, as with `iconv -f latin1 -t utf-8`";
        return Err(Error::invalid(format!("the name `{name}` has bytes that are not UTF-8"), remedy));
    }
    Ok(())
}
