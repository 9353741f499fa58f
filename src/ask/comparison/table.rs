//! Engines side by side, as a table. An engine that ran out of time gets no numbers.

use itertools::Itertools;

use super::{Contest, is_finished};
use crate::ask::numbers::{duration, three_digits};
use crate::count::Count;
use crate::solver::Engine;

#[derive(Default)]
struct Score {
    solutions: Count,
    nodes: u64,
    seconds: f64,
}

/// The total of one engine over some contests; `None` if it did not finish them all.
fn score(contests: &[Contest], engine: usize) -> Option<Score> {
    contests.iter().map(|contest| &contest.reports[engine]).try_fold(Score::default(), |mut score, report| {
        score.solutions += report.found();
        score.nodes += report.nodes();
        score.seconds += report.elapsed().as_secs_f64();
        is_finished(report).then_some(score)
    })
}

fn row([puzzle, engine, solutions, nodes, time, speed]: [&str; 6]) -> String {
    format!("{puzzle:>6}  {engine:<9}  {solutions:>10}  {nodes:>12}  {time:>8}  {speed:>12}")
        .trim_end()
        .to_owned()
        + "\n"
}

pub fn heading() -> String {
    row(["puzzle", "engine", "solutions", "nodes", "time", "vs backtrack"])
}

/// A line per engine, with its totals over these contests.
pub fn rows(label: &str, contests: &[Contest]) -> String {
    let baseline = Engine::ALL.iter().position(|&engine| engine == Engine::Backtrack).unwrap_or_default();
    let baseline_seconds: f64 =
        contests.iter().map(|contest| contest.reports[baseline].elapsed().as_secs_f64()).sum();
    let bound = if score(contests, baseline).is_some() { "" } else { ">" };
    let line = |(place, engine): (usize, &Engine)| match score(contests, place) {
        Some(own) => {
            let speed = format!("{bound}{}×", three_digits(baseline_seconds / own.seconds.max(1e-9)));
            row([
                label,
                engine.name(),
                &own.solutions.to_string(),
                &own.nodes.to_string(),
                &duration(own.seconds),
                &speed,
            ])
        }
        None => row([label, engine.name(), "unfinished", "-", "-", "-"]),
    };
    Engine::ALL.iter().enumerate().map(line).join("")
}

/// The totals, and what the comparison showed.
pub fn summary(contests: &[Contest], is_first: bool, agree: bool) -> String {
    let totals = if contests.len() > 1 { format!("\n{}", rows("total", contests)) } else { String::new() };
    let finishers =
        contests.iter().map(|contest| contest.reports.iter().filter(|report| is_finished(report)).count());
    let verdict = match (finishers.clone().min(), finishers.max()) {
        _ if !agree => "The engines disagree.",
        (_, Some(..2)) => "Too few engines finished for their results to be compared.",
        _ if is_first => "The checker accepts every solution found.",
        (Some(least), _) if least == Engine::ALL.len() => "All engines found the same solutions.",
        _ => "The engines that finished found the same solutions.",
    };
    format!("{totals}\n{verdict}\n")
}
