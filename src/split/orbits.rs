//! Orbital branching (Ostrowski et al., 2011): cuts a problem into one cube for each class of branches.
//!
//! A node settles a *block* of items: one item, or all those of an orbit. The symmetries that keep the node and the
//! block permute the ways to settle it. So one way of each orbit becomes a cube, whose weight is the size of the orbit.
//! The cut goes on below that cube for as long as its stabiliser is worth looking for.

use std::collections::VecDeque;

use itertools::Itertools;

use super::ways::{
    MOST_WAYS, STEPS_PER_WAY, Way, best_item, representatives, settled, steps_to_compare, ways,
};
use super::{Cube, Decision};
use crate::count::Count;
use crate::engine::sparse::{Index, Mark, State, Status};
use crate::engine::{Break, Budget, Budgeted, Flow, Run, Technique};
use crate::presolve::symmetry::{Graph, Partition, automorphisms};
use crate::problem::{ItemId, Problem};

/// With this many, no cube is divided further.
const MOST_CUBES: usize = 1 << 16;
const MOST_STEPS: u64 = 1 << 28;
/// With fewer steps than this for each vertex and edge, a look would hardly get through.
const LEAST_PASSES: u64 = 24;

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
pub(super) fn open_root<'a>(index: &'a Index, run: &Run) -> Flow<Option<State<'a>>> {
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
        let Some((vertex, item)) = best_item(trail, graph, &mut group) else { return Ok(None) };

        let orbit = graph.items().filter(|&(other, _)| group.orbits.least(other) == vertex);
        let (mut block, most) =
            (orbit.map(|(_, item)| item).collect_vec(), MOST_WAYS.min((budget / STEPS_PER_WAY / 2) as usize));
        let mut found = if self.may_settle(&block, most) {
            ways(&mut self.state, graph, &block, most, run)?
        } else {
            None
        };
        if block.len() > 1 && found.as_ref().is_none_or(|ways| steps_to_compare(ways, &group) > budget / 2) {
            self.partition.individualise([vertex], run)?;
            (block, group) = (vec![item], automorphisms(&mut self.partition, run)?);
            self.state.undo(&node);
            found = ways(&mut self.state, graph, &block, most, run)?;
        }
        let ways = found.ok_or(Break::Spent)?;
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

    /// False if there must be far more than `most` ways.
    fn may_settle(&self, block: &[ItemId], most: usize) -> bool {
        let widths = block.iter().map(|&item| self.state.trail.branches(item) as u64);
        widths.fold(1, u64::saturating_mul) <= 4 * most as u64
    }
}
