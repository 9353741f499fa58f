//! Counts upright squares by running the stages to the end, once per class.
//!
//! Reordering columns or bands, or swapping the rows of a band, keeps every row and column sum. So only
//! one square of each such class is built, and stage e counts its arrangements with right diagonals.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;

use super::diagonals::{Band, Diagonals, MOST_SIDE, Row};
use super::{Columns, Stages};
use crate::count::Count;
use crate::domino::{Bone, MagicSquare, Tiling};
use crate::engine::{Budget, Flow, Run, Signals, Work};
use crate::solver::{Outcome, Settings};

/// Band orders are counted this many at a time, in parallel.
const BATCH: usize = 1 << 17;

/// A square of flat bones is an upright one turned on its side.
pub fn suits(square: &MagicSquare) -> bool {
    let fits_in_a_byte = square.side * usize::from(square.set) < 256;
    square.tiling != Tiling::Any
        && square.side.is_multiple_of(2)
        && square.side <= MOST_SIDE
        && fits_in_a_byte
}

/// One order of the weights, standing for all that differ from it by the order of bands and of columns.
struct Class {
    sum: i64,
    order: Columns,
    /// The arrangements of bands and columns that leave the weights as they are. Each square is met this often.
    symmetries: u128,
}

struct Census<'a> {
    square: &'a MagicSquare,
    settings: &'a Settings<'a>,
    signals: &'a Signals<'a>,
    diagonals: Diagonals,
    /// A multiple of every class's symmetries, by which counts are scaled so as to stay whole.
    scale: u128,
    nodes: AtomicU64,
}

pub fn count(square: &MagicSquare, settings: &Settings, signals: &Signals) -> Outcome {
    let scale = factorial(square.side) * factorial(square.side / 2);
    let census =
        Census { square, settings, signals, diagonals: Diagonals::new(square.side), scale, nodes: 0.into() };
    let (mut batch, mut scaled, mut is_only_batch) = (Vec::new(), 0, true);
    let flow = census.for_each_class(|class| {
        batch.push(class);
        if batch.len() == BATCH {
            is_only_batch = false;
            census.count_batch(&std::mem::take(&mut batch), &mut scaled)?;
        }
        Ok(())
    });
    settings.progress.filter(|_| is_only_batch).inspect(|progress| progress.divide(batch.len() as u64));
    let flow = flow.and_then(|()| census.count_batch(&batch, &mut scaled));
    let work = Work { nodes: census.nodes.into_inner(), ..Work::default() };
    Outcome { found: Count::small(scaled / scale), flow, method: "stages", work }
}

fn factorial(n: usize) -> u128 {
    (1..=n as u128).product()
}

/// The ways to permute an ascending list without changing it.
fn repeats<T: PartialEq>(list: &[T]) -> u128 {
    list.iter().dedup_with_count().map(|(copies, _)| factorial(copies)).product()
}

impl<'a> Census<'a> {
    fn stages(&self, sum: i64) -> Stages<'a> {
        Stages { side: self.square.side, sum, set: self.square.set, signals: self.signals }
    }

    fn for_each_class(&self, mut visit: impl FnMut(Class) -> Flow) -> Flow {
        let sums = 0..=self.square.side as i64 * i64::from(self.square.set);
        for sum in sums.filter(|&sum| self.square.sum.is_none_or(|wanted| wanted == sum)) {
            let stages = self.stages(sum);
            stages.weight_sets(|weights| {
                stages.groupings(&weights, Budget::Unlimited, |grouping| {
                    stages.band_orders(&grouping, |order| {
                        let band = |band: usize| order.iter().map(|column| column[band]).collect_vec();
                        let bands = (0..stages.bands()).map(band).collect_vec();
                        let symmetries = repeats(&grouping) * repeats(&bands);
                        if bands.is_sorted() { visit(Class { sum, order, symmetries }) } else { Ok(()) }
                    })
                })
            })?;
        }
        Ok(())
    }

    fn count_batch(&self, batch: &[Class], scaled: &mut u128) -> Flow {
        let count = |class: &Class| {
            let mut filler = Filler::new(self, class);
            let flow = self.signals.check().and_then(|()| filler.fill(0));
            self.nodes.fetch_add(filler.run.work.nodes, Relaxed);
            self.settings
                .progress
                .inspect(|progress| progress.advance(Some(&Count::small(filler.squares / class.symmetries))));
            (filler.squares * (self.scale / class.symmetries), flow)
        };
        let add = |a: (u128, Flow), b: (u128, Flow)| (a.0 + b.0, a.1.and(b.1));
        let threads = self.settings.threads.min(batch.len());
        let pool = (threads > 1)
            .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok())
            .flatten();
        let (counted, flow) = match pool {
            Some(pool) => {
                pool.install(|| batch.par_iter().with_max_len(1).map(count).reduce(|| (0, Ok(())), add))
            }
            None => batch.iter().map(count).fold((0, Ok(())), add),
        };
        *scaled += counted;
        flow
    }
}

