//! Checks a claimed solution straight from the rules. It shares nothing with the encoder or the engines.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Board, Cell, Placement, Region, Rule};
use crate::error::{Error, Result};

impl Board {
    /// Accepts a solution, or names the first rule that it breaks, and its cells.
    pub fn check(&self, solution: &[Placement]) -> Result<()> {
        let pips = self.check_cover(solution).map_err(Error::wrong_answer)?;
        let rules = || self.check_regions(&pips).and_then(|()| self.check_ends(solution, &pips));
        self.check_bones(solution).and_then(|()| rules()).map_err(Error::wrong_answer)
    }

    fn check_ends(
        &self,
        solution: &[Placement],
        laid: &FxHashMap<Cell, u8>,
    ) -> std::result::Result<(), String> {
        for placement in solution.iter().filter(|_| self.ends_match) {
            for (cell, pips) in placement.ends() {
                let mut others =
                    cell.neighbours().into_iter().filter(|other| !placement.cells().contains(other));
                if let Some(other) =
                    others.find(|other| laid.get(other).is_some_and(|&theirs| theirs != pips))
                {
                    return Err(format!(
                        "the {pips} on {cell} touches the {} on {other}, but ends must match",
                        laid[&other]
                    ));
                }
            }
        }
        Ok(())
    }

    fn check_cover(&self, solution: &[Placement]) -> std::result::Result<FxHashMap<Cell, u8>, String> {
        let mut laid = FxHashMap::default();
        for &placement in solution {
            let [one, other] = placement.cells();
            if !one.touches(other) {
                return Err(format!("{placement}: the cells are not neighbours"));
            }
            if !self.tiling.allows(placement.is_upright()) {
                return Err(format!(
                    "{placement} must not lie {}",
                    if placement.is_upright() { "upright" } else { "flat" }
                ));
            }
            for (cell, pips) in placement.ends() {
                if !self.has(cell) {
                    return Err(format!("{placement}: {cell} is not on the board"));
                }
                if let Some(given) = self.given(cell).filter(|&given| given != pips) {
                    return Err(format!("{placement}: {cell} is given as {given}, not {pips}"));
                }
                if laid.insert(cell, pips).is_some() {
                    return Err(format!("{cell} is covered twice"));
                }
            }
        }
        match self.cells().find(|cell| !laid.contains_key(cell)) {
            Some(cell) => Err(format!("{cell} is not covered")),
            None => Ok(laid),
        }
    }

    fn check_bones(&self, solution: &[Placement]) -> std::result::Result<(), String> {
        let mut left: FxHashMap<_, _> = self.bones.iter().copied().collect();
        for placement in solution {
            let bone = placement.bone();
            match left.get_mut(&bone) {
                None => return Err(format!("{placement}: there is no such bone")),
                Some(0) => {
                    let mut uses = solution
                        .iter()
                        .filter(|other| other.bone() == bone)
                        .map(|other| other.cells().iter().join(" "));
                    return Err(format!("{bone} is used too often: on {}", uses.join(" and on ")));
                }
                Some(copies) => *copies -= 1,
            }
        }
        if let Some((bone, _)) = self.bones.iter().find(|(bone, _)| self.uses_all_bones && left[bone] > 0) {
            return Err(format!("{bone} is left over"));
        }
        let laid: FxHashSet<_> = solution.iter().collect();
        self.placed
            .iter()
            .find(|placed| !laid.contains(placed))
            .map_or(Ok(()), |placed| Err(format!("{placed} was moved")))
    }

    fn check_regions(&self, laid: &FxHashMap<Cell, u8>) -> std::result::Result<(), String> {
        let mut shared = FxHashMap::default();
        for Region { name, cells, rule } in &self.regions {
            let pips = cells.iter().map(|cell| laid[cell]).collect_vec();
            let total: i64 = pips.iter().copied().map(i64::from).sum();
            let adds_up =
                |holds: bool, wanted: String| (!holds).then(|| format!("adds up to {total}, {wanted}"));
            let has = |holds: bool| (!holds).then(|| format!("has {}, not {rule}", pips.iter().join(" ")));
            let fault = match *rule {
                Rule::Sum(target) => adds_up(total == target, format!("not {target}")),
                Rule::Less(target) => adds_up(total < target, format!("not {rule}")),
                Rule::Greater(target) => adds_up(total > target, format!("not {rule}")),
                Rule::Equal => has(pips.iter().all_equal()),
                Rule::Different => has(pips.iter().all_unique()),
                Rule::SharedSum(group) => {
                    let (first, sum) = *shared.entry(group).or_insert((name, total));
                    adds_up(total == sum, format!("but {first} to {sum}"))
                }
            };
            if let Some(fault) = fault {
                return Err(format!("{name} ({}) {fault}", cells.iter().join(" ")));
            }
        }
        Ok(())
    }
}
