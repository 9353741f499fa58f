//! The solver as a whole. `model` tests it at random; the others hold what small random problems cannot show.

mod assumptions;
mod conflicts;
mod costs;
mod model;
mod sampling;
mod shortcuts;

use itertools::Itertools;

use super::*;
use crate::count::Count;
use crate::engine::Technique::*;
use crate::engine::Work;
use crate::problem::OptionId;
use crate::scramble::noise;
use crate::testing::{listed, pigeons};

fn solver<'a>(problem: &'a Problem, engine: Engine, threads: usize, tuning: &'a Tuning) -> Solver<'a> {
    Settings { engine, tuning, ..Settings::on_threads(threads) }.solver(problem)
}

#[test]
fn classes_are_never_guessed() {
    let problem: Problem = format!("2|A\n{}", "A\n".repeat(50)).parse().unwrap();
    let tuning = Tuning { steps_for_whole_group: 1000, ..Tuning::DEFAULT };
    let solver = solver(&problem, Engine::Auto, 1, &tuning).distinct(true);
    let report = solver.count();
    assert_eq!((report.stop(), report.symmetries()), (Some(Stop::SymmetryLimit), None));
    assert_eq!(solver.first(), Err(Stop::SymmetryLimit));
}

#[test]
fn any_engine_gives_a_proof_when_asked() {
    let problem = pigeons(4, 3, &[true; 12]);
    for &engine in Engine::ALL {
        let solver = Solver::new(&problem).engine(engine);
        assert_eq!(solver.count().proof(), None);
        assert_eq!(problem.check_proof(solver.prove(true).count().proof().unwrap()), Ok(()));
    }
}

#[test]
fn a_listener_hears_of_classes_that_are_counted_by_listing_them() {
    let problem = crate::testing::designs::triple_systems(9, 1);
    // Without a look for conjugacy classes, Burnside's lemma is not used.
    let tuning = Tuning { share_for_conjugacy: 0.0, ..Tuning::DEFAULT };
    let (sender, counts) = std::sync::mpsc::channel();
    let progress = Progress::with_listener(move |progress| drop(sender.send(progress.solutions())));
    let report = solver(&problem, Engine::Auto, 1, &tuning).distinct(true).progress(&progress).count();
    assert!(report.total() == Some(&Count::ONE) && !report.work().reached(Conjugacy));
    let heard = counts.try_iter().collect_vec();
    assert!(heard[..heard.len() - 1].contains(&Count::ONE), "it heard only of the total");
}
