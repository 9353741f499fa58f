//! Groups of cells, and the rules that their pips obey.

use std::fmt;

use super::{Cell, RegionName};

/// What the pips in a region must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Add up to exactly this.
    Sum(i64),
    /// Add up to less than this.
    Less(i64),
    /// Add up to more than this.
    Greater(i64),
    /// All be equal.
    Equal,
    /// All be different.
    Different,
    /// Add up to the same as every other region whose rule has this number.
    SharedSum(u32),
}

impl Rule {
    /// The totals that the rule allows, if it fixes them, out of those from 0 to `most`.
    pub(crate) fn totals(self, most: i64) -> Option<(i64, i64)> {
        let (low, high) = match self {
            Self::Sum(target) => (target, target),
            Self::Less(target) => (0, target.saturating_sub(1)),
            Self::Greater(target) => (target.saturating_add(1), most),
            Self::Equal | Self::Different | Self::SharedSum(_) => return None,
        };
        // A rule that nothing satisfies becomes a total just out of reach.
        Some(if low > most || high < 0 { (most + 1, most + 1) } else { (low.max(0), high.min(most)) })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sum(target) => write!(out, "sum {target}"),
            Self::Less(target) => write!(out, "less than {target}"),
            Self::Greater(target) => write!(out, "more than {target}"),
            Self::Equal => write!(out, "all equal"),
            Self::Different => write!(out, "all different"),
            Self::SharedSum(_) => write!(out, "same sum"),
        }
    }
}

/// Some cells of a [`Board`](super::Board), and the rule on their pips.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub(crate) name: RegionName,
    pub(crate) cells: Vec<Cell>,
    pub(crate) rule: Rule,
}

impl Region {
    /// Distinct cells of the board, in reading order; never empty.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// What their pips must do.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub(crate) fn has(&self, cell: Cell) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }

    /// Whether its rule is on a line or ties it to other regions, so that no letter alone can show it.
    pub(crate) fn needs_legend(&self) -> bool {
        !matches!(self.name, RegionName::Lettered(_)) || matches!(self.rule, Rule::SharedSum(_))
    }

    /// The most that its pips can add up to, if no end has more than `highest`.
    pub(crate) fn most(&self, highest: u8) -> i64 {
        self.cells.len() as i64 * i64::from(highest)
    }

    pub(crate) fn totals(&self, highest: u8) -> Option<(i64, i64)> {
        self.rule.totals(self.most(highest))
    }
}
