//! The part of the sum filter that never changes: the decompositions, and who must hear of which change.

use itertools::Itertools;

use super::bounds::{Bounds, Reach};
use super::decomposition::{Decomposer, Decomposition};
use crate::engine::sets::{Word, bitset};
use crate::jagged::Jagged;
use crate::problem::{ItemId, OptionId, Problem, SumId};

#[derive(Debug, Default)]
pub struct SumIndex {
    /// Each sum's first decomposition, in the order of the sums, then the second decompositions that are worth keeping.
    pub(super) decompositions: Vec<Decomposition>,
    /// By sum: the places of its decompositions.
    pub(super) of_sums: Jagged<u32>,
    /// For each option and sum, how many carriers of the first decomposition share the amount.
    pub(super) sharers: Jagged<u32>,
    /// By word of options: the groups that have some of them.
    pub(super) watchers: Jagged<Watcher>,
    /// By item: the decompositions that it carries, each with its place among their carriers.
    pub(super) carried: Jagged<(u32, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Watcher {
    pub decomposition: u32,
    pub groups: Word,
    pub bits: u64,
}

impl SumIndex {
    /// For each decomposition: its sum, and its carriers that are not loose, ascending.
    pub fn carriers(&self) -> impl Iterator<Item = (SumId, Vec<ItemId>)> {
        self.decompositions.iter().map(|Decomposition { sum, carriers, .. }| {
            (*sum, carriers.iter().filter(|carrier| !carrier.loose).map(|carrier| carrier.item).collect())
        })
    }

    pub fn new(problem: &Problem, columns: &Jagged<OptionId>) -> Self {
        if !problem.has_sums() {
            return Self::default();
        }
        let decompositions = decompositions(problem, columns);
        let mut sharers = Jagged::default();
        for option in problem.options() {
            sharers.push(problem.amounts(option).iter().map(|amount| {
                let carriers = &decompositions[amount.sum.index()].carriers;
                let carries = |item: &_| carriers.binary_search_by_key(item, |carrier| carrier.item).is_ok();
                problem.items_of(option).filter(carries).count() as u32
            }));
        }
        let numbered = || (0_u32..).zip(&decompositions);
        let watchers =
            numbered().flat_map(|(place, decomposition)| watchers(place, decomposition)).collect_vec();
        let carried = numbered().flat_map(|(place, decomposition)| {
            (0..).zip(&decomposition.carriers).map(move |(at, carrier)| (carrier.item.index(), (place, at)))
        });
        Self {
            of_sums: Jagged::grouped(
                problem.sums().len(),
                numbered().map(|(place, one)| (one.sum.index(), place)),
            ),
            sharers,
            watchers: Jagged::grouped(problem.options().len().div_ceil(64), watchers.iter().copied()),
            carried: Jagged::grouped(problem.items().len(), carried),
            decompositions,
        }
    }
}

fn decompositions(problem: &Problem, columns: &Jagged<OptionId>) -> Vec<Decomposition> {
    let usable = problem.usable_options();
    let amounts = usable.clone().flat_map(|option| problem.amounts(option).iter().map(move |a| (option, a)));
    let mentions = amounts.map(|(option, amount)| (amount.sum.index(), (option, amount.value)));
    let mentions = Jagged::grouped(problem.sums().len(), mentions);

    let (live, covers) = (bitset(usable, problem.options().len()), vec![0; problem.items().len()]);
    let reach = |decomposition| {
        let mut bounds = Bounds::new(decomposition);
        bounds.update(&live, &covers, &mut Vec::new(), &mut 0).then_some(bounds.summary.reach)
    };
    let mut decomposer = Decomposer::new(problem, columns);
    let planned =
        problem.sums().map(|sum| decomposer.decompositions(sum, &mentions[sum.index()])).collect_vec();
    let reaches =
        planned.iter().map(|both| both.iter().filter(|_| both.len() > 1).filter_map(reach).collect_vec());
    let (reaches, mut firsts, mut seconds) = (reaches.collect_vec(), Vec::new(), Vec::new());
    for (mut planned, reaches) in planned.into_iter().zip(reaches) {
        let covers = |a: Reach, b: Reach| a.least <= b.least && a.most >= b.most;
        firsts.push(match reaches[..] {
            [first, second] if covers(second, first) => planned.remove(0),
            [first, second] if covers(first, second) => planned.remove(1),
            _ => {
                seconds.extend(planned.split_off(1));
                planned.remove(0)
            }
        });
    }
    firsts.append(&mut seconds);
    firsts
}

/// One for each word of options and each word of groups that meet.
fn watchers(place: u32, decomposition: &Decomposition) -> impl Iterator<Item = (usize, Watcher)> {
    let meetings = decomposition.groups.iter().enumerate().flat_map(|(number, group)| {
        decomposition.options.values()[group.words.clone()]
            .iter()
            .map(move |word| (word.at, number, word.bits))
    });
    let watchers = meetings.sorted_unstable().map(move |(at, group, bits)| {
        (at, Watcher { decomposition: place, groups: Word { at: group / 64, bits: 1 << (group % 64) }, bits })
    });
    watchers.coalesce(|(at, mut one), (other_at, other)| {
        if (at, one.groups.at) != (other_at, other.groups.at) {
            return Err(((at, one), (other_at, other)));
        }
        (one.groups.bits, one.bits) = (one.groups.bits | other.groups.bits, one.bits | other.bits);
        Ok((at, one))
    })
}
