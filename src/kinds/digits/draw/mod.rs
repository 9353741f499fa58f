//! What the text and the SVG of a grid both show. How a region is drawn follows from its cells and its rules.

pub mod picture;
pub mod terminal;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::Frame;
use super::region::{Region, Shape};
use super::{Cell, Grid, Placement, Rule};
use crate::kinds::rules::RegionName;
use crate::sorting::InOrder;
use crate::text::words::listed;

const LONGEST_LEGEND: usize = 12;
/// More regions with one rule are counted, not named.
const MOST_NAMED: usize = 4;

/// Regions that are drawn alike, in the order of the legend.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Family {
    Rows,
    Columns,
    Diagonals,
    /// They tile the grid, and hold every digit.
    Boxes,
    Cages,
    /// Straight from hole to hole, with a number, as in Kakuro.
    Runs,
    Signs,
    Other,
}

/// The number of a run or a line, in the square before it.
pub struct RunClue {
    pub first: Cell,
    pub is_across: bool,
    pub text: String,
}

pub struct Scene<'a> {
    pub grid: &'a Grid,
    /// By position.
    digits: Vec<Option<u8>>,
    /// Each tiles the grid or a part of it.
    pub boxes: Vec<&'a Region>,
    pub cages: Vec<&'a Region>,
    /// In the first cell of a cage.
    pub clues: FxHashMap<Cell, String>,
    pub run_clues: Vec<RunClue>,
    /// Neighbours, the smaller first.
    pub signs: Vec<[Cell; 2]>,
    pub diagonals: Vec<&'a Region>,
    /// The rules that are not drawn.
    pub legend: Vec<String>,
}

fn clue(rule: Rule) -> Option<String> {
    Some(match rule {
        Rule::Sum(target) => target.to_string(),
        Rule::Less(target) => format!("<{target}"),
        Rule::Greater(target) => format!(">{target}"),
        Rule::Product(target) => format!("{target}×"),
        Rule::Difference(target) => format!("{target}−"),
        Rule::Quotient(target) => format!("{target}÷"),
        _ => return None,
    })
}

/// If it is a run, whether across.
fn direction(frame: &Frame, region: &Region) -> Option<bool> {
    [true, false].into_iter().find(|&is_across| region.is_run(frame, is_across))
}

fn families(frame: &Frame) -> FxHashMap<Family, Vec<&Region>> {
    let (has_holes, mut families) = (frame.is_hole.contains(&true), FxHashMap::<_, Vec<_>>::default());
    let has_clue = |region: &Region| region.rules.iter().any(|&rule| clue(rule).is_some());
    let mut patches = Vec::new();
    for region in &frame.regions {
        let family = match region.shape {
            _ if region.has(Rule::Increasing)
                && region.cells.array_windows().all(|[one, next]| one.touches(*next)) =>
            {
                Family::Signs
            }
            _ if region.has(Rule::Increasing) => Family::Other,
            _ if has_holes
                && region.label.is_none()
                && has_clue(region)
                && direction(frame, region).is_some() =>
            {
                Family::Runs
            }
            Shape::Line(RegionName::Row(_)) => Family::Rows,
            Shape::Line(RegionName::Column(_)) => Family::Columns,
            Shape::Line(_) => Family::Diagonals,
            Shape::Whole => Family::Other,
            _ if region.cells.len() == frame.digits.len()
                && region.is_straight()
                && region.label.is_none()
                && !has_clue(region) =>
            {
                Family::Other
            }
            _ => {
                patches.push(region);
                continue;
            }
        };
        families.entry(family).or_default().push(region);
    }
    // Of regions that overlap, the earlier is drawn.
    let disjoint = |regions: &[&Region]| {
        let mut is_taken = vec![false; frame.is_hole.len()];
        let positions = |region: &Region| region.cells.iter().map(|&cell| frame.position(cell)).collect_vec();
        let take = |positions: Vec<usize>| {
            let is_free = positions.iter().all(|&position| !is_taken[position]);
            positions.iter().for_each(|&position| is_taken[position] |= is_free);
            is_free
        };
        regions.iter().map(|region| positions(region)).map(take).collect_vec()
    };
    let rank = |region: &Region| match region.shape {
        Shape::Box(_) if region.is_different() => 0,
        _ if region.label.is_some() => 1,
        _ if region.rules.iter().any(|&rule| clue(rule).is_some() && !matches!(rule, Rule::Less(_))) => 2,
        _ => 3,
    };
    let patches =
        (0..4).flat_map(|wanted| patches.iter().copied().filter(move |region| rank(region) == wanted));
    let is_full = |region: &&Region| region.is_different() && region.cells.len() == frame.digits.len();
    let full = patches.clone().filter(is_full).collect_vec();
    let boxes = full
        .iter()
        .zip(disjoint(&full))
        .filter_map(|(&region, is_free)| is_free.then_some(region))
        .collect_vec();
    let are_boxes = boxes.len() * frame.digits.len() == frame.cells().count();
    let boxes = if are_boxes { boxes } else { Vec::new() };
    let taken: FxHashSet<_> = boxes.iter().map(|region| &region.cells).collect();
    let rest = patches.filter(|region| !taken.contains(&region.cells)).collect_vec();
    for (&region, is_free) in rest.iter().zip(disjoint(&rest)) {
        families.entry(if is_free { Family::Cages } else { Family::Other }).or_default().push(region);
    }
    families.insert(Family::Boxes, boxes);
    families
}

