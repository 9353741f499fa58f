//! Cutting planes: inequalities that every solution below the root keeps, and the relaxation's fractions do not.

mod cliques;
mod hulls;
mod rounding;

use hulls::Hull;
use itertools::Itertools;
use rounding::{Combination, Rounder};

use super::lp::{Lp, is_fractional};
use super::relaxation::{Cut, Relaxation};
use crate::engine::sparse::Trail;
use crate::engine::{Budgeted, Run, Technique};
use crate::problem::OptionId;
use crate::sorting::{InOrder, largest_first};

/// A round adds up to so many cliques, and looks at so many rows of the tableau.
const MOST_CLIQUES: usize = 200;
const TABLEAU_ROWS: usize = 50;
const LONGEST_FROM_TABLEAU: usize = 200;

/// Where the relaxation stands.
pub struct Point<'p> {
    /// The options of which it takes anything, each with its fraction.
    pub support: &'p [(OptionId, f64)],
    /// By option.
    pub reduced_costs: &'p [f64],
    /// Options with higher reduced costs are unlikely to matter.
    pub horizon: f64,
}

/// Finds the cuts for one root, a round at a time.
#[derive(Default)]
pub struct Separator {
    /// Those that the sums suggest. They do not depend on the fractions.
    of_sums: Option<Vec<Combination>>,
    hulls: Vec<Hull>,
}

/// The cuts of one round.
pub struct Round {
    /// From single sums. They are few, and matter all over the tree.
    pub lasting: Vec<Cut>,
    /// These are worth keeping only while they are tight.
    pub passing: Vec<Cut>,
}

impl Separator {
    /// For the relaxation below the root, and its solved programme.
    pub fn separate(
        &mut self,
        relaxation: &Relaxation,
        lp: &mut Lp,
        point: &Point,
        root: &Trail,
        run: &mut Run,
    ) -> Budgeted<Round> {
        let cliques = cliques::separate(point, root, MOST_CLIQUES, run)?;
        let rounder = Rounder::new(relaxation, point);
        run.pace(8 * relaxation.size())?;
        if self.of_sums.is_none() {
            let sums = relaxation.constraints.iter().positions(|own| own.unit > 1 && !own.is_redundant);
            let mut combinations = Vec::new();
            for at in sums {
                combinations.extend(rounder.of_sum(at, run)?);
                self.hulls.extend(Hull::new(relaxation, at, &rounder.terms[at], run)?);
            }
            self.of_sums = Some(combinations);
        }
        let fractional = point.support.iter().filter(|taken| is_fractional(taken.1));
        let mut of_tableau = Vec::new();
        for &(option, _) in fractional.in_order_by(|taken| (taken.1 - 0.5).abs().to_bits()).take(TABLEAU_ROWS)
        {
            of_tableau.extend(rounder.of_tableau(&lp.tableau_row(option, run)?));
        }
        let size = relaxation.size() as usize;
        let mut lasting = best_cuts(&rounder, self.of_sums.iter().flatten(), size, size / 2, run)?;
        let mut passing = best_cuts(&rounder, of_tableau.iter(), LONGEST_FROM_TABLEAU, size / 8, run)?;
        if !lasting.is_empty() || !passing.is_empty() {
            run.work.note(Technique::RoundingCut);
        }
        for hull in &self.hulls {
            let cut = hull.cut(relaxation, &rounder.fractions, run)?;
            lasting.extend(cut.inspect(|_| run.work.note(Technique::HullCut)));
        }
        if !cliques.is_empty() {
            run.work.note(Technique::CliqueCut);
        }
        passing.extend(cliques);
        Ok(Round { lasting, passing })
    }
}

/// Long cuts slow every pivot, so there is a limit on the options of each, and on those of all.
fn best_cuts<'c>(
    rounder: &Rounder,
    combinations: impl Iterator<Item = &'c Combination>,
    longest: usize,
    mut room: usize,
    run: &mut Run,
) -> Budgeted<Vec<Cut>> {
    let mut cuts = Vec::new();
    for combination in combinations.unique() {
        cuts.extend(rounder.cut(combination, run)?.filter(|(_, cut)| cut.amounts.len() <= longest));
    }
    let cuts =
        cuts.into_iter().in_order_by(|(distance, _)| largest_first(*distance)).map(|(_, cut)| cut).unique();
    Ok(cuts.filter(|cut| room.checked_sub(cut.amounts.len()).map(|left| room = left).is_some()).collect())
}
