//! Portfolios of a few members, some of which lie.

use itertools::Itertools;
use proptest::sample::select;

use super::roster::{BRANCH_AND_CUT, CDCL, DECLARED, SYMMETRY};
use super::*;
use crate::engine::sparse::{Index, Status};
use crate::engine::{Budgeted, Run, Work};
use crate::problem::{Assumptions, ItemId, Problem, Proof};
use crate::solver::report::Findings;
use crate::solver::{Tuning, root};
use crate::testing::{for_all, oracle, plans, symmetric_problems};

struct Hunt {
    /// Sorted.
    shown: Vec<Vec<OptionId>>,
    refutation: Option<Refutation>,
}

/// `None` if propagation settles the problem, so that there is nothing to hunt.
fn hunt(
    roster: &[Terms],
    problem: &Problem,
    tuning: &Tuning,
    allowance: u64,
    work: &mut Work,
) -> Option<Hunt> {
    let (presolved, index) = (&Presolved::new(problem), Index::new(problem));
    let mut hunt = None;
    let report = Context::report(&Settings { tuning, ..Settings::on_threads(1) }, &mut |context| {
        let mut state = State::new(&index);
        let status = context.run(|_, run| state.propagate(run)).unwrap();
        if status == Status::Open {
            let root = Root { presolved, state, status, dense: root::dense(problem, tuning) };
            let mut portfolio = Portfolio::of(roster, &root, Budget::Steps(0), context.settings);
            let mut shown = Vec::new();
            let refutation = portfolio.hunt(context, tuning.few_solutions, allowance, &mut |options| {
                shown.push(options.iter().copied().sorted().collect_vec());
                Ok(())
            });
            shown.sort();
            hunt = Some(Hunt { shown, refutation: refutation.unwrap() });
        }
        Findings::default()
    });
    work.absorb(&report.work);
    hunt
}

const SHORT_FIRST_TURN: Tuning =
    Tuning { first_turn: 1, turn_steps_per_entry: 0, few_solutions: 200, ..Tuning::DEFAULT };

#[test]
fn a_cut_keeps_the_first_solution_and_gives_way_for_the_rest() {
    let cases = (symmetric_problems(4..10, 40), select(vec![true, false]));
    for_all(1000, cases, &[Technique::Symmetry, Technique::SymmetricRefutation], |(drawn, learns), work| {
        let Some(wanted) = oracle(&drawn.problem).filter(|wanted| wanted.len() < 200) else { return };
        let roster = [
            if learns { CDCL } else { DECLARED },
            Terms { share: |shares| Share { by_kind: [100.0; 4], ..shares.symmetry }, ..SYMMETRY },
        ];
        if let Some(hunt) = hunt(&roster, &drawn.problem, &SHORT_FIRST_TURN, u64::MAX, work) {
            assert!(hunt.refutation.is_some());
            assert_eq!(hunt.shown, wanted);
        }
    });
}

/// Ends every turn the same way.
struct Claims(fn() -> Ending);

impl Member<'_> for Claims {
    fn take_turn(&mut self, _: &Position, _: &Brief, _: &mut Run) -> Budgeted<Ending> {
        Ok(self.0())
    }
}

/// That three items cannot be covered in pairs.
fn parity() -> Ending {
    let items = (0..3).map(|item| (ItemId::new(item), 1)).collect();
    Ending::Proof(Proof { modulus: 2, items, sums: Vec::new(), assumptions: Assumptions::new() })
}

#[test]
fn a_verdict_counts_only_if_it_passes_its_checker() {
    let prover = Terms { start: |_, _| Box::new(Claims(parity)), ..DECLARED };
    let guesser =
        Terms { start: |_, _| Box::new(Claims(|| Ending::Solution(vec![OptionId::new(0)]))), ..DECLARED };
    let outcome = |roster: &[Terms], text: &str| {
        let Hunt { shown, refutation } =
            hunt(roster, &text.parse().unwrap(), &SHORT_FIRST_TURN, u64::MAX, &mut Work::default()).unwrap();
        (shown.len(), refutation.map(|refutation| refutation.proof.is_some()))
    };
    let (pairs, with_a_triple) = ("A B C\nA B\nB C\nA C", "A B C\nA B\nB C\nA C\nA B C");
    assert_eq!(outcome(&[prover, guesser], pairs), (0, Some(true)));
    assert_eq!(outcome(&[prover, guesser], with_a_triple), (0, None));
    assert_eq!(outcome(&[prover, guesser, DECLARED], with_a_triple), (1, Some(false)));
}

#[test]
fn branch_and_cut_finds_a_solution_just_if_there_is_one() {
    for_all(1000, plans(), &[Technique::RefutationByBounds, Technique::RoundingCut], |drawn, work| {
        let Some(wanted) = oracle(&drawn.0) else { return };
        let roster = [Terms { share: |shares| shares.cdcl, ..BRANCH_AND_CUT }];
        let Some(Hunt { shown, refutation }) = hunt(&roster, &drawn.0, &SHORT_FIRST_TURN, u64::MAX, work)
        else {
            return;
        };
        assert_eq!((refutation.is_some(), shown.len()), (wanted.is_empty(), usize::from(!wanted.is_empty())));
    });
}
