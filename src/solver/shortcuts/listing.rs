//! Lists every way to combine the solutions of a case's parts, as an odometer does.
//!
//! A part is searched to its end only once those before it have been through all their combinations. Its solutions are
//! then remembered, or if they are too many, searched for again each time.

use itertools::Itertools;

use super::Parts;
use super::asking::{ask, is_finished, pose};
use super::screening::{Goal, Known, Screening};
use crate::engine::{Flow, Halt, Technique, Visitor};
use crate::presolve::Case;
use crate::problem::OptionId;
use crate::solver::context::Context;
use crate::solver::questions::Question;
use crate::solver::report::Findings;
use crate::solver::{Effort, Settings};
use crate::sorting::InOrder;

/// What a remembered solution takes besides its options.
const BYTES_PER_SOLUTION: usize = 48;
/// Reading the clock takes longer than showing a solution, so it is done once for so many options shown.
const OPTIONS_BETWEEN_CHECKS: usize = 1 << 12;

pub fn visit(context: &mut Context, parts: &Parts, visitor: Visitor) -> Flow<Findings> {
    let is_exhaustive = context.settings.effort == Effort::Exhaustive;
    let mut screening = Screening::new(parts, context.settings);
    screening.wants_second = true;
    let (signals, mut unchecked) = (context.signals, 0);
    let visitor: Visitor = &mut |solution| {
        unchecked += 8 + solution.len();
        if unchecked > OPTIONS_BETWEEN_CHECKS {
            unchecked = 0;
            signals.check()?;
        }
        visitor(solution)
    };
    loop {
        if !screening.reach(context, Goal::OneCase)? {
            return Ok(Findings::of_visit(false));
        }
        let Some(place) = screening.cases.iter().position(|case| screening.is_solvable(case)) else {
            return Ok(Findings::default());
        };
        let case = screening.cases.remove(place);
        let mut odometer = Odometer::new(parts, case, &screening.known, context.settings.memory / 4);
        if is_exhaustive {
            let is_watched = context.settings.progress.is_some() && parts.decomposition.cases.len() == 1;
            let share = if is_watched { odometer.share_of_one(context)? } else { None };
            odometer.is_watched = is_watched && share.is_none() && odometer.wheels.len() == 1;
            let progress = context.progress;
            odometer.show_all(context, &mut |solution| {
                if let Some(share) = share {
                    progress.advance(share);
                }
                visitor(solution)
            })?;
            continue;
        }
        odometer.show_known(visitor)?;
        if !screening.cases.is_empty() || odometer.wheels.iter().any(|wheel| !wheel.is_complete) {
            return Ok(Findings::of_visit(false));
        }
    }
}

/// A part that may have several solutions. They are in the options of the whole.
struct Wheel {
    part: usize,
    solutions: Vec<Vec<OptionId>>,
    /// Whether those are all.
    is_complete: bool,
}

struct Odometer<'a> {
    parts: &'a Parts,
    /// The options of every solution.
    fixed: Vec<OptionId>,
    /// The first turns fastest.
    wheels: Vec<Wheel>,
    /// What is left for remembering solutions.
    bytes: usize,
    /// Whether the search of its only wheel tells how far the listing has come.
    is_watched: bool,
}

impl<'a> Odometer<'a> {
    fn new(parts: &'a Parts, case: &Case, known: &[Known], bytes: usize) -> Self {
        let wheel = |&part: &usize| Wheel {
            part,
            solutions: known[part]
                .solutions
                .iter()
                .map(|own| parts.part(part).lifted(own).collect())
                .collect(),
            is_complete: known[part].is_exhausted,
        };
        // A part whose second solution is hard to find should not hold up the others.
        let wheels = case.parts.iter().map(wheel).in_order_by(|wheel| wheel.solutions.len() == 1);
        let (settled, wheels): (Vec<_>, _) =
            wheels.partition(|wheel| wheel.is_complete && wheel.solutions.len() == 1);
        let fixed =
            case.taken.iter().chain(settled.iter().flat_map(|wheel| &wheel.solutions[0])).copied().collect();
        Self { parts, fixed, wheels, bytes, is_watched: false }
    }

