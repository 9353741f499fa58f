//! Colour refinement by hashing (Weisfeiler and Leman, 1968). It is several times quicker than a [`Partition`](super::Partition),
//! and is all that a graph without symmetry usually needs.
//!
//! A vertex's colour depends only on the shape of the graph and on the marks, never on the numbers of the vertices.

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Graph, Vertex};
use crate::engine::{Budgeted, Run};
use crate::scramble::{WideHash, scramble};
use crate::sorting::InOrder;

/// A long, thin graph would need a sweep for each vertex. It is left to a partition.
const MOST_SWEEPS: usize = 8;
/// The sweeps of each stage of probing. One tells how the options meet the probes; four find short cycles through them,
/// such as the Pasch configurations of a Steiner system.
const SWEEPS_OF_PROBING: [usize; 2] = [1, 3];
/// Whole colours are probed, the rarest first, up to so many vertices. The first may have more.
const USUAL_PROBES: usize = 64;
const MOST_PROBES: usize = 256;
/// The probes of a very large graph would not fit in memory.
const MOST_LANES: usize = 1 << 25;

/// A vertex's colours in several copies of the graph, in each of which one probe is marked. Short hashes will do, since
/// a collision only leaves more work to the search.
type Lanes = [u16; 32];

pub struct Colouring<'a> {
    pub(super) graph: &'a Graph,
    pub(super) colours: Vec<u64>,
}

impl<'a> Colouring<'a> {
    /// By the labels alone.
    pub fn new(graph: &'a Graph) -> Self {
        let mut colours = Vec::with_capacity(graph.labels.len());
        for alike in graph.labels.chunk_by(PartialEq::eq) {
            colours.resize(colours.len() + alike.len(), alike[0].code());
        }
        Self { graph, colours }
    }

    /// Sets a vertex apart from those that have other marks. A mark must be below 2⁶³.
    pub fn mark(&mut self, vertex: Vertex, mark: u64) {
        let colour = &mut self.colours[vertex as usize];
        *colour = scramble(*colour ^ scramble(mark));
    }

    /// Finds the *twins*: equal options of one colour. They can change places freely, so it is as good to number them in any
    /// order, and that spares the search a level for each.
    pub(super) fn number_twins(&mut self) -> Vec<Vec<Vertex>> {
        let mut all = Vec::new();
        for equal in self.graph.equal_options() {
            let colour = |&vertex: &Vertex| self.colours[vertex as usize];
            let by_colour = equal.iter().copied().in_order_by(colour).collect_vec();
            let twins = by_colour.chunk_by(|one, other| colour(one) == colour(other));
            all.extend(twins.filter(|twins| twins.len() > 1).map(<[Vertex]>::to_vec));
        }
        for (number, &twin) in all.iter().flat_map(|twins| (0..).zip(twins)) {
            // Counting down keeps these marks apart from a caller's.
            self.mark(twin, u64::MAX - number);
        }
        all
    }

    /// Returns whether every option has got a colour of its own, so that there is no symmetry.
    pub(super) fn refine(&mut self, run: &mut Run) -> Budgeted<bool> {
        if self.sweep_until_stable(run)? {
            return Ok(true);
        }
        // Designs are so regular that all their blocks look alike until one is marked.
        let mut lanes = self.probes(run)?;
        if lanes.is_empty() {
            return Ok(false);
        }
        for sweeps in SWEEPS_OF_PROBING {
            for lanes in &mut lanes {
                run.pace(sweeps as u64 * self.graph.size())?;
                (0..sweeps).for_each(|_| sweep_lanes(self.graph, lanes));
            }
            for (vertex, colour) in self.colours.iter_mut().enumerate() {
                let sum = |lanes: &Vec<Lanes>| lanes[vertex].iter().map(|&lane| u32::from(lane)).sum::<u32>();
                *colour = scramble(*colour ^ u64::from(lanes.iter().map(sum).sum::<u32>()));
            }
            if self.sweep_until_stable(run)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Equal for graphs that are alike. If every option has its own colour, the colours name the vertices, so this is then
    /// a hash of the whole graph.
    pub(super) fn invariant(mut self, run: &mut Run) -> Budgeted<u128> {
        self.sweep(run)?;
        Ok(self.colours.into_iter().map(WideHash::of).sum::<WideHash>().0)
    }

    fn sweep_until_stable(&mut self, run: &mut Run) -> Budgeted<bool> {
        let options = self.graph.option_vertices().len();
        let mut seen = FxHashSet::with_capacity_and_hasher(self.colours.len(), FxBuildHasher);
        let mut distinct = |colours: &[u64]| {
            seen.clear();
            colours.iter().filter(|&&colour| seen.insert(colour)).count()
        };
        // There are usually far fewer columns than options to count.
        let mut before = 0;
        for _ in 0..MOST_SWEEPS {
            self.sweep(run)?;
            let columns = distinct(&self.colours[options..]);
            if columns == self.colours.len() - options {
                break;
            }
            if std::mem::replace(&mut before, columns) == columns {
                return Ok(false);
            }
        }
        Ok(distinct(&self.colours[..options]) == options)
    }

    /// Each sort of vertex is numbered in one run and has no edge within it, so changing colours in place is as fair to
    /// the vertices as changing them all at once.
    fn sweep(&mut self, run: &mut Run) -> Budgeted {
        let colours = &mut self.colours[..];
        for vertex in (0..colours.len()).rev() {
            let around = self.graph.neighbours[vertex].iter().map(|&neighbour| colours[neighbour as usize]);
            colours[vertex] = scramble(around.fold(colours[vertex].rotate_left(23), u64::wrapping_add));
        }
        run.pace(self.graph.size() / 2)
    }

    fn probes(&self, run: &mut Run) -> Budgeted<Vec<Vec<Lanes>>> {
        run.pace(4 * self.colours.len() as u64)?;
        let sizes = self.colours.iter().copied().counts_with_hasher(FxBuildHasher);
        let mut probes = Vec::new();
        for (size, colour) in sizes.into_iter().map(|(colour, size)| (size, colour)).sorted_unstable() {
            if probes.len() + size > if probes.is_empty() { MOST_PROBES } else { USUAL_PROBES } {
                break;
            }
            if size > 1 {
                probes.extend(self.colours.iter().positions(|&own| own == colour));
            }
        }
        if probes.len() * self.colours.len() > MOST_LANES {
            return Ok(Vec::new());
        }
        let marked = |probes: &[usize]| {
            let mut lanes: Vec<Lanes> = self.colours.iter().map(|&colour| [colour as u16; _]).collect();
            probes.iter().enumerate().for_each(|(lane, &probe)| lanes[probe][lane] ^= 0x5a5b);
            lanes
        };
        Ok(probes.chunks(Lanes::default().len()).map(marked).collect())
    }
}

/// Plain loops over whole arrays, which the compiler turns into vector code.
#[inline(never)]
fn sweep_lanes(graph: &Graph, lanes: &mut [Lanes]) {
    for vertex in (0..lanes.len()).rev() {
        let mut sums = lanes[vertex];
        for sum in &mut sums {
            *sum = sum.wrapping_mul(0x3d4b);
        }
        for &neighbour in &graph.neighbours[vertex] {
            let added = lanes[neighbour as usize];
            for lane in 0..sums.len() {
                sums[lane] = sums[lane].wrapping_add(added[lane]);
            }
        }
        for sum in &mut sums {
            *sum = (*sum ^ *sum >> 8).wrapping_mul(0x88b5);
            *sum ^= *sum >> 7;
        }
        lanes[vertex] = sums;
    }
}
