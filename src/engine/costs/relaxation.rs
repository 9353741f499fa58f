//! What is left of a problem as a linear programme, in which fractions of options may be taken. It knows nothing of
//! items that take colours.

use crate::engine::sparse::State;
use crate::jagged::Jagged;
use crate::problem::{OptionId, Problem};

const ABSENT: u32 = u32::MAX;
const COLOURED: u32 = u32::MAX - 1;

/// What an item or a sum still asks for.
#[derive(Clone, Copy)]
pub struct Constraint {
    /// Among the items and then the sums.
    pub number: usize,
    pub low: i64,
    pub high: i64,
    /// Its largest amount. Floating point counts in these.
    pub unit: i64,
}

#[derive(Default)]
pub struct Relaxation {
    pub options: Vec<OptionId>,
    pub costs: Vec<i64>,
    pub constraints: Vec<Constraint>,
    /// By place in `options`, the places in `constraints` of its items, and of its sums with the amounts.
    pub covers: Jagged<u32>,
    pub amounts: Jagged<(u32, i64)>,
}

/// Makes the relaxations of one problem.
#[derive(Clone)]
pub struct Relaxer {
    /// By item and then sum: its place among the constraints, while a relaxation is made.
    places: Vec<u32>,
    /// By sum: its largest amount, and all its amounts together, without their signs.
    magnitudes: Vec<(i64, i64)>,
}

impl Relaxer {
    pub fn new(problem: &Problem) -> Self {
        let (items, sums) = (problem.items().len(), problem.sums().len());
        let (mut places, mut magnitudes) = (vec![ABSENT; items + sums], vec![(1, 0); sums]);
        for option in problem.usable_options() {
            problem.colours_of(option).for_each(|(item, _)| places[item.index()] = COLOURED);
            for (sum, amount) in problem.amounts_of(option) {
                let (largest, all) = magnitudes[sum.index()];
                magnitudes[sum.index()] = (amount.abs().max(largest), all + amount.abs());
            }
        }
        Self { places, magnitudes }
    }

    /// For a state that has just propagated as open.
    pub fn relax(&mut self, State { trail, sums, .. }: &State, costs: &[i64]) -> Relaxation {
        let (problem, mut constraints) = (trail.index.problem, Vec::new());
        let (options, places) = (trail.live_options().collect::<Vec<_>>(), &mut self.places);
        let mut covers = Jagged::with_capacity(options.len(), 8 * options.len());
        let mut amounts = Jagged::with_capacity(options.len(), 0);
        for &option in &options {
            covers.push(problem.items_of(option).filter_map(|item| {
                let number = item.index();
                if places[number] == ABSENT {
                    places[number] = constraints.len() as u32;
                    let (low, high) = (
                        trail.need(item).into(),
                        trail.room(item).min(trail.index.length(item)).max(1).into(),
                    );
                    constraints.push(Constraint { number, low, high, unit: 1 });
                }
                (places[number] != COLOURED).then_some(places[number])
            }));
            amounts.push(problem.amounts_of(option).filter_map(|(sum, amount)| {
                let filter = sums.as_ref().filter(|filter| !filter.is_settled(sum))?;
                let (number, (unit, all)) =
                    (problem.items().len() + sum.index(), self.magnitudes[sum.index()]);
                if places[number] == ABSENT {
                    places[number] = constraints.len() as u32;
                    let (low, high) = filter.wanted(sum);
                    constraints.push(Constraint {
                        number,
                        low: low.clamp(-all, all),
                        high: high.clamp(-all, all),
                        unit,
                    });
                }
                Some((places[number], amount))
            }));
        }
        constraints.iter().for_each(|constraint| places[constraint.number] = ABSENT);
        let costs = options.iter().map(|option| costs[option.index()]).collect();
        Relaxation { options, costs, constraints, covers, amounts }
    }
}

impl Relaxation {
    /// About the steps that one pass over it takes.
    pub fn size(&self) -> u64 {
        let terms = self.covers.values().len() + 2 * self.amounts.values().len();
        (terms + 4 * (self.options.len() + self.constraints.len())) as u64
    }

    /// About the rounds that a descent needs to follow one more choice.
    pub fn rounds(&self) -> u32 {
        self.constraints.len().clamp(64, 512) as u32
    }

    /// The same constraints on the options at some places.
    pub fn restricted(&self, places: impl Iterator<Item = usize>) -> Self {
        let mut part = Self { constraints: self.constraints.clone(), ..Self::default() };
        for place in places {
            part.options.push(self.options[place]);
            part.costs.push(self.costs[place]);
            part.covers.push(self.covers[place].iter().copied());
            part.amounts.push(self.amounts[place].iter().copied());
        }
        part
    }
}
