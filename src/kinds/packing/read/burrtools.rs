//! The `.xmpuzzle` files of BurrTools, on its grid of cubes. Each problem is a packing of some shapes into another.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::geometry::cuboid::Cuboid;
use crate::kinds::format::Syntax;
use crate::kinds::reader::Sink;
use crate::kinds::{Found, Heading, Puzzle, Reader};
use crate::limits;
use crate::packing::validate::check_name;
use crate::packing::{Cell, Packing, Piece};
use crate::text::Input;
use crate::text::line::locate_in;
use crate::text::toml::Reading;
use crate::text::xml::Element;

pub const SYNTAX: Syntax = Syntax {
    extension: Some("xmpuzzle"),
    is_unmistakable,
    ..Syntax::new("burrtools", "a file of BurrTools with a problem", read)
};

/// By BurrTools' numbers for them.
const GRIDS: [&str; 5] =
    ["cubes", "triangular prisms", "spheres", "rhombic tetrahedra", "tetrahedra and octahedra"];
/// The elements that matter, each after its parent. All others, such as saved solutions, are passed over.
const WANTED: [[&str; 2]; 11] = [
    ["", "puzzle"],
    ["puzzle", "gridType"],
    ["puzzle", "shapes"],
    ["puzzle", "problems"],
    ["shapes", "voxel"],
    ["problems", "problem"],
    ["problem", "shapes"],
    ["problem", "result"],
    ["problem", "bitmap"],
    ["shapes", "shape"],
    ["bitmap", "pair"],
];

/// Many problems may use one shape, and some shapes no problem, so each is read when it is first needed.
struct Shape<'a> {
    element: &'a Element,
    voxels: OnceCell<Reading<Vec<Voxel>>>,
}

impl Shape<'_> {
    fn voxels(&self) -> Reading<&[Voxel]> {
        self.voxels.get_or_init(|| voxels(self.element)).as_deref().map_err(Clone::clone)
    }
}

/// A cell of a shape.
struct Voxel {
    cell: Cell,
    is_variable: bool,
    colour: Option<char>,
}

fn is_unmistakable(input: &mut Input) -> Result<bool> {
    let is_start = |line: &str| line.starts_with("<?xml ") || line.starts_with("<puzzle version=");
    Ok(input.peek_until(|line| Some(is_start(line)))? == Some(true))
}

fn read(input: &mut Input, _: &Reader, sink: Sink) -> Result<()> {
    let text = input.rest_up_to(limits::UNPACKED)?;
    let located = |(error, bytes)| locate_in(&text, error, bytes);
    let puzzle = Element::root(&text, &WANTED).map_err(located)?;
    puzzle.all("gridType").try_for_each(check_grid).map_err(located)?;
    let shapes = puzzle.all("shapes").flat_map(|shapes| shapes.all("voxel"));
    let shapes = shapes.map(|element| Shape { element, voxels: OnceCell::new() }).collect_vec();
    let mut caveat =
        Some("these are assemblies: whether the pieces can be taken apart is not tested".to_owned());
    for (number, problem) in (1..).zip(puzzle.all("problems").flat_map(|problems| problems.all("problem"))) {
        let flow = match packing(problem, &shapes).map_err(located)? {
            Some(packing) => {
                let found = caveat.take().map(Found::Note).into_iter();
                found.chain([Found::Puzzle(Puzzle::Packing(packing))]).try_for_each(&mut *sink)
            }
            None => sink(Found::Note(format!("problem {number} lacks pieces or a result, and is left out"))),
        };
        if flow.is_break() {
            break;
        }
    }
    Ok(())
}

fn check_grid(grid: &Element) -> Reading<()> {
    let Some(number @ 1..) = grid.number("type")? else { return Ok(()) };
    let name = GRIDS.get(number as usize).map_or_else(|| format!("type {number}"), |&name| name.to_owned());
    let error = Error::invalid(
        format!("this puzzle is on BurrTools' grid of {name}, and only its grid of cubes is read"),
        "draw triangles or balls in a puzzle file; no other grid can be solved",
    );
    Err((error, grid.bytes.clone()))
}

