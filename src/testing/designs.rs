//! Designs whose classes are in published tables.

use itertools::{Itertools, iproduct};

use crate::problem::Problem;
use crate::scramble::noise;

/// Items and options are shuffled, so that nothing can lean on the order of a construction.
fn shuffled(bounds: &str, options: impl Iterator<Item = Vec<String>>) -> Problem {
    let shuffle = |words: Vec<String>| {
        words.into_iter().enumerate().sorted_by_key(|&(at, _)| noise(1, at)).map(|pair| pair.1)
    };
    let options = options.collect_vec();
    let items =
        shuffle(options.iter().flatten().unique().map(|item| format!("{bounds}|{item}")).collect()).join(" ");
    format!("{items}\n{}", shuffle(options.iter().map(|option| option.join(" ")).collect()).join("\n"))
        .parse()
        .unwrap()
}

fn pair([one, other]: [usize; 2]) -> String {
    format!("p{one}_{other}")
}

/// Graphs whose degrees are within some bounds, such as `3` or `0:5`.
pub fn graphs(vertices: usize, degrees: &str) -> Problem {
    shuffled(
        degrees,
        (0..vertices).combinations(2).map(|ends| ends.iter().map(|end| format!("v{end}")).collect()),
    )
}

pub fn latin_squares(side: usize) -> Problem {
    let option = |(row, column, digit)| {
        vec![format!("p{row}_{column}"), format!("r{row}_{digit}"), format!("c{column}_{digit}")]
    };
    shuffled("1", iproduct!(0..side, 0..side, 0..side).map(option))
}

/// Blocks of three points, with every pair in so many. A block may be repeated, so it is listed as often.
pub fn triple_systems(points: usize, times: usize) -> Problem {
    let blocks = (0..points).combinations(3).flat_map(|block| vec![block; times]);
    shuffled(
        &times.to_string(),
        blocks.map(|block| block.into_iter().array_combinations().map(pair).collect()),
    )
}

/// The pairs of some points, split into perfect matchings.
pub fn factorisations(points: usize) -> Problem {
    let all = (0..points).array_combinations::<2>().combinations(points / 2);
    shuffled(
        "1",
        all.filter(|pairs| pairs.iter().flatten().all_unique())
            .map(|pairs| pairs.into_iter().map(pair).collect()),
    )
}

pub fn partitions(things: usize) -> Problem {
    shuffled("1", (0..things).map(|thing| format!("t{thing}")).powerset().skip(1))
}
