//! The turns and reflections that keep a packing, as permutations of its options.
//!
//! A turn leaves every piece itself. Every reflection exchanges the pieces in one and the same way, each with
//! its mirror image, so the maps form a group.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::board::{Position, Role};
use super::shape::Shape;
use super::{Cell, Encoding, Packing};
use crate::geometry::cuboid::shifted;
use crate::geometry::motion::{Motion, Vector};
use crate::problem::OptionId;

pub fn of(encoding: &Encoding) -> Vec<Vec<Option<OptionId>>> {
    let Encoding { packing, problem, positions, gaps, .. } = encoding;
    let (lattice, mirror_images) = (packing.lattice(), mirror_images(packing));
    let options: FxHashMap<_, _> = positions.iter().copied().zip(problem.options()).collect();
    let orientations: FxHashMap<_, _> =
        packing.orientations.iter().map(|turned| (turned.piece, &turned.shape)).zip(0..).collect();

    let images = |motion: Motion| {
        let pieces = if lattice.mirrors(motion) { Some(mirror_images.as_ref()?) } else { None };
        let cell_image = onto_itself(packing, motion)?;
        // For each orientation its image, and the point of its own that becomes the first of that.
        let turned = packing.orientations.iter().map(|turned| {
            let (shape, sources) = Shape::moved(turned.shape.frame(lattice), &turned.shape.points, motion);
            let piece = pieces.map_or(turned.piece, |pieces| pieces[turned.piece]);
            Some((*orientations.get(&(piece, &shape))?, turned.shape.points[sources[0]]))
        });
        let turned = turned.collect_vec();
        let image = |&Position { orientation, corner }: &Position| {
            let (orientation, source): (usize, _) = turned[orientation]?;
            let (cell, first) = (
                cell_image(Cell(shifted(source, corner)))?,
                packing.orientations[orientation].shape.points[0],
            );
            let corner = [0, 1, 2].map(|axis| cell.0[axis].wrapping_sub(first[axis]));
            options.get(&Position { orientation, corner }).copied()
        };
        let gaps = gaps.iter().map(|&cell| encoding.gap_on(cell_image(cell)?));
        let images =
            positions.iter().map(image).chain(gaps).chain(encoding.board_option().map(Some)).collect_vec();
        // A placed piece has no image unless it lands on one that it may be exchanged with.
        images.iter().all(Option::is_some).then_some(images)
    };
    lattice
        .motions()
        .filter(|&motion| packing.is_solid() || lattice.is_level(motion))
        .filter_map(images)
        .collect()
}

/// Where a motion takes each cell, if it can put the board back on itself with its colours and its optional cells.
fn onto_itself(packing: &Packing, motion: Motion) -> Option<impl Fn(Cell) -> Option<Cell>> {
    let frame = packing.frame;
    let centres = packing.cells().map(move |cell| frame.centre(cell.0));
    let (first, first_image) = (centres.clone().min()?, centres.map(|centre| motion.of(centre)).min()?);
    let image = move |cell: Cell| {
        let turned: Vector = motion.of(frame.centre(cell.0));
        frame.point([0, 1, 2].map(|axis| turned[axis] - first_image[axis] + first[axis])).map(Cell)
    };
    let look = |cell| {
        let site = packing.site(cell);
        (if let Role::Taken(_) = site.role { Role::Taken(0) } else { site.role }, site.colour)
    };
    let is_translation = frame.lattice.is_translation([0, 1, 2].map(|axis| first[axis] - first_image[axis]));
    (is_translation && packing.cells().all(|cell| image(cell).map(look) == Some(look(cell)))).then_some(image)
}

/// For each piece, the one that is its mirror image and has as many copies, if all have one. Pieces that are
/// alike are paired off in order, and one that fits nowhere needs no partner.
fn mirror_images(packing: &Packing) -> Option<Vec<usize>> {
    let fitting = packing.fitting_pieces().into_iter().positions(|fits| fits);
    let kind = |place: usize, as_mirror_image| {
        let piece = &packing.pieces[place];
        (piece.orientations(packing.lattice(), packing.is_solid(), as_mirror_image), piece.copies)
    };
    let alike = fitting.into_group_map_by(|&place| kind(place, false));
    let mut images = (0..packing.pieces.len()).collect_vec();
    for places in alike.values() {
        let partners = alike.get(&kind(places[0], true)).filter(|partners| partners.len() == places.len())?;
        places.iter().zip(partners).for_each(|(&place, &partner)| images[place] = partner);
    }
    Some(images)
}
