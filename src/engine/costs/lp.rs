//! The relaxation below a trail, as the simplex holds it. It follows the trail down, and a [`Basis`] lets another start
//! where this one stood.

use std::sync::Arc;

use itertools::Itertools;

use super::Programme;
use super::relaxation::Constraint;
use crate::engine::simplex::{Allowance, Matrix, Outcome, Simplex};
use crate::engine::sparse::Trail;
use crate::engine::{Budgeted, Run};
use crate::problem::OptionId;
use crate::scramble::noise;

/// Each cost is perturbed, since ties would make the simplex stall. All the perturbations in a basis together should stay
/// well below a difference that matters.
const LARGEST_PERTURBATION: f64 = 4e-6;
const LEAST_PERTURBATION: f64 = 1e-8;
const ALL_PERTURBATIONS: f64 = 0.02;
/// It is made anew once only this share of its options is still live.
const SHARE_TO_COMPACT: f64 = 0.6;
/// Fractions this near to 0 or 1 are whole.
pub const WHOLE: f64 = 1e-6;

/// The basic options, and the constraints by number, each with its weight for dual steepest edge. A constraint that is
/// tight is not basic, and has none.
#[derive(Default)]
pub struct Basis {
    options: Vec<(OptionId, f32)>,
    constraints: Vec<(u32, Option<f32>)>,
}

impl Basis {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.options[..]) + size_of_val(&self.constraints[..])
    }

    pub fn is_tight(&self, number: usize) -> bool {
        let place = self.constraints.binary_search_by_key(&(number as u32), |constraint| constraint.0);
        place.is_ok_and(|place| self.constraints[place].1.is_none())
    }

    /// For when only some of the constraints from number `first` on are kept, which must include those that are tight.
    pub fn thinned(mut self, first: usize, is_kept: &[bool]) -> Self {
        let kept = is_kept.iter().positions(|&is_kept| is_kept).collect_vec();
        self.constraints.retain_mut(|(number, _)| {
            let Some(place) = (*number as usize).checked_sub(first) else { return true };
            kept.binary_search(&place).map(|place| *number = (first + place) as u32).is_ok()
        });
        self
    }
}

struct Layout {
    /// By column. Those that were live come first, ascending, and then decided ones that the basis needs.
    options: Vec<OptionId>,
    live: usize,
    /// By row.
    constraints: Vec<Constraint>,
    /// What the chosen options cost.
    spent: i64,
}

#[derive(Clone)]
pub struct Lp {
    layout: Arc<Layout>,
    simplex: Simplex,
    unit: f64,
    /// How many of the trail's chosen options it knows of.
    depth: usize,
}

impl Lp {
    /// `None` if some constraint is out of reach.
    pub fn new(programme: &Programme, trail: &Trail, basis: &Basis, run: &mut Run) -> Budgeted<Option<Self>> {
        let basic_options = || basis.options.iter().map(|basic| basic.0);
        let decided = basic_options().filter(|&option| !trail.is_live(option)).collect_vec();
        let Some(relaxation) = programme.whole.below(trail, &decided) else { return Ok(None) };
        run.pace(6 * relaxation.size() + 2 * programme.whole.constraints.len() as u64)?;
        let (columns, live) = (relaxation.options.len(), trail.live_count());

        let mut known = basis.constraints.iter().peekable();
        let (mut start, mut constraints) = (Vec::new(), Vec::new());
        let rows = relaxation.constraints.iter().map(|&own| {
            while known.next_if(|known| (known.0 as usize) < own.number).is_some() {}
            let weight =
                known.next_if(|known| known.0 as usize == own.number).map_or(Some(1.0), |known| known.1);
            (!own.is_redundant || weight.is_none()).then(|| {
                start.extend(weight.map(|weight| ((columns + constraints.len()) as u32, f64::from(weight))));
                constraints.push(own);
                constraints.len() as u32 - 1
            })
        });
        let rows = rows.collect_vec();
        let mut later_places = live..;
        for &(option, weight) in &basis.options {
            let place =
                relaxation.options[..live].binary_search(&option).ok().or_else(|| later_places.next());
            start.extend(place.map(|place| (place as u32, f64::from(weight))));
        }

        let mut matrix = Matrix::default();
        for (covers, amounts) in relaxation.covers.rows().zip(relaxation.amounts.rows()) {
            let in_units = |&(at, amount): &(u32, i64)| {
                let row = rows[at as usize].filter(|_| amount != 0)?;
                Some((row, amount as f64 / constraints[row as usize].unit as f64))
            };
            matrix
                .push(covers.iter().filter_map(|&at| rows[at as usize]), amounts.iter().filter_map(in_units));
        }
        let bounds = (0..columns).map(|place| (0.0, f64::from(place < live)));
        let ranges = constraints
            .iter()
            .map(|own| (-own.high as f64 / own.unit as f64, -own.low as f64 / own.unit as f64));
        let affordable = ALL_PERTURBATIONS * programme.resolution()
            / programme.unit
            / trail.index.problem.items().len() as f64;
        let perturbation = affordable.clamp(LEAST_PERTURBATION, LARGEST_PERTURBATION);
        let costs = relaxation.options.iter().zip(&relaxation.costs).map(|(option, &cost)| {
            let share = 0.5 + f64::from(noise(0, option.index()) as u32) / 2.0 / f64::from(u32::MAX);
            cost as f64 / programme.unit + share * perturbation
        });
        let costs = costs.chain(constraints.iter().map(|_| 0.0)).collect();
        let simplex = Simplex::new(matrix, bounds.chain(ranges).collect(), costs, start.into_iter(), run)?;
        let layout = Layout {
            options: relaxation.options,
            live,
            constraints,
            spent: programme.cost_of(&trail.chosen),
        };
        Ok(Some(Self { layout: Arc::new(layout), simplex, unit: programme.unit, depth: trail.chosen.len() }))
    }

