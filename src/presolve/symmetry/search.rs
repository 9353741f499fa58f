//! The search tree of individualisation and refinement, with pruning by the orbits found so far.
//!
//! Individualising vertices until the partition is discrete gives the *first path*, whose leaf is an order of the
//! vertices. Any other path with the same trace gives a permutation, which is then tested against the graph.

use super::partition::Split;
use super::{Group, Partition, Vertex};
use crate::engine::{Break, Budgeted, Run};

/// Generators that move more vertices than this in all, at 8 bytes each, are past the search's budget.
const MOST_MOVES: usize = 1 << 25;

/// A vertex that was individualised, its cell, and the partition before that.
#[derive(Clone, Copy)]
struct Level {
    vertex: Vertex,
    cell: u32,
    mark: usize,
    /// The size of the vertex's orbit under the automorphisms that fix the vertices above, once that is known.
    orbit: u32,
}

/// The vertices that have stood in for a level's own: one first, and then the others in ascending order.
struct Tries {
    first: Vertex,
    last_other: Option<Vertex>,
    count: u32,
}

struct Path {
    levels: Vec<Level>,
    trace: Vec<Split>,
    leaf: Vec<Vertex>,
    /// The permutation that was tested last.
    images: Vec<Vertex>,
    marks: Vec<bool>,
}

/// All the automorphisms that keep the cells of a partition, which is left as it was unless the run halts.
pub fn automorphisms(partition: &mut Partition, run: &mut Run) -> Budgeted<Group> {
    let (mut path, vertices) = (Path::first(partition, run)?, partition.graph.vertex_count());
    // By orbit: the last depth at which it was shown to hold no image of the vertex fixed there.
    let (mut group, mut refuted) = (Group::trivial(vertices), vec![usize::MAX; vertices]);
    // From the bottom up, so the generators so far fix all the vertices above.
    for depth in (0..path.levels.len()).rev() {
        let Level { vertex, cell, mark, .. } = path.levels[depth];
        partition.undo(mark);
        let candidates = partition.members(cell).to_vec();
        run.pace(4 * candidates.len() as u64)?;
        for candidate in candidates {
            let orbit = group.orbits.least(candidate);
            if orbit == group.orbits.least(vertex) || refuted[orbit as usize] == depth {
                continue;
            }
            if path.step(depth, candidate, partition, run)? && path.follow(depth + 1, partition, run)? {
                group.add_generator(&path.images);
            } else {
                refuted[orbit as usize] = depth;
            }
            if group.moves > MOST_MOVES {
                return Err(Break::Spent);
            }
            partition.undo(mark);
        }
        path.levels[depth].orbit = group.orbits.size(vertex);
        group.order *= &u64::from(path.levels[depth].orbit).into();
        group.base.push((vertex, group.generator_count()));
    }
    Ok(group)
}

impl Path {
    /// Leaves the partition at the path's end.
    fn first(partition: &mut Partition, run: &mut Run) -> Budgeted<Self> {
        let mut levels = Vec::new();
        while let Some(cell) = partition.target_cell() {
            let vertex = partition.members(cell)[0];
            levels.push(Level { vertex, cell, mark: partition.mark(), orbit: 1 });
            partition.individualise([vertex], run)?;
        }
        let (trace, leaf) = (partition.trace.clone(), partition.order.clone());
        run.pace(2 * leaf.len() as u64)?;
        Ok(Self { levels, trace, images: leaf.clone(), marks: vec![false; leaf.len()], leaf })
    }

    /// The trace before the vertex of a level is fixed, or at the end.
    fn trace_above(&self, depth: usize) -> &[Split] {
        &self.trace[..self.levels.get(depth).map_or(self.trace.len(), |level| level.mark)]
    }

    fn step(&self, depth: usize, vertex: Vertex, partition: &mut Partition, run: &mut Run) -> Budgeted<bool> {
        Ok(partition.individualise_against([vertex], Some(self.trace_above(depth + 1)), run)?.is_eq())
    }

    /// Whether an automorphism maps this path to one that goes through `partition`. The partition must match this path's
    /// trace down to the level `top`.
    fn follow(&mut self, top: usize, partition: &mut Partition, run: &mut Run) -> Budgeted<bool> {
        let mut tried: Vec<Tries> = Vec::new();
        let mut is_matching = true;
        loop {
            let next = match self.levels.get(top + tried.len()).copied().filter(|_| is_matching) {
                Some(Level { vertex, cell, .. }) => {
                    // The path's own vertex, where it can, so that generators move little.
                    let first =
                        if partition.cell_of(vertex) == cell { vertex } else { partition.members(cell)[0] };
                    tried.push(Tries { first, last_other: None, count: 1 });
                    Some(first)
                }
                None if is_matching && self.maps_to(partition, run)? => return Ok(true),
                None if tried.is_empty() => return Ok(false),
                None => {
                    let (level, deepest) = (self.levels[top + tried.len() - 1], tried.len() - 1);
                    let Tries { first, last_other: last, count } = &mut tried[deepest];
                    partition.undo(level.mark);
                    let members = partition.members(level.cell);
                    run.pace(members.len() as u64)?;
                    *last =
                        members.iter().copied().filter(|&other| other != *first && Some(other) > *last).min();
                    *count += 1;
                    // If any vertex would do, a whole orbit of them would, so not all need fail.
                    last.filter(|_| *count + level.orbit <= members.len() as u32 + 1)
                }
            };
            is_matching = match next {
                Some(vertex) => self.step(top + tried.len() - 1, vertex, partition, run)?,
                None => {
                    tried.pop();
                    false
                }
            };
        }
    }

    fn maps_to(&mut self, partition: &Partition, run: &mut Run) -> Budgeted<bool> {
        let (graph, mut steps) = (partition.graph, 2 * self.leaf.len());
        for (&vertex, &image) in self.leaf.iter().zip(&partition.order) {
            self.images[vertex as usize] = image;
            steps += if vertex == image { 0 } else { 2 * graph.neighbours[vertex as usize].len() };
        }
        run.pace(steps as u64)?;
        Ok(graph.is_automorphism(&self.images, &mut self.marks))
    }
}
