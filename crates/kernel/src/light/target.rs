//! The disk from which light from infinitely far away starts.

use core::f32::consts::PI;

use crate::math::{Frame, Vec3, exp_m1, ln_1p, max, sqrt, square, warp};

/// A sphere around everything in the scene. Rays cross it with a density of 1 / (ρ² + `core`²) at a distance ρ from its
/// centre, so beyond the core each octave of distance gets as many.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Target {
    /// Its centre.
    pub center: Vec3,
    /// Its radius.
    pub radius: f32,
    /// The square of the core's radius over its own.
    squared_core: f32,
    /// The integral of the density, over π.
    total: f32,
}

impl Target {
    /// With the same density everywhere.
    pub fn even(center: Vec3, radius: f32) -> Self {
        Self::crowded(center, radius, 1e4 * radius)
    }

    /// With the rays crowded within `core` of the centre.
    pub fn crowded(center: Vec3, radius: f32, core: f32) -> Self {
        let squared_core = square(core / radius);
        Self { center, radius, squared_core, total: ln_1p(1.0 / squared_core) }
    }

    /// The start of a ray that comes from this direction.
    #[inline(always)]
    pub fn start(&self, from: Vec3, square: [f32; 2]) -> Vec3 {
        let even = warp::disk(square);
        let share = max(even.length_squared(), 1e-20);
        let offset = even * sqrt(self.squared_core * exp_m1(share * self.total) / share);
        self.center + Frame::around(from).to_world(offset.extend(1.0)) * self.radius
    }

    /// The reciprocal of the density of those rays, where the one along `direction` through a point is.
    #[inline(always)]
    pub fn area_a_ray(&self, point: Vec3, direction: Vec3) -> f32 {
        let across = ((point - self.center) * (1.0 / self.radius)).cross(direction);
        PI * square(self.radius) * ((across.length_squared() + self.squared_core) * self.total)
    }
}
