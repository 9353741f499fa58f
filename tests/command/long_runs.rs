//! Stopping, resuming and sharding.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::common::{Folder, endless, gavotte, queens};
use itertools::{Itertools, iproduct};
use serde_json::Value;

fn tilings(side: usize) -> String {
    let cells = iproduct!(0..side, 0..side).map(|(row, column)| format!("{row},{column}")).join(" ");
    let mut pairs =
        iproduct!(0..side, 1..side).map(|(a, b)| format!("{a},{0} {a},{b}\n{0},{a} {b},{a}\n", b - 1));
    format!("{cells} |\n{}", pairs.join(""))
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The share done in the checkpoint `state`, once there is one.
fn done(folder: &Folder) -> Option<f64> {
    json(&std::fs::read_to_string(folder.path("state")).ok()?)["done"].as_f64()
}

fn wait_until(is_ready: impl Fn() -> bool) {
    let mut naps = (0..12_000).inspect(|_| std::thread::sleep(Duration::from_millis(5)));
    assert!(naps.any(|_| is_ready()));
}

#[cfg(unix)]
fn signal(child: &Child, name: &str) {
    assert!(
        Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success()
    );
}

#[test]
fn a_count_cut_short_is_never_printed_as_a_result() {
    for engine in ["auto", "links", "bits", "backtrack"] {
        for (source, stdin) in [("-", endless()), ("--magic 8 --set 9 --tiling vertical", String::new())] {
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

#[test]
fn a_stopped_count_names_its_method_and_the_share_done() {
    for engine in ["auto", "bits"] {
        // A slow machine may still be planning when a short limit runs out.
        let names_it = |seconds| {
            let words = format!("count --output json --time-limit {seconds} --threads 1 --engine {engine}");
            let closing = json(&gavotte(&words, &endless()).says(3, "% done").out);
            assert_eq!(closing["complete"], false);
            closing["engine"]
                .as_str()
                .is_some_and(|method| method != "auto" && [method, "auto"].contains(&engine))
        };
        assert!([1, 3, 9].into_iter().any(names_it), "{engine}");
    }
    // A sweep has a share done too, unless it is done.
    let sweep = gavotte("count --time-limit 1", &tilings(28));
    if sweep.status != 0 {
        sweep.says(3, "% done");
    }
    gavotte("count --time-limit 1", &endless()).says(3, "% done").says(3, "partial count");
    assert_eq!(json(&gavotte("count --output json", &queens(8)).ok())["solutions"], "92");
}

/// This square takes minutes to set up in a debug build.
#[test]
fn a_stop_during_set_up_is_heeded() {
    for flags in ["--shard 1/2", "--checkpoint state", "--output json"] {
        gavotte(&format!("count --magic 20 --set 30 --sum 300 --time-limit 0.1 {flags}"), "")
            .says(3, "time limit");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_whole_solutions() {
    use std::io::{BufRead, BufReader};
    let folder = Folder::new();
    folder.save("queens.dlx", queens(20));
    for name in ["INT", "TERM"] {
        let mut command = folder.command("solve queens.dlx --all --output json");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(json(&lines.next().unwrap())["solution"], 1);
        signal(&child, name);
        assert!(lines.all(|line| json(&line).is_object()));
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}

/// Runs a long count under `env` with a flag on signals, and waits until it has found something.
#[cfg(target_os = "linux")]
fn counting_under(folder: &Folder, flag: &str) -> Child {
    folder.save("queens.dlx", endless());
    let mut command = Command::new("env");
    command.args([flag, env!("CARGO_BIN_EXE_gavotte"), "count", "queens.dlx", "--shard", "1/2"]);
    command.args(["--checkpoint", "state", "--checkpoint-every", "0.05"]).current_dir(folder.path(""));
    let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| done(folder) > Some(0.0));
    child
}

#[cfg(target_os = "linux")]
#[test]
fn termination_and_hang_up_save_the_work_and_print_the_record() {
    for name in ["TERM", "HUP"] {
        let folder = Folder::new();
        let child = counting_under(&folder, "--default-signal");
        signal(&child, name);
        let output = child.wait_with_output().unwrap();
        let record = json(&String::from_utf8(output.stdout).unwrap());
        assert_eq!((output.status.code(), &record["complete"]), (Some(130), &false.into()));
        assert_eq!(record["count"], json(&folder.read("state"))["count"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = Folder::new();
    let mut child = counting_under(&folder, "--ignore-signal=HUP");
    signal(&child, "HUP");
    for _ in 0..5 {
        let before = done(&folder);
        wait_until(|| done(&folder) > before);
    }
    assert!(child.try_wait().unwrap().is_none());
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_killed_count_resumes_to_the_exact_total_and_leaves_one_file() {
    let folder = Folder::new();
    folder.save("queens.dlx", queens(13));
    for flags in ["--engine links --threads 1", "--engine backtrack --threads 2", "--threads 2"] {
        let before = done(&folder).unwrap_or(0.0);
        let words = format!("count queens.dlx --checkpoint state --checkpoint-every 0.01 {flags}");
        let mut child = folder.command(&words).stdout(Stdio::null()).spawn().unwrap();
        wait_until(|| done(&folder).is_some_and(|done| done > before || done == 1.0));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    folder.save("state.gavotte-draft", "what a kill while saving leaves");
    for _ in 0..2 {
        assert_eq!(folder.run("count queens.dlx --checkpoint state", "").ok(), "73712\n");
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn every_run_adds_to_a_long_count() {
    for (source, stdin) in [("-", endless()), ("--magic 6 --sum 18 --tiling vertical", String::new())] {
        let folder = Folder::new();
        folder.save("input", stdin);
        let count = || {
            done(&folder)
                .map(|_| json(&folder.read("state"))["count"].as_str().unwrap().parse::<u128>().unwrap())
        };
        for _ in 0..2 {
            let (before, mut command) = (
                count().unwrap_or(0),
                folder.command(&format!("count {source} --checkpoint state --checkpoint-every 0.05")),
            );
            let mut child =
                command.stdin(std::fs::File::open(folder.path("input")).unwrap()).spawn().unwrap();
            wait_until(|| count() > Some(before) || done(&folder) == Some(1.0));
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }
}

#[test]
fn shards_and_checkpoints_keep_the_fast_methods() {
    for (source, stdin, method) in
        [("-", tilings(14), "fronts"), ("--magic 4 --tiling vertical", String::new(), "stages")]
    {
        let (folder, total) = (Folder::new(), gavotte(&format!("count {source}"), &stdin).ok());
        let run =
            |flags: &str| folder.run(&format!("count {source} --stats {flags}"), &stdin).says(0, method).out;
        assert_eq!(run("--checkpoint state"), total);
        assert_eq!(
            gavotte("merge -", &(1..=3).map(|shard| run(&format!("--shard {shard}/3"))).join("")).ok(),
            total
        );
    }
}

#[cfg(unix)]
#[test]
fn a_checkpoint_has_one_writer_and_its_links_stay() {
    let folder = Folder::new();
    folder.save("queens.dlx", endless());
    std::os::unix::fs::symlink("state", folder.path("link")).unwrap();
    let mut first =
        folder.command("count queens.dlx --checkpoint link --checkpoint-every 0.01").spawn().unwrap();
    wait_until(|| done(&folder) > Some(0.0));
    let seconds = ["state", "link", "state"]
        .map(|name| folder.run(&format!("count queens.dlx --checkpoint {name} --time-limit 5"), ""));
    first.kill().unwrap();
    first.wait().unwrap();
    seconds.into_iter().for_each(|second| drop(second.says(2, "in use by another process")));
    assert!(folder.path("link").is_symlink());
    folder.run("count queens.dlx --checkpoint link --time-limit 2", "").says(3, "resumes from link");
}

#[test]
fn every_command_does_without_threads_that_cannot_start() {
    let folder = Folder::new();
    folder.save("queens.dlx", queens(10));
    for words in [
        "solve queens.dlx --all",
        "count queens.dlx queens.dlx queens.dlx",
        "count queens.dlx --shard 1/2 --checkpoint state",
        "count --magic 4 --tiling vertical",
        "generate --count 3 --seed 1",
    ] {
        let mut command = folder.command(&format!("{words} --threads 1024"));
        let output = command.env("RUST_MIN_STACK", (1_u64 << 60).to_string()).output().unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8(output.stdout).unwrap()),
            (Some(0), folder.run(words, "").ok())
        );
    }
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_left_alone() {
    let folder = Folder::new();
    assert_eq!(folder.run("count --checkpoint state", &queens(8)).ok(), "92\n");
    let whole = folder.read("state");
    let cases = [
        (whole.clone(), "--shard 1/2", 8, "of shard 1/1"),
        (whole.clone(), "--split 1", 8, "of split 3, not 1"),
        (whole.clone(), "--threads 1", 7, "another problem"),
        (whole.replace("\"92\"", "\"93\""), "--threads 1", 8, "damaged"),
        (whole.replace("\"version\":4", "\"version\":5"), "--threads 1", 8, "newer"),
        (whole[..whole.len() / 2].to_owned(), "--threads 1", 8, "state:1"),
        (String::new(), "--threads 1", 8, "empty"),
    ];
    for (content, flags, side, words) in cases {
        folder.save("state", &content);
        folder.run(&format!("count --checkpoint state {flags}"), &queens(side)).says(2, words);
        assert_eq!(folder.read("state"), content);
    }
    folder.run("count --checkpoint no/such/folder", &endless()).says(2, "could not be written");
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
    folder.save("older", folder.run("count --shard 2/3 --split 1", &queens(9)).ok());
    folder.save("quarter", folder.run("count --shard 2/4", &queens(9)).ok());
    folder.save(
        "stopped",
        folder.run("count --shard 1/1 --time-limit 0.1", &endless()).says(3, "\"complete\":false").out,
    );
    assert_eq!(folder.run("merge 3 1 2 1", "").ok(), "352\n");
    assert_eq!(folder.run("merge - 2", &(folder.read("1") + &folder.read("3"))).ok(), "352\n");
    folder.run("merge 1 3", "").says(2, "missing: 2/3");
    folder.run("merge foreign 1 3", "").says(2, "foreign: shard 2/3 is of another problem");
    folder.run("merge 1 2 3 quarter", "").says(2, "quarter: shard 2/4 is of another number");
    folder.run("merge 1 older 3", "").says(2, "older: shard 2/3 is of split 1").says(2, "`--split 3`");
    folder.run("merge stopped", "").says(2, "stopped: shard 1/1 is unfinished");
}

#[test]
fn merge_knows_stale_records_and_missing_shards() {
    let folder = Folder::new();
    folder.save("problem.dlx", queens(8));
    folder.save("shards", "");
    let merge = |flags: &str| folder.run(&format!("merge shards --of problem.dlx{flags}"), "");
    assert_eq!(merge(" --missing 3").ok(), "1/3\n2/3\n3/3\n");
    let records = [1, 2, 3].map(|shard| folder.run(&format!("count problem.dlx --shard {shard}/3"), "").ok());
    folder.save("shards", [&*records[0], &records[2]].concat());
    assert_eq!(merge(" --missing 3").ok(), "2/3\n");
    merge(" --missing 4").says(2, "of 3 shards, not 4");
    folder.save("shards", records.concat());
    assert_eq!((merge(" --missing 3").ok(), merge("").ok()), (String::new(), "92\n".to_owned()));
    folder.save("problem.dlx", queens(9));
    for flags in ["", " --missing 3"] {
        assert_eq!(merge(flags).says(2, "shards: shard 1/3 is of another problem").out, "");
    }
}

#[test]
fn flags_that_would_do_nothing_are_named() {
    let folder = Folder::new();
    folder.run("count --split 1", &queens(4)).says(0, "--split does nothing");
    let record = folder.run("count --shard 1/1", &queens(4)).ok();
    folder.run("merge - --input dlx", &record).says(2, "name its file with --of");
}

/// The share is by work, and the solutions are spread over it unevenly, but not wildly so.
#[test]
fn a_staged_count_does_not_claim_most_of_the_work_at_its_start() {
    let folder = Folder::new();
    folder
        .run("count --magic 6 --sum 13 --tiling vertical --threads 2 --time-limit 2 --checkpoint saved", "");
    let saved = json(&folder.read("saved"));
    let found = saved["count"].as_str().unwrap().parse::<f64>().unwrap() / 5_076_165_216.0;
    assert!((saved["done"].as_f64().unwrap() - found).abs() < 0.3, "{saved}");
}

/// Its narrowest sweep promises a little less work than a search, in a table far larger than memory.
#[cfg(unix)]
#[test]
fn a_stored_count_does_not_wait_for_a_sweep_that_cannot_fit() {
    let items = (1..=19).map(|number| format!("n{number}")).chain((0..38).map(|place| format!("p{place}")));
    let pairs = iproduct!(1..=19, 0..38).filter(|(number, place)| place + number + 1 < 38);
    let mut options = pairs.map(|(number, place)| format!("n{number} p{place} p{}\n", place + number + 1));
    let folder = Folder::new();
    folder.save("langford.dlx", format!("{}\n{}", { items }.join(" "), options.join("")));
    let words = "count langford.dlx --checkpoint state --checkpoint-every 0.05 --output json";
    let child = folder.command(words).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| done(&folder).is_some_and(|done| done > 0.0));
    signal(&child, "TERM");
    assert_ne!(
        json(std::str::from_utf8(&child.wait_with_output().unwrap().stdout).unwrap())["engine"],
        "fronts"
    );
}
