//! The same backtracking for a layout that fits in two machine words, as the judge's do.
//!
//! Both bones of a cell are put on a stack whether they fit or not, and the stack grows only for those
//! that do, so there is no jump to guess wrong. A count also takes several nodes off the stack at once,
//! which lets the processor work on them side by side.

use crate::domino::board::Move;
use crate::domino::{Board, Spot};
use crate::engine::{Flow, Run};
use crate::problem::OptionId;

const MOST_CELLS: usize = 127;
const ABREAST: usize = 16;

pub fn suits(board: &Board) -> bool {
    let has_few_distinct_bones = board.set.is_some() && board.bones.len() <= 64;
    board.spots.len() <= MOST_CELLS && board.regions.is_empty() && has_few_distinct_bones && board.is_layout()
}

/// The cells and bones that a move, or all the moves so far, have taken.
#[derive(Clone, Copy)]
struct Taken {
    cells: u128,
    bones: u64,
    /// The last move, and how many there are.
    place: u32,
    depth: u32,
}

pub fn search(board: &Board, moves: &[Move], run: &mut Run) -> Flow {
    // By cell: down, then right, so that right comes off the stack first. A missing move never fits.
    let mut ways = [[Taken { cells: u128::MAX, bones: 0, place: 0, depth: 0 }; 2]; MOST_CELLS + 1];
    for (step, place) in moves.iter().zip(0..) {
        let [cell, mate] = step.placement.cells().map(|cell| board.index(cell));
        ways[cell][usize::from(!step.placement.is_upright())] =
            Taken { cells: 1 << cell | 1 << mate, bones: 1 << step.kind, place, depth: 0 };
    }
    let free = board.spots.iter().rfold(0_u128, |free, &spot| free << 1 | u128::from(spot != Spot::Hole));
    let start = Taken { cells: !free, bones: 0, place: 0, depth: 0 };
    // A visitor needs the path to each node, so then they go one at a time.
    let abreast = if run.is_visiting() { 1 } else { ABREAST };
    let mut stack = vec![start; abreast * (board.spots.len() / 2 + 2)];
    let (mut nodes, mut taken, mut height, mut path) = ([start; ABREAST], 1, 0, [OptionId::new(0); 64]);
    while taken > 0 {
        for node in &nodes[..taken] {
            if node.cells == u128::MAX {
                run.solution(&path[..node.depth as usize])?;
            }
            for way in &ways[node.cells.trailing_ones() as usize % 128] {
                stack[height] = Taken {
                    cells: node.cells | way.cells,
                    bones: node.bones | way.bones,
                    place: way.place,
                    depth: node.depth + 1,
                };
                height += usize::from((node.cells & way.cells == 0) & (node.bones & way.bones == 0));
            }
        }
        taken = height.min(abreast);
        height -= taken;
        for (node, top) in nodes.iter_mut().zip(&stack[height..height + taken]) {
            *node = *top;
            path[(node.depth as usize - 1) % 64] = OptionId::new(node.place as usize);
            run.node(node.depth as usize - 1);
        }
        run.pace(4 * taken as u64)?;
    }
    Ok(())
}