/// `None` if the problem is not finished.
fn packing(problem: &Element, shapes: &[Shape]) -> Reading<Option<Packing>> {
    let parts = problem.all("shapes").flat_map(|parts| parts.all("shape")).collect_vec();
    let id = problem.all("result").next().map(|result| result.needed("id")).transpose()?;
    // BurrTools writes the largest number for a result that is not chosen yet.
    let Some(id) = id.filter(|&id| id != u32::MAX && !parts.is_empty()) else { return Ok(None) };
    let result = shapes
        .get(id as usize)
        .ok_or_else(|| problem.mistake(format!("there is no shape {id} to be its result")))?;
    let (mut pieces, mut names, mut cells) = (Vec::new(), FxHashSet::default(), 0);
    for part in parts {
        let piece = piece(part, shapes, &mut names)?;
        cells += piece.cells.len().max(1);
        if cells > limits::PIECE_CELLS {
            let error = Error::too_large("the number of cells in all pieces", limits::PIECE_CELLS);
            return Err((error, part.bytes.clone()));
        }
        pieces.push(piece);
    }
    let has_range = pieces.iter().any(|piece| piece.copies.exact().is_none());
    let voxels = result.voxels()?;
    let mut builder = Packing::of_cells(voxels.iter().map(|voxel| voxel.cell)).pieces(pieces);
    for &Voxel { cell, is_variable, colour } in voxels {
        builder = builder.optional(is_variable.then_some(cell));
        if let Some(colour) = colour {
            builder = builder.coloured(colour, [cell]);
        }
    }
    // These count colours from 0, and shapes count them from 1.
    let pair = |pair: &Element| {
        let colour =
            |side| colour(u64::from(pair.needed(side)?) + 1).map_err(|error| (error, pair.bytes.clone()));
        Ok((colour("piece")?, colour("result")?))
    };
    let pairs = problem.all("bitmap").flat_map(|bitmap| bitmap.all("pair")).map(pair);
    builder.colour_pairs = Some(pairs.collect::<Reading<Vec<_>>>()?.into_iter().unique().collect());
    // BurrTools heeds this limit only where the number of pieces may vary.
    builder.most_gaps = problem.number("maxHoles")?.filter(|_| has_range).map(u64::from);
    let mut packing = builder.build().map_err(|error| (error, problem.bytes.clone()))?;
    packing.heading = Heading::titled(problem.attribute("name").unwrap_or_default());
    Ok(Some(packing))
}

/// It has its shape's name if that is fit and free, and otherwise BurrTools' number, as in `S3`.
fn piece(part: &Element, shapes: &[Shape], taken: &mut FxHashSet<String>) -> Reading<Piece> {
    let id = part.needed("id")?;
    let shape = shapes.get(id as usize).ok_or_else(|| part.mistake(format!("there is no shape {id}")))?;
    let own =
        shape.element.attribute("name").map(str::trim).filter(|name| check_name(name, "a name").is_ok());
    let number = format!("S{}", id + 1);
    let fallbacks =
        [number.clone()].into_iter().chain((taken.len()..).map(|place| format!("{number}-{place}")));
    let name = own.map(str::to_owned).into_iter().chain(fallbacks).find(|name| taken.insert(name.clone()));
    let voxels = shape.voxels()?;
    if voxels.iter().any(|voxel| voxel.is_variable) {
        let error =
            Error::invalid(format!("the piece {number} has variable voxels"), "only a result may have them");
        return Err((error, shape.element.bytes.clone()));
    }
    let piece = Piece::new(&name.unwrap_or(number), voxels.iter().map(|voxel| voxel.cell));
    let piece = voxels.iter().fold(piece, |piece, voxel| match voxel.colour {
        Some(colour) => piece.coloured(colour, [voxel.cell]),
        None => piece,
    });
    Ok(match part.number("count")? {
        Some(count) => piece.copies(count),
        None => piece.copies_between(part.needed("min")?..=part.needed("max")?),
    })
}

/// The cells are pushed against the first layer, row and column.
fn voxels(shape: &Element) -> Reading<Vec<Voxel>> {
    let [columns, rows, layers] = [shape.needed("x")?, shape.needed("y")?, shape.needed("z")?].map(u64::from);
    let (mut voxels, mut place, mut rest) = (Vec::new(), 0, shape.text.trim_start());
    let volume = (columns * rows).saturating_mul(layers);
    while let Some(after) = rest.strip_prefix(['#', '+', '_']).filter(|_| place < volume) {
        let digits = &after[..after.bytes().take_while(u8::is_ascii_digit).count()];
        if !rest.starts_with('_') {
            // There y points up, so taking it for the row would give each piece's mirror image.
            let point = [place / (columns * rows), rows - 1 - place / columns % rows, place % columns];
            let number = if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u64::MAX) };
            let colour = (number > 0)
                .then(|| colour(number))
                .transpose()
                .map_err(|error| (error, shape.bytes.clone()))?;
            voxels.push(Voxel {
                cell: Cell(point.map(|at| at as u32)),
                is_variable: rest.starts_with('+'),
                colour,
            });
        }
        if voxels.len() > limits::VOLUME {
            return Err((
                Error::too_large("the number of cells in a shape", limits::VOLUME),
                shape.bytes.clone(),
            ));
        }
        (place, rest) = (place + 1, after[digits.len()..].trim_start());
    }
    if place < volume || !rest.is_empty() {
        return Err(shape.mistake(format!("this shape is not {volume} voxels, each `#`, `+` or `_`")));
    }
    let extent = Cuboid::around(voxels.iter().map(|voxel| voxel.cell.0));
    voxels.iter_mut().for_each(|voxel| voxel.cell = Cell(extent.offset(voxel.cell.0)));
    Ok(voxels)
}

/// The mark of the colour with this number, from 1.
fn colour(number: u64) -> Result<char> {
    const MARKS: &str = "123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ$%@";
    let mark = usize::try_from(number - 1).ok().and_then(|place| MARKS.chars().nth(place));
    mark.ok_or_else(|| Error::too_large("the number of a colour", MARKS.len()))
}
