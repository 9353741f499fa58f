//! Spreadsheets as people save them, and as they get them wrong.

use gavotte::{Cover, Format, Problem, Puzzle, Reader, Solver};
use itertools::Itertools;

const CREWS: &str = "Crew,Mon,Tue,Wed,Cost\nearly,x,x,,12.5\nlate,0,1,1,10\nshort,,,X,4\n";

fn table() -> Reader {
    Reader::new().format(Format::Table)
}

#[track_caller]
pub fn problem(reader: &Reader, text: &str) -> Problem {
    match reader.read(text.as_bytes()).map(|contents| contents.puzzles).as_deref() {
        Ok([Puzzle::Matrix(problem)]) => (**problem).clone(),
        other => panic!("{text:?} is {other:?}"),
    }
}

/// Asserts where a text is refused, and with which words.
#[track_caller]
pub fn refused(reader: &Reader, text: &str, position: (usize, usize), words: &str) {
    let error = reader.read(text.as_bytes()).expect_err(text);
    let said = format!("{error}; {}", error.remedy().unwrap());
    assert!(error.position() == Some(position) && said.contains(words), "{text:?}: {said}");
}

pub fn notes(reader: &Reader, text: &str) -> String {
    reader.read(text.as_bytes()).unwrap().notes.join("\n")
}

pub fn labels(problem: &Problem) -> Vec<&str> {
    problem.options().filter_map(|option| problem.option_label(option)).collect()
}

