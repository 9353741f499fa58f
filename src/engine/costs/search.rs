//! Branch and bound: at each node better prices, then what they rule out, and then the dense search or a fork.

use itertools::Itertools;
use num_integer::Integer;

use super::Shortlist;
use super::bound::{Bound, PLACES, exact};
use super::branching::{Choice, candidates};
use super::descent::{Descent, Point};
use super::finish::Finish;
use super::relaxation::{Relaxation, Relaxer};
use crate::engine::dense::Processor;
use crate::engine::sparse::{Mark, State, Status};
use crate::engine::{Budget, Flow, Halt, Run, Technique};
use crate::knob;
use crate::problem::OptionId;

/// The root descends among so many of the cheapest options of each constraint, and looks at all now and then.
const CORE_OPTIONS: usize = 4;
const MOST_SIFTINGS: u32 = 40;
/// The forks of a path remember no more prices than this.
const MOST_PRICES_KEPT: usize = 1 << 23;
const MOST_DENSE_BITS: usize = 1 << 24;

/// Is called between nodes with the steps so far, and may add to the shortlist.
pub type Pause<'a> = &'a mut dyn FnMut(&mut Shortlist, &Pricer, u64) -> Flow;

#[derive(Clone)]
pub struct Pricer<'a> {
    /// By option.
    costs: &'a [i64],
    /// What every solution costs besides its options.
    base: i64,
    /// Two solutions differ by a multiple of this.
    pub granule: i64,
    /// No solution costs more, or less.
    pub dearest: i64,
    pub cheapest: i64,
    /// By option, at the root.
    pub reduced_costs: Vec<f64>,
    relaxer: Relaxer,
    root: Point,
    point: Point,
    /// The dense search is tried on up to so many options, which follows how it has fared.
    dense_options: f64,
    gains: rustc_hash::FxHashMap<Choice, [f64; 2]>,
}

/// A fork whose second branch is still to come.
struct Fork {
    mark: Mark,
    choice: Choice,
    holds: bool,
    start: Saved,
}

/// The part of a point that a relaxation is about.
#[derive(Default)]
struct Saved {
    prices: Vec<(usize, f64)>,
    fractions: Vec<(OptionId, f64)>,
    balance: Option<f64>,
}

impl Saved {
    fn of(point: &Point, Relaxation { options, constraints, .. }: &Relaxation) -> Self {
        Self {
            prices: constraints.iter().map(|own| (own.number, point.prices[own.number])).collect(),
            fractions: options.iter().map(|&option| (option, point.fractions[option.index()])).collect(),
            balance: Some(point.balance),
        }
    }

    fn restore(&self, point: &mut Point) {
        self.prices.iter().for_each(|&(number, price)| point.prices[number] = price);
        self.fractions.iter().for_each(|&(option, fraction)| point.fractions[option.index()] = fraction);
        point.balance = self.balance.unwrap_or(point.balance);
    }

    fn len(&self) -> usize {
        self.prices.len() + self.fractions.len()
    }
}

impl<'a> Pricer<'a> {
    /// For a root that has propagated as open. Up to `dense_options` go to the dense search at first.
    pub fn new(root: &State, costs: &'a [i64], base: i64, dense_options: usize) -> Self {
        let (trail, problem) = (&root.trail, root.trail.index.problem);
        let live = || trail.live_options().map(|option| costs[option.index()]);
        let spent = base + trail.chosen.iter().map(|option| costs[option.index()]).sum::<i64>();
        let longest = || live().k_largest(trail.depth_left());
        let prices = vec![0.0; problem.items().len() + problem.sums().len()];
        let point = Point { prices, fractions: vec![0.0; costs.len()], balance: 1.0 };
        Self {
            costs,
            base,
            granule: live().fold(0, |divisor: i64, cost| divisor.gcd(&cost)).max(1),
            dearest: spent + longest().map(|cost| cost.max(0)).sum::<i64>(),
            cheapest: spent + live().map(|cost| cost.min(0)).sum::<i64>(),
            reduced_costs: costs.iter().map(|&cost| cost as f64).collect(),
            relaxer: Relaxer::new(problem),
            root: point.clone(),
            point,
            dense_options: dense_options as f64,
 gains: Default::default(),
        }
    }

    pub fn cost_of(&self, options: &[OptionId]) -> i64 {
        self.base + options.iter().map(|option| self.costs[option.index()]).sum::<i64>()
    }

