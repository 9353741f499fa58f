//! Merged cubes must stand for each solution once, wherever the merging ends.

use proptest::sample::select;

use super::*;
use crate::count::Count;
use crate::engine::{Signals, Work};
use crate::presolve::symmetry::Graph;
use crate::problem::OptionId;
use crate::solver::{Settings, Tuning};
use crate::split::Decision;
use crate::testing::designs::{latin_squares, triple_systems};
use crate::testing::{Drawn, for_all, oracle, problems, symmetric_problems};

fn cubes(problem: &Problem, likeness: Likeness, allowance: Allowance, work: &mut Work) -> Vec<Cube> {
    let (index, signals) = (Index::new(problem), Signals::default());
    let run = &mut Run::new(&signals, None);
    let levels = Levels::new(&index, likeness, allowance, run).unwrap();
    let cubes = levels.map_or(vec![Cube::ROOT], |levels| levels.finish(run).unwrap());
    work.absorb(&run.work);
    cubes
}

fn assert_cubes_add_up(problem: &Problem, most: u64, work: &mut Work) {
    let Some(solutions) = oracle(problem) else { return };
    let holds = |cube: &Cube, solution: &[OptionId]| {
        cube.decisions.iter().all(|decision| match decision {
            Decision::Take { option, .. } => solution.contains(option),
            Decision::LeaveOut { item, options } => !solution
                .iter()
                .any(|&option| options.contains(&option) && problem.items_of(option).contains(item)),
        })
    };
    for likeness in [Likeness::Residual, Likeness::Image(&Graph::whole(problem))] {
        let allowance = Allowance { steps: 1e15, looks: 0.0, most, threads: 1 };
        let found = cubes(problem, likeness, allowance, work);
        let weights = found.iter().flat_map(|cube| {
            solutions.iter().filter(|solution| holds(cube, solution)).map(|_| cube.weight.clone())
        });
        assert_eq!(Count::sum(weights), (solutions.len() as u64).into());
        assert_eq!(
            cubes(problem, likeness, Allowance { threads: 2, ..allowance }, work),
            found,
            "on more threads"
        );
    }
}

#[test]
fn merged_cubes_add_up() {
    let limits = || select(vec![3000, 30_000, 300_000, u64::MAX]);
    for_all(400, (symmetric_problems(4..10, 30), limits()), &[Technique::Merging], |(drawn, most), work| {
        assert_cubes_add_up(&drawn.problem, most, work);
    });
    // What is left of a problem without symmetry is often alike too.
    for_all(
        400,
        (problems(4..10, 10..26, 3), limits()),
        &[Technique::Merging],
        |(Drawn(problem), most), work| {
            assert_cubes_add_up(&problem, most, work);
        },
    );
}

#[test]
fn the_lines_of_a_design_are_found_in_its_bare_matrix() {
    for (problem, lines, items) in [(latin_squares(6), 36, 6), (triple_systems(9, 1), 9, 8)] {
        let (index, signals) = (Index::new(&problem), Signals::default());
        let (run, trail) = (&mut Run::new(&signals, None), crate::engine::sparse::Trail::new(&index));
        let found = Expander::new(&index, Likeness::Residual, run).unwrap().unwrap().lines(run).unwrap();
        assert_eq!(
            (0..lines).map(|line| found.open_items(line, &trail).count()).all_equal_value(),
            Ok(items)
        );
    }
}

#[test]
fn a_long_count_with_a_large_group_merges_its_cubes() {
    let tuning = Tuning { share_for_symmetry: 1e9, shortest_trial: 0, longest_trial: 0, ..Tuning::DEFAULT };
    let problem = latin_squares(6);
    let report = Settings { tuning: &tuning, ..Settings::on_threads(2) }.solver(&problem).count();
    assert_eq!(report.total(), Some(&812_851_200.into()));
    assert!(report.work().reached(Technique::MergedCount));
}
