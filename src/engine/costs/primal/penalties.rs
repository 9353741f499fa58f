//! A set of options that may break constraints, and what each flip would do to the weighted sum of the breaches.

use crate::engine::costs::relaxation::{Constraint, Relaxation};
use crate::jagged::Jagged;

const ABSENT: u32 = u32::MAX;

/// A set of small numbers from which one can be drawn at random.
pub struct Bag {
    pub members: Vec<u32>,
    places: Vec<u32>,
}

impl Bag {
    pub fn new(size: usize) -> Self {
        Self { members: Vec::new(), places: vec![ABSENT; size] }
    }

    #[inline]
    pub fn contains(&self, member: usize) -> bool {
        self.places[member] != ABSENT
    }

    #[inline]
    pub fn set(&mut self, member: usize, is_in: bool) {
        if is_in && !self.contains(member) {
            self.places[member] = self.members.len() as u32;
            self.members.push(member as u32);
        } else if !is_in && self.contains(member) {
            let place = self.places[member];
            self.places[*self.members.last().expect("it has this one") as usize] = place;
            self.members.swap_remove(place as usize);
            self.places[member] = ABSENT;
        }
    }
}

pub struct Penalties {
    /// These four are by constraint: its options with their amounts, and for a count the chosen ones.
    pub terms: Jagged<(u32, i64)>,
    holders: Vec<Vec<u32>>,
    pub totals: Vec<i64>,
    weights: Vec<f64>,
    pub broken: Bag,
    pub chosen: Bag,
    /// By option: how much lighter the breaches would be if it were added once more, and if it is chosen, without it.
    adding: Vec<f64>,
    dropping: Vec<f64>,
    /// Work that has not been accounted for.
    pub work: usize,
}

/// How badly a total breaks a constraint. Any breach of a sum counts for something, however large its amounts are.
#[inline]
fn breach(constraint: &Constraint, total: i64) -> f64 {
    let excess = (constraint.low - total).max(total - constraint.high).max(0) as f64;
    if constraint.is_count || excess == 0.0 { excess } else { 0.5 + 0.5 * excess / constraint.unit as f64 }
}

/// How much less a constraint is broken once its total has changed by an amount.
#[inline]
fn relief(constraint: &Constraint, total: i64, amount: i64) -> f64 {
    breach(constraint, total) - breach(constraint, total + amount)
}

impl Penalties {
    /// With no option chosen.
    pub fn new(relaxation: &Relaxation) -> Self {
        let (options, constraints) = (relaxation.options.len(), relaxation.constraints.len());
        let mut penalties = Self {
            terms: relaxation.by_constraint(),
            holders: vec![Vec::new(); constraints],
            totals: vec![0; constraints],
            weights: vec![0.0; constraints],
            broken: Bag::new(constraints),
            chosen: Bag::new(options),
            adding: vec![0.0; options],
            dropping: vec![0.0; options],
            work: 4 * relaxation.size() as usize,
        };
        for (at, constraint) in relaxation.constraints.iter().enumerate() {
            penalties.reweigh(relaxation, at, 1.0);
            penalties.broken.set(at, breach(constraint, 0) > 0.0);
        }
        penalties
    }

    /// How much lighter a flip would make the breaches.
    #[inline]
    pub fn gain(&self, place: usize) -> f64 {
        if self.chosen.contains(place) { self.dropping[place] } else { self.adding[place] }
    }

    pub fn flip(&mut self, relaxation: &Relaxation, place: usize) {
        let is_added = !self.chosen.contains(place);
        self.chosen.set(place, is_added);
        let mut dropping = 0.0;
        relaxation.for_each_term(place, |at, amount| {
            let (constraint, before, weight) =
                (&relaxation.constraints[at], self.totals[at], self.weights[at]);
            let after = if is_added { before + amount } else { before - amount };
            self.totals[at] = after;
            self.broken.set(at, after < constraint.low || after > constraint.high);
            if constraint.is_count && !is_added {
                let holders = &mut self.holders[at];
                let held =
                    holders.iter().position(|&holder| holder as usize == place).expect("it was chosen");
                holders.swap_remove(held);
                self.work += held;
            }
            self.spread(constraint, at, |change| {
                weight * (relief(constraint, after, change) - relief(constraint, before, change))
            });
            if constraint.is_count && is_added {
                self.holders[at].push(place as u32);
            }
            dropping += weight * relief(constraint, after, -amount);
        });
        self.dropping[place] = dropping;
    }

    /// Makes a constraint heavier.
    pub fn reweigh(&mut self, relaxation: &Relaxation, at: usize, added: f64) {
        let (constraint, total) = (&relaxation.constraints[at], self.totals[at]);
        self.weights[at] += added;
        self.spread(constraint, at, |change| added * relief(constraint, total, change));
    }

    /// Adds to the gains of a constraint's options, by what a flip of each would do to its total.
    #[inline(always)]
    fn spread(&mut self, constraint: &Constraint, at: usize, gain: impl Fn(i64) -> f64) {
        let (adding, dropping, terms) = (&mut self.adding[..], &mut self.dropping[..], &self.terms[at]);
        self.work += 16;
        if !constraint.is_count {
            for &(place, amount) in terms {
                adding[place as usize] += gain(amount);
                dropping[place as usize] += gain(-amount);
            }
            self.work += 8 * terms.len();
            return;
        }
        let (up, down) = (gain(1), gain(-1));
        if up != 0.0 {
            terms.iter().for_each(|term| adding[term.0 as usize] += up);
            self.work += terms.len();
        }
        if down != 0.0 {
            self.holders[at].iter().for_each(|&holder| dropping[holder as usize] += down);
            self.work += self.holders[at].len();
        }
    }
}
