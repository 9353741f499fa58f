//! A problem as a linear model with the same solutions, one for one.
//!
//! The options are the first variables. After them comes one for each colour that several options give to one item, and it
//! is 1 exactly if one of those options is taken.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::names::Names;
use super::{Linear, Row, Variable};
use crate::jagged::Jagged;
use crate::kinds::matrix::without_primary_item;
use crate::limits;
use crate::problem::{ColourId, Decimal, Entry, ItemId, Problem, SumId};

/// Where a problem's items, sums and colours are in its linear model.
#[derive(Default)]
pub struct Layout {
    /// The row of each item, and of each sum.
    pub items: Vec<usize>,
    pub sums: Vec<usize>,
    /// The variable of each colour that several options give to one item.
    pub colours: FxHashMap<Entry, usize>,
}

impl Linear {
    /// Every row has a bound, and every variable is in some row.
    pub fn of_problem(problem: &Problem) -> (Self, Layout) {
        let variables = problem.options().map(|option| Variable {
            name: problem
                .option_label(option)
                .map_or_else(|| format!("x{}", option.index() + 1), str::to_owned),
            cost: problem.has_costs().then(|| problem.in_cost_units(problem.cost(option))),
            ..Variable::default()
        });
        let mut linear = Self { variables: variables.collect(), rows: Vec::new() };
        let entries = problem.options().flat_map(|option| {
            let entries = problem.entries(option).iter();
            entries.map(move |entry| (entry.item.index(), (entry.colour_code, option.index())))
        });
        let mut covering = Jagged::grouped(problem.items().len(), entries);
        covering.sort_rows();
        let mut layout = Layout::default();
        for item in problem.items() {
            linear.add_item(problem, item, &covering[item.index()], &mut layout);
        }
        let amounts = problem.options().flat_map(|option| {
            problem.amounts_of(option).map(move |(sum, amount)| (sum.index(), (option.index(), amount)))
        });
        let adding = Jagged::grouped(problem.sums().len(), amounts);
        layout.sums.extend((linear.rows.len()..).take(problem.sums().len()));
        linear.rows.extend(problem.sums().map(|sum| sum_row(problem, sum, &adding[sum.index()])));
        let ignored =
            without_primary_item(problem).map(|option| (option.index(), Decimal::ONE)).collect_vec();
        if !ignored.is_empty() {
            linear.rows.push(row("left_out".to_owned(), ignored, Some(0), Some(0)));
        }
        (linear, layout)
    }

    /// `covering` has each option's colour code and index, ascending.
    fn add_item(&mut self, problem: &Problem, item: ItemId, covering: &[(u32, usize)], layout: &mut Layout) {
        let (name, bounds) = (problem.item_name(item), problem.item(item));
        let mut users = Vec::new();
        for sharing in covering.chunk_by(|one, other| one.0 != 0 && one.0 == other.0) {
            let user = match sharing {
                [(_, option)] => *option,
                _ => {
                    let colour_code = sharing[0].0;
                    layout.colours.insert(Entry { item, colour_code }, self.variables.len());
                    let colour = problem.colour_name(ColourId::new(colour_code as usize - 1));
                    self.add_colour(format!("{name}={colour}"), sharing)
                }
            };
            users.push((user, Decimal::ONE));
        }
        let has_room_for_all = bounds.high as usize >= users.len() && bounds.low != bounds.high;
        let is_open = has_room_for_all && (bounds.low > 0 || bounds.high == limits::MULTIPLICITY);
        let low = (is_open || bounds.low > 0 || bounds.high == 0).then_some(bounds.low.into());
        layout.items.push(self.rows.len());
        self.rows.push(row(name.to_owned(), users, low, (!is_open).then_some(bounds.high.into())));
    }

    /// Adds a variable that is 1 if any of these options is taken, and only then.
    fn add_colour(&mut self, name: String, sharing: &[(u32, usize)]) -> usize {
        let variable = self.variables.len();
        let less_times = |times: i64| {
            let options = sharing.iter().map(|&(_, option)| (option, Decimal::ONE));
            options.chain([(variable, (-times).into())]).collect()
        };
        self.rows.push(row(format!("{name}.if"), less_times(sharing.len() as i64), None, Some(0)));
        self.rows.push(row(format!("{name}.only_if"), less_times(1), Some(0), None));
        self.variables.push(Variable { name, ..Variable::default() });
        variable
    }

    /// Gives the variables distinct names without spaces, and the rows too. Returns a further one for the objective.
    pub fn rename(&mut self) -> String {
        // These would start a comment or a marker in MPS.
        let fresh = |names: &mut Names, name: &str| match name.trim_start().starts_with(['$', '*', '\'']) {
            true => names.fresh(&format!("_{name}")),
            false => names.fresh(name),
        };
        let (mut variables, mut rows) = (Names::default(), Names::default());
        self.variables.iter_mut().for_each(|variable| variable.name = fresh(&mut variables, &variable.name));
        self.rows.iter_mut().for_each(|row| row.name = fresh(&mut rows, &row.name));
        rows.fresh("cost")
    }
}

fn row(name: String, terms: Vec<(usize, Decimal)>, low: Option<i64>, high: Option<i64>) -> Row {
    Row { name, terms, low: low.map(Decimal::from), high: high.map(Decimal::from), ..Row::default() }
}

fn sum_row(problem: &Problem, sum: SumId, adding: &[(usize, i64)]) -> Row {
    let (range, in_units) = (problem.range(sum), |scaled| problem.in_sum_units(sum, scaled));
    let (low, high) = match (range.low > -limits::SUM, range.high < limits::SUM) {
        (false, false) => (Some(adding.iter().map(|&(_, amount)| amount.min(0)).sum()), None),
        (has_low, has_high) => (has_low.then_some(range.low), has_high.then_some(range.high)),
    };
    Row {
        name: problem.sum_name(sum).to_owned(),
        terms: adding.iter().map(|&(option, amount)| (option, in_units(amount))).collect(),
        low: low.map(in_units),
        high: high.map(in_units),
        ..Row::default()
    }
}
