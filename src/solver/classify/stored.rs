//! A count of classes in shards and checkpoints. It is a sum of [`Term`]s, each a stored count of its own, which only at
//! the very end is divided by the order of the group.
//!
//! The main term is dealt to the shards by its cubes, and each of the others goes to one shard whole.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use super::count::{Route, divided, fixed_by, route};
use super::stabilisers::Stabilisers;
use super::symmetries::{Classed, with_symmetries};
use crate::count::Count;
use crate::engine::sparse::{Index, State, Status};
use crate::engine::{Flow, Halt};
use crate::presolve::Map;
use crate::presolve::symmetry::Permutation;
use crate::problem::Problem;
use crate::solver::context::Context;
use crate::solver::model::{Model, OwnCount, Posed, Posing};
use crate::solver::questions::Question;
use crate::solver::report::Findings;
use crate::solver::{Assignment, Report, Settings, Stop, Subject, root};
use crate::split::threads::lock;
use crate::split::{Backlog, Cube, Cursor, Shard, Snapshot, Summand, Term, shards};

/// Copying a term's cubes into the backlog takes at most one part in so many of the time.
const TIME_PER_COPYING: u32 = 20;

/// The terms of all the shards. Each thing comes with the number of its shard.
pub struct Deal {
    pub symmetries: Count,
    /// It has no cubes yet.
    pub main: Term,
    pub cubes: Vec<(u64, Cube)>,
    pub others: Vec<(u64, Term)>,
}

/// The classes of a puzzle of any kind.
pub struct StoredClasses<'a>(Box<dyn Posed + 'a>);

/// A stored term that is not one of this puzzle's.
pub struct Misfit;

/// Why the terms were not all counted.
enum Unfinished {
    Stopped(Stop),
    Misfit,
}

impl<Cause: Into<Stop>> From<Cause> for Unfinished {
    fn from(cause: Cause) -> Self {
        Self::Stopped(cause.into())
    }
}

impl<'a> StoredClasses<'a> {
    pub fn new(puzzle: &'a impl Model) -> Self {
        Self(Box::new(Posing::new(puzzle, None)))
    }

    /// Goes on with a shard. If it has not begun, `begin` must put its part of the deal into the backlog. `save` is called
    /// whenever that has changed. Both may halt the count.
    pub fn count(
        &self,
        shard: Shard,
        backlog: &Backlog,
        begin: Option<&dyn Fn(Deal) -> Flow>,
        save: &(dyn Fn() -> Flow + Sync),
        settings: &Settings,
    ) -> Result<Report, Misfit> {
        let mut fit = Ok(());
        let report = Context::report(settings, &mut |context| {
            let mut findings = Findings::default();
            if begin.is_some() || !backlog.snapshot().is_complete() {
                findings = with_symmetries(context, &*self.0, Question::Count, &mut |context, classed| {
                    let terms = Terms { puzzle: &*self.0, classed, shard, backlog, save };
                    let begun = begin.map_or(Ok(()), |begin| begin(terms.deal(context)?));
                    match begun.map_err(Unfinished::from).and_then(|()| terms.count(context)) {
                        Ok(()) => {}
                        Err(Unfinished::Stopped(stop)) => return Findings::stopped(stop),
                        Err(Unfinished::Misfit) => fit = Err(Misfit),
                    }
                    Findings::default()
                });
            }
            let Snapshot { count, symmetries, .. } = backlog.snapshot();
            let symmetries = symmetries.or(findings.symmetries);
            let sum = Findings {
                found: count,
                stop: findings.stop,
                symmetries: symmetries.clone(),
                ..Findings::default()
            };
            let whole = divided(sum, &symmetries.unwrap_or(Count::ONE));
            // One shard of several may well have a fraction of a class.
            Findings { stop: if shard == Shard::WHOLE { whole.stop } else { findings.stop }, ..whole }
        });
        fit.map(|()| report)
    }
}

#[derive(Clone, Copy)]
struct Terms<'a> {
    puzzle: &'a dyn Posed,
    classed: &'a Classed<'a>,
    shard: Shard,
    backlog: &'a Backlog,
    save: &'a (dyn Fn() -> Flow + Sync),
}

