//! MPS and OPB files as other programs write them.

use gavotte::{Format, Problem, Reader, Solver};

use crate::tables::{labels, notes, problem, refused};

const PICNIC: &str = include_str!("../../examples/picnic.mps");

fn mps() -> Reader {
    Reader::new().format(Format::Mps)
}

fn opb() -> Reader {
    Reader::new().format(Format::Opb)
}

fn head(problem: &Problem) -> String {
    problem.to_string().lines().next().unwrap().to_owned()
}

/// Of two binary variables in one row.
fn with_row(kind: &str, coefficient: &str, sections: &str) -> String {
    let columns =
        format!(" m 'MARKER' 'INTORG'\n a r {coefficient}\n b r {coefficient}\n m 'MARKER' 'INTEND'");
    format!("NAME\nROWS\n {kind} r\nCOLUMNS\n{columns}\n{sections}\nENDATA\n")
}

#[test]
fn a_row_that_only_counts_is_an_item() {
    let cases = [
        ("E", "1", "RHS\n rhs r 1", "r"),
        ("L", "2.5", "RHS\n r 4.9", "0:1|r"),
        ("G", "-3", "RHS\n rhs r -7", "0:2|r"),
        ("L", "-1", "RHS\n rhs r -1", "1:100000000|r"),
        ("L", "1", "RHS\n rhs r 1e30", "0:100000000|r"),
        ("G", "1", "RHS\n rhs r 1\nRANGES\n rng r -2", "1:3|r"),
        ("L", "1", "RHS\n rhs r 3\nRANGES\n rng r 2", "1:3|r"),
        ("E", "1", "RHS\n rhs r 3\nRANGES\n rng r -1", "2:3|r"),
        ("E", "1", "RANGES\n rng r 2", "0:2|r"),
        ("E", "2", "RHS\n rhs r 3", "0:1|a 0:1|b | | 3|r"),
        ("G", "1", "BOUNDS\n FX bnd a 1\n UP bnd b 0", "0:100000000|r a 0|b"),
    ];
    for (kind, coefficient, sections, declared) in cases {
        assert_eq!(
            head(&problem(&Reader::new(), &with_row(kind, coefficient, sections))),
            declared,
            "{sections}"
        );
    }
}

#[test]
fn a_maximised_objective_is_negated_and_its_constant_is_an_option() {
    let text = PICNIC.replace("BOUNDS", "    rhs       pleasure           -10\nBOUNDS");
    let picnic = problem(&Reader::new(), &text);
    assert_eq!(labels(&picnic), ["pie", "salad", "melon", "cake", "constant"]);
    let best = Solver::new(&picnic).first().unwrap().unwrap();
    assert_eq!(picnic.in_cost_units(picnic.cost_of(&best)).to_string(), "-22.5");
    assert!(notes(&mps(), &text).contains("maximised"));
    let puzzle = &mps().read(text.as_bytes()).unwrap().puzzles[0];
    assert!(puzzle.encode().to_json(&best).contains(r#""objective":22.5"#));
    for sense in ["OBJSENSE MAXIMIZE\n", "*SENSE:Maximize\n"] {
        assert_eq!(problem(&mps(), &text.replace("OBJSENSE\n    MAX\n", sense)), picnic);
    }
}

#[test]
fn fixed_columns_may_hold_spaces_and_free_ones_need_no_indent() {
    let spaced = problem(&mps(), &PICNIC.replace("pie  ", "a pie").replace("pie\n", "a pie\n"));
    assert_eq!(labels(&spaced)[0], "a pie");
    let bare: Vec<_> =
        PICNIC.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join("\t")).collect();
    assert_eq!(problem(&mps(), &bare.join("\r\n")), problem(&mps(), PICNIC));
    assert_eq!(Format::of_extension("air03.MPS.gz"), Some(Format::Mps));
}

#[test]
fn a_float_printed_in_full_is_its_short_decimal() {
    let with_cost = |cost: &str| {
        let picnic = problem(&mps(), &PICNIC.replace("3.5", cost));
        picnic.in_cost_units(-picnic.cost_of(&[picnic.options().nth(2).unwrap()])).to_string()
    };
    assert_eq!(with_cost("159.40000000000001"), "159.4");
    assert_eq!(with_cost("1.00000000000000005551e-01"), "0.1");
    assert_eq!(with_cost("10000000000000001"), "10000000000000001");
    assert_eq!(with_cost("3.141592653589793"), "3.141592653589793");
}

#[test]
fn anything_else_in_an_mps_file_is_refused_by_name() {
    let cases = [
        (" BV bound     cake\n", "", (15, 5), "`cake` is continuous"),
        (" BV bound     cake", " UP bound     cake 1", (22, 15), "`cake` is continuous"),
        (" BV bound     cake", " UI bound     cake 2", (22, 15), "other than 0 and 1"),
        (" BV bound     cake", " FX bound     cake 0.5", (22, 15), "neither 0 nor 1"),
        (" BV bound     cake", " SC bound     cake 1", (22, 15), "semi-continuous"),
        (" BV bound     cake", " BV bound     tart", (22, 15), "unknown variable `tart`"),
        (" BV bound     cake", " BV other     cake", (22, 5), "second set"),
        ("ENDATA", "QUADOBJ\n pie pie 1\nENDATA", (23, 1), "quadratic"),
        ("ENDATA", "SOS\n S1 SOS s 1\nENDATA", (23, 1), "special ordered"),
        ("ENDATA", "", (22, 19), "stops before"),
        ("pie       main", "pie       side", (11, 15), "unknown row `side`"),
        ("pie       main ", "pie       kilos", (11, 15), "twice"),
        ("cake      pleasure", "pie       pleasure", (15, 5), "comes again"),
        ("3.25", "3,25", (17, 33), "not a number"),
    ];
    for (from, to, position, words) in cases {
        refused(&mps(), &PICNIC.replace(from, to), position, words);
    }
}

#[test]
fn a_formula_has_negated_literals_and_its_ranges_are_joined() {
    let text = "* #variable= 4\nmin: 2 x1 +3 ~x2;\n+1 x1 +1 x2 +1 x3 >= 1;\n1 ~x3 1 ~x1\n1 ~x2 >=1 ;\n@one -1*x1 -1 x2 >= -1;";
    let formula = problem(&Reader::new(), text);
    let dlx = "1:2|c1 constant 0:1|x4 | one\nc1 one |2\nc1 one |-3\nc1 |0\nx4 |0\nconstant |3\n";
    assert_eq!(formula.to_string(), dlx);
    assert_eq!(labels(&problem(&opb(), "1 tea 1 ~milk 2 tea = 3;")), ["tea", "milk"]);
}

#[test]
fn anything_else_in_a_formula_is_refused_by_name() {
    let cases = [
        ("+1 x1 >= 1;\n+1 x1 ~x2 >= 1;", (2, 7), "`x1 ~x2` is a product"),
        ("soft: 3;", (1, 1), "soft constraint"),
        ("min: 1 x1;\nmin: 1 x2;", (2, 1), "second objective"),
        ("+1 x1 > 0;", (1, 1), "does not end in"),
        ("x1 >= 1;", (1, 1), "`x1` is not a number"),
        ("+1 x1 >= 1", (1, 10), "stops before"),
        ("+1 x9999999 >= 1;", (1, 4), "limit"),
        ("+99999999999999999999 x1 >= 1;", (1, 1), "limit"),
    ];
    for (text, position, words) in cases {
        refused(&opb(), text, position, words);
    }
}
