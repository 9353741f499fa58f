//! Records the steps of `links` or `backtrack`, a stretch at a time.
//!
//! Neither search can be left and taken up again. So a stretch ends just before an option is taken, and the next
//! starts from the root, passing over every option that is not on the way there.

use std::collections::VecDeque;

use super::{Flow, Halt};
use crate::problem::{ItemId, OptionId};

/// One step of a [`Trace`](crate::Trace). Lists of options are ascending.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The search picks an item to branch on.
    #[non_exhaustive]
    Choose {
        /// The item.
        item: ItemId,
        /// Those that are left for it. If they are too few for its lower bound, this is a dead end.
        options: Vec<OptionId>,
    },
    /// It tries an option. This is what counts as a node.
    #[non_exhaustive]
    Take {
        /// The option.
        option: OptionId,
        /// The others that are unlinked: those that clash with it, and those of the chosen item that were tried
        /// before it. Backtracking removes nothing.
        removed: Vec<OptionId>,
    },
    /// An item with a multiplicity has enough options, and gets no more.
    #[non_exhaustive]
    Close {
        /// The item.
        item: ItemId,
        /// The options that are unlinked with it.
        removed: Vec<OptionId>,
    },
    /// The sum filter unlinks options.
    #[non_exhaustive]
    Filter {
        /// Those with which some sum could not hold.
        removed: Vec<OptionId>,
    },
    /// A dead end: some sum can no longer hold.
    BrokenSum,
    /// The options taken are a solution.
    Solution,
    /// It takes the latest option back, and with it all that was closed or removed since.
    #[non_exhaustive]
    Undo {
        /// The option.
        option: OptionId,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Recorder {
    pub steps: VecDeque<Step>,
    /// The stretch ends once it has this many steps.
    pub length: usize,
    /// The options on the way to where the next stretch starts; empty while recording.
    way: Vec<OptionId>,
}

impl Recorder {
    /// Whether the search is to go on below the option that it has just chosen.
    pub fn admits(&mut self, chosen: &[OptionId]) -> Flow<bool> {
        if !self.way.is_empty() {
            let is_on_way = self.way.starts_with(chosen);
            if self.way == chosen {
                self.way.clear();
            }
            return Ok(is_on_way);
        }
        if self.steps.len() >= self.length {
            self.way = chosen.to_vec();
            return Err(Halt::Enough);
        }
        Ok(true)
    }

    pub fn note(&mut self, step: impl FnOnce() -> Step) {
        if self.way.is_empty() {
            self.steps.push_back(step());
        }
    }
}
