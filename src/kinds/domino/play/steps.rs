//! Looks, leaps and choices as the steps that hints and explanations are made of.

use itertools::Itertools;

use super::cells;
use super::phrases::Words;
use crate::domino::reasoning::{Answers, Choice, Finding, Leap, Look, Notes};
use crate::domino::{Cell, Placement};
use crate::sorting::InOrder;
use crate::text::words::{capitalised, listed, spelled};

#[derive(Clone)]
pub struct Sentence {
    pub text: String,
    /// Those that it is about, in reading order.
    pub cells: Vec<Cell>,
}

/// Only a what-if has more than one sentence.
pub type Step = Vec<Sentence>;

impl Sentence {
    /// It gets its capital and its full stop here.
    pub fn new(clause: &str, cells: Vec<Cell>) -> Self {
        Self { text: capitalised(clause) + ".", cells: cells.into_iter().in_order().dedup().collect() }
    }
}

/// With a line for each sentence.
pub fn text_of(step: &[Sentence]) -> String {
    step.iter().map(|sentence| &sentence.text).join("\n")
}

/// Says what a look has found, before that is noted.
fn tell(notes: &mut Notes, look: &Look, findings: &[Finding]) -> Step {
    let cells = cells::of_look(notes, look, findings);
    let Look::WhatIf(what_if) = look else {
        return vec![Sentence::new(&Words(notes).sentence(look, findings), cells)];
    };
    let (mark, supposed) = (notes.mark(), Words(notes).fact(what_if.supposed));
    let mut step = vec![Sentence::new(&format!("suppose {supposed}"), cells.clone())];
    notes.note(&[what_if.supposed]);
    step.extend(tell_all(notes, &what_if.looks).into_iter().flatten());
    notes.undo(mark);
    let denial = match (what_if.supposed, findings[0]) {
        (Finding::Pips(cell, pips), Finding::Pips(_, left)) if left.len() > 2 => {
            format!("{cell} is not {}", Words(notes).pips(pips))
        }
        (_, finding) => Words(notes).fact(finding),
    };
    step.push(Sentence::new(&format!("that fails, so {denial}"), cells));
    step
}

/// Takes the looks and notes what they show, up to the first contradiction. Each that shows anything makes a step.
pub fn tell_all(notes: &mut Notes, looks: &[Look]) -> Vec<Step> {
    let (mut steps, mut last_what_if) = (Vec::new(), Vec::new());
    for look in looks {
        let findings = notes.examine(look);
        if findings.is_empty() {
            continue;
        }
        let mut step = tell(notes, look, &findings);
        notes.note(&findings);
        if let [_, consequences @ .., _] = &step[..] {
            let earlier = std::mem::replace(&mut last_what_if, consequences.to_vec());
            let backwards = earlier.iter().rev().zip(consequences.iter().rev());
            let repeated = backwards.take_while(|(one, other)| one.text == other.text).count();
            if repeated >= 2 {
                let lines = step.len() - 1 - repeated..step.len() - 1;
                let cells = step[lines.clone()].iter().flat_map(|line| line.cells.clone()).collect();
                let again =
                    format!("the last {} lines of the what-if before follow again", spelled(repeated));
                step.splice(lines, [Sentence::new(&again, cells)]);
            }
        }
        steps.push(step);
        if findings == [Finding::Contradiction] {
            break;
        }
    }
    steps
}

/// The looks that narrow the choice, which are noted; then the ways that are left, and which of them lead on.
pub fn tell_choice(notes: &mut Notes, choice: &Choice) -> Vec<Step> {
    let Choice { looks, need, ways, good, dead_ends } = choice;
    let mut steps = tell_all(notes, looks);
    steps.push(vec![Sentence::new(&Words(notes).ways_left(*need, ways), cells::of_need(notes, *need))]);
    if !dead_ends.is_empty() {
        let clause = format!("a search shows that no answer has {}", listed(dead_ends, "or"));
        steps.push(vec![Sentence::new(&clause, cells::of_bones(dead_ends))]);
    }
    let bone = choice.bone();
    steps.push(vec![if good.len() + dead_ends.len() == ways.len() {
        let others = if dead_ends.is_empty() { "those" } else { "the other" };
        let each = format!("each of {others} ways leads to one");
        let clause = format!("there are several answers, and {each}, so you may choose: {bone} will do");
        Sentence::new(&clause, bone.cells().to_vec())
    } else {
        let clause = format!("there are several answers: one has {}, and another {bone}", good[1]);
        Sentence::new(&clause, cells::of_bones(&good[..2]))
    }]);
    steps
}

pub fn tell_leap(leap: Leap) -> Sentence {
    let clause = match leap {
        Leap::Searched(bone) => {
            format!("no short reason is in sight, but a search shows that every answer has {bone}")
        }
        Leap::Guess(bone) => format!("no short reason is in sight, so guess: {bone}"),
    };
    Sentence::new(&clause, leap.bone().cells().to_vec())
}

pub fn tell_forbidden(answers: &Answers) -> Option<Sentence> {
    let forbidden = Some(answers.forbidden()).filter(|bones| !bones.is_empty())?;
    Some(Sentence::new(&format!("given: not {}", listed(forbidden, "or")), cells::of_bones(forbidden)))
}

/// Steps that rest on a wrong bone read like any others, and a player would lay the bones that they name.
pub fn tell_wrong_premise(wrong: &[Placement]) -> Sentence {
    let (bones, them) = (listed(wrong, "and"), if wrong.len() == 1 { "it" } else { "them" });
    let clause = format!("these steps rest on the wrong {bones}, and only show what keeping {them} leads to");
    Sentence::new(&clause, cells::of_bones(wrong))
}