    /// The least cost that a solution can have, if it is at least this.
    pub fn rounded_up(&self, cost: i64) -> i64 {
        let cost = cost.min(self.dearest + 1);
        cost + (self.dearest - cost).rem_euclid(self.granule)
    }

    /// Finds prices for the root, from which every search starts, and raises `cheapest` by them.
    pub fn price_root(&mut self, root: &State, shortlist: &mut Shortlist, pause: Pause, run: &mut Run) -> Flow {
        let (whole, spent) = (self.relaxer.relax(root, self.costs), self.cost_of(&root.trail.chosen));
        self.root.begin(&whole);
        let mut in_core = vec![false; whole.options.len()];
        let (mut best, mut stalls) = (f64::NEG_INFINITY, 0);
        for sifting in 0..MOST_SIFTINGS {
            let bound = Bound::new(&whole, &self.root.prices);
            run.pace(8 * whole.size())?;
            let least = spent.saturating_add((-(-bound.least >> PLACES)).clamp(-1 << 62, 1 << 62) as i64);
            self.cheapest = self.cheapest.max(self.rounded_up(least.max(self.cheapest)));
            let reduced = self.root.reduced_costs(&whole);
            whole.options.iter().zip(&reduced).for_each(|(option, &cost)| self.reduced_costs[option.index()] = cost);
            pause(shortlist, self, run.steps())?;
            let value = bound.least as f64 / exact(1) as f64;
            if knob(20, 0.0) > 0.0 { eprintln!("sift {sifting} bound {value:.2} core {} steps {} bal {:.3}", in_core.iter().filter(|x| **x).count(), run.steps(), self.root.balance); }
            let typical = reduced.iter().copied().k_smallest_by(2 * whole.constraints.len(), f64::total_cmp).last().unwrap_or(0.0);
            let is_stalled = value - best < (typical * knob(3, 0.02)).max(0.05 * self.granule as f64);
            (best, stalls) = (best.max(value), if is_stalled && value - best > -typical.abs() { stalls + 1 } else { 0 });
            if stalls >= 2 || self.cheapest > self.dearest.min(shortlist.cutoff() - 1) {
                break;
            }
            let mut cheapest = vec![Vec::new(); whole.constraints.len()];
            for (place, covers) in whole.covers.rows().enumerate() {
                in_core[place] = (in_core[place] && (reduced[place] < 2.0 * typical.abs() || sifting > 12))
                    || self.root.fractions[whole.options[place].index()] > 0.0 || !whole.amounts[place].is_empty();
                for kept in covers.iter().map(|&at| at as usize) {
                    let kept: &mut Vec<usize> = &mut cheapest[kept];
                    if kept.len() < CORE_OPTIONS || reduced[place] < reduced[kept[CORE_OPTIONS - 1]] {
                        kept.insert(kept.partition_point(|&other| reduced[other] <= reduced[place]), place);
                        kept.truncate(CORE_OPTIONS);
                    }
                }
            }
            cheapest.iter().flatten().for_each(|&place| in_core[place] = true);
            (0..reduced.len()).for_each(|place| in_core[place] |= reduced[place] < typical);
            let core = whole.restricted(in_core.iter().positions(|&is_in| is_in));
            let mut descent = Descent::new(&core, &self.root);
            descent.advance(knob(4, 32.0) as u32 * (1 + sifting), (self.dearest - spent + 1) as f64, run)?;
            descent.store(&mut self.root);
        }
        Ok(())
    }

    /// Offers the shortlist every solution below `state` that costs less than both its cutoff and `ceiling`. The state
    /// is left somewhere below.
    pub fn search(&mut self, state: &mut State, ceiling: i64, shortlist: &mut Shortlist, pause: Pause, run: &mut Run) -> Flow {
        self.point.clone_from(&self.root);
        let (mut forks, mut kept) = (Vec::<Fork>::new(), 0);
        loop {
            pause(shortlist, self, run.steps())?;
            run.work.nodes += 1;
            if let Some((choice, holds, start)) = self.examine(state, ceiling, shortlist, run)? {
                let start = if kept < MOST_PRICES_KEPT { start } else { Saved::default() };
                kept += start.len();
                forks.push(Fork { mark: state.trail.mark(), choice, holds: !holds, start });
                choice.impose(holds, &mut state.trail);
                continue;
            }
            let Some(Fork { mark, choice, holds, start }) = forks.pop() else { return Ok(()) };
            kept -= start.len();
            state.undo(&mark);
            start.restore(&mut self.point);
            choice.impose(holds, &mut state.trail);
        }
    }

