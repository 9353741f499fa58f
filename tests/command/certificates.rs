//! `solve --certificate`: what becomes of the file, and that VeriPB accepts it for each kind of puzzle.
//!
//! The checker is the command that `VERIPB` names, or else `veripb` if that is installed. `.ci/certificates` installs it.

use std::process::Command;
use std::{env, fs, io};

use itertools::Itertools;

use crate::common::{Folder, market_split, queens, triples};

const ODD: &str = "A B C\nA B\nB C\nA C\n";
const ENDING: &str = "end pseudo-Boolean proof;\n";

/// Whether it accepts `proof.pbp` for a formula. `None` if it is not installed.
fn verdict(folder: &Folder, formula: &str) -> Option<bool> {
    folder.save("formula.opb", formula);
    let named = env::var_os("VERIPB");
    let mut checker = Command::new(named.as_deref().unwrap_or("veripb".as_ref()));
    match checker.args(["formula.opb", "proof.pbp"].map(|name| folder.path(name))).output() {
        Err(error) if error.kind() == io::ErrorKind::NotFound && named.is_none() => None,
        output => Some(String::from_utf8_lossy(&output.unwrap().stdout).contains("s VERIFIED")),
    }
}

#[track_caller]
fn assert_certified(folder: &Folder, words: &str, stdin: &str) {
    folder
        .run(&format!("solve {words} --certificate proof.pbp"), stdin)
        .says(1, "the certificate is in proof.pbp");
    assert!(folder.read("proof.pbp").ends_with(ENDING));
    let formula = folder.run(&format!("encode {words} --output opb"), stdin).ok();
    assert_ne!(verdict(folder, &formula), Some(false), "{words} {stdin}");
}

fn names_in(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).sorted().collect()
}

#[test]
fn every_kind_of_puzzle_is_certified_under_assumptions() {
    let folder = Folder::new().with_files_of("examples");
    for file in [
        "layout.txt",
        "killer.toml",
        "kakuro.toml",
        "pips.toml",
        "soma.toml",
        "rota.csv",
        "crews.dlx",
        "picnic.mps",
    ] {
        assert_certified(&folder, &format!("{file} --with 1 --without 1"), "");
        // Options are left out until no solution is left.
        let mut words = file.to_owned();
        loop {
            let line = folder.run(&format!("count {words} --by-option --output json"), "").ok();
            let line: serde_json::Value = serde_json::from_str(&line).unwrap();
            let counts = line["by_option"].as_array().unwrap().iter();
            let counts = counts.map(|count| count.as_str().unwrap().parse::<u64>().unwrap()).collect_vec();
            let Some(commonest) = counts.iter().position_max().filter(|&option| counts[option] > 0) else {
                break;
            };
            words += &format!(" --without {}", commonest + 1);
        }
        assert_certified(&folder, &words, "");
    }
}

#[test]
fn what_a_glance_refutes_is_certified_too() {
    let folder = Folder::new();
    let packing = "version = 1\npieces = \"pentominoes\"\nbox = \"2x30\"\n";
    let sudoku = format!("11{}\n", ".".repeat(79));
    for text in ["A B\nA\n", "0:1|A | | 0.5|t\nA t:0.2\n", "0 0 0\n0 0 0\n", packing, &sudoku, &queens(3)] {
        assert_certified(&folder, "-", text);
    }
    assert_certified(&folder, "--magic 4 --sum 2", "");
    assert_certified(&folder, "-", &triples(11));
}

#[cfg(unix)]
#[test]
fn no_two_latin_squares_of_order_six_are_orthogonal() {
    let folder = Folder::new();
    folder.save("officers.dlx", Command::new("sh").arg("examples/officers.sh").output().unwrap().stdout);
    assert_certified(&folder, "officers.dlx", "");
    assert!(folder.read("proof.pbp").contains("\nred "));
}

