//! A count may be stopped after any cube, stored, and resumed by any engine under any tuning.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::count::Count;
use crate::domino::{MagicSquare, Tiling};
use crate::engine::{Halt, Technique, Work};
use crate::problem::{ItemId, OptionId};
use crate::solver::{Engine, Tuning};
use crate::split::Backlog;
use crate::testing::{Drawn, assemblies, for_all, oracle, problems, symmetric_problems, tunings};

/// An engine, a tuning, the threads, and the cubes after which the run is stopped.
type Turn = (Engine, Tuning, usize, u32);

fn turns() -> impl Strategy<Value = Vec<Turn>> {
    vec((select(Engine::ALL), tunings(), 1..3_usize, 1..8_u32), 1..5)
}

/// The last turn runs to the end.
fn count_in_turns(
    stored: &Stored,
    job: &Job,
    mut snapshot: Snapshot,
    turns: &[Turn],
    work: &mut Work,
) -> Count {
    for (place, (engine, tuning, threads, cubes)) in turns.iter().enumerate() {
        let subject = match stored {
            _ if snapshot.is_complete() => Subject::Settled,
            Stored::Own(own) => Subject::Own(*own),
            Stored::Matrix(problem) => Subject::Matrix(problem),
        };
        let (backlog, seen) = (&Backlog::new(snapshot), AtomicU32::new(0));
        let save = || {
            if place + 1 < turns.len() && seen.fetch_add(1, Relaxed) >= *cubes {
                Err(Halt::Enough)
            } else {
                Ok(())
            }
        };
        let settings = Settings { engine: *engine, tuning, ..Settings::on_threads(*threads) };
        let report = Assignment::stored(job.shard(), backlog, &save).count(subject, &settings);
        work.absorb(report.work());
        let line = Checkpoint::new(job.clone(), &backlog.snapshot()).line();
        snapshot = resumed(&Checkpoint::read_all(&line).unwrap()[0], job, stored).unwrap();
        assert_eq!(report.found(), &snapshot.count);
    }
    assert!(snapshot.is_complete() && snapshot.remainder == 0);
    snapshot.count
}

fn total_of_shards(puzzle: &impl Model, split: Split, shards: &[Vec<Turn>], work: &mut Work) -> Count {
    let mut total = Count::ZERO;
    for (turns, number) in shards.iter().zip(1..) {
        let count = LongCount::new().split(split).shard(Shard::new(number, shards.len() as u64).unwrap());
        let opened = count.open(puzzle, &Settings::default()).unwrap();
        let cubes = opened.cut(&Signals::default(), 1).unwrap().unwrap().cubes;
        let start = Snapshot { cubes, ..Snapshot::default() };
        total += &count_in_turns(&opened.stored, &opened.journal.job, start, turns, work);
    }
    total
}

#[test]
fn shards_that_are_stopped_and_resumed_add_up() {
    use Technique::*;
    let cases = (
        problems(6..16, 16..40, 3),
        select(vec![Split::V1, Split::V2, Split::V3, Split::V3]),
        vec(turns(), 1..3),
    );
    let techniques = [Probing, Reduction, Frontier, CacheHit, Cubes, Resplit, WideFork];
    for_all(1000, cases, &techniques, |(Drawn(problem), split, shards), work| {
        let Some(wanted) = oracle(&problem) else { return };
        assert_eq!(total_of_shards(&problem, split, &shards, work), Count::from(wanted.len() as u64));
    });
}

#[test]
fn so_do_those_of_independent_parts() {
    let cases = (assemblies(), vec(turns(), 1..3), any::<bool>());
    for_all(
        1000,
        cases,
        &[Technique::Parts, Technique::Cubes],
        |(Drawn(problem), mut shards, is_auto), work| {
            let Some(wanted) = oracle(&problem) else { return };
            for (engine, tuning, ..) in shards.iter_mut().flatten().filter(|_| is_auto) {
                (*engine, tuning.quick_steps) = (Engine::Auto, 0);
            }
            assert_eq!(total_of_shards(&problem, Split::V3, &shards, work), Count::from(wanted.len() as u64));
        },
    );
}

#[test]
fn shards_and_checkpoints_keep_the_weights_of_symmetry() {
    let cases = (symmetric_problems(4..10, 40), select(vec![Split::V2, Split::V3]), vec(turns(), 1..4));
    for_all(1000, cases, &[Technique::Symmetry, Technique::Cubes], |(drawn, split, shards), work| {
        let Some(wanted) = oracle(&drawn.problem).filter(|solutions| solutions.len() < 300) else { return };
        assert_eq!(total_of_shards(&drawn.problem, split, &shards, work), Count::from(wanted.len() as u64));
    });
}

