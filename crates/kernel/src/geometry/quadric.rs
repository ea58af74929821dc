//! Spheres, disks and cylinders, as affine images of unit shapes.

use core::f32::consts::{FRAC_1_PI, PI, TAU};

use bytemuck::{Pod, Zeroable};

use super::{Placement, ROUNDING, Ray, Surface};
use crate::math::{Direction, Vec2, Vec3, atan2, max, min, select, sqrt, turns};

/// A unit shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct QuadricKind(u32);

/// A placed unit shape.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Quadric {
    /// The shape.
    pub kind: QuadricKind,
    /// Where it is.
    pub placement: Placement,
}

impl Quadric {
    /// The distances at which the ray's line meets the shape, the lesser first; −1 for each that does not exist.
    #[inline(always)]
    pub fn crossings(&self, ray: &Ray) -> [f32; 2] {
        let Ray { origin, direction, .. } = self.placement.local_ray(ray);
        self.kind.crossings(origin, direction)
    }

    /// The surface at `distance` along a ray that meets it there.
    #[inline(always)]
    pub fn surface(&self, ray: &Ray, distance: f32, side: f32) -> Surface {
        let ray = self.placement.local_ray(ray);
        self.placement.world_surface(&self.kind.surface(ray.origin + ray.direction * distance, side))
    }
}

impl QuadricKind {
    /// Radius 1 around the origin.
    pub const SPHERE: Self = Self(0);
    /// Radius 1 in the xy plane, facing +z.
    pub const DISK: Self = Self(1);
    /// Radius 1 around the z axis, from z = 0 to 1, without caps.
    pub const CYLINDER: Self = Self(2);

    /// [`Quadric::crossings`] for the unit shape. It has no branches, so that a tracer can test many at once.
    #[inline(always)]
    pub fn crossings(self, origin: Vec3, direction: Vec3) -> [f32; 2] {
        let depth = f32::from(self == Self::SPHERE);
        let [near, far] = unit_sphere_crossings(origin.with_z(origin.z * depth), direction.with_z(direction.z * depth));
        let within = |distance: f32| {
            let height = origin.z + direction.z * distance;
            if (self == Self::SPHERE) | (min(height, 1.0 - height) >= 0.0) { distance } else { -1.0 }
        };
        let to_plane = -origin.z / direction.z;
        let in_disk = (origin + direction * to_plane).with_z(0.0).length_squared() <= 1.0;
        let (on_disk, is_disk) = (if in_disk { to_plane } else { -1.0 }, self == Self::DISK);
        [if is_disk { on_disk } else { within(near) }, if is_disk { -1.0 } else { within(far) }]
    }

    /// The unit shape's surface at its point nearest to `near`.
    #[inline(always)]
    pub fn surface(self, near: Vec3, side: f32) -> Surface {
        let outward = near.with_z(0.0).unit_or(Vec3::X);
        let on_sphere = near.unit_or(Vec3::Z);
        let position = self.pick(on_sphere, near.with_z(0.0), outward.with_z(near.z));
        let normal = self.pick(on_sphere, Vec3::Z, outward);
        let (radius, turn) = (outward.dot(position), turns(outward.y, outward.x));
        let around = Vec3::new(-position.y, position.x, 0.0) * TAU;
        let (from_pole, down) = (atan2(radius, position.z) * FRAC_1_PI, (outward * position.z).with_z(-radius) * PI);
        let uv = self.pick(Vec2::new(turn, from_pole), Vec2::new(radius, turn), Vec2::new(turn, position.z));
        let (along_u, along_v) = (self.pick(around, outward, around), self.pick(down, around, Vec3::Z));
        let error = if self == Self::DISK { 1e-12 } else { 16.0 * ROUNDING };
        Surface { position, error, normal: normal * side, shading_normal: normal * side, along_u, along_v, uv }
    }

    #[inline(always)]
    fn pick<T: Pod>(self, of_sphere: T, of_disk: T, of_cylinder: T) -> T {
        select(self == Self::SPHERE, of_sphere, select(self == Self::DISK, of_disk, of_cylinder))
    }
}

/// Stays precise for far and for huge spheres (Haines et al. 2019, "Precision Improvements for Ray/Sphere Intersection").
#[inline(always)]
fn unit_sphere_crossings(origin: Vec3, direction: Vec3) -> [f32; 2] {
    let scale = 1.0 / direction.length_squared();
    let closest = -origin.dot(direction) * scale;
    let squared_half_chord = (1.0 - (origin + direction * closest).length_squared()) * scale;
    let larger = closest + sqrt(squared_half_chord).copysign(closest);
    let smaller = (origin.length_squared() - 1.0) * scale / larger;
    let meets = squared_half_chord > 0.0;
    [if meets { min(smaller, larger) } else { -1.0 }, if meets { max(smaller, larger) } else { -1.0 }]
}
