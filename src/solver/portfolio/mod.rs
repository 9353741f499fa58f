//! A portfolio of methods that hunt for the first solutions, or for the reason why there are none.
//!
//! No method wins everywhere, and each wins some problems a thousandfold. So the members take [turns](turn), which are
//! measured in work and never by the clock. Their outcomes are booked in an [order](seats) that the work alone decides,
//! and only then does any other member hear of them. So threads may take turns [early](desk), and change nothing.
//!
//! A proof or a solution that a member returns counts only once it has passed its checker, and a member whose verdict
//! fails is retired.

mod declared;
mod desk;
mod members;
mod race;
mod restarts;
mod roster;
mod seats;
mod shares;
#[cfg(test)]
mod tests;
mod turn;

use std::sync::Arc;

pub use declared::heuristic;
use desk::Desk;
use itertools::{Either, Itertools};
pub use race::Race;
pub use restarts::{Restarts, Style, restart_for_sums};
use roster::{ROSTER, Terms};
use rustc_hash::FxHashSet;
use seats::Seats;
#[cfg(test)]
pub use shares::Share;
pub use shares::{Kind, Shares};
use turn::{Brief, Ending, Member, Outcome, Turn};

use super::Settings;
use super::context::Context;
use super::plan::Method;
use super::root::Root;
use crate::engine::dense::Dense;
use crate::engine::sparse::State;
use crate::engine::{Budget, Flow, Refutation, Signals, Technique, Visitor};
use crate::presolve::Presolved;
use crate::problem::OptionId;
use crate::split::Cube;
use crate::split::threads::{self, OnExit};

/// What a member's share is multiplied by when it has got somewhere.
const PROMOTION: f64 = 3.0;
/// A member with its first twin takes up to about so much memory for each entry of the matrix.
const BYTES_PER_ENTRY: usize = 128;
/// Beyond this first turn, setting up members that may not be needed would take too much time and memory.
const LONGEST_TURN_WITH_HELPERS: u64 = 1 << 25;
const MOST_TWINS: usize = 15;

/// What the members work on. It never changes.
struct Position<'a> {
    presolved: &'a Presolved<'a>,
    root: State<'a>,
    dense: Dense,
    settings: Settings<'a>,
}

pub struct Portfolio<'a> {
    /// Shared with the helpers of a hunt.
    shared: Arc<(Position<'a>, Desk<'a>)>,
    seats: Seats,
    /// One of each class, while no solution is known; else just the root.
    cubes: Arc<[Cube]>,
    /// The first few solutions, in the order in which they were found.
    solutions: Vec<Arc<[OptionId]>>,
    /// What the search that finds the first solution goes on within.
    onward: Budget,
    /// The solutions so far, each ascending.
    pub found: FxHashSet<Vec<OptionId>>,
    /// The method that last found a solution, or showed that there is no other.
    pub winner: Option<Method>,
}

impl<'a> Portfolio<'a> {
    /// For a root that has propagated as open.
    pub fn new(root: &Root<'a>, onward: Budget, settings: &Settings<'a>) -> Self {
        Self::of(&ROSTER, root, onward, settings)
    }

    fn of(roster: &[Terms], root: &Root<'a>, onward: Budget, settings: &Settings<'a>) -> Self {
        let position = Position {
            presolved: root.presolved,
            root: root.state.clone(),
            dense: root.dense.clone(),
            settings: *settings,
        };
        let mut portfolio = Self {
            shared: Arc::new((position, Desk::default())),
            seats: Seats::new(roster, &root.state, root.is_dense(), settings.tuning),
            cubes: Arc::new([Cube::ROOT]),
            solutions: Vec::new(),
            onward,
            found: FxHashSet::default(),
            winner: None,
        };
        (0..roster.len()).for_each(|seat| portfolio.deal(seat, None));
        portfolio
    }

    /// The steps of all the turns so far.
    pub fn spent(&self) -> u64 {
        self.seats.spent
    }

    /// Hunts for one solution. If there is none, it returns the method that showed it.
    pub fn refute(
        &mut self,
        context: &mut Context,
        allowance: u64,
        visitor: Visitor,
    ) -> Flow<Option<(Method, Refutation)>> {
        let refutation = self.hunt(context, 1, allowance, visitor)?;
        Ok(self.winner.zip(refutation).filter(|_| self.found.is_empty()))
    }

