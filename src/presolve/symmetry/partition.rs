//! Colour refinement: an ordered partition of a graph's vertices, kept *equitable*. That is, all the vertices of a cell
//! have equally many neighbours in each other cell.
//!
//! Where cells split depends only on the shape of the graph, never on the numbers of its vertices. So two sets of
//! vertices can be images of each other only if individualising them leaves the same *trace* of splits.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Colouring, Graph, Vertex};
use crate::engine::{Budgeted, Run};

/// Where a new cell starts, and the number of neighbours that set it apart.
pub(super) type Split = (u32, u32);

/// A cell is known by the place where it starts in `order`.
#[derive(Clone, Debug)]
pub struct Partition<'a> {
    pub graph: &'a Graph,
    pub(super) order: Vec<Vertex>,
    pub(super) trace: Vec<Split>,
    /// By vertex: its place in `order`.
    places: Vec<u32>,
    /// By vertex: its cell.
    cells: Vec<u32>,
    /// By vertex: its neighbours in the *splitter*, the cell by which the others are being split.
    counts: Vec<u32>,
    /// By cell: where it ends.
    ends: Vec<u32>,
    /// By cell: how many of its vertices have a count. They gather at its end.
    counted: Vec<u32>,
    /// The cells that have yet to be the splitter.
    waiting: Vec<u32>,
    is_waiting: Vec<bool>,
    /// The cells that have a vertex with a count.
    touched: Vec<u32>,
    steps: u64,
}

impl<'a> Partition<'a> {
    /// The coarsest equitable partition that keeps labels apart. Once any call has halted, it is good only for undoing.
    pub fn new(graph: &'a Graph, run: &mut Run) -> Budgeted<Self> {
        let label = |&vertex: &Vertex| graph.labels[vertex as usize];
        let order = (0..graph.vertex_count() as Vertex).sorted_by_key(label).collect_vec();
        Self::from_order(graph, order, &|one, other| label(one) == label(other), run)
    }

    /// The same for one that keeps colours apart.
    pub(super) fn of(Colouring { graph, colours }: &Colouring<'a>, run: &mut Run) -> Budgeted<Self> {
        let order = colours.iter().copied().zip(0..).sorted_unstable().map(|(_, vertex)| vertex).collect();
        Self::from_order(graph, order, &|&one, &other| colours[one as usize] == colours[other as usize], run)
    }

    fn from_order(
        graph: &'a Graph,
        order: Vec<Vertex>,
        are_alike: &dyn Fn(&Vertex, &Vertex) -> bool,
        run: &mut Run,
    ) -> Budgeted<Self> {
        let length = graph.vertex_count();
        let (mut places, mut cells, mut ends) = (vec![0; length], vec![0; length], vec![0; length]);
        let (mut waiting, mut is_waiting, mut place) = (Vec::new(), vec![false; length], 0);
        for cell in order.chunk_by(are_alike) {
            let start = place;
            for &vertex in cell {
                (places[vertex as usize], cells[vertex as usize], place) = (place, start, place + 1);
            }
            (ends[start as usize], is_waiting[start as usize]) = (place, true);
            waiting.push(start);
        }
        let (counts, counted, steps) = (vec![0; length], vec![0; length], 8 * graph.size());
        let (trace, touched) = (Vec::new(), Vec::new());
        let mut partition = Self {
            graph,
            order,
            trace,
            places,
            cells,
            counts,
            ends,
            counted,
            is_waiting,
            waiting,
            touched,
            steps,
        };
        partition.refine(None, run)?;
        Ok(partition)
    }

    /// A point that [`Self::undo`] can go back to.
    pub fn mark(&self) -> usize {
        self.trace.len()
    }

    /// Joins cells again. The order within each may have changed.
    pub fn undo(&mut self, mark: usize) {
        for (start, _) in self.trace.drain(mark..).rev() {
            let (joined, end) =
                (self.cells[self.order[start as usize - 1] as usize], self.ends[start as usize]);
            self.order[start as usize..end as usize]
                .iter()
                .for_each(|&vertex| self.cells[vertex as usize] = joined);
            self.ends[joined as usize] = end;
            self.steps += u64::from(end - start);
        }
    }

    /// Splits some distinct vertices off from the others in their cells, and refines.
    pub fn individualise(&mut self, vertices: impl IntoIterator<Item = Vertex>, run: &mut Run) -> Budgeted {
        self.individualise_against(vertices, None, run).map(drop)
    }

    /// The same, and says how the trace compares with the one `expected`. It gives up at the first difference.
    pub(super) fn individualise_against(
        &mut self,
        vertices: impl IntoIterator<Item = Vertex>,
        expected: Option<&[Split]>,
        run: &mut Run,
    ) -> Budgeted<Ordering> {
        vertices.into_iter().for_each(|vertex| self.count(vertex));
        self.refine(expected, run)
    }

