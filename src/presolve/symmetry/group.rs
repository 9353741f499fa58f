//! A group of permutations of a graph's vertices, given by a base and strong generating set.

use itertools::Itertools;

use super::Vertex;
use crate::count::Count;

/// Union-find over some numbers. Each set is known by its least member.
#[derive(Clone, Debug)]
pub struct Orbits {
    parents: Vec<u32>,
    sizes: Vec<u32>,
}

impl Orbits {
    pub fn new(members: usize) -> Self {
        Self { parents: (0..members as u32).collect(), sizes: vec![1; members] }
    }

    pub fn least(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            (self.parents[member as usize], member) = (grandparent, grandparent);
        }
        member
    }

    pub fn size(&mut self, member: u32) -> u32 {
        let least = self.least(member);
        self.sizes[least as usize]
    }

    pub fn join(&mut self, one: u32, other: u32) {
        let (one, other) = (self.least(one), self.least(other));
        if one != other {
            self.parents[one.max(other) as usize] = one.min(other);
            self.sizes[one.min(other) as usize] += self.sizes[one.max(other) as usize];
        }
    }
}

#[derive(Clone, Debug)]
pub struct Group {
    pub order: Count,
    pub orbits: Orbits,
    /// Each is the vertices that it moves, with their images.
    generators: Vec<Vec<(Vertex, Vertex)>>,
    pub(super) moves: usize,
    /// The base from its last vertex to its first. With each vertex comes a number: so many generators, from the first,
    /// generate the stabiliser of the vertices after it in this list.
    pub(super) base: Vec<(Vertex, usize)>,
}

impl Group {
    pub(super) fn trivial(vertices: usize) -> Self {
        Self {
            order: Count::ONE,
            orbits: Orbits::new(vertices),
            generators: Vec::new(),
            moves: 0,
            base: Vec::new(),
        }
    }

    pub(super) fn add_generator(&mut self, images: &[Vertex]) {
        let moves: Vec<_> =
            (0..).zip(images.iter().copied()).filter(|(vertex, image)| vertex != image).collect();
        moves.iter().for_each(|&(vertex, image)| self.orbits.join(vertex, image));
        self.moves += moves.len();
        self.generators.push(moves);
    }

    /// Adds every permutation of each set of twins, which must all be fixed so far or be moved as wholes. The base is not
    /// extended.
    pub(super) fn with_twins(mut self, all: &[Vec<Vertex>]) -> Self {
        for twins in all {
            for (count, (&one, &other)) in (2..).zip(twins.iter().tuple_windows()) {
                self.order *= &Count::from(count);
                self.orbits.join(one, other);
                self.generators.push(vec![(one, other), (other, one)]);
            }
        }
        self
    }

    pub fn image(&self, generator: usize, vertex: Vertex) -> Vertex {
        let moves = &self.generators[generator];
        moves.binary_search_by_key(&vertex, |own| own.0).map_or(vertex, |place| moves[place].1)
    }

    /// One of some vertices from each orbit of the first so many generators, and `preferred` for its own.
    pub(super) fn one_of_each_orbit(
        &self,
        generators: usize,
        vertices: &[Vertex],
        preferred: Option<Vertex>,
    ) -> Vec<Vertex> {
        let mut orbits = Orbits::new(self.orbits.parents.len());
        self.generators[..generators]
            .iter()
            .flatten()
            .for_each(|&(vertex, image)| orbits.join(vertex, image));
        let known = preferred.map(|vertex| orbits.least(vertex));
        let others = vertices
            .iter()
            .copied()
            .filter(|&vertex| orbits.least(vertex) == vertex && Some(vertex) != known);
        preferred.into_iter().chain(others).collect_vec()
    }

    pub fn generator_count(&self) -> usize {
        self.generators.len()
    }

    /// Shows `visit` each generator, as the image of every vertex.
    pub fn for_each_generator(&self, mut visit: impl FnMut(&[Vertex])) {
        let mut images: Vec<_> = (0..self.orbits.parents.len() as Vertex).collect();
        for moves in &self.generators {
            moves.iter().for_each(|&(vertex, image)| images[vertex as usize] = image);
            visit(&images);
            moves.iter().for_each(|&(vertex, _)| images[vertex as usize] = vertex);
        }
    }
}
