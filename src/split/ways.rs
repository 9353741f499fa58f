//! The ways to settle a *block* of items, and one way of each orbit: the step of every cut by symmetry.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Cube;
use crate::engine::sparse::{Mark, State, Trail};
use crate::engine::{Budgeted, Run};
use crate::presolve::symmetry::{Graph, Group, Orbits, Vertex};
use crate::problem::{ItemId, OptionId};

pub const MOST_WAYS: usize = 1 << 18;
/// What listing one way to settle a block costs.
pub const STEPS_PER_WAY: u64 = 200;
/// An item with this many times the branches of the narrowest would cost more than its symmetry gains.
const WIDEST_DETOUR: u64 = 4;

/// The options that settle a block, ascending.
pub type Way = Vec<Vertex>;

/// A fork on an item of a block. Its branches do not propagate, so that the group maps ways to ways.
struct Fork {
    item: ItemId,
    branches_left: usize,
    /// Before the current branch, and the option that the branch takes.
    mark: Mark,
    option: Option<OptionId>,
}

/// The item that keeps most of the group and has the fewest classes of options, as the least of its orbit.
pub fn best_item(trail: &Trail, graph: &Graph, group: &mut Group) -> Option<(Vertex, ItemId)> {
    let open = graph.items().filter(|&(_, item)| trail.room(item) > 0).collect_vec();
    let narrowest =
        open.iter().filter(|&&(_, item)| trail.need(item) > 0).map(|&(_, item)| trail.branches(item)).min();
    let rated = open.into_iter().filter_map(|(vertex, item)| {
        (group.orbits.least(vertex) == vertex).then_some(())?;
        let orbits = trail.options(item).map(|option| group.orbits.least(graph.vertex(option)));
        let (width, classes) = (trail.options(item).count() as u64, orbits.unique().count() as u64);
        let orbit = u64::from(group.orbits.size(vertex));
        let is_worthwhile = (classes < width
            || (orbit > 1 && width.saturating_pow(orbit as u32) <= MOST_WAYS as u64))
            && narrowest.is_none_or(|narrowest| classes <= WIDEST_DETOUR * narrowest as u64);
        let cost = (orbit * classes * u64::from(trail.room(item))) as f64 / (width as f64).sqrt();
        let conflicts: u64 = trail.options(item).map(|option| reach(trail, option)).sum();
        is_worthwhile.then_some(((cost.to_bits(), u64::MAX - conflicts), (vertex, item)))
    });
    rated.min().map(|(_, best)| best)
}

/// Every way to settle a block, unless there are more than `most`. The state is left anywhere below the node.
pub fn ways(
    state: &mut State,
    graph: &Graph,
    block: &[ItemId],
    most: usize,
    run: &mut Run,
) -> Budgeted<Option<Vec<Way>>> {
    let (mut ways, mut forks) = (Vec::new(), Vec::<Fork>::new());
    while ways.len() <= most {
        let way = |last: Option<OptionId>| {
            let options = forks.iter().filter_map(|fork| fork.option).chain(last);
            options.map(|option| graph.vertex(option)).sorted_unstable().collect_vec()
        };
        let (trail, before) = (&state.trail, ways.len());
        let mut open = block.iter().copied().filter(|&item| trail.room(item) > 0);
        match (open.next(), open.next()) {
            (None, _) => ways.push(way(None)),
            (Some(item), None) if trail.room(item) == 1 => {
                let uncovered = (trail.need(item) == 0).then_some(None);
                ways.extend(trail.options(item).map(Some).chain(uncovered).map(way));
            }
            (Some(item), _) => {
                forks.push(Fork {
                    item,
                    branches_left: trail.branches(item),
                    mark: trail.mark(),
                    option: None,
                });
            }
        }
        run.pace((ways.len() - before) as u64 * STEPS_PER_WAY / 2)?;
        while forks.pop_if(|fork| fork.branches_left == 0).is_some() {}
        let Some(fork) = forks.last_mut() else { return Ok((ways.len() <= most).then_some(ways)) };
        fork.enter_next_branch(state);
        run.pace(STEPS_PER_WAY + fork.option.map_or(0, |option| 4 * reach(&state.trail, option)))?;
    }
    Ok(None)
}

impl Fork {
    /// Takes the item's next option without the earlier ones, or after the last one closes the item.
    fn enter_next_branch(&mut self, state: &mut State) {
        state.undo(&self.mark);
        let trail = &mut state.trail;
        if let Some(earlier) = self.option {
            trail.rule_out(earlier);
            self.mark = trail.mark();
        }
        self.branches_left -= 1;
        self.option = trail.options(self.item).next();
        match self.option {
            Some(option) => trail.choose_thoroughly(option),
            None => trail.close(&[self.item]),
        }
    }
}

/// The lengths of an option's columns: about what taking it costs.
fn reach(trail: &Trail, option: OptionId) -> u64 {
    trail.index.problem.items_of(option).map(|item| u64::from(trail.index.length(item))).sum()
}

/// What finding the representatives takes.
pub fn steps_to_compare(ways: &[Way], group: &Group) -> u64 {
    (ways.len() * group.generator_count()) as u64 * STEPS_PER_WAY / 8
}

/// The first way of each orbit, with the orbit's size.
pub fn representatives<'a>(ways: &'a [Way], group: &Group) -> Vec<(&'a Way, u64)> {
    let numbers: FxHashMap<&[Vertex], u32> = ways.iter().map(Vec::as_slice).zip(0..).collect();
    let (mut orbits, mut image) = (Orbits::new(ways.len()), Vec::new());
    group.for_each_generator(|images| {
        for (number, way) in (0..).zip(ways) {
            image.clear();
            image.extend(way.iter().map(|&vertex| images[vertex as usize]));
            image.sort_unstable();
            orbits.join(number, *numbers.get(&image[..]).expect("the group permutes the ways"));
        }
    });
    let first = |(number, way)| (orbits.least(number) == number).then(|| (way, orbits.size(number).into()));
    (0..).zip(ways).filter_map(first).collect()
}

/// The part of the trail's cube in which a block gets just these options.
pub fn settled(mut cube: Cube, trail: &Trail, block: &[ItemId], options: &[OptionId]) -> Cube {
    let problem = trail.index.problem;
    let covers = |option: OptionId, item: ItemId| problem.items_of(option).contains(&item);
    for &option in options {
        let item = block.iter().copied().find(|&item| covers(option, item));
        cube = cube.taking(item.expect("the option is one of the block's"), option, cube.share);
    }
    for &item in block {
        let added = options.iter().copied().filter(|&option| covers(option, item)).collect_vec();
        if added.len() < trail.room(item) as usize {
            let taken = trail.covering(item).chain(added).sorted_unstable().collect_vec();
            cube.leave_out(item, OptionId::new(0)..OptionId::new(problem.options().len()), &taken);
        }
    }
    cube
}
