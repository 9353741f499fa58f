//! A problem as a linear programme, in which fractions of options may be taken. Items that take colours are left out,
//! and come in only through cuts.

use crate::engine::sparse::Trail;
use crate::jagged::Jagged;
use crate::problem::{OptionId, Problem};

const ABSENT: u32 = u32::MAX;

/// What an item, a sum or a cut asks for. The range is within what its options can come to.
#[derive(Clone, Copy)]
pub struct Constraint {
    /// Among the items, then the sums, and then the cuts.
    pub number: usize,
    pub low: i64,
    pub high: i64,
    /// Its largest amount. Floating point counts in these.
    pub unit: i64,
    /// Whether it only counts its options, and so is among their `covers`.
    pub is_count: bool,
    /// Whether any set of its options keeps it.
    pub is_redundant: bool,
}

/// An inequality that every solution keeps, although fractions of options may not: the amounts add up to at most `high`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cut {
    pub amounts: Vec<(OptionId, i64)>,
    pub high: i64,
}

#[derive(Clone, Default)]
pub struct Relaxation {
    pub options: Vec<OptionId>,
    pub costs: Vec<i64>,
    /// Their numbers ascend.
    pub constraints: Vec<Constraint>,
    /// By place in `options`, the places in `constraints` of those that count it, and of the others with the amounts.
    pub covers: Jagged<u32>,
    pub amounts: Jagged<(u32, i64)>,
}

impl Constraint {
    fn new(number: usize, low: i64, high: i64, is_count: bool) -> Self {
        Self { number, low, high, unit: 1, is_count, is_redundant: false }
    }
}

impl Relaxation {
    /// The whole problem, in which places are the numbers of options and of constraints.
    pub fn of(problem: &Problem, costs: Vec<i64>) -> Self {
        let items =
            problem.items().map(|item| (problem.item(item).low.into(), problem.item(item).high.into(), true));
        let sums = problem.sums().map(|sum| (problem.range(sum).low, problem.range(sum).high, false));
        let constraints = items
            .chain(sums)
            .enumerate()
            .map(|(number, (low, high, is_count))| Constraint::new(number, low, high, is_count));
        let mut whole = Self {
            options: problem.options().collect(),
            costs,
            constraints: constraints.collect(),
            ..Self::default()
        };
        let is_coloured = problem.coloured_by(problem.usable_options());
        for option in problem.options() {
            let items = problem.items_of(option).filter(|item| !is_coloured[item.index()]);
            whole.covers.push(items.map(|item| item.index() as u32));
            whole.amounts.push(problem.amounts_of(option).map(|(sum, amount)| {
                let constraint = &mut whole.constraints[problem.items().len() + sum.index()];
                constraint.unit = constraint.unit.max(amount.abs());
                (constraint.number as u32, amount)
            }));
        }
        whole
    }

    /// A whole problem with these cuts after its constraints.
    pub fn with_cuts(&self, cuts: &[Cut]) -> Self {
        let (first, mut constraints) = (self.constraints.len(), self.constraints.clone());
        for (cut, number) in cuts.iter().zip(first..) {
            let amounts = || cut.amounts.iter().map(|term| term.1);
            let low = amounts().map(|amount| amount.min(0)).sum();
            let constraint = Constraint::new(number, low, cut.high, amounts().all(|amount| amount == 1));
            constraints.push(Constraint { unit: amounts().map(i64::abs).max().unwrap_or(1), ..constraint });
        }
        let terms = cuts.iter().zip(first as u32..).flat_map(|(cut, number)| {
            cut.amounts.iter().map(move |&(option, amount)| (option.index(), (number, amount)))
        });
        let (mut covers, mut amounts) = (Jagged::default(), Jagged::default());
        for (place, added) in Jagged::grouped(self.options.len(), terms).rows().enumerate() {
            let is_count = |term: &(u32, i64)| constraints[term.0 as usize].is_count;
            let added = || added.iter().copied();
            covers
                .push(self.covers[place].iter().copied().chain(added().filter(is_count).map(|term| term.0)));
            amounts.push(self.amounts[place].iter().copied().chain(added().filter(|term| !is_count(term))));
        }
        Self { options: self.options.clone(), costs: self.costs.clone(), constraints, covers, amounts }
    }

