//! A part of a search, described so that any engine of any release can take it up.

use std::ops::Range;

use crate::count::Count;
use crate::presolve::Part;
use crate::problem::{ItemId, OptionId, Problem};

/// A condition on solutions, in the user's numbers. It holds whatever was propagated, in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// The option, which is one of the item's, is in the solution.
    Take { item: ItemId, option: OptionId },
    /// None of the item's options in this range is. Leaving out all those not taken closes the item.
    LeaveOut { item: ItemId, options: Range<OptionId> },
}

impl Decision {
    /// As stored files have it: the item, and then the option taken or the ends of the range left out.
    pub fn numbers(&self) -> Vec<usize> {
        match self {
            Self::Take { item, option } => vec![item.index(), option.index()],
            Self::LeaveOut { item, options } => {
                vec![item.index(), options.start.index(), options.end.index()]
            }
        }
    }
}

/// The solutions that meet some decisions.
#[derive(Clone, Debug, PartialEq)]
pub struct Cube {
    pub decisions: Vec<Decision>,
    /// How many times each of its solutions counts.
    pub weight: Count,
    /// Its share of the work, if the branches of every fork are equally large.
    pub share: f64,
}

impl Cube {
    /// Every solution, once.
    pub const ROOT: Self = Self { decisions: Vec::new(), weight: Count::ONE, share: 1.0 };

    /// The part of this cube that takes an option.
    pub fn taking(&self, item: ItemId, option: OptionId, share: f64) -> Self {
        let decisions = self.decisions.iter().cloned().chain([Decision::Take { item, option }]).collect();
        Self { decisions, weight: self.weight.clone(), share }
    }

    /// Leaves out an item's options in a range, but for those `taken`, which must ascend.
    pub fn leave_out(&mut self, item: ItemId, range: Range<OptionId>, taken: &[OptionId]) {
        let is_implied = |decision: &mut Decision| {
            matches!(decision, Decision::LeaveOut { item: own, options }
                if *own == item && range.start <= options.start && options.end <= range.end)
        };
        while self.decisions.pop_if(is_implied).is_some() {}
        let mut start = range.start;
        for &end in taken.iter().filter(|option| range.contains(option)).chain([&range.end]) {
            self.decisions.extend((start < end).then_some(Decision::LeaveOut { item, options: start..end }));
            start = OptionId::new(end.index() + 1);
        }
    }

    /// The same in the numbers of a part, unless it has a decision about another.
    pub fn within(&self, part: &Part) -> Option<Self> {
        let own_item = |item| part.items.binary_search(item).ok().map(ItemId::new);
        let place = |option: OptionId| OptionId::new(part.options.partition_point(|&own| own < option));
        let decisions = self.decisions.iter().map(|decision| match decision {
            Decision::Take { item, option } => Some(Decision::Take {
                item: own_item(item)?,
                option: OptionId::new(part.options.binary_search(option).ok()?),
            }),
            Decision::LeaveOut { item, options } => Some(Decision::LeaveOut {
                item: own_item(item)?,
                options: place(options.start)..place(options.end),
            }),
        });
        Some(Self { decisions: decisions.collect::<Option<_>>()?, ..self.clone() })
    }

    /// A cube of a part in the numbers of the whole.
    pub fn lifted(&self, part: &Part) -> Self {
        let end = part.options.last().map_or(OptionId::new(0), |last| OptionId::new(last.index() + 1));
        let lift = |option: OptionId| part.options.get(option.index()).copied().unwrap_or(end);
        let decisions = self.decisions.iter().map(|decision| match decision {
            Decision::Take { item, option } => {
                Decision::Take { item: part.items[item.index()], option: lift(*option) }
            }
            Decision::LeaveOut { item, options } => Decision::LeaveOut {
                item: part.items[item.index()],
                options: lift(options.start)..lift(options.end),
            },
        });
        Self { decisions: decisions.collect(), ..self.clone() }
    }

    /// Whether its decisions are about this problem. Only a cube read from a file can fail.
    pub fn fits(&self, problem: &Problem) -> bool {
        let is_primary = |item: ItemId| item.index() < problem.items().len() && problem.item(item).primary;
        self.decisions.iter().all(|decision| match *decision {
            Decision::Take { item, option } => {
                is_primary(item)
                    && option.index() < problem.options().len()
                    && problem.items_of(option).any(|covered| covered == item)
            }
            Decision::LeaveOut { item, .. } => is_primary(item),
        })
    }
}
