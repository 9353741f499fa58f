//! Groups of graphs that refinement alone cannot tell apart. The solver's tests cover random problems.

use itertools::Itertools;

use super::{Colouring, Conjugacy, Graph, Stabiliser, WholeGroup};
use crate::engine::{Budget, Run, Signals};
use crate::problem::Problem;
use crate::scramble::noise;

/// An item for each point, and an option for each pair of points that are `joined`.
fn edges(points: usize, joined: impl Fn(usize, usize) -> bool) -> Problem {
    let pairs = (0..points).array_combinations().filter(|&[a, b]| joined(a, b) || joined(b, a));
    let items = (0..points).map(|point| format!("v{point}")).join(" ");
    format!("{items}\n{}", pairs.map(|[a, b]| format!("v{a} v{b}")).join("\n")).parse().unwrap()
}

fn order(problem: &Problem, budget: Budget) -> Option<String> {
    let (graph, signals) = (Graph::whole(problem), Signals::default());
    let group = Run::new(&signals, None).within(budget, |run| WholeGroup::of(&graph, run)).unwrap();
    group.map(|group| group.order().to_string())
}

#[test]
fn regular_graphs_have_their_known_groups() {
    let step = |a: usize, b: usize| ((b / 4 + 4 - a / 4) % 4, (b % 4 + 4 - a % 4) % 4);
    let rook = move |a, b| matches!(step(a, b), (0, _) | (_, 0));
    let shrikhande = move |a, b| matches!(step(a, b), (0, 1) | (1, 0) | (1, 1));
    let both =
        |a, b| if a < 16 && b < 16 { rook(a, b) } else { a >= 16 && b >= 16 && shrikhande(a - 16, b - 16) };
    let hexagon_and_triangles = |a: usize, b| b == if a < 6 { (a + 1) % 6 } else { a / 3 * 3 + (a + 1) % 3 };
    for (name, problem, wanted) in [
        ("the rook's graph", edges(16, rook), "1152"),
        ("Shrikhande's, with the same parameters", edges(16, shrikhande), "192"),
        ("both of them", edges(32, both), "221184"),
        ("a hexagon and two triangles", edges(12, hexagon_and_triangles), "864"),
        ("Paley's on 17 points", edges(17, |a, b| (1..17).any(|x| (a + x * x) % 17 == b)), "136"),
        ("the complete graph", edges(36, |_, _| true), "371993326789901217467999448150835200000000"),
    ] {
        assert_eq!(order(&problem, Budget::Unlimited).as_deref(), Some(wanted), "{name}");
    }
}

/// Refinement cannot tell the two small parts apart, and there are very many ways to fail at mapping one to the other.
#[test]
fn a_symmetric_part_does_not_multiply_the_failures_of_another() {
    let step = |a: usize, b: usize| ((b / 4 + 4 - a / 4) % 4, (b % 4 + 4 - a % 4) % 4);
    let joined = |a: usize, b: usize| match (a / 16, b / 16) {
        (0, 0) => matches!(step(a, b), (0, _) | (_, 0)),
        (1, 1) => matches!(step(a % 16, b % 16), (0, 1) | (1, 0) | (1, 1)),
        _ => a == 32 && b > 32,
    };
    let wanted = 221_184 * (1..=24).product::<u128>();
    assert_eq!(order(&edges(57, joined), Budget::Steps(1 << 28)), Some(wanted.to_string()));
}

#[test]
fn only_permutations_of_the_options_count() {
    for (text, wanted) in [
        ("A B C\nA B C", "1"),
        ("A B | x y\nA B x:red y:blue\nA B x:blue y:red", "2"),
        ("A B C\nA B\nC", "1"),
        ("A | | 0|t\nA t:0\nA", "2"),
    ] {
        assert_eq!(order(&text.parse().unwrap(), Budget::Unlimited).as_deref(), Some(wanted), "{text}");
    }
}

#[test]
fn a_search_that_runs_out_of_steps_gives_no_group() {
    assert_eq!(order(&edges(30, |_, _| true), Budget::Steps(20_000)), None);
}

/// The form of a graph, as a set of marked options among all the pairs of its points, which `seed` renames.
fn form(points: usize, seed: u64, joined: &dyn Fn(usize, usize) -> bool) -> u128 {
    let (graph, signals) = (Graph::whole(&edges(points, |_, _| true)), Signals::default());
    let names = (0..points).sorted_by_key(|&point| noise(seed, point)).collect_vec();
    let mut colouring = Colouring::new(&graph);
    for (vertex, [a, b]) in (0..).zip(names.into_iter().array_combinations()) {
        colouring.mark(vertex, (joined(a, b) || joined(b, a)).into());
    }
    let run = &mut Run::new(&signals, None);
    Stabiliser::of(colouring, run).unwrap().with_form(run).unwrap().1
}

/// Even probing cannot tell the parts of these apart, so the least leaf must be found off the first path.
#[test]
fn canonical_forms_are_equal_just_for_isomorphic_graphs() {
    let cycles = |lengths: &'static [usize]| {
        move |a: usize, b: usize| {
            let starts =
                lengths.iter().scan(0, |start, length| Some(std::mem::replace(start, *start + length)));
            let (start, length) = starts.zip(lengths).take_while(|&(start, _)| start <= a).last().unwrap();
            b == start + (a - start + 1) % length
        }
    };
    let lengths: [&[usize]; 4] = [&[12, 12, 13], &[17, 20], &[18, 19], &[37]];
    let forms = lengths
        .map(|lengths| (0..12).map(|seed| form(37, seed, &cycles(lengths))).all_equal_value().unwrap());
    assert!(forms.iter().all_unique());
}

#[test]
fn conjugacy_classes_have_their_known_numbers() {
    let cycle = |points| edges(points, move |a, b| b == (a + 1) % points);
    // Equal options are exchanged without moving any item.
    let twins: Problem = "2|A 2|B\nA\nA\nA\nB\nB\nB".parse().unwrap();
    for (problem, classes) in [(edges(9, |_, _| true), 30), (cycle(12), 9), (cycle(13), 8), (twins, 9)] {
        let (graph, signals) = (Graph::whole(&problem), Signals::default());
        let run = &mut Run::new(&signals, None);
        let group = WholeGroup::of(&graph, run).unwrap();
        let mut conjugacy = Conjugacy::new(&group);
        let found = run.within(Budget::Steps(1 << 28), |run| {
            while !conjugacy.is_complete() {
                conjugacy.step(run)?;
            }
            Ok(conjugacy.others(&problem).len() + 1)
        });
        assert_eq!(found, Ok(Some(classes)));
    }
}
