//! Counts, frequencies and samples from those of the parts.

use itertools::Itertools;

use super::Parts;
use super::asking::is_finished;
use super::screening::{Goal, Screening};
use crate::count::Count;
use crate::engine::{Flow, Visitor};
use crate::presolve::Case;
use crate::problem::OptionId;
use crate::scramble::noise;
use crate::solver::context::Context;
use crate::solver::questions::Question;
use crate::solver::report::Findings;
use crate::solver::{Effort, Settings, sample};
use crate::sorting::InOrder;

/// The solutions of each part, as far as they have been counted.
struct Counts<'a> {
    parts: &'a Parts,
    screening: Screening<'a>,
    /// A lower bound until it is exact.
    found: Vec<Count>,
    is_exact: Vec<bool>,
}

pub fn answer(context: &mut Context, parts: &Parts, question: Question, visitor: Visitor) -> Flow<Findings> {
    let number = parts.decomposition.parts.len();
    let screening = Screening::new(parts, context.settings);
    let mut counts =
        Counts { parts, screening, found: vec![Count::ZERO; number], is_exact: vec![false; number] };
    let counted = counts.count(context, question == Question::Count);
    let total = Findings::total(Count::sum(counts.of_cases().into_iter()));
    match (question, counted) {
        (Question::Count, Err(halt)) => Ok(Findings { stop: Some(halt.into()), ..total }),
        (_, Err(halt)) => Err(halt),
        (Question::Frequencies, _) => Ok(Findings { by_option: Some(counts.frequencies(context)?), ..total }),
        (Question::Sample(draws), _) if !total.found.is_zero() => {
            counts.draw(context, draws, visitor).map(|()| total)
        }
        _ => Ok(total),
    }
}

impl Counts<'_> {
    fn count(&mut self, context: &mut Context, is_watched: bool) -> Flow {
        let settings = self.parts.settings(context);
        for part in self.screening.undecided(&self.screening.cases) {
            if !self.screening.cases.is_empty() {
                self.count_part(context, part, &Settings { effort: Effort::Bounded(0), ..settings })?;
            }
        }
        self.screening.reach(context, Goal::AllButOnePart)?;
        // First the part that may have no solution, and then the small before the large.
        let order =
            |&part: &usize| (self.screening.known[part].is_solvable, self.parts.part(part).options.len());
        let left =
            (0..self.found.len()).filter(|&part| !self.is_exact[part]).in_order_by(order).collect_vec();
        for &part in &left {
            match self.screening.cases[..] {
                // All the other parts are counted, so this one tells how far the whole count has come.
                [case] if is_watched && left.last() == Some(&part) && case.parts.contains(&part) => {
                    let others = case
                        .parts
                        .iter()
                        .filter(|&&other| other != part)
                        .map(|&other| self.found[other].clone());
                    let watched = Settings { progress: context.settings.progress, ..settings };
                    context.progress.scaled(Count::product(others.collect()), || {
                        self.count_part(context, part, &watched)
                    })?;
                }
                ref cases if cases.iter().any(|case| case.parts.contains(&part)) => {
                    self.count_part(context, part, &settings)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn count_part(&mut self, context: &mut Context, part: usize, settings: &Settings) -> Flow {
        let findings = self.parts.ask(context, part, Question::Count, settings, None);
        self.screening.known[part].is_solvable |= !findings.found.is_zero();
        self.found[part] = findings.found.clone().max(self.found[part].clone());
        self.is_exact[part] = is_finished(&findings)?;
        if self.is_exact[part] && findings.found.is_zero() {
            self.screening.drop_cases_with(part);
        }
        Ok(())
    }

    /// For each case that is left.
    fn of_cases(&self) -> Vec<Count> {
        let least = |&part: &usize| {
            self.found[part].clone().max(u64::from(self.screening.known[part].is_solvable).into())
        };
        self.screening
            .cases
            .iter()
            .map(|case| Count::product(case.parts.iter().map(least).collect()))
            .collect()
    }

    /// By option of the root, up to the last that is in any solution.
    fn frequencies(&self, context: &mut Context) -> Flow<Vec<Count>> {
        let mut frequencies = Vec::new();
        let mut add = |option: OptionId, solutions: &Count| {
            frequencies.resize(frequencies.len().max(option.index() + 1), Count::ZERO);
            frequencies[option.index()] += solutions;
        };
        let mut with_part = vec![Count::ZERO; self.found.len()];
        for (case, solutions) in self.screening.cases.iter().zip(self.of_cases()) {
            case.taken.iter().for_each(|&option| add(option, &solutions));
            case.parts.iter().for_each(|&part| with_part[part] += &solutions);
        }
        for (part, solutions) in with_part.iter().enumerate().filter(|(_, solutions)| !solutions.is_zero()) {
            let findings =
                self.parts.ask(context, part, Question::Frequencies, &self.parts.settings(context), None);
            is_finished(&findings)?;
            let others = solutions.divided_by(&self.found[part]);
            for (&option, own) in
                self.parts.part(part).options.iter().zip(findings.by_option.iter().flatten())
            {
                add(option, &own.times(&others));
            }
        }
        Ok(frequencies)
    }

    /// Draws a case for each solution by its count, and then each of its parts by itself.
    fn draw(&self, context: &mut Context, draws: u64, visitor: Visitor) -> Flow {
        let (cases, ends) = (&self.screening.cases, sample::running_totals(self.of_cases().into_iter()));
        let length = |case: &&Case| {
            case.taken.len()
                + case
                    .parts
                    .iter()
                    .map(|&part| self.parts.part(part).problem.longest_solution())
                    .sum::<usize>()
        };
        let most = sample::draws_in_a_batch(context.settings, cases.iter().map(length).max().unwrap_or(0), 0);
        for batch in &(0..draws).chunks(most) {
            let (mut solutions, mut wanting) = (Vec::new(), vec![Vec::new(); self.found.len()]);
            let mut seed = None;
            for draw in batch {
                let mut stream = sample::stream(context.settings, draw);
                seed = seed.or(stream.next());
                let case = cases[sample::place_drawn(&ends, &mut stream).0];
                case.parts.iter().for_each(|&part| wanting[part].push(solutions.len()));
                solutions.push(case.taken.clone());
            }
            for (part, places) in wanting.iter().enumerate().filter(|(_, places)| !places.is_empty()) {
                let settings =
                    Settings { seed: seed.map(|seed| noise(seed, part)), ..self.parts.settings(context) };
                let (question, mut places) = (Question::Sample(places.len() as u64), places.iter());
                let mut hand_out = |drawn: &[OptionId]| {
                    let place = places.next().expect("there is a place for each draw");
                    solutions[*place].extend(self.parts.part(part).lifted(drawn));
                    Ok(())
                };
                is_finished(&self.parts.ask(context, part, question, &settings, Some(&mut hand_out)))?;
            }
            for solution in solutions {
                context.signals.check()?;
                visitor(&solution)?;
            }
        }
        Ok(())
    }
}
