//! The caching search. It recurses only into parts of at most half the size, so at most 24 deep.

use super::cache::{Cache, Tally};
use super::components::PartFinder;
use super::fingerprint::{Key, Keys};
use crate::count::Count;
use crate::engine::sparse::{Branch, Mark, State, Status};
use crate::engine::{Flow, Run};
use crate::problem::Problem;

const STEPS_PER_LOOKUP: u64 = 24;

/// One thread's counter.
pub struct Counter<'a> {
    keys: &'a Keys,
    cache: &'a Cache,
    parts: PartFinder,
    /// The nodes that a plain search would have spent on what has been counted so far.
    pub nodes_stood_for: f32,
    /// After a halt, the solutions counted until then.
    pub partial: Count,
}

/// A node from which others are reached.
#[derive(Clone, Copy)]
struct Base {
    mark: Mark,
    key: Key,
    /// How many solutions of the parts set aside go with each one below.
    weight: f32,
    /// The open items outside the part being counted.
    outside: usize,
}

/// A node whose branches are being counted.
struct Level {
    base: Base,
    branch: Branch,
    /// Where the total will be cached.
    label: Key,
    first_step: u64,
    /// The solutions of the parts set aside here, and the nodes spent here.
    own: Tally,
    below: Tally,
}

impl<'a> Counter<'a> {
    pub fn new(problem: &Problem, keys: &'a Keys, cache: &'a Cache) -> Self {
        Self { keys, cache, parts: PartFinder::new(problem), nodes_stood_for: 0.0, partial: Count::ZERO }
    }

    /// Counts the solutions below a state that has settled as open. A halt leaves it anywhere below.
    pub fn count(&mut self, state: &mut State, run: &mut Run) -> Flow<Count> {
        let scope = state.scope();
        let base = Base { mark: state.mark(), key: self.keys.of(state, &scope), weight: 1.0, outside: 0 };
        Ok(self.count_from(base, state, run)?.count)
    }

    fn count_from(&mut self, base: Base, state: &mut State, run: &mut Run) -> Flow<Tally> {
        let mut levels = Vec::new();
        let tally = self.walk(base, &mut levels, state, run).inspect_err(|_| {
            self.partial = levels.iter().rfold(Count::ZERO, |mut count, level: &Level| {
                count += &level.below.count;
                count *= &level.own.count;
                count
            });
        })?;
        state.undo(&base.mark);
        Ok(tally)
    }

    fn walk(&mut self, base: Base, levels: &mut Vec<Level>, state: &mut State, run: &mut Run) -> Flow<Tally> {
        let mut finished = match self.foresee(|| base.key, base.weight) {
            None => self.expand(base, levels, state, run)?,
            known => known,
        };
        while let Some(level) = levels.last_mut() {
            run.pace(STEPS_PER_LOOKUP)?;
            if let Some(tally) = finished.take() {
                level.below.count += &tally.count;
                level.below.size += tally.size;
            }
            if level.branch.advance(state) {
                let (base, keys) = (level.base, self.keys);
                let ahead = |option| self.foresee(|| keys.after(base.key, state, option), base.weight);
                finished = level.branch.option().and_then(ahead);
                match finished {
                    Some(_) => run.node(state.chosen.len()),
                    None => {
                        level.branch.enter(state, run);
                        finished = self.expand(base, levels, state, run)?;
                    }
                }
            } else if let Some(Level { label, first_step, own, mut below, .. }) = levels.pop() {
                below.count *= &own.count;
                below.size = own.size + approximate(&own.count) * below.size;
                self.cache.put(label, &below, run.steps() - first_step);
                finished = Some(below);
            }
        }
        Ok(finished.unwrap_or_default())
    }

    /// Looks a node up before going there, if the problem allows it.
    fn foresee(&mut self, key: impl FnOnce() -> Key, weight: f32) -> Option<Tally> {
        if self.keys.can_foresee() { self.recall(key(), weight) } else { None }
    }

    fn recall(&mut self, label: Key, weight: f32) -> Option<Tally> {
        self.cache.get(label).inspect(|tally| self.nodes_stood_for += weight * tally.size)
    }

    /// Settles a node just reached from `base`. Returns its tally, or pushes a level that will.
    fn expand(
        &mut self,
        base: Base,
        levels: &mut Vec<Level>,
        state: &mut State,
        run: &mut Run,
    ) -> Flow<Option<Tally>> {
        let key_now = |state: &State| self.keys.updated(base.key, state, &base.mark);
        let foreseen = self.keys.can_foresee().then(|| key_now(state));
        let (first_step, first_node) = (run.steps(), run.work.nodes);
        let position = state.settle(run)?;
        let mut own = Tally { count: Count::ONE, size: (run.work.nodes - first_node + 1) as f32 };
        self.nodes_stood_for += base.weight * own.size;
        if position == Status::Conflict {
            return Ok(Some(Tally { count: Count::ZERO, ..own }));
        }
        if state.open_items() == base.outside {
            return Ok(Some(own));
        }

        let (mut key, mut mark) = (key_now(state), state.mark());
        let label = foreseen.unwrap_or_else(|| self.keys.with_sums(key, state));
        if foreseen.is_none()
            && let Some(known) = self.recall(label, base.weight)
        {
            return Ok(Some(known));
        }
        own.count = self.set_parts_aside(base.weight, state, run)?;
        if own.count.is_zero() {
            self.cache.put(label, &own, run.steps() - first_step);
            return Ok(Some(own));
        }
        (key, mark) = (self.keys.updated(key, state, &mark), state.mark());
        let base = Base { mark, key, weight: base.weight * approximate(&own.count), ..base };
        levels.push(Level {
            base,
            branch: Branch::new(state),
            label,
            first_step,
            own,
            below: Tally::default(),
        });
        Ok(None)
    }

    /// Counts and closes all the parts but the largest, and returns the product of their counts.
    fn set_parts_aside(&mut self, weight: f32, state: &mut State, run: &mut Run) -> Flow<Count> {
        let mut counts = Vec::new();
        for part in self.parts.minor_parts(state, run.steps()) {
            let (key, outside) = (self.keys.of(state, &part), state.open_items() - part.len());
            state.enter_part(&part);
            let tally = self.count_from(Base { mark: state.mark(), key, weight, outside }, state, run);
            state.leave_part(&part);
            let count = tally?.count;
            if count.is_zero() {
                return Ok(count);
            }
            counts.push(count);
            state.close_part(&part);
        }
        Ok(Count::product(counts))
    }
}

fn approximate(count: &Count) -> f32 {
    count.to_u64().unwrap_or(u64::MAX) as f32
}
