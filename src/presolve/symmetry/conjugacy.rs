//! The conjugacy classes of a matrix's group, by the Burnside process (Jerrum, "Uniform sampling modulo a group of
//! symmetries", 1993): a random symmetry that commutes with the last is in every class about equally often.
//!
//! Chance decides only how soon the classes are found. Each has its exact size, from its centraliser, and they are
//! known to be all when their sizes add up to the order of the group.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Colouring, Graph, Group, Permutation, Stabiliser, Vertex, WholeGroup};
use crate::count::Count;
use crate::engine::{Budgeted, Run};
use crate::problem::Problem;
use crate::scramble::scramble;

/// With this many from each centraliser, hardly any class is missed by all the others.
const DRAWS: usize = 24;
/// Product replacement keeps at least so many symmetries, and stirs each about so often before the first draw.
const FEWEST_SLOTS: usize = 6;
const STIRS_PER_SLOT: usize = 8;
/// A group whose classes take more images of vertices than this to write out has too many.
const MOST_IMAGES: usize = 1 << 24;

/// A symmetry, as the image of every vertex.
type Images = Vec<Vertex>;

pub struct Conjugacy<'a> {
    graph: &'a Graph,
    order: &'a Count,
    /// A symmetry is known by what it does to the vertices from this one on.
    first_telling: Vertex,
    /// One symmetry of each class, with the class's size. The first is the identity.
    classes: Vec<(Count, Images)>,
    sizes: Count,
    forms: FxHashSet<u128>,
    /// Those of the classes and of the symmetries that are waiting. A new one means a new class.
    cycle_types: FxHashSet<u128>,
    waiting: VecDeque<Images>,
    chance: u64,
}

impl<'a> Conjugacy<'a> {
    pub fn new(group: &'a WholeGroup) -> Self {
        let graph = group.partition.graph;
        Self {
            graph,
            order: group.order(),
            first_telling: if graph.equal_options().is_empty() { graph.option_vertices().end } else { 0 },
            classes: Vec::new(),
            sizes: Count::ZERO,
            forms: FxHashSet::default(),
            cycle_types: FxHashSet::default(),
            waiting: VecDeque::from([(0..graph.vertex_count() as Vertex).collect()]),
            chance: 0,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.sizes == *self.order
    }

    pub fn has_too_many(&self) -> bool {
        (self.classes.len() + self.waiting.len()) * self.graph.vertex_count() > MOST_IMAGES
    }

    /// Looks at one more symmetry. If the budget runs out, the next call begins with the same one.
    pub fn step(&mut self, run: &mut Run) -> Budgeted {
        let images = &self.waiting[0];
        let graph = self.graph.with_arcs(images, self.first_telling);
        run.pace(4 * graph.size())?;
        let (centraliser, form) = Stabiliser::of(by_cycles(&graph, images), run)?.with_form(run)?;
        let mut draws = self.draw_from(&centraliser, run)?;
        let mut types = Vec::new();
        for images in &draws {
            types.push(by_cycles(self.graph, images).invariant(run)?);
        }

        let images = self.waiting.pop_front().expect("it has just been looked at");
        if self.forms.insert(form) {
            let size = self.order.divided_by(&centraliser.order);
            self.sizes += &size;
            self.classes.push((size, images));
        }
        // Two classes may have one type, so the walk goes on from the last draw if nothing new is in sight.
        let last = draws.pop().expect("there are draws");
        let news = draws.into_iter().zip(types).filter(|&(_, own)| self.cycle_types.insert(own));
        self.waiting.extend(news.map(|(images, _)| images));
        if self.waiting.is_empty() {
            self.waiting.push_back(last);
        }
        Ok(())
    }

    /// One symmetry of each class but the identity's, with the size of its class.
    pub fn others(self, problem: &Problem) -> Vec<(Count, Permutation)> {
        let others = self.classes.into_iter().skip(1);
        others.map(|(size, images)| (size, self.graph.permutation(problem, &images))).collect()
    }

    /// By product replacement (Celler and others, 1995), with an accumulator.
    fn draw_from(&mut self, group: &Group, run: &mut Run) -> Budgeted<Vec<Images>> {
        let vertices = self.graph.vertex_count();
        let mut product = (0..vertices as Vertex).collect_vec();
        let mut slots = Vec::new();
        run.pace((STIRS_PER_SLOT * vertices * group.generator_count().max(FEWEST_SLOTS)) as u64)?;
        group.for_each_generator(|images| slots.push(images[..vertices].to_vec()));
        slots.resize(slots.len().max(FEWEST_SLOTS), product.clone());
        let mut draws = Vec::new();
        let first_draw = STIRS_PER_SLOT * slots.len();
        for stir in 0..first_draw + 2 * DRAWS {
            self.chance = scramble(self.chance);
            let one = (self.chance % slots.len() as u64) as usize;
            let other = (one + 1 + ((self.chance >> 32) as usize) % (slots.len() - 1)) % slots.len();
            let [changed, factor] = slots.get_disjoint_mut([one, other]).expect("they are two slots");
            changed.iter_mut().for_each(|image| *image = factor[*image as usize]);
            product.iter_mut().for_each(|image| *image = changed[*image as usize]);
            if stir >= first_draw && stir % 2 == 0 {
                draws.push(product.clone());
            }
        }
        run.pace((8 * DRAWS * vertices) as u64)?;
        Ok(draws)
    }
}

/// Marks each vertex that a symmetry has an image for with the length of its cycle, which refinement alone cannot see.
fn by_cycles<'a>(graph: &'a Graph, images: &[Vertex]) -> Colouring<'a> {
    let (mut colouring, mut is_marked, mut cycle) =
        (Colouring::new(graph), vec![false; images.len()], Vec::new());
    for first in 0..images.len() as Vertex {
        let mut vertex = first;
        while !std::mem::replace(&mut is_marked[vertex as usize], true) {
            cycle.push(vertex);
            vertex = images[vertex as usize];
        }
        let length = cycle.len() as u64;
        cycle.drain(..).for_each(|vertex| colouring.mark(vertex, length));
    }
    colouring
}
