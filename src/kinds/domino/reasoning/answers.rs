//! What only a search can tell: whether a board can be finished, which bones to take back, and which are in
//! every solution.

use std::ops::ControlFlow;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Finding, Need, Notes, Reasoner};
use crate::domino::{Board, Encoding, Placement};
use crate::engine::{Flow, Signals};
use crate::problem::{Assumptions, Problem, Proof};
use crate::solver::{Effort, Report, Settings};
use crate::sorting::InOrder;

/// A bone of some solution, for when no reason is in sight.
#[derive(Clone, Copy, Debug)]
pub enum Leap {
    /// Every solution has it.
    Searched(Placement),
    /// A short search could not tell which.
    Guess(Placement),
}

impl Leap {
    pub fn bone(self) -> Placement {
        let (Self::Searched(bone) | Self::Guess(bone)) = self;
        bone
    }
}

pub struct Answers<'a> {
    board: &'a Board,
    /// The player's bones, which may break any rule. Those that the board has placed are not among them.
    placed: Vec<Placement>,
    /// What the other assumptions forbid.
    forbidden: Vec<Placement>,
    encoding: Encoding,
    assumptions: Assumptions,
    settings: Settings<'a>,
    signals: &'a Signals<'a>,
    known: Vec<Vec<Placement>>,
    certain: FxHashSet<Placement>,
}

impl<'a> Answers<'a> {
    /// Bones that the settings assume count as placed. The signals take the place of their time limit, and
    /// their effort is that of a look for further solutions.
    pub fn new(board: &'a Board, placed: &[Placement], settings: Settings<'a>, signals: &'a Signals) -> Self {
        let (encoding, mut assumptions) = (board.encode_nameless(), settings.assumptions.clone());
        let assumed = assumptions.with.iter().filter_map(|&option| encoding.placement(option));
        let placed = assumed.chain(placed.iter().copied()).unique();
        let placed = placed.filter(|bone| board.placed.binary_search(bone).is_err()).collect();
        assumptions.with.retain(|&option| encoding.placement(option).is_none());
        let forbidden = assumptions.without.iter().filter_map(|&option| encoding.placement(option)).collect();
        let (known, certain) = (Vec::new(), FxHashSet::default());
        Self { board, placed, forbidden, encoding, assumptions, settings, signals, known, certain }
    }

    pub fn placed(&self) -> &[Placement] {
        &self.placed
    }

    pub fn forbidden(&self) -> &[Placement] {
        &self.forbidden
    }

