//! A packing in SVG: each piece in a colour and an outline of its own, and a solid layer by layer and in perspective.

use itertools::Itertools;
use svg::Node;
use svg::node::element::Group;

use super::arrangement::Arrangement;
use super::perspective;
use super::tiles::{BARE, Tiles, fill};
use crate::draw::outline::Owner;
use crate::draw::svg::{FAINT, Figure, GRID, label, rectangle, text_width};
use crate::geometry::cuboid::Point;
use crate::packing::shape::joined_parts;
use crate::packing::{Cell, Lattice};
use crate::sorting::InOrder;

const CELL: f64 = 32.0;
/// A cell of a piece in the tray.
const SMALL: f64 = 14.0;
const MARGIN: f64 = 20.0;
const LINE: f64 = 18.0;
const FONT: f64 = 12.0;
/// Pictures go on below once a row of them would be wider than this.
const WIDTH: f64 = 800.0;

pub fn figure(caption: &str, arrangement: &Arrangement, has_tray: bool) -> Figure {
    let group = Group::new().add(label(caption, MARGIN, MARGIN, 13.0, "start"));
    let mut sheet = Figure { group, width: text_width(caption, 13.0) + MARGIN, height: MARGIN };
    let colours = colours(arrangement);
    let layers = arrangement
        .layers
        .iter()
        .map(|points| headed(arrangement.heading(points), layer(arrangement, points, &colours)));
    let view = arrangement.packing.is_solid().then(|| perspective::view(arrangement, CELL));
    add_rows(&mut sheet, layers.chain(view), WIDTH);
    let spares = arrangement.tray().filter(|_| has_tray).map(|spare| {
        let (tiles, points) =
            (Tiles::new(spare.frame, SMALL), spare.cells.iter().map(|cell| cell.0).collect_vec());
        let mut group = Group::new().add(tiles.piece(&points, fill(spare.colour, 1.0), 1.0));
        for (point, colour) in spare.cells.iter().filter_map(|&(point, colour)| Some((point, colour?))) {
            group.append(tiles.spot(point, &colours, colour, false));
        }
        headed(Some(spare.name), tiles.figure(group, &points))
    });
    let room = sheet.width.max(WIDTH / 2.0);
    add_rows(&mut sheet, spares, room);
    for line in &arrangement.legend {
        sheet.height += LINE;
        sheet.group.append(label(line, MARGIN, sheet.height, FONT, "start"));
        sheet.width = sheet.width.max(text_width(line, FONT) + MARGIN);
    }
    Figure { width: (sheet.width + MARGIN).ceil(), height: (sheet.height + MARGIN).ceil(), ..sheet }
}

/// All the colours of the board and the pieces, ascending.
fn colours(arrangement: &Arrangement) -> Vec<char> {
    let packing = arrangement.packing;
    let of_pieces = packing.pieces().iter().flat_map(|piece| piece.colours.iter().copied());
    packing.sites.iter().map(|site| site.colour).chain(of_pieces).flatten().in_order().dedup().collect()
}

fn layer(arrangement: &Arrangement, points: &[Point], colours: &[char]) -> Figure {
    let frame = arrangement.packing.frame;
    let tiles = Tiles::new(frame, CELL);
    let (gaps, others): (Vec<_>, Vec<_>) = points.iter().partition(|&&point| arrangement.is_gap(point));
    // The balls that a layer rests on show where it goes.
    let is_below = |layer: &&Vec<Point>| frame.lattice == Lattice::Spheres && layer[0][0] + 1 == points[0][0];
    let below = arrangement.layers.iter().find(is_below).map_or(&[][..], Vec::as_slice);
    let mut group = Group::new().add(tiles.cells(below, "#f3f1ec"));
    // A frame shows how layers of cubes line up.
    let is_framed = frame.lattice == Lattice::Squares && arrangement.packing.is_solid();
    let corner = Vec::from_iter(is_framed.then_some(arrangement.far_corner));
    if is_framed {
        let Figure { width, height, .. } = tiles.figure(Group::new(), &corner);
        group.append(rectangle(0.0, 0.0, width, height, "none").set("stroke", FAINT));
    }
    group.append(tiles.cells(&gaps, "white").set("stroke", GRID).set("stroke-dasharray", "2 3"));
    group.append(tiles.cells(&others, BARE).set("stroke", GRID));

    let owned = points.iter().filter_map(|&point| match arrangement.owner(point) {
        Owner::Laid(place) => Some((place, point)),
        _ => None,
    });
    let mut labelled = points
        .iter()
        .copied()
        .filter(|&point| !matches!(arrangement.owner(point), Owner::Laid(_)))
        .collect_vec();
    for piece in owned.in_order().as_slice().chunk_by(|one, other| one.0 == other.0) {
        let points = piece.iter().map(|&(_, point)| point).collect_vec();
        group.append(tiles.piece(&points, fill(arrangement.laid[piece[0].0].colour, 1.0), 2.0));
        let parts = joined_parts(frame, &points.into_iter().map(Cell).collect_vec());
        labelled.extend(parts.iter().map(|part| part[0].0));
    }
    for (point, colour) in points.iter().filter_map(|&point| Some((point, arrangement.board_colour(point)?)))
    {
        group.append(tiles.spot(point, colours, colour, true));
    }
    for (point, text) in labelled.into_iter().filter_map(|point| Some((point, arrangement.text(point)?))) {
        let ([x, y], size) = (tiles.middle(point), FONT * (CELL - 4.0) / text_width(&text, FONT));
        group.append(label(text, x, y, size.min(FONT).floor(), "middle"));
    }
    tiles.figure(group, &[below, points, &corner].concat())
}

fn headed(heading: Option<String>, figure: Figure) -> Figure {
    let Some(heading) = heading else { return figure };
    let (width, height) = (figure.width.max(text_width(&heading, FONT)), figure.height + LINE);
    let group =
        Group::new().add(label(heading, 0.0, LINE / 2.0 - 2.0, FONT, "start")).add(figure.moved(0.0, LINE));
    Figure { group, width, height }
}

/// Puts pictures below what the sheet has, side by side as far as there is room.
fn add_rows(sheet: &mut Figure, figures: impl Iterator<Item = Figure>, room: f64) {
    let (mut x, mut top) = (MARGIN, sheet.height + MARGIN);
    for figure in figures {
        if x > MARGIN && x + figure.width > room {
            (x, top) = (MARGIN, sheet.height + MARGIN);
        }
        let right = x + figure.width.ceil();
        (sheet.width, sheet.height) = (sheet.width.max(right), sheet.height.max(top + figure.height.ceil()));
        sheet.group.append(figure.moved(x, top));
        x = right + MARGIN;
    }
}
