//! Files as people save them, files that are wrong, and any bytes at all.

use itertools::Itertools;
use proptest::prelude::*;

use super::domino::read::pips;
use super::random::random;
use super::*;
use crate::domino::generate::pips_board;
use crate::engine::Signals;
use crate::error::Result;
use crate::testing::{Drawn, problems, seeded};
use crate::{ErrorKind, Problem, Solver};

const GRID: &str = "2 0 1 0\n1 2 1 2\n1 2 0 0\n";
const DLX: &str = "| a comment\n2|A B | x | 0:9|t\nA x:red t:2\nA B x:red\n";
const PIPS: &str = r#"{"dominoes": [[1, 2]],
 "regions": [{"indices": [[0, 0]], "type": "less", "target": 2}, {"indices": [[0, 1]], "type": "empty"}]}"#;
const TOML: &str =
    "# A comment\nversion = 1\nbones = [\"1-2\"]\nboard = \"\"\"\nA ?\n\"\"\"\n[rules]\nA = \"< 2\"\n";
const PACKING: &str =
    "version = 1\nbox = \"2x3\"\n[pieces]\nM = \"#\"\nP = { shape = \"###\\n##.\", copies = 1 }\n";
const TABLE: &str = "Who,A,hours,cost\nmin,1,0.5,\n\"a b\",x,7.5,12.5\n";
const MPS: &str =
    "NAME\nROWS\n N c\n G r\nCOLUMNS\n a c 1.5 r 1\nRHS\n s r 1\nRANGES\n r 2\nBOUNDS\n BV b a\nENDATA\n";
const OPB: &str = "* #variable= 2\nmin: 2 x1;\n+1 x1 -2 ~x2 >= 0;\n";
const GAME_ID: &str = "2:201012121200\n";

fn read_with(reader: Reader, bytes: impl AsRef<[u8]>) -> Result<Vec<Puzzle>> {
    reader.read(bytes.as_ref()).map(|contents| contents.puzzles)
}

fn as_format(format: Format) -> Reader {
    Reader::new().format(format)
}

#[track_caller]
fn puzzles(bytes: impl AsRef<[u8]>) -> Vec<Puzzle> {
    read_with(Reader::new(), bytes).unwrap()
}

