//! Solves the relaxation roughly: the prices that give the best bound, and the cheapest fractions with them.
//!
//! The method is the primal-dual hybrid gradient (PDHG; Chambolle and Pock, 2011), with Halpern's iteration and restarts as
//! in cuPDLPx (Lu, Peng and Yang, 2025). A round is one pass over the matrix. It can start from any point, and whatever
//! prices it has give a bound.

use super::Programme;
use super::relaxation::Relaxation;
use crate::engine::{Budgeted, Run};

/// The rounds between two looks at how things stand.
const BLOCK: u32 = 8;
/// It restarts once a move is only this share of the first move since the last restart.
const SUFFICIENT_DECAY: f64 = 0.2;
/// It also restarts if a move is below this share, but longer than the one before.
const NECESSARY_DECAY: f64 = 0.8;
/// And it restarts in any case once this share of all its rounds has gone by without one.
const LONGEST_RUN: f64 = 0.36;
const SHORTEST_RUN: u32 = 32;
/// At a restart, the balance aims at the distance that the prices have moved over the distance that the fractions have.
/// Its logarithm goes this share of the way there.
const REBALANCING: f64 = 0.2;

/// Where the method stands. It has the programme's numbers, so it can go on in another part of the relaxation.
pub struct Iterate {
    /// By number of the constraints.
    pub prices: Vec<f64>,
    /// By option.
    pub fractions: Vec<f64>,
    /// The primal weight: how far a round moves the prices, compared with the fractions.
    balance: f64,
}

impl Iterate {
    /// No option is taken. Each one's cost is shared among the items that need covering, and each of those is priced at
    /// its least share.
    pub fn first(programme: &Programme, Relaxation { costs, constraints, covers, .. }: &Relaxation) -> Self {
        let mut shares = vec![f64::INFINITY; constraints.len()];
        for (&cost, covers) in costs.iter().zip(covers.rows()) {
            let needy = || covers.iter().map(|&at| at as usize).filter(|&at| constraints[at].low > 0);
            let share = cost as f64 / needy().count() as f64;
            needy().for_each(|at| shares[at] = shares[at].min(share));
        }
        let mut prices = vec![0.0; programme.whole.constraints.len()];
        let priced = constraints.iter().zip(shares).filter(|(_, share)| share.is_finite());
        priced.for_each(|(own, share)| prices[own.number] = share);
        let total: f64 = costs.iter().map(|cost| cost.abs() as f64).sum();
        let balance = (0.3 * total / covers.values().len().max(1) as f64).max(0.01);
        Self { prices, fractions: vec![0.0; programme.whole.options.len()], balance }
    }

    /// Moves on by so many rounds, or until the bound reaches `enough`. It keeps the best prices and the latest fractions.
    pub fn improve(&mut self, relaxation: &Relaxation, rounds: u32, enough: f64, run: &mut Run) -> Budgeted {
        let mut pdhg = Pdhg::new(relaxation, self);
        pdhg.run(rounds, enough, run)?;
        pdhg.store(self);
        Ok(())
    }

    /// By place in a relaxation.
    pub fn reduced_costs(
        &self,
        Relaxation { costs, constraints, covers, amounts, .. }: &Relaxation,
    ) -> Vec<f64> {
        let prices: Vec<_> =
            constraints.iter().map(|own| self.prices[own.number] / own.unit as f64).collect();
        let reduced = |place: usize| {
            let left = covers[place].iter().fold(costs[place] as f64, |left, &at| left - prices[at as usize]);
            amounts[place].iter().fold(left, |left, &(at, amount)| left - prices[at as usize] * amount as f64)
        };
        (0..costs.len()).map(reduced).collect()
    }
}

/// A fraction or a price.
#[derive(Clone, Copy)]
struct Variable {
    anchor: f64,
    /// After the last plain step, which the next reflects and draws towards the anchor.
    stepped: f64,
    /// The size of all its coefficients together, and its step size, which is about the inverse.
    bulk: f64,
    stride: f64,
}

struct Pdhg<'a> {
    relaxation: &'a Relaxation,
    costs: Vec<f64>,
    /// In units.
    ranges: Vec<(f64, f64)>,
    amounts: Vec<f64>,
    fractions: Vec<f64>,
    prices: Vec<f64>,
    options: Vec<Variable>,
    constraints: Vec<Variable>,
    totals: Vec<f64>,
    balance: f64,
    rounds: u32,
    since_restart: u32,
    first_move: f64,
    last_move: f64,
    /// The best bound that it has met, and its prices.
    bound: f64,
    best_prices: Vec<f64>,
}

impl<'a> Pdhg<'a> {
    fn new(relaxation: &'a Relaxation, start: &Iterate) -> Self {
        let Relaxation { options, costs, constraints, covers, amounts, .. } = relaxation;
        let in_units =
            |&(place, amount): &(u32, i64)| amount as f64 / constraints[place as usize].unit as f64;
        let mut bulks = vec![0.0; constraints.len()];
        covers.values().iter().for_each(|&place| bulks[place as usize] += 1.0);
        amounts.values().iter().for_each(|term| bulks[term.0 as usize] += in_units(term).abs());
        let variable = |(&value, bulk): (&f64, f64)| Variable {
            anchor: value,
            stepped: value,
            bulk,
            stride: 0.998 / f64::max(bulk, 1e-9),
        };
        let width = |place| {
            covers[place].len() as f64 + amounts[place].iter().map(|term| in_units(term).abs()).sum::<f64>()
        };
        let fractions: Vec<_> = options.iter().map(|option| start.fractions[option.index()]).collect();
        let prices: Vec<_> = constraints.iter().map(|constraint| start.prices[constraint.number]).collect();
        Self {
            relaxation,
            costs: costs.iter().map(|&cost| cost as f64).collect(),
            ranges: constraints
                .iter()
                .map(|own| (own.low as f64 / own.unit as f64, own.high as f64 / own.unit as f64))
                .collect(),
            amounts: amounts.values().iter().map(in_units).collect(),
            options: fractions.iter().zip((0..options.len()).map(width)).map(variable).collect(),
            constraints: prices.iter().zip(bulks).map(variable).collect(),
            totals: vec![0.0; prices.len()],
            best_prices: prices.clone(),
            fractions,
            prices,
            balance: start.balance,
            rounds: 0,
            since_restart: 0,
            first_move: f64::INFINITY,
            last_move: f64::INFINITY,
            bound: f64::NEG_INFINITY,
        }
    }

