//! Estimates what is left of a count by sequential Monte Carlo: Knuth's (1975) random dives, made by a population.
//!
//! One dive alone nearly always dies where solutions are rare. Here each level's survivors branch, and the children are
//! resampled to a fixed number, with importance weights that stand for those dropped. A small cube is counted whole.

use std::borrow::Cow;

use itertools::Itertools;

use super::{Cube, CubeCounter, Shape};
#[cfg(test)]
use crate::engine::sparse::{Status, Trail};
use crate::engine::{Budget, Budgeted, Run, Technique};
use crate::scramble::noise;

/// A wide fork is resampled to this many children before they join the population.
const MOST_CHILDREN: usize = 6;
/// A promise may be far off, so no dive's claim to stay is less than this part of the greatest.
const LEAST_CLAIM: f64 = 1e-4;
const STEPS_PER_MOVE: u64 = 500;
/// A count may take as long as so many moves to a cube.
const MOVES_FOR_A_COUNT: f64 = 8.0;
/// But it takes no more than this many times `least_steps`.
const MOST_OVER_LEAST: u64 = 64;

/// What one population found. The figures may pass any float, so they are natural logarithms.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub population: usize,
    /// These two are right on average.
    pub solutions: f64,
    pub nodes: f64,
}

struct Dive<'a> {
    cube: Cow<'a, Cube>,
    /// Its importance weight: the logarithm of the number of cubes that it stands for.
    multiplicity: f64,
    /// A guess at the logarithm of its solutions.
    promise: f64,
}

/// The logarithm of the sum of two numbers, from theirs.
pub fn log_sum(one: f64, other: f64) -> f64 {
    let (less, more) = (one.min(other), one.max(other));
    if less == f64::NEG_INFINITY { more } else { more + (less - more).exp().ln_1p() }
}

/// Dives below some cubes. Counts of fewer than `least_steps` are always worth trying.
pub fn dive(
    counter: &mut dyn CubeCounter,
    cubes: &[Cube],
    population: usize,
    least_steps: u64,
    seed: u64,
    run: &mut Run,
) -> Budgeted<Round> {
    let mut round = Round { population, solutions: f64::NEG_INFINITY, nodes: f64::NEG_INFINITY };
    let mut dives = cubes
        .iter()
        .map(|cube| Dive {
            cube: Cow::Borrowed(cube),
            multiplicity: 0.0,
            promise: cube.share.max(f64::MIN_POSITIVE).ln(),
        })
        .collect_vec();
    let mut chances = (0..).map(|index| (noise(seed, index) >> 11) as f64 / (1_u64 << 53) as f64);
    let (mut moves, mut move_steps, mut wasted_steps, mut tries) = (0.0, 0.0, 0.0, 0);
    while !dives.is_empty() {
        let mut children = Vec::new();
        // Each count that fails uses up a try, and each that succeeds earns some.
        tries = tries.clamp(i32::from(4.0 * wasted_steps <= move_steps), 8);
        for Dive { cube, multiplicity, .. } in
            resampled(dives, population, chances.next().unwrap_or(0.0), run)
        {
            let first_step = run.steps();
            let shape = counter.enter(&cube, run)?;
            run.pace(STEPS_PER_MOVE)?;
            (moves, move_steps) = (moves + 1.0, move_steps + (run.steps() - first_step) as f64);
            let (first_node, is_tried) = (run.work.nodes, shape == Shape::Tree && tries > 0);
            let steps = least_steps
                .max((MOVES_FOR_A_COUNT * move_steps / moves) as u64)
                .min(MOST_OVER_LEAST * least_steps);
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
                (tries, wasted_steps) = (tries - 1, wasted_steps + steps as f64);
                counter.enter(&cube, run)?;
            }
            let (promise, parts) = (counter.promise(), counter.split(&cube, 0.0, run));
            let promise = promise.map_or(0.0, |promise| promise - (parts.len() as f64).ln());
            let parts = parts.into_iter().map(|cube| Dive { cube: Cow::Owned(cube), multiplicity, promise });
            children.extend(resampled(parts.collect(), MOST_CHILDREN, chances.next().unwrap_or(0.0), run));
        }
        dives = children;
    }
    Ok(round)
}

