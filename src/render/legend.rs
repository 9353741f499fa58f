//! What the text and SVG pictures of a board both show: pips, region letters, line totals and rules.

use itertools::Itertools;

use crate::domino::{Board, Cell, Place, Placement, Region};

/// A board with some or all of its bones laid.
pub struct Scene<'a> {
    pub board: &'a Board,
    pub bones: &'a [Placement],
    /// By cell: the place in `bones` of the one that covers it.
    covers: Vec<Option<usize>>,
}

/// A region with a letter, and all the rules on it.
pub struct Patch<'a> {
    pub letters: &'a str,
    pub cells: &'a [Cell],
    pub regions: Vec<&'a Region>,
}

impl<'a> Scene<'a> {
    pub fn new(board: &'a Board, bones: &'a [Placement]) -> Self {
        let mut covers = vec![None; board.rows() * board.columns()];
        for (place, bone) in bones.iter().enumerate() {
            bone.cells().iter().for_each(|&cell| covers[board.index(cell)] = Some(place));
        }
        Self { board, bones, covers }
    }

    pub fn cover(&self, cell: Cell) -> Option<usize> {
        self.board.has(cell).then(|| self.covers[self.board.index(cell)]).flatten()
    }

    pub fn pips(&self, cell: Cell) -> Option<u8> {
        let laid =
            self.cover(cell).and_then(|place| self.bones[place].ends().into_iter().find(|end| end.0 == cell));
        laid.map(|(_, pips)| pips).or(self.board.given(cell))
    }

    /// The pips in a line that has a rule, once all are known.
    pub fn total(&self, place: &Place) -> Option<u32> {
        let line = self.board.regions().iter().find(|region| region.place == *place)?;
        line.cells.iter().map(|&cell| self.pips(cell).map(u32::from)).sum()
    }

    pub fn patches(&self) -> Vec<Patch<'a>> {
        let lettered = self.board.regions().iter().filter_map(|region| match &region.place {
            Place::Lettered(letters) => Some((letters.as_str(), region)),
            _ => None,
        });
        let by_letters =
            lettered.into_group_map().into_iter().sorted_by_key(|&(letters, _)| (letters.len(), letters));
        by_letters.map(|(letters, regions)| Patch { letters, cells: &regions[0].cells, regions }).collect()
    }

    /// The rules on rows, columns and diagonals, one line a rule.
    pub fn line_rules(&self) -> Vec<String> {
        let lines = self.board.regions().iter().filter(|region| !matches!(region.place, Place::Lettered(_)));
        let describe = |rule| {
            let places = lines.clone().filter(|line| line.rule == rule).map(|line| &line.place);
            let kinds = places.chunk_by(|place| std::mem::discriminant(*place));
            format!(
                "{}: {rule}",
                kinds.into_iter().map(|(_, places)| run_of(&places.collect_vec())).join(", ")
            )
        };
        lines.clone().map(|line| line.rule).unique().map(describe).collect()
    }
}

/// Lines of one kind: "rows 1-6" if they follow each other, else each by name.
fn run_of(places: &[&Place]) -> String {
    match places {
        [Place::Row(first), _, .., Place::Row(last)] if first + places.len() == last + 1 => {
            format!("rows {}-{}", first + 1, last + 1)
        }
        [Place::Column(first), _, .., Place::Column(last)] if first + places.len() == last + 1 => {
            format!("columns {}-{}", first + 1, last + 1)
        }
        _ => places.iter().join(", "),
    }
}
