//! The small parts of sentences: lists, pips, cells and what is concluded about them.

use itertools::Itertools;

use crate::domino::reasoning::{Finding, Notes, Pair, PipSet};
use crate::domino::{Cell, RegionName};
use crate::text::words::{listed, spelled};

/// "one 5", "three 5s", "no 5s".
pub fn halves(number: i64, pips: u8) -> String {
    format!("{} {pips}{}", spelled(number.max(0) as usize), if number == 1 { "" } else { "s" })
}

pub fn on([one, other]: Pair) -> String {
    format!("{one} {other}")
}

/// "5", "at most 5" and the like, where nothing below `least` or above `most` is possible anyway.
pub fn range((low, high): (i64, i64), (least, most): (i64, i64)) -> String {
    match (low <= least, high >= most) {
        _ if low == high || high == least => high.to_string(),
        (true, _) => format!("at most {high}"),
        (false, true) => format!("at least {low}"),
        (false, false) => format!("{low} to {high}"),
    }
}

/// Phrases about the notes as they are before a step.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a Notes<'a>);

impl Words<'_> {
    pub fn region(self, region: usize) -> String {
        match &self.0.board.regions()[region].name {
            RegionName::Lettered(letters) => letters.clone(),
            name @ (RegionName::Diagonal | RegionName::Antidiagonal) => format!("the {name}"),
            name => name.to_string(),
        }
    }

    pub fn pips(self, set: PipSet) -> String {
        let ((least, most), lacking) = (set.bounds(), self.0.any_pips.without(set));
        match set.len() {
            3.. if set.len() as i64 == most - least + 1 => range((least, most), self.0.any_pips.bounds()),
            4.. if lacking.len() < set.len() => format!("not {}", listed(lacking.iter(), "or")),
            _ => listed(set.iter(), "or"),
        }
    }

    /// With what is known of its pips.
    pub fn cell(self, cell: Cell) -> String {
        match self.0.pips(cell) {
            pips if pips == self.0.any_pips => cell.to_string(),
            pips => format!("{cell} ({})", self.pips(pips)),
        }
    }

    /// What is known of its pips, if that says more than the tray does.
    pub fn against_tray(self, cell: Cell) -> Option<String> {
        let (notes, pips) = (self.0, self.0.pips(cell));
        let mut others = notes.any_pips.without(pips).iter();
        (pips.single().is_some() || others.any(|half| notes.has_in_tray(half))).then(|| self.pips(pips))
    }

    /// The cells that are left with one number of pips, as a sentence to add.
    pub fn settled(self, findings: &[Finding]) -> String {
        let is_settled =
            |finding: &&Finding| matches!(finding, Finding::Pips(_, pips) if pips.single().is_some());
        let settled = findings.iter().filter(is_settled).copied().collect_vec();
        if settled.is_empty() { String::new() } else { format!(". Then {}", self.conclusion(&settled, &[])) }
    }

    pub fn is(self, cell: Cell) -> String {
        format!("{cell} is {}", self.pips(self.0.pips(cell)))
    }

    /// The pips that were found. `named` are the cells that the sentence has just spoken of.
    pub fn conclusion(self, findings: &[Finding], named: &[Cell]) -> String {
        let found = findings.iter().filter_map(|finding| match *finding {
            Finding::Pips(cell, pips) => Some((pips, cell)),
            _ => None,
        });
        let (sets, cells) = (found.clone().map(|(pips, _)| pips).unique(), found.into_group_map());
        let clauses = sets.map(|pips| {
            let subject = match cells[&pips].len() {
                2.. if self.pips(pips).starts_with("not ") => {
                    return format!("none of {} is {}", listed(&cells[&pips], "and"), &self.pips(pips)[4..]);
                }
                1 if cells[&pips] == named => "it is".to_owned(),
                2 if cells[&pips] == named => "both are".to_owned(),
                _ if cells[&pips] == named => "each is".to_owned(),
                1 => format!("{} is", cells[&pips][0]),
                _ => format!("{} are", listed(&cells[&pips], "and")),
            };
            format!("{subject} {}", self.pips(pips))
        });
        listed(clauses, "and")
    }

    /// A finding by itself, as a clause.
    pub fn fact(self, finding: Finding) -> String {
        match finding {
            Finding::Pips(..) => self.conclusion(&[finding], &[]),
            Finding::Paired([one, other]) => format!("{one} and {other} share a bone"),
            Finding::Parted([one, other]) => format!("{one} and {other} do not share a bone"),
            Finding::Takes(cell, bone) => format!("{bone} covers {cell}"),
            Finding::Laid(way) => way.to_string(),
            Finding::NotLaid(way) => format!("{way} is ruled out"),
            Finding::Contradiction => "nothing is left for it".to_owned(),
        }
    }
}
