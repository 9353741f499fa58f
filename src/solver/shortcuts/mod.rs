//! What is certain to make a question easier: asking it of each independent part, or of one copy of each option.
//!
//! A shortcut is looked for once a short try has not settled the question. The smaller questions look for their own.

mod asking;
mod cheapest;
mod counts;
mod listing;
mod merged;
mod screening;

pub use asking::{ask, visit_watched};
use merged::Merged;

use super::context::Context;
use super::plan::{Extent, Method, Prospects};
use super::questions::Question;
use super::report::Findings;
use super::root::Root;
use super::watch::Watcher;
use super::{Effort, Engine, Report, Settings};
use crate::count::Count;
use crate::engine::sparse::{State, Status};
use crate::engine::{Flow, Run, Technique, Visitor};
use crate::presolve::{Case, Decomposition, Part};
use crate::problem::{OptionId, Problem};

/// A single part is a shortcut if it has no more than this share of the entries.
const SHRUNK: f64 = 0.75;
/// A search takes so many passes over the matrix before it looks for a separator, which takes about a hundred.
const PASSES_BEFORE_SEPARATING: u64 = 1024;
/// A count looks for one at once, but only if it is expected to take this many times as long as a search would wait.
const LONG_COUNT: f64 = 16.0;

pub enum Shortcut {
    Parts(Parts),
    Merged(Box<Merged>),
}

/// Solutions are in the options of the root that it was made of.
pub struct Parts {
    decomposition: Decomposition,
    /// By option of the root, if they matter.
    costs: Option<Vec<i64>>,
    /// What every solution costs besides its options.
    base_cost: i64,
    /// How many times as large each part may become, if it is split into cases in turn.
    growth: f64,
}

impl Shortcut {
    /// One that needs no decision, and so costs next to nothing to find. The root must be open.
    pub fn certain(context: &mut Context, root: &Root, is_priced: bool) -> Option<Self> {
        let Settings { engine, tuning, growth, .. } = *context.settings;
        if engine != Engine::Auto || !tuning.takes_shortcuts {
            return None;
        }
        let (costs, base_cost) = costs(root, is_priced);
        let decomposition = Decomposition::of(&root.state, costs.as_deref());
        let is_simpler =
            !matches!(&decomposition.parts[..], [part] if !is_simpler(&part.problem, &root.state));
        let parts = Parts { decomposition, costs, base_cost, growth };
        if is_simpler {
            Some(Self::Parts(parts))
        } else {
            Merged::of(parts).map(|merged| Self::Merged(Box::new(merged)))
        }
    }

    /// The steps that a question should have taken, or be expected to take, before it looks for a separator.
    pub fn steps_before_separating(root: &Root, &Settings { tuning, .. }: &Settings) -> u64 {
        let pass = tuning.turn_steps_per_entry * root.problem().entry_count() as u64;
        tuning.steps_before_separating + PASSES_BEFORE_SEPARATING * pass
    }

    /// One that takes a few decisions. If the problem was easy after all, that multiplies the work by a small factor.
    pub fn by_separator(context: &mut Context, root: &Root, is_priced: bool) -> Flow<Option<Self>> {
        let Settings { engine, tuning, growth, .. } = *context.settings;
        if engine != Engine::Auto || !tuning.takes_shortcuts {
            return Ok(None);
        }
        let (costs, base_cost) = costs(root, is_priced);
        let found =
            context.run(|_, run| Decomposition::by_separator(&root.state, costs.as_deref(), growth, run))?;
        Ok(found.map(|decomposition| {
            let used = (decomposition.size() as f64 / root.problem().entry_count() as f64).max(1.0);
            Self::Parts(Parts { decomposition, costs, base_cost, growth: growth / used })
        }))
    }

    /// Shows every solution, for a shortcut without costs.
    pub fn visit(&self, context: &mut Context, visitor: Visitor) -> Flow<Findings> {
        match self {
            Self::Parts(parts) => listing::visit(parts.begin(context), parts, visitor),
            Self::Merged(merged) => merged.visit(context, &[], &mut |_| Ok(()), visitor),
        }
    }

    /// The same for one with costs. All are in the options of the root, and `start` may be only a part of a solution.
    pub fn visit_by_cost(
        &self,
        context: &mut Context,
        start: &[OptionId],
        watcher: Watcher,
        visitor: Visitor,
    ) -> Flow<Findings> {
        match self {
            Self::Parts(parts) => cheapest::visit(parts.begin(context), parts, start, watcher, visitor),
            Self::Merged(merged) => merged.visit(context, start, watcher, visitor),
        }
    }

