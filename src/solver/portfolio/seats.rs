//! Whose turn is due: weighted fair queueing (Demers, Keshav and Shenker, 1989). Each member gets its share of the work,
//! counted in steps, and turns are due in the order in which they would end if all members worked at once.

use std::sync::Arc;

use itertools::Itertools;

use super::roster::Terms;
use super::shares::{Kind, Share};
use crate::engine::cdcl::Lessons;
use crate::engine::sparse::State;
use crate::solver::Tuning;
use crate::sorting::InOrder;

const PASSES_OF_THE_FIRST_TURN: u64 = 24;
/// The sparse search counts no steps for weighing items, which takes about as long as this.
const STEPS_PER_SPARSE_NODE: u64 = 150;
/// Helpers leave alone the turns that are due more than this many times as late as the next. Most would be wasted.
const HORIZON: f64 = 2.5;
/// A member gets its next twin after this many times the work that it had done when it got the last.
const WAIT_FOR_ANOTHER_TWIN: u64 = 64;

#[derive(Clone)]
pub struct Seat {
    pub terms: Terms,
    /// Of the first of its twins, or else its own.
    pub family: usize,
    /// Whether a turn of its present member has been booked.
    pub has_begun: bool,
    /// What its twins have learnt since its turn was put on the desk.
    pub lessons: Vec<Arc<Lessons>>,
    pub next_turn: u64,
    fading: Share,
    /// 0 once it has retired.
    share: f64,
    spent: u64,
    spent_before_twin: u64,
}

impl Seat {
    pub fn is_retired(&self) -> bool {
        self.share == 0.0
    }
}

pub struct Seats {
    /// In the order of the roster, and then the twins.
    pub seats: Vec<Seat>,
    is_sparse: bool,
    shortest_turn: u64,
    /// The very first turn is longer. Until it is booked, this is the usual length of that member's turns.
    second_turn: Option<u64>,
    /// By all members together.
    pub spent: u64,
}

impl Seats {
    pub fn new(roster: &[Terms], root: &State, is_dense: bool, tuning: &Tuning) -> Self {
        let kind = Kind::of(root, tuning);
        let pass = tuning.turn_steps_per_entry * root.trail.index.problem.entry_count() as u64;
        let seat = |(family, &terms): (usize, &Terms)| {
            let fading = (terms.share)(&tuning.shares);
            Seat {
                terms,
                family,
                has_begun: false,
                lessons: Vec::new(),
                next_turn: tuning.shortest_turn + terms.passes * pass,
                fading,
                share: fading.by_kind[kind as usize],
                spent: 0,
                spent_before_twin: tuning.steps_before_twins,
            }
        };
        let mut seats = roster.iter().enumerate().map(seat).collect_vec();
        let first_turn = tuning.first_turn + PASSES_OF_THE_FIRST_TURN * pass;
        let second_turn = Some(std::mem::replace(&mut seats[0].next_turn, first_turn));
        Self {
            seats,
            is_sparse: kind.is_sparse(is_dense),
            shortest_turn: tuning.shortest_turn,
            second_turn,
            spent: 0,
        }
    }

    fn present_share(&self, seat: &Seat) -> f64 {
        let part = 1.0 / (1.0 + seat.spent as f64 / (seat.fading.patience * self.shortest_turn as f64));
        seat.share * part.max(seat.fading.least_part)
    }

    /// Each seat that has not retired, with the time at which its turn is due.
    fn due_times(&self) -> impl Iterator<Item = (usize, f64)> {
        let active = self.seats.iter().enumerate().filter(|(_, seat)| !seat.is_retired());
        active.map(|(place, seat)| (place, (seat.spent + seat.next_turn) as f64 / self.present_share(seat)))
    }

    pub fn due(&self) -> Option<usize> {
        let earliest = self.due_times().min_by(|one, other| one.1.total_cmp(&other.1));
        self.second_turn.map(|_| 0).or(earliest.map(|(seat, _)| seat))
    }

    /// The seats in the order in which so many helpers should start their turns, for each to be done when it is due.
    pub fn agenda(&self, helpers: usize) -> Vec<usize> {
        let now = self.due_times().map(|(_, time)| time).fold(f64::INFINITY, f64::min);
        let all_shares: f64 = self.seats.iter().map(|seat| self.present_share(seat)).sum();
        let start = |&(seat, time): &(usize, f64)| {
            let length = helpers as f64 * self.seats[seat].next_turn as f64 / all_shares;
            (time - length).max(0.0).to_bits()
        };
        let near = self.due_times().filter(|&(_, time)| time <= HORIZON * now);
        near.in_order_by(start).map(|(seat, _)| seat).collect()
    }

    pub fn book(&mut self, seat: usize, mut steps: u64, nodes: u64) {
        let seat = &mut self.seats[seat];
        if seat.terms.is_sparse_search && self.is_sparse {
            steps += STEPS_PER_SPARSE_NODE * nodes;
        }
        self.spent += steps;
        seat.has_begun = true;
        seat.next_turn = self.second_turn.take().unwrap_or(seat.next_turn);
        seat.spent += steps.max(seat.next_turn);
        let longer = (seat.spent / seat.terms.turn_divisor).min(seat.terms.longest_turn);
        seat.next_turn = seat.next_turn.max(longer);
    }

    /// Multiplies a member's share. With 0 it retires.
    pub fn scale(&mut self, seat: usize, factor: f64) {
        self.seats[seat].share *= factor;
    }

    pub fn is_ripe_for_twin(&self, seat: usize) -> bool {
        self.seats[seat].spent >= self.seats[seat].spent_before_twin
    }

    /// Adds a seat that takes over half of this one's share.
    pub fn add_twin(&mut self, seat: usize) {
        let seat = &mut self.seats[seat];
        seat.share /= 2.0;
        seat.spent /= 2;
        seat.spent_before_twin = seat.spent_before_twin.saturating_mul(WAIT_FOR_ANOTHER_TWIN);
        let twin = seat.clone();
        self.seats.push(twin);
    }
}
