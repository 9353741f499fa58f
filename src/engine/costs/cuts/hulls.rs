//! Cuts from the convex hull of one sum (Fenchel cuts; Boyd, 1994). A sum with few different amounts cares only how many
//! options of each amount are taken, and those *tallies* can be listed. So for any factors on its options, the most that
//! a solution can come to is known exactly. A small linear programme looks for factors by which the fractions come to more.

use itertools::Itertools;

use crate::engine::costs::lp::WHOLE;
use crate::engine::costs::relaxation::{Cut, Relaxation};
use crate::engine::simplex::{Allowance, Matrix, Simplex};
use crate::engine::{Budgeted, Run};
use crate::sorting::{InOrder, sort_by};

const MOST_AMOUNTS: usize = 6;
/// Listing gives up after looking at so many tallies, or keeping so many.
const MOST_LOOKS: usize = 1 << 13;
const MOST_TALLIES: usize = 1 << 10;
/// In a sum with no more options than this, each may have a factor of its own.
const MOST_OWN_FACTORS: usize = 48;
/// The search for factors gives up after trying them against so many solutions.
const MOST_SOLUTIONS_TRIED: usize = 60;
/// Factors are rounded to whole numbers no larger than this.
const LARGEST_FACTOR: i64 = 32;
const LEAST_EXCESS: f64 = 0.02;

pub struct Hull {
    /// The places of its options, and for each amount where its options are among those.
    places: Vec<u32>,
    classes: Vec<std::ops::Range<usize>>,
    tallies: Vec<Vec<usize>>,
}

impl Hull {
    /// For the sum at a place, with its terms. `None` if it has too many amounts or tallies, or no tally at all.
    pub fn new(
        relaxation: &Relaxation,
        at: usize,
        terms: &[(u32, i64)],
        run: &mut Run,
    ) -> Budgeted<Option<Self>> {
        let terms = terms
            .iter()
            .filter(|term| term.1 != 0)
            .map(|&(place, amount)| (amount, place))
            .in_order()
            .collect_vec();
        run.pace(32 * terms.len() as u64)?;
        let classes = terms.chunk_by(|one, other| one.0 == other.0).collect_vec();
        if !(2..=MOST_AMOUNTS).contains(&classes.len()) {
            return Ok(None);
        }
        let (range, mut looks) = (relaxation.constraints[at], 0);
        let reaches = classes.iter().map(|class| (class[0].0, most_taken(relaxation, class))).collect_vec();
        let mut partial = vec![(0, Vec::new())];
        for (class, &(amount, most)) in reaches.iter().enumerate() {
            let rest = || reaches[class + 1..].iter().map(|(amount, most)| amount * most);
            let (least_rest, most_rest) =
                (rest().map(|all| all.min(0)).sum::<i64>(), rest().map(|all| all.max(0)).sum::<i64>());
            looks += partial.len() * (most as usize + 1);
            if looks > MOST_LOOKS {
                return Ok(None);
            }
            let longer = partial.iter().flat_map(|(total, tally)| {
                let totals = (0..=most).map(move |count| (total + count * amount, count as usize));
                let fitting = totals
                    .filter(|(total, _)| (range.low - most_rest..=range.high - least_rest).contains(total));
                fitting.map(|(total, count)| (total, [&tally[..], &[count]].concat()))
            });
            partial = longer.collect();
        }
        run.pace(32 * looks as u64)?;
        let ends =
            classes.iter().scan(0, |end, class| Some(std::mem::replace(end, *end + class.len())..*end));
        let (places, classes) = (terms.iter().map(|term| term.1).collect(), ends.collect());
        let tallies = partial.into_iter().map(|(_, tally)| tally).collect_vec();
        Ok((1..=MOST_TALLIES).contains(&tallies.len()).then_some(Self { places, classes, tallies }))
    }

    /// A cut, if the fractions, which are by place, are outside the hull. One that treats equal amounts alike comes
    /// first, since the relaxation cannot get round it by switching options.
    pub fn cut(&self, relaxation: &Relaxation, fractions: &[f64], run: &mut Run) -> Budgeted<Option<Cut>> {
        let fractions = self.places.iter().map(|&place| fractions[place as usize]).collect_vec();
        if fractions.iter().all(|fraction| (fraction - fraction.round()).abs() < WHOLE) {
            return Ok(None);
        }
        let by_class = self.classes.iter().map(|class| class.clone().collect_vec()).collect_vec();
        let mut factors = self.factors(&by_class, &fractions, run)?;
        if factors.is_none() && self.places.len() <= MOST_OWN_FACTORS {
            let (taken, others): (Vec<_>, Vec<_>) =
                (0..fractions.len()).partition(|&member| fractions[member] > WHOLE);
            factors =
                self.factors(&taken.into_iter().map(|member| vec![member]).collect_vec(), &fractions, run)?;
            if let Some(factors) = &mut factors {
                others.into_iter().for_each(|member| self.lift(factors, member));
                run.pace((2 * factors.len() * self.work()) as u64)?;
            }
        }
        Ok(factors.map(|factors| {
            let amounts = self.places.iter().zip(&factors).filter(|(_, factor)| **factor != 0.0);
            let amounts =
                amounts.map(|(&place, &factor)| (relaxation.options[place as usize], factor as i64));
            Cut { amounts: amounts.in_order().collect(), high: self.heaviest(&factors).0 as i64 }
        }))
    }