/// Stage d for counting: picks bones slot by slot, and leaves the flips of each band as a list.
struct Filler<'a> {
    census: &'a Census<'a>,
    sum: i64,
    /// For each slot, band by band, the bones of its weight with their places in the set.
    candidates: Vec<Vec<(Bone, usize)>>,
    is_used: Vec<bool>,
    picked: Vec<Bone>,
    bands: Vec<Band>,
    run: Run<'a>,
    squares: u128,
}

impl<'a> Filler<'a> {
    fn new(census: &'a Census<'a>, class: &Class) -> Self {
        let stages = census.stages(class.sum);
        let slots = (0..stages.bands()).flat_map(|band| class.order.iter().map(move |column| column[band]));
        let numbered = |bone: Bone| Some((bone, bone.place_in_set(stages.set)?));
        Self {
            census,
            sum: class.sum,
            candidates: slots
                .map(|weight| stages.bones_weighing(weight).filter_map(numbered).collect())
                .collect(),
            is_used: vec![false; Bone::set(stages.set).count()],
            picked: Vec::new(),
            bands: vec![Band::default(); stages.bands()],
            run: Run::new(census.signals, None),
            squares: 0,
        }
    }

    fn fill(&mut self, slot: usize) -> Flow {
        let (side, diagonals) = (self.census.square.side, &self.census.diagonals);
        if slot > 0 && slot.is_multiple_of(side) {
            let band = &mut self.bands[slot / side - 1];
            flip(&self.picked[slot - side..], self.sum, band);
            self.run.pace(256)?;
            if band.flips.is_empty() {
                return Ok(());
            }
            if self.census.square.diagonals {
                diagonals.trace(slot / side - 1, band);
            }
        }
        if slot == self.candidates.len() {
            self.squares += match self.census.square.diagonals {
                true => diagonals.arrangements(&self.bands, self.sum, &mut self.run)?,
                false => self.census.scale * self.bands.iter().map(Band::ways).product::<u128>(),
            };
            return Ok(());
        }
        for choice in 0..self.candidates[slot].len() {
            let (bone, place) = self.candidates[slot][choice];
            if !std::mem::replace(&mut self.is_used[place], true) {
                self.run.node(slot);
                self.picked.push(bone);
                self.fill(slot + 1)?;
                self.picked.pop();
                self.is_used[place] = false;
            }
        }
        Ok(())
    }
}

/// Lists the flips of these bones that give both rows the sum, one of each pair that swap the rows.
fn flip(bones: &[Bone], sum: i64, band: &mut Band) {
    let rise = |column: usize| i64::from(bones[column].pips()[1] - bones[column].pips()[0]);
    let mut turnable = (0..bones.len()).filter(|&column| rise(column) > 0);
    band.is_symmetric = turnable.next().is_none();
    let turnable = turnable.fold(0_u32, |columns, column| columns | 1 << column);
    let wanted = sum - bones.iter().map(|bone| i64::from(bone.pips()[0])).sum::<i64>();
    band.flips.clear();
    for turned in std::iter::successors(Some(turnable), |&turned| Some(turned.checked_sub(1)? & turnable)) {
        let end = |column: usize| (turned >> column & 1) as usize;
        if (0..bones.len()).map(|column| rise(column) * end(column) as i64).sum::<i64>() == wanted {
            let row = |row: usize| -> Row {
                std::array::from_fn(|column| {
                    bones.get(column).map_or(0, |bone| bone.pips()[row ^ end(column)])
                })
            };
            band.flips.push([row(0), row(1)]);
        }
    }
}
