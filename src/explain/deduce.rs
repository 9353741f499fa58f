//! Solving as a person would: one named reason a step, all read off the matrix.
//!
//! Every deduction holds for all the solutions that agree with the guesses so far.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::agenda::Agenda;
use super::clashes::Clashes;
use super::{Depth, Grade, Step, pairs};
use crate::engine::sets::{Word, bitset};
use crate::engine::sparse::{Index, Mark, State};
use crate::engine::{Budgeted, Flow, Run};
use crate::problem::{Assumptions, ItemId, OptionId, Problem};

/// A wrong guess is shown only if the item has this few options, and it fails within this many steps.
const WIDEST_TRIAL: usize = 3;
const LONGEST_TRIAL: usize = 60;
/// One step names up to so many items that an item's options all cover.
const MOST_SHARED: usize = 8;
/// Trying each of an item's options takes the square of their number, so with more they are counted first.
const MOST_TRIED_UNCOUNTED: usize = 8;

/// Whether reading through an option costs more than a look-up.
fn is_long(problem: &Problem, option: OptionId) -> bool {
    problem.entries(option).len() > 32
}

pub struct Deducer<'a> {
    state: State<'a>,
    /// For [`Depth::Shared`] and [`Depth::Blocked`].
    agendas: [Agenda; 2],
    /// What the long options cover without a colour.
    long_covers: FxHashSet<(OptionId, ItemId)>,
}

impl<'a> Deducer<'a> {
    /// A given that clashes with an earlier one is left out, and so leaves its item a contradiction.
    pub fn new(index: &'a Index<'a>, givens: &[OptionId]) -> Self {
        let (problem, mut state) = (index.problem, State::new(index));
        for &option in givens {
            if state.trail.is_live(option) {
                state.trail.choose_thoroughly(option);
            }
        }
        let long_covers = problem.options().filter(|&option| is_long(problem, option)).flat_map(|option| {
            let plain = problem.entries(option).iter().filter(|entry| entry.colour_code == 0);
            plain.map(move |entry| (option, entry.item))
        });
        Self { state, agendas: [Agenda::new(), Agenda::new()], long_covers: long_covers.collect() }
    }

    /// Takes the assumptions as its first steps. False if they contradict one another.
    pub fn assume(&mut self, assumptions: &Assumptions, mut show: impl FnMut(Step) -> Flow) -> Flow<bool> {
        let trail = &mut self.state.trail;
        let options = trail.index.problem.options().len();
        for &option in assumptions.without.iter().filter(|option| option.index() < options) {
            trail.rule_out(option);
            show(Step::Assumed { option, is_in: false })?;
        }
        for &option in &assumptions.with {
            if trail.chosen.contains(&option) {
                continue;
            }
            let option = Some(option).filter(|option| option.index() < options);
            let Some(option) = option.filter(|&option| trail.is_live(option)) else {
                return show(Step::Unassumable { option }).map(|()| false);
            };
            trail.choose_thoroughly(option);
            show(Step::Assumed { option, is_in: true })?;
        }
        Ok(true)
    }

    /// Reasons up to a solution or a contradiction. `solution` must be one if there is any:
    /// it keeps the guesses that cannot be refuted briefly from going astray.
    pub fn explain(
        &mut self,
        solution: Option<&[OptionId]>,
        run: &mut Run,
        mut show: impl FnMut(Step) -> Flow,
    ) -> Budgeted {
        let chosen = bitset(
            solution.unwrap_or_default().iter().copied(),
            self.state.trail.index.problem.options().len(),
        );
        loop {
            let steps = self.next(&chosen, solution.is_some(), run)?;
            let is_over = steps.last().is_none_or(Step::is_final);
            steps.into_iter().try_for_each(&mut show)?;
            if is_over {
                return Ok(());
            }
        }
    }

    /// One deduction, one guess, or a whole wrong guess. `solution` is a set of options.
    pub fn next(&mut self, solution: &[u64], is_solvable: bool, run: &mut Run) -> Budgeted<Vec<Step>> {
        self.deduce(run)?.map_or_else(|| self.guess(solution, is_solvable, run), |step| Ok(vec![step]))
    }

