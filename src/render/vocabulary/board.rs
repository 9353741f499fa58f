//! Deductions in bones, cells and regions.

use super::{Place, Vocabulary};
use crate::domino::{Board, Encoding, Meaning, Placement, Rule, spelled};
use crate::problem::{ItemId, OptionId, Problem, SumId};
use crate::render::board::draw;

pub struct BoardWords<'a> {
    board: &'a Board,
    encoding: Encoding,
}

impl<'a> BoardWords<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self { board, encoding: board.encode() }
    }
}

impl Vocabulary for BoardWords<'_> {
    fn problem(&self) -> &Problem {
        self.encoding.problem()
    }

    fn opening(&self, has_colour: bool) -> String {
        draw(self.board, &[], has_colour, true)
    }

    fn obstacle(&self) -> Option<String> {
        self.board.obstacle()
    }

    fn picture(&self, chosen: &[OptionId], has_colour: bool) -> String {
        draw(self.board, &self.encoding.decode(chosen), has_colour, false)
    }

    fn place(&self, item: ItemId) -> Option<Place> {
        let Meaning::Cell(cell) = self.encoding.item_meaning(item) else { return None };
        Some(Place { layer: 0, row: cell.row(), column: cell.column() })
    }

    /// The pips, and where the other half is.
    #[cfg(feature = "cli")]
    fn mark(&self, option: OptionId, cell: ItemId) -> String {
        let Some(bone) = self.encoding.placement(option) else { return String::new() };
        let end = usize::from(self.encoding.item_meaning(cell) != Meaning::Cell(bone.cells()[0]));
        format!("{}{}", bone.pips()[end], [['→', '←'], ['↓', '↑']][usize::from(bone.is_upright())][end])
    }

    fn item(&self, item: ItemId) -> String {
        match self.encoding.item_meaning(item) {
            Meaning::SharedSum => "the shared sum".to_owned(),
            _ => self.problem().item_name(item).to_owned(),
        }
    }

    fn way(&self, item: ItemId) -> &'static str {
        match self.encoding.item_meaning(item) {
            Meaning::Cell(_) if self.board.is_layout() => "partner",
            Meaning::Cell(_) => "bone",
            Meaning::Bone(_) => "place",
            _ => "value",
        }
    }

    fn option(&self, option: OptionId) -> String {
        match self.encoding.placement(option) {
            Some(placement) => placement.to_string(),
            None => format!("a shared sum of {}", self.encoding.shared_value(option).unwrap_or_default()),
        }
    }

    fn last_way(&self, item: ItemId) -> String {
        match (self.item(item), self.way(item)) {
            (bone, "place") => format!("{bone} fits in one place only"),
            (cell, "bone") => format!("only one bone fits on {cell}, and in one way"),
            (item, way) => format!("{item} has one {way} left"),
        }
    }

    fn every_way(&self, item: ItemId) -> String {
        match self.encoding.item_meaning(item) {
            Meaning::Cell(cell) => format!("every way to cover {cell}"),
            _ => format!("every {} for {}", self.way(item), self.item(item)),
        }
    }

    fn effect(&self, item: ItemId) -> String {
        match self.encoding.item_meaning(item) {
            Meaning::Bone(bone) => format!("uses {bone}"),
            Meaning::Region(place) => {
                format!("puts the same number into {}", self.board.regions()[place].place)
            }
            _ => format!("covers {}", self.item(item)),
        }
    }

    fn wants(&self, sum: SumId, (low, high): (i64, i64), chosen: &[OptionId]) -> String {
        let Self { board, encoding } = self;
        let region = match encoding.sum_meaning(sum) {
            Meaning::Region(place) => &board.regions()[place],
            Meaning::Rest => {
                return "the cells outside the exact sums must take all the other pips".to_owned();
            }
            _ => return "the bones used must carry just the pips that the sums need".to_owned(),
        };
        let covered =
            chosen.iter().filter_map(|&option| encoding.placement(option)).flat_map(Placement::cells);
        let open =
            region.cells.len() - covered.filter(|cell| region.cells.binary_search(cell).is_ok()).count();
        let is_sum_chosen = || {
            chosen.iter().any(|&option| {
                encoding.shared_value(option).is_some()
                    && self.problem().amounts(option).iter().any(|amount| amount.sum == sum)
            })
        };
        let amount = match region.rule {
            Rule::SharedSum(_) if !is_sum_chosen() => {
                return format!("{} must have the shared sum", region.place);
            }
            Rule::Less(_) => format!("at most {high}"),
            Rule::Greater(_) => format!("at least {low}"),
            _ => low.to_string(),
        };
        format!(
            "{} needs {amount} from {}",
            region.place,
            if open == 1 { "one cell".to_owned() } else { format!("{} cells", spelled(open)) }
        )
    }
}
