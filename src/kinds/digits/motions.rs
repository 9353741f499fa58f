//! The turns and reflections that keep a grid, as permutations of its options. A region is known by its cells and its rules.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::encode::Extra;
use super::grid::Frame;
use super::model::Encoded;
use super::{Cell, Rule};
use crate::geometry::cuboid::Cuboid;
use crate::geometry::motion::Motion;
use crate::problem::OptionId;
use crate::sorting::{self, InOrder};

/// What an extra option says, whatever the order of the regions.
#[derive(PartialEq, Eq, Hash)]
enum Claim {
    Combination(usize, Vec<u8>),
    SharedSum(Vec<usize>, i64),
}

pub fn of(Encoded { grid, encoding }: &Encoded) -> Vec<Vec<Option<OptionId>>> {
    let frame = &*grid.frame;
    let (around, options) = (Cuboid::around(frame.cells().map(Cell::point)), encoding.problem.options());
    let places: FxHashMap<_, _> = keys(frame, &|cell| cell).zip(0..).collect();
    let same = (0..frame.regions.len()).collect_vec();
    let claim_of = |option| Some((claim(frame, encoding.extra(option)?, &same, &|cell| cell), option));
    let claiming: FxHashMap<_, _> = options.clone().filter_map(claim_of).collect();
    let groups = |regions: &[usize]| -> Vec<Vec<_>> {
        frame
            .shared_sums
            .iter()
            .map(|group| group.iter().map(|&place| regions[place]).in_order().collect())
            .in_order()
            .collect()
    };

    let images = |motion: Motion| {
        let image = |cell: Cell| Cell::at(motion.image(cell.point(), around));
        if !frame.cells().all(|cell| frame.has(image(cell)) && grid.given(image(cell)) == grid.given(cell)) {
            return None;
        }
        let regions: Vec<usize> =
            keys(frame, &image).map(|key| places.get(&key).copied()).collect::<Option<_>>()?;
        if groups(&regions) != groups(&same) {
            return None;
        }
        let moved = |option| match encoding.placement(option) {
            Some(own) => encoding.option_at(frame.position(image(own.cell)), own.digit),
            None => claiming.get(&claim(frame, encoding.extra(option)?, &regions, &image)).copied(),
        };
        Some(options.clone().map(moved).collect())
    };
    Motion::in_plane().filter(|motion| motion.keeps(around)).filter_map(images).collect()
}

/// The image of each region. Shared sums are compared as groups, since their numbers may differ.
fn keys(
    frame: &Frame,
    image: &dyn Fn(Cell) -> Cell,
) -> impl Iterator<Item = (Vec<Cell>, Vec<Rule>, Option<i64>)> {
    frame.regions.iter().map(move |region| {
        let mut cells = region.cells.iter().copied().map(image).collect_vec();
        if !region.has(Rule::Increasing) {
            sorting::sort(&mut cells);
        }
        let rules = region.rules.iter().copied().filter(|rule| !matches!(rule, Rule::SharedSum(_)));
        (cells, rules.collect(), region.implied_sum)
    })
}

/// Of the option's image, where each region goes to the one at its place in `regions`.
fn claim(frame: &Frame, extra: Extra, regions: &[usize], image: &dyn Fn(Cell) -> Cell) -> Claim {
    match extra {
        Extra::SharedSum { group, value } => Claim::SharedSum(
            frame.shared_sums[group].iter().map(|&place| regions[place]).in_order().collect(),
            value,
        ),
        Extra::Combination { region, row } => {
            let (own, mut digits) = (&frame.regions[region], frame.regions[region].combination(row).to_vec());
            if !own.has_sets() {
                let moved = own.cells.iter().copied().map(image).zip(digits);
                digits = moved.in_order().map(|(_, digit)| digit).collect();
            }
            Claim::Combination(regions[region], digits)
        }
    }
}
