//! Where no bone is in every solution: the cell or bone with the fewest ways left, and the looks that leave so few.

use itertools::Itertools;

use super::reasoner::{CANDIDATES, effort};
use super::{Answers, Look, Need, Notes, Reasoner};
use crate::domino::Placement;
use crate::engine::{Budgeted, Run};

/// With more ways than this, they are counted and not tried one by one.
pub const MOST_LISTED: usize = 4;

pub struct Choice {
    /// They leave the need only the `ways`. They have not been noted.
    pub looks: Vec<Look>,
    pub need: Need,
    pub ways: Vec<Placement>,
    /// Those of the ways that some solution is known to have: two or more.
    pub good: Vec<Placement>,
    /// Those that a search has shown no solution to have.
    pub dead_ends: Vec<Placement>,
}

impl Choice {
    /// The one that is suggested.
    pub fn bone(&self) -> Placement {
        self.good[0]
    }
}

impl Reasoner<'_> {
    /// `looks` are those of a sweep that stalled, and `answers` must have found no bone to leap to.
    pub(super) fn choice(
        &mut self,
        looks: &[Look],
        answers: &mut Answers,
        run: &mut Run,
    ) -> Budgeted<Choice> {
        let (needs, fewest) = self.after(looks, narrowest);
        let mut chains = Vec::new();
        for need in needs.into_iter().take(CANDIDATES) {
            let is_narrow = |notes: &mut Notes, kept: &[Look]| {
                notes.replay(kept, |_| false);
                notes.ways(need).nth(fewest).is_none()
            };
            chains.push((need, self.trim(looks, Vec::new(), &is_narrow, run)?));
        }
        let easiest = chains.into_iter().min_by_key(|(_, looks)| looks.iter().map(effort).sum::<usize>());
        let (need, looks) = easiest.expect("an unfinished board has a free cell");
        let ways = self.after(&looks, |notes| notes.ways(need).collect_vec());
        let mut dead_ends = Vec::new();
        if ways.len() <= MOST_LISTED {
            for &way in &ways {
                if answers.refutes(self.notes.laid(), way)? {
                    dead_ends.push(way);
                }
            }
        }
        let good = ways.iter().copied().filter(|&way| answers.has_met(way)).collect();
        Ok(Choice { looks, need, ways, good, dead_ends })
    }

    /// Reads the notes as they would be after the looks.
    fn after<T>(&mut self, looks: &[Look], read: impl FnOnce(&Notes) -> T) -> T {
        self.aside(|this| {
            this.notes.replay(looks, |_| false);
            read(&this.notes)
        })
    }
}

/// The needs with the fewest ways, and how many that is. A solution meets each of them in exactly one way.
fn narrowest(notes: &Notes) -> (Vec<Need>, usize) {
    let is_single = |need: &Need| !matches!(*need, Need::Bone(bone) if notes.copies_left(bone) != 1);
    let counted = notes.needs().filter(is_single).map(|need| (need, notes.ways(need).count())).collect_vec();
    let fewest = counted.iter().map(|&(_, ways)| ways).min().unwrap_or_default();
    (counted.into_iter().filter(|&(_, ways)| ways == fewest).map(|(need, _)| need).collect(), fewest)
}
