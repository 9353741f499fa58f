//! A board solved step by step, with drawings on the way.

use super::phrases::listed;
use super::sentences::{tell_all, tell_leap};
use crate::domino::reasoning::{Answers, Finding, Grade, Leap, Look, Next, Notes, Reasoner};
use crate::domino::{Board, Placement, spelled};
use crate::engine::{Flow, Run};
use crate::problem::Proof;
use crate::render::legend::Scene;
use crate::render::proof::{self, Telling};
use crate::render::vocabulary::BoardWords;
use crate::render::{board, counted, wrapped};
use crate::solver::{Effort, Settings};

/// The board is drawn again where a bone takes more than a glance, but no more often than this.
const MOST_DRAWINGS: usize = 16;
const NO_SOLUTION: &str = "So there is no solution.\n";

struct Walkthrough<'a> {
    show: &'a mut dyn FnMut(&str) -> Flow,
    has_colour: bool,
    steps: usize,
    leaps: Vec<Leap>,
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
    let signals = settings.signals();
    let (mut answers, run) = (Answers::new(board, placed, settings, &signals), &mut Run::new(&signals, None));
    answers.effort = Effort::Bounded;
    let scene = Scene::new(board, &answers.placed);
    show(&board::for_play(&scene, has_colour, true))?;
    if !answers.forbidden.is_empty() {
        show(&wrapped(&format!("Given: not {}.", listed(&answers.forbidden, "or")), "", ""))?;
    }
    let mut reasoner = match answers.reasoner() {
        Ok(reasoner) => reasoner,
        Err(reason) => return show(&wrapped(&format!("Contradiction: {reason}. {NO_SOLUTION}"), "", "")),
    };
    let mut walk = Walkthrough { show, has_colour, steps: 0, leaps: Vec::new(), drawn: scene.bones.len() };
    match answers.finish(true)? {
        Ok(()) => walk.solve(&mut reasoner, &mut answers, run),
        Err(proof) => walk.refute(&mut reasoner, proof, run),
    }
}

impl Walkthrough<'_> {
    fn solve(&mut self, reasoner: &mut Reasoner, answers: &mut Answers, run: &mut Run) -> Flow {
        let between_drawings = (reasoner.notes.board.cell_count() / 2).div_ceil(MOST_DRAWINGS).max(2);
        while !reasoner.notes.is_finished() {
            let (next, notes) = (reasoner.next_bone(answers, run)?, &mut reasoner.notes);
            let is_glance =
                matches!(&next, Next::Looks(looks) if looks.len() <= 2 && looks[0].grade() == Grade::Easy);
            if !is_glance && notes.laid().len() >= self.drawn + between_drawings {
                self.draw(notes)?;
            }
            match next {
                Next::Looks(looks) => self.tell(notes, &looks)?,
                Next::Leap(leap) => {
                    self.step(&[tell_leap(leap)])?;
                    notes.note(&[Finding::Laid(leap.bone())]);
                    self.leaps.push(leap);
                }
            }
        }
        if self.steps > 0 {
            self.draw(&reasoner.notes)?;
        }
        let closing = self.closing();
        (self.show)(&wrapped(&closing, "", ""))
    }

    /// Plain reasons are easier to follow than weights, and weights than what-ifs.
    fn refute(&mut self, reasoner: &mut Reasoner, proof: Option<Proof>, run: &mut Run) -> Flow {
        let hardest = if proof.is_some() { Grade::Hard } else { Grade::Expert };
        let closing = match (reasoner.refutation(hardest, run)?, proof) {
            (Some(looks), _) => {
                self.tell(&mut reasoner.notes, &looks)?;
                "Contradiction. It rests on no guess, so there is no solution.\n".to_owned()
            }
            (None, Some(proof)) => {
                let Telling { sentence, picture } =
                    proof::tell(&proof, &BoardWords::new(reasoner.notes.board));
                wrapped(&format!("Contradiction: {sentence}."), "", "") + &picture + NO_SOLUTION
            }
            (None, None) => {
                "No short reason is in sight, but a search shows that there is no solution.\n".to_owned()
            }
        };
        (self.show)(&closing)
    }

    fn tell(&mut self, notes: &mut Notes, looks: &[Look]) -> Flow {
        tell_all(notes, looks).iter().try_for_each(|sentences| self.step(sentences))
    }

    fn step(&mut self, sentences: &[String]) -> Flow {
        self.steps += 1;
        let number = format!("{:4}. ", self.steps);
        let indent = " ".repeat(number.len());
        let lines = sentences.iter().enumerate().map(|(place, sentence)| match place {
            0 => wrapped(sentence, &number, &indent),
            _ if place + 1 == sentences.len() => wrapped(sentence, &indent, &indent),
            _ => wrapped(sentence, &format!("{indent}- "), &format!("{indent}  ")),
        });
        (self.show)(&lines.collect::<String>())
    }

    fn draw(&mut self, notes: &Notes) -> Flow {
        self.drawn = notes.laid().len();
        (self.show)(&board::for_play(&Scene::new(notes.board, notes.laid()), self.has_colour, false))
    }

    fn closing(&self) -> String {
        let several = |number, one: &str, several: &str| {
            format!("{} {}", spelled(number), if number == 1 { one } else { several })
        };
        let choices = self.leaps.iter().filter(|leap| matches!(leap, Leap::Choice { .. })).count();
        let (steps, guesses) = (counted(self.steps, "step"), self.leaps.len() - choices);
        let (guessed, chosen) = (several(guesses, "guess", "guesses"), several(choices, "choice", "choices"));
        let how = match (guesses, choices) {
            (0, 0) => format!("{steps}, with no guess, so this is the only solution"),
            (_, 0) => format!("{steps}, with {guessed}"),
            (0, _) => format!("{steps}, with {chosen}: there are several answers"),
            _ => format!("{steps}, with {guessed} and {chosen}: there are several answers"),
        };
        format!("Solved in {how}.")
    }
}
