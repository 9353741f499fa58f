//! The whole group of a problem as it is given.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::chain::Chain;
use super::{Graph, Group, Partition, Permutation, automorphisms};
use crate::count::Count;
use crate::engine::{Budgeted, Run};
use crate::problem::Problem;

/// The symmetries of a [whole graph](Graph::whole).
pub struct WholeGroup<'a> {
    pub partition: Partition<'a>,
    group: Group,
}

impl<'a> WholeGroup<'a> {
    pub fn of(graph: &'a Graph, run: &mut Run) -> Budgeted<Self> {
        let mut partition = Partition::new(graph, run)?;
        Ok(Self { group: automorphisms(&mut partition, run)?, partition })
    }

    pub fn order(&self) -> &Count {
        &self.group.order
    }

    /// Every symmetry, if there are at most so many.
    pub fn permutations(&self, problem: &Problem, most: usize) -> Option<Vec<Permutation>> {
        (*self.order() <= (most as u64).into()).then_some(())?;
        let identity = self.partition.graph.option_vertices().collect_vec();
        let (mut known, mut all) = (FxHashSet::from_iter([identity.clone()]), vec![identity]);
        let mut next = 0;
        while let Some(element) = all.get(next).cloned() {
            next += 1;
            self.group.for_each_generator(|images| {
                let product = element.iter().map(|&vertex| images[vertex as usize]).collect_vec();
                all.extend(known.insert(product.clone()).then_some(product));
            });
        }
        Some(all.iter().map(|images| self.partition.graph.permutation(problem, images)).collect())
    }

    pub fn chain(&self) -> Chain<'_> {
        Chain::new(self.partition.graph, &self.group)
    }

    /// Gives each option the mean of the numbers in its orbit, which must be whole.
    pub fn level_out(&mut self, by_option: &mut [Count]) {
        let (graph, orbits) = (self.partition.graph, &mut self.group.orbits);
        let mut totals = vec![Count::ZERO; graph.option_vertices().len()];
        for vertex in graph.option_vertices() {
            totals[orbits.least(vertex) as usize] += &by_option[graph.option(vertex).index()];
        }
        for vertex in graph.option_vertices() {
            let size = u64::from(orbits.size(vertex)).into();
            by_option[graph.option(vertex).index()] = totals[orbits.least(vertex) as usize].divided_by(&size);
        }
    }
}
