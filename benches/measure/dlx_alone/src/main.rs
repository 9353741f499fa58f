//! Counts the solutions of a DLX file as `matrix.py` writes it, without sums or costs, by the leanest algorithm that fits.

use std::collections::HashMap;
use std::error::Error;

use dlx::choose::{mrv_chooser, no_tiebreak, prefer_any};
use dlx::{Int, OptOrder, Solve, Uint, c, m, mc, x};

fn count(mut problem: impl Solve) -> usize {
    let (mut solver, mut chooser) =
        (dlx::Solver::new(&mut problem), mrv_chooser(prefer_any(), no_tiebreak()));
    std::iter::repeat_with(|| solver.next_solution(&mut chooser)).take_while(|&found| found).count()
}

fn main() -> Result<(), Box<dyn Error>> {
    let text = std::fs::read_to_string(std::env::args().nth(1).ok_or("name a file")?)?;
    let (heading, options) = text.split_once('\n').ok_or("there are no options")?;
    let (primary, secondary) = heading.split_once(" | ").ok_or("there is no bar")?;
    let (mut names, mut bounds) = (Vec::new(), Vec::<(Int, Int)>::new());
    for word in primary.split_whitespace() {
        let (range, name) = word.split_once('|').unwrap_or(("1:1", word));
        let (low, high) = range.split_once(':').ok_or("a bound has one number")?;
        names.push(name);
        bounds.push((low.parse()?, high.parse()?));
    }
    let numbers: HashMap<_, Uint> = names.into_iter().chain(secondary.split_whitespace()).zip(0..).collect();
    let mut colours = HashMap::from([("", 0)]);
    let mut rows: Vec<Vec<(Uint, Int)>> = Vec::new();
    for line in options.lines() {
        let terms = line.split_whitespace().map(|word| word.split_once(':').unwrap_or((word, "")));
        let nodes = terms.map(|(item, colour)| {
            let unused = colours.len() as Int;
            (numbers[item], *colours.entry(colour).or_insert(unused))
        });
        rows.push(nodes.collect());
    }

    let (items, primary) = (numbers.len() as Uint, bounds.len() as Uint);
    let once = || x::INodes::new(primary, items - primary);
    let bounded = || m::INodes::new(bounds.iter().copied(), items - primary);
    let coloured = || c::ONodes::new(items, primary, &rows, OptOrder::Seq);
    let plain = || {
        let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(|node| node.0).collect()).collect();
        x::ONodes::new(items, primary, &rows, OptOrder::Seq)
    };
    let solutions = match (bounds.iter().any(|&bound| bound != (1, 1)), colours.len() > 1) {
        (false, false) => count(x::Problem::new(once(), plain())),
        (false, true) => count(c::Problem::new(once(), coloured())),
        (true, false) => count(m::Problem::new(bounded(), plain())),
        (true, true) => count(mc::Problem::new(bounded(), coloured())),
    };
    println!("{solutions}");
    Ok(())
}
