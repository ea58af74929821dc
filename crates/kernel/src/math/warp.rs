//! Maps from the unit square that keep its stratification.

use core::f32::consts::{FRAC_1_PI, FRAC_PI_4};

use super::{Vec2, Vec3, max, safe_sqrt, sin_cos_small, sin_cos_turns, sqrt};

/// A uniform point of the unit disk (Shirley and Chiu 1997, "A Low Distortion Map Between Disk and Square").
#[inline(always)]
pub fn disk([u, v]: [f32; 2]) -> Vec2 {
    let (a, b) = (2.0 * u - 1.0, 2.0 * v - 1.0);
    let wide = a.abs() > b.abs();
    let (radius, across) = if wide { (a, b) } else { (b, a) };
    let (sin, cos) = sin_cos_small(if radius == 0.0 { 0.0 } else { FRAC_PI_4 * across / radius });
    if wide { Vec2::new(radius * cos, radius * sin) } else { Vec2::new(radius * sin, radius * cos) }
}

/// A direction above the xy plane with density [`cosine_hemisphere_pdf_solid_angle`] (Malley's method).
#[inline(always)]
pub fn cosine_hemisphere(square: [f32; 2]) -> Vec3 {
    let Vec2 { x, y } = disk(square);
    Vec3::new(x, y, sqrt(max(1.0 - x * x - y * y, 1e-8)))
}

/// The cosine over π.
#[inline(always)]
pub fn cosine_hemisphere_pdf_solid_angle(direction: Vec3) -> f32 {
    max(direction.z, 0.0) * FRAC_1_PI
}

/// A uniform direction within a cone around z. Its `depth` is 1 − cos of the half angle: 1 is a hemisphere
/// and 2 the sphere. The density is 1 / (2π · depth).
#[inline(always)]
pub fn cone([u, v]: [f32; 2], depth: f32) -> Vec3 {
    let drop = u * depth;
    let radius = safe_sqrt(drop * (2.0 - drop));
    let (sin, cos) = sin_cos_turns(v);
    Vec3::new(radius * cos, radius * sin, 1.0 - drop)
}

/// Two barycentric coordinates of a uniform point of a triangle
/// (Heitz 2019, "A Low-Distortion Map Between Triangle and Square").
#[inline(always)]
pub fn triangle([u, v]: [f32; 2]) -> Vec2 {
    if v > u { Vec2::new(0.5 * u, v - 0.5 * u) } else { Vec2::new(u - 0.5 * v, 0.5 * v) }
}
