//! Orbital branching (Ostrowski et al., 2011): cuts a problem into one cube for each class of branches.
//!
//! A node settles a *block* of items: one item, or all those of an orbit. The symmetries that keep the node and the
//! block permute the ways to settle it. So one way of each orbit becomes a cube, whose weight is the size of the orbit.
//! The cut goes on below that cube for as long as its stabiliser is worth looking for.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Cube, Decision};
use crate::count::Count;
use crate::engine::sparse::{Index, Mark, State, Status, Trail};
use crate::engine::{Break, Budget, Budgeted, Flow, Run, Technique};
use crate::presolve::symmetry::{Graph, Group, Orbits, Partition, Vertex, automorphisms};
use crate::problem::{ItemId, OptionId, Problem};

/// With this many, no cube is divided further.
const MOST_CUBES: usize = 1 << 16;
const MOST_WAYS: usize = 1 << 18;
const MOST_STEPS: u64 = 1 << 28;
/// With fewer steps than this for each vertex and edge, a look would hardly get through.
const LEAST_PASSES: u64 = 24;
/// What listing one way to settle a block costs.
const STEPS_PER_WAY: u64 = 200;
/// An item with this many times the branches of the narrowest would cost more than its symmetry gains.
const WIDEST_DETOUR: u64 = 4;

/// Cubes whose weighted counts add up to the problem's, and that hold a solution of every class.
pub struct Classified {
    pub cubes: Vec<Cube>,
    /// The order of the group at the root, if it was found.
    pub symmetries: Option<Count>,
}

impl Classified {
    fn uncut() -> Self {
        Self { cubes: vec![Cube::ROOT], symmetries: None }
    }
}

/// About how many times less work these cubes are than all that they stand for.
pub fn gain(cubes: &[Cube]) -> f64 {
    let weighed: f64 = cubes.iter().map(|cube| cube.share * cube.weight.to_f64()).sum();
    (weighed / cubes.iter().map(|cube| cube.share).sum::<f64>()).max(1.0)
}

/// Cuts by the symmetries of what is left after forced moves, spending up to `steps` times its share on a node.
pub fn cut(problem: &Problem, steps: f64, run: &mut Run) -> Budgeted<Classified> {
    cut_within(problem, steps, MOST_STEPS, run)
}

/// The same, and no more than `most` in all.
pub fn cut_within(problem: &Problem, steps: f64, most: u64, run: &mut Run) -> Budgeted<Classified> {
    if steps < (2 * LEAST_PASSES * problem.entry_count() as u64) as f64 {
        return Ok(Classified::uncut());
    }
    let index = Index::new(problem);
    let Some(state) = open_root(&index, run)? else { return Ok(Classified::uncut()) };
    let graph = Graph::residual(problem, state.trail.live_options().collect(), &state.trail.chosen);
    cut_below(state, Partition::new(&graph, run)?, steps, most, run)
}

/// Cuts by the symmetries of a partition's graph.
pub fn cut_by(problem: &Problem, partition: Partition, steps: f64, run: &mut Run) -> Budgeted<Classified> {
    match open_root(&Index::new(problem), run)? {
        Some(state) => cut_below(state, partition, steps, MOST_STEPS, run),
        None => Ok(Classified::uncut()),
    }
}

/// Sums are left out, since their filter need not treat symmetric options alike.
fn open_root<'a>(index: &'a Index, run: &Run) -> Flow<Option<State<'a>>> {
    let mut state = State::new(index);
    state.sums = None;
    Ok(propagates_as_open(&mut state, run)?.then_some(state))
}

/// The cut charges its run for whole passes over the graph, which cover this work.
fn propagates_as_open(state: &mut State, run: &Run) -> Flow<bool> {
    Ok(Run::new(run.signals(), None).unlimited(|run| state.propagate_without_blame(run))? == Status::Open)
}

fn cut_below(
    state: State,
    partition: Partition,
    steps: f64,
    most: u64,
    run: &mut Run,
) -> Budgeted<Classified> {
    let (last_step, least) = (run.steps() + most, LEAST_PASSES * partition.graph.size());
    let mut cutter = Cutter {
        root: state.trail.mark(),
        forced: state.trail.chosen.len(),
        state,
        root_of_partition: partition.mark(),
        partition,
        symmetries: None,
    };
    let (mut waiting, mut cubes) = (VecDeque::from([Cube::ROOT]), Vec::new());
    while let Some(cube) = waiting.pop_front() {
        let budget = ((steps * cube.share) as u64).min(last_step.saturating_sub(run.steps()));
        let parts = match budget >= least && waiting.len() + cubes.len() < MOST_CUBES {
            true => run.within(Budget::Steps(budget), |run| cutter.divide(&cube, budget, run))?.flatten(),
            false => None,
        };
        for (part, has_symmetry) in parts.unwrap_or(vec![(cube, false)]) {
            if has_symmetry { waiting.push_back(part) } else { cubes.push(part) }
        }
    }
    let left: f64 = cubes.iter().map(|cube| cube.share).sum();
    cubes.iter_mut().for_each(|cube| cube.share /= left);
    Ok(Classified { cubes, symmetries: cutter.symmetries })
}

