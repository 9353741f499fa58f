//! Questions about a problem with [copies](Copies) of options, from the solutions that have only the originals.

use itertools::Itertools;

use super::Parts;
use super::asking::{Reply, ask, is_finished, pose};
use crate::count::Count;
use crate::engine::{Flow, Technique, Visitor};
use crate::presolve::{Copies, Dial, Part};
use crate::problem::OptionId;
use crate::scramble::scramble;
use crate::solver::context::Context;
use crate::solver::plan::Method;
use crate::solver::questions::Question;
use crate::solver::report::Findings;
use crate::solver::watch::{CostStanding, Watcher};
use crate::solver::{Report, Settings, sample};

/// It is worth asking anew if at least one option in so many is a copy.
const OPTIONS_PER_COPY: usize = 16;
/// Weighing the solutions one by one is worth it if there are no more than so many for each node that counting them took.
const SOLUTIONS_PER_NODE: u64 = 4;
/// A count that was cut by more symmetries than this says little about a visit.
const LARGE_GROUP: u64 = 64;
/// A sample keeps all the solutions that it weighs.
const MOST_OPTIONS_TO_DRAW_FROM: u64 = 1 << 20;

pub struct Merged {
    /// One case of one part.
    whole: Parts,
    copies: Copies,
    /// The originals of that part.
    kept: Part,
}

impl Merged {
    pub fn of(whole: Parts) -> Option<Self> {
        let problem = &whole.part(0).problem;
        let costs =
            problem.has_costs().then(|| problem.options().map(|option| problem.cost(option)).collect_vec());
        let copies = Copies::of(problem, costs.as_deref());
        let kept = problem.options().filter(|&option| copies.is_kept(option)).collect_vec();
        if OPTIONS_PER_COPY * (problem.options().len() - kept.len()) < problem.options().len() {
            return None;
        }
        let kept = Part::of_options(problem, kept, costs.as_deref());
        Some(Self { whole, copies, kept })
    }

    /// A solution of the root, from one of the kept options in the part's numbers and the place of each of its dials.
    fn turned(&self, solution: &[OptionId], dials: &[(Dial, usize)], places: &[usize]) -> Vec<OptionId> {
        let part = self.whole.part(0);
        let setting = |dial| dials.binary_search_by_key(&dial, |own| own.0).map_or(0, |dial| places[dial]);
        let turned = solution
            .iter()
            .map(|&option| part.options[self.copies.turned(option, &part.problem, &setting).index()]);
        turned.chain(self.whole.decomposition.cases[0].taken.iter().copied()).collect()
    }

    pub fn visit(
        &self,
        context: &mut Context,
        start: &[OptionId],
        watcher: Watcher,
        visitor: Visitor,
    ) -> Flow<Findings> {
        let (outer, signals) = (context.settings, context.signals);
        let base_cost = self.whole.cost_of(&self.whole.decomposition.cases[0]);
        let start = self.whole.part(0).lowered(start);
        let start =
            self.kept.lowered(&start.iter().map(|&option| self.copies.kept_for(option)).collect_vec());
        let lifted = |solution: &[OptionId]| self.turned(&self.kept.lifted(solution).collect_vec(), &[], &[]);
        let settings = Settings {
            effort: outer.effort,
            progress: outer.progress.filter(|_| self.whole.costs.is_none()),
            start: Some(&start),
            ..self.whole.settings(context)
        };
        let mut show_copies = |solution: &[OptionId]| {
            let solution = self.kept.lifted(solution).collect_vec();
            let dials = self.copies.dials(&solution, &self.whole.part(0).problem);
            let mut places = vec![0; dials.len()];
            loop {
                signals.check()?;
                visitor(&self.turned(&solution, &dials, &places))?;
                let Some(next) = (0..dials.len()).find(|&place| places[place] + 1 < dials[place].1) else {
                    return Ok(());
                };
                places[..next].fill(0);
                places[next] += 1;
            }
        };
        let mut lift = |standing: &CostStanding| watcher(&standing.lifted(base_cost, &lifted));
        context.work.note(Technique::Copies);
        let reply = pose(
            context,
            &self.kept.problem,
            Question::Solutions,
            &settings,
            Some(&mut lift),
            Some(&mut show_copies),
        );
        reply.watcher_flow?;
        context.plan.adopt("merging", reply.report.plan);
        reply.visitor_flow?;
        Ok(reply.report.findings.lifted(base_cost, &lifted))
    }