/// Optimal resampling (Fearnhead and Clifford, 2003): keeps so many dives, each with a chance that follows the solutions
/// it promises. The draw is systematic, from one random `start` between 0 and 1.
fn resampled<'a>(mut dives: Vec<Dive<'a>>, wanted: usize, start: f64, run: &mut Run) -> Vec<Dive<'a>> {
    if dives.len() <= wanted {
        return dives;
    }
    run.work.note(Technique::Resampling);
    let claims =
        dives.iter().map(|dive| dive.multiplicity + dive.promise + dive.cube.weight.ln()).collect_vec();
    let greatest = claims.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let claims = claims.iter().map(|claim| (claim - greatest).exp().max(LEAST_CLAIM)).collect_vec();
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
        credit += chance;
        let is_kept = credit >= 1.0;
        if is_kept {
            (credit, dive.multiplicity) = (credit - 1.0, dive.multiplicity - chance.ln());
        }
        is_kept
    });
    dives
}

/// For tests: it counts nothing but leaves, and makes its promises by a given function.
#[cfg(test)]
pub struct Leaves<'a> {
    cursor: super::Cursor<'a>,
    status: Status,
    promise: fn(&Trail) -> f64,
}

#[cfg(test)]
impl<'a> Leaves<'a> {
    pub fn new(cursor: super::Cursor<'a>, promise: fn(&Trail) -> f64) -> Self {
        Self { cursor, status: Status::Open, promise }
    }
}

#[cfg(test)]
impl CubeCounter for Leaves<'_> {
    fn enter(&mut self, cube: &Cube, run: &mut Run) -> Budgeted<Shape> {
        self.status = self.cursor.assume(cube, run)?;
        Ok(if self.status == Status::Open { Shape::Fork } else { Shape::Leaf })
    }

    fn count(&mut self, _: &mut Run) -> Budgeted<crate::Count> {
        Ok(u64::from(self.status == Status::Solved).into())
    }

    fn split(&mut self, cube: &Cube, grain: f64, run: &mut Run) -> Vec<Cube> {
        self.cursor.split(cube, grain, run)
    }

    fn promise(&self) -> Option<f64> {
        Some((self.promise)(&self.cursor.state.trail))
    }
}

#[test]
fn dives_are_right_on_average() {
    use crate::engine::Signals;
    use crate::engine::sparse::{Index, State};
    use crate::presolve::Map;
    use crate::split::Cursor;
    use crate::testing::{Drawn, for_all, oracle, problems};

    let at_random = |trail: &Trail| (noise(0, trail.live_count()) % 3) as f64 / 2.0;
    for_all(100, problems(6..14, 16..36, 3), &[Technique::Resampling], |Drawn(problem), work| {
        let (index, signals, map) = (Index::new(&problem), Signals::default(), Map::UNREDUCED);
        let (mut state, mut run) = (State::new(&index), Run::new(&signals, None));
        let (Ok(Status::Open), Some(solutions)) = (state.propagate(&mut run), oracle(&problem)) else {
            return;
        };
        let (mut counter, cubes) = (
            Leaves::new(Cursor::new(state, &map, 1024), at_random),
            [Cube { weight: 3.into(), ..Cube::ROOT }],
        );
        let mut round =
            |seed| dive(&mut counter, &cubes, 4, 0, seed, &mut run).unwrap().solutions.exp() / 3.0;
        let (rounds, wanted) = ((0..400).map(&mut round).collect_vec(), solutions.len() as f64);
        let mean = rounds.iter().sum::<f64>() / 400.0;
        let error = rounds.iter().map(|round| (round - mean).powi(2)).sum::<f64>().sqrt() / 400.0;
        assert!((mean - wanted).abs() <= 5.0 * error + 1e-6 * wanted, "{mean} ± {error} for {wanted}");
        work.absorb(&run.work);
    });
}
