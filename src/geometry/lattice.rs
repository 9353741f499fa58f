//! The lattices that packings lie on. Each is described once: where the centres of its cells are, which motions keep
//! it, and the corners of a cell.
//!
//! Centres have three whole coordinates, chosen so that every motion only exchanges and negates them. Triangles and
//! hexagons lie in the plane where the three add up to 0, and balls are the points with an even sum.

use itertools::Itertools;

use super::cuboid::Point;
use super::motion::{Motion, Vector};

/// The kind of cell that a packing and its pieces are made of. A cell is known by its row and column as it is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lattice {
    /// Squares, and in layers cubes.
    #[default]
    Squares,
    /// Rows of triangles that point up and down in turn. In a piece, one points up if its row and its column add up to an
    /// even number.
    Triangles,
    /// Rows of hexagons, each two columns wide. Every row is shifted by one column against the row above.
    Hexagons,
    /// Balls in square layers. `r1c1` rests on `r1c1`, `r1c2`, `r2c1` and `r2c2` of the layer below.
    Spheres,
}

impl Lattice {
    pub(crate) const ALL: [Self; 4] = [Self::Squares, Self::Triangles, Self::Hexagons, Self::Spheres];

    /// As a puzzle file has it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Squares => "squares",
            Self::Triangles => "triangles",
            Self::Hexagons => "hexagons",
            Self::Spheres => "spheres",
        }
    }

    /// Whether each row is like the one above only after a shift by one column. Such a lattice has no layers.
    pub(crate) fn is_staggered(self) -> bool {
        matches!(self, Self::Triangles | Self::Hexagons)
    }

    /// Its point group. The identity comes first.
    pub(crate) fn motions(self) -> impl Iterator<Item = Motion> + Clone {
        Motion::in_space().filter(move |motion| !self.is_staggered() || motion.has_one_sign())
    }

    /// Whether a motion makes a left hand a right hand.
    pub(crate) fn mirrors(self, motion: Motion) -> bool {
        if self.is_staggered() { motion.is_odd_order() } else { motion.is_reflection() }
    }

    /// Whether a motion leaves the layers where they are.
    pub(crate) fn is_level(self, motion: Motion) -> bool {
        self.is_staggered() || motion.is_in_plane()
    }

    /// What a hand can do to a piece. On a lattice without layers, to turn a piece over is to mirror it.
    pub(crate) fn turns(self, stays_face_up: bool) -> impl Iterator<Item = Motion> {
        self.motions().filter(move |&motion| match stays_face_up {
            true => !self.mirrors(motion) && self.is_level(motion),
            false => !self.mirrors(motion) || self.is_staggered(),
        })
    }

    /// From the centre of a cell to those of the cells that touch it. A triangle has three neighbours, so it uses only half.
    pub(crate) fn steps(self) -> Vec<Vector> {
        let step = match self {
            Self::Squares => [0, 0, 1],
            Self::Triangles => [2, -1, -1],
            Self::Hexagons => [0, 1, -1],
            Self::Spheres => [0, 1, 1],
        };
        self.motions().map(|motion| motion.of(step)).unique().collect()
    }

    /// Whether the step from one cell's centre to another's moves the whole lattice onto itself. It does not lead from a
    /// triangle that points up to one that points down.
    pub(crate) fn is_translation(self, step: Vector) -> bool {
        self != Self::Triangles || step[0] % 3 == 0
    }

    /// The layer, row and column of the cell with this centre, in the frame that is not shifted.
    pub(crate) fn coordinates(self, [first, second, third]: Vector) -> Vector {
        match self {
            Self::Squares => [first, second, third],
            Self::Triangles => [0, first.div_euclid(3), (second - third) / 3],
            Self::Hexagons => [0, first, second - third],
            Self::Spheres => [first, (second - first - third) / 2, (second - first + third) / 2],
        }
    }
}