impl<'a> Scene<'a> {
    /// With `None`, the puzzle to be solved. Only that has a legend.
    pub fn new(grid: &'a Grid, solution: Option<&[Placement]>) -> Self {
        let (frame, families) = (&*grid.frame, families(&grid.frame));
        let family = |family| families.get(&family).cloned().unwrap_or_default();
        let mut scene = Self {
            grid,
            digits: grid.filled(solution.unwrap_or_default()),
            boxes: family(Family::Boxes),
            cages: family(Family::Cages),
            clues: FxHashMap::default(),
            run_clues: Vec::new(),
            signs: family(Family::Signs)
                .iter()
                .flat_map(|region| region.cells.array_windows().copied())
                .collect(),
            diagonals: family(Family::Diagonals),
            legend: Vec::new(),
        };
        // By rule: the families that all have it, and the other regions that do.
        let mut unshown = FxHashMap::<_, (Vec<_>, Vec<_>)>::default();
        for (&family, regions) in families
            .iter()
            .filter(|(family, _)| **family != Family::Signs)
            .in_order_by(|(family, _)| **family)
        {
            let name = scene.name(family, regions.len());
            let counts = regions.iter().flat_map(|region| &region.rules).counts();
            let is_common = |rule: &Rule| name.is_some() && counts[rule] == regions.len();
            for rule in regions.iter().take(1).flat_map(|region| &region.rules).filter(|rule| is_common(rule))
            {
                unshown.entry(*rule).or_default().0.extend(name);
            }
            for &region in regions {
                let own = region.rules.iter().copied().filter(|rule| !is_common(rule));
                let is_shown = scene.show(family, region, own.clone().filter_map(clue).join(" "));
                own.filter(|&rule| !is_shown || clue(rule).is_none())
                    .for_each(|rule| unshown.entry(rule).or_default().1.push(region));
            }
        }
        if solution.is_none() {
            scene.legend = legend(frame, unshown);
        }
        scene
    }

    /// What a family of this size is called, if a rule on all of it can be told in one line.
    fn name(&self, family: Family, size: usize) -> Option<&'static str> {
        let frame = &self.grid.frame;
        match family {
            Family::Rows if size == frame.rows => Some("rows"),
            Family::Columns if size == frame.columns => Some("columns"),
            Family::Diagonals if size == 2 => Some("diagonals"),
            Family::Boxes => Some("boxes"),
            Family::Cages if size > 1 => Some(if self.boxes.is_empty() { "regions" } else { "cages" }),
            Family::Runs if size > 1 => Some("runs"),
            _ => None,
        }
    }

    /// False if there is no place for its clue.
    fn show(&mut self, family: Family, region: &Region, text: String) -> bool {
        let first = region.cells[0];
        match (family, direction(&self.grid.frame, region)) {
            _ if text.is_empty() => true,
            (Family::Boxes | Family::Cages, _) if !self.clues.contains_key(&first) => {
                self.clues.insert(first, text).is_none()
            }
            (Family::Rows | Family::Columns | Family::Runs, Some(is_across)) => {
                self.run_clues.push(RunClue { first, is_across, text });
                true
            }
            _ => false,
        }
    }

    /// What stands in a cell, and whether that is given.
    pub fn content(&self, cell: Cell) -> Option<(String, bool)> {
        let digit = self.grid.frame.has(cell).then(|| self.digits[self.grid.frame.position(cell)])??;
        Some((self.grid.symbol(digit), self.grid.given(cell).is_some()))
    }

    /// The rows and the columns that the clues of runs need before the grid.
    pub fn margins(&self) -> (usize, usize) {
        let has = |is_across, line: fn(Cell) -> usize| {
            self.run_clues.iter().any(|own| own.is_across == is_across && line(own.first) == 0)
        };
        (has(false, Cell::row).into(), has(true, Cell::column).into())
    }
}

fn legend(frame: &Frame, unshown: FxHashMap<Rule, (Vec<&str>, Vec<&Region>)>) -> Vec<String> {
    let usual = [frame.rows, frame.columns] == [frame.digits.len(); 2] && *frame.digits.start() == 1;
    let is_plain = usual
        && unshown.iter().all(|(rule, (families, others))| {
            *rule == Rule::Different && families[..] == ["rows", "columns", "boxes"] && others.is_empty()
        });
    if is_plain && !unshown.is_empty() {
        return Vec::new();
    }
    let more = unshown
        .len()
        .checked_sub(LONGEST_LEGEND)
        .filter(|&more| more > 0)
        .map(|more| format!("and {more} more rules"));
    let lines = unshown.into_iter().in_order_by(|(rule, _)| *rule).take(LONGEST_LEGEND).map(
        |(rule, (families, others))| {
            let names = match others.len() {
                ..=MOST_NAMED => others.iter().map(ToString::to_string).collect(),
                many => vec![format!("{many} {}regions", if families.is_empty() { "" } else { "other " })],
            };
            format!("{}: {rule}", listed(families.into_iter().map(str::to_owned).chain(names), "and"))
        },
    );
    let digits = format!("digits {} to {}", frame.digits.start(), frame.digits.end());
    [if frame.has_stars { "★ is 1, and × is 0".to_owned() } else { digits }]
        .into_iter()
        .chain(lines)
        .chain(more)
        .collect()
}
