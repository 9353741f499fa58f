//! Boards on every engine, against brute force with the rule checker.

use itertools::Itertools;
use proptest::prelude::*;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::generate::layout;
use super::*;
use crate::engine::Signals;
use crate::explain::{Conclusion, explain};
use crate::kinds::Kind;
use crate::kinds::random::random;
use crate::kinds::tests::{classes, solutions};
use crate::testing::seeded;
use crate::{Count, Engine, Solver};

/// Every way to put any pips and any pairing on the cells, sifted by the checker.
fn brute_force(board: &Board, free: &[Cell], laid: &mut Vec<Placement>, found: &mut Vec<Vec<Placement>>) {
    let Some((&cell, rest)) = free.split_first() else {
        return found.extend(board.check(laid).is_ok().then(|| laid.clone()));
    };
    let pips = |cell| board.given(cell).map_or(0..=board.highest_pips(), |pips| pips..=pips);
    for &mate in rest.iter().filter(|mate| mate.touches(cell)) {
        for (one, other) in pips(cell).cartesian_product(pips(mate)) {
            laid.push(Placement::new([cell, mate], [one, other]));
            brute_force(
                board,
                &rest.iter().copied().filter(|&other| other != mate).collect_vec(),
                laid,
                found,
            );
            laid.pop();
        }
    }
}

fn assert_engines_match_brute_force(board: &Board) {
    let mut wanted = Vec::new();
    brute_force(board, &board.cells().collect_vec(), &mut Vec::new(), &mut wanted);
    wanted.sort();
    for &engine in Engine::ALL {
        let solver = Solver::new(board).engine(engine).threads(1);
        let mut found = solutions(&solver);
        found.sort();
        assert_eq!(found, wanted, "{engine} on {board:?}");
        assert_eq!(solver.count().total(), Some(&Count::from(wanted.len() as u64)), "{engine} on {board:?}");
    }
    let of_split_2 = crate::LongCount::new().split(crate::Split::V2).run(&Solver::new(board)).unwrap().0;
    assert_eq!(of_split_2.total(), Some(&Count::from(wanted.len() as u64)), "{board:?}");
    assert!(wanted.is_empty() || board.why_unsolvable().is_none());
    let reread: crate::Problem = board.encode().problem().to_string().parse().unwrap();
    assert_eq!(Solver::new(&reread).count().total(), Some(&Count::from(wanted.len() as u64)), "{board:?}");
}

fn random_board(seed: u64) -> Board {
    let random = &mut random(seed, 0);
    let (rows, columns) = *[(2, 2), (2, 3), (3, 2), (1, 4), (3, 3)].choose(random).unwrap();
    let mut cells =
        (0..rows).cartesian_product(0..columns).map(|(row, column)| Cell::new(row, column)).collect_vec();
    let mut builder = Board::builder(rows, columns);
    while cells.len() > 6 {
        builder = builder.hole(cells.remove(random.random_range(0..cells.len())));
    }
    let spare = random.random_range(0..3);
    builder = builder.bones(
        (0..cells.len() / 2 + spare).map(|_| Bone::new(random.random_range(0..3), random.random_range(0..3))),
    );
    if spare > 0 {
        builder = builder.allow_spare_bones();
    }
    builder = match random.random_range(0..10) {
        0 => builder.tiling(Tiling::Vertical),
        1 => builder.tiling(Tiling::Horizontal),
        2 => builder.given(cells[1], 1),
        3 if cells[0].touches(cells[1]) => builder.placed(Placement::new([cells[1], cells[0]], [0, 1])),
        4 | 5 => builder.matching_ends(),
        _ => builder,
    };
    for _ in 0..random.random_range(0..4) {
        let (size, target) = (random.random_range(1..4), random.random_range(-1..5));
        let rules = [
            Rule::Sum(target),
            Rule::Less(target),
            Rule::Greater(target),
            Rule::Equal,
            Rule::Different,
            Rule::SharedSum(0),
            Rule::SharedSum(0),
        ];
        builder = builder.region(cells.iter().copied().sample(random, size), *rules.choose(random).unwrap());
    }
    builder.build().unwrap()
}

fn assert_matrix_is_explained(board: &Board) {
    let mut is_solved = false;
    let conclusion = explain(&Solver::new(board.encode().problem()), &[], |step| {
        is_solved = !step.is_contradiction();
        Ok(())
    });
    assert_eq!(is_solved, matches!(conclusion.unwrap(), Conclusion::Solved), "{board:?}");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn boards_with_rules_match_brute_force(seed: u64) {
        let board = random_board(seed);
        assert_engines_match_brute_force(&board);
        assert_matrix_is_explained(&board);
        classes(&board, |bones| board.check(bones).is_ok());
    }

    #[test]
    fn layouts_match_brute_force(seed: u64, top in 1..4_u8, swapped in 0..12_usize) {
        let board = layout(top.max(2), None, &mut random(seed, 0), &Signals::default()).unwrap().unwrap();
        let mut pips = board.cells().filter_map(|cell| board.given(cell)).collect_vec();
        pips.swap(0, swapped);
        assert_engines_match_brute_force(&Board::layout(&pips.chunks(board.columns()).collect_vec()).unwrap());
    }
}

