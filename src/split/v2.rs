//! Split 2. **Frozen**, as split 1 is.
//!
//! A count that is not sharded is one piece. Shards cut the tree of split 1, and deal its pieces the same
//! way, but a *narrow* problem gets only about one piece for each shard: a sweep takes nearly as long over
//! any of its pieces as over all of it. Any other is first cut by its [symmetries](super::orbits). A wrong
//! guess here costs time, and never a solution.

use std::collections::VecDeque;

use itertools::Itertools;

use super::pieces::Source;
use super::v1::tree::Tree;
use super::v1::{Cut, PIECES, most_pieces, split_mix};
use super::{Cube, Shard, orbits};
use crate::engine::{Flow, Run, Signals};
use crate::problem::{ItemId, Problem};

/// Widths are in quarters of a bit.
const WIDEST_FRONTIER: u32 = 4 * 36;
/// The tree must have this many nodes for each state of the sweep.
const LEAD: u128 = 32;
const DIVES: u64 = 32;
/// Shards are for long counts, so symmetries are worth looking for down to a tiny share.
const STEPS_FOR_SYMMETRY: f64 = 1e12;

pub(super) fn cut<'a>(problem: &'a Problem, shards: u64, signals: &Signals) -> Flow<Source<'a>> {
    let mut tree = Tree::new(problem);
    if tree.propagate() && is_narrow(&mut tree) {
        return Cut::new(tree, shards, signals).map(Source::Tree);
    }
    let cubes = orbits::cut(problem, STEPS_FOR_SYMMETRY, &mut Run::new(signals, None))?.cubes;
    if orbits::gain(&cubes) == 1.0 {
        return Cut::new(tree, PIECES, signals).map(Source::Tree);
    }
    refined(tree, cubes, PIECES.min(most_pieces(problem)) as usize, signals)
        .map(|cubes| Source::List(cubes.into()))
}

/// Forks the larger cubes until there are enough, or none is open.
fn refined(mut tree: Tree, cubes: Vec<Cube>, wanted: usize, signals: &Signals) -> Flow<Vec<Cube>> {
    let (mut waiting, mut pieces) = (VecDeque::from(cubes), Vec::new());
    while let Some(cube) = waiting.pop_front() {
        signals.check()?;
        let is_wanted = cube.share * wanted as f64 > 1.0 && pieces.len() + waiting.len() < 8 * wanted;
        if !is_wanted || !tree.assume(&cube) {
            pieces.push(cube);
            continue;
        }
        let mut fork = tree.fork();
        let cube = Cube { share: cube.share / fork.width as f64, ..cube };
        while tree.line_up(&mut fork) {
            waiting.push_back(fork.restricted(cube.clone()));
        }
    }
    Ok(pieces)
}

/// Whether a shard has the part of a count that these numbers name, for counts that are not of a matrix.
pub fn is_dealt_by_name(name: impl Iterator<Item = u64>, shard: Shard) -> bool {
    name.fold(0, |hash, number| split_mix(hash ^ number)) % shard.of + 1 == shard.number
}

fn is_narrow(tree: &mut Tree) -> bool {
    let declared = tree.problem.items().filter(|&item| tree.room(item) > 0).collect_vec();
    let outward = breadth_first(tree, declared.iter().copied());
    let inward = breadth_first(tree, outward.into_iter().rev());
    let width = width(tree, &declared).min(width(tree, &inward));
    // Only about four fifths of a frontier's bits are free.
    width <= WIDEST_FRONTIER && has_more_nodes(tree, (LEAD * declared.len() as u128) << (width / 5))
}

/// The open items, each group of linked ones by distance from its first seed.
fn breadth_first(tree: &Tree, seeds: impl Iterator<Item = ItemId>) -> Vec<ItemId> {
    let mut seen_items = vec![false; tree.problem.items().len()];
    let mut seen_options = vec![false; tree.problem.options().len()];
    let is_new = |seen: &mut bool| !std::mem::replace(seen, true);
    let (mut order, mut next) = (Vec::new(), 0);
    for seed in seeds {
        order.extend(is_new(&mut seen_items[seed.index()]).then_some(seed));
        while let Some(&item) = order.get(next) {
            next += 1;
            for option in tree.options(item).filter(|option| is_new(&mut seen_options[option.index()])) {
                order.extend(
                    tree.problem.items_of(option).filter(|item| is_new(&mut seen_items[item.index()])),
                );
            }
        }
    }
    order.retain(|&item| tree.room(item) > 0);
    order
}

/// The most that is ever partly decided, when each option is decided with the first of its items.
fn width(tree: &Tree, order: &[ItemId]) -> u32 {
    let (problem, items) = (tree.problem, tree.problem.items().len());
    let mut places = vec![usize::MAX; items];
    order.iter().enumerate().for_each(|(place, item)| places[item.index()] = place);
    // For each item and then each sum: its first and last place, and how many values it takes between.
    let mut spans = vec![(usize::MAX, 0, 0); items + problem.sums().len()];
    for option in problem.options().filter(|&option| tree.is_live(option)) {
        let place = problem.items_of(option).map(|item| places[item.index()]).min().unwrap_or(0);
        let entries = problem.entries(option).iter().map(|entry| {
            let colours = entry.colour().map_or(0, |colour| colour.index() as u64 + 1);
            (entry.item.index(), u64::from(tree.room(entry.item).max(1)) + 1 + colours)
        });
        let amounts = problem.amounts(option).iter();
        let amounts = amounts.map(|amount| (items + amount.sum.index(), 2 * amount.value.unsigned_abs() + 1));
        for (column, values) in entries.chain(amounts) {
            let (first, last, most) = spans[column];
            spans[column] = (first.min(place), last.max(place), most.max(values));
        }
    }
    let mut changes = vec![0_i64; order.len()];
    for (column, &(first, last, values)) in spans.iter().enumerate().filter(|(_, span)| span.2 > 0) {
        let quarters = i64::from(u128::from(values).saturating_pow(4).ilog2());
        changes[first] += quarters;
        changes[places.get(column).copied().filter(|&own| own != usize::MAX).unwrap_or(last)] -= quarters;
    }
    let widths = changes.iter().scan(0, |width, change| Some(*width + change).inspect(|next| *width = *next));
    widths.max().map_or(0, |width| u32::try_from(width).unwrap_or(u32::MAX))
}

/// By Knuth's estimate, from a few dives. The tree is left anywhere.
fn has_more_nodes(tree: &mut Tree, nodes: u128) -> bool {
    let (mut total, enough) = (0, nodes * u128::from(DIVES));
    let root = tree.fork();
    for dive in 0..DIVES {
        let (mut fork, mut level, mut draw) = (root.clone(), 1, dive);
        loop {
            (level, draw) = (level * fork.width as u128, split_mix(draw));
            total += level;
            if total > enough {
                return true;
            }
            (0..=draw % fork.width as u64).for_each(|_| _ = tree.line_up(&mut fork));
            tree.enter(&fork);
            if !tree.propagate() {
                break;
            }
            fork = tree.fork();
        }
    }
    false
}
