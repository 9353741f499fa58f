//! The last resort that is still a reason: suppose something, and follow it to a contradiction.

use std::rc::Rc;

use itertools::Itertools;

use super::reasoner::{End, Sweep, effort};
use super::{Finding, Grade, Look, Notes, PipSet, Reasoner, pair_of};
use crate::domino::{Cell, Placement};
use crate::engine::{Budgeted, Run};
use crate::sorting::InOrder;

/// The budget for the what-ifs that lead to one bone.
const STEPS_PER_BONE: u64 = 60_000_000;
/// The bones of a large board share this budget instead.
const STEPS_PER_BOARD: u64 = 20 * STEPS_PER_BONE;
/// Once there is a what-if, the budget for finding shorter ones.
const STEPS_FOR_SHORTER: u64 = 3_000_000;
/// A bone is supposed to lie somewhere only if it, or a cell of it, has this few ways left.
const MOST_WAYS: usize = 4;

#[derive(Debug)]
pub struct WhatIf {
    pub supposed: Finding,
    /// The last of them shows the contradiction.
    pub looks: Vec<Look>,
}

impl WhatIf {
    /// That the supposition is false, if that is news and the looks still show it.
    pub(super) fn conclusion(&self, notes: &mut Notes) -> Option<Finding> {
        let denial = match self.supposed {
            Finding::Pips(cell, pips) => notes.narrowing(cell, notes.any_pips.without(pips)),
            Finding::Paired(pair) => notes.is_open(pair).then_some(Finding::Parted(pair)),
            Finding::Laid(way) => notes.ways_on(way.cells()).contains(&way).then_some(Finding::NotLaid(way)),
            _ => None,
        }?;
        let mark = notes.mark();
        notes.note(&[self.supposed]);
        let fails = notes.replay(&self.looks, |&finding| finding == Finding::Contradiction);
        notes.undo(mark);
        fails.then_some(denial)
    }
}

impl Reasoner<'_> {
    /// Goes on from a stalled sweep with what-ifs, the shortest first. Nothing is supposed that one of the sorted
    /// `solutions` has.
    pub(super) fn suppose(
        &mut self,
        sweep: &mut Sweep,
        solutions: &[Vec<Placement>],
        run: &mut Run,
    ) -> Budgeted<End> {
        let limit =
            run.steps() + STEPS_PER_BONE.min(2 * STEPS_PER_BOARD / self.notes.board.cell_count() as u64);
        loop {
            let what_ifs = self.what_ifs(solutions, limit, run)?;
            if what_ifs.is_empty() {
                return Ok(End::Stalled);
            }
            for look in what_ifs.into_iter().in_order_by(effort) {
                let findings = self.notes.examine(&look);
                sweep.looks.extend(findings.first().map(|_| look));
                if findings == [Finding::Contradiction] {
                    return Ok(End::Contradiction);
                }
                self.notes.note(&findings);
                match self.sweep(sweep, run)? {
                    End::Stalled => {}
                    end => return Ok(end),
                }
            }
        }
    }

    fn what_ifs(&mut self, solutions: &[Vec<Placement>], limit: u64, run: &mut Run) -> Budgeted<Vec<Look>> {
        let (mut found, start) = (Vec::new(), run.steps());
        for supposed in suppositions(&self.notes) {
            if run.steps() > if found.is_empty() { limit } else { limit.min(start + STEPS_FOR_SHORTER) } {
                break;
            }
            if !solutions.iter().any(|solution| holds_in(solution, supposed)) {
                let looks = self.aside(|this| {
                    this.notes.note(&[supposed]);
                    this.refutation(Grade::Hard, run)
                })?;
                found.extend(looks.map(|looks| Look::WhatIf(Rc::new(WhatIf { supposed, looks }))));
            }
        }
        Ok(found)
    }
}

/// Those with the fewest alternatives come first, since denying them gains the most.
fn suppositions(notes: &Notes) -> Vec<Finding> {
    let (board, mut choices) = (notes.board, Vec::<Vec<_>>::new());
    for need in notes.needs() {
        let ways = notes.ways(need).take(MOST_WAYS + 1).map(Finding::Laid).collect_vec();
        choices.extend((ways.len() <= MOST_WAYS).then_some(ways));
    }
    for cell in notes.free_cells().filter(|_| !board.is_layout()) {
        choices.push(notes.pips(cell).iter().map(|pips| Finding::Pips(cell, PipSet::only(pips))).collect());
        choices.push(notes.partners(cell).map(|other| Finding::Paired(pair_of(cell, other))).collect());
    }
    choices.retain(|choice| choice.len() > 1);
    choices.into_iter().in_order_by(Vec::len).flatten().unique().collect()
}

fn bone_on(solution: &[Placement], cell: Cell) -> Option<Placement> {
    let [above, left, ..] = cell.neighbours();
    let starting_at = |first| solution.binary_search_by_key(&first, |bone| bone.cells()[0]).ok();
    let near = [cell, left, above].into_iter().filter_map(starting_at).map(|place| solution[place]);
    near.into_iter().find(|bone| bone.cells().contains(&cell))
}

/// The solution is sorted.
pub(super) fn holds_in(solution: &[Placement], finding: Finding) -> bool {
    let covers = |cell, is_right: &dyn Fn(Placement) -> bool| bone_on(solution, cell).is_some_and(is_right);
    match finding {
        Finding::Pips(cell, pips) => covers(cell, &|bone| pips.contains(bone.pips_on(cell))),
        Finding::Paired(pair) => covers(pair[0], &|bone| bone.cells() == pair),
        Finding::Parted(pair) => !holds_in(solution, Finding::Paired(pair)),
        Finding::Takes(cell, taken) => covers(cell, &|bone| bone.bone() == taken),
        Finding::Laid(way) => solution.binary_search(&way).is_ok(),
        Finding::NotLaid(way) => solution.binary_search(&way).is_err(),
        Finding::Contradiction => false,
    }
}
