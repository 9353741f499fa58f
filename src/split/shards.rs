//! Cuts a count into cubes, and deals them to shards (the cubing half of cube and conquer; Heule et al., 2011).
//!
//! Every shard makes the whole cut for itself, so it must depend on nothing but the problem and the number of shards.
//! It may change from one release to the next: each record has a digest of it, and `merge` compares those.

use std::fmt;
use std::str::FromStr;

use super::levels::{self, Allowance};
use super::{Cube, Cursor, orbits};
use crate::compile::{Sweep, estimate_nodes};
use crate::engine::sparse::{Index, State, Status};
use crate::engine::{Budgeted, Run};
use crate::error::{Error, Result};
use crate::limits;
use crate::presolve::{Map, Part, residual};
use crate::problem::Problem;
use crate::scramble::scramble;

/// Enough for the shards to be about equally large, and few enough for a checkpoint to list.
const CUBES_PER_SHARD: usize = 1024;
const MOST_CUBES: usize = 8192;
/// Each cube has a cost to set up, so a large problem gets fewer: this many entries in all.
const ENTRIES_IN_ALL_CUBES: usize = 1 << 27;
const FEWEST_CUBES: usize = 32;
/// Where most branches die at once, the cut ends after trying this many for each cube wanted.
const BRANCHES_PER_CUBE: usize = 8;
const WIDEST_FORK: usize = 1024;
/// Shards are for long counts, so symmetries are worth looking for down to a tiny share.
const STEPS_FOR_SYMMETRY: f64 = 1e12;
/// With more symmetries than this, cubes are merged too. Every shard repeats that, so it gets only some seconds.
const MOST_UNMERGED: u64 = 256;
const MERGING_STEPS_PER_NODE: f64 = 4.0;
const MOST_STEPS_FOR_MERGING: u64 = 1 << 33;
/// A problem is narrow if a sweep's table has at most so many patterns, and the tree so many nodes for each state.
const WIDEST_TABLE: f64 = 5e8;
const SWEEP_LEAD: f64 = 32.0;

/// One of several similar shares of a count, written `3/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    pub(crate) number: u64,
    pub(crate) of: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { number: 1, of: 1 };

    /// The share with this `number`, from 1, `of` so many.
    pub fn new(number: u64, of: u64) -> Result<Self> {
        let is_valid = (1..=of).contains(&number) && of <= limits::SHARDS;
        is_valid.then_some(Self { number, of }).ok_or_else(no_shard)
    }
}

fn no_shard() -> Error {
    Error::invalid(
        "there is no such shard",
        format!("write I/N, with I from 1 to N and N up to {}", limits::SHARDS),
    )
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |word: &str| word.trim().parse().map_err(|_| no_shard());
        let (own, of) = text.split_once('/').ok_or_else(no_shard)?;
        Self::new(number(own)?, number(of)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.of)
    }
}

/// Cubes whose weighted counts add up to the problem's, each with the number of its shard.
pub fn deal(problem: &Problem, shards: u64, threads: usize, run: &mut Run) -> Budgeted<Vec<(u64, Cube)>> {
    let cubes = match shards {
        1 => vec![Cube::ROOT],
        _ => match hardest_part(problem, run)? {
            Some((part, _)) => cut(&part.problem, shards as usize, threads, run)?
                .iter()
                .map(|cube| cube.lifted(&part))
                .collect(),
            None => cut(problem, shards as usize, threads, run)?,
        },
    };
    Ok(dealt(cubes, shards))
}

/// The same for a problem that has been cut by its symmetries already.
pub fn deal_cubes(
    problem: &Problem,
    cubes: Vec<Cube>,
    shards: u64,
    run: &mut Run,
) -> Budgeted<Vec<(u64, Cube)>> {
    let index = Index::new(problem);
    let mut state = State::new(&index);
    let is_divisible = shards > 1 && state.propagate_without_blame(run)? == Status::Open;
    Ok(dealt(
        if is_divisible { refined(cubes, shards as usize * CUBES_PER_SHARD, state, run)? } else { cubes },
        shards,
    ))
}

fn dealt(cubes: Vec<Cube>, shards: u64) -> Vec<(u64, Cube)> {
    // Each round of the deal starts from another shard, so that patterns in the tree even out.
    let shard_of = |place: u64| (place % shards + scramble(place / shards) % shards) % shards + 1;
    (0..).map(shard_of).zip(cubes).collect()
}

