//! Solving as a person would: one named reason a step, all read off the matrix.
//!
//! Every deduction holds for all the solutions that agree with the guesses so far.

use itertools::Itertools;

use crate::engine::sparse::{Index, Mark, State};
use crate::engine::{Flow, Run};
use crate::problem::{ItemId, OptionId, SumId};

/// How hard a reason is to see, easiest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Forced,
    Shared,
    Blocked,
    Guess,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// The item needs all the options it has left; this is one of `of`.
    Forced {
        item: ItemId,
        option: OptionId,
        of: usize,
    },
    /// The sum still wants a total in this range, which these options cannot be part of.
    Sum {
        sum: SumId,
        wanted: (i64, i64),
        removed: Vec<OptionId>,
    },
    /// Every option of `item` covers `other`, so no other option may.
    Shared {
        item: ItemId,
        other: ItemId,
        removed: Vec<OptionId>,
    },
    /// Each of these would leave the item without an option.
    Blocked {
        item: ItemId,
        removed: Vec<OptionId>,
    },
    /// One of `of` ways to go on with the item; `None` covers it no further.
    Guess {
        item: ItemId,
        option: Option<OptionId>,
        of: usize,
    },
    /// The last guess met a contradiction: all since is undone, and the option is ruled out.
    Retraction {
        option: OptionId,
    },
    /// Only a long search shows that this option leads nowhere.
    Searched {
        option: OptionId,
    },
    /// The item has this many options, fewer than it needs.
    Conflict {
        item: ItemId,
        options: usize,
    },
    SumFails {
        sum: SumId,
        wanted: (i64, i64),
    },
    Solved,
}

impl Step {
    pub fn is_contradiction(&self) -> bool {
        matches!(self, Self::Conflict { .. } | Self::SumFails { .. })
    }

    pub fn is_final(&self) -> bool {
        self.is_contradiction() || matches!(self, Self::Solved)
    }

    pub fn depth(&self) -> Depth {
        match self {
            Self::Shared { .. } => Depth::Shared,
            Self::Blocked { .. } => Depth::Blocked,
            Self::Guess { .. } | Self::Retraction { .. } | Self::Searched { .. } => Depth::Guess,
            _ => Depth::Forced,
        }
    }
}

/// A wrong guess is shown only if the item has this few options, and it fails within this many steps.
const WIDEST_TRIAL: usize = 3;
const LONGEST_TRIAL: usize = 60;

pub struct Deducer<'a> {
    state: State<'a>,
}

