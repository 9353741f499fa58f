//! Looks at one cube: its canonical form, and its branches with one for each orbit of its stabiliser.
//!
//! What it finds, and the steps that it charges, do not depend on the cubes that it looked at before. So any thread may
//! take any cube.

use itertools::Itertools;

use super::lines::Lines;
use crate::count::Count;
use crate::engine::sparse::{Index, State, Status, Trail};
use crate::engine::{Break, Budgeted, Flow, Run};
use crate::presolve::Map;
use crate::presolve::symmetry::{Colouring, Graph, Stabiliser};
use crate::problem::{ItemId, OptionId};
use crate::split::orbits::open_root;
use crate::split::ways::{MOST_WAYS, best_item, representatives, settled, steps_to_compare, ways};
use crate::split::{Cube, Cursor};

/// What building the graph of a residual problem takes, in passes over it.
const PASSES_TO_BUILD: u64 = 8;

/// When one cube may stand for another.
#[derive(Clone, Copy)]
pub enum Likeness<'a> {
    /// They leave isomorphic problems, so they have equally many solutions. That is enough for a count.
    Residual,
    /// A symmetry of this graph maps one to the other, so they have equally many of each class.
    Image(&'a Graph),
}

#[derive(Clone)]
pub struct Node {
    pub cube: Cube,
    /// The line that it has begun to settle, and not finished.
    pub line: Option<usize>,
}

/// Where a node belongs.
pub enum Place {
    Nowhere,
    /// It needs no more branching, and is merged with nothing.
    Leaf,
    /// With its live options, which are fewer in every branch, and its canonical form.
    Level(usize, u128),
}

/// What a choice of item is for.
#[derive(Clone, Copy)]
pub enum Aim {
    /// Branches that merge with those of other nodes.
    Merging,
    /// Using up the node's own symmetries.
    Finishing,
}

#[derive(Clone)]
pub struct Expander<'a> {
    cursor: Cursor<'a>,
    likeness: Likeness<'a>,
}

impl<'a> Expander<'a> {
    /// `None` unless the root is open.
    pub fn new(index: &'a Index, likeness: Likeness<'a>, run: &Run) -> Flow<Option<Self>> {
        let root = open_root(index, run)?;
        Ok(root.map(|state| Self { cursor: Cursor::new(state, &Map::UNREDUCED, usize::MAX), likeness }))
    }

    pub fn lines(&mut self, run: &mut Run) -> Budgeted<Lines> {
        self.enter(&Cube::ROOT, run)?;
        self.with_stabiliser(run, |state, graph, stabiliser, run| {
            Lines::of(&state.trail, graph, stabiliser, run)
        })
    }

    /// Also notes in the node if its line is finished.
    pub fn place(&mut self, node: &mut Node, lines: &Lines, run: &mut Run) -> Budgeted<Place> {
        let status = self.enter(&node.cube, run)?;
        node.line = node.line.filter(|&line| lines.is_open(line, &self.cursor.state.trail));
        match (status, self.likeness) {
            (Status::Conflict, _) => Ok(Place::Nowhere),
            (Status::Solved, Likeness::Image(_)) => Ok(Place::Leaf),
            _ => self.with_stabiliser(run, |state, _, stabiliser, run| {
                Ok(Place::Level(state.trail.live_count(), stabiliser.with_form(run)?.1))
            }),
        }
    }

    /// `None` if the node is solved, or if it is to be finished and has no symmetry to use.
    pub fn branches(
        &mut self,
        node: &Node,
        aim: Aim,
        lines: &Lines,
        run: &mut Run,
    ) -> Budgeted<Option<Vec<Node>>> {
        match self.enter(&node.cube, run)? {
            Status::Conflict => return Ok(Some(Vec::new())),
            Status::Solved => return Ok(None),
            Status::Open => {}
        }
        self.with_stabiliser(run, |state, graph, mut stabiliser, run| {
            let (trail, group) = (&state.trail, &mut stabiliser.group);
            let line = match aim {
                Aim::Merging => node.line.or_else(|| lines.next(trail, graph, group)),
                Aim::Finishing => None,
            };
            let symmetric =
                (line.is_none() && group.order > Count::ONE).then(|| best_item(trail, graph, group));
            let mut rating = |&item: &ItemId| {
                (
                    trail.need(item) == 0,
                    trail.branches(item),
                    graph.vertex_of_item(item).map(|own| group.orbits.size(own)),
                )
            };
            let open = graph.items().map(|(_, item)| item).filter(|&item| trail.room(item) > 0);
            let item = match (line, symmetric.flatten(), aim) {
                (Some(line), ..) => lines.open_items(line, trail).min_by_key(&mut rating),
                (_, Some((_, item)), _) => Some(item),
                (_, None, Aim::Merging) => open.min_by_key(&mut rating),
                (_, None, Aim::Finishing) => None,
            };
            let Some(item) = item else { return Ok(None) };
            let classes = classes_of_ways(state, graph, stabiliser, item, run)?;
            let share = node.cube.share / classes.iter().map(|(_, size)| size).sum::<u64>() as f64;
            let branch = |(options, size): (Vec<OptionId>, u64)| {
                let cube = Cube { weight: node.cube.weight.times(&size.into()), share, ..node.cube.clone() };
                Node { cube: settled(cube, &state.trail, &[item], &options), line }
            };
            Ok(Some(classes.into_iter().map(branch).collect()))
        })
    }

