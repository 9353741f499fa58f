//! Which items a packing's matrix has, and their bounds. Every choice here gives the same solutions, at another speed.
//!
//! A cell that may stay empty is a secondary item, unless gaps are scarce, have a cost, or lie among many copies of a
//! piece. Then it is primary, with one more option that leaves it empty, so that a search can branch on it and count the gaps.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::board::Position;
use super::{Cell, Packing, Piece};

/// Gaps are scarce if there is at most one in so many optional cells. Where they are not, as in a roomy cage, options
/// for them can make a search hundreds of times slower.
const CELLS_PER_SCARCE_GAP: u64 = 8;
/// From so many copies on, a search of the cells in turn is faster than one that chooses each copy's place.
const PLENTY: u32 = 4;
/// Only a limit of up to so many copies is tested for whether it can ever be passed.
const MOST_TESTED: u64 = 16;

/// How often an item is covered.
#[derive(Clone, Copy)]
pub enum Bounds {
    Between(u64, u64),
    Secondary,
}

pub struct Plan {
    /// The bounds of the cells that may stay empty.
    pub optional: Bounds,
    /// The cells that get an option to stay empty, ascending.
    pub gaps: Vec<Cell>,
    /// Of the item that counts those options, if it is needed.
    pub gap_count: Option<Bounds>,
    /// Of each piece's item, if it needs one.
    pub pieces: Vec<Option<Bounds>>,
}

impl Plan {
    /// `positions` are all the packing's, piece by piece.
    pub fn new(packing: &Packing, positions: &[Position]) -> Self {
        let ((needed, cells), (least_area, most_area)) = (packing.room(), packing.area());
        let optional = packing.cells().filter(|&cell| packing.is_optional(cell)).collect_vec();
        let most_gaps = cells.saturating_sub(least_area.max(needed));
        let own = |place: usize| {
            let before = |place| {
                positions.partition_point(|position| packing.orientations[position.orientation].piece < place)
            };
            &positions[before(place)..before(place + 1)]
        };
        // Whether a piece can lie wholly on optional cells.
        let floats = |place| {
            own(place).iter().any(|&position| packing.covered(position).all(|cell| packing.is_optional(cell)))
        };
        let is_plentiful = |piece: &Piece| piece.copies.most.is_none_or(|most| most >= PLENTY);
        let has_gap_options = packing.seeks_most
            || packing.most_gaps.is_some_and(|most| most < optional.len() as u64)
            || most_gaps * CELLS_PER_SCARCE_GAP <= optional.len() as u64
            || packing.pieces.iter().positions(is_plentiful).any(floats);

        let implied = implied_piece(packing);
        let piece_bounds = |(place, piece): (usize, &Piece)| {
            let (least, room) = (u64::from(piece.copies.least), cells / piece.cells.len() as u64);
            let most = piece.copies.most.map_or(room, u64::from).min(room).max(least);
            // A search finds an option only through a primary item.
            if least > 0 || (!has_gap_options && floats(place)) {
                return (Some(place) != implied).then_some(Bounds::Between(least, most));
            }
            match most {
                _ if most == 0 || most == room => None,
                1 => Some(Bounds::Secondary),
                2..=MOST_TESTED if has_hitting_set(packing, own(place), most) => None,
                _ => Some(Bounds::Between(0, most)),
            }
        };
        let pieces = packing.pieces.iter().enumerate().map(piece_bounds).collect();
        let gaps = if has_gap_options && most_gaps > 0 { optional } else { Vec::new() };
        let least_gaps = most_area.map_or(0, |area| cells.saturating_sub(area)).min(most_gaps);
        Self {
            optional: if has_gap_options { Bounds::Between(1, 1) } else { Bounds::Secondary },
            gap_count: (most_gaps < gaps.len() as u64).then_some(Bounds::Between(least_gaps, most_gaps)),
            gaps,
            pieces,
        }
    }
}

/// Whether so many cells can be found that each position covers one of them. Then no more copies fit, and the limit needs
/// no item. The cells are chosen greedily.
fn has_hitting_set(packing: &Packing, positions: &[Position], cells: u64) -> bool {
    let mut missed = positions.to_vec();
    for _ in 0..cells {
        let mut counts = FxHashMap::<Cell, usize>::default();
        for cell in missed.iter().flat_map(|&position| packing.covered(position)) {
            *counts.entry(cell).or_default() += 1;
        }
        let busiest = counts.into_iter().max_by_key(|&(cell, count)| (count, cell)).map(|(cell, _)| cell);
        missed.retain(|&position| packing.covered(position).all(|cell| Some(cell) != busiest));
    }
    missed.is_empty()
}

/// A piece whose copies need no item, because the cells that the others leave imply their number. The
/// matrix is then plain, and counted much faster. A piece that covers less than half of the board keeps
/// its item, or the search would lay far too many of it before the others were missed.
fn implied_piece(packing: &Packing) -> Option<usize> {
    let is_many = |piece: &Piece| piece.copies.exact().is_none_or(|copies| copies > 1);
    let place = packing.pieces.iter().positions(is_many).exactly_one().ok()?;
    let (piece, (_, cells)) = (&packing.pieces[place], packing.room());
    let area = u64::from(piece.copies.exact()?) * piece.cells.len() as u64;
    (packing.area().0 == cells && 2 * area >= cells).then_some(place)
}