    /// Whole factors, equal within each group, by which the fractions come to more than any solution. Options in no
    /// group get a factor so low that no solution is better off with them.
    fn factors(&self, groups: &[Vec<usize>], fractions: &[f64], run: &mut Run) -> Budgeted<Option<Vec<f64>>> {
        let spread = |by_group: &[f64], scale: f64| {
            let mut factors = vec![-2.0 * scale * groups.len() as f64; fractions.len()];
            groups
                .iter()
                .zip(by_group)
                .for_each(|(group, &factor)| group.iter().for_each(|&member| factors[member] = factor));
            factors
        };
        let shares = groups
            .iter()
            .map(|group| group.iter().map(|&member| fractions[member]).sum::<f64>())
            .collect_vec();
        let worth = |by_group: &[f64]| {
            by_group.iter().zip(&shares).map(|(factor, share)| factor * share).sum::<f64>()
        };
        // An offset leads from the fractions to a solution, with a part for each group.
        let (mut direction, mut offsets) = (vec![1.0; groups.len()], Vec::new());
        while offsets.len() < MOST_SOLUTIONS_TRIED {
            let (most, is_taken) = self.heaviest(&spread(&direction, 1.0));
            run.pace(self.work() as u64)?;
            let counts =
                groups.iter().map(|group| group.iter().filter(|&&member| is_taken[member]).count() as f64);
            let offset = counts.zip(&shares).map(|(count, share)| count - share).collect_vec();
            if offsets.contains(&offset) {
                let is_whole = |scale: &f64| {
                    direction.iter().all(|part| (part * scale - (part * scale).round()).abs() < 1e-4)
                };
                let scale = (1..LARGEST_FACTOR)
                    .map(|scale| scale as f64)
                    .find(is_whole)
                    .unwrap_or(LARGEST_FACTOR as f64);
                let rounded = direction.iter().map(|part| (part * scale).round()).collect_vec();
                let factors = spread(&rounded, scale);
                let is_cut = worth(&direction) > most
                    && worth(&rounded) > self.heaviest(&factors).0 + LEAST_EXCESS * scale;
                return Ok(is_cut.then_some(factors));
            }
            offsets.push(offset);
            let Some(next) = direction_past(&offsets, 2.0 * fractions.len() as f64, run)? else { break };
            direction = next;
        }
        Ok(None)
    }

    /// The most that a solution comes to, and which options one such has. With whole factors it is exact.
    fn heaviest(&self, factors: &[f64]) -> (f64, Vec<bool>) {
        let (mut order, mut totals) = (Vec::from_iter(0..factors.len()), Vec::new());
        for class in &self.classes {
            sort_by(&mut order[class.clone()], |&member| (-factors[member] / WHOLE) as i64);
            let running = order[class.clone()].iter().scan(0.0, |total, &member| {
                *total += factors[member];
                Some(*total)
            });
            totals.push([0.0].into_iter().chain(running).collect_vec());
        }
        let total =
            |tally: &Vec<usize>| tally.iter().zip(&totals).map(|(&count, totals)| totals[count]).sum::<f64>();
        let weighed = self.tallies.iter().map(|tally| (total(tally), tally));
        let (most, tally) = weighed.max_by(|one, other| one.0.total_cmp(&other.0)).expect("it has a tally");
        let mut is_taken = vec![false; factors.len()];
        for (class, &count) in self.classes.iter().zip(tally) {
            order[class.clone()][..count].iter().for_each(|&member| is_taken[member] = true);
        }
        (most, is_taken)
    }

    /// Raises a factor for as long as no solution comes to more by it.
    fn lift(&self, factors: &mut [f64], member: usize) {
        let (before, forcing) =
            (self.heaviest(factors).0, 1.0 + 2.0 * factors.iter().map(|factor| factor.abs()).sum::<f64>());
        let own = std::mem::replace(&mut factors[member], forcing);
        let (with, is_taken) = self.heaviest(factors);
        factors[member] = if is_taken[member] { before - (with - forcing) } else { own.max(0.0) };
    }

    /// The steps of finding the heaviest solution.
    fn work(&self) -> usize {
        40 * self.places.len() + 2 * self.tallies.len() * self.classes.len()
    }
}

/// A direction, with parts from -1 to 1, in which all these offsets fall short by as much as can be. `None` if they
/// cannot all fall short. No offset is as long as `far`.
fn direction_past(offsets: &[Vec<f64>], far: f64, run: &mut Run) -> Budgeted<Option<Vec<f64>>> {
    let (parts, mut columns) = (offsets[0].len(), Matrix::default());
    for part in 0..parts {
        let column = offsets.iter().zip(0..).map(|(offset, row)| (row, offset[part]));
        columns.push([].into_iter(), column.filter(|entry| entry.1.abs() > WHOLE));
    }
    // The last variable is how far the furthest offset reaches.
    columns.push([].into_iter(), (0..offsets.len() as u32).map(|row| (row, -1.0)));
    let bounds =
        [vec![(-1.0, 1.0); parts], vec![(-far, far)], vec![(0.0, 2.0 * far); offsets.len()]].concat();
    let mut costs = vec![0.0; bounds.len()];
    costs[parts] = 1.0;
    let mut simplex = Simplex::new(columns, bounds, costs, [].into_iter(), run)?;
    simplex.solve(Allowance { cutoff: -LEAST_EXCESS, pivots: 200, steps: u64::MAX }, run)?;
    Ok((simplex.objective < -LEAST_EXCESS)
        .then(|| (0..parts).map(|part| simplex.value(part).clamp(-1.0, 1.0)).collect()))
}

/// The most options of a class that a solution can have: all of them, or the upper bound of a count that they all cover.
fn most_taken(relaxation: &Relaxation, class: &[(i64, u32)]) -> i64 {
    let has_all = |at: &&u32| class.iter().all(|term| relaxation.covers[term.1 as usize].contains(at));
    let counts = relaxation.covers[class[0].1 as usize].iter().filter(has_all);
    counts.map(|&at| relaxation.constraints[at as usize].high).fold(class.len() as i64, i64::min)
}
