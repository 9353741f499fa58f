//! Names the first bone that breaks a rule as it is laid, on a board that need not be full.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Board, Placement, Region, Rule};
use crate::jagged::Jagged;

struct Table<'a> {
    board: &'a Board,
    highest: i64,
    regions: Jagged<usize>,
    covers: Vec<Option<Placement>>,
    copies_left: Vec<u32>,
    /// By region: the pips laid in it, and their total.
    held: Vec<(Vec<u8>, i64)>,
    /// For each shared sum, the first region to be full.
    full: FxHashMap<u32, usize>,
}

impl Board {
    /// Lays the board's own placed bones, and then these others. One that is named twice is laid once.
    pub(crate) fn broken_rule(&self, bones: &[Placement]) -> Option<String> {
        let mut table = None;
        self.placed.iter().chain(bones).unique().find_map(|&bone| {
            let fault = table.get_or_insert_with(|| Table::new(self)).lay(bone).err()?;
            Some(format!("{bone} {fault}"))
        })
    }
}

impl<'a> Table<'a> {
    fn new(board: &'a Board) -> Self {
        Self {
            board,
            highest: board.highest_pips().into(),
            regions: board.regions_by_cell(),
            covers: vec![None; board.spots.len()],
            copies_left: board.bones.iter().map(|&(_, copies)| copies).collect(),
            held: vec![(Vec::new(), 0); board.regions.len()],
            full: FxHashMap::default(),
        }
    }

    fn lay(&mut self, bone: Placement) -> Result<(), String> {
        let (board, [one, other]) = (self.board, bone.cells());
        if !(board.has(one) && board.has(other) && one.touches(other)) {
            return Err("does not lie on two neighbouring cells of the board".to_owned());
        }
        if !board.tiling.allows(bone.is_upright()) {
            return Err(format!("must not lie {}", if bone.is_upright() { "upright" } else { "flat" }));
        }
        for (cell, pips) in bone.ends() {
            if let Some(earlier) = self.covers[board.index(cell)].replace(bone) {
                return Err(format!("overlaps {earlier}"));
            }
            if let Some(given) = board.given(cell).filter(|&given| given != pips) {
                return Err(format!("does not fit, since {cell} shows {given}"));
            }
        }
        self.take_from_tray(bone)?;
        self.match_ends(bone)?;
        let ends = bone.ends().into_iter();
        let in_regions: Vec<_> = ends
            .flat_map(|(cell, pips)| {
                self.regions[board.index(cell)].iter().map(move |&region| (region, pips))
            })
            .collect();
        for &(region, pips) in &in_regions {
            self.held[region].0.push(pips);
            self.held[region].1 += i64::from(pips);
        }
        in_regions.into_iter().try_for_each(|(region, _)| {
            let Region { name, rule, .. } = &board.regions[region];
            self.breach(region)
                .map_or(Ok(()), |how| Err(format!("breaks the rule of {name} ({rule}): {how}")))
        })
    }

    fn take_from_tray(&mut self, bone: Placement) -> Result<(), String> {
        let kind = self.board.kind_of(bone.bone()).ok_or("is not one of the puzzle's bones")?;
        self.copies_left[kind] = self.copies_left[kind].checked_sub(1).ok_or_else(|| {
            let twin =
                self.covers.iter().flatten().find(|&&other| other.bone() == bone.bone() && other != bone);
            let [one, other] = twin.unwrap_or(&bone).cells();
            format!("takes a bone that already lies on {one} {other}")
        })?;
        Ok(())
    }

    fn match_ends(&self, bone: Placement) -> Result<(), String> {
        for (cell, pips) in bone.ends().into_iter().filter(|_| self.board.ends_match) {
            for other in cell.neighbours().into_iter().filter(|&other| self.board.has(other)) {
                let touched = self.covers[self.board.index(other)].filter(|&touched| touched != bone);
                if let Some(theirs) = touched.map(|bone| bone.pips_on(other)).filter(|&theirs| theirs != pips)
                {
                    return Err(format!(
                        "breaks the rule that ends match: its {pips} touches the {theirs} on {other}"
                    ));
                }
            }
        }
        Ok(())
    }

    /// How the last two pips in a region break its rule.
    fn breach(&mut self, region: usize) -> Option<String> {
        let (Region { cells, rule, .. }, (pips, total)) = (&self.board.regions[region], &self.held[region]);
        let (free, mut newest) = ((cells.len() - pips.len()) as i64, pips.iter().enumerate().rev().take(2));
        match (*rule, self.board.regions[region].totals(self.highest as u8)) {
            (_, Some((low, high))) if *total > high || total + free * self.highest < low => {
                Some(match free {
                    0 => format!("it adds up to {total}"),
                    _ if *total > high => format!("it adds up to {total} already"),
                    _ => format!("it can reach {} at most", total + free * self.highest),
                })
            }
            (Rule::Equal, _) => newest
                .find(|(_, new)| **new != pips[0])
                .map(|(_, new)| format!("it has {} and {new}", pips[0])),
            (Rule::Different, _) => newest
                .find(|&(place, new)| pips[..place].contains(new))
                .map(|(_, new)| format!("it has two {new}s")),
            (Rule::SharedSum(group), _) if free == 0 => {
                let first = *self.full.entry(group).or_insert(region);
                let (name, sum) = (&self.board.regions[first].name, self.held[first].1);
                (sum != *total).then(|| format!("it adds up to {total}, but {name} to {sum}"))
            }
            _ => None,
        }
    }
}
