//! Finds the easiest next bone, and the fewest looks that lead to it.
//!
//! A sweep takes every look of the lowest grade that shows anything, until a bone is forced. The looks that the
//! bone does not depend on are then dropped, so the notes only ever hold what has been told.

use std::ops::Range;

use super::agenda::Agenda;
use super::{Answers, Choice, Finding, Grade, Leap, Look, Notes};
use crate::domino::Board;
use crate::engine::{Budgeted, Run};

/// Of the bones that one sweep forces, or the choices that it leaves, so many are compared.
pub(super) const CANDIDATES: usize = 24;

pub struct Reasoner<'a> {
    pub notes: Notes<'a>,
    pub(super) agenda: Agenda,
}

pub enum Next {
    /// The last of them lays a bone. They have not been noted.
    Looks(Vec<Look>),
    Leap(Leap),
    /// No bone is in every solution.
    Choice(Choice),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    /// A look would lay a bone.
    Bone,
    Contradiction,
    Stalled,
}

/// One line of reasoning from some state of the notes.
pub(super) struct Sweep {
    pub stops_at_bone: bool,
    pub hardest: Grade,
    /// The looks that showed something.
    pub looks: Vec<Look>,
}

impl Sweep {
    pub fn to_the_end(hardest: Grade) -> Self {
        Self { stops_at_bone: false, hardest, looks: Vec::new() }
    }
}

impl<'a> Reasoner<'a> {
    pub fn new(board: &'a Board) -> Self {
        let notes = Notes::new(board);
        Self { agenda: Agenda::new(&notes), notes }
    }

    /// Notes all that reasons up to a grade show, what-ifs aside. Gives the hardest that was needed, unless they
    /// contradict one another.
    pub fn exhaust(&mut self, hardest: Grade, run: &mut Run) -> Budgeted<Option<Grade>> {
        let mut sweep = Sweep::to_the_end(hardest);
        let end = self.sweep(&mut sweep, run)?;
        Ok((end == End::Stalled).then(|| sweep.looks.iter().map(Look::grade).max().unwrap_or(Grade::Easy)))
    }

    /// The board must be unfinished, and `answers` must have found a way to finish it.
    pub fn next_bone(&mut self, answers: &mut Answers, run: &mut Run) -> Budgeted<Next> {
        if let Some(look) = self.last_ways(1, run)?.pop() {
            return Ok(Next::Looks(vec![look]));
        }
        let mut sweep = Sweep { stops_at_bone: true, ..Sweep::to_the_end(Grade::Hard) };
        let ends = self.aside(|this| {
            if this.sweep(&mut sweep, run)? == End::Stalled {
                let leap = answers.leap(&this.notes)?;
                if leap.is_none() || this.suppose(&mut sweep, answers.known(), run)? == End::Stalled {
                    return Ok(Err(leap));
                }
            }
            this.last_ways(CANDIDATES, run).map(Ok)
        })?;
        let lays = |finding: &Finding| matches!(finding, Finding::Laid(_));
        let chains: Vec<_> = match ends {
            Ok(ends) => ends
                .into_iter()
                .map(|end| self.leading_to(&sweep.looks, end, lays, run))
                .collect::<Budgeted<_>>()?,
            Err(Some(leap)) => return Ok(Next::Leap(leap)),
            Err(None) => return self.choice(&sweep.looks, answers, run).map(Next::Choice),
        };
        let easiest = chains.into_iter().min_by_key(|looks| looks.iter().map(effort).sum::<usize>());
        Ok(Next::Looks(easiest.expect("sound looks do not contradict a solution")))
    }

    /// Looks that end in a contradiction, if there are any up to this grade. They have not been noted.
    pub fn refutation(&mut self, hardest: Grade, run: &mut Run) -> Budgeted<Option<Vec<Look>>> {
        let mut sweep = Sweep::to_the_end(hardest);
        let end = self.aside(|this| match this.sweep(&mut sweep, run)? {
            End::Stalled if hardest == Grade::Expert => this.suppose(&mut sweep, &[], run),
            end => Ok(end),
        })?;
        let last = sweep.looks.pop().filter(|_| end == End::Contradiction);
        last.map(|last| {
            self.leading_to(&sweep.looks, last, |&finding| finding == Finding::Contradiction, run)
        })
        .transpose()
    }