    /// What is left of a whole problem below a trail: its live options, ascending, and the constraints that they are in.
    /// `decided` options come after those, and count for nothing in the ranges. `None` if some range is out of reach.
    pub fn below(&self, trail: &Trail, decided: &[OptionId]) -> Option<Self> {
        /// What the chosen options come to, and the least and the most that the live ones can add.
        #[derive(Clone, Copy, Default)]
        struct Reach {
            taken: i64,
            least: i64,
            most: i64,
        }
        let mut reaches = vec![Reach::default(); self.constraints.len()];
        let mut places = vec![ABSENT; self.constraints.len()];
        for option in &trail.chosen {
            self.for_each_term(option.index(), |at, amount| reaches[at].taken += amount);
        }
        let mut options = Vec::from_iter(trail.live_options());
        for option in &options {
            self.for_each_term(option.index(), |at, amount| {
                reaches[at].least += amount.min(0);
                reaches[at].most += amount.max(0);
                places[at] = 0;
            });
        }
        decided.iter().for_each(|option| self.for_each_term(option.index(), |at, _| places[at] = 0));
        options.extend(decided);

        let mut constraints = Vec::new();
        for ((own, Reach { taken, least, most }), place) in
            self.constraints.iter().zip(reaches).zip(&mut places)
        {
            let (low, high) = ((own.low - taken).max(least), (own.high - taken).min(most));
            (low <= high).then_some(())?;
            if *place != ABSENT {
                *place = constraints.len() as u32;
                constraints.push(Constraint {
                    low,
                    high,
                    is_redundant: (low, high) == (least, most),
                    ..*own
                });
            }
        }
        let mut covers = Jagged::with_capacity(options.len(), 8 * options.len());
        let mut amounts = Jagged::with_capacity(options.len(), 0);
        for option in &options {
            covers.push(self.covers[option.index()].iter().map(|&at| places[at as usize]));
            amounts
                .push(self.amounts[option.index()].iter().map(|&(at, amount)| (places[at as usize], amount)));
        }
        let costs = options.iter().map(|option| self.costs[option.index()]).collect();
        Some(Self { options, costs, constraints, covers, amounts })
    }

    /// Visits the places of an option's constraints, each with its amount.
    #[inline(always)]
    pub fn for_each_term(&self, place: usize, mut visit: impl FnMut(usize, i64)) {
        self.covers[place].iter().for_each(|&at| visit(at as usize, 1));
        self.amounts[place].iter().for_each(|&(at, amount)| visit(at as usize, amount));
    }

    /// By constraint: the places of its options, each with its amount.
    pub fn by_constraint(&self) -> Jagged<(u32, i64)> {
        let mut terms = Vec::with_capacity(self.covers.values().len() + self.amounts.values().len());
        for place in 0..self.options.len() {
            self.for_each_term(place, |at, amount| terms.push((at, (place as u32, amount))));
        }
        Jagged::grouped(self.constraints.len(), terms.iter().copied())
    }

    /// About the steps that one pass over it takes.
    pub fn size(&self) -> u64 {
        let terms = self.covers.values().len() + 2 * self.amounts.values().len();
        (terms + 4 * (self.options.len() + self.constraints.len())) as u64
    }

    /// Picks options by their reduced costs: the `in_all` cheapest, give or take a `tolerance`, and for each count as many
    /// as it needs and `spare` more. Returns by place which are picked, and the highest reduced cost of the `in_all`.
    pub fn cheapest(
        &self,
        reduced_costs: &[f64],
        in_all: usize,
        spare: usize,
        tolerance: f64,
    ) -> (Vec<bool>, f64) {
        let mut ranked = reduced_costs.to_vec();
        let last = in_all.min(ranked.len()).max(1) - 1;
        let highest = *ranked.select_nth_unstable_by(last, f64::total_cmp).1;
        let mut is_cheap = Vec::from_iter(reduced_costs.iter().map(|&cost| cost <= highest + tolerance));
        let mut cheapest = vec![Vec::<usize>::new(); self.constraints.len()];
        for (place, covers) in self.covers.rows().enumerate() {
            for &at in covers {
                let most = spare + self.constraints[at as usize].low.clamp(0, 64) as usize;
                let kept = &mut cheapest[at as usize];
                if kept.get(most - 1).is_none_or(|&last| reduced_costs[place] < reduced_costs[last]) {
                    kept.insert(
                        kept.partition_point(|&other| reduced_costs[other] <= reduced_costs[place]),
                        place,
                    );
                    kept.truncate(most);
                }
            }
        }
        cheapest.iter().flatten().for_each(|&place| is_cheap[place] = true);
        (is_cheap, highest)
    }

    /// The same constraints on the options at some places.
    pub fn restricted(&self, places: impl Iterator<Item = usize>) -> Self {
        let mut part = Self { constraints: self.constraints.clone(), ..Self::default() };
        for place in places {
            part.options.push(self.options[place]);
            part.costs.push(self.costs[place]);
            part.covers.push(self.covers[place].iter().copied());
            part.amounts.push(self.amounts[place].iter().copied());
        }
        part
    }
}
