//! A solid as it looks when it is built, from above its front right corner. Far things are painted first.

use itertools::Itertools;
use svg::Node;
use svg::node::element::Group;

use super::arrangement::Arrangement;
use super::tiles::{circle, fill, line, path, shaded};
use crate::draw::outline::Owner;
use crate::draw::svg::{Figure, INK, label, rounded};
use crate::geometry::cuboid::Point;
use crate::packing::Lattice;
use crate::sorting::InOrder;

/// A height, a depth and a width, in cells, as a layer, a row and a column are.
type Spot = [f64; 3];

/// The directions of the picture's right and down, and the one towards the eye.
const RIGHT: Spot = [0.0, -0.5, 0.866];
const DOWN: Spot = [-0.866, 0.433, 0.25];
const NEAR: Spot = [0.5, 0.75, 0.433];
/// How far the eye is, in diagonals of the solid.
const DISTANCE: f64 = 3.5;
/// On the top, the front and the right of a cube.
const LIGHT: [f64; 3] = [1.0, 0.88, 0.74];
const WITHOUT_PIECE: u32 = 0xe9e6df;
const FONT: f64 = 10.0;

struct Camera {
    middle: Spot,
    distance: f64,
    /// Of a cell in the middle.
    width: f64,
}

impl Camera {
    fn along(&self, spot: Spot, direction: Spot) -> f64 {
        (0..3).map(|axis| (spot[axis] - self.middle[axis]) * direction[axis]).sum()
    }

    fn scale(&self, spot: Spot) -> f64 {
        self.width * self.distance / (self.distance - self.along(spot, NEAR))
    }

    fn image(&self, spot: Spot) -> [f64; 2] {
        [RIGHT, DOWN].map(|direction| self.along(spot, direction) * self.scale(spot))
    }
}

pub fn view(arrangement: &Arrangement, width: f64) -> Figure {
    let are_balls = arrangement.packing.lattice() == Lattice::Spheres;
    let centre = |point: Point| {
        let [layer, row, column] = point.map(f64::from);
        if are_balls {
            [layer * 0.5_f64.sqrt(), row + layer / 2.0, column + layer / 2.0]
        } else {
            [layer, row, column]
        }
    };
    let points = arrangement.layers.iter().flatten().copied();
    let span = |of: &dyn Fn(Spot) -> f64| {
        points
            .clone()
            .map(|point| of(centre(point)))
            .fold([f64::MAX, f64::MIN], |[least, most], at| [least.min(at), most.max(at)])
    };
    let spans = [0, 1, 2].map(|axis| span(&|spot| spot[axis]));
    let diagonal = spans.iter().map(|[least, most]| (most - least + 1.0).powi(2)).sum::<f64>().sqrt();
    let camera = Camera {
        middle: spans.map(|[least, most]| (least + most) / 2.0),
        distance: DISTANCE * diagonal,
        width,
    };

    let mut group = Group::new();
    let filled = points.clone().filter(|&point| !arrangement.is_gap(point));
    if are_balls {
        for point in filled.in_order_by(|&point| (1000.0 * camera.along(centre(point), NEAR)) as i64) {
            let (middle, radius) = (camera.image(centre(point)), camera.scale(centre(point)) / 2.0);
            group.append(path(circle(middle, radius), &colour(arrangement, point, 1.0), INK, 1.0));
            add_label(&mut group, arrangement, point, middle);
        }
    } else {
        for (point, axis) in
            filled.cartesian_product(0..3).filter(|&(point, axis)| is_exposed(arrangement, point, axis))
        {
            add_face(&mut group, arrangement, &camera, point, axis);
        }
    }
    let [[left, right], [top, bottom]] = [0, 1].map(|axis| span(&|spot| camera.image(spot)[axis]));
    let figure = Figure { group, width: right - left + 2.0 * width, height: bottom - top + 2.0 * width };
    let size = (figure.width, figure.height);
    Figure {
        group: Group::new().add(figure.moved(rounded(width - left), rounded(width - top))),
        width: size.0,
        height: size.1,
    }
}

fn colour(arrangement: &Arrangement, point: Point, light: f64) -> String {
    match arrangement.owner(point) {
        Owner::Laid(place) => fill(arrangement.laid[place].colour, light),
        _ => shaded(WITHOUT_PIECE, light),
    }
}

fn add_label(group: &mut Group, arrangement: &Arrangement, point: Point, [x, y]: [f64; 2]) {
    if let Owner::Laid(place) = arrangement.owner(point) {
        let text = &arrangement.laid[place].label;
        group.append(label(text, x, y, (3.0 * FONT / text.len() as f64).floor().min(FONT), "middle"));
    }
}

fn beside(mut point: Point, axis: usize, step: i32) -> Point {
    point[axis] = point[axis].wrapping_add_signed(step);
    point
}

fn is_exposed(arrangement: &Arrangement, point: Point, axis: usize) -> bool {
    let next = beside(point, axis, 1);
    arrangement.owner(next) == Owner::Outside || arrangement.is_gap(next)
}

/// The face of a cube that is further along an axis. Its sides are drawn where the face of its piece ends.
fn add_face(group: &mut Group, arrangement: &Arrangement, camera: &Camera, point: Point, axis: usize) {
    let [one, other] = [1, 2].map(|step| (axis + step) % 3);
    let image = |[first, second]: [f64; 2]| {
        let mut spot = point.map(f64::from);
        (spot[axis], spot[one], spot[other]) = (spot[axis] + 0.5, spot[one] + first, spot[other] + second);
        camera.image(spot)
    };
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5]].map(image);
    let goes_on = |(across, step): (usize, i32)| {
        let (next, owner) = (beside(point, across, step), arrangement.owner(point));
        owner != Owner::Bare && arrangement.owner(next) == owner && is_exposed(arrangement, next, axis)
    };
    let sides = corners.windows(2).zip([(other, -1), (one, 1), (other, 1), (one, -1)]);
    let outline = sides.filter(|&(_, towards)| !goes_on(towards)).map(|(ends, _)| line(ends)).collect();
    let colour = colour(arrangement, point, LIGHT[axis]);
    group.append(path(line(&corners), &colour, &colour, 0.5));
    group.append(path(outline, "none", INK, 1.2));
    add_label(group, arrangement, point, image([0.0, 0.0]));
}
