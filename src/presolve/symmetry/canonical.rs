//! Canonical forms (McKay, "Practical graph isomorphism", 1981): a hash of 128 bits that isomorphic marked graphs share,
//! and others only by a collision.
//!
//! It is the hash of the graph at the least leaf of the search tree. The group is found first, so that only one vertex of
//! each orbit is tried.

use std::cmp::Ordering;

use super::{Colouring, Group, Partition, Vertex, automorphisms};
use crate::engine::{Budgeted, Run};
use crate::scramble::{WideHash, scramble};

/// The symmetries of a graph that keep its marks.
pub struct Stabiliser<'a> {
    pub group: Group,
    colouring: Colouring<'a>,
    twins: Vec<Vec<Vertex>>,
    /// `None` if the colours alone show that only twins can be moved.
    pub partition: Option<Partition<'a>>,
}

impl<'a> Stabiliser<'a> {
    pub fn of(mut colouring: Colouring<'a>, run: &mut Run) -> Budgeted<Self> {
        let twins = colouring.number_twins();
        let mut partition = if colouring.refine(run)? { None } else { Some(Partition::of(&colouring, run)?) };
        let group = match &mut partition {
            Some(partition) => automorphisms(partition, run)?,
            None => Group::trivial(colouring.colours.len()),
        };
        Ok(Self { group: group.with_twins(&twins), colouring, twins, partition })
    }

    /// Those that fix the vertex of an item too.
    pub fn fixing(mut self, item: Vertex, run: &mut Run) -> Budgeted<Group> {
        match &mut self.partition {
            Some(partition) if self.group.orbits.size(item) > 1 => {
                partition.individualise([item], run)?;
                Ok(automorphisms(partition, run)?.with_twins(&self.twins))
            }
            _ => Ok(self.group),
        }
    }

    /// The group, and the canonical form.
    pub fn with_form(self, run: &mut Run) -> Budgeted<(Group, u128)> {
        let Self { group, colouring, partition, .. } = self;
        let form = match partition {
            Some(mut partition) => least_leaf(&mut partition, &colouring, &group, &group.base, run)?,
            None => colouring.invariant(run)?,
        };
        Ok((group, form))
    }
}

/// `base` is what is left of the group's base below the partition, or empty if there is no symmetry below it.
fn least_leaf(
    partition: &mut Partition,
    colouring: &Colouring,
    group: &Group,
    mut base: &[(Vertex, usize)],
    run: &mut Run,
) -> Budgeted<u128> {
    let mut least = u128::MAX;
    while let Some(cell) = partition.target_cell() {
        let (on_path, generators) = base.last().map_or((None, 0), |&(vertex, count)| (Some(vertex), count));
        let candidates = group.one_of_each_orbit(generators, partition.members(cell), on_path);
        run.pace((group.moves + 2 * partition.members(cell).len()) as u64)?;
        let mut ties = with_least_trace(partition, candidates, run)?;

        // One of them is followed in this loop, since a path can be far too long for recursion.
        let last = on_path.filter(|vertex| ties.contains(vertex)).unwrap_or(ties[0]);
        ties.retain(|&vertex| vertex != last);
        let mark = partition.mark();
        for vertex in ties {
            partition.individualise([vertex], run)?;
            least = least.min(least_leaf_afresh(partition, colouring, group, generators, run)?);
            partition.undo(mark);
        }
        partition.individualise([last], run)?;
        if Some(last) == on_path {
            base = &base[..base.len() - 1];
        } else if generators == 0 {
            base = &[];
        } else {
            return Ok(least.min(least_leaf_afresh(partition, colouring, group, generators, run)?));
        }
    }
    run.pace(colouring.graph.size())?;
    Ok(least.min(leaf_hash(partition, colouring)))
}

/// For a partition that has left the path of the group's base. If the level above had any `generators`, the symmetries that
/// are left must be found anew.
fn least_leaf_afresh(
    partition: &mut Partition,
    colouring: &Colouring,
    group: &Group,
    generators: usize,
    run: &mut Run,
) -> Budgeted<u128> {
    if generators == 0 {
        return least_leaf(partition, colouring, group, &[], run);
    }
    let below = automorphisms(partition, run)?;
    least_leaf(partition, colouring, &below, &below.base, run)
}

/// Of some vertices of one cell: those whose refinement comes first. The partition is left as it was.
fn with_least_trace(
    partition: &mut Partition,
    candidates: Vec<Vertex>,
    run: &mut Run,
) -> Budgeted<Vec<Vertex>> {
    if candidates.len() == 1 {
        return Ok(candidates);
    }
    let (mark, mut least, mut ties) = (partition.mark(), Vec::new(), Vec::new());
    for vertex in candidates {
        let order = match ties.is_empty() {
            true => Ordering::Less,
            false => partition.individualise_against([vertex], Some(&least), run)?,
        };
        partition.undo(mark);
        match order {
            Ordering::Less => {
                partition.individualise([vertex], run)?;
                (least, ties) = (partition.trace.clone(), vec![vertex]);
                partition.undo(mark);
            }
            Ordering::Equal => ties.push(vertex),
            Ordering::Greater => {}
        }
    }
    Ok(ties)
}

/// Of the graph with each vertex named by its place in a discrete partition.
fn leaf_hash(partition: &Partition, Colouring { graph, colours }: &Colouring) -> u128 {
    let names: Vec<u64> = (0..)
        .zip(colours)
        .map(|(vertex, colour)| scramble(colour ^ u64::from(partition.cell_of(vertex))))
        .collect();
    let with_neighbours = |(name, neighbours): (&u64, &[Vertex])| {
        let around = neighbours.iter().map(|&neighbour| names[neighbour as usize]);
        WideHash::of(around.fold(name.rotate_left(23), u64::wrapping_add))
    };
    names.iter().zip(graph.neighbours.rows()).map(with_neighbours).sum::<WideHash>().0
}
