//! The way in for `cargo fuzz`, which needs the readers to be public.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use clap::ValueEnum;

use super::failure::Failure;
use crate::domino::MagicSquare;
use crate::format::records::{Checkpoint, Record, ShardResult};
use crate::format::{self, Format, Found, Hints, Input, Puzzle, answer};

/// Reads the bytes with the reader that the first one picks, and shows any error.
pub fn read(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(bytes);
    let against = |board: crate::domino::Board| {
        let claims = answer::read(&text, &BTreeMap::from([(1, Puzzle::Board(board.clone()))]), false)?;
        claims.iter().try_for_each(|(_, claim)| {
            if let answer::Claim::Bones(bones) = claim { board.check(bones) } else { Ok(()) }
        })
    };
    let outcome = match choice % 12 {
        8 => ShardResult::read_all(&text).map(drop),
        9 => Checkpoint::read_all(&text).map(drop),
        10 => crate::domino::Board::layout(&[[0, 0, 1], [1, 1, 0]]).and_then(against),
        11 => MagicSquare::new(2).tiling(crate::domino::Tiling::Vertical).board().and_then(against),
        reader => {
            let format = Format::value_variants().get(usize::from(reader)).copied();
            let hints = Hints {
                format,
                as_judge: reader == 7,
                set: (choice >= 192).then_some(2),
                ..Hints::default()
            };
            format::read(&mut Input::new("fuzz", bytes), &hints, &mut |found| {
                match found {
                    Found::Puzzle(Puzzle::Board(board))
                        if board.highest_pips() < 10 && board.cell_count() < 60 =>
                    {
                        drop((board.encode(), board.why_unsolvable()))
                    }
                    Found::Puzzle(Puzzle::Matrix(problem)) => {
                        assert!(problem.to_string().parse::<crate::Problem>().is_ok())
                    }
                    _ => {}
                }
                ControlFlow::Continue(())
            })
        }
    };
    drop(outcome.map_err(|error| Failure::from(error).message()));
}
