//! What the text and SVG pictures of a board both show: pips, region letters, line totals, rules and the tray.

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use crate::domino::{Board, Bone, Cell, Placement, RegionName, Rule};
use crate::sorting::InOrder;

/// A board with some or all of its bones laid.
pub struct Scene<'a> {
    pub board: &'a Board,
    /// With those that the board has placed, and only those that lie on it.
    pub bones: Vec<Placement>,
    /// By cell: the place in `bones` of the one that covers it.
    covers: Vec<Option<usize>>,
    cells: FxHashMap<&'a RegionName, &'a [Cell]>,
}

/// A region with a letter, and the rules on it.
pub struct Patch<'a> {
    pub letters: &'a str,
    pub cells: &'a [Cell],
    /// Those that its letter can show. The others are in [`Scene::legend_rules`].
    pub rules: Vec<Rule>,
}

impl Patch<'_> {
    pub fn has(&self, cell: Cell) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }
}

impl<'a> Scene<'a> {
    pub fn new(board: &'a Board, bones: &[Placement]) -> Self {
        let is_on_board = |bone: &Placement| bone.cells().iter().all(|&cell| board.has(cell));
        let bones = board.placed().iter().chain(bones).copied().unique().filter(is_on_board).collect_vec();
        let mut covers = vec![None; board.rows() * board.columns()];
        for (place, bone) in bones.iter().enumerate() {
            bone.cells().iter().for_each(|&cell| covers[board.index(cell)] = Some(place));
        }
        let cells = board.regions().iter().rev().map(|region| (&region.name, &region.cells[..])).collect();
        Self { board, bones, covers, cells }
    }

    pub fn cover(&self, cell: Cell) -> Option<usize> {
        self.board.has(cell).then(|| self.covers[self.board.index(cell)]).flatten()
    }

    pub fn pips(&self, cell: Cell) -> Option<u8> {
        let laid =
            self.cover(cell).and_then(|place| self.bones[place].ends().into_iter().find(|end| end.0 == cell));
        laid.map(|(_, pips)| pips).or(self.board.given(cell))
    }

    /// The pips in a region that has a rule, once all are known.
    pub fn total(&self, name: &RegionName) -> Option<u32> {
        self.cells.get(name)?.iter().map(|&cell| self.pips(cell).map(u32::from)).sum()
    }

    pub fn is_full(&self) -> bool {
        2 * self.bones.len() >= self.board.cell_count()
    }

    /// The bones that are not laid, ascending; none once the board is full.
    pub fn tray(&self) -> Vec<Bone> {
        let laid = self.bones.iter().map(|laid| laid.bone()).in_order();
        let left = self
            .board
            .bones()
            .merge_join_by(laid, Bone::cmp)
            .filter(EitherOrBoth::is_left)
            .map(EitherOrBoth::into_left);
        if self.is_full() { Vec::new() } else { left.collect() }
    }

    pub fn tray_name(&self) -> &'static str {
        if self.board.uses_all_bones() { "Tray" } else { "Tray, with some to spare" }
    }

    pub fn patches(&self) -> Vec<Patch<'a>> {
        let lettered = self.board.regions().iter().filter_map(|region| match &region.name {
            RegionName::Lettered(letters) => Some((letters.as_str(), region)),
            _ => None,
        });
        let by_letters =
            lettered.into_group_map().into_iter().in_order_by(|&(letters, _)| (letters.len(), letters));
        by_letters
            .map(|(letters, regions)| Patch {
                letters,
                cells: &regions[0].cells,
                rules: regions
                    .iter()
                    .filter(|region| !region.needs_legend())
                    .map(|region| region.rule)
                    .collect(),
            })
            .collect()
    }

    /// The rules that no single letter can show, one a line: those on lines, shared sums and those on all bones.
    pub fn legend_rules(&self) -> Vec<String> {
        let in_legend = self.board.regions().iter().filter(|region| region.needs_legend());
        let by_rule = in_legend.clone().map(|region| (region.rule, &region.name)).into_group_map();
        let describe = |rule: Rule| {
            let names = &by_rule[&rule];
            let kinds = names.chunk_by(|a, b| std::mem::discriminant(*a) == std::mem::discriminant(*b));
            let value = self.total(names[0]).filter(|_| matches!(rule, Rule::SharedSum(_)));
            format!(
                "{}: {rule}{}",
                kinds.map(run_of).join(", "),
                value.map(|value| format!(", {value}")).unwrap_or_default()
            )
        };
        in_legend
            .map(|region| region.rule)
            .unique()
            .map(describe)
            .chain(self.board.general_rules().map(str::to_owned))
            .collect()
    }
}

/// Regions of one kind: "rows 1-6" if they follow each other, else each by name.
fn run_of(names: &[&RegionName]) -> String {
    let follow = |first: usize, line: fn(usize) -> RegionName| {
        names.iter().zip(first..).all(|(name, n)| **name == line(n))
    };
    match names {
        [RegionName::Row(first), _, .., RegionName::Row(last)] if follow(*first, RegionName::Row) => {
            format!("rows {}-{}", first + 1, last + 1)
        }
        [RegionName::Column(first), _, .., RegionName::Column(last)]
            if follow(*first, RegionName::Column) =>
        {
            format!("columns {}-{}", first + 1, last + 1)
        }
        _ => {
            names
                .iter()
                .map(|name| {
                    if let RegionName::Lettered(letters) = name { letters.clone() } else { name.to_string() }
                })
                .join(", ")
        }
    }
}