    /// Whether one that is made anew below this trail would be much smaller.
    pub fn is_bloated(&self, trail: &Trail) -> bool {
        (trail.live_count() as f64) < SHARE_TO_COMPACT * self.layout.live as f64
    }

    /// Takes over what a trail has decided since. It must not have gone back.
    pub fn follow(&mut self, trail: &Trail, run: &mut Run) -> Budgeted {
        let options = &self.layout.options[..self.layout.live];
        let chosen = &trail.chosen[std::mem::replace(&mut self.depth, trail.chosen.len())..];
        let mut values = vec![None; options.len()];
        for (place, &option) in options.iter().enumerate() {
            values[place] = (!trail.is_live(option) && !self.simplex.is_fixed(place)).then_some(false);
        }
        chosen
            .iter()
            .filter_map(|option| options.binary_search(option).ok())
            .for_each(|place| values[place] = Some(true));
        run.pace(3 * options.len() as u64)?;
        self.simplex.fix(
            values.iter().enumerate().filter_map(|(place, &value)| Some((place, f64::from(value?)))),
            run,
        )
    }

    /// Goes on until the objective passes `enough`, for so many pivots, or until the run has taken so many steps.
    pub fn solve(&mut self, enough: f64, pivots: u64, until: u64, run: &mut Run) -> Budgeted<Outcome> {
        let cutoff = (enough - self.layout.spent as f64) / self.unit;
        self.simplex.solve(
            Allowance { cutoff, pivots: self.simplex.pivots.saturating_add(pivots), steps: until },
            run,
        )
    }

    /// The same without a limit on pivots. `None` if the steps run out first. It returns [`Outcome::Paused`] only if the
    /// simplex is going round in circles.
    pub fn solve_fully(&mut self, enough: f64, until: u64, run: &mut Run) -> Budgeted<Option<Outcome>> {
        let most_pivots = 1000 + 50 * (self.layout.constraints.len() + self.layout.live) as u64;
        let outcome = self.solve(enough, most_pivots.saturating_sub(self.simplex.pivots), until, run)?;
        Ok((outcome != Outcome::Paused || self.simplex.pivots >= most_pivots).then_some(outcome))
    }

    /// Roughly the least that a solution below the trail costs.
    pub fn objective(&self) -> f64 {
        self.layout.spent as f64 + self.unit * self.simplex.objective
    }

    /// About the steps that a copy takes.
    pub fn size(&self) -> u64 {
        self.simplex.size()
    }

    /// By number of the programme's constraints.
    pub fn prices(&self, programme: &Programme) -> Vec<f64> {
        let mut prices = vec![0.0; programme.whole.constraints.len()];
        for (row, constraint) in self.layout.constraints.iter().enumerate() {
            prices[constraint.number] = self.unit * self.simplex.price(row);
        }
        prices
    }

    /// The undecided options of which it takes anything, ascending, each with its fraction.
    pub fn support(&self) -> Vec<(OptionId, f64)> {
        let undecided = (0..self.layout.live).filter(|&place| !self.simplex.is_fixed(place));
        undecided
            .map(|place| (self.layout.options[place], self.simplex.value(place)))
            .filter(|taken| taken.1 > WHOLE)
            .collect()
    }

    /// The multiples of constraints, by number, that add up to the row of the tableau of an option with a true fraction.
    pub fn tableau_row(&mut self, option: OptionId, run: &mut Run) -> Budgeted<Vec<(usize, f64)>> {
        let Layout { options, live, constraints, .. } = &*self.layout;
        let multiples =
            self.simplex.tableau_row(options[..*live].partition_point(|&other| other < option), run)?;
        let unscaled = |(row, multiple): (usize, f64)| {
            (constraints[row].number, multiple / constraints[row].unit as f64)
        };
        Ok(multiples.into_iter().map(unscaled).collect())
    }

    pub fn basis(&self) -> Basis {
        let Layout { options, constraints, .. } = &*self.layout;
        let weight = |variable| self.simplex.weight(variable).map(|weight| weight as f32);
        Basis {
            options: options
                .iter()
                .enumerate()
                .filter_map(|(place, &option)| Some((option, weight(place)?)))
                .collect(),
            constraints: constraints
                .iter()
                .zip(options.len()..)
                .map(|(own, logical)| (own.number as u32, weight(logical)))
                .collect(),
        }
    }
}

pub fn is_fractional(fraction: f64) -> bool {
    (WHOLE..1.0 - WHOLE).contains(&fraction)
}
