//! Which options of a solution to free together, so that others can take their places (Shaw, 1998).

use itertools::Itertools;

use crate::engine::sparse::Trail;
use crate::jagged::Jagged;
use crate::problem::OptionId;
use crate::scramble::noise;

/// By place in a solution, whether to free the option. From a freed option it goes to a cheap alternative on one of
/// its items, and frees what is in the way of that. Now and then it starts again at a random place.
pub fn freed(
    solution: &[OptionId],
    wanted: usize,
    root: &Trail,
    appeal: &dyn Fn(OptionId) -> f64,
    seed: u64,
) -> Vec<bool> {
    let problem = root.index.problem;
    let covers = solution
        .iter()
        .enumerate()
        .flat_map(|(place, &option)| problem.items_of(option).map(move |item| (item.index(), place)));
    let holders = Jagged::grouped(problem.items().len(), covers);
    let mut is_freed = vec![false; solution.len()];
    let mut freed = Vec::new();
    let wanted = wanted.min(solution.len());
    let mut draws = 0;
    let mut draw = |choices: usize| {
        draws += 1;
        (noise(seed, draws) % choices as u64) as usize
    };
    for attempt in 1..=16 * wanted {
        let reached = if freed.is_empty() || attempt % (2 * wanted) == 0 || attempt > 8 * wanted {
            vec![draw(solution.len())]
        } else {
            let items = root.index.primaries(solution[freed[draw(freed.len())]]);
            let alternatives = root.options(items[draw(items.len())]).collect_vec();
            let drawn = (0..alternatives.len().div_ceil(4)).map(|_| alternatives[draw(alternatives.len())]);
            let best = drawn.max_by(|&one, &other| appeal(one).total_cmp(&appeal(other)));
            let items = best.into_iter().flat_map(|option| problem.items_of(option));
            let in_the_way = items.map(|item| &holders[item.index()]).filter(|holders| !holders.is_empty());
            in_the_way.map(|holders| holders[draw(holders.len())]).collect()
        };
        freed.extend(reached.into_iter().filter(|&place| !std::mem::replace(&mut is_freed[place], true)));
        if freed.len() >= wanted {
            break;
        }
    }
    is_freed
}
