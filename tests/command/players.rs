//! Hints, explanations and sheets, as a player or an editor asks for them.

use crate::common::{Folder, SMALL, gavotte};
use itertools::Itertools;

const DAY: &str = r#"{"printDate": "2031-02-03",
  "easy": {"dominoes": [[6, 6], [1, 2]], "regions": [{"indices": [[0, 0], [0, 1]], "type": "sum", "target": 12},
    {"indices": [[1, 0]], "type": "less", "target": 2}, {"indices": [[1, 1]], "type": "empty"}]},
  "hard": {"dominoes": [[1, 2]], "regions": [{"indices": [[0, 0], [0, 1]], "type": "empty"}]}}"#;

fn hint(file: &str, placed: &[&str]) -> String {
    let folder = Folder::new();
    let mut command = assert_cmd::Command::from_std(folder.command("hint"));
    let output =
        command.args(placed.iter().flat_map(|bone| ["--placed", bone])).write_stdin(file).output().unwrap();
    String::from_utf8(output.stdout).unwrap().split_whitespace().join(" ")
}

#[test]
fn a_hint_gives_one_bone_and_its_reasons() {
    let hint = "Puzzle 1 (2031-02-03, easy): lay 6-6 on r1c1 r1c2.\n";
    gavotte("hint --level easy", DAY).says(0, hint);
    gavotte("hint", DAY).says(0, "Puzzle 2 (2031-02-03, hard): you may lay").says(0, "several answers");
    let json = r#"{"puzzle":1,"status":"move","bone":{"cells":[[0,0],[0,1]],"pips":[6,6]},"forced":true,"reasons":[""#;
    gavotte("hint --level easy --output json", DAY).says(0, json);
    gavotte("hint --with 1", DAY).says(2, "--level");
    gavotte("hint --output json", "0 1 0\n1 0 1")
        .says(1, r#""status":"unsolvable","reasons":["0-0 fits nowhere."]"#);
    gavotte("hint", "A B\nA |1\nB |1").says(0, "take option 1 (A |1)").says(0, "ignores the costs");
}

#[test]
fn a_hint_among_several_answers_says_what_narrows_the_choice() {
    let said = hint(
        "version = 1\nbones = '1-5 2-6 3-3'\nboard = \"A A B\\n? ? B\"\n[rules]\nA = 11\nB = 'any'",
        &[],
    );
    let narrowing = "- A needs 11 from two cells, so both are 5 or 6. - Only two ways are left for r1c1";
    let ways = ": 1-5 on r2c1 r1c1 or 2-6 on r2c1 r1c1.";
    assert!(said.contains(narrowing) && said.contains(ways) && said.contains("you may choose"), "{said}");
    let said = hint("1...\n....\n....\n...2", &[]);
    assert!(
        said.contains("r1c4 has 2 possibilities left: 3 or 4 in r1c4. - There are several answers"),
        "{said}"
    );
    let said = hint("C B A | x\nA x\nA B x\nC x\nC\nC B\nB", &[]);
    let narrowing = "- Every option for A covers x, so not option 3 (C x). - C has 2 possibilities left";
    assert!(said.contains(narrowing), "{said}");
}

#[test]
fn a_placed_bone_that_breaks_a_rule_is_named_with_it() {
    let file = |rest: &str| format!("version = 1\nbones = '1-2 2-2 2-5'\nboard = \"A A B\\nA ? B\"\n{rest}");
    let ruled = |rule: &str| file(&format!("[rules]\nA = {rule}\nB = 'any'"));
    let (left, top) = ("1-2 on r1c1 r2c1", "1-2 on r1c1 r1c2");
    for (file, placed, wanted) in [
        (
            ruled("5"),
            &["2-5 on r1c1 r1c2"][..],
            "breaks the rule of region A (sum 5): it adds up to 7 already",
        ),
        (ruled("9"), &[top], "region A (sum 9): it can reach 8 at most"),
        (
            ruled("'equal'"),
            &[top],
            "1-2 on r1c1 r1c2 breaks the rule of region A (all equal): it has 1 and 2",
        ),
        (ruled("'different'"), &[left, "2-2 on r1c2 r2c2"], "region A (all different): it has two 2s"),
        (ruled("5"), &[left, "2-2 on r1c1 r1c2"], "1-2 on r1c1 r2c1 overlaps 2-2 on r1c1 r1c2"),
        (ruled("5"), &[left, "1-2 on r1c2 r2c2"], "takes a bone that already lies on r1c1 r2c1"),
        (ruled("5"), &["1-1 on r1c1 r1c2"], "is not one of the puzzle's bones"),
        (ruled("5").replace("? B", "? B5"), &["1-2 on r1c3 r2c3"], "does not fit, since r2c3 shows 5"),
        (ruled("5"), &[left, "2-2 on r1c2 r2c2", "2-5 on r1c3 r2c3", left], "Puzzle 1: solved."),
        (ruled("5"), &["2-5 on r1c3 r1c2", left], "Take back 1 bone: 2-5 on r1c3 r1c2."),
        (
            file("placed = ['2-5 on r1c1 r1c2']\n[rules]\n'A, B' = 5"),
            &[],
            "no solution. - 2-5 on r1c1 r1c2 breaks",
        ),
    ] {
        let said = hint(&file, placed);
        assert!(said.contains(wanted), "{said}");
    }
}

#[test]
fn what_is_said_after_placed_bones_rests_on_them() {
    let said = hint(SMALL, &["0-2 on r1c2 r2c2", "0-2 on r1c2 r1c1"]);
    assert!(said.contains("Take back 1 bone: 0-2 on r1c2 r2c2. - 0-2 on r1c2 r2c2 overlaps"), "{said}");
    gavotte("explain --with 2", SMALL)
        .says(0, "Given: 1-2 on r2c1 r1c1.")
        .says(0, "no solution with what is given");
    gavotte("explain --with 1", SMALL).says(0, "the only solution with what");
    gavotte("hint --without 1", SMALL).says(1, "Given: not 0-2 on r1c2 r1c1.");
}

#[test]
fn steps_that_rest_on_a_wrong_bone_say_so_first() {
    for (command, first_step) in [("hint", "- Only one bone"), ("explain", "1. ")] {
        let words = format!("{command} --level easy --placed 5-5,r3c2,r3c3");
        let said = gavotte(&words, include_str!("../../examples/day.json")).out.split_whitespace().join(" ");
        let premise = said.find("These steps rest on the wrong 5-5 on r3c2 r3c3");
        assert!(premise.is_some() && premise < said.find(first_step), "{said}");
    }
}

#[test]
fn touching_ends_can_be_made_to_match() {
    let chain = |ends: &str| format!("version = 1\nbones = '1-2 2-3 3-5'\n{ends}\nboard = '? ? ? ? ? ?'");
    for engine in ["auto", "backtrack", "links"] {
        gavotte(&format!("count --engine {engine}"), &chain("ends = ' Match'")).says(0, "2\n");
    }
    gavotte("count", &chain("ends = 'any'")).says(0, "48\n");
    gavotte("count", &chain("ends = 'same'")).says(2, r#"use "match" or "any""#);
    let said = hint(&chain("ends = 'match'"), &["1-2 on r1c1 r1c2", "3-5 on r1c3 r1c4"]);
    assert!(said.contains("breaks the rule that ends match: its 3 touches the 2 on r1c2"), "{said}");
    let folder = Folder::new();
    folder.save("chain.toml", chain("ends = 'match'"));
    folder.run("check chain.toml -", "1a 2a 3b 2b 3c 5c").says(1, "ends must match");
}

#[test]
fn puzzles_are_shown_with_title_tray_and_difficulty() {
    gavotte("show", DAY).says(0, "Puzzle 1 (2031-02-03, easy)\n").says(0, "Tray: [1|2] [6|6]");
    gavotte("show", SMALL).says(0, "Puzzle 1: easy");
    gavotte("show", "0 1 0\n1 0 1").says(0, "Puzzle 1: no solution");
    gavotte("show --magic 4", "").says(0, "Puzzle 1: several answers").says(0, "with some to spare");
    gavotte("show", "A B\nA\nB").says(0, "2 options");
    let titled = "version = 1\ntitle = \"<b>&\\u001b\\uffff\\nme\"\nbox = '1x2'\n[pieces]\nD = { shape = '##', copies = 'any' }";
    gavotte("show", titled).says(0, "Puzzle 1 (<b>&\\u{1b}\\u{ffff} me)").says(0, "D ×any\n████");
    for command in ["show", "solve"] {
        gavotte(&format!("{command} --output svg"), titled).says(0, "(&lt;b&gt;&amp;\\u{1b}\\u{ffff} me)");
    }
}

#[test]
fn a_wide_board_is_explained_within_eighty_columns() {
    let text = gavotte("explain", &gavotte("generate --set 19 --seed 1 --difficulty easy", "").ok()).ok();
    assert!(text.lines().all(|line| line.chars().count() <= 80) && text.contains("c21\n"), "{text}");
    assert!(text.ends_with("with no guess, so this is the only solution.\n"));
}

#[test]
fn one_seed_gives_each_difficulty_its_own_answer() {
    let outlines = ["easy", "medium", "hard", "expert"].map(|grade| {
        let made = gavotte(&format!("generate --seed 5 --difficulty {grade}"), "").ok();
        gavotte("solve", &made).ok().replace(char::is_numeric, "")
    });
    assert_eq!(std::collections::BTreeSet::from(outlines).len(), 4);
}

#[test]
fn an_option_assumed_in_and_out_is_warned_of() {
    for command in ["explain", "hint"] {
        let ran = gavotte(&format!("{command} --with 1 --without 1"), crate::common::SMALL);
        assert!(ran.err.contains("option 1 is assumed both in and out"));
    }
}

#[test]
fn lines_are_ruled_and_listed_as_they_were_named() {
    let file = |lines| {
        format!("version = 1\nuse = 'some'\nboard = '''\n{}'''\n[rules]\n'{lines}' = 4", "? ?\n".repeat(5))
    };
    gavotte("solve", &file("rows 99999999999999999999")).says(2, "is not a region");
    assert!(gavotte("show", &file("row 1, row 5, row 3")).ok().contains("row 1, row 5, row 3: sum 4"));
    assert!(gavotte("show", &file("row 1, row 2, row 3")).ok().contains("rows 1-3: sum 4"));
}