#[test]
fn the_motions_are_those_that_keep_the_board() {
    let square = |side| MagicSquare::new(side).sum(5);
    let magic = square(4).board().unwrap();
    assert_eq!(classes(&magic, |bones| magic.check(bones).is_ok()), (8, 122));

    let cell = |place: usize| Cell::new(place / 2, place % 2);
    let two_by_two = || Board::builder(2, 2).set(2).allow_spare_bones();
    let ruled = |rules: &[(&[usize], Rule)]| {
        let add = |builder: BoardBuilder, &(cells, rule): &(&[usize], _)| {
            builder.region(cells.iter().copied().map(cell), rule)
        };
        rules.iter().fold(two_by_two(), add).build()
    };
    let (top, bottom, left, right): (&[_], &[_], &[_], &[_]) = (&[0, 1], &[2, 3], &[0, 2], &[1, 3]);
    let [first, second, third, fourth] = [0, 1, 2, 7].map(Rule::SharedSum);
    for (board, wanted) in [
        (square(4).tiling(Tiling::Vertical).board(), 4),
        (square(3).board(), 2),
        (MagicSquare::new(2).board(), 8),
        (Board::layout(&[[0, 0, 1], [0, 1, 1]]), 1),
        (Board::layout(&[[0, 0, 0], [1, 1, 1]]), 2),
        (Board::builder(2, 3).set(1).build(), 4),
        (Board::builder(2, 3).set(2).allow_spare_bones().hole(cell(0)).hole(cell(2)).build(), 8),
        (two_by_two().given(cell(0), 1).build(), 2),
        (two_by_two().placed(Placement::new([cell(0), cell(1)], [1, 1])).build(), 2),
        (two_by_two().placed(Placement::new([cell(0), cell(1)], [1, 2])).build(), 1),
        (ruled(&[(top, Rule::Sum(2)), (bottom, Rule::Sum(2)), (top, Rule::Sum(2))]), 4),
        (ruled(&[(top, Rule::Sum(2)), (bottom, Rule::Sum(3))]), 2),
        (ruled(&[(top, Rule::Equal), (left, Rule::Different)]), 1),
        (ruled(&[(top, fourth), (left, first), (bottom, fourth), (right, first)]), 8),
        (ruled(&[(top, first), (left, first), (bottom, second), (right, second)]), 4),
        (
            ruled(
                &[top, bottom, left, right]
                    .repeat(2)
                    .into_iter()
                    .zip([first, first, fourth, fourth, third, third, second, second])
                    .collect_vec(),
            ),
            8,
        ),
    ] {
        let board = board.unwrap();
        assert_eq!(classes(&board, |bones| board.check(bones).is_ok()).0, wanted, "{board:?}");
    }
}

#[test]
fn the_staged_count_agrees_with_the_plain_engines() {
    let squares = [
        (2, 6, None),
        (4, 3, None),
        (4, 4, None),
        (4, 6, Some(5)),
        (4, 6, Some(8)),
        (4, 7, Some(6)),
        (4, 8, Some(27)),
    ];
    for ((side, top, sum), diagonals, tiling) in
        itertools::iproduct!(squares, [true, false], [Tiling::Vertical, Tiling::Horizontal])
    {
        let board =
            MagicSquare { sum, ..MagicSquare::new(side).set(top).tiling(tiling).diagonals(diagonals) }
                .board()
                .unwrap();
        let (staged, plain) = (Solver::new(&board).count(), Solver::new(&board).engine(Engine::Bits).count());
        assert_eq!((staged.method(), staged.total()), ("stages", plain.total()), "{:?}", board.square);
    }
}

#[test]
fn impossible_boards_say_why() {
    let reason = |board: Board| board.why_unsolvable().unwrap();
    assert_eq!(
        reason(MagicSquare::new(6).sum(12).board().unwrap()),
        "12 a line needs 72 pips; the 18 lightest bones carry 76"
    );
    assert_eq!(reason(MagicSquare::new(8).board().unwrap()), "64 cells take 32 bones, but the set has 28");
    assert_eq!(
        reason(Board::layout(&[[0, 0, 0], [0, 1, 1]]).unwrap()),
        "the board shows four 0s, but the set has three"
    );
    assert_eq!(reason(Board::layout(&[[0, 1, 0], [1, 0, 1]]).unwrap()), "0-0 fits nowhere");
    assert!(
        reason(MagicSquare::new(5).tiling(Tiling::Vertical).board().unwrap())
            .contains("odd run of cells that ends at r5c1")
    );
    let mutilated =
        Board::builder(8, 8).set(9).allow_spare_bones().hole(Cell::new(0, 0)).hole(Cell::new(7, 7));
    assert!(reason(mutilated.build().unwrap()).contains("30 cells of one and 32 of the other"));
}
