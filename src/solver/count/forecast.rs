//! Dives into the cubes that a count has left: for an estimate instead of the count, or for its progress beside it.
//!
//! Both are about time, so unlike the rest of the solver they go by the clock. No count depends on them.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use web_time::Instant;

use crate::engine::{Flow, Halt, Run, Signals, Work};
use crate::solver::context::Context;
use crate::solver::estimate::{Estimate, Magnitude, Rounds};
use crate::solver::plan::Timing;
use crate::solver::progress::Forecast;
use crate::solver::report::Findings;
use crate::solver::{Settings, Stop, Tuning};
use crate::split::dives::{dive, log_sum};
use crate::split::threads::{self, lock};
use crate::split::{Backlog, Counting, Cube, Divisible, Grain, Shape, Snapshot};

/// Without a time limit: how long an estimate takes, the most that planning may take, and the least that dives get.
const USUAL_LENGTH: Duration = Duration::from_secs(1);
const LONGEST_PLANNING: Duration = Duration::from_millis(800);
const SHORTEST_DIVING: Duration = Duration::from_millis(500);
/// With a time limit: the shares of what is left that planning may take, and that dives take.
const SHARE_FOR_PLANNING: f64 = 0.5;
const SHARE_FOR_DIVING: f64 = 0.9;
/// Populations grow until a round takes this share of a thread's time.
const SHARE_OF_A_ROUND: f64 = 1.0 / 16.0;
const LEAST_POPULATION: usize = 2;
const MOST_POPULATION: usize = 1 << 16;
/// A count is watched from this long on, and the dives take this share of the time since the last ones.
const FIRST_FORECAST: Duration = Duration::from_millis(700);
const SHARE_FOR_FORECASTS: f64 = 0.1;

/// The state of a question that wants only an estimate.
#[derive(Clone, Copy)]
pub struct Glance {
    pub start: Instant,
    pub timing: Timing,
}

impl Glance {
    pub fn new() -> Self {
        Self { start: Instant::now(), timing: Timing::ByDives }
    }

    /// Gives an estimate to a count that came to its end, or that ran out of time before it could dive.
    pub fn conclude(&self, findings: Findings) -> Findings {
        match findings.stop {
            _ if findings.estimate.is_some() => findings,
            None => Findings {
                estimate: Some(Estimate::of_count(&findings.found, self.start.elapsed().as_secs_f64())),
                ..findings
            },
            Some(Stop::TimeLimit) => Findings {
                estimate: Some(Estimate::at_least(&findings.found)),
                stop: Some(Stop::Visitor),
                ..findings
            },
            Some(_) => findings,
        }
    }

    pub fn time_to_plan(&self, signals: &Signals) -> Duration {
        let usual = LONGEST_PLANNING.saturating_sub(self.start.elapsed()).max(LONGEST_PLANNING / 4);
        signals.time_left().map_or(usual, |left| left.mul_f64(SHARE_FOR_PLANNING))
    }

    fn time_to_dive(&self, signals: &Signals) -> Duration {
        let usual = USUAL_LENGTH.saturating_sub(self.start.elapsed()).max(SHORTEST_DIVING);
        signals.time_left().map_or(usual, |left| left.mul_f64(SHARE_FOR_DIVING))
    }
}

/// The dives into some cubes so far.
struct Dives<'a> {
    divisible: &'a dyn Divisible,
    cubes: Vec<Cube>,
    tuning: &'a Tuning,
    seed: u64,
    rounds: Rounds,
}

impl Dives<'_> {
    /// Starts rounds for so long. One that the signals cut off is dropped.
    fn go_on(&mut self, time: Duration, threads: usize, signals: &Signals, work: &mut Work) -> Flow {
        let (start, first) = (Instant::now(), self.rounds.largest_population());
        let shared = Mutex::new((&mut self.rounds, &mut self.seed));
        let results = threads::together(threads, || {
            let (mut counter, mut run) = (self.divisible.counter(), Run::new(signals, None));
            let mut population = first.max(LEAST_POPULATION);
            while start.elapsed() < time {
                let (began, seed) = (Instant::now(), next(lock(&shared).1));
                let steps = self.tuning.steps_to_end_a_dive;
                match run.unlimited(|run| dive(&mut *counter, &self.cubes, population, steps, seed, run)) {
                    Ok(round) => lock(&shared).0.add(round),
                    Err(halt) => return (Err(halt), run.work),
                }
                let room = SHARE_OF_A_ROUND * time.as_secs_f64() / began.elapsed().as_secs_f64();
                population = ((population as f64 * room.clamp(1.0, 4.0)) as usize)
                    .clamp(LEAST_POPULATION, MOST_POPULATION);
            }
            (Ok(()), run.work)
        });
        results.iter().for_each(|(_, done)| work.absorb(done));
        results.into_iter().try_for_each(|(flow, _)| in_time(flow).map(drop))
    }

    /// The seconds that a node takes, from counting for about so long.
    fn pace(&self, time: Duration, signals: &Signals) -> Flow<f64> {
        let signals = signals.within(time);
        let (mut counter, mut run, start) =
            (self.divisible.counter(), Run::new(&signals, None), Instant::now());
        let mut cubes = self.cubes.clone();
        let counted = run.unlimited(|run| {
            while let Some(cube) = cubes.pop() {
                match counter.enter(&cube, run)? {
                    Shape::Fork => cubes.extend(counter.split(&cube, 0.0, run)),
                    _ => _ = counter.count(run)?,
                }
            }
            Ok(())
        });
        in_time(counted)?;
        Ok(start.elapsed().as_secs_f64() / run.work.nodes.max(1) as f64)
    }
}

