//! Symmetry, through the command.

use crate::common::{Folder, gavotte, queens, triples};
use itertools::Itertools;

#[test]
fn known_puzzles_have_their_known_classes() {
    let folder = Folder::new().with_files_of("examples");
    folder.save("queens.dlx", queens(8));
    folder.save("triples.dlx", triples(13));
    folder.save("tilings.toml", "version = 1\nbox = '4x4'\n[pieces]\nD = { shape = '##', copies = 8 }");
    for (source, classes, symmetries) in [
        ("queens.dlx", 12, 8),
        ("triples.dlx", 2, 6_227_020_800_u64),
        ("soma.toml", 240, 48),
        ("tilings.toml", 9, 8),
        ("small.txt", 1, 1),
        ("--magic 4 --sum 5", 122, 8),
    ] {
        let closing = format!(r#""solutions":"{classes}""#);
        let counted = folder.run(&format!("count {source} --distinct --output json"), "");
        counted.says(0, &closing).says(0, &format!(r#""symmetries":"{symmetries}""#));
        let listed =
            folder.run(&format!("solve {source} --distinct --all --output json"), "").says(0, &closing);
        assert_eq!(listed.out.lines().unique().count(), classes + 1, "{source}");
    }
}

#[test]
fn a_limit_counts_classes() {
    let listed = gavotte("solve --distinct --limit 5 --output json", &queens(6)).ok();
    assert_eq!(listed.matches(r#""options""#).count(), 1);
}

#[test]
fn statistics_give_the_size_of_the_group() {
    gavotte("count --stats", &triples(13))
        .says(0, "1197504000")
        .says(0, " 6227020800 symmetries,")
        .says(0, "; plan: ");
    gavotte("count --stats", &queens(4)).says(0, "8 symmetries (not used)");
    gavotte("count --stats --input dlx", "A B\nA\nA B\n").says(0, "no symmetry");
}

#[test]
fn shards_and_checkpoints_keep_the_gain() {
    let folder = Folder::new();
    folder.save("triples.dlx", triples(13));
    let shard =
        |number| folder.run(&format!("count triples.dlx --shard {number}/3 --time-limit 30"), "").ok();
    assert_eq!(folder.run("merge -", &(1..=3).map(shard).join("")).ok(), "1197504000\n");
    assert_eq!(folder.run("count triples.dlx --checkpoint saved --time-limit 30", "").ok(), "1197504000\n");
}

#[test]
fn classes_are_refused_where_they_would_mislead() {
    gavotte("count --distinct --by-option", &queens(4)).says(2, "--distinct");
    gavotte("count --distinct --shard 1/2 --split 2", &queens(4)).says(2, "leave out the split");
    gavotte("solve --distinct --output uva", crate::common::SMALL).says(2, "leave out --distinct");
}

#[test]
fn an_ignored_option_changes_no_class() {
    gavotte("count --distinct --output json", &format!("{}a0 b3\n", queens(8)))
        .says(0, "is ignored")
        .says(0, r#""solutions":"12""#)
        .says(0, r#""symmetries":"8""#);
}

/// The one cube that is left is a tiny share of the tree, and all of the work.
#[test]
fn a_huge_group_is_cut_to_the_end() {
    let mut pairs = (0..32).array_combinations().map(|[one, other]| format!("p{one} p{other}\n"));
    let matchings = format!("{} |\n{}", (0..32).map(|point| format!("p{point}")).join(" "), pairs.join(""));
    assert_eq!(gavotte("count --distinct --time-limit 60", &matchings).ok(), "1\n");
}

#[test]
fn each_class_comes_with_its_size() {
    let sizes = |words: &str, input: &str| {
        let lines = gavotte(&format!("solve --distinct --output json {words}"), input).ok();
        let orbit = |line| {
            Some(serde_json::from_str::<serde_json::Value>(line).unwrap()["orbit"].as_str()?.to_owned())
        };
        lines.lines().filter_map(orbit).sorted().join(" ")
    };
    assert_eq!(sizes("--all", &triples(13)), "1037836800 159667200");
    assert_eq!(sizes("--limit 1", &queens(6)), "4");
    assert_eq!(sizes("--all --input dlx", "A B\nA\nA B\n"), "1");
    // Equal options are exchanged only at equal costs, and a best so far has its size too.
    assert_eq!(sizes("--all", "A\nA |1\nA |1\nA |2\n"), "1 2");
    let folder = Folder::new();
    folder.save("start.json", r#"{"options": [2]}"#);
    folder
        .run("solve --distinct --gap 500% --start start.json", "A\nA |2\nA |2\nA |1\n")
        .says(0, "in a class of 2");
}

#[test]
fn classes_are_counted_in_shards_and_with_a_checkpoint() {
    let folder = Folder::new().with_files_of("examples");
    folder.save("triples.dlx", triples(13));
    folder.save("queens.dlx", queens(9));
    for (source, classes) in
        [("triples.dlx", 2), ("queens.dlx", 46), ("soma.toml", 240), ("--magic 4 --sum 5", 122)]
    {
        let shard = |number| folder.run(&format!("count {source} --distinct --shard {number}/3"), "").ok();
        let of = if source.starts_with("--") { "" } else { "--of " };
        assert_eq!(
            folder.run(&format!("merge - {of}{source}"), &(1..=3).map(shard).join("")).ok(),
            format!("{classes}\n")
        );
        for _ in 0..2 {
            let words = format!("count {source} --distinct --checkpoint {classes}.saved --output json");
            folder
                .run(&words, "")
                .says(0, &format!(r#""solutions":"{classes}","complete":true,"symmetries""#));
        }
    }
}

#[test]
fn files_of_classes_are_never_taken_for_others() {
    let folder = Folder::new().with_files_of("examples");
    let shard = |flags: &str| folder.run(&format!("count --shard {flags}"), &queens(8)).ok();
    folder.run("merge -", &(shard("1/2") + &shard("2/2 --distinct"))).says(2, "is of classes");
    folder.run("count soma.toml --distinct --checkpoint saved", "").ok();
    folder.run("count soma.toml --checkpoint saved", "").says(2, "of classes, not of all solutions");
    // The matrix of a packing may have other symmetries than the packing.
    let matrix = folder.run("encode soma.toml", "").ok();
    folder.run("count --distinct --checkpoint saved", &matrix).says(2, "another problem");
    // An option that is assumed out still decides which renamings are symmetries.
    let (words, options) =
        ("count --distinct --without 4 --checkpoint other", "0:1|a 0:1|b 0:1|c\na\nb\nc\na b");
    assert_eq!(folder.run(words, options).ok(), "6\n");
    folder.run(words, &format!("{options} c")).says(2, "another problem");
}
