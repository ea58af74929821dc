//! Maps between the world and the space of an instance or a quadric.

use bytemuck::{Pod, Zeroable};

use super::{ROUNDING, Ray, Surface, Vertex};
use crate::math::{Affine, Direction, Vec3, max};
use crate::{SceneView, Span};

/// A placed copy of a group. Instance 0 is the world.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// Its group, which has a tree of its own. Group 0 is the world.
    pub group: u32,
    /// The first of its lights.
    pub first_light: u32,
    /// Its sweeps.
    pub motion: Span,
}

/// An invertible map from a local space to the world.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Placement {
    /// The map.
    pub to_world: Affine,
    /// Its inverse transpose.
    pub dual: Affine,
}

impl Placement {
    /// Far beyond the limits of any scene, and in no direction that rays favour.
    const NOWHERE: Self = Self {
        to_world: Affine { origin: Vec3::new(0.712e16, 1.137e16, 1.643e16), ..Affine::IDENTITY },
        dual: Affine::IDENTITY,
    };

    /// Whether rays can be taken into the space of a map. A motion may pass through maps for which they cannot.
    #[inline(always)]
    pub fn can_enter(to_world: &Affine) -> bool {
        let Affine { x, y, z, .. } = to_world.abs();
        let (x, y, z) = (x.element_sum(), y.element_sum(), z.element_sum());
        let volume = to_world.determinant().abs();
        (volume > max(1e-6 * x * y * z, 1e-15 * (x * y + y * z + z * x))) & (volume > 1e-36) & (volume < 1e36)
    }

    /// From the map to the world or, if rays cannot enter that, a placement that they never meet.
    #[inline(always)]
    pub fn or_nowhere(to_world: Affine) -> Self {
        if Self::can_enter(&to_world) { Self::new(to_world) } else { Self::NOWHERE }
    }

    /// From the map to the world.
    #[inline(always)]
    pub fn new(to_world: Affine) -> Self {
        Self { to_world, dual: to_world.dual() }
    }

    /// A point of the world in local space.
    #[inline(always)]
    pub fn local_point(&self, point: Vec3) -> Vec3 {
        self.dual.transposed_vector(point - self.to_world.origin)
    }

    /// A ray of the world in local space.
    #[inline(always)]
    pub fn local_ray(&self, ray: &Ray) -> Ray {
        Ray { origin: self.local_point(ray.origin), direction: self.dual.transposed_vector(ray.direction), ..*ray }
    }

    /// A local vertex in the world.
    #[inline(always)]
    pub fn world_vertex(&self, local: &Vertex) -> Vertex {
        let normal = self.dual.vector(local.normal).unit_or(Vec3::ZERO);
        Vertex { position: self.to_world.point(local.position), normal, uv: local.uv }
    }

    /// A local surface in the world. Its error grows by that of the trip there and back.
    #[inline(always)]
    pub fn world_surface(&self, local: &Surface) -> Surface {
        let scaled_normal = self.dual.vector(local.normal);
        let normal = scaled_normal.unit_or(Vec3::Z);
        let reach = self.to_world.abs().vector(local.position.abs());
        let error_there = normal.abs().dot(reach + self.to_world.origin.abs());
        let error_back = local.normal.abs().dot(self.dual.abs().transposed_vector(reach));
        Surface {
            position: self.to_world.point(local.position),
            error: (local.error + 8.0 * ROUNDING * error_back) / scaled_normal.dot(normal)
                + 8.0 * ROUNDING * error_there,
            normal,
            shading_normal: self.dual.vector(local.shading_normal).unit_or(normal),
            along_u: self.to_world.vector(local.along_u),
            along_v: self.to_world.vector(local.along_v),
            uv: local.uv,
        }
    }
}

impl SceneView<'_> {
    /// Where an instance is at a ray's time.
    #[inline(always)]
    pub fn placement(&self, instance: u32, time: f32) -> Placement {
        let motion = self.instances.at(instance).motion;
        let is_still = !self.features.moving_instances || motion.is_empty();
        if is_still { *self.placements.at(instance) } else { Placement::or_nowhere(self.pose(motion, time)) }
    }
}
