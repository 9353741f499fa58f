//! Certificates of random problems, checked by VeriPB.
//!
//! The checker is the command that `VERIPB` names, or else `veripb` if that is installed. Without either, only the verdicts are
//! held to brute force. `.ci/certificates` installs it.

use std::cell::RefCell;
use std::io::ErrorKind::NotFound;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use itertools::Itertools;
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Approach, Destination, write_by};
use crate::error::ErrorKind;
use crate::problem::{Assumptions, Problem, Proof};
use crate::scramble::noise;
use crate::solver::{Settings, Stop, Tuning};
use crate::testing::{
    Drawn, cages, colourings, for_all, oracle, pigeons, plans, priced, problems, symmetric_problems,
};

/// Short turns and large shares let small problems reach every method.
fn approach(seed: u64) -> Approach {
    let pick = |place, values: &[f64]| values[noise(seed, place) as usize % values.len()];
    Approach {
        favours_tree: noise(seed, 0).is_multiple_of(3),
        first_steps_per_entry: pick(1, &[0.0, 0.0, 1.0, 30.0]),
        share_for_symmetry: pick(2, &[0.0, 1e3, 1e5, 1e5]),
        share_for_weights: pick(3, &[0.0, 0.0, 0.0, 100.0]),
    }
}

/// A proof that the checker has accepted, or `None` if there is a solution. The seed chooses among the methods.
pub fn certified(
    problem: &Problem,
    weights: Option<&Proof>,
    settings: &Settings,
    seed: u64,
) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let [formula, path] = ["formula.opb", "proof.pbp"].map(|name| folder.path().join(name));
    if let Err(error) =
        write_by(approach(seed), problem, weights, settings, &Destination::new(&path).unwrap())
    {
        assert_eq!(error.kind(), ErrorKind::WrongAnswer, "{error}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0, "a file is left");
        return None;
    }
    let proof = fs::read_to_string(&path).unwrap();
    assert!(proof.ends_with("end pseudo-Boolean proof;\n"));

    fs::write(&formula, problem.assuming(settings.assumptions).to_opb()).unwrap();
    let named = env::var_os("VERIPB");
    let mut checker = Command::new(named.as_deref().unwrap_or("veripb".as_ref()));
    let output = match checker.arg("--force-checked-deletion").args([formula, path]).output() {
        Err(error) if error.kind() == NotFound && named.is_none() => return Some(proof),
        output => output.unwrap(),
    };
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let verdict =
        if problem.has_costs() { "VERIFIED BOUNDS INF <= obj <= INF" } else { "VERIFIED UNSATISFIABLE" };
    assert!(output.status.success() && said.contains(verdict), "{said}\n{proof}");
    Some(proof)
}

/// Holds the verdicts to brute force. One case in fifty must have a line with each of the `steps`: its rule, and some of its text.
#[track_caller]
fn assert_certifies(
    cases: u32,
    family: impl Strategy<Value = Problem>,
    steps: &[(&str, &str)],
    is_hardened: bool,
) {
    let proofs = RefCell::new(Vec::new());
    for_all(
        cases,
        (family.prop_map(Drawn), any::<u64>(), 1..3_u64),
        &[],
        |(Drawn(problem), seed, patience), _| {
            let Some(mut solutions) = oracle(&problem) else { return };
            let mut assumptions = Assumptions::new();
            // Without one option of each solution, a problem is only just impossible.
            while let Some(last) = solutions.last().filter(|last| is_hardened && !last.is_empty()) {
                let option = last[noise(seed, solutions.len()) as usize % last.len()];
                assumptions = assumptions.without(option);
                solutions.retain(|solution| !solution.contains(&option));
            }
            let tuning = &Tuning { conflicts_before_restarting: patience, ..Tuning::DEFAULT };
            let settings = Settings { assumptions: &assumptions, tuning, ..Settings::on_threads(1) };
            let proof = certified(&problem, None, &settings, seed);
            assert_eq!(proof.is_some(), solutions.is_empty());
            proofs.borrow_mut().extend(proof);
        },
    );
    for (rule, text) in steps {
        let has_step =
            |proof: &&String| proof.lines().any(|line| line.starts_with(rule) && line.contains(text));
        let times = proofs.borrow().iter().filter(has_step).count();
        assert!(50 * times >= cases as usize, "`{rule}` with `{text}` is in {times} of {cases} cases");
    }
}

#[test]
fn problems_with_every_feature_are_certified() {
    let family = problems(8..18, 30..60, 3).prop_map(|Drawn(problem)| problem);
    assert_certifies(300, family, &[("rup", "~x"), ("pol", "+")], true);
}

#[test]
fn sums_are_certified() {
    assert_certifies(300, cages().prop_map(|Drawn(problem)| problem), &[("pol", " 12 *")], true);
}

#[test]
fn branching_by_symmetry_loses_no_solution_and_is_certified() {
    let family = symmetric_problems(5..10, 44).prop_map(|drawn| drawn.problem);
    assert_certifies(1500, family, &[("red", ":")], false);
}

