//! A problem as clauses, at-most-one constraints and knapsacks, which are pseudo-Boolean constraints.

use itertools::Itertools;

use super::colours;
use super::literal::Literal;
use crate::engine::sets::Word;
use crate::engine::sparse::State;
use crate::jagged::Jagged;
use crate::problem::{Item, ItemId, OptionId};
use crate::sorting::InOrder;

#[derive(Default)]
pub struct Formula {
    pub variables: usize,
    pub options: usize,
    /// The options that might join a solution and leave it one.
    pub extras: Vec<OptionId>,
    /// For the variables that follow the options: the item that each is a colour of, and an option that gives it that colour.
    pub colours: Vec<(ItemId, OptionId)>,
    /// At least one of each is true.
    pub clauses: Jagged<Literal>,
    /// At most one of each is true. As binary clauses, a row of n literals would take about n² / 2.
    pub at_most_one: Jagged<Literal>,
    pub knapsacks: Vec<Knapsack>,
}

/// The true literals may weigh this much together. The heaviest come first.
#[derive(Clone)]
pub struct Knapsack {
    pub terms: Vec<(Literal, i64)>,
    pub capacity: i64,
}

impl Formula {
    /// The problem below a state that has just propagated.
    pub fn new(State { trail, sums, .. }: &State) -> Self {
        let (problem, options) =
            (trail.index.problem, trail.chosen.iter().copied().chain(trail.live_options()));
        let is_extra = |option: &OptionId| {
            problem.items_of(*option).all(|item| problem.item(item).low < problem.item(item).high)
        };
        let (variables, extras) = (problem.options().len(), trail.live_options().filter(is_extra).collect());
        let mut formula = Self { variables, options: variables, extras, ..Self::default() };
        let mut chosen = trail.chosen.iter().in_order().peekable();
        for option in problem.options().filter(|&option| !trail.is_live(option)) {
            formula.clauses.push([Literal::new(option.index(), chosen.next_if_eq(&&option).is_some())]);
        }

        let uses = options.clone().flat_map(|option| {
            problem.entries(option).iter().map(move |entry| (entry.item.index(), (entry.colour_code, option)))
        });
        let mut columns = Jagged::grouped(problem.items().len(), uses);
        columns.sort_rows();
        for (item, column) in problem.items().zip(columns.rows()) {
            let Item { primary, low, high } = problem.item(item);
            if primary {
                let covers = column.iter().map(|&(_, option)| Literal::of(option)).collect_vec();
                formula.count_between(&covers, low as usize, high as usize);
            } else {
                colours::encode(item, problem, &columns, &mut formula);
            }
        }

        let mentions = options.flat_map(|option| {
            problem.amounts(option).iter().map(move |a| (a.sum.index(), (Literal::of(option), a.value)))
        });
        let mentions = Jagged::grouped(problem.sums().len(), mentions);
        for (sum, terms) in problem.sums().zip(mentions.rows()) {
            let range = problem.range(sum);
            formula.weigh_at_most(terms.iter().copied(), range.high);
            formula.weigh_at_most(terms.iter().map(|&(literal, amount)| (literal, -amount)), -range.low);
        }
        // The same sums measured item by item, which propagates far sooner.
        for (margin, uses) in sums.iter().flat_map(|filter| filter.knapsacks()) {
            let live = |words: &[Word]| {
                words.iter().flat_map(|word| word.within(trail.live()).options()).collect_vec()
            };
            let uses = uses
                .flat_map(|(words, used)| live(words).into_iter().map(move |option| (option, used)))
                .collect_vec();
            formula.add_implied(uses.iter().map(|&(option, used)| (option, used.up)), margin.up);
            formula.add_implied(uses.iter().map(|&(option, used)| (option, used.down)), margin.down);
        }
        formula
    }

    /// A knapsack that the other constraints imply, unless its numbers are too large.
    pub fn add_implied(&mut self, weights: impl Iterator<Item = (OptionId, i128)> + Clone, room: i128) {
        if weights.clone().map(|(_, weight)| weight.abs()).sum::<i128>().max(room.abs())
            < i128::from(i64::MAX / 2)
        {
            self.weigh_at_most(
                weights.map(|(option, weight)| (Literal::of(option), weight as i64)),
                room as i64,
            );
        }
    }

    /// Asks that all the literals of at least one of these lists be true. The choice among them is a further variable.
    pub fn require_any(&mut self, alternatives: impl Iterator<Item = Vec<Literal>>) {
        let mut selectors = Vec::new();
        for literals in alternatives {
            let selector = self.new_variable();
            literals.into_iter().for_each(|literal| self.clauses.push([!selector, literal]));
            selectors.push(selector);
        }
        self.clauses.push(selectors);
    }

    pub(super) fn new_colour(&mut self, item: ItemId, user: OptionId) -> Literal {
        self.colours.push((item, user));
        self.new_variable()
    }

    fn new_variable(&mut self) -> Literal {
        self.variables += 1;
        Literal::new(self.variables - 1, true)
    }

    pub(super) fn count_between(&mut self, literals: &[Literal], low: usize, high: usize) {
        match low {
            0 => {}
            1 => self.clauses.push(literals.iter().copied()),
            _ => self.weigh_at_most(literals.iter().map(|&literal| (literal, -1)), -(low as i64)),
        }
        match (high, literals) {
            _ if high >= literals.len() => {}
            (1, &[one, other]) => self.clauses.push([!one, !other]),
            (1, _) => self.at_most_one.push(literals.iter().copied()),
            _ => self.weigh_at_most(literals.iter().map(|&literal| (literal, 1)), high as i64),
        }
    }

    /// A negative weight on a literal is a positive one on its negation, with as much more capacity.
    fn weigh_at_most(&mut self, terms: impl Iterator<Item = (Literal, i64)> + Clone, most: i64) {
        let capacity = most - terms.clone().map(|(_, weight)| weight.min(0)).sum::<i64>();
        let terms = terms.filter(|&(_, weight)| weight != 0);
        let terms =
            terms.map(|(literal, weight)| (if weight < 0 { !literal } else { literal }, weight.abs()));
        let terms = terms.in_order_by(|&(_, weight)| -weight).collect_vec();
        if capacity < 0 {
            self.clauses.push([]);
        } else if terms.iter().map(|&(_, weight)| weight).sum::<i64>() > capacity {
            let too_heavy = terms.iter().take_while(|&&(_, weight)| weight > capacity);
            too_heavy.for_each(|&(literal, _)| self.clauses.push([!literal]));
            self.knapsacks.push(Knapsack { terms, capacity });
        }
    }
}
