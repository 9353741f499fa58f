//! What regions need, in sentences without their capital and full stop.

use itertools::Itertools;

use super::phrases::{Words, halves, range};
use crate::domino::reasoning::{Finding, Pair};
use crate::domino::{Cell, Region, Rule};
use crate::sorting::InOrder;
use crate::text::words::{listed, spelled};

impl Words<'_> {
    pub fn by_rule(self, region: usize, findings: &[Finding]) -> String {
        let (notes, name, fails) = (self.0, self.region(region), findings == [Finding::Contradiction]);
        let Region { cells, rule, .. } = &notes.board.regions()[region];
        let outcome = |known: Vec<Cell>| {
            let known = listed(known.into_iter().map(|cell| self.is(cell)), "and");
            match fails {
                true => format!("{name} is {rule}, but {known}"),
                false => format!("{name} is {rule} and {known}, so {}", self.conclusion(findings, &[])),
            }
        };
        let narrowed = cells.iter().copied().filter(|&cell| notes.pips(cell) != notes.any_pips);
        match rule {
            Rule::Equal => match cells.iter().find(|&&cell| notes.pips(cell) == notes.common_pips(cells)) {
                Some(&cell) => outcome(vec![cell]),
                None => outcome(narrowed.unique_by(|&cell| notes.pips(cell)).collect()),
            },
            Rule::Different => {
                outcome(narrowed.filter(|&cell| fails || notes.pips(cell).single().is_some()).collect())
            }
            _ if fails => self.failed_total(region),
            _ => format!("{}, so {}", self.needs(region), self.conclusion(findings, &self.open(region))),
        }
    }

    fn open(self, region: usize) -> Vec<Cell> {
        self.0.undecided(&self.0.board.regions()[region].cells).collect()
    }

    fn failed_total(self, region: usize) -> String {
        let (name, Region { cells, rule, .. }) = (self.region(region), &self.0.board.regions()[region]);
        let ((low, high), (least, most)) = (self.0.wanted(region).unwrap_or_default(), self.0.reach(region));
        let demand = match rule {
            Rule::SharedSum(_) if low > high => return format!("the sums that {name} must match differ"),
            Rule::SharedSum(_) => format!("{} to match the other sums", range((low, high), (-1, i64::MAX))),
            Rule::Sum(target) => target.to_string(),
            _ => rule.to_string(),
        };
        let held = match () {
            () if least == most => format!("hold {least}"),
            () if least > high => format!("hold at least {least}"),
            () if most < low => format!("hold at most {most}"),
            () => "cannot make that".to_owned(),
        };
        let held = if cells.len() == 1 { held.replacen("hold", "holds", 1) } else { held };
        format!(
            "{name} needs {demand}, but {} {held}",
            listed(cells.iter().map(|&cell| self.cell(cell)), "and")
        )
    }

    /// What a region still needs, and from which cells.
    fn needs(self, region: usize) -> String {
        let (notes, name, open) = (self.0, self.region(region), self.open(region));
        let Region { cells, rule, .. } = &notes.board.regions()[region];
        let from = match open.len() > 1
            && open == *cells
            && open.iter().all(|&cell| notes.pips(cell) == notes.any_pips)
        {
            true => format!("{} cells", spelled(open.len())),
            false => listed(open.iter().map(|&cell| self.cell(cell)), "and"),
        };
        let Some((low, high)) = notes.wanted(region) else {
            return format!("{name} needs different pips on {from}");
        };
        let has = notes.decided_total(cells);
        let amount = range((low - has, high - has), (0, open.len() as i64 * notes.any_pips.bounds().1));
        let why = if let Rule::SharedSum(_) = rule { "to match the other sums, " } else { "" };
        match open.len() < cells.len() {
            true => format!("{why}{name} has {has} and needs {amount} more from {from}"),
            false => format!("{why}{name} needs {amount} from {from}"),
        }
    }

    /// What the regions around a pair ask of a bone on it.
    pub fn demands_on(self, pair: Pair) -> Option<String> {
        let [one, other] = pair.map(|cell| self.0.pips(cell).bounds());
        let (least, most) = (one.0 + other.0, one.1 + other.1);
        let demands = self.0.regions_of(pair).iter().filter_map(|&region| {
            let bone = match self.0.board.regions()[region].rule {
                Rule::Equal => "a double".to_owned(),
                Rule::Different => "no double".to_owned(),
                _ => {
                    match self.0.totals_for(pair, region).filter(|&(low, high)| low > least || high < most)? {
                        (_, ..0) => "fewer pips than any bone has".to_owned(),
                        totals => format!("{} in all", range(totals, (0, most))),
                    }
                }
            };
            Some(format!("{} needs {bone}", self.region(region)))
        });
        Some(listed(demands, "and")).filter(|demands| !demands.is_empty())
    }

    fn makeups(self, region: usize) -> String {
        let ways = self.0.makeups(region).into_iter().flat_map(|makeups| makeups.ways);
        listed(ways.map(|way| way.iter().join("+")), "or")
    }

    pub fn by_makeup(self, region: usize, findings: &[Finding]) -> String {
        let (notes, open, fails) = (self.0, self.open(region), findings == [Finding::Contradiction]);
        let Region { cells, rule, .. } = &notes.board.regions()[region];
        if *rule != Rule::Equal {
            let (needs, so) = (self.needs(region), self.conclusion(findings, &open));
            return match fails {
                true => format!("{needs}, and the free halves cannot make that"),
                false => format!("{needs}, and the free halves make only {}, so {so}", self.makeups(region)),
            };
        }
        let (possible, needed) = (notes.common_pips(cells), open.len() as i64);
        let scarce = possible.filter(|pips| notes.free_halves(pips) < needed);
        let alike = format!("{} needs {} alike", self.region(region), spelled(open.len()));
        let shortage = match possible.without(scarce) {
            plentiful if (1..scarce.len()).contains(&plentiful.len()) => {
                let kinds = listed(plentiful.iter().map(|pips| format!("{pips}s")), "and");
                let among = if possible == notes.any_pips { "" } else { " of the pips that it can hold" };
                format!("and{among} only {kinds} are free in that number")
            }
            _ => {
                let counts = scarce.iter().map(|pips| (notes.free_halves(pips), pips));
                let counts = counts.in_order_by(|&(free, _)| free <= 0).collect_vec();
                let free = listed(counts.iter().map(|&(free, pips)| halves(free, pips)), "and");
                match counts[..] {
                    [(1, _)] => format!("but only {free} is free"),
                    [(1.., _), ..] => format!("but only {free} are free"),
                    _ => format!("but {free} are free"),
                }
            }
        };
        match fails {
            true => format!("{alike}, each {}, {shortage}", self.pips(possible)),
            false => format!("{alike}, {shortage}, so {}", self.conclusion(findings, &open)),
        }
    }

    pub fn by_reserve(self, pips: u8, findings: &[Finding]) -> String {
        let needs = self.0.reservations(pips).into_iter().map(|(region, needed)| {
            format!(
                "{} must be {}, so it needs {}",
                self.region(region),
                self.makeups(region),
                halves(needed as i64, pips)
            )
        });
        let (needs, free) = (needs.format("; "), self.0.free_halves(pips));
        let free = format!("only {} {} free", spelled(free as usize), if free == 1 { "is" } else { "are" });
        match findings {
            [Finding::Contradiction] => format!("{needs}. But {free}"),
            _ => format!("{needs}. As {free}, no other cell takes one{}", self.settled(findings)),
        }
    }

    pub fn by_total(self, findings: &[Finding]) -> String {
        let Some(rest) = self.0.rest() else { return String::new() };
        let (known, open): (Vec<_>, Vec<_>) =
            rest.groups.iter().partition(|cells| self.0.pips(cells[0]).single().is_some());
        let has: i64 = known.iter().map(|cells| cells.len() as i64 * self.0.pips(cells[0]).bounds().0).sum();
        let groups = open.iter().map(|cells| match cells.len() {
            1 => self.cell(cells[0]),
            size => format!("the {} equal cells from {} on", spelled(size), self.cell(cells[0])),
        });
        let all: i64 = self.0.board.bones().map(|bone| bone.weight()).sum();
        let start = format!("the bones have {all} pips in all, and the exact sums take {}", all - rest.total);
        let (left, groups) = (rest.total - has, listed(groups, "and"));
        let known = if known.is_empty() { String::new() } else { format!(". Other known cells hold {has}") };
        match findings {
            _ if open.is_empty() || left < 0 => format!("{start}{known}, which does not add up"),
            [Finding::Contradiction] => {
                format!("{start}{known}. That leaves {left}, which {groups} cannot make")
            }
            _ => format!(
                "{start}{known}. That leaves {left} for {groups}, so {}",
                self.conclusion(findings, &[])
            ),
        }
    }
}