#[test]
fn long_searches_forget_clauses_and_keep_costs() {
    let family = prop_oneof![
        vec(weighted(0.55), 120).prop_map(|edges| colourings(16, 4, &edges)),
        vec(weighted(0.9), 42).prop_map(|perches| pigeons(7, 6, &perches)),
    ];
    let costs = prop::option::weighted(0.3, vec(-1..2_i64, 1..5));
    let family = (family, costs)
        .prop_map(|(problem, costs)| costs.map_or(problem.clone(), |costs| priced(&problem, &costs)));
    assert_certifies(
        200,
        family,
        &[("red", ":"), ("delc", "subproof"), ("del", "id"), ("conclusion", "INF")],
        false,
    );
}

/// Each item is a cell of a torus, and the options are all the shifts of a few shapes, which may colour other cells.
fn tori() -> impl Strategy<Value = Problem> {
    let shape = (vec((0..5_usize, 0..5_usize), 3), prop::option::of((0..5_usize, 0..3_usize)));
    (2..5_usize, 3..6_usize, 1..3_u32, vec(shape, 1..4)).prop_map(|(rows, columns, times, shapes)| {
        let cells = (0..rows).cartesian_product(0..columns).collect_vec();
        let names =
            |prefix: &str| cells.iter().map(|(row, column)| format!("{prefix}{row}.{column}")).join(" ");
        let options = shapes.iter().cartesian_product(&cells).map(|((shape, colour), (row, column))| {
            let cell =
                |down: usize, right: usize| format!("{}.{}", (row + down) % rows, (column + right) % columns);
            let covered = shape.iter().map(|&(down, right)| format!("c{}", cell(down, right))).unique();
            covered.chain(colour.map(|(right, colour)| format!("s{}:{colour}", cell(0, right)))).join(" ")
        });
        format!("{} | {}\n{}", names(&format!("{times}|c")), names("s"), { options }.join("\n"))
            .parse()
            .unwrap()
    })
}

#[test]
fn symmetries_move_colours_and_weights_are_divided() {
    assert_certifies(500, tori(), &[("red", ":"), ("pol", " d;")], false);
}

#[test]
fn weights_are_the_whole_proof_under_assumptions_too() {
    // With the fourth in and the fifth out, three people are to be in pairs, and amounts of a half to make a quarter.
    let texts = [
        "A B C D\nA B\nB C\nA C\nD\nA\n",
        "0:3|A D | | 1.25|t\nA t:0.5\nA t:-0.5\nA t:1.5\nD t:0.5\nA t:0.25\nA t:1\nA t:-1\n",
    ];
    for text in texts {
        let problem: Problem = text.parse().unwrap();
        let options = problem.options().collect_vec();
        let assumptions = Assumptions::new().with(options[3]).without(options[4]);
        let solver = Settings::on_threads(1).solver(&problem).assuming(&assumptions).prove(true);
        let proof = certified(&problem, solver.count().proof(), &solver.settings, 0).unwrap();
        assert_eq!((proof.matches(" d;").count(), proof.matches("rup").count()), (2, 1), "{proof}");
    }
}

#[test]
fn hours_and_counts_are_certified() {
    assert_certifies(300, plans().prop_map(|Drawn(problem)| problem), &[("pol", " d;")], true);
}

#[test]
fn a_shortage_that_takes_rounding_is_certified_by_cuts() {
    // Each of three people works 35 hours or more, with at most one long shift. That takes five shifts, and there are 14.
    let items = (0..3).map(|person| format!("0:1|long{person}")).join(" ");
    let sums = (0..3).map(|person| format!("35:60|hours{person}")).join(" ");
    let shifts = (0..3).map(|person| {
        format!("shifts hours{person}:8\n").repeat(6)
            + &format!("shifts long{person} hours{person}:10\n").repeat(2)
    });
    let problem: Problem =
        format!("0:14|shifts {items} | | {sums}\n{}", { shifts }.join("")).parse().unwrap();
    let seed = (0..).find(|&seed| approach(seed).share_for_weights > 0.0).unwrap();
    let proof = certified(&problem, None, &Settings::on_threads(1), seed).unwrap();
    assert!(proof.matches(" 8 d;").count() >= 3, "{proof}");
}

#[test]
fn a_search_that_is_stopped_leaves_no_file() {
    // Without symmetry and weights, no search of these will ever end.
    let problem = pigeons(31, 30, &[true; 31 * 30]);
    let approach = Approach { share_for_symmetry: 0.0, share_for_weights: 0.0, ..Approach::DEFAULT };
    let settings = Settings { time_limit: Some(Duration::from_millis(200)), ..Settings::on_threads(1) };
    let folder = tempfile::tempdir().unwrap();
    let destination = Destination::new(&folder.path().join("proof.pbp")).unwrap();
    let error = write_by(approach, &problem, None, &settings, &destination).unwrap_err();
    assert_eq!((error.stop(), fs::read_dir(&folder).unwrap().count()), (Some(Stop::TimeLimit), 0));
}
