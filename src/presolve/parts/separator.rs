//! Looks for a few options without which a problem falls apart: a minimum cut between two far ends of it, by augmenting
//! paths (Ford and Fulkerson, 1956) on which each option carries at most one unit.

use itertools::Itertools;

use super::binding::Binding;
use crate::engine::{Budgeted, Run};
use crate::jagged::Jagged;
use crate::problem::{OptionId, Problem};

const MOST_OPTIONS: usize = 24;
/// Each end has a third of the columns, then fewer, and at last just one. Large ends give an even cut, but may reach
/// across the narrow place.
const DIVISORS_FOR_ENDS: [usize; 4] = [3, 12, 64, usize::MAX];

/// The items and sums of a problem, joined by its options.
struct Network {
    columns_of: Jagged<usize>,
    options_of: Jagged<usize>,
    /// By option: the columns from which and to which it carries a unit.
    flows: Vec<Option<(usize, usize)>>,
}

/// How a search reached a column: from another, through an option.
#[derive(Clone, Copy)]
struct Arrival {
    from: usize,
    option: usize,
    /// Whether that would give the option's unit another start, and not another end.
    moves_start: bool,
}

struct Reach {
    /// Nearest first.
    columns: Vec<usize>,
    is_reached: Vec<bool>,
    arrivals: Vec<Option<Arrival>>,
}

/// Sets of options that each part a connected problem, the most evenly first.
pub fn separators(problem: &Problem, run: &mut Run) -> Budgeted<Vec<Vec<OptionId>>> {
    let binding = Binding::all(problem);
    let mut columns_of = Jagged::default();
    problem.options().for_each(|option| columns_of.push(binding.columns_of(option)));
    let uses = columns_of
        .rows()
        .enumerate()
        .flat_map(|(option, columns)| columns.iter().map(move |&column| (column, option)));
    let options_of = Jagged::grouped(problem.items().len() + problem.sums().len(), uses);
    let mut network = Network { flows: vec![None; columns_of.len()], columns_of, options_of };

    let farthest = |order: &[usize]| order[order.len() - 1];
    let from_start = network.reach(&[0], run)?.columns;
    let one = network.reach(&[farthest(&from_start)], run)?.columns;
    let other = network.reach(&[farthest(&one)], run)?.columns;
    let mut separators = Vec::new();
    for size in DIVISORS_FOR_ENDS.map(|part| (one.len() / part).max(1)).into_iter().dedup() {
        separators.extend(network.least_cut(&one[..size], &other[..size], run)?);
    }
    separators.dedup();
    Ok(separators)
}

impl Network {
    /// `None` if it is not small.
    fn least_cut(
        &mut self,
        sources: &[usize],
        sinks: &[usize],
        run: &mut Run,
    ) -> Budgeted<Option<Vec<OptionId>>> {
        self.flows.fill(None);
        for _ in 0..=MOST_OPTIONS {
            let Reach { is_reached, arrivals, .. } = self.reach(sources, run)?;
            let Some(mut column) = sinks.iter().copied().find(|&sink| is_reached[sink]) else {
                let is_cut = |option: &usize| {
                    !self.columns_of[*option].iter().map(|&column| is_reached[column]).all_equal()
                };
                return Ok(Some((0..self.flows.len()).filter(is_cut).map(OptionId::new).collect()));
            };
            if arrivals[column].is_none() {
                break;
            }
            while let Some(Arrival { from, option, moves_start }) = arrivals[column] {
                let flow = match self.flows[option] {
                    Some((_, end)) if moves_start => (from, end),
                    Some((start, _)) => (start, column),
                    None => (from, column),
                };
                self.flows[option] = Some(flow).filter(|(start, end)| start != end);
                column = from;
            }
        }
        Ok(None)
    }

    /// A breadth-first search along which one more unit could go.
    fn reach(&self, sources: &[usize], run: &mut Run) -> Budgeted<Reach> {
        run.pace(4 * self.columns_of.values().len() as u64)?;
        let count = self.options_of.len();
        let mut reach =
            Reach { columns: sources.to_vec(), is_reached: vec![false; count], arrivals: vec![None; count] };
        sources.iter().for_each(|&source| reach.is_reached[source] = true);
        let (mut is_crossed, mut next) = (vec![false; self.flows.len()], 0);
        while let Some(&from) = reach.columns.get(next) {
            next += 1;
            for &option in &self.options_of[from] {
                let (onward, moves_start) = match &self.flows[option] {
                    Some((start, end)) if *end != from => (std::slice::from_ref(start), true),
                    _ if std::mem::replace(&mut is_crossed[option], true) => continue,
                    _ => (&self.columns_of[option], false),
                };
                for &column in onward {
                    if !std::mem::replace(&mut reach.is_reached[column], true) {
                        reach.arrivals[column] = Some(Arrival { from, option, moves_start });
                        reach.columns.push(column);
                    }
                }
            }
        }
        Ok(reach)
    }
}
