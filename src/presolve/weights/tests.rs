//! The finders of weights against the checker, and against trying every weighting.

use itertools::Itertools;

use super::Prover;
use crate::engine::Technique::{LinearProof, ModularProof};
use crate::engine::{Run, Signals, Work};
use crate::problem::{Problem, Proof};
use crate::testing::{Drawn, for_all, oracle, problems};

fn proof(problem: &Problem, work: &mut Work) -> Option<Proof> {
    let (signals, mut prover) = (Signals::default(), Prover::new(problem));
    let mut run = Run::new(&signals, None);
    // Short looks first, so that every finder is stopped and goes on.
    let proof = (4..22).find_map(|bits| prover.look(1 << bits, &mut run).unwrap());
    work.absorb(&run.work);
    proof
}

#[test]
fn every_proof_is_accepted_and_of_a_problem_without_solutions() {
    for_all(1500, problems(2..12, 2..16, 3), &[ModularProof, LinearProof], |Drawn(problem), work| {
        if let Some(proof) = proof(&problem, work) {
            assert_eq!(problem.check_proof(&proof), Ok(()));
            assert_eq!(oracle(&problem), Some(Vec::new()));
        }
    });
}

/// This also tests the checker: whatever it accepts must have no solution.
#[test]
fn small_weights_are_never_missed() {
    for_all(300, problems(2..5, 2..7, 3), &[ModularProof, LinearProof], |Drawn(problem), work| {
        let weighed = problem.primary_items().count() + problem.sums().len();
        let weightings = std::iter::repeat_n(-1..=2, weighed).multi_cartesian_product();
        let mut proofs = weightings.cartesian_product([0, 2, 3, 4]).map(|(weights, modulus)| {
            let items =
                problem.primary_items().zip(weights.iter().copied()).filter(|&(_, weight)| weight != 0);
            let sums = problem.sums().zip(weights.iter().rev().copied()).filter(|&(_, weight)| weight != 0);
            Proof { modulus, items: items.collect(), sums: sums.collect(), assumptions: Default::default() }
        });
        if proofs.any(|proof| problem.check_proof(&proof).is_ok()) {
            assert_eq!(oracle(&problem), Some(Vec::new()));
            assert!(proof(&problem, work).is_some());
        }
    });
}

#[test]
fn the_least_modulus_is_preferred_and_none_at_all_where_that_will_do() {
    let told = |text: &str| {
        let proof = proof(&text.parse().unwrap(), &mut Work::default()).unwrap();
        (proof.modulus(), proof.item_weights().map(|(_, weight)| weight.abs()).collect_vec())
    };
    assert_eq!(told("A B C\nA B\nB C\nA C"), (2, vec![1, 1, 1]));
    assert_eq!(told("A B C D\nA B C\nA B D\nA C D\nB C D"), (3, vec![1, 1, 1, 1]));
    assert_eq!(told("a b c | x y\na x\na y\nb x\nb y\nc x\nc y"), (0, vec![1; 5]));
    assert_eq!(told("0:9|A | | 20|t\nA t:7\nA t:35\nA t:-14").0, 7);
}

#[test]
fn the_checker_names_what_is_wrong() {
    let problem: Problem = "A B 0:1|C | x\nA B x:red\nA C\nx".parse().unwrap();
    let fault = |modulus, weights: [i64; 4]| {
        let items = problem.items().zip(weights).filter(|&(_, weight)| weight != 0).collect();
        problem
            .check_proof(&Proof { modulus, items, sums: Vec::new(), assumptions: Default::default() })
            .unwrap_err()
            .to_string()
    };
    assert_eq!(fault(1, [1, 1, 0, 0]), "the modulus must be 0, or above 1");
    assert_eq!(fault(0, [0, 0, 0, 1]), "`x` takes colours, so it can have no weight");
    assert_eq!(fault(0, [-1, 0, 0, 0]), "the options can weigh as little as -2, and the bounds allow -1");
    assert_eq!(fault(2, [1, 1, 1, 0]), "the bounds of `C` differ, so with a modulus it can have no weight");
    assert_eq!(fault(2, [1, 1, 0, 0]), "option 2 weighs 1, which is no multiple of 2");
    assert_eq!(
        fault(i64::MAX as u64, [i64::MAX, i64::MAX, 0, 0]),
        "a solution would weigh 18446744073709551614, and that is a multiple of 9223372036854775807 too"
    );
}
