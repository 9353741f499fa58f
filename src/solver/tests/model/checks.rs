//! Asks one question, and holds the answer to the model.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use itertools::Itertools;

use super::problems::Subject;
use super::questions::{Ask, Mishap, Question};
use crate::engine::{Halt, Work};
use crate::solver::{Effort, Improvement, Settings};
use crate::{Assumptions, Count, LongCount, Merge, OptionId, Report, Shard, Solver, Stop};

type Solution = Vec<OptionId>;

/// Among more solutions than this, a test of evenness would need too many draws.
const MOST_FOR_EVENNESS: usize = 16;
const DRAWS_OF_EACH: usize = 30;

#[derive(Default)]
pub struct Outcome {
    pub work: Work,
    pub is_solvable: bool,
    pub is_stopped: bool,
}

struct Case<'a> {
    subject: &'a Subject,
    assumptions: &'a Assumptions,
    mishap: Option<Mishap>,
    interrupt: &'a AtomicBool,
    /// The solutions that keep the assumptions, sorted.
    model: Vec<&'a Solution>,
    outcome: Outcome,
}

pub fn check(subject: &Subject, solutions: &[Solution], question: &Question) -> Outcome {
    let &Question { mishap, threads, memory, seed, wants_proof, ref tuning, .. } = question;
    let assumptions = &question.assumptions(&subject.problem);
    let interrupt = &AtomicBool::new(mishap == Some(Mishap::InterruptAfter(0)));
    let time_limit = (mishap == Some(Mishap::NoTime)).then_some(Duration::ZERO);
    let settings = Settings { seed, time_limit, tuning, ..Settings::on_threads(threads) };
    let engine = question.engine(&subject.problem);
    let solver = settings.solver(&subject.problem).engine(engine).memory(memory).prove(wants_proof);
    let mut solver = solver.assuming(assumptions).interrupt_on(interrupt);

    let keeps = |solution: &&Solution| {
        assumptions.with.iter().all(|option| solution.contains(option))
            && !assumptions.without.iter().any(|option| solution.contains(option))
    };
    let model = solutions.iter().filter(keeps).collect_vec();
    let outcome = Outcome { is_solvable: !model.is_empty(), ..Outcome::default() };
    let mut case = Case { subject, assumptions, mishap, interrupt, model, outcome };
    match question.ask(&subject.problem, solutions.len()) {
        Ask::Count => case.counted(&solver.count()),
        Ask::First => case.first(&solver),
        Ask::List { limit, wanted } => {
            solver.settings.wanted = wanted;
            case.list(&solver, limit);
        }
        Ask::Steer { wanted, gap, start } => {
            let start = start.options(&subject.problem, solutions);
            let settings = Settings { start: start.as_deref(), gap, ..solver.settings };
            case.steer(&settings.wanting(wanted).solver(&subject.problem));
        }
        Ask::Uniqueness => {
            solver.settings.effort = Effort::UniquenessCheck;
            case.uniqueness(&solver);
        }
        Ask::Frequencies => case.frequencies(&solver),
        Ask::Sample => case.sample(&solver),
        Ask::CountClasses => case.count_classes(&solver.distinct(true)),
        Ask::ListClasses => case.list_classes(&solver.distinct(true)),
        Ask::Shards(shards) => case.shards(&solver, shards),
    }
    case.outcome
}

fn count(number: usize) -> Count {
    Count::from(number as u64)
}