/// A lattice, and how the rows and columns of a board or a shape lie on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub lattice: Lattice,
    /// Whether the first row and column hold a triangle that points down, or no hexagon.
    pub is_shifted: bool,
}

impl Frame {
    pub fn of(lattice: Lattice) -> Self {
        Self { lattice, is_shifted: false }
    }

    /// The frame whose first row and column are at this point.
    pub fn starting_at(self, point: Point) -> Self {
        Self { is_shifted: self.is_odd(point), ..self }
    }

    /// Whether a triangle there points down, or a hexagon cannot be there.
    pub fn is_odd(self, [_, row, column]: Point) -> bool {
        self.lattice.is_staggered() && ((row ^ column) & 1 == 1) != self.is_shifted
    }

    pub fn has(self, point: Point) -> bool {
        let is_between = self.lattice == Lattice::Hexagons && self.is_odd(point);
        !is_between && (point[0] == 0 || !self.lattice.is_staggered())
    }

    pub fn centre(self, point: Point) -> Vector {
        let [layer, row, column] = point.map(i64::from);
        let column = column + i64::from(self.is_shifted);
        match self.lattice {
            Lattice::Squares => [layer, row, column],
            Lattice::Triangles => {
                // In thirds of a row, below the top of the first.
                let depth = 3 * row + if self.is_odd(point) { 1 } else { 2 };
                [depth, (3 * column - depth) / 2, (-3 * column - depth) / 2]
            }
            Lattice::Hexagons => [row, (column - row) / 2, (-column - row) / 2],
            Lattice::Spheres => [layer, layer + row + column, column - row],
        }
    }

    /// `None` if no cell has this centre, or it lies before the first layer, row or column.
    pub fn point(self, centre: Vector) -> Option<Point> {
        let [layer, row, column] = self.lattice.coordinates(centre);
        let column = column - i64::from(self.is_shifted);
        let point = [layer.try_into().ok()?, row.try_into().ok()?, column.try_into().ok()?];
        (self.centre(point) == centre).then_some(point)
    }

    /// The corners of a cell, or of the square around a ball, clockwise. Each counts across and down in [`Self::unit`]s.
    pub fn corners(self, point: Point) -> Vec<[u32; 2]> {
        let [layer, row, column] = point;
        let (origin, corners): (_, &[[u32; 2]]) = match self.lattice {
            Lattice::Squares => ([2 * column, 2 * row], &[[0, 0], [2, 0], [2, 2], [0, 2]]),
            Lattice::Spheres => ([2 * column + layer, 2 * row + layer], &[[0, 0], [2, 0], [2, 2], [0, 2]]),
            Lattice::Triangles if self.is_odd(point) => ([column, row], &[[0, 0], [2, 0], [1, 1]]),
            Lattice::Triangles => ([column, row], &[[1, 0], [2, 1], [0, 1]]),
            Lattice::Hexagons => ([column, 3 * row], &[[1, 0], [2, 1], [2, 3], [1, 4], [0, 3], [0, 1]]),
        };
        corners.iter().map(|corner| [origin[0] + corner[0], origin[1] + corner[1]]).collect()
    }

