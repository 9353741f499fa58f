//! A stored count of a problem with independent parts.
//!
//! Shards add up, and parts multiply. So only the hardest part is dealt to the shards. Each counts the others whole
//! first, and stores how far it has come with them as *asides*. Its own cubes and count still speak of the whole problem.

use super::Assignment;
use crate::count::Count;
use crate::engine::{Flow, Technique};
use crate::presolve::{Part, Presolved};
use crate::problem::Problem;
use crate::scramble::noise;
use crate::solver::context::Context;
use crate::solver::questions::Question;
use crate::solver::report::Findings;
use crate::solver::{Effort, Engine, Progress, Settings, shortcuts};
use crate::split::{Backlog, Shard, Snapshot, shards};

impl Assignment<'_> {
    pub(super) fn count_stored(self, context: &mut Context, problem: &Problem) -> Findings {
        match self.count_by_parts(context, problem).transpose() {
            Some(flow) => self.findings(flow),
            None => self.count_matrix(context, &Presolved::new(problem)),
        }
    }

    /// `None` if there is only one part, or if the count was begun without regard to the parts.
    fn count_by_parts(self, context: &mut Context, problem: &Problem) -> Flow<Option<Findings>> {
        if context.settings.engine != Engine::Auto {
            return Ok(None);
        }
        let Some((hardest, others)) = context.run(|_, run| shards::hardest_part(problem, run))? else {
            return Ok(None);
        };
        let Some(left) = self.backlog.snapshot().within(&hardest) else { return Ok(None) };
        let factor = self.product_of(context, &others)?;
        if factor.is_zero() {
            self.backlog.conclude(factor);
            return Ok(Some(Findings::default()));
        }
        let (count, remainder) = left.count.div_rem_by(&factor);
        if !remainder.is_zero() {
            return Ok(None);
        }
        let store = |whole: &mut Snapshot, own: Snapshot| {
            let asides =
                if own.is_complete() { Default::default() } else { std::mem::take(&mut whole.asides) };
            *whole = Snapshot { count: own.count.times(&factor), asides, ..own };
        };
        let left = Snapshot { count, ..left };
        let findings = context
            .progress
            .scaled(factor.clone(), || self.count_part(context, &hardest, self.shard, left, &store));
        context.work.note(Technique::Parts);
        context.plan.presolve.insert(0, "hardest part");
        Ok(Some(findings))
    }

    fn product_of(self, context: &mut Context, parts: &[Part]) -> Flow<Count> {
        let settings = &context.inner_settings();
        let (mut counts, mut hard) = (Vec::new(), Vec::new());
        for part in parts {
            let quick = Settings { effort: Effort::Bounded(0), ..*settings };
            match shortcuts::ask(context, &part.problem, Question::Count, &quick, None).total() {
                Some(count) => counts.push(count.clone()),
                None => hard.push(part),
            }
        }
        // The share done and the time left of one of these would pass for those of the whole.
        context.progress.set(self.backlog.standing().0, None);
        let mut unwatched = Context { settings, progress: &Progress::new(), ..context.apart() };
        let count_hard = || {
            for part in hard {
                if counts.iter().any(Count::is_zero) {
                    break;
                }
                let key = part.options.iter().fold(0, |key, option| noise(key, option.index()));
                let aside = self.backlog.snapshot().asides.get(&key).and_then(|aside| aside.within(part));
                let store = |whole: &mut Snapshot, own| drop(whole.asides.insert(key, own));
                let findings =
                    self.count_part(&mut unwatched, part, Shard::WHOLE, aside.unwrap_or_default(), &store);
                findings.stop.map_or(Ok(()), Err)?;
                counts.push(findings.found);
            }
            Ok(Count::product(counts))
        };
        let product = count_hard();
        context.work.absorb(&unwatched.work);
        product
    }

    /// Goes on with the count of a part. `store` puts each state of that, in the numbers of the whole, into this backlog.
    fn count_part(
        self,
        context: &mut Context,
        part: &Part,
        shard: Shard,
        left: Snapshot,
        store: &(dyn Fn(&mut Snapshot, Snapshot) + Sync),
    ) -> Findings {
        let (is_complete, backlog) = (left.is_complete(), &Backlog::new(left));
        let pass_on = || self.backlog.edit(|whole| store(whole, backlog.snapshot().lifted(part)));
        let save = || {
            pass_on();
            self.save.map_or(Ok(()), |save| save())
        };
        let own = Assignment::stored(shard, backlog, &save);
        let findings = match is_complete {
            true => own.findings(Ok(Findings::default())),
            false => own.count_matrix(context, &Presolved::new(&part.problem)),
        };
        pass_on();
        findings
    }
}
