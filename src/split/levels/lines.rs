//! The *lines* of a design, found from its group alone: sets of items with fewer images than one of their items has. The
//! cells of a row in a Latin square are one, and so are the pairs through a point in a Steiner system.
//!
//! Cubes that have settled whole lines merge far better than any others, and best if those lines are parallel.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::sparse::Trail;
use crate::engine::{Budgeted, Run};
use crate::presolve::symmetry::{Graph, Group, Orbits, Partition, Stabiliser, Vertex};
use crate::problem::ItemId;
use crate::scramble::scramble;

const MOST_LINES: usize = 256;
/// Lines are looked for in so many orbits of items, and among so many of the smallest cells.
const CANDIDATES: usize = 4;

/// One orbit of lines. There may be none.
#[derive(Default)]
pub struct Lines {
    items: Vec<Vec<ItemId>>,
    /// For two lines: how many pairs of lines lie as they do. Parallel lines are a rare pair.
    likeness: Vec<Vec<u32>>,
}

/// The images of a set of vertices, and for each generator the place of each one's image.
struct Images {
    sets: Vec<Vec<Vertex>>,
    moves: Vec<Vec<u32>>,
}

impl Lines {
    pub fn of(trail: &Trail, graph: &Graph, stabiliser: Stabiliser, run: &mut Run) -> Budgeted<Self> {
        let Stabiliser { mut group, partition: Some(mut partition), .. } = stabiliser else {
            return Ok(Self::default());
        };
        let open = graph.items().filter(|&(_, item)| trail.need(item) > 0).collect_vec();
        let firsts = open.iter().filter(|&&(vertex, _)| group.orbits.least(vertex) == vertex);
        let mut best: Option<Images> = None;
        for &(first, _) in firsts.sorted_by_key(|&&(_, item)| trail.branches(item)).take(CANDIDATES) {
            let vertices = open.iter().map(|&(vertex, _)| vertex);
            let orbit = vertices.filter(|&vertex| group.orbits.least(vertex) == first).collect_vec();
            for set in candidates(&orbit, &mut partition, run)? {
                let most = best.as_ref().map_or(MOST_LINES, |best| best.sets.len() - 1).min(orbit.len() - 1);
                best = Images::of(set, &group, most, run)?.filter(|images| images.sets.len() > 1).or(best);
            }
        }
        let Some(Images { sets, moves }) = best else { return Ok(Self::default()) };

        let lines = sets.len() as u32;
        let mut pairs = Orbits::new(sets.len() * sets.len());
        run.pace(2 * (moves.len() * sets.len() * sets.len()) as u64)?;
        for (images, (one, other)) in moves.iter().cartesian_product((0..lines).cartesian_product(0..lines)) {
            pairs.join(one * lines + other, images[one as usize] * lines + images[other as usize]);
        }
        let item_at: FxHashMap<_, _> = open.into_iter().collect();
        Ok(Self {
            items: sets.iter().map(|set| set.iter().map(|vertex| item_at[vertex]).collect()).collect(),
            likeness: (0..lines)
                .map(|one| (0..lines).map(|other| pairs.size(one * lines + other)).collect())
                .collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn open_items(&self, line: usize, trail: &Trail) -> impl Iterator<Item = ItemId> {
        self.items[line].iter().copied().filter(|&item| trail.room(item) > 0)
    }

    pub fn is_open(&self, line: usize, trail: &Trail) -> bool {
        self.open_items(line, trail).next().is_some()
    }

    /// The open line that leaves the fewest others like it: first beside the settled lines, and then under a cube's group.
    pub fn next(&self, trail: &Trail, graph: &Graph, group: &mut Group) -> Option<usize> {
        let (open, settled): (Vec<_>, Vec<_>) =
            (0..self.items.len()).partition(|&line| self.is_open(line, trail));
        let mut orbits_of = |&line: &usize| {
            let vertices = self.open_items(line, trail).filter_map(|item| graph.vertex_of_item(item));
            vertices.map(|vertex| scramble(group.orbits.least(vertex).into())).fold(0, u64::wrapping_add)
        };
        let orbits = open.iter().map(&mut orbits_of).collect_vec();
        let rating = |&(&line, own): &(&usize, &u64)| {
            let beside_settled: u32 = settled.iter().map(|&other| self.likeness[other][line]).sum();
            let narrowest = self.open_items(line, trail).map(|item| trail.branches(item)).min();
            (beside_settled, orbits.iter().filter(|&other| other == own).count(), narrowest)
        };
        open.iter().zip(&orbits).min_by_key(rating).map(|(&line, _)| line)
    }
}

/// Two points fix a line. So once one or two items of an orbit are set apart, the rest of their line is a small cell.
fn candidates(orbit: &[Vertex], partition: &mut Partition, run: &mut Run) -> Budgeted<Vec<Vec<Vertex>>> {
    let smallest_cells = |partition: &Partition, apart: &[Vertex]| {
        let others = orbit.iter().copied().filter(|vertex| !apart.contains(vertex));
        let cells = others.into_group_map_by(|&vertex| partition.cell_of(vertex)).into_values();
        cells.sorted_by_key(|cell| (cell.len(), cell[0])).take(CANDIDATES).collect_vec()
    };
    let (root, first, mut sets) = (partition.mark(), orbit[0], Vec::new());
    partition.individualise([first], run)?;
    let with_first = partition.mark();
    for cell in smallest_cells(partition, &[first]) {
        let apart = [first, cell[0]];
        partition.individualise([cell[0]], run)?;
        sets.extend(smallest_cells(partition, &apart).iter().map(|rest| [&apart, &rest[..]].concat()));
        sets.push([&[first], &cell[..]].concat());
        partition.undo(with_first);
    }
    partition.undo(root);
    Ok(sets)
}

impl Images {
    /// `None` if there are more than `most`.
    fn of(mut set: Vec<Vertex>, group: &Group, most: usize, run: &mut Run) -> Budgeted<Option<Self>> {
        set.sort_unstable();
        let mut places = FxHashMap::from_iter([(set.clone(), 0)]);
        let (mut sets, mut moves, mut next) = (vec![set], vec![Vec::new(); group.generator_count()], 0);
        while next < sets.len() && sets.len() <= most {
            run.pace(16 * (moves.len() * sets[next].len()) as u64)?;
            for (generator, moves) in moves.iter_mut().enumerate() {
                let image = sets[next].iter().map(|&vertex| group.image(generator, vertex)).sorted_unstable();
                moves.push(*places.entry(image.collect()).or_insert_with_key(|image| {
                    sets.push(image.clone());
                    sets.len() as u32 - 1
                }));
            }
            next += 1;
        }
        Ok((sets.len() <= most).then_some(Self { sets, moves }))
    }
}
