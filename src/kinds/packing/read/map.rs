//! A claimed solution of a packing, as a map with a label on each cell.
//!
//! If every label is the name of a piece, it means that piece. Otherwise pieces are known by their shapes.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::labelled;
use crate::error::{Error, Result};
use crate::packing::board::Role;
use crate::packing::shape::joined_parts;
use crate::packing::{Cell, Lattice, Packing, Piece, Placement};
use crate::text::line::Line;
use crate::text::row;

/// The cells of each label, ascending, and the first line that has it.
type Labels<'a> = BTreeMap<&'a str, (Vec<Cell>, Line<'a>)>;

/// The next map in the lines, if there is one.
pub fn read<'a>(packing: &Packing, lines: impl Iterator<Item = Line<'a>>) -> Result<Option<Vec<Placement>>> {
    let Some(labels) = labels(packing, lines)? else { return Ok(None) };
    let find = labelled::finder(packing.pieces());
    match labels.keys().map(|label| find(label)).collect::<Option<Vec<_>>>() {
        Some(pieces) => by_name(labels, &pieces, packing).map(Some),
        None => Ok(Some(by_shape(labels, packing))),
    }
}

/// A row of the map has an entry for each place in that row of the box. On other lattices than squares it may leave out
/// the holes at its ends, or all of them.
fn labels<'a>(packing: &Packing, lines: impl Iterator<Item = Line<'a>>) -> Result<Option<Labels<'a>>> {
    let is_comment = |line: &Line| ["# ", "//"].iter().any(|mark| line.text.trim_start().starts_with(mark));
    let lines = lines.filter(|line| row::words(line.text).next().is_some() && !is_comment(line));
    let is_drawn = |cell: &Cell| packing.site(*cell).role != Role::Hole;
    let places = packing.cuboid.points().map(Cell).collect_vec();
    let is_square = packing.lattice() == Lattice::Squares;
    let rows =
        places.chunks(packing.columns()).filter(|row| is_square || row.iter().any(is_drawn)).collect_vec();
    let (lines, mut labels) = (lines.take(rows.len()).collect_vec(), Labels::new());
    for (row, &line) in rows.iter().zip(&lines) {
        let drawn = row.iter().copied().filter(is_drawn).collect_vec();
        let mut entries = row::words(line.text).take(row.len() + 1).collect_vec();
        if let ([word], 2..) = (&entries[..], if is_square { row.len() } else { drawn.len() }) {
            entries = row::characters(word).take(row.len() + 1).collect();
        }
        let on_lattice = row.iter().copied().filter(|cell| packing.frame.has(cell.0)).collect_vec();
        let is_inner = |cell: &Cell| (drawn.first()..=drawn.last()).contains(&Some(cell));
        let inner = on_lattice.iter().copied().filter(is_inner).collect_vec();
        let readings: [&[Cell]; 4] = [row, &on_lattice, &inner, &drawn];
        let cells = if is_square {
            row
        } else {
            readings.into_iter().find(|cells| cells.len() == entries.len()).unwrap_or(&inner)
        };
        if entries.len() != cells.len() {
            let remedy =
                "label each cell with its piece, and each hole or gap with `.`, or give the JSON of `solve`";
            let error = Error::invalid(
                format!("this row is not {} cells long, as the board's is", cells.len()),
                remedy,
            );
            return Err(line.locate(error, line.text.trim()));
        }
        for (&cell, label) in cells.iter().zip(entries) {
            let is_left = packing.site(cell).role == Role::Left
                && packing.label(cell).is_some_and(|own| own.eq_ignore_ascii_case(label));
            if label != "." && !is_left {
                labels.entry(label).or_insert((Vec::new(), line)).0.push(cell);
            }
        }
    }
    match lines.last() {
        Some(last) if lines.len() < rows.len() => {
            let message = format!("the map ends after {} of its {} rows", lines.len(), rows.len());
            Err(last.locate(Error::invalid(message, "draw all of the board"), last.text.trim()))
        }
        last => Ok(last.map(|_| labels)),
    }
}

fn by_name(labels: Labels, pieces: &[&Piece], packing: &Packing) -> Result<Vec<Placement>> {
    let mut placements = Vec::new();
    for ((label, (cells, line)), piece) in labels.into_iter().zip(pieces) {
        let copies = labelled::copies(packing.frame, piece, label, cells);
        placements.extend(copies.map_err(|error| line.locate(error, label))?);
    }
    Ok(placements)
}

fn by_shape(labels: Labels, packing: &Packing) -> Vec<Placement> {
    let (pieces, candidates) = (packing.pieces(), packing.recogniser());
    let (mut left, mut placements) = (pieces.iter().map(|piece| piece.copies).collect_vec(), Vec::new());
    for (label, (cells, _)) in labels {
        for cells in
            if candidates(&cells).is_empty() { joined_parts(packing.frame, &cells) } else { vec![cells] }
        {
            // Of pieces with one shape, the least rank wins: a piece that is placed there, then one whose colours match,
            // that has copies left, that must be used, and that is the hardest to lay elsewhere.
            let rank = |&place: &usize| {
                let (piece, left) = (&pieces[place], left[place]);
                let laid = Placement::new(piece.name(), cells.iter().copied());
                let is_placed = packing.placed.binary_search(&laid).is_ok();
                let is_coloured = piece.colours.iter().any(Option::is_some);
                let clashes = is_coloured && !packing.can_lie(piece, laid.cells());
                (
                    !is_placed,
                    clashes,
                    left.most == Some(0),
                    left.least == 0,
                    !is_coloured,
                    !piece.is_one_sided,
                )
            };
            let place = candidates(&cells).into_iter().min_by_key(rank);
            if let Some(place) = place {
                left[place] = left[place].less(1);
            }
            placements.push(Placement::new(place.map_or(label, |place| pieces[place].name()), cells));
        }
    }
    placements
}
