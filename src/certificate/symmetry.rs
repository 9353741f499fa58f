//! Orbital branching (Ostrowski et al., 2011) by the redundance rule (Gocht and Nordström, 2021).
//!
//! Take the symmetries of the formula that keep a node's taken options, and its live ones. If a solution there has any
//! option of an orbit, then one has the orbit's *leader*. That is logged from the leaves of a Schreier tree to its root: "a
//! solution with one of these options has one nearer to the leader", with a generator as the witness.
//!
//! A witness must respect all such constraints of the nodes above. It does, since at each of them the leader is taken, or
//! the whole orbit is ruled out. Those of finished nodes are deleted.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::log::{Exclusion, Id, Log};
use super::rows::Rows;
use crate::engine::sparse::Trail;
use crate::engine::{Budgeted, Run};
use crate::jagged::Jagged;
use crate::limits;
use crate::presolve::symmetry::{Graph, Group, Partition, Vertex, automorphisms};
use crate::problem::{Assumptions, ItemId, OptionId, ProblemBuilder, SumId};

/// An item is worth branching on if it has at most this many orbits for each option.
const MOST_ORBITS_PER_OPTION: f64 = 0.7;
/// What a variable in a witness costs, to write and to check.
const STEPS_PER_MOVE: u64 = 16;

/// The formula as a graph whose first vertices are its variables. A witness must not raise the objective, so costs are kept.
pub fn graph(rows: &Rows) -> Option<Graph> {
    // A problem with an option for each variable and a sum for each row has just the formula's symmetries.
    let (constraints, mut builder) = (&rows.constraints, ProblemBuilder::nameless());
    let mut terms = Vec::new();
    for row in &constraints.rows {
        let bound = |bound: Option<i128>, open: i64| bound.map_or(open, |bound| bound as i64);
        let sum = builder.unnamed_sum(bound(row.low, -limits::SUM)..=bound(row.high, limits::SUM)).ok()?;
        terms.extend(row.terms.iter().map(|&(variable, by)| (variable, (sum.index(), by as i64))));
    }
    for terms in Jagged::grouped(constraints.variables, terms.iter().copied()).rows() {
        builder.option_or_ignored(terms.iter().map(|&(sum, by)| SumId::new(sum).adding(by))).ok()?;
    }
    let formula = builder.build();
    let graph = Graph::residual(&formula, formula.options().collect(), &[]);
    Some(graph.keeping(Assumptions::none(), |option| rows.problem.cost(option)))
}

/// The orbits that hold the options of one item, the largest first.
pub struct Branching {
    /// Each is the variables that it moves, ascending, with their images.
    generators: Vec<Vec<(Vertex, Vertex)>>,
    pub orbits: Vec<Orbit>,
}

pub struct Orbit {
    /// From the leader on, in the order of a Schreier tree.
    pub options: Vec<OptionId>,
    /// Runs of options that one generator reaches from earlier runs: that generator, and where the run ends.
    runs: Vec<(usize, usize)>,
    /// Whether any symmetry but the identity keeps the leader.
    pub has_stabiliser: bool,
}

impl Branching {
    /// `None` if the symmetries of the node would not pay.
    pub fn find(graph: &Graph, trail: &Trail, run: &mut Run) -> Budgeted<Option<Self>> {
        let vertex = |option: OptionId| option.index() as Vertex;
        let mut partition = Partition::new(graph, run)?;
        partition.individualise(trail.index.problem.options().map(vertex), run)?;
        partition.individualise(trail.chosen.iter().copied().map(vertex), run)?;
        partition.individualise(trail.live_options().map(vertex), run)?;
        let mut group = automorphisms(&mut partition, run)?;
        run.pace((group.generator_count() * graph.vertex_count()) as u64 + 4 * graph.size())?;
        let Some((item, leaders)) = best_item(trail, &mut group) else { return Ok(None) };

        let mut branching = Self { generators: Vec::new(), orbits: Vec::new() };
        group.for_each_generator(|images| {
            let moves = graph.option_vertices().zip(images.iter().copied());
            branching.generators.push(moves.filter(|(vertex, image)| vertex != image).collect());
        });
        for (place, &leader) in leaders.iter().enumerate() {
            let mut tree = branching.schreier_tree(leader, run)?;
            let has_stabiliser = group.order > (tree.len() as u64).into();
            // After the last orbit the item cannot be covered, so the other options need not be ruled out.
            if place + 1 == leaders.len() {
                tree = paths_to(trail.options(item).collect(), tree);
            }
            let orbit = Orbit::new(&tree, has_stabiliser);
            let moves =
                orbit.runs.iter().map(|&(generator, end)| branching.generators[generator].len() + end);
            run.pace(STEPS_PER_MOVE * moves.sum::<usize>() as u64)?;
            branching.orbits.push(orbit);
        }
        Ok(Some(branching))
    }

