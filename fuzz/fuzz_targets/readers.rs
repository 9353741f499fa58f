//! No bytes may make a reader panic: of puzzles, answers or records. The first byte picks the reader.
#![no_main]

use std::ops::ControlFlow;

use gavotte::domino::{MagicSquare, Tiling};
use gavotte::{Error, Format, Found, LongCount, Merge, Problem, Puzzle, Reader, Solver, check_answers};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&choice, bytes)) = bytes.split_first() {
        let _ = read(choice, bytes);
    }
});

fn read(choice: u8, bytes: &[u8]) -> Result<(), Error> {
    let text = String::from_utf8_lossy(bytes);
    let against = |puzzles: Vec<Puzzle>| check_answers(&puzzles, &text).map(drop);
    let against_file = |file: &str| against(Reader::new().read(file.as_bytes())?.puzzles);
    match choice % 32 {
        0 => Merge::new().add("records", &text),
        1 => {
            let path = std::env::temp_dir().join(format!("gavotte-fuzz-{}", std::process::id()));
            std::fs::write(&path, bytes).expect("the temporary folder can be written");
            LongCount::new().checkpoint(path).run(&Solver::new(&"A\nA".parse::<Problem>()?)).map(drop)
        }
        2 => against_file("0 0 1\n1 1 0"),
        3 => against(vec![Puzzle::Board(MagicSquare::new(2).tiling(Tiling::Vertical).board()?)]),
        4 => against_file("version = 1\nbox = '2x3'\npieces = { L = { shape = \"##\\n#.\", copies = 2 } }"),
        5 => against_file("A 1:2|B | x | 3|s\nA x:red s:1\nB s:2\nA B"),
        reader => {
            let format = Format::ALL.get(usize::from(reader - 6)).copied();
            let reader = format.into_iter().fold(Reader::new().as_judge(reader == 31), Reader::format);
            let reader = if choice >= 192 { reader.set(2) } else { reader };
            reader.visit(bytes, |found| {
                if let Found::Puzzle(puzzle) = found {
                    exercise(&puzzle);
                }
                ControlFlow::Continue(())
            })
        }
    }
}

/// A small puzzle can be encoded, and its matrix read back from each format that is written.
fn exercise(puzzle: &Puzzle) {
    let is_small = match puzzle {
        Puzzle::Board(board) => board.bones().count() < 60 && board.cells().count() < 60,
        Puzzle::Packing(packing) => packing.cells().count() < 100,
        _ => true,
    };
    if is_small {
        let encoded = puzzle.encode();
        assert!(encoded.to_dlx().parse::<Problem>().is_ok());
        for (format, text) in
            [(Format::Mps, encoded.problem().to_mps()), (Format::Opb, encoded.problem().to_opb())]
        {
            assert!(Reader::new().format(format).read(text.as_bytes()).is_ok());
        }
    }
}
