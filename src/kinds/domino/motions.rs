//! The turns and reflections that keep a board, as permutations of its options.
//!
//! A region is known by its cells and its rule, and a shared sum by its regions: names and order do not count.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Board, Cell, Encoding, Placement, Rule, Tiling};
use crate::geometry::cuboid::Cuboid;
use crate::geometry::motion::Motion;
use crate::problem::OptionId;
use crate::sorting::InOrder;

pub fn of(board: &Board, encoding: &Encoding) -> Vec<Vec<Option<OptionId>>> {
    let (cuboid, options) = (Cuboid::around(board.cells().map(Cell::point)), encoding.problem().options());
    let rules = Rules::of(board, |cell| cell);
    let laying: FxHashMap<_, _> =
        options.clone().filter_map(|option| Some((encoding.placement(option)?, option))).collect();
    // For each shared sum, its option for the value 0.
    let zeros = options.clone().filter(|&option| encoding.shared_value(option) == Some(0)).collect_vec();

    let images = |motion: Motion| {
        let image = |cell: Cell| Cell::at(motion.image(cell.point(), cuboid));
        let moved = |bone: Placement| Placement::new(bone.cells().map(image), bone.pips());
        let is_kept = (board.tiling == Tiling::Any || motion.keeps_axes())
            && board.cells().all(|cell| board.spot(image(cell)) == board.spot(cell))
            && board.placed.iter().all(|&bone| board.placed.binary_search(&moved(bone)).is_ok());
        let sums = is_kept.then(|| Rules::of(board, image))?.shared_sums_in(&rules)?;
        let image = |option| match encoding.placement(option) {
            Some(bone) => laying.get(&moved(bone)).copied(),
            None => {
                let sum = zeros.partition_point(|&zero| zero <= option) - 1;
                Some(OptionId::new(zeros[sums[sum]].index() + option.index() - zeros[sum].index()))
            }
        };
        Some(options.clone().map(image).collect())
    };
    Motion::in_plane().filter(|motion| motion.keeps(cuboid)).filter_map(images).collect()
}

struct Rules {
    single: FxHashSet<(Vec<Cell>, Rule)>,
    /// By their regions, the places of the shared sums. The same regions may share more than one.
    shared: FxHashMap<BTreeSet<Vec<Cell>>, Vec<usize>>,
}

impl Rules {
    fn of(board: &Board, image: impl Fn(Cell) -> Cell) -> Self {
        let (mut single, mut groups) = (FxHashSet::default(), BTreeMap::<_, BTreeSet<_>>::new());
        for region in &board.regions {
            let cells = region.cells.iter().map(|&cell| image(cell)).in_order().collect();
            match region.rule {
                Rule::SharedSum(group) => groups.entry(group).or_default().insert(cells),
                rule => single.insert((cells, rule)),
            };
        }
        let mut shared = FxHashMap::<_, Vec<_>>::default();
        for (place, regions) in groups.into_values().enumerate() {
            shared.entry(regions).or_default().push(place);
        }
        Self { single, shared }
    }

    /// If the rules are the same, the place that each shared sum has among the others. Equal sums keep their
    /// order, so that the maps form a group.
    fn shared_sums_in(&self, other: &Self) -> Option<Vec<usize>> {
        let mut pairs = Vec::new();
        for (regions, places) in &self.shared {
            let images = other.shared.get(regions).filter(|images| images.len() == places.len())?;
            pairs.extend(places.iter().zip(images));
        }
        (self.single == other.single).then(|| pairs.into_iter().in_order().map(|(_, &image)| image).collect())
    }
}
