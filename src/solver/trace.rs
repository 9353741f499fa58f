//! The public way to follow an engine step by step.

use std::iter::FusedIterator;

use crate::engine::links::Links;
use crate::engine::trace::{Recorder, Step};
use crate::engine::{Run, Signals, backtrack};
use crate::problem::Problem;

/// The first stretch is short, so that the first step comes at once. Each costs a walk from the root.
const FIRST_STRETCH: usize = 16;
const LONGEST_STRETCH: usize = 4096;

/// Every [`Step`] that an engine takes through all the solutions of a problem, whatever they cost.
///
/// It runs the engine itself, on the calling thread and a little ahead, so the nodes are those of a count on one
/// thread. A step can take time in proportion to the whole matrix, so this is for problems of a size to look at.
/// The order of the steps may change between releases.
///
/// ```
/// use gavotte::{Problem, Step, Trace};
///
/// let problem: Problem = "A B \n A \n A B".parse()?;
/// let mut trace = Trace::links(problem.clone());
/// let Some(Step::Choose { item, options, .. }) = trace.next() else { panic!("it starts with a choice") };
/// assert_eq!((problem.item_name(item), options.len()), ("B", 1));
/// assert!(matches!(trace.next(), Some(Step::Take { removed, .. }) if removed.len() == 1));
/// assert_eq!(trace.next(), Some(Step::Solution));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a trace does nothing until it is asked for steps"]
pub struct Trace {
    problem: Problem,
    has_links: bool,
    recorder: Recorder,
    longest_stretch: usize,
    is_exhausted: bool,
}

impl Trace {
    /// The steps of [`Engine::Links`](crate::Engine::Links).
    pub fn links(problem: Problem) -> Self {
        Self { has_links: true, ..Self::backtrack(problem) }
    }

    /// The steps of [`Engine::Backtrack`](crate::Engine::Backtrack).
    pub fn backtrack(problem: Problem) -> Self {
        let recorder = Recorder::default();
        Self { problem, has_links: false, recorder, longest_stretch: LONGEST_STRETCH, is_exhausted: false }
    }
}

impl Iterator for Trace {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        if self.recorder.steps.is_empty() && !self.is_exhausted {
            let (recorder, signals) = (&mut self.recorder, Signals::default());
            recorder.length = (2 * recorder.length).max(FIRST_STRETCH).min(self.longest_stretch);
            let run = &mut Run::new(&signals, None);
            let flow = match self.has_links {
                true => Links::new(&self.problem).record(recorder, run),
                false => backtrack::record(&self.problem, recorder, run),
            };
            self.is_exhausted = flow.is_ok();
        }
        self.recorder.steps.pop_front()
    }
}

impl FusedIterator for Trace {}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use itertools::Itertools;

    use super::*;
    use crate::problem::OptionId;
    use crate::solver::{Engine, Solver};
    use crate::testing::{Drawn, for_all, oracle, problems};

    /// Follows the steps as a watcher would, and gives the nodes and the solutions.
    fn replay(problem: &Problem, steps: &[Step], unlinks: bool) -> (u64, Vec<Vec<OptionId>>) {
        let (mut live, mut above) = (problem.usable_options().collect::<BTreeSet<_>>(), Vec::new());
        let (mut taken, mut offered, mut nodes, mut solutions) = (Vec::new(), Vec::new(), 0, Vec::new());
        for step in steps {
            match step {
                Step::Choose { item, options } => {
                    let covering = live.iter().filter(|&&option| problem.items_of(option).contains(item));
                    assert!(!unlinks || covering.eq(options));
                    offered.clone_from(options);
                }
                Step::Take { option, removed } => {
                    assert!(offered.contains(option));
                    above.push((live.clone(), offered.clone()));
                    assert!(removed.iter().chain([option]).all(|option| live.remove(option)));
                    taken.push(*option);
                    nodes += 1;
                }
                Step::Close { removed, .. } | Step::Filter { removed } => {
                    assert!(removed.iter().all(|option| live.remove(option)));
                }
                Step::BrokenSum => assert!(problem.has_sums()),
                Step::Solution => solutions.push(taken.iter().copied().sorted().collect()),
                Step::Undo { option } => {
                    assert_eq!(taken.pop(), Some(*option));
                    (live, offered) = above.pop().unwrap();
                }
            }
        }
        assert!(taken.is_empty());
        (nodes, solutions.into_iter().sorted().collect())
    }

    #[test]
    fn a_trace_is_the_engines_search_wherever_its_stretches_end() {
        let kinds = std::cell::RefCell::new(Vec::new());
        for_all(400, (problems(1..9, 0..24, 4), 1..6_usize), &[], |(Drawn(problem), stretch), _| {
            let Some(wanted) = oracle(&problem) else { return };
            for (engine, trace) in [
                (Engine::Links, Trace::links(problem.clone())),
                (Engine::Backtrack, Trace::backtrack(problem.clone())),
            ] {
                let report = Solver::new(&problem).engine(engine).threads(1).count();
                if report.nodes() > 1000 {
                    continue;
                }
                let steps = trace.clone().collect_vec();
                assert_eq!(steps, Trace { longest_stretch: stretch, ..trace }.collect_vec());
                assert_eq!(
                    replay(&problem, &steps, engine == Engine::Links),
                    (report.nodes(), wanted.clone())
                );
                kinds
                    .borrow_mut()
                    .extend(steps.iter().map(|step| (engine, std::mem::discriminant(step))).unique());
            }
        });
        assert_eq!(kinds.into_inner().into_iter().unique().count(), 7 + 6, "only links has a filter");
    }
}