/// Of what is left after the forced moves: the part with the largest tree, and the others. `None` if there are no
/// others, or if an option outside it has one of its primary items, since a cube could then leave that option out.
pub fn hardest_part(problem: &Problem, run: &mut Run) -> Budgeted<Option<(Part, Vec<Part>)>> {
    let index = Index::new(problem);
    let mut root = State::new(&index);
    if root.propagate_without_blame(run)? != Status::Open {
        return Ok(None);
    }
    let (mut parts, map) = (Part::all_of(&residual(&root), None), Map::of(&root.trail));
    if parts.len() < 2 {
        return Ok(None);
    }
    for part in &mut parts {
        part.options.iter_mut().for_each(|option| *option = map.original_option(*option));
        part.items.iter_mut().for_each(|item| *item = map.original_item(*item));
    }
    let mut hardest = (0.0, 0);
    for (number, part) in parts.iter().enumerate() {
        let index = Index::new(&part.problem);
        let mut state = State::new(&index);
        if state.propagate_without_blame(run)? == Status::Open {
            let nodes = estimate_nodes(&mut state, run)?;
            hardest = if nodes > hardest.0 { (nodes, number) } else { hardest };
        }
    }
    let part = parts.swap_remove(hardest.1);
    let others = root.trail.live_options().filter(|option| part.options.binary_search(option).is_err());
    let mut items =
        others.chain(root.trail.chosen.iter().copied()).flat_map(|option| problem.items_of(option));
    let is_shared = items.any(|item| problem.is_primary(item) && part.items.binary_search(&item).is_ok());
    Ok((!is_shared).then_some((part, parts)))
}

fn cut(problem: &Problem, shards: usize, threads: usize, run: &mut Run) -> Budgeted<Vec<Cube>> {
    let index = Index::new(problem);
    let mut state = State::new(&index);
    if state.propagate_without_blame(run)? != Status::Open {
        return Ok(vec![Cube::ROOT]);
    }
    // A sweep takes nearly as long over any cube as over the whole problem, so each shard should have only one.
    if is_narrow(&mut state, run)? {
        return refined(vec![Cube::ROOT], shards, state, run);
    }
    let orbits::Classified { mut cubes, symmetries } = orbits::cut(problem, STEPS_FOR_SYMMETRY, run)?;
    if symmetries.is_some_and(|order| order > MOST_UNMERGED.into()) {
        let steps = estimate_nodes(&mut state, run)? * MERGING_STEPS_PER_NODE;
        let merged = levels::improve(
            problem,
            &cubes,
            Allowance { steps, looks: 0.0, most: MOST_STEPS_FOR_MERGING, threads },
            run,
        )?;
        cubes = merged.unwrap_or(cubes);
    }
    refined(cubes, shards * CUBES_PER_SHARD, state, run)
}

fn is_narrow(state: &mut State, run: &mut Run) -> Budgeted<bool> {
    let sweep = Sweep::best(state);
    Ok(sweep.widest_table <= WIDEST_TABLE && estimate_nodes(state, run)? > SWEEP_LEAD * sweep.states)
}

/// Splits the largest cubes in rounds until there are enough, and drops the branches that fail at once.
fn refined(mut cubes: Vec<Cube>, wanted: usize, root: State, run: &mut Run) -> Budgeted<Vec<Cube>> {
    let problem = root.trail.index.problem;
    let size = problem.entry_count() + problem.items().len();
    let wanted = wanted.min((ENTRIES_IN_ALL_CUBES / size).clamp(FEWEST_CUBES, MOST_CUBES));
    let mut cursor = Cursor::new(root, &Map::UNREDUCED, WIDEST_FORK);
    let mut solved = Vec::new();
    let mut branches = 0;
    let is_enough = |cubes: usize, branches: usize| cubes >= wanted || branches >= BRANCHES_PER_CUBE * wanted;
    while !cubes.is_empty() && !is_enough(cubes.len(), branches) {
        let largest = cubes.iter().map(|cube| cube.share).fold(0.0, f64::max);
        let mut waiting = std::mem::take(&mut cubes).into_iter();
        while let Some(cube) = waiting.next() {
            if cube.share < largest / 2.0 || is_enough(cubes.len() + 1 + waiting.len(), branches) {
                cubes.push(cube);
                continue;
            }
            let parts = match cursor.assume(&cube, run)? {
                Status::Open => cursor.split(&cube, 0.0, run),
                Status::Solved | Status::Conflict => vec![cube],
            };
            branches += parts.len();
            for part in parts {
                match cursor.assume(&part, run)? {
                    Status::Open => cubes.push(part),
                    Status::Solved => solved.push(part),
                    Status::Conflict => {}
                }
            }
        }
    }
    cubes.append(&mut solved);
    Ok(cubes)
}