#[test]
fn a_table_is_the_same_however_it_is_saved() {
    let clean = problem(&table(), CREWS);
    assert_eq!(clean.to_string(), "Mon Tue Wed\nMon Tue |12.5\nTue Wed |10\nWed |4\n");
    assert_eq!(labels(&clean), ["early", "late", "short"]);
    let each_line = |change: fn(&str) -> String| CREWS.lines().map(change).join("\n");
    let variants = [
        format!("\u{feff}{}", CREWS.replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
        format!("sep=;\n{}", CREWS.replace(',', ";")),
        CREWS.replace(',', "\t"),
        CREWS.replace(',', " , "),
        CREWS.replace("12.5", "\"12,50 €\"").replace("Cost", "COST (€)"),
        CREWS.replace(",x", ",TRUE").replace(",0", ",no").replace(",1,1", ",1.0,✓"),
        format!("Week 3,,,,\n,,,,\nSaved,2027-01-02,,,\n\n{}", CREWS.replace('\n', "\n,,,,\n")),
        CREWS.replace("short", "Crew,Mon,Tue,Wed,Cost\nshort") + "Total,1,2,2,26.5\n",
        each_line(|line| format!(",{line},,")),
        each_line(|line| line.split(',').map(|cell| format!("\"{cell}\"")).join(",")),
        each_line(|line| format!("{line},{}", if line.starts_with("Crew") { "Notes" } else { "\"a,\nb\"" })),
    ];
    for text in variants {
        assert_eq!(problem(&table(), &text), clean, "{text}");
        assert_eq!(problem(&Reader::new(), &text), clean, "without a flag: {text}");
    }
}

#[test]
fn labels_and_costs_are_optional_and_names_lose_their_spaces() {
    let bare = problem(&table(), "Mon 8:00,Mon_8.00,a|b\n1,,1\n,1,\n");
    assert_eq!(bare.to_string(), "Mon_8.00 Mon_8.00~2 a/b\nMon_8.00 a/b\nMon_8.00~2\n");
    assert!(labels(&bare).is_empty());
    assert_eq!(labels(&problem(&table(), "ID,Cost,A,Who\n7,1,x,Al\n8,2,x,Bo\n")), ["Al", "Bo"]);
    assert_eq!(labels(&problem(&table(), ",A,B\n0,1,0\n1,0,1\n")), ["0", "1"]);
    assert_eq!(labels(&problem(&table(), "Who,1,2\n\"Ng, \"\"Al\"\"\",x,\nMax,,x\n")), ["Ng, \"Al\"", "Max"]);
}

#[test]
fn rows_of_bounds_make_multiplicities_sums_and_a_budget() {
    let text =
        "Who,day,night,rest,hours,cost\nmin,2,,,,\nmax,,,1,17.5,9\nAl,x,,x,7.5,1\nBo,x,x,,10,\nCy,,,,7.5,2\n";
    let lines = ["2:100000000|day night 0:1|Cy | rest | :17.5|hours -100000000000000000:9|cost"]
        .into_iter()
        .chain(["day rest hours:7.5 cost:1 |1", "day night hours:10 |0", "Cy hours:7.5 cost:2 |2"]);
    assert_eq!(problem(&table(), text).to_string().lines().collect_vec(), lines.collect_vec());
    assert!(notes(&table(), text).contains("empty cost is read as 0, first in option 2"));
}

#[test]
fn the_cover_is_chosen_and_an_item_without_options_stays() {
    for (cover, count) in [(Cover::Exactly, 1), (Cover::AtLeast, 3), (Cover::AtMost, 5)] {
        let problem = problem(&table().cover(cover), CREWS);
        assert_eq!(Solver::new(&problem).count().total(), Some(&count.into()), "{cover:?}");
    }
    let short = problem(&table(), &CREWS.replace("early,x", "early,"));
    assert_eq!((short.items().len(), Solver::new(&short).first()), (3, Ok(None)));
    assert!(notes(&table(), &format!("{CREWS}Printed on Monday\n")).contains("option 4 has no primary item"));
}

#[test]
fn marks_between_digits_are_read_as_the_rest_of_the_table_shows() {
    let cost = |delimiter: &str, first: &str, second: &str| {
        let problem =
            problem(&table(), &format!("A|cost\nx|\"{first}\"\nx|\"{second}\"\n").replace('|', delimiter));
        problem.describe(problem.options().next().unwrap())
    };
    assert_eq!(cost(",", "1.234", "2"), "A |1.234");
    assert_eq!(cost(",", "1,234", "2.5"), "A |1234");
    assert_eq!(cost(",", "-$1,234.50", "2"), "A |-1234.5");
    assert_eq!(cost(";", "1.234", "2,5"), "A |1234");
    assert_eq!(cost(";", "1,234", "0,125"), "A |1.234");
    assert_eq!(cost(";", "1\u{a0}234,5", "2"), "A |1234.5");
}

#[test]
fn what_is_doubtful_is_refused_at_its_cell() {
    let cases = [
        ("A;cost\nx;1,234\n".to_owned(), (2, 3), "could be 1234 or 1.234"),
        ("A;cost\nx;1.234\n".to_owned(), (2, 3), "could be 1.234 or 1234"),
        ("A,cost\nx,$1\nx,£2\n".to_owned(), (3, 3), "one currency"),
        (CREWS.replace("late,0", "\nlate,maybe"), (4, 6), "`maybe` is neither"),
        (CREWS.replace("Cost", "Price"), (2, 12), "`Price` has the amount 12.5"),
        (CREWS.replace("Tue", "Mon"), (1, 10), "two columns named `Mon`"),
        (CREWS.replace("12.5", "12,5"), (2, 15), "`5` is in a column that has no name"),
        (CREWS.replace("Tue", ""), (3, 8), "has no name"),
        (CREWS.replace("late", "\"late"), (3, 2), "not closed"),
        ("Who,A,B\nMax,1,0\nAl,0,1\n".to_owned(), (2, 1), "may be bounds or an option"),
        (format!("{CREWS}Required,1,1,1\n"), (5, 1), "looks like bounds"),
        (format!("{CREWS}min,2\nmax,1\n"), (6, 5), "above its max"),
        (format!("{CREWS}max,2\nMAX,1\n"), (6, 5), "has this bound already"),
        (CREWS.replace("12.5", "0.1234567890123456789"), (2, 12), "round it"),
        ("1,0,1\n0,1,0\n".to_owned(), (1, 1), "no header"),
        ("Crew Mon Tue\nearly x x\n".to_owned(), (1, 1), "names no items"),
        (",,\n".to_owned(), (1, 1), "no puzzle"),
    ];
    for (text, position, words) in cases {
        refused(&table(), &text, position, words);
    }
}

#[test]
fn short_rows_under_a_wide_header_take_linear_time() {
    let header = (0..30_000).map(|item| format!("i{item}")).join(",");
    let wide = problem(&table(), &format!("Who,{header}\n{}", "a,x\n".repeat(30_000)));
    assert_eq!((wide.items().len(), wide.options().len()), (30_000, 30_000));
}

#[test]
fn a_grid_from_a_spreadsheet_is_still_a_grid() {
    for title in ["A,B,C,D\n", "Sunday, easy\nNumber,1\n"] {
        let puzzles =
            Reader::new().read(format!("{title}2,0,1,0\n1,2,1,2\n1,2,0,0\n").as_bytes()).unwrap().puzzles;
        assert!(matches!(puzzles[..], [Puzzle::Board(_)]), "{title}");
    }
}
