//! The box around what a cell holds of a primitive: the "perfect splits" of Wald and Havran 2006,
//! "On building fast kd-Trees for Ray Tracing, and on doing that in O(N log N)".

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3, Vec3A};

use super::node::Plane;
use crate::bvh::{Bounds, Item, ItemKind};
use crate::compile::Geometry;

/// Gives thickness to what lies in a coordinate plane, where rounding gives it none.
const LEAST_MARGIN: f32 = 1e-20;

/// Six planes add six corners to a triangle. The rest is for polygons that rounding has dented.
type Polygon = ArrayVec<DVec3, 16>;

fn margin(bounds: Bounds) -> Vec3A {
    (bounds.padded().max - bounds.max).max(Vec3A::splat(LEAST_MARGIN))
}

fn grown(bounds: Bounds, margin: Vec3A) -> Bounds {
    Bounds { min: bounds.min - margin, max: bounds.max + margin }
}

/// A primitive's box, grown by what a test against the primitive can be wrong by.
pub fn thickened(bounds: Bounds) -> Bounds {
    grown(bounds, margin(bounds))
}

/// What `cell`, which is on one side of a plane, holds of an item of its parent.
#[inline]
pub fn part(geometry: &Geometry, item: &Item, plane: Plane, side: usize, cell: Bounds) -> Option<Item> {
    let sides = plane.sides(item.bounds());
    if sides != [true; 2] {
        return sides[side].then_some(*item);
    }
    let mut bounds = item.bounds().intersection(cell);
    if matches!(item.kind(), ItemKind::Triangle | ItemKind::CutOut) {
        bounds = bounds.intersection(triangle_within(geometry.positions(item.index()), cell));
    }
    bounds.min.cmplt(bounds.max).all().then(|| item.within(bounds))
}

/// A box around all of a thickened triangle that is in a cell, by Sutherland and Hodgman's clipping.
fn triangle_within(corners: [Vec3; 3], cell: Bounds) -> Bounds {
    let whole = Bounds::around(corners);
    let (margin, [mut first, mut second]) = (margin(whole), [Polygon::new(), Polygon::new()]);
    let (reach, mut polygon, mut spare) = (grown(cell, margin), &mut first, &mut second);
    polygon.extend(corners.map(|corner| corner.as_dvec3()));
    let mut crossed = whole.min.cmplt(reach.min).bitmask() | whole.max.cmpgt(reach.max).bitmask() << 3;
    while crossed != 0 {
        let face = crossed.trailing_zeros() as usize;
        crossed &= crossed - 1;
        if 2 * polygon.len() > spare.capacity() {
            break;
        }
        let (axis, inward) = (face % 3, [1.0, -1.0][face / 3]);
        let position = f64::from([reach.min, reach.max][face / 3][axis]);
        keep_inside(polygon, |point| (point[axis] - position) * inward, spare);
        std::mem::swap(&mut polygon, &mut spare);
    }
    grown(Bounds::around(polygon.iter().map(|point| point.as_vec3())), margin)
}

fn keep_inside(polygon: &Polygon, depth: impl Fn(&DVec3) -> f64, kept: &mut Polygon) {
    kept.clear();
    let Some(mut from) = polygon.last() else { return };
    for to in polygon {
        let (start, end) = (depth(from), depth(to));
        if (start < 0.0) != (end < 0.0) {
            kept.push(from + (to - from) * (start / (start - end)));
        }
        if end >= 0.0 {
            kept.push(*to);
        }
        from = to;
    }
}
