//! A proof by weights as a person would tell it: what is needed against what is allowed, or a board in its colouring.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigInt;

use super::vocabulary::{Place, Vocabulary};
use super::words::listed;
use crate::error::printable;
use crate::problem::{Problem, Proof, Weighed, with_point};

/// Up to this many names are spelled out, and this many families of them. A larger board is not drawn.
const MOST_NAMES: usize = 4;
const MOST_FAMILIES: usize = 6;
const MOST_CELLS: usize = 1 << 12;

/// A sentence without its full stop, and a picture in whole lines, which may be empty.
pub struct Telling {
    pub sentence: String,
    pub picture: String,
}

pub fn tell(proof: &Proof, words: &dyn Vocabulary) -> Telling {
    let problem = words.problem();
    let mut cells = BTreeMap::new();
    cells.extend(problem.items().filter_map(|item| Some((words.place(item)?, 0))));
    let (on_cells, others): (Vec<_>, _) =
        proof.item_weights().partition(|&(item, _)| words.place(item).is_some());
    if on_cells.is_empty() || cells.len() > MOST_CELLS {
        let sentence = match proof.modulus() == 0 && proof.assumptions.is_empty() {
            true => needs(problem, proof),
            false => weights(problem, proof),
        };
        return Telling { sentence, picture: String::new() };
    }
    cells.extend(on_cells.into_iter().filter_map(|(item, weight)| Some((words.place(item)?, weight))));
    let others = Proof { items: others, ..proof.clone() };
    let others = problem.weighed(&others).collect_vec();
    let besides =
        if others.is_empty() { String::new() } else { format!(", and {}", weighing(problem, &others, 0)) };
    let sentence =
        format!("weigh the cells as drawn below{besides}. Then {}", verdict(problem, proof, "placement"));
    Telling { sentence, picture: picture(&cells) }
}

/// The decimal places that everything in a proof has. Totals are told with these, so that a sum of hours alone is told in hours.
fn places(problem: &Problem, proof: &Proof) -> u32 {
    problem.weighed(proof).map(|name| name.places).min().unwrap_or(0)
}

fn weights(problem: &Problem, proof: &Proof) -> String {
    let names = problem.weighed(proof).collect_vec();
    format!(
        "weigh {}. Then {}",
        weighing(problem, &names, places(problem, proof)),
        verdict(problem, proof, "option")
    )
}

/// What each option weighs, against what a solution would.
fn verdict(problem: &Problem, proof: &Proof, option: &str) -> String {
    let places = places(problem, proof);
    let most = with_point(&problem.most_weight(proof), places);
    let option = if proof.assumptions.is_empty() { option } else { &format!("remaining {option}") };
    let solution = if proof.assumptions.with.is_empty() { "a solution" } else { "the rest of a solution" };
    let exactly = if problem.weighed(proof).all(|name| name.low == name.high) { "" } else { "at most " };
    let options = match (proof.modulus(), problem.least_weight(proof)) {
        (0, least) if least == BigInt::ZERO => format!("no {option} weighs less than 0"),
        (0, least) => format!("no set of {option}s weighs less than {}", with_point(&least, places)),
        (2, _) if places == 0 => format!("every {option} weighs an even number"),
        (modulus, _) => format!("every {option} weighs a multiple of {}", with_point(&modulus, places)),
    };
    format!("{options}, but {solution} would weigh {exactly}{most}")
}

/// The names of negative weight are in need, and those of positive weight set a limit.
fn needs(problem: &Problem, proof: &Proof) -> String {
    let (needy, limiting): (Vec<_>, Vec<_>) = problem.weighed(proof).partition(|name| name.weight < 0);
    let total = |names: &[Weighed]| names.iter().map(Weighed::most).sum::<BigInt>();
    let (places, least) = (places(problem, proof), problem.least_weight(proof));
    let [need, limit, excess, least] =
        [-total(&needy), total(&limiting), -&least, least].map(|total| with_point(&total, places));
    let subject = |names: &[Weighed], verb: &str| {
        let times = |family: String, weight: i128| match weight.unsigned_abs() {
            1 => family,
            times => format!("{times} × ({family})"),
        };
        let families = families(problem, names, places, times, " plus ");
        format!("{families} {verb}{}", if names.len() == 1 { "s" } else { "" })
    };
    let in_need = || format!("{} {need}", subject(&needy, "need"));
    let limited = || format!("{} at most {limit}", subject(&limiting, "allow"));
    match (needy.len(), limiting.len()) {
        (_, 0) => format!("{}, and all the options together give only {excess}", in_need()),
        (0, _) => format!("{}, and no set of options gives less than {least}", limited()),
        _ if excess == "0" => {
            format!("{}, and {}; no option gives the former more than the latter", in_need(), limited())
        }
        _ => format!(
            "{}, and {}; all the options together make up at most {excess} of the difference",
            in_need(),
            limited()
        ),
    }
}

