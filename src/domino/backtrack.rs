//! Plain backtracking on a board: the first free cell in reading order, a bone to the right, then down.
//! Rules are tested as cells fill. It is the baseline of `compare`, so it is written to be fast.

use super::board::Move;
use super::{Board, Rule};
use crate::engine::{Flow, Run};
use crate::jagged::Jagged;
use crate::problem::OptionId;

/// A move with its cells as places in the rectangle.
#[derive(Clone, Copy)]
struct Step {
    cell: u32,
    mate: u32,
    kind: u32,
    pips: [u8; 2],
}

/// Reports each solution as places in `moves`, ascending. The board must have no obstacle, so that
/// covering its cells uses up the bones that have to be used.
pub(super) fn search(board: &Board, moves: &[Move], run: &mut Run) -> Flow {
    match board.regions.is_empty() {
        true => search_with(board, moves, &mut NoRules, run),
        false => search_with(board, moves, &mut Tallies::new(board), run),
    }
}

fn search_with(board: &Board, moves: &[Move], rules: &mut impl Rules, run: &mut Run) -> Flow {
    let area = board.spots.len();
    let mut starts = vec![0; area + 1];
    let steps: Vec<_> = (moves.iter())
        .map(|step| {
            let [cell, mate] = step.placement.cells().map(|cell| board.index(cell) as u32);
            starts[cell as usize + 1] += 1;
            Step { cell, mate, kind: step.kind as u32, pips: step.placement.pips() }
        })
        .collect();
    (0..area).for_each(|cell| starts[cell + 1] += starts[cell]);
    // One cell past the end stays free, to stop the scan.
    let mut is_taken: Vec<_> =
        board.spots.iter().map(|&spot| spot == super::Spot::Hole).chain([false]).collect();
    let mut left: Vec<_> = board.bones.iter().map(|&(_, copies)| copies).collect();
    let mut chosen: Vec<OptionId> = Vec::with_capacity(area / 2);

    let mut cell = 0;
    loop {
        while is_taken[cell] {
            cell += 1;
        }
        let mut untried = if cell < area {
            starts[cell]..starts[cell + 1]
        } else {
            run.solution(&chosen).map(|()| 0..0)?
        };
        let (place, step) = loop {
            run.pace(4 + untried.len() as u64)?;
            let fits = |step: Step| !is_taken[step.mate as usize] && left[step.kind as usize] > 0;
            if let Some(place) = untried.find(|&place| fits(steps[place]) && rules.lay(steps[place])) {
                break (place, steps[place]);
            }
            let Some(last) = chosen.pop() else { return Ok(()) };
            let step = steps[last.index()];
            is_taken[step.mate as usize] = false;
            left[step.kind as usize] += 1;
            rules.lift(step);
            untried = last.index() + 1..starts[step.cell as usize + 1];
        };
        run.node(chosen.len());
        chosen.push(OptionId::new(place));
        is_taken[step.mate as usize] = true;
        left[step.kind as usize] -= 1;
        cell = step.cell as usize + 1;
    }
}

trait Rules {
    /// Writes a bone's pips down, unless that breaks a rule.
    fn lay(&mut self, step: Step) -> bool;
    fn lift(&mut self, step: Step);
}

struct NoRules;

impl Rules for NoRules {
    fn lay(&mut self, _: Step) -> bool {
        true
    }

    fn lift(&mut self, _: Step) {}
}

/// The pips laid so far in each region.
struct Tallies<'a> {
    board: &'a Board,
    highest: u8,
    regions: Jagged<usize>,
    pips: Vec<Vec<u8>>,
    totals: Vec<i64>,
    /// For a region with a shared sum, the region of its group that fills first.
    leaders: Vec<usize>,
}

impl<'a> Tallies<'a> {
    fn new(board: &'a Board) -> Self {
        let all = &board.regions;
        let leader = |place: usize| match all[place].rule {
            rule @ Rule::SharedSum(_) => (0..all.len())
                .filter(|&other| all[other].rule == rule)
                .min_by_key(|&other| all[other].cells.last()),
            _ => None,
        };
        Self {
            board,
            highest: board.highest_pips(),
            regions: board.regions_by_cell(),
            pips: vec![Vec::new(); all.len()],
            totals: vec![0; all.len()],
            leaders: (0..all.len()).map(|place| leader(place).unwrap_or(place)).collect(),
        }
    }

    /// The least and the most that a region can end up with.
    fn reach(&self, place: usize) -> (i64, i64) {
        let free = self.board.regions[place].cells.len() - self.pips[place].len();
        (self.totals[place], self.totals[place] + free as i64 * i64::from(self.highest))
    }

    fn can_hold(&self, place: usize) -> bool {
        let (region, pips) = (&self.board.regions[place], &self.pips[place]);
        let overlap = |a: (i64, i64), b: (i64, i64)| a.0 <= b.1 && b.0 <= a.1;
        let agrees_with_leader = |place: usize| overlap(self.reach(place), self.reach(self.leaders[place]));
        // A bone adds at most two pips, so only the last two can be new.
        let newest = || pips.iter().enumerate().rev().take(2);
        match region.rule {
            Rule::Equal => newest().all(|(_, new)| *new == pips[0]),
            Rule::Different => newest().all(|(earlier, new)| !pips[..earlier].contains(new)),
            Rule::SharedSum(_) if self.leaders[place] == place => {
                (0..self.leaders.len()).filter(|&other| self.leaders[other] == place).all(agrees_with_leader)
            }
            Rule::SharedSum(_) => agrees_with_leader(place),
            _ => region.totals(self.highest).is_none_or(|totals| overlap(self.reach(place), totals)),
        }
    }
}

impl Rules for Tallies<'_> {
    fn lay(&mut self, step: Step) -> bool {
        let cells = [step.cell as usize, step.mate as usize];
        for (cell, pips) in cells.into_iter().zip(step.pips) {
            for &place in &self.regions[cell] {
                self.pips[place].push(pips);
                self.totals[place] += i64::from(pips);
            }
        }
        let holds = cells.iter().all(|&cell| self.regions[cell].iter().all(|&place| self.can_hold(place)));
        if !holds {
            self.lift(step);
        }
        holds
    }

    fn lift(&mut self, step: Step) {
        for &place in [step.mate, step.cell].iter().flat_map(|&cell| &self.regions[cell as usize]) {
            self.totals[place] -= self.pips[place].pop().map_or(0, i64::from);
        }
    }
}
