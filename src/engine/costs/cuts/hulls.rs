//! Cuts from the convex hull of one sum (Fenchel cuts; Boyd, 1994). A sum with few different amounts cares only how many
//! options of each amount are taken. Those tallies can be listed, and a small linear programme finds a direction in which
//! the relaxation's tally lies beyond them all. The limit in that direction is read off the list, so the cut is exact.

use itertools::Itertools;

use crate::engine::costs::lp::WHOLE;
use crate::engine::costs::relaxation::{Cut, Relaxation};
use crate::engine::simplex::{Allowance, Matrix, Simplex};
use crate::engine::{Budgeted, Run};
use crate::sorting::InOrder;

const MOST_AMOUNTS: usize = 6;
/// Listing gives up after looking at so many tallies, or keeping so many.
const MOST_LOOKS: usize = 1 << 13;
const MOST_TALLIES: usize = 1 << 9;
/// A direction is rounded to whole numbers no larger than this.
const LARGEST_FACTOR: i64 = 32;
const LEAST_DISTANCE: f64 = 0.01;

pub struct Hull {
    /// For each amount, the places of its options.
    classes: Vec<Vec<u32>>,
    /// Every tally that keeps the sum is between some of these.
    tallies: Vec<Vec<i64>>,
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
            let mut longer = Vec::new();
            for (total, tally) in partial {
                let fits = |count: &i64| {
                    (range.low - most_rest..=range.high - least_rest).contains(&(total + count * amount))
                };
                let mut counts = (0..=most).filter(fits).collect_vec();
                // Of the last amount, the counts between the least and the most add nothing to the hull.
                if class + 1 == reaches.len() && counts.len() > 2 {
                    counts.drain(1..counts.len() - 1);
                }
                longer.extend(
                    counts.into_iter().map(|count| (total + count * amount, [&tally[..], &[count]].concat())),
                );
            }
            partial = longer;
        }
        run.pace(32 * looks as u64)?;
        let classes = classes.iter().map(|class| class.iter().map(|term| term.1).collect()).collect();
        let tallies = partial.into_iter().map(|(_, tally)| tally).collect_vec();
        Ok((1..=MOST_TALLIES).contains(&tallies.len()).then_some(Self { classes, tallies }))
    }

    /// A cut, if the fractions, which are by place, are outside the hull.
    pub fn cut(&self, relaxation: &Relaxation, fractions: &[f64], run: &mut Run) -> Budgeted<Option<Cut>> {
        let tally = self
            .classes
            .iter()
            .map(|class| class.iter().map(|&place| fractions[place as usize]).sum::<f64>());
        let tally = tally.collect_vec();
        if tally.iter().all(|count| (count - count.round()).abs() < WHOLE) {
            return Ok(None);
        }
        let direction = self.direction_of(&tally, run)?;
        let is_whole = |scale: &i64| {
            direction.iter().all(|part| (part * *scale as f64 - (part * *scale as f64).round()).abs() < 1e-4)
        };
        let scale = (1..LARGEST_FACTOR).find(is_whole).unwrap_or(LARGEST_FACTOR);
        let factors = direction.iter().map(|part| (part * scale as f64).round() as i64).collect_vec();

        let weigh = |listed: &Vec<i64>| {
            listed.iter().zip(&factors).map(|(count, factor)| count * factor).sum::<i64>()
        };
        let high = self.tallies.iter().map(weigh).max().expect("it has a tally");
        let excess = tally.iter().zip(&factors).map(|(count, &factor)| count * factor as f64).sum::<f64>()
            - high as f64;
        let classes = self.classes.iter().zip(factors).filter(|&(_, factor)| factor != 0);
        let amounts = classes.flat_map(|(class, factor)| {
            class.iter().map(move |&place| (relaxation.options[place as usize], factor))
        });
        Ok((excess > LEAST_DISTANCE * scale as f64)
            .then(|| Cut { amounts: amounts.in_order().collect(), high }))
    }

    /// With parts from -1 to 1. The last variable is how far the listed tallies reach beyond this one, and is made least.
    fn direction_of(&self, tally: &[f64], run: &mut Run) -> Budgeted<Vec<f64>> {
        let far = 2.0 * self.classes.iter().map(Vec::len).sum::<usize>() as f64;
        let mut columns = Matrix::default();
        for (class, count) in tally.iter().enumerate() {
            let offsets =
                self.tallies.iter().zip(0..).map(|(listed, row)| (row, listed[class] as f64 - count));
            columns.push([].into_iter(), offsets.filter(|offset| offset.1.abs() > WHOLE));
        }
        columns.push([].into_iter(), (0..self.tallies.len() as u32).map(|row| (row, -1.0)));
        let bounds =
            [vec![(-1.0, 1.0); tally.len()], vec![(-far, far)], vec![(0.0, 2.0 * far); self.tallies.len()]]
                .concat();
        let mut costs = vec![0.0; bounds.len()];
        costs[tally.len()] = 1.0;
        let mut simplex = Simplex::new(columns, bounds, costs, [].into_iter(), run)?;
        simplex.solve(Allowance { cutoff: far, pivots: 100, steps: u64::MAX }, run)?;
        Ok((0..tally.len()).map(|class| simplex.value(class).clamp(-1.0, 1.0)).collect())
    }
}

/// No solution has more of a class's options: they are no more, or some count has them all.
fn most_taken(relaxation: &Relaxation, class: &[(i64, u32)]) -> i64 {
    let has_all = |at: &&u32| class.iter().all(|term| relaxation.covers[term.1 as usize].contains(at));
    let counts = relaxation.covers[class[0].1 as usize].iter().filter(has_all);
    counts.map(|&at| relaxation.constraints[at as usize].high).fold(class.len() as i64, i64::min)
}