    /// `None` if the solutions are too many to weigh. The frontier or the cache then does as well with the copies.
    pub fn answer(
        &self,
        context: &mut Context,
        question: Question,
        visitor: Visitor,
    ) -> Flow<Option<Findings>> {
        if let Some(weight) = self.copies.common_weight(&self.kept.options, &self.whole.part(0).problem) {
            return self.multiply(context, &weight, question, visitor).map(Some);
        }
        let settings = self.whole.settings(context);
        let (part, count) =
            (self.whole.part(0), ask(context, &self.kept.problem, Question::Count, &settings, None));
        if question == Question::Count && count.stop().is_some() {
            return Ok(Some(count.findings));
        }
        is_finished(&count.findings)?;
        let is_worth_weighing = match question {
            // The nodes depend on the threads and on the processor, and a sample must not.
            Question::Sample(_) => {
                *count.found()
                    <= (MOST_OPTIONS_TO_DRAW_FROM / self.kept.problem.longest_solution().max(1) as u64).into()
            }
            _ => {
                let is_cut = count.plan.cut.as_ref().is_some_and(|cut| cut.symmetries > LARGE_GROUP.into());
                let is_walked = count.plan.method == Method::BITS && !is_cut;
                let most = SOLUTIONS_PER_NODE * (1 + count.nodes());
                (is_walked || count.nodes() <= settings.tuning.quick_steps) && *count.found() <= most.into()
            }
        };
        if !is_worth_weighing && !count.found().is_zero() {
            return Ok(None);
        }
        context.work.note(Technique::Copies);
        context.plan.adopt("merging", count.plan);

        let (mut total, mut weighed) = (Count::ZERO, Vec::new());
        let mut with_option = vec![Count::ZERO; part.options.len()];
        let mut weigh = |solution: &[OptionId]| {
            let solution = self.kept.lifted(solution).collect_vec();
            let weight = self.copies.weight(&solution, &part.problem);
            total += &weight;
            match question {
                Question::Frequencies => {
                    solution.iter().for_each(|option| with_option[option.index()] += &weight)
                }
                Question::Sample(_) => weighed.push((solution, total.clone())),
                _ => {}
            }
            Ok(())
        };
        if !count.findings.found.is_zero() {
            let findings =
                ask(context, &self.kept.problem, Question::Solutions, &settings, Some(&mut weigh)).findings;
            if question == Question::Count {
                return Ok(Some(Findings { found: total.max(count.findings.found), ..findings }));
            }
            is_finished(&findings)?;
        }
        if let Question::Sample(draws) = question {
            self.draw(context, weighed, draws, visitor)?;
        }
        let by_option = (question == Question::Frequencies).then(|| self.frequencies(&with_option, &total));
        Ok(Some(Findings { by_option, ..Findings::total(total) }))
    }

    /// For originals whose solutions all have this weight.
    fn multiply(
        &self,
        context: &mut Context,
        weight: &Count,
        question: Question,
        visitor: Visitor,
    ) -> Flow<Findings> {
        let outer = context.settings;
        let settings = Settings {
            progress: outer.progress,
            seed: Some(scramble(outer.seed.unwrap_or(0))),
            ..self.whole.settings(context)
        };
        let mut draw = 0;
        let mut show = |solution: &[OptionId]| {
            draw += 1;
            let solution =
                self.turned_at_random(&self.kept.lifted(solution).collect_vec(), sample::stream(outer, draw));
            visitor(&solution)
        };
        let factor = if question == Question::Count { weight.clone() } else { Count::ONE };
        let Reply { report: Report { findings, plan, .. }, visitor_flow, .. } = context
            .progress
            .scaled(factor, || pose(context, &self.kept.problem, question, &settings, None, Some(&mut show)));
        context.work.note(Technique::CommonWeight);
        context.plan.adopt("merging", plan);
        visitor_flow?;
        let found = findings.found.times(weight);
        if question != Question::Count {
            is_finished(&findings)?;
        }
        let by_option = findings.by_option.as_ref().map(|own| {
            let mut with_option = vec![Count::ZERO; self.whole.part(0).options.len()];
            self.kept
                .options
                .iter()
                .zip(own)
                .for_each(|(option, own)| with_option[option.index()] = own.times(weight));
            self.frequencies(&with_option, &found)
        });
        Ok(Findings { found, by_option, ..findings })
    }

    fn turned_at_random(
        &self,
        solution: &[OptionId],
        mut stream: impl Iterator<Item = u64>,
    ) -> Vec<OptionId> {
        let dials = self.copies.dials(solution, &self.whole.part(0).problem);
        let setting =
            |dial: &(Dial, usize)| Count::from(dial.1 as u64).drawn_below(&mut stream).to_f64() as usize;
        self.turned(solution, &dials, &dials.iter().map(setting).collect_vec())
    }

    /// The solutions that have a kept option are shared evenly among its copies.
    fn frequencies(&self, with_option: &[Count], total: &Count) -> Vec<Count> {
        let (part, taken) = (self.whole.part(0), &self.whole.decomposition.cases[0].taken);
        let options = part.options.iter().chain(taken).max().map_or(0, |last| last.index() + 1);
        let mut frequencies = vec![Count::ZERO; options];
        for (own, option) in part.problem.options().zip(&part.options) {
            let kept = self.copies.kept_for(own);
            frequencies[option.index()] =
                with_option[kept.index()].divided_by(&self.copies.weight(&[kept], &part.problem));
        }
        taken.iter().for_each(|option| frequencies[option.index()] = total.clone());
        frequencies
    }

    /// Takes each solution of the kept options with the total of the weights up to it.
    fn draw(
        &self,
        context: &Context,
        weighed: Vec<(Vec<OptionId>, Count)>,
        draws: u64,
        visitor: Visitor,
    ) -> Flow {
        let (solutions, ends): (Vec<_>, Vec<_>) = weighed.into_iter().unzip();
        for draw in (0..draws).take_while(|_| !solutions.is_empty()) {
            let mut stream = sample::stream(context.settings, draw);
            let solution = &solutions[sample::place_drawn(&ends, &mut stream).0];
            context.signals.check()?;
            visitor(&self.turned_at_random(solution, stream))?;
        }
        Ok(())
    }
}
