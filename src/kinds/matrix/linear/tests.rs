//! Models written and read back, and models read, against brute force.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::testing::{Drawn, oracle, priced, problems, seeded};
use crate::{Decimal, Problem, Puzzle, Reader};

fn read(text: &str) -> Problem {
    match Reader::new().read(text.as_bytes()).map(|contents| contents.puzzles).as_deref() {
        Ok([Puzzle::Matrix(problem)]) => (**problem).clone(),
        other => panic!("{text} is {other:?}"),
    }
}

/// Each solution's options among the first so many, with its cost.
fn solutions(problem: &Problem, options: usize) -> Option<Vec<(Vec<usize>, Decimal)>> {
    let solutions = oracle(problem)?.into_iter().map(|solution| {
        let indices = solution.iter().map(|option| option.index()).filter(|&index| index < options);
        (indices.sorted().collect(), problem.in_cost_units(problem.cost_of(&solution)))
    });
    Some(solutions.sorted().collect())
}

const VARIABLES: usize = 5;

/// A coefficient in halves, a variable, and whether it is negated.
type Written = (i64, usize, bool);

fn expression() -> impl Strategy<Value = Vec<Written>> {
    let term = (-4..5_i64, 0..VARIABLES, prop::bool::weighted(0.2));
    // Equal coefficients make an item.
    (vec(term, 0..5), prop::option::of(-4..5_i64)).prop_map(|(terms, common)| {
        terms
            .into_iter()
            .map(|(own, variable, is_negated)| (common.unwrap_or(own), variable, is_negated))
            .collect()
    })
}

fn in_opb(terms: &[Written]) -> String {
    let term = |&(halves, variable, is_negated): &Written| {
        format!("{:+} {}x{}", Decimal::new(5 * halves, 1), if is_negated { "~" } else { "" }, variable + 1)
    };
    terms.iter().map(term).join(" ")
}

fn halves_of(terms: &[Written], ones: &[usize]) -> i64 {
    terms
        .iter()
        .filter(|(_, variable, is_negated)| ones.contains(variable) != *is_negated)
        .map(|term| term.0)
        .sum()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_problem_keeps_its_solutions_in_either_format(
        Drawn(problem) in problems(1..7, 0..10, 3),
        costs in prop::option::of(vec(-5..20_i64, 10)),
    ) {
        let problem = costs.map_or(problem.clone(), |costs| priced(&problem, &costs));
        let options = problem.options().len();
        for text in [problem.to_mps(), problem.to_opb()] {
            let [wanted, found] = [&problem, &read(&text)].map(|problem| solutions(problem, options));
            prop_assume!(wanted.is_some() && found.is_some());
            prop_assert_eq!(found, wanted, "{}", text);
        }
    }

    #[test]
    fn a_formula_has_the_solutions_of_its_truth_table(
        objective in expression(),
        constraints in vec((expression(), prop::sample::select(vec![">=", "=", "<="]), -4..7_i64), 0..4),
    ) {
        let mut text = format!("* #variable= {VARIABLES}\nmin: {};\n", in_opb(&objective));
        for (terms, relation, halves) in &constraints {
            text += &format!("{} {relation} {};\n", in_opb(terms), Decimal::new(5 * halves, 1));
        }
        let holds = |ones: &Vec<usize>| constraints.iter().all(|(terms, relation, halves)| {
            relation.contains(['<', '=', '>'][(halves_of(terms, ones).cmp(halves) as i8 + 1) as usize])
        });
        let with_cost = |ones: Vec<usize>| (ones.clone(), Decimal::new(5 * halves_of(&objective, &ones), 1));
        let wanted = Some((0..VARIABLES).powerset().filter(holds).map(with_cost).sorted().collect_vec());
        let formula = read(&text);
        prop_assert_eq!(&solutions(&formula, VARIABLES), &wanted, "{}", text);
        prop_assert_eq!(&solutions(&read(&formula.to_mps()), VARIABLES), &wanted, "{}", formula.to_mps());
        prop_assert_eq!(&solutions(&formula.to_string().parse().unwrap(), VARIABLES), &wanted, "{}", formula);
        let options_of = |found: Option<Vec<(Vec<usize>, Decimal)>>| found.into_iter().flatten().map(|(ones, _)| ones).collect_vec();
        prop_assert_eq!(options_of(solutions(&read(&formula.to_opb()), VARIABLES)), options_of(wanted));
    }
}