    fn run(&mut self, rounds: u32, enough: f64, run: &mut Run) -> Budgeted {
        while self.rounds < rounds && self.bound < enough {
            run.pace(self.relaxation.size())?;
            let moved = if self.amounts.is_empty() { self.round::<false>() } else { self.round::<true>() };
            if self.since_restart == 0 {
                self.first_move = moved;
            }
            (self.rounds, self.since_restart) = (self.rounds + 1, self.since_restart + 1);
            if self.rounds.is_multiple_of(BLOCK) {
                let is_growing = moved > std::mem::replace(&mut self.last_move, moved);
                if moved <= self.first_move * if is_growing { NECESSARY_DECAY } else { SUFFICIENT_DECAY }
                    || (self.since_restart >= SHORTEST_RUN
                        && f64::from(self.since_restart) >= LONGEST_RUN * f64::from(self.rounds))
                {
                    self.restart();
                }
            }
        }
        Ok(())
    }

    /// Returns how far it moved.
    fn round<const HAS_SUMS: bool>(&mut self) -> f64 {
        let Self { relaxation, prices, totals, balance, .. } = self;
        let (pull, inverse) = (1.0 / f64::from(self.since_restart + 2), 1.0 / *balance);
        let (mut bound, mut moves) = (0.0, [0.0; 2]);
        let options = self.fractions.iter_mut().zip(&mut self.options).zip(&self.costs);
        for (place, (((fraction, variable), &own), covers)) in
            options.zip(relaxation.covers.rows()).enumerate()
        {
            let span = if HAS_SUMS { relaxation.amounts.span(place) } else { 0..0 };
            let amounts = relaxation.amounts.values()[span.clone()].iter().zip(&self.amounts[span]);
            let reduced = covers.iter().fold(own, |left, &at| left - prices[at as usize]);
            let reduced =
                amounts.clone().fold(reduced, |left, (term, amount)| left - prices[term.0 as usize] * amount);
            // Most options are out and stay out.
            if reduced >= 0.0 && *fraction == 0.0 && variable.anchor == 0.0 {
                variable.stepped = 0.0;
                continue;
            }
            let stepped = (*fraction - reduced * variable.stride * inverse).clamp(0.0, 1.0);
            let (change, reflected) = (stepped - *fraction, 2.0 * stepped - *fraction);
            covers.iter().for_each(|&at| totals[at as usize] += reflected);
            amounts.for_each(|(term, amount)| totals[term.0 as usize] += reflected * amount);
            let drawn = reflected + pull * (variable.anchor - reflected);
            (*fraction, variable.stepped) =
                (if drawn.abs() < 1e-4 && stepped == 0.0 { 0.0 } else { drawn }, stepped);
            bound += reduced.min(0.0);
            moves[0] += change * change * variable.bulk;
        }
        bound += prices
            .iter()
            .zip(&self.ranges)
            .map(|(price, (low, high))| (price * low).min(price * high))
            .sum::<f64>();
        if bound > self.bound {
            self.bound = bound;
            self.best_prices.copy_from_slice(prices);
        }
        let constraints = prices.iter_mut().zip(&mut self.constraints).zip(totals.iter_mut());
        for (((price, variable), total), &(low, high)) in constraints.zip(&self.ranges) {
            let stride = variable.stride * *balance;
            let without = *price - stride * std::mem::take(total);
            let stepped = (without + stride * low).max(0.0) + (without + stride * high).min(0.0);
            let (change, reflected) = (stepped - *price, 2.0 * stepped - *price);
            (*price, variable.stepped) = (reflected + pull * (variable.anchor - reflected), stepped);
            moves[1] += change * change * variable.bulk;
        }
        (moves[0] * *balance + moves[1] * inverse).sqrt()
    }

    fn restart(&mut self) {
        let restart = |values: &mut [f64], variables: &mut [Variable]| {
            let distances = values.iter_mut().zip(variables).map(|(value, variable)| {
                *value = variable.stepped;
                let way = *value - std::mem::replace(&mut variable.anchor, *value);
                way * way * variable.bulk
            });
            distances.sum::<f64>().sqrt()
        };
        let ways = [
            restart(&mut self.fractions, &mut self.options),
            restart(&mut self.prices, &mut self.constraints),
        ];
        if ways.iter().all(|&way| way > 1e-9) {
            self.balance *= libm::pow(ways[1] / ways[0] / self.balance, REBALANCING).clamp(0.25, 4.0);
        }
        (self.since_restart, self.last_move) = (0, f64::INFINITY);
    }

    fn store(&self, iterate: &mut Iterate) {
        let Relaxation { options, constraints, .. } = self.relaxation;
        options
            .iter()
            .zip(&self.options)
            .for_each(|(option, own)| iterate.fractions[option.index()] = own.stepped);
        constraints
            .iter()
            .zip(&self.best_prices)
            .for_each(|(own, &price)| iterate.prices[own.number] = price);
        iterate.balance = self.balance;
    }
}
