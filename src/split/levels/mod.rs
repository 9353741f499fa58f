//! Isomorph rejection (Kaski and Östergård, "Classification algorithms for codes and designs", 2006): a cut whose cubes are
//! merged level by level. Two with one canonical form become one, and their weights are added.
//!
//! A level is the cubes with so many live options, and the largest is expanded first. So a cube has met all its equals
//! before its turn comes, and at every moment the weighted cubes stand for each solution once.
//!
//! Cubes multiply along a [line](lines) and collapse at its end. So the cubes are rated now and then, and the best so far are
//! kept. Those are *finished* without merging, by using up the symmetries that each has left.

mod expander;
mod lines;
#[cfg(test)]
mod tests;

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, VecDeque};

pub use expander::Likeness;
use expander::{Aim, Expander, Node, Place};
use itertools::Itertools;
use lines::Lines;
use rustc_hash::FxHashMap;

use super::threads::map_in_order;
use super::{Cube, orbits};
use crate::engine::sparse::Index;
use crate::engine::{Budget, Budgeted, Flow, Run, Technique};
use crate::problem::Problem;
use crate::scramble::noise;
use crate::sorting::InOrder;

/// With this many, no cube is divided further.
const MOST_CUBES: usize = 1 << 17;
/// Finishing shares the first number of cubes among the nodes, and allows each at least the second.
const MOST_FINISHED: usize = 1 << 16;
const FEWEST_FINISHED: usize = 8;
/// So many nodes are expanded at once, whatever the threads.
const BATCH: usize = 64;
/// The most dives that rate some cubes. Unless a line has just ended, a rating waits until the work has grown so much.
const DIVES: usize = 7;
const GROWTH_BETWEEN_RATINGS: f64 = 2.0;
/// More cubes leave less for the cache to share, so a smaller gain is none.
const LEAST_IMPROVEMENT: f64 = 1.5;

/// What a cut may take.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// For the whole problem without any symmetry. It shrinks with the work that is left.
    pub steps: f64,
    /// If each solution that is left will cost a canonical form: so many looks at a cube more. They shrink likewise.
    pub looks: f64,
    /// For merging in all, and for finishing in all.
    pub most: u64,
    pub threads: usize,
}

#[derive(Default)]
struct Level {
    nodes: Vec<Node>,
    places: FxHashMap<u128, usize>,
}

pub struct Levels<'a> {
    root: Expander<'a>,
    lines: Lines,
    allowance: Allowance,
    waiting: BTreeMap<usize, Level>,
    leaves: Vec<Node>,
    best: Vec<Node>,
    /// What is left of the allowance with the best cubes, plus the cost of finishing them.
    best_steps: f64,
    spent: u64,
    spent_at_rating: u64,
    /// Without a merge since the last rating, the cubes are no better than they were.
    has_merged: bool,
}

/// Cubes whose weighted counts add up to the problem's, if they are far less work than those of another cut.
pub fn improve(
    problem: &Problem,
    cubes: &[Cube],
    allowance: Allowance,
    run: &mut Run,
) -> Flow<Option<Vec<Cube>>> {
    let (index, known) = (Index::new(problem), orbits::gain(cubes));
    let allowance = Allowance { most: allowance.most.min((allowance.steps / known) as u64), ..allowance };
    let Some(levels) = Levels::new(&index, Likeness::Residual, allowance, run)? else { return Ok(None) };
    let merged = levels.finish(run)?;
    let is_better = merged.is_empty() || orbits::gain(&merged) > LEAST_IMPROVEMENT * known;
    if is_better {
        run.work.note(Technique::MergedCount);
    }
    Ok(is_better.then_some(merged))
}

impl<'a> Levels<'a> {
    /// `None` if the problem needs no branching. The run must have no budget.
    pub fn new(
        index: &'a Index,
        likeness: Likeness<'a>,
        allowance: Allowance,
        run: &mut Run,
    ) -> Flow<Option<Self>> {
        let Some(mut root) = Expander::new(index, likeness, run)? else { return Ok(None) };
        let best_steps = if allowance.looks > 0.0 { f64::INFINITY } else { allowance.steps };
        let (first_step, budget) = (run.steps(), Budget::Steps(allowance.most.min(best_steps as u64)));
        let lines = run.unlimited(|run| run.within(budget, |run| root.lines(run)))?.unwrap_or_default();
        let best = vec![Node { cube: Cube::ROOT, line: None }];
        let waiting = BTreeMap::from([(usize::MAX, Level { nodes: best.clone(), ..Level::default() })]);
        let mut levels = Self {
            root,
            lines,
            allowance,
            waiting,
            leaves: Vec::new(),
            best,
            best_steps,
            spent: run.steps() - first_step,
            spent_at_rating: 0,
            has_merged: false,
        };
        levels.rate(run)?;
        Ok(Some(levels))
    }