    /// Of a puzzle with one solution.
    pub fn grade(&mut self, run: &mut Run) -> Budgeted<Grade> {
        let mut depth = Depth::Forced;
        while let Some(step) = self.deduce(run)? {
            depth = depth.max(step.depth());
            if step.is_final() {
                return Ok(match depth {
                    Depth::Forced => Grade::Easy,
                    Depth::Shared | Depth::Blocked => Grade::Medium,
                    Depth::Paired | Depth::Guess => Grade::Hard,
                });
            }
        }
        Ok(Grade::Expert)
    }

    pub fn mark(&self) -> Mark {
        self.state.trail.mark()
    }

    /// Those that the item has left, ascending.
    pub fn options(&self, item: ItemId) -> Vec<OptionId> {
        self.state.trail.options(item).collect()
    }

    /// Of the items that need what the option covers, the one with the fewest options.
    pub fn narrowest_item(&self, option: OptionId) -> Option<ItemId> {
        let trail = &self.state.trail;
        let items = trail.index.problem.entries(option).iter().map(|entry| entry.item);
        items.filter(|&item| trail.need(item) > 0).min_by_key(|&item| trail.options(item).count())
    }

    pub fn has_chosen(&self, option: OptionId) -> bool {
        self.state.trail.chosen.contains(&option)
    }

    /// After this, steps can only be [taken again](Self::take_again).
    pub fn undo(&mut self, mark: &Mark) {
        self.state.undo(mark);
    }

    /// Looks where a step looked, and takes what that shows now. It must not be a guess, or be about a sum.
    pub fn take_again(&mut self, step: &Step) -> Option<Step> {
        let trail = &mut self.state.trail;
        let step = match *step {
            Step::Forced { item, option, .. } if trail.is_live(option) && trail.branches(item) == 1 => {
                trail.choose_thoroughly(option);
                Some(step.clone())
            }
            Step::Shared { item, .. } if trail.need(item) > 0 => self.shared(item),
            Step::Blocked { item, .. } if trail.need(item) > 0 => self.blocked(item),
            Step::Paired { items, others, .. } => pairs::step(trail, items, others),
            _ => None,
        };
        self.applied(step)
    }

    fn applied(&mut self, step: Option<Step>) -> Option<Step> {
        step.inspect(|step| step.removed().iter().for_each(|&option| self.state.trail.rule_out(option)))
    }

    /// Makes the easiest deduction, if there is one.
    fn deduce(&mut self, run: &mut Run) -> Budgeted<Option<Step>> {
        run.pace(1024)?;
        if let Some(step) = self.forced().or_else(|| self.by_sums()) {
            return Ok(Some(step));
        }
        if self.state.trail.open_count() == 0 {
            return Ok(Some(Step::Solved));
        }
        for depth in [Depth::Shared, Depth::Blocked] {
            if let step @ Some(_) = self.first_reason(depth, run)? {
                return Ok(self.applied(step));
            }
        }
        let step = pairs::first(&self.state.trail, run)?;
        Ok(self.applied(step))
    }