#[test]
fn a_proof_does_not_pass_for_a_problem_that_has_a_solution() {
    let folder = Folder::new();
    assert_certified(&folder, "- --without 4", &format!("{ODD}A\n"));
    let formula = folder.run("encode - --output opb --without 1", &format!("{ODD}A\n")).ok();
    assert_ne!(verdict(&folder, &formula), Some(true));
}

#[test]
fn only_a_whole_proof_replaces_an_earlier_one() {
    let (folder, earlier) = (Folder::new(), "pseudo-Boolean proof, and so on");
    folder.save("proof.pbp", earlier);
    folder
        .run("solve - --certificate proof.pbp", "A\nA\n")
        .says(0, "no certificate; proof.pbp is left as it was");
    folder.run("solve - --certificate proof.pbp --time-limit 0.2", &market_split(true)).says(3, "time limit");
    assert_eq!(
        (names_in(&folder), folder.read("proof.pbp")),
        (vec!["proof.pbp".to_owned()], earlier.to_owned())
    );
    assert_certified(&folder, "-", ODD);
}

#[test]
fn no_other_file_is_replaced_and_a_bad_path_is_refused_before_the_search() {
    let (folder, endless) = (Folder::new(), market_split(true));
    folder.save("odd.dlx", ODD);
    folder.run("solve odd.dlx --certificate odd.dlx", "").says(2, "is not a certificate");
    for path in ["missing/proof.pbp", ".", "new/"] {
        folder.run(&format!("solve - --certificate {path}"), &endless).says(2, "cannot be written");
    }
    assert_eq!((names_in(&folder), folder.read("odd.dlx")), (vec!["odd.dlx".to_owned()], ODD.to_owned()));
}

#[test]
fn it_takes_one_puzzle_and_says_which_flags_do_not_go_with_it() {
    let folder = Folder::new();
    folder.save("odd.dlx", ODD);
    folder.run("solve odd.dlx odd.dlx --certificate p", "").says(2, "--puzzle N");
    for flags in ["--random", "--start odd.dlx", "--output uva"] {
        folder.run(&format!("solve odd.dlx --certificate p {flags}"), "").says(2, "--certificate");
    }
    folder.run("solve odd.dlx --certificate -", "").says(2, "name a file");
    assert_eq!(names_in(&folder), ["odd.dlx"]);
    for flags in
        ["odd.dlx --puzzle 2", "--conflict", "--all --distinct", "--engine links --seed 1", "--output svg"]
    {
        folder.run(&format!("solve odd.dlx {flags} --certificate p"), "").says(1, "the certificate is in p");
        fs::remove_file(folder.path("p")).unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_link_stays_a_pipe_gets_the_proof_and_a_failed_write_is_an_error() {
    let folder = Folder::new();
    folder.save("odd.dlx", ODD);
    folder.save("target", "");
    std::os::unix::fs::symlink("target", folder.path("link")).unwrap();
    folder.run("solve odd.dlx --certificate link", "").says(1, "the certificate is in");
    assert!(folder.path("link").is_symlink() && folder.read("target").ends_with(ENDING));
    std::os::unix::fs::symlink("not-yet", folder.path("dangling")).unwrap();
    folder.run("solve odd.dlx --certificate dangling", "").says(1, "the certificate is in");
    assert!(folder.path("dangling").is_symlink() && folder.read("not-yet").ends_with(ENDING));

    let in_shell = |script: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_gavotte")]).current_dir(folder.path(""));
        shell.output().unwrap().status.code()
    };
    assert_eq!(
        in_shell(r#"mkfifo pipe; cat pipe > piped & "$0" solve odd.dlx --certificate pipe; wait"#),
        Some(0)
    );
    assert_eq!(folder.read("piped"), folder.read("target"));
    // A limit on the size of files fails a write as a full disk does.
    assert_eq!(in_shell(r#"trap "" XFSZ; ulimit -f 0; "$0" solve odd.dlx --certificate target"#), Some(2));
    assert_eq!(folder.read("piped"), folder.read("target"));
    assert_eq!(names_in(&folder), ["dangling", "link", "not-yet", "odd.dlx", "pipe", "piped", "target"]);
}