    /// Moves to a cube. The true work depends on where it comes from, so a pass over the matrix is charged instead.
    fn enter(&mut self, cube: &Cube, run: &mut Run) -> Budgeted<Status> {
        run.pace(self.cursor.state.trail.index.problem.entry_count() as u64)?;
        let status = Run::new(run.signals(), None).unlimited(|run| self.cursor.assume(cube, run))?;
        Ok(if status == Status::Conflict || sums_can_hold(&self.cursor.state.trail) {
            status
        } else {
            Status::Conflict
        })
    }

    fn with_stabiliser<T>(
        &mut self,
        run: &mut Run,
        work: impl FnOnce(&mut State<'a>, &Graph, Stabiliser, &mut Run) -> Budgeted<T>,
    ) -> Budgeted<T> {
        let (trail, residual) = (&self.cursor.state.trail, &mut None);
        let (graph, colouring) = match self.likeness {
            Likeness::Residual => {
                let graph = &*residual.insert(Graph::residual(
                    trail.index.problem,
                    trail.live_options().collect(),
                    &trail.chosen,
                ));
                run.pace(PASSES_TO_BUILD * graph.size())?;
                (graph, Colouring::new(graph))
            }
            Likeness::Image(graph) => {
                let mut colouring = Colouring::new(graph);
                trail.chosen.iter().for_each(|&option| colouring.mark(graph.vertex(option), 1));
                let live = graph.option_vertices().filter(|&vertex| trail.is_live(graph.option(vertex)));
                live.for_each(|vertex| colouring.mark(vertex, 2));
                (graph, colouring)
            }
        };
        let stabiliser = Stabiliser::of(colouring, run)?;
        work(&mut self.cursor.state, graph, stabiliser, run)
    }
}

/// One way to settle an item from each orbit, with the number of ways that it stands for. The state is left as it was.
fn classes_of_ways(
    state: &mut State,
    graph: &Graph,
    mut stabiliser: Stabiliser,
    item: ItemId,
    run: &mut Run,
) -> Budgeted<Vec<(Vec<OptionId>, u64)>> {
    let trail = &state.trail;
    // A branch that takes one option is known by that alone, so a symmetry need not keep the item.
    if trail.room(item) == 1 {
        let by_orbit =
            trail.options(item).map(|option| (stabiliser.group.orbits.least(graph.vertex(option)), option));
        let orbits = by_orbit.sorted_unstable().dedup_by_with_count(|one, other| one.0 == other.0);
        let uncovered = (trail.need(item) == 0).then_some((Vec::new(), 1));
        return Ok(orbits.map(|(size, (_, option))| (vec![option], size as u64)).chain(uncovered).collect());
    }
    let group = stabiliser.fixing(graph.vertex_of_item(item).expect("an open item has options"), run)?;
    let node = trail.mark();
    let ways = ways(state, graph, &[item], MOST_WAYS, run)?.ok_or(Break::Spent)?;
    state.undo(&node);
    run.pace(steps_to_compare(&ways, &group))?;
    let classes = representatives(&ways, &group).into_iter();
    Ok(classes.map(|(way, size)| (way.iter().map(|&vertex| graph.option(vertex)).collect(), size)).collect())
}

/// Whether each sum's range meets what its taken and live options could add up to. The graph of a residual problem
/// leaves out a sum without live options, so such a sum must be known to hold.
fn sums_can_hold(trail: &Trail) -> bool {
    let problem = trail.index.problem;
    if !problem.has_sums() {
        return true;
    }
    let mut reach = vec![(0, 0); problem.sums().len()];
    for (sum, amount) in trail.chosen.iter().flat_map(|&option| problem.amounts_of(option)) {
        let (least, most) = &mut reach[sum.index()];
        (*least, *most) = (*least + amount, *most + amount);
    }
    for (sum, amount) in trail.live_options().flat_map(|option| problem.amounts_of(option)) {
        let (least, most) = &mut reach[sum.index()];
        (*least, *most) = (*least + amount.min(0), *most + amount.max(0));
    }
    problem
        .sums()
        .map(|sum| problem.range(sum))
        .zip(reach)
        .all(|(range, (least, most))| least <= range.high && range.low <= most)
}
