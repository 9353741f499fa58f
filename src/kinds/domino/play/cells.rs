//! The cells that a sentence is about, for a picture to light. They include every cell that it names.

use itertools::Itertools;

use crate::domino::reasoning::{Finding, Look, Need, Notes, PipSet};
use crate::domino::{Cell, Placement};

/// From the notes as they are before the look.
pub fn of_look(notes: &Notes, look: &Look, findings: &[Finding]) -> Vec<Cell> {
    let of_region = |region: usize| notes.board.regions()[region].cells.clone();
    let mut cells = match *look {
        Look::LastWay(need) | Look::Claim(need) | Look::Stranded(need) => of_need(notes, need),
        Look::Partner(cell) | Look::FewBones(cell) | Look::AllBones(cell) => of_need(notes, Need::Cell(cell)),
        Look::Region(region) | Look::Makeup(region) => of_region(region),
        Look::Touch(pair) | Look::Misfit(pair) => pair.to_vec(),
        Look::Cut(pair) => notes.cut_off(pair).unwrap_or_default(),
        Look::Lacking(pips) | Look::Halves(pips) => {
            let sure = notes.free_cells().filter(|&cell| notes.pips(cell) == PipSet::only(pips));
            sure.chain(notes.takers(pips).filter(|_| notes.free_halves(pips) > 0)).collect()
        }
        Look::Reserved(pips) => {
            notes.reservations(pips).into_iter().flat_map(|(region, _)| of_region(region)).collect()
        }
        Look::Total => notes.rest().map(|rest| rest.groups.concat()).unwrap_or_default(),
        Look::WhatIf(ref what_if) => of_finding(what_if.supposed),
    };
    // A shortage in the tray narrows cells all over the board, and only those that it settles are named.
    let is_named = |finding: &&Finding| !matches!(finding, Finding::Pips(_, pips) if pips.single().is_none());
    cells.extend(findings.iter().filter(is_named).copied().flat_map(of_finding));
    cells
}

/// A cell with its partners, or the places of a bone.
pub fn of_need(notes: &Notes, need: Need) -> Vec<Cell> {
    match need {
        Need::Cell(cell) => notes.partners(cell).chain([cell]).collect(),
        Need::Bone(_) => of_bones(&notes.ways(need).collect_vec()),
    }
}

pub fn of_bones(bones: &[Placement]) -> Vec<Cell> {
    bones.iter().flat_map(|bone| bone.cells()).collect()
}

fn of_finding(finding: Finding) -> Vec<Cell> {
    match finding {
        Finding::Pips(cell, _) | Finding::Takes(cell, _) => vec![cell],
        Finding::Paired(pair) | Finding::Parted(pair) => pair.to_vec(),
        Finding::Laid(way) | Finding::NotLaid(way) => way.cells().to_vec(),
        Finding::Contradiction => Vec::new(),
    }
}