    /// The most that the options still to come may cost.
    fn allowance(&self, spent: i64, ceiling: i64, shortlist: &Shortlist) -> i64 {
        self.rounded_up(ceiling.min(shortlist.cutoff())) - self.granule - spent
    }

    /// Settles a node, or says how to fork it and which branch comes first.
    fn examine(&mut self, state: &mut State, ceiling: i64, shortlist: &mut Shortlist, run: &mut Run) -> Flow<Option<(Choice, bool, Saved)>> {
        let mut rounds = 0;
        loop {
            let status = state.propagate_without_blame(run)?;
            let spent = self.cost_of(&state.trail.chosen);
            if status != Status::Open {
                (status == Status::Solved).then(|| shortlist.offer(spent, state.trail.chosen.iter().copied()));
                return Ok(None);
            }
            let relaxation = self.relaxer.relax(state, self.costs);
            run.pace(10 * relaxation.size())?;
            if rounds > 0 {
                self.descend(&relaxation, self.allowance(spent, ceiling, shortlist), rounds, run)?;
                self.round_off(state, &relaxation, shortlist, run)?;
            }
            let bound = Bound::new(&relaxation, &self.point.prices);
            let gap = exact(self.allowance(spent, ceiling, shortlist)) - bound.least;
            if gap < 0 {
                run.work.note(Technique::CostBound);
                return Ok(None);
            }
            let fixed = || relaxation.options.iter().zip(&bound.reduced_costs).filter(|(_, cost)| cost.abs() > gap);
            let left = relaxation.options.len() - fixed().count();
            if rounds > 0 && left as f64 <= self.dense_options {
                let finish = (left * relaxation.constraints.len() <= MOST_DENSE_BITS).then(|| Finish::new(state.trail.index.problem, &relaxation, &bound, gap));
                if let Some(finish) = finish.flatten() {
                    let steps = (knob(6, 1500.0) as u64) * relaxation.size();
                    if self.finish(&finish, &bound, &state.trail.chosen, ceiling, steps, shortlist, run)? {
                        self.dense_options = self.dense_options.max(left as f64 * 1.02).max(self.dense_options * if left as f64 > 0.7 * self.dense_options { knob(7, 1.02) } else { 1.0 });
                        return Ok(None);
                    }
                    self.dense_options *= 0.95;
                }
            }
            let before = state.trail.chosen.len();
            for (&option, &cost) in fixed() {
                run.work.note(Technique::CostFixing);
                match state.trail.is_live(option) {
                    _ if state.trail.conflict().is_some() => return Ok(None),
                    true => Choice::Takes(option).impose(cost < 0, &mut state.trail),
                    false if cost < 0 => return Ok(None),
                    false => {}
                }
            }
            if rounds == 0 && knob(18, 1.0) > 0.0 {
                let kept = bound.reduced_costs.iter().filter(|cost| cost.abs() <= gap).map(|cost| cost.abs() as f64);
                let mean = kept.sum::<f64>() / left.max(1) as f64 / exact(1) as f64;
                self.point.balance = knob(18, 1.0) * mean.max(0.1 * self.granule as f64) * (left as f64 / relaxation.constraints.len() as f64).powf(knob(19, 0.0));
            }
            let is_first = std::mem::replace(&mut rounds, knob(8, 128.0) as u32) == 0;
            if is_first || (left as f64) < knob(9, 0.7) * relaxation.options.len() as f64 {
                continue;
            }
            if state.propagate_without_blame(run)? != Status::Open || state.trail.chosen.len() > before {
                continue;
            }
            let relaxation = relaxation.restricted(relaxation.options.iter().positions(|&option| state.trail.is_live(option)));
            let (choice, holds) = self.choose(state, &relaxation, self.allowance(spent, ceiling, shortlist), run)?;
            return Ok(Some((choice, holds, Saved::of(&self.point, &relaxation))));
        }
    }