    pub fn cell_of(&self, vertex: Vertex) -> u32 {
        self.cells[vertex as usize]
    }

    pub(super) fn members(&self, cell: u32) -> &[Vertex] {
        &self.order[cell as usize..self.ends[cell as usize] as usize]
    }

    /// The cell to branch on: the first of the largest. `None` if the partition is discrete, with every vertex alone.
    pub(super) fn target_cell(&mut self) -> Option<u32> {
        let (mut cell, mut largest, mut most) = (0, None, 1);
        while cell < self.order.len() as u32 {
            let end = self.ends[cell as usize];
            if end - cell > most {
                (largest, most) = (Some(cell), end - cell);
            }
            (cell, self.steps) = (end, self.steps + 1);
        }
        largest
    }

    fn refine(&mut self, expected: Option<&[Split]>, run: &mut Run) -> Budgeted<Ordering> {
        let (graph, mut compared) = (self.graph, self.trace.len());
        let outcome = loop {
            self.split_touched();
            let new = compared..self.trace.len();
            compared = new.end;
            let order = expected.map_or(Ordering::Equal, |expected| {
                self.trace[new.clone()].cmp(&expected[new.start..new.end.min(expected.len())])
            });
            let flow = run.pace(std::mem::take(&mut self.steps));
            let Some(cell) = self.waiting.pop_if(|_| order.is_eq() && flow.is_ok()) else {
                break flow.map(|()| order.then(compared.cmp(&expected.map_or(compared, <[Split]>::len))));
            };
            self.is_waiting[cell as usize] = false;
            // Counting moves vertices within their cells, but none of this cell's: they share a label.
            for place in cell..self.ends[cell as usize] {
                let neighbours = &graph.neighbours[self.order[place as usize] as usize];
                neighbours.iter().for_each(|&neighbour| self.count(neighbour));
            }
        };
        self.waiting.drain(..).for_each(|cell| self.is_waiting[cell as usize] = false);
        outcome
    }

    /// Adds one to a vertex's count. Those with a count gather at the end of their cell.
    #[inline]
    fn count(&mut self, vertex: Vertex) {
        let cell = self.cells[vertex as usize];
        let (end, count) = (self.ends[cell as usize], &mut self.counts[vertex as usize]);
        self.steps += 2;
        if end - cell == 1 {
            return;
        }
        *count += 1;
        if *count == 1 {
            let counted = &mut self.counted[cell as usize];
            *counted += 1;
            self.touched.extend((*counted == 1).then_some(cell));
            let (old, new) = (self.places[vertex as usize], end - *counted);
            self.order.swap(old as usize, new as usize);
            self.places.swap(vertex as usize, self.order[old as usize] as usize);
        }
    }

    fn split_touched(&mut self) {
        let mut touched = std::mem::take(&mut self.touched);
        touched.sort_unstable();
        touched.drain(..).for_each(|cell| self.split(cell));
        self.touched = touched;
    }

    /// Splits a cell by its counts, and clears them.
    fn split(&mut self, cell: u32) {
        let (end, first_split) = (self.ends[cell as usize], self.trace.len());
        let first = end - std::mem::take(&mut self.counted[cell as usize]);
        let (counted, counts) = (&mut self.order[first as usize..end as usize], &mut self.counts);
        if !counted.iter().map(|&vertex| counts[vertex as usize]).all_equal() {
            // Ties go by vertex, so that the order does not hang on how a library sorts.
            counted.sort_unstable_by_key(|&vertex| (counts[vertex as usize], vertex));
        }
        self.steps += 8 + 6 * counted.len() as u64;
        let (mut part, mut last_count) = (cell, 0);
        for (place, &vertex) in (first..).zip(counted.iter()) {
            let count = std::mem::take(&mut counts[vertex as usize]);
            if std::mem::replace(&mut last_count, count) != count && place > cell {
                (self.ends[part as usize], part) = (place, place);
                self.trace.push((place, count));
            }
            (self.places[vertex as usize], self.cells[vertex as usize]) = (place, part);
        }
        self.ends[part as usize] = end;

        // Hopcroft's trick: if the whole cell has been the splitter, its largest part would add nothing to the others.
        let parts = self.trace[first_split..].iter().map(|&(start, _)| start).chain([cell]);
        let largest = parts.clone().max_by_key(|&part| self.ends[part as usize] - part);
        let spared = if self.is_waiting[cell as usize] { Some(cell) } else { largest };
        for part in parts.filter(|&part| Some(part) != spared) {
            self.is_waiting[part as usize] = true;
            self.waiting.push(part);
        }
    }
}