impl<'a> Deducer<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self { state: State::new(index) }
    }

    /// The primary items that are not settled yet.
    pub fn open_items(&mut self) -> Vec<ItemId> {
        self.state.open_items()
    }

    /// Reasons up to a solution or a contradiction. `solution`, ascending, must be one if there is any:
    /// it keeps the guesses that cannot be refuted briefly from going astray.
    pub fn explain(
        &mut self,
        solution: Option<&[OptionId]>,
        run: &mut Run,
        mut show: impl FnMut(Step) -> Flow,
    ) -> Flow {
        loop {
            let steps = match self.deduce(Depth::Blocked, run)? {
                Some(step) => vec![step],
                None => self.guess(solution, run)?,
            };
            let is_over = steps.last().is_none_or(Step::is_final);
            steps.into_iter().try_for_each(&mut show)?;
            if is_over {
                return Ok(());
            }
        }
    }

    /// Makes the easiest deduction, if there is one no deeper than `deepest`.
    pub fn deduce(&mut self, deepest: Depth, run: &mut Run) -> Flow<Option<Step>> {
        run.pace(1024)?;
        if let Some(step) = self.forced().or_else(|| self.by_sums()) {
            return Ok(Some(step));
        }
        if self.state.trail.open_count() == 0 {
            return Ok(Some(Step::Solved));
        }
        let needy = self.state.open_items().into_iter().filter(|&item| self.state.trail.need(item) > 0);
        let needy = needy.sorted_by_key(|&item| self.state.trail.branches(item)).collect_vec();
        for depth in [Depth::Shared, Depth::Blocked].into_iter().filter(|&depth| depth <= deepest) {
            for &item in &needy {
                run.pace(256 * self.state.trail.branches(item) as u64)?;
                let step = if depth == Depth::Shared { self.shared(item) } else { self.blocked(item) };
                if let Some(Step::Shared { removed, .. } | Step::Blocked { removed, .. }) = &step {
                    removed.iter().for_each(|&option| self.state.trail.rule_out(option));
                    return Ok(step);
                }
            }
        }
        Ok(None)
    }

    fn forced(&mut self) -> Option<Step> {
        let state = &mut self.state;
        loop {
            if let Some(item) = state.trail.conflict() {
                return Some(Step::Conflict { item, options: state.trail.options(item).count() });
            }
            let item = state.best_item().filter(|&item| state.trail.branches(item) == 1)?;
            let (first, of) = (state.trail.options(item).next(), state.trail.need(item) as usize);
            let Some(option) = first else {
                state.trail.close(&[item]);
                continue;
            };
            state.trail.choose(option);
            return Some(Step::Forced { item, option, of });
        }
    }

    fn by_sums(&mut self) -> Option<Step> {
        let mark = self.state.trail.mark();
        let verdict = self.state.prune_by_one_sum();
        let wanted = |sum| self.state.sums.as_ref().map(|filter| filter.wanted(sum));
        Some(match verdict.transpose()? {
            Ok(sum) => Step::Sum { sum, wanted: wanted(sum)?, removed: self.removed_since(&mark) },
            Err(sum) => Step::SumFails { sum, wanted: wanted(sum)? },
        })
    }

    fn removed_since(&self, mark: &Mark) -> Vec<OptionId> {
        self.state.trail.removed_since(mark).iter().copied().sorted_unstable().collect()
    }

    fn covers(&self, option: OptionId, item: ItemId) -> bool {
        self.state.trail.index.problem.items_of(option).contains(&item)
    }

    fn shared(&self, item: ItemId) -> Option<Step> {
        let (state, problem) = (&self.state, self.state.trail.index.problem);
        let fills = |entry: &&crate::problem::Entry| {
            entry.item != item && entry.colour_code == 0 && state.trail.room(entry.item) <= 1
        };
        problem.entries(state.trail.options(item).next()?).iter().filter(fills).find_map(|entry| {
            state.trail.options(item).all(|option| problem.entries(option).contains(entry)).then_some(())?;
            let removed =
                state.trail.options(entry.item).filter(|&option| !self.covers(option, item)).collect_vec();
            (!removed.is_empty()).then_some(Step::Shared { item, other: entry.item, removed })
        })
    }

    /// The options that clash with every option of the item.
    fn blocked(&mut self, item: ItemId) -> Option<Step> {
        let (mark, mut common) = (self.state.trail.mark(), None::<Vec<OptionId>>);
        for option in self.state.trail.options(item).collect_vec() {
            self.state.trail.choose_thoroughly(option);
            let mut clashes = self.removed_since(&mark);
            self.state.undo(&mark);
            clashes.retain(|&other| {
                common
                    .as_ref()
                    .map_or_else(|| !self.covers(other, item), |common| common.binary_search(&other).is_ok())
            });
            common = Some((!clashes.is_empty()).then_some(clashes)?);
        }
        common.map(|removed| Step::Blocked { item, removed })
    }

    fn guess(&mut self, solution: Option<&[OptionId]>, run: &mut Run) -> Flow<Vec<Step>> {
        let Some(item) = self.state.best_item() else { return Ok(Vec::new()) };
        let (options, of) = (self.state.trail.options(item).collect_vec(), self.state.trail.branches(item));
        let is_right =
            |option: &OptionId| solution.is_some_and(|solution| solution.binary_search(option).is_ok());
        for &option in options.iter().filter(|option| of <= WIDEST_TRIAL && !is_right(option)) {
            let (mark, mut steps) =
                (self.state.trail.mark(), vec![Step::Guess { item, option: Some(option), of }]);
            self.state.trail.choose(option);
            while steps.len() < LONGEST_TRIAL && !steps.last().is_some_and(Step::is_final) {
                let Some(step) = self.deduce(Depth::Blocked, run)? else { break };
                steps.push(step);
            }
            self.state.undo(&mark);
            if steps.last().is_some_and(Step::is_contradiction) {
                self.state.trail.rule_out(option);
                steps.push(Step::Retraction { option });
                return Ok(steps);
            }
        }
        let right = options.iter().copied().find(is_right);
        Ok(vec![match (right, options.first().filter(|_| solution.is_none())) {
            (_, Some(&option)) => {
                self.state.trail.rule_out(option);
                Step::Searched { option }
            }
            (Some(option), _) => {
                self.state.trail.choose(option);
                Step::Guess { item, option: right, of }
            }
            (None, None) => {
                self.state.trail.close(&[item]);
                Step::Guess { item, option: None, of }
            }
        }])
    }
}