    /// The share of the listing that each solution is, if a quick try counts every wheel.
    fn share_of_one(&self, context: &mut Context) -> Flow<Option<f64>> {
        let settings = Settings { effort: Effort::Bounded(0), ..self.parts.settings(context) };
        let mut share = 1.0;
        for wheel in &self.wheels {
            let findings =
                ask(context, &self.parts.part(wheel.part).problem, Question::Count, &settings, None).findings;
            if !is_finished(&findings)? {
                return Ok(None);
            }
            share /= findings.found.to_f64();
        }
        Ok(Some(share))
    }

    /// The fixed options, and the first solution of each wheel from this one on.
    fn at_rest_from(&self, wheel: usize) -> Vec<OptionId> {
        self.fixed
            .iter()
            .chain(self.wheels[wheel..].iter().flat_map(|wheel| &wheel.solutions[0]))
            .copied()
            .collect()
    }

    fn show_known(&self, visitor: Visitor) -> Flow {
        visitor(&self.at_rest_from(0))?;
        let second = self.wheels.first().and_then(|wheel| wheel.solutions.get(1));
        second.map_or(Ok(()), |second| visitor(&[&self.at_rest_from(1), &second[..]].concat()))
    }

    fn show_all(&mut self, context: &mut Context, visitor: Visitor) -> Flow {
        visitor(&self.at_rest_from(0))?;
        for place in 0..self.wheels.len() {
            // Very many wheels may have no second solution, and those must take no time.
            let mut chosen = None;
            let (mut remembered, mut bytes, mut is_first) = (Some(Vec::new()), self.bytes, true);
            self.turn(context, place, &mut |context, solution| {
                bytes = bytes.saturating_sub(BYTES_PER_SOLUTION + size_of_val(solution));
                remembered = remembered.take().filter(|_| bytes > 0);
                if let Some(remembered) = &mut remembered {
                    remembered.push(solution.to_vec());
                }
                // With the first, every combination has been shown already.
                if std::mem::take(&mut is_first) {
                    return Ok(());
                }
                let chosen = chosen.get_or_insert_with(|| self.at_rest_from(place + 1));
                self.show_with(context, place, solution, chosen, visitor)
            })?;
            match remembered {
                Some(solutions) => {
                    self.wheels[place] = Wheel { solutions, is_complete: true, ..self.wheels[place] };
                    self.bytes = bytes;
                }
                None => context.work.note(Technique::Relisting),
            }
        }
        Ok(())
    }

    /// Shows `chosen` and `more` with every combination of so many of the first wheels. It recurses only for those
    /// with several solutions, and no listing gets through 64 of them.
    fn show_with(
        &self,
        context: &mut Context,
        wheels: usize,
        more: &[OptionId],
        chosen: &mut Vec<OptionId>,
        visitor: Visitor,
    ) -> Flow {
        let length = chosen.len();
        chosen.extend(more);
        let mut left = wheels;
        while let Some(Wheel { solutions, is_complete: true, .. }) = self.wheels[..left].last()
            && let [only] = &solutions[..]
        {
            chosen.extend(only);
            left -= 1;
        }
        match left.checked_sub(1) {
            None => visitor(chosen)?,
            Some(next) => self.turn(context, next, &mut |context, solution| {
                self.show_with(context, next, solution, chosen, visitor)
            })?,
        }
        chosen.truncate(length);
        Ok(())
    }

    /// Shows `visitor` each solution of a wheel, the known ones first.
    fn turn(
        &self,
        context: &mut Context,
        place: usize,
        visitor: &mut dyn FnMut(&mut Context, &[OptionId]) -> Flow,
    ) -> Flow {
        let Wheel { part, ref solutions, is_complete } = self.wheels[place];
        solutions.iter().try_for_each(|solution| visitor(context, solution))?;
        if is_complete {
            return Ok(());
        }
        let (own, mut inner) = (self.parts.part(part), context.apart());
        let mut show_if_new = |solution: &[OptionId]| {
            let solution = own.lifted(solution).collect_vec();
            if solutions.contains(&solution) {
                return Ok(());
            }
            visitor(&mut inner, &solution)
        };
        let settings = Settings {
            progress: context.settings.progress.filter(|_| self.is_watched),
            ..self.parts.settings(context)
        };
        let reply = pose(context, &own.problem, Question::Solutions, &settings, None, Some(&mut show_if_new));
        let findings = self.parts.findings_of(context, reply.report);
        context.work.absorb(&inner.work);
        if is_finished(&findings)? { Ok(()) } else { reply.visitor_flow.and(Err(Halt::Enough)) }
    }
}