struct Cutter<'a> {
    state: State<'a>,
    root: Mark,
    /// How many options are taken at the root.
    forced: usize,
    partition: Partition<'a>,
    root_of_partition: usize,
    symmetries: Option<Count>,
}

/// The options that settle a block, ascending.
type Way = Vec<Vertex>;

/// A fork on an item of a block. Its branches do not propagate, so that the group maps ways to ways.
struct Fork {
    item: ItemId,
    branches_left: usize,
    /// Before the current branch, and the option that the branch takes.
    mark: Mark,
    option: Option<OptionId>,
}

impl Cutter<'_> {
    /// Moves to a cube of this cut, and says whether it is open.
    fn assume(&mut self, cube: &Cube, run: &Run) -> Flow<bool> {
        self.state.undo(&self.root);
        let trail = &mut self.state.trail;
        for decision in &cube.decisions {
            match decision {
                Decision::Take { option, .. } => trail.choose_thoroughly(*option),
                Decision::LeaveOut { item, options } => {
                    let left_out =
                        trail.options(*item).filter(|option| options.contains(option)).collect_vec();
                    left_out.into_iter().for_each(|option| trail.rule_out(option));
                }
            }
        }
        propagates_as_open(&mut self.state, run)
    }

    /// A cube for each class of branches, and whether it has symmetries left. `None` if that gains nothing.
    fn divide(&mut self, cube: &Cube, budget: u64, run: &mut Run) -> Budgeted<Option<Vec<(Cube, bool)>>> {
        let graph = self.partition.graph;
        run.pace(2 * graph.size())?;
        if !self.assume(cube, run)? {
            return Ok(None);
        }
        let (trail, node) = (&self.state.trail, self.state.trail.mark());
        self.partition.undo(self.root_of_partition);
        self.partition
            .individualise(trail.chosen[self.forced..].iter().map(|&option| graph.vertex(option)), run)?;
        let live = graph.option_vertices().filter(|&vertex| trail.is_live(graph.option(vertex)));
        self.partition.individualise(live, run)?;
        let mut group = automorphisms(&mut self.partition, run)?;
        self.symmetries.get_or_insert_with(|| group.order.clone());
        let Some((vertex, item)) = self.best_item(&mut group) else { return Ok(None) };

        let orbit = graph.items().filter(|&(other, _)| group.orbits.least(other) == vertex);
        let (mut block, most) =
            (orbit.map(|(_, item)| item).collect_vec(), MOST_WAYS.min((budget / STEPS_PER_WAY / 2) as usize));
        let mut ways = if self.may_settle(&block, most) { self.ways(&block, most, run)? } else { None };
        let steps_to_compare =
            |ways: &[Way], group: &Group| (ways.len() * group.generator_count()) as u64 * STEPS_PER_WAY / 8;
        if block.len() > 1 && ways.as_ref().is_none_or(|ways| steps_to_compare(ways, &group) > budget / 2) {
            self.partition.individualise([vertex], run)?;
            (block, group) = (vec![item], automorphisms(&mut self.partition, run)?);
            self.state.undo(&node);
            ways = self.ways(&block, most, run)?;
        }
        let ways = ways.ok_or(Break::Spent)?;
        run.pace(steps_to_compare(&ways, &group))?;
        let classes = representatives(&ways, &group);
        if classes.len() == ways.len() && !ways.is_empty() {
            return Ok(None);
        }
        run.work.note(if block.len() > 1 { Technique::WholeOrbit } else { Technique::Symmetry });
        self.state.undo(&node);
        let trail = &self.state.trail;
        let part = |(way, size): (&Way, u64)| {
            let mut part = Cube { share: cube.share / ways.len() as f64, ..cube.clone() };
            part.weight *= &size.into();
            let options = way.iter().map(|&vertex| graph.option(vertex)).collect_vec();
            (settled(part, trail, &block, &options), group.order > size.into())
        };
        Ok(Some(classes.into_iter().map(part).collect()))
    }

    /// The item that keeps most of the group and has the fewest classes of options, as the least of its orbit.
    fn best_item(&self, group: &mut Group) -> Option<(Vertex, ItemId)> {
        let (trail, graph) = (&self.state.trail, self.partition.graph);
        let open = graph.items().filter(|&(_, item)| trail.room(item) > 0).collect_vec();
        let narrowest = open
            .iter()
            .filter(|&&(_, item)| trail.need(item) > 0)
            .map(|&(_, item)| trail.branches(item))
            .min();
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

    /// False if there must be far more than `most` ways.
    fn may_settle(&self, block: &[ItemId], most: usize) -> bool {
        let widths = block.iter().map(|&item| self.state.trail.branches(item) as u64);
        widths.fold(1, u64::saturating_mul) <= 4 * most as u64
    }

    /// Every way to settle a block, unless there are more than `most`. The state is left anywhere below the node.
    fn ways(&mut self, block: &[ItemId], most: usize, run: &mut Run) -> Budgeted<Option<Vec<Way>>> {
        let (state, graph) = (&mut self.state, self.partition.graph);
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

/// The first way of each orbit, with the orbit's size.
fn representatives<'a>(ways: &'a [Way], group: &Group) -> Vec<(&'a Way, u64)> {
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
fn settled(mut cube: Cube, trail: &Trail, block: &[ItemId], options: &[OptionId]) -> Cube {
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
