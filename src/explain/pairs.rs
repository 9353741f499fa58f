//! Two items that use up two others between them. In a Sudoku these are naked pairs, hidden pairs and X-wings.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Step;
use crate::engine::sparse::Trail;
use crate::engine::{Budgeted, Run};
use crate::problem::{ItemId, OptionId};

/// A look reads all the open items, so it is for puzzles of a size that a person would solve.
const MOST_OPEN_ITEMS: usize = 1000;
const MOST_OPTIONS: usize = 12;
const LONGEST_OPTION: usize = 16;

/// The items that an option would fill.
fn filled<'a>(trail: &'a Trail, option: OptionId) -> impl Iterator<Item = ItemId> + Clone + 'a {
    let entries = trail.index.problem.entries(option).iter();
    entries.filter(|entry| entry.colour_code == 0 && trail.room(entry.item) <= 1).map(|entry| entry.item)
}

fn fills_either(trail: &Trail, option: OptionId, items: [ItemId; 2]) -> bool {
    filled(trail, option).any(|item| items.contains(&item))
}

/// The pairs of other items such that each option of this one fills one of the two.
fn pairs_around(trail: &Trail, item: ItemId) -> Vec<[ItemId; 2]> {
    let (mut pairs, options) = (Vec::new(), trail.options(item).take(MOST_OPTIONS + 1).collect_vec());
    let is_short = |&option: &OptionId| trail.index.problem.entries(option).len() <= LONGEST_OPTION;
    let Some(&first) =
        options.first().filter(|_| options.len() <= MOST_OPTIONS && options.iter().all(is_short))
    else {
        return pairs;
    };
    for one in filled(trail, first) {
        let Some(&missed) = options.iter().find(|&&option| !filled(trail, option).contains(&one)) else {
            continue;
        };
        let candidates = filled(trail, missed)
            .filter(|&other| other != item)
            .map(|other| [one.min(other), one.max(other)]);
        pairs.extend(
            candidates.filter(|&pair| options.iter().all(|&option| fills_either(trail, option, pair))),
        );
    }
    pairs
}

/// The step, if the `items` do use up the `others`, and that rules anything out.
pub fn step(trail: &Trail, items: [ItemId; 2], others: [ItemId; 2]) -> Option<Step> {
    let problem = trail.index.problem;
    let covered = |option| problem.items_of(option).filter(|item| items.contains(item)).count();
    let is_confined = |&item: &ItemId| {
        trail.need(item) > 0
            && trail.options(item).all(|option| covered(option) == 1 && fills_either(trail, option, others))
    };
    if items[0] == items[1] || !items.iter().all(is_confined) {
        return None;
    }
    let rivals =
        others.into_iter().flat_map(|other| trail.options(other)).filter(|&option| covered(option) == 0);
    let removed = rivals.sorted_unstable().dedup().collect_vec();
    (!removed.is_empty()).then_some(Step::Paired { items, others, removed })
}

pub fn first(trail: &Trail, run: &mut Run) -> Budgeted<Option<Step>> {
    if trail.open_count() > MOST_OPEN_ITEMS {
        return Ok(None);
    }
    let mut confined = FxHashMap::<_, Vec<_>>::default();
    for item in trail.index.problem.primary_items().filter(|&item| trail.need(item) > 0) {
        run.pace(256)?;
        for others in pairs_around(trail, item) {
            let earlier = confined.entry(others).or_default();
            if let Some(step) = earlier.iter().find_map(|&partner| step(trail, [partner, item], others)) {
                return Ok(Some(step));
            }
            earlier.push(item);
        }
    }
    Ok(None)
}