    /// Does some reasoning, and rubs out what it noted.
    pub(super) fn aside<T>(&mut self, reason: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, due) = (self.notes.mark(), self.agenda.due.clone());
        let outcome = reason(self);
        self.notes.undo(mark);
        self.agenda.due = due;
        outcome
    }

    pub(super) fn sweep(&mut self, sweep: &mut Sweep, run: &mut Run) -> Budgeted<End> {
        loop {
            if sweep.stops_at_bone && !self.last_ways(1, run)?.is_empty() {
                return Ok(End::Bone);
            }
            let grades =
                [Grade::Easy, Grade::Medium, Grade::Hard].into_iter().filter(|&grade| grade <= sweep.hardest);
            let stages =
                [self.agenda.last_ways()].into_iter().chain(grades.map(|grade| self.agenda.of_grade(grade)));
            let before = sweep.looks.len();
            for places in Vec::from_iter(stages) {
                if sweep.looks.len() == before && !self.pass(places, &mut sweep.looks, run)? {
                    return Ok(End::Contradiction);
                }
            }
            if sweep.looks.len() == before {
                return Ok(End::Stalled);
            }
        }
    }

    /// Takes each of the looks once. False at a contradiction.
    fn pass(&mut self, mut places: Range<usize>, fruitful: &mut Vec<Look>, run: &mut Run) -> Budgeted<bool> {
        while let Some((look, findings)) = self.next_fruitful(&mut places, run)? {
            fruitful.push(look);
            if findings == [Finding::Contradiction] {
                return Ok(false);
            }
            self.notes.note(&findings);
        }
        Ok(true)
    }

    fn next_fruitful(
        &mut self,
        places: &mut Range<usize>,
        run: &mut Run,
    ) -> Budgeted<Option<(Look, Vec<Finding>)>> {
        while let Some((place, look)) = self.agenda.next(places, &self.notes) {
            run.pace(self.notes.cost_of_look())?;
            let findings = self.notes.examine(&look);
            if !findings.is_empty() {
                return Ok(Some((look, findings)));
            }
            self.agenda.dismiss(place);
        }
        Ok(None)
    }

    /// Up to so many looks that would lay a bone now.
    fn last_ways(&mut self, most: usize, run: &mut Run) -> Budgeted<Vec<Look>> {
        let mut places = self.agenda.last_ways();
        let found = std::iter::from_fn(|| self.next_fruitful(&mut places, run).transpose());
        found.take(most).map(|found| found.map(|(look, _)| look)).collect()
    }

    /// Those of the looks without which `last` would not show what is sought, and then `last`.
    fn leading_to(
        &mut self,
        looks: &[Look],
        last: Look,
        is_sought: fn(&Finding) -> bool,
        run: &mut Run,
    ) -> Budgeted<Vec<Look>> {
        self.trim(looks, vec![last], &|notes, kept| notes.replay(kept, is_sought), run)
    }

    /// Puts before `kept` those of the looks that it cannot do without. `suffices` takes some looks, and says whether
    /// they reach the goal. The later a look, the harder it tends to be, so the sooner it is tried without.
    pub(super) fn trim(
        &mut self,
        looks: &[Look],
        mut kept: Vec<Look>,
        suffices: &dyn Fn(&mut Notes, &[Look]) -> bool,
        run: &mut Run,
    ) -> Budgeted<Vec<Look>> {
        let notes = &mut self.notes;
        let mut marks = Vec::with_capacity(looks.len());
        for look in looks {
            marks.push(notes.mark());
            notes.replay([look], |_| false);
        }
        for (look, mark) in looks.iter().zip(marks).rev() {
            notes.undo(mark);
            if !suffices(notes, &kept) {
                kept.insert(0, look.clone());
            }
            notes.undo(mark);
            run.pace(kept.len() as u64 * notes.cost_of_look())?;
        }
        Ok(kept)
    }
}

/// What it takes to follow a look.
pub(super) fn effort(look: &Look) -> usize {
    match look {
        Look::WhatIf(what_if) => 4 + what_if.looks.iter().map(effort).sum::<usize>(),
        _ => 2 + look.grade() as usize,
    }
}
