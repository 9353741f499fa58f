//! Costs and amounts with decimals are exact, and are told in the user's units.

use gavotte::{Decimal, ErrorKind, Explanation, Problem, Puzzle, Solver, Term, check_answers};

fn problem(text: &str) -> Problem {
    text.parse().unwrap()
}

#[test]
fn each_sum_and_the_costs_have_their_own_scale() {
    let text = "A B | | 0.3|t :7.5|u 0:9|v\nA t:0.1 u:2 v:3 |2\nB t:0.2 |0.125\nB t:0.25 |-0.5\n";
    let mixed = problem(text);
    assert_eq!(mixed.to_string(), text);
    assert_eq!(mixed.sums().map(|sum| mixed.sum_places(sum)).collect::<Vec<_>>(), [2, 1, 0]);
    let best = Solver::new(&mixed).first().unwrap().unwrap();
    assert_eq!((mixed.cost_of(&best), mixed.in_cost_units(2125)), (2125, Decimal::new(2125, 3)));
    let wrong: Vec<_> = mixed.options().step_by(2).collect();
    assert_eq!(mixed.check(&wrong).unwrap_err().message(), "`t` adds up to 0.35, not 0.3");
    assert_eq!(problem("2.0|A | | 1.00|t\nA t:1.0 |12.0 |0e3"), problem("2|A | | 1|t\nA t:1 |12"));
    assert_eq!(problem("A\nA |1 |0.5 |0.25"), problem("A\nA |1.75"));
}

#[test]
fn limits_hold_after_scaling() {
    let cases = [
        ("A\nA |1000000000000000\nA |0.001", "with 3 decimal places, as in 0.001, the total of the costs"),
        ("A | | 0:|t\nA t:0.30000000000000004\nA t:1", "the total of the amounts for `t`"),
        ("A | | 100000000000000000|t\nA t:0.5", "a bound of `t`"),
    ];
    for (text, words) in cases {
        let error = text.parse::<Problem>().unwrap_err();
        assert!(error.kind() == ErrorKind::TooLarge && error.message().contains(words), "{error}");
    }
    assert!("1.5|A".parse::<Problem>().unwrap_err().message().contains("whole"));
}

#[test]
fn a_refused_option_leaves_the_scales_as_they_were() {
    let mut builder = Problem::builder();
    let (item, sum) = (builder.primary("A").unwrap(), builder.sum("t", 1..=1).unwrap());
    builder.option([item.into(), sum.adding(1), Term::cost(3)]).unwrap();
    let half = Decimal::new(5, 1);
    assert!(builder.option([sum.adding_decimal(half), Term::decimal_cost(half)]).is_err());
    assert_eq!(builder.build(), problem("A | | 1|t\nA t:1 |3"));
}

#[test]
fn reasons_and_proofs_speak_in_the_units_of_the_file() {
    let forced = problem("A B | | 0.3|t\nA t:0.1\nA t:0.15\nB t:0.2\nB t:0.25");
    let mut steps = String::new();
    let explained = Explanation::of_problem(&Solver::new(&forced)).try_for_each(|lines| {
        steps += lines;
        Ok::<_, gavotte::Error>(())
    });
    explained.unwrap();
    assert!(steps.contains("must add 0.3 to t"), "{steps}");

    let short = [Puzzle::Matrix(Box::new(problem("A | | 1.5|t\nA t:0.25\nA t:1.25")))];
    let is_right = |item: i64, sum: i64| {
        let line = format!(r#"{{"proof":{{"modulus":0,"weights":{{"A":{item},"t":{sum}}}}}}}"#);
        check_answers(&short, &line).unwrap()[0].outcome.is_ok()
    };
    assert!(is_right(5, -4) && is_right(500, -400) && !is_right(125, -1));
}
