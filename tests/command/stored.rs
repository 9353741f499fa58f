//! The stored files that every release must open. If one of these fails, users' counts are lost.

use crate::common::{Folder, queens, triples};
use itertools::Itertools;
use serde_json::Value;

/// Records without the fields that say what wrote them.
fn contents(records: &str) -> Vec<Value> {
    let content = |line| {
        let mut record: Value = serde_json::from_str(line).unwrap();
        record.as_object_mut().unwrap().retain(|field, _| !["version", "release"].contains(&field.as_str()));
        record
    };
    records.lines().map(content).collect()
}

/// Every shard, counted afresh, gives the very record that is stored, and they merge to the total.
fn assert_shards(folder: &Folder, source: &str, split: u32, file: &str, total: &str) {
    let shard = |number| folder.run(&format!("count {source} --shard {number}/3 --split {split}"), "").ok();
    assert_eq!(contents(&(1..=3).map(shard).join("")), contents(&folder.read(file)), "{file}");
    let of = if source.starts_with("--") { "" } else { "--of " };
    assert_eq!(folder.run(&format!("merge {file} {of}{source}"), "").ok().trim(), total);
}

#[test]
fn files_of_version_1_still_open() {
    let folder = Folder::new().with_files_of("tests/fixtures/v1");
    assert_eq!(folder.run("count puzzle.toml", "").ok(), "341\n");
    let half = folder.run("count puzzle.toml --shard 1/2 --split 1", "").ok();
    assert_eq!(contents(&half), contents(&folder.read("puzzle.shard")));
    let other_half = folder.run("count --magic 4 --sum 5 --shard 2/2 --split 1", "").ok();
    assert_eq!(folder.run("merge magic.shard -", &other_half).ok(), "976\n");
    assert_shards(&folder, "tray.toml", 1, "tray.shards", "724");
    assert_shards(&folder, "mixed.dlx", 1, "mixed.shards", "1147");
}

/// `auto` may count the whole problem afresh, so only `bits` shows that the stored part still means the same.
#[test]
fn checkpoints_of_every_version_resume() {
    for (version, engine) in ["v1", "v2"].into_iter().cartesian_product(["auto", "bits"]) {
        let folder = Folder::new()
            .with_files_of("tests/fixtures/v1")
            .with_files_of(format!("tests/fixtures/{version}"));
        let words = format!("count graphs.dlx --checkpoint graphs.checkpoint --engine {engine}");
        assert_eq!(folder.run(&words, "").ok(), "1449360\n", "{version} on {engine}");
    }
}

#[test]
fn files_of_split_2_still_open() {
    let folder = Folder::new().with_files_of("tests/fixtures/v1").with_files_of("tests/fixtures/v2");
    assert_eq!(
        folder.run("count --magic 4 --tiling vertical --checkpoint stages.checkpoint", "").ok(),
        "131344\n"
    );
    assert_shards(&folder, "--magic 4 --tiling vertical", 2, "stages.shards", "131344");
    assert_shards(&folder, "mixed.dlx", 2, "mixed.shards", "1147");
    assert_shards(&folder, "narrow.dlx", 2, "narrow.shards", "29242880940226381");
    assert_shards(&folder, "ring.toml", 2, "ring.shards", "4");
}

/// Queens are cut by whole orbits of items, and designs by a long chain of single items.
#[test]
fn split_2_cuts_by_the_same_symmetries() {
    let folder = Folder::new().with_files_of("tests/fixtures/v2");
    folder.save("queens.dlx", queens(11));
    folder.save("triples.dlx", triples(13));
    assert_shards(&folder, "queens.dlx", 2, "queens.shards", "2680");
    assert_shards(&folder, "triples.dlx", 2, "triples.shards", "1197504000");
}

#[test]
fn shards_under_assumptions_still_merge() {
    let folder = Folder::new().with_files_of("tests/fixtures/v1").with_files_of("tests/fixtures/v2");
    assert_shards(&folder, "mixed.dlx --with 3 --without 1", 2, "assumed.shards", "469");
}

/// Resumes the checkpoint of shard 3/3 of 11 queens, and merges its record with those of the other two.
fn merged_after_resuming(version: &str, checkpoint: &str, shards: &str) -> String {
    let folder = Folder::new().with_files_of(format!("tests/fixtures/{version}"));
    let last = folder.run(&format!("count --shard 3/3 --checkpoint {checkpoint}"), &queens(11)).ok();
    assert_eq!(contents(&last), contents(&folder.read(shards))[2..]);
    folder.run("merge -", &(folder.read(shards).lines().take(2).join("\n") + "\n" + &last)).ok()
}

#[test]
fn a_shard_of_split_2_resumes_from_its_numbered_pieces() {
    assert_eq!(merged_after_resuming("v2", "queens.checkpoint", "queens.shards"), "2680\n");
}

/// Nothing here compares a stored cut with today's, which is free to change.
#[test]
fn files_of_split_3_still_open() {
    let folder = Folder::new().with_files_of("tests/fixtures/v3");
    folder.save("queens.dlx", queens(11));
    assert_eq!(folder.run("merge queens.shards --of queens.dlx", "").ok(), "2680\n");
    assert_eq!(
        folder.run("count --magic 4 --tiling vertical --checkpoint stages.checkpoint", "").ok(),
        "131344\n"
    );
    let last = |flags: &str| folder.run(&format!("count queens.dlx --shard 3/3{flags}"), "").ok();
    assert_eq!(last(" --checkpoint uncut.checkpoint"), last(""));
}

/// The files `other-cut.*` are from a build whose cut by symmetry took its branches in the opposite order.
#[test]
fn a_checkpoint_is_finished_as_it_was_cut() {
    assert_eq!(merged_after_resuming("v3", "other-cut.checkpoint", "other-cut.shards"), "2680\n");
}

#[test]
fn shards_that_were_cut_differently_are_refused_together() {
    let folder = Folder::new().with_files_of("tests/fixtures/v3");
    folder.save("old", folder.read("other-cut.shards").lines().take(2).join("\n"));
    folder.save("new", folder.run("count --shard 3/3", &queens(11)).ok());
    for words in ["merge old new", "merge new old --missing 3"] {
        let refusal =
            folder.run(words, "").says(2, "new: shard 3/3 was cut differently from shard 1/3 in old");
        assert_eq!(refusal.says(2, "with one release").out, "");
    }
    // An unfinished record adds nothing, however it was cut.
    folder.save(
        "stopped",
        folder.run("count --shard 3/3 --time-limit 0", &queens(11)).says(3, "\"complete\":false").out,
    );
    assert_eq!(folder.run("merge other-cut.shards stopped", "").ok(), "2680\n");
}

/// One was stopped among the terms of Burnside's lemma, and the other among solutions with their stabilisers.
#[test]
fn files_of_classes_still_open() {
    let folder = Folder::new().with_files_of("tests/fixtures/v4");
    folder.save("queens.dlx", queens(11));
    assert_eq!(folder.run("merge queens.shards --of queens.dlx", "").ok(), "341\n");
    assert_eq!(folder.run("count queens.dlx --distinct --checkpoint queens.checkpoint", "").ok(), "341\n");
    assert_eq!(folder.run("count graphs.dlx --distinct --checkpoint graphs.checkpoint", "").ok(), "94\n");
}
