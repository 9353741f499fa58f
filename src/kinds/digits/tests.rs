//! Random grids under random rules, against trying every way to fill them.

use std::cell::RefCell;
use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::encode::{Addend, Meaning};
use super::{Cell, Grid, Placement, Rule};
use crate::geometry::motion::Motion;
use crate::kinds::tests::solutions;
use crate::kinds::{Encodes, Kind};
use crate::problem::ProblemBuilder;
use crate::testing::for_all;
use crate::text::vocabulary::Vocabulary;
use crate::{Engine, Solver, geometry};

/// The rule of this number that the planted digits keep, if it has a target, or else nearly.
fn rule(number: u8, digits: &[i64], miss: i64) -> Rule {
    let (total, largest) = (digits.iter().sum::<i64>(), *digits.iter().max().unwrap());
    let product = digits.iter().product::<i64>();
    match number {
        0 | 1 => Rule::Sum(total + miss),
        2 => Rule::Less(total + 1),
        3 => Rule::Greater(total - 1),
        4 | 5 => Rule::Product(product + miss),
        6 => Rule::Difference(2 * largest - total + miss),
        7 => Rule::Quotient((largest * largest).checked_div(product).unwrap_or(miss)),
        8 => Rule::Equal,
        9 => Rule::OneToN,
        10 => Rule::Increasing,
        11 => Rule::Apart,
        12 | 13 => Rule::SharedSum(number.into()),
        _ => Rule::Different,
    }
}

/// Regions are rows, columns, the whole grid or any cells. With `is_mirrored`, each has its mirror image too.
fn grids() -> impl Strategy<Value = Grid> {
    let region = (0..6_u8, vec(any::<Index>(), 1..5), 0..17_u8, prop_oneof![8 => Just(0), 1 => -2..3_i64]);
    let sizes = prop::sample::select(vec![
        (1, 3, 7),
        (2, 2, 4),
        (2, 2, 6),
        (2, 3, 3),
        (2, 3, 4),
        (3, 3, 2),
        (1, 3, 1),
    ]);
    (sizes, 0..3_u8, vec((any::<Index>(), 0..12_u8), 9), vec(region, 0..4), any::<bool>()).prop_map(
        |((rows, columns, digits), lowest, planted, regions, is_mirrored)| {
            let digit =
                |cell: Cell| lowest + planted[cell.row() * columns + cell.column()].0.index(digits) as u8;
            let all = (0..rows)
                .cartesian_product(0..columns)
                .map(|(row, column)| Cell::new(row, column))
                .collect_vec();
            let givens = all.iter().zip(&planted).filter(|(_, (_, chance))| *chance == 0);
            let builder = Grid::builder(rows, columns, lowest..=lowest + digits as u8 - 1);
            let mut builder = givens.fold(builder, |builder, (&cell, _)| builder.given(cell, digit(cell)));
            for (shape, picks, number, miss) in regions {
                let first = *picks[0].get(&all);
                let cells = match shape {
                    0 => all.iter().copied().filter(|cell| cell.row() == first.row()).collect(),
                    1 => all.iter().copied().filter(|cell| cell.column() == first.column()).collect(),
                    2 => all.clone(),
                    _ => picks.iter().map(|pick| *pick.get(&all)).unique().collect_vec(),
                };
                let rule = rule(number, &cells.iter().map(|&cell| digit(cell).into()).collect_vec(), miss);
                if is_mirrored {
                    builder = builder.region(
                        cells.iter().map(|cell| Cell::new(cell.row(), columns - 1 - cell.column())),
                        rule,
                    );
                }
                builder = builder.region(cells, rule);
            }
            builder.build().unwrap()
        },
    )
}

fn brute_force(grid: &Grid) -> Vec<Vec<Placement>> {
    let fillings = grid
        .frame
        .cells()
        .map(|cell| grid.frame.digits.clone().map(move |digit| Placement::new(cell, digit)));
    fillings.multi_cartesian_product().filter(|digits| grid.check(digits).is_ok()).collect()
}

fn assert_engines_find(grid: &Grid, wanted: &[Vec<Placement>]) {
    for &engine in Engine::ALL {
        let solver = Solver::new(grid).engine(engine).threads(1);
        assert_eq!(solutions(&solver).into_iter().sorted().collect_vec(), wanted, "{engine}");
        assert_eq!(solver.count().total(), Some(&(wanted.len() as u64).into()), "{engine}");
    }
}

