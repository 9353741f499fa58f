//! Stopping, resuming and sharding, and the stored files that every release must open.
#![cfg(feature = "cli")]

mod common;

use std::process::Stdio;
use std::time::Duration;

use common::{Folder, gavotte, queens};

#[test]
fn a_count_cut_short_is_never_printed_as_a_result() {
    for engine in ["auto", "links", "bits", "backtrack"] {
        for (source, stdin) in [("-", queens(24)), ("--magic 6 --sum 18 --tiling vertical", String::new())] {
            let ran = gavotte(&format!("count {source} --engine {engine} --time-limit 0.1"), &stdin);
            assert_eq!(ran.says(3, "time limit").out, "");
        }
    }
}

#[test]
fn the_time_limit_holds_while_waiting_for_input() {
    let folder = Folder::new();
    for words in ["count --threads 1", "count --threads 2", "solve --output svg", "count --shard 1/2"] {
        let mut command = folder.command(&format!("{words} --time-limit 0"));
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let _open = child.stdin.take();
        assert_eq!(child.wait().unwrap().code(), Some(3), "{words}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_whole_solutions() {
    use std::io::{BufRead, BufReader};
    let folder = Folder::new();
    folder.save("queens.dlx", queens(20));
    let mut child = folder
        .command("solve queens.dlx --all --output json")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("\"solution\":1,"));
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert!(lines.all(|line| serde_json::from_str::<serde_json::Value>(&line).is_ok()));
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_killed_count_resumes_to_the_exact_total() {
    let folder = Folder::new();
    folder.save("queens.dlx", queens(13));
    let done = || {
        let text = std::fs::read(folder.path("state")).ok();
        text.map_or(0.0, |text| {
            serde_json::from_slice::<serde_json::Value>(&text).unwrap()["done"].as_f64().unwrap()
        })
    };
    for flags in ["--engine links --threads 1", "--engine backtrack --threads 2"] {
        let (before, words) =
            (done(), format!("count queens.dlx --checkpoint state --checkpoint-every 0.01 {flags}"));
        let mut child = folder.command(&words).stdout(Stdio::null()).spawn().unwrap();
        while done() == before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(done() > before || before == 1.0);
    }
    for _ in 0..2 {
        assert_eq!(folder.run("count queens.dlx --checkpoint state", "").ok(), "73712\n");
    }
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_left_alone() {
    let folder = Folder::new();
    assert_eq!(folder.run("count --checkpoint state", &queens(8)).ok(), "92\n");
    let whole = folder.read("state");
    let cases = [
        (whole.clone(), "--shard 1/2", 8, "of shard 1/1"),
        (whole.clone(), "--threads 1", 7, "another problem"),
        (whole.replace("\"92\"", "\"93\""), "--threads 1", 8, "damaged"),
        (whole.replace("\"version\":2", "\"version\":3"), "--threads 1", 8, "newer"),
        (whole[..whole.len() / 2].to_owned(), "--threads 1", 8, "state:1"),
        (String::new(), "--threads 1", 8, "empty"),
    ];
    for (content, flags, side, words) in cases {
        folder.save("state", &content);
        folder.run(&format!("count --checkpoint state {flags}"), &queens(side)).says(2, words);
        assert_eq!(folder.read("state"), content);
    }
    folder.run("count --checkpoint no/such/folder", &queens(24)).says(2, "could not be written");
}

#[test]
fn merge_names_what_it_refuses() {
    let folder = Folder::new();
    for (number, engine) in [(1, "links"), (2, "auto"), (3, "backtrack")] {
        folder.save(
            &number.to_string(),
            folder.run(&format!("count --shard {number}/3 --engine {engine}"), &queens(9)).ok(),
        );
    }
    folder.save("foreign", folder.run("count --shard 2/3", &queens(6)).ok());
    folder.save("quarter", folder.run("count --shard 2/4", &queens(9)).ok());
    folder.save(
        "stopped",
        folder.run("count --shard 1/1 --time-limit 0.1", &queens(24)).says(3, "\"complete\":false").out,
    );
    assert_eq!(folder.run("merge 3 1 2 1", "").ok(), "352\n");
    assert_eq!(folder.run("merge - 2", &(folder.read("1") + &folder.read("3"))).ok(), "352\n");
    folder.run("merge 1 3", "").says(2, "missing: 2/3");
    folder.run("merge foreign 1 3", "").says(2, "foreign: shard 2/3 is of another problem");
    folder.run("merge 1 2 3 quarter", "").says(2, "quarter: shard 2/4 is of another number");
    folder.run("merge stopped", "").says(2, "stopped: shard 1/1 is unfinished");
}

/// If this fails, stored files no longer mean what they did: see `src/split/v1`.
#[test]
fn files_of_version_1_still_open() {
    let folder = Folder::new().with_files_of("tests/fixtures/v1");
    assert_eq!(folder.run("count puzzle.toml", "").ok(), "341\n");
    assert_eq!(folder.run("count graphs.dlx --checkpoint graphs.checkpoint", "").ok(), "1449360\n");
    assert_eq!(folder.run("count puzzle.toml --shard 1/2 --split 1", "").ok(), folder.read("puzzle.shard"));
    let other_half = folder.run("count --magic 4 --sum 5 --shard 2/2 --split 1", "").ok();
    assert_eq!(folder.run("merge magic.shard -", &other_half).ok(), "976\n");
}
