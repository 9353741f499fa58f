//! The primal heuristics that `auto` runs beside the proof, and the share of the work that each gets. A share falls while
//! its heuristic gains nothing and while the proof closes in, and it rises again if the proof is getting nowhere.

use super::round::{Receipt, Turn};
use crate::engine::costs::FinishLimit;
use crate::engine::costs::primal::{Brief, Heuristic, Neighbourhood, NeighbourhoodSearch, Weighting};
use crate::solver::{Engine, Settings, Tuning};

/// A share halves after so many passes over the relaxation without a gain, and falls to this part once there is an incumbent.
const PATIENCE: u64 = 96;
const LEAST_PART: f64 = 0.03;
/// A proof is late after this many times that patience, and so is a root after so many steps.
const LATE: f64 = 24.0;
const LATE_FOR_A_ROOT: f64 = (1 << 28) as f64;
/// A smaller part of the proof's turn is saved up for later.
const SHORTEST_TURN: f64 = 0.125;

/// How the proof is doing.
pub struct Outlook {
    /// Its steps so far, and in the coming round.
    pub proof_steps: u64,
    pub round_steps: u64,
    /// The steps of a pass over the relaxation.
    pub pass: u64,
    pub is_at_root: bool,
    /// The part of the way from the root's bound to the incumbent that it has come.
    pub gap_closed: Option<f64>,
}

pub struct PrimalHeuristics<'a> {
    seats: Vec<Seat<'a>>,
    /// Those that have a turn in this round.
    working: Vec<usize>,
    /// The steps of the proof for which they have had their shares.
    credited: u64,
}

struct Seat<'a> {
    heuristic: Box<dyn Heuristic<'a> + 'a>,
    /// Its steps for each of the proof's: at first and after a gain, and once the proof seems out of reach.
    fresh_share: f64,
    late_share: f64,
    /// The steps that it may still take.
    credit: f64,
    spent: u64,
    /// What it had spent when it last found the best solution.
    spent_before_gain: u64,
}

impl<'a> PrimalHeuristics<'a> {
    pub fn new(settings: &Settings) -> Self {
        let search = |neighbourhood| -> Box<dyn Heuristic<'a>> {
            Box::new(NeighbourhoodSearch::new(
                neighbourhood,
                FinishLimit::new(settings.tuning.priced_options),
            ))
        };
        let roster: [(Box<dyn Heuristic<'a>>, f64, f64); 4] = [
            (Box::new(Weighting::default()), 0.35, 1.2),
            (search(Neighbourhood::Whole), 1.0, 0.3),
            (search(Neighbourhood::Relaxation), 0.3, 0.3),
            (search(Neighbourhood::Incumbent), 0.15, 1.2),
        ];
        let seats = roster.into_iter().filter(|_| settings.engine == Engine::Auto);
        let seat = |(heuristic, fresh_share, late_share)| Seat {
            heuristic,
            fresh_share,
            late_share,
            credit: 0.0,
            spent: 0,
            spent_before_gain: 0,
        };
        Self { seats: seats.map(seat).collect(), working: Vec::new(), credited: 0 }
    }

    pub fn turns<'t>(
        &'t mut self,
        brief: &'t Brief<'t, 'a>,
        outlook: &Outlook,
        tuning: &Tuning,
    ) -> Vec<Turn<'t>> {
        self.working.clear();
        // A pass may end long before its round would, and what it has not used earns nothing.
        let expected = outlook.proof_steps + outlook.round_steps;
        let earned = expected.saturating_sub(self.credited).min(outlook.round_steps) as f64;
        self.credited = self.credited.max(expected);
        if expected < tuning.steps_before_heuristics {
            return Vec::new();
        }
        let patience = (tuning.steps_before_heuristics + PATIENCE * outlook.pass).max(1) as f64;
        let late = if outlook.is_at_root { LATE_FOR_A_ROOT.min(LATE * patience) } else { LATE * patience };
        let lateness = outlook.proof_steps as f64 / (outlook.proof_steps as f64 + late);
        let left = 1.0 - outlook.gap_closed.unwrap_or(0.0).clamp(0.0, 0.8);
        let need = left * left;
        let least_part = if brief.incumbent.is_some() { LEAST_PART } else { 0.5 };

        let (steps, mut turns) = (outlook.round_steps as f64, Vec::new());
        for (place, seat) in
            self.seats.iter_mut().enumerate().filter(|(_, seat)| seat.heuristic.is_ready(brief))
        {
            let fruitless =
                (seat.spent - seat.spent_before_gain) as f64 / (patience + seat.spent_before_gain as f64);
            let fresh = seat.fresh_share * (1.0 / (1.0 + fruitless * fruitless)).max(least_part);
            seat.credit += earned * need * fresh.max(seat.late_share * lateness * need * need);
            if seat.credit >= (SHORTEST_TURN * steps).max(1.0) {
                self.working.push(place);
                turns.push(Turn::new(seat.credit as u64, i64::MAX, |shortlist, until, run| {
                    shortlist.checking(|shortlist| seat.heuristic.take_turn(brief, shortlist, until, run))
                }));
            }
        }
        turns
    }

    /// Takes the receipts of those turns, after which the best solution costs so much.
    pub fn book(&mut self, receipts: &[Receipt], best_cost: Option<i64>) {
        for (&place, receipt) in self.working.iter().zip(receipts) {
            let seat = &mut self.seats[place];
            seat.credit = (seat.credit - receipt.steps as f64).min(0.0);
            seat.spent += receipt.steps;
            if receipt.best_cost.is_some() && receipt.best_cost == best_cost {
                seat.spent_before_gain = seat.spent;
            }
        }
    }
}