impl Terms<'_> {
    fn own_count(&self, context: &Context) -> Option<&dyn OwnCount> {
        self.puzzle.own_count().filter(|_| context.settings.assumptions.is_empty())
    }

    fn deal(&self, context: &mut Context) -> Flow<Deal> {
        let (Classed { problem, order, whole_order, .. }, shards) = (self.classed, self.shard.of);
        // The sum is stored over the order that users see.
        let scale = whole_order.divided_by(order);
        let term = |summand, weight: &Count| Term {
            summand,
            weight: weight.times(&scale),
            left: Snapshot::default(),
        };
        let route = if self.puzzle.is_refuted() {
            Route::Rejection(Vec::new())
        } else {
            route(context, self.classed)?
        };
        let (main, cubes, others) = match route {
            Route::Rejection(cubes) => (
                Summand::Stabilisers,
                context.run(|_, run| shards::deal_cubes(problem, cubes, shards, run))?,
                Vec::new(),
            ),
            // Such a count deals by itself, so each shard starts from the root.
            Route::Burnside(others) if self.own_count(context).is_some() => {
                (Summand::Solutions, (1..=shards).map(|number| (number, Cube::ROOT)).collect(), others)
            }
            Route::Burnside(others) => {
                let threads = context.settings.threads;
                (
                    Summand::Solutions,
                    context.run(|_, run| shards::deal(problem, shards, threads, run))?,
                    others,
                )
            }
        };
        let others =
            others.into_iter().map(|(weight, symmetry)| term(Summand::FixedBy(Arc::new(symmetry)), &weight));
        Ok(Deal {
            symmetries: whole_order.clone(),
            main: term(main, &Count::ONE),
            cubes,
            others: (1..=shards).cycle().zip(others).collect(),
        })
    }

    /// Counts the backlog's terms from the last to the first.
    fn count(&self, context: &mut Context) -> Result<(), Unfinished> {
        let Snapshot { terms, symmetries, .. } = self.backlog.snapshot();
        if symmetries.as_ref() != Some(&self.classed.whole_order) {
            return Err(Unfinished::Misfit);
        }
        for term in terms.into_iter().rev() {
            context.signals.check()?;
            if !term.left.is_complete() {
                self.count_term(context, &term)?;
            }
            self.backlog.edit(|whole| drop(whole.terms.pop()));
            context.progress.follow(self.backlog);
            (self.save)()?;
        }
        Ok(())
    }

    fn count_term(&self, context: &mut Context, term: &Term) -> Result<(), Unfinished> {
        let Classed { problem, symmetries, .. } = self.classed;
        let fits = |problem: &Problem| term.left.all_cubes().all(|cube| cube.fits(problem));
        match (&term.summand, symmetries, self.own_count(context)) {
            (Summand::Solutions, _, Some(own)) if term.left.all_cubes().all(|cube| own.accepts(cube)) => {
                self.go_on(context, term, self.shard, Subject::Own(own))?;
            }
            (Summand::Solutions, _, None) if fits(problem) => {
                self.go_on(context, term, self.shard, Subject::Matrix(problem))?
            }
            (Summand::FixedBy(symmetry), ..) if is_about(symmetry, problem) => {
                match fixed_by(context, problem, symmetry)? {
                    Some(fixed) if fits(&fixed) => {
                        self.go_on(context, term, Shard::WHOLE, Subject::Matrix(&fixed))?
                    }
                    Some(_) => return Err(Unfinished::Misfit),
                    None => {}
                }
            }
            (Summand::Stabilisers, ..) if fits(problem) => {
                let (index, tuning) = (Index::new(problem), context.settings.tuning);
                let mut state = State::new(&index);
                if context.run(|_, run| state.propagate(run))? != Status::Conflict {
                    let cursor = Cursor::new(state, &Map::UNREDUCED, tuning.widest_fork);
                    let Some(graph) = symmetries.graph() else { return Err(Unfinished::Misfit) };
                    let stabilisers = Stabilisers {
                        graph,
                        cursor,
                        status: Status::Open,
                        dense: root::dense(problem, tuning),
                    };
                    self.go_on(context, term, self.shard, Subject::Cubes(&stabilisers))?;
                }
            }
            _ => return Err(Unfinished::Misfit),
        }
        Ok(())
    }

    /// Counts the last term, and keeps the backlog up to date with it.
    fn go_on(&self, context: &mut Context, term: &Term, shard: Shard, subject: Subject) -> Result<(), Stop> {
        let (Self { backlog, save, .. }, own, progress) =
            (*self, &Backlog::new(term.left.clone()), context.progress);
        let copy = || {
            backlog.edit(|whole| {
                let (left, stored) = (own.snapshot(), whole.terms.last_mut().expect("the term is the last"));
                whole.count = whole.count.minus(&stored.left.count.times(&term.weight));
                whole.count += &left.count.times(&term.weight);
                if !matches!(term.summand, Summand::FixedBy(_)) {
                    whole.done = left.done.min(1.0_f64.next_down());
                }
                stored.left = left;
            });
            progress.follow(backlog);
        };
        let pause = Mutex::new((Instant::now(), Duration::ZERO));
        let copy_and_save = || {
            let (since, length) = &mut *lock(&pause);
            if since.elapsed() < *length {
                return Ok::<_, Halt>(());
            }
            let start = Instant::now();
            copy();
            (*since, *length) = (Instant::now(), TIME_PER_COPYING * start.elapsed());
            save()
        };
        let settings = Settings { time_limit: context.signals.time_left(), ..context.inner_settings() };
        let report = Assignment::stored(shard, own, &copy_and_save).count(subject, &settings);
        copy();
        context.work.absorb(&report.work);
        context.plan = report.plan;
        report.findings.stop.map_or(Ok(()), Err)
    }
}

fn is_about(symmetry: &Permutation, problem: &Problem) -> bool {
    symmetry.len() == problem.options().len()
        && symmetry.iter().flatten().all(|image| image.index() < symmetry.len())
}
