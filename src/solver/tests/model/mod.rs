//! A model-based tester, after CaDiCaL's `mobical` (Artho, Biere and Seidl, "Model-based testing for verification
//! back-ends", 2013). A *case* is a random question, under random settings, about a random problem. The model is the
//! list of all the solutions, by brute force. A failure shrinks to a small problem and one question. Where there is no
//! solution, a certificate of that goes to VeriPB, so that an outside program checks the reasoning too.
//!
//! `GAVOTTE_CASES` says how many cases to run, from a fresh seed unless `PROPTEST_RNG_SEED` gives one.

mod checks;
mod problems;
mod questions;
mod refutations;

use std::cell::RefCell;
use std::fmt;
use std::hash::{BuildHasher, RandomState};

use proptest::collection::vec;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::engine::Technique::{self, *};
use crate::testing::{oracle_within, seeded};

const CASES_BY_DEFAULT: usize = 20_000;
/// Each round has a seed of its own, so that a failure can be met again without the rounds before it.
const PROBLEMS_IN_A_ROUND: u32 = 100;
/// The questions about one problem share the cost of its model.
const MOST_QUESTIONS: usize = 24;
/// A problem whose model needs more than these is passed over, and not counted.
const MOST_SOLUTIONS: usize = 120;
const MOST_SUBSETS: usize = 10_000;

/// A run fails unless each of these is reached by one case in so many.
const RAREST: usize = 5000;
#[rustfmt::skip]
const TECHNIQUES: &[Technique] = &[
    Fields, Dense, PinnedFrame, Probing, Reduction, Restart, ModularProof, LinearProof, Learning, Forgetting, Exhaustion,
    Backbone, FileOrder, Tabulation, SettledSums, Knapsacks, RunningTotals, SummedComponents, Frontier, CacheHit,
    Components, Cubes, Resplit, WideFork, Grouping, Symmetry, WholeOrbit, SymmetricSweep, Quotient, Merging,
    CostBound, CostFixing, PricedWalk, Weighting, Recompilation, Overflow, RandomSymmetry,
    Parts, Separator, Relisting, Copies, CommonWeight, Twin, Helpers, Overtaking,
];
/// Small problems seldom leave work for these. The tests beside their code reach them.
#[rustfmt::skip]
const TESTED_ELSEWHERE: &[Technique] = &[
    Batch, Sieve, Memo, LocalSearch, SymmetricRefutation, Resampling, Sifting, StrongBranching, CliqueCut, RoundingCut,
    HullCut, RefutationByBounds, SharedTree, Dive, Neighbourhood, Stabiliser, MergedCount, Conjugacy, SecondPass,
];

#[derive(Default)]
struct Tally {
    problems: usize,
    cases: usize,
    solvable: usize,
    stopped: usize,
    certified: usize,
    /// The cases that reached each technique, in the order of `techniques`.
    reached: Vec<usize>,
}

fn techniques() -> impl Iterator<Item = &'static Technique> {
    TECHNIQUES.iter().chain(TESTED_ELSEWHERE)
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { problems, cases, solvable, stopped, certified, reached } = self;
        writeln!(
            out,
            "{cases} cases on {problems} problems: {solvable} with solutions, {stopped} stopped, {certified} certified"
        )?;
        techniques().zip(reached).try_for_each(|(technique, cases)| writeln!(out, "{cases:>9} {technique:?}"))
    }
}

fn run_round(seed: u64, tally: &RefCell<Tally>) {
    let config =
        Config { rng_seed: RngSeed::Fixed(seed), max_shrink_iters: 20_000, ..seeded(PROBLEMS_IN_A_ROUND) };
    let cases = (problems::subjects(), vec(questions::questions(), 1..=MOST_QUESTIONS));
    let outcome = TestRunner::new(config).run(&cases, |(subject, questions)| {
        let Some(solutions) = oracle_within(&subject.problem, MOST_SOLUTIONS, MOST_SUBSETS) else {
            return Ok(());
        };
        tally.borrow_mut().problems += 1;
        let mut refuted = Vec::new();
        for question in &questions {
            let outcome = checks::check(&subject, &solutions, question);
            let is_certified =
                !outcome.is_solvable && refutations::check(&subject.problem, question, &mut refuted);
            let tally = &mut *tally.borrow_mut();
            tally.certified += usize::from(is_certified);
            tally.cases += 1;
            tally.solvable += usize::from(outcome.is_solvable);
            tally.stopped += usize::from(outcome.is_stopped);
            for (&technique, cases) in techniques().zip(&mut tally.reached) {
                *cases += usize::from(outcome.work.reached(technique));
            }
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}\nPROPTEST_RNG_SEED={seed} meets it again"));
}

#[test]
fn every_answer_agrees_with_brute_force() {
    let wanted = std::env::var("GAVOTTE_CASES").ok().map(|cases| cases.parse().expect("a number of cases"));
    let first_seed = match (Config::default().rng_seed, wanted) {
        (RngSeed::Fixed(seed), _) => seed,
        (RngSeed::Random, Some(_)) => RandomState::new().hash_one(()) >> 32,
        (RngSeed::Random, None) => 0,
    };
    println!("PROPTEST_RNG_SEED={first_seed}");
    let tally = RefCell::new(Tally { reached: vec![0; techniques().count()], ..Tally::default() });
    for seed in (first_seed..).take_while(|_| tally.borrow().cases < wanted.unwrap_or(CASES_BY_DEFAULT)) {
        run_round(seed, &tally);
    }
    let tally = tally.into_inner();
    println!("{tally}");
    assert!(
        tally.cases < CASES_BY_DEFAULT || tally.certified > tally.problems / 2,
        "few refutations are certified"
    );
    for (technique, cases) in TECHNIQUES.iter().zip(&tally.reached) {
        let is_too_short_to_tell = tally.cases < CASES_BY_DEFAULT;
        assert!(is_too_short_to_tell || cases * RAREST >= tally.cases, "{technique:?} is seldom reached");
    }
}
