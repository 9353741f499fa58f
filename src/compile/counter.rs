//! The caching search. It recurses only into components of at most half the size, so at most 24 deep.

use super::cache::{Cache, Subtree};
use super::components::{Component, ComponentFinder};
use super::fingerprint::{Key, Keys};
use crate::count::Count;
use crate::engine::sparse::{Mark, State, Status};
use crate::engine::tree::{Explorer, explore};
use crate::engine::{Flow, Run, Technique};
use crate::problem::{ItemId, OptionId, Problem};

const STEPS_PER_LOOKUP: u64 = 24;

/// What the counters of one search share.
#[derive(Debug)]
pub struct Memory {
    keys: Keys,
    cache: Cache,
}

impl Memory {
    pub fn new(problem: &Problem, bytes: usize) -> Self {
        Self { keys: Keys::new(problem), cache: Cache::new(bytes) }
    }
}

/// One thread's counter.
pub struct Counter<'a> {
    memory: &'a Memory,
    components: ComponentFinder,
    /// The nodes that a plain search would have spent on what has been counted so far.
    pub nodes_stood_for: f32,
}

/// A node from which others are reached.
#[derive(Clone, Copy)]
struct Base {
    mark: Mark,
    key: Key,
    /// How many solutions of the components set aside go with each one below.
    weight: f32,
}

/// A fork whose branches are being counted.
struct Level {
    base: Base,
    /// Where the total will be cached.
    label: Key,
    first_step: u64,
    /// The solutions of the components set aside here, and the nodes spent here.
    own: Subtree,
    below: Subtree,
}

/// The count of one component.
struct Walk<'c, 'a> {
    counter: &'c mut Counter<'a>,
    /// The first level stands above the root, and collects the total.
    levels: Vec<Level>,
    /// The open items outside the component.
    outside: usize,
    /// Of the node being entered: its key if that is known before propagating, and the work until then.
    foreseen: Option<Key>,
    first_step: u64,
    first_node: u64,
}

impl<'a> Counter<'a> {
    pub fn new(problem: &Problem, memory: &'a Memory) -> Self {
        Self { memory, components: ComponentFinder::new(problem), nodes_stood_for: 0.0 }
    }

    /// Counts the solutions below a state that has propagated as open. A halt leaves it anywhere below.
    ///
    /// An option that was ruled out by choice, here or for any counter of the same memory, must cover an
    /// item that is closed by now: a fingerprint may take the open items to imply the live options.
    pub fn count(&mut self, state: &mut State, run: &mut Run) -> Flow<Count> {
        let items = state.open_items();
        self.count_component(&items, 1.0, state, run)
    }

    fn count_component(
        &mut self,
        items: &[ItemId],
        weight: f32,
        state: &mut State,
        run: &mut Run,
    ) -> Flow<Count> {
        let (trail, keys) = (&state.trail, &self.memory.keys);
        let base = Base { mark: trail.mark(), key: keys.of(trail, items), weight };
        let foreseen = keys.can_foresee().then_some(base.key);
        if let Some(known) = foreseen.and_then(|key| self.recall(key, weight, run)) {
            return Ok(known.count);
        }
        let (first_step, first_node, outside) =
            (run.steps(), run.work.nodes, trail.open_count() - items.len());
        let top = Level { base, label: 0, first_step, own: Subtree::default(), below: Subtree::default() };
        let mut walk = Walk { counter: self, levels: vec![top], outside, foreseen, first_step, first_node };
        explore(&mut walk, state, run)?;
        state.undo(&base.mark);
        Ok(walk.levels.swap_remove(0).below.count)
    }

    fn recall(&mut self, label: Key, weight: f32, run: &mut Run) -> Option<Subtree> {
        let known = self.memory.cache.get(label)?;
        run.work.note(Technique::CacheHit);
        self.nodes_stood_for += weight * known.size;
        Some(known)
    }

