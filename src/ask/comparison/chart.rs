//! Charts of a comparison: nodes by depth, and time by size if the puzzles differ in size.

use itertools::Itertools;
use svg::Node;
use svg::node::element::{Group, Polyline};

use super::{Contest, is_finished};
use crate::draw::svg::{FAINT, Figure, INK, PALETTE, label, rectangle, rounded};
use crate::engine::Work;
use crate::solver::Engine;

const LEFT: f64 = 72.0;
const TOP: f64 = 64.0;
const WIDE: f64 = 600.0;
const TALL: f64 = 300.0;
/// Engines often coincide, so each line is thinner than those beneath it, and they show on both its sides.
const WIDTHS: [f64; 4] = [1.5, 5.0, 8.5, 12.0];
const COLOURS: [&str; 4] = [INK, PALETTE[4], PALETTE[0], "#e8b9d3"];

struct Series {
    name: String,
    /// Each `y` is above 0.
    points: Vec<(f64, f64)>,
}

pub fn draw(contests: &[Contest]) -> Figure {
    let engines = || Engine::ALL.iter().enumerate();
    let depths = engines().map(|(place, engine)| nodes_by_depth(contests, place, *engine)).collect_vec();
    let mut figure = chart("Options tried at each depth", "depth", &depths, |power| match power {
        ..4 => 10_u32.pow(power.max(0) as u32).to_string(),
        _ => format!("1e{power}"),
    });
    if contests.iter().map(|contest| contest.size).unique().count() >= 3 {
        let times = engines().map(|(place, engine)| time_by_size(contests, place, *engine)).collect_vec();
        let lower = chart("Median time by size of puzzle", "cells, or items", &times, |power| {
            let unit = (power.div_euclid(3) + 3).clamp(0, 3);
            format!("{} {}", 10_f64.powi(power + 9 - 3 * unit), ["ns", "µs", "ms", "s"][unit as usize])
        });
        let (y, height) = (figure.height, figure.height + lower.height);
        figure = Figure { group: Group::new().add(figure.group).add(lower.moved(0.0, y)), height, ..figure };
    }
    figure
}

fn nodes_by_depth(contests: &[Contest], place: usize, engine: Engine) -> Series {
    let (mut total, reports) = (Work::default(), contests.iter().map(|contest| &contest.reports[place]));
    reports.clone().for_each(|report| total.absorb(report.work()));
    let points = (1_u32..)
        .zip(total.profile)
        .filter(|&(_, nodes)| nodes > 0)
        .map(|(depth, nodes)| (depth.into(), nodes as f64));
    let name =
        if reports.clone().all(is_finished) { engine.to_string() } else { format!("{engine} (unfinished)") };
    Series { name, points: points.collect() }
}

/// A size is left out if its median run did not finish.
fn time_by_size(contests: &[Contest], place: usize, engine: Engine) -> Series {
    let seconds = |contest: &Contest| {
        let report = &contest.reports[place];
        (
            contest.size,
            if is_finished(report) { report.elapsed().as_secs_f64().max(1e-9) } else { f64::INFINITY },
        )
    };
    let by_size = contests.iter().map(seconds).into_group_map().into_iter().sorted_by_key(|&(size, _)| size);
    let medians = by_size.filter_map(|(size, times)| {
        Some((size as f64, *times.iter().sorted_by(|a, b| a.total_cmp(b)).nth(times.len() / 2)?))
    });
    Series { name: engine.to_string(), points: medians.filter(|point| point.1.is_finite()).collect() }
}

/// Lines on a logarithmic scale, whose powers of ten `tick` names.
fn chart(title: &str, x_name: &str, series: &[Series], tick: impl Fn(i32) -> String) -> Figure {
    let points = || series.iter().flat_map(|series| &series.points);
    let (least, most) = points().map(|point| point.1.log10()).minmax().into_option().unwrap_or_default();
    let (low, last_x) = (least.floor() as i32, points().map(|point| point.0).fold(1.0, f64::max));
    let high = (most.ceil() as i32).max(low + 1);
    let x_of = |x: f64| rounded(LEFT + WIDE * x / last_x);
    let y_of = |power: f64| rounded(TOP + TALL * (f64::from(high) - power) / f64::from(high - low));

    let mut group = Group::new().add(label(title, LEFT, 20.0, 15.0, "start").set("font-weight", "bold"));
    for power in low..=high {
        group.append(rectangle(LEFT, y_of(power.into()) - 0.5, WIDE, 1.0, FAINT));
        group.append(label(tick(power), LEFT - 8.0, y_of(power.into()), 11.0, "end"));
    }
    let mut steps = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    let step = steps.find(|&step| step as f64 * 12.0 >= last_x).unwrap_or(usize::MAX);
    (0..=last_x as usize)
        .step_by(step)
        .for_each(|x| group.append(label(x, x_of(x as f64), TOP + TALL + 14.0, 11.0, "middle")));
    group.append(label(x_name, LEFT + WIDE / 2.0, TOP + TALL + 34.0, 12.0, "middle"));

    for (place, series) in series.iter().enumerate().rev() {
        let (colour, x) = (COLOURS[place % COLOURS.len()], LEFT + 150.0 * place as f64);
        let line = |points: String| {
            let line = Polyline::new()
                .set("points", points)
                .set("fill", "none")
                .set("stroke", colour)
                .set("stroke-width", WIDTHS[place % WIDTHS.len()]);
            line.set("stroke-linecap", "round").set("stroke-linejoin", "round")
        };
        let spots = series
            .points
            .iter()
            .step_by(series.points.len() / 2000 + 1)
            .map(|&(x, y)| (x_of(x), y_of(y.log10())))
            .collect_vec();
        // The last point comes twice, so that a line of one point is a dot.
        group.append(line(spots.iter().chain(spots.last()).map(|(x, y)| format!("{x},{y}")).join(" ")));
        group.append(line(format!("{x},44 {},44", x + 22.0)));
        group.append(label(&series.name, x + 32.0, 44.0, 11.0, "start"));
    }
    Figure { group, width: LEFT + WIDE + 28.0, height: TOP + TALL + 52.0 }
}
