//! The whole group of a problem as it is given, and the classes of solutions under it.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::chain::Chain;
use super::search::Path;
use super::{Graph, Group, Partition, Permutation, Vertex, automorphisms};
use crate::count::Count;
use crate::engine::{Budgeted, Run};
use crate::problem::{OptionId, Problem};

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
        let permutation = |images: Vec<Vertex>| {
            let (graph, mut permutation) = (self.partition.graph, problem.options().map(Some).collect_vec());
            for (vertex, image) in (0..).zip(images) {
                permutation[graph.option(vertex).index()] = Some(graph.option(image));
            }
            permutation
        };
        Some(all.into_iter().map(permutation).collect())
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

    /// How many symmetries map a solution to itself.
    pub fn stabiliser_order(&mut self, solution: &[OptionId], run: &mut Run) -> Budgeted<Count> {
        self.restoring(|partition| {
            partition.individualise(vertices(partition.graph, solution), run)?;
            Ok(automorphisms(partition, run)?.order)
        })
    }

    /// A hash that is equal for all the solutions of a class, and seldom for two classes.
    fn invariant(&mut self, solution: &[OptionId], run: &mut Run) -> Budgeted<u64> {
        self.restoring(|partition| {
            let root = partition.mark();
            partition.individualise(vertices(partition.graph, solution), run)?;
            Ok(FxBuildHasher.hash_one((&partition.trace[root..], cells(partition, solution))))
        })
    }

    fn has_image_among(
        &mut self,
        solution: &[OptionId],
        others: &[Vec<OptionId>],
        run: &mut Run,
    ) -> Budgeted<bool> {
        self.restoring(|partition| {
            let root = partition.mark();
            partition.individualise(vertices(partition.graph, solution), run)?;
            let (own_cells, mut path) = (cells(partition, solution), Path::first(partition, run)?);
            for other in others {
                partition.undo(root);
                if partition.individualise_against(
                    vertices(partition.graph, other),
                    Some(path.trace_above(0)),
                    run,
                )?.is_eq() && cells(partition, other) == own_cells
                    && path.follow(0, partition, run)?
                {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    fn restoring<T>(&mut self, work: impl FnOnce(&mut Partition<'a>) -> T) -> T {
        let root = self.partition.mark();
        let outcome = work(&mut self.partition);
        self.partition.undo(root);
        outcome
    }
}

fn vertices(graph: &Graph, solution: &[OptionId]) -> impl Iterator<Item = Vertex> {
    solution.iter().map(|&option| graph.vertex(option))
}

fn cells(partition: &Partition, solution: &[OptionId]) -> Vec<u32> {
    vertices(partition.graph, solution).map(|vertex| partition.cell_of(vertex)).sorted_unstable().collect()
}

/// Isomorph rejection: the classes that have been met, with one solution of each.
#[expect(clippy::large_enum_variant, reason = "there is one for each search")]
pub enum Classes<'a> {
    /// Each is known by its canonical form, the least of its solutions.
    OfListedGroup(Vec<Permutation>, FxHashSet<Vec<Option<OptionId>>>),
    /// By their invariants.
    OfLargeGroup(WholeGroup<'a>, FxHashMap<u64, Vec<Vec<OptionId>>>),
}

impl Classes<'_> {
    /// Whether this solution's class is new.
    pub fn insert(&mut self, solution: &[OptionId], run: &mut Run) -> Budgeted<bool> {
        match self {
            Self::OfListedGroup(permutations, least) => {
                run.pace((4 * permutations.len() * solution.len()) as u64)?;
                let image = |permutation: &Permutation| {
                    solution.iter().map(|option| permutation[option.index()]).sorted_unstable().collect_vec()
                };
                Ok(least.insert(permutations.iter().map(image).min().unwrap_or_default()))
            }
            Self::OfLargeGroup(group, known) => {
                let alike = known.entry(group.invariant(solution, run)?).or_default();
                let is_new = alike.is_empty() || !group.has_image_among(solution, alike, run)?;
                alike.extend(is_new.then(|| solution.to_vec()));
                Ok(is_new)
            }
        }
    }
}
