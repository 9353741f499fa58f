//! Refuses bad names, sizes and pieces. The builder checks them all; a reader checks them early, to point at the mistake.

use itertools::Itertools;

use super::{Cell, Lattice, Piece, PieceSet};
use crate::error::{Error, Result};
use crate::geometry::cuboid::Cuboid;
use crate::geometry::lattice::Frame;
use crate::limits;
use crate::problem::check_decoded;

/// Finds the mistakes that the pieces have on any board of this lattice.
pub fn check_pieces(pieces: &[Piece], lattice: Lattice) -> Result<()> {
    if pieces.is_empty() {
        return Err(Error::invalid("there are no pieces", "give at least one"));
    }
    at_most(pieces.len(), limits::PIECES, "the number of pieces")?;
    let cells = pieces.iter().map(|piece| piece.cells.len()).sum();
    at_most(cells, limits::PIECE_CELLS, "the number of cells in all pieces")?;
    pieces.iter().try_for_each(|piece| check_piece(piece, lattice))?;
    pieces.iter().map(Piece::name).duplicates().next().map_or(Ok(()), |name| {
        Err(Error::invalid(format!("two pieces are called `{name}`"), "rename one, or make them copies"))
    })
}

pub fn at_most(number: usize, limit: usize, what: &str) -> Result<()> {
    if number <= limit { Ok(()) } else { Err(Error::too_large(what, limit)) }
}

pub fn check_sides(sides: [usize; 3]) -> Result<()> {
    sides.iter().try_for_each(|&side| at_most(side, limits::SIDE, "the length of a side"))
}

pub fn check_lattice(frame: Frame, cells: &[Cell], owner: &str) -> Result<()> {
    cells.iter().find(|cell| !frame.has(cell.0)).map_or(Ok(()), |cell| {
        let message =
            format!("{owner} has {cell:?}, which is not on the lattice of {}", frame.lattice.name());
        Err(Error::invalid(message, "keep to one layer, and put hexagons two columns apart"))
    })
}

pub fn check_name(name: &str, what: &str) -> Result<()> {
    at_most(name.chars().count(), limits::PIECE_NAME, &format!("the length of {what}"))?;
    check_decoded(name)?;
    // Neither a terminal nor XML takes these as text.
    let is_unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    if name.trim().is_empty() || name.contains(is_unfit) {
        let message = format!("`{}` cannot be {what}", name.escape_debug());
        return Err(Error::invalid(message, "use printable characters"));
    }
    Ok(())
}

fn check_piece(piece: &Piece, lattice: Lattice) -> Result<()> {
    let Piece { name, cells, colours, copies, set, .. } = piece;
    check_name(name, "the name of a piece")?;
    colours.iter().flatten().try_for_each(|colour| check_name(&colour.to_string(), "a colour"))?;
    if cells.is_empty() {
        return Err(Error::invalid(format!("the piece `{name}` has no cells"), "give it at least one"));
    }
    // One layer of squares is also one of balls.
    let is_alike =
        |set: &PieceSet| !set.lattice().is_staggered() && !lattice.is_staggered() && *set != PieceSet::Soma;
    if let Some(set) = set.filter(|set| set.lattice() != lattice && !is_alike(set)) {
        let message = format!("the set `{}` is not made of {}", set.name(), lattice.name());
        return Err(Error::invalid(message, format!("pack it on {}", set.lattice().name())));
    }
    check_sides(Cuboid::around(cells.iter().map(|cell| cell.0)).sides.map(|side| side as usize))?;
    check_lattice(piece.frame(lattice), cells, &format!("the piece `{name}`"))?;
    if copies.most.is_some_and(|most| most < copies.least) {
        let message = format!("the range of copies of `{name}` is empty");
        return Err(Error::invalid(message, "put the smaller number first"));
    }
    at_most(
        copies.most.unwrap_or(copies.least) as usize,
        limits::MULTIPLICITY as usize,
        "the number of copies",
    )
}