    /// Shows `visitor` new solutions until it has `wanted` in all, which must be few, or has spent more than `allowance`
    /// in all. It returns a refutation if there is no solution but those found. After that or a halt it must not be asked again.
    pub fn hunt(
        &mut self,
        context: &mut Context,
        wanted: usize,
        allowance: u64,
        visitor: Visitor,
    ) -> Flow<Option<Refutation>> {
        debug_assert!(wanted <= self.few(), "members hear only of the first few solutions");
        let Settings { threads, tuning, .. } = *context.settings;
        let alone = if threads > 1 { allowance.min(tuning.steps_before_helpers) } else { allowance };
        let refutation = self.take_turns(context, 0, wanted, alone, visitor)?;
        if refutation.is_some() || self.found.len() >= wanted || self.spent() > allowance {
            return Ok(refutation);
        }
        let signals = context.signals;
        let lead = |portfolio: &mut Self, helpers| {
            portfolio.take_turns(context, helpers, wanted, allowance, visitor).transpose()
        };
        self.with_helpers(threads, signals, lead).transpose()
    }

    /// Takes the first turn and then does `next`, unless that turn has met every solution. In a large problem, other threads
    /// set up their members meanwhile. If `next` has a result, the hunt is over.
    pub fn begin<T>(
        &mut self,
        context: &mut Context,
        visitor: Visitor,
        next: impl FnOnce(&Self, &mut Context) -> Option<T>,
    ) -> Flow<Option<Either<Refutation, T>>> {
        let Context { settings, signals, .. } = *context;
        let steps = self.seats.seats[0].next_turn;
        let is_large = steps > settings.tuning.steps_before_helpers && steps < LONGEST_TURN_WITH_HELPERS;
        let lead = |portfolio: &mut Self, _| match portfolio.take_turns(context, 0, 1, 0, visitor).transpose()
        {
            Some(refutation) => Some(refutation.map(Either::Left)),
            None => next(portfolio, context).map(|result| Ok(Either::Right(result))),
        };
        self.with_helpers(if is_large { settings.threads - 1 } else { 0 }, signals, lead).transpose()
    }

    /// `lead` is told how many helpers have started. If it has a result, all the turns are dropped.
    fn with_helpers<T>(
        &mut self,
        helpers: usize,
        signals: &Signals,
        lead: impl FnOnce(&mut Self, usize) -> Option<T>,
    ) -> Option<T> {
        if helpers == 0 {
            return lead(self, 0);
        }
        let shared = self.shared.clone();
        let (position, desk) = &*shared;
        // The very first turn is the leader's own.
        desk.open(
            self.seats.agenda(helpers).into_iter().filter(|&seat| seat > 0 || self.spent() > 0).collect(),
        );
        let lead = |helpers| {
            let _helpers_leave = OnExit(|| desk.close());
            lead(self, helpers).inspect(|_| desk.clear())
        };
        threads::beside(helpers, || desk.help(position, signals), lead).0
    }

    fn few(&self) -> usize {
        self.shared.0.settings.tuning.few_solutions.max(2)
    }

    fn take_turns(
        &mut self,
        context: &mut Context,
        helpers: usize,
        wanted: usize,
        allowance: u64,
        visitor: Visitor,
    ) -> Flow<Option<Refutation>> {
        let shared = self.shared.clone();
        let (position, desk) = &*shared;
        while self.found.len() < wanted
            && self.spent() <= allowance
            && let Some(seat) = self.seats.due()
        {
            let known = self.found.len();
            let outcome = if helpers == 0 {
                desk.take_here(seat, position, context.signals, &mut |solution| {
                    self.meet(seat, solution, visitor)
                })
            } else {
                context.work.note(Technique::Helpers);
                desk.wait_for(seat, self.seats.agenda(helpers))?
            };
            context.work.absorb(&outcome.work);
            outcome.solutions.iter().try_for_each(|solution| self.meet(seat, solution, visitor))?;
            if let Some(refutation) = self.book(context, seat, outcome, known)? {
                self.winner = Some(self.seats.seats[seat].terms.method);
                return Ok(Some(refutation));
            }
        }
        Ok(None)
    }

    /// Shows `visitor` a member's solution if it is new.
    fn meet(&mut self, seat: usize, options: &[OptionId], visitor: Visitor) -> Flow {
        if !self.insert(options) {
            return Ok(());
        }
        self.winner = Some(self.seats.seats[seat].terms.method);
        visitor(options)
    }

    /// Tells the members of a solution that something else has found.
    pub fn hear_of(&mut self, options: &[OptionId]) {
        let known = self.found.len();
        self.insert(options);
        self.spread_news(known, None);
    }

    /// False if the solution is known.
    fn insert(&mut self, options: &[OptionId]) -> bool {
        let solution = options.iter().copied().sorted_unstable().collect_vec();
        if self.found.len() < self.few() && !self.found.contains(&solution) {
            self.solutions.push(solution[..].into());
        }
        self.found.insert(solution)
    }

