//! Estimates what is left of a count with a population of dives (sequential Monte Carlo).
//!
//! One dive alone nearly always dies where solutions are rare. Here each level's survivors branch, and the children are
//! thinned to a fixed number, each of those kept standing for those dropped. A cube that is small is counted whole.

use itertools::Itertools;

use super::{Cube, CubeCounter, Shape};
use crate::engine::{Budget, Flow, Run, Technique};
use crate::scramble::noise;

/// Of a wide fork, so many children at most are in the draw.
const MOST_CHILDREN: usize = 6;
/// A count may take as long as so many moves to a cube.
const MOVES_FOR_A_COUNT: f64 = 64.0;

/// What one population found. The figures may pass any float, so they are natural logarithms.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub population: usize,
    /// These two are right on average.
    pub solutions: f64,
    pub nodes: f64,
}

struct Dive {
    cube: Cube,
    /// The logarithm of the number of cubes that it stands for.
    multiplicity: f64,
}

/// The logarithm of the sum of two numbers, from theirs.
pub fn log_sum(one: f64, other: f64) -> f64 {
    let (less, more) = (one.min(other), one.max(other));
    if less == f64::NEG_INFINITY { more } else { more + (less - more).exp().ln_1p() }
}

/// Dives below some cubes. Counts of fewer than `least_steps` are always worth trying.
pub fn dive(counter: &mut dyn CubeCounter, cubes: &[Cube], population: usize, least_steps: u64, seed: u64, run: &mut Run) -> Flow<Round> {
    let mut round = Round { population, solutions: f64::NEG_INFINITY, nodes: f64::NEG_INFINITY };
    let mut dives = cubes.iter().map(|cube| Dive { cube: cube.clone(), multiplicity: 0.0 }).collect_vec();
    let mut chances = (0..).map(|index| (noise(seed, index) >> 11) as f64 / (1_u64 << 53) as f64);
    let (mut moves, mut move_steps, mut tries) = (0.0, 0.0, 0);
    while !dives.is_empty() {
        let mut children = Vec::new();
        // Each count that fails uses up a try, and each that succeeds earns some.
        tries = tries.clamp(1, 8);
        for Dive { cube, multiplicity } in thinned(dives, population, chances.next().unwrap_or(0.0), run) {
            let first_step = run.steps();
            let shape = counter.enter(&cube, run)?;
            run.pace(64 * cube.decisions.len() as u64)?;
            (moves, move_steps) = (moves + 1.0, move_steps + (run.steps() - first_step) as f64);
            let (first_node, is_tried) = (run.work.nodes, shape == Shape::Tree && tries > 0);
            let steps = least_steps.max((crate::knob(22, MOVES_FOR_A_COUNT) * move_steps / moves) as u64 * least_steps.min(1));
            let count = match shape {
                Shape::Leaf => Some(counter.count(run)?),
                _ if is_tried => run.within(Budget::Steps(steps), |run| counter.count(run))?,
                _ => None,
            };
            let nodes = 1 + count.as_ref().map_or(0, |_| run.work.nodes - first_node);
            round.nodes = log_sum(round.nodes, multiplicity + (nodes as f64).ln());
            if let Some(count) = count {
                round.solutions = log_sum(round.solutions, multiplicity + cube.weight.ln() + count.ln());
                tries += i32::from(is_tried) * 2;
                continue;
            }
            if is_tried {
                tries -= 1;
                counter.enter(&cube, run)?;
            }
            let parts = counter.split(&cube, 0.0, run).into_iter().map(|cube| Dive { cube, multiplicity });
            children.extend(thinned(parts.collect(), MOST_CHILDREN, chances.next().unwrap_or(0.0), run));
        }
        dives = children;
    }
    Ok(round)
}

/// Keeps so many, each by a chance that follows the solutions it stands for, and evenly spread over their order
/// (Fearnhead and Clifford). `start` is from 0 to 1.
fn thinned(mut dives: Vec<Dive>, wanted: usize, start: f64, run: &mut Run) -> Vec<Dive> {
    if dives.len() <= wanted {
        return dives;
    }
    run.work.note(Technique::Resampling);
    let claims = dives.iter().map(|dive| dive.multiplicity + dive.cube.weight.ln()).collect_vec();
    let greatest = claims.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let claims = claims.iter().map(|claim| (claim - greatest).exp().max(1e-9)).collect_vec();
    // Those above the threshold are sure to stay, and the others share the places that are left.
    let (mut rest, mut places) = (claims.iter().sum::<f64>(), wanted as f64);
    for claim in claims.iter().copied().k_largest_by(wanted - 1, f64::total_cmp) {
        if claim * places < rest {
            break;
        }
        (rest, places) = (rest - claim, places - 1.0);
    }
    let (mut chances, mut credit) = (claims.iter().map(|claim| (claim * places / rest).min(1.0)), start);
    dives.retain_mut(|dive| {
        let chance = chances.next().unwrap_or(1.0);
        dive.multiplicity -= chance.ln();
        credit += chance;
        let is_kept = credit >= 1.0;
        credit -= f64::from(u8::from(is_kept));
        is_kept
    });
    dives
}