    fn choose(&mut self, state: &mut State, relaxation: &Relaxation, allowance: i64, run: &mut Run) -> Flow<(Choice, bool)> {
        let most = knob(23, 64.0) as usize; let mut trials = knob(10, 4.0) as i32;
        let candidates = candidates(relaxation, &self.point, &self.reduced_costs, most);
        if candidates.len() == 1 || trials == 0 {
            return Ok((candidates[0].0, candidates[0].1 > knob(11, 0.4)));
        }
        let (mark, mut best) = (state.trail.mark(), (f64::NEG_INFINITY, candidates[0].0, true));
        let own = Bound::new(relaxation, &self.point.prices).least as f64 / exact(1) as f64;
        let gap = allowance as f64 + 1.0 - own;
        for (choice, share) in candidates {
            let ways = [share, 1.0 - share];
            if !self.gains.contains_key(&choice) && trials > 0 {
                trials -= 1;
                let mut gains = [0.0; 2];
                for holds in [false, true] {
                    choice.impose(holds, &mut state.trail);
                    let taken = |option: OptionId| choice == Choice::Takes(option) && holds;
                    let part = relaxation.restricted(relaxation.options.iter().positions(|&option| state.trail.is_live(option) || taken(option)));
                    state.undo(&mark);
                    run.pace(6 * relaxation.size())?;
                    let mut descent = Descent::new(&part, &self.point);
                    descent.advance(knob(12, 64.0) as u32, own + 3.0 * gap, run)?;
                    gains[usize::from(holds)] = (descent.bound - own).clamp(gap * 1e-3, 3.0 * gap) / ways[usize::from(holds)];
                }
                self.gains.insert(choice, gains);
            }
            let Some(gains) = self.gains.get(&choice).map(|gains| [gains[0] * ways[0], gains[1] * ways[1]]) else { continue };
            if gains[0] * gains[1] > best.0 {
                best = (gains[0] * gains[1], choice, gains[1] <= gains[0]);
            }
        }
        Ok((best.1, best.2))
    }

    /// Descends for as long as that may well end the node.
    fn descend(&mut self, relaxation: &Relaxation, allowance: i64, rounds: u32, run: &mut Run) -> Flow {
        let (mut descent, enough) = (Descent::new(relaxation, &self.point), allowance as f64 + 0.01 * self.granule as f64);
        descent.advance(rounds / 2, enough, run)?;
        loop {
            let before = descent.bound;
            descent.advance(descent.rounds / 2, enough, run)?;
            if (descent.bound - before) * knob(13, 8.0) < enough - descent.bound || descent.bound >= enough || descent.rounds > 1 << 12 {
                break;
            }
        }
        descent.store(&mut self.point);
        Ok(())
    }

    /// Offers the options that the fractions favour, if those are nearly whole and lead to a solution.
    fn round_off(&self, state: &mut State, relaxation: &Relaxation, shortlist: &mut Shortlist, run: &mut Run) -> Flow {
        let fraction = |option: &OptionId| self.point.fractions[option.index()];
        if relaxation.options.iter().map(fraction).any(|fraction| (0.4..0.6).contains(&fraction)) {
            return Ok(());
        }
        let mark = state.trail.mark();
        for &option in relaxation.options.iter().filter(|option| fraction(option) > 0.5) {
            if state.trail.is_live(option) && state.trail.conflict().is_none() {
                state.trail.choose(option);
            }
        }
        if state.propagate_without_blame(run)? == Status::Open {
            let unneeded = state.open_items().into_iter().filter(|&item| state.trail.need(item) == 0).collect_vec();
            state.trail.close(&unneeded);
        }
        if state.propagate_without_blame(run)? == Status::Solved {
            shortlist.offer(self.cost_of(&state.trail.chosen), state.trail.chosen.iter().copied());
        }
        state.undo(&mark);
        Ok(())
    }

    /// False if so many steps of the dense search are not enough.
    fn finish(&self, finish: &Finish, bound: &Bound, chosen: &[OptionId], ceiling: i64, steps: u64, shortlist: &mut Shortlist, run: &mut Run) -> Flow<bool> {
        let spent = self.cost_of(chosen);
        let budget = |shortlist: &Shortlist| {
            ((exact(self.allowance(spent, ceiling, shortlist)) - bound.least) >> finish.shift).max(-1) as i64
        };
        let (first_budget, mut own) = (budget(shortlist), Run::new(run.signals(), None));
        let mut appraise = |places: &[usize]| {
            let added = || places.iter().filter_map(|&place| finish.options[place]);
            let cost = spent + added().map(|option| self.costs[option.index()]).sum::<i64>();
            shortlist.offer(cost, chosen.iter().copied().chain(added()));
            budget(shortlist)
        };
        let processor = Processor::available().next().unwrap_or(Processor::Portable);
        let flow = own.within(Budget::Steps(steps), |own| finish.priced.search(processor, first_budget, &mut appraise, own));
        run.work.nodes += own.work.nodes;
        run.work.note(Technique::PricedWalk);
        run.pace(own.steps())?;
        Ok::<_, Halt>(flow?.is_some())
    }
}