    /// What is left of the allowance's steps with the best cubes so far.
    pub fn steps_left(&self) -> f64 {
        self.best_steps
    }

    /// Merges until that no longer pays, or it has taken so many steps in all.
    pub fn go_on(&mut self, steps: u64, run: &mut Run) -> Flow {
        while self.spent < steps.min(self.allowance.most)
            && (self.spent as f64) < self.best_steps
            && self.node_count() < MOST_CUBES
            && let Some(mut largest) = self.waiting.last_entry().filter(|level| *level.key() > 0)
        {
            let nodes = &mut largest.get_mut().nodes;
            let batch = nodes.split_off(nodes.len().saturating_sub(BATCH));
            let is_level_done = nodes.is_empty();
            if is_level_done {
                largest.remove();
            }
            self.expand(batch, run)?;
            let has_grown = self.spent as f64 >= GROWTH_BETWEEN_RATINGS * self.spent_at_rating as f64;
            let is_last = self.waiting.keys().all(|&live| live == 0);
            if is_level_done && self.has_merged && (has_grown || is_last || self.ends_a_line()) {
                self.rate(run)?;
            }
        }
        Ok(())
    }

    /// The best cubes, once merging no longer pays.
    pub fn finish(mut self, run: &mut Run) -> Flow<Vec<Cube>> {
        self.go_on(u64::MAX, run)?;
        let (best, Allowance { steps, looks, most, .. }) = (std::mem::take(&mut self.best), self.allowance);
        let (most_cubes, most_steps) =
            ((MOST_FINISHED / best.len().max(1)).max(FEWEST_FINISHED), most / best.len().max(1) as u64);
        // Branches that have failed leave their shares to the others. A look is always worth its cost if a single solution
        // would cost as much.
        let steps = if looks > 0.0 { f64::INFINITY } else { steps / best.iter().map(mass).sum::<f64>() };
        let finished = self.on_threads(&best, run, &|expander, lines, node, run| {
            let (mut waiting, mut cubes, mut steps_per_cube) =
                (VecDeque::from([node.clone()]), Vec::new(), 0);
            while let Some(node) = waiting.pop_front() {
                let budget = ((steps * node.cube.share.max(f64::MIN_POSITIVE)) as u64)
                    .min(most_steps.saturating_sub(run.steps()));
                let (first_step, mut branches) = (run.steps(), None);
                if budget > steps_per_cube && waiting.len() + cubes.len() < most_cubes {
                    branches = run.within(Budget::Steps(budget), |run| {
                        expander.branches(&node, Aim::Finishing, lines, run)
                    })?;
                    steps_per_cube = run.steps() - first_step;
                }
                match branches.flatten() {
                    Some(branches) => waiting.extend(branches),
                    None => cubes.push(node.cube),
                }
            }
            Ok(cubes)
        })?;
        let mut cubes = finished.concat();
        cubes.iter_mut().for_each(|cube| cube.share = cube.share.max(f64::MIN_POSITIVE));
        let shares: f64 = cubes.iter().map(|cube| cube.share).sum();
        cubes.iter_mut().for_each(|cube| cube.share /= shares);
        Ok(cubes)
    }

    fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.waiting.values().rev().flat_map(|level| &level.nodes).chain(&self.leaves)
    }

    fn node_count(&self) -> usize {
        self.waiting.values().map(|level| level.nodes.len()).sum::<usize>() + self.leaves.len()
    }

    fn ends_a_line(&self) -> bool {
        !self.lines.is_empty()
            && self.waiting.values().flat_map(|level| &level.nodes).all(|node| node.line.is_none())
    }

    /// No look at one node may take more than is left for them all.
    fn budget(&self) -> Budget {
        Budget::Steps(self.allowance.most.min(self.best_steps as u64))
    }

    fn expand(&mut self, batch: Vec<Node>, run: &mut Run) -> Flow {
        let budget = self.budget();
        let placed = self.on_threads(&batch, run, &|expander, lines, node, run| {
            let placed = run.within(budget, |run| {
                let Some(branches) = expander.branches(node, Aim::Merging, lines, run)? else {
                    return Ok(None);
                };
                let place = |mut branch| Ok((expander.place(&mut branch, lines, run)?, branch));
                branches.into_iter().map(place).try_collect().map(Some)
            })?;
            Ok(placed.flatten().unwrap_or_else(|| vec![(Place::Leaf, node.clone())]))
        })?;
        for (place, node) in placed.into_iter().flatten() {
            match place {
                Place::Nowhere => {}
                Place::Leaf => self.leaves.push(node),
                Place::Level(live, form) => {
                    self.has_merged |= self.waiting.entry(live).or_default().add(node, form)
                }
            }
        }
        if self.has_merged {
            run.work.note(Technique::Merging);
        }
        Ok(())
    }

    /// Keeps the present cubes if they are the best so far. It finishes a few of them along one random path each. The
    /// weight at the end of such a path is the factor by which the cut shortens the search there.
    fn rate(&mut self, run: &mut Run) -> Flow {
        let (nodes, budget, seed) = (self.nodes().cloned().collect_vec(), self.budget(), self.spent);
        let starts = (0..DIVES.min(nodes.len()))
            .filter_map(|dive| drawn(&nodes, noise(seed, dive)).map(|node| (dive, node.clone())));
        let dives = self.on_threads(&starts.collect_vec(), run, &|expander, lines, (dive, start), run| {
            // As in Knuth's estimator, each node on the path stands for its siblings.
            let (mut node, mut width, mut finishing, mut before_last_look) = (start.clone(), 1.0, 0.0, 0);
            run.within(budget, |run| {
                while let Some(branches) = expander.branches(&node, Aim::Finishing, lines, run)?
                    && let Some(next) = drawn(&branches, noise(run.steps(), *dive))
                {
                    finishing += width * (run.steps() - before_last_look) as f64;
                    width *= branches.len() as f64;
                    (node, before_last_look) = (next.clone(), run.steps());
                }
                Ok(())
            })?;
            let last_look = run.steps() - before_last_look;
            Ok((node.cube.weight, last_look, (finishing + width * last_look as f64) as u64))
        })?;
        let median = dives.iter().in_order().nth(dives.len() / 2);
        let steps = median.map_or(0.0, |(weight, last_look, finishing)| {
            let uncut = self.allowance.steps + self.allowance.looks * *last_look as f64;
            uncut / weight.to_f64() + *finishing as f64 * nodes.len() as f64
        });
        if steps <= self.best_steps {
            (self.best, self.best_steps) = (nodes, steps);
        }
        (self.spent_at_rating, self.has_merged) = (self.spent, false);
        Ok(())
    }

    /// Does some tasks, each on a run of its own, and books their steps.
    fn on_threads<T: Sync, R: Send>(
        &mut self,
        tasks: &[T],
        run: &mut Run,
        work: &(dyn Fn(&mut Expander, &Lines, &T, &mut Run) -> Budgeted<R> + Sync),
    ) -> Flow<Vec<R>> {
        let signals = run.signals();
        let results = map_in_order(self.allowance.threads, tasks, &|task| {
            signals.check()?;
            let mut run = Run::new(signals, None);
            let result = run.unlimited(|run| work(&mut self.root.clone(), &self.lines, task, run))?;
            Flow::Ok((result, run.steps()))
        })?;
        self.spent += results.iter().map(|(_, steps)| steps).sum::<u64>();
        Ok(results.into_iter().map(|(result, _)| result).collect())
    }
}

impl Level {
    /// Returns whether the node has met its equal.
    fn add(&mut self, node: Node, form: u128) -> bool {
        match self.places.entry(form) {
            Entry::Occupied(place) => {
                let known = &mut self.nodes[*place.get()];
                let masses = mass(known) + mass(&node);
                known.cube.weight += &node.cube.weight;
                known.cube.share = masses / known.cube.weight.to_f64();
                true
            }
            Entry::Vacant(place) => {
                place.insert(self.nodes.len());
                self.nodes.push(node);
                false
            }
        }
    }
}

/// The share of the whole search that a node stands for.
fn mass(node: &Node) -> f64 {
    node.cube.share * node.cube.weight.to_f64()
}

/// Each with a chance in proportion to its mass.
fn drawn(nodes: &[Node], chance: u64) -> Option<&Node> {
    let mut left = nodes.iter().map(mass).sum::<f64>() * (chance as f64 / u64::MAX as f64);
    let is_reached = |node: &&Node| {
        left -= mass(node);
        left <= 0.0
    };
    nodes.iter().find(is_reached).or(nodes.last())
}