    /// Counts and closes all the components but the largest, and returns the product of their counts.
    fn set_components_aside(&mut self, weight: f32, state: &mut State, run: &mut Run) -> Flow<Count> {
        let mut counts = Vec::new();
        for Component { open, items } in self.components.all_but_largest(state, run.steps()) {
            run.work.note(Technique::Components);
            state.sums.as_ref().inspect(|_| run.work.note(Technique::SummedComponents));
            state.branching.focus(&open, &mut state.trail);
            let count = self.count_component(&open, weight, state, run);
            state.branching.release(&open, &mut state.trail);
            match count? {
                count if count.is_zero() => return Ok(count),
                count => counts.push(count),
            }
            state.set_aside(&open, &items);
        }
        Ok(Count::product(counts))
    }
}

impl Walk<'_, '_> {
    fn level(&mut self) -> &mut Level {
        self.levels.last_mut().expect("the first level stays")
    }

    /// Adds a finished branch to its fork. False, since there is nothing more to explore in it.
    fn finish(&mut self, branch: &Subtree) -> bool {
        let below = &mut self.level().below;
        below.count += &branch.count;
        below.size += branch.size;
        false
    }
}

impl Explorer for Walk<'_, '_> {
    fn meet(&mut self, status: Status, state: &mut State, run: &mut Run) -> Flow<bool> {
        let (base, Memory { keys, cache }, first_step) =
            (self.level().base, self.counter.memory, self.first_step);
        let mut own = Subtree { count: Count::ONE, size: (run.work.nodes - self.first_node).max(1) as f32 };
        self.counter.nodes_stood_for += base.weight * own.size;
        if status == Status::Conflict {
            return Ok(self.finish(&Subtree { count: Count::ZERO, ..own }));
        }
        if state.trail.open_count() == self.outside {
            return Ok(self.finish(&own));
        }

        let (key, mark) = (keys.updated(base.key, &state.trail, &base.mark), state.trail.mark());
        let label = self.foreseen.unwrap_or_else(|| keys.with_sums(key, state));
        if self.foreseen.is_none()
            && let Some(known) = self.counter.recall(label, base.weight, run)
        {
            return Ok(self.finish(&known));
        }
        own.count = self.counter.set_components_aside(base.weight, state, run)?;
        if own.count.is_zero() {
            cache.put(label, &own, run.steps() - first_step);
            return Ok(self.finish(&own));
        }
        let base = Base {
            mark: state.trail.mark(),
            key: keys.updated(key, &state.trail, &mark),
            weight: base.weight * approximate(&own.count),
        };
        self.levels.push(Level { base, label, first_step, own, below: Subtree::default() });
        Ok(true)
    }

    /// Looks a node up before going there, if the problem allows it.
    fn enters(&mut self, option: Option<OptionId>, state: &State, run: &mut Run) -> Flow<bool> {
        run.pace(STEPS_PER_LOOKUP)?;
        let (Base { key, weight, .. }, keys) = (self.level().base, &self.counter.memory.keys);
        self.foreseen =
            option.filter(|_| keys.can_foresee()).map(|option| keys.after(key, &state.trail, option));
        (self.first_step, self.first_node) = (run.steps(), run.work.nodes);
        let Some(known) = self.foreseen.and_then(|key| self.counter.recall(key, weight, run)) else {
            return Ok(true);
        };
        run.node(state.trail.chosen.len());
        Ok(self.finish(&known))
    }

    fn leave(&mut self, run: &Run) {
        let Some(Level { label, first_step, own, mut below, .. }) = self.levels.pop() else { return };
        below.count *= &own.count;
        below.size = own.size + approximate(&own.count) * below.size;
        self.counter.memory.cache.put(label, &below, run.steps() - first_step);
        self.finish(&below);
    }
}

fn approximate(count: &Count) -> f32 {
    count.to_u64().unwrap_or(u64::MAX) as f32
}