    /// How far a step across and a step down go, if a cell is 1 wide.
    pub fn unit(self) -> [f64; 2] {
        match self.lattice {
            Lattice::Squares | Lattice::Spheres => [0.5, 0.5],
            Lattice::Triangles => [0.5, 3.0_f64.sqrt() / 2.0],
            Lattice::Hexagons => [0.5, 3.0_f64.sqrt() / 6.0],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::cuboid::Cuboid;
    use super::*;

    fn frames() -> impl Iterator<Item = Frame> {
        Lattice::ALL.map(Frame::of).into_iter().flat_map(|frame| [frame, frame.starting_at([0, 0, 1])])
    }

    /// The middle of a cell as it is drawn, and its height.
    fn in_space(frame: Frame, point: Point) -> [f64; 3] {
        let corners = frame.corners(point);
        let mean = |axis: usize| {
            corners.iter().map(|corner| f64::from(corner[axis])).sum::<f64>() / corners.len() as f64
        };
        let rise = if frame.lattice == Lattice::Spheres { 0.5_f64.sqrt() } else { 1.0 };
        [mean(0) * frame.unit()[0], mean(1) * frame.unit()[1], f64::from(point[0]) * rise]
    }

    fn distance(frame: Frame, one: Point, other: Point) -> f64 {
        let (one, other) = (in_space(frame, one), in_space(frame, other));
        (0..3).map(|axis| (one[axis] - other[axis]).powi(2)).sum::<f64>().sqrt()
    }

    /// Of the first four points, or on a flat lattice of three and the way up.
    fn volume(frame: Frame, points: &[Point]) -> f64 {
        let edge =
            |to: usize| [0, 1, 2].map(|at| in_space(frame, points[to])[at] - in_space(frame, points[0])[at]);
        let [a, b] = [edge(1), edge(2)];
        let c = if frame.lattice.is_staggered() { [0.0, 0.0, 1.0] } else { edge(3) };
        (0..3).map(|at| a[at] * (b[(at + 1) % 3] * c[(at + 2) % 3] - b[(at + 2) % 3] * c[(at + 1) % 3])).sum()
    }

    #[test]
    fn motions_keep_the_distances_of_the_drawing_and_mirror_as_they_say() {
        for frame in frames() {
            let points =
                Cuboid { corner: [0; 3], sides: [3, 3, 5] }.points().filter(|&point| frame.has(point));
            let points = points.collect_vec();
            let solid = [points[0], points[1], points[points.len().min(8) - 1], points[points.len() - 1]];
            // A translation that keeps every image after the first layer, row and column.
            let far = [[30, 60, 90], [0; 3]].map(|point| frame.centre(point));
            let far = if frame.lattice.is_staggered() {
                [90, 90, -180]
            } else {
                [0, 1, 2].map(|at| far[0][at] - far[1][at])
            };
            for motion in frame.lattice.motions() {
                let image = |point| {
                    let turned = motion.of(frame.centre(point));
                    frame.point([0, 1, 2].map(|at| turned[at] + far[at])).expect("a cell goes to a cell")
                };
                for [&one, &other] in points.iter().array_combinations() {
                    let change = distance(frame, one, other) - distance(frame, image(one), image(other));
                    assert!(change.abs() < 1e-9, "{frame:?} {motion:?} {one:?} {other:?}");
                }
                let hands = volume(frame, &solid) * volume(frame, &solid.map(image));
                assert!(hands.abs() > 1e-3 && (hands < 0.0) == frame.lattice.mirrors(motion), "{frame:?}");
            }
        }
        let sizes = |lattice: Lattice| {
            [lattice.motions().count(), lattice.turns(false).count(), lattice.turns(true).count()]
        };
        assert_eq!(Lattice::ALL.map(sizes), [[48, 24, 4], [12, 12, 6], [12, 12, 6], [48, 24, 4]]);
    }

    #[test]
    fn steps_lead_to_the_nearest_cells() {
        for frame in frames() {
            let points =
                Cuboid { corner: [0; 3], sides: [5, 5, 8] }.points().filter(|&point| frame.has(point));
            let layer = if frame.lattice.is_staggered() { 0 } else { 2 };
            for middle in [[layer, 2, 3], [layer, 2, 4]].into_iter().filter(|&point| frame.has(point)) {
                let others = points.clone().filter(|&point| point != middle);
                let nearest =
                    others.min_set_by_key(|&point| (1e6 * distance(frame, middle, point)).round() as u64);
                let centre = frame.centre(middle);
                let steps = frame.lattice.steps().into_iter();
                let reached = steps.filter_map(|step| frame.point([0, 1, 2].map(|at| centre[at] + step[at])));
                assert_eq!(reached.sorted().collect_vec(), nearest, "{frame:?}");
            }
        }
    }
}
