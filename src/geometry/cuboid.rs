//! Boxes of cells. A flat board is a box of one layer.

use itertools::iproduct;

/// A cell's layer, row and column, so that points sort in reading order, layer by layer.
pub type Point = [u32; 3];

/// A box, by its first corner and the lengths of its sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cuboid {
    pub corner: Point,
    pub sides: [u32; 3],
}

impl Cuboid {
    /// The smallest box that holds these points.
    pub fn around(points: impl Iterator<Item = Point> + Clone) -> Self {
        let along = |axis: usize| points.clone().map(move |point| point[axis]);
        let corner = [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0));
        let side = |axis| along(axis).max().map_or(0, |last| (last - corner[axis]).saturating_add(1));
        Self { corner, sides: [0, 1, 2].map(side) }
    }

    pub fn volume(self) -> usize {
        self.sides.iter().map(|&side| side as usize).product()
    }

    /// In ascending order.
    pub fn points(self) -> impl Iterator<Item = Point> + Clone {
        let [layers, rows, columns] = self.sides;
        iproduct!(0..layers, 0..rows, 0..columns).map(move |offset| shifted(offset.into(), self.corner))
    }

    /// How far a point is from the corner. One before the corner comes out far beyond the box.
    pub fn offset(self, point: Point) -> Point {
        [0, 1, 2].map(|axis| point[axis].wrapping_sub(self.corner[axis]))
    }

    /// A point's place among [`Self::points`].
    pub fn index(self, point: Point) -> Option<usize> {
        self.offset(point).into_iter().zip(self.sides).try_fold(0, |index, (offset, side)| {
            (offset < side).then(|| index * side as usize + offset as usize)
        })
    }
}

pub fn shifted(point: Point, by: Point) -> Point {
    [0, 1, 2].map(|axis| point[axis] + by[axis])
}