#[test]
fn every_format_is_recognised_in_any_encoding_and_with_any_line_ends() {
    for clean in [GRID, DLX, PIPS, TOML, PACKING, GAME_ID, TABLE, MPS, OPB] {
        let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let variants = [
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect_vec(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect_vec(),
            marked.into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            format!("\n\n{}", clean.replace('\n', " \n\n")).into_bytes(),
            clean.trim_end().into(),
        ];
        for variant in variants {
            assert_eq!(puzzles(&variant), puzzles(clean), "{:?}", String::from_utf8_lossy(&variant));
        }
    }
    assert_eq!(puzzles(GAME_ID), puzzles(GRID));
    assert_eq!(puzzles(PIPS), puzzles(TOML));
}

#[test]
fn grids_are_read_as_they_are_pasted() {
    let pasted = [
        "2,0,1,0,\n1,2,1,2,\n1,2,0,0,\n,,,,\n",
        "\"2\";\"0\";\"1\";\"0\"\n\"1\";\"2\";\"1\";\"2\"\n\"1\";\"2\";\"0\";\"0\"\n",
        "2.0\t0.0\t1.0\t0.0\n1\t2\t1\t2\n1\u{a0}2\u{a0}0\u{a0}0",
        "Sunday puzzle no. 12\n=====\n2010\n1212\n1200\nPrinted on 2024-01-15\n",
        "Puzzle 2024-01-15\n3x4\n2 0 1 0 # top\n1 2 1 2\n1 2 0 0\n",
        "A,B,C,D\n2,0,1,0\n1,2,1,2\n1,2,0,0\n",
        "grid = np.array([[2, 0, 1, 0],\n  [1, 2, 1, 2],\n  [1, 2, 0, 0]])\n",
        "int grid[3][4] = {\n {2, 0, 1, 0}, // top\n {1, 2, 1, 2},\n {1, 2, 0, 0},\n};\n",
        "Puzzle 12 of 30\narray([[2., 0., 1., 0.],\n [1., 2., 1., 2.],\n [1., 2., 0., 0.]], dtype=np.int8)",
        ",2,0,1,0\n,1,2,1,2\n,1,2,0,0\n",
        "2.0e+00 0.0e+00 1.0e+00 0.0e+00\n1 2 1 2\n1 2 0 0\n",
        "{{2,0,1,0},{1,2,1,2},{1,2,0,0}}",
        "| 2 | 0 | 1 | 0 |\n|---|---|---|---|\n| 1 | 2 | 1 | 2 |\n| 1 | 2 | 0 | 0 |\n",
        "https://example.org/dominosa.html#2:201012121200",
    ];
    for text in pasted {
        assert_eq!(puzzles(text), puzzles(GRID), "{text}");
    }
    assert_eq!(puzzles(b"Caf\xe9 puzzle\n2010\n1212\n1200"), puzzles(GRID));
}

#[test]
fn the_size_of_a_grid_is_given_or_follows_from_its_pips() {
    let sizes = |reader, text: &str| {
        let size =
            |puzzle| if let Puzzle::Board(board) = puzzle { (board.rows(), board.columns()) } else { (0, 0) };
        read_with(reader, text).unwrap().into_iter().map(size).collect_vec()
    };
    let tall = "211\n022\n110\n020\n";
    assert_eq!(
        sizes(Reader::new(), &format!("{GRID}{tall}{}{GRID}", tall.replace('0', "1"))),
        [(3, 4), (4, 3), (4, 3), (3, 4)]
    );
    assert_eq!(sizes(Reader::new(), "3 2\n0 0\n0 1\n1 1\n2 4\n0 0 . 1\n0 1 1 .\n"), [(3, 2), (2, 4)]);
    assert_eq!(sizes(Reader::new().set(1), "0 0 . 1\n0 1 1 .\n"), [(2, 4)]);
    assert_eq!(sizes(Reader::new().size(2, 3), "000\n111\n010\n101\n"), [(2, 3), (2, 3)]);
}

#[test]
fn errors_point_at_the_spot() {
    let toml = |from: &str, to: &str| TOML.replace(from, to);
    let cases = [
        (Format::Grid, String::new(), (1, 1), "no puzzle"),
        (Format::Grid, GRID.replacen('2', "x", 1), (1, 1), "`x`"),
        (Format::Grid, "2010\n12O2\n1200".into(), (2, 3), "`O`"),
        (Format::Grid, "2 0 1 0\n1 2 1\n1 2 0 0".into(), (2, 1), "3 entries"),
        (Format::Grid, format!("{GRID}\n2 0 1 0\n"), (5, 1), "cut short"),
        (Format::Grid, GRID.replace("0 0", "0 -1"), (3, 7), "`-1`"),
        (Format::Grid, GRID.replace("0 0", "0 ."), (1, 1), "needs a size"),
        (Format::Grid, format!("4 3\n{GRID}"), (2, 1), "size says"),
        (Format::Tatham, "2:2010121212".into(), (1, 3), "10 cells"),
        (Format::Tatham, "2:2010121212[0".into(), (1, 13), "`[`"),
        (Format::Dlx, "A B\nB Zed".into(), (2, 3), "unknown item `Zed`"),
        (Format::Dlx, "A A".into(), (1, 3), "twice"),
        (Format::Dlx, "A B\nA B A".into(), (2, 5), "twice"),
        (Format::Dlx, "A B\nB A:red".into(), (2, 3), "colour"),
        (Format::Dlx, "A\nA |1,5".into(), (2, 3), "not a number"),
        (Format::Dlx, "A\nA | 17".into(), (2, 3), "no cost"),
        (Format::Dlx, "A\nA |99999999999999999\nA |-2".into(), (3, 3), "total of the costs"),
        (Format::Orlib, "2 1\n5 2 1 3".into(), (2, 7), "rows 1 to 2"),
        (Format::Orlib, "2 2\n5 2 1 2\n".into(), (2, 8), "column 2"),
        (Format::Orlib, "2 1\n5 2 1 2 9\n".into(), (2, 9), "more"),
        (Format::Dlx, "3:2|A".into(), (1, 1), "above its upper"),
        (Format::Dlx, "A | | 1|t\nA t".into(), (2, 3), "not a number"),
        (Format::Matrix, "1 0\n0 2".into(), (2, 3), "neither"),
        (Format::Matrix, "True False\nFlase True".into(), (2, 1), "`Flase`"),
        (Format::Matrix, "O O 1 1\n0 1 0 0".into(), (1, 1), "`O`"),
        (Format::Matrix, "1 0 0 0\nNaN NaN 1 1".into(), (2, 1), "`NaN`"),
        (Format::Matrix, "1 0 0\n0 0 1 -- last option".into(), (2, 7), "`--`"),
        (Format::Matrix, "1 0\nyes no".into(), (2, 1), "not a row"),
        (Format::Matrix, "1,,\n,1,\n,,1".into(), (2, 1), "empty cells"),
        (Format::Grid, "2,,0,1,0\n1,2,,1,2\n1,2,0,0".into(), (2, 1), "empty cells"),
        (Format::Grid, format!("{GRID}{}", GRID.replace('0', "O").replace('1', "l")), (4, 3), "`O`"),
        (Format::Toml, toml("1-2", "-1-2"), (3, 10), "not a bone"),
        (Format::Toml, toml("\"< 2\"", "[]"), (8, 5), "not a rule"),
        (Format::Toml, toml("A =", "\"\" ="), (8, 1), "not a region"),
        (Format::Matrix, "#DIV/0!,1,0\n0,0,1".into(), (1, 1), "not a row"),
        (Format::Grid, GRID.replacen('1', "#N/A", 1), (1, 5), "`#N/A`"),
        (Format::Matrix, "1 0\n011".into(), (2, 1), "3 entries"),
        (Format::Pips, PIPS.replace("[0, 1]", "[0, -1]"), (2, 84), "-1"),
        (Format::Pips, PIPS.replace("less", "fewer"), (1, 1), "`fewer`"),
        (Format::Toml, toml("version = 1", "version = 2"), (2, 11), "version 2"),
        (Format::Toml, toml("A ?", "A !"), (5, 3), "`!`"),
        (Format::Toml, toml("A ?", "A B"), (5, 3), "B has no rule"),
        (Format::Toml, toml("1-2", "123"), (3, 10), "not a bone"),
        (Format::Toml, toml("< 2", "small"), (8, 5), "not a rule"),
        (Format::Toml, toml("A =", "\"row 2\" ="), (8, 1), "no cell"),
    ];
    for (format, text, position, words) in cases {
        let error = read_with(as_format(format), &text).unwrap_err();
        assert!(error.position() == Some(position) && error.message().contains(words), "{text:?}: {error}");
        assert!(error.remedy().is_some());
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let huge = "9".repeat(30);
    let cases = [
        (Format::Grid, format!("{huge} 8\n0 0")),
        (Format::Grid, GRID.replacen('2', "255", 1)),
        (Format::Grid, "0".repeat(300)),
        (Format::Dlx, format!("{huge}|A")),
        (Format::Dlx, format!("A | | -{huge}:0|t")),
        (Format::Dlx, format!("A | | 0|t\n{}", "A t:60000000000000000\n".repeat(2))),
        (Format::Pips, PIPS.replace("[0, 1]", "[0, 4000000000000]")),
    ];
    for (format, text) in cases {
        assert_eq!(read_with(as_format(format), &text).unwrap_err().kind(), ErrorKind::TooLarge, "{text}");
    }
}

#[test]
fn matrices_take_any_spelling_of_0_and_1() {
    let read = |text| read_with(as_format(Format::Matrix).secondary(1), text).unwrap();
    for text in [
        "101\n000\n010",
        "a,b,c\nTRUE,false,True\n0,0,0\n0,1,0",
        "array([[1., 0., 1.],\n[0., 0., 0.], [0., 1., 0.]], dtype=float32)",
    ] {
        assert_eq!(read(text), read("1 0 1\n0 0 0\n0 1 0\n"), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_problem_written_and_read_is_the_same(Drawn(problem) in problems(1..8, 0..12, 3)) {
        let reread: Problem = problem.to_string().parse().unwrap();
        prop_assert_eq!(reread.to_string(), problem.to_string());
        prop_assert_eq!(Solver::new(&reread).count().found().clone(), Solver::new(&problem).count().found().clone());
    }

    #[test]
    fn a_pips_level_written_and_read_is_the_same(seed: u64) {
        let board = pips_board(6, 5, None, &mut random(seed, 0), &Signals::default()).unwrap().unwrap();
        prop_assert_eq!(puzzles(pips::write(&board)), [Puzzle::Board(board)]);
    }

    #[test]
    fn damaged_files_are_read_or_refused_with_a_place(
        clean in prop::sample::select(vec![GRID, DLX, PIPS, TOML, PACKING, GAME_ID, TABLE, MPS, OPB]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3_usize, "[0-9A-Bx:;~*e|.,\\[\\]{}\"=#é\n\r -]{0,3}"), 1..4),
    ) {
        let mut bytes = clean.as_bytes().to_vec();
        for (place, removed, inserted) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + removed), inserted.bytes());
        }
        for format in Format::ALL.iter().copied().map(Some).chain([None]) {
            if let Err(error) = read_with(Reader { format, ..Reader::new() }, &bytes) {
                prop_assert!(error.position().is_some() && error.remedy().is_some(), "{}", error);
            }
        }
    }
}
