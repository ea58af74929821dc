//! What the ray-box tests of all trees have in common.

use super::ROUNDING;
use crate::math::{Vec3, max};

/// A box's entry distance is scaled by this, so that rounding never hides a box that a ray touches
/// (Ize 2013, "Robust BVH Ray Traversal").
pub const ENTRY_SLACK: f32 = 1.0 - 16.0 * ROUNDING;

/// One over each component of a direction, kept finite.
#[inline(always)]
pub fn reciprocal(direction: Vec3) -> Vec3 {
    let least = 1e-18 * direction.abs().max_element();
    let invert = |component: f32| 1.0 / max(component.abs(), least).copysign(component);
    Vec3::new(invert(direction.x), invert(direction.y), invert(direction.z))
}

/// A bit for each negative component, x lowest.
#[inline(always)]
pub fn octant(direction: Vec3) -> u32 {
    (direction.x.to_bits() >> 31) | (direction.y.to_bits() >> 31) << 1 | (direction.z.to_bits() >> 31) << 2
}
