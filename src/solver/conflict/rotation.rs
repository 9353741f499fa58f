//! Recursive model rotation (Belov and Marques-Silva, 2011).
//!
//! A set of options that breaks just one of the kept constraints shows that this one is needed. Taking or leaving one of
//! its options often mends it and breaks just one other, which is then needed too, at the cost of no search.

use itertools::{Either, Itertools};

use super::constraints::{Constraint, Constraints};
use crate::problem::OptionId;

/// Any set of options.
struct Selection<'a> {
    constraints: &'a Constraints<'a>,
    is_taken: Vec<bool>,
    /// By item: the colour code of each option that covers it.
    covers: Vec<Vec<u32>>,
    totals: Vec<i64>,
}

/// A constraint that alone is broken, with the options that are still to be flipped, and the flip that led to it.
struct Level<'a> {
    constraint: Constraint,
    untried: std::slice::Iter<'a, OptionId>,
    flipped: Option<OptionId>,
}

/// The kept constraints that these options, or some near to them, show to be needed. They keep the assumptions.
pub fn needed(constraints: &Constraints, is_kept: &[bool], options: &[OptionId]) -> Vec<Constraint> {
    let mut selection = Selection::new(constraints);
    options.iter().for_each(|&option| selection.flip(option));
    let broken =
        (0..constraints.len()).filter(|&constraint| is_kept[constraint] && selection.breaks(constraint));
    let Ok(first) = broken.exactly_one() else { return Vec::new() };

    let level =
        |constraint, flipped| Level { constraint, untried: constraints.column(constraint).iter(), flipped };
    let (mut path, mut is_needed) = (vec![level(first, None)], vec![false; constraints.len()]);
    is_needed[first] = true;
    while let Some(Level { constraint, untried, flipped }) = path.last_mut() {
        let Some(&option) = untried.find(|option| !constraints.assumptions.with.contains(option)) else {
            if let Some(option) = *flipped {
                selection.flip(option);
            }
            path.pop();
            continue;
        };
        selection.flip(option);
        let broken = constraints.of(option).filter(|&other| is_kept[other] && selection.breaks(other));
        match broken.exactly_one().ok().filter(|&next| next != *constraint && !is_needed[next]) {
            Some(next) => {
                is_needed[next] = true;
                path.push(level(next, Some(option)));
            }
            None => selection.flip(option),
        }
    }
    is_needed.into_iter().positions(|is_needed| is_needed).collect()
}

impl<'a> Selection<'a> {
    fn new(constraints: &'a Constraints<'a>) -> Self {
        let problem = constraints.problem;
        Self {
            constraints,
            is_taken: vec![false; problem.options().len()],
            covers: vec![Vec::new(); problem.items().len()],
            totals: vec![0; problem.sums().len()],
        }
    }

    fn flip(&mut self, option: OptionId) {
        self.is_taken[option.index()] ^= true;
        let (problem, is_taken) = (self.constraints.problem, self.is_taken[option.index()]);
        for entry in problem.entries(option) {
            let covers = &mut self.covers[entry.item.index()];
            if is_taken {
                covers.push(entry.colour_code);
            } else if let Some(place) = covers.iter().rposition(|&code| code == entry.colour_code) {
                covers.swap_remove(place);
            }
        }
        for (sum, amount) in problem.amounts_of(option) {
            self.totals[sum.index()] += if is_taken { amount } else { -amount };
        }
    }

    fn breaks(&self, constraint: Constraint) -> bool {
        let problem = self.constraints.problem;
        match self.constraints.meaning(constraint) {
            Either::Left(item) => {
                let covers = &self.covers[item.index()];
                let has_one_colour =
                    covers.first().is_some_and(|&code| code != 0) && covers.iter().all_equal();
                !has_one_colour && !problem.bounds(item).contains(&(covers.len() as u32))
            }
            Either::Right(sum) => !problem.sum_range(sum).contains(&self.totals[sum.index()]),
        }
    }
}