#[test]
fn every_engine_finds_what_the_checker_accepts() {
    let tables = RefCell::new(BTreeSet::new());
    for_all(600, grids(), &[], |grid, _| {
        let wanted = brute_force(&grid);
        assert_engines_find(&grid, &wanted);
        assert!(grid.why_unsolvable().is_none() || wanted.is_empty());
        let encoding = grid.encoding();
        for solution in wanted.iter().take(3) {
            assert_eq!(encoding.problem().check(&encoding.all_options(solution)), Ok(()));
        }
        assert!(grid.text(None, true).contains('│') && grid.figure(None, "").into_svg().contains("<path"));
        tables
            .borrow_mut()
            .extend(grid.frame.regions.iter().filter_map(|region| Some(region.table.as_ref()?.is_of_sets)));
    });
    assert_eq!(tables.into_inner().len(), 2);
}

#[test]
fn classes_are_under_the_motions_that_keep_the_solutions() {
    let reduced = RefCell::new(0);
    for_all(300, grids(), &[], |grid, _| {
        let (all, report) = (brute_force(&grid), Solver::new(&grid).threads(1).distinct(true).count());
        let around = geometry::cuboid::Cuboid::around(grid.frame.cells().map(Cell::point));
        let moved = |digits: &[Placement], motion: Motion| {
            let image =
                |own: &Placement| Placement::new(Cell::at(motion.image(own.cell.point(), around)), own.digit);
            digits.iter().map(image).sorted().collect_vec()
        };
        let motions = Motion::in_plane().filter(|motion| motion.keeps(around));
        let motions = motions
            .filter(|&motion| all.iter().all(|digits| all.binary_search(&moved(digits, motion)).is_ok()))
            .collect_vec();
        let fewest = all
            .iter()
            .map(|digits| motions.iter().map(|&motion| moved(digits, motion)).min())
            .unique()
            .count();
        // Rules that differ may happen to have symmetric solutions, and then there are more classes.
        let classes = report.total().unwrap().to_u64().unwrap() as usize;
        assert!((fewest..=all.len()).contains(&classes));
        assert_eq!(solutions(&Solver::new(&grid).threads(1).distinct(true)).len(), classes);
        *reduced.borrow_mut() += usize::from(classes == fewest && classes < all.len());
    });
    assert!(reduced.into_inner() > 50);
}

#[test]
fn cages_too_long_for_a_table_become_sums() {
    let cells = (0..5).map(|column| Cell::new(0, column)).collect_vec();
    for (lowest, rules) in [
        (1, vec![Rule::Sum(18)]),
        (1, vec![Rule::Product(720), Rule::Greater(0)]),
        (0, vec![Rule::Product(0), Rule::Less(12)]),
        (0, vec![Rule::Product(720)]),
    ] {
        let builder = Grid::builder(1, 5, lowest..=9).given(cells[0], 2);
        let grid =
            rules.iter().fold(builder, |builder, &rule| builder.region(cells.clone(), rule)).build().unwrap();
        let encoding = grid.encode(ProblemBuilder::nameless()).encoding;
        let has_factors = encoding.sums.iter().any(|(_, addend)| matches!(addend, Addend::Factors(_)));
        assert!(!encoding.items.iter().any(|item| matches!(item, Meaning::Combination(_))), "{rules:?}");
        assert_eq!(has_factors, rules.contains(&Rule::Product(720)));
        assert_engines_find(&grid, &brute_force(&grid));
    }
}

#[test]
fn a_magic_squares_sum_is_implied() {
    let square = |side: usize, lowest: u8| {
        let line = |cell: &dyn Fn(usize) -> Cell| (0..side).map(cell).collect_vec();
        let lines =
            (0..side).flat_map(|at| [line(&|step| Cell::new(at, step)), line(&|step| Cell::new(step, at))]);
        let lines = lines
            .chain([line(&|step| Cell::new(step, step)), line(&|step| Cell::new(step, side - 1 - step))])
            .collect_vec();
        let builder = Grid::builder(side, side, lowest..=lowest + (side * side - 1) as u8);
        let builder = builder.region(lines.concat().into_iter().unique(), Rule::Different);
        lines
            .into_iter()
            .fold(builder, |builder, cells| builder.region(cells, Rule::SharedSum(0)))
            .build()
            .unwrap()
    };
    for (side, lowest, classes) in [(2, 1, 0), (3, 1, 1), (3, 5, 1), (4, 1, 880)] {
        let grid = square(side, lowest);
        assert!(grid.frame.shared_sums.is_empty());
        assert_eq!(Solver::new(&grid).distinct(true).count().total(), Some(&classes.into()));
    }
}
