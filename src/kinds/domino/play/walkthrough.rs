//! A board solved step by step, with drawings on the way.

use super::steps::{Step, tell_all, tell_choice, tell_forbidden, tell_leap, tell_wrong_premise, text_of};
use crate::domino::draw::scene::Scene;
use crate::domino::draw::terminal;
use crate::domino::reasoning::{Answers, Finding, Grade, Look, Next, Notes, Reasoner};
use crate::domino::{Board, Placement};
use crate::engine::{Budgeted, Flow, Run};
use crate::problem::Proof;
use crate::solver::{Effort, Settings};
use crate::text::proof::{self, Telling};
use crate::text::words::{counted, indented, listed, spelled, wrapped};

/// The board is drawn again where a bone takes more than a glance, but no more often than this.
const MOST_DRAWINGS: usize = 16;
/// What-ifs of more steps than this in all give way to weights.
const LONGEST_REFUTATION: usize = 24;

struct Walkthrough<'a> {
    show: &'a mut dyn FnMut(&str) -> Flow,
    has_colour: bool,
    /// What the conclusion rests on, besides the puzzle.
    proviso: &'static str,
    steps: usize,
    guesses: usize,
    choices: usize,
    /// The bones in the last drawing.
    drawn: usize,
}

pub fn walk_through(
    board: &Board,
    placed: &[Placement],
    settings: Settings,
    has_colour: bool,
    show: &mut dyn FnMut(&str) -> Flow,
) -> Flow {
    let (signals, settings) = (settings.signals(), Settings { effort: Effort::BRIEF, ..settings });
    let (mut answers, run) = (Answers::new(board, placed, settings, &signals), &mut Run::new(&signals, None));
    let scene = Scene::new(board, answers.placed());
    show(&terminal::for_play(&scene, has_colour, true))?;
    let placed = Some(answers.placed()).filter(|bones| !bones.is_empty());
    let givens = placed
        .map(|bones| format!("Given: {}.", listed(bones, "and")))
        .into_iter()
        .chain(tell_forbidden(&answers).map(|sentence| sentence.text));
    givens.into_iter().try_for_each(|given| show(&wrapped(&given, "", "  ")))?;
    let proviso =
        if placed.is_none() && settings.assumptions.is_empty() { "" } else { " with what is given" };
    let mut walk =
        Walkthrough { show, has_colour, proviso, steps: 0, guesses: 0, choices: 0, drawn: scene.bones.len() };
    let mut reasoner = match answers.reasoner() {
        Ok(reasoner) => reasoner,
        Err(reason) => {
            return walk.say(&format!("Contradiction: {reason}. So there is no solution{proviso}."));
        }
    };
    match answers.finish(true)? {
        Ok(()) => run.unlimited(|run| walk.solve(&mut reasoner, &mut answers, run)),
        Err(proof) => run.unlimited(|run| walk.refute(&mut reasoner, &mut answers, proof, run)),
    }
}

impl Walkthrough<'_> {
    fn solve(&mut self, reasoner: &mut Reasoner, answers: &mut Answers, run: &mut Run) -> Budgeted {
        let between_drawings = (reasoner.notes.board.cell_count() / 2).div_ceil(MOST_DRAWINGS).max(2);
        while !reasoner.notes.is_finished() {
            let (next, notes) = (reasoner.next_bone(answers, run)?, &mut reasoner.notes);
            let is_glance =
                matches!(&next, Next::Looks(looks) if looks.len() <= 2 && looks[0].grade() == Grade::Easy);
            if !is_glance && notes.laid().len() >= self.drawn + between_drawings {
                self.draw(notes)?;
            }
            match next {
                Next::Looks(looks) => self.tell(&tell_all(notes, &looks))?,
                Next::Leap(leap) => {
                    self.tell(&[vec![tell_leap(leap)]])?;
                    notes.note(&[Finding::Laid(leap.bone())]);
                    self.guesses += 1;
                }
                Next::Choice(choice) => {
                    self.tell(&tell_choice(notes, &choice))?;
                    notes.note(&[Finding::Laid(choice.bone())]);
                    self.choices += 1;
                }
            }
        }
        if self.steps > 0 {
            self.draw(&reasoner.notes)?;
        }
        Ok(self.say(&self.closing())?)
    }

    fn refute(
        &mut self,
        reasoner: &mut Reasoner,
        answers: &mut Answers,
        proof: Option<Proof>,
        run: &mut Run,
    ) -> Budgeted {
        let supposed = |look: &Look| if let Look::WhatIf(what_if) = look { what_if.looks.len() } else { 0 };
        let is_short = |looks: &Vec<Look>| looks.iter().map(supposed).sum::<usize>() <= LONGEST_REFUTATION;
        let looks =
            reasoner.refutation(Grade::Expert, run)?.filter(|looks| proof.is_none() || is_short(looks));
        let start = match (looks, proof) {
            (Some(looks), _) => {
                if let Some(wrong) = answers.take_back()? {
                    self.say(&tell_wrong_premise(&wrong).text)?;
                }
                self.tell(&tell_all(&mut reasoner.notes, &looks))?;
                "Contradiction. It rests on no guess, so"
            }
            (None, Some(proof)) => {
                let Telling { sentence, picture } = proof::tell(&proof, &reasoner.notes.board.encode());
                (self.show)(&(wrapped(&format!("Contradiction: {sentence}."), "", "") + &picture))?;
                "So"
            }
            (None, None) => "No short reason is in sight, but a search shows that",
        };
        Ok(self.say(&format!("{start} there is no solution{}.", self.proviso))?)
    }

    fn say(&mut self, text: &str) -> Flow {
        (self.show)(&wrapped(text, "", ""))
    }

    fn tell(&mut self, steps: &[Step]) -> Flow {
        steps.iter().try_for_each(|step| {
            self.steps += 1;
            (self.show)(&indented(&text_of(step), &format!("{:4}. ", self.steps)))
        })
    }

    fn draw(&mut self, notes: &Notes) -> Flow {
        self.drawn = notes.laid().len();
        (self.show)(&terminal::for_play(&Scene::new(notes.board, notes.laid()), self.has_colour, false))
    }

    fn closing(&self) -> String {
        let several = |number, one: &str, several: &str| {
            format!("{} {}", spelled(number), if number == 1 { one } else { several })
        };
        let (steps, guesses, choices) = (counted(self.steps, "step"), self.guesses, self.choices);
        let (guessed, chosen) = (several(guesses, "guess", "guesses"), several(choices, "choice", "choices"));
        let how = match (guesses, choices) {
            (0, 0) => format!("{steps}, with no guess, so this is the only solution{}", self.proviso),
            (_, 0) => format!("{steps}, with {guessed}"),
            (0, _) => format!("{steps}, with {chosen}: there are several answers"),
            _ => format!("{steps}, with {guessed} and {chosen}: there are several answers"),
        };
        format!("Solved in {how}.")
    }
}
