//! A sentence for every look, from the notes as they are before it.

use itertools::Itertools;

use super::phrases::{Words, halves, on};
use crate::domino::reasoning::{Finding, Look, MOST_LISTED, Need, Pair, PipSet, pair_of};
use crate::domino::{Bone, Cell, Placement};
use crate::sorting::InOrder;
use crate::text::words::{listed, spelled};

impl Words<'_> {
    pub fn sentence(self, look: &Look, findings: &[Finding]) -> String {
        let (notes, first) = (self.0, findings[0]);
        let laid = if let Finding::Laid(way) = first { Some(way) } else { None };
        match *look {
            Look::LastWay(Need::Cell(cell)) => self.last_bone(cell, laid),
            Look::LastWay(Need::Bone(bone)) => self.last_place(bone, laid),
            Look::Region(region) => self.by_rule(region, findings),
            Look::Touch(pair) => self.by_touch(pair, findings),
            Look::Lacking(pips) | Look::Halves(pips) => self.by_halves(pips, findings),
            Look::Partner(cell) => {
                format!("{cell} can pair only with {}, so they share a bone", notes.partners(cell).join(""))
            }
            Look::Misfit(pair) => {
                format!(
                    "no bone left fits {}, so they do not share one",
                    self.with(pair[0], "and", &pair[1..])
                )
            }
            Look::FewBones(cell) => {
                let bones =
                    notes.ways(Need::Cell(cell)).map(Placement::bone).in_order().dedup().collect_vec();
                let verb = if bones.len() == 1 { "fits" } else { "fit" };
                let so = self.conclusion(findings, &[]);
                format!("only {} {verb} {}, so {so}", listed(bones, "and"), self.surroundings(cell))
            }
            Look::AllBones(cell) => {
                let kept = if let Finding::Pips(_, kept) = first { kept } else { PipSet::default() };
                let lost = listed(notes.pips(cell).without(kept).iter(), "or");
                let so = self.conclusion(findings, &[]);
                format!("no bone that fits {} puts {lost} on {cell}, so {so}", self.surroundings(cell))
            }
            Look::Makeup(region) => self.by_makeup(region, findings),
            Look::Reserved(pips) => self.by_reserve(pips, findings),
            Look::Cut(pair) => {
                let area = notes.cut_off(pair).unwrap_or_default();
                let shut_in = match area[..] {
                    [cell] => format!("leave {cell} no partner"),
                    _ => format!("shut in {} cells from {} on, an odd number", spelled(area.len()), area[0]),
                };
                format!("a bone on {} would {shut_in}, so none lies there", on(pair))
            }
            Look::Claim(need) => self.claim(need, first),
            Look::Total => self.by_total(findings),
            Look::Stranded(need) => self.stranding(need, findings),
            Look::WhatIf(_) => unreachable!("a what-if is told look by look"),
        }
    }

    /// A cell with some of its neighbours, and what a bone on it and each of them must be like.
    fn with(self, cell: Cell, link: &str, partners: &[Cell]) -> String {
        let demands = |&other: &Cell| self.demands_on(pair_of(cell, other));
        let common = partners.iter().map(demands).all_equal_value().ok().flatten();
        let noted = |cell: Cell, demands: Option<String>| match self
            .against_tray(cell)
            .into_iter()
            .chain(demands)
            .join("; ")
        {
            notes if notes.is_empty() => cell.to_string(),
            notes => format!("{cell} ({notes})"),
        };
        let others = partners.iter().map(|other| noted(*other, demands(other).filter(|_| common.is_none())));
        format!(
            "{} {link} {}{}",
            noted(cell, None),
            listed(others, "or"),
            common.as_ref().map(|demands| format!(", where {demands}")).unwrap_or_default()
        )
    }

    fn surroundings(self, cell: Cell) -> String {
        let partners = self.0.partners(cell).collect_vec();
        self.with(cell, if partners.len() == 1 { "with its only partner" } else { "with" }, &partners)
    }

    fn last_bone(self, cell: Cell, laid: Option<Placement>) -> String {
        let is_plain = self.0.board.is_layout() && self.0.board.regions().is_empty();
        match laid {
            Some(way) if is_plain => format!("{cell} has one partner left: {way}"),
            Some(way) => format!("only one bone fits {}: {way}", self.surroundings(cell)),
            None if is_plain || self.0.partners(cell).next().is_none() => {
                format!("{cell} has no partner left")
            }
            None => format!("no bone left fits {}", self.surroundings(cell)),
        }
    }

    fn last_place(self, bone: Bone, laid: Option<Placement>) -> String {
        match (laid, self.0.copies_left(bone)) {
            (Some(way), 1) => format!("{bone} fits in one place only: {way}"),
            (Some(way), copies) => {
                format!(
                    "the tray has {bone} {} times, and it fits in just so many ways, among them {way}",
                    spelled(copies)
                )
            }
            (None, 1) => format!("{bone} fits nowhere"),
            (None, copies) => {
                format!("the tray has {bone} {} times, and it fits in fewer ways", spelled(copies))
            }
        }
    }

    pub fn ways_left(self, need: Need, ways: &[Placement]) -> String {
        let number = spelled(ways.len());
        let subject = match need {
            Need::Cell(cell) => self.surroundings(cell),
            Need::Bone(bone) => bone.to_string(),
        };
        match ways.len() {
            ..=MOST_LISTED => format!("only {number} ways are left for {subject}: {}", listed(ways, "or")),
            _ => format!("there are {number} ways left for {subject}, and no cell has fewer"),
        }
    }

    fn by_touch(self, [one, other]: Pair, findings: &[Finding]) -> String {
        let cells = format!("{} and {}", self.cell(one), self.cell(other));
        match findings[0] {
            Finding::Paired(_) => format!("{cells} cannot match, so they share a bone"),
            Finding::Contradiction => format!("two bones touch at {cells}, and cannot match"),
            _ => format!("two bones touch at {cells}, so {}", self.conclusion(findings, &[one, other])),
        }
    }

    fn by_halves(self, pips: u8, findings: &[Finding]) -> String {
        let notes = self.0;
        let sure = notes.free_cells().filter(|&cell| notes.pips(cell) == PipSet::only(pips)).collect_vec();
        let (free, cells) = (notes.free_halves(pips), listed(&sure, "and"));
        let tray = format!("the tray has {}", halves(free + sure.len() as i64, pips));
        let needs =
            format!("{cells} {} {}", if sure.len() == 1 { "needs" } else { "need" }, spelled(sure.len()));
        let takers = listed(notes.takers(pips).chain(sure.iter().copied()).in_order(), "and");
        match (free, findings[0]) {
            (..0, _) => format!("{tray}, but {needs}"),
            (0, _) if sure.is_empty() => format!("{tray}, so no cell takes one{}", self.settled(findings)),
            (0, _) => format!("{tray}, and {needs}, so no other cell takes one{}", self.settled(findings)),
            _ if takers.is_empty() => format!("{tray}, but no cell can take one"),
            (_, Finding::Contradiction) => format!("{tray}, but only {takers} can take one"),
            _ if free + sure.len() as i64 == 1 => {
                format!("{tray}, and only {takers} can take it, so it does")
            }
            _ => format!("{tray}, and only {takers} can take one, so each does"),
        }
    }

    fn claim(self, need: Need, finding: Finding) -> String {
        let Finding::Takes(cell, bone) = finding else { return String::new() };
        match need {
            Need::Bone(_) => format!("every place for {bone} covers {cell}, so no other bone does"),
            Need::Cell(own) if own != cell => {
                format!("only {bone} fits {}, so it covers {cell}", self.surroundings(own))
            }
            Need::Cell(_) => format!("only {bone} fits {}, so it goes nowhere else", self.surroundings(cell)),
        }
    }

    fn stranding(self, need: Need, findings: &[Finding]) -> String {
        let pairs = findings
            .iter()
            .filter_map(|finding| if let Finding::Parted(pair) = finding { Some(*pair) } else { None });
        let bones = pairs.map(|pair| {
            self.0
                .ways_on(pair)
                .exactly_one()
                .map_or_else(|_| format!("a bone on {}", on(pair)), |way| way.to_string())
        });
        let ways = self.0.ways(need);
        let (left, ways) = match need {
            Need::Cell(cell) => (cell.to_string(), listed(ways, "or")),
            Need::Bone(bone) => (bone.to_string(), listed(ways.map(Placement::cells).dedup().map(on), "or")),
        };
        let verb = if let Need::Cell(_) = need { "takes" } else { "goes on" };
        format!("{left} {verb} {ways}. Each of these rules out {}", listed(bones, "and"))
    }
}
