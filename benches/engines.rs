//! Every engine on one thread, on a problem of each kind: `cargo bench`.

use divan::Bencher;
use gavotte::domino::{MagicSquare, Tiling};
use gavotte::{Engine, Problem, Solver};
use itertools::{Itertools, iproduct};

fn main() {
    divan::Divan::default().sample_count(5).config_with_args().main();
}

/// Declares whatever the options name: as secondary if it starts with `_`, and else with this bound.
fn problem(bound: &str, options: impl Iterator<Item = String>) -> Problem {
    let options = options.collect_vec();
    let names = options.iter().flat_map(|option| option.split(' ')).filter_map(|word| word.split(':').next());
    let (secondary, primary): (Vec<_>, Vec<_>) = names.unique().partition(|name| name.starts_with('_'));
    let primary = primary.iter().map(|name| format!("{bound}{name}")).join(" ");
    format!("{primary} | {}\n{}", secondary.join(" "), options.join("\n")).parse().unwrap()
}

fn count(bencher: Bencher, problem: &Problem, engine: Engine) {
    bencher.bench_local(|| Solver::new(problem).engine(engine).threads(1).count());
}

#[divan::bench(args = Engine::ALL)]
fn queens_12(bencher: Bencher, &engine: &Engine) {
    let squares = iproduct!(0..12, 0..12).map(|(r, c)| format!("r{r} c{c} _a{} _b{}", r + c, r - c));
    count(bencher, &problem("", squares), engine);
}

#[divan::bench(args = Engine::ALL)]
fn tilings_6x9(bencher: Bencher, &engine: &Engine) {
    let pairs =
        iproduct!(0..9, 0..6, [(0, 1), (1, 0)]).filter(|(r, c, (down, right))| r + down < 9 && c + right < 6);
    let pairs = pairs.map(|(r, c, (down, right))| format!("{r},{c} {},{}", r + down, c + right));
    count(bencher, &problem("", pairs), engine);
}

#[divan::bench(args = Engine::ALL)]
fn regular_graphs_9_with_multiplicities(bencher: Bencher, &engine: &Engine) {
    let edges = (0..9).array_combinations().map(|[one, other]| format!("v{one} v{other}"));
    count(bencher, &problem("4|", edges), engine);
}

/// Three-colourings of a 4×5 grid: an option colours both ends of an edge differently.
#[divan::bench(args = Engine::ALL)]
fn colourings_with_colours(bencher: Bencher, &engine: &Engine) {
    let edges =
        iproduct!(0..20, [1, 4]).filter(|(cell, step)| cell + step < 20 && (*step == 4 || cell % 4 < 3));
    let options = iproduct!(edges, 0..3, 1..3).map(|((cell, step), hue, shift)| {
        format!("e{cell}+{step} _{cell}:{hue} _{}:{}", cell + step, (hue + shift) % 3)
    });
    count(bencher, &problem("", options), engine);
}

#[divan::bench(args = Engine::ALL)]
fn magic_squares_4_with_sums(bencher: Bencher, &engine: &Engine) {
    let board = MagicSquare::new(4).sum(7).tiling(Tiling::Vertical).board().unwrap();
    bencher.bench_local(|| Solver::new(&board).engine(engine).threads(1).count());
}