    /// The reason of this depth at the item with the fewest branches that has one.
    fn first_reason(&mut self, depth: Depth, run: &mut Run) -> Budgeted<Option<Step>> {
        let (agenda, mut examined) = (usize::from(depth == Depth::Blocked), FxHashSet::default());
        while let Some(item) = self.agendas[agenda].first(&self.state.trail) {
            let trail = &self.state.trail;
            run.pace(256 * trail.branches(item) as u64)?;
            // Items with the same options have the same reasons, and long options make many such.
            let is_repeat =
                trail.options(item).next().is_some_and(|option| is_long(trail.index.problem, option))
                    && !examined.insert(trail.options(item).collect_vec());
            let step = match depth {
                _ if is_repeat => None,
                Depth::Shared => self.shared(item),
                _ => self.blocked(item),
            };
            if step.is_some() {
                return Ok(step);
            }
            self.agendas[agenda].dismiss_first();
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

    /// Whether the option covers the item without a colour.
    fn covers(&self, option: OptionId, item: ItemId) -> bool {
        let problem = self.state.trail.index.problem;
        if is_long(problem, option) {
            return self.long_covers.contains(&(option, item));
        }
        problem.entries(option).iter().any(|entry| entry.item == item && entry.colour_code == 0)
    }

    fn shared(&self, item: ItemId) -> Option<Step> {
        let trail = &self.state.trail;
        let entries = trail.index.problem.entries(trail.options(item).next()?).iter();
        let filled = entries
            .filter(|entry| entry.item != item && entry.colour_code == 0 && trail.room(entry.item) <= 1);
        let rivals = |other| trail.options(other).filter(|&option| !self.covers(option, item));
        let is_shared = |&other: &ItemId| {
            trail.options(item).all(|option| self.covers(option, other)) && rivals(other).next().is_some()
        };
        let others = filled.map(|entry| entry.item).filter(is_shared).take(MOST_SHARED).collect_vec();
        let removed = others.iter().copied().flat_map(rivals).sorted_unstable().dedup().collect_vec();
        (!others.is_empty()).then_some(Step::Shared { item, others, removed })
    }

    /// The options that clash with every option of the item.
    fn blocked(&mut self, item: ItemId) -> Option<Step> {
        let first = self.state.trail.options(item).next()?;
        let mut removed = self.clashes(first);
        removed.retain(|&other| !self.covers(other, item));
        if !removed.is_empty() && !self.sift_by_counting(item, &mut removed) {
            for option in self.state.trail.options(item).skip(1).collect_vec() {
                let clashes = self.clashes(option);
                removed.retain(|other| clashes.binary_search(other).is_ok());
                if removed.is_empty() {
                    break;
                }
            }
        }
        (!removed.is_empty()).then_some(Step::Blocked { item, removed })
    }

    /// The options that choosing this one would remove, ascending.
    fn clashes(&mut self, option: OptionId) -> Vec<OptionId> {
        let mark = self.state.trail.mark();
        self.state.trail.choose_thoroughly(option);
        let clashes = self.removed_since(&mark);
        self.state.undo(&mark);
        clashes
    }

    /// Drops suspects that cannot clash with every option of the item. True if those left all do.
    fn sift_by_counting(&self, item: ItemId, suspects: &mut Vec<OptionId>) -> bool {
        let trail = &self.state.trail;
        if trail.options(item).nth(MOST_TRIED_UNCOUNTED).is_none() {
            return false;
        }
        let (clashes, mut is_certain) = (Clashes::with_options_of(item, trail), true);
        suspects.retain(|&suspect| {
            let verdict = clashes.is_with_all(trail.index.problem.entries(suspect));
            is_certain &= verdict.is_some();
            verdict != Some(false)
        });
        is_certain
    }

    /// The item's live options that are in a set of options, or else those that are not. Ascending.
    fn options_by(&self, item: ItemId, set: &[u64], is_member: bool) -> impl Iterator<Item = OptionId> {
        let (trail, flip) = (&self.state.trail, if is_member { 0 } else { u64::MAX });
        trail.index.column(item).iter().flat_map(move |word| {
            Word { at: word.at, bits: word.bits & (set[word.at] ^ flip) }.within(trail.live()).options()
        })
    }

    /// `solution` is a set of options, which is empty if the problem is not solvable.
    fn guess(&mut self, solution: &[u64], is_solvable: bool, run: &mut Run) -> Budgeted<Vec<Step>> {
        let Some(item) = self.state.best_item() else { return Ok(Vec::new()) };
        let of = self.state.trail.branches(item);
        let wrong = self.options_by(item, solution, false).take_while(|_| of <= WIDEST_TRIAL);
        for option in wrong.collect_vec() {
            let (mark, mut steps) =
                (self.state.trail.mark(), vec![Step::Guess { item, option: Some(option), of }]);
            self.state.trail.choose(option);
            while steps.len() < LONGEST_TRIAL && !steps.last().is_some_and(Step::is_final) {
                let Some(step) = self.deduce(run)? else { break };
                steps.push(step);
            }
            self.state.undo(&mark);
            self.agendas = [mark; 2].map(Agenda::empty_at);
            if steps.last().is_some_and(Step::is_contradiction) {
                self.state.trail.rule_out(option);
                steps.push(Step::Retraction { option });
                return Ok(steps);
            }
        }
        let first = self.state.trail.options(item).next();
        let right = self.options_by(item, solution, true).next();
        Ok(vec![match (right, first.filter(|_| !is_solvable)) {
            (_, Some(option)) => {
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