/// `None` if the time ran out, which does not end an estimate.
fn in_time<T>(flow: Flow<T>) -> Flow<Option<T>> {
    flow.map(Some).or_else(|halt| if halt == Halt::TimeLimit { Ok(None) } else { Err(halt) })
}

fn next(seed: &mut u64) -> u64 {
    *seed = seed.wrapping_add(1);
    *seed
}

/// Counts the cubes if there is time for that, and else estimates them.
pub fn estimate(
    context: &mut Context,
    glance: Glance,
    divisible: &dyn Divisible,
    backlog: &Backlog,
    grain: Grain,
) -> Flow<Findings> {
    let Settings { threads, tuning, .. } = *context.settings;
    let (start, time) = (Instant::now(), glance.time_to_dive(context.signals));
    let signals = &context.signals.within(time);
    let mut spent = glance.start.elapsed();
    let Snapshot { cubes, count: mut counted, .. } = backlog.snapshot();
    let seed = crate::scramble::scramble(context.settings.seed.unwrap_or(0));
    let mut dives = Dives { divisible, cubes, tuning, seed, rounds: Rounds::default() };
    let pace = dives.pace(time / 16, signals)? / threads.min(threads::cores()) as f64;
    dives.go_on(time / 8, threads, signals, &mut context.work)?;
    // A count that does not finish still pays, if it leaves much less to estimate.
    if dives.rounds.guess_at_nodes().is_some_and(|nodes| nodes.exp() * pace < time.as_secs_f64()) {
        let (signals, began) = (&signals.within(time.mul_f64(0.4)), Instant::now());
        let counting = Counting { backlog, threads, signals, on_progress: &|| Ok(()), pacer: &|_| Ok(()) };
        let is_counted = in_time(counting.run(divisible, grain, &mut context.work))?.is_some();
        spent += began.elapsed();
        if is_counted {
            let estimate = Estimate::of_count(&backlog.standing().0, spent.as_secs_f64());
            return Ok(Findings { estimate: Some(estimate), ..Findings::default() });
        }
        Snapshot { cubes: dives.cubes, count: counted, .. } = backlog.snapshot();
        dives.rounds = Rounds::default();
    }
    dives.go_on(time.saturating_sub(start.elapsed()), threads, signals, &mut context.work)?;
    let by_dives = dives.rounds.nodes().map(|nodes| log_sum(spent.as_secs_f64().ln(), nodes + pace.ln()));
    let seconds = match glance.timing {
        Timing::Unknown => None,
        Timing::ByDives => by_dives,
        Timing::Measured(seconds) => Some(seconds.ln().min(by_dives.unwrap_or(f64::INFINITY))),
    };
    let estimate = Estimate::of_rounds(&dives.rounds, divisible.scale(), &counted, seconds.map(Magnitude));
    Ok(Findings { estimate: Some(estimate), ..Findings::stopped(Stop::Visitor) })
}

/// Runs `count`, and beside it keeps the progress told of when it will end.
pub fn beside(
    settings: &Settings,
    divisible: &dyn Divisible,
    backlog: &Backlog,
    count: impl FnOnce() -> Flow,
) -> Flow {
    let (Some(progress), tuning) = (settings.progress, settings.tuning) else {
        return count();
    };
    let threads = settings.threads.min(threads::cores()) as f64;
    let (start, share_before, signals) = (Instant::now(), backlog.standing().1, Signals::default());
    let (running, ended) = mpsc::channel::<()>();
    let ended = Mutex::new(ended);
    let watch = || -> Flow {
        let mut wait = FIRST_FORECAST;
        while lock(&ended).recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout) {
            let (cubes, asked) = (backlog.snapshot().cubes, start.elapsed());
            let (mut dives, time) = (
                Dives { divisible, cubes, tuning, seed: 0, rounds: Rounds::default() },
                wait.mul_f64(SHARE_FOR_FORECASTS),
            );
            let pace = dives.pace(time / 4, &signals)? / threads;
            dives.go_on(time, 1, &signals, &mut Work::default())?;
            if let Some(nodes) = dives.rounds.guess_at_nodes() {
                let seconds = asked.as_secs_f64() + nodes.exp() * pace;
                progress.set_forecast(Forecast { start, share_before, seconds });
            }
            wait = (start.elapsed() / 2).max((start.elapsed() - asked).div_f64(2.0 * SHARE_FOR_FORECASTS));
        }
        Ok(())
    };
    let own = |_| {
        let _watch_ends = (running, threads::OnExit(|| signals.cancel()));
        count()
    };
    threads::beside(1, watch, own).0
}
