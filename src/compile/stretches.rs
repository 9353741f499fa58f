//! The circuit of a sweep. All its tables together may be far too large, so it is made a stretch at a time: only the
//! table between two stretches is kept, and each stretch is made again on the way back.

use itertools::Itertools;

use super::circuit::{Circuit, Node};
use super::frontier::Tables;
use super::layers::{Layer, Pattern, layers};
use super::readers::Reader;
use super::semiring::Semiring;
use crate::count::Count;
use crate::engine::sparse::Trail;
use crate::engine::{Flow, Run, Technique};
use crate::problem::ItemId;

/// A table, with the place of the layer that comes next.
struct Stop {
    place: usize,
    table: Vec<(Pattern, Count)>,
}

struct Stretch {
    circuit: Circuit,
    /// In the order of the stop that it begins with, and of the one that it ends in.
    entries: Vec<Node>,
    exits: Vec<(Pattern, Node)>,
    end: usize,
}

impl Stretch {
    /// Goes on until its circuit takes a share of `bytes`. The same stop always gives the same stretch.
    fn after(
        stop: &Stop,
        layers: &[Layer],
        options: usize,
        bytes: usize,
        run: &mut Run,
    ) -> Flow<Option<Self>> {
        let mut circuit = Circuit::new(options, bytes / 4);
        let entries = stop.table.iter().map(|(_, count)| circuit.constant(count.clone())).collect_vec();
        let mut tables = Tables::new(stop.table.iter().map(|entry| entry.0).zip(entries.iter().copied()));
        for (end, layer) in (1..).zip(layers).skip(stop.place) {
            if !tables.cross(layer, &mut circuit, bytes / 8, run)? {
                break;
            }
            if end == layers.len() || circuit.check_room().is_err() {
                return Ok(Some(Self { circuit, entries, exits: tables.current.into_iter().collect(), end }));
            }
        }
        Ok(None)
    }
}

/// Meets its share of a request from the solutions below a trail that has propagated as open. False, with nothing
/// read, if the frontier is too wide or too rich for `bytes`.
pub fn read_by_frontier<R: Reader>(
    trail: &Trail,
    order: &[ItemId],
    bytes: usize,
    reader: &R,
    request: &mut R::Request,
    run: &mut Run,
) -> Flow<bool> {
    let (Some(layers), options) = (layers(trail, order), trail.index.problem.options().len()) else {
        return Ok(false);
    };
    let (mut stops, mut kept) = (vec![Stop { place: 0, table: vec![(0, Count::ONE)] }], 0);
    let mut stretch = loop {
        let Some(stretch) = Stretch::after(&stops[stops.len() - 1], &layers, options, bytes, run)? else {
            return Ok(false);
        };
        if stretch.end == layers.len() {
            break stretch;
        }
        let table = stretch
            .exits
            .iter()
            .map(|(pattern, node)| (*pattern, stretch.circuit.count(node).clone()))
            .collect_vec();
        kept += table.iter().map(|entry| size_of_val(entry) + entry.1.heap_bytes()).sum::<usize>();
        if kept > bytes / 2 {
            return Ok(false);
        }
        stops.push(Stop { place: stretch.end, table });
    };
    let mut requests =
        stretch.exits.iter().map(|(_, node)| R::share(request, stretch.circuit.count(node))).collect_vec();
    loop {
        let exits = stretch.exits.iter().map(|exit| exit.1).collect_vec();
        stops.pop();
        let Some(stop) = stops.last() else {
            // The options that led here are in every solution.
            let (circuit, chosen) = (&mut stretch.circuit, &trail.chosen);
            let prefix = circuit.all_of(chosen);
            let tops = exits.iter().map(|exit| circuit.new_total(exit, &prefix)).zip(requests).collect();
            return reader.read(circuit, tops, &[], run).map(|_| true);
        };
        requests = reader.read(
            &stretch.circuit,
            exits.into_iter().zip(requests).collect(),
            &stretch.entries,
            run,
        )?;
        drop(stretch);
        run.work.note(Technique::Recompilation);
        stretch = Stretch::after(stop, &layers, options, bytes, run)?.expect("it fitted on the way there");
    }
}
