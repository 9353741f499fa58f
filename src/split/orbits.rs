//! Cuts a problem into one cube for each class of branches under its symmetries. **Frozen** with split 2.
//!
//! A node settles a *block* of items: one item, or all those of an orbit. The symmetries that keep the node
//! and the block permute the ways to settle it, so one way of each orbit is taken, and weighs as much as its
//! orbit. The cut goes on below it for as long as symmetries are left, and are worth looking for.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Cube;
use super::v1::tree::{Fork, Tree};
use crate::count::Count;
use crate::engine::{Budget, Flow, Halt, Run, Technique};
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
pub fn cut(problem: &Problem, steps: f64, run: &mut Run) -> Flow<Classified> {
    cut_within(problem, steps, MOST_STEPS, run)
}

/// The same, and no more than `most` in all.
pub fn cut_within(problem: &Problem, steps: f64, most: u64, run: &mut Run) -> Flow<Classified> {
    if steps < (2 * LEAST_PASSES * problem.entry_count() as u64) as f64 {
        return Ok(Classified::uncut());
    }
    let mut tree = Tree::new(problem);
    if !tree.propagate() {
        return Ok(Classified::uncut());
    }
    let live = problem.options().filter(|&option| tree.is_live(option)).collect();
    let graph = Graph::residual(problem, live, &tree.taken().collect_vec());
    cut_tree(tree, Partition::new(&graph, run)?, steps, most, run)
}

/// Cuts by the symmetries of a partition's graph.
pub fn cut_by(tree: Tree, partition: Partition, steps: f64, run: &mut Run) -> Flow<Classified> {
    cut_tree(tree, partition, steps, MOST_STEPS, run)
}

fn cut_tree(mut tree: Tree, partition: Partition, steps: f64, most: u64, run: &mut Run) -> Flow<Classified> {
    let (last_step, least) = (run.steps() + most, LEAST_PASSES * partition.graph.size());
    if !tree.propagate() {
        return Ok(Classified::uncut());
    }
    tree.make_root();
    let mut cutter = Cutter { tree, root: partition.mark(), partition, symmetries: None };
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
    tree: Tree<'a>,
    partition: Partition<'a>,
    root: usize,
    symmetries: Option<Count>,
}

/// The options that settle a block, ascending.
type Way = Vec<Vertex>;

