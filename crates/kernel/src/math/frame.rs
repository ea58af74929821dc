//! Orthonormal bases.

use bytemuck::{Pod, Zeroable};

use super::{Direction, Vec3};

/// Three orthogonal unit vectors: the x, y and z of a local space.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    /// Local x.
    pub tangent: Vec3,
    /// Local y.
    pub bitangent: Vec3,
    /// Local z.
    pub normal: Vec3,
}

impl Frame {
    /// Some right-handed frame around a unit vector (Duff et al. 2017, "Building an Orthonormal Basis, Revisited").
    #[inline(always)]
    pub fn around(normal: Vec3) -> Self {
        let Vec3 { x, y, z } = normal;
        let side = 1.0_f32.copysign(z);
        let a = -1.0 / (side + z);
        let b = x * y * a;
        let tangent = Vec3::new(1.0 + side * x * x * a, side * b, -side * x);
        Self { tangent, bitangent: Vec3::new(b, side + y * y * a, -y), normal }
    }

    /// The right-handed frame around a unit `normal` whose tangent is closest to `along`.
    #[inline(always)]
    pub fn along(normal: Vec3, along: Vec3) -> Self {
        let across = normal.cross(along);
        // Where `along` is nearly the normal, their cross product is mostly rounding error.
        let reliable = across.abs().max_element() > 1e-3 * along.abs().max_element();
        let fallback = Self::around(normal).bitangent;
        let bitangent = if reliable { across } else { fallback }.unit_or(fallback);
        Self { tangent: bitangent.cross(normal), bitangent, normal }
    }

    /// A world direction in this frame.
    #[inline(always)]
    pub fn to_local(&self, world: Vec3) -> Vec3 {
        Vec3::new(world.dot(self.tangent), world.dot(self.bitangent), world.dot(self.normal))
    }

    /// A direction of this frame in the world.
    #[inline(always)]
    pub fn to_world(&self, local: Vec3) -> Vec3 {
        self.tangent * local.x + self.bitangent * local.y + self.normal * local.z
    }
}