    /// One that starts from the placed bones, or else why a glance shows that they lead nowhere.
    pub fn reasoner(&self) -> Result<Reasoner<'a>, String> {
        self.board.broken_rule(&self.placed).or_else(|| self.board.obstacle()).map_or(Ok(()), Err)?;
        let mut reasoner = Reasoner::new(self.board);
        let struck = self.forbidden.iter().copied().map(Finding::NotLaid);
        reasoner.notes.note(&self.placed.iter().copied().map(Finding::Laid).chain(struck).collect_vec());
        Ok(reasoner)
    }

    /// Looks for a solution with the placed bones. If there is none, weights may prove it.
    pub fn finish(&mut self, wants_proof: bool) -> Flow<Result<(), Option<Proof>>> {
        let Some(assumptions) = self.assuming(&self.placed) else { return Ok(Err(None)) };
        let settings =
            Settings { wants_proof, effort: Effort::Exhaustive, assumptions: &assumptions, ..self.settings };
        let (solution, report) = self.first(self.encoding.problem(), settings)?;
        Ok(solution.map(|solution| self.known.push(solution)).ok_or_else(|| report.proof().cloned()))
    }

    /// The fewest placed bones without which the board can be finished. They become the last to be placed, and so
    /// the ones to blame. If it never can, no bone counts as placed any more.
    pub fn take_back(&mut self) -> Flow<Option<Vec<Placement>>> {
        let placed = std::mem::take(&mut self.placed);
        if placed.is_empty() || self.board.obstacle().is_some() {
            return Ok(None);
        }
        let problem = self
            .encoding
            .problem()
            .preferring(placed.iter().filter_map(|&bone| self.encoding.option_of(bone)));
        let settings =
            Settings { assumptions: &self.assumptions, effort: Effort::Exhaustive, ..self.settings };
        Ok(self.first(&problem, settings)?.0.map(|solution| {
            let (kept, wrong): (Vec<_>, _) =
                placed.into_iter().partition(|bone| solution.binary_search(bone).is_ok());
            self.placed = [&kept[..], &wrong].concat();
            wrong
        }))
    }

    /// The solutions met so far, each sorted.
    pub(super) fn known(&self) -> &[Vec<Placement>] {
        &self.known
    }

    /// A bone that is in every solution, where the fewest bones fit. If there is none, the known solutions show it:
    /// no bone is in them all. The bones in the notes must be forced, or come from earlier leaps and choices.
    pub(super) fn leap(&mut self, notes: &Notes) -> Flow<Option<Leap>> {
        self.known.retain(|solution| notes.laid().iter().all(|&bone| has(solution, bone)));
        let ways = |bone: &Placement| bone.cells().map(|cell| notes.ways(Need::Cell(cell)).count());
        let open = self.known[0].iter().copied().filter(|bone| notes.cover(bone.cells()[0]).is_none());
        let open = open.in_order_by(|bone| ways(bone).into_iter().min()).collect_vec();
        let assumptions = self.assuming(notes.laid()).expect("the bones of a solution are options");
        while let Some(&bone) = open.iter().find(|&&bone| self.known.iter().all(|known| has(known, bone))) {
            let option = self.encoding.option_of(bone).filter(|_| !self.certain.contains(&bone));
            let Some(option) = option else { return Ok(Some(Leap::Searched(bone))) };
            // If there is no second solution, that settles every bone at once. After it, the same search would find
            // nearly the same solution each time, and settle one bone.
            let (doubted, assumptions, seed) = match self.known.len() {
                1 => (&open[..], assumptions.clone(), None),
                known => (&[bone][..], assumptions.clone().without(option), Some(known as u64)),
            };
            let settings = Settings { assumptions: &assumptions, seed, ..self.settings };
            match self.first(self.encoding.problem(), settings)? {
                (Some(solution), _) => self.known.push(solution),
                (None, report) if report.total().is_none() => return Ok(Some(Leap::Guess(bone))),
                (None, _) => self.certain.extend(doubted),
            }
        }
        Ok(None)
    }

    /// Whether a known solution has the bone.
    pub(super) fn has_met(&self, bone: Placement) -> bool {
        self.known.iter().any(|solution| has(solution, bone))
    }

    /// Whether a short search shows that no solution has the bone beside those that are laid. If it finds one, that
    /// becomes known.
    pub(super) fn refutes(&mut self, laid: &[Placement], bone: Placement) -> Flow<bool> {
        if self.has_met(bone) {
            return Ok(false);
        }
        let Some(assumptions) = self.assuming(&[laid, &[bone]].concat()) else { return Ok(true) };
        let settings = Settings { assumptions: &assumptions, effort: Effort::BRIEF, ..self.settings };
        let (solution, report) = self.first(self.encoding.problem(), settings)?;
        let is_refuted = solution.is_none() && report.total().is_some();
        self.known.extend(solution);
        Ok(is_refuted)
    }

    /// `None` if one of the bones breaks a rule by itself.
    fn assuming(&self, bones: &[Placement]) -> Option<Assumptions> {
        let with = |assumptions: Assumptions, &bone| Some(assumptions.with(self.encoding.option_of(bone)?));
        bones.iter().try_fold(self.assumptions.clone(), with)
    }

    /// The first solution that is not known yet.
    fn first(&self, problem: &Problem, settings: Settings) -> Flow<(Option<Vec<Placement>>, Report)> {
        let (time_limit, mut solution) = (self.signals.time_left(), None);
        let report =
            Settings { time_limit, is_distinct: false, ..settings }.solver(problem).for_each(|options| {
                solution = Some(self.encoding.decode(options)).filter(|bones| !self.known.contains(bones));
                if solution.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        if solution.is_none() && settings.effort == Effort::Exhaustive {
            report.stop().map_or(Ok(()), Err)?;
        }
        self.signals.check().map(|()| (solution, report))
    }
}

/// The solution is sorted.
fn has(solution: &[Placement], bone: Placement) -> bool {
    solution.binary_search(&bone).is_ok()
}
