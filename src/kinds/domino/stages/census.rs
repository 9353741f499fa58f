//! Counts upright squares by running the stages to the end, once per class.
//!
//! Reordering columns or bands, or swapping the rows of a band, keeps every row and column sum. So only
//! one square of each such class is built, and stage e counts its arrangements with right diagonals.

use itertools::Itertools;

use super::diagonals::{Diagonals, MOST_SIDE};
use super::filler::Filler;
use super::path::Path;
use crate::count::Count;
use crate::domino::{MagicSquare, Tiling};
use crate::engine::{Budget, Budgeted, Run};
use crate::solver::model::OwnCount;
use crate::split::{Cube, CubeCounter, Divisible, Shape, Shard};

const STEPS_PER_CHOICE: u64 = 128;
/// The budget for counting the classes in a cube's children, which gives them their shares. Without that they are equal.
const STEPS_FOR_SHARES: f64 = (1 << 21) as f64;
/// A cube also gets its own share of this budget, since a wrong guess does most harm in a large cube.
const STEPS_FOR_ALL_SHARES: f64 = (1 << 27) as f64;

/// A square of flat bones is an upright one turned on its side. Stored files rely on just these squares
/// being counted in stages.
pub fn suits(square: &MagicSquare) -> bool {
    let fits_in_a_byte = square.side * usize::from(square.set) < 256;
    square.tiling != Tiling::Any
        && square.side.is_multiple_of(2)
        && square.side <= MOST_SIDE
        && fits_in_a_byte
}

impl OwnCount for MagicSquare {
    fn method(&self) -> &'static str {
        "stages"
    }

    fn stored_name(&self) -> String {
        let (Self { side, set, diagonals, .. }, is_upright) = (self, self.tiling == Tiling::Vertical);
        format!(
            "stages {side} {set} {} {diagonals} {is_upright}",
            self.sum.map_or("any".to_owned(), |sum| sum.to_string())
        )
    }

    fn accepts(&self, cube: &Cube) -> bool {
        let mut path = Path::new(self, Shard::WHOLE);
        path.go_to(cube);
        std::mem::take(&mut path.steps).into_iter().all(|step| {
            let is_choice = path.choices().contains(&step);
            path.steps.push(step);
            is_choice
        })
    }

    fn divisible(&self, shard: Shard, bytes: usize) -> Box<dyn Divisible + '_> {
        Box::new(Census { square: self, shard, bytes, diagonals: Diagonals::new(self.side) })
    }
}

struct Census<'a> {
    square: &'a MagicSquare,
    shard: Shard,
    bytes: usize,
    diagonals: Diagonals,
}

struct CensusCounter<'a> {
    path: Path<'a>,
    filler: Filler<'a>,
    side: usize,
    scale: u64,
}

impl Divisible for Census<'_> {
    fn counter(&self) -> Box<dyn CubeCounter + '_> {
        let (square, scale) = (self.square, self.scale());
        let filler = Filler::new(square, &self.diagonals, scale, self.bytes);
        Box::new(CensusCounter { path: Path::new(square, self.shard), filler, side: square.side, scale })
    }

    /// The orders of columns and bands: a multiple of how often any class meets each of its squares.
    fn scale(&self) -> u64 {
        factorial(self.square.side) * factorial(self.square.side / 2)
    }
}

impl CubeCounter for CensusCounter<'_> {
    fn enter(&mut self, cube: &Cube, _: &mut Run) -> Budgeted<Shape> {
        self.path.go_to(cube);
        Ok(if self.path.is_complete() { Shape::Leaf } else { Shape::Tree })
    }

    fn count(&mut self, run: &mut Run) -> Budgeted<Count> {
        let mut scaled = 0;
        for_each_class(&mut self.path, run, &mut |path, run| {
            scaled += self.filler.squares(path, run)? * u128::from(self.scale / symmetries(path, self.side));
            Ok(())
        })?;
        Ok(Count::small(scaled))
    }

    fn split(&mut self, cube: &Cube, _: f64, run: &mut Run) -> Vec<Cube> {
        let choices = self.path.choices();
        let budget = Budget::Steps((STEPS_FOR_SHARES + cube.share * STEPS_FOR_ALL_SHARES) as u64);
        let classes = run.within(budget, |run| {
            let classes_after = |&step: &i64| {
                let (mut path, mut classes) = (self.path.clone(), 0_u32);
                path.steps.push(step);
                for_each_class(&mut path, run, &mut |_, _| {
                    classes += 1;
                    Ok(())
                })?;
                Ok(classes)
            };
            choices.iter().map(classes_after).collect::<Budgeted<Vec<_>>>()
        });
        // A halt is met again with the next cube.
        let classes = classes.ok().flatten().unwrap_or_else(|| vec![1; choices.len()]);
        let share = cube.share / f64::from(classes.iter().sum::<u32>());
        let children = choices.into_iter().zip(classes).filter(|&(_, classes)| classes > 0);
        children.map(|(step, classes)| self.path.child(cube, step, share * f64::from(classes))).collect()
    }
}

fn for_each_class(
    path: &mut Path,
    run: &mut Run,
    visit: &mut dyn FnMut(&Path, &mut Run) -> Budgeted,
) -> Budgeted {
    run.pace(STEPS_PER_CHOICE)?;
    if path.has_class() {
        return visit(path, run);
    }
    for step in path.choices() {
        path.steps.push(step);
        for_each_class(path, run, visit)?;
        path.steps.pop();
    }
    Ok(())
}

fn factorial(n: usize) -> u64 {
    (1..=n as u64).product()
}

/// How often a class meets each of its squares: the orders of columns and bands that keep its weights.
pub(super) fn symmetries(path: &Path, side: usize) -> u64 {
    let repeats = |lines: &[i64], length| -> u64 {
        lines.chunks(length).dedup_with_count().map(|(copies, _)| factorial(copies)).product()
    };
    repeats(path.grouping(), side / 2) * repeats(path.bands(), side)
}