fn weighing(problem: &Problem, names: &[Weighed], places: u32) -> String {
    families(problem, names, places, |family, weight| format!("{family} at {weight}"), "; ")
}

/// The letters that a name begins with.
fn stem(name: &str) -> &str {
    &name[..name.find(|letter: char| !letter.is_alphabetic()).unwrap_or(name.len())]
}

/// Lists names of equal weight together, by their stems too unless that makes the list long.
fn families(
    problem: &Problem,
    names: &[Weighed],
    places: u32,
    with_weight: impl Fn(String, i128) -> String,
    joint: &str,
) -> String {
    let grouped = |by_stem: bool| {
        let families =
            names.iter().into_group_map_by(|name| (name.weight_at(places), by_stem.then(|| stem(name.name))));
        let keys =
            names.iter().map(|name| (name.weight_at(places), by_stem.then(|| stem(name.name)))).unique();
        keys.map(|key| (key.0, families[&key].iter().map(|name| name.name).collect_vec())).collect_vec()
    };
    let is_short = |families: &Vec<(i128, Vec<&str>)>| families.len() <= MOST_FAMILIES;
    match [names.len() > MOST_NAMES, false].into_iter().map(grouped).find(is_short) {
        Some(families) => {
            families.iter().map(|(weight, names)| with_weight(family(problem, names), *weight)).join(joint)
        }
        None => format!(
            "{}, by the weights that `--output json` lists,",
            family(problem, &names.iter().map(|name| name.name).collect_vec())
        ),
    }
}

fn family(problem: &Problem, names: &[&str]) -> String {
    let quoted = |name: &str| format!("`{}`", printable(name));
    let (count, own) = (names.len(), stem(names[0]));
    if count <= MOST_NAMES {
        return listed(names.iter().map(|name| quoted(name)), "and");
    }
    let sums = || problem.sums().map(|sum| problem.sum_name(sum));
    let noun = match sums().filter(|sum| [names[0], names[count - 1]].contains(sum)).count() {
        0 => "items",
        1 => "items and sums",
        _ => "sums",
    };
    let namesakes =
        problem.items().map(|item| problem.item_name(item)).chain(sums()).filter(|name| stem(name) == own);
    match !own.is_empty() && namesakes.eq(names.iter().copied()) {
        true => format!("the {count} {} {noun}", quoted(own)),
        false if count == problem.items().len() && noun == "items" => format!("all {count} items"),
        false => format!(
            "the {count} {noun} {}, {}, …, {}",
            quoted(names[0]),
            quoted(names[1]),
            quoted(names[count - 1])
        ),
    }
}

/// A weight of 0 is a dot, and a hole is blank.
fn picture(cells: &BTreeMap<Place, i64>) -> String {
    let label = |weight: i64| if weight == 0 { "·".to_owned() } else { weight.to_string() };
    let width = 1 + cells.values().map(|&weight| label(weight).chars().count()).max().unwrap_or(0);
    let is_solid = cells.keys().any(|place| place.layer > 0);
    let mut lines = Vec::new();
    for (layer, cells) in &cells.iter().chunk_by(|(place, _)| place.layer) {
        lines.extend(is_solid.then(|| format!("layer {}", layer + 1)));
        let top = lines.len();
        for (place, &weight) in cells {
            lines.resize(top + place.row + 1, String::new());
            let line = &mut lines[top + place.row];
            *line += &format!("{:>1$}", label(weight), (place.column + 1) * width - line.chars().count());
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}
