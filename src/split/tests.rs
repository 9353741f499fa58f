//! Cubes against their definition: whoever makes them, each solution is in exactly one.

use itertools::Itertools;

use super::*;
use crate::count::Count;
use crate::engine::sparse::{Heuristic, Index, State, Status};
use crate::engine::{Run, Signals, Technique, Work};
use crate::presolve::{Map, probe, residual};
use crate::problem::{OptionId, Problem};
use crate::testing::{Drawn, for_all, oracle, problems, symmetric_problems};

fn holds(cube: &Cube, problem: &Problem, solution: &[OptionId]) -> bool {
    cube.decisions.iter().all(|decision| match decision {
        Decision::Take { option, .. } => solution.contains(option),
        Decision::LeaveOut { item, options } => !solution
            .iter()
            .any(|&option| options.contains(&option) && problem.items_of(option).contains(item)),
    })
}

#[track_caller]
fn assert_partition(cubes: &[Cube], problem: &Problem, solutions: &[Vec<OptionId>]) {
    assert!(cubes.iter().all(|cube| cube.fits(problem)));
    for solution in solutions {
        assert_eq!(cubes.iter().filter(|cube| holds(cube, problem, solution)).count(), 1, "{solution:?}");
    }
}

fn cut(problem: &Problem, shards: u64, work: &mut Work) -> Vec<Cube> {
    let signals = Signals::default();
    let mut run = Run::new(&signals, None);
    let dealt = shards::deal(problem, shards, 2, &mut run).unwrap();
    work.absorb(&run.work);
    assert!(dealt.iter().all(|(shard, _)| (1..=shards).contains(shard)));
    dealt.into_iter().map(|(_, cube)| cube).collect()
}

#[test]
fn shards_partition_the_solutions() {
    for_all(300, (problems(2..12, 4..24, 3), 1..5_u64), &[Technique::Cubes], |(Drawn(problem), of), work| {
        let Some(solutions) = oracle(&problem).filter(|solutions| solutions.len() < 200) else { return };
        let cubes = cut(&problem, of, work);
        if cubes.iter().all(|cube| cube.weight == Count::ONE) {
            assert_partition(&cubes, &problem, &solutions);
        }
    });
}

#[test]
fn the_weighted_cubes_of_shards_add_up() {
    for_all(
        600,
        symmetric_problems(4..10, 40),
        &[Technique::Symmetry, Technique::WholeOrbit],
        |drawn, work| {
            let Some(solutions) = oracle(&drawn.problem) else { return };
            let weighed = |cube: &Cube| {
                let inside =
                    solutions.iter().filter(|solution| holds(cube, &drawn.problem, solution)).count();
                inside as u64 * cube.weight.to_u64().unwrap()
            };
            assert_eq!(cut(&drawn.problem, 2, work).iter().map(weighed).sum::<u64>(), solutions.len() as u64);
        },
    );
}

/// Two cursors take turns, one on the problem as given and one on what presolve leaves of it.
#[test]
fn any_cursor_can_split_the_cubes_of_any_other() {
    let cases =
        (problems(4..14, 10..30, 3), 1..5_usize, 0..3_u64, proptest::collection::vec(0..1000_usize, 1..30));
    for_all(
        600,
        cases,
        &[Technique::Cubes, Technique::WideFork, Technique::Grouping],
        |(Drawn(problem), widest, seed, picks), work| {
            let (index, signals) = (Index::new(&problem), Signals::default());
            let (mut given, run) = (State::new(&index), &mut Run::new(&signals, None));
            let mut probed = given.clone();
            let (Some(solutions), Ok(Status::Open)) = (oracle(&problem), probe(&mut probed, 1000, run))
            else {
                return;
            };
            let (reduced, maps) = (residual(&probed), [Map::UNREDUCED, Map::of(&probed.trail)]);
            let reduced_index = Index::new(&reduced);
            let mut smaller = State::new(&reduced_index);
            smaller.adopt(Heuristic { seed, balances_sums: true, ..Heuristic::default() });
            if [given.propagate(run), smaller.propagate(run)] != [Ok(Status::Open); 2] {
                return;
            }
            let mut cursors = [Cursor::new(given, &maps[0], widest), Cursor::new(smaller, &maps[1], widest)];
            let mut cubes = vec![Cube::ROOT];
            for pick in picks {
                let (cursor, place) = (&mut cursors[pick % 2], pick / 2 % cubes.len());
                let inside =
                    solutions.iter().filter(|solution| holds(&cubes[place], &problem, solution)).count();
                match cursor.assume(&cubes[place], run).unwrap() {
                    Status::Conflict => assert_eq!(inside, 0),
                    Status::Solved => assert_eq!(inside, 1),
                    Status::Open => {
                        assert_eq!(oracle(&residual(&cursor.state)).unwrap().len(), inside);
                        let parts = cursor.split(&cubes.swap_remove(place), [0.0, 0.01, 0.1][pick % 3], run);
                        cubes.extend(parts);
                    }
                }
            }
            assert_partition(&cubes, &problem, &solutions);
            assert!((cubes.iter().map(|cube| cube.share).sum::<f64>() - 1.0).abs() < 1e-9);
            work.absorb(&run.work);
        },
    );
}