    /// Answers a count, frequencies or a sample. `None` if that turns out to be no shorter this way.
    fn answer(&self, context: &mut Context, question: Question, visitor: Visitor) -> Flow<Option<Findings>> {
        // There is no telling how far it has come, until one smaller question is all that is left.
        context.progress.set(Count::ZERO, None);
        match self {
            Self::Parts(parts) => counts::answer(parts.begin(context), parts, question, visitor).map(Some),
            Self::Merged(merged) => merged.answer(context, question, visitor),
        }
    }
}

/// Answers a count, frequencies or a sample by a shortcut, if there is one. Frequencies are by option of the root, and
/// may leave off zeros at the end.
pub fn answer(
    context: &mut Context,
    root: &mut Root,
    question: Question,
    visitor: Visitor,
) -> Flow<Option<Findings>> {
    if root.status != Status::Open || context.settings.engine != Engine::Auto {
        return Ok(None);
    }
    if let Some(shortcut) = Shortcut::certain(context, root, false)
        && let Some(findings) = shortcut.answer(context, question, visitor)?
    {
        return Ok(Some(findings));
    }
    let long = LONG_COUNT * Shortcut::steps_before_separating(root, context.settings) as f64;
    let extent = Run::new(context.signals, None).unlimited(|run| Extent::of(&mut root.state.clone(), run))?;
    if extent.steps < long || Prospects::of(&mut root.state, extent, context.settings.tuning).steps() < long {
        return Ok(None);
    }
    Shortcut::by_separator(context, root, false)?
        .map_or(Ok(None), |shortcut| shortcut.answer(context, question, visitor))
}

/// Whether it is worth asking anew about a part that is all that is left below a state.
fn is_simpler(part: &Problem, State { trail, sums, .. }: &State) -> bool {
    let whole = trail.index.problem;
    let live_entries: usize = trail.live_options().map(|option| whole.entries(option).len()).sum();
    // Each of these keeps the fastest searches out.
    let features: [fn(&Problem) -> bool; 3] =
        [Problem::has_bounds, Problem::has_colours, |problem| problem.secondary_items().next().is_some()];
    part.entry_count() as f64 <= SHRUNK * live_entries as f64
        || part.sums().len() < sums.as_ref().map_or(0, |sums| sums.unsettled_count())
        || features.iter().any(|has| has(whole) && !has(part))
}

fn costs(root: &Root, is_priced: bool) -> (Option<Vec<i64>>, i64) {
    let (costs, base) = is_priced.then(|| root.presolved.costs()).unzip();
    (costs, base.unwrap_or(0))
}

impl Parts {
    fn begin<'c, 'a>(&self, context: &'c mut Context<'a>) -> &'c mut Context<'a> {
        let Decomposition { cases, parts } = &self.decomposition;
        context.work.note(Technique::Parts);
        context.plan.method = Method::Parts { parts: parts.len(), cases: cases.len() };
        context
    }

    fn part(&self, number: usize) -> &Part {
        &self.decomposition.parts[number]
    }

    /// What each solution of a case costs besides those of its parts.
    fn cost_of(&self, case: &Case) -> i64 {
        let costs = self.costs.iter().flat_map(|costs| case.taken.iter().map(|option| costs[option.index()]));
        self.base_cost + costs.sum::<i64>()
    }

    /// The settings for a question about one part.
    fn settings<'a>(&self, context: &Context<'a>) -> Settings<'a> {
        Settings { growth: self.growth, seed: None, effort: Effort::Exhaustive, ..context.inner_settings() }
    }

    fn ask(
        &self,
        context: &mut Context,
        part: usize,
        question: Question,
        settings: &Settings,
        visitor: Option<Visitor>,
    ) -> Findings {
        let report = ask(context, &self.part(part).problem, question, settings, visitor);
        self.findings_of(context, report)
    }

    /// If there is only one part, the plan goes on with the plan of its report.
    fn findings_of(&self, context: &mut Context, report: Report) -> Findings {
        if self.decomposition.parts.len() == 1 {
            context.plan.adopt("simplification", report.plan);
        }
        report.findings
    }
}