impl Case<'_> {
    /// Checks what any report says, and gives whether a mishap stopped it.
    fn note(&mut self, report: &Report) -> bool {
        self.outcome.work.absorb(report.work());
        if let Some(proof) = report.proof() {
            assert!(self.model.is_empty(), "there is a solution, and a proof that there is none");
            assert_eq!(self.subject.problem.check_proof(proof), Ok(()));
            assert_eq!(proof.assumptions(), self.assumptions);
        }
        report
            .stop()
            .filter(|&stop| !matches!(stop, Stop::Visitor | Stop::Gap))
            .inspect(|&stop| self.note_stop(stop))
            .is_some()
    }

    fn note_stop(&mut self, stop: Stop) {
        let cause = self
            .mishap
            .map(|mishap| if mishap == Mishap::NoTime { Stop::TimeLimit } else { Stop::Interrupt });
        assert_eq!(Some(stop), cause, "the reason for the stop");
        self.outcome.is_stopped = true;
    }

    fn counted(&mut self, report: &Report) {
        if self.note(report) {
            assert!(report.found() <= &count(self.model.len()), "a partial count is a lower bound");
        } else {
            assert_eq!(report.total(), Some(&count(self.model.len())));
        }
    }

    fn assert_solution(&self, options: &[OptionId]) {
        assert!(
            self.model.binary_search_by(|own| own[..].cmp(options)).is_ok(),
            "{options:?} is no solution"
        );
    }

    fn cost(&self, solution: &[OptionId]) -> i64 {
        self.subject.problem.cost_of(solution)
    }

    /// A visitor that checks and collects up to `limit` solutions, and lets the mishap happen.
    fn collector(
        &self,
        shown: &mut Vec<Solution>,
        limit: usize,
    ) -> impl FnMut(&[OptionId]) -> ControlFlow<()> {
        move |options| {
            self.assert_solution(options);
            assert!(shown.len() < limit, "the visitor had broken off");
            shown.push(options.to_vec());
            self.interrupt.fetch_or(self.mishap == Some(Mishap::InterruptAfter(shown.len())), Relaxed);
            if shown.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }
    }

    /// The solutions that a visit shows: none twice, the cheapest first, and in an order that threads do not change.
    fn visit(&mut self, solver: &Solver, limit: usize) -> (Vec<Solution>, Report) {
        let mut shown = Vec::new();
        let report = solver.for_each(self.collector(&mut shown, limit));
        assert!(shown.iter().all_unique(), "a solution was shown twice");
        assert!(shown.iter().map(|solution| self.cost(solution)).is_sorted(), "the order of the costs");
        assert_eq!(report.found(), &count(shown.len()));
        self.note(&report);
        if solver.settings.threads > 1 && self.mishap.is_none() {
            let mut alone = Vec::new();
            drop(solver.clone().threads(1).for_each(self.collector(&mut alone, limit)));
            assert_eq!(shown, alone, "the order on one thread");
        }
        (shown, report)
    }

    fn first(&mut self, solver: &Solver) {
        match solver.first() {
            Ok(first) => {
                first.iter().for_each(|solution| self.assert_solution(solution));
                let least = self.model.iter().map(|solution| self.cost(solution)).min();
                assert_eq!(first.map(|solution| self.cost(&solution)), least);
            }
            Err(stop) => self.note_stop(stop),
        }
    }

    fn list(&mut self, solver: &Solver, limit: usize) {
        let (shown, report) = self.visit(solver, limit);
        let costs = self.model.iter().map(|solution| self.cost(solution)).sorted().collect_vec();
        assert_eq!(shown.iter().map(|solution| self.cost(solution)).collect_vec(), costs[..shown.len()]);
        if self.outcome.is_stopped {
            report.best_so_far().for_each(|solution| self.assert_solution(solution));
            assert!(report.best_so_far().all(|best| !shown.iter().any(|solution| solution == best)));
            assert!(report.bound().zip(costs.get(shown.len())).is_none_or(|(bound, &next)| bound <= next));
        } else {
            assert_eq!(shown.len(), self.model.len().min(limit));
            assert_eq!(report.total().is_some(), self.model.len() < limit);
        }
    }

    /// The incumbents that a watcher hears of, the solutions that are proved, and the report.
    fn watch(&self, solver: &Solver) -> (Vec<Solution>, Vec<Solution>, Report) {
        let (mut heard, mut bounds, mut shown) = (Vec::new(), Vec::new(), Vec::new());
        let mut watcher = |improvement: Improvement| {
            match improvement {
                Improvement::Incumbent(options) => heard.push(options.to_vec()),
                Improvement::Bound(bound) => bounds.push(bound),
            }
            self.interrupt.fetch_or(self.mishap == Some(Mishap::InterruptAfter(heard.len())), Relaxed);
            Ok(())
        };
        let mut collect = self.collector(&mut shown, solver.settings.wanted as usize);
        let report = solver.for_each_watched(&mut watcher, &Default::default(), &mut |options| {
            collect(options).continue_value().ok_or(Halt::Enough)
        });
        drop(collect);
        heard.iter().for_each(|solution| self.assert_solution(solution));
        assert!(
            heard.iter().map(|solution| self.cost(solution)).is_sorted_by(|one, next| one > next),
            "no improvement"
        );
        assert!(bounds.is_sorted_by(|one, next| one < next), "a bound has not risen");
        assert!(
            self.model.iter().all(|solution| bounds.last() <= Some(&self.cost(solution))),
            "a false bound"
        );
        (heard, shown, report)
    }

    fn steer(&mut self, solver: &Solver) {
        let Settings { wanted, gap, start, threads, .. } = solver.settings;
        let (heard, shown, report) = self.watch(solver);
        let is_stopped = self.note(&report);
        let all = shown.iter().map(Vec::as_slice).chain(report.best_so_far()).collect_vec();
        all.iter().for_each(|solution| self.assert_solution(solution));
        assert!(all.iter().all_unique() && report.found() == &count(shown.len()));

        let costs = all.iter().map(|solution| self.cost(solution)).collect_vec();
        let least = self.model.iter().map(|solution| self.cost(solution)).sorted().collect_vec();
        assert!(costs.is_sorted() && costs[..shown.len()] == least[..shown.len()]);
        assert!(report.bound().zip(least.get(shown.len())).is_none_or(|(bound, &next)| bound <= next));
        assert!(
            heard.last().map(|best| self.cost(best)) == costs.first().copied(),
            "the last that was heard of"
        );
        if let Some(start) = start.filter(|start| self.model.iter().any(|solution| solution == start)) {
            assert_eq!(heard[0], start);
        }
        if is_stopped {
            return;
        }
        let wanted = least.len().min(wanted as usize);
        assert!(all.len() >= wanted && (gap > 0.0 || shown.len() == wanted));
        for &cost in &costs[shown.len()..wanted] {
            assert!((cost - report.bound().unwrap()) as f64 <= gap * cost.abs() as f64, "past the gap");
        }
        if threads > 1 && self.mishap.is_none() {
            let (heard_alone, shown_alone, _) = self.watch(&solver.clone().threads(1));
            assert_eq!((heard, shown), (heard_alone, shown_alone), "on one thread");
        }
    }

    fn uniqueness(&mut self, solver: &Solver) {
        let mut shown = Vec::new();
        let report = solver.for_each(self.collector(&mut shown, 2));
        if !self.note(&report) {
            assert_eq!(shown.is_empty(), self.model.is_empty(), "it may give up only after a solution");
        }
        assert!(report.total().is_none_or(|total| *total == count(self.model.len())));
    }

    fn frequencies(&mut self, solver: &Solver) {
        let report = solver.count_by_option();
        self.counted(&report);
        let mut uses = vec![0; self.subject.problem.options().len()];
        self.model.iter().copied().flatten().for_each(|option| uses[option.index()] += 1);
        let uses = uses.into_iter().map(count).collect_vec();
        assert_eq!(report.by_option(), report.total().map(|_| &uses[..]));
    }

    fn sample(&mut self, solver: &Solver) {
        let kinds = self.model.len();
        let draws = if kinds <= MOST_FOR_EVENNESS { DRAWS_OF_EACH * kinds.max(1) } else { 5 };
        let mut drawn = Vec::new();
        let report = solver.sample(draws as u64, self.collector(&mut drawn, usize::MAX));
        let found = if self.note(&report) { drawn.len() } else { kinds };
        assert_eq!(report.found(), &count(found));
        if self.mishap.is_some() {
            return;
        }
        assert_eq!(drawn.len(), if kinds == 0 { 0 } else { draws });
        if solver.settings.threads > 1 {
            let mut alone = Vec::new();
            drop(solver.clone().threads(1).sample(5, self.collector(&mut alone, usize::MAX)));
            assert_eq!(alone, drawn[..drawn.len().min(5)], "the first draws on one thread");
        }
        if kinds <= MOST_FOR_EVENNESS {
            // Pearson's test, with a margin that chance passes in about one case in 10^9.
            let (times, mean) = (drawn.iter().counts(), DRAWS_OF_EACH as f64);
            assert_eq!(times.len(), kinds, "a solution is never drawn");
            let spread: f64 = times.values().map(|&times| (times as f64 - mean).powi(2) / mean).sum();
            assert!(spread < kinds as f64 + 7.0 * (2.0 * kinds as f64).sqrt() + 35.0, "the draws are uneven");
        }
    }

    /// The class of each solution, where the model knows them.
    fn classes_of<'s>(
        &self,
        solutions: impl IntoIterator<Item = &'s Solution>,
    ) -> Option<Vec<Vec<Option<usize>>>> {
        let (_, class_of) = self.assumptions.is_empty().then(|| self.subject.classes())??;
        Some(solutions.into_iter().map(|solution| class_of(solution)).sorted().dedup().collect())
    }

    /// No class is empty, or larger than the group.
    fn assert_classes_fit(&self, report: &Report) {
        let (classes, solutions) = (report.total().unwrap(), count(self.model.len()));
        assert!(*classes <= solutions && solutions <= classes.times(report.symmetries().unwrap()));
    }

    fn count_classes(&mut self, solver: &Solver) {
        let report = solver.count();
        if self.note(&report) {
            return;
        }
        self.assert_classes_fit(&report);
        if let Some(classes) = self.classes_of(self.model.iter().copied()) {
            assert_eq!(report.total(), Some(&count(classes.len())));
            assert_eq!(report.symmetries().and_then(Count::to_u128), self.subject.classes().map(|own| own.0));
        }
    }

    fn list_classes(&mut self, solver: &Solver) {
        let (shown, report) = self.visit(solver, usize::MAX);
        if self.outcome.is_stopped {
            return;
        }
        self.assert_classes_fit(&report);
        // A visit keeps the costs, and so may have fewer symmetries than a count.
        assert_eq!(self.classes_of(&shown), self.classes_of(self.model.iter().copied()));
        if !self.subject.problem.has_costs() && self.mishap.is_none() {
            assert_eq!(solver.count().total(), report.total());
            assert!(self.classes_of(&shown).is_none_or(|classes| classes.len() == shown.len()));
        }
    }

    fn shards(&mut self, solver: &Solver, shards: u64) {
        let mut merge = Merge::new();
        for number in 1..=shards {
            let (report, record) =
                LongCount::new().shard(Shard::new(number, shards).unwrap()).run(solver).unwrap();
            self.outcome.work.absorb(report.work());
            report.stop().inspect(|&stop| self.note_stop(stop));
            // It may refuse an unfinished record here, or else when it is asked for the total.
            drop(merge.add("a job", &record.to_string()));
        }
        match merge.total() {
            Ok(total) => assert_eq!(total, count(self.model.len())),
            Err(error) => assert!(self.outcome.is_stopped, "{error}"),
        }
    }
}