#[test]
fn the_stages_are_sharded_and_resumed_too() {
    let square =
        |diagonals| MagicSquare::new(4).set(4).tiling(Tiling::Vertical).diagonals(diagonals).board().unwrap();
    let boards =
        [false, true].map(square).map(|board| (Solver::new(&board).engine(Engine::Backtrack).count(), board));
    for_all(30, (0..2_usize, vec(turns(), 1..4)), &[], |(which, shards), work| {
        let (wanted, board) = &boards[which];
        assert_eq!(Some(&total_of_shards(board, Split::V3, &shards, work)), wanted.total());
    });
}

#[test]
fn a_cube_counts_as_often_as_it_weighs() {
    for_all(
        200,
        (problems(4..16, 10..34, 3), turns()),
        &[Technique::Cubes],
        |(Drawn(problem), turns), work| {
            let Some(wanted) = oracle(&problem) else { return };
            // A shard of two, so that no shortcut recounts the whole problem instead of the stored cube.
            let stored = Stored::of(&problem, Assumptions::none(), Split::V3);
            let job = Job::new(stored.hash(), Split::V3, Shard::new(1, 2).unwrap());
            let start =
                Snapshot { cubes: vec![Cube { weight: 7.into(), ..Cube::ROOT }], ..Snapshot::default() };
            assert_eq!(
                count_in_turns(&stored, &job, start, &turns, work),
                Count::from(7 * wanted.len() as u64)
            );
        },
    );
}

#[test]
fn the_digest_follows_the_cubes_their_weights_and_the_deal() {
    let cube = |option| Cube::ROOT.taking(ItemId::new(0), OptionId::new(option), 0.5);
    let cuts = [
        [(1, cube(0)), (2, cube(1))],
        [(2, cube(0)), (1, cube(1))],
        [(1, cube(0)), (2, cube(2))],
        [(1, cube(0)), (2, Cube { weight: 2.into(), ..cube(1) })],
    ];
    assert!(cuts.iter().map(|dealt| hash::of_cut(dealt)).all_unique());
}

/// Each turn is stopped at its so manyth save, and the next goes on from the text of the checkpoint.
fn record_of_classes(
    problem: &Problem,
    shard: Shard,
    first: &Tuning,
    turns: &[Turn],
    work: &mut Work,
) -> String {
    let classes = StoredClasses::new(problem);
    let job = Job::of_classes("any".to_owned(), shard);
    let mut journal =
        Journal::new(job, Snapshot { cubes: Vec::new(), ..Snapshot::default() }, None, Duration::ZERO);
    // All the shards must be cut under one tuning.
    let begin = |deal| {
        begin_classes(&journal, deal);
        Err(Halt::Enough)
    };
    let settings = Settings { tuning: first, ..Settings::on_threads(turns[0].2) };
    work.absorb(
        classes.count(shard, &journal.backlog, Some(&begin), &|| Ok(()), &settings).ok().unwrap().work(),
    );
    for (place, (engine, tuning, threads, saves)) in turns.iter().enumerate() {
        let job = journal.record().0.job;
        let line = Checkpoint::new(job.clone(), &journal.backlog.snapshot()).line();
        journal = Journal::new(
            job.clone(),
            Checkpoint::read_all(&line).unwrap()[0].snapshot().unwrap(),
            None,
            Duration::ZERO,
        );
        journal.begin(job.cut, Vec::new());
        let seen = AtomicU32::new(0);
        let save = || {
            if place + 1 < turns.len() && seen.fetch_add(1, Relaxed) >= *saves {
                Err(Halt::Enough)
            } else {
                Ok(())
            }
        };
        let settings = Settings { engine: *engine, tuning, ..Settings::on_threads(*threads) };
        work.absorb(classes.count(shard, &journal.backlog, None, &save, &settings).ok().unwrap().work());
    }
    journal.record().to_string()
}

#[test]
fn shards_of_classes_that_are_stopped_and_resumed_add_up() {
    use Technique::*;
    let cases = (symmetric_problems(3..6, 26), tunings(), vec(turns(), 1..4));
    for_all(
        400,
        cases,
        &[Stabiliser, Quotient, Conjugacy, Merging, Cubes],
        |(drawn, tuning, shards), work| {
            let Some(solutions) = oracle(&drawn.problem).filter(|solutions| solutions.len() < 80) else {
                return;
            };
            let ((_, class_of), mut merge) = (drawn.classes(), Merge::new());
            for (turns, number) in shards.iter().zip(1..) {
                let shard = Shard::new(number, shards.len() as u64).unwrap();
                merge.add("a job", &record_of_classes(&drawn.problem, shard, &tuning, turns, work)).unwrap();
            }
            let classes = solutions.iter().map(|solution| class_of(solution)).unique().count();
            assert_eq!(merge.total(), Ok(Count::from(classes as u64)));
        },
    );
}

#[test]
fn shards_that_leave_a_fraction_of_a_class_are_refused() {
    let job = Job::of_classes("any".to_owned(), Shard::WHOLE);
    let mut merge = Merge::new();
    let record = records::ShardResult { job, complete: true, count: 13.into(), symmetries: Some(6.into()) };
    merge.add("a job", &record.line()).unwrap();
    assert!(merge.total().unwrap_err().message().contains("whole number of classes"));
}