impl Cutter<'_> {
    /// A cube for each class of branches, and whether it has symmetries left. `None` if that gains nothing.
    fn divide(&mut self, cube: &Cube, budget: u64, run: &mut Run) -> Flow<Option<Vec<(Cube, bool)>>> {
        let graph = self.partition.graph;
        run.pace(2 * graph.size())?;
        if !self.tree.assume(cube) {
            return Ok(None);
        }
        self.partition.undo(self.root);
        self.partition.set_apart(self.tree.taken().map(|option| graph.vertex(option)), run)?;
        let live = graph.option_vertices().filter(|&vertex| self.tree.is_live(graph.option(vertex)));
        self.partition.set_apart(live, run)?;
        let mut group = automorphisms(&mut self.partition, run)?;
        self.symmetries.get_or_insert_with(|| group.order.clone());
        let Some((vertex, item)) = self.best_item(&mut group) else { return Ok(None) };

        let orbit = graph.items().filter(|&(other, _)| group.orbits.least(other) == vertex);
        let (mut block, most) =
            (orbit.map(|(_, item)| item).collect_vec(), MOST_WAYS.min((budget / STEPS_PER_WAY / 2) as usize));
        let mut ways = if self.may_settle(&block, most) { self.ways(&block, most, run)? } else { None };
        if ways.is_none() && block.len() > 1 {
            self.partition.set_apart([vertex], run)?;
            (block, group) = (vec![item], automorphisms(&mut self.partition, run)?);
            self.tree.assume(cube);
            ways = self.ways(&block, most, run)?;
        }
        let ways = ways.ok_or(Halt::Budget)?;
        run.pace(ways.len() as u64 * group.generator_count() as u64 * STEPS_PER_WAY / 8)?;
        let classes = representatives(&ways, &group);
        if classes.len() == ways.len() && !ways.is_empty() {
            return Ok(None);
        }
        run.work.note(if block.len() > 1 { Technique::WholeOrbit } else { Technique::Symmetry });
        self.tree.assume(cube);
        let before =
            block.iter().map(|&item| (item, self.tree.room(item), self.tree.taken_on(item))).collect_vec();
        let part = |(way, size): (&Way, u64)| {
            let mut part = Cube { share: cube.share / ways.len() as f64, ..cube.clone() };
            part.weight *= &size.into();
            let options = way.iter().map(|&vertex| graph.option(vertex)).collect_vec();
            (settled(part, self.tree.problem, &before, &options), group.order > size.into())
        };
        Ok(Some(classes.into_iter().map(part).collect()))
    }

    /// The item that keeps most of the group and has the fewest classes of options, as the least of its orbit.
    fn best_item(&self, group: &mut Group) -> Option<(Vertex, ItemId)> {
        let (tree, graph) = (&self.tree, self.partition.graph);
        let open = graph.items().filter(|&(_, item)| tree.room(item) > 0).collect_vec();
        let narrowest =
            open.iter().filter(|&&(_, item)| tree.need(item) > 0).map(|&(_, item)| tree.branches(item)).min();
        let rated = open.into_iter().filter_map(|(vertex, item)| {
            (group.orbits.least(vertex) == vertex).then_some(())?;
            let orbits = tree.options(item).map(|option| group.orbits.least(graph.vertex(option)));
            let (width, classes) = (tree.options(item).count() as u64, orbits.unique().count() as u64);
            let orbit = u64::from(group.orbits.size(vertex));
            let is_worthwhile = (classes < width
                || (orbit > 1 && width.saturating_pow(orbit as u32) <= MOST_WAYS as u64))
                && narrowest.is_none_or(|narrowest| classes <= WIDEST_DETOUR * narrowest as u64);
            let cost = (orbit * classes * u64::from(tree.room(item))) as f64 / (width as f64).sqrt();
            let conflicts: u64 = tree.options(item).map(|option| tree.reach(option)).sum();
            is_worthwhile.then_some(((cost.to_bits(), u64::MAX - conflicts), (vertex, item)))
        });
        rated.min().map(|(_, best)| best)
    }

    /// False if there must be far more than `most` ways.
    fn may_settle(&self, block: &[ItemId], most: usize) -> bool {
        let widths = block.iter().map(|&item| self.tree.branches(item) as u64);
        widths.fold(1, u64::saturating_mul) <= 4 * most as u64
    }

    /// Every way to settle a block, unless there are more than `most`. The tree is left anywhere.
    fn ways(&mut self, block: &[ItemId], most: usize, run: &mut Run) -> Flow<Option<Vec<Way>>> {
        let (tree, graph) = (&mut self.tree, self.partition.graph);
        let (mut ways, mut forks) = (Vec::new(), Vec::<Fork>::new());
        while ways.len() <= most {
            let way = |last: Option<OptionId>| {
                let options = forks.iter().filter_map(Fork::option).chain(last);
                options.map(|option| graph.vertex(option)).sorted_unstable().collect_vec()
            };
            let (before, mut open) = (ways.len(), block.iter().copied().filter(|&item| tree.room(item) > 0));
            match (open.next(), open.next()) {
                (None, _) => ways.push(way(None)),
                (Some(item), None) if (tree.need(item), tree.room(item)) == (1, 1) => {
                    ways.extend(tree.options(item).map(Some).map(way));
                }
                (Some(item), _) if tree.branches(item) > 0 => forks.push(tree.fork_on(item)),
                _ => {}
            }
            run.pace((ways.len() - before) as u64 * STEPS_PER_WAY / 2)?;
            loop {
                let Some(fork) = forks.last_mut() else { return Ok((ways.len() <= most).then_some(ways)) };
                if tree.line_up(fork) {
                    tree.enter(fork);
                    break run
                        .pace(STEPS_PER_WAY + fork.option().map_or(0, |option| 4 * tree.reach(option)))?;
                }
                forks.pop();
            }
        }
        Ok(None)
    }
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

/// The part of a cube in which a block gets just these options. Each item comes with its room and its options so far.
fn settled(
    mut cube: Cube,
    problem: &Problem,
    block: &[(ItemId, u32, Vec<OptionId>)],
    options: &[OptionId],
) -> Cube {
    let covers = |option: OptionId, item: ItemId| problem.items_of(option).contains(&item);
    for &option in options {
        let item = block.iter().map(|&(item, ..)| item).find(|&item| covers(option, item));
        cube = cube.taking(item.expect("the option is one of the block's"), option, cube.share);
    }
    for (item, room, before) in block {
        let added = options.iter().copied().filter(|&option| covers(option, *item)).collect_vec();
        if added.len() < *room as usize {
            let taken = before.iter().copied().merge(added).collect_vec();
            cube.leave_out(*item, OptionId::new(0)..OptionId::new(problem.options().len()), &taken);
        }
    }
    cube
}
