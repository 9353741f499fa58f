//! The cells of one layer in SVG, on any lattice.

use itertools::Itertools;
use svg::node::element::{Group, Path};

use crate::draw::outline::Owner;
use crate::draw::svg::{Figure, INK, PALETTE, rounded};
use crate::geometry::cuboid::Point;
use crate::geometry::lattice::Frame;
use crate::packing::{Cell, Lattice};

/// A cell without a piece.
pub const BARE: &str = "#e9e6df";
/// Light enough for ink to be read on them. Outlines and labels tell pieces apart without them.
const FILLS: [u32; 12] = [
    0x77aadd, 0xee8866, 0xeedd88, 0x44bb99, 0xffaabb, 0x99ddff, 0xbbcc33, 0xc9a0dc, 0xf5b041, 0xb8e6c1,
    0xc8a98b, 0xb9c0cc,
];

/// The colour of the piece with this number, in so much light.
pub fn fill(number: usize, light: f64) -> String {
    shaded(FILLS[number % FILLS.len()], light)
}

pub fn shaded(colour: u32, light: f64) -> String {
    let [_, red, green, blue] = colour.to_be_bytes().map(|part| (f64::from(part) * light) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The data of a path through these points.
pub fn line(points: &[[f64; 2]]) -> String {
    format!("M{}", points.iter().map(|&[x, y]| format!("{} {}", rounded(x), rounded(y))).join("L"))
}

/// The data of a path around a circle.
pub fn circle([x, y]: [f64; 2], radius: f64) -> String {
    let (start, radius) = (line(&[[x - radius, y]]), rounded(radius));
    format!("{start}a{radius} {radius} 0 1 0 {0} 0a{radius} {radius} 0 1 0 -{0} 0z", 2.0 * radius)
}

pub fn path(data: String, fill: &str, stroke: &str, width: f64) -> Path {
    let path = Path::new().set("d", data).set("fill", fill).set("stroke", stroke);
    path.set("stroke-width", width).set("stroke-linecap", "round")
}

pub struct Tiles {
    frame: Frame,
    /// Of a square, a ball or a hexagon.
    width: f64,
}

impl Tiles {
    pub fn new(frame: Frame, width: f64) -> Self {
        Self { frame, width }
    }

    fn scaled(&self, corner: [u32; 2]) -> [f64; 2] {
        // A triangle must be wider to hold as much.
        let width = self.width * if self.frame.lattice == Lattice::Triangles { 1.5 } else { 1.0 };
        [0, 1].map(|axis| f64::from(corner[axis]) * self.frame.unit()[axis] * width)
    }

    fn corners(&self, point: Point) -> Vec<[f64; 2]> {
        self.frame.corners(point).into_iter().map(|corner| self.scaled(corner)).collect()
    }

    pub fn middle(&self, point: Point) -> [f64; 2] {
        let corners = self.corners(point);
        [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64)
    }

    /// One path, so that no seams show between its cells.
    pub fn cells(&self, points: &[Point], fill: &str) -> Path {
        let around = |&point: &Point| match self.frame.lattice {
            Lattice::Spheres => circle(self.middle(point), 0.48 * self.width),
            _ => line(&self.corners(point)) + "z",
        };
        path(points.iter().map(around).collect(), fill, "none", 1.0)
    }

    /// Ascending cells, as one piece in an outline of this thickness.
    pub fn piece(&self, points: &[Point], fill: String, thickness: f64) -> Group {
        if self.frame.lattice != Lattice::Spheres {
            let sides = super::borders(self.frame, points.iter().copied(), |_| Owner::Bare);
            let outline = sides.iter().map(|side| line(&side.map(|corner| self.scaled(corner)))).collect();
            let cells = self.cells(points, &fill).set("stroke", "white").set("stroke-opacity", 0.4);
            return Group::new().add(cells).add(path(outline, "none", INK, thickness));
        }
        // Necks join the balls that touch. The outline is what shows of a thicker copy underneath.
        let (steps, mut necks) = (self.frame.lattice.steps(), String::new());
        for &point in points {
            let touching = Cell(point).neighbours(self.frame, &steps).map(|cell| cell.0);
            let later = touching.filter(|other| *other > point && points.binary_search(other).is_ok());
            necks.extend(later.map(|other| line(&[self.middle(point), self.middle(other)])));
        }
        let neck = 0.5 * self.width;
        let group = Group::new().add(path(necks.clone(), "none", INK, neck + thickness));
        let group = group.add(self.cells(points, INK).set("stroke", INK).set("stroke-width", thickness));
        group.add(path(necks, "none", &fill, neck)).add(self.cells(points, &fill))
    }

    /// Shows which of the ascending `colours` a cell has. It may have to make room for a label.
    pub fn spot(&self, point: Point, colours: &[char], colour: char, is_aside: bool) -> Path {
        let place = colours.partition_point(|&other| other < colour);
        let fill = [INK, "white"].iter().chain(&PALETTE).cycle().nth(place).unwrap_or(&INK);
        let ([x, y], radius) = (self.middle(point), self.width / if is_aside { 10.0 } else { 5.0 });
        let is_above = self.frame.lattice == Lattice::Triangles && !self.frame.is_odd(point);
        let shift = if is_aside { self.width * if is_above { -0.36 } else { 0.33 } } else { 0.0 };
        path(circle([x, y + shift], radius), fill, INK, 0.5)
    }

    /// It has room for these cells.
    pub fn figure(&self, group: Group, points: &[Point]) -> Figure {
        let far = |axis: usize| {
            points
                .iter()
                .flat_map(|&point| self.corners(point))
                .map(|corner| corner[axis])
                .fold(0.0, f64::max)
        };
        Figure { group, width: far(0), height: far(1) }
    }
}
