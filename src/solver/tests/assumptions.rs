//! Questions under assumptions against the solutions that keep them.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;

fn picks() -> impl Strategy<Value = Vec<(Index, bool)>> {
    vec((any::<Index>(), any::<bool>()), 1..4)
}

fn assumed(problem: &Problem, picks: &[(Index, bool)]) -> Assumptions {
    picks.iter().fold(Assumptions::new(), |assumptions, (index, is_in)| {
        let option = OptionId::new(index.index(problem.options().len() + 1));
        if *is_in { assumptions.with(option) } else { assumptions.without(option) }
    })
}

fn keeping(problem: &Problem, assumptions: &Assumptions) -> Option<Vec<Vec<OptionId>>> {
    let keeps = |solution: &Vec<OptionId>| assumptions.check(|option| solution.contains(&option)).is_ok();
    Some(oracle(problem)?.into_iter().filter(keeps).collect())
}

#[test]
fn assumptions_keep_just_their_solutions_under_any_seed() {
    let cases = (problems(4..12, 8..28, 3), picks(), tunings(), any::<Option<u64>>());
    for_all(500, cases, &[LinearProof], |(Drawn(problem), picks, tuning, seed), work| {
        let assumptions = &assumed(&problem, &picks);
        let Some(wanted) = keeping(&problem, assumptions) else { return };
        for &engine in Engine::ALL {
            let settings = Settings {
                assumptions,
                seed,
                wants_proof: true,
                ..solver(&problem, engine, 2, &tuning).settings
            };
            let solver = settings.solver(&problem);
            assert_eq!(listed(&solver, work).unwrap().into_iter().sorted().collect_vec(), wanted, "{engine}");
            let report = solver.count();
            assert_eq!(report.total(), Some(&Count::from(wanted.len() as u64)), "{engine}");
            report.proof().inspect(|proof| {
                assert_eq!((problem.check_proof(proof), proof.assumptions()), (Ok(()), assumptions))
            });
        }
    });
}

#[test]
fn a_proof_under_assumptions_fails_without_them() {
    let problem: Problem = "A B C\nA B\nB C\nA C\nC".parse().unwrap();
    for assumptions in
        [Assumptions::new().without(OptionId::new(3)), Assumptions::new().with(OptionId::new(1))]
    {
        let report = Solver::new(&problem).assuming(&assumptions).prove(true).count();
        let proof = report.proof().unwrap();
        assert_eq!(problem.check_proof(proof), Ok(()));
        assert!(
            problem.check_proof(&crate::Proof { assumptions: Assumptions::new(), ..proof.clone() }).is_err()
        );
    }
}

#[test]
fn classes_are_under_the_symmetries_that_keep_the_assumptions() {
    let classes = |text: &str, assumptions: Assumptions| {
        let problem: Problem = text.parse().unwrap();
        let solver = Solver::new(&problem).assuming(&assumptions).distinct(true);
        let (report, shown) = (solver.count(), listed(&solver, &mut Work::default()).unwrap().len() as u64);
        assert_eq!(report.total(), Some(&shown.into()));
        (shown, report.symmetries().and_then(Count::to_u64).unwrap())
    };
    let [first, third] = [0, 2].map(OptionId::new);
    assert_eq!(classes("2|A\nA\nA\nA\nA", Assumptions::new().with(first)), (1, 6));
    assert_eq!(classes("2|A\nA\nA\nA\nA", Assumptions::new().without(first).with(third)), (1, 2));
    // Without its third option the problem would have a symmetry that it does not have.
    assert_eq!(classes("0:1|A 0:1|B | x\nA\nB\nA x", Assumptions::new().without(third)), (4, 1));
}
