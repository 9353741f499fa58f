//! The turns and reflections of the grid: 8 in the plane, and 48 in space.

use itertools::iproduct;

use super::cuboid::{Cuboid, Point, shifted};

/// A place or a step in space, which unlike a [`Point`] may be negative.
pub type Vector = [i64; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    /// For each axis of the image: the axis that it comes from, and whether that is reversed.
    axes: [usize; 3],
    reversed: [bool; 3],
}

impl Motion {
    /// The identity comes first.
    pub fn in_space() -> impl Iterator<Item = Self> + Clone {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        iproduct!(orders, 0..8)
            .map(|(axes, bits)| Self { axes, reversed: [4, 2, 1].map(|bit| bits & bit != 0) })
    }

    /// Those that leave the layers where they are. The identity comes first.
    pub fn in_plane() -> impl Iterator<Item = Self> + Clone {
        Self::in_space().filter(|motion| motion.is_in_plane())
    }

    pub fn is_in_plane(self) -> bool {
        self.axes[0] == 0 && !self.reversed[0]
    }

    /// Whether it makes a left hand a right hand.
    pub fn is_reflection(self) -> bool {
        self.reversed.iter().fold(self.is_odd_order(), |is_odd, &reversed| is_odd != reversed)
    }

    /// Whether it exchanges just two axes.
    pub fn is_odd_order(self) -> bool {
        self.axes[1] != (self.axes[0] + 1) % 3
    }

    /// Whether it reverses all the axes or none.
    pub fn has_one_sign(self) -> bool {
        self.reversed == [self.reversed[0]; 3]
    }

    /// This motion, followed by another.
    pub fn then(self, next: Self) -> Self {
        Self {
            axes: next.axes.map(|from| self.axes[from]),
            reversed: [0, 1, 2].map(|to| next.reversed[to] != self.reversed[next.axes[to]]),
        }
    }

    /// The image of a vector, about the origin.
    pub fn of(self, vector: Vector) -> Vector {
        [0, 1, 2].map(|to| if self.reversed[to] { -vector[self.axes[to]] } else { vector[self.axes[to]] })
    }

    pub fn keeps_axes(self) -> bool {
        self.axes == [0, 1, 2]
    }

    /// Whether the image of the box is the same box.
    pub fn keeps(self, cuboid: Cuboid) -> bool {
        self.axes.map(|axis| cuboid.sides[axis]) == cuboid.sides
    }

    /// Where a point of the box goes, when the box is moved and put back on its corner.
    pub fn image(self, point: Point, cuboid: Cuboid) -> Point {
        let offset = cuboid.offset(point);
        let moved = [0, 1, 2].map(|to| match (self.axes[to], self.reversed[to]) {
            (from, true) => cuboid.sides[from] - 1 - offset[from],
            (from, false) => offset[from],
        });
        shifted(moved, cuboid.corner)
    }
}