    /// Acts on a turn before which so many solutions were known, and deals the member its next.
    fn book(
        &mut self,
        context: &mut Context,
        seat: usize,
        outcome: Outcome<'a>,
        known: usize,
    ) -> Flow<Option<Refutation>> {
        let Outcome { member, ending, steps, work, .. } = outcome;
        self.seats.book(seat, steps, work.nodes);
        let is_confined = is_cut(&self.cubes_for(seat));
        let mut cut = None;
        match ending? {
            Ending::Unfinished | Ending::Solution(_) => {}
            Ending::Learnt(lessons) => {
                let (lessons, family) = (Arc::new(lessons), self.seats.seats[seat].family);
                for (place, twin) in self.seats.seats.iter_mut().enumerate() {
                    if place != seat && twin.family == family && twin.has_begun && !twin.is_retired() {
                        twin.lessons.push(lessons.clone());
                    }
                }
            }
            Ending::Retired => self.seats.scale(seat, 0.0),
            // One cube of each class has a solution if the problem has, but it does not have them all.
            Ending::Exhausted if is_confined && !self.found.is_empty() => {}
            Ending::Exhausted => {
                if is_confined {
                    context.work.note(Technique::SymmetricRefutation);
                }
                return Ok(Some(Refutation { proof: None }));
            }
            Ending::Proof(proof) => match self.shared.0.presolved.lift_proof(proof) {
                Some(proof) => return Ok(Some(Refutation { proof: Some(proof) })),
                None => self.seats.scale(seat, 0.0),
            },
            Ending::Cut { cubes, is_final } => {
                self.seats.scale(seat, if is_final { 0.0 } else { PROMOTION });
                cut = Some(cubes);
            }
        }
        let twin = self.has_room_for_twin(seat).then(|| member.twin(self.seats.seats.len())).flatten();
        if let Some(twin) = twin {
            context.work.note(Technique::Twin);
            self.seats.add_twin(seat);
            self.deal(self.seats.seats.len() - 1, Some(twin));
        }
        self.deal(seat, Some(member));
        self.spread_news(known, cut);
        Ok(None)
    }

    fn has_room_for_twin(&self, seat: usize) -> bool {
        let Position { presolved, settings, .. } = &self.shared.0;
        let twins = self.seats.seats.iter().enumerate().filter(|(place, seat)| seat.family != *place).count();
        let bytes = ((twins + 1) * BYTES_PER_ENTRY).saturating_mul(presolved.problem().entry_count());
        self.seats.is_ripe_for_twin(seat) && twins < MOST_TWINS && bytes <= settings.memory
    }

    /// If there is a cut, or more solutions than were `known`: drops the turns of those who retire, and starts anew those
    /// who have not begun or have other cubes now.
    fn spread_news(&mut self, known: usize, mut cut: Option<Vec<Cube>>) {
        if cut.is_none() && self.found.len() == known {
            return;
        }
        if known == 0 && !self.found.is_empty() {
            for seat in 0..self.seats.seats.len() {
                self.seats.scale(seat, self.seats.seats[seat].terms.part_afterwards);
            }
            cut = Some(vec![Cube::ROOT]);
        }
        self.shared.1.pause();
        let before = (0..self.seats.seats.len()).map(|seat| self.cubes_for(seat)).collect_vec();
        if let Some(cubes) = cut {
            self.cubes = cubes.into();
        }
        for (place, cubes) in before.into_iter().enumerate() {
            let seat = &self.seats.seats[place];
            let has_other_cubes = seat.terms.most_cubes.is_some() && cubes != self.cubes_for(place);
            if seat.is_retired() || !seat.has_begun || has_other_cubes {
                self.deal(place, None);
            }
        }
    }

    fn cubes_for(&self, seat: usize) -> Arc<[Cube]> {
        let most = self.seats.seats[seat].terms.most_cubes;
        if most.is_some_and(|most| self.cubes.len() <= most) {
            self.cubes.clone()
        } else {
            Arc::new([Cube::ROOT])
        }
    }

    /// Puts a seat's next turn on the desk, for this member or else a fresh one.
    fn deal(&mut self, place: usize, member: Option<Box<dyn Member<'a> + 'a>>) {
        let cubes = self.cubes_for(place);
        let onward = if is_cut(&self.cubes) { Budget::Steps(0) } else { self.onward };
        let seat = &mut self.seats.seats[place];
        seat.has_begun = member.is_some();
        let lessons = std::mem::take(&mut seat.lessons);
        let brief = Brief {
            steps: seat.next_turn,
            cubes,
            solutions: self.solutions.clone(),
            // Clauses hold only for the cubes that they were learnt in.
            lessons: if seat.has_begun { lessons } else { Vec::new() },
            after_solution: self.found.is_empty().then_some(onward),
            keeps_profile: self.onward != Budget::Steps(0),
        };
        let turn = (!seat.is_retired()).then(|| Turn { member, start: seat.terms.start, brief });
        self.shared.1.put(place, turn);
    }
}

fn is_cut(cubes: &[Cube]) -> bool {
    !matches!(cubes, [root] if root.decisions.is_empty())
}
