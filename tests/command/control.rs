//! `solve --gap`, `--start` and `--conflict`, and costs with decimals.

use serde_json::{Value, json};

use crate::common::{Folder, gavotte, market_split};

fn records(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn number(record: &Value, field: &str) -> f64 {
    record[field].as_f64().unwrap()
}

#[test]
fn a_gap_ends_a_search_that_could_never_be_finished() {
    let problem = market_split(false);
    for limit in [1, 3] {
        let words = format!("solve - --gap 40% --limit {limit} --output json");
        let out = records(&gavotte(&format!("{words} --threads 1"), &problem).ok());
        let (closing, solutions) = out.split_last().unwrap();
        assert_eq!((solutions.len(), &closing["complete"]), (limit, &json!(false)));
        for solution in solutions {
            let (cost, bound) = (number(solution, "cost"), number(closing, "bound"));
            assert!(bound < cost && cost - bound <= 0.4 * -cost && solution["optimal"] == false);
        }
        assert_eq!(solutions, &records(&gavotte(&format!("{words} --threads 3"), &problem).ok())[..limit]);
    }
    gavotte("solve - --gap 40%", &problem)
        .says(0, "(the best so far)")
        .says(0, "No solution costs less than -");
}

#[test]
fn a_gap_is_a_percentage_and_needs_costs_and_an_end() {
    gavotte("solve - --gap 0.02", "A\nA |1\n").says(2, "such as 2%");
    gavotte("solve - --gap 2% --all", "A\nA |1\n").says(2, "cannot be used with");
    gavotte("solve - --gap 2%", "A\nA\n").says(0, "has no costs");
    gavotte("solve - --gap 50% --output json", "A\nA |1\nA |0\n").says(0, r#""cost":0,"optimal":true"#);
}

#[test]
fn the_result_is_never_worse_than_the_start() {
    let folder = Folder::new();
    folder.save("split.dlx", market_split(false));
    let good = folder.run("solve split.dlx --gap 40% --output json", "").ok();
    folder.save("start.json", format!("{{\"options\": []}}\n{}", good.replace(r#""puzzle":1,"#, "")));
    for flags in ["--engine auto", "--engine links", "--engine backtrack", "--distinct", "--seed 5"] {
        let ran = folder
            .run(&format!("solve split.dlx --start start.json --time-limit 0 --output json {flags}"), "");
        assert_eq!(ran.status, 3, "{ran:?}");
        assert!(number(&records(&ran.out)[0], "cost") <= number(&records(&good)[0], "cost"));
    }
}

#[test]
fn each_puzzle_has_its_own_start_and_a_wrong_one_is_refused() {
    let folder = Folder::new();
    folder.save("a.dlx", "A B\nA |1\nB |1\nA B |3\n");
    folder.save("plain.dlx", "A B\nA\nB\nA B\n");
    folder.save("both.json", r#"{"puzzle":1,"options":[3]} {"puzzle":2,"options":[1,2]}"#);
    let ran = folder.run("solve a.dlx a.dlx --start both.json --time-limit 0", "");
    assert!(
        ran.out.contains("Puzzle 1, solution 1") && ran.out.contains("Puzzle 2, solution 1, cost 2"),
        "{ran:?}"
    );
    folder.run("solve a.dlx --start -", r#"{"options":[3]}"#).says(0, "cost 2\n");
    folder.run("solve a.dlx --start -", r#"{"options":[1]}"#).says(2, "`B` is covered by 0");
    folder.run("solve a.dlx --start - --without 3", r#"{"options":[3]}"#).says(2, "assumed out");
    folder.run("solve a.dlx --start -", r#"{"options":[3"#).says(2, ":1:");
    folder.run("solve plain.dlx --start -", r#"{"options":[3]}"#).says(2, "leave out --start");
}

#[test]
fn a_packing_starts_from_its_own_answer() {
    let folder = Folder::new().with_files_of("examples");
    let best = folder.run("solve most.toml --output json", "").ok();
    let again = folder.run("solve most.toml --start - --time-limit 0 --output json", &best);
    assert_eq!(records(&again.out)[0]["cost"], records(&best)[0]["cost"]);
}

#[test]
fn costs_and_bounds_are_in_the_users_units() {
    let folder = Folder::new();
    folder.save("tenths.dlx", "A B\nA |0.1\nB |0.2\nA B |0.31\n");
    folder.run("solve tenths.dlx", "").says(0, "cost 0.3\n");
    let all = folder.run("solve tenths.dlx --all --output json", "").says(0, r#""cost":0.31,"#).out;
    folder.run("check tenths.dlx -", &all).says(0, "costs 0.31");
    folder.run("check tenths.dlx -", r#"{"options":[1,2],"cost":3.0e-1}"#).says(0, "right");
    folder.run("check tenths.dlx -", r#"{"options":[1,2],"cost":30}"#).says(1, "it costs 0.3, not 30");
    folder.save("gains.dlx", "A B\nA |-0.5\nB |-0.25\nA B |-0.7\n");
    folder
        .run("solve gains.dlx --start - --gap 500% --output json", r#"{"options":[3]}"#)
        .says(0, r#""bound":-1.45,"#);
}

#[test]
fn a_conflict_is_told_in_names_and_in_words() {
    let problem = "A B C | x | :2.5|hours\nA x:red\nB x:blue\nB hours:3\nC\n";
    let closing = &records(&gavotte("solve - --conflict --output json", problem).says(1, "").out)[0];
    assert_eq!((&closing["conflict"], &closing["minimal"]), (&json!(["A", "B", "x", "hours"]), &json!(true)));
    gavotte("solve - --conflict", problem)
        .says(1, "covered exactly once: A, B\n")
        .says(1, "adding up to at most 2.5: hours\n");
    gavotte("solve - --conflict --without 2", problem)
        .says(1, "These 2 constraints clash under the assumptions");
    gavotte("solve -", "A B | x\nA x:red\nB x:blue\n").says(1, "--conflict");
    gavotte("solve - --conflict --output svg", problem).says(2, "no place for a conflict");
    assert!(!gavotte("solve - --conflict --output json", "A\nA\n").ok().contains("conflict"));
}