    /// Each generator in turn is applied to all the options so far, which makes for long runs.
    fn schreier_tree(&self, leader: OptionId, run: &mut Run) -> Budgeted<Vec<Link>> {
        let mut tree = vec![Link { option: leader, from: None }];
        let (mut reached, mut applied) = (FxHashSet::from_iter([leader]), vec![0; self.generators.len()]);
        let mut turns = (0..self.generators.len()).cycle().enumerate();
        while applied.iter().any(|&count| count < tree.len()) {
            let Some((turn, generator)) = turns.next() else { break };
            let (moves, end) = (&self.generators[generator], tree.len());
            let start = std::mem::replace(&mut applied[generator], end);
            run.pace(16 * (1 + end - start) as u64)?;
            for place in start..end {
                let parent = tree[place].option;
                let moved = moves.binary_search_by_key(&(parent.index() as Vertex), |own| own.0);
                let image = moved.ok().map(|at| OptionId::new(moves[at].1 as usize));
                let new = image.filter(|&image| reached.insert(image));
                tree.extend(new.map(|option| Link { option, from: Some(Edge { parent, generator, turn }) }));
            }
        }
        Ok(tree)
    }

    /// Logs that with these options taken, none of the orbit is without its leader. Returns that constraint, if it says anything.
    pub fn log_leader(&self, orbit: &Orbit, premises: &[OptionId], log: &mut Log) -> Option<Id> {
        let options = &orbit.options;
        let starts = [1].into_iter().chain(orbit.runs.iter().map(|&(_, end)| end));
        let runs = orbit.runs.iter().zip(starts).collect_vec();
        let steps = runs.into_iter().rev().map(|(&(generator, end), start)| {
            let step = Exclusion { premises, unless: &options[..start], excluded: &options[start..end] };
            log.exclusion_by_symmetry(&step, &self.generators[generator])
        });
        let steps = steps.collect_vec();
        if steps.len() < 2 {
            return steps.first().copied();
        }
        // Every later witness is checked against what is left in the core.
        let all = log.exclusion(&Exclusion { premises, unless: &options[..1], excluded: &options[1..] });
        log.supersede(&steps, all);
        Some(all)
    }
}

/// An option in a Schreier tree. Only the leader has no edge.
struct Link {
    option: OptionId,
    from: Option<Edge>,
}

#[derive(Clone, Copy)]
struct Edge {
    parent: OptionId,
    generator: usize,
    /// The parent is of an earlier turn.
    turn: usize,
}

impl Orbit {
    fn new(tree: &[Link], has_stabiliser: bool) -> Self {
        let edges = tree.iter().filter_map(|link| link.from).zip(2..);
        let last_of_turn =
            edges.coalesce(|one, next| if one.0.turn == next.0.turn { Ok(next) } else { Err((one, next)) });
        let runs = last_of_turn.map(|(edge, end)| (edge.generator, end)).collect();
        Self { options: tree.iter().map(|link| link.option).collect(), runs, has_stabiliser }
    }
}

/// The part of a tree that leads to some options.
fn paths_to(mut wanted: FxHashSet<OptionId>, mut tree: Vec<Link>) -> Vec<Link> {
    for link in tree.iter().rev() {
        if wanted.contains(&link.option) {
            wanted.extend(link.from.map(|edge| edge.parent));
        }
    }
    tree.retain(|link| wanted.contains(&link.option));
    tree
}

/// The item that must be covered and has the fewest orbits, with an option of it from each, those of large orbits first.
fn best_item(trail: &Trail, group: &mut Group) -> Option<(ItemId, Vec<OptionId>)> {
    let needy = trail.index.problem.primary_items().filter(|&item| trail.need(item) > 0);
    let rated = needy.filter_map(|item| {
        let mut leaders = FxHashMap::default();
        for option in trail.options(item) {
            leaders.entry(group.orbits.least(option.index() as Vertex)).or_insert(option);
        }
        let width = trail.options(item).count();
        let pays = leaders.len() as f64 <= MOST_ORBITS_PER_OPTION * width as f64;
        pays.then(|| ((leaders.len(), width), item, leaders.into_values().collect_vec()))
    });
    let (_, item, mut leaders) = rated.min_by_key(|&(rating, ..)| rating)?;
    leaders.sort_by_cached_key(|&leader| (!group.orbits.size(leader.index() as Vertex), leader));
    Some((item, leaders))
}
