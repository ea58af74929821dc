//! The geometry at a point of a surface.

use bytemuck::{Pod, Zeroable};

use crate::math::{Vec2, Vec3, max};

/// The geometry at a point of a surface.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Surface {
    /// The point.
    pub position: Vec3,
    /// How far along `normal` a ray must start to be sure of missing this surface.
    pub error: f32,
    /// The true normal, on the front side; zero for a point in a medium.
    pub normal: Vec3,
    /// The interpolated normal, on the front side.
    pub shading_normal: Vec3,
    /// The derivative of `position` by u.
    pub along_u: Vec3,
    /// The derivative of `position` by v.
    pub along_v: Vec3,
    /// The texture coordinates.
    pub uv: Vec2,
}

/// The absolute cosine of a direction, kept above 0; 1 for the zero normal of a point in a medium.
#[inline(always)]
pub fn cosine(normal: Vec3, direction: Vec3) -> f32 {
    if normal.length_squared() == 0.0 { 1.0 } else { max(normal.dot(direction).abs(), 1e-7) }
}

impl Surface {
    /// Whether it stands for a point in a medium.
    #[inline(always)]
    pub fn is_in_medium(&self) -> bool {
        self.normal.length_squared() == 0.0
    }

    /// The [`cosine`] of a direction with the true normal.
    #[inline(always)]
    pub fn cosine(&self, direction: Vec3) -> f32 {
        cosine(self.normal, direction)
    }

    /// Whether a path that arrives in one direction and leaves in another passes through the true surface.
    /// A leaning shading normal can make an opaque model ask for that, which would let light through walls.
    #[inline(always)]
    pub fn is_crossed(&self, arriving: Vec3, leaving: Vec3) -> bool {
        self.normal.dot(arriving) * self.normal.dot(leaving) > 0.0
    }

    /// Where a ray that leaves in `direction` starts.
    #[inline(always)]
    pub fn origin_towards(&self, direction: Vec3) -> Vec3 {
        self.position + self.normal * self.error.copysign(self.normal.dot(direction))
    }
}
